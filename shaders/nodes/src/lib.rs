//! The shader nodes, lamps and cameras of Blender 4.5's Cycles, as blocks with the same results.
//!
//! The crate has no Rust API. Naming it, as in `use nodes as _;`, adds its block types to
//! [`Registry::linked`](scene_core::Registry::linked).
//!
//! A block is called `cycles_` and the node's name, and its parameters are called as the node's
//! sockets and properties are. That is all that the Blender add-on needs to translate one.
//! Where a node's outputs differ in cost, the parameter `output` chooses one. A number is then given
//! as a grey, which an input turns back into that number exactly.

mod camera;
mod color;
mod converters;
mod inputs;
mod lamp;
mod normals;
mod safe;
mod surfaces;
mod textures;
