//! The photons that find caustics. docs/caustics.md has the method, and its bias.
//!
//! A photon is light that has taken only sharp bounces, and at least one. It starts on one of the
//! [`Casters`], where the [`EmissionGuide`] says, and is kept in a cell of the [`PhotonMap`]. Each
//! sample of the picture has a map of its own, with smaller cells than the last.

mod advantage;
mod casters;
mod cells;
mod emission;
mod first_guess;
mod gains;
mod map;
mod strand;

pub(crate) use advantage::{Reception, photon_weight};
pub(crate) use casters::Casters;
pub(crate) use cells::{Cell, CellGrid, Footprint};
pub(crate) use emission::{EmissionGuide, Launch, LaunchRecord};
pub(crate) use first_guess::first_guess;
pub(crate) use gains::Gains;
pub(crate) use map::{Photon, PhotonMap};
pub(crate) use strand::Strand;

/// A bounce is sharp if the BSDF times both its cosines is more than this. White paper has 0.32.
pub(crate) const SHARP: f32 = 5.0;

/// The photons of one sample, with all that paths need to merge with them.
#[derive(Clone, Copy)]
pub(crate) struct Photons<'a> {
    pub casters: &'a Casters,
    pub guide: &'a EmissionGuide,
    pub map: &'a PhotonMap,
    /// The probability that a receiver merges, unless it is its path's first.
    pub later_chance: f32,
    /// See [`Learning`](crate::integrator::Learning).
    pub efficiency: f32,
}

impl Photons<'_> {
    /// The probability that a receiver merges.
    #[inline(always)]
    pub fn chance(&self, is_later: bool) -> f32 {
        if is_later { self.later_chance } else { 1.0 }
    }
}
