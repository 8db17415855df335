//! The BSDFs of eight vertices.
//!
//! Lambertian and [`Glossy`] ones are evaluated together, and any other by `lobes`, which has the
//! papers for these formulas too.
//!
//! A coat and the base under it are two integrals, each with samples of its own. So no sample is spent
//! on choosing between them, and the guide learns only what the base needs.

use std::f32::consts::FRAC_1_PI;

use lobes::{FresnelLaw, Glossy, SurfaceBsdf};
use scene_core::{Color, Vec2};

use super::phase::Phases;
use super::ray_queue::RayQueue;
use super::vertex_queue::{VertexQueue, vertex_flag};
use super::wave::{Wave, has};
use crate::integrator::path::DIFFUSE_ROUGHNESS;
use crate::sampling::{BELOW_ONE, disc};
use crate::simd::*;

/// The BSDF times the cosine, and the density with which sampling gives the direction.
#[derive(Clone, Copy)]
pub(super) struct BsdfValues<S: Simd> {
    pub value: Vector<S>,
    pub pdf: Float<S>,
}

impl<S: Simd> BsdfValues<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self { value: Vector::zero(simd), pdf: splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, chosen: Self, other: Self) -> Self {
        Self {
            value: Vector::select(mask, chosen.value, other.value),
            pdf: mask.select(chosen.pdf, other.pdf),
        }
    }
}

/// A direction in each lane.
pub(super) struct BsdfSamples<S: Simd> {
    pub direction: Vector<S>,
    /// For the lanes that are `is_evaluated`. For a delta the density is a probability.
    pub values: BsdfValues<S>,
    pub is_evaluated: Mask<S>,
    pub is_delta: Mask<S>,
    /// Whether the lobe that gave it is wide enough to make a diffuse ray.
    pub is_diffuse: Mask<S>,
    /// The relative index of refraction that it crosses.
    pub eta: Float<S>,
}

pub(super) struct Bsdfs<'q, S: Simd> {
    pub normal: Vector<S>,
    pub flags: Uint<S>,
    /// Pi times the BRDF of the diffuse base, before any coat.
    base: Vector<S>,
    glossy: Option<GlossyLanes<'q, S>>,
    phases: Option<Phases<'q, S>>,
    general: &'q [SurfaceBsdf],
    /// Of each lane's BSDF among those of its kind.
    places: Uint<S>,
}

/// Lanes that are not glossy hold [`Glossy::BLACK`].
struct GlossyLanes<'q, S: Simd> {
    records: [&'q Glossy; LANES],
    view: Vector<S>,
    alpha: Float<S>,
    is_beckmann: Mask<S>,
}

impl<'q, S: Simd> Bsdfs<'q, S> {
    /// Those of the vertices at `places`, in the `wanted` lanes.
    #[inline(always)]
    pub fn gather(
        wave: &Wave<'q, '_>,
        rays: &RayQueue,
        vertices: &'q VertexQueue,
        places: &Indices,
        wanted: Mask<S>,
    ) -> Self {
        let (simd, columns) = (wanted.token(), &*vertices.columns);
        let flags = wanted.select(columns.flags.gather(simd, places), Uint::splat(simd, 0));
        let mut bsdfs = Self {
            normal: columns.normal.gather(simd, places),
            flags,
            base: columns.albedo.gather(simd, places),
            glossy: None,
            phases: Phases::gather(wave, columns, places, flags),
            general: &vertices.general,
            places: columns.bsdf.gather(simd, places),
        };
        let is_glossy = has(flags, vertex_flag::GLOSSY);
        if is_glossy.any_true() {
            let places_or_none = is_glossy.select(bsdfs.places, Uint::splat(simd, u32::MAX));
            let records: [_; LANES] = std::array::from_fn(|lane| {
                vertices.glossy.get(places_or_none[lane] as usize).unwrap_or(&Glossy::BLACK)
            });
            bsdfs.base = Vector::select(
                is_glossy,
                Vector::gather(simd, |lane| records[lane].base),
                bsdfs.base,
            );
            bsdfs.glossy = Some(GlossyLanes {
                records,
                view: -rays.columns.direction.gather(simd, places),
                alpha: gather(simd, |lane| records[lane].alpha),
                is_beckmann: lanes_where(simd, |lane| records[lane].is_beckmann),
            });
        }
        bsdfs
    }

    /// False for a direction under the horizon of an opaque surface, where a tilted lobe would leak
    /// light.
    #[inline(always)]
    pub fn is_open(&self, direction: Vector<S>) -> Mask<S> {
        !has(self.flags, vertex_flag::OPAQUE) | self.normal.dot(direction).simd_ge(0.0)
    }

    /// The lanes that are one reflection and nothing else.
    #[inline(always)]
    fn is_metal(&self) -> Mask<S> {
        has(self.flags, vertex_flag::GLOSSY) & !has(self.flags, vertex_flag::COATED)
    }

