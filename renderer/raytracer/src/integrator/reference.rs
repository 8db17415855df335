//! The reference integrator: a path tracer with next-event estimation, one path at a time.
//!
//! It learns nothing and splits nothing, and each light is sampled by its own `sample`. Tests hold
//! the wavefront to it, and it follows the rays that shaders trace and that leave shadow catchers. Only
//! those have photons to merge with.

use scene_core::lobe::Lobes;
use scene_core::{Color, Ray, RayKind, Vec2, Vec3};

use super::bounce::Bounce;
use super::context::{Context, Scratch};
use super::emitted::Emitted;
use super::history::LobeShares;
use super::interaction::{Flight, SurfaceInteraction};
use super::normals::RaySpawner;
use super::path::{
    CameraSample, Caustic, DIFFUSE_ROUGHNESS, LONG_PATH, LONG_PATH_SURVIVAL, PathState,
    PreviousVertex, ROULETTE_DEPTH, ROULETTE_FLOOR, ROULETTE_GAIN, fork, power_heuristic,
};
use super::result::{Recorder, SampleResults};
use super::shade::Passage;
use crate::lighting::ray;
use crate::lights::{LightSampleContext, LightSampler};

/// A path that is being followed.
pub(super) struct Walk<'p, 'a> {
    pub flight: Flight,
    pub path: PathState<'p>,
    pub previous: Option<PreviousVertex<'a>>,
    /// What refraction has divided the throughput by.
    pub eta_scale: f32,
}

impl<'p> Walk<'p, '_> {
    pub fn new(flight: Flight, path: PathState<'p>) -> Self {
        Self { flight, path, previous: None, eta_scale: 1.0 }
    }
}

impl<'a> Context<'a> {
    /// Takes `samples` with the reference integrator.
    pub fn sample_one_by_one(&self, samples: &[CameraSample], results: &mut SampleResults) {
        results.restart(samples.len(), &self.setup);
        for (index, sample) in samples.iter().enumerate() {
            self.forget_bodies();
            let [film, lens] = [fork::FILM, fork::LENS].map(|it| sample.sampler.fork(it).pair());
            let (film, is_negative) = self.filtered(film);
            results.list[index].is_negative = is_negative;
            if let Some(flight) = self.camera_ray(sample, film, lens) {
                let mut path =
                    PathState::start(sample, self.setup.wants_features, self.camera_history());
                path.history.inside = self.bodies_around(flight.ray.origin, &path);
                self.follow_path(Walk::new(flight, path), &mut results.recorder(index));
            }
        }
    }

    /// Adds the light that comes back along the walk's ray.
    pub(super) fn follow_path(&self, mut walk: Walk<'_, 'a>, out: &mut Recorder) {
        self.with_scratch(|scratch| {
            loop {
                // Find the nearest surface.
                let Walk { flight, path, previous, eta_scale } = &mut walk;
                self.rays.update(|rays| rays + 1);
                let hit = self.world().intersect(&flight.segment(path.time()));
                let mut interaction = hit.map(|hit| self.interaction(flight, &hit, path));
                self.log(|journal| {
                    journal.ray(&flight.ray, path);
                    journal.hit(&self.setup.contents.view, interaction.as_ref());
                });

                // Add the lights on the way.
                self.block_emission(
                    flight,
                    interaction.as_ref(),
                    (path, previous.as_ref()),
                    &mut |it| {
                        self.add_emitted(
                            "a light on the way",
                            self.dimmed(it, flight, path),
                            path,
                            out,
                        );
                    },
                );

                // Go through the media, which may scatter the ray first.
                if self.may_be_in_medium(path.history.inside) {
                    let transit =
                        self.travel((flight, interaction.as_mut()), (path, *eta_scale), out);
                    previous.take_if(|_| transit.has_turned);
                    match transit.collision {
                        _ if transit.weight.is_black() => return,
                        Some(collision) => match self.scatter_in_medium(&mut walk, &collision, out)
                        {
                            true => continue,
                            false => return,
                        },
                        None => {}
                    }
                }

                // End the path if it leaves the scene.
                let so_far = (&*path, previous.as_ref());
                let mut add = |source, emitted| self.add_emitted(source, emitted, path, out);
                let Some(mut interaction) = interaction else {
                    if path.history.sees_background {
                        out.result.uncover(path.depth, path.throughput * *eta_scale);
                    } else if flight.seeks_lights {
                        self.infinite_emission(&flight.first, None, so_far, &mut |it| {
                            add("the sky", it)
                        });
                    }
                    return out.result.add_sky_albedo(path.throughput * *eta_scale, path);
                };

                // Pass by a surface that is hidden from the ray.
                if self.passes_by(flight, &interaction, so_far, &mut |it| add("a light beyond", it))
                {
                    self.pass_face(&interaction, path);
                    match flight.skip(&interaction) {
                        true => continue,
                        false => return,
                    }
                }

                // Run the surface's shaders, and add what it emits.
                self.shade(&interaction, path, scratch);
                if self.setup.has_bodies && self.meet_body(&interaction, path, &mut scratch.lobes) {
                    match flight.skip(&interaction) {
                        true => continue,
                        false => return,
                    }
                }
                self.log(|journal| journal.lobes(&scratch.lobes));
                let passage = if self.meet_matte((flight, &interaction), path, scratch, out) {
                    Passage::Through(scratch.passed)
                } else {
                    self.add_surface_emission(&walk, &interaction, &scratch.lobes, out);
                    let Walk { flight, path, .. } = &walk;
                    if path.kind == RayKind::Camera {
                        self.cover(&interaction, path, scratch, out);
                    }
                    if path.wants_features {
                        self.note_normal(flight, &interaction, &scratch.lobes, path, out.result);
                    }
                    scratch.passage(path, flight.crossings)
                };

                // Pass through, if the surface is transparent and chance has it so, or else scatter.
                let goes_on = match passage {
                    Passage::Through(weight) => {
                        walk.path.throughput *= weight;
                        self.pass_face(&interaction, &mut walk.path);
                        !weight.is_black() && walk.flight.cross(&interaction)
                    }
                    Passage::Stopped(weight) => {
                        walk.path.throughput *= weight;
                        if scratch.lobes.has_subsurface() {
                            let path = (&mut walk.path, walk.eta_scale);
                            let weight =
                                self.sample_subsurface(&mut interaction, path, scratch, out.result);
                            walk.path.throughput *= weight;
                        }
                        self.scatter(&mut walk, &interaction, scratch, out)
                    }
                };
                if !goes_on {
                    return;
                }
            }
        });
    }

