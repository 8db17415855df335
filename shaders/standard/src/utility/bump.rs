use scene_core::prelude::*;

use crate::inputs::{ShadingNormal, read_uv, uv_step};

/// The normal that a surface would have if a height moved it outwards.
#[derive(Configurable)]
#[block(name = "bump", role = Shader<Vec3>)]
struct Bump {
    /// The height. It is evaluated three times.
    height: Input<f32>,
    /// How far a height of 1 moves the surface, in scene units.
    #[param(default = 1.0)]
    strength: Input<f32>,
    /// The texture coordinates that `height` gets as its first. Name a set here, not in `height`.
    uv_set: String,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<Vec3> for Bump {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let (normal, tangents) = (self.normal.eval(state)?, state.tangents(&self.uv_set));
        let (point, uv) = (state.point(), read_uv(state, &self.uv_set)?);
        let footprint = state.point_derivatives();
        let centre =
            state.with_uv(uv).with_uv_derivatives(footprint.map(|step| uv_step(&tangents, step)));
        // A fraction of a pixel, but never so short that rounding shows.
        let shortest = 1e-4 * (point.to_vec().abs().max_element() + 0.1);
        let length = (0.1 * footprint[0].length().min(footprint[1].length())).max(shortest);
        let height = self.height.eval(&centre)?;
        let slope = |direction: Vec3| -> ShadeResult<Vec3> {
            let step = direction * length;
            let moved = centre.with_point(point + step).with_uv(uv + uv_step(&tangents, step));
            Ok(direction * ((self.height.eval(&moved)? - height) / length))
        };
        let (x, y) = state.normal().any_orthonormal_pair();
        let outwards = if state.is_front() { 1.0 } else { -1.0 };
        let gradient = (slope(x)? + slope(y)?) * (outwards * self.strength.eval(state)?);
        Ok((normal - gradient).normalize_or(normal))
    }
}