    /// Towards `light`, in the `wanted` lanes. Coats and deltas are left out.
    #[inline(always)]
    pub fn eval(&self, light: Vector<S>, wanted: Mask<S>) -> BsdfValues<S> {
        let cosine = self.normal.dot(light).max(0.0);
        let mut values =
            BsdfValues { value: self.base * (cosine * FRAC_1_PI), pdf: cosine * FRAC_1_PI };
        if let Some(glossy) = &self.glossy {
            if (wanted & has(self.flags, vertex_flag::COATED)).any_true() {
                values.value = values.value * glossy.coat_transmittance(cosine);
            }
            values = BsdfValues::select(
                self.is_metal(),
                self.reflection(light, wanted & self.is_metal()),
                values,
            );
        }
        if let Some(phases) = &self.phases {
            let pdf = phases.eval(self.normal.dot(light));
            values = BsdfValues::select(
                phases.lanes,
                BsdfValues { value: Vector::repeat(pdf), pdf },
                values,
            );
        }
        for lane in lanes_of(wanted & has(self.flags, vertex_flag::GENERAL)) {
            let eval = self.general[self.places[lane] as usize].eval(light.get(lane));
            values.value.set(lane, eval.value);
            values.pdf[lane] = eval.pdf;
        }
        values
    }

    /// As [`Self::eval`], for the coats alone.
    #[inline(always)]
    pub fn eval_coat(&self, light: Vector<S>, wanted: Mask<S>) -> BsdfValues<S> {
        self.reflection(light, wanted & has(self.flags, vertex_flag::COATED))
    }

    /// See [`SurfaceBsdf::sharpness`]. It is zero but in the `wanted` lanes, which are on surfaces.
    #[inline(always)]
    pub fn sharpness(
        &self,
        (rays, places): (&RayQueue, &Indices),
        light: Vector<S>,
        wanted: Mask<S>,
    ) -> Float<S> {
        let view = -rays.columns.direction.gather(wanted.token(), places);
        let reflection = self.reflection(light, wanted & has(self.flags, vertex_flag::GLOSSY));
        let mut sharpness = reflection.value.average() * self.normal.dot(view).abs();
        for lane in lanes_of(wanted & has(self.flags, vertex_flag::GENERAL)) {
            let bsdf = &self.general[self.places[lane] as usize];
            sharpness[lane] = bsdf.sharpness(view.get(lane), light.get(lane));
        }
        sharpness
    }

    /// Zero but in those of the `wanted` lanes whose reflection is rough.
    #[inline(always)]
    fn reflection(&self, light: Vector<S>, wanted: Mask<S>) -> BsdfValues<S> {
        let zero = BsdfValues::zero(wanted.token());
        let Some(glossy) = &self.glossy else { return zero };
        let wanted = wanted & glossy.alpha.simd_gt(0.0) & self.normal.dot(light).simd_gt(0.0);
        if wanted.any_true() {
            BsdfValues::select(wanted, glossy.reflection(self.normal, light), zero)
        } else {
            zero
        }
    }

    /// Draws a direction in the `wanted` lanes, from the coat if they are `of_coats` and otherwise
    /// from all else. A general BSDF chooses its lobe by `choice`.
    #[inline(always)]
    pub fn sample(
        &self,
        random: [Float<S>; 2],
        choice: Float<S>,
        wanted: Mask<S>,
        of_coats: bool,
    ) -> BsdfSamples<S> {
        let (simd, none) = (choice.simd, Mask::splat(choice.simd, false));
        let (point @ [across, along], tangents) = (disc(random), self.normal.tangents());
        let height = (1.0 - across * across - along * along).max(1e-10).sqrt();
        let mut samples = BsdfSamples {
            direction: tangents[0] * across + tangents[1] * along + self.normal * height,
            values: BsdfValues::zero(simd),
            is_evaluated: none,
            is_delta: none,
            is_diffuse: !none,
            eta: splat(simd, 1.0),
        };
        if let Some(phases) = &self.phases {
            samples.direction =
                Vector::select(phases.lanes, phases.sample(self.normal, random), samples.direction);
        }
        let is_reflected =
            wanted & if of_coats { has(self.flags, vertex_flag::GLOSSY) } else { self.is_metal() };
        if let Some(glossy) = &self.glossy
            && is_reflected.any_true()
        {
            glossy.reflect(
                [tangents[0], tangents[1], self.normal],
                point,
                is_reflected,
                &mut samples,
            );
        }
        let is_general = wanted & has(self.flags, vertex_flag::GENERAL);
        if is_general.any_true() {
            // Polished glass reflects for its coat's samples and refracts for the others, so the
            // probability is one.
            let (is_glass, way) = (
                is_general & has(self.flags, vertex_flag::COATED),
                if of_coats { 0.0 } else { BELOW_ONE },
            );
            self.sample_general(
                random,
                is_glass.select(splat(simd, way), choice),
                is_general,
                &mut samples,
            );
            samples.values.pdf = is_glass.select(splat(simd, 1.0), samples.values.pdf);
        }
        samples
    }

