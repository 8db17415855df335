//! The directions in which a light that lies all round is worth sampling.

mod distribution;
mod octahedron;
mod quadtree;
mod regions;
mod table;

pub(crate) use table::EnvironmentTable;
