//! The view on show: its camera, and picking and rays through its pixels.

use raytracer::{Options, Pick, Stage};
use scene_core::view::Holder;
use scene_core::{CameraQuery, Error, Point, Ray, Result, Transform, Vec2, Vec3};

use super::orbit::{Frustum, Orbit, up_of};

#[derive(Clone)]
pub struct Viewport {
    stage: Stage,
    options: Options,
    orbit: Option<Orbit>,
    /// The holder of the scene's camera.
    camera: usize,
    to_world: Transform,
    /// The stops by which the scene is shown, before the user's own.
    exposure: f32,
}

/// What the middle of the picture shows.
pub struct Target {
    pub point: Point,
    /// Of the surface there, on the camera's side.
    pub normal: Option<Vec3>,
    pub distance: f32,
    /// How high the picture is there.
    pub height: f32,
}

fn blind() -> Error {
    Error::invalid("the camera sees nothing there")
}

impl Viewport {
    pub(super) fn new(stage: Stage, options: Options, orbit: Option<Orbit>) -> Result<Self> {
        let to_world = stage.camera_transform(&options)?;
        let camera = stage.view().camera().ok_or_else(blind)?.index();
        Ok(Self { stage, options, orbit, camera, to_world, exposure: 0.0 })
    }

    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    pub fn exposure(&self) -> f32 {
        self.exposure
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The scene's own, which the view may have left.
    pub fn camera(&self) -> Holder<'_> {
        self.stage.view().holder(self.camera)
    }

    pub fn to_world(&self) -> Transform {
        self.to_world
    }

    /// How much the view has scaled the camera.
    pub fn zoom(&self) -> f32 {
        self.orbit.map_or(1.0, |orbit| orbit.scale)
    }

    pub fn up(&self) -> Vec3 {
        self.orbit.map_or_else(|| up_of(self.to_world), |orbit| orbit.up)
    }

    pub fn aspect(&self) -> f32 {
        let (width, height) = self.options.size();
        width as f32 / height as f32
    }

    pub(super) fn frustum(&self) -> Result<Frustum> {
        self.camera().camera().and_then(|it| Frustum::of(&**it, self.aspect())).ok_or_else(blind)
    }

    pub fn is_parallel(&self) -> bool {
        self.frustum().is_ok_and(Frustum::is_parallel)
    }

    /// The object at a point given in fractions of the picture.
    pub fn pick(&self, x: f32, y: f32) -> Result<Option<Pick>> {
        let (width, height) = self.options.size();
        let pixel = |fraction: f32, side: u32| ((fraction * side as f32) as u32).min(side - 1);
        self.stage.pick(&self.options, pixel(x, width), pixel(y, height))
    }

    /// The ray in the world through such a point.
    pub fn ray(&self, x: f32, y: f32) -> Result<Ray> {
        let query = CameraQuery::new(Vec2::new(2.0 * x - 1.0, 1.0 - 2.0 * y), self.aspect());
        let ray = self.camera().camera().and_then(|camera| camera.ray(&query)).ok_or_else(blind)?;
        let direction = self.to_world.vector(ray.direction).normalize();
        Ok(Ray::new(self.to_world.point(ray.origin), direction))
    }

    /// What is in the middle of the picture. If nothing is, a point at the depth of the orbit's
    /// pivot, or else of the scene's centre.
    pub fn target(&self) -> Result<Target> {
        let (ray, pick, bounds) = (self.ray(0.5, 0.5)?, self.pick(0.5, 0.5)?, self.stage.bounds());
        let middle = if bounds.is_empty() { Point::default() } else { bounds.center() };
        let depth = self.orbit.map_or(ray.origin.distance(middle), |orbit| orbit.distance);
        let distance = pick.as_ref().map_or(depth, Pick::distance);
        let distance = if distance.is_normal() { distance } else { 1.0 };
        let facing = |normal: Vec3| normal * -normal.dot(ray.direction).signum();
        Ok(Target {
            point: pick.as_ref().map_or(ray.origin + ray.direction * distance, Pick::point),
            normal: pick.map(|pick| facing(pick.normal())),
            distance,
            height: self.frustum()?.height_at(self.to_world, distance),
        })
    }
}
