//! The surfaces that may throw caustics, laid along one curve that fills them all.
//!
//! Each holder has a part of the unit interval, each of its triangles a part of that, and the rest of
//! the digits run through a square in Morton order. So one number names any point, near numbers are
//! mostly near points, and a distribution over all casters is a histogram.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use rayon::prelude::*;
use scene_core::geometry::{Curves, Mesh, Shape};
use scene_core::view::{Holder, RenderView};
use scene_core::{Bounds, Point, Vec2};

use crate::sampling::{BELOW_ONE, histogram, square_to_triangle, triangle_to_square};
use crate::world::{Cone, Hit, Place, ShapePoint, World, facing, on_curve, on_implicit, on_sphere};

/// Along each side of the square.
const BITS: u32 = 24;
/// In `slots`, for holders that are not casters.
const NO_SLOT: u32 = u32::MAX;

enum Chart {
    /// Where each triangle's part starts, and the last one's ends.
    Triangles(Arc<[f64]>),
    /// The same for the segment that starts at each point.
    Curves(Arc<[f64]>),
    Sphere {
        is_flipped: bool,
    },
    /// A square across each axis of its box. A line from there finds the points that face that way.
    Implicit(Bounds),
}

struct Caster {
    holder: u32,
    chart: Chart,
}

pub(crate) struct Casters {
    list: Vec<Caster>,
    /// Where each one's part starts, and the last one's ends.
    edges: Vec<f64>,
    /// For each holder, its place in the list.
    slots: Vec<u32>,
}

fn to_square(position: f64) -> Vec2 {
    let code = ((position * (1u64 << (2 * BITS)) as f64) as u64).min((1 << (2 * BITS)) - 1);
    let even_bits = |code: u64| {
        let steps = MASKS.iter().rev().skip(1).zip([1, 2, 4, 8, 16]);
        steps.fold(code & MASKS[5], |bits, (mask, shift)| (bits | bits >> shift) & mask) as f32
    };
    Vec2::new(even_bits(code), even_bits(code >> 1)) / (1 << BITS) as f32
}

fn to_position(square: Vec2) -> f64 {
    let [x, y] = square.to_array().map(|side| {
        let whole = (side.clamp(0.0, BELOW_ONE) * (1 << BITS) as f32) as u64;
        let steps = MASKS.iter().skip(1).zip([16, 8, 4, 2, 1]);
        steps.fold(whole, |bits, (mask, shift)| (bits | bits << shift) & mask)
    });
    (x | y << 1) as f64 / (1u64 << (2 * BITS)) as f64
}

/// Every other run of 32, 16, 8, 4, 2 and 1 bits.
const MASKS: [u64; 6] = [
    0x0000_0000_ffff_ffff,
    0x0000_ffff_0000_ffff,
    0x00ff_00ff_00ff_00ff,
    0x0f0f_0f0f_0f0f_0f0f,
    0x3333_3333_3333_3333,
    0x5555_5555_5555_5555,
];

fn area([a, b, c]: [Point; 3]) -> f32 {
    0.5 * (b - a).cross(c - a).length()
}

fn triangle_edges(mesh: &Mesh) -> Arc<[f64]> {
    let corners = |triangle: &[u32; 3]| triangle.map(|it| mesh.positions()[it as usize]);
    // One that has no area as the shutter opens may gain some.
    let least = 1e-6 * mesh.bounds().size().length_squared() / mesh.triangles().len() as f32;
    histogram::edges(mesh.triangles().iter().map(|it| area(corners(it)).max(least))).into()
}

fn segment_edges(curves: &Curves) -> Arc<[f64]> {
    let end = |at: usize| curves.points()[at].to_vec().extend(curves.radii()[at]);
    let mut areas = vec![0.0; curves.points().len()];
    for start in curves.segments().map(|start| start as usize) {
        areas[start] = Cone::new([end(start), end(start + 1)]).map_or(0.0, |it| it.area_at(0.5));
    }
    // The last point starts no segment.
    areas.pop();
    histogram::edges(areas.into_iter()).into()
}

