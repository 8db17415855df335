//! A rough boundary as one viewer sees it: what reflection and glass have in common.

use scene_core::lobe::raw::{FresnelData, MicrofacetData};
use scene_core::{Color, Vec2, Vec3};

use crate::distribution::Distribution;
use crate::energy::{Curve, Shares, survival, visible_facet};
use crate::frame::Frame;
use crate::reflectance::{Reflectance, unit};

#[derive(Clone, Copy, Debug)]
pub struct Interface {
    pub frame: Frame,
    /// In the frame.
    pub view: Vec3,
    pub distribution: Distribution,
    pub reflectance: Reflectance,
    /// The view's masking over its cosine.
    visibility: f32,
}

/// The facet that turns the view into a given direction.
pub struct Facet {
    /// With the view.
    pub cosine: f32,
    /// The density of the direction, if this facet's light all went that way.
    pub pdf: f32,
    /// The share of that light which gets away.
    pub masking: f32,
}

impl Interface {
    /// `normal` faces the viewer.
    #[inline]
    pub fn new(normal: Vec3, view: Vec3, facets: &MicrofacetData, fresnel: &FresnelData) -> Self {
        let distribution = Distribution::of(facets);
        let frame = if distribution.is_isotropic() {
            Frame::about(normal)
        } else {
            Frame::with_tangent(normal, facets.tangent)
        };
        let view = frame.local(view);
        let visibility = distribution.masking(view) / view.z;
        Self { frame, view, distribution, reflectance: Reflectance::new(fresnel), visibility }
    }

    #[inline]
    pub fn sample_facet(&self, random: Vec2) -> Vec3 {
        if self.distribution.is_smooth() {
            return Vec3::Z;
        }
        self.distribution.sample_visible(self.view, random)
    }

    /// The facet that reflects the view to `light`, which is in the frame.
    #[inline]
    pub fn reflecting(&self, light: Vec3) -> Option<Facet> {
        if light.z <= 0.0 {
            return None;
        }
        let half = (self.view + light).normalize();
        Some(Facet {
            cosine: self.view.dot(half).clamp(0.0, 1.0),
            pdf: 0.25 * self.distribution.density(half) * self.visibility,
            masking: self.distribution.masking(light),
        })
    }

    /// The facet that refracts the view to `light`, which is in the frame.
    #[inline]
    pub fn refracting(&self, light: Vec3) -> Option<Facet> {
        let ior = self.reflectance.ior;
        let sum = self.view + light * ior;
        let length2 = sum.length_squared();
        let half = sum * length2.sqrt().recip().copysign(sum.z);
        let (cosine, behind) = (self.view.dot(half), -light.dot(half));
        (light.z < 0.0 && cosine > 0.0 && behind > 0.0).then(|| {
            let jacobian = ior * ior * behind / length2;
            let pdf = self.distribution.density(half) * self.visibility * cosine * jacobian;
            Facet { cosine: cosine.min(1.0), pdf, masking: self.distribution.masking(light) }
        })
    }

    /// What a single bounce leaves of the light.
    #[inline]
    pub fn shares(&self) -> Shares {
        let Distribution { alpha, beckmann } = self.distribution;
        if self.distribution.is_isotropic() {
            return Curve::new(beckmann, alpha.x, self.reflectance.ior).shares(self.view.z);
        }
        // Two widths and an azimuth would be too many dimensions for a table.
        Shares::measure(&self.distribution, self.view, self.reflectance.ior, 34)
    }

    /// The light that is reflected and the light that is refracted, given [`Self::shares`].
    #[inline]
    pub fn split(&self, shares: &Shares) -> (Color, Color) {
        let Some((offset, gain)) =
            self.reflectance.as_dielectric().filter(|_| !self.reflectance.has_film())
        else {
            return self.measured_split(shares);
        };
        let [mirrored, reflected, clear, passed] = shares.partial.to_array();
        (
            unit(offset * mirrored + gain * reflected + shares.total),
            unit((1.0 - offset) * clear - gain * (clear - passed)),
        )
    }

    /// For a law that has no table: its mean over a few facets, scaled to the known totals.
    #[inline(never)]
    fn measured_split(&self, shares: &Shares) -> (Color, Color) {
        let count = if self.distribution.alpha.max_element() < 0.02 { 3 } else { 21 };
        // The head-on value stands in if every facet that is tried reflects totally.
        let mut totals = Vec2::splat(1e-6);
        let mut reflected = self.reflectance.bare(1.0) * totals.x;
        let mut transmitted = totals.y - reflected;
        for index in 0..count {
            let (facet, weight) = visible_facet(&self.distribution, self.view, index, count);
            let ways = survival(&self.distribution, self.view, facet, self.reflectance.ior);
            let (up, Some(down)) = ways else { continue };
            let weights = Vec2::new(up, down) * weight;
            let fresnel = self.reflectance.at(self.view.dot(facet).clamp(0.0, 1.0));
            reflected += fresnel * weights.x;
            transmitted += (1.0 - fresnel) * weights.y;
            totals += weights;
        }
        let reflected = reflected * (shares.partial.x / totals.x) + shares.total;
        (reflected, transmitted * (shares.partial.z / totals.y))
    }
}
