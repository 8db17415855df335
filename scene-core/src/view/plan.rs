//! The result of the first pass: a DAG of one frame, with duplicators run but instances not
//! expanded.

use std::collections::HashMap;

use super::lifetime::Lifetime;
use super::limits::Size;
use super::motion::Motion;
use crate::block::{Instance, Ref};
use crate::blocks::Material;

/// Stands for no index.
pub const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Plan {
    pub branches: Vec<Branch>,
    pub materials: Vec<Ref<Material>>,
    /// Whether some node is hidden, so that what is below it was not visited.
    pub has_hidden_nodes: bool,
}

/// A branch and what it unfolds to.
#[derive(Clone, Copy)]
pub struct Target {
    pub branch: u32,
    pub size: Size,
}

pub struct Branch {
    pub source: Instance,
    pub kind: Kind,
    /// Whether it may place things otherwise in another frame.
    pub is_animated: bool,
    /// Its children. Those with no object below them are left out.
    pub parts: Vec<Part>,
}

pub enum Kind {
    /// A shape, light or camera.
    Object { is_camera: bool },
    /// Its materials and its layer are inherited by all below it that have none of their own.
    Node {
        motion: Motion,
        lifetime: Lifetime,
        layer: Option<Lifetime>,
        material: u32,
        slots: Vec<u32>,
    },
    /// Materials below it of these names are replaced.
    Duplicator { replacements: HashMap<String, u32> },
    /// The top level of a snapshot.
    Scene,
}

/// One use of a branch by another.
#[derive(Clone, PartialEq)]
pub struct Part {
    /// Tells it from the other parts of its branch, in every frame.
    pub key: u64,
    pub branch: u32,
    /// Overrides all materials below.
    pub material: u32,
    pub motion: Motion,
    pub lifetime: Lifetime,
}

impl Part {
    pub fn new(key: u64, branch: u32) -> Self {
        Self { key, branch, material: NONE, motion: Motion::IDENTITY, lifetime: Lifetime::WHOLE }
    }
}

/// Folds `key` into the identity `id`, with the finaliser of SplitMix64.
#[inline]
pub fn mix(id: u64, key: u64) -> u64 {
    let finalise = |bits: u64| {
        let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    finalise(id.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ finalise(key).rotate_left(23))
}
