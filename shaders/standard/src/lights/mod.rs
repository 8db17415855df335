//! Lights. Their positions and directions are in the space of the node that holds them.

mod bulb;
mod cdf;
mod cone;
mod daylight;
mod disc;
mod dome;
mod environment;
mod ies;
mod lamp;
mod panel;
mod point;
mod rectangle;
mod softbox;
mod sphere;
mod spherical_rectangle;
mod spot;
mod sun;
mod sun_sky;
mod temperature;
