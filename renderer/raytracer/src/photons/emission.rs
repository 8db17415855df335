//! How many photons start where.
//!
//! The casters' curve is cut into stretches, and each has an entry for each group of lights. An
//! entry sends photons until one more would cost more than the variance that it removes, as in
//! Grittmann et al., "Efficiency-Aware Multiple Importance Sampling for Bidirectional Rendering
//! Algorithms" (2022). Light that paths find well has a low MIS weight in a photon, so it gets few.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use scene_core::Result;

use super::advantage::Advantage;
use super::gains::Gains;
use crate::bytes::{Reader, Writer, damaged};
use crate::sampling::histogram;

/// A stretch is halved once it sends more than this share of the photons, and more than so many.
const LARGEST_SHARE: f32 = 1.0 / 512.0;
const FEWEST_TO_HALVE: f32 = 64.0;
const MOST_STRETCHES: usize = 2048;
/// Each entry keeps this much of its first share, in case what was learned is wrong.
const FIRST_SHARE_FLOOR: f32 = 0.1;
/// An entry's own estimate is noisy, so this much of its share is the product of its stretch's
/// share and its group's.
const POOLED: f32 = 0.4;
/// The latest pass counts for at least this much of what is known.
const LEAST_BLEND: f32 = 0.25;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// The photons that it sends for each sample.
    count: f32,
    first_share: f32,
    /// Its gain times its count, which more photons do not change.
    need: f32,
    /// The mean flux and irradiance that its photons saw, by their power, as of the last pass.
    flux: f32,
    irradiance: f32,
    /// The sum of their fluxes so far, and those two means as they are now.
    running: [f32; 3],
}

/// Where a photon starts.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub entry: u32,
    pub position: f64,
    pub group: usize,
    /// The share of the curve that it stands for.
    pub length: f32,
}

/// What a photon found at its start.
#[derive(Clone, Copy)]
pub(crate) struct LaunchRecord {
    pub entry: u32,
    pub power: f32,
    pub irradiance: f32,
}

pub(crate) struct EmissionGuide {
    /// Where each stretch starts, and the last one ends.
    edges: Vec<f64>,
    groups: usize,
    entries: Vec<Entry>,
    /// The sum of the counts before each entry, over that of all, and then one.
    shares: Vec<f64>,
    count: u32,
    /// The samples that the needs rest on.
    samples: f32,
    /// Whether the brightness of pixels is known. Until then, each is taken to be lit by the photon's light alone.
    pub knows_pixels: bool,
    /// Since it last learned.
    pub gains: Gains,
}

impl EmissionGuide {
    /// One that sends `count` photons by these `weights`, which are for each stretch and then each group.
    pub fn new(edges: Vec<f64>, weights: &[f32], count: u32) -> Self {
        let entries = weights.iter().map(|&count| Entry { count, ..Entry::default() }).collect();
        let (groups, gains) = (weights.len() / (edges.len() - 1), Gains::default());
        let mut guide = Self {
            edges,
            groups,
            entries,
            shares: Vec::new(),
            count,
            samples: 0.0,
            knows_pixels: false,
            gains,
        };
        guide.set_count(count);
        guide.keep_as_first_guess(1.0);
        guide
    }

    /// The photons for each sample.
    pub fn count(&self) -> u32 {
        self.count
    }

    fn set_count(&mut self, count: u32) {
        let scale = (f64::from(count) / self.total()) as f32;
        self.entries.iter_mut().for_each(|entry| entry.count *= scale);
        self.count = count;
        self.add_up_shares();
    }

    fn total(&self) -> f64 {
        self.entries.iter().map(|entry| f64::from(entry.count)).sum()
    }

    fn add_up_shares(&mut self) {
        self.shares = histogram::edges(self.entries.iter().map(|entry| entry.count));
    }

    fn keep_as_first_guess(&mut self, weight: f32) {
        let scale = weight / self.count as f32;
        self.entries.iter_mut().for_each(|entry| entry.first_share = entry.count * scale);
    }

