//! The points where rays meet surfaces, and what each then needs.

use bytemuck::Zeroable;
use scene_core::Color;

use super::ray_queue::{RayQueue, ray_flag};
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, flag_where, has};
use crate::glossy_table::GlossyTable;
use crate::integrator::result::SampleResults;
use crate::simd::*;
use crate::world::{Closest, SurfaceCoords, SurfaceLanes, TriangleHit};

/// Rays by what they met, so that each later loop's branches go one way.
#[derive(Zeroable)]
pub(super) struct SortedRays {
    pub escaped: PlaceList,
    /// Their vertices are finished, being Lambertian.
    pub lambertian: PlaceList,
    /// Their surfaces have a [`GlossyTable`].
    pub tabulated: PlaceList,
    /// Their shaders must run. The columns hold their points, and `uv` the rest.
    pub shaded: PlaceList,
    pub uv: [Column<f32>; 2],
    /// The same, but their points are still to be worked out.
    pub unusual: PlaceList,
    /// All that neither escaped nor are shaded, whether they scatter or not.
    pub unshaded: PlaceList,
    /// They are in a medium or a body, whatever they met.
    pub immersed: PlaceList,
    /// The vertices of the other kinds, which the next stage lists.
    pub collided: PlaceList,
    pub glossy: PlaceList,
    pub general: PlaceList,
    /// The vertices that look for photons.
    pub merging: PlaceList,
}

/// The bits of what a hit needs, beside those of its vertex's flags.
const HIT: u32 = 1 << 16;
const LAMBERTIAN: u32 = 1 << 17;
const TABULATED: u32 = 1 << 18;
const TWO_SIDED: u32 = 1 << 19;
const CONTESTED: u32 = 1 << 20;
const IMMERSED: u32 = 1 << 21;
/// Its path's history allows no more rays.
const LAST: u32 = 1 << 22;

/// What is read from the scene for eight rays.
#[derive(Default)]
struct Fetched {
    triangles: [TriangleHit; LANES],
    distances: [f32; LANES],
    colors: [Color; LANES],
    bits: [u32; LANES],
}

/// So many vectors are fetched before any is worked on, so that the waits for memory overlap.
const FETCHES: usize = 4;

pub(super) fn locate(
    wave: &Wave,
    rays: &RayQueue,
    hits: &[Closest],
    vertices: &mut VertexQueue,
    sorted: &mut SortedRays,
    results: &mut SampleResults,
) {
    let SortedRays {
        escaped,
        lambertian,
        tabulated,
        shaded,
        unusual,
        unshaded,
        immersed,
        collided,
        glossy,
        general,
        ..
    } = sorted;
    [
        escaped, lambertian, tabulated, shaded, unusual, unshaded, immersed, collided, glossy,
        general,
    ]
    .into_iter()
    .for_each(PlaceList::clear);
    vertices.coords.clear();
    vertices.coords.extend(
        hits.iter().map(|closest| closest.hit.as_ref().map(SurfaceCoords::of).unwrap_or_default()),
    );
    (0..rays.len).for_each(|ray| results.list[rays.columns.sample[ray] as usize].cost += 1.0);
    let mut fetched: [Fetched; FETCHES] = Default::default();
    vectorized!(simd => for (start, hits) in (0..).step_by(FETCHES * LANES).zip(hits.chunks(FETCHES * LANES)) {
        for (at, (fetched, hits)) in fetched.iter_mut().zip(hits.chunks(LANES)).enumerate() {
            fetched.read(wave, (rays, start + at * LANES), hits);
        }
        for (first, fetched) in (start..start + hits.len()).step_by(LANES).zip(&fetched) {
            locate_lanes(simd, wave, (rays, first), fetched, vertices, sorted);
        }
    });
}

/// The last ray of a path needs only what shines or lets light through.
#[inline(always)]
fn ends_at_opaque(wave: &Wave, rays: &RayQueue) -> bool {
    let setup = &wave.context.setup;
    let is_last = wave.context.rays_left_at(rays.depth) == 0 && rays.depth > 0;
    is_last && !setup.wants_features && !setup.contents.lights.tree.has_hittable()
}

