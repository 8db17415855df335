//! A camera that turns around a point before it.

use scene_core::{Bounds, Point, Quat, Transform, Vec3};
use serde::Deserialize;

/// Radians for a drag as long as the picture is high.
const TURN: f32 = 3.0;
/// The height of the picture at the pivot, over the pivot's distance, for a lens of about 40 degrees.
const PAN: f32 = 0.73;

/// Drags are in heights of the picture, rightwards and downwards.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    orbit: [f32; 2],
    pan: [f32; 2],
    /// Each unit halves the distance to the pivot.
    zoom: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Orbit {
    camera: Transform,
    distance: f32,
    up: Vec3,
}

impl Orbit {
    /// Turns around what is `ahead` in the middle of the picture, or else at the depth of `bounds`.
    pub fn around(camera: Transform, ahead: Option<f32>, bounds: Bounds) -> Self {
        let middle =
            (!bounds.is_empty()).then(|| camera.point(Point::default()).distance(bounds.center()));
        // Models from other tools may have Z up. Then the camera's X axis is level, and has no Z.
        let (right, top) = (
            camera.vector(Vec3::X).normalize_or_zero(),
            camera.vector(Vec3::Y).normalize_or_zero(),
        );
        let is_z_up =
            right.z.abs() + 0.01 < right.y.abs() || (right.z.abs() < 0.01 && top.z > top.y.abs());
        let distance = ahead.or(middle).filter(|distance| distance.is_normal()).unwrap_or(1.0);
        Self { camera, distance, up: if is_z_up { Vec3::Z } else { Vec3::Y } }
    }

    pub fn camera(&self) -> Transform {
        self.camera
    }

    /// `None` if its numbers would overflow or vanish.
    pub fn moved(self, Motion { orbit, pan, zoom }: Motion) -> Option<Self> {
        let [right, top, back] =
            Vec3::AXES.map(|axis| self.camera.vector(axis).normalize_or_zero());
        let pivot = self.camera.point(Point::default()).to_vec() - back * self.distance;
        let distance = self.distance * (-zoom).exp2();
        let shift = (top * pan[1] - right * pan[0]) * PAN * self.distance
            + back * (distance - self.distance);
        // A mirrored camera shows turns the other way round.
        let turn = if self.camera.is_mirrored() { TURN } else { -TURN };
        let rotation = Quat::from_axis_angle(self.up, turn * orbit[0])
            * Quat::from_axis_angle(right.try_normalize()?, turn * orbit[1]);
        let motion = Transform::from_parts(
            Vec3::ONE,
            rotation.normalize(),
            pivot + rotation * (shift - pivot),
        );
        let camera = motion * self.camera;
        (camera.is_finite() && distance.is_normal()).then_some(Self {
            camera,
            distance,
            up: self.up,
        })
    }
}
