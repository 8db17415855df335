//! What the stages hand to each other. Each field of a queue is a column.

use bytemuck::Zeroable;
use lobes::{Glossy, SurfaceBsdf};
use scene_core::{Color, Point, Ray, RayKind, Vec3};

use crate::guide::Guide;
use crate::integrator::context::Context;
use crate::integrator::history::{History, LobeShares};
use crate::integrator::path::{CameraSample, Caustic, PathState, PreviousVertex};
use crate::lights::{LightSampleContext, LightSampler};
use crate::photons::Reception;
use crate::sampling::Sampler;
use crate::simd::*;
use crate::world::{Facet, Place};

/// The most samples that start together.
pub(crate) const WAVE: usize = 256;
/// A sample splits into no more paths than this, so every queue fits its columns.
pub(super) const MOST_BRANCHES: usize = CAPACITY / WAVE;
/// The most lights, and the most rays, that one vertex samples.
pub(crate) const MOST_SPLITS: u32 = LANES as u32;

/// What every stage reads.
#[derive(Clone, Copy)]
pub(super) struct Wave<'w, 'a> {
    pub context: &'w Context<'a>,
    pub samples: &'w [CameraSample],
    pub guide: &'w Guide,
}

impl<'w> Wave<'w, '_> {
    /// The choice among lights at a point in a `cell`.
    #[inline(always)]
    pub fn light_sampler(&self, context: LightSampleContext, cell: u32) -> LightSampler<'w> {
        let learned = self.guide.distribution(cell).map(|it| &it.light_choices);
        LightSampler { lights: &self.context.setup.contents.lights, context, learned }
    }
}

/// The bits of [`RayColumns::flags`].
pub(super) mod ray_flag {
    pub const DIFFUSE: u32 = 1;
    pub const WANTS_FEATURES: u32 = 2;
}

#[derive(Zeroable)]
pub(super) struct RayColumns {
    pub origin: Column3<Point>,
    pub direction: Column3<Vec3>,
    /// Which of the wave's samples it serves.
    pub sample: Column<u32>,
    pub key: Column<u32>,
    pub index: Column<u32>,
    pub throughput: Column3<Color>,
    /// What refraction has divided the throughput by.
    pub eta_scale: Column<f32>,
    pub travelled: Column<f32>,
    pub spread: Column<f32>,
    pub flags: Column<u32>,
    /// Turns the path's light into the samples that it is worth. Zero until that has been estimated.
    pub splitting_scale: Column<f32>,
    /// Into how many paths it may yet split.
    pub branches: Column<f32>,
    /// How many faces it skips in the place where it first meets any.
    pub layer: Column<u32>,
    /// With which the BSDF would draw its direction. Zero if sampling a light could not have given it.
    pub pdf: Column<f32>,
    /// The normal and the cell by which the vertex that it left chose among lights.
    pub parent_normal: Column3<Vec3>,
    pub parent_cell: Column<u32>,
    /// The fields of a [`Caustic`]. Written only if there are photons.
    pub merge_area: Column<f32>,
    pub exposure: Column<f32>,
    pub sharpness: Column<f32>,
    pub stretch: Column<u32>,
    /// Written only if the render keeps histories.
    pub history: [History; CAPACITY],
}

impl RayColumns {
    #[inline(always)]
    pub fn set_caustic(&mut self, ray: usize, Caustic { reception, sharpness, stretch }: Caustic) {
        (self.merge_area[ray], self.exposure[ray]) = (reception.area, reception.exposure);
        (self.sharpness[ray], self.stretch[ray]) = (sharpness, stretch);
    }
}

/// One generation of rays, and the paths that they end.
pub(super) struct RayQueue {
    pub columns: Box<RayColumns>,
    pub len: usize,
    /// How many bounces lie behind each of them.
    pub depth: u32,
}

impl RayQueue {
    pub fn new() -> Self {
        Self { columns: bytemuck::zeroed_box(), len: 0, depth: 0 }
    }

    #[inline(always)]
    pub fn ray(&self, ray: usize) -> Ray {
        Ray::new(self.columns.origin.get(ray), self.columns.direction.get(ray))
    }

    /// The fraction of the shutter at which its sample is taken.
    #[inline(always)]
    pub fn time(&self, wave: &Wave, ray: usize) -> f32 {
        wave.samples[self.columns.sample[ray] as usize].time
    }

    #[inline(always)]
    pub fn path<'w>(&self, wave: &Wave<'w, '_>, ray: usize) -> PathState<'w> {
        let (columns, flags) = (&*self.columns, self.columns.flags[ray]);
        PathState {
            camera: &wave.samples[columns.sample[ray] as usize],
            sampler: Sampler { key: columns.key[ray], index: columns.index[ray] },
            throughput: columns.throughput.get(ray),
            travelled: columns.travelled[ray],
            spread: columns.spread[ray],
            depth: self.depth,
            nesting: 0,
            kind: match (self.depth, flags & ray_flag::DIFFUSE) {
                (0, _) => RayKind::Camera,
                (_, 0) => RayKind::Specular,
                _ => RayKind::Diffuse,
            },
            wants_features: flags & ray_flag::WANTS_FEATURES != 0,
            history: self.history(wave, ray),
            caustic: self.caustic(wave, ray),
        }
    }

