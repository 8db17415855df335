//! The ray kernel: 8-wide bounding volume hierarchies over triangles, curves and instances.
//!
//! It knows shapes only as coordinates, and names them by the numbers that its caller gave.
//! Every tree is a function of its input alone, whatever the number of threads.

mod aabb;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod build;
mod curves;
mod instances;
mod lanes;
mod query;
mod scenery;
mod sphere;
#[cfg(test)]
pub(crate) mod tests;
mod traverse;
mod tree;
mod triangles;

pub(crate) use aabb::{Aabb, MAX_COORDINATE, ROUNDING};
pub(crate) use curves::CurveTree;
pub(crate) use instances::{Instance, InstanceTree, Motion, Prototype};
pub(crate) use query::{Hit, Probe, end_of_ties};
pub(crate) use scenery::{InstructionSet, Scenery};
pub(crate) use tree::{Footprint, KeySpan, MAX_PRIMITIVES};
pub(crate) use triangles::{TriangleSource, TriangleTree};
