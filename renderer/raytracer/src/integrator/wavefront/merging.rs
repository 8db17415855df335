//! The caustics at a generation's vertices, from the photons of their cells.

use scene_core::{Color, Vec3};

use super::bsdf::{BsdfValues, Bsdfs};
use super::geometry::SortedRays;
use super::ray_queue::RayQueue;
use super::training::TrainingLog;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, has};
use crate::integrator::caustics::{CURVES_AREA_SHARE, Merge, Nearby, area_share};
use crate::integrator::history::LobeShares;
use crate::integrator::path::fork;
use crate::integrator::result::SampleResults;
use crate::photons::{Cell, Photon, Photons, Reception, SHARP};
use crate::sampling::Sampler;
use crate::simd::*;

/// So many vertices look in their cells together, so that their waits overlap.
const SEARCHES: usize = 32;

/// A photon that a vertex has yet to scatter.
#[derive(Clone, Copy)]
struct Pair<'a> {
    vertex: usize,
    photon: &'a Photon,
    nearby: Nearby<'a>,
}

#[derive(Clone, Copy)]
struct MergingStage<'s, 'w, 'a> {
    wave: &'s Wave<'w, 'a>,
    photons: &'s Photons<'a>,
    rays: &'s RayQueue,
    vertices: &'s VertexQueue,
}

/// Also stores each vertex's effective cell area, and whether it may keep its path's receiver.
pub(super) fn merge(
    wave: &Wave,
    (rays, vertices, sorted): (&RayQueue, &mut VertexQueue, &mut SortedRays),
    results: &mut SampleResults,
    log: &mut TrainingLog,
) {
    let Some(photons) = &wave.context.setup.photons else { return };
    for vertex in sorted.glossy.iter().chain(sorted.general.iter()) {
        if wave
            .context
            .may_keep_receiver(&rays.caustic(wave, vertex), vertices.coords[vertex].holder)
        {
            vertices.columns.flags[vertex] |= vertex_flag::MAY_KEEP_RECEIVER;
        }
    }
    sorted.merging.clear();
    vectorized!(simd => for first in (0..vertices.columns.order.len()).step_by(LANES) {
        choose(simd, (wave, photons), (rays, vertices, first), &mut sorted.merging);
    });

    let (stage, mut pairs, mut count) =
        (MergingStage { wave, photons, rays, vertices }, [None; LANES], 0);
    for start in (0..sorted.merging.len()).step_by(SEARCHES) {
        let mut cells = [None; SEARCHES];
        for (at, cell) in (start..sorted.merging.len()).zip(&mut cells) {
            *cell = Some(stage.locate(sorted.merging.get(at)));
        }
        for &(vertex, cell, front) in cells.iter().flatten() {
            let found = photons.map.in_cell(&cell);
            if found.is_empty() {
                continue;
            }
            let path = &rays.path(wave, vertex);
            let chance = photons.chance(path.caustic.has_receiver());
            let nearby = wave.context.nearby(found, (&cell, chance), front, path);
            for photon in nearby.iter() {
                (pairs[count], count) =
                    (Some(Pair { vertex, photon, nearby }), (count + 1) % LANES);
                if count == 0 {
                    stage.scatter(&std::mem::take(&mut pairs), results, log);
                }
            }
        }
    }
    if count > 0 {
        stage.scatter(&pairs, results, log);
    }
}

/// Lists those of eight vertices that merge: a path's first receiver, and the others by chance.
#[inline(always)]
fn choose<S: Simd>(
    simd: S,
    (wave, photons): (&Wave, &Photons),
    (rays, vertices, first): (&RayQueue, &mut VertexQueue, usize),
    merging: &mut PlaceList,
) {
    let (rays, columns) = (&*rays.columns, &mut *vertices.columns);
    let (places, wanted) = columns.order.load(simd, first);
    let flags = columns.flags.gather(simd, &places);
    let receives = wanted & has(flags, vertex_flag::SMOOTH);
    let is_first = rays.merge_area.gather(simd, &places).simd_eq(0.0);
    let sampler =
        Sampler { key: rays.key.gather(simd, &places), index: rays.index.gather(simd, &places) };
    let merges = receives
        & (is_first | sampler.fork(fork::PHOTONS).pairs()[0].simd_lt(photons.later_chance));
    wave.context.gains.borrow_mut().add_later(count(merges & !is_first) as u32, 0.0);
    let areas = photons
        .map
        .grid
        .areas_at(columns.point.gather(simd, &places), has(flags, vertex_flag::MEDIUM));
    let (areas, is_first, merges) =
        (receives.select(areas, splat(simd, 0.0)), is_first.to_bitmask(), merges.to_bitmask());
    for lane in 0..count(wanted) {
        let vertex = places.at(lane);
        let is_on_curve = columns.flags[vertex] & vertex_flag::MEDIUM == 0
            && wave.context.world().is_curves(vertices.coords[vertex].holder);
        let area = areas[lane] * if is_on_curve { CURVES_AREA_SHARE } else { 1.0 };
        let camera = &wave.samples[rays.sample[vertex] as usize];
        columns.cell_area[vertex] = area * area_share(photons, is_first >> lane & 1 != 0, camera);
        merging.offer(vertex, merges >> lane & 1 != 0);
    }
}

