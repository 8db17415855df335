//! What is drawn over the picture, in world space: lights, cameras, and the selection's handles.

use std::collections::HashSet;

use raytracer::{Layer, Pick};
use scene_core::view::{Holder, RenderView};
use scene_core::{BlockId, Bounds, CameraQuery, LightKind, Point, Scene, Transform, Vec2, Vec3};
use serde_json::{Value as Json, json};

use super::summary;
use crate::document::{Address, Addresses};
use crate::hierarchy::{Pose, first_duplicator, owner_of, placer_of, subtree};
use crate::paint::{Viewport, passes_of};

const MOST_MARKERS: usize = 200;

/// The object and the material that a click selects.
pub fn picked(scene: &Scene, viewport: &Viewport, pick: Option<Pick>) -> Json {
    let holder = pick.map(|pick| viewport.stage().view().holder(pick.holder()));
    let mut addresses = Addresses::new(scene);
    let object = holder.and_then(|holder| addresses.of(owner_of(scene, holder)?));
    let material = holder.and_then(|holder| addresses.of(holder.material()?.instance().id()));
    json!({ "object": object, "material": material })
}

pub fn guides(scene: &Scene, viewport: &Viewport, selected: &Address) -> Json {
    let view = viewport.stage().view();
    let (mut addresses, mut seen) = (Addresses::new(scene), HashSet::new());
    let markers = view.cameras().chain(view.lights()).filter_map(|holder| {
        let owner = owner_of(scene, holder).filter(|&id| seen.insert(id))?;
        let mut marker = summary(scene, owner, &addresses.of(owner)?).ok()?;
        let Figure { at, rays, corners } = Figure::of(holder, viewport.aspect());
        marker["category"] = if holder.camera().is_some() { "camera" } else { "light" }.into();
        (marker["at"], marker["rays"]) =
            (json!(at.map(|it| it.to_vec().to_array())), vectors(rays));
        marker["corners"] = json!(corners.map(points));
        marker["isInUse"] = (holder.index() == viewport.camera().index()).into();
        Some(marker)
    });
    let markers: Json = markers.take(MOST_MARKERS).collect();
    let selected = selected.block(scene).ok().and_then(|id| placer_of(scene, id));
    json!({
        "markers": markers,
        "handles": selected.and_then(|id| handles(scene, viewport, id)),
        "shapes": view.shapes().len(),
        "lights": viewport.stage().stats().lights,
        "passes": Json::from_iter(passes_of(view).iter().map(Layer::name)),
    })
}

fn vectors(all: impl IntoIterator<Item = Vec3>) -> Json {
    all.into_iter().map(|vector| json!(vector.to_array())).collect()
}

fn points(all: [Point; 8]) -> Json {
    vectors(all.map(Point::to_vec))
}

/// A light or a camera, as it is drawn.
#[derive(Default)]
struct Figure {
    /// `None` for a light that is all round, or far away and placed by no node.
    at: Option<Point>,
    /// The way that it shines, or the edges of what it sees.
    rays: Vec<Vec3>,
    /// Of the box that it fills.
    corners: Option<[Point; 8]>,
}

impl Figure {
    fn of(holder: Holder, aspect: f32) -> Self {
        let to_world = holder.transform();
        let origin = Point::from(to_world.translation());
        if let Some(camera) = holder.camera() {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].into_iter();
            let rays =
                corners.filter_map(|it| camera.ray(&CameraQuery::new(Vec2::from(it), aspect)));
            let rays = rays.map(|ray| to_world.vector(ray.direction).normalize_or_zero());
            return Self { at: Some(origin), rays: rays.collect(), corners: None };
        }
        let Some(light) = holder.light() else { return Self::default() };
        let (extent, own) = (light.extent(&to_world), light.extent(&Transform::IDENTITY).bounds());
        let at = match extent.kind() {
            LightKind::Point | LightKind::Area => Some(extent.bounds().center()),
            LightKind::Distant => holder.node().map(|_| origin),
            _ => None,
        };
        let is_aimed = extent.spread() < std::f32::consts::FRAC_PI_2;
        let corners =
            (extent.kind() == LightKind::Area).then(|| own.corners().map(|it| to_world.point(it)));
        Self { at, rays: Vec::from_iter(is_aimed.then(|| extent.axis())), corners }
    }
}

/// `None` if the block cannot be moved, as when a duplicator places it.
fn handles(scene: &Scene, viewport: &Viewport, id: BlockId) -> Option<Json> {
    let view = viewport.stage().view();
    let world = Pose::of(scene, view.snapshot(), id, view.shutter().open()).ok()?.world();
    let bounds = bounds_within(view, &subtree(scene, id), &world.inverse()?, viewport.aspect());
    // A mesh may lie far from its node's origin, which is then no place for handles.
    let margin = bounds.size().max_element() / 2.0;
    let is_near = (bounds.center().to_vec().abs() - bounds.size() / 2.0).max_element() <= margin;
    let pivot = (!bounds.is_empty() && !is_near).then(|| world.point(bounds.center()).to_vec());
    let is_solid = !bounds.is_empty() && margin > 0.0;
    Some(json!({
        "address": Addresses::new(scene).of(id)?,
        "pivot": pivot.unwrap_or(world.translation()).to_array(),
        "isAtOrigin": pivot.is_none(),
        "axes": vectors(Vec3::AXES.map(|axis| world.vector(axis).normalize_or(axis))),
        "corners": is_solid.then(|| points(bounds.corners().map(|corner| world.point(corner)))),
    }))
}

/// The box around all that `parts` place, in the space that `from_world` leads to.
fn bounds_within(
    view: &RenderView,
    parts: &HashSet<BlockId>,
    from_world: &Transform,
    aspect: f32,
) -> Bounds {
    let is_within = |holder: &Holder| {
        let own = first_duplicator(*holder).filter(|id| parts.contains(id));
        own.is_some() || parts.contains(&holder.node().unwrap_or(holder.source()).id())
    };
    let bounds = view.holders().filter(is_within).map(|holder| match holder.shape() {
        Some(_) => holder.original().bounds().transformed(&(*from_world * holder.transform())),
        None => Bounds::around(Figure::of(holder, aspect).at.map(|at| from_world.point(at))),
    });
    bounds.fold(Bounds::EMPTY, Bounds::union)
}
