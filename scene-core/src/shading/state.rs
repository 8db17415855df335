//! The shading point, as a shader sees it.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{UVec2, Vec2, Vec3};

use super::failure::{FaultKind, ShadeError, ShadeResult};
use super::head::Head;
use super::host::{Host, Illumination, ProbeHit, RayKind, Tangents};
use crate::block::Instance;
use crate::blocks::RayType;
use crate::error::Error;
use crate::math::{Channels, Color, Point, Ray, Transform};

/// The point being shaded. Directions are unit vectors in world space.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub(crate) head: Head,
    pub(crate) host: &'a dyn Host,
}

impl<'a> State<'a> {
    /// A renderer's shading point.
    #[inline]
    pub fn new(head: Head, host: &'a dyn Host) -> Self {
        Self { head, host }
    }

    /// All that can be overridden.
    #[inline]
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// The position in world space.
    #[inline]
    pub fn point(&self) -> Point {
        self.head.point
    }

    /// The shading normal, on the viewer's side.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.head.normal
    }

    /// The first set of texture coordinates.
    #[inline]
    pub fn uv(&self) -> Vec2 {
        self.head.uv
    }

    /// How far the position moves for one pixel to the right, and one down.
    #[inline]
    pub fn point_derivatives(&self) -> [Vec3; 2] {
        self.head.point_derivatives
    }

    /// How far [`uv`](Self::uv) moves for one pixel to the right, and one down.
    #[inline]
    pub fn uv_derivatives(&self) -> [Vec2; 2] {
        self.head.uv_derivatives
    }

    /// The time in seconds.
    #[inline]
    pub fn time(&self) -> f32 {
        self.head.time
    }

    /// The normal of the triangle itself, on the viewer's side.
    #[inline]
    pub fn geometric_normal(&self) -> Vec3 {
        self.host.geometric_normal(&self.head)
    }

    /// The direction towards the viewer.
    #[inline]
    pub fn view(&self) -> Vec3 {
        self.host.view(&self.head)
    }

    /// Whether the viewer is on the front, or outside, of the surface.
    #[inline]
    pub fn is_front(&self) -> bool {
        self.host.is_front()
    }

    /// Why the point is being shaded.
    #[inline]
    pub fn ray_kind(&self) -> RayKind {
        self.host.ray_kind()
    }

    /// The sort of ray that came here. Glossy and transmitted rays are told apart only in a scene
    /// with a block that [`ReadsRayType`](crate::ReadsRayType). `None` if there is no ray.
    #[inline]
    pub fn ray_type(&self) -> Option<RayType> {
        self.host.ray_type()
    }

    /// How many bounces lie between the camera and here.
    #[inline]
    pub fn ray_depth(&self) -> u32 {
        self.host.ray_depth()
    }

    /// How far the ray came from the camera or its last bounce, through any transparent faces.
    #[inline]
    pub fn ray_length(&self) -> f32 {
        self.host.ray_length()
    }

    /// How far the ray came from the last surface, even a transparent one. On the back of a body,
    /// that is the distance through it.
    #[inline]
    pub fn segment_length(&self) -> f32 {
        self.host.segment_length()
    }

    /// The column and row of the pixel that is being rendered, from the top left, if there is one.
    #[inline]
    pub fn pixel(&self) -> Option<UVec2> {
        self.host.pixel()
    }

    /// The tangents of the UV set of this name, or of the first set for the empty name.
    /// Without such a set they are any two directions in the surface.
    pub fn tangents(&self, uv_set: &str) -> Tangents {
        self.host.tangents(uv_set).unwrap_or_else(|| {
            let (tangent, bitangent) = self.normal().any_orthonormal_pair();
            Tangents { dpdu: tangent, dpdv: bitangent, tangent, bitangent }
        })
    }

    /// The geometry's attribute of this name, interpolated, or else that of its copy or its node.
    #[inline]
    pub fn attribute(&self, name: &str) -> Option<Channels> {
        let value = self.host.attribute(name)?;
        let change = || self.host.attribute_change(name, self.head.step);
        let change = (self.head.step != Vec3::ZERO).then(change).flatten();
        Some(change.map_or(value, |change| value.map(|at, it| it + change.get(at).unwrap_or(&0.0))))
    }

    /// The UV set of this name, or [`uv`](Self::uv) for the empty name.
    #[inline]
    pub fn uv_set(&self, name: &str) -> Option<Vec2> {
        if name.is_empty() {
            return Some(self.uv());
        }
        <[f32; 2]>::try_from(&*self.attribute(name)?).ok().map(Vec2::from)
    }

    /// The attribute `color`.
    pub fn vertex_color(&self) -> Option<Color> {
        <[f32; 3]>::try_from(&*self.attribute("color")?).ok().map(Color::from)
    }

    /// The corners of the triangle in world space, if the point is on one.
    #[inline]
    pub fn triangle(&self) -> Option<[Point; 3]> {
        self.host.triangle()
    }

    /// A number for the object, which its instances share.
    #[inline]
    pub fn object_id(&self) -> u64 {
        self.host.object_id()
    }

    /// A well-mixed number for this one instance, the same in every frame.
    #[inline]
    pub fn instance_id(&self) -> u64 {
        self.host.instance_id()
    }

    /// From the object's own space to the world.
    #[inline]
    pub fn object_to_world(&self) -> Transform {
        self.host.object_to_world()
    }

    /// From the world to the object's own space.
    #[inline]
    pub fn world_to_object(&self) -> Transform {
        self.host.world_to_object()
    }

    /// From the camera's space, which looks down -Z, to the world.
    #[inline]
    pub fn camera_to_world(&self) -> Transform {
        self.host.camera_to_world()
    }

    /// From the world to the camera's space.
    pub fn world_to_camera(&self) -> Transform {
        self.camera_to_world().inverse().unwrap_or_default()
    }

    /// The direct light that reaches the point, with shadows. The parts add up to the whole.
    pub fn lights(&self) -> impl Iterator<Item = Illumination> {
        let parts = (0..).map_while(|index| self.host.illumination(&self.head, index));
        parts.filter(|part| !part.color.is_black())
    }

    /// The light that comes back along a ray from this point in `direction`.
    pub fn trace(&self, direction: Vec3) -> Color {
        self.trace_ray(Ray::new(self.point(), direction))
    }

    /// The light that comes back along any ray.
    pub fn trace_ray(&self, ray: Ray) -> Color {
        self.host.trace(&self.head, ray)
    }

    /// How much light gets from this point to `distance` in `direction`: white if nothing is in the way.
    pub fn visibility(&self, direction: Vec3, distance: f32) -> Color {
        self.host.visibility(&self.head, Ray::new(self.point(), direction), distance)
    }

    /// The nearest surface within `distance` along `ray`, even a transparent one. No shader is run.
    pub fn probe(&self, ray: Ray, distance: f32) -> Option<ProbeHit> {
        self.host.probe(&self.head, ray, distance, false)
    }

    /// As [`probe`](Self::probe), for the surfaces of this one instance of this object.
    pub fn probe_own(&self, ray: Ray, distance: f32) -> Option<ProbeHit> {
        self.host.probe(&self.head, ray, distance, true)
    }

    /// Gives a value to the pass of this name, which the type declares by `#[block(pass = "...")]`.
    ///
    /// The pass has what was written where the camera sees a surface, and the mean of several
    /// writes at one point. A value that is not finite is refused.
    #[inline]
    pub fn write(&self, pass: &str, value: impl Into<Color>) -> ShadeResult<()> {
        let value = value.into();
        if !value.is_finite() {
            return Err(ShadeError::new("wrote NaN or an infinite number to a pass"));
        }
        self.host.write(pass, value);
        Ok(())
    }

    /// Two new random numbers from 0 up to 1, which depend only on the pixel, sample and seed.
    #[inline]
    pub fn random(&self) -> Vec2 {
        self.host.random()
    }

    /// This state at another position.
    #[inline]
    pub fn with_point(&self, point: Point) -> Self {
        self.overridden(1, &point.to_array(), |head| head.point = point)
    }

    /// This state a short `step` along the surface, as a bump needs it: the position, the texture
    /// coordinates and all attributes follow.
    #[inline]
    pub fn stepped(&self, step: Vec3) -> Self {
        let change = self.host.attribute_change("", step);
        self.overridden(8, &step.to_array(), |head| {
            (head.point, head.step) = (head.point + step, head.step + step);
            if let Some(&[u, v]) = change.as_deref() {
                head.uv += Vec2::new(u, v);
            }
        })
    }

    /// This state with another shading normal.
    #[inline]
    pub fn with_normal(&self, normal: Vec3) -> Self {
        self.overridden(2, &normal.to_array(), |head| head.normal = normal)
    }

    /// This state with other texture coordinates.
    #[inline]
    pub fn with_uv(&self, uv: Vec2) -> Self {
        self.overridden(3, &uv.to_array(), |head| head.uv = uv)
    }

    /// This state with another footprint in space.
    #[inline]
    pub fn with_point_derivatives(&self, derivatives: [Vec3; 2]) -> Self {
        self.overridden(4, bytemuck::cast_slice(&derivatives), |head| {
            head.point_derivatives = derivatives
        })
    }

    /// This state with another footprint in the texture.
    #[inline]
    pub fn with_uv_derivatives(&self, derivatives: [Vec2; 2]) -> Self {
        self.overridden(5, bytemuck::cast_slice(&derivatives), |head| {
            head.uv_derivatives = derivatives
        })
    }

    /// This state at another time.
    #[inline]
    pub fn with_time(&self, seconds: f32) -> Self {
        self.overridden(6, &[seconds], |head| head.time = seconds)
    }

    /// This state for an input that is a normal, a height or the like, and no colour.
    /// Pictures below that input then give their numbers as they are.
    #[inline]
    pub fn for_data(&self) -> Self {
        if self.wants_data() { *self } else { self.overridden(7, &[], |head| head.wants_data = 1) }
    }

    /// Whether the result will be used as data: see [`for_data`](Self::for_data).
    #[inline]
    pub fn wants_data(&self) -> bool {
        self.head.wants_data != 0
    }

    /// The angle by which rough bounces have widened the footprint. Where it is not zero, no detail
    /// within the footprint can be seen, so any value from there will do.
    #[inline]
    pub fn spread(&self) -> f32 {
        self.head.spread
    }

    /// Whether the renderer only asks what the surface could be like. A shader that would first have
    /// to load something may then give any value in its range, by [`random`](Self::random).
    #[inline]
    pub fn is_guess(&self) -> bool {
        self.head.is_guess != 0
    }

    /// Equal overrides hash alike, so two branches that make the same one still share results.
    #[inline]
    fn overridden(&self, field: u32, numbers: &[f32], change: impl FnOnce(&mut Head)) -> Self {
        let mut head = self.head;
        change(&mut head);
        for word in std::iter::once(field).chain(numbers.iter().map(|number| number.to_bits())) {
            let mixed = (head.overrides ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            head.overrides = (mixed ^ (mixed >> 32)).wrapping_add(1);
        }
        Self { head, host: self.host }
    }

    /// Runs code of `block`, and reports its failure or panic to the renderer under its name.
    ///
    /// Inputs do this by themselves. Use it to call a block through a [`Ref`](crate::Ref).
    #[inline]
    pub fn guard<T>(
        &self,
        block: &Instance,
        code: impl FnOnce() -> ShadeResult<T>,
    ) -> ShadeResult<T> {
        match self.watched(block, || catch_unwind(AssertUnwindSafe(code))) {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(error)) => Err(match error.unreported() {
                Some((kind, message)) => self.report(block, kind, message),
                None => error,
            }),
            Err(panic) => {
                Err(self.report(block, FaultKind::Panicked, Error::from_panic(&*panic).message()))
            }
        }
    }

    /// Tells a host that watches when `code`, which must not unwind, starts and ends.
    #[inline(always)]
    pub(crate) fn watched<T>(&self, block: &Instance, code: impl FnOnce() -> T) -> T {
        if self.head.is_watched != 0 {
            std::hint::cold_path();
            self.host.enter(block);
        }
        let result = code();
        if self.head.is_watched != 0 {
            std::hint::cold_path();
            self.host.leave();
        }
        result
    }

    #[cold]
    pub(crate) fn report(&self, block: &Instance, kind: FaultKind, message: &str) -> ShadeError {
        self.host.report(block, kind, message);
        ShadeError::REPORTED
    }
}

impl fmt::Debug for State<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("State")
            .field("pixel", &self.pixel().map(<(u32, u32)>::from))
            .field("point", &self.point().to_array())
            .field("normal", &self.normal().to_array())
            .field("uv", &self.uv().to_array())
            .field("view", &self.view().to_array())
            .field("is_front", &self.is_front())
            .field("ray_kind", &self.ray_kind())
            .field("ray_depth", &self.ray_depth())
            .field("ray_length", &self.ray_length())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
