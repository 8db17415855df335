//! Where the rays of eight vertices start. [`RaySpawner`] has the rules, and takes the rare lanes.

use super::ray_queue::RayQueue;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, has};
use crate::integrator::normals::{FLAT, GRAZING, RaySpawner};
use crate::simd::*;
use crate::world::RayOffset;

pub(super) struct Starts<S: Simd> {
    pub point: Vector<S>,
    /// How many coincident faces each skips at its first hit.
    pub face_rank: Uint<S>,
}

impl<S: Simd> Starts<S> {
    /// For rays in `direction` from the vertices at `places`, which have this `normal` and these `flags`.
    #[inline(always)]
    pub fn new(
        wave: &Wave,
        (rays, vertices): (&RayQueue, &VertexQueue),
        places: &Indices,
        (normal, flags): (Vector<S>, Uint<S>),
        direction: Vector<S>,
        wanted: Mask<S>,
    ) -> Self {
        let (simd, columns) = (flags.simd, &*vertices.columns);
        let (point, face) = (columns.point.gather(simd, places), columns.face.gather(simd, places));
        let (clearance, fits) =
            (columns.clearance.gather(simd, places), has(flags, vertex_flag::FITS_NORMALS));
        let horizon = Vector::select(fits, normal, face);
        let side = horizon.dot(direction).simd_ge(0.0).select(splat(simd, 1.0), splat(simd, -1.0));
        let mut starts =
            Self { point: point + face * (clearance * side), face_rank: Uint::splat(simd, 0) };

        let is_curved = fits & face.dot(normal).simd_lt(FLAT);
        let grazes = is_curved & (face.dot(direction) * side).simd_lt(GRAZING);
        let is_touching = has(flags, vertex_flag::TOUCHING);
        for lane in lanes_of(wanted & (grazes | is_touching)) {
            let (vertex, offset) = (places.at(lane), face * clearance);
            let spawner = RaySpawner {
                ray_offset: RayOffset { point: point.get(lane), clearance: offset.get(lane) },
                horizon: horizon.get(lane),
                steepness: if is_curved.test(lane) {
                    (GRAZING * clearance[lane]).recip()
                } else {
                    0.0
                },
                coords: vertices.coords[vertex],
                touch: is_touching.test(lane).then_some(flags[lane] & vertex_flag::FRONT != 0),
            };
            let start =
                spawner.start(wave.context.world(), direction.get(lane), rays.time(wave, vertex));
            starts.point.set(lane, start.point);
            starts.face_rank[lane] = start.face_rank.into();
        }
        starts
    }
}
