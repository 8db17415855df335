//! Notes on the paths of a wave, from which the guide's records are worked out afterwards.
//!
//! A segment is a ray and the vertex that it ends at. Segments come after their parents, so one pass
//! from the end carries the light of every path back to each of its vertices.

use scene_core::{Color, Point};

use super::sample_queue::technique::{BSDF, COAT, COUNT, LIGHT};
use super::vertex_queue::{VertexColumns, vertex_flag};
use crate::guide::{Guide, LightRecord, NO_CELL, RayClass, Record, ScatterRecord};

/// What a shadow ray costs beside a ray that is followed and shaded.
pub(super) const SHADOW_COST: f32 = 0.6;
/// What sampling a direction costs if it gives no ray.
const IDLE_COST: f32 = 0.2;
/// The weight of a diffuse vertex's own samples against its cell's mean.
const OWN_SAMPLE_WEIGHT: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub(super) struct PathSegment {
    parent: Option<u32>,
    is_of_coat: bool,
    /// Whether it is the first ray of its technique that its parent scatters.
    is_first: bool,
    /// Of the bounce that sent the ray.
    weight: Color,
    /// How the ray was drawn. Its values are filled in at the end.
    drawn: ScatterRecord,
    /// What transparent surfaces have let through so far.
    pub carried: Color,
    pub emitted: Color,
    pub distance: f32,
    /// In rays, of all that follows from this one.
    pub cost: f32,
    /// The first light sample of its vertex.
    pub light: LightRecord,
    vertex: Vertex,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    point: Point,
    /// Only one with a smooth lobe has a cell.
    cell: Option<u32>,
    /// The same, if it has seen enough to be used.
    trained_cell: Option<u32>,
    albedo: f32,
    coat_albedo: f32,
    is_narrow: bool,
    /// For each technique, how many samples it took and the weight of each.
    samples: [(u32, f32); COUNT],
    direct: Color,
    scattered: Color,
    /// What the coat's rays brought, with their weight.
    of_coat: Color,
    /// A steadier but biased measure of `scattered`, for the guide to aim by.
    smoothed: f32,
    /// How far beyond a mirror its light seems to be.
    beyond: f32,
    /// Its first direction.
    scatter: ScatterRecord,
}

/// Empty unless it is recording, so that every note is dropped at the cost of one comparison.
#[derive(Default)]
pub(super) struct TrainingLog {
    segments: Vec<PathSegment>,
    /// Where the present generation starts.
    generation: usize,
}

impl TrainingLog {
    pub fn restart(&mut self, is_recording: bool, camera_rays: usize) {
        self.generation = 0;
        self.segments.clear();
        self.segments.resize(if is_recording { camera_rays } else { 0 }, PathSegment::new());
    }

    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        !self.segments.is_empty()
    }

    /// Ends a generation of so many `rays`.
    pub fn next_generation(&mut self, rays: usize) {
        self.generation += rays;
    }

    /// Changes the segment of a `ray` of the present generation.
    #[inline(always)]
    pub fn note(&mut self, ray: usize, change: impl FnOnce(&mut PathSegment)) {
        if let Some(segment) = self.segments.get_mut(self.generation + ray) {
            change(segment);
        }
    }

    /// Adds a ray of the next generation, which leaves the vertex of `parent`.
    #[inline(always)]
    pub fn branch(
        &mut self,
        parent: usize,
        (is_of_coat, is_first): (bool, bool),
        weight: Color,
        drawn: ScatterRecord,
    ) {
        let parent = Some((self.generation + parent) as u32);
        self.segments.push(PathSegment {
            parent,
            is_of_coat,
            is_first,
            weight,
            drawn,
            ..PathSegment::new()
        });
    }

    pub fn write_records(&mut self, guide: &Guide, records: &mut Vec<Record>) {
        let mut segments = &mut self.segments[..];
        while let Some((segment, earlier)) = segments.split_last_mut() {
            let vertex = &segment.vertex;
            if let Some(cell) =
                vertex.cell.filter(|_| vertex.samples[LIGHT].0 + vertex.samples[BSDF].0 > 0)
            {
                records.push(Record::new(cell, vertex.point, segment.light, vertex.scatter));
            }
            if let Some(parent) = segment.parent {
                segment.report_to(&mut earlier[parent as usize], guide, records);
            }
            segments = earlier;
        }
    }
}

