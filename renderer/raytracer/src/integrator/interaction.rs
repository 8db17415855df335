//! A ray at a surface, and its way on through those that are transparent.

use lobes::SurfaceBsdf;
use scene_core::{Ray, Vec3};

use crate::world::{RaySegment, SurfacePoint};

/// A ray ends after passing through this many transparent surfaces.
pub(super) const MOST_CROSSINGS: u32 = 1024;

/// What else lies in the place of a hit.
#[derive(Clone, Copy, Default)]
pub(super) struct Coincidence {
    /// Whether the ray has yet to meet another face here.
    pub has_next: bool,
    /// Whether this face and another are where two bodies of glass touch.
    pub is_touching: bool,
}

#[derive(Clone, Copy)]
pub(super) struct SurfaceInteraction<'w> {
    pub surface: SurfacePoint<'w>,
    /// The unit vector back along the ray.
    pub view: Vec3,
    /// From the last vertex.
    pub distance: f32,
    /// From the last surface that the ray passed, if it met them in order.
    pub segment_length: f32,
    pub is_front: bool,
    /// The smooth normal on the viewer's side.
    pub normal: Vec3,
    pub coincidence: Coincidence,
}

impl<'w> SurfaceInteraction<'w> {
    #[inline(always)]
    pub fn new(surface: SurfacePoint<'w>, view: Vec3, distance: f32) -> Self {
        let is_front = surface.geometric_normal.dot(view) > 0.0;
        let agrees = surface.normal.dot(surface.geometric_normal) >= 0.0;
        let normal = surface.normal * if is_front == agrees { 1.0 } else { -1.0 };
        Self {
            surface,
            view,
            distance,
            segment_length: distance,
            is_front,
            normal,
            coincidence: Coincidence::default(),
        }
    }

    /// False for a direction under the horizon of an opaque surface, where a tilted lobe would leak
    /// light.
    #[inline]
    pub fn is_open(&self, bsdf: &SurfaceBsdf, direction: Vec3) -> bool {
        !bsdf.is_opaque() || self.normal.dot(direction) >= 0.0
    }

    /// The distance up to which all that `ray` meets lies in this surface or before it.
    #[inline]
    pub fn far_side(&self, ray: &Ray) -> f32 {
        self.distance + self.surface.thickness_along(ray, self.distance)
    }
}

/// A ray from one vertex to the next. Passing through a transparent surface is not a bounce.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    /// From the vertex.
    pub first: Ray,
    /// From the last surface that it passed.
    pub ray: Ray,
    /// From the vertex to that surface.
    pub distance: f32,
    /// From the vertex to the camera's far clip, or infinity.
    pub reach: f32,
    /// How many surfaces it has gone through, and how many it has passed by.
    pub crossings: u32,
    skips: u32,
    /// False once all the lights along it have been counted.
    pub seeks_lights: bool,
    /// Which of several coincident faces it meets next, counted from 0.
    pub face_rank: u8,
}

impl Flight {
    #[inline(always)]
    pub fn new(ray: Ray, face_rank: u8) -> Self {
        Self {
            first: ray,
            ray,
            distance: 0.0,
            reach: f32::INFINITY,
            crossings: 0,
            skips: 0,
            seeks_lights: true,
            face_rank,
        }
    }

    #[inline(always)]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    #[inline(always)]
    pub fn segment(&self, time: f32) -> RaySegment {
        RaySegment::new(self.ray, time, (self.reach - self.distance).max(0.0))
    }

    #[inline(always)]
    pub fn faces_passed(&self) -> u32 {
        self.crossings + self.skips
    }

    /// Goes on along another ray. The faces so far still count, so that the next draws new random numbers.
    pub fn turn(&mut self, ray: Ray) {
        *self = Self { crossings: self.crossings, skips: self.skips, ..Self::new(ray, 0) };
    }

    /// Goes straight through a surface. False if the ray has passed too many.
    pub fn cross(&mut self, interaction: &SurfaceInteraction) -> bool {
        self.crossings += 1;
        self.advance(interaction)
    }

    /// As [`Self::cross`], for a surface that is not there for this ray.
    pub fn skip(&mut self, interaction: &SurfaceInteraction) -> bool {
        self.skips += 1;
        self.advance(interaction)
    }

    fn advance(&mut self, interaction: &SurfaceInteraction) -> bool {
        if interaction.coincidence.has_next {
            self.face_rank += 1;
        } else {
            (self.face_rank, self.distance) = (0, interaction.far_side(&self.ray));
            self.ray = interaction.surface.ray_offset().spawn(self.ray.direction);
        }
        self.faces_passed() < MOST_CROSSINGS
    }
}
