//! How many lights and rays each vertex tries: roulette and splitting.

use lobes::Scattering;
use scene_core::{RayKind, Vec2};

use super::tries::Try;
use super::vertex::{Attempt, MOST_TRIES, Quota, Vertex};
use super::wave::{BATCH, Harvest, Vertices};
use super::{Path, Tracer};
use crate::guide::{Advice, Horizon, Search, Yield};
use crate::sampling::{prefetch, widest};

/// From here on roulette always takes a toll, so that no path lasts for ever.
const LONG_PATH: u32 = 48;
/// Splitting stops when a sample has become so many paths.
const MOST_BRANCHES: f32 = 32.0;
/// Roulette leaves at least this chance, in case the advice is wrong.
const LEAST_CHANCE: f32 = 0.1;
const LEAST_FIRST_CHANCE: f32 = 0.5;
/// The guide's guess at a pixel's brightness counts for so many samples.
const GUESS_SAMPLES: f32 = 16.0;
/// A stand-in may take at most so many times a pixel's brightness off a sample, so that dark
/// pixels do not turn negative.
const MOST_SWING: f32 = 2.0;

impl<'a> Tracer<'a> {
    /// Gives each vertex its advice and its quotas.
    pub(super) fn plan(&self, vertices: &mut Vertices<'a>, harvest: &mut Harvest<'a>) {
        let Vertices { list, scatterings, searches } = vertices;
        let guide =
            self.setup.guide.filter(|_| list.first().is_some_and(|it| it.path.nesting == 0));
        widest(
            #[inline(always)]
            || {
                searches.restart(list.len());
                if let Some(guide) = guide {
                    for (index, (vertex, scattering)) in list.iter().zip(&*scatterings).enumerate()
                    {
                        let (point, is_glossy) = (vertex.point(), vertex.is_glossy);
                        let search = Search::new(index, point, vertex.normal, is_glossy);
                        searches.offer(search, scattering.has_smooth());
                    }
                    guide.find_each(searches);
                    for search in &**searches {
                        let (cell, advice) = guide.found(search);
                        let vertex = &mut list[search.asker()];
                        prefetch(advice);
                        vertex.advice = advice.is_known().then_some(advice);
                        harvest.trail.locate(vertex.step, cell);
                    }
                }
                let has_lights = self.setup.contents.lights.tree.groups() > 0;
                for (vertex, scattering) in list.iter_mut().zip(&*scatterings) {
                    vertex.horizon = Horizon::new(self.rays_left(&vertex.path));
                    let [lights, rays] = match vertex.advice {
                        Some(advice) => self.advised_quotas(vertex, scattering, advice, harvest),
                        None => [1.0, plain_survival(&vertex.path, scattering)].map(Quota::new),
                    };
                    let may_light = has_lights && scattering.has_smooth();
                    vertex.quotas = [if may_light { lights } else { Quota::default() }, rays];
                    if vertex.path.depth == 0 && vertex.advice.is_some() {
                        let outcome = &mut harvest.outcomes[usize::from(vertex.path.task)];
                        vertex.continue_pixel(&mut outcome.drawn);
                    }
                    harvest.trail.stop(vertex, scattering);
                }
            },
        );
    }

    #[inline(always)]
    fn advised_quotas(
        &self,
        vertex: &mut Vertex,
        scattering: &Scattering,
        advice: &Advice,
        harvest: &Harvest,
    ) -> [Quota; 2] {
        vertex.share = advice.share * scattering.smooth_share();
        let (path, light, scatter) =
            (&mut vertex.path, &advice.light, advice.scatter(vertex.horizon));
        let weight = (path.throughput * scattering.albedo()).average();
        let measured = harvest.outcomes[usize::from(path.task)].expected;
        if path.worth == 0.0 {
            let guess = weight * (light.mean + scatter.mean).average().max(0.0);
            let samples = harvest.earlier_samples as f32;
            let brightness = guess + (measured - guess) * samples / (samples + GUESS_SAMPLES);
            path.worth = self.setup.effort / Vec2::new(brightness, self.setup.darkness).length();
        }
        let (worth, most) = (path.worth * weight, most_tries(path));
        // Only a matte bounce hides that a stand-in is the same all over its cell.
        let is_hidden = path.kind == RayKind::Diffuse;
        let quota = |expected: &Yield, least: f32| {
            let [plain, thinned] = expected.counts(worth).map(|count| between(count, least, most));
            let is_small = weight * expected.mean.average() < MOST_SWING * measured * thinned;
            let has_stand_in = is_hidden & is_small & expected.is_steady();
            let stand_in =
                expected.mean * (scattering.albedo().average() * f32::from(has_stand_in));
            Quota {
                stand_in,
                ..Quota::new(if has_stand_in { thinned } else { whole_split(plain) })
            }
        };
        let least_rays = if path.depth == 0 { LEAST_FIRST_CHANCE } else { LEAST_CHANCE };
        [quota(light, LEAST_CHANCE), quota(scatter, least_rays)]
    }
}

impl Harvest<'_> {
    /// Adds each vertex's stand-in for the tries that it makes too few, or takes it off for those
    /// that it makes too many. That is nothing on average, so a wrong stand-in adds only noise.
    ///
    /// After Szécsi, Szirmay-Kalos and Kelemen, "Variance Reduction for Russian-roulette" (2003).
    #[inline(always)]
    pub fn make_up(&mut self, vertices: &[Vertex], tries: &[Try], attempt: Attempt) {
        if vertices.iter().all(|vertex| vertex.path.depth == 0) {
            return;
        }
        let mut made = [0.0; BATCH];
        tries.iter().for_each(|it| made[usize::from(it.vertex)] += 1.0);
        for (vertex, made) in vertices.iter().zip(&made) {
            let (path, Quota { count, stand_in, .. }) = (&vertex.path, *vertex.quota(attempt));
            let light = stand_in * ((count - made) / (count + f32::MIN_POSITIVE));
            self.outcomes[usize::from(path.task)].add(path.depth + 1, path.throughput * light);
            self.trail.make_up(vertex.step, light);
        }
    }
}

/// Rounds a count above one. Splitting one way in some samples and two ways in others is a noise
/// of its own, which in a simple scene outweighs all the rest.
#[inline(always)]
fn whole_split(count: f32) -> f32 {
    if count > 1.0 { f32::from((count + 0.5) as u8) } else { count }
}

/// As `clamp`, but NaN becomes `least`, in two instructions.
#[inline(always)]
fn between(value: f32, least: f32, most: f32) -> f32 {
    let raised = if value > least { value } else { least };
    if raised < most { raised } else { most }
}

#[inline(always)]
fn most_tries(path: &Path) -> f32 {
    match path.depth < LONG_PATH {
        true => between(MOST_BRANCHES / path.branches, 1.0, MOST_TRIES as f32),
        false => 0.95,
    }
}

/// Russian roulette by throughput, for where nothing has been learned.
#[inline(always)]
fn plain_survival(path: &Path, scattering: &Scattering) -> f32 {
    let may_end = path.depth >= 2 && scattering.has_smooth() || path.depth >= LONG_PATH;
    if !may_end {
        return 1.0;
    }
    let weight = (path.throughput * scattering.albedo()).max_channel();
    (3.0 * weight).max(0.3).min(most_tries(path).min(1.0))
}
