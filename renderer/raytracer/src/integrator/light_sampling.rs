//! Picking a point on each form of emitter, and the density of having picked one that a ray met.

use std::f32::consts::PI;

use scene_core::geometry::Shape;
use scene_core::glam::Vec3A;
use scene_core::{
    Color, FaultKind, Head, LightQuery, Point, RayKind, ShadeResult, State, Vec2, Vec3,
};

use super::context::Context;
use super::host::LightHost;
use super::interaction::SurfaceInteraction;
use super::path::PathState;
use super::shadow::{ShadowEnd, ShadowRay};
use crate::lights::{
    Emitter, Form, LightBlock, LightSampleContext, LightSampler, Patch, triangle_patch,
};
use crate::sampling::{Cone, around};
use crate::world::{Hit, lift};

/// A point picked on an emitter.
pub(super) struct LightSample {
    pub holder: u32,
    pub direction: Vec3,
    pub radiance: Color,
    /// Per solid angle.
    pub pdf: f32,
    /// Whether scattered rays count this emitter too.
    pub is_hittable: bool,
    pub end: ShadowEnd,
}

impl LightSample {
    /// The mean of its radiance, which for a delta is infinite.
    pub fn brightness(&self) -> f32 {
        if self.is_hittable { self.radiance.average() } else { f32::INFINITY }
    }
}

/// A point on geometry that emits.
struct ShapeSample {
    point: Point,
    /// To the front.
    normal: Vec3,
    pdf: f32,
}

