//! The directions in which a light that lies all round is worth sampling.

mod distribution;
mod octahedron;
mod quadtree;
mod regions;

pub(crate) use distribution::EnvironmentDistribution;