    /// Takes direct light at a surface that was just shaded, and starts the next ray if there is one.
    pub(super) fn scatter(
        &self,
        Walk { flight, path, previous, eta_scale }: &mut Walk<'_, 'a>,
        interaction: &SurfaceInteraction,
        scratch: &mut Scratch,
        out: &mut Recorder,
    ) -> bool {
        // Make the BSDF, and end the path at the limit on depth.
        self.prepare_bsdf(interaction, &scratch.lobes, &mut scratch.bsdf);
        let Scratch { lobes, bsdf, .. } = &*scratch;
        let goes_on = !bsdf.is_empty() && self.rays_left(path) > 0;
        if path.wants_features {
            out.result.add_albedo(path.throughput * *eta_scale, lobes, bsdf, goes_on);
        }
        if !goes_on {
            return false;
        }
        path.travelled += interaction.distance;
        let holder = interaction.surface.holder;
        let spawner = RaySpawner::new(interaction, self.material(holder).fits_normals);
        let normal = if bsdf.has_smooth_transmission() { Vec3::ZERO } else { interaction.normal };
        let context = LightSampleContext { point: interaction.surface.point, normal };
        let lights = LightSampler { lights: &self.setup.contents.lights, context, learned: None };

        // Merge with photons.
        let cell_area = self.merge_on_surface((interaction, &spawner), bsdf, path, out);

        // Sample a light.
        if bsdf.has_smooth()
            && let Some((light, emitter, shares)) =
                self.sample_direct(interaction, scratch, &spawner, &lights, path)
        {
            let first = if path.depth == 0 { shares } else { path.history.first };
            let light = path.throughput * light;
            self.log(|journal| journal.light("a sampled light", light));
            out.add(path.depth + 1, light, (self.material(emitter).lighting.group, first));
        }

        // Sample the BSDF.
        let sampler = path.sampler.fork(fork::BSDF);
        let sample = bsdf.sample(sampler.number(), sampler.pair());
        if let Some(fault) = bsdf.fault() {
            self.report_bsdf(fault, holder, path.camera.pixel);
        }
        let Some(sample) = sample.filter(|it| interaction.is_open(bsdf, it.direction)) else {
            return false;
        };
        self.log(|journal| journal.scattered(&sample));
        let shares = self.lobe_shares(bsdf, interaction.normal, sample.direction, sample.is_delta);
        let pdf = if sample.is_delta { 0.0 } else { sample.pdf };
        let bounce = Bounce {
            holder,
            is_through: !spawner.is_above(sample.direction),
            shares,
            pdf,
            sampler,
        };
        let (history, of_lobe) = self.history_after(path, bounce);
        let (area, cosine) = (
            if sample.is_delta { 0.0 } else { cell_area },
            interaction.normal.dot(sample.direction),
        );
        let own =
            Caustic::new(path.reception(area, sample.weight * sample.pdf, sample.pdf, cosine));
        path.caustic = self
            .kept_receiver((interaction, bsdf), path, (sample.direction, sample.is_delta))
            .unwrap_or(own);
        path.throughput *= sample.weight * of_lobe;
        *eta_scale *= sample.eta * sample.eta;

        // Play Russian roulette.
        let weight = path.throughput.max_channel() * *eta_scale;
        let survival = match path.depth {
            LONG_PATH.. => (ROULETTE_GAIN * weight).clamp(ROULETTE_FLOOR, LONG_PATH_SURVIVAL),
            ROULETTE_DEPTH.. if bsdf.has_smooth() => {
                (ROULETTE_GAIN * weight).clamp(ROULETTE_FLOOR, 1.0)
            }
            _ => 1.0,
        };
        if !(weight > 0.0 && path.sampler.fork(fork::ROULETTE).number() < survival) {
            return false;
        }
        path.throughput *= survival.recip();

        // Start the next ray.
        let is_diffuse = !sample.is_delta && sample.roughness >= DIFFUSE_ROUGHNESS;
        path.kind = if is_diffuse { RayKind::Diffuse } else { RayKind::Specular };
        (path.sampler, path.depth, path.history) = (sampler, path.depth + 1, history);
        path.wants_features &= !bsdf.has_smooth();
        *previous =
            (!sample.is_delta).then_some(PreviousVertex { lights, pdf, is_tabulated: false });
        let start = spawner.start(self.world(), sample.direction, path.time());
        *flight = Flight::new(Ray::new(start.point, sample.direction), start.face_rank);
        true
    }

