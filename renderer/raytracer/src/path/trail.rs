//! Notes on the paths of a wave, from which the guide's records are worked out afterwards.
//!
//! A step is a ray and the vertex that it ends at. Steps come after their parents, so one pass
//! from the end carries the light of every path back to each of its vertices.

use lobes::Scattering;
use scene_core::{Color, Point};

use super::SHADOW_COST;
use super::scatter::Bounce;
use super::vertex::{Attempt, Vertex};
use crate::guide::{Advice, LightRecord, Record, ScatterRecord};

/// What a try costs, in rays, if it gives no ray.
const IDLE_COST: f32 = 0.2;
/// How far a matte vertex's own rays count against what its cell knows.
const TRUST_IN_LUCK: f32 = 0.3;

#[derive(Clone, Copy, Default)]
struct Step<'a> {
    parent: Option<u32>,
    is_first: bool,
    /// Of the bounce that sent the ray.
    weight: Color,
    /// How the ray was drawn. Its values are filled in at the end.
    departure: ScatterRecord,
    /// What transparent surfaces have let through so far.
    carried: Color,
    emitted: Color,
    distance: f32,
    /// In rays, of all that follows from this one.
    cost: f32,
    stop: Stop<'a>,
}

/// What happened at the vertex.
#[derive(Clone, Copy, Default)]
struct Stop<'a> {
    point: Point,
    cell: Option<u32>,
    advice: Option<&'a Advice>,
    albedo: f32,
    is_glossy: bool,
    is_smooth: bool,
    /// One over the mean number of lights, and of rays.
    shares: [f32; 2],
    lights: u32,
    lit: Color,
    rays: u32,
    scattered: Color,
    /// What stand-ins added.
    made_up: Color,
    /// A steadier but biased measure of `scattered`, for the guide to aim by.
    smoothed: f32,
    /// How far beyond a mirror its light seems to be.
    beyond: f32,
    light_record: LightRecord,
    scatter_record: ScatterRecord,
}

/// Empty unless it is recording, so that every note is dropped at the cost of one comparison.
#[derive(Default)]
pub(super) struct Trail<'a> {
    steps: Vec<Step<'a>>,
    is_recording: bool,
}

impl<'a> Trail<'a> {
    pub fn reserve(&mut self, steps: usize) {
        self.steps.reserve(steps);
    }

    pub fn restart(&mut self, is_recording: bool) {
        self.steps.clear();
        self.is_recording = is_recording;
    }

    #[inline(always)]
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    #[inline(always)]
    fn add(&mut self, step: impl FnOnce() -> Step<'a>) -> u32 {
        let number = self.steps.len() as u32;
        if self.is_recording {
            self.steps.push(Step { carried: Color::WHITE, ..step() });
        }
        number
    }

