//! The light that rays meet at surfaces, and the BSDFs there. Shaders take one point at a time.

use lobes::{Glossy, SurfaceBsdf};
use scene_core::{Color, RayKind, Vec2};

use super::geometry::SortedRays;
use super::ray_queue::RayQueue;
use super::training::TrainingLog;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::Wave;
use crate::integrator::context::Scratch;
use crate::integrator::emitted::Emitted;
use crate::integrator::interaction::{Coincidence, Flight, SurfaceInteraction};
use crate::integrator::path::{DIFFUSE_ROUGHNESS, PathState};
use crate::integrator::result::SampleResults;
use crate::integrator::shade::Passage;
use crate::materials::MaterialRecord;
use crate::world::{Closest, Hit};

/// Glass that sends less than this one way is not split in two.
const LEAST_SPLIT_ALBEDO: f32 = 1e-3;

pub(super) struct SurfaceStage<'s, 'w, 'a> {
    pub wave: &'s Wave<'w, 'a>,
    pub rays: &'s mut RayQueue,
    hits: &'s [Closest],
    pub sorted: &'s mut SortedRays,
    pub vertices: &'s mut VertexQueue,
    pub results: &'s mut SampleResults,
    pub log: &'s mut TrainingLog,
}

/// Leaves in `rays` the throughput and the distance with which each path comes to its vertex.
pub(super) fn shade(
    wave: &Wave,
    (rays, hits): (&mut RayQueue, &[Closest]),
    sorted: &mut SortedRays,
    vertices: &mut VertexQueue,
    results: &mut SampleResults,
    log: &mut TrainingLog,
) {
    vertices.glossy.clear();
    let mut stage = SurfaceStage { wave, rays, hits, sorted, vertices, results, log };
    stage.meet_unshaded();
    wave.context.with_scratch(|scratch| {
        let [shaded, unusual] = [stage.sorted.shaded.len(), stage.sorted.unusual.len()];
        for at in 0..shaded + unusual + stage.sorted.immersed.len() {
            let (ray, interaction) = match at.checked_sub(shaded) {
                None => (
                    stage.sorted.shaded.get(at),
                    stage.usual_interaction(stage.sorted.shaded.get(at)),
                ),
                Some(at) => {
                    let SortedRays { unusual: list, immersed, .. } = &stage.sorted;
                    let ray = if at < unusual { list.get(at) } else { immersed.get(at - unusual) };
                    if hits[ray].hit.is_none() {
                        stage.escape(ray, stage.flight(ray), stage.rays.path(wave, ray));
                        continue;
                    }
                    (ray, stage.unusual_interaction(ray))
                }
            };
            stage.meet(ray, interaction, scratch);
        }
    });
    let order = &mut vertices.columns.order;
    order.clear();
    [&sorted.lambertian, &sorted.glossy, &sorted.general, &sorted.collided]
        .into_iter()
        .for_each(|list| order.append(list));
}

/// Names the blocks whose own BSDFs went wrong at these vertices.
pub(super) fn report_faults(
    wave: &Wave,
    rays: &RayQueue,
    vertices: &VertexQueue,
    sorted: &SortedRays,
) {
    for (vertex, bsdf) in sorted.general.iter().zip(&vertices.general) {
        if let Some(fault) = bsdf.fault() {
            wave.context.report_bsdf(
                fault,
                vertices.coords[vertex].holder,
                rays.path(wave, vertex).camera.pixel,
            );
        }
    }
}