    /// Makes the pilot's shares the first guess for `count` photons. `doubt`, from 0 to 1, blends
    /// them back towards the guess by geometry, and raises the floor under each entry's share.
    pub fn end_pilot(&mut self, count: u32, doubt: f32) {
        for entry in &mut self.entries {
            entry.count += doubt * (entry.first_share * self.count as f32 - entry.count);
        }
        self.set_count(count);
        self.keep_as_first_guess(1.0 + doubt * (FIRST_SHARE_FLOOR.recip() - 1.0));
    }

    pub fn scale_needs(&mut self, factor: f32) {
        self.entries.iter_mut().for_each(|entry| entry.need *= factor);
    }

    pub fn forget_needs(&mut self) {
        self.scale_needs(0.0);
        self.samples = 0.0;
    }

    /// Where the photon with this `number` starts. `within` jitters it in its stratum.
    pub fn launch(&self, number: u32, within: f32) -> Launch {
        let place = (f64::from(number) + f64::from(within)) / f64::from(self.count);
        let (entry, within, _) = histogram::bin_at(&self.shares, place);
        let stretch = entry / self.groups;
        Launch {
            entry: entry as u32,
            position: histogram::position_in(&self.edges, stretch, within),
            group: entry % self.groups,
            length: (self.edges[stretch + 1] - self.edges[stretch]) as f32
                / self.entries[entry].count,
        }
    }

    #[inline]
    pub fn stretch_at(&self, position: f64) -> u32 {
        histogram::bin_at(&self.edges, position).0 as u32
    }

    #[inline]
    pub fn entry(&self, stretch: u32, group: usize) -> u32 {
        stretch * self.groups as u32 + group as u32
    }

    /// The MIS terms of an `entry`'s photons, for light of this `radiance` whose first bounce has
    /// this `sharpness`. Either number may be infinite.
    ///
    /// A mirror or a lens keeps étendue, so no later bounce changes it. A rough bounce spreads the light's
    /// irradiance, and so shows no more radiance than that.
    #[inline]
    pub fn advantage(&self, entry: u32, radiance: f32, sharpness: f32) -> Advantage {
        let entry = &self.entries[entry as usize];
        if radiance.min(sharpness) == f32::INFINITY {
            return Advantage { radiance, per_area: f32::INFINITY };
        }
        let radiance = radiance.min(entry.irradiance * sharpness);
        let per_area =
            if entry.flux > 0.0 { (radiance * entry.count / entry.flux).min(1e20) } else { 0.0 };
        let scale =
            if self.knows_pixels { 1.0 } else { PI / entry.irradiance.max(f32::MIN_POSITIVE) };
        Advantage { radiance: radiance * scale, per_area }
    }

    pub fn record(&mut self, records: &[LaunchRecord]) {
        for &LaunchRecord { entry, power, irradiance } in records {
            let entry = &mut self.entries[entry as usize];
            let (flux, [weight, ..]) = (power * entry.count, entry.running);
            let blend = flux / (weight + flux);
            if blend > 0.0 {
                let [_, mean_flux, mean_irradiance] = &mut entry.running;
                *mean_flux += (flux - *mean_flux) * blend;
                *mean_irradiance += (irradiance - *mean_irradiance) * blend;
                entry.running[0] += flux;
            }
        }
    }

    /// Takes in the gains of some `samples`, and gives how many photons would pay if each has this `cost`.
    pub fn learn(&mut self, samples: f32, cost: f32) -> f32 {
        self.samples += samples;
        let (blend, gains) =
            ((samples / self.samples).max(LEAST_BLEND), std::mem::take(&mut self.gains));
        for (at, entry) in self.entries.iter_mut().enumerate() {
            entry.need += (gains.of_entry(at) / samples * entry.count - entry.need) * blend;
        }
        self.entries.iter().map(|entry| (entry.need / cost).sqrt()).sum()
    }

