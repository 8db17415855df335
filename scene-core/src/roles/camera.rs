//! The `Camera` role.

use glam::Vec2;

use crate::layout::Layout;
use crate::math::Ray;

/// Turns points of the picture into rays, in a space that looks down -Z with Y up.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// Looks straight ahead from every point of the picture.
/// #[derive(Configurable)]
/// #[block(name = "flat_camera", role = Camera)]
/// struct FlatCamera;
///
/// impl Camera for FlatCamera {
///     fn ray(&self, query: &CameraQuery) -> Option<Ray> {
///         let Vec2 { x, y } = query.film();
///         Some(Ray::new(Point::new(x * query.aspect(), y, 0.0), Vec3::NEG_Z))
///     }
/// }
///
/// let top_right = FlatCamera.ray(&CameraQuery::new(Vec2::ONE, 2.0)).unwrap();
/// assert_eq!(top_right.origin, Point::new(2.0, 1.0, 0.0));
/// ```
pub trait Camera: Send + Sync {
    /// The ray for a point of the picture, or `None` where the picture is empty.
    fn ray(&self, query: &CameraQuery) -> Option<Ray>;

    /// The distance along one of its rays to the far clip, in lengths of the ray's direction. What
    /// lies beyond is left out as if the ray met nothing more, but still casts shadows and shows in mirrors.
    fn far_clip(&self, ray: &Ray) -> f32 {
        let _ = ray;
        f32::INFINITY
    }
}

/// The point of the picture and of the lens that a [`Camera`] is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct CameraQuery {
    film: Vec2,
    lens: Vec2,
    aspect: f32,
}

impl CameraQuery {
    /// Asks about a point of a picture of this shape, through the middle of the lens.
    #[inline]
    pub const fn new(film: Vec2, aspect: f32) -> Self {
        Self { film, lens: Vec2::splat(0.5), aspect }
    }

    /// Asks about another point of the lens.
    #[inline]
    pub const fn with_lens(self, lens: Vec2) -> Self {
        Self { lens, ..self }
    }

    /// The point of the picture: -1 to 1 from left to right, and -1 to 1 from bottom to top.
    #[inline]
    pub const fn film(&self) -> Vec2 {
        self.film
    }

    /// Two random numbers from 0 up to 1, for a point on the lens. Halves are its middle.
    #[inline]
    pub const fn lens(&self) -> Vec2 {
        self.lens
    }

    /// The picture's width over its height.
    #[inline]
    pub const fn aspect(&self) -> f32 {
        self.aspect
    }
}
