use std::f32::consts::PI;

use scene_core::prelude::*;

use crate::inputs::Normal;
use crate::safe::Safe;

/// What a radius means.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Method {
    /// About how far light gets, which is 4 pi mean free paths.
    #[param(alias = "burley")]
    RandomWalk,
    /// The distance over which light fades, which is more free paths the paler the colour.
    RandomWalkSkin,
}

impl Method {
    pub fn lobe(self, normal: Vec3, color: Color, radius: Color) -> Lobe {
        let free_path = match self {
            Self::RandomWalk => radius / (4.0 * PI),
            Self::RandomWalkSkin => radius * color.map(effective_extinction),
        };
        Lobe::subsurface(normal, color, free_path.non_negative())
    }
}

/// The effective extinction per mean free path of skin with this `albedo`. It inverts, by
/// bisection, the dipole of Jensen et al., "A Practical Model for Subsurface Light Transport"
/// (2001).
fn effective_extinction(albedo: f32) -> f32 {
    /// Four thirds of their `A`, for an index of 1.4.
    const BOUNDARY: f32 = 4.334;
    let reflectance = |rate: f32| {
        0.5 * (1.0 - rate * rate / 3.0) * (1.0 + (-BOUNDARY * rate).exp()) * (-rate).exp()
    };
    let (mut rate, mut step) = (0.0, 3f32.sqrt());
    for _ in 0..10 {
        step *= 0.5;
        rate += if reflectance(rate + step) > albedo { step } else { 0.0 };
    }
    rate + 0.5 * step
}

/// Light that goes under the surface and comes out nearby.
#[derive(Configurable)]
#[block(name = "cycles_subsurface_scattering", role = Surface)]
struct SubsurfaceScattering {
    /// What `radius` means.
    falloff: Method,
    /// The colour of a thick body.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// Multiplies `radius`.
    #[param(default = 0.05, min = 0.0, unit = "m")]
    scale: Input<f32>,
    /// How far red, green and blue go.
    #[param(default = Color::new(1.0, 0.2, 0.1), min = 0.0)]
    radius: Input<Color>,
    #[param(flatten)]
    normal: Normal,
}

impl Surface for SubsurfaceScattering {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let radius = self.radius.eval(state)? * self.scale.eval(state)?;
        lobes.add(self.falloff.lobe(
            self.normal.eval(state)?,
            self.color.eval(state)?.saturated(),
            radius,
        ));
        Ok(())
    }
}
