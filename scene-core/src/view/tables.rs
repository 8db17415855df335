//! What a view stores. Rows refer to one another by index, with `NONE` for nothing.

use super::lifetime::Lifetime;
use super::lighting::Lighting;
use super::motion::Motion;
use super::object::Object;
use crate::block::{Instance, Ref};
use crate::blocks::Material;
use crate::error::Warning;
use crate::roles::LightKind;

pub struct HolderRow {
    pub motion: Motion,
    pub id: u64,
    pub lifetime: Lifetime,
    pub original: u32,
    pub material: u32,
    pub lighting: u32,
    /// The innermost node, in `blocks`.
    pub node: u32,
    /// The innermost block with a name since the last duplicator, in `blocks`.
    pub named: u32,
    pub generation: u32,
    pub is_animated: bool,
}

pub struct OriginalRow {
    pub object: Object,
    /// The mesh, if `object` is just those of its faces that have one material.
    pub whole: Option<Object>,
    pub id: u64,
    pub first: u32,
    pub holder_count: u32,
}

pub struct GenerationRow {
    pub key: u64,
    /// In `blocks`.
    pub duplicator: u32,
    /// The block whose name stands for the duplicator in holders' names, in `blocks`.
    pub named: u32,
    pub parent: u32,
}

/// Holders by type, each list in rising order.
#[derive(Default)]
pub struct Indexes {
    pub shapes: Vec<u32>,
    pub meshes: Vec<u32>,
    pub curves: Vec<u32>,
    pub spheres: Vec<u32>,
    pub lights: Vec<u32>,
    pub lights_by_kind: Vec<(LightKind, Vec<u32>)>,
    pub cameras: Vec<u32>,
}

#[derive(Default)]
pub struct Tables {
    pub holders: Vec<HolderRow>,
    pub originals: Vec<OriginalRow>,
    pub generations: Vec<GenerationRow>,
    pub blocks: Vec<Instance>,
    pub materials: Vec<Ref<Material>>,
    pub lightings: Vec<Lighting>,
    pub light_groups: Vec<String>,
    pub indexes: Indexes,
    pub warnings: Vec<Warning>,
    /// The first holder of the camera that the settings name.
    pub chosen_camera: Option<u32>,
}
