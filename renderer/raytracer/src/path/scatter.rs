//! A vertex of a path: how many lights it samples, how many rays it scatters, and where.

use lobes::Scattering;
use scene_core::{Color, RayKind, Vec2, Vec3};

use super::{Found, Origin, Path, Tracer, Visit, mis_weight};
use crate::guide::{Advice, LightRecord, Record, ScatterRecord};
use crate::knob;
use crate::lights::Receiver;
use crate::sampling::{Choice, Sampler, reuse};

/// From here on roulette always takes a toll, so that no path lasts for ever.
const LONG_PATH: u32 = 48;
/// Lobes narrower than this on average are glossy.
const MATTE: f32 = 0.5;

struct Vertex<'v> {
    visit: &'v Visit<'v>,
    scattering: &'v Scattering,
    advice: Option<&'v Advice>,
    receiver: Receiver,
    /// The share of rays that are drawn from the advice.
    share: f32,
}

struct Bounce {
    direction: Vec3,
    weight: Color,
    pdf: f32,
    /// Zero for a mirror-like bounce.
    bsdf_pdf: f32,
    is_rough: bool,
}

impl Vertex<'_> {
    /// The density with which [`Vertex::bounce`] gives a direction.
    #[inline]
    fn pdf(&self, direction: Vec3, bsdf_pdf: f32) -> f32 {
        match self.advice {
            Some(advice) if self.share > 0.0 => {
                bsdf_pdf + self.share * (advice.pdf(self.receiver.point, direction) - bsdf_pdf)
            }
            _ => bsdf_pdf,
        }
    }

    #[inline]
    fn bounce(&self, [x, y, choice, _]: [f32; 4]) -> Option<Bounce> {
        let (direction, value, bsdf_pdf, roughness) = if x < self.share {
            let direction = self
                .advice?
                .sample(self.receiver.point, Vec2::new(reuse(x, 0.0, self.share), y))?;
            let eval = self.scattering.eval(direction);
            (direction, eval.value, eval.pdf, self.scattering.roughness())
        } else {
            let rest = 1.0 - self.share;
            let sample =
                self.scattering.sample(choice, Vec2::new(reuse(x, self.share, rest), y))?;
            if sample.is_delta {
                let weight = sample.weight * rest.recip();
                return Some(Bounce {
                    direction: sample.direction,
                    weight,
                    pdf: 0.0,
                    bsdf_pdf: 0.0,
                    is_rough: false,
                });
            }
            (sample.direction, sample.weight * sample.pdf, sample.pdf, sample.roughness)
        };
        if value.is_black() {
            return None;
        }
        let pdf = self.pdf(direction, bsdf_pdf);
        (pdf > 0.0).then(|| Bounce {
            direction,
            weight: value * pdf.recip(),
            pdf,
            bsdf_pdf,
            is_rough: roughness >= MATTE,
        })
    }
}

/// Runs `take` a whole number of times that is `count` on average, and returns that number.
#[inline(always)]
fn repeat(count: f32, sampler: Sampler, mut take: impl FnMut(u32, Sampler, [f32; 4])) -> u32 {
    let mut random = sampler.point();
    let times = count as u32 + u32::from(random[3] < count - count as u32 as f32);
    for time in 0..times {
        let branch = sampler.fork(time);
        if time > 0 {
            random = branch.point();
        }
        take(time, branch, random);
    }
    times
}

