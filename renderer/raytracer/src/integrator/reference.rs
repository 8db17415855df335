//! The reference integrator: a path tracer with next-event estimation, one path at a time.
//!
//! It learns nothing and splits nothing, and each light is sampled by its own `sample`. Tests hold
//! the wavefront to it, and it follows the rays that shaders trace.

use scene_core::{Color, Ray, RayKind, Vec2, Vec3};

use super::context::{Context, Scratch};
use super::interaction::{Flight, SurfaceInteraction};
use super::normals::RaySpawner;
use super::path::{
    CameraSample, DIFFUSE_ROUGHNESS, LONG_PATH, LONG_PATH_SURVIVAL, PathState, PreviousVertex,
    ROULETTE_DEPTH, ROULETTE_FLOOR, ROULETTE_GAIN, fork, power_heuristic,
};
use super::result::{SampleResult, SampleResults};
use super::shade::Passage;
use crate::lights::{LightSampleContext, LightSampler};

impl Context<'_> {
    /// Takes `samples` with the reference integrator.
    pub fn sample_one_by_one(&self, samples: &[CameraSample], results: &mut SampleResults) {
        results.restart(samples.len(), self.setup.shaders.len());
        for (index, sample) in samples.iter().enumerate() {
            let [film, lens] = [fork::FILM, fork::LENS].map(|it| sample.sampler.fork(it).pair());
            if let Some(ray) = self.camera_ray(sample, film, lens) {
                let (result, shader_values) = results.get_mut(index);
                self.follow_path(
                    ray,
                    PathState::start(sample, self.setup.wants_features),
                    result,
                    shader_values,
                );
            }
        }
    }

    /// Adds the light that comes back along `ray` to `result`.
    pub(super) fn follow_path(
        &self,
        ray: Ray,
        mut path: PathState,
        result: &mut SampleResult,
        shader_values: &mut [Color],
    ) {
        let mut flight = Flight::new(ray, 0);
        let mut previous: Option<PreviousVertex> = None;
        // What refraction has divided the throughput by.
        let mut eta_scale = 1.0;
        let add = |result: &mut SampleResult, depth, source, light| {
            self.log(|journal| journal.light(source, light));
            result.add(depth, light);
        };
        self.with_scratch(|scratch| {
            loop {
                // Find the nearest surface.
                self.rays.update(|rays| rays + 1);
                let hit = self.world().intersect(&flight.segment(path.time()));
                let interaction = hit.map(|hit| self.interaction(&flight, &hit, &path));
                self.log(|journal| {
                    journal.ray(&flight.ray, &path);
                    journal.hit(&self.setup.contents.view, interaction.as_ref());
                });

                // Add the lights on the way, and end the path if it leaves the scene.
                let on_the_way =
                    self.block_emission(&flight, interaction.as_ref(), &path, previous.as_ref());
                add(result, path.depth, "lights on the way", path.throughput * on_the_way);
                let Some(interaction) = interaction else {
                    let sky = self.infinite_emission(&flight.first, None, &path, previous.as_ref());
                    result.add_sky_albedo(path.throughput * eta_scale, &path);
                    return add(result, path.depth, "the sky", path.throughput * sky);
                };

                // Run the surface's shaders, and add what it emits.
                self.shade(&interaction, &path, scratch);
                self.log(|journal| journal.lobes(&scratch.lobes));
                let emitted =
                    self.surface_emission(&interaction, &scratch.lobes, &path, previous.as_ref());
                add(result, path.depth, "the surface", path.throughput * emitted);
                if path.kind == RayKind::Camera {
                    self.cover(&interaction, &path, scratch, (result, shader_values));
                }
                if path.wants_features {
                    self.note_normal(&flight, &interaction, &scratch.lobes, &path, result);
                }

                // Pass through, if the surface is transparent and chance has it so.
                match scratch.passage(&path, flight.crossings) {
                    Passage::Stopped(weight) => path.throughput *= weight,
                    Passage::Through(weight) if flight.cross(&interaction) => {
                        path.throughput *= weight;
                        continue;
                    }
                    Passage::Through(_) => return,
                }

                // Make the BSDF, and end the path at the limit on depth.
                self.prepare_bsdf(&interaction, &scratch.lobes, &mut scratch.bsdf);
                let Scratch { lobes, bsdf, .. } = &*scratch;
                let goes_on = !bsdf.is_empty() && self.rays_left(path.depth) > 0;
                if path.wants_features {
                    result.add_albedo(path.throughput * eta_scale, lobes, bsdf, goes_on);
                }
                if !goes_on {
                    return;
                }
                path.travelled += interaction.distance;
                let holder = interaction.surface.holder;
                let spawner = RaySpawner::new(&interaction, self.material(holder).fits_normals);
                let normal =
                    if bsdf.has_smooth_transmission() { Vec3::ZERO } else { interaction.normal };
                let context = LightSampleContext { point: interaction.surface.point, normal };
                let lights =
                    LightSampler { lights: &self.setup.contents.lights, context, learned: None };

                // Sample a light.
                if bsdf.has_smooth() {
                    let direct =
                        self.sample_direct(&interaction, scratch, &spawner, &lights, &path);
                    let light = path.throughput * direct.unwrap_or_default();
                    add(result, path.depth + 1, "a sampled light", light);
                }

                // Sample the BSDF.
                let sampler = path.sampler.fork(fork::BSDF);
                let sample = bsdf.sample(sampler.number(), sampler.pair());
                if let Some(fault) = bsdf.fault() {
                    self.report_bsdf(fault, holder, path.camera.pixel);
                }
                let Some(sample) = sample.filter(|it| is_open(&interaction, scratch, it.direction))
                else {
                    return;
                };
                self.log(|journal| journal.scattered(&sample));
                path.throughput *= sample.weight;
                eta_scale *= sample.eta * sample.eta;

                // Play Russian roulette.
                let weight = path.throughput.max_channel() * eta_scale;
                let survival = match path.depth {
                    LONG_PATH.. => {
                        (ROULETTE_GAIN * weight).clamp(ROULETTE_FLOOR, LONG_PATH_SURVIVAL)
                    }
                    ROULETTE_DEPTH.. if bsdf.has_smooth() => {
                        (ROULETTE_GAIN * weight).clamp(ROULETTE_FLOOR, 1.0)
                    }
                    _ => 1.0,
                };
                if !(weight > 0.0 && path.sampler.fork(fork::ROULETTE).number() < survival) {
                    return;
                }
                path.throughput *= survival.recip();

                // Start the next ray.
                let is_diffuse = !sample.is_delta && sample.roughness >= DIFFUSE_ROUGHNESS;
                path.kind = if is_diffuse { RayKind::Diffuse } else { RayKind::Specular };
                (path.sampler, path.depth) = (sampler, path.depth + 1);
                path.wants_features &= !bsdf.has_smooth();
                previous = (!sample.is_delta).then_some(PreviousVertex { lights, pdf: sample.pdf });
                let start = spawner.start(self.world(), sample.direction, path.time());
                flight = Flight::new(Ray::new(start.point, sample.direction), start.layer);
            }
        });
    }

    /// Next-event estimation: the light from one point of one emitter, weighted against the BSDF.
    fn sample_direct(
        &self,
        interaction: &SurfaceInteraction,
        scratch: &Scratch,
        spawner: &RaySpawner,
        lights: &LightSampler,
        path: &PathState,
    ) -> Option<Color> {
        // Choose a light, and a point on it.
        let sampler = path.sampler.fork(fork::LIGHT);
        let Vec2 { x, y } = sampler.pair();
        let (group, probability, x) = lights.sample_group(x)?;
        let sample =
            self.sample_group(group, &lights.context, sampler.number(), Vec2::new(x, y), path)?;
        let pdf = sample.pdf * probability;

        // Evaluate the BSDF.
        let scattered = scratch.bsdf.eval(sample.direction);
        if scattered.value.is_black() || !is_open(interaction, scratch, sample.direction) {
            return None;
        }

        // Trace the shadow ray.
        let start = spawner.start(self.world(), sample.direction, path.time());
        let passed = self.transmittance(&sample.shadow_ray(start.point, path), path);
        let weight = if sample.is_hittable { power_heuristic(pdf, scattered.pdf) } else { 1.0 };
        Some(scattered.value * sample.radiance * passed * (weight / pdf))
    }
}

/// A reflection that is not folded can point under the horizon, where it must not get through.
fn is_open(interaction: &SurfaceInteraction, scratch: &Scratch, direction: Vec3) -> bool {
    !scratch.bsdf.is_opaque() || interaction.normal.dot(direction) >= 0.0
}
