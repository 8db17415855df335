use std::convert::Infallible;
use std::f32::consts::PI;

use scene_core::prelude::*;
use scene_core::procedural::lerp;

use super::cone::Cone;
use super::daylight::Daylight;
use super::dome::{Dome, rotation_of, uv_of};

/// A clear sky with the sun in it, over flat ground.
#[derive(Configurable)]
#[block(name = "sun_sky", role = Light, init = Self::prepare)]
struct SunSky {
    /// The sun's height above the horizon.
    #[param(default = 40.0, min = 0.0, max = 90.0, unit = "degrees", group = "Sun")]
    elevation: f32,
    /// The sun's bearing, from -Z towards +X.
    #[param(default = 135.0, unit = "degrees", soft_min = 0.0, soft_max = 360.0, group = "Sun")]
    azimuth: f32,
    /// The haze: 2 for mountain air, 10 for a humid summer.
    #[param(default = 3.0, min = 2.0, max = 10.0, group = "Sky")]
    turbidity: f32,
    /// Multiplies all the light. At 1, a white card in the midday sun is about 1.
    #[param(default = 1.0, min = 0.0, soft_max = 4.0)]
    intensity: f32,
    /// How wide the sun looks, which softens shadows and leaves its power alone.
    #[param(
        default = 0.53,
        min = 0.05,
        max = 45.0,
        unit = "degrees",
        soft_max = 10.0,
        group = "Sun"
    )]
    sun_angle: f32,
    /// The share of light that the ground reflects.
    #[param(default = 0.2, min = 0.0, max = 1.0, group = "Sky")]
    ground_color: Color,
    /// Whether things in the way stop its light.
    #[param(default = true, label = "Casts shadows")]
    shadow: bool,
    #[param(skip)]
    daylight: Daylight,
    #[param(skip)]
    ground: Color,
    #[param(skip)]
    disc: Cone,
    #[param(skip)]
    dome: Dome,
    /// The chance that a sample goes to the sun.
    #[param(skip)]
    sun_share: f32,
}

impl SunSky {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let [up, round] =
            [self.elevation, self.azimuth].map(|angle| Vec2::from_angle(angle.to_radians()));
        let sun = Vec3::new(up.x * round.y, up.y, -up.x * round.x);
        self.daylight = Daylight::new(sun, self.turbidity);
        self.disc = Cone::across(sun, self.sun_angle);
        let sunlight = self.daylight.sun_irradiance;
        let skylight =
            tabulate(|direction| self.backdrop(direction) * direction.y.max(0.0)).mean * (4.0 * PI);
        self.ground = self.ground_color * (skylight + sunlight * sun.y) / PI;
        self.dome = tabulate(|direction| self.backdrop(direction));
        self.sun_share = (sunlight.average() / (sunlight + skylight).average()).clamp(0.2, 0.8);
        Ok(())
    }

    /// All but the sun.
    fn backdrop(&self, local: Vec3) -> Color {
        if local.y < 0.0 { self.ground } else { self.daylight.sky(local) }
    }

    #[inline]
    fn radiance(&self, local: Vec3) -> Color {
        let mut radiance = self.backdrop(local);
        if self.disc.contains(local) {
            radiance += self.daylight.sun_irradiance / self.disc.projected_area();
        }
        radiance * self.intensity
    }

    fn light(&self, local: Vec3, direction: Vec3) -> LightSample {
        let sun_pdf = if self.disc.contains(local) { self.disc.pdf() } else { 0.0 };
        let pdf = lerp(self.dome.pdf(uv_of(local)), sun_pdf, self.sun_share);
        LightSample::new(direction, f32::INFINITY, self.radiance(local), pdf)
    }
}

fn tabulate(radiance: impl Fn(Vec3) -> Color) -> Dome {
    let Ok(dome) = Dome::new([64, 32], 1, |direction, _| Ok::<_, Infallible>(radiance(direction)));
    dome
}

impl Light for SunSky {
    fn extent(&self, _: &Transform) -> LightExtent {
        let mean = self.dome.mean + self.daylight.sun_irradiance / (4.0 * PI);
        LightExtent::environment(mean * self.intensity)
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let local = if random.x < self.sun_share {
            self.disc.sample(random.with_x(random.x / self.sun_share))
        } else {
            self.dome.sample(random.with_x((random.x - self.sun_share) / (1.0 - self.sun_share))).0
        };
        Ok(Some(self.light(local, (rotation_of(query.to_world()) * local).normalize())))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        Ok(Some(self.light(rotation_of(query.to_world()).transpose() * direction, direction)))
    }

    fn radiances(&self, query: &LightQuery, directions: &[Vec3], radiances: &mut [Color]) -> bool {
        let to_local = rotation_of(query.to_world()).transpose();
        for (radiance, &direction) in radiances.iter_mut().zip(directions) {
            *radiance = self.radiance(to_local * direction);
        }
        true
    }

    fn casts_shadows(&self) -> bool {
        self.shadow
    }
}