impl Fetched {
    #[inline(always)]
    fn read(&mut self, wave: &Wave, (rays, first): (&RayQueue, usize), hits: &[Closest]) {
        let ends_at_opaque = ends_at_opaque(wave, rays);
        let is_sharp = rays.depth == 0 || !wave.context.setup.blurs;
        for (lane, closest) in hits.iter().enumerate().take(LANES) {
            if wave.context.setup.has_bodies
                && wave.context.may_be_in_medium(rays.columns.history[first + lane].inside)
            {
                self.bits[lane] = IMMERSED;
                continue;
            }
            let Some(hit) = &closest.hit else {
                self.bits[lane] = 0;
                continue;
            };
            let material = wave.context.material(hit.holder);
            let is_lambertian = material.is_plain & material.lambertian.is_some();
            let is_tabulated = material.is_plain & is_sharp & material.glossy().is_some();
            (self.distances[lane], self.colors[lane]) =
                (hit.distance, material.lambertian.unwrap_or_default());
            let is_last = wave.context.setup.keeps_history
                && rays.columns.history[first + lane].rays_left() == Some(0);
            self.bits[lane] = HIT
                | (u32::from(is_last) * LAST)
                | (u32::from(is_lambertian) * LAMBERTIAN)
                | (u32::from(is_tabulated) * TABULATED)
                | (u32::from(material.is_two_sided) * TWO_SIDED)
                | (u32::from(hit.is_contested) * CONTESTED)
                | (u32::from(material.fits_normals) * vertex_flag::FITS_NORMALS);
            if !(ends_at_opaque && (is_lambertian | is_tabulated)) {
                self.triangles[lane] = wave.context.world().triangle_hit(hit);
            }
        }
    }
}

#[inline(always)]
fn locate_lanes<S: Simd>(
    simd: S,
    wave: &Wave,
    (rays, first): (&RayQueue, usize),
    fetched: &Fetched,
    vertices: &mut VertexQueue,
    sorted: &mut SortedRays,
) {
    let (context, columns, wanted) =
        (wave.context, &mut *vertices.columns, first_lanes(simd, rays.len - first));
    let bits = Uint::load_array(simd, fetched.bits);
    sorted.escaped.extend(first, wanted & !has(bits, HIT) & !has(bits, IMMERSED));
    if context.setup.has_bodies {
        sorted.immersed.extend(first, wanted & has(bits, IMMERSED));
    }
    let is_plain = (has(bits, LAMBERTIAN) | has(bits, TABULATED)) & !has(bits, CONTESTED);
    let is_hit =
        wanted & has(bits, HIT) & !(is_plain & Mask::splat(simd, ends_at_opaque(wave, rays)));
    if !is_hit.any_true() {
        return;
    }

    // Find the point, and turn both normals to the viewer's side.
    let surface = SurfaceLanes::new(&fetched.triangles, Float::load_array(simd, fetched.distances));
    let view = -rays.columns.direction.load(simd, first);
    let is_front = surface.geometric_normal.dot(view).simd_gt(0.0);
    let is_turned = is_front ^ surface.normal.dot(surface.geometric_normal).simd_ge(0.0);
    let normal = Vector::select(is_turned, -surface.normal, surface.normal);
    columns.point.store(first, surface.point);
    columns.normal.store(first, normal);
    columns.face.store(
        first,
        Vector::select(is_front, surface.geometric_normal, -surface.geometric_normal),
    );
    columns.clearance.store(first, surface.clearance);

    // Finish it as a Lambertian vertex, which a later stage may overwrite.
    let color = Vector::gather(simd, |lane| fetched.colors[lane]);
    let sides =
        flag_where(is_front, vertex_flag::FRONT) | flag_where(is_turned, vertex_flag::TURNED);
    columns.flags.store(
        first,
        sides | (bits & vertex_flag::FITS_NORMALS) | (vertex_flag::SMOOTH | vertex_flag::OPAQUE),
    );
    columns.albedo.store(first, color);
    columns.smooth_share.store(first, splat(simd, 1.0));

    // Sort the rays.
    let is_usual = is_hit & surface.is_usual & !has(bits, CONTESTED);
    let has_layers = has(rays.columns.flags.load(simd, first), ray_flag::WANTS_FEATURES)
        | Mask::splat(simd, rays.depth == 0 && !context.setup.shaders.is_empty());
    let is_tabulated = has(bits, TABULATED) & normal.dot(view).simd_ge(GlossyTable::LEAST_COSINE);
    let is_unshaded = is_usual & !has_layers & (has(bits, LAMBERTIAN) | is_tabulated);
    let scatters = is_unshaded
        & (is_front | has(bits, TWO_SIDED))
        & !has(bits, LAST)
        & Mask::splat(simd, context.rays_left_at(rays.depth) > 0);
    sorted.unusual.extend(first, is_hit & !is_usual);
    sorted.unshaded.extend(first, is_unshaded);
    sorted.lambertian.extend(first, scatters & color.max_element().simd_gt(0.0));
    sorted.tabulated.extend(first, scatters & is_tabulated);
    if (is_usual & !is_unshaded).any_true() {
        sorted.shaded.extend(first, is_usual & !is_unshaded);
        sorted.uv[0].store(first, gather(simd, |lane| fetched.triangles[lane].uv.x));
        sorted.uv[1].store(first, gather(simd, |lane| fetched.triangles[lane].uv.y));
    }
}
