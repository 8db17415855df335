//! The nodes that make normals, tangents and displacement.

mod bump;
mod displacement;
mod normal_map;
mod tangent;