    #[inline(always)]
    fn note(&mut self, step: u32, change: impl FnOnce(&mut Step<'a>)) {
        if let Some(step) = self.steps.get_mut(step as usize) {
            change(step);
        }
    }

    /// The step of a ray that leaves no vertex.
    #[inline(always)]
    pub fn start(&mut self) -> u32 {
        self.add(Step::default)
    }

    /// The step of a ray that leaves the vertex of `parent`.
    #[inline(always)]
    pub fn branch(&mut self, parent: u32, bounce: &Bounce, weight: Color, pdf: f32) -> u32 {
        let Bounce { direction, bsdf_pdf, number, .. } = *bounce;
        let departure = ScatterRecord { direction, pdf, bsdf_pdf, ..ScatterRecord::default() };
        self.add(|| Step {
            parent: Some(parent),
            is_first: number == 0,
            weight,
            departure,
            ..Step::default()
        })
    }

    #[inline(always)]
    pub fn reach(&mut self, step: u32, distance: f32) {
        self.note(step, |step| (step.distance, step.cost) = (distance, step.cost + 1.0));
    }

    #[inline(always)]
    pub fn shine(&mut self, step: u32, light: Color) {
        self.note(step, |step| step.emitted += step.carried * light);
    }

    pub fn carry(&mut self, step: u32, weight: Color) {
        self.note(step, |step| step.carried *= weight);
    }

    #[inline(always)]
    pub fn locate(&mut self, step: u32, cell: u32) {
        self.note(step, |step| step.stop.cell = Some(cell));
    }

    #[inline(always)]
    pub fn stop(&mut self, vertex: &Vertex<'a>, scattering: &Scattering) {
        let share = |attempt| vertex.quota(attempt).count.max(1e-9).recip();
        self.note(vertex.step, |Step { stop, .. }| {
            (stop.point, stop.advice) = (vertex.point(), vertex.advice);
            stop.albedo = scattering.albedo().average();
            stop.is_glossy = vertex.is_glossy;
            stop.is_smooth = scattering.has_smooth();
            stop.scatter_record.horizon = vertex.horizon;
            stop.shares = [share(Attempt::Light), share(Attempt::Ray)];
        });
    }

    #[inline(always)]
    pub fn make_up(&mut self, step: u32, light: Color) {
        self.note(step, |step| step.stop.made_up += light);
    }

    #[inline(always)]
    pub fn try_light(&mut self, step: u32, is_first: bool, group: usize, probability: f32) {
        self.note(step, |Step { stop, .. }| {
            stop.lights += 1;
            if is_first {
                stop.light_record =
                    LightRecord { value: Color::BLACK, group: group as u32, probability };
            }
        });
    }

    #[inline(always)]
    pub fn cast_shadow(&mut self, step: u32) {
        self.note(step, |step| step.cost += SHADOW_COST);
    }

    #[inline(always)]
    pub fn light(&mut self, step: u32, light: Color, is_first: bool) {
        self.note(step, |Step { stop, .. }| {
            stop.lit += light;
            if is_first {
                stop.light_record.value = light * stop.albedo.recip();
            }
        });
    }

    #[inline(always)]
    pub fn try_ray(&mut self, step: u32, is_first: bool) {
        self.note(step, |Step { stop, .. }| {
            stop.rays += 1;
            if is_first {
                stop.scatter_record.cost = IDLE_COST;
            }
        });
    }

    pub fn teach(&mut self, records: &mut Vec<Record>) {
        let mut steps = &mut self.steps[..];
        while let Some((step, earlier)) = steps.split_last_mut() {
            let stop = &step.stop;
            if let Some(cell) = stop.cell.filter(|_| stop.lights + stop.rays > 0) {
                records.push(Record::new(cell, stop.point, stop.light_record, stop.scatter_record));
            }
            if let Some(parent) = step.parent {
                step.report_to(&mut earlier[parent as usize]);
            }
            steps = earlier;
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn report_to(&self, parent: &mut Step) {
        let Stop { lit, scattered, made_up, shares, beyond, .. } = self.stop;
        let found =
            self.emitted + self.carried * (lit * shares[0] + scattered * shares[1] + made_up);
        let steady = self.emitted.average() + self.carried.average() * self.stop.smoothed_total();
        let (value, smoothed) = (self.weight * found, self.weight.average() * steady);
        let (stop, distance) = (&mut parent.stop, self.distance + beyond);
        parent.cost += self.cost;
        stop.scattered += value;
        stop.smoothed += smoothed;
        stop.beyond = if stop.is_smooth { 0.0 } else { distance };
        if self.is_first {
            stop.scatter_record = ScatterRecord {
                value: value * stop.albedo.recip(),
                smoothed: smoothed / stop.albedo,
                nearness: distance.recip(),
                cost: self.cost,
                horizon: stop.scatter_record.horizon,
                ..self.departure
            };
        }
    }
}

impl Stop<'_> {
    /// The light that leaves the vertex, with what is known of it put in place of most of the luck.
    #[inline(always)]
    fn smoothed_total(&self) -> f32 {
        let mean = |sum: f32, count: u32| (count > 0).then(|| sum / count as f32);
        let direct = mean(self.lit.average(), self.lights);
        let Some(advice) = self.advice else {
            return direct.unwrap_or(0.0) + self.smoothed * self.shares[1];
        };
        let trust = if self.is_glossy { 1.0 } else { TRUST_IN_LUCK };
        let known =
            advice.scatter(self.scatter_record.horizon).mean.average().max(0.0) * self.albedo;
        direct.unwrap_or(advice.light.mean.average() * self.albedo)
            + mean(self.smoothed, self.rays).map_or(known, |luck| known + trust * (luck - known))
    }
}
