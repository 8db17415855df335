//! Faces that lie in one place, which a ray meets in a set order and not as rounding has it.
//!
//! Those that face the ray come first, so two faces back to back make a sheet. Then come lights,
//! then what has holes, as a decal does, and then the later object. A ray that passes one face meets
//! the next. But where two bodies of glass touch, a ray leaves the one before it enters the other.

use scene_core::Ray;
use scene_core::lobe::raw::Model;

use super::context::Context;
use super::interaction::{Coincidence, Flight, SurfaceInteraction};
use super::path::PathState;
use crate::world::{Hit, RaySegment, end_of_ties};

/// A ray meets no more faces than this in one place.
const MOST_COINCIDENT: usize = 8;

/// The sort key of coincident faces. The least is met first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Precedence {
    is_back: bool,
    is_dark: bool,
    is_solid: bool,
    /// How far behind the nearest it is, if that is surely not rounding.
    gap: f32,
    age: [u32; 2],
}

impl<'a> Context<'a> {
    /// The face that a `flight` meets in the place of its nearest hit.
    #[inline(always)]
    pub(super) fn interaction(
        &self,
        flight: &Flight,
        nearest: &Hit,
        path: &PathState,
    ) -> SurfaceInteraction<'a> {
        let (mut hit, mut coincidence) = (*nearest, Coincidence::default());
        if nearest.is_contested {
            (hit, coincidence) =
                self.among_coincident(&flight.ray, nearest, flight.face_rank.into(), path);
        }
        let mut interaction = self.interaction_along(&flight.ray, &hit, path);
        (interaction.distance, interaction.coincidence) =
            (flight.distance + hit.distance, coincidence);
        interaction
    }

    /// At this very hit, whatever else lies there.
    #[inline(always)]
    pub(super) fn interaction_along(
        &self,
        ray: &Ray,
        hit: &Hit,
        path: &PathState,
    ) -> SurfaceInteraction<'a> {
        SurfaceInteraction::new(
            self.world().surface_along(ray, hit, path.time()),
            -ray.direction,
            hit.distance,
        )
    }

    #[inline(never)]
    fn among_coincident(
        &self,
        ray: &Ray,
        nearest: &Hit,
        face_rank: usize,
        path: &PathState,
    ) -> (Hit, Coincidence) {
        let world = self.world();
        let thickness =
            world.surface_along(ray, nearest, path.time()).thickness_along(ray, nearest.distance);
        let ranked = |hit: &Hit| (self.precedence(ray, hit, nearest, thickness, path), *hit);
        let (mut faces, mut count) = ([ranked(nearest); MOST_COINCIDENT + 1], 1);
        let reach = end_of_ties(ray, nearest.distance).min(nearest.distance + thickness);
        world.occluded_by(&RaySegment::new(*ray, path.time(), reach), &mut |hit| {
            if (hit.holder, hit.primitive) != (nearest.holder, nearest.primitive) {
                faces[count] = ranked(hit);
                let place = faces[..count].partition_point(|it| it.0 < faces[count].0);
                faces[place..=count].rotate_right(1);
                count = (count + 1).min(MOST_COINCIDENT);
            }
            false
        });
        let is_touching = count == 2
            && faces[0].0.is_back != faces[1].0.is_back
            && faces[..2].iter().rev().all(|(_, hit)| self.refracts(ray, hit, path));
        if is_touching {
            faces.swap(0, 1);
        }
        (
            faces[face_rank.min(count - 1)].1,
            Coincidence { has_next: face_rank + 1 < count, is_touching },
        )
    }

    fn precedence(
        &self,
        ray: &Ray,
        hit: &Hit,
        nearest: &Hit,
        thickness: f32,
        path: &PathState,
    ) -> Precedence {
        let contents = self.setup.contents;
        let (traits, gap) =
            (contents.materials.of(hit.holder).traits, hit.distance - nearest.distance);
        Precedence {
            is_back: contents.world.surface(hit, path.time()).geometric_normal.dot(ray.direction)
                >= 0.0,
            is_dark: traits.emission().is_black(),
            is_solid: !traits.is_transparent(),
            gap: if gap < 0.5 * thickness { 0.0 } else { gap },
            age: [!hit.holder, !hit.primitive],
        }
    }

    /// Whether a face is that of a body of glass.
    fn refracts(&self, ray: &Ray, hit: &Hit, path: &PathState) -> bool {
        self.with_scratch(|scratch| {
            self.shade(&self.interaction_along(ray, hit, path), path, scratch);
            scratch.lobes.iter().any(|lobe| matches!(lobe.model(), Model::Glass(_)))
        })
    }
}
