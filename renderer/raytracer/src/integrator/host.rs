//! What shaders can ask of the renderer.

use std::cell::Cell;

use scene_core::glam::UVec2;
use scene_core::{
    Channels, Color, FaultKind, Head, Host, Illumination, Instance, Memo, Point, ProbeHit, Ray,
    RayKind, RayType, Tangents, Transform, Vec2, Vec3,
};

use super::context::Context;
use super::history::History;
use super::interaction::{Flight, SurfaceInteraction};
use super::normals::RaySpawner;
use super::path::{PathState, fork};
use super::reference::Walk;
use super::result::{Recorder, SampleResult};
use super::shadow::ShadowRay;
use crate::lighting::ray;
use crate::lights::LightSampleContext;
use crate::sampling::Sampler;
use crate::world::RaySegment;

/// How many shaders can be waiting, one on another, for rays that they traced.
const DEEPEST_NESTING: u8 = 8;

pub(super) struct SurfaceHost<'h, 'a> {
    context: &'h Context<'a>,
    interaction: &'h SurfaceInteraction<'h>,
    path: &'h PathState<'h>,
    memo: &'h Memo,
    draws: Cell<u32>,
}

impl<'h, 'a> SurfaceHost<'h, 'a> {
    #[inline]
    pub fn new(
        context: &'h Context<'a>,
        interaction: &'h SurfaceInteraction<'h>,
        path: &'h PathState<'h>,
        memo: &'h Memo,
    ) -> Self {
        memo.clear();
        Self { context, interaction, path, memo, draws: Cell::new(0) }
    }

    fn draw(&self) -> Sampler {
        let draw = self.draws.replace(self.draws.get().wrapping_add(1));
        self.path.sampler.fork(fork::SHADERS).fork(draw)
    }

    /// The path of a ray that the shader sends, unless shaders have sent too many already.
    fn nested(&self) -> Option<PathState<'h>> {
        let (path, allowance) = (self.path, &self.context.allowance);
        if path.nesting > 0 {
            allowance.set(allowance.get().checked_sub(1)?);
        }
        (path.nesting < DEEPEST_NESTING).then(|| PathState {
            sampler: self.draw(),
            throughput: Color::WHITE,
            travelled: path.travelled + self.interaction.distance,
            depth: path.depth + 1,
            nesting: path.nesting + 1,
            kind: RayKind::Traced,
            wants_features: false,
            caustic: Default::default(),
            history: History {
                unlinked: self.context.material(self.interaction.surface.holder).lighting.unlinked,
                ray: path.history.as_type(ray::GLOSSY),
                sees_background: false,
                was_lit_by: Default::default(),
                ..path.history
            },
            ..*path
        })
    }

    /// As [`Self::nested`], for a `ray` that may start behind the face.
    fn nested_along(&self, ray: &Ray) -> Option<PathState<'h>> {
        let mut path = self.nested()?;
        if self.geometric_normal(&Head::default()).dot(ray.origin - self.interaction.surface.point)
            < 0.0
        {
            self.context.pass_face(self.interaction, &mut path);
        }
        Some(path)
    }

    fn fits_normals(&self) -> bool {
        self.context.material(self.interaction.surface.holder).fits_normals
    }

    /// A shader's ray with a unit direction, lifted off the surface if it starts on it.
    fn leaving(&self, head: &Head, ray: Ray) -> Option<Ray> {
        /// A ray whose cosine with the one that came is this or more goes straight on.
        const STRAIGHT: f32 = 0.9999;
        let (surface, direction) = (&self.interaction.surface, ray.direction.try_normalize()?);
        let is_scattered =
            ray.origin == surface.point && -self.interaction.view.dot(direction) < STRAIGHT;
        let origin = if is_scattered && self.fits_normals() {
            // The shader takes all that is above its own normal for reflection.
            let spawner = RaySpawner::new(self.interaction, true);
            let is_above = spawner.is_above(direction) || head.normal.dot(direction) > 0.0;
            let world = self.context.world();
            spawner.start_on_side(is_above, world, direction, self.path.time()).point
        } else {
            surface.ray_offset().origin_towards(direction) + (ray.origin - surface.point)
        };
        origin.is_finite().then_some(Ray::new(origin, direction))
    }
}

