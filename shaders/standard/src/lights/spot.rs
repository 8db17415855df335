use scene_core::prelude::*;

use super::bulb::Bulb;
use super::cone::Cone;
use super::lamp::{check_direction, local};

/// How a beam fades between its two angles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Falloff {
    /// By the square of a ramp in the cosine, as in glTF.
    Smooth,
    /// Evenly with the angle.
    Linear,
}

/// A point light that is masked to a cone. Narrowing the cone does not make it brighter.
#[derive(Configurable)]
#[block(name = "spot_light", role = Light, init = Self::prepare)]
struct SpotLight {
    #[param(flatten)]
    bulb: Bulb,
    /// The way that it shines.
    #[param(default = Vec3::NEG_Z, group = "Beam")]
    direction: Vec3,
    /// The angle from the axis at which the beam starts to fade. One past `outer_angle` gives a hard edge.
    #[param(
        default = 20.0,
        min = 0.0,
        max = 180.0,
        unit = "degrees",
        soft_max = 90.0,
        group = "Beam"
    )]
    inner_angle: f32,
    /// The angle from the axis at which the beam ends.
    #[param(
        default = 30.0,
        min = 0.0,
        max = 180.0,
        unit = "degrees",
        soft_max = 90.0,
        group = "Beam"
    )]
    outer_angle: f32,
    /// How it fades between the two.
    #[param(group = "Beam")]
    falloff: Falloff,
    /// One less the cosine of each angle, which keeps its precision when the beam is narrow.
    #[param(skip)]
    one_minus_cosines: [f32; 2],
}

impl SpotLight {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let angles = [self.inner_angle.min(self.outer_angle), self.outer_angle];
        self.one_minus_cosines =
            angles.map(|angle| Cone::across(self.direction, 2.0 * angle).one_minus_cos);
        check_direction(self.direction)
    }

    fn axis(&self, to_world: &Transform) -> Vec3 {
        to_world.vector(self.direction).normalize_or(Vec3::NEG_Z)
    }

    /// The share of light in a unit direction that is `chord` away from the axis.
    fn beam(&self, chord: f32) -> f32 {
        let ([inner, outer], one_minus_cos) = (self.one_minus_cosines, 0.5 * chord * chord);
        match self.falloff {
            _ if one_minus_cos >= outer => 0.0,
            _ if one_minus_cos <= inner => 1.0,
            Falloff::Smooth => ((outer - one_minus_cos) / (outer - inner)).powi(2),
            Falloff::Linear => {
                let angle = 2.0 * (0.5 * chord).min(1.0).asin().to_degrees();
                (self.outer_angle - angle) / (self.outer_angle - self.inner_angle)
            }
        }
    }
}

impl Light for SpotLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let share = 0.25 * (self.one_minus_cosines[0] + self.one_minus_cosines[1]);
        let extent = self.bulb.extent(to_world, share);
        extent.with_cone(self.axis(to_world), self.outer_angle.to_radians(), 0.01)
    }

    fn sample(&self, query: &LightQuery, _: Vec2) -> ShadeResult<Option<LightSample>> {
        Ok(self.bulb.sample(query, |leaving| {
            let upright = || {
                Quat::from_rotation_arc(self.direction.normalize(), Vec3::NEG_Z)
                    * local(query, leaving)
            };
            self.beam(leaving.distance(self.axis(query.to_world())))
                * self.bulb.lamp.pattern(upright)
        }))
    }

    fn casts_shadows(&self) -> bool {
        self.bulb.lamp.shadow
    }
}
