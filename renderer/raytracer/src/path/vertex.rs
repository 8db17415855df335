//! A point where a path scatters, and how many lights and rays it tries there.

use lobes::Scattering;
use scene_core::{Vec2, Vec3};

use super::wave::{Harvest, Vertices};
use super::{Origin, Path, Tracer, Visit};
use crate::guide::{Advice, Search};
use crate::lights::Receiver;
use crate::sampling::{BELOW_ONE, Points, Sampler, prefetch, widest};
use crate::sieve::Sieve;
use crate::world::Footing;

/// From here on roulette always takes a toll, so that no path lasts for ever.
const LONG_PATH: u32 = 48;
/// Lobes narrower than this on average are glossy.
pub(super) const MATTE: f32 = 0.5;
/// The most lights, and the most rays, that one vertex tries.
const MOST_TRIES: u32 = 8;
/// Splitting stops when a sample has become so many paths.
const MOST_BRANCHES: f32 = 32.0;
/// Roulette leaves at least this chance, in case the advice is wrong.
const LEAST_CHANCE: f32 = 0.1;
const LEAST_FIRST_CHANCE: f32 = 0.5;
/// The last ray of a path can bring only light that sampling may have had as well.
const LAST_RAY_WORTH: f32 = 0.5;
/// The guide's guess at a pixel's brightness counts for so many samples.
const GUESS_SAMPLES: f32 = 16.0;

/// The two things that a vertex tries.
#[derive(Clone, Copy)]
pub(super) enum Attempt {
    Light,
    Ray,
}

pub(super) struct Vertex<'a> {
    pub path: Path,
    pub footing: Footing,
    /// The shading normal on the viewer's side.
    normal: Vec3,
    transmits: bool,
    pub advice: Option<&'a Advice>,
    /// The share of rays that are drawn from the advice.
    pub share: f32,
    /// How many of each [`Attempt`] it makes on average.
    counts: [f32; 2],
    pub holder: u32,
    /// Its place in the trail.
    pub step: u32,
}

impl<'a> Vertex<'a> {
    #[inline(always)]
    pub fn new(visit: &Visit, scattering: &Scattering, path: Path, step: u32) -> Self {
        Self {
            path: Path { travelled: path.travelled + visit.distance, ..path },
            footing: visit.surface.footing(),
            normal: visit.normal,
            transmits: scattering.transmits(),
            advice: None,
            share: 0.0,
            counts: [0.0; 2],
            holder: visit.surface.holder,
            step,
        }
    }

    /// The vertex as seen from a ray that leaves it with this density.
    #[inline(always)]
    pub fn origin(&self, pdf: f32) -> Origin<'a> {
        let normal = if self.transmits { Vec3::ZERO } else { self.normal };
        let groups = self.advice.map(|advice| &advice.groups);
        Origin { receiver: Receiver { point: self.footing.point, normal }, groups, pdf }
    }

    #[inline(always)]
    pub fn count(&self, attempt: Attempt) -> f32 {
        self.counts[attempt as usize]
    }

    #[inline(always)]
    pub fn sampler(&self, attempt: Attempt, number: u16) -> Sampler {
        self.path.sampler.fork(attempt as u32 * MOST_TRIES + u32::from(number))
    }

    /// The density with which it scatters a ray in `direction`.
    #[inline(always)]
    pub fn pdf(&self, direction: Vec3, bsdf_pdf: f32) -> f32 {
        match self.advice {
            Some(advice) if self.share > 0.0 => {
                bsdf_pdf + self.share * (advice.pdf(self.footing.point, direction) - bsdf_pdf)
            }
            _ => bsdf_pdf,
        }
    }
}

/// One attempt that has survived roulette.
#[derive(Clone, Copy, Default)]
pub(super) struct Try {
    /// The first two are the best stratified pair.
    pub random: [f32; 3],
    pub vertex: u16,
    /// Counted from zero at each vertex.
    pub number: u16,
}

#[derive(Default)]
pub(super) struct Tries {
    list: Sieve<Try>,
    wanting: Sieve<u16>,
    points: Points,
}

impl Tries {
    /// For each vertex a whole number of tries, which is its count on average.
    #[inline(always)]
    pub fn draw(&mut self, vertices: &[Vertex], attempt: Attempt) -> &[Try] {
        let Self { list, wanting, points } = self;
        list.restart(0);
        wanting.restart(vertices.len());
        for (index, vertex) in vertices.iter().enumerate() {
            wanting.offer(index as u16, vertex.count(attempt) > 0.0);
        }
        let mut number = 0;
        while !wanting.is_empty() {
            list.expect(wanting.len());
            let vertex = |index: u16| &vertices[usize::from(index)];
            let left = |index: u16| vertex(index).count(attempt) - f32::from(number);
            let points = points.of(
                wanting.len(),
                #[inline(always)]
                |at| vertex(wanting[at]).sampler(attempt, number),
            );
            for (&index, &[x, y, choice, _]) in wanting.iter().zip(points) {
                // Survivors keep their order along x, so they stay stratified.
                let x = x / left(index).min(1.0);
                list.offer(Try { random: [x, y, choice], vertex: index, number }, x <= BELOW_ONE);
            }
            wanting.retain(|index| left(index) > 1.0);
            number += 1;
        }
        list
    }
}

impl<'a> Tracer<'a> {
    /// Gives each vertex its advice and its counts.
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
                        let (point, is_glossy) =
                            (vertex.footing.point, scattering.roughness() < MATTE);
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
                    let [lights, rays] = match vertex.advice {
                        Some(advice) => self.advised_counts(vertex, scattering, advice, harvest),
                        None => [1.0, plain_survival(&vertex.path, scattering)],
                    };
                    let may_light = has_lights && scattering.has_smooth();
                    vertex.counts = [if may_light { lights } else { 0.0 }, rays];
                    harvest.trail.stop(vertex, scattering);
                }
            },
        );
    }

    #[inline(always)]
    fn advised_counts(
        &self,
        vertex: &mut Vertex,
        scattering: &Scattering,
        advice: &Advice,
        harvest: &Harvest,
    ) -> [f32; 2] {
        vertex.share = advice.share * scattering.smooth_share();
        let path = &mut vertex.path;
        let weight = (path.throughput * scattering.albedo()).average();
        if path.worth == 0.0 {
            let guess = weight * (advice.light.mean + advice.scatter.mean);
            let (measured, samples) =
                (harvest.outcomes[path.task as usize].expected, harvest.earlier_samples as f32);
            let brightness = guess + (measured - guess) * samples / (samples + GUESS_SAMPLES);
            path.worth = self.setup.effort / Vec2::new(brightness, self.setup.darkness).length();
        }
        let (worth, most) = (path.worth * weight, most_tries(path));
        let last = if path.depth + 2 == self.setup.max_depth { LAST_RAY_WORTH } else { 1.0 };
        let least_rays = if path.depth == 0 { LEAST_FIRST_CHANCE } else { LEAST_CHANCE };
        let bounded = |count: f32, least: f32| count.max(least).min(most);
        [
            bounded(advice.light.count(worth), LEAST_CHANCE),
            bounded(advice.scatter.count(worth * last), least_rays),
        ]
    }
}

#[inline(always)]
fn most_tries(path: &Path) -> f32 {
    match path.depth < LONG_PATH {
        true => (MOST_BRANCHES / path.branches).max(1.0).min(MOST_TRIES as f32),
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
