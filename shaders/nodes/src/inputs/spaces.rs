//! Cycles' coordinate spaces, radial tangent and ray footprint, from a shading state.

use scene_core::prelude::*;

#[inline]
pub fn object_point(state: &State) -> Vec3 {
    // This difference is exact near the object, wherever in the world that is.
    state.world_to_object().vector(state.point().to_vec() - state.object_to_world().translation())
}

/// The attribute `generated`, which runs from 0 to 1 across an object at rest. Without it, the object's own space.
#[inline]
pub fn generated(state: &State) -> Vec3 {
    match state.attribute("generated").as_deref() {
        Some(&[x, y, z]) => Vec3::new(x, y, z),
        _ => object_point(state),
    }
}

pub fn normal_to_object(state: &State, normal: Vec3) -> Vec3 {
    (state.object_to_world().linear().transpose() * normal).normalize_or(normal)
}

pub fn normal_to_world(state: &State, normal: Vec3) -> Vec3 {
    (state.world_to_object().linear().transpose() * normal).normalize_or_zero()
}

/// Cycles' camera looks along +Z.
pub fn world_to_camera(state: &State) -> Transform {
    Transform::from_scale(Vec3::new(1.0, 1.0, -1.0)) * state.world_to_camera()
}

/// Round one of the object's axes, through the middle of its generated coordinates.
pub fn radial_tangent(state: &State, axis: usize) -> Vec3 {
    let round = Vec3::AXES[axis].cross(generated(state) - 0.5) * if axis == 1 { -1.0 } else { 1.0 };
    normal_to_world(state, round).reject_from_normalized(state.normal()).normalize_or_zero()
}

/// The width of a pixel's footprint here, across the ray.
pub fn pixel_width(state: &State) -> f32 {
    /// The angle of a pixel in a typical picture. It is used after a rough bounce, where Cycles'
    /// ray differentials do not widen as ours do, and for photons, which have none.
    const USUAL_ANGLE: f32 = 1e-3;
    let view = state.view();
    let [right, down] =
        state.point_derivatives().map(|step| step.reject_from_normalized(view).length());
    match 0.5 * (right + down) {
        width if width > 0.0 && state.spread() == 0.0 => width,
        _ => USUAL_ANGLE * state.ray_length(),
    }
}
