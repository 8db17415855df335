use scene_core::prelude::*;

use crate::inputs::EvalClamped;

/// The absorption of each pigment, as Cycles has it.
const EUMELANIN: Color = Color::new(0.506, 0.841, 1.653);
const PHEOMELANIN: Color = Color::new(0.343, 0.733, 1.924);

/// Hair or fur, for curves: a clear fibre with pigment, after Chiang et al. 2016.
#[derive(Configurable)]
#[block(name = "hair_surface", role = Surface)]
struct HairSurface {
    /// How much pigment it has: 0 is white, 0.25 blond, 0.75 brown and 1 black.
    #[param(default = 0.8, min = 0.0, max = 1.0, condition = !color && !absorption)]
    melanin: Input<f32>,
    /// How much of that is the red pigment.
    #[param(default = 0.3, min = 0.0, max = 1.0, condition = !color && !absorption)]
    redness: Input<f32>,
    /// About the colour of a thick lock of it, in place of the pigments.
    #[param(min = 0.0, max = 1.0, condition = !absorption)]
    color: Option<Input<Color>>,
    /// The absorption for each radius that light goes within it, in place of either.
    #[param(min = 0.0, soft_max = 5.0)]
    absorption: Option<Input<Color>>,
    /// How far highlights spread along the fibre.
    #[param(default = 0.3, min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    /// How far light spreads around the fibre.
    #[param(default = 0.3, min = 0.0, max = 1.0)]
    radial_roughness: Input<f32>,
    /// The index of refraction.
    #[param(default = 1.55, min = 1.0, max = 4.0, label = "IOR")]
    ior: f32,
    /// The angle of its scales, which moves the white highlight towards the root.
    #[param(default = 2.0, min = -15.0, max = 15.0, unit = "degrees")]
    tilt: f32,
    /// The way from root to tip, in world space. Zero means along the curve, or along u on a mesh.
    tangent: Input<Vec3>,
}

impl HairSurface {
    fn absorption(&self, state: &State, around: f32) -> ShadeResult<Color> {
        if let Some(absorption) = &self.absorption {
            return absorption.eval(state);
        }
        if let Some(color) = &self.color {
            // The paper's equation 9.
            let fit = [0.245, 5.574, -10.73, 2.532, -0.215, 5.969];
            let depth = fit.into_iter().fold(0.0, |sum, factor| sum * around + factor);
            return Ok(color
                .eval_clamped(state)?
                .map(|channel| (channel.max(1e-6).ln() / depth).powi(2)));
        }
        let amount = -(1.0 - self.melanin.eval_clamped(state)?).max(1e-4).ln();
        Ok(EUMELANIN.lerp(PHEOMELANIN, self.redness.eval_clamped(state)?) * amount)
    }
}

impl Surface for HairSurface {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let roughness = Vec2::new(
            self.roughness.eval_clamped(state)?,
            self.radial_roughness.eval_clamped(state)?,
        );
        let (absorption, given) = (self.absorption(state, roughness.y)?, self.tangent.eval(state)?);
        let tangent = if given == Vec3::ZERO { state.tangents("").dpdu } else { given };
        let tilt = self.tilt.to_radians();
        lobes.add(Lobe::hair(state.normal(), tangent, absorption, roughness, self.ior, tilt));
        Ok(())
    }
}
