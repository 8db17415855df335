//! Picking a point on each form of emitter, and the density of having picked one that a ray met.

use std::f32::consts::PI;
use std::ops::Range;

use scene_core::geometry::Shape;
use scene_core::glam::Vec3A;
use scene_core::{
    Color, FaultKind, Head, LightQuery, LightSample, Point, Ray, RayKind, ShadeResult, State, Vec2,
    Vec3,
};

use super::host::LampHost;
use super::{Candidate, Origin, Path, Shadow, Tracer, Visit, mis_weight};
use crate::lights::{Emitter, Form, Lamp, Patch, Receiver, triangle_patch};
use crate::sampling::{Cone, around};
use crate::world::{Hit, lift};

/// A point on geometry that emits.
struct Spot {
    point: Point,
    /// To the front.
    normal: Vec3,
    pdf: f32,
}

impl Tracer<'_> {
    /// A point on one of the emitters of `group`, with its density given that group.
    #[inline(always)]
    pub(super) fn candidate(
        &self,
        group: usize,
        receiver: &Receiver,
        choice: f32,
        random: Vec2,
        path: &Path,
    ) -> Option<Candidate> {
        let (contents, from) = (self.setup.contents, receiver.point);
        let (emitter, probability) = contents.lights.tree.pick(group, receiver, choice)?;
        let emitter = &contents.lights.emitters[emitter as usize];
        let mut candidate = match &emitter.form {
            Form::Patch(patch) => self.on_patch(emitter, patch, from, random, path),
            Form::Lamp(lamp) => self.on_lamp(emitter.holder, lamp, from, random, path),
            Form::MovingTriangle | Form::Sphere(None)
                if !contents.world.is_alive(emitter.holder, path.moment) =>
            {
                None
            }
            Form::MovingTriangle => {
                self.on_patch(emitter, &self.moved(emitter, path.moment), from, random, path)
            }
            Form::Sphere(_) => self.on_sphere(emitter, from, random, path),
        }?;
        candidate.pdf *= probability;
        (candidate.pdf > 0.0 && !candidate.radiance.is_black()).then_some(candidate)
    }

    /// The density with which sampling lights from `origin` gives the point of `visit`.
    pub(super) fn surface_pdf(&self, origin: &Origin, visit: &Visit, moment: f32) -> f32 {
        let (lights, surface, from) =
            (&self.setup.contents.lights, &visit.surface, origin.receiver.point);
        let Some(index) = lights.emitter_at(surface.holder, surface.primitive) else { return 0.0 };
        if !visit.is_front && !self.setup.contents.materials.of(surface.holder).emits_behind() {
            return 0.0;
        }
        let emitter = &lights.emitters[index as usize];
        let density = match &emitter.form {
            Form::Patch(patch) => patch.pdf(from, surface.point),
            Form::MovingTriangle => self.moved(emitter, moment).pdf(from, surface.point),
            Form::Sphere(_) => match self.cone(emitter, from, moment) {
                // The cone's samples all land on the near side.
                Some((_, center, _)) if (surface.point - center).dot(visit.view) < 0.0 => 0.0,
                Some((cone, ..)) => cone.solid_angle().recip(),
                None => self.ellipsoid_pdf(
                    surface.holder,
                    moment,
                    from,
                    surface.point,
                    surface.geometric_normal,
                ),
            },
            Form::Lamp(_) => 0.0,
        };
        Some(self.chance_of(index, origin))
            .filter(|&chance| chance > 0.0)
            .map_or(0.0, |chance| chance * density)
    }

    /// The light of the light blocks that `ray` meets within `span`, weighted against sampling them.
    pub(super) fn lamps_along(
        &self,
        ray: &Ray,
        span: Range<f32>,
        path: &Path,
        origin: Option<&Origin>,
    ) -> Color {
        let (lights, mut sum) = (&self.setup.contents.lights, Color::BLACK);
        let mut visit = |index: u32| {
            let Emitter { holder, form: Form::Lamp(lamp), .. } = &lights.emitters[index as usize]
            else {
                return;
            };
            // A ray that something stops cannot find a light that nothing stops, so sampling has it all.
            if origin.is_some() && !lamp.casts_shadows {
                return;
            }
            let met = self.ask_lamp(*holder, lamp, ray.origin, path, |query| {
                lamp.light.hit(query, ray.direction)
            });
            let Some(met) = met.filter(|met| span.contains(&met.distance().min(f32::MAX))) else {
                return;
            };
            let weight = origin.map_or(1.0, |origin| {
                mis_weight(origin.pdf, met.pdf() * self.chance_of(index, origin))
            });
            sum += met.radiance() * weight;
        };
        if lights.tree.has_hittable() {
            lights.tree.along(ray, span.end, &mut visit);
        }
        if span.end == f32::INFINITY {
            lights.far.iter().copied().for_each(visit);
        }
        sum
    }

    /// A group of lights, its probability, and a number to use in place of `random`.
    #[inline(always)]
    pub(super) fn pick_group(&self, origin: &Origin, random: f32) -> Option<(usize, f32, f32)> {
        let tree = &self.setup.contents.lights.tree;
        match origin.groups {
            _ if tree.groups() == 1 => Some((0, 1.0, random)),
            Some(groups) => groups.pick(random),
            None => tree.guess_groups(&origin.receiver).pick(random),
        }
    }

    fn chance_of(&self, emitter: u32, origin: &Origin) -> f32 {
        let tree = &self.setup.contents.lights.tree;
        let Some((group, within)) = tree.locate(emitter, &origin.receiver) else { return 0.0 };
        match origin.groups {
            _ if tree.groups() == 1 => within,
            Some(groups) => groups.probability(group) * within,
            None => tree.guess_groups(&origin.receiver).probability(group) * within,
        }
    }

    fn moved(&self, emitter: &Emitter, moment: f32) -> Patch {
        triangle_patch(&self.setup.contents.world, emitter.holder, emitter.primitive, moment)
    }

    #[inline(always)]
    fn on_patch(
        &self,
        emitter: &Emitter,
        patch: &Patch,
        from: Point,
        random: Vec2,
        path: &Path,
    ) -> Option<Candidate> {
        let (along, pdf) = patch.sample(from, random);
        let spot = Spot { point: patch.at(along), normal: patch.normal, pdf };
        self.on_geometry(emitter.holder, &spot, from, path, || {
            Hit::on_triangle(emitter.holder, emitter.primitive, along)
        })
    }

    /// The cone of a round sphere that is seen from outside, its centre and its radius.
    #[inline(always)]
    fn cone(&self, emitter: &Emitter, from: Point, moment: f32) -> Option<(Cone, Point, f32)> {
        let (center, radius) = match emitter.form {
            Form::Sphere(Some(ball)) => ball,
            _ => self.setup.contents.world.ball(emitter.holder, moment)?,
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
        path: &Path,
    ) -> Option<Candidate> {
        let (world, holder) = (&self.setup.contents.world, emitter.holder);
        let Some((cone, center, radius)) = self.cone(emitter, from, path.moment) else {
            return self.on_ellipsoid(holder, from, random, path);
        };
        // With plain `Vec3` the compiler leaves stray bits in spare lanes, which are slow as denormals.
        let direction = Vec3A::from(cone.sample(random));
        // For a speck of a sphere, the first rejection leaves more than its radius along the ray, and
        // rounding may take the ray past it. The point must still be on the near side.
        let aside = Vec3A::from(from - center).reject_from_normalized(direction);
        let aside = aside.reject_from_normalized(direction);
        let depth = (radius * radius - aside.length_squared()).max(1e-6 * radius * radius).sqrt();
        let outward = (aside - direction * depth).normalize();
        let (point, normal) = (center + Vec3::from(outward * radius), Vec3::from(outward));
        let spot = Spot { point, normal, pdf: cone.solid_angle().recip() };
        self.on_geometry(holder, &spot, from, path, || {
            let linear = world.object_to_world(holder, path.moment).linear();
            Hit::on_sphere(holder, linear.transpose_mul_vec3(normal).normalize())
        })
    }

    #[inline(never)]
    fn on_ellipsoid(
        &self,
        holder: u32,
        from: Point,
        random: Vec2,
        path: &Path,
    ) -> Option<Candidate> {
        let hit = Hit::on_sphere(holder, around(Vec3::Y, 2.0 * random.x, random.y));
        let surface = self.setup.contents.world.surface(&hit, path.moment);
        let (point, normal) = (surface.point, surface.geometric_normal);
        let pdf = self.ellipsoid_pdf(holder, path.moment, from, point, normal);
        self.on_geometry(holder, &Spot { point, normal, pdf }, from, path, || hit)
    }

    /// The density per solid angle of a point drawn evenly from a sphere in its own space.
    fn ellipsoid_pdf(
        &self,
        holder: u32,
        moment: f32,
        from: Point,
        point: Point,
        normal: Vec3,
    ) -> f32 {
        let linear = self.setup.contents.world.object_to_world(holder, moment).linear();
        let stretch = linear.determinant().abs() / linear.transpose_mul_vec3(normal).length();
        let radius = self.sphere_shape(holder).map_or(1.0, |sphere| sphere.radius());
        point.distance(from).powi(3)
            / (4.0 * PI * radius * radius * stretch * normal.dot(point - from).abs())
    }

    #[inline(always)]
    fn on_geometry(
        &self,
        holder: u32,
        spot: &Spot,
        from: Point,
        path: &Path,
        hit: impl FnOnce() -> Hit,
    ) -> Option<Candidate> {
        let (direction, distance) = Vec3A::from(spot.point - from).normalize_and_length();
        let direction = Vec3::from(direction);
        let finish = self.setup.contents.materials.of(holder);
        let is_front = spot.normal.dot(direction) < 0.0;
        if !(spot.pdf.is_finite() && (is_front || finish.emits_behind())) {
            return None;
        }
        let radiance = match finish.traits.has_constant_emission() {
            true => finish.traits.emission(),
            false => {
                let surface = self.setup.contents.world.surface(&hit(), path.moment);
                self.emission(&Visit::new(surface, -direction, distance), path)
            }
        };
        let shadow =
            Shadow::To(lift(spot.point, if is_front { spot.normal } else { -spot.normal }));
        Some(Candidate { direction, radiance, pdf: spot.pdf, is_hittable: true, shadow })
    }

    #[inline(never)]
    fn emission(&self, visit: &Visit, path: &Path) -> Color {
        let path = Path { kind: RayKind::Emission, depth: path.depth + 1, ..*path };
        self.with_scratch(|scratch| {
            self.shade(visit, &path, scratch);
            scratch.lobes.emitted()
        })
    }

    fn on_lamp(
        &self,
        holder: u32,
        lamp: &Lamp,
        from: Point,
        random: Vec2,
        path: &Path,
    ) -> Option<Candidate> {
        let path = Path { kind: RayKind::Emission, ..*path };
        let sample =
            self.ask_lamp(holder, lamp, from, &path, |query| lamp.light.sample(query, random))?;
        let shadow = match sample.distance() {
            _ if !lamp.casts_shadows => Shadow::None,
            f32::INFINITY => Shadow::Endless,
            distance => Shadow::To(from + sample.direction() * distance),
        };
        let is_hittable = lamp.casts_shadows && !sample.is_delta();
        Some(Candidate {
            direction: sample.direction(),
            radiance: sample.radiance(),
            pdf: sample.pdf(),
            is_hittable,
            shadow,
        })
    }

    /// Runs a light block's code, and lets through only a sound answer.
    #[inline(always)]
    fn ask_lamp(
        &self,
        holder: u32,
        lamp: &Lamp,
        from: Point,
        path: &Path,
        ask: impl FnOnce(&LightQuery) -> ShadeResult<Option<LightSample>>,
    ) -> Option<LightSample> {
        let moved;
        let to_world = match &lamp.to_world {
            Some(to_world) => to_world,
            None => {
                let (holder, moment) =
                    (self.setup.contents.view.holder(holder as usize), path.moment);
                moved = holder.lifetime().contains(moment).then(|| holder.transform_at(moment))?;
                &moved
            }
        };
        self.lamp_memo.clear();
        let (host, mut head) =
            (LampHost { tracer: self, to_world, path }, Head::new(from, Vec3::Z, Vec2::ZERO));
        head.time = self.seconds(path);
        let state = State::new(head, &host);
        let query = LightQuery::new(&state, to_world).with_camera_ray(path.kind == RayKind::Camera);
        let sample = state.guard(lamp.light.instance(), || ask(&query)).ok()??;
        let numbers = sample.direction().element_sum() + sample.radiance().average() + sample.pdf();
        if numbers.is_finite() && sample.distance() >= 0.0 {
            return Some(sample);
        }
        self.report(
            path,
            lamp.light.instance(),
            FaultKind::NotFinite,
            "gave NaN or an infinite number",
        );
        None
    }
}
