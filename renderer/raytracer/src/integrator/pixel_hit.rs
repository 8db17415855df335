//! What lies at the centre of a pixel, in the middle of the shutter.

use scene_core::{Ray, Vec3};

use super::camera_rays::{MID_SHUTTER, central};
use super::context::Context;
use super::interaction::Flight;
use super::path::{PathState, RayDifferentials};
use crate::world::{Coherence, Hit, RaySegment, RayStream, SurfacePoint, World};

/// The first surface that is more solid than hole.
pub(crate) struct PixelHit<'w> {
    pub holder: u32,
    pub distance: f32,
    /// Along the camera's axis.
    pub depth: f32,
    surface: Surface<'w>,
}

/// Depth and ids need no point, so it is worked out only if a shader had to run.
enum Surface<'w> {
    Found(SurfacePoint<'w>),
    Pending(&'w World, Ray, Hit),
}

impl<'w> PixelHit<'w> {
    pub fn surface(&self) -> SurfacePoint<'w> {
        match &self.surface {
            Surface::Found(surface) => *surface,
            Surface::Pending(world, ray, hit) => world.surface_along(ray, hit, MID_SHUTTER),
        }
    }
}

impl<'a> Context<'a> {
    pub fn pixel_hit(&self, pixel: (u32, u32)) -> Option<PixelHit<'a>> {
        let mut found = None;
        self.pixel_hits(&[pixel], Default::default(), &mut Default::default(), |_, hit| {
            found = hit
        });
        found
    }

    /// Gives `take` the number and the hit of each of some `pixels` that lie side by side.
    pub fn pixel_hits(
        &self,
        pixels: &[(u32, u32)],
        differentials: RayDifferentials,
        stream: &mut RayStream,
        mut take: impl FnMut(usize, Option<PixelHit<'a>>),
    ) {
        let segment = |&pixel| match self.central_flight(pixel) {
            Some(flight) => flight.segment(MID_SHUTTER),
            None => RaySegment::new(Ray::new(Default::default(), Vec3::Z), MID_SHUTTER, 0.0),
        };
        let (segments, mut nearest) = (Vec::from_iter(pixels.iter().map(segment)), Vec::new());
        self.world().intersect_each(&segments, Coherence::High, stream, &mut nearest);

        let to_world = self.setup.camera.to_world(&self.setup.contents.view, MID_SHUTTER);
        let (eye, axis) = (to_world.translation(), to_world.normal(Vec3::NEG_Z));
        let history = self.camera_history();
        for (at, (&RaySegment { ray, reach, .. }, nearest)) in
            segments.iter().zip(&nearest).enumerate()
        {
            let solid = nearest.hit.and_then(|hit| {
                let material = self.material(hit.holder);
                let is_hidden = material.lighting.is_hidden_from(history.ray);
                if !(hit.is_contested || is_hidden || material.traits.is_transparent()) {
                    return Some((
                        hit.holder,
                        hit.distance,
                        Surface::Pending(self.world(), ray, hit),
                    ));
                }
                let sample = central(pixels[at], differentials);
                let start = (Flight::new(ray, 0).with_reach(reach), hit);
                let solid = self.first_solid(start, &PathState::start(&sample, false, history))?;
                Some((solid.surface.holder, solid.distance, Surface::Found(solid.surface)))
            });
            let hit = solid.map(|(holder, distance, surface)| {
                let depth = (ray.origin.to_vec() - eye + ray.direction * distance).dot(axis);
                PixelHit { holder, distance, depth, surface }
            });
            take(at, hit);
        }
    }
}
