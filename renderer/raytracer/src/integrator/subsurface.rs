//! Light that goes under a surface, by a random walk within that one object.
//!
//! It goes in and comes out diffusely, as in Chiang, Kutz and Burley (2016). Half of its steps are drawn
//! towards the surface that it came from: the Dwivedi sampling of Křivánek and d'Eon (2014).

use lobes::Subsurface;
use scene_core::lobe::Lobe;
use scene_core::{Color, Ray, Vec3};

use super::context::{Context, Scratch};
use super::free_flight::{choose_channel, sum, transmittance};
use super::interaction::SurfaceInteraction;
use super::path::{PathState, fork};
use super::random_walk::{LEAST_WEIGHT, STEP_COST};
use super::result::SampleResult;
use super::tracking::survives;
use crate::sampling::{Random, around};
use crate::world::{Hit, RaySegment};

/// After so many steps, diffusion says how much would yet come back.
const MOST_STEPS: u32 = 256;
/// A mean free path is at least so many times the rounding of its surface.
const LEAST_RADIUS: f32 = 50.0;
/// The other lobes are sampled at least this often, since a faint gloss may show a bright lamp.
const LEAST_OTHERS: f32 = 0.2;

/// The albedo of one scattering that gives a half-space this `color`: van de Hulst's formula, inverted.
fn single_scattering_albedo(color: f32) -> f32 {
    let half = 0.5 * (1.139 + 1.17 * color);
    1.0 - ((1.0 - color) / (half + (half * half - 0.139 * (1.0 - color)).sqrt())).powi(2)
}

/// In mean free paths, by the fit of d'Eon and Křivánek (2020).
fn diffusion_length(albedo: f32) -> f32 {
    let albedo = albedo.clamp(0.5, 0.999_99);
    (1.0 - albedo.powf(2.44294 - 0.0215813 * albedo + 0.578637 / albedo)).sqrt().recip()
}

impl<'a> Context<'a> {
    /// The nearest face of one object.
    pub(super) fn intersect_own(&self, holder: u32, segment: &RaySegment) -> Option<Hit> {
        // The faces of each material are a holder of their own, and have one id.
        let id = |holder: u32| self.setup.contents.view.holder(holder as usize).id();
        let mut nearest: Option<Hit> = None;
        self.world().occluded_by(segment, &mut |hit| {
            if nearest.is_none_or(|best| hit.distance < best.distance)
                && (hit.holder == holder || id(hit.holder) == id(holder))
            {
                nearest = Some(*hit);
            }
            false
        });
        nearest
    }

    /// Chooses between the subsurface lobes of a point that was just shaded and the others, and gives
    /// the weight of that. After a walk, the `interaction` and the lobes are those where it came out.
    #[inline(never)]
    pub(super) fn sample_subsurface(
        &self,
        interaction: &mut SurfaceInteraction<'a>,
        (path, eta_scale): (&mut PathState, f32),
        scratch: &mut Scratch,
        result: &mut SampleResult,
    ) -> Color {
        let horizon =
            self.material(interaction.surface.holder).fits_normals.then_some(interaction.normal);
        let least = LEAST_RADIUS * interaction.surface.clearance;
        let subsurface = Subsurface::of(&scratch.lobes, interaction.view, horizon);
        let is_felt = |it: &Subsurface| it.radius.max_channel() > least && self.rays_left(path) > 0;
        let Some(subsurface) = subsurface.filter(is_felt) else { return Color::WHITE };
        if std::mem::take(&mut path.wants_features) {
            self.prepare_bsdf(interaction, &scratch.lobes, &mut scratch.bsdf);
            result.add_albedo(path.throughput * eta_scale, &scratch.lobes, &scratch.bsdf, false);
        }
        let sampler = path.sampler.fork(fork::SUBSURFACE);
        let chance =
            if subsurface.share > 0.9999 { 1.0 } else { subsurface.share.min(1.0 - LEAST_OTHERS) };
        if sampler.number() >= chance {
            scratch.lobes.take_subsurface();
            return Color::grey((1.0 - chance).recip());
        }

        let face =
            interaction.surface.geometric_normal * if interaction.is_front { 1.0 } else { -1.0 };
        let random = sampler.pair();
        let direction = around(-interaction.normal, 1.0 - (1.0 - random.x).sqrt(), random.y);
        let direction = if direction.dot(face) < 0.0 { direction } else { direction.reflect(face) };
        let subsurface =
            Subsurface { radius: subsurface.radius.map(|it| it.max(least)), ..subsurface };
        let weight = self.subsurface_walk(
            interaction,
            direction,
            &subsurface,
            path,
            &mut Random::new(sampler.seed(), 0),
        );
        scratch.lobes.clear();
        if !weight.is_black() {
            scratch.lobes.add(Lobe::diffuse(interaction.normal, Color::WHITE));
        }
        weight * subsurface.weight / chance
    }

