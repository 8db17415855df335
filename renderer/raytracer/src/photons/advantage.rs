//! The MIS weights of the two ways to find a caustic: by a path, and by a photon.
//!
//! Both work them out from the same four numbers, so they add up to one.

/// A path that brings less than so many times its pixel's brightness is no firefly. It then keeps more of
/// the light than its density says, since paths are stratified, and blur nothing.
const FIREFLY: f32 = 3.0;

/// The terms of the MIS ratio that come from the light's end of a caustic.
#[derive(Clone, Copy)]
pub(crate) struct Advantage {
    /// The radiance that a path would meet, in the unit that [`Reception::exposure`] expects.
    pub radiance: f32,
    /// The radiance over the power of a photon. It is infinite if no path can meet the light.
    pub per_area: f32,
}

/// The terms of the MIS ratio that come from the vertex where a path merges.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reception {
    /// The area in which it merges, over the density of its rays per projected solid angle.
    pub area: f32,
    /// The throughput of its ray, over the brightness of the pixel.
    pub exposure: f32,
}

impl Advantage {
    /// How many times as good a photon is as a path.
    #[inline(always)]
    pub fn ratio(&self, reception: &Reception) -> f32 {
        if self.per_area == f32::INFINITY {
            return self.per_area;
        }
        self.per_area
            * reception.area
            * (self.radiance * reception.exposure / FIREFLY).powi(2).min(1.0)
    }
}

/// The power heuristic, for a photon with this [`ratio`](Advantage::ratio).
#[inline(always)]
pub(crate) fn photon_weight(ratio: f32) -> f32 {
    (1.0 + (ratio * ratio).recip()).recip()
}
