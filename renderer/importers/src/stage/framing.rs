//! A camera that shows the whole of a model.

use scene_core::{Bounds, Error, Point, Quat, Result, Transform, Vec2, Vec3};

use crate::builder::Builder;
use crate::recipe::Recipe;

/// Across the shorter side of the picture, in degrees. A long lens keeps shapes true.
const FIELD_OF_VIEW: f32 = 30.0;
/// How much of the picture the model's box may fill.
const FILL: f32 = 0.94;

/// Adds the camera, and tells where it stands.
pub(super) fn add_camera(builder: &mut Builder, bounds: Bounds, aspect: f32) -> Result<Transform> {
    let is_usable = !bounds.is_empty() && bounds.size().max_element().is_normal();
    let bounds =
        if is_usable { bounds } else { Bounds::around([-Vec3::ONE, Vec3::ONE].map(Point::from)) };
    let [around, above] = angles(bounds.size()).map(f32::to_radians);
    let turn = Quat::from_rotation_y(around) * Quat::from_rotation_x(-above);

    let slopes =
        Vec2::new(aspect, 1.0) / aspect.min(1.0) * (FIELD_OF_VIEW / 2.0).to_radians().tan() * FILL;
    let needed = bounds.corners().map(|corner| {
        let offset = turn.inverse() * (corner - bounds.center());
        offset.z + (offset.truncate().abs() / slopes).max_element()
    });
    let eye = bounds.center().to_vec() + turn * Vec3::Z * needed.into_iter().fold(0.0, f32::max);
    if !eye.is_finite() {
        return Err(Error::invalid("the model is too large for a camera to show it whole"));
    }

    let lens =
        Recipe::new("perspective_camera").with("fov", FIELD_OF_VIEW).with("fov_axis", "smaller");
    let node =
        Recipe::new("node").with("transform.translate", eye).with("transform.quaternion", turn);
    builder.add("framing_camera", node.with("object", lens))?;
    Ok(Transform::from_parts(Vec3::ONE, turn, eye))
}

/// How far to the right and above the front to stand, in degrees. A flat thing is seen from its face.
fn angles(size: Vec3) -> [f32; 2] {
    let is_thin = |thickness: f32, a: f32, b: f32| thickness < 0.05 * a.min(b);
    match size.to_array() {
        [x, y, z] if is_thin(z, x, y) => [0.0, 0.0],
        [x, y, z] if is_thin(x, y, z) => [75.0, 10.0],
        [x, y, z] if is_thin(y, x, z) => [15.0, 55.0],
        [x, y, z] if z < 0.3 * x.max(y) => [12.0, 10.0],
        _ => [30.0, 20.0],
    }
}
