use glam::Vec2;

use crate::math::Ray;

/// Turns points of the picture into rays, in a space that looks down -Z with Y up.
pub trait Camera: Send + Sync {
    /// The ray for a point of the picture, or `None` where the picture is empty.
    fn ray(&self, query: &CameraQuery) -> Option<Ray>;
}

/// The point of the picture and of the lens that a [`Camera`] is asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct CameraQuery {
    film: Vec2,
    lens: Vec2,
    aspect: f32,
    spare: [u32; 7],
}

impl CameraQuery {
    /// Asks about a point of a picture of this shape, through the middle of the lens.
    #[inline]
    pub const fn new(film: Vec2, aspect: f32) -> Self {
        Self { film, lens: Vec2::splat(0.5), aspect, spare: [0; 7] }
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
