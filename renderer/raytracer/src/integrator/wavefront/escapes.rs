//! The light of rays that leave the scene.

use scene_core::{Color, Vec3};

use super::ray_queue::RayQueue;
use super::training::TrainingLog;
use super::wave::Wave;
use crate::integrator::path::power_heuristic;
use crate::integrator::result::SampleResults;
use crate::simd::PlaceList;

/// Room to ask the environment about many directions.
#[derive(Default)]
pub(super) struct Radiances {
    pub directions: Vec<Vec3>,
    pub values: Vec<Color>,
}

pub(super) fn add_infinite_lights(
    wave: &Wave,
    rays: &RayQueue,
    escaped: &PlaceList,
    Radiances { directions, values }: &mut Radiances,
    results: &mut SampleResults,
    log: &mut TrainingLog,
) {
    let (context, lights, columns) =
        (wave.context, &wave.context.setup.contents.lights, &*rays.columns);
    if log.is_recording() {
        escaped.iter().for_each(|ray| log.note(ray, |segment| segment.distance = f32::INFINITY));
    }
    if context.setup.wants_features {
        for ray in escaped.iter() {
            let tint = columns.throughput.get(ray) * columns.eta_scale[ray];
            results.list[columns.sample[ray] as usize].add_sky_albedo(tint, &rays.path(wave, ray));
        }
    }
    if context.setup.keeps_history {
        for ray in escaped.iter().filter(|&ray| columns.history[ray].sees_background) {
            let tint = columns.throughput.get(ray) * columns.eta_scale[ray];
            results.list[columns.sample[ray] as usize].uncover(rays.depth, tint);
        }
    }
    let mut add = |ray: usize, holder: u32, light: Color| {
        let (history, lighting) = (&columns.history[ray], || &context.material(holder).lighting);
        if context.setup.keeps_history
            && (history.sees_background || !lighting().shines_on(history.ray, history.unlinked))
        {
            return;
        }
        let (sample, throughput) = (columns.sample[ray] as usize, columns.throughput.get(ray));
        results.add(sample, rays.depth, throughput * light, || (lighting().group, history.first));
        log.note(ray, |segment| segment.emitted += segment.carried * light);
    };

    // The environment is weighted against its table, and not against its own sampling.
    if let Some(environment) = &lights.environment {
        let holder = lights.emitters[environment.emitter as usize].holder;
        directions.clear();
        directions.extend(escaped.iter().map(|ray| columns.direction.get(ray)));
        let ray_of = |at| (columns.origin.get(escaped.get(at)), rays.path(wave, escaped.get(at)));
        context.environment_radiances(environment.emitter, directions, &ray_of, values);
        for ((ray, &direction), &radiance) in escaped.iter().zip(&*directions).zip(&*values) {
            let weight = rays.previous(wave, ray).map_or(1.0, |previous| {
                power_heuristic(
                    previous.pdf,
                    previous.lights.environment_pdf(environment, direction),
                )
            });
            let caustic = rays.caustic(wave, ray);
            let left =
                context.weight_against_photons(&caustic, environment.emitter, radiance.average());
            add(ray, holder, radiance * (weight * left));
        }
    }

    let tabulated = lights.environment.as_ref().map(|it| it.emitter);
    if lights.infinite.len() > usize::from(tabulated.is_some()) {
        for ray in escaped.iter() {
            let (path, previous) = (rays.path(wave, ray), rays.previous(wave, ray));
            context.infinite_emission(
                &rays.ray(ray),
                tabulated,
                (&path, previous.as_ref()),
                &mut |it| {
                    add(ray, it.holder, it.light);
                },
            );
        }
    }
}