    fn subsurface_walk(
        &self,
        interaction: &mut SurfaceInteraction<'a>,
        direction: Vec3,
        subsurface: &Subsurface,
        path: &PathState,
        random: &mut Random,
    ) -> Color {
        let (entry, up) = (interaction.surface, interaction.normal);
        let (rate, albedo) =
            (subsurface.radius.map(f32::recip), subsurface.color.map(single_scattering_albedo));
        let length = diffusion_length(albedo.max_channel());
        let spread = ((length + 1.0) / (length - 1.0)).ln();
        let (mut ray, mut weight) = (entry.ray_offset().spawn(direction), Color::WHITE);
        let (mut guided, mut is_guided) = (0.0, false);
        for _ in 0..MOST_STEPS {
            let (cosine, numbers) = (ray.direction.dot(up), random.pair());
            let stretched = rate * (1.0 - cosine / length);
            let drawn_by = if is_guided { stretched } else { rate }.to_array()
                [choose_channel(weight, numbers.y).0];
            let reach = -(1.0 - numbers.x).ln() / drawn_by;
            self.rays.update(|rays| rays + 1);
            self.step_cost.update(|step_cost| step_cost + STEP_COST);
            let hit = self.intersect_own(entry.holder, &RaySegment::new(ray, path.time(), reach));
            let distance = hit.map_or(reach, |hit| hit.distance);
            let passed = transmittance(rate, distance);
            let of_guide =
                transmittance(stretched, distance) * (guided * 2.0 / ((length - cosine) * spread));
            if let Some(hit) = hit {
                let surface = self.world().surface_along(&ray, &hit, path.time());
                let out =
                    surface.geometric_normal * surface.geometric_normal.dot(ray.direction).signum();
                *interaction = SurfaceInteraction::new(surface, out, interaction.distance);
                return weight
                    * passed
                    * (sum(weight) / sum(weight * (passed * (1.0 - guided) + of_guide)));
            }
            let pdf =
                sum(weight * (rate * passed * (1.0 - guided) + stretched * of_guide)) / sum(weight);
            weight *= albedo * rate * passed / pdf;
            if !(sum(weight) > 0.0 && survives(&mut weight, LEAST_WEIGHT, random)) {
                return Color::BLACK;
            }
            guided = 0.5;
            is_guided = random.number() < guided;
            let numbers = random.pair();
            let cosine = if is_guided {
                length - (length + 1.0) * (-numbers.x * spread).exp()
            } else {
                2.0 * numbers.x - 1.0
            };
            ray = Ray::new(ray.at(reach), around(up, (1.0 - cosine).clamp(0.0, 2.0), numbers.y));
        }
        let depth = (entry.point - ray.origin).dot(up).max(0.0);
        weight
            * transmittance(rate.zip(albedo, |rate, albedo| rate / diffusion_length(albedo)), depth)
    }
}
