//! Random numbers that belong to one generated thing, whatever else is generated.

use std::f32::consts::TAU;

use scene_core::Vec3;

/// SplitMix64 (Steele, Lea and Flood 2014), started from a seed and an item's number.
pub struct Random(u64);

impl Random {
    pub fn for_item(seed: u32, item: u64) -> Self {
        let seed = Self(u64::from(seed)).bits();
        Self(Self(seed ^ item).bits())
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to 1, fine enough to choose among many millions.
    pub fn unit_f64(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1u32 << 24) as f32
    }

    /// From -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        2.0 * self.unit() - 1.0
    }

    /// Even over the unit sphere.
    pub fn direction(&mut self) -> Vec3 {
        let (height, (sin, cos)) = (self.signed(), (TAU * self.unit()).sin_cos());
        let radius = (1.0 - height * height).sqrt();
        Vec3::new(radius * cos, height, radius * sin)
    }
}
