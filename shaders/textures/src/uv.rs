//! The UV parameters that flat patterns share, and UV derivatives.

use scene_core::Tangents;
use scene_core::glam::{Affine2, Mat2};
use scene_core::prelude::*;

/// Where a flat pattern lies.
#[derive(Configurable)]
#[configurable(init = Self::prepare)]
pub struct UvMap {
    /// The name of the texture coordinates. Empty means the geometry's first.
    #[param(label = "UV set")]
    uv_set: String,
    /// How many times the pattern fits in the unit square, each way.
    #[param(default = Vec2::ONE, uniform, label = "UV scale")]
    uv_scale: Vec2,
    /// Turns the coordinates anticlockwise, after they are scaled.
    #[param(unit = "degrees", soft_min = -180.0, soft_max = 180.0, label = "UV rotate")]
    uv_rotate: f32,
    /// Added to the coordinates last.
    #[param(label = "UV offset")]
    uv_offset: Vec2,
    /// Six numbers `a` to `f` that first make `a u + b v + c` of u, and `d u + e v + f` of v.
    #[param(label = "UV matrix")]
    uv_matrix: Vec<f32>,
    #[param(skip)]
    affine: Affine2,
}

impl UvMap {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let first = match self.uv_matrix[..] {
            [] => Affine2::IDENTITY,
            [a, b, c, d, e, f] => Affine2::from_cols_array(&[a, d, b, e, c, f]),
            _ => {
                let message = format!("expected 6 numbers, found {}", self.uv_matrix.len());
                return Err(Error::invalid(message).with_param("uv_matrix"));
            }
        };
        let angle = self.uv_rotate.to_radians();
        self.affine =
            Affine2::from_scale_angle_translation(self.uv_scale, angle, self.uv_offset) * first;
        Ok(())
    }

    /// Has `last` follow all that its parameters do.
    pub fn append(&mut self, last: Affine2) {
        self.affine = last * self.affine;
    }

    /// Whether it reads the geometry's first coordinates.
    pub fn is_first_set(&self) -> bool {
        self.uv_set.is_empty()
    }

    /// Where `uv` lies on the pattern.
    #[inline]
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        self.affine.transform_point2(uv)
    }

    /// Where the shading point lies on the pattern.
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<Vec2> {
        Ok(self.apply(read_uv(state, &self.uv_set)?))
    }

    /// How far the coordinates move for a pixel to the right, and one down.
    #[inline]
    pub fn derivatives(&self, state: &State) -> [Vec2; 2] {
        let steps = if self.is_first_set() {
            state.uv_derivatives()
        } else {
            let tangents = state.tangents(&self.uv_set);
            state.point_derivatives().map(|step| uv_step(&tangents, step))
        };
        steps.map(|step| self.affine.transform_vector2(step))
    }
}

/// The coordinates of the set with this name, or an error if the geometry has none.
#[inline]
pub fn read_uv(state: &State, uv_set: &str) -> ShadeResult<Vec2> {
    let missing = || ShadeError::new(format!("the geometry has no UV set `{uv_set}`"));
    state.uv_set(uv_set).ok_or_else(missing)
}

/// The change of texture coordinates that goes with a `step` along the surface.
pub fn uv_step(tangents: &Tangents, step: Vec3) -> Vec2 {
    let along = |vector: Vec3| Vec2::new(vector.dot(tangents.dpdu), vector.dot(tangents.dpdv));
    let change =
        Mat2::from_cols(along(tangents.dpdu), along(tangents.dpdv)).inverse() * along(step);
    if change.is_finite() { change } else { Vec2::ZERO }
}
