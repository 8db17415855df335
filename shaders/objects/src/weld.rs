//! Finds the vertices that coincide, such as those along a seam.

use std::collections::HashMap;

/// A hashable form of some coordinates.
pub fn key<const N: usize>(coordinates: [f32; N]) -> [u32; N] {
    // Adding zero makes -0 and +0 the same.
    coordinates.map(|it| (it + 0.0).to_bits())
}

/// A number for each vertex, which equal ones share. They count up in order of first appearance.
pub fn indices<const N: usize>(vertices: impl Iterator<Item = [f32; N]>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |vertex| {
        let next = numbers.len() as u32;
        *numbers.entry(key(vertex)).or_insert(next)
    };
    vertices.map(number).collect()
}
