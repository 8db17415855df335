//! The block types that read model files.

mod loaded;
mod mesh_file;
mod model;
mod shared;
