//! The geometry of one frame, as the integrator sees it: hits, shadows, and points on surfaces.
//!
//! A `time` is a fraction of the shutter, and a holder is an index into the render view.

mod attributes;
mod bulge;
mod cone;
mod flat_trees;
mod flatten;
mod frame;
mod instancing;
mod other_frame;
mod place;
mod placement;
mod points;
mod pose;
mod rounding;
mod spawn;
mod surface;
mod surface_lanes;
mod tangents;

pub(crate) use crate::accel::{
    Any, Closest, Coherence, Hit, Occluder, RaySegment, RayStream, end_of_ties,
};
pub(crate) use cone::Cone;
pub(crate) use frame::{EmitterShape, World};
pub(crate) use other_frame::OtherFrame;
pub(crate) use place::{Place, SurfaceCoords};
pub(crate) use points::{ShapePoint, facing, on_curve, on_implicit, on_sphere, probes};
pub(crate) use rounding::{lift, lift_each, rounding_along, rounding_along_each};
pub(crate) use spawn::RayOffset;
pub(crate) use surface::SurfacePoint;
pub(crate) use surface_lanes::{SurfaceLanes, TriangleHit};
