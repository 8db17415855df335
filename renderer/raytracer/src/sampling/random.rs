//! Plain random numbers, for the many steps that no sequence could stratify.

use scene_core::Vec2;

use super::sobol::mix;

pub(crate) struct Random {
    key: u64,
    count: u64,
}

impl Random {
    #[inline]
    pub fn new(seed: u64, salt: u64) -> Self {
        Self { key: mix(seed, salt), count: 0 }
    }

    /// In the unit square.
    #[inline(always)]
    pub fn pair(&mut self) -> Vec2 {
        self.count += 1;
        let bits = mix(self.key, self.count);
        Vec2::new((bits >> 40) as u32 as f32, (bits as u32 >> 8) as f32) / (1 << 24) as f32
    }

    /// Below one.
    #[inline(always)]
    pub fn number(&mut self) -> f32 {
        self.pair().x
    }
}
