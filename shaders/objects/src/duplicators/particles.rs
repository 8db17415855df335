use std::ops::Range;

use scene_core::AnyRole;
use scene_core::Shutter;
use scene_core::prelude::*;

use crate::random::Random;
use crate::surface::Sampler;

/// Copies of an object that are born at a steady rate, fly under gravity, and die.
///
/// A particle's path is a formula in time, so any frame can be rendered alone. An animated
/// parameter, emitter or node therefore acts on all living particles, not only on new ones.
#[derive(Configurable)]
#[block(name = "particles", version = 1, role = Duplicator)]
struct Particles {
    /// What is placed: a node, geometry, light or duplicator.
    #[param(holds)]
    object: Ref<AnyRole>,
    /// The surface on which particles are born. Unset, they are born at the origin.
    #[param(group = "Birth")]
    emitter: Option<Ref<dyn Geometry>>,
    /// How many are born each second.
    #[param(default = 100.0, min = 0.0, max = 1e9, soft_max = 1000.0, group = "Birth")]
    rate: f64,
    /// When the first is born.
    #[param(unit = "s", group = "Birth")]
    start: f64,
    /// From when on none is born. Unset, they keep coming.
    #[param(unit = "s", group = "Birth")]
    end: Option<f64>,
    /// How long each lives.
    #[param(default = 1.0, min = 0.0, unit = "s", group = "Birth")]
    life: f64,
    /// The velocity at birth.
    #[param(unit = "m/s", group = "Motion")]
    velocity: Vec3,
    /// Speed at birth along the emitter's normal, or along +Y if there is no emitter.
    #[param(unit = "m/s", group = "Motion")]
    normal_speed: f32,
    /// The most speed that is added at birth in a random direction.
    #[param(min = 0.0, unit = "m/s", group = "Motion")]
    spread: f32,
    /// The acceleration.
    #[param(default = Vec3::new(0.0, -9.81, 0.0), unit = "m/s²", group = "Motion")]
    gravity: Vec3,
    /// How fast each tumbles about a random axis.
    #[param(unit = "degrees/s", group = "Motion")]
    spin: f32,
    /// The size of each.
    #[param(default = 1.0, min = 0.0)]
    scale: f32,
    /// Chooses other paths.
    seed: u32,
}

impl Particles {
    /// The numbers of all that may be alive while the shutter is open. Number n is born n / rate after the start.
    fn candidates(&self, shutter: Shutter) -> Range<u64> {
        let born_by = |time: f64| (time - self.start) * self.rate;
        let last = self.end.map_or(u64::MAX, |end| born_by(end).ceil() as u64);
        let past_shutter = (born_by(shutter.close()) + 2.0) as u64;
        born_by(shutter.open() - self.life) as u64..if self.rate > 0.0 {
            past_shutter.min(last)
        } else {
            0
        }
    }

    fn transform(&self, number: u64, age: f32, emitter: Option<&Sampler>) -> Transform {
        let mut random = Random::for_item(self.seed, number);
        let site = emitter.map(|emitter| emitter.choose(&mut random).now);
        let (origin, normal) =
            site.map_or((Point::ORIGIN, Vec3::Y), |site| (site.point, site.normal));
        let scatter = random.direction() * (random.unit().cbrt() * self.spread);
        let velocity = self.velocity + normal * self.normal_speed + scatter;
        let position = origin + (velocity + self.gravity * (0.5 * age)) * age;
        let rotation = Quat::from_axis_angle(random.direction(), self.spin.to_radians() * age);
        Transform::from_parts(Vec3::splat(self.scale), rotation, position.to_vec())
    }
}

impl Duplicator for Particles {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        let (time, numbers) = (out.time(), self.candidates(out.shutter()));
        out.reserve(self.object.instance(), numbers.end.saturating_sub(numbers.start))?;
        let emitter =
            self.emitter.as_ref().map(|surface| Sampler::new(surface, "emitter")).transpose()?;
        for number in numbers {
            let birth = self.start + number as f64 / self.rate;
            let transform = self.transform(number, (time - birth) as f32, emitter.as_ref());
            let placement = Placement::new(number).with_lifetime(birth..birth + self.life);
            out.place(self.object.instance(), placement.with_transform(transform))?;
        }
        Ok(())
    }
}
