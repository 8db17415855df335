//! How much light a kind of sample brings, how steadily, and at what cost.

use bytemuck::{Pod, Zeroable};

/// Sums over samples, the older counting for less.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MomentSums {
    pub count: f32,
    pub sum: f32,
    pub squares: f32,
    /// The largest of the squares.
    pub largest: f32,
    /// In rays.
    pub cost: f32,
}

impl MomentSums {
    #[inline]
    pub fn add(&mut self, value: f32, cost: f32) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
        self.largest = self.largest.max(value * value);
        self.cost += cost;
    }

    pub fn fade(&mut self, factor: f32) {
        *self = bytemuck::cast(bytemuck::cast::<_, [f32; 5]>(*self).map(|sum| sum * factor));
    }

    pub fn moments(self) -> Moments {
        let count = self.count.max(1.0);
        let (mean, square, cost) =
            (self.sum / count, self.squares / count, (self.cost / count).max(0.5));
        let variance = (square - mean * mean).max(0.0);
        Moments { mean, survival: (square / cost).sqrt(), splitting: (variance / cost).sqrt() }
    }
}

/// What one sample of some kind brings at a surface of albedo one.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Moments {
    pub mean: f32,
    /// The root of the second moment over the cost, which roulette goes by.
    pub survival: f32,
    /// The root of the variance over the cost, which splitting goes by.
    pub splitting: f32,
}