    #[inline(always)]
    fn sample_general(
        &self,
        [x, y]: [Float<S>; 2],
        choice: Float<S>,
        lanes: Mask<S>,
        samples: &mut BsdfSamples<S>,
    ) {
        let (mut is_delta, mut is_narrow) = (0, 0);
        for lane in lanes_of(lanes) {
            let bsdf = &self.general[self.places[lane] as usize];
            let sample = bsdf.sample(choice[lane], Vec2::new(x[lane], y[lane]));
            samples.values.value.set(lane, sample.map_or(Color::BLACK, |it| it.weight * it.pdf));
            let Some(sample) = sample else { continue };
            samples.direction.set(lane, sample.direction);
            (samples.values.pdf[lane], samples.eta[lane]) = (sample.pdf, sample.eta);
            is_delta |= u64::from(sample.is_delta) << lane;
            is_narrow |= u64::from(sample.roughness < DIFFUSE_ROUGHNESS) << lane;
        }
        samples.is_evaluated |= lanes;
        samples.is_delta |= Mask::from_bitmask(x.simd, is_delta);
        samples.is_diffuse &= !Mask::from_bitmask(x.simd, is_narrow);
    }
}

impl<S: Simd> GlossyLanes<'_, S> {
    /// The share of light from this angle that reaches the base.
    #[inline(always)]
    fn coat_transmittance(&self, cosine: Float<S>) -> Float<S> {
        let (simd, records) = (cosine.simd, &self.records);
        let mut passed =
            1.0 - dielectric_reflectance(cosine, gather(simd, |lane| records[lane].coat_ior));
        for lane in
            lanes_of(lanes_where(simd, |lane| records[lane].has_rough_coat()) & cosine.simd_gt(0.0))
        {
            passed[lane] = records[lane].rough_coat_transmittance(cosine[lane]);
        }
        passed
    }

    /// What a facet reflects at this `cosine`, tint included.
    #[inline(always)]
    fn fresnel(&self, cosine: Float<S>) -> Vector<S> {
        let (simd, records) = (cosine.simd, &self.records);
        let first = Vector::gather(simd, |lane| records[lane].first);
        let second = Vector::gather(simd, |lane| records[lane].second);
        let white = Vector::splat(simd, Color::WHITE);
        let plain = dielectric_reflectance(cosine, gather(simd, |lane| records[lane].ior));
        let mut reflectance = Vector::select(plain.simd_ge(1.0), white, first + second * plain);
        let is_conductor = lanes_where(simd, |lane| records[lane].law == FresnelLaw::Conductor);
        if is_conductor.any_true() {
            let conductor = Vector {
                x: conductor_reflectance(cosine, first.x, second.x),
                y: conductor_reflectance(cosine, first.y, second.y),
                z: conductor_reflectance(cosine, first.z, second.z),
            };
            reflectance = Vector::select(is_conductor, conductor, reflectance);
        }
        let (rest, is_metal) =
            (1.0 - cosine, lanes_where(simd, |lane| records[lane].law == FresnelLaw::Metal));
        let fifth = (rest * rest) * (rest * rest) * rest;
        let metal = first + (white - first) * fifth - second * (cosine * fifth * rest);
        Vector::select(is_metal, metal, reflectance).saturate()
            * Vector::gather(simd, |lane| records[lane].tint)
    }

    /// Smith's masking at this `cosine` to the normal, over that cosine.
    #[inline(always)]
    fn visibility(&self, cosine: Float<S>) -> Float<S> {
        let spread = self.alpha * self.alpha * (1.0 - cosine * cosine).max(0.0);
        let ggx = 2.0 / (cosine + cosine.mul_add(cosine, spread).sqrt());
        if !self.is_beckmann.any_true() {
            return ggx;
        }
        let scale = 1.0 / spread.max(1e-20).sqrt();
        let a = cosine * scale;
        let fitted = scale * a.mul_add(2.181, 3.535) / a.mul_add(a.mul_add(2.577, 2.276), 1.0);
        self.is_beckmann.select(a.simd_ge(1.6).select(1.0 / cosine, fitted), ggx)
    }

    /// The rough reflection towards `light`, which is above the horizon.
    #[inline(always)]
    fn reflection(&self, normal: Vector<S>, light: Vector<S>) -> BsdfValues<S> {
        let (half, area) = ((self.view + light).normalize(), self.alpha * self.alpha);
        let (cosine, to_view) = (normal.dot(half), self.view.dot(half).max(0.0).min(1.0));
        let (cos2, slope2) = (cosine * cosine, half.reject(normal).length_squared() / area);
        let view_visibility = self.visibility(normal.dot(self.view));
        let mut density = FRAC_1_PI / (area * (slope2 + cos2) * (slope2 + cos2));
        let mut pdf = 0.25 * density * view_visibility;
        if self.is_beckmann.any_true() {
            let bell = FRAC_1_PI * exp(-slope2 / cos2) / (area * cos2 * cos2);
            density = self
                .is_beckmann
                .select(slope2.simd_lt(40.0 * cos2).select(bell, splat(bell.simd, 0.0)), density);
            pdf = self.is_beckmann.select(0.25 * density * cosine / to_view.max(1e-9), pdf);
        }
        let light_cosine = normal.dot(light);
        let masking = self.visibility(light_cosine) * light_cosine;
        BsdfValues {
            value: self.fresnel(to_view) * (0.25 * density * view_visibility * masking),
            pdf,
        }
    }

    /// Replaces the `samples` of some `lanes` with reflections, drawn by a `point` on the disc.
    #[inline(always)]
    fn reflect(
        &self,
        frame: [Vector<S>; 3],
        point: [Float<S>; 2],
        lanes: Mask<S>,
        samples: &mut BsdfSamples<S>,
    ) {
        let (is_mirror, mut facet) = (lanes & self.alpha.simd_eq(0.0), frame[2]);
        if (lanes & !is_mirror).any_true() {
            facet = Vector::select(is_mirror, facet, self.sample_facet(frame, point));
        }
        let cosine = self.view.dot(facet);
        samples.direction =
            Vector::select(lanes, facet * (2.0 * cosine) - self.view, samples.direction);
        samples.is_diffuse &= !(lanes & self.alpha.simd_lt(DIFFUSE_ROUGHNESS));
        if is_mirror.any_true() {
            samples.values =
                BsdfValues { value: self.fresnel(cosine), pdf: splat(cosine.simd, 1.0) };
            (samples.is_delta, samples.is_evaluated) = (is_mirror, is_mirror);
        }
    }

    /// For GGX a visible facet, by Dupuy and Benyoub's spherical caps. For Beckmann any facet, since
    /// the visible ones have no closed form and gain too little to pay for it.
    #[inline(always)]
    fn sample_facet(
        &self,
        [across, along, normal]: [Vector<S>; 3],
        [x, y]: [Float<S>; 2],
    ) -> Vector<S> {
        let (alpha, view, squared) = (self.alpha, self.view, x * x + y * y);
        let stretched =
            Vector { x: view.dot(across) * alpha, y: view.dot(along) * alpha, z: view.dot(normal) }
                .normalize();
        let height = 1.0 + stretched.z;
        let z = 1.0 - squared * height;
        let radius = (height * (1.0 + z)).max(0.0).sqrt();
        let mut facet = Vector { x: x * radius, y: y * radius, z } + stretched;
        if self.is_beckmann.any_true() {
            let slope = (-ln((1.0 - squared).max(1e-9)) / squared.max(1e-12)).max(0.0).sqrt();
            let beckmann = Vector { x: x * slope, y: y * slope, z: splat(x.simd, 1.0) };
            facet = Vector::select(self.is_beckmann, beckmann, facet);
        }
        (across * (facet.x * alpha) + along * (facet.y * alpha) + normal * facet.z.max(1e-9))
            .normalize()
    }
}

