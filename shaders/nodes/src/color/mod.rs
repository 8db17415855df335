mod adjust;
mod blend;
mod mix;
mod model;

pub use model::ColorModel;
