//! Random numbers, and the arithmetic that turns them into choices, points and directions.

mod discrete;
pub(crate) mod histogram;
mod random;
mod sobol;
mod solid_angle;
mod warp;

pub(crate) use discrete::{BELOW_ONE, Discrete, partition, remap};
pub(crate) use random::Random;
pub(crate) use sobol::{Sampler, mix};
pub(crate) use solid_angle::{SphericalRectangle, SphericalTriangle, polygon_solid_angle};
pub(crate) use warp::{Cone, around, around_each, disc, square_to_triangle, triangle_to_square};
