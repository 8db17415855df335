//! Colours that vary over a surface.

mod checker;
mod clouds;
mod fractal;
mod marble;
mod voronoi;
mod wood;
