//! The points where a generation of rays scatters, as a structure of arrays.

use bytemuck::Zeroable;
use lobes::{Glossy, SurfaceBsdf};
use scene_core::{Color, Point, Vec3};

use super::ray_queue::RayQueue;
use super::wave::Wave;
use crate::integrator::history::LobeShares;
use crate::lights::{LightSampleContext, LightSampler};
use crate::simd::*;
use crate::world::{Place, SurfaceCoords};

/// The bits of [`VertexColumns::flags`]. With neither of the first two and no medium, it is Lambertian.
pub(super) mod vertex_flag {
    /// Its BSDF is in [`VertexQueue::glossy`](super::VertexQueue::glossy).
    pub const GLOSSY: u32 = 1;
    /// Its BSDF is in [`VertexQueue::general`](super::VertexQueue::general).
    pub const GENERAL: u32 = 2;
    /// Some lobe is not a delta.
    pub const SMOOTH: u32 = 4;
    /// Such a lobe takes light from behind.
    pub const SMOOTH_TRANSMISSION: u32 = 8;
    /// No lobe takes light from behind.
    pub const OPAQUE: u32 = 16;
    /// Its lobes are narrower on average than those that make a diffuse ray.
    pub const NARROW: u32 = 32;
    /// Its reflection is a coat, with samples of its own: it is glossy and has a base, or is polished glass.
    pub const COATED: u32 = 64;
    /// The viewer is on the front.
    pub const FRONT: u32 = 128;
    /// Its smooth normal was turned to the viewer's side.
    pub const TURNED: u32 = 256;
    /// Its material has `fit_normals`.
    pub const FITS_NORMALS: u32 = 512;
    /// Its face lies where two bodies of glass touch.
    pub const TOUCHING: u32 = 1024;
    /// It is glossy, and its reflection is a mirror.
    pub const POLISHED: u32 = 2048;
    /// A medium scatters there. Its normal is the way that the ray went, and its `bsdf` its holder.
    pub const MEDIUM: u32 = 4096;
    /// That medium has a phase function of its own.
    pub const TABULATED_PHASE: u32 = 8192;
    /// It is on a caster, and its path has a receiver. Set only if there are photons.
    pub const MAY_KEEP_RECEIVER: u32 = 16_384;
    /// The bits that tell of its place and not of its BSDF.
    pub const GEOMETRY: u32 = FRONT | TURNED | FITS_NORMALS | TOUCHING;
}

/// A vertex has the same index as the ray that met it.
#[derive(Zeroable)]
pub(super) struct VertexColumns {
    pub point: Column3<Point>,
    /// The smooth normal on the viewer's side.
    pub normal: Column3<Vec3>,
    /// The geometric normal on that side, and how far along it a ray has to start.
    pub face: Column3<Vec3>,
    pub clearance: Column<f32>,
    /// Without that of a coat.
    pub albedo: Column3<Color>,
    pub coat_albedo: Column<f32>,
    /// Of a medium.
    pub anisotropy: Column<f32>,
    pub flags: Column<u32>,
    /// Its place among the BSDFs of its kind.
    pub bsdf: Column<u32>,
    /// The probability that its BSDF samples a lobe that is not a delta.
    pub smooth_share: Column<f32>,
    pub cell: Column<u32>,
    /// The probability that a direction is drawn from the guide.
    pub guided: Column<f32>,
    /// Into how many paths each ray of its coat may yet split.
    pub coat_branches: Column<f32>,
    /// The effective area of its cell of photons, and how many rays its base and its coat send on
    /// average. Written only if there are photons.
    pub cell_area: Column<f32>,
    pub rays: [Column<f32>; 2],
    /// The places of the vertices, sorted by kind so that most vectors hold one kind.
    pub order: PlaceList,
}

/// The points where a generation of rays scatters.
pub(super) struct VertexQueue {
    pub columns: Box<VertexColumns>,
    /// For each ray.
    pub coords: Vec<SurfaceCoords>,
    pub glossy: Vec<Glossy>,
    /// Those in use, and spare ones, which are too large to make afresh.
    pub general: Vec<SurfaceBsdf>,
}

