use scene_core::prelude::*;
use scene_core::{AnyArray, DataTable, geometry};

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
    /// The texture coordinates of each point.
    #[param(label = "UVs")]
    uvs: Array<Vec2>,
    /// Further attributes, with a value for each point.
    tables: Vec<Ref<DataTable>>,
    /// How a curve follows its points.
    basis: Basis,
    /// Into how many straight pieces a smooth curve is cut between two points.
    #[param(default = 4, min = 1, max = 256, soft_max = 32, condition = basis != "linear")]
    steps: u32,
}

impl Curves {
    fn smooth(&self, control: &geometry::Curves) -> Result<geometry::Curves> {
        let (steps, counts) = (self.steps, control.counts());
        check_primitives(control.points().len() as u64 * u64::from(steps), "points", "steps")?;
        let points = self.cut(bytemuck::cast_slice(control.points()), 3, counts);
        let mut smooth = geometry::Curves::new(
            bytemuck::cast_slice::<_, Point>(&points).to_vec(),
            Array::from_iter(
                self.cut(control.radii(), 1, counts).into_iter().map(|it| it.max(0.0)),
            ),
            Array::from_iter(counts.iter().map(|count| (count - 1) * steps + 1)),
        )?;
        if let Some(uvs) = control.uvs() {
            let uvs = self.cut(bytemuck::cast_slice(uvs), 2, counts);
            smooth = smooth.with_uvs(bytemuck::cast_slice::<_, Vec2>(&uvs).to_vec())?;
        }
        for (name, values) in control.attributes() {
            let floats =
                self.cut(values.as_floats().unwrap_or_default(), values.kind().size() / 4, counts);
            if let Some(values) = AnyArray::from_bytes(values.kind(), bytemuck::cast_slice(&floats))
            {
                smooth = smooth.with_attribute(name, values)?;
            }
        }
        Ok(smooth)
    }

    /// The values along the smooth curves, from `width` numbers for each point.
    fn cut(&self, mut rest: &[f32], width: usize, counts: &[u32]) -> Vec<f32> {
        let mut smooth = Vec::with_capacity(rest.len() * self.steps as usize);
        for &count in counts {
            let (curve, last) =
                (rest.split_off(..count as usize * width).unwrap_or_default(), count as usize - 1);
            for (point, step) in
                (0..last).flat_map(|point| (0..self.steps).map(move |step| (point, step)))
            {
                smooth.extend((0..width).map(|channel| {
                    let at = |point: usize| curve[point * width + channel];
                    let (from, to) = (at(point), at(point + 1));
                    // Mirrored neighbours make either basis pass through both ends.
                    let before = if point > 0 { at(point - 1) } else { 2.0 * from - to };
                    let after = if point + 1 < last { at(point + 2) } else { 2.0 * to - from };
                    self.blend([before, from, to, after], step as f32 / self.steps as f32)
                }));
            }
            smooth.extend(&curve[last * width..]);
        }
        smooth
    }

    fn blend(&self, span: [f32; 4], t: f32) -> f32 {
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
        let mut control = geometry::Curves::new(self.points.clone(), radii, counts)?;
        if !self.uvs.is_empty() {
            control = control.with_uvs(self.uvs.clone())?;
        }
        for table in &self.tables {
            control = control
                .with_attribute(table.name(), table.values().clone())
                .map_err(|error| error.with_param("tables"))?;
        }
        Ok(if self.basis == Basis::Linear { control } else { self.smooth(&control)? }.into())
    }
}
