use scene_core::prelude::*;

/// Shows how much direct light arrives.
#[derive(Configurable)]
#[block(name = "irradiance", role = Shader<Color>)]
pub struct Irradiance;

impl Shader<Color> for Irradiance {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let facing = |direction: Vec3| direction.dot(state.normal()).max(0.0);
        Ok(state.lights().map(|light| light.color * facing(light.direction)).sum())
    }
}
