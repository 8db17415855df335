//! A point on a surface, with only what it takes to find it again.

use scene_core::{Point, Vec2, Vec3};

use super::frame::{EmitterShape, World};
use super::surface::SurfacePoint;
use crate::accel::Hit;

/// Names a point by its object, its primitive and its barycentrics.
#[derive(Clone, Copy, Default)]
pub(crate) struct SurfaceCoords {
    pub holder: u32,
    pub primitive: u32,
    /// Of corners 1 and 2.
    pub weights: Vec2,
}

impl SurfaceCoords {
    #[inline(always)]
    pub fn of(hit: &Hit) -> Self {
        Self { holder: hit.holder, primitive: hit.primitive, weights: hit.weights }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub coords: SurfaceCoords,
    pub point: Point,
    /// The geometric normal on the front.
    pub front: Vec3,
    pub time: f32,
}

impl SurfacePoint<'_> {
    #[inline(always)]
    pub fn coords(&self) -> SurfaceCoords {
        SurfaceCoords { holder: self.holder, primitive: self.primitive, weights: self.weights }
    }

    #[inline(always)]
    pub fn place(&self) -> Place {
        Place {
            coords: self.coords(),
            point: self.point,
            front: self.geometric_normal,
            time: self.time,
        }
    }
}

impl World {
    /// Where a `place` has moved to, with its surface, at another `time`.
    #[inline(never)]
    pub fn carried(&self, place: &Place, time: f32) -> Point {
        let SurfaceCoords { holder, primitive, weights } = place.coords;
        if let EmitterShape::Triangles(_) = self.emitter_shape(holder) {
            return self.surface(&Hit::on_triangle(holder, primitive, weights), time).point;
        }
        let to_object = self.object_to_world(holder, place.time).inverse().unwrap_or_default();
        self.object_to_world(holder, time).point(to_object.point(place.point))
    }
}