impl Context<'_> {
    /// How much of a `sample` reaches a point that is already off any surface.
    pub(super) fn unshadowed(&self, sample: &LightSample, from: Point, path: &PathState) -> Color {
        let shadow = ShadowRay::towards(from, sample.direction, sample.end, path.time());
        self.transmittance(&shadow.linked_to(&self.material(sample.holder).lighting), path)
    }

    /// One of the emitters of `group`, and a point on it with its density given that group.
    pub(super) fn sample_group(
        &self,
        group: usize,
        from: &LightSampleContext,
        choice: f32,
        random: Vec2,
        path: &PathState,
    ) -> Option<(u32, LightSample)> {
        let lights = &self.setup.contents.lights;
        let (emitter, probability) = lights.tree.pick(group, from, choice)?;
        let sample =
            self.sample_emitter(&lights.emitters[emitter as usize], from.point, random, path)?;
        let pdf = sample.pdf * probability;
        (pdf > 0.0).then_some((emitter, LightSample { pdf, ..sample }))
    }

    pub(super) fn sample_emitter(
        &self,
        emitter: &Emitter,
        from: Point,
        random: Vec2,
        path: &PathState,
    ) -> Option<LightSample> {
        let on_patch =
            |patch: &Patch| self.on_patch(emitter, patch, patch.sample(from, random), from, path);
        let sample = match &emitter.form {
            Form::Patch(patch) => on_patch(patch),
            Form::Block(block) => self.on_block(emitter.holder, block, from, random, path),
            Form::TexturedTriangle(textured) => {
                let (patch, distribution) = &**textured;
                let (along, density) = distribution.sample(random);
                self.on_patch(
                    emitter,
                    patch,
                    (along, density * patch.area_pdf(from, patch.at(along))),
                    from,
                    path,
                )
            }
            Form::MovingTriangle | Form::Sphere(None)
                if !self.world().is_alive(emitter.holder, path.time()) =>
            {
                None
            }
            Form::MovingTriangle => on_patch(&self.moved(emitter, path.time())),
            Form::Sphere(_) => self.on_sphere(emitter, from, random, path),
        };
        sample.filter(|sample| sample.pdf > 0.0 && !sample.radiance.is_black())
    }

    /// The density with which `sampler` and [`Self::sample_emitter`] give the point of `interaction`.
    #[inline(never)]
    pub(super) fn surface_pdf(
        &self,
        sampler: &LightSampler,
        interaction: &SurfaceInteraction,
        time: f32,
    ) -> f32 {
        let (lights, surface, from) = (sampler.lights, &interaction.surface, sampler.context.point);
        let Some(index) = lights.emitter_at(surface.holder, surface.primitive) else { return 0.0 };
        let emitter = &lights.emitters[index as usize];
        if !(interaction.is_front || emitter.emits_behind) {
            return 0.0;
        }
        let density = match &emitter.form {
            Form::Patch(patch) => patch.pdf(from, surface.point),
            Form::TexturedTriangle(textured) => {
                textured.1.density(surface.coords().weights)
                    * textured.0.area_pdf(from, surface.point)
            }
            Form::MovingTriangle => self.moved(emitter, time).pdf(from, surface.point),
            Form::Sphere(_) => match self.cone(emitter, from, time) {
                // The cone's samples all land on the near side.
                Some((_, center, _)) if (surface.point - center).dot(interaction.view) < 0.0 => 0.0,
                Some((cone, ..)) => cone.solid_angle().recip(),
                None => self.ellipsoid_pdf(
                    surface.holder,
                    time,
                    from,
                    surface.point,
                    surface.geometric_normal,
                ),
            },
            Form::Block(_) => 0.0,
        };
        Some(sampler.probability(index))
            .filter(|&chance| chance > 0.0)
            .map_or(0.0, |chance| chance * density)
    }

    fn moved(&self, emitter: &Emitter, time: f32) -> Patch {
        triangle_patch(self.world(), emitter.holder, emitter.primitive, time)
    }

    #[inline(always)]
    fn on_patch(
        &self,
        emitter: &Emitter,
        patch: &Patch,
        (along, pdf): (Vec2, f32),
        from: Point,
        path: &PathState,
    ) -> Option<LightSample> {
        let shape = ShapeSample { point: patch.at(along), normal: patch.normal, pdf };
        self.on_geometry(emitter.holder, &shape, from, path, || {
            Hit::on_triangle(emitter.holder, emitter.primitive, along)
        })
    }

    /// The cone of a round sphere that is seen from outside, its centre and its radius.
    #[inline(always)]
    fn cone(&self, emitter: &Emitter, from: Point, time: f32) -> Option<(Cone, Point, f32)> {
        let (center, radius) = match emitter.form {
            Form::Sphere(Some(ball)) => ball,
            _ => self.world().ball(emitter.holder, time)?,
        };
        Cone::new(center - from, radius).map(|cone| (cone, center, radius))
    }

    fn sphere_shape(&self, holder: u32) -> Option<&scene_core::geometry::Sphere> {
        match self.setup.contents.view.holder(holder as usize).shape()? {
            Shape::Sphere(sphere) => Some(sphere),
            _ => None,
        }
    }

    #[inline(always)]
    fn on_sphere(
        &self,
        emitter: &Emitter,
        from: Point,
        random: Vec2,
        path: &PathState,
    ) -> Option<LightSample> {
        let (world, holder) = (self.world(), emitter.holder);
        let Some((cone, center, radius)) = self.cone(emitter, from, path.time()) else {
            return self.on_ellipsoid(holder, from, random, path);
        };
        // With plain `Vec3` the compiler leaves stray bits in spare lanes, which are slow as denormals.
        let direction = Vec3A::from(cone.sample(random));
        // For a tiny sphere the rounding of one rejection can exceed the radius, so there are two.
        // The clamp keeps the point on the near side.
        let aside = Vec3A::from(from - center).reject_from_normalized(direction);
        let aside = aside.reject_from_normalized(direction);
        let depth = (radius * radius - aside.length_squared()).max(1e-6 * radius * radius).sqrt();
        let outward = (aside - direction * depth).normalize();
        let (point, normal) = (center + Vec3::from(outward * radius), Vec3::from(outward));
        let shape = ShapeSample { point, normal, pdf: cone.solid_angle().recip() };
        self.on_geometry(holder, &shape, from, path, || {
            let linear = world.object_to_world(holder, path.time()).linear();
            Hit::on_sphere(holder, linear.transpose_mul_vec3(normal).normalize())
        })
    }

    #[inline(never)]
    fn on_ellipsoid(
        &self,
        holder: u32,
        from: Point,
        random: Vec2,
        path: &PathState,
    ) -> Option<LightSample> {
        let hit = Hit::on_sphere(holder, around(Vec3::Y, 2.0 * random.x, random.y));
        let surface = self.world().surface(&hit, path.time());
        let (point, normal) = (surface.point, surface.geometric_normal);
        let pdf = self.ellipsoid_pdf(holder, path.time(), from, point, normal);
        self.on_geometry(holder, &ShapeSample { point, normal, pdf }, from, path, || hit)
    }

    /// The density per solid angle of a point drawn evenly from a sphere in its own space.
    fn ellipsoid_pdf(
        &self,
        holder: u32,
        time: f32,
        from: Point,
        point: Point,
        normal: Vec3,
    ) -> f32 {
        let linear = self.world().object_to_world(holder, time).linear();
        let stretch = linear.determinant().abs() / linear.transpose_mul_vec3(normal).length();
        let radius = self.sphere_shape(holder).map_or(1.0, |sphere| sphere.radius());
        point.distance(from).powi(3)
            / (4.0 * PI * radius * radius * stretch * normal.dot(point - from).abs())
    }

    #[inline(always)]
    fn on_geometry(
        &self,
        holder: u32,
        shape: &ShapeSample,
        from: Point,
        path: &PathState,
        hit: impl FnOnce() -> Hit,
    ) -> Option<LightSample> {
        let (direction, distance) = Vec3A::from(shape.point - from).normalize_and_length();
        let direction = Vec3::from(direction);
        let material = self.material(holder);
        let is_front = shape.normal.dot(direction) < 0.0;
        if !(shape.pdf.is_finite() && (is_front || material.emits_behind())) {
            return None;
        }
        let radiance = match material.traits.has_constant_emission() {
            true => material.traits.emission(),
            false => {
                let surface = self.world().surface(&hit(), path.time());
                self.emission(&SurfaceInteraction::new(surface, -direction, distance), path)
            }
        };
        let end =
            ShadowEnd::At(lift(shape.point, if is_front { shape.normal } else { -shape.normal }));
        Some(LightSample { holder, direction, radiance, pdf: shape.pdf, is_hittable: true, end })
    }

    #[inline(never)]
    fn emission(&self, interaction: &SurfaceInteraction, path: &PathState) -> Color {
        let path = PathState { kind: RayKind::Emission, depth: path.depth + 1, ..*path };
        self.with_scratch(|scratch| {
            self.shade(interaction, &path, scratch);
            scratch.lobes.emitted()
        })
    }

    fn on_block(
        &self,
        holder: u32,
        block: &LightBlock,
        from: Point,
        random: Vec2,
        path: &PathState,
    ) -> Option<LightSample> {
        let path = PathState { kind: RayKind::Emission, ..*path };
        let sample =
            self.ask_light(holder, block, from, &path, |query| block.light.sample(query, random))?;
        let end = match sample.distance() {
            _ if !block.casts_shadows => ShadowEnd::None,
            f32::INFINITY => ShadowEnd::Infinity,
            distance => ShadowEnd::At(from + sample.direction() * distance),
        };
        let is_hittable = block.casts_shadows && !sample.is_delta();
        Some(LightSample {
            holder,
            direction: sample.direction(),
            radiance: sample.radiance(),
            pdf: sample.pdf(),
            is_hittable,
            end,
        })
    }

    /// Runs a light block's code, and lets through only a sound answer.
    #[inline(always)]
    pub(super) fn ask_light(
        &self,
        holder: u32,
        block: &LightBlock,
        from: Point,
        path: &PathState,
        ask: impl FnOnce(&LightQuery) -> ShadeResult<Option<scene_core::LightSample>>,
    ) -> Option<scene_core::LightSample> {
        let sample = self.run_light(holder, block, from, path, ask)??;
        let numbers = sample.direction().element_sum() + sample.radiance().average() + sample.pdf();
        if numbers.is_finite() && sample.distance() >= 0.0 {
            return Some(sample);
        }
        let message = "gave NaN or an infinite number";
        self.report(path.camera.pixel, block.light.instance(), FaultKind::NotFinite, message);
        None
    }

    /// `None` if the block fails, or is not there at the path's time.
    #[inline(always)]
    pub(super) fn run_light<T>(
        &self,
        holder: u32,
        block: &LightBlock,
        from: Point,
        path: &PathState,
        ask: impl FnOnce(&LightQuery) -> ShadeResult<T>,
    ) -> Option<T> {
        let moved;
        let to_world = match &block.to_world {
            Some(to_world) => to_world,
            None => {
                let (holder, time) =
                    (self.setup.contents.view.holder(holder as usize), path.time());
                moved = holder.lifetime().contains(time).then(|| holder.transform_at(time))?;
                &moved
            }
        };
        self.light_memo.clear();
        let (host, mut head) =
            (LightHost { context: self, to_world, path }, Head::new(from, Vec3::Z, Vec2::ZERO));
        head.time = self.seconds(path);
        let state = State::new(head.with_watching(self.is_watched), &host);
        let query = LightQuery::new(&state, to_world).with_camera_ray(path.kind == RayKind::Camera);
        state.guard(block.light.instance(), || ask(&query)).ok()
    }
}
