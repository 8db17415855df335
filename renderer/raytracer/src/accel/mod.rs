//! The ray kernel: 8-wide bounding volume hierarchies over triangles, curves and instances.
//!
//! It knows shapes only as coordinates, and names them by the numbers that its caller gave.
//! Every tree is a function of its input alone, whatever the number of threads.

mod aabb;
mod build;
mod curves;
mod implicit;
mod instances;
mod packet;
mod query;
mod sphere;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod top_level;
mod traverse;
mod tree;
mod triangles;

pub(crate) use aabb::{Aabb, MAX_COORDINATE, ROUNDING};
pub(crate) use build::Quality;
pub(crate) use curves::CurveTree;
pub(crate) use implicit::clearance as implicit_clearance;
pub(crate) use instances::{Instance, InstanceTree, Motion, Prototype};
pub(crate) use query::{Any, Closest, Hit, Occluder, RaySegment, end_of_ties};
pub(crate) use stream::RayStream;
pub(crate) use top_level::{Coherence, FlatTree, TopLevelBvh};
pub(crate) use tree::{KeySpan, MAX_PRIMITIVES, TreeSize};
pub(crate) use triangles::{GONE, TriangleSource, TriangleTree};