impl PathSegment {
    #[inline(always)]
    fn new() -> Self {
        Self { carried: Color::WHITE, cost: 1.0, ..Self::default() }
    }

    /// Its ray scatters at the vertex at `place`, which lies in a `cell` and takes these `samples`.
    #[inline(always)]
    pub fn stop_at(
        &mut self,
        columns: &VertexColumns,
        place: usize,
        (cell, class): (u32, RayClass),
        samples: [(u32, f32); COUNT],
    ) {
        let (flags, cost) =
            (columns.flags[place], if samples[BSDF].0 > 0 { IDLE_COST } else { 0.0 });
        let vertex = &mut self.vertex;
        (vertex.point, vertex.albedo) =
            (columns.point.get(place), columns.albedo.get(place).average());
        vertex.coat_albedo = columns.coat_albedo[place];
        vertex.cell = (flags & vertex_flag::SMOOTH != 0).then_some(cell);
        vertex.trained_cell = Some(columns.cell[place]).filter(|&cell| cell != NO_CELL);
        (vertex.is_narrow, vertex.samples) = (flags & vertex_flag::NARROW != 0, samples);
        (vertex.scatter.class, vertex.scatter.cost) = (class, cost);
    }

    #[inline(always)]
    pub fn add_direct(&mut self, light: Color, is_first: bool) {
        self.vertex.direct += light;
        if is_first {
            self.light.value = light.average() / self.vertex.albedo;
        }
    }

    #[inline(always)]
    fn report_to(&self, parent: &mut Self, guide: &Guide, records: &mut Vec<Record>) {
        let Vertex { direct, scattered, of_coat, samples, beyond, .. } = self.vertex;
        let found = self.emitted
            + self.carried * (direct * samples[LIGHT].1 + scattered * samples[BSDF].1 + of_coat);
        let steady = self.emitted.average()
            + self.carried.average() * (self.vertex.smoothed_total(guide) + of_coat.average());
        let (value, smoothed) = (self.weight * found, self.weight.average() * steady);
        let (vertex, distance) = (&mut parent.vertex, self.distance + beyond);
        parent.cost += self.cost;
        if self.is_of_coat {
            vertex.of_coat += value * vertex.samples[COAT].1;
            if let Some(cell) = vertex.cell.filter(|_| self.is_first) {
                let (value, cost) = (value.average() / vertex.coat_albedo, self.cost);
                let coat = ScatterRecord {
                    value,
                    cost,
                    class: RayClass::COAT,
                    ..ScatterRecord::default()
                };
                records.push(Record::new(cell, vertex.point, LightRecord::default(), coat));
            }
            return;
        }
        vertex.scattered += value;
        vertex.smoothed += smoothed;
        vertex.beyond = if vertex.cell.is_some() { 0.0 } else { distance };
        if self.is_first {
            vertex.scatter = ScatterRecord {
                value: value.average() / vertex.albedo,
                smoothed: smoothed / vertex.albedo,
                inverse_distance: distance.recip(),
                cost: self.cost,
                class: vertex.scatter.class,
                ..self.drawn
            };
        }
    }
}

impl Vertex {
    /// The light that leaves it, with its noisy samples blended towards its cell's means.
    #[inline(always)]
    fn smoothed_total(&self, guide: &Guide) -> f32 {
        let mean = |sum: f32, count: u32| (count > 0).then(|| sum / count as f32);
        let direct = mean(self.direct.average(), self.samples[LIGHT].0);
        let Some(known) = self.trained_cell.and_then(|cell| guide.distribution(cell)) else {
            return direct.unwrap_or(0.0) + self.smoothed * self.samples[BSDF].1;
        };
        let trust = if self.is_narrow { 1.0 } else { OWN_SAMPLE_WEIGHT };
        let expected = known.scatter(self.scatter.class).mean * self.albedo;
        direct.unwrap_or(known.light.mean * self.albedo)
            + mean(self.smoothed, self.samples[BSDF].0)
                .map_or(expected, |sampled| expected + trust * (sampled - expected))
    }
}
