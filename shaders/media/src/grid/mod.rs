//! Sparse grids of numbers, and the files that they come from.

mod blosc;
mod builder;
mod cache;
mod reader;
mod sparse;
mod vdb;
mod vdb_tree;
mod vol;
mod wanted;

pub use cache::load;
pub use sparse::Grid;
pub use wanted::Wanted;
