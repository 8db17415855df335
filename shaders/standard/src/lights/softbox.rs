//! The directional emission of flat lights: their `spread` and IES profile.

use std::f32::consts::PI;

use scene_core::prelude::*;

use super::cone::Cone;
use super::lamp::{Lamp, local};
use super::panel::Panel;

/// A profile gives intensity, which is divided by the cosine to get radiance. The cosine is clamped
/// to this.
const LEAST_COSINE: f32 = 0.05;

#[derive(Configurable)]
#[configurable(init = Self::prepare)]
pub struct Softbox {
    #[param(flatten)]
    pub lamp: Lamp,
    /// The angle across its beam, as a grid in front of it would give. The power stays the same.
    #[param(default = 180.0, min = 0.1, max = 180.0, unit = "degrees", group = "Light")]
    spread: f32,
    /// The directions of a beam that is narrowed, and the tangent of the angle at its edge.
    #[param(skip)]
    beam: Option<(Cone, f32)>,
    /// What keeps the power, unless it shines evenly.
    #[param(skip)]
    gain: Option<f32>,
}

impl Softbox {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let cone = Cone::across(Vec3::NEG_Z, self.spread);
        self.beam = (self.spread < 180.0).then(|| (cone, (0.5 * self.spread).to_radians().tan()));
        if self.beam.is_some() || self.lamp.has_profile() {
            let total = cone.integral(|leaving| self.pattern(leaving) * -leaving.z);
            if !total.is_normal() {
                return Err(Error::invalid("it sends no light into the beam").with_param("ies"));
            }
            self.gain = Some(PI / total);
        }
        Ok(())
    }

    /// The radiance along a unit vector in its own space, before the gain.
    fn pattern(&self, leaving: Vec3) -> f32 {
        let cosine = (-leaving.z).max(1e-9);
        // The walls of a grid hide a share of each cell that grows with the tangent, as in Cycles.
        let open =
            |(_, edge): (_, f32)| (1.0 - leaving.truncate().length() / cosine / edge).max(0.0);
        let measured = match self.lamp.has_profile() {
            true => self.lamp.pattern(|| leaving) / cosine.max(LEAST_COSINE),
            false => 1.0,
        };
        self.beam.map_or(1.0, open) * measured
    }

    pub fn extent(&self, panel: &Panel) -> LightExtent {
        let extent = panel.extent();
        extent.with_cone(extent.axis(), 0.0, (0.5 * self.spread).to_radians())
    }

    /// The cone of directions in which the beam can reach `from`, if that is a smaller solid angle
    /// than the panel, and so the better one to sample.
    #[inline]
    pub fn narrow_beam(&self, panel: &Panel, from: Point) -> Option<Cone> {
        let beam = Cone { axis: -panel.normal, ..self.beam?.0 };
        (panel.area * beam.pdf() > (panel.centre - from).length_squared()).then_some(beam)
    }

    /// Applies the spread and the profile to a sample of a Lambertian panel.
    #[inline]
    pub fn shaped(
        &self,
        query: &LightQuery,
        panel: &Panel,
        light: Option<LightSample>,
    ) -> Option<LightSample> {
        let (Some(gain), even) = (self.gain, light?) else { return light };
        // Under a skew the node's -Z is not the panel's normal, which is what the beam is about.
        let (direction, cosine) = (even.direction(), -even.direction().dot(panel.normal));
        let sideways = local(query, -direction).truncate().normalize_or_zero();
        let leaving = (sideways * direction.cross(panel.normal).length()).extend(-cosine);
        let share = self.pattern(leaving) * gain;
        let radiance = even.radiance() * share;
        (share > 0.0).then(|| LightSample::new(direction, even.distance(), radiance, even.pdf()))
    }
}
