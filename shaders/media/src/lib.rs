//! Raymason's media: homogeneous, shaded and from a grid.
//!
//! The crate has no Rust API. Naming it, as in `use media as _;`, adds its block types to
//! [`Registry::linked`](scene_core::Registry::linked), which makes them by name.

mod grid;
mod grid_medium;
mod homogeneous;
mod medium_box;
mod phase;
mod shaded;
