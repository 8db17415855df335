//! The geometry of one frame, as the integrator sees it: hits, shadows, and points on surfaces.
//!
//! A `time` is a fraction of the shutter, and a holder is an index into the render view.

mod attributes;
mod flatten;
mod frame;
mod instancing;
mod placement;
mod pose;
mod spawn;
mod surface;

pub(crate) use crate::accel::{Hit, Probe};
pub(crate) use frame::{EmitterShape, World};
pub(crate) use spawn::{Footing, lift};
pub(crate) use surface::SurfacePoint;
