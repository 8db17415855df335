//! A vector, a point or a colour in each lane.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::lanes::{Float, Mask, gather, splat};

#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd> {
    pub x: Float<S>,
    pub y: Float<S>,
    pub z: Float<S>,
}

/// `T` is any three floats: a `Vec3`, a `Point` or a `Color`.
impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn splat<T: Pod>(simd: S, value: T) -> Self {
        let [x, y, z] = bytemuck::cast(value);
        Self { x: splat(simd, x), y: splat(simd, y), z: splat(simd, z) }
    }

    #[inline(always)]
    pub fn gather<T: Pod>(simd: S, read: impl Fn(usize) -> T) -> Self {
        let part = |lane, axis: usize| bytemuck::cast::<T, [f32; 3]>(read(lane))[axis];
        Self {
            x: gather(simd, |lane| part(lane, 0)),
            y: gather(simd, |lane| part(lane, 1)),
            z: gather(simd, |lane| part(lane, 2)),
        }
    }

    #[inline(always)]
    pub fn get<T: Pod>(&self, lane: usize) -> T {
        bytemuck::cast([self.x[lane], self.y[lane], self.z[lane]])
    }

    #[inline(always)]
    pub fn set<T: Pod>(&mut self, lane: usize, value: T) {
        [self.x[lane], self.y[lane], self.z[lane]] = bytemuck::cast(value);
    }
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::repeat(splat(simd, 0.0))
    }

    /// The same number on each axis.
    #[inline(always)]
    pub fn repeat(value: Float<S>) -> Self {
        Self { x: value, y: value, z: value }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, chosen: Self, other: Self) -> Self {
        Self {
            x: mask.select(chosen.x, other.x),
            y: mask.select(chosen.y, other.y),
            z: mask.select(chosen.z, other.z),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length_squared(self) -> Float<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Float<S> {
        self.length_squared().sqrt()
    }

    /// Zero stays zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.length().max(1e-30))
    }

    /// Without its part along the unit vector `axis`.
    #[inline(always)]
    pub fn reject(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(always)]
    pub fn average(self) -> Float<S> {
        (self.x + self.y + self.z) * (1.0 / 3.0)
    }

    #[inline(always)]
    pub fn max_element(self) -> Float<S> {
        self.x.max(self.y).max(self.z)
    }

    /// The greatest absolute value of the three.
    #[inline(always)]
    pub fn largest_size(self) -> Float<S> {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }

    /// Each part held between 0 and 1.
    #[inline(always)]
    pub fn saturate(self) -> Self {
        let Self { x, y, z } = self;
        Self { x: x.max(0.0).min(1.0), y: y.max(0.0).min(1.0), z: z.max(0.0).min(1.0) }
    }

    /// Two unit vectors that make a frame with this one: Duff et al., "Building an Orthonormal
    /// Basis, Revisited" (2017).
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let sign = splat(x.simd, 1.0).copysign(z);
        let scale = -1.0 / (sign + z);
        let mixed = x * y * scale;
        [
            Self { x: 1.0 + sign * x * x * scale, y: sign * mixed, z: -sign * x },
            Self { x: mixed, y: sign + y * y * scale, z: -y },
        ]
    }
}

macro_rules! by_axis {
    ($($Trait:ident $method:ident),*) => {$(
        impl<S: Simd> $Trait for Vector<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let Self { x, y, z } = self;
                Self { x: x.$method(other.x), y: y.$method(other.y), z: z.$method(other.z) }
            }
        }
    )*};
}
by_axis!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<Float<S>> for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Float<S>) -> Self {
        self * Self::repeat(factor)
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}
