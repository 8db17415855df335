//! A camera that turns around a point before it.

use std::f32::consts::FRAC_PI_2;

use scene_core::{Camera, CameraQuery, Quat, Transform, Vec2, Vec3};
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
#[derive(Clone, Copy)]
pub struct Frustum {
    height: f32,
    spread: f32,
}

impl Frustum {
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

    pub fn is_parallel(self) -> bool {
        self.spread == 0.0
    }

    /// How high the picture is in the world, at a `distance` before the `camera`.
    pub fn height_at(self, camera: Transform, distance: f32) -> f32 {
        self.height * camera.vector(Vec3::Y).length() + self.spread * distance
    }
}

/// Models from other tools may have Z up. Then the camera's X axis is level, and has no Z.
pub fn up_of(camera: Transform) -> Vec3 {
    let [right, top] = [Vec3::X, Vec3::Y].map(|axis| camera.vector(axis).normalize_or_zero());
    let is_z_up =
        right.z.abs() + 0.01 < right.y.abs() || (right.z.abs() < 0.01 && top.z > top.y.abs());
    if is_z_up { Vec3::Z } else { Vec3::Y }
}

/// Zooming also scales the camera. Its focus, its aperture and the width of parallel rays then keep
/// their proportion to what is in view, whatever type of camera it is.
#[derive(Clone, Copy)]
pub struct Orbit {
    pub camera: Transform,
    /// To the pivot.
    pub distance: f32,
    pub up: Vec3,
    /// How much the camera has been scaled.
    pub scale: f32,
}

impl Orbit {
    pub fn around(camera: Transform, distance: f32) -> Self {
        Self { camera, distance, up: up_of(camera), scale: 1.0 }
    }

    pub fn scaled(self, factor: f32) -> Self {
        let camera = self.camera * Transform::from_scale(Vec3::splat(factor));
        Self { camera, scale: self.scale * factor, ..self }
    }

    /// `None` if its numbers would overflow or vanish.
    pub fn moved(self, Motion { orbit, pan, zoom }: Motion, frustum: Frustum) -> Option<Self> {
        let [right, top, back] =
            Vec3::AXES.map(|axis| self.camera.vector(axis).normalize_or_zero());
        let pivot = self.camera.translation() - back * self.distance;
        let factor = (-zoom).exp2();
        // Parallel rays see the same from any distance, and would lose what came behind them.
        let distance = if frustum.is_parallel() { self.distance } else { self.distance * factor };
        let height = frustum.height_at(self.camera, self.distance);
        let shift = (top * pan[1] - right * pan[0]) * height + back * (distance - self.distance);
        // It stops straight above and below, unless it started past there.
        let elevation = back.dot(self.up).atan2(top.dot(self.up));
        let raised = elevation + TURN * orbit[1];
        let rise = raised.max(elevation.min(-FRAC_PI_2)).min(elevation.max(FRAC_PI_2)) - elevation;
        // A mirrored camera shows turns the other way round.
        let sense = if self.camera.is_mirrored() { 1.0 } else { -1.0 };
        let rotation = Quat::from_axis_angle(self.up, sense * TURN * orbit[0])
            * Quat::from_axis_angle(right.try_normalize()?, sense * rise);
        let motion = Transform::from_parts(
            Vec3::ONE,
            rotation.normalize(),
            pivot + rotation * (shift - pivot),
        );
        let moved = Self { camera: motion * self.camera, distance, ..self }.scaled(factor);
        let is_sound = moved.camera.is_finite() && moved.camera.inverse().is_some();
        (is_sound && distance.is_normal() && (1e-9..1e9).contains(&moved.scale)).then_some(moved)
    }
}
