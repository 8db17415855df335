//! Random numbers for the statistical tests.

use scene_core::{Vec2, Vec3};

use crate::warp;

/// A small seeded generator, so that a test gives the same result on every run: SplitMix64.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The generator for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A uniform number from 0 to just below 1.
    pub fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 40) as f32 / (1 << 24) as f32
    }

    /// Two such numbers.
    pub fn pair(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    /// A uniform unit vector.
    pub fn direction(&mut self) -> Vec3 {
        warp::cap(self.pair(), 2.0).normalize()
    }
}
