//! A short vector of one to four floats.

use std::ops::Deref;

use crate::layout::Layout;

/// One to four numbers whose meaning comes from where they are used.
///
/// A controller gives these: one for a number or a switch, two for a 2D vector, three for a
/// colour, vector or point, and four for a quaternion.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Channels {
    values: [f32; 4],
    count: u32,
}

impl Channels {
    /// Copies `numbers`, of which there must be one to four.
    pub fn new(numbers: &[f32]) -> Option<Self> {
        let mut values = [0.0; 4];
        values.get_mut(..numbers.len())?.copy_from_slice(numbers);
        (!numbers.is_empty()).then_some(Self { values, count: numbers.len() as u32 })
    }

    /// As many channels as these, each made from its index and value.
    pub fn map(mut self, function: impl Fn(usize, f32) -> f32) -> Self {
        for (index, value) in self.values.iter_mut().enumerate().take(self.count as usize) {
            *value = function(index, *value);
        }
        self
    }
}

impl Deref for Channels {
    type Target = [f32];
    fn deref(&self) -> &[f32] {
        &self.values[..self.count.min(4) as usize]
    }
}

impl Default for Channels {
    fn default() -> Self {
        Self::from(0.0)
    }
}

impl From<f32> for Channels {
    fn from(value: f32) -> Self {
        Self { values: [value, 0.0, 0.0, 0.0], count: 1 }
    }
}

impl From<[f32; 2]> for Channels {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { values: [x, y, 0.0, 0.0], count: 2 }
    }
}

impl From<[f32; 3]> for Channels {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { values: [x, y, z, 0.0], count: 3 }
    }
}

impl From<[f32; 4]> for Channels {
    fn from(values: [f32; 4]) -> Self {
        Self { values, count: 4 }
    }
}