impl VertexQueue {
    pub fn new() -> Self {
        let (coords, glossy) = (Vec::with_capacity(CAPACITY), Vec::with_capacity(CAPACITY));
        Self { columns: bytemuck::zeroed_box(), coords, glossy, general: Vec::new() }
    }

    #[inline(always)]
    pub fn light_sampler<'w>(&self, wave: &Wave<'w, '_>, vertex: usize) -> LightSampler<'w> {
        let columns = &*self.columns;
        let is_one_sided = columns.flags[vertex] & vertex_flag::SMOOTH_TRANSMISSION == 0;
        let normal = if is_one_sided { columns.normal.get(vertex) } else { Vec3::ZERO };
        wave.light_sampler(
            LightSampleContext { point: columns.point.get(vertex), normal },
            columns.cell[vertex],
        )
    }

    /// The density with which the vertices at `places` scatter a ray in `direction`, given that of
    /// their BSDFs. The guide is asked only in the `wanted` lanes.
    #[inline(always)]
    pub fn guided_pdf<S: Simd>(
        &self,
        wave: &Wave,
        places: &Indices,
        (direction, bsdf_pdf): (Vector<S>, Float<S>),
        wanted: Mask<S>,
    ) -> Float<S> {
        let (simd, columns) = (bsdf_pdf.simd, &*self.columns);
        let (guided, mut pdfs) = (columns.guided.gather(simd, places), [0.0; LANES]);
        for lane in lanes_of(wanted & guided.simd_gt(0.0)) {
            let vertex = places.at(lane);
            if let Some(guide) = wave.guide.distribution(columns.cell[vertex]) {
                pdfs[lane] = guide.pdf(simd, columns.point.get(vertex), direction.get(lane));
            }
        }
        bsdf_pdf + guided * (Float::load_array(simd, pdfs) - bsdf_pdf)
    }

    /// Whether a ray in `direction` starts on the far side of a vertex's face.
    #[inline(always)]
    pub fn is_through(&self, vertex: usize, direction: Vec3) -> bool {
        let (columns, flags) = (&*self.columns, self.columns.flags[vertex]);
        let horizon =
            if flags & vertex_flag::FITS_NORMALS != 0 { &columns.normal } else { &columns.face };
        flags & vertex_flag::MEDIUM == 0 && horizon.get(vertex).dot(direction) < 0.0
    }

    #[inline(always)]
    pub fn place(&self, wave: &Wave, rays: &RayQueue, vertex: usize) -> Place {
        let side = if self.columns.flags[vertex] & vertex_flag::FRONT != 0 { 1.0 } else { -1.0 };
        Place {
            coords: self.coords[vertex],
            point: self.columns.point.get(vertex),
            front: self.columns.face.get(vertex) * side,
            time: rays.time(wave, vertex),
        }
    }

    /// The lobe shares of light from a `direction`, given what a vertex scatters of it without its
    /// coat and with it.
    pub fn light_shares(
        &self,
        wave: &Wave,
        vertex: usize,
        direction: Vec3,
        [of_main, whole]: [Color; 2],
    ) -> LobeShares {
        let mut shares = self.lobe_shares(wave, vertex, direction, false);
        shares.diffuse *=
            of_main.zip(whole, |part, whole| if part < whole { part / whole } else { 1.0 });
        shares
    }

    /// The lobe shares of a direction that a vertex draws from all but its coat.
    pub fn lobe_shares(
        &self,
        wave: &Wave,
        vertex: usize,
        direction: Vec3,
        is_delta: bool,
    ) -> LobeShares {
        let (columns, flags) = (&*self.columns, self.columns.flags[vertex]);
        if flags & vertex_flag::GENERAL != 0 {
            let bsdf = &self.general[columns.bsdf[vertex] as usize];
            return wave.context.lobe_shares(bsdf, columns.normal.get(vertex), direction, is_delta);
        }
        if flags & vertex_flag::MEDIUM != 0 {
            return LobeShares::VOLUME;
        }
        let is_metal = flags & (vertex_flag::GLOSSY | vertex_flag::COATED) == vertex_flag::GLOSSY;
        if is_metal { LobeShares::GLOSSY } else { LobeShares::DIFFUSE }
    }
}