impl MergingStage<'_, '_, '_> {
    /// The vertex again, with its cell and the front of its face.
    #[inline(always)]
    fn locate(self, vertex: usize) -> (usize, Cell, Vec3) {
        let (place, grid) =
            (self.vertices.place(self.wave, self.rays, vertex), &self.photons.map.grid);
        let (cell, front) = match self.vertices.columns.flags[vertex] & vertex_flag::MEDIUM {
            0 => (grid.on_surface(self.wave.context.world(), &place), place.front),
            _ => (grid.in_medium(place.point, place.time), Vec3::ZERO),
        };
        self.photons.map.prefetch(&cell);
        (vertex, cell, front)
    }

    /// Adds the light of up to eight `pairs`, which come first.
    #[inline(never)]
    fn scatter(
        self,
        pairs: &[Option<Pair>; LANES],
        results: &mut SampleResults,
        log: &mut TrainingLog,
    ) {
        let (Self { wave, rays, vertices, .. }, context) = (self, self.wave.context);
        let mut lobes = [[(Color::BLACK, Reception::default()); 2]; LANES];
        vectorized!(simd => {
            let places = Indices::new(gather_whole(simd, |lane| pairs[lane].as_ref().map_or(0, |it| it.vertex as u32)));
            let light = Vector::gather(simd, |lane| pairs[lane].as_ref().map_or(Vec3::Z, |it| it.photon.direction));
            let wanted = lanes_where(simd, |lane| pairs[lane].is_some());
            let bsdfs = Bsdfs::gather(wave, rays, vertices, &places, wanted);
            let mut kept = wanted & bsdfs.is_open(light);
            let may_keep = kept & has(bsdfs.flags, vertex_flag::MAY_KEEP_RECEIVER);
            if may_keep.any_true() {
                kept &= !bsdfs.sharpness((rays, &places), light, may_keep).simd_gt(SHARP);
            }
            let (main, coat) = (bsdfs.eval(light, kept), bsdfs.eval_coat(light, kept));
            let main = BsdfValues { pdf: vertices.guided_pdf(wave, &places, (light, main.pdf), kept), ..main };
            for (of_coats, values) in [(false, main), (true, coat)] {
                let [area, exposure] = bsdfs.receptions(wave, (rays, vertices, &places), (light, values), of_coats);
                for lane in lanes_of(kept) {
                    let reception = Reception { area: area[lane], exposure: exposure[lane] };
                    lobes[lane][usize::from(of_coats)] = (values.value.get(lane), reception);
                }
            }
        });
        for (&Pair { vertex, photon, ref nearby }, [main, coat]) in
            pairs.iter().flatten().zip(lobes)
        {
            let path = &rays.path(wave, vertex);
            let merged = |(value, reception)| {
                context.merged(&Merge { photon, nearby, value, reception }, path)
            };
            let (of_main, mut shares) = (merged(main), LobeShares::GLOSSY);
            let mut light = of_main + merged(coat);
            if context.setup.keeps_history && !light.is_black() {
                shares = vertices.light_shares(wave, vertex, photon.direction, [of_main, light]);
                let receiver = (vertices.coords[vertex].holder, photon);
                let is_through = vertices.is_through(vertex, photon.direction);
                light *= context.admitted_photon(path, receiver, is_through, &mut shares);
            }
            let origin = || context.photon_origin(photon, path, shares);
            results.add(rays.columns.sample[vertex] as usize, 2, path.throughput * light, origin);
            log.note(vertex, |segment| segment.emitted += segment.carried * light);
        }
    }
}

impl<S: Simd> Bsdfs<'_, S> {
    /// The fields of the [`Reception`] of rays in a `direction`, for which their coats or their other
    /// lobes have these `values`. The density is that with the guide.
    #[inline(always)]
    pub fn receptions(
        &self,
        wave: &Wave,
        (rays, vertices, places): (&RayQueue, &VertexQueue, &Indices),
        (direction, values): (Vector<S>, BsdfValues<S>),
        of_coats: bool,
    ) -> [Float<S>; 2] {
        let (simd, rays, columns) = (values.pdf.simd, &*rays.columns, &*vertices.columns);
        let cosine = has(self.flags, vertex_flag::MEDIUM)
            .select(splat(simd, 1.0), self.normal.dot(direction).abs());
        let spacing =
            1.0 / (columns.rays[usize::from(of_coats)].gather(simd, places) * values.pdf).max(1e-6);
        let (samples, last) = (rays.sample.gather(simd, places), wave.samples.len() - 1);
        let exposure =
            gather(simd, |lane| wave.samples[(samples[lane] as usize).min(last)].exposure);
        let throughput = (rays.throughput.gather(simd, places) * values.value).average();
        [columns.cell_area.gather(simd, places) * cosine * spacing, throughput * spacing * exposure]
    }
}
