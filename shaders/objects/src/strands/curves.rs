use scene_core::geometry;
use scene_core::glam::Vec4;
use scene_core::prelude::*;

use crate::limit::check_primitives;

/// How a curve follows its points. It always starts at the first and ends at the last.
#[derive(Configurable, Clone, Copy, Default, PartialEq)]
enum Basis {
    /// Straight from each point to the next.
    #[default]
    Linear,
    /// Smoothly through each point.
    CatmullRom,
    /// Near each point, and smoother still: a uniform cubic B-spline.
    Bspline,
}

/// Round wires or hairs through given points.
#[derive(Configurable)]
#[block(name = "curves", version = 1, role = Geometry)]
struct Curves {
    /// The points of all curves, one curve after another.
    points: Array<Point>,
    /// How many points each curve has. Left out, all are one curve.
    counts: Array<u32>,
    /// Half the thickness, unless `radii` is given.
    #[param(default = 0.01, min = 0.0, unit = "m", condition = !radii)]
    radius: f32,
    /// Half the thickness at each point.
    #[param(unit = "m")]
    radii: Array<f32>,
    /// How a curve follows its points.
    basis: Basis,
    /// Into how many straight pieces a smooth curve is cut between two points.
    #[param(default = 4, min = 1, max = 256, soft_max = 32, condition = basis != "linear")]
    steps: u32,
}

impl Curves {
    fn smooth(&self, control: &geometry::Curves) -> Result<geometry::Curves> {
        let steps = self.steps;
        check_primitives(control.points().len() as u64 * u64::from(steps), "points", "steps")?;
        let balls = control.points().iter().zip(control.radii().iter());
        let mut balls = balls.map(|(point, &radius)| point.to_vec().extend(radius));
        let mut smooth = Vec::new();
        for &count in control.counts().iter() {
            let mut curve: Vec<Vec4> = balls.by_ref().take(count as usize).collect();
            // Mirrored neighbours make either basis pass through both ends.
            let last = curve.len() - 1;
            curve.push(2.0 * curve[last] - curve[last - 1]);
            curve.insert(0, 2.0 * curve[0] - curve[1]);
            for span in curve.windows(4) {
                smooth.extend((0..steps).map(|step| self.blend(span, step as f32 / steps as f32)));
            }
            smooth.push(curve[last + 1]);
        }
        geometry::Curves::new(
            Array::from_iter(smooth.iter().map(|ball| Point::from(ball.truncate()))),
            Array::from_iter(smooth.iter().map(|ball| ball.w.max(0.0))),
            Array::from_iter(control.counts().iter().map(|count| (count - 1) * steps + 1)),
        )
    }

    fn blend(&self, span: &[Vec4], t: f32) -> Vec4 {
        // Both bases are symmetric: the weights of the far points are those of the near ones at 1 - t.
        let weights = |t: f32| match self.basis {
            Basis::Bspline => [(1.0 - t).powi(3) / 6.0, (3.0 * t * t * (t - 2.0) + 4.0) / 6.0],
            _ => [-0.5 * t * (1.0 - t).powi(2), 1.0 + t * t * (1.5 * t - 2.5)],
        };
        let ([a, b], [d, c]) = (weights(t), weights(1.0 - t));
        span[0] * a + span[1] * b + span[2] * c + span[3] * d
    }
}

impl Geometry for Curves {
    fn shape(&self) -> Result<Shape> {
        let total = self.points.len();
        let one_curve = self.counts.is_empty() && total > 0;
        let counts = if one_curve { vec![total as u32].into() } else { self.counts.clone() };
        let radii = if self.radii.is_empty() {
            vec![self.radius; total].into()
        } else {
            self.radii.clone()
        };
        let control = geometry::Curves::new(self.points.clone(), radii, counts)?;
        Ok(if self.basis == Basis::Linear { control } else { self.smooth(&control)? }.into())
    }
}
