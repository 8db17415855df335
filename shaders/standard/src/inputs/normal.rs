//! The `normal` parameter, and the tangent frame around a normal.

use scene_core::prelude::*;

/// The `normal` parameter.
#[derive(Configurable)]
pub struct ShadingNormal {
    /// The normal in world space, as from a `normal_map` or a `bump`. Zero means the surface's own.
    normal: Input<Vec3>,
}

impl ShadingNormal {
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        normal_or_own(&self.normal, state)
    }

    /// Whether it is the surface's own everywhere.
    pub fn is_own(&self) -> bool {
        self.normal.constant() == Some(Vec3::ZERO)
    }
}

/// The unit vector along `input`, or the surface's own normal if that is zero.
#[inline]
pub fn normal_or_own(input: &Input<Vec3>, state: &State) -> ShadeResult<Vec3> {
    let normal = input.constant().map_or_else(|| input.eval(&state.for_data()), Ok)?;
    Ok(if normal == Vec3::ZERO { state.normal() } else { normal.normalize_or(state.normal()) })
}

/// Unit vectors along u and v, square to each other and to the shading normal.
pub fn tangent_frame(state: &State, uv_set: &str) -> (Vec3, Vec3) {
    let (normal, tangents) = (state.normal(), state.tangents(uv_set));
    let Some(tangent) = tangents.tangent.reject_from_normalized(normal).try_normalize() else {
        return normal.any_orthonormal_pair();
    };
    let bitangent = normal.cross(tangent);
    (tangent, bitangent * bitangent.dot(tangents.bitangent).signum())
}
