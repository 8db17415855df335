//! The reference integrator's step at a point where a medium scatters.

use scene_core::{Color, Ray, RayKind, Vec2, Vec3};

use super::bounce::Bounce;
use super::context::Context;
use super::history::LobeShares;
use super::interaction::Flight;
use super::path::{
    Caustic, PreviousVertex, ROULETTE_DEPTH, ROULETTE_FLOOR, ROULETTE_GAIN, fork, power_heuristic,
};
use super::reference::Walk;
use super::result::Recorder;
use super::transit::Collision;
use crate::lights::{LightSampleContext, LightSampler};

impl<'a> Context<'a> {
    /// Takes direct light at a `collision`, and starts the next ray if there is one.
    pub(super) fn scatter_in_medium(
        &self,
        Walk { flight, path, previous, eta_scale }: &mut Walk<'_, 'a>,
        &Collision { point, distance, holder, phase }: &Collision,
        out: &mut Recorder,
    ) -> bool {
        if self.rays_left(path) == 0 {
            return false;
        }
        path.travelled += distance;
        let (forward, context) =
            (flight.ray.direction, LightSampleContext { point, normal: Vec3::ZERO });
        let lights = LightSampler { lights: &self.setup.contents.lights, context, learned: None };

        // Merge with photons.
        let cell_area = self.cell_area(point, true, path);
        self.merge_in_medium((point, cell_area), (holder, phase, forward), path, out);

        // Sample a light.
        let sampler = path.sampler.fork(fork::LIGHT);
        let Vec2 { x, y } = sampler.pair();
        if let Some((group, probability, x)) = lights.sample_group(x)
            && let Some((_, sample)) =
                self.sample_group(group, &context, sampler.number(), Vec2::new(x, y), path)
        {
            let (pdf, value) =
                (sample.pdf * probability, phase.eval(forward.dot(sample.direction)));
            let mut shares = LobeShares::VOLUME;
            let admitted = self.admitted(path, [holder, sample.holder], false, &mut shares);
            let weight = if sample.is_hittable { power_heuristic(pdf, value) } else { 1.0 };
            let passed = self.unshadowed(&sample, point, path) * admitted;
            let light = path.throughput * sample.radiance * passed * (value * weight / pdf);
            self.log(|journal| journal.light("a sampled light", light));
            let first = if path.depth == 0 { shares } else { path.history.first };
            out.add(path.depth + 1, light, (self.material(sample.holder).lighting.group, first));
        }

        // Sample the phase function, whose value is its density.
        let sampler = path.sampler.fork(fork::BSDF);
        let direction = phase.sample(forward, sampler.pair());
        let (pdf, shares) = (phase.eval(forward.dot(direction)), LobeShares::VOLUME);
        let (history, weight) =
            self.history_after(path, Bounce { holder, is_through: false, shares, pdf, sampler });
        path.caustic = Caustic::new(path.reception(cell_area, Color::grey(pdf), pdf, 1.0));
        path.throughput *= weight;

        // Play Russian roulette.
        let survival = match path.depth {
            ROULETTE_DEPTH.. => (ROULETTE_GAIN * path.throughput.max_channel() * *eta_scale)
                .clamp(ROULETTE_FLOOR, 1.0),
            _ => 1.0,
        };
        if path.throughput == Color::BLACK || path.sampler.fork(fork::ROULETTE).number() >= survival
        {
            return false;
        }
        path.throughput *= survival.recip();

        // Start the next ray.
        (path.kind, path.sampler, path.depth, path.history) =
            (RayKind::Diffuse, sampler, path.depth + 1, history);
        *previous = Some(PreviousVertex { lights, pdf, is_tabulated: false });
        *flight = Flight::new(Ray::new(point, direction), 0);
        true
    }
}