#[inline(always)]
fn dielectric_reflectance<S: Simd>(cosine: Float<S>, ior: Float<S>) -> Float<S> {
    let squared = (ior * ior - 1.0) + cosine * cosine;
    let (refracted, scaled) = (squared.max(0.0).sqrt(), ior * ior * cosine);
    let (across, along) =
        ((cosine - refracted) / (cosine + refracted), (scaled - refracted) / (scaled + refracted));
    squared.simd_gt(0.0).select(0.5 * (across * across + along * along), splat(ior.simd, 1.0))
}

#[inline(always)]
fn conductor_reflectance<S: Simd>(cosine: Float<S>, eta: Float<S>, k: Float<S>) -> Float<S> {
    let (cos2, sin2) = (cosine * cosine, 1.0 - cosine * cosine);
    let (real, imaginary) = (eta * eta - k * k - sin2, 2.0 * eta * k);
    let modulus = real.mul_add(real, imaginary * imaginary).sqrt();
    let cross = ((modulus + real) * 2.0).max(0.0).sqrt() * cosine;
    let (first, second) = (modulus + cos2 + 1e-20, modulus * cos2 + sin2 * sin2 + 1e-20);
    let across = (first - cross) / (first + cross);
    0.5 * across * (1.0 + (second - cross * sin2) / (second + cross * sin2))
}
