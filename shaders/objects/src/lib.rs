//! Raymason's geometry, controllers and duplicators.
//!
//! The blocks are reached by name, through the registry. Link them with `use objects as _;`.

mod derived;
mod duplicators;
mod keyframes;
mod limit;
mod primitives;
mod random;
mod strands;
mod surface;
mod weld;
