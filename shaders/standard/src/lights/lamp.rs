//! The parameters that all point and area lights share: colour, power and IES profile.

use std::f32::consts::PI;
use std::path::PathBuf;

use scene_core::prelude::*;

use super::cone::Cone;
use super::dome::rotation_of;
use super::ies::Profile;
use super::temperature::Temperature;

/// What every light of a finite size has.
#[derive(Configurable)]
#[configurable(init = Self::read_profile)]
pub struct Lamp {
    /// The colour of the light.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0, group = "Light")]
    color: Color,
    #[param(flatten)]
    temperature: Temperature,
    /// Multiplies `color` to give the power in each channel.
    #[param(default = 100.0, min = 0.0, unit = "W", soft_max = 1000.0, group = "Light")]
    power: f32,
    /// Whether things in the way stop its light.
    #[param(default = true, group = "Light", label = "Casts shadows")]
    pub shadow: bool,
    /// An IES file that shares the power out by direction. Its nadir is -Z, or the way that a spot
    /// shines, and its 0° plane has +X.
    #[param(group = "Light", label = "IES profile")]
    ies: Option<PathBuf>,
    /// With what brings its mean to 1.
    #[param(skip)]
    profile: Option<(Profile, f32)>,
}

impl Lamp {
    fn read_profile(&mut self, init: &mut Init) -> Result<()> {
        let Some(path) = &self.ies else { return Ok(()) };
        let mut read = || {
            let profile = Profile::parse(path, &init.read(path)?)?;
            let total = Cone::across(Vec3::NEG_Z, 360.0).integral(|it| profile.intensity(it));
            let dark = || Error::invalid(format!("{} gives no light", path.display()));
            total.is_normal().then_some((profile, 4.0 * PI / total)).ok_or_else(dark)
        };
        self.profile = Some(read().map_err(|error| error.with_param("ies"))?);
        Ok(())
    }

    #[inline]
    pub fn power(&self) -> Color {
        self.color * self.temperature.tint() * self.power
    }

    #[inline]
    pub fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    /// Its intensity along a unit vector in the profile's space, relative to an isotropic light.
    #[inline]
    pub fn pattern(&self, leaving: impl FnOnce() -> Vec3) -> f32 {
        self.profile.as_ref().map_or(1.0, |(profile, gain)| profile.intensity(leaving()) * gain)
    }
}

/// A direction of the world in the space of a light.
#[inline]
pub fn local(query: &LightQuery, direction: Vec3) -> Vec3 {
    rotation_of(query.to_world()).transpose() * direction
}

/// Refuses a `direction` parameter that points nowhere.
pub fn check_direction(direction: Vec3) -> Result<()> {
    let refusal = || Error::invalid("must not be zero").with_param("direction");
    direction.try_normalize().map(drop).ok_or_else(refusal)
}
