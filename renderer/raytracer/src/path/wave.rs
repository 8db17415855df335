//! Many paths followed together, one stage at a time.
//!
//! Each stage is a short loop over independent items, so the processor overlaps their waits for
//! memory and for square roots, and choices made by chance become lists in place of branches.

use lobes::Scattering;
use scene_core::{Color, Ray, Vec3};

use super::direct::Shines;
use super::scatter::Bounces;
use super::trail::Trail;
use super::tries::Tries;
use super::vertex::Vertex;
use super::{Origin, Path, Scratch, Tracer, Visit};
use crate::guide::{Record, Search};
use crate::sieve::Sieve;
use crate::world::Hit;

/// So many rays go through the stages together. Their data fit the nearest caches.
pub(super) const BATCH: usize = 64;
/// Room for so many rays is made at once. Few generations have more.
const USUAL_LEGS: usize = 1024;

/// What one sample saw.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    /// The light that scattered never, once, and more often.
    pub light: [Color; 3],
    pub coverage: f32,
    /// Of the first surface that is no mirror.
    pub albedo: Color,
    /// What refraction has divided the radiance by, on the way there.
    pub(super) refraction: Option<f32>,
    /// Of the first solid surface.
    pub normal: Vec3,
    /// The pixel's brightness before this sample.
    pub(super) expected: f32,
    /// As [`super::Task::drawn`], with this sample's tries added.
    pub drawn: [u32; 2],
}

impl Outcome {
    #[inline]
    pub fn total(&self) -> Color {
        self.light[0] + self.light[1] + self.light[2]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, scatterings: u32, light: Color) {
        self.light[scatterings.min(2) as usize] += light;
    }
}

/// A ray that waits to be traced.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub path: Path,
    pub ray: Ray,
    pub origin: Origin<'a>,
    /// From the origin to the last transparent surface, and how many of those were crossed.
    pub distance: f32,
    pub crossings: u32,
    /// How many faces it has passed in the place where it meets the next.
    pub layer: u8,
    /// Its place in the trail.
    pub step: u32,
}

/// What the paths of a wave leave behind.
#[derive(Default)]
pub(super) struct Harvest<'a> {
    pub outcomes: Vec<Outcome>,
    /// For each outcome, the value of each shader that is a layer.
    pub shader_values: Vec<Color>,
    /// The rays of the next generation.
    pub next: Vec<Leg<'a>>,
    pub trail: Trail<'a>,
    /// How many samples the outcomes' expectations rest on.
    pub earlier_samples: u32,
}

/// The rays of a batch on their way to the surfaces where they scatter.
#[derive(Default)]
pub(super) struct Arrivals<'a> {
    pub hits: Vec<Option<Hit>>,
    pub visits: Vec<(usize, Visit<'a>)>,
    pub scratch: Scratch,
}

/// The points where the rays of a batch scatter.
#[derive(Default)]
pub(super) struct Vertices<'a> {
    pub list: Vec<Vertex<'a>>,
    /// One for each vertex, and spare ones.
    pub scatterings: Vec<Scattering>,
    pub searches: Sieve<Search>,
}

/// Room for the paths of one tile, or of one ray that a shader traces. It is used over and over.
#[derive(Default)]
pub(crate) struct Wave<'a> {
    pub(super) harvest: Harvest<'a>,
    legs: Vec<Leg<'a>>,
    arrivals: Arrivals<'a>,
    vertices: Vertices<'a>,
    tries: Tries,
    shines: Shines,
    bounces: Bounces,
}

impl Wave<'_> {
    pub fn for_tiles() -> Self {
        let mut wave = Self::default();
        wave.legs.reserve(USUAL_LEGS);
        wave.harvest.next.reserve(USUAL_LEGS);
        wave.harvest.trail.reserve(USUAL_LEGS);
        wave
    }

    pub(super) fn restart(&mut self, earlier_samples: u32, is_recorded: bool) {
        let harvest = &mut self.harvest;
        self.legs.clear();
        harvest.outcomes.clear();
        harvest.shader_values.clear();
        harvest.trail.restart(is_recorded);
        harvest.earlier_samples = earlier_samples;
    }

    /// What each task saw, in their order.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.harvest.outcomes
    }

    /// The value of each shader that is a layer, for one task.
    pub fn shader_values(&self, task: usize) -> &[Color] {
        let each = self.harvest.shader_values.len() / self.harvest.outcomes.len();
        &self.harvest.shader_values[task * each..][..each]
    }

    /// Adds what the guide can learn from the paths, if they were recorded.
    pub fn teach(&mut self, records: &mut Vec<Record>) {
        self.harvest.trail.teach(records);
    }
}

impl<'a> Tracer<'a> {
    /// Follows the rays that wait in `wave`, and all that they give rise to.
    pub(super) fn run(&self, wave: &mut Wave<'a>) {
        let Wave { harvest, legs, arrivals, vertices, tries, shines, bounces } = wave;
        while !harvest.next.is_empty() {
            std::mem::swap(legs, &mut harvest.next);
            harvest.next.clear();
            let size = legs.len().div_ceil(legs.len().div_ceil(BATCH));
            for legs in legs.chunks(size) {
                self.follow(legs, arrivals, vertices, harvest);
                self.plan(vertices, harvest);
                self.sample_lights(vertices, tries, shines, harvest);
                self.scatter(vertices, tries, bounces, harvest);
            }
        }
    }

    /// The light that comes back along a ray that a shader traces.
    pub(super) fn trace(&self, ray: Ray, path: Path) -> Color {
        let mut wave = self.spare_waves.borrow_mut().pop().unwrap_or_default();
        wave.restart(0, false);
        wave.harvest.outcomes.push(Outcome::default());
        wave.harvest.launch(ray, Path { task: 0, ..path });
        self.run(&mut wave);
        let light = wave.harvest.outcomes[0].total();
        self.spare_waves.borrow_mut().push(wave);
        light
    }
}

impl Harvest<'_> {
    /// Adds a ray that leaves no vertex.
    #[inline(always)]
    pub fn launch(&mut self, ray: Ray, path: Path) {
        let (origin, step) = (Origin::unlit(ray.origin), self.trail.start());
        self.next.push(Leg { path, ray, origin, distance: 0.0, crossings: 0, layer: 0, step });
    }
}
