//! Which shapes are bodies: those that a path must know it is within.

use scene_core::geometry::Shape;
use scene_core::view::{Holder, RenderView};
use scene_core::{Bounds, Material, Warning};

/// Past so many comparisons, all clear glass is taken to overlap something.
const MOST_COMPARISONS: usize = 1 << 22;

#[derive(Clone, Copy)]
pub(crate) struct BodyRecord {
    /// Its number in the view. The scene's own medium has the one after the last.
    pub material: u32,
    pub priority: i32,
    pub is_nested: bool,
}

impl BodyRecord {
    pub fn new(number: usize, material: Option<&Material>) -> Self {
        Self {
            material: number as u32,
            priority: material.map_or(0, Material::priority),
            is_nested: material.is_some_and(Material::is_nested),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    ClearGlass,
    Filled,
}

fn content(material: &Material) -> Content {
    let traits = material.surface().map(|surface| surface.traits()).unwrap_or_default();
    if material.interior().is_some() || traits.has_interior() {
        Content::Filled
    } else if traits.refracts() && material.is_nested() {
        Content::ClearGlass
    } else {
        Content::Nothing
    }
}

/// Whether each holder is a body, or an empty list if none is. Clear glass that stands alone is
/// none, so it costs nothing, and a window that is one open face hides nothing behind it.
pub(crate) fn find_bodies(view: &RenderView, warnings: &mut Vec<Warning>) -> Vec<bool> {
    let contents: Vec<_> = view.materials().iter().map(|it| content(it)).collect();
    if contents.iter().all(|&it| it == Content::Nothing) {
        return Vec::new();
    }
    let content =
        |holder: &Holder| holder.material_index().map_or(Content::Nothing, |at| contents[at]);
    // A ray meets a curve only on its way in.
    let is_curves = |holder: &Holder| matches!(holder.shape(), Some(Shape::Curves(_)));
    if let Some(holder) = view.curves().find(|holder| content(holder) == Content::Filled) {
        let message = format!("`{}` is curves, which have no interior", holder.name());
        warnings.push(Warning::new(message).with_help("use a mesh, or `hair_surface`"));
    }
    let is_filled = view.snapshot().settings().medium().is_some();
    let (mut bodies, mut boxes) = (vec![false; view.holders().len()], Vec::new());
    for holder in view.shapes().filter(|it| content(it) != Content::Nothing && !is_curves(it)) {
        bodies[holder.index()] = is_filled || content(&holder) == Content::Filled;
        boxes.push((holder.bounds(), holder.index()));
    }
    if !mark_overlapping(&mut boxes, &mut bodies) {
        boxes.iter().for_each(|&(_, holder)| bodies[holder] = true);
    }
    if bodies.contains(&true) { bodies } else { Vec::new() }
}

/// False if that would take too long.
fn mark_overlapping(boxes: &mut [(Bounds, usize)], marks: &mut [bool]) -> bool {
    boxes.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    let mut comparisons = 0;
    for (at, (one, holder)) in boxes.iter().enumerate() {
        for (other, neighbour) in boxes[at + 1..].iter().take_while(|it| it.0.min.x <= one.max.x) {
            if (one.max - other.min).min(other.max - one.min).min_element() >= 0.0 {
                (marks[*holder], marks[*neighbour]) = (true, true);
            }
            comparisons += 1;
        }
        if comparisons > MOST_COMPARISONS {
            return false;
        }
    }
    true
}
