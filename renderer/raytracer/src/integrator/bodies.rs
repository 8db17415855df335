//! The bodies that a path is within, and which of them are there where they overlap.
//!
//! After Schmidt and Budge, "Simple Nested Dielectrics in Ray Traced Images" (2002). Only the highest
//! priority counts. Among equals, a solid displaces all that was entered before it, and media add.
//! A face of a displaced solid is false: rays pass it by.

use scene_core::lobe::Lobes;
use scene_core::{Point, Ray, Vec3};

use super::body_lists::{Body, Inside, Solid};
use super::context::Context;
use super::dispersion::dispersed_ior;
use super::interaction::SurfaceInteraction;
use super::path::PathState;
use crate::media::BodyRecord;
use crate::world::{Hit, RaySegment};

/// Nearly straight up, and tilted so that it does not run along a model's edges.
const SKYWARD: Vec3 = Vec3::new(0.013_7, 0.999_683_5, 0.021_1);

impl Context<'_> {
    /// Frees all lists of bodies, before a new set of paths starts.
    pub(super) fn forget_bodies(&self) {
        let lists = &mut *self.bodies.borrow_mut();
        lists.links.clear();
        lists.start = None;
    }

    /// Runs `work` with an empty list of hits, and then frees the lists of bodies that it made.
    #[inline(always)]
    pub(super) fn with_passing_bodies<R>(&self, work: impl FnOnce(&mut Vec<Hit>) -> R) -> R {
        let (length, mut crossings) = {
            let lists = &mut *self.bodies.borrow_mut();
            (lists.links.len(), std::mem::take(&mut lists.crossings))
        };
        crossings.clear();
        let result = work(&mut crossings);
        let lists = &mut *self.bodies.borrow_mut();
        lists.links.truncate(length);
        lists.crossings = crossings;
        result
    }

    #[inline(always)]
    fn link(&self, inside: Inside) -> Option<(Body, Inside)> {
        Some(self.bodies.borrow().links[inside.0.checked_sub(1)? as usize])
    }

    #[inline(always)]
    pub(super) fn each_body(&self, inside: Inside) -> impl Iterator<Item = Body> + Clone {
        std::iter::successors(self.link(inside), |&(_, rest)| self.link(rest)).map(|(body, _)| body)
    }

    fn entered(&self, inside: Inside, body: Body) -> Inside {
        let links = &mut self.bodies.borrow_mut().links;
        links.push((body, inside));
        Inside(links.len() as u32)
    }

    fn without(&self, inside: Inside, is_left: &impl Fn(&Body) -> bool) -> Option<Inside> {
        let (body, rest) = self.link(inside)?;
        if is_left(&body) {
            Some(rest)
        } else {
            Some(self.entered(self.without(rest, is_left)?, body))
        }
    }

    /// The list after leaving a holder, or `None` if the path was not within it. A body may be
    /// several shapes with one material, or one mesh with several.
    fn left(&self, inside: Inside, holder: u32) -> Option<Inside> {
        let id = |holder: u32| self.setup.contents.view.holder(holder as usize).id();
        let material = self.material(holder).body?.material;
        self.without(inside, &|body| body.holder == holder)
            .or_else(|| self.without(inside, &|body| body.record.material == material))
            .or_else(|| self.without(inside, &|body| id(body.holder) == id(holder)))
    }

    /// What lies beyond a face of a holder.
    pub(super) fn crossed(
        &self,
        inside: Inside,
        holder: u32,
        is_front: bool,
        solid: Option<Solid>,
    ) -> Inside {
        match self.material(holder).body {
            Some(record) if is_front => self.entered(inside, Body { holder, record, solid }),
            Some(_) => self.left(inside, holder).unwrap_or(inside),
            None => inside,
        }
    }

    /// Takes a path through a face that is not there for it, or has a hole.
    #[inline(always)]
    pub(super) fn pass_face(&self, interaction: &SurfaceInteraction, path: &mut PathState) {
        if self.setup.has_bodies {
            let (inside, holder) = (path.history.inside, interaction.surface.holder);
            path.history.inside = self.crossed(inside, holder, interaction.is_front, None);
        }
    }

    /// The solid that displaces the others.
    #[inline]
    pub(super) fn top_solid(&self, inside: Inside) -> Option<Body> {
        let solids = self.each_body(inside).filter(|body| body.solid.is_some());
        solids
            .reduce(|top, body| if body.record.priority > top.record.priority { body } else { top })
    }

    /// Shows `visit` each body that is there for this type of `ray`, and says whether the scene's
    /// medium is too.
    #[inline(always)]
    pub(super) fn each_present(
        &self,
        inside: Inside,
        ray: u8,
        mut visit: impl FnMut(Body),
    ) -> bool {
        let seen = self
            .each_body(inside)
            .filter(|it| !self.material(it.holder).lighting.is_hidden_from(ray));
        let Some(priority) = seen.clone().map(|body| body.record.priority).max() else {
            return true;
        };
        for body in seen.filter(|body| body.record.priority == priority) {
            visit(body);
            if body.solid.is_some() {
                return false;
            }
        }
        priority <= 0
    }

    /// Whether rays ignore a face of glass with these lists on its two sides: another solid
    /// displaces it, or the same material lies on both.
    pub(super) fn is_false_face(
        &self,
        own: BodyRecord,
        [inside, beyond]: [Inside; 2],
        is_front: bool,
    ) -> bool {
        let outer = self.top_solid(if is_front { inside } else { beyond });
        let Some(outer) = outer.filter(|outer| own.is_nested && outer.record.is_nested) else {
            return false;
        };
        let was_displaced = || {
            inside != beyond && self.top_solid(inside).is_some_and(|it| it.holder == outer.holder)
        };
        outer.record.priority > own.priority
            || outer.record.material == own.material
            || !is_front && was_displaced()
    }

    /// Notes what lies beyond a surface that was just shaded, and makes its index relative to what is
    /// outside. If the face is false, it takes the path through and says so.
    #[inline(never)]
    pub(super) fn meet_body(
        &self,
        interaction: &SurfaceInteraction,
        path: &mut PathState,
        lobes: &mut Lobes,
    ) -> bool {
        let (holder, is_front, inside) =
            (interaction.surface.holder, interaction.is_front, path.history.inside);
        let Some(record) = self.material(holder).body else { return false };
        let as_front = |ior: f32| if is_front { ior } else { ior.recip() };
        let (given, (absorption, dispersion)) =
            (lobes.glass_ior().map(as_front), lobes.glass_interior());
        let solid =
            given.map(|ior| Solid { ior: dispersed_ior(ior, dispersion, path), absorption });
        let beyond = self.crossed(inside, holder, is_front, solid);
        (path.history.beyond, path.history.disperses) = (beyond, dispersion > 0.0);
        let Some((given, solid)) = given.zip(solid) else { return false };
        if self.is_false_face(record, [inside, beyond], is_front) {
            path.history.inside = beyond;
            return true;
        }
        let outer = self.top_solid(if is_front { inside } else { beyond });
        let outer = outer
            .filter(|outer| record.is_nested && outer.record.is_nested)
            .and_then(|it| it.solid);
        lobes.scale_glass_ior(as_front(solid.ior / given / outer.map_or(1.0, |outer| outer.ior)));
        false
    }

    pub(super) fn is_front(&self, ray: &Ray, hit: &Hit, time: f32) -> bool {
        self.world().surface(hit, time).geometric_normal.dot(ray.direction) < 0.0
    }

    /// The bodies around the point where a path starts.
    #[inline]
    pub(super) fn bodies_around(&self, point: Point, path: &PathState) -> Inside {
        if !self.setup.contents.media.may_hold(point) {
            return Inside::NOTHING;
        }
        let (place, known) = ((point, path.time()), self.bodies.borrow().start);
        if let Some((_, inside)) = known.filter(|known| known.0 == place) {
            return inside;
        }
        let (ray, mut inside) = (Ray::new(point, SKYWARD), Inside::NOTHING);
        let mut exits = std::mem::take(&mut *self.exits.borrow_mut());
        self.each_exit(ray, path.time(), |hit| exits.push(*hit));
        for hit in exits.drain(..).rev() {
            // An open surface of water holds what is under it. Clear glass must also close below
            // the point, or a skylight would hold the room.
            let (material, mut is_closed) = (self.material(hit.holder), false);
            let number = |holder| self.material(holder).body.map(|body| body.material);
            let has_medium = material
                .body
                .is_some_and(|it| self.setup.contents.media.interior(it.material).is_some());
            if !(has_medium || material.traits.has_interior()) {
                let down = Ray::new(point, -SKYWARD);
                self.each_exit(down, path.time(), |below| {
                    is_closed |= number(below.holder) == number(hit.holder)
                });
                if !is_closed {
                    continue;
                }
            }
            let solid =
                material.traits.refracts().then(|| self.solid_at(&ray, &hit, path)).flatten();
            inside = self.crossed(inside, hit.holder, true, solid);
        }
        *self.exits.borrow_mut() = exits;
        self.bodies.borrow_mut().start = Some((place, inside));
        inside
    }

    /// The bodies around a `point`, for a path that comes straight from the `eye` through all that is in
    /// its way. Unlike a look upwards, that agrees with the camera about bodies that are not closed.
    pub(super) fn bodies_seen_from(&self, eye: Point, point: Point, path: &PathState) -> Inside {
        if !self.setup.has_bodies {
            return Inside::NOTHING;
        }
        let (mut inside, (direction, reach)) =
            (self.bodies_around(eye, path), (eye - point).normalize_and_length());
        let (ray, mut crossings) = (Ray::new(point, direction), self.exits.take());
        self.world().occluded_by(&RaySegment::new(ray, path.time(), reach), &mut |hit| {
            crossings.extend(self.material(hit.holder).body.map(|_| *hit));
            false
        });
        crossings.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance));
        for hit in crossings.drain(..) {
            let enters = !self.is_front(&ray, &hit, path.time());
            let is_solid = enters && self.material(hit.holder).traits.refracts();
            let solid = is_solid.then(|| self.solid_at(&ray, &hit, path)).flatten();
            inside = self.crossed(inside, hit.holder, enters, solid);
        }
        self.exits.replace(crossings);
        inside
    }

    /// Shows `visit` each face by which a ray leaves a body that it did not enter, the nearest first.
    fn each_exit(&self, ray: Ray, time: f32, mut visit: impl FnMut(&Hit)) {
        self.with_passing_bodies(|crossings| {
            self.world().occluded_by(&RaySegment::new(ray, time, f32::INFINITY), &mut |hit| {
                crossings.extend(self.material(hit.holder).body.map(|_| *hit));
                false
            });
            crossings.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
            let mut inside = Inside::NOTHING;
            for hit in crossings.iter() {
                if self.is_front(&ray, hit, time) {
                    inside = self.crossed(inside, hit.holder, true, None);
                } else if let Some(rest) = self.left(inside, hit.holder) {
                    inside = rest;
                } else {
                    visit(hit);
                }
            }
        });
    }

    fn solid_at(&self, ray: &Ray, exit: &Hit, path: &PathState) -> Option<Solid> {
        self.with_scratch(|scratch| {
            self.shade(&self.interaction_along(ray, exit, path), path, scratch);
            let (absorption, dispersion) = scratch.lobes.glass_interior();
            let ior = dispersed_ior(scratch.lobes.glass_ior()?.recip(), dispersion, path);
            Some(Solid { ior, absorption })
        })
    }
}
