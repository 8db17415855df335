//! One thread's part in a pass: taking samples and adding them to the film.

use scene_core::{Color, Vec3};

use super::film::{BASE_CHANNELS, Grid, Tile};
use super::schedule::{Pass, Tally};
use crate::guide::Record;
use crate::knob;
use crate::layer::Layer;
use crate::options::Options;
use crate::path::{Found, Task, Tracer};
use crate::sampling::{Sampler, mix};

/// No sample is brighter, so that its square is finite.
const BRIGHTEST: f32 = 1e18;

/// What a tile has gathered during the pass, for the passes to come.
#[derive(Clone, Default)]
pub(super) struct Notes {
    pub tally: Tally,
    pub records: Vec<Record>,
}

pub(super) struct Worker<'a> {
    pub tracer: Tracer<'a>,
    pub options: &'a Options,
    pub grid: Grid,
    pub channels: usize,
    pub pass: Pass,
}

impl Worker<'_> {
    /// Brings a tile up to `samples`, one sample of every pixel at a time, while `may_go_on`.
    pub fn fill(
        &self,
        index: usize,
        (tile, values, notes): (&mut Tile, &mut [f32], &mut Notes),
        samples: u32,
        may_go_on: impl Fn(&Tile) -> bool,
    ) {
        let region = self.grid.tile(index);
        let tracer = &self.tracer;
        tracer.aim((region.x + region.width / 2, region.y + region.height / 2));
        std::mem::swap(&mut notes.records, &mut tracer.records.borrow_mut());
        while tile.samples < samples && tracer.panic.borrow().is_none() && may_go_on(tile) {
            self.sweep(index, tile, values, &mut notes.tally);
        }
        std::mem::swap(&mut notes.records, &mut tracer.records.borrow_mut());
    }

    fn sweep(&self, index: usize, tile: &mut Tile, values: &mut [f32], tally: &mut Tally) {
        let weight = f64::from(self.pass.weight);
        tile.weight += weight;
        tile.weight_squared += weight * weight;
        let (blend, sample) =
            ((weight / tile.weight) as f32, self.options.sample_range().start + tile.samples);
        let recorded =
            if self.options.learning { (self.pass.recorded * 65_536.0).ceil() as u64 } else { 0 };
        let (seed, before) = (mix(self.options.seed(), 0), self.tracer.ray_counts());
        let mut sum = Tally::default();
        for (slot, pixel) in self.grid.pixels(index) {
            let values = &mut values[slot * self.channels..][..self.channels];
            let Some((base, layers)) = values.split_first_chunk_mut::<BASE_CHANNELS>() else {
                return;
            };
            let key = mix(seed, u64::from(pixel.1) << 32 | u64::from(pixel.0));
            let mean = (base[0] + base[1] + base[2]).max(0.0) / 3.0;
            let is_recorded = mix(!key, sample.into()) >> 48 < recorded;
            let mut found = self.tracer.sample(
                Task { pixel, brightness: (mean, tile.samples), is_recorded },
                Sampler::new(key, sample),
            );
            // Faults in blocks are caught where they happen. This is for overflow along a path.
            if !(0.0..BRIGHTEST).contains(&found.total().map(f32::abs).average()) {
                found = Found::default();
            }
            let (color, brightness) = (found.total(), found.total().average());
            add(
                base,
                &[color.r, color.g, color.b, self.tracer.coverage.get(), brightness * brightness],
                blend,
            );
            if !layers.is_empty() {
                self.add_layers(layers, &found, blend, (tile.samples == 0).then_some(pixel));
            }
            let scale = mean * mean + self.pass.darkness * self.pass.darkness;
            sum.error += ((brightness - mean).powi(2) / scale).min(knob!(OUTLIER, 1000.0));
            sum.root_brightness += (mean + (brightness - mean) * blend).max(0.0).sqrt();
        }
        tally.samples += self.grid.pixel_count(index) as f32;
        tally.cost += self.tracer.cost_since(before);
        tally.error += sum.error;
        tally.root_brightness += sum.root_brightness;
        tile.samples += 1;
    }

    /// The layers that are not averaged are filled with a pixel's `first` sample.
    fn add_layers(&self, values: &mut [f32], found: &Found, blend: f32, first: Option<(u32, u32)>) {
        let (features, coverage) = (self.tracer.features.get(), self.tracer.coverage.get());
        let (mut shaders, mut rest) = (0, &mut *values);
        for layer in self.options.layers() {
            let Some(values) = rest.split_off_mut(..layer.channels().len()) else { return };
            let value = match layer {
                Layer::Alpha => Color::grey(coverage),
                Layer::Albedo => features.albedo,
                Layer::Normal => Vec3::to_array(&features.normal).into(),
                Layer::Emission => found.emitted,
                Layer::Direct => found.direct,
                Layer::Indirect => found.indirect,
                Layer::Shader(_) => {
                    shaders += 1;
                    self.tracer.shader_values.borrow()[shaders - 1]
                }
                Layer::Depth | Layer::ObjectId => continue,
            };
            add(values, &value.to_array(), blend);
        }
        let wants_sighting = !self.options.layers().iter().all(Layer::is_averaged);
        let Some(sighting) =
            first.filter(|_| wants_sighting).and_then(|pixel| self.tracer.sight(pixel))
        else {
            return;
        };
        let mut channel = 0;
        for layer in self.options.layers() {
            match layer {
                Layer::Depth => values[channel] = sighting.depth,
                // A float holds every whole number up to this exactly.
                Layer::ObjectId => values[channel] = (sighting.id % (1 << 24) + 1) as f32,
                _ => {}
            }
            channel += layer.channels().len();
        }
    }
}

#[inline]
fn add(means: &mut [f32], sample: &[f32], blend: f32) {
    means.iter_mut().zip(sample).for_each(|(mean, value)| *mean += (value - *mean) * blend);
}
