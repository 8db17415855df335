use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::OnceLock;

use scene_core::glam::{DVec3, UVec2};
use scene_core::prelude::*;

use super::atmosphere::Atmosphere;
use super::sockets::Coordinates;
use crate::safe::Safe;

/// The bearings from the sun's to the opposite one, and the heights, which crowd towards the horizon.
const TABLE: UVec2 = UVec2::new(96, 64);

/// Which result is given.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Output {
    /// The sky's radiance, without the sun's disc.
    Color,
    /// The sun's irradiance, for a `sun_light` to go with it.
    Sun,
}

/// Nishita's clear sky, with Z up.
#[derive(Configurable)]
#[block(name = "cycles_sky_texture", role = Shader<Color>)]
struct SkyTexture {
    /// Which result it gives.
    output: Output,
    #[param(flatten, condition = output == "color")]
    vector: Coordinates,
    /// The sun's height above the horizon.
    #[param(default = 0.261_799_4, unit = "radians", soft_min = -0.2, soft_max = 1.57)]
    sun_elevation: f32,
    /// The sun's bearing, from +Y towards +X.
    #[param(unit = "radians", condition = output == "color")]
    sun_rotation: f32,
    /// The viewer's height above the sea.
    #[param(min = 0.0, max = 60000.0, unit = "m")]
    altitude: f32,
    /// How much air there is, which makes the sky blue.
    #[param(default = 1.0, min = 0.0, max = 10.0)]
    air_density: f32,
    /// How much dust there is, which makes a glow round the sun.
    #[param(default = 1.0, min = 0.0, max = 10.0)]
    dust_density: f32,
    /// How much ozone there is, which deepens the blue at dusk.
    #[param(default = 1.0, min = 0.0, max = 10.0)]
    ozone_density: f32,
    /// Each entry is worked out when it is first read.
    #[param(skip, default = vec![OnceLock::new(); TABLE.element_product() as usize])]
    table: Vec<OnceLock<Color>>,
}

impl SkyTexture {
    fn atmosphere(&self) -> Atmosphere {
        let amounts = Vec3::new(self.air_density, self.dust_density, self.ozone_density);
        Atmosphere::new(self.sun_elevation.into(), self.altitude.into(), amounts.as_dvec3())
    }

    fn entry(&self, at: UVec2) -> Color {
        *self.table[(at.y * TABLE.x + at.x) as usize].get_or_init(|| {
            let share = at.as_vec2() / (TABLE - 1).as_vec2();
            let (up, level) = (FRAC_PI_2 * share.y * share.y).sin_cos();
            let direction = (Vec2::from_angle(PI * share.x) * level).extend(up);
            self.atmosphere().sky(DVec3::from(direction)).finite()
        })
    }
}

impl Shader<Color> for SkyTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        if self.output == Output::Sun {
            return Ok(self.atmosphere().sun_irradiance().finite());
        }
        let direction = self.vector.eval(state)?.normalize_or(Vec3::Z);
        let towards_sun = Vec2::from_angle(FRAC_PI_2 - self.sun_rotation);
        let level = direction.truncate();
        let bearing = towards_sun.perp_dot(level).atan2(towards_sun.dot(level)).abs();
        let share = Vec2::new(bearing / PI, (direction.z.saturated().asin() / FRAC_PI_2).sqrt());
        let place = share * (TABLE - 1).as_vec2();
        let corner = place.as_uvec2().min(TABLE - 2);
        let within = place - corner.as_vec2();
        let row = |at: UVec2| self.entry(at).lerp(self.entry(at + UVec2::X), within.x);
        let ground_fade = (1.0 + 2.5 * direction.z).saturated().powi(3);
        Ok(row(corner).lerp(row(corner + UVec2::Y), within.y) * ground_fade)
    }

    fn varies(&self) -> bool {
        self.output == Output::Color
    }
}
