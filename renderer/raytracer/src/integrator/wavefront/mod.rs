//! The wavefront integrator: the paths of a wave advance together, one stage at a time.
//!
//! [`generations`] lists the stages in their order. Tracing and shaders take one ray at a time, and
//! all that follows a shader takes eight.

mod bsdf;
mod camera;
mod direct;
mod escapes;
mod factors;
mod generations;
mod geometry;
mod lights;
mod media;
mod merging;
mod phase;
mod queues;
mod scatter;
mod spawn;
mod splitting;
mod surfaces;
mod training;

pub(crate) use factors::{Learning, PixelEstimate, SequencePlaces};
pub(crate) use generations::Wavefront;
pub(crate) use queues::{MOST_SPLITS, WAVE};
