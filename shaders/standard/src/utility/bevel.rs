use std::f32::consts::TAU;

use scene_core::ProbeHit;
use scene_core::prelude::*;

use crate::inputs::ShadingNormal;

/// The probability of probing along each axis: the normal, and then two across it.
const AXIS_PROBABILITIES: Vec3 = Vec3::new(0.5, 0.25, 0.25);
const MOST_HITS_A_RAY: usize = 4;

/// A normal that rounds the sharp edges of an object, for the `normal` of a surface.
#[derive(Configurable)]
#[block(name = "bevel", role = Shader<Vec3>)]
struct Bevel {
    /// How far from an edge the rounding reaches.
    #[param(default = 0.05, min = 0.0, soft_max = 0.5, unit = "m")]
    radius: Input<f32>,
    /// How many rays it traces each time that it is evaluated.
    #[param(default = 4, min = 1, max = 256, soft_max = 32)]
    samples: u32,
    #[param(flatten)]
    normal: ShadingNormal,
}

/// The mean of the normals within the radius. The points are found as for subsurface scattering in
/// King et al., "BSSRDF Importance Sampling" (2013): through a disc, along one of three axes.
impl Shader<Vec3> for Bevel {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let (normal, radius) = (self.normal.eval(state)?, self.radius.eval(&state.for_data())?);
        if radius <= 0.0 {
            return Ok(normal);
        }
        let face = state.geometric_normal();
        let (tangent, bitangent) = face.any_orthonormal_pair();
        let ball = Ball { middle: state.point(), radius, axes: [face, tangent, bitangent] };
        let sum: Vec3 = (0..self.samples).map(|_| ball.sample(state)).sum();
        let mean = sum.normalize_or_zero() * if state.is_front() { 1.0 } else { -1.0 };
        // The far side of a thin wall can outweigh the near one.
        let is_usable = mean.dot(face) > 0.0;
        Ok(if is_usable { (normal + mean - state.normal()).normalize_or(normal) } else { normal })
    }
}

struct Ball {
    middle: Point,
    radius: f32,
    axes: [Vec3; 3],
}

impl Ball {
    /// The weighted sum of the normals along one chord.
    fn sample(&self, state: &State) -> Vec3 {
        let Vec2 { x: turns, y: share } = state.random();
        let quarter = turns * 4.0;
        let axis = (quarter as usize).saturating_sub(1).min(2);
        let [along, x, y] = [0, 1, 2].map(|it| self.axes[(axis + it) % 3]);
        let aside = Vec2::from_angle(quarter.fract() * TAU) * share * self.radius;
        let half = self.radius * (1.0 - share * share).sqrt();
        let mut origin = self.middle + x * aside.x + y * aside.y + along * half;
        let step = 1e-3 * self.radius + 32.0 * f32::EPSILON * origin.to_vec().abs().max_element();
        let (mut sum, mut left) = (Vec3::ZERO, 2.0 * half);
        for _ in 0..MOST_HITS_A_RAY {
            let Some(hit) = state.probe_own(Ray::new(origin, -along), left) else { break };
            sum += hit.normal * self.weight(&hit);
            (origin, left) = (hit.point + along * -step, left - hit.distance - step);
        }
        sum
    }

    /// The falloff with distance, over the density with which any of the axes finds the point.
    fn weight(&self, hit: &ProbeHit) -> f32 {
        let offset = (hit.point - self.middle) / self.radius;
        let densities = self.axes.map(|axis| {
            hit.geometric_normal.dot(axis).abs() / offset.cross(axis).length().max(1e-4)
        });
        let distance = offset.length().max(1e-4);
        (1.0 - distance).max(0.0) / distance / AXIS_PROBABILITIES.dot(densities.into()).max(1e-4)
    }
}
