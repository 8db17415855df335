//! The cells of curves, which are pieces of one strand.
//!
//! A strand fills an unknown share of a cube, and hair scatters light that meets its other side. So
//! the photons of a piece measure the light that crosses its outline, as each of them sees that.

use std::f32::consts::PI;

use scene_core::Vec3;

use super::map::Photon;
use crate::world::Cone;

/// A photon's normal is too coarse to tell offsets apart that are nearer than this, in radii.
const LEAST_REACH: f32 = 0.125;

#[derive(Clone, Copy)]
pub(crate) struct Strand {
    axis: Vec3,
    taper: f32,
    /// How far to each side of a point its photons lie, in radii. A thin strand has all.
    reach: f32,
}

impl Strand {
    /// For a piece of a `cone` that has this `radius`, and cells of this `width`.
    pub(super) fn new(&Cone { axis, taper, .. }: &Cone, radius: f32, width: f32) -> Self {
        Self { axis, taper, reach: (0.5 * width / radius).max(LEAST_REACH) }
    }

    /// How far from the middle of the outline the point with this `normal` lies, for light from a
    /// `direction`. It runs from -1 to 1.
    fn offset(&self, normal: Vec3, direction: Vec3) -> f32 {
        let round = normal.reject_from_normalized(self.axis).normalize_or_zero();
        round.dot(self.axis.cross(direction).normalize_or_zero())
    }

    /// The share of the outline whose photons a point with this `normal` takes, if this `photon` is
    /// among them.
    pub fn share_with(&self, normal: Vec3, photon: &Photon) -> Option<f32> {
        let [own, other] = [normal, photon.normal.map(f32::from).into()]
            .map(|normal| self.offset(normal, photon.direction));
        let width = (own + self.reach).min(1.0) - (own - self.reach).max(-1.0);
        ((own - other).abs() <= self.reach).then_some(0.5 * width)
    }

    /// The area of its outline from a `direction`, over its whole area.
    pub fn outline(&self, direction: Vec3) -> f32 {
        // Around the axis, the cosine to the normal is `across * cos(angle) + along`.
        let cosine = self.axis.dot(direction);
        let across = ((1.0 - cosine * cosine) * (1.0 - self.taper * self.taper)).max(1e-12).sqrt();
        let along = cosine * self.taper;
        let lit = (-along / across).clamp(-1.0, 1.0).acos();
        (across * lit.sin() + along * lit) / PI
    }
}

#[test]
fn the_outline_is_the_mean_cosine_of_the_lit_side() {
    use scene_core::glam::Vec4;
    for (radius, direction) in [(1.0, Vec3::X), (0.2, Vec3::ONE), (3.0, Vec3::new(0.1, 0.0, -1.0))]
    {
        let cone = Cone::new([Vec4::W, Vec4::new(0.0, 0.0, 4.0, radius)]).unwrap();
        let direction = direction.normalize();
        let cosine = |step| cone.normal_at(step as f32 / 1000.0).dot(direction).max(0.0);
        let measured = (0..1000).map(cosine).sum::<f32>() / 1000.0;
        assert!((Strand::new(&cone, 1.0, 1.0).outline(direction) - measured).abs() < 1e-4);
    }
}
