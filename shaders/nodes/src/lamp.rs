use std::f32::consts::{PI, TAU};

use scene_core::prelude::*;

use crate::safe::smoothstep;

/// Blender's point and spot lamps. A spot shines down -Z. From afar its intensity is `color * power / 4 pi`.
#[derive(Configurable)]
#[block(name = "cycles_lamp", role = Light)]
struct Lamp {
    /// The colour of the light.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0)]
    color: Color,
    /// Multiplies `color` to give the power in each channel, as if it shone all round.
    #[param(default = 100.0, min = 0.0, soft_max = 1000.0, unit = "W")]
    power: f32,
    /// Its radius in the world, which softens shadows.
    #[param(min = 0.0, soft_max = 2.0, unit = "m")]
    radius: f32,
    /// Whether it is a disc that faces each point, and not a ball, which leaves an edge where it cuts a wall.
    #[param(default = true, condition = radius > 0)]
    soft_falloff: bool,
    /// The angle across its beam, which its node's scale stretches. Left out, it shines all round.
    #[param(min = 0.1, max = 180.0, unit = "degrees")]
    spot_size: Option<f32>,
    /// The share of the beam over which it fades.
    #[param(default = 0.15, min = 0.0, max = 1.0, condition = spot_size)]
    spot_blend: f32,
    /// Whether things in the way stop its light.
    #[param(default = true, label = "Casts shadows")]
    shadow: bool,
}

/// The directions in which a point sees a lamp.
#[derive(Clone, Copy)]
struct SubtendedCone {
    axis: Vec3,
    distance: f32,
    /// Of the half angle.
    one_minus_cos: f32,
}

impl Lamp {
    /// `None` if it is as good as a point from there.
    fn cone(&self, query: &LightQuery) -> Option<SubtendedCone> {
        let (axis, distance) =
            (query.to_world().translation() - query.point().to_vec()).normalize_and_length();
        let ratio = (self.radius / distance).powi(2);
        let sine2 = if self.soft_falloff { ratio / (1.0 + ratio) } else { ratio };
        let one_minus_cos = if sine2 > 1.0 { 2.0 } else { sine2 / (1.0 + (1.0 - sine2).sqrt()) };
        (sine2 > 1e-9).then_some(SubtendedCone { axis, distance, one_minus_cos })
    }

    /// The share of its light that leaves against this direction.
    fn beam(&self, query: &LightQuery, direction: Vec3) -> f32 {
        let Some(size) = self.spot_size else { return 1.0 };
        let cosine = (query.to_world().linear().inverse() * direction).normalize_or_zero().z;
        let edge = (0.5 * size).to_radians().cos();
        smoothstep((cosine - edge) / ((1.0 - edge) * self.spot_blend).max(1e-9))
    }

    fn seen(
        &self,
        query: &LightQuery,
        cone: &SubtendedCone,
        direction: Vec3,
    ) -> Option<LightSample> {
        let (SubtendedCone { axis, distance, one_minus_cos }, cosine) =
            (*cone, cone.axis.dot(direction));
        let length = if self.soft_falloff {
            distance / cosine.max(1e-6)
        } else {
            let depth = (self.radius.powi(2) - (axis * distance).cross(direction).length_squared())
                .max(0.0)
                .sqrt();
            distance * cosine - depth.copysign(distance - self.radius)
        };
        let radiance = self.power * self.beam(query, direction) / (TAU * self.radius).powi(2);
        (radiance > 0.0).then(|| {
            LightSample::new(
                direction,
                length.max(0.0),
                self.color * radiance,
                (TAU * one_minus_cos).recip(),
            )
        })
    }
}

impl Light for Lamp {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let (centre, power) = (Point::from(to_world.translation()), self.color * self.power);
        let reach = Vec3::splat(self.radius);
        let extent = |power| match self.radius > 0.0 {
            true => LightExtent::area(Bounds::around([centre - reach, centre + reach]), power),
            false => LightExtent::point(centre, power),
        };
        let Some(size) = self.spot_size else { return extent(power) };
        let (axis, (sine, cosine)) =
            (to_world.vector(Vec3::NEG_Z), (0.5 * size).to_radians().sin_cos());
        let rim = (0..32).map(|it| {
            to_world.vector((Vec2::from_angle(it as f32 * TAU / 32.0) * sine).extend(-cosine))
        });
        let angle = (1.05 * rim.map(|it| it.angle_between(axis)).fold(0.0, f32::max)).min(PI);
        extent(power * (0.5 * angle).sin().powi(2)).with_cone(
            axis.normalize_or(Vec3::NEG_Z),
            angle,
            0.01,
        )
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let Some(cone) = self.cone(query) else {
            let (direction, distance) =
                (query.to_world().translation() - query.point().to_vec()).normalize_and_length();
            let irradiance =
                self.power * self.beam(query, direction) / (4.0 * PI * distance * distance);
            return Ok(irradiance
                .is_normal()
                .then(|| LightSample::delta(direction, distance, self.color * irradiance)));
        };
        let ((x, y), drop) = (cone.axis.any_orthonormal_pair(), random.x * cone.one_minus_cos);
        let aside = Vec2::from_angle(TAU * random.y) * (drop * (2.0 - drop)).sqrt();
        Ok(self.seen(
            query,
            &cone,
            (cone.axis * (1.0 - drop) + x * aside.x + y * aside.y).normalize(),
        ))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let cone = self
            .cone(query)
            .filter(|it| 0.5 * it.axis.distance_squared(direction) <= it.one_minus_cos);
        Ok(cone.and_then(|cone| self.seen(query, &cone, direction)))
    }

    fn casts_shadows(&self) -> bool {
        self.shadow
    }
}
