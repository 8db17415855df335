//! What the render learns, between passes, about where light comes from.
//!
//! Paths only read the guide, and leave training records with their tiles. Each cell then takes its
//! records in tile order, so the number of threads changes nothing. What is learned only ever alters
//! probabilities: it adds no bias.

mod cell;
mod field;
mod fit;
mod mixture;
mod moments;
mod record;

pub(crate) use cell::{GuidingDistribution, TINY_LIGHT_PDF};
pub(crate) use field::{Guide, NO_CELL};
pub(crate) use mixture::ChosenLobes;
pub(crate) use moments::Moments;
pub(crate) use record::{LightRecord, RayClass, Record, ScatterRecord};
