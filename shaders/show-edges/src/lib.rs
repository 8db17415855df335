//! A Raymason shader that draws the edges of triangles.
//!
//! It is the model for a third party's crate: one struct, one derive and one trait.

use scene_core::prelude::*;

/// Draws the edges of each triangle.
#[derive(Configurable)]
#[block(name = "show_edges", version = 1, role = Shader<Color>)]
pub struct ShowEdges {
    /// Half the width of a line, in scene units.
    #[param(default = 0.02, min = 0.0)]
    thickness: Input<f32>,
    /// Colour of the lines.
    #[param(default = Color::WHITE)]
    edgecolor: Input<Color>,
    /// Colour between the lines, and of geometry that has no triangles.
    incolor: Input<Color>,
}

impl Shader<Color> for ShowEdges {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let Some([a, b, c]) = state.triangle() else { return self.incolor.eval(state) };
        let thickness = self.thickness.eval(state)?;
        let is_near = |(start, end)| distance_to_edge(state.point(), start, end) < thickness;
        let is_on_edge = [(a, b), (b, c), (c, a)].into_iter().any(is_near);
        if is_on_edge { self.edgecolor.eval(state) } else { self.incolor.eval(state) }
    }
}

fn distance_to_edge(point: Point, start: Point, end: Point) -> f32 {
    let edge = end - start;
    // An edge with no length is its own start.
    let along = (point - start).dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}
