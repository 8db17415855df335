//! The geometry of one frame, as the integrator sees it: hits, shadows, and points on surfaces.
//!
//! A `time` is a fraction of the shutter, and a holder is an index into the render view.

mod attributes;
mod bulge;
mod flatten;
mod frame;
mod instancing;
mod placement;
mod pose;
mod spawn;
mod surface;
mod tangents;

pub(crate) use crate::accel::{Hit, Probe, end_of_ties};
pub(crate) use bulge::Facet;
pub(crate) use frame::{EmitterShape, World};
pub(crate) use spawn::{Footing, lift, rounding_along};
pub(crate) use surface::SurfacePoint;