    #[inline(always)]
    pub fn caustic(&self, wave: &Wave, ray: usize) -> Caustic {
        let RayColumns { merge_area, exposure, sharpness, stretch, .. } = &*self.columns;
        match wave.context.setup.photons {
            Some(_) => Caustic {
                reception: Reception { area: merge_area[ray], exposure: exposure[ray] },
                sharpness: sharpness[ray],
                stretch: stretch[ray],
            },
            None => Caustic::default(),
        }
    }

    #[inline(always)]
    pub fn history(&self, wave: &Wave, ray: usize) -> History {
        if wave.context.setup.keeps_history {
            self.columns.history[ray]
        } else {
            History::default()
        }
    }

    #[inline(always)]
    pub fn previous<'w>(&self, wave: &Wave<'w, '_>, ray: usize) -> Option<PreviousVertex<'w>> {
        let (columns, point) = (&*self.columns, self.columns.origin.get(ray));
        let context = LightSampleContext { point, normal: columns.parent_normal.get(ray) };
        let lights = wave.light_sampler(context, columns.parent_cell[ray]);
        let pdf = columns.pdf[ray];
        (pdf > 0.0).then_some(PreviousVertex { lights, pdf, is_tabulated: true })
    }
}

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

/// `bit` in the `lanes`, and zero in the others.
#[inline(always)]
pub(super) fn flag_where<S: Simd>(lanes: Mask<S>, bit: u32) -> Uint<S> {
    lanes.to_vector().cast_unsigned() & bit
}

/// The lanes whose `flags` have this `bit`.
#[inline(always)]
pub(super) fn has<S: Simd>(flags: Uint<S>, bit: u32) -> Mask<S> {
    (flags & bit).simd_eq(bit)
}

/// A vertex lies at the same place as the ray that met it.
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
    /// What its cell of photons counts for, and how many rays its base and its coat send on average.
    /// Written only if there are photons.
    pub cell_area: Column<f32>,
    pub rays: [Column<f32>; 2],
    /// The places of the vertices, sorted by kind so that most vectors hold one kind.
    pub order: PlaceList,
}

/// The points where a generation of rays scatters.
pub(super) struct VertexQueue {
    pub columns: Box<VertexColumns>,
    /// For each ray.
    pub facets: Vec<Facet>,
    pub glossy: Vec<Glossy>,
    /// Those in use, and spare ones, which are too large to make afresh.
    pub general: Vec<SurfaceBsdf>,
}

impl VertexQueue {
    pub fn new() -> Self {
        let (facets, glossy) = (Vec::with_capacity(CAPACITY), Vec::with_capacity(CAPACITY));
        Self { columns: bytemuck::zeroed_box(), facets, glossy, general: Vec::new() }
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
            facet: self.facets[vertex],
            point: self.columns.point.get(vertex),
            front: self.columns.face.get(vertex) * side,
            time: rays.time(wave, vertex),
        }
    }

    /// Those of light from a `direction`, given what a vertex scatters of it without its coat and with it.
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

    /// Those of a direction that a vertex draws from all but its coat.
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

/// The kinds of sample that a vertex takes. Each has a [`SampleQueue`].
pub(super) mod technique {
    pub const LIGHT: usize = 0;
    /// A direction from its BSDF or from the guide.
    pub const BSDF: usize = 1;
    /// A direction from its coat, if it has one.
    pub const COAT: usize = 2;
    pub const COUNT: usize = 3;
}

/// The samples of one [`technique`] that vertices take after roulette and splitting.
#[derive(Zeroable)]
pub(super) struct SampleQueue {
    pub len: usize,
    pub vertex: Column<u32>,
    pub key: Column<u32>,
    pub index: Column<u32>,
    /// Counted from zero at each vertex.
    pub number: Column<u32>,
    /// One over the number of them that its vertex takes on average.
    pub weight: Column<f32>,
}

impl SampleQueue {
    /// Adds `count` samples, at most [`MOST_SPLITS`], that follow each other in a sequence.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        vertex: usize,
        first: Sampler,
        count: u32,
        weight: f32,
    ) {
        self.vertex.store(self.len, Uint::splat(simd, vertex as u32));
        self.key.store(self.len, Uint::splat(simd, first.key));
        self.index.store(self.len, lane_numbers(simd) + first.index);
        self.number.store(self.len, lane_numbers(simd));
        self.weight.store(self.len, splat(simd, weight));
        self.len += count as usize;
    }

    /// The vertices and samplers of the eight from `first` on, and which lanes hold one.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> (Indices, Sampler<Uint<S>>, Mask<S>) {
        let sampler =
            Sampler { key: self.key.load(simd, first), index: self.index.load(simd, first) };
        (Indices::new(self.vertex.load(simd, first)), sampler, first_lanes(simd, self.len - first))
    }
}
