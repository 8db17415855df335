//! The block types that release 0.2 showed, and the Rust in its pages.

#[rustfmt::skip]
pub mod distance_field;
#[rustfmt::skip]
pub mod new_bsdf;
#[rustfmt::skip]
pub mod new_color;
#[rustfmt::skip]
pub mod new_light;
#[rustfmt::skip]
pub mod new_medium;
#[rustfmt::skip]
pub mod new_surface;
#[rustfmt::skip]
pub mod stack_plugin;

#[cfg(doctest)]
#[doc = include_str!("../snippets.md")]
mod snippets {}
