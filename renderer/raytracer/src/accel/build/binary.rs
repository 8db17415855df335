//! The binary tree that an 8-wide one is made from. Its root is node 0.

use scene_core::glam::Vec3A;

use crate::accel::aabb::Aabb;

#[derive(Clone, Copy)]
pub(super) struct BinaryNode {
    min: [f32; 3],
    max: [f32; 3],
    /// The two children, or a leaf's first reference and its count with `LEAF` set.
    links: [u32; 2],
}

pub(super) enum Content {
    Children([usize; 2]),
    References(std::ops::Range<usize>),
}

impl BinaryNode {
    const LEAF: u32 = 1 << 31;

    #[inline]
    pub fn new(bounds: Aabb, content: Content) -> Self {
        let links = match content {
            Content::Children(children) => children.map(|child| child as u32),
            Content::References(range) => [range.start as u32, range.len() as u32 | Self::LEAF],
        };
        Self { min: bounds.min.to_array(), max: bounds.max.to_array(), links }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb { min: Vec3A::from_array(self.min), max: Vec3A::from_array(self.max) }
    }

    #[inline]
    pub fn content(&self) -> Content {
        let [first, second] = self.links;
        if second & Self::LEAF == 0 {
            Content::Children([first as usize, second as usize])
        } else {
            Content::References(first as usize..(first + (second & !Self::LEAF)) as usize)
        }
    }
}
