//! Pictures in memory: decoding, sharing and filtering.

mod cache;
mod coding;
mod decode;
mod depth;
mod level;
mod limits;
mod openexr;
mod openexr_layers;
mod pfm;
mod picture;
mod tiff;

pub use cache::{from_data, from_file};
pub use level::{Lookup, Wrap};
pub use picture::Picture;
