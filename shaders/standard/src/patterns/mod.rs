//! Colours that vary over a surface.

mod checker;
mod clouds;
mod fractal;
mod image;
mod marble;
mod voronoi;
mod wood;

pub use self::image::Image;
