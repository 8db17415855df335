//! What shaders can ask of the renderer.

use std::cell::Cell;

use scene_core::{
    Channels, Color, FaultKind, Head, Host, Illumination, Instance, Memo, Point, Ray, RayKind,
    Tangents, Transform, Vec2, Vec3,
};

use super::normals::Departure;
use super::{Path, Tracer, Visit};
use crate::lights::Receiver;
use crate::sampling::Sampler;
use crate::world::Probe;

/// How many shaders can be waiting, one on another, for rays that they traced.
const DEEPEST_NESTING: u8 = 8;
/// The fork of a path's sampler that its shaders draw from.
const SHADERS: u32 = 1 << 21;

pub(super) struct SurfaceHost<'h, 'a> {
    tracer: &'h Tracer<'a>,
    visit: &'h Visit<'h>,
    path: &'h Path,
    memo: &'h Memo,
    draws: Cell<u32>,
}

impl<'h, 'a> SurfaceHost<'h, 'a> {
    #[inline]
    pub fn new(
        tracer: &'h Tracer<'a>,
        visit: &'h Visit<'h>,
        path: &'h Path,
        memo: &'h Memo,
    ) -> Self {
        memo.clear();
        Self { tracer, visit, path, memo, draws: Cell::new(0) }
    }

    fn draw(&self) -> Sampler {
        let draw = self.draws.replace(self.draws.get().wrapping_add(1));
        self.path.sampler.fork(SHADERS).fork(draw)
    }

    /// The history of a ray that the shader sends, unless shaders have sent too many already.
    fn nested(&self) -> Option<Path> {
        let (path, allowance) = (self.path, &self.tracer.allowance);
        if path.nesting > 0 {
            allowance.set(allowance.get().checked_sub(1)?);
        }
        (path.nesting < DEEPEST_NESTING).then(|| Path {
            sampler: self.draw(),
            throughput: Color::WHITE,
            travelled: path.travelled + self.visit.distance,
            depth: path.depth + 1,
            nesting: path.nesting + 1,
            kind: RayKind::Traced,
            wants_features: false,
            ..*path
        })
    }

    fn fits_normals(&self) -> bool {
        self.tracer.setup.contents.materials.of(self.visit.surface.holder).fits_normals
    }

    /// A shader's ray with a unit direction, lifted off the surface if it starts on it.
    fn leaving(&self, head: &Head, ray: Ray) -> Option<Ray> {
        /// A ray whose cosine with the one that came is this or more goes straight on.
        const STRAIGHT: f32 = 0.9999;
        let (surface, direction) = (&self.visit.surface, ray.direction.try_normalize()?);
        let is_scattered =
            ray.origin == surface.point && -self.visit.view.dot(direction) < STRAIGHT;
        let origin = if is_scattered && self.fits_normals() {
            // The shader takes all that is above its own normal for reflection.
            let departure = Departure::new(self.visit, true);
            let is_above = departure.is_above(direction) || head.normal.dot(direction) > 0.0;
            let world = &self.tracer.setup.contents.world;
            departure.start_on_side(is_above, world, direction, self.path.moment).point
        } else {
            surface.footing().origin_towards(direction) + (ray.origin - surface.point)
        };
        origin.is_finite().then_some(Ray::new(origin, direction))
    }
}

impl Host for SurfaceHost<'_, '_> {
    fn geometric_normal(&self, _: &Head) -> Vec3 {
        self.visit.surface.geometric_normal * if self.visit.is_front { 1.0 } else { -1.0 }
    }

    fn view(&self, _: &Head) -> Vec3 {
        self.visit.view
    }

    fn is_front(&self) -> bool {
        self.visit.is_front
    }

    fn ray_kind(&self) -> RayKind {
        self.path.kind
    }

    fn ray_depth(&self) -> u32 {
        self.path.depth
    }

    fn ray_length(&self) -> f32 {
        self.visit.distance
    }

    fn tangents(&self, uv_set: &str) -> Option<Tangents> {
        self.visit.surface.tangents(uv_set, self.fits_normals())
    }

    fn attribute(&self, name: &str) -> Option<Channels> {
        self.visit.surface.attribute(name)
    }

    fn triangle(&self) -> Option<[Point; 3]> {
        self.visit.surface.corners()
    }

    fn object_id(&self) -> u64 {
        let holder = self.tracer.setup.contents.view.holder(self.visit.surface.holder as usize);
        holder.original().id()
    }

    fn instance_id(&self) -> u64 {
        self.tracer.setup.contents.view.holder(self.visit.surface.holder as usize).id()
    }

    fn object_to_world(&self) -> Transform {
        self.visit.surface.object_to_world()
    }

    fn camera_to_world(&self) -> Transform {
        self.tracer.setup.eye.to_world(&self.tracer.setup.contents.view, self.path.moment)
    }

    /// One part for each group of the light tree, so up to sixteen lights are each met by itself.
    fn illumination(&self, head: &Head, index: u32) -> Option<Illumination> {
        // A shadow ray wants only the opacity, and lighting what it crosses would multiply the work.
        if index as usize >= self.tracer.setup.contents.lights.tree.groups()
            || self.path.kind == RayKind::Shadow
        {
            return None;
        }
        let path = self.nested()?;
        let receiver = Receiver { point: head.point, normal: Vec3::ZERO };
        let [x, y, choice, _] = path.sampler.point();
        let lit = || {
            let candidate =
                self.tracer.candidate(index as usize, &receiver, choice, Vec2::new(x, y), &path)?;
            let ray = self.leaving(head, Ray::new(head.point, candidate.direction))?;
            let passed = self.tracer.transmittance(&candidate.probe(ray.origin, &path), &path);
            let color = candidate.radiance * passed / candidate.pdf;
            Some(Illumination { direction: candidate.direction, color })
        };
        Some(lit().unwrap_or(Illumination { direction: head.normal, color: Color::BLACK }))
    }

    fn trace(&self, head: &Head, ray: Ray) -> Color {
        let traced = self.leaving(head, ray).zip(self.nested());
        traced.map_or(Color::BLACK, |(ray, path)| self.tracer.trace(ray, path))
    }

    fn visibility(&self, head: &Head, ray: Ray, distance: f32) -> Color {
        let traced = self.leaving(head, ray).filter(|_| distance > 0.0).zip(self.nested());
        traced.map_or(Color::WHITE, |(ray, path)| {
            self.tracer.transmittance(&Probe::new(ray, path.moment, distance), &path)
        })
    }

    fn random(&self) -> Vec2 {
        Vec2::from_slice(&self.draw().point())
    }

    fn memo(&self) -> Option<&Memo> {
        Some(self.memo)
    }

    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
        self.tracer.report(self.path, block, kind, message);
    }
}

/// The host of the shaders on a light block's inputs, which have no surface and trace no rays.
pub(super) struct LampHost<'h, 'a> {
    pub tracer: &'h Tracer<'a>,
    pub to_world: &'h Transform,
    pub path: &'h Path,
}

impl Host for LampHost<'_, '_> {
    fn ray_kind(&self) -> RayKind {
        self.path.kind
    }

    fn ray_depth(&self) -> u32 {
        self.path.depth
    }

    fn object_to_world(&self) -> Transform {
        *self.to_world
    }

    fn camera_to_world(&self) -> Transform {
        self.tracer.setup.eye.to_world(&self.tracer.setup.contents.view, self.path.moment)
    }

    fn memo(&self) -> Option<&Memo> {
        Some(&self.tracer.lamp_memo)
    }

    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
        self.tracer.report(self.path, block, kind, message);
    }
}
