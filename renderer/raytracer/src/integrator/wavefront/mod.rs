//! The wavefront integrator: the paths of a wave advance together, one stage at a time.
//!
//! [`generations`] lists the stages in their order. Shaders and media take one ray at a time, and
//! the other stages take eight.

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
mod ray_queue;
mod sample_queue;
mod scatter;
mod spawn;
mod splitting;
mod surfaces;
mod training;
mod vertex_queue;
mod wave;

pub(crate) use factors::{Learning, PixelEstimate, SequencePlaces};
pub(crate) use generations::Wavefront;
pub(crate) use wave::{MOST_SPLITS, WAVE};