    /// Shares out `count` photons by the needs, and cuts the stretches that get many.
    /// No entry's share falls below this `damping` times what it was.
    pub fn share_out(&mut self, count: u32, damping: f32) {
        let mut of_groups = vec![0.0; self.groups];
        for (at, entry) in self.entries.iter().enumerate() {
            of_groups[at % self.groups] += entry.need.sqrt();
        }
        let total: f32 = of_groups.iter().sum();
        for stretch in self.entries.chunks_mut(self.groups) {
            let of_stretch = stretch.iter().map(|entry| entry.need.sqrt()).sum::<f32>() / total;
            for (entry, of_group) in stretch.iter_mut().zip(&of_groups) {
                let (own, pooled) = (entry.need.sqrt() / total, of_stretch * of_group / total);
                let kept = (damping * entry.count / self.count as f32)
                    .max(FIRST_SHARE_FLOOR * entry.first_share);
                entry.count = (own + POOLED * (pooled - own)).max(kept);
            }
        }
        self.settle_fluxes();
        self.set_count(count);
        let most = (LARGEST_SHARE * count as f32).max(FEWEST_TO_HALVE);
        (0..2).for_each(|_| self.halve_above(most));
        self.add_up_shares();
    }

    /// An entry that has seen no light yet may have sent too few photons. It is taken to be like the others,
    /// or its light would be left to paths, however rarely they find it.
    fn settle_fluxes(&mut self) {
        let lengths = self.edges.array_windows().map(|[start, end]| (end - start) as f32);
        let lengths = lengths.flat_map(|length| std::iter::repeat_n(length, self.groups));
        let lit = self.entries.iter().zip(lengths.clone()).filter(|it| it.0.running[1] > 0.0);
        let [length, flux, irradiance] = lit.fold([0.0; 3], |sums, (entry, length)| {
            [sums[0] + length, sums[1] + entry.running[1], sums[2] + entry.running[2] * length]
        });
        let scale = length.max(f32::MIN_POSITIVE).recip();
        for (entry, length) in self.entries.iter_mut().zip(lengths) {
            (entry.flux, entry.irradiance) = match entry.running {
                [_, 0.0, _] => (flux * (length * scale), irradiance * scale),
                [_, flux, irradiance] => (flux, irradiance),
            };
            entry.running[0] *= 1.0 - LEAST_BLEND;
        }
    }

    fn halve_above(&mut self, most: f32) {
        let (mut edges, mut entries) = (vec![0.0], Vec::with_capacity(self.entries.len()));
        let mut room = MOST_STRETCHES.saturating_sub(self.edges.len());
        for (&[start, end], own) in self.edges.array_windows().zip(self.entries.chunks(self.groups))
        {
            let count: f32 = own.iter().map(|entry| entry.count).sum();
            if count > most && room > 0 && end - start > 1e-12 {
                let half = |entry: &Entry| Entry {
                    count: 0.5 * entry.count,
                    first_share: 0.5 * entry.first_share,
                    need: 0.25 * entry.need,
                    flux: 0.5 * entry.flux,
                    running: [0.125 * entry.running[0], 0.5 * entry.running[1], entry.running[2]],
                    ..*entry
                };
                entries.extend(own.iter().chain(own).map(half));
                edges.push(0.5 * (start + end));
                room -= 1;
            } else {
                entries.extend(own);
            }
            edges.push(end);
        }
        (self.edges, self.entries) = (edges, entries);
    }

    pub fn write(&self, out: &mut Writer) {
        out.list(&self.edges);
        out.list(&self.entries);
        self.gains.write(out);
        out.value(self.count);
        out.value(self.samples);
        out.value(u32::from(self.knows_pixels));
    }

    /// For a scene with so many `groups` of lights, and at most so many photons.
    pub fn read(input: &mut Reader, groups: usize, most: u32) -> Result<Self> {
        let (edges, entries): (Vec<f64>, Vec<Entry>) = (input.list()?, input.list()?);
        let (gains, count, samples) = (Gains::read(input)?, input.value()?, input.value()?);
        let knows_pixels = input.value::<u32>()? != 0;
        let is_sound = matches!(edges[..], [0.0, .., 1.0])
            && edges.is_sorted()
            && groups > 0
            && entries.len() == (edges.len() - 1) * groups
            && entries.iter().all(|entry| entry.count > 0.0 && entry.count.is_finite())
            && (1..=most).contains(&count);
        let mut guide = Self {
            edges,
            groups,
            entries,
            shares: Vec::new(),
            count,
            samples,
            knows_pixels,
            gains,
        };
        guide.add_up_shares();
        if is_sound { Ok(guide) } else { Err(damaged()) }
    }
}
