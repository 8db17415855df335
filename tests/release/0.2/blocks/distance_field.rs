//! A geometry that is never meshed: a signed distance field, found by sphere tracing (Hart 1996).

use scene_core::prelude::*;

const MOST_STEPS: usize = 512;

/// A ring that melts into a ball at its middle.
#[derive(Configurable, Clone, Copy)]
#[block(name = "melted_ring", role = Geometry)]
pub struct MeltedRing {
    /// From the middle to the core of the ring, which lies about the Y axis.
    #[param(default = 1.0, min = 0.001, max = 1000.0, unit = "m")]
    radius: f32,
    /// The radius of the ring's tube, as a share of `radius`.
    #[param(default = 0.25, min = 0.01, max = 1.0)]
    thickness: f32,
    /// The radius of the ball, as a share of `radius`.
    #[param(default = 0.6, min = 0.01, max = 1.0)]
    ball: f32,
    /// How far the two flow together, as a share of `radius`.
    #[param(default = 0.4, min = 0.001, max = 1.0)]
    melt: f32,
}

impl MeltedRing {
    /// Negative inside, and never more than the true distance.
    fn distance(&self, point: Point) -> f32 {
        let point = point.to_vec() / self.radius;
        let ring = Vec2::new(point.x.hypot(point.z) - 1.0, point.y).length() - self.thickness;
        let ball = point.length() - self.ball;
        let overlap = (1.0 - (ring - ball).abs() / self.melt).max(0.0);
        (ring.min(ball) - 0.25 * self.melt * overlap * overlap) * self.radius
    }

    fn tolerance(&self) -> f32 {
        1e-4 * self.radius
    }

    fn intersect(&self, ray: Ray, reach: f32) -> Option<Crossing> {
        let mut distance = 0.0;
        for _ in 0..MOST_STEPS {
            let point = ray.at(distance);
            // Its size alone, since a ray in glass starts inside.
            let step = self.distance(point).abs();
            if step < self.tolerance() {
                let slope = |axis: Vec3| {
                    let aside = axis * 10.0 * self.tolerance();
                    self.distance(point + aside) - self.distance(point - aside)
                };
                let uv = Vec2::new(point.x, -point.z) / (4.0 * self.radius) + 0.5;
                return Some(Crossing { distance, normal: Vec3::AXES.map(slope).into(), uv });
            }
            distance = Some(distance + step).filter(|&next| next < reach)?;
        }
        None
    }
}

impl Geometry for MeltedRing {
    fn shape(&self) -> Result<Shape> {
        let (field, wide) = (*self, 1.0 + self.thickness);
        let half =
            (Vec3::new(wide, self.ball.max(self.thickness), wide) + 0.25 * self.melt) * self.radius;
        let bounds = Bounds { min: Point::ORIGIN - half, max: Point::ORIGIN + half };
        Implicit::new(bounds, self.tolerance(), move |ray, reach| field.intersect(ray, reach))
            .map(Shape::from)
    }
}
