//! Sending the photons of a sample.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use scene_core::{Error, Point};

use super::photon_budget::{MOST_PHOTONS, PhotonBudget};
use crate::integrator::{Context, PassSetup, PhotonSource};
use crate::photons::{
    Casters, Cell, CellGrid, EmissionGuide, Footprint, LaunchRecord, Photon, PhotonMap,
};
use crate::sampling::Sampler;

/// So many photons are sent by one thread at a time.
const CHUNK: u32 = 512;
/// A map holds no more photons than this, of about 60 bytes each.
const MOST_KEPT: usize = 2 * MOST_PHOTONS as usize;

/// What it takes to send photons.
pub(super) struct PhotonPass<'a> {
    pub setup: PassSetup<'a>,
    pub casters: &'a Casters,
    pub footprint: Footprint,
    pub seed: u64,
}

/// What a chunk of photons has left.
pub(super) struct Chunk<T> {
    /// Each with its key.
    pub left: Vec<(T, Photon)>,
    pub records: Vec<LaunchRecord>,
    rays: [u64; 2],
    panic: Option<Error>,
}

/// The work that a sample's photons took.
#[derive(Default)]
pub(super) struct PhotonWork {
    pub photons: u64,
    /// Those that looked for the nearest surface, and shadow rays.
    pub rays: [u64; 2],
    pub panic: Option<Error>,
}

impl PhotonPass<'_> {
    /// The photons of the sample with this `number`, unless it is cancelled.
    pub fn send(
        &self,
        budget: &mut PhotonBudget,
        number: u32,
        cancel: &AtomicBool,
    ) -> Option<(PhotonMap, PhotonWork)> {
        let sampler = Sampler::new(self.seed, number);
        let grid = CellGrid::new(
            self.footprint,
            sampler,
            budget.work().max(number as f32),
            budget.widened(),
        );
        let mut chunks = self.trace((&budget.guide, &grid), sampler, |_, cell| cell.key, cancel)?;
        let rays = [0, 1].map(|kind| chunks.iter().map(|chunk| chunk.rays[kind]).sum());
        if budget.count(number, rays[0] + rays[1]) {
            chunks.iter().for_each(|chunk| budget.guide.record(&chunk.records));
        }
        let panic = chunks.iter_mut().find_map(|chunk| chunk.panic.take());
        let mut photons = Vec::with_capacity(chunks.iter().map(|chunk| chunk.left.len()).sum());
        chunks.into_iter().for_each(|chunk| photons.extend(chunk.left));
        let work = PhotonWork { photons: budget.guide.count().into(), rays, panic };
        Some((PhotonMap::new(grid, &photons), work))
    }

    /// Follows all that the `guide` sends, and gives each photon that is left the `key` of its place.
    pub fn trace<T: Copy + Send>(
        &self,
        (guide, grid): (&EmissionGuide, &CellGrid),
        sample: Sampler,
        key: impl Fn(Point, Cell) -> T + Sync,
        cancel: &AtomicBool,
    ) -> Option<Vec<Chunk<T>>> {
        let (source, chunks) =
            (PhotonSource { casters: self.casters, guide, grid }, guide.count().div_ceil(CHUNK));
        let chunk = |context: &mut Context, chunk: u32| {
            let (mut left, mut records) = (Vec::new(), Vec::new());
            let mut leave = |point, cell, photon: Photon| {
                if photon.power.average().is_normal() {
                    left.push((key(point, cell), photon));
                }
            };
            for number in chunk * CHUNK..guide.count().min((chunk + 1) * CHUNK) {
                if cancel.load(Ordering::Relaxed) {
                    return None;
                }
                if context.panic.borrow().is_none() {
                    records.extend(context.send_photon(
                        &source,
                        Sampler::new(sample.seed(), number),
                        &mut leave,
                    ));
                }
            }
            thin(
                &mut left,
                MOST_KEPT / chunks as usize,
                Sampler::new(!sample.seed(), chunk).number(),
            );
            let rays = [context.rays.take(), context.shadow_rays.take()];
            Some(Chunk { left, records, rays, panic: context.panic.take() })
        };
        (0..chunks).into_par_iter().map_init(|| Context::new(self.setup), chunk).collect()
    }
}

/// Leaves at most so many `photons`, evenly spaced from a `random` start, with the power of all.
fn thin<T: Copy>(photons: &mut Vec<(T, Photon)>, most: usize, random: f32) {
    let stride = photons.len() as f32 / most as f32;
    if stride > 1.0 {
        let kept =
            (0..most).filter_map(|step| photons.get(((step as f32 + random) * stride) as usize));
        *photons =
            kept.map(|&(key, it)| (key, Photon { power: it.power * stride, ..it })).collect();
    }
}
