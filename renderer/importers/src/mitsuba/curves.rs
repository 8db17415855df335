//! Files of curves: a point and its radius on each line, and an empty line between two curves.

use std::path::Path;

use scene_core::glam::Vec4;
use scene_core::{Array, Error, Point, Result, Transform};

use crate::limits::MESH_ELEMENTS;
use crate::lines;
use crate::recipe::Recipe;

/// The straight pieces of each span of a B-spline.
const STEPS: usize = 4;

/// Mitsuba moves the points by `to_world`, and leaves the radii as they are.
pub(super) fn read(path: &Path, to_world: &Transform, is_spline: bool) -> Result<Recipe> {
    let (mut lines, mut curves, mut last) = (lines::of_file(path)?, Vec::new(), None);
    while let Some(mut line) = lines.next()? {
        let (Some(x), Some(y), Some(z), Some(radius)) =
            (line.float()?, line.float()?, line.float()?, line.float()?)
        else {
            return Err(line.error("expected a point and its radius"));
        };
        if last.replace(line.number()) != Some(line.number() - 1) {
            curves.push((Vec::new(), line.mark()));
        }
        let point = to_world.point(Point::new(x, y, z)).to_vec().extend(radius);
        curves.last_mut().into_iter().for_each(|(points, _)| points.push(point));
    }
    if curves.is_empty() {
        return Err(Error::invalid(format!("{} has no curves", path.display())));
    }
    let least = if is_spline { 4 } else { 2 };
    if let Some((_, mark)) = curves.iter().find(|(points, _)| points.len() < least) {
        return Err(
            Error::invalid(format!("a curve needs {least} points")).with_place(mark.place(path))
        );
    }
    let curves: Vec<_> = curves
        .into_iter()
        .map(|(points, _)| if is_spline { smoothed(&points) } else { points })
        .collect();
    MESH_ELEMENTS.check(curves.iter().map(Vec::len).sum())?;
    Ok(Recipe::new("curves")
        .with(
            "points",
            Array::from_iter(curves.iter().flatten().map(|point| Point::from(point.truncate()))),
        )
        .with("radii", Array::from_iter(curves.iter().flatten().map(|point| point.w)))
        .with("counts", Array::from_iter(curves.iter().map(|curve| curve.len() as u32))))
}

/// Unlike that of the `curves` block, this spline stops short of its first and last points.
fn smoothed(points: &[Vec4]) -> Vec<Vec4> {
    let at = |step: usize| {
        let span = (step / STEPS).min(points.len() - 4);
        let t = (step - span * STEPS) as f32 / STEPS as f32;
        let first = [0, 1, 2]
            .map(|it| points[span + it].lerp(points[span + it + 1], (t + 2.0 - it as f32) / 3.0));
        first[0].lerp(first[1], (t + 1.0) / 2.0).lerp(first[1].lerp(first[2], t / 2.0), t)
    };
    (0..=(points.len() - 3) * STEPS).map(at).collect()
}
