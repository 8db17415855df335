//! Gradient noise: Perlin 2002, "Improving Noise", with a hash in place of the permutation table.

use scene_core::Vec3;
use scene_core::glam::{IVec3, Vec4};

use crate::numeric::{lerp, split};

/// The lattice cell that holds `point`, and the place within it.
#[inline]
pub fn cell_of(point: Vec3) -> (IVec3, Vec3) {
    let [x, y, z] = point.to_array().map(split);
    (IVec3::new(x.0, y.0, z.0), Vec3::new(x.1, y.1, z.1))
}

/// Three numbers from 0 to 1 that belong to `cell`.
#[inline]
pub fn scatter(cell: IVec3, seed: u32) -> Vec3 {
    let cell = cell.as_uvec3();
    let bits = cell.x.wrapping_mul(0x8da6_b343)
        ^ cell.y.wrapping_mul(0xd816_3841)
        ^ cell.z.wrapping_mul(0xcb1a_b31f);
    let bits = bits.wrapping_add(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9));
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    let bits = bits ^ (bits >> 16);
    let field = |shift: u32| ((bits >> shift) & 1023) as i32 as f32;
    (Vec3::new(field(0), field(10), field(20)) + 0.5) / 1024.0
}

/// Smooth noise from about -1 to 1, which is 0 at whole coordinates.
#[inline]
pub fn noise(point: Vec3, seed: u32) -> f32 {
    let (cell, within) = cell_of(point);
    let corner = |x, y, z| {
        let offset = IVec3::new(x, y, z);
        (scatter(cell + offset, seed) - 0.5).dot(within - offset.as_vec3())
    };
    let face = |z| Vec4::new(corner(0, 0, z), corner(1, 0, z), corner(0, 1, z), corner(1, 1, z));
    let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let square = face(0).lerp(face(1), fade.z);
    3.0 * lerp(lerp(square.x, square.y, fade.x), lerp(square.z, square.w, fade.x), fade.y)
}

/// Layers of ever finer noise.
#[derive(Clone, Copy)]
pub struct Octaves {
    pub count: u32,
    /// The strength of each over the last.
    pub gain: f32,
    /// The frequency of each over the last.
    pub lacunarity: f32,
}

impl Octaves {
    /// Each twice as fine and half as strong as the last.
    pub const fn halving(count: u32) -> Self {
        Self { count, gain: 0.5, lacunarity: 2.0 }
    }

    /// The weighted mean of the layers, each passed through `shape`.
    #[inline]
    pub fn mean(self, mut point: Vec3, seed: u32, shape: impl Fn(f32) -> f32) -> f32 {
        let (mut sum, mut total, mut strength) = (0.0, 0.0, 1.0);
        for _ in 0..self.count.max(1) {
            sum += strength * shape(noise(point, seed));
            total += strength;
            strength *= self.gain;
            // The shift keeps the layers' lattices from lining up.
            point = point * self.lacunarity + Vec3::new(17.31, 5.77, 11.13);
        }
        sum / total
    }
}
