//! Filter importance sampling, after Ernst, Stamminger and Greiner (2006).
//!
//! A pixel's rays are spread as its filter is, and count for no other pixel. So pixels stay
//! independent, and regions and denoising need nothing more.

use scene_core::{Error, Filter, Head, Ref, Result, State, Vec2};

/// The filter is taken to be even within each of so many cells a side.
const SIDE: usize = 128;
const WIDEST: f32 = 64.0;

pub(crate) struct FilterTable {
    radius: f32,
    /// For each row of cells, the running sum of their weights' sizes, from 0.
    rows: Vec<[f32; SIDE + 1]>,
    /// The running sum of the rows.
    marginal: [f32; SIDE + 1],
    /// For each cell. Empty if the filter has no negative lobe.
    is_negative: Vec<bool>,
}

fn running_sum(weights: impl Iterator<Item = f32>) -> [f32; SIDE + 1] {
    let mut sums = [0.0; SIDE + 1];
    (1..).zip(weights).for_each(|(at, weight)| sums[at] = sums[at - 1] + weight.abs());
    sums
}

/// Inverts a CDF: the cell that `random` falls in, and the sample from 0 to 1.
fn invert(sums: &[f32; SIDE + 1], random: f32) -> (usize, f32) {
    let target = (random * sums[SIDE]).min(sums[SIDE].next_down());
    let cell = sums[1..SIDE].partition_point(|&sum| sum <= target);
    (cell, (cell as f32 + (target - sums[cell]) / (sums[cell + 1] - sums[cell])) / SIDE as f32)
}

impl FilterTable {
    pub fn new(filter: &Ref<dyn Filter>) -> Result<Self> {
        let block = filter.instance();
        let measure = |state: &State| {
            state.guard(block, || {
                let radius = filter.radius();
                let offset = |cell: usize| ((cell as f32 + 0.5) * 2.0 / SIDE as f32 - 1.0) * radius;
                let weight = |at| filter.weight(Vec2::new(offset(at % SIDE), offset(at / SIDE)));
                Ok((radius, Vec::from_iter((0..SIDE * SIDE).map(weight))))
            })
        };
        let (radius, weights) = State::detached(Head::default(), measure)?;
        let rows: Vec<_> =
            weights.chunks(SIDE).map(|row| running_sum(row.iter().copied())).collect();
        let marginal = running_sum(rows.iter().map(|row| row[SIDE]));
        let fault = if !(radius > 0.0 && radius <= WIDEST) {
            format!("its radius must be above 0 and at most {WIDEST}, not {radius}")
        } else if !marginal[SIDE].is_finite() {
            "it gave a weight that is NaN or infinite".to_owned()
        } else if weights.iter().sum::<f32>() <= 0.1 * marginal[SIDE] {
            "its positive weights must outweigh its negative ones".to_owned()
        } else {
            let mut is_negative: Vec<_> = weights.iter().map(|&weight| weight < 0.0).collect();
            is_negative.truncate(if is_negative.contains(&true) { SIDE * SIDE } else { 0 });
            return Ok(Self { radius, rows, marginal, is_negative });
        };
        Err(Error::invalid(fault).with_block(block).with_place(block.place().cloned()))
    }

    pub fn is_signed(&self) -> bool {
        !self.is_negative.is_empty()
    }

    /// A place from the pixel's top left corner, and whether the filter is negative there.
    #[inline(never)]
    pub fn sample(&self, random: Vec2) -> (Vec2, bool) {
        let (row, y) = invert(&self.marginal, random.y);
        let (column, x) = invert(&self.rows[row], random.x);
        let is_negative = self.is_negative.get(row * SIDE + column) == Some(&true);
        ((Vec2::new(x, y) * 2.0 - 1.0) * self.radius + 0.5, is_negative)
    }
}
