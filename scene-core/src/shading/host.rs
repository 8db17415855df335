//! The services that a renderer gives to shaders, like OSL's `RendererServices`.

use glam::{UVec2, Vec2, Vec3};

use super::failure::FaultKind;
use super::head::Head;
use super::memo::Memo;
use crate::block::Instance;
use crate::blocks::RayType;
use crate::layout::Layout;
use crate::math::{Channels, Color, Point, Ray, Transform};

/// Why a point is being shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Layout)]
#[repr(u32)]
#[non_exhaustive]
pub enum RayKind {
    /// The camera sees it.
    Camera = 0,
    /// A path reached it after a rough bounce.
    Diffuse = 1,
    /// A path reached it after a sharp or glossy reflection or refraction.
    Specular = 2,
    /// It lies between a light and what that shines on.
    Shadow = 3,
    /// It was picked as a point on a light.
    Emission = 4,
    /// A shader traced a ray to it.
    Traced = 5,
    /// There is no ray: a mesh is being displaced, or a table made.
    Detached = 6,
}

impl RayKind {
    /// The likeliest type of such a ray.
    pub fn ray_type(self) -> Option<RayType> {
        match self {
            Self::Camera => Some(RayType::Camera),
            Self::Diffuse => Some(RayType::Diffuse),
            Self::Specular | Self::Traced => Some(RayType::Glossy),
            Self::Shadow => Some(RayType::Shadow),
            Self::Emission | Self::Detached => None,
        }
    }
}

/// The role of a block that calls [`State::ray_type`](super::State::ray_type). Paths remember which
/// lobe sent them only in a scene that has one, since that takes time.
pub trait ReadsRayType: Send + Sync {}

/// The directions in which a surface's texture coordinates grow, in world space.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Tangents {
    /// The change of position with u.
    pub dpdu: Vec3,
    /// The change of position with v.
    pub dpdv: Vec3,
    /// The mesh's own tangent where it has them, or else `dpdu`. Of any length.
    pub tangent: Vec3,
    /// The mesh's own bitangent where it has tangents, or else `dpdv`. Of any length.
    pub bitangent: Vec3,
}

/// Light that reaches a shading point from one direction, shadows included.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Illumination {
    /// The unit vector towards the light.
    pub direction: Vec3,
    /// The irradiance on a surface that faces the light. For a light with an area it is a random
    /// estimate that is right on average.
    pub color: Color,
}

/// The surface that a [probe](super::State::probe) found.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct ProbeHit {
    /// From the ray's origin.
    pub distance: f32,
    /// The position in world space.
    pub point: Point,
    /// The unit shading normal on its front, wherever the ray came from.
    pub normal: Vec3,
    /// The unit normal of the triangle itself, on its front.
    pub geometric_normal: Vec3,
    /// As [`State::object_id`](super::State::object_id) would give there.
    pub object_id: u64,
    /// As [`State::instance_id`](super::State::instance_id) would give there.
    pub instance_id: u64,
}

/// What a renderer knows of a shading point beyond its [`Head`]. Shaders reach it through
/// [`State`](super::State).
///
/// Only a renderer implements this. Every method has a default, and so will those that are added.
#[allow(unused_variables)]
pub trait Host {
    /// The unit normal of the triangle itself, on the viewer's side.
    fn geometric_normal(&self, head: &Head) -> Vec3 {
        head.normal
    }

    /// The unit vector towards the viewer.
    fn view(&self, head: &Head) -> Vec3 {
        head.normal
    }

    /// Whether the viewer is on the front of the surface.
    fn is_front(&self) -> bool {
        true
    }

    /// Why the point is being shaded.
    fn ray_kind(&self) -> RayKind {
        RayKind::Detached
    }

    /// The sort of ray that came here.
    fn ray_type(&self) -> Option<RayType> {
        self.ray_kind().ray_type()
    }

    /// How many bounces lie between the camera and here.
    fn ray_depth(&self) -> u32 {
        0
    }

    /// How far the ray came since it last scattered.
    fn ray_length(&self) -> f32 {
        0.0
    }

    /// How far the ray came since the last surface, even a transparent one.
    fn segment_length(&self) -> f32 {
        self.ray_length()
    }

    /// The column and row of the pixel, from the top left.
    fn pixel(&self) -> Option<UVec2> {
        None
    }

    /// The tangents for the UV set of this name. The empty name is the first set.
    fn tangents(&self, uv_set: &str) -> Option<Tangents> {
        None
    }

    /// The geometry's attribute of this name, interpolated.
    fn attribute(&self, name: &str) -> Option<Channels> {
        None
    }

    /// How much that attribute changes over a `step` along the surface. The empty name is the first UV set.
    fn attribute_change(&self, name: &str, step: Vec3) -> Option<Channels> {
        None
    }

    /// The corners of the triangle in world space, if the point is on one.
    fn triangle(&self) -> Option<[Point; 3]> {
        None
    }

    /// A number for the object, which its instances share.
    fn object_id(&self) -> u64 {
        0
    }

    /// A well-mixed number for this one instance, the same in every frame.
    fn instance_id(&self) -> u64 {
        0
    }

    /// From the object's own space to the world.
    fn object_to_world(&self) -> Transform {
        Transform::IDENTITY
    }

    /// From the world to the object's own space.
    fn world_to_object(&self) -> Transform {
        self.object_to_world().inverse().unwrap_or_default()
    }

    /// From the camera's space to the world.
    fn camera_to_world(&self) -> Transform {
        Transform::IDENTITY
    }

    /// The `index`th part of the direct light at `head`, which may be black. `None` past the last.
    fn illumination(&self, head: &Head, index: u32) -> Option<Illumination> {
        None
    }

    /// The light that comes back along `ray`.
    fn trace(&self, head: &Head, ray: Ray) -> Color {
        Color::BLACK
    }

    /// The share of light that gets `distance` along `ray`.
    fn visibility(&self, head: &Head, ray: Ray, distance: f32) -> Color {
        Color::WHITE
    }

    /// The nearest surface within `distance` along `ray`, of this instance if `is_own`.
    fn probe(&self, head: &Head, ray: Ray, distance: f32, is_own: bool) -> Option<ProbeHit> {
        None
    }

    /// Receives a value for the pass of this name.
    fn write(&self, pass: &str, value: Color) {}

    /// Two new random numbers from 0 up to 1.
    fn random(&self) -> Vec2 {
        Vec2::splat(0.5)
    }

    /// Where shared shaders' results are kept for this shading point.
    fn memo(&self) -> Option<&Memo> {
        None
    }

    /// Called when `block` fails at this point.
    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {}

    /// Called before code of `block` runs, if the head [is watched](Head::with_watching).
    fn enter(&self, block: &Instance) {}

    /// Called when the block last entered has returned.
    fn leave(&self) {}

    /// Receives the result of the shader that has just returned, if the head is watched.
    fn observe(&self, value: Channels) {}

    /// Within a plugin, the program's callback table that this host forwards to. Otherwise null.
    #[doc(hidden)]
    fn foreign_tail(&self) -> *const std::ffi::c_void {
        std::ptr::null()
    }
}
