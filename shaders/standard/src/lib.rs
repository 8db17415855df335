//! Raymason's patterns, surfaces, lights, cameras and pixel filters.
//!
//! The crate has no Rust API. Naming it, as in `use standard as _;`, adds its block types to
//! [`Registry::linked`](scene_core::Registry::linked), which makes them by name. That includes the
//! `image` of the `textures` crate.

mod cameras;
mod filters;
mod inputs;
mod lights;
mod lit;
mod numeric;
mod patterns;
mod surfaces;
mod utility;
