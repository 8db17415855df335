//! How many paths each pixel takes for one sample, so that they go where the error is.
//!
//! A sample is the mean of its paths, and counts the same in every pixel whatever they found. So the
//! picture stays unbiased, as it would not if a bright path could dilute itself by asking for more.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::film::{Film, TILE_PIXELS, brightness};

/// A pixel takes at most so many times the mean.
const MOST_OVER_MEAN: f32 = 16.0;
/// A pixel's variance counts up to so many times the typical one.
const OUTLIER: f32 = 200.0;
/// How far its nearest neighbours count against its wider surroundings.
const NEAR_SHARE: f32 = 0.3;
/// This share of the typical variance is added to every pixel's, for rare paths not yet seen.
const VARIANCE_FLOOR: f32 = 0.3;

/// The memory that each pixel takes, with that of the images that [`allocate`] works in.
pub(super) const PIXEL_BYTES: usize = size_of::<PixelNoise>() + 8 * size_of::<f32>();

/// What is known of one pixel's noise.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PixelNoise {
    /// The paths of each sample, less one.
    more_paths: u32,
    /// The paths that it has taken beyond one for each sample.
    pub extra_paths: u32,
    /// The cost of this pass's paths, and how many they are.
    pub pass_cost: f32,
    pub pass_paths: f32,
    /// Its brightness and its weight when the pass began.
    mean: f32,
    weight: f32,
    /// The variance of that brightness over that of one path.
    mean_variance: f32,
    /// The variance of a path, less what stratification takes off, and its cost.
    variance: f32,
    cost: f32,
}

impl PixelNoise {
    pub fn paths(&self) -> u32 {
        self.more_paths.min(u16::MAX.into()) + 1
    }

    /// Updates the estimates after a pass that has left this `mean` and `weight`. The variance
    /// comes from the difference between the pass's mean and the earlier one, so it allows for
    /// stratification.
    fn measure(&mut self, mean: f32, weight: f32) {
        let share = 1.0 - self.weight / weight;
        if !(share > 0.0 && self.pass_paths > 0.0) {
            return;
        }
        if self.mean_variance > 0.0 {
            let change = (mean - self.mean) / share;
            let variance = change * change / (self.pass_paths.recip() + self.mean_variance);
            let blend = if self.variance > 0.0 { share.min(0.5) } else { 1.0 };
            self.variance += (variance.min(1e30) - self.variance) * blend;
        }
        self.cost += (self.pass_cost / self.pass_paths - self.cost)
            * if self.cost > 0.0 { 0.3 } else { 1.0 };
        self.mean_variance =
            (1.0 - share).powi(2) * self.mean_variance + share * share / self.pass_paths;
        (self.mean, self.weight, self.pass_cost, self.pass_paths) = (mean, weight, 0.0, 0.0);
    }
}

/// Measures the pass that has ended, and shares out the cost of `mean_paths` paths a pixel for each
/// sample of the next. Returns how many that came to. `pixels` lie as the film's do.
pub(super) fn allocate(
    pixels: &mut [PixelNoise],
    film: &Film,
    darkness: f32,
    mean_paths: f32,
) -> f32 {
    let tiles = pixels
        .par_chunks_mut(TILE_PIXELS)
        .zip(film.values.par_chunks(film.stride()))
        .zip(&film.tiles);
    tiles.with_min_len(64).for_each(|((pixels, values), tile)| {
        for (pixel, values) in pixels.iter_mut().zip(values.chunks(film.channels)) {
            pixel.measure(brightness(values), tile.weight as f32);
        }
    });
    if mean_paths <= 1.0 {
        return 1.0;
    }

    // One pixel's estimates are too noisy to go by alone.
    let image = |read: fn(&PixelNoise) -> f32| Image::of(film, pixels, read);
    let ((means, costs), variances) = rayon::join(
        || (image(|it| it.mean).blurred(), image(|it| it.cost).blurred()),
        || image(|it| it.variance),
    );
    let mut own =
        variances.zip(&means, |variance, mean| variance / (mean * mean + darkness * darkness));
    let typical = (own.0.iter().map(|it| f64::from(it.sqrt())).sum::<f64>() / own.0.len() as f64)
        .powi(2) as f32;
    own.0.iter_mut().for_each(|it| *it = it.min(OUTLIER * typical));
    let near = own.blurred();
    let far = near.blurred().blurred().blurred();
    let errors =
        near.zip(&far, |near, far| far + NEAR_SHARE * (near - far) + VARIANCE_FLOOR * typical);

    // The least error for the cost has paths in proportion to the root of variance over cost.
    let wants = errors.zip(&costs, |error, cost| (error / cost.max(0.5)).sqrt());
    let places = || {
        (0..film.tiles.len())
            .filter(|&tile| film.tiles[tile].settled == 0)
            .flat_map(|tile| film.grid.places(tile))
    };
    let total = |paths: &dyn Fn(usize, usize) -> f32| {
        places().map(|(slot, at)| f64::from(paths(slot, at) * costs.0[at].max(0.5))).sum::<f64>()
    };
    let uniform = total(&|_, _| 1.0);
    let scale = (f64::from(mean_paths) * uniform / total(&|_, at| wants.0[at])) as f32;
    if !scale.is_finite() {
        pixels.iter_mut().for_each(|pixel| pixel.more_paths = 0);
        return 1.0;
    }
    for (slot, at) in places() {
        pixels[slot].more_paths =
            ((scale * wants.0[at]).min(MOST_OVER_MEAN * mean_paths) - 0.5) as u32;
    }
    (total(&|slot, _| pixels[slot].paths() as f32) / uniform) as f32
}

/// A number for each pixel of the region, in rows of this length.
struct Image(Vec<f32>, usize);

impl Image {
    fn of(film: &Film, pixels: &[PixelNoise], read: fn(&PixelNoise) -> f32) -> Self {
        let (width, height) = film.grid.size();
        let mut values = vec![0.0; width * height];
        (0..film.tiles.len())
            .flat_map(|tile| film.grid.places(tile))
            .for_each(|(slot, at)| values[at] = read(&pixels[slot]));
        Self(values, width)
    }

    fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(
            self.0.iter().zip(&other.0).map(|(&own, &other)| combine(own, other)).collect(),
            self.1,
        )
    }

    /// The mean of each three by three pixels.
    fn blurred(&self) -> Self {
        let (width, last) = (self.1, self.0.len() / self.1 - 1);
        let row = |y: usize| &self.0[y * width..][..width];
        let (mut blurred, mut line) = (Vec::with_capacity(self.0.len()), vec![0.0; width + 2]);
        for y in 0..=last {
            let columns = row(y.saturating_sub(1)).iter().zip(row(y)).zip(row(last.min(y + 1)));
            line[1..]
                .iter_mut()
                .zip(columns)
                .for_each(|(sum, ((above, own), below))| *sum = above + own + below);
            (line[0], line[width + 1]) = (line[1], line[width]);
            blurred.extend(
                line.array_windows().map(|[left, own, right]| (left + own + right) * (1.0 / 9.0)),
            );
        }
        Self(blurred, width)
    }
}