/// The methods of a host that need only its `context` and its `path`.
macro_rules! path_methods {
    () => {
        fn camera_to_world(&self) -> Transform {
            self.context.setup.camera.to_world(&self.context.setup.contents.view, self.path.time())
        }

        fn ray_depth(&self) -> u32 {
            self.path.depth
        }

        fn ray_kind(&self) -> RayKind {
            self.path.kind
        }

        fn ray_type(&self) -> Option<RayType> {
            let has_bounced = matches!(self.path.kind, RayKind::Diffuse | RayKind::Specular);
            match has_bounced && self.context.setup.contents.materials.rules.reads_ray_types {
                true => RayType::of_mask(self.path.history.ray),
                false => self.path.kind.ray_type(),
            }
        }

        fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
            self.context.report(self.path.camera.pixel, block, kind, message);
        }

        fn pixel(&self) -> Option<UVec2> {
            Some(self.path.camera.pixel.into())
        }

        fn enter(&self, block: &Instance) {
            self.context.enter(block);
        }

        fn leave(&self) {
            self.context.leave();
        }

        fn observe(&self, value: Channels) {
            self.context.observe(value);
        }
    };
}

impl Host for SurfaceHost<'_, '_> {
    fn geometric_normal(&self, _: &Head) -> Vec3 {
        self.interaction.surface.geometric_normal
            * if self.interaction.is_front { 1.0 } else { -1.0 }
    }

    fn view(&self, _: &Head) -> Vec3 {
        self.interaction.view
    }

    fn is_front(&self) -> bool {
        self.interaction.is_front
    }

    fn ray_length(&self) -> f32 {
        self.interaction.distance
    }

    fn segment_length(&self) -> f32 {
        let SurfaceInteraction { surface, view, segment_length, .. } = *self.interaction;
        if !matches!(self.path.kind, RayKind::Shadow | RayKind::Emission) {
            return segment_length;
        }
        // These rays meet their surfaces in no order, so trace backwards to find the last.
        let back =
            RaySegment::new(surface.ray_offset().spawn(view), self.path.time(), segment_length);
        self.context.world().intersect(&back).map_or(segment_length, |hit| hit.distance)
    }

    fn tangents(&self, uv_set: &str) -> Option<Tangents> {
        self.interaction.surface.tangents(uv_set, self.fits_normals())
    }

    fn attribute(&self, name: &str) -> Option<Channels> {
        let (surface, view) = (&self.interaction.surface, &self.context.setup.contents.view);
        surface.attribute(name).or_else(|| view.holder(surface.holder as usize).attribute(name))
    }

    fn attribute_change(&self, name: &str, step: Vec3) -> Option<Channels> {
        self.interaction.surface.attribute_change(name, step)
    }

    fn triangle(&self) -> Option<[Point; 3]> {
        self.interaction.surface.corners()
    }

    fn object_id(&self) -> u64 {
        let holder =
            self.context.setup.contents.view.holder(self.interaction.surface.holder as usize);
        holder.original().id()
    }

    fn instance_id(&self) -> u64 {
        self.context.setup.contents.view.holder(self.interaction.surface.holder as usize).id()
    }

    fn object_to_world(&self) -> Transform {
        self.interaction.surface.object_to_world()
    }

