use scene_core::prelude::*;

use crate::inputs::estimate_mean;

/// Makes geometry a light.
#[derive(Configurable)]
#[block(name = "emission", role = Surface)]
struct Emission {
    /// The colour of the light.
    #[param(default = 1.0, min = 0.0)]
    color: Input<Color>,
    /// Multiplies `color` to give the radiance.
    #[param(default = 1.0, min = 0.0, soft_max = 100.0)]
    strength: Input<f32>,
    /// Whether the back shines as well as the front.
    two_sided: bool,
    /// A surface that the light is added to.
    base: Option<SurfacePort>,
}

impl Surface for Emission {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        if self.two_sided || state.is_front() {
            lobes.emit(self.color.eval(state)? * self.strength.eval(state)?);
        }
        self.base.as_ref().map_or(Ok(()), |base| base.scatter(state, lobes))
    }

    fn traits(&self) -> SurfaceTraits {
        let own = emission_traits(&self.color, &self.strength).with_emission_behind(self.two_sided);
        match self.base.as_ref().map(SurfacePort::traits) {
            Some(base) if !base.emission().is_black() => own.union(base),
            base => own.with_transparency(base.is_some_and(|base| base.is_transparent())),
        }
    }
}

/// The traits of a surface that gives off `color * strength`.
pub fn emission_traits(color: &Input<Color>, strength: &Input<f32>) -> SurfaceTraits {
    let traits = SurfaceTraits::new();
    match (color.constant(), strength.constant()) {
        (Some(Color::BLACK), _) | (_, Some(0.0)) => traits,
        (Some(color), Some(strength)) => {
            traits.with_constant_emission((color * strength).map(|channel| channel.max(0.0)))
        }
        _ => traits
            .with_emission(estimate_mean(|state| Ok(color.eval(state)? * strength.eval(state)?))),
    }
}
