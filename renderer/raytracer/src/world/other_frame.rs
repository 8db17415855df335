//! Where the points of one frame are in another.

use std::collections::HashMap;

use scene_core::Point;
use scene_core::view::{Original, RenderView};

use super::placement::Placements;
use super::surface::SurfacePoint;
use crate::accel::Hit;

pub(crate) struct OtherFrame {
    placements: Placements,
    /// For each holder of the first frame, its number here and whether it has deformed.
    holders: Vec<Option<(u32, bool)>>,
}

impl OtherFrame {
    pub fn new(first: &RenderView, other: &RenderView) -> Self {
        // The holders of one mesh's materials have one id, and follow each other.
        let mut starts = HashMap::with_capacity(other.shapes().len());
        other.shapes().for_each(|holder| _ = starts.entry(holder.id()).or_insert(holder.index()));
        let mut deformed = HashMap::new();
        let mut deforms = |from: Original, to: Original| {
            *deformed.entry((from.index(), to.index())).or_insert_with(|| {
                let shapes = from.shape().zip(to.shape());
                shapes.is_some_and(|(from, to)| from.has_topology_of(to))
                    && from.shape_keys() != to.shape_keys()
            })
        };
        let holders = first.holders().map(|holder| {
            let next = starts.get_mut(&holder.id())?;
            let same = other.holders().nth(*next).filter(|it| it.id() == holder.id())?;
            *next += 1;
            Some((same.index() as u32, deforms(holder.original(), same.original())))
        });
        Self { holders: holders.collect(), placements: Placements::new(other) }
    }

    pub fn view(&self) -> &RenderView {
        &self.placements.view
    }

    /// Where a point of the first frame is. It stays where it was if its object has gone.
    pub fn point(&self, surface: &SurfacePoint) -> Point {
        let SurfacePoint { point, primitive, weights, outward, time, .. } = *surface;
        let Some((holder, has_deformed)) = self.holders[surface.holder as usize] else {
            return point;
        };
        if has_deformed {
            let hit = Hit { outward, ..Hit::on_triangle(holder, primitive, weights) };
            return SurfacePoint::new(&self.placements, &hit, time).point;
        }
        let (from, to) = (surface.object_to_world(), self.placements.at(holder, time).transform);
        from.inverse().filter(|_| from != to).map_or(point, |back| to.point(back.point(point)))
    }
}
