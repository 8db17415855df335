//! Pictures in memory: decoding, sharing and filtering.

mod cache;
mod decode;
mod depth;
mod level;
mod limits;
mod openexr;
mod picture;

pub use cache::{from_data, from_file};
pub use level::{Lookup, Wrap};
pub use picture::Picture;
