//! What the builder is told about primitives.

use scene_core::glam::{Vec3A, Vec4};

use crate::accel::aabb::Aabb;

/// A primitive's group, such as its mesh, and its index there.
pub(in crate::accel) type Name = [u32; 2];

/// A primitive, or the part of it that lies in a box. Its [`Name`] is stored in the two `w` lanes.
#[derive(Clone, Copy)]
pub(in crate::accel) struct Reference {
    min: Vec4,
    max: Vec4,
}

impl Reference {
    /// Makes a name an ordinary float. Some processors are very slow on subnormal ones.
    const TAG: u32 = 1 << 30;

    #[inline]
    pub fn new(bounds: Aabb, name: Name) -> Self {
        let [group, index] = name.map(|part| f32::from_bits(part | Self::TAG));
        Self { min: bounds.min.extend(group), max: bounds.max.extend(index) }
    }

    #[inline]
    pub(super) fn name(&self) -> Name {
        [self.min.w, self.max.w].map(|part| part.to_bits() & !Self::TAG)
    }

    #[inline]
    pub(super) fn bounds(&self) -> Aabb {
        Aabb { min: Vec3A::from_vec4(self.min), max: Vec3A::from_vec4(self.max) }
    }

    /// Twice the centre, which sorts as well as the centre does.
    #[inline]
    pub(super) fn center(&self) -> Vec3A {
        Vec3A::from_vec4(self.min + self.max)
    }
}

/// All points within `radius` of a triangle: a shape that holds a primitive, and is easily cut.
pub(in crate::accel) struct Hull {
    pub corners: [Vec3A; 3],
    pub radius: f32,
}

/// What a leaf costs a ray that meets its box, where a node costs 1.
#[derive(Clone, Copy)]
pub(in crate::accel) struct LeafCosts {
    /// The most primitives in a leaf.
    pub capacity: usize,
    /// So many primitives, a power of two, cost about as much as one.
    pub batch: u32,
    pub fixed: f32,
    pub each: f32,
}

impl LeafCosts {
    /// What so many primitives will cost, before their tree is known.
    #[inline]
    pub(super) fn estimate(&self, count: u32) -> f32 {
        ((count + self.batch - 1) >> self.batch.trailing_zeros()) as f32
    }
}

/// How to build.
pub(in crate::accel) struct Plan<'a> {
    pub leaves: LeafCosts,
    /// Given this, the builder may cut a primitive and put it in several leaves.
    pub hull: Option<&'a (dyn Fn(Name) -> Hull + Sync)>,
    pub quality: Quality,
}

/// What counts for more: the speed of rays, or that of the build.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Quality {
    /// Splits in the middle, and improves nothing afterwards.
    Low,
    High,
}
