//! Hashes, noises and blends for shaders. The built-in patterns are made of these.
//!
//! ```
//! use scene_core::Vec3;
//! use scene_core::procedural::{Octaves, smoothstep};
//!
//! let turbulence = Octaves::halving(4).mean(Vec3::new(0.3, 1.7, 2.2), 0, f32::abs);
//! assert!((0.0..=1.0).contains(&smoothstep(0.1, 0.4, turbulence)));
//! ```

use glam::{IVec3, Vec3, Vec4};

/// `from` where `amount` is 0, and `to` where it is 1.
#[inline]
pub fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

/// Rises from 0 at `low` to 1 at `high`, and is level at both. It is a step where they are equal.
#[inline]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let x = if low == high { f32::from(x >= low) } else { linearstep(low, high, x) };
    x * x * (3.0 - 2.0 * x)
}

#[inline]
fn linearstep(low: f32, high: f32, x: f32) -> f32 {
    ((x - low) / (high - low)).clamp(0.0, 1.0)
}

/// The integer below `x`, and how far past it `x` is.
#[inline]
pub fn floor_fract(x: f32) -> (i32, f32) {
    // Beyond this a float has no fraction, and neighbours must not overflow.
    let x = x.clamp(-1e9, 1e9);
    let whole = x as i32;
    let whole = whole - i32::from(whole as f32 > x);
    (whole, x - whole as f32)
}

/// The lattice cell that holds `point`, and the place within it.
#[inline]
pub fn cell_of(point: Vec3) -> (IVec3, Vec3) {
    let [x, y, z] = point.to_array().map(floor_fract);
    (IVec3::new(x.0, y.0, z.0), Vec3::new(x.1, y.1, z.1))
}

/// Mixes the bits of a number, with the constants of Wellons's `lowbias32`.
#[inline]
pub fn hash(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// Well-mixed bits that belong to `cell`.
#[inline]
pub fn hash_cell(cell: IVec3, seed: u32) -> u32 {
    let cell = cell.as_uvec3();
    let bits = cell.x.wrapping_mul(0x8da6_b343)
        ^ cell.y.wrapping_mul(0xd816_3841)
        ^ cell.z.wrapping_mul(0xcb1a_b31f);
    hash(bits.wrapping_add(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9)))
}

/// A number from 0 up to 1, from well-mixed bits.
#[inline]
pub fn unit_float(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Three numbers from 0 to 1, of ten bits each, that belong to `cell`.
#[inline]
pub fn cell_noise(cell: IVec3, seed: u32) -> Vec3 {
    let bits = hash_cell(cell, seed);
    let field = |shift: u32| ((bits >> shift) & 1023) as i32 as f32;
    (Vec3::new(field(0), field(10), field(20)) + 0.5) / 1024.0
}

/// Smooth noise from about -1 to 1, which is 0 at whole coordinates.
///
/// After Perlin, "Improving Noise" (2002), with a hash in place of the permutation table.
#[inline]
pub fn perlin(point: Vec3, seed: u32) -> f32 {
    let (cell, within) = cell_of(point);
    let corner = |x, y, z| {
        let offset = IVec3::new(x, y, z);
        (cell_noise(cell + offset, seed) - 0.5).dot(within - offset.as_vec3())
    };
    let face = |z| Vec4::new(corner(0, 0, z), corner(1, 0, z), corner(0, 1, z), corner(1, 1, z));
    let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let square = face(0).lerp(face(1), fade.z);
    3.0 * lerp(lerp(square.x, square.y, fade.x), lerp(square.z, square.w, fade.x), fade.y)
}

/// Layers of ever finer [`perlin`] noise.
#[derive(Clone, Copy, Debug)]
pub struct Octaves {
    /// How many there are.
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

    /// The weighted mean of the layers, each passed through `shape`: fBm as they are, and
    /// turbulence with `f32::abs`.
    #[inline]
    pub fn mean(self, mut point: Vec3, seed: u32, shape: impl Fn(f32) -> f32) -> f32 {
        let (mut sum, mut total, mut strength) = (0.0, 0.0, 1.0);
        for _ in 0..self.count.max(1) {
            sum += strength * shape(perlin(point, seed));
            total += strength;
            strength *= self.gain;
            // The shift keeps the layers' lattices from lining up.
            point = point * self.lacunarity + Vec3::new(17.31, 5.77, 11.13);
        }
        sum / total
    }
}

/// What [`worley`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worley {
    /// To the nearest point.
    pub distance: f32,
    /// To the second nearest.
    pub second_distance: f32,
    /// The nearest point.
    pub position: Vec3,
    /// The lattice cell of the nearest point.
    pub cell: IVec3,
}

/// The nearest of some points, one to a lattice cell, that stray from its middle by a
/// `randomness` from 0 to 1. After Worley, "A Cellular Texture Basis Function" (1996).
#[inline]
pub fn worley(point: Vec3, randomness: f32, seed: u32) -> Worley {
    let (home, within) = cell_of(point);
    let place = |offset: IVec3| {
        offset.as_vec3() + 0.5 + (cell_noise(home + offset, seed) - 0.5) * randomness
    };
    let (mut nearest, mut second, mut owner) = (f32::MAX, f32::MAX, IVec3::ZERO);
    for index in 0..27 {
        let offset = IVec3::new(index % 3, index / 3 % 3, index / 9) - 1;
        let squared = place(offset).distance_squared(within);
        second = second.min(squared.max(nearest));
        if squared < nearest {
            (nearest, owner) = (squared, offset);
        }
    }
    Worley {
        distance: nearest.sqrt(),
        second_distance: second.sqrt(),
        position: home.as_vec3() + place(owner),
        cell: home + owner,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floor_fract_rounds_down() {
        assert_eq!([-1.25, -1.0, 2.5].map(floor_fract), [(-2, 0.75), (-1, 0.0), (2, 0.5)]);
    }

    #[test]
    fn smoothstep_is_level_beyond_its_ends_and_a_step_between_equal_ones() {
        assert_eq!([0.0, 1.5, 2.0, 9.0].map(|x| smoothstep(1.0, 3.0, x)), [0.0, 0.15625, 0.5, 1.0]);
        assert_eq!([0.5, 1.0].map(|x| smoothstep(1.0, 1.0, x)), [0.0, 1.0]);
    }

    #[test]
    fn worley_gives_the_point_that_it_measured() {
        for step in 0..100 {
            let point = (cell_noise(IVec3::splat(step), 1) - 0.5) * 9.0;
            let found = worley(point, 1.0, 5);
            assert!((found.position.distance(point) - found.distance).abs() < 1e-5);
            assert_eq!(cell_of(found.position).0, found.cell);
        }
    }
}
