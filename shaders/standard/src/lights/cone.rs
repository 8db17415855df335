//! Uniform sampling of a cone of directions.

use std::f32::consts::{PI, TAU};

use scene_core::{Vec2, Vec3};

use crate::numeric::from_local;

/// The directions within some angle of an axis.
#[derive(Clone, Copy, Default)]
pub struct Cone {
    pub axis: Vec3,
    /// Of the half angle. Unlike the cosine, it keeps its precision when the cone is narrow.
    pub one_minus_cos: f32,
}

impl Cone {
    /// The cone that is `degrees` across.
    pub fn across(axis: Vec3, degrees: f32) -> Self {
        Self { axis, one_minus_cos: 2.0 * (0.25 * degrees).to_radians().sin().powi(2) }
    }

    #[inline]
    pub fn sample(&self, random: Vec2) -> Vec3 {
        let drop = random.x * self.one_minus_cos;
        let side = Vec2::from_angle(TAU * random.y) * (drop * (2.0 - drop)).sqrt();
        from_local(self.axis, side.extend(1.0 - drop))
    }

    #[inline]
    pub fn contains(&self, direction: Vec3) -> bool {
        direction.distance_squared(self.axis) <= 2.0 * self.one_minus_cos
    }

    #[inline]
    pub fn pdf(&self) -> f32 {
        (TAU * self.one_minus_cos).recip()
    }

    /// The integral of `function` over its directions.
    pub fn integral(&self, function: impl Fn(Vec3) -> f32) -> f32 {
        const RINGS: u16 = 720;
        const SPOKES: u16 = 72;
        // The rings are spaced by the square root of 1 - cos, which crowds them near the axis, so
        // that a narrow beam is not missed.
        let ring = |ring: u16| {
            let root = (f32::from(ring) + 0.5) / f32::from(RINGS);
            let turns = (0..SPOKES).map(|spoke| (f32::from(spoke) + 0.5) / f32::from(SPOKES));
            let values = turns.map(|turn| function(self.sample(Vec2::new(root * root, turn))));
            2.0 * root * values.sum::<f32>() / f32::from(SPOKES)
        };
        (0..RINGS).map(ring).sum::<f32>() / f32::from(RINGS) / self.pdf()
    }

    /// The irradiance that a radiance of 1 in the cone gives a surface that faces it.
    #[inline]
    pub fn projected_area(&self) -> f32 {
        PI * self.one_minus_cos * (2.0 - self.one_minus_cos)
    }
}