impl Casters {
    /// The shapes that `may_cast`, if `casts` accepts their material. It is given all such curves
    /// of one material, or all its other shapes.
    pub fn new(
        view: &RenderView,
        may_cast: impl Fn(u32) -> bool,
        casts: impl Fn(&[Holder]) -> bool + Sync,
    ) -> Self {
        let mut by_material = HashMap::<_, Vec<_>>::new();
        let is_curves = |holder: &Holder| matches!(holder.shape(), Some(Shape::Curves(_)));
        for holder in view.shapes().filter(|it| may_cast(it.index() as u32)) {
            by_material
                .entry((holder.material_index(), is_curves(&holder)))
                .or_default()
                .push(holder);
        }
        let casting = by_material.into_par_iter().filter(|(_, holders)| casts(holders));
        let mut holders: Vec<_> = casting.flat_map_iter(|(_, holders)| holders).collect();
        holders.retain(|holder| holder.bounds().size().length().is_normal());
        holders.sort_unstable_by_key(|holder| holder.index());

        let (mut slots, mut tables) = (Vec::new(), HashMap::new());
        if !holders.is_empty() {
            slots = vec![NO_SLOT; view.holders().len() + 1];
            (0..).zip(&holders).for_each(|(slot, holder)| slots[holder.index()] = slot);
        }
        let caster = |holder: &Holder| {
            let chart = match holder.shape() {
                Some(Shape::Mesh(mesh)) => {
                    let table = tables.entry(holder.original().index());
                    Chart::Triangles(table.or_insert_with(|| triangle_edges(mesh)).clone())
                }
                Some(Shape::Curves(curves)) => {
                    let table = tables.entry(holder.original().index());
                    Chart::Curves(table.or_insert_with(|| segment_edges(curves)).clone())
                }
                Some(Shape::Sphere(sphere)) => Chart::Sphere { is_flipped: sphere.is_flipped() },
                _ => Chart::Implicit(holder.original().bounds()),
            };
            Caster { holder: holder.index() as u32, chart }
        };
        // By size and not by area, so that a small caster beside a huge one keeps enough precision.
        let edges = histogram::edges(holders.iter().map(|holder| holder.bounds().size().length()));
        Self { list: holders.iter().map(caster).collect(), edges, slots }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline(always)]
    pub fn casts(&self, holder: u32) -> bool {
        self.slots[holder as usize] != NO_SLOT
    }

    /// Each holder, with the ends of its part of the curve.
    pub(super) fn parts(&self) -> impl Iterator<Item = (u32, [f64; 2])> {
        self.list.iter().zip(self.edges.array_windows()).map(|(it, &ends)| (it.holder, ends))
    }

    /// The point at a `position` on the curve. Where there are several, `choice` picks one.
    pub fn point<'w>(
        &self,
        world: &'w World,
        (position, choice): (f64, f32),
        time: f32,
    ) -> Option<ShapePoint<'w>> {
        let (slot, position, length) = histogram::bin_at(&self.edges, position);
        let &Caster { holder, ref chart } = &self.list[slot];
        if world.is_moving(holder) && !world.is_alive(holder, time) {
            return None;
        }
        let point = match chart {
            Chart::Triangles(edges) => {
                let (triangle, position, length) = histogram::bin_at(edges, position);
                let weights = square_to_triangle(to_square(position));
                ShapePoint {
                    surface: world
                        .surface(&Hit::on_triangle(holder, triangle as u32, weights), time),
                    area: area(world.triangle(holder, triangle as u32, time)) / length as f32,
                }
            }
            Chart::Curves(edges) => {
                let (segment, position, length) = histogram::bin_at(edges, position);
                let point = on_curve(world, (holder, segment as u32), to_square(position), time)?;
                ShapePoint { area: point.area / length as f32, ..point }
            }
            Chart::Sphere { .. } => on_sphere(world, holder, to_square(position), time),
            Chart::Implicit(bounds) => {
                let (axis, within) = (((3.0 * position) as usize).min(2), (3.0 * position).fract());
                on_implicit(world, (holder, bounds), (axis, to_square(within), choice), time)?
            }
        };
        Some(ShapePoint { area: point.area / length as f32, ..point })
            .filter(|it| it.area.is_normal())
    }

    /// The inverse of [`Self::point`], for a `place` on a holder that [casts](Self::casts).
    pub fn position(&self, world: &World, place: &Place) -> f64 {
        let (coords, slot) = (&place.coords, self.slots[place.coords.holder as usize] as usize);
        let to_world = || world.object_to_world(coords.holder, place.time);
        let own_normal = || to_world().linear().transpose_mul_vec3(place.front).normalize_or_zero();
        let within = match &self.list[slot].chart {
            Chart::Triangles(edges) => {
                let within = to_position(triangle_to_square(coords.weights));
                histogram::position_in(edges, coords.primitive as usize, within)
            }
            Chart::Curves(edges) => {
                let cone = world.own_cone(coords.holder, coords.primitive, place.time);
                let square = coords.weights.with_y(cone.map_or(0.0, |it| it.turn_of(own_normal())));
                histogram::position_in(edges, coords.primitive as usize, to_position(square))
            }
            Chart::Sphere { is_flipped } => {
                let outward = if *is_flipped { -own_normal() } else { own_normal() };
                to_position(Vec2::new(0.5 * outward.z, outward.y.atan2(outward.x) / TAU) + 0.5)
            }
            Chart::Implicit(bounds) => {
                let axis = facing(world, coords.holder, place.front, place.time);
                let own = to_world().inverse().unwrap_or_default().point(place.point);
                let share = (own - bounds.min) / bounds.size();
                let square = Vec2::new(share[(axis + 1) % 3], share[(axis + 2) % 3]);
                (axis as f64 + to_position(square)) / 3.0
            }
        };
        histogram::position_in(&self.edges, slot, within)
    }
}

#[test]
fn a_place_in_the_square_leads_back_to_its_position() {
    assert_eq!(
        [0.25, 0.5, 0.8125].map(to_square),
        [[0.5, 0.0], [0.0, 0.5], [0.75, 0.5]].map(Vec2::from)
    );
    for position in (0..1000).map(|step| f64::from(step) * 0.000_999_7) {
        assert!((to_position(to_square(position)) - position).abs() < 1e-14);
    }
}
