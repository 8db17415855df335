use scene_core::prelude::*;

/// What every light of a finite size has.
#[derive(Configurable)]
pub struct Lamp {
    /// The colour of the light.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0, group = "Light")]
    color: Color,
    /// Multiplies `color` to give the power in each channel.
    #[param(default = 100.0, min = 0.0, unit = "W", soft_max = 1000.0, group = "Light")]
    power: f32,
    /// Whether things in the way stop its light.
    #[param(default = true, group = "Light", label = "Casts shadows")]
    pub shadow: bool,
}

impl Lamp {
    #[inline]
    pub fn power(&self) -> Color {
        self.color * self.power
    }
}

/// Refuses a `direction` parameter that points nowhere.
pub fn check_direction(direction: Vec3) -> Result<()> {
    let refusal = || Error::invalid("must not be zero").with_param("direction");
    direction.try_normalize().map(drop).ok_or_else(refusal)
}