impl Tracer<'_> {
    /// The light that a surface scatters back along the path.
    #[inline(always)]
    pub(super) fn scatter(&self, visit: &Visit, scattering: &Scattering, path: &Path) -> Found {
        let (tree, point) = (&self.setup.contents.lights.tree, visit.surface.point);
        let (albedo, is_smooth) = (scattering.albedo().average(), scattering.has_smooth());
        if scattering.is_empty() {
            return Found::default();
        }
        let is_glossy = scattering.roughness() < MATTE;
        let guide = self.setup.guide.filter(|_| is_smooth && path.nesting == 0);
        let cell = guide.map(|guide| guide.find(point, visit.normal, is_glossy));
        let advice = cell.map(|(_, advice)| advice).filter(|advice| advice.is_known());

        let receiver = Receiver {
            point,
            normal: if scattering.transmits() { Vec3::ZERO } else { visit.normal },
        };
        let guessed;
        let groups = match advice {
            Some(advice) => &advice.groups,
            None => {
                guessed = if is_smooth { tree.guess_groups(&receiver) } else { Choice::default() };
                &guessed
            }
        };
        let share = advice.map_or(0.0, |advice| advice.share * scattering.smooth_share());
        let vertex = Vertex { visit, scattering, advice, receiver, share };
        let mut path = *path;
        let (light_count, ray_count) = self.plan(&vertex, &mut path);

        let (mut lit, mut light_record) = (Color::BLACK, LightRecord::default());
        let mut lights = 0;
        if is_smooth && tree.groups() > 0 {
            lights = repeat(
                light_count,
                path.sampler.fork(0),
                #[inline(always)]
                |_, _, [x, y, choice, _]| {
                    let Some((group, probability, x)) = groups.pick(x) else { return };
                    let color = self
                        .light(&vertex, (group, probability), choice, Vec2::new(x, y), &path)
                        .unwrap_or_default();
                    lit += color;
                    light_record = LightRecord {
                        value: color.average() / albedo,
                        group: group as u32,
                        probability,
                    };
                },
            );
        }

        let (mut found, mut scatter_record) = (Found::default(), ScatterRecord::default());
        let share_of_each = ray_count.recip();
        let rays = repeat(
            ray_count,
            path.sampler.fork(1),
            #[inline(always)]
            |time, sampler, random| {
                let Some(bounce) = vertex.bounce(random) else {
                    return scatter_record =
                        ScatterRecord { cost: 0.2, ..ScatterRecord::default() };
                };
                let weight = bounce.weight * share_of_each;
                let next = Path {
                    sampler,
                    throughput: path.throughput * weight,
                    branches: path.branches * ray_count.max(1.0),
                    depth: path.depth + 1,
                    kind: if bounce.is_rough { RayKind::Diffuse } else { RayKind::Specular },
                    wants_features: path.wants_features && !is_smooth && time == 0,
                    ..path
                };
                let origin =
                    (bounce.pdf > 0.0).then_some(Origin { receiver, groups, pdf: bounce.pdf });
                let before = self.ray_counts();
                let beyond =
                    self.follow(visit.surface.spawn(bounce.direction), &next, origin.as_ref());
                let smoothed = bounce.weight.average() * beyond.smoothed;
                found.direct += weight * beyond.emitted;
                found.indirect += weight * (beyond.direct + beyond.indirect);
                found.smoothed += smoothed;
                found.distance = if is_smooth { 0.0 } else { beyond.distance };
                if self.task.get().is_recorded {
                    scatter_record = ScatterRecord {
                        value: (bounce.weight * beyond.total()).average() / albedo,
                        smoothed: smoothed / albedo,
                        direction: bounce.direction,
                        nearness: beyond.distance.recip(),
                        pdf: bounce.pdf,
                        bsdf_pdf: bounce.bsdf_pdf,
                        cost: self.cost_since(before),
                    };
                }
            },
        );
        found.direct += lit * light_count.recip();
        self.check_bsdf(visit, scattering);

        if self.task.get().is_recorded {
            let trust = if is_glossy { 1.0 } else { knob!(LAMBDA, 0.3) };
            let mean = |sum: f32, count: u32| (count > 0).then(|| sum / count as f32);
            let (direct, indirect) = (mean(lit.average(), lights), mean(found.smoothed, rays));
            found.smoothed = match advice {
                Some(advice) => {
                    let known = advice.scatter.mean * albedo;
                    direct.unwrap_or(advice.light.mean * albedo)
                        + indirect.map_or(known, |luck| known + trust * (luck - known))
                }
                None => direct.unwrap_or(0.0) + found.smoothed * share_of_each,
            };
            if let Some((cell, _)) = cell.filter(|_| lights + rays > 0) {
                self.records.borrow_mut().push(Record::new(
                    cell,
                    point,
                    light_record,
                    scatter_record,
                ));
            }
        }
        found
    }

    /// How many lights to sample and how many rays to scatter, on average.
    #[inline(always)]
    fn plan(&self, vertex: &Vertex, path: &mut Path) -> (f32, f32) {
        let weight = path.throughput * vertex.scattering.albedo();
        let most = if path.depth < LONG_PATH {
            (knob!(BRANCHES, 32.0) / path.branches).clamp(1.0, knob!(MOST_SPLIT, 8.0))
        } else {
            0.95
        };
        let Some(advice) = vertex.advice else {
            let may_end =
                path.depth >= 2 && vertex.scattering.has_smooth() || path.depth >= LONG_PATH;
            return (
                1.0,
                if may_end { (3.0 * weight.max_channel()).clamp(0.3, most.min(1.0)) } else { 1.0 },
            );
        };
        if path.worth == 0.0 {
            let guess = weight.average() * (advice.light.mean + advice.scatter.mean);
            let (measured, samples) = self.task.get().brightness;
            let brightness =
                guess + (measured - guess) * samples as f32 / (samples as f32 + knob!(GUESS, 16.0));
            path.worth = self.setup.effort / Vec2::new(brightness, self.setup.darkness).length();
        }
        let worth = path.worth * weight.average();
        // The last ray of a path can bring only light that sampling may have had as well.
        let last = if path.depth + 2 == self.setup.max_depth { knob!(LAST, 0.5) } else { 1.0 };
        let bounded = |count: f32, least: f32| count.max(least).min(most);
        (
            bounded(advice.light.count(worth * knob!(LIGHT_WORTH, 1.0)), knob!(LEAST_LIGHT, 0.1)),
            bounded(
                advice.scatter.count(worth * last),
                if path.depth == 0 { knob!(LEAST_FIRST, 0.5) } else { knob!(LEAST, 0.1) },
            ),
        )
    }

    /// One sample of the light that a group sends straight to a vertex.
    #[inline(always)]
    fn light(
        &self,
        vertex: &Vertex,
        (group, probability): (usize, f32),
        choice: f32,
        random: Vec2,
        path: &Path,
    ) -> Option<Color> {
        let candidate = self.candidate(group, &vertex.receiver, choice, random, path)?;
        let eval = vertex.scattering.eval(candidate.direction);
        if eval.value.is_black() {
            return None;
        }
        let passed = self.unshadowed(
            vertex.visit.surface.origin_towards(candidate.direction),
            &candidate,
            path,
        );
        if passed.is_black() {
            return None;
        }
        let pdf = candidate.pdf * probability;
        let weight = if candidate.is_hittable {
            mis_weight(pdf, vertex.pdf(candidate.direction, eval.pdf))
        } else {
            1.0
        };
        Some(eval.value * candidate.radiance * passed * (weight / pdf))
    }
}
