//! A point on a surface, with only what it takes to find it again.

use scene_core::{Point, Vec3};

use super::bulge::Facet;
use super::frame::{EmitterShape, World};
use super::surface::SurfacePoint;
use crate::accel::Hit;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub facet: Facet,
    pub point: Point,
    /// The geometric normal on the front.
    pub front: Vec3,
    pub time: f32,
}

impl SurfacePoint<'_> {
    #[inline(always)]
    pub fn place(&self) -> Place {
        Place {
            facet: self.facet(),
            point: self.point,
            front: self.geometric_normal,
            time: self.time,
        }
    }
}

impl World {
    /// Where its surface has a `place` at another `time`.
    #[inline(never)]
    pub fn carried(&self, place: &Place, time: f32) -> Point {
        let Facet { holder, primitive, weights } = place.facet;
        if let EmitterShape::Triangles(_) = self.emitter_shape(holder) {
            return self.surface(&Hit::on_triangle(holder, primitive, weights), time).point;
        }
        let to_object = self.object_to_world(holder, place.time).inverse().unwrap_or_default();
        self.object_to_world(holder, time).point(to_object.point(place.point))
    }
}
