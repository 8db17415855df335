//! Blocks that place other objects many times.

mod group;
mod instances;
mod on_vertices;
mod particles;
mod scatter;
