use scene_core::prelude::*;

use crate::inputs::{ShadingNormal, read_uv, uv_step};

/// The normal that a surface would have if a height moved it outwards.
#[derive(Configurable)]
#[block(name = "bump", role = Shader<Vec3>)]
struct Bump {
    /// The height, which is read as data. It is evaluated three to five times.
    height: Input<f32>,
    /// How far a height of 1 moves the surface, in scene units.
    #[param(default = 1.0)]
    strength: Input<f32>,
    /// The texture coordinates that `height` gets as its first. Name a set here, not in `height`.
    #[param(label = "UV set")]
    uv_set: String,
    #[param(flatten)]
    normal: ShadingNormal,
}

impl Shader<Vec3> for Bump {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let state = &state.for_data();
        let (normal, tangents) = (self.normal.eval(state)?, state.tangents(&self.uv_set));
        let (point, uv) = (state.point(), read_uv(state, &self.uv_set)?);
        let footprint = state.point_derivatives();
        let uv_footprint = footprint.map(|step| uv_step(&tangents, step));
        let centre = state.with_uv(uv).with_uv_derivatives(uv_footprint);
        let height = self.height.eval(&centre)?;
        let rise = |moved: State| -> ShadeResult<f32> { Ok(self.height.eval(&moved)? - height) };

        let place = point.to_vec().abs().max(state.object_to_world().translation().abs());
        let in_space = step_length(place.max_element(), footprint.map(Vec3::length));
        let in_texture =
            step_length(uv.abs().max_element().max(1.0), uv_footprint.map(Vec2::length));
        let slope = |direction: Vec3| -> ShadeResult<f32> {
            let uv_rate = uv_step(&tangents, direction);
            let for_texture = in_texture / uv_rate.length();
            // One finite difference moves the point and the UVs together if their steps are of like
            // size. Otherwise each is moved alone, and the slopes are added.
            let is_shared = (0.125..8.0).contains(&(for_texture / in_space));
            let moved =
                point + direction * if is_shared { in_space.max(for_texture) } else { in_space };
            let taken = (moved - point).dot(direction);
            if is_shared {
                return Ok(rise(centre.with_point(moved).with_uv(uv + uv_rate * taken))? / taken);
            }
            let mut slope = rise(centre.with_point(moved))? / taken;
            if for_texture.is_finite() {
                slope += rise(centre.with_uv(uv + uv_rate * for_texture))? / for_texture;
            }
            Ok(slope)
        };
        let (x, y) = state.normal().any_orthonormal_pair();
        let outwards = if state.is_front() { 1.0 } else { -1.0 };
        let gradient = (x * slope(x)? + y * slope(y)?) * (outwards * self.strength.eval(state)?);
        Ok((normal - gradient).normalize_or(normal))
    }
}

/// The step of a finite difference in coordinates of this `magnitude`, where a pixel has these sides.
///
/// It is as short as rounding allows, so that a bump is as deep from afar as from near by.
fn step_length(magnitude: f32, [right, down]: [f32; 2]) -> f32 {
    let pixel = right.min(down);
    if pixel == 0.0 {
        return 128.0 * f32::EPSILON * magnitude.max(1.0);
    }
    let spacing = f32::EPSILON * magnitude;
    // Near the origin the height's own rounding is the limit, and only the pixel gives a scale.
    (0.5 * pixel).clamp(8.0 * spacing, 128.0 * spacing).max(pixel / 256.0)
}
