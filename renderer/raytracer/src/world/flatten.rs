//! Chooses the meshes that stand still for a tree in world space, which is the fastest to trace.
//!
//! The choice reads only the frame at hand, so a frame has the same bits alone as in a sequence.

use scene_core::geometry::{Mesh, Shape};
use scene_core::view::{Holder, RenderView};

use crate::accel::MAX_PRIMITIVES;

/// Meshes that are used several times are copied too, up to so many extra triangles in all.
const COPY_BUDGET: usize = 400_000;

/// The holders to merge, in order.
pub(super) fn choose(view: &RenderView) -> Vec<u32> {
    // For each original, how many holders could be merged, and the triangles of each.
    let mut uses = vec![(0, 0); view.originals().len()];
    for holder in view.meshes() {
        if let Some(mesh) = still_mesh(holder) {
            let (count, triangles) = &mut uses[holder.original().index()];
            (*count, *triangles) = (*count + 1, mesh.triangles().len());
        }
    }
    let extra_triangles = |&original: &usize| {
        let (count, triangles) = uses[original];
        let saves_own_tree = count == view.original(original).holder_count();
        (count - usize::from(saves_own_tree)) * triangles
    };
    let mut candidates: Vec<usize> = (0..uses.len()).filter(|&at| uses[at].0 > 0).collect();
    candidates.sort_by_key(extra_triangles);

    let mut chosen = vec![false; uses.len()];
    let (mut extra, mut total) = (0, 0);
    for original in candidates {
        extra += extra_triangles(&original);
        total += uses[original].0 * uses[original].1;
        chosen[original] = extra <= COPY_BUDGET && total <= MAX_PRIMITIVES;
    }
    view.meshes()
        .filter(|&holder| chosen[holder.original().index()] && still_mesh(holder).is_some())
        .map(|holder| holder.index() as u32)
        .collect()
}

/// A holder's mesh, if that is in the same place in every frame.
pub(super) fn still_mesh(holder: Holder<'_>) -> Option<&Mesh> {
    let is_still = !holder.is_animated() && !holder.is_moving() && holder.lifetime().is_whole();
    match holder.original().shape_keys() {
        [Shape::Mesh(mesh)] if is_still => Some(mesh),
        _ => None,
    }
}
