//! Where each holder is at a time, in a form that is quick to look up.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use scene_core::Transform;
use scene_core::geometry::{Mesh, Shape};
use scene_core::view::{Holder, Original, RenderView};

use super::pose::Pose;
use super::tangents::TangentSets;
use crate::accel::Motion;

/// What every hit needs to know of its holder, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Placed {
    /// At the opening of the shutter.
    pub transform: Transform,
    pub original: u32,
    pub is_mirrored: bool,
    pub is_moving: bool,
    /// Whether its triangles are in the world-space tree, so that rays are not transformed.
    pub is_flattened: bool,
}

pub(super) struct Placements {
    pub view: RenderView,
    pub holders: Vec<Placed>,
    /// For each original, what the view keeps for it, without the view's lock.
    tangents: Vec<OnceLock<Arc<TangentSets>>>,
    /// For each original, its mesh if that does not deform.
    rigid_meshes: Vec<Option<Mesh>>,
}

impl Placements {
    pub fn new(view: &RenderView) -> Self {
        let place = |index| {
            let holder: Holder = view.holder(index);
            let transform = holder.transform();
            Placed {
                transform,
                original: holder.original().index() as u32,
                is_mirrored: transform.is_mirrored(),
                is_moving: holder.is_moving(),
                is_flattened: false,
            }
        };
        let holders = (0..view.holders().len()).into_par_iter().map(place).collect();
        let tangents = view.originals().map(|_| OnceLock::new()).collect();
        let rigid = |original: Original| match original.shape_keys() {
            [Shape::Mesh(mesh)] => Some(mesh.clone()),
            _ => None,
        };
        Self {
            view: view.clone(),
            holders,
            tangents,
            rigid_meshes: view.originals().map(rigid).collect(),
        }
    }

    /// A holder's mesh, if that neither moves nor deforms.
    #[inline(always)]
    pub fn still_mesh(&self, placed: &Placed) -> Option<&Mesh> {
        self.rigid_meshes[placed.original as usize].as_ref().filter(|_| !placed.is_moving)
    }

    /// A holder's mesh as the shutter opens, and the tangents that are made for it.
    pub fn tangents(&self, holder: u32) -> Option<(&Mesh, &TangentSets)> {
        let Pose::Mesh(mesh) = self.pose(holder, 0.0) else { return None };
        let original = self.holders[holder as usize].original as usize;
        let kept = || self.view.original(original).data(|| TangentSets::new(mesh.from));
        Some((mesh.from, self.tangents[original].get_or_init(kept)))
    }

    #[inline(always)]
    pub fn pose(&self, holder: u32, time: f32) -> Pose<'_> {
        let original = self.view.original(self.holders[holder as usize].original as usize);
        Pose::at(original.shape_keys(), time)
    }

    #[inline(always)]
    pub fn at(&self, holder: u32, time: f32) -> Placed {
        let placed = self.holders[holder as usize];
        if placed.is_moving { self.moved(holder, time) } else { placed }
    }

    #[inline(never)]
    fn moved(&self, holder: u32, time: f32) -> Placed {
        let transform = self.view.holder(holder as usize).transform_at(time);
        Placed { transform, is_mirrored: transform.is_mirrored(), ..self.holders[holder as usize] }
    }

    /// Whether a holder moves, deforms, or is there for only part of the shutter.
    pub fn changes(&self, holder: u32) -> bool {
        let holder = self.view.holder(holder as usize);
        holder.is_moving()
            || holder.original().shape_keys().len() > 1
            || !holder.lifetime().is_whole()
    }

    /// The map to the world from the space of a holder's prototype, where any sphere has radius 1.
    pub fn prototype_to_world(&self, holder: u32, time: f32) -> Transform {
        let placed = &self.holders[holder as usize];
        let transform = match placed.is_moving {
            true => self.view.holder(holder as usize).transform_at(time),
            false => placed.transform,
        };
        match self.pose(holder, time) {
            Pose::Sphere(sphere) => transform * sphere.transform(),
            _ => transform,
        }
    }
}

impl Motion for Placements {
    fn to_object(&self, holder: u32, time: f32) -> Option<Transform> {
        let is_there = self.view.holder(holder as usize).lifetime().contains(time);
        is_there.then(|| self.prototype_to_world(holder, time).inverse())?
    }
}
