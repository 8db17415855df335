//! The BSDFs that the standard surfaces do not give as they are.

mod add;
mod diffuse;
mod facets;
mod glass;
mod metals;
mod principled;
mod sheen;
mod subsurface;
mod toon;
