//! A camera that turns around a point before it.

use scene_core::{Bounds, Camera, CameraQuery, Point, Quat, Transform, Vec2, Vec3};
use serde::Deserialize;

/// Radians for a drag as long as the picture is high.
const TURN: f32 = 3.0;

/// Drags are in heights of the picture, rightwards and downwards.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    orbit: [f32; 2],
    pan: [f32; 2],
    /// Each unit halves the distance to the pivot.
    zoom: f32,
}

/// How high the picture is in the camera's space: `height`, and `spread` more for each unit ahead.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    height: f32,
    spread: f32,
}

impl Lens {
    /// Measures any camera, by two rays near the middle of the picture.
    pub fn of(camera: &dyn Camera, aspect: f32) -> Option<Self> {
        const APART: f32 = 0.02;
        let ray = |y| camera.ray(&CameraQuery::new(Vec2::new(0.0, y), aspect));
        let (above, below) = (ray(APART)?, ray(-APART)?);
        Some(Self {
            height: above.origin.distance(below.origin) / APART,
            spread: above.direction.normalize().distance(below.direction.normalize()) / APART,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Orbit {
    lens: Lens,
    camera: Transform,
    distance: f32,
    up: Vec3,
}

impl Orbit {
    /// Turns around what is `ahead` in the middle of the picture, or else at the depth of `bounds`.
    pub fn around(camera: Transform, lens: Lens, ahead: Option<f32>, bounds: Bounds) -> Self {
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
        Self { lens, camera, distance, up: if is_z_up { Vec3::Z } else { Vec3::Y } }
    }

    pub fn camera(&self) -> Transform {
        self.camera
    }

    /// `None` if its numbers would overflow or vanish.
    pub fn moved(self, Motion { orbit, pan, zoom }: Motion) -> Option<Self> {
        let [right, top, back] =
            Vec3::AXES.map(|axis| self.camera.vector(axis).normalize_or_zero());
        let pivot = self.camera.point(Point::default()).to_vec() - back * self.distance;
        // Parallel rays see the same from any distance, so their picture is made smaller.
        let factor = (-zoom).exp2();
        let (distance, scale) = if self.lens.spread == 0.0 {
            (self.distance, factor)
        } else {
            (self.distance * factor, 1.0)
        };
        let height = self.lens.height * self.camera.vector(Vec3::Y).length()
            + self.lens.spread * self.distance;
        let shift = (top * pan[1] - right * pan[0]) * height + back * (distance - self.distance);
        // A mirrored camera shows turns the other way round.
        let turn = if self.camera.is_mirrored() { TURN } else { -TURN };
        let rotation = Quat::from_axis_angle(self.up, turn * orbit[0])
            * Quat::from_axis_angle(right.try_normalize()?, turn * orbit[1]);
        let motion = Transform::from_parts(
            Vec3::ONE,
            rotation.normalize(),
            pivot + rotation * (shift - pivot),
        );
        let camera = motion
            * self.camera
            * Transform::from_parts(Vec3::new(scale, scale, 1.0), Quat::IDENTITY, Vec3::ZERO);
        (camera.is_finite() && camera.inverse().is_some() && distance.is_normal()).then_some(Self {
            camera,
            distance,
            ..self
        })
    }
}