impl<'s, 'a> SurfaceStage<'s, '_, 'a> {
    #[inline(always)]
    fn hit(&self, ray: usize) -> &'s Hit {
        self.hits[ray].hit.as_ref().expect("it was sorted as a hit")
    }

    #[inline(always)]
    fn flight(&self, ray: usize) -> Flight {
        Flight::new(self.rays.ray(ray), self.rays.columns.face_rank[ray] as u8)
            .with_reach(self.rays.reach(ray))
    }

    /// At the point that the columns hold.
    #[inline(always)]
    fn usual_interaction(&self, ray: usize) -> SurfaceInteraction<'a> {
        let (columns, hit, [u, v]) = (&*self.vertices.columns, self.hit(ray), &self.sorted.uv);
        let (is_front, normal) =
            (columns.flags[ray] & vertex_flag::FRONT != 0, columns.normal.get(ray));
        let turn = if columns.flags[ray] & vertex_flag::TURNED != 0 { -1.0 } else { 1.0 };
        let normals = [columns.face.get(ray) * if is_front { 1.0 } else { -1.0 }, normal * turn];
        let (place, time) =
            ((columns.point.get(ray), Vec2::new(u[ray], v[ray])), self.rays.time(self.wave, ray));
        SurfaceInteraction {
            surface: self.wave.context.world().usual_surface(
                hit,
                time,
                place,
                normals,
                columns.clearance[ray],
            ),
            view: -self.rays.columns.direction.get(ray),
            distance: hit.distance,
            segment_length: hit.distance,
            is_front,
            normal,
            coincidence: Coincidence::default(),
        }
    }

    #[inline(always)]
    fn unusual_interaction(&self, ray: usize) -> SurfaceInteraction<'a> {
        self.wave.context.interaction(
            &self.flight(ray),
            self.hit(ray),
            &self.rays.path(self.wave, ray),
        )
    }

    #[inline(always)]
    fn add_light(&mut self, ray: usize, path: &PathState, Emitted { holder, light, .. }: Emitted) {
        let (context, sample) = (self.wave.context, self.rays.columns.sample[ray] as usize);
        self.results.add(sample, path.depth, path.throughput * light, || {
            (context.material(holder).lighting.group, path.history.first)
        });
        self.log.note(ray, |segment| segment.emitted += segment.carried * light);
    }

    #[inline(always)]
    fn add_lights_on_the_way(
        &mut self,
        ray: usize,
        flight: &Flight,
        end: Option<&SurfaceInteraction>,
        path: &PathState,
    ) {
        let context = self.wave.context;
        if context.setup.contents.lights.tree.has_hittable() {
            let previous = self.rays.previous(self.wave, ray);
            context.block_emission(flight, end, (path, previous.as_ref()), &mut |emitted| {
                self.add_light(ray, path, context.dimmed(emitted, flight, path));
            });
        }
    }

    /// As [`Self::meet`], for all the rays that need no shader.
    fn meet_unshaded(&mut self) {
        if self.wave.context.setup.contents.lights.tree.has_hittable() {
            for at in 0..self.sorted.escaped.len() {
                let ray = self.sorted.escaped.get(at);
                self.add_lights_on_the_way(
                    ray,
                    &self.flight(ray),
                    None,
                    &self.rays.path(self.wave, ray),
                );
            }
            for at in 0..self.sorted.unshaded.len() {
                let ray = self.sorted.unshaded.get(at);
                let (end, path) = (self.usual_interaction(ray), self.rays.path(self.wave, ray));
                self.add_lights_on_the_way(ray, &self.flight(ray), Some(&end), &path);
            }
        }
        for ray in self.sorted.unshaded.iter() {
            let distance = self.hit(ray).distance;
            self.rays.columns.travelled[ray] += distance;
            self.log.note(ray, |segment| segment.distance = distance);
            if self.rays.depth == 0 {
                self.results.cover(self.rays.columns.sample[ray], self.hit(ray).holder);
            }
        }
        for at in 0..self.sorted.tabulated.len() {
            let ray = self.sorted.tabulated.get(at);
            let cosine =
                -self.vertices.columns.normal.get(ray).dot(self.rays.columns.direction.get(ray));
            if let Some(table) = self.wave.context.material(self.hit(ray).holder).glossy() {
                self.add_glossy(ray, table.at(cosine));
            }
        }
    }

    /// Follows a ray from its first surface, through what is transparent, to where it scatters.
    #[inline(always)]
    fn meet(&mut self, ray: usize, mut interaction: SurfaceInteraction<'a>, scratch: &mut Scratch) {
        let (context, sample) = (self.wave.context, self.rays.columns.sample[ray] as usize);
        let (mut path, mut flight) = (self.rays.path(self.wave, ray), self.flight(ray));
        loop {
            // Add the lights on the way.
            self.log.note(ray, |segment| segment.distance = interaction.distance);
            self.add_lights_on_the_way(ray, &flight, Some(&interaction), &path);

            // Go through the media, which may scatter the ray first.
            if context.may_be_in_medium(path.history.inside)
                && !self.travel(ray, (&mut flight, Some(&mut interaction)), &mut path)
            {
                return;
            }

            // Pass by a surface that is hidden or false, or through one if chance has it so.
            let &MaterialRecord { is_plain, cost, .. } =
                context.material(interaction.surface.holder);
            let is_hidden = !is_plain && self.passes_by(ray, &mut flight, &interaction, &mut path);
            if !is_hidden {
                context.shade(&interaction, &path, scratch);
                self.results.list[sample].cost += cost;
                self.log.note(ray, |segment| segment.cost += cost);
            }
            if is_hidden
                || !is_plain && context.meet_body(&interaction, &mut path, &mut scratch.lobes)
            {
                if !flight.skip(&interaction) {
                    return;
                }
            } else {
                let passage =
                    self.passage(ray, (&flight, &interaction), (&path, is_plain), scratch);
                let (weight, is_stopped) = match passage {
                    Passage::Stopped(1.0) => {
                        return self.stop(ray, &mut interaction, &mut path, scratch);
                    }
                    Passage::Stopped(weight) => (Color::grey(weight), true),
                    Passage::Through(weight) => (weight, false),
                };
                path.throughput *= weight;
                self.rays.columns.throughput.set(ray, path.throughput);
                self.log.note(ray, |segment| segment.carried *= weight);
                if is_stopped {
                    return self.stop(ray, &mut interaction, &mut path, scratch);
                }
                context.pass_face(&interaction, &mut path);
                if weight.is_black() || !flight.cross(&interaction) {
                    return;
                }
            }
            context.rays.update(|rays| rays + 1);
            self.results.list[sample].cost += 1.0;
            self.log.note(ray, |segment| segment.cost += 1.0);
            match context.world().intersect(&flight.segment(path.time())) {
                Some(hit) => interaction = context.interaction(&flight, &hit, &path),
                None => return self.escape(ray, flight, path),
            }
        }
    }

    /// Handles a ray that meets no more surfaces.
    #[inline(never)]
    fn escape(&mut self, ray: usize, mut flight: Flight, mut path: PathState) {
        self.add_lights_on_the_way(ray, &flight, None, &path);
        self.log.note(ray, |segment| segment.distance = f32::INFINITY);
        if !self.wave.context.may_be_in_medium(path.history.inside)
            || self.travel(ray, (&mut flight, None), &mut path)
        {
            self.sorted.escaped.offer(ray, flight.seeks_lights || path.history.sees_background);
        }
    }

    /// Makes the vertex of a ray that stops at a surface.
    #[inline(always)]
    fn stop(
        &mut self,
        ray: usize,
        interaction: &mut SurfaceInteraction<'a>,
        path: &mut PathState,
        scratch: &mut Scratch,
    ) {
        if scratch.lobes.has_subsurface() {
            self.sample_subsurface(ray, interaction, path, scratch);
        }
        if self.wave.context.setup.has_bodies {
            self.rays.columns.history[ray] = path.history;
        }
        self.add_vertex(ray, interaction, path, scratch);
    }

    #[inline(never)]
    fn passes_by(
        &mut self,
        ray: usize,
        flight: &mut Flight,
        interaction: &SurfaceInteraction<'a>,
        path: &mut PathState,
    ) -> bool {
        let (context, previous) = (self.wave.context, self.rays.previous(self.wave, ray));
        let is_hidden =
            context.passes_by(flight, interaction, (path, previous.as_ref()), &mut |emitted| {
                self.add_light(ray, path, emitted);
            });
        if is_hidden {
            context.pass_face(interaction, path);
        }
        is_hidden
    }

    /// Adds what a surface that was just shaded emits, and decides whether the ray stops there.
    #[inline(always)]
    fn passage(
        &mut self,
        ray: usize,
        place @ (flight, interaction): (&Flight, &SurfaceInteraction<'a>),
        (path, is_plain): (&PathState, bool),
        scratch: &mut Scratch,
    ) -> Passage {
        let (context, sample) = (self.wave.context, self.rays.columns.sample[ray] as usize);
        if !is_plain && context.meet_matte(place, path, scratch, &mut self.results.recorder(sample))
        {
            return Passage::Through(scratch.passed);
        }
        let lobes = &scratch.lobes;
        if !(lobes.emitted() + lobes.shown()).is_black() {
            let previous = self.rays.previous(self.wave, ray);
            self.add_light(
                ray,
                path,
                context.surface_emission(place, lobes, (path, previous.as_ref())),
            );
        }
        if path.kind == RayKind::Camera {
            context.cover(interaction, path, scratch, &mut self.results.recorder(sample));
        }
        if path.wants_features {
            context.note_normal(flight, interaction, lobes, path, &mut self.results.list[sample]);
        }
        scratch.passage(path, flight.crossings)
    }

    /// Makes the BSDF, and keeps it in the simplest form that it has.
    #[inline(always)]
    fn add_vertex(
        &mut self,
        ray: usize,
        interaction: &SurfaceInteraction,
        path: &PathState,
        scratch: &Scratch,
    ) {
        let context = self.wave.context;
        let goes_on = !scratch.lobes.is_empty() && context.rays_left(path) > 0;
        if !(goes_on || path.wants_features) {
            return;
        }
        self.set_place(ray, interaction);
        let (VertexQueue { columns, general, .. }, spare) =
            (&mut *self.vertices, self.sorted.general.len());
        if spare == general.len() {
            general.resize_with((2 * spare).max(16), SurfaceBsdf::new);
        }
        let bsdf = &mut general[spare];
        context.prepare_bsdf(interaction, &scratch.lobes, bsdf);
        if path.wants_features {
            let tint = path.throughput * self.rays.columns.eta_scale[ray];
            self.results.list[self.rays.columns.sample[ray] as usize].add_albedo(
                tint,
                &scratch.lobes,
                bsdf,
                goes_on,
            );
        }
        if !goes_on || bsdf.is_empty() {
            if let Some(fault) = bsdf.fault() {
                context.report_bsdf(fault, interaction.surface.holder, path.camera.pixel);
            }
            return;
        }
        if let Some(glossy) = bsdf.as_glossy(interaction.normal) {
            return self.add_glossy(ray, glossy);
        }
        let is_lambertian = bsdf.is_lambertian(interaction.normal);
        let glass = bsdf
            .glass_albedos()
            .filter(|ways| ways.iter().all(|way| way.average() > LEAST_SPLIT_ALBEDO));
        let [coat_albedo, albedo] = glass.unwrap_or([Color::BLACK, bsdf.albedo()]);
        columns.albedo.set(ray, albedo);
        columns.coat_albedo[ray] = coat_albedo.average();
        (columns.bsdf[ray], columns.smooth_share[ray]) = (spare as u32, bsdf.smooth_share());
        columns.flags[ray] |= (u32::from(!is_lambertian) * vertex_flag::GENERAL)
            | (u32::from(glass.is_some()) * vertex_flag::COATED)
            | (u32::from(bsdf.has_smooth()) * vertex_flag::SMOOTH)
            | (u32::from(bsdf.has_smooth_transmission()) * vertex_flag::SMOOTH_TRANSMISSION)
            | (u32::from(bsdf.is_opaque()) * vertex_flag::OPAQUE)
            | (u32::from(bsdf.roughness() < DIFFUSE_ROUGHNESS) * vertex_flag::NARROW);
        self.sorted.lambertian.offer(ray, is_lambertian);
        self.sorted.general.offer(ray, !is_lambertian);
    }

    /// Fills the columns that say where a vertex is.
    #[inline(always)]
    fn set_place(&mut self, ray: usize, interaction: &SurfaceInteraction) {
        let (columns, surface) = (&mut *self.vertices.columns, &interaction.surface);
        columns.point.set(ray, surface.point);
        columns.normal.set(ray, interaction.normal);
        columns
            .face
            .set(ray, surface.geometric_normal * if interaction.is_front { 1.0 } else { -1.0 });
        columns.clearance[ray] = surface.clearance;
        columns.flags[ray] = (u32::from(interaction.is_front) * vertex_flag::FRONT)
            | (u32::from(self.wave.context.material(surface.holder).fits_normals)
                * vertex_flag::FITS_NORMALS)
            | (u32::from(interaction.coincidence.is_touching) * vertex_flag::TOUCHING);
        self.vertices.coords[ray] = surface.coords();
        self.rays.columns.travelled[ray] += interaction.distance;
    }

    #[inline(always)]
    fn add_glossy(&mut self, ray: usize, glossy: Glossy) {
        let (columns, is_coated) =
            (&mut *self.vertices.columns, glossy.base_albedo.average() > 0.0);
        let is_smooth = is_coated | (glossy.alpha > 0.0);
        columns
            .albedo
            .set(ray, if is_coated { glossy.base_albedo } else { glossy.reflection_albedo });
        (columns.coat_albedo[ray], columns.smooth_share[ray]) =
            (glossy.reflection_albedo.average(), is_smooth.into());
        columns.flags[ray] = (columns.flags[ray] & vertex_flag::GEOMETRY)
            | (vertex_flag::GLOSSY | vertex_flag::OPAQUE)
            | (u32::from(is_smooth) * vertex_flag::SMOOTH)
            | (u32::from(is_coated) * vertex_flag::COATED)
            | (u32::from(glossy.alpha == 0.0) * vertex_flag::POLISHED)
            | (u32::from(!is_coated & (glossy.alpha < DIFFUSE_ROUGHNESS)) * vertex_flag::NARROW);
        columns.bsdf[ray] = self.vertices.glossy.len() as u32;
        self.vertices.glossy.push(glossy);
        self.sorted.glossy.offer(ray, true);
    }
}
