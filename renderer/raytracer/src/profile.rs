//! Where a render's time goes, block by block.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use scene_core::view::RenderView;
use scene_core::{BlockId, Instance};

/// What one block has cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockCost {
    /// The block.
    pub block: Instance,
    /// How often it was called, its own BSDF or intersection function included.
    pub calls: u64,
    /// Spent in its own code and on the rays that it traced, but not in other blocks.
    pub time: Duration,
}

/// The time of all threads while they traced paths, less that of reading the clock.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    blocks: HashMap<BlockId, BlockCost>,
    renderer: Duration,
}

impl Profile {
    /// The blocks that were called, the dearest first.
    pub fn blocks(&self) -> Vec<&BlockCost> {
        let mut blocks = Vec::from_iter(self.blocks.values());
        blocks.sort_by_key(|cost| (std::cmp::Reverse(cost.time), cost.block.id()));
        blocks
    }

    /// Spent in no block: on rays, built-in lobes and sampling.
    pub fn renderer_time(&self) -> Duration {
        self.renderer
    }

    /// Adds that of another thread or frame.
    pub fn add(&mut self, other: &Self) {
        self.renderer += other.renderer;
        for cost in other.blocks.values() {
            let sum = self.cost_of(&cost.block);
            (sum.calls, sum.time) = (sum.calls + cost.calls, sum.time + cost.time);
        }
    }

    fn cost_of(&mut self, block: &Instance) -> &mut BlockCost {
        let unspent = || BlockCost { block: block.clone(), calls: 0, time: Duration::ZERO };
        self.blocks.entry(block.id()).or_insert_with(unspent)
    }
}

/// What it takes to read the clock, which would make a cheap block look several times as dear.
static CLOCK: LazyLock<Duration> = LazyLock::new(|| {
    let mut readings = [(); 101].map(|()| Instant::now().elapsed());
    *readings.select_nth_unstable(50).1
});

/// Makes the profile of the thread that it is on.
pub(crate) struct Profiler {
    profile: Profile,
    /// The blocks that are running, each with its own time so far.
    running: Vec<(BlockId, Duration)>,
    /// The calls and time of BSDFs and implicit surfaces, by their blocks' serials.
    stateless: HashMap<u64, (u64, Duration)>,
    since: Instant,
}

impl Profiler {
    pub fn start() -> Self {
        lobes::set_timing(true);
        Self {
            profile: Profile::default(),
            running: Vec::new(),
            stateless: HashMap::new(),
            since: Instant::now(),
        }
    }

    pub fn enter(&mut self, block: &Instance) {
        self.stop_clock();
        self.profile.cost_of(block).calls += 1;
        self.running.push((block.id(), Duration::ZERO));
        self.since = Instant::now();
    }

    pub fn leave(&mut self) {
        self.stop_clock();
        if let Some((id, time)) = self.running.pop() {
            self.profile.blocks.entry(id).and_modify(|cost| cost.time += time);
        }
        self.since = Instant::now();
    }

    pub fn finish(mut self, view: &RenderView) -> Profile {
        self.stop_clock();
        lobes::set_timing(false);
        // A BSDF's block has been entered, and a geometry's has not.
        let geometries = view.originals().map(|original| original.source());
        for block in geometries.filter(|it| self.stateless.contains_key(&it.serial())) {
            self.profile.cost_of(block);
        }
        for cost in self.profile.blocks.values_mut() {
            let (calls, time) = self.stateless.remove(&cost.block.serial()).unwrap_or_default();
            (cost.calls, cost.time) = (cost.calls + calls, cost.time + time);
        }
        self.profile
    }

    fn stop_clock(&mut self) {
        let mut spent = self.since.elapsed().saturating_sub(*CLOCK);
        lobes::drain_timings(|serial, calls, time| {
            let (sum, clocks) = (self.stateless.entry(serial).or_default(), *CLOCK * calls);
            *sum = (sum.0 + u64::from(calls), sum.1 + time.saturating_sub(clocks));
            spent = spent.saturating_sub(time + clocks);
        });
        *self.running.last_mut().map_or(&mut self.profile.renderer, |(_, time)| time) += spent;
    }
}