    /// One sample for each group of the light tree, so up to sixteen lights each get their own.
    fn illumination(&self, head: &Head, index: u32) -> Option<Illumination> {
        // A shadow ray wants only the opacity, and lighting what it crosses would multiply the work.
        if index as usize >= self.context.setup.contents.lights.tree.groups()
            || self.path.kind == RayKind::Shadow
        {
            return None;
        }
        let path = self.nested()?;
        let from = LightSampleContext { point: head.point, normal: Vec3::ZERO };
        let (random, choice) = (path.sampler.pair(), path.sampler.number());
        let lit = || {
            let (_, sample) =
                self.context.sample_group(index as usize, &from, choice, random, &path)?;
            let ray = self.leaving(head, Ray::new(head.point, sample.direction))?;
            let (light, history) = (&self.context.material(sample.holder).lighting, &path.history);
            light.shines_on(history.as_type(ray::DIFFUSE), history.unlinked).then_some(())?;
            let passed = self.context.unshadowed(&sample, ray.origin, &path);
            let color = sample.radiance * passed / sample.pdf;
            Some(Illumination { direction: sample.direction, color })
        };
        Some(lit().unwrap_or(Illumination { direction: head.normal, color: Color::BLACK }))
    }

    fn trace(&self, head: &Head, ray: Ray) -> Color {
        let ray = self.leaving(head, ray);
        let traced = ray.and_then(|ray| Some((ray, self.nested_along(&ray)?)));
        traced.map_or(Color::BLACK, |(ray, path)| {
            let mut result = SampleResult::default();
            let walk = Walk::new(Flight::new(ray, 0), path);
            self.context.follow_path(walk, &mut Recorder::bare(&mut result));
            result.total()
        })
    }

    fn visibility(&self, head: &Head, ray: Ray, distance: f32) -> Color {
        let traced = self.leaving(head, ray).filter(|_| distance > 0.0).zip(self.nested());
        traced.map_or(Color::WHITE, |(ray, path)| {
            self.context
                .transmittance(&ShadowRay::new(RaySegment::new(ray, path.time(), distance)), &path)
        })
    }

    fn probe(&self, head: &Head, ray: Ray, distance: f32, is_own: bool) -> Option<ProbeHit> {
        let (world, view) = (self.context.world(), &self.context.setup.contents.view);
        let ray = match ray.origin == self.interaction.surface.point {
            true => self.leaving(head, ray)?,
            false => Ray::new(ray.origin, ray.direction.try_normalize()?),
        };
        let segment = (distance > 0.0 && ray.origin.is_finite())
            .then(|| RaySegment::new(ray, self.path.time(), distance))?;
        self.context.rays.update(|rays| rays + 1);
        let hit = match is_own {
            true => self.context.intersect_own(self.interaction.surface.holder, &segment),
            false => world.intersect(&segment),
        }?;
        let surface = world.surface_along(&ray, &hit, segment.time);
        let holder = view.holder(hit.holder as usize);
        Some(ProbeHit {
            distance: hit.distance,
            point: surface.point,
            normal: surface.normal * surface.normal.dot(surface.geometric_normal).signum(),
            geometric_normal: surface.geometric_normal,
            object_id: holder.original().id(),
            instance_id: holder.id(),
        })
    }

    fn write(&self, pass: &str, value: Color) {
        self.context.log(|journal| journal.written(pass, value));
        if self.path.kind == RayKind::Camera {
            self.context.written.borrow_mut().add(self.context.setup.shaders, pass, value);
        }
    }

    fn random(&self) -> Vec2 {
        self.draw().pair()
    }

    fn memo(&self) -> Option<&Memo> {
        Some(self.memo)
    }

    path_methods!();
}

/// The host of the shaders on the inputs of a light block or a medium, which have no surface and trace no rays.
pub(super) struct LightHost<'h, 'a> {
    pub context: &'h Context<'a>,
    pub to_world: &'h Transform,
    pub path: &'h PathState<'h>,
}

impl Host for LightHost<'_, '_> {
    fn object_to_world(&self) -> Transform {
        *self.to_world
    }

    fn memo(&self) -> Option<&Memo> {
        Some(&self.context.light_memo)
    }

    path_methods!();
}
