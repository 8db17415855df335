//! Surfaces, which say how a point scatters and gives off light.

mod coated_diffuse;
mod conductor;
mod dielectric;
mod diffuse;
mod emission;
mod hair_surface;
mod interior;
mod layer_surface;
mod mask;
mod mix_surface;
mod opacity;
mod principled;
mod roughness;
mod thin_glass;
mod translucent;
mod transparent;
mod two_sided;
mod with_normal;
