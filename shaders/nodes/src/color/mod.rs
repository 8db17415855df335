//! The nodes that adjust and mix colours.

mod adjust;
mod blend;
mod mix;
mod model;

pub use model::ColorModel;
