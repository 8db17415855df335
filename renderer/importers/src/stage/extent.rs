//! Where a model is.

use scene_core::geometry::Shape;
use scene_core::view::{Holder, RenderView};
use scene_core::{Bounds, Node, Result, Vec3};

use crate::builder::Builder;
use crate::mesh::far_center;
use crate::recipe::{Ingredient, Recipe};

/// At how many later times an animated model is measured, so that it stays in the picture.
const POSES: u32 = 8;

/// The bounds of all that is visible at any time up to `duration`.
pub(super) fn animated_bounds(view: &RenderView, duration: f64) -> Result<Bounds> {
    let poses = if duration > 0.0 { POSES } else { 0 };
    (1..=poses).try_fold(visible(view), |bounds, pose| {
        Ok(bounds.union(visible(&view.at(duration * f64::from(pose) / f64::from(POSES))?)))
    })
}

/// The middle of a model in map coordinates.
pub(super) fn far_center_of(view: &RenderView) -> Option<Vec3> {
    let Bounds { min, max } = visible(view);
    far_center([min, max].map(|corner| corner.to_vec().as_dvec3()))
}

/// Moves a model in map coordinates to where floats can tell its points apart. True if it was one.
pub(super) fn bring_to_origin(builder: &mut Builder, view: &RenderView) -> Result<bool> {
    let Some(center) = far_center_of(view) else { return Ok(false) };
    let tops = view.snapshot().unheld().filter(|block| block.downcast::<Node>().is_some());
    let node = Recipe::new("node")
        .with("transform.translate", -center)
        .with("children.items", Ingredient::list(tops.map(|top| top.id())));
    builder.add("recentred", node).map(|_| true)
}

/// Unlike the view's own bounds, these leave out the vertices that no face uses.
fn visible(view: &RenderView) -> Bounds {
    struct OfFaces(Bounds);
    let of_faces = |shape: &Shape| match shape {
        Shape::Mesh(mesh) => {
            Bounds::around(mesh.indices().iter().map(|&vertex| mesh.positions()[vertex as usize]))
        }
        other => other.bounds(),
    };
    let placed = |holder: Holder| {
        let original = holder.original();
        let own = original.data(|| OfFaces(union(original.shape_keys().iter().map(of_faces))));
        union(holder.transform_keys().map(|key| own.0.transformed(&key)))
    };
    union(view.shapes().map(placed))
}

fn union(all: impl Iterator<Item = Bounds>) -> Bounds {
    all.fold(Bounds::EMPTY, Bounds::union)
}