    pub(super) fn add_surface_emission(
        &self,
        Walk { flight, path, previous, .. }: &Walk,
        interaction: &SurfaceInteraction,
        lobes: &Lobes,
        out: &mut Recorder,
    ) {
        let emitted =
            self.surface_emission((flight, interaction), lobes, (path, previous.as_ref()));
        self.add_emitted("the surface", emitted, path, out);
    }

    fn add_emitted(&self, source: &str, emitted: Emitted, path: &PathState, out: &mut Recorder) {
        let light = path.throughput * emitted.light;
        self.log(|journal| journal.light(source, light));
        out.add(
            path.depth,
            light,
            (self.material(emitted.holder).lighting.group, path.history.first),
        );
    }

    /// Next-event estimation: the light from one point of one emitter, weighted against the BSDF.
    /// With it come the emitter's holder, and the lobes that scatter it.
    fn sample_direct(
        &self,
        interaction: &SurfaceInteraction,
        scratch: &Scratch,
        spawner: &RaySpawner,
        lights: &LightSampler,
        path: &PathState,
    ) -> Option<(Color, u32, LobeShares)> {
        // Choose a light, and a point on it.
        let sampler = path.sampler.fork(fork::LIGHT);
        let Vec2 { x, y } = sampler.pair();
        let (group, probability, x) = lights.sample_group(x)?;
        let (emitter, sample) =
            self.sample_group(group, &lights.context, sampler.number(), Vec2::new(x, y), path)?;
        let pdf = sample.pdf * probability;

        // Evaluate the BSDF.
        let scattered = scratch.bsdf.eval(sample.direction);
        if scattered.value.is_black() || !interaction.is_open(&scratch.bsdf, sample.direction) {
            return None;
        }

        // Leave out the lobes that the light does not shine on.
        let mut shares =
            self.lobe_shares(&scratch.bsdf, interaction.normal, sample.direction, false);
        let holders = [interaction.surface.holder, sample.holder];
        let is_through = !spawner.is_above(sample.direction);
        let admitted = self.admitted(path, holders, is_through, &mut shares);
        self.meet_for_catcher(
            self.material(sample.holder).lighting.is_hidden_from(ray::UNSHADOWED),
        );
        if admitted.is_black() {
            return None;
        }

        // Trace the shadow ray.
        let start = spawner.start(self.world(), sample.direction, path.time());
        let mut leaving = *path;
        leaving.history.inside = self.leaving(path, holders[0], is_through).0;
        let passed = self.unshadowed(&sample, start.point, &leaving) * admitted;
        let weight = if sample.is_hittable { power_heuristic(pdf, scattered.pdf) } else { 1.0 };
        let caustic = self
            .kept_receiver((interaction, &scratch.bsdf), path, (sample.direction, false))
            .unwrap_or_default();
        let weight = weight * self.weight_against_photons(&caustic, emitter, sample.brightness());
        Some((scattered.value * sample.radiance * passed * (weight / pdf), sample.holder, shares))
    }
}
