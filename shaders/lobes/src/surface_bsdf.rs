//! The BSDF at one point: all of a surface's lobes, evaluated and sampled together.

use std::f32::consts::FRAC_1_PI;

use scene_core::lobe::Lobes;
use scene_core::lobe::raw::{Entry, Model};
use scene_core::{Color, Vec2, Vec3};

use crate::bxdf::{Bxdf, diffuse};
use crate::custom::Faults;
use crate::frame::Frame;
use crate::glossy::Glossy;
use crate::layers::{Layers, is_clear_pane};
use crate::outcome::{BsdfFault, Eval, PhotonSample, Sample};
use crate::warp::{self, BELOW_ONE};

/// How a renderer meets the lobes of a point.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    view: Vec3,
    horizon: Option<Vec3>,
    are_panes_passed: bool,
}

impl Situation {
    /// Seen from `view`, a unit vector towards the viewer.
    #[inline]
    pub const fn new(view: Vec3) -> Self {
        Self { view, horizon: None, are_panes_passed: false }
    }

    /// The surface's own normal, on the viewer's side. Whatever normals the lobes have, all that
    /// they reflect then stays above its horizon, and all that they transmit below.
    #[inline]
    pub const fn with_horizon(self, horizon: Option<Vec3>) -> Self {
        Self { horizon, ..self }
    }

    /// Whether the renderer handles [`pane_transmittance`](crate::pane_transmittance) itself, so
    /// that the BSDF leaves it out.
    #[inline]
    pub const fn with_panes_passed(self, are_panes_passed: bool) -> Self {
        Self { are_panes_passed, ..self }
    }
}

/// The lobes of one point, made ready for one viewer.
///
/// It is large, so keep one and [`prepare`](Self::prepare) it again for each point.
#[derive(Clone)]
// In this order, a diffuse point touches one cache line.
#[repr(C, align(64))]
pub struct SurfaceBsdf {
    /// The normal, if there is just one diffuse lobe. Then `albedo` is its colour, and `bxdfs` is
    /// unused.
    lone_diffuse: Option<Vec3>,
    albedo: Color,
    roughness: f32,
    smooth_share: f32,
    has_delta: bool,
    transmits: bool,
    is_opaque: bool,
    faults: Faults,
    count: usize,
    bxdfs: [Bxdf; Lobes::CAPACITY],
}

impl Default for SurfaceBsdf {
    fn default() -> Self {
        Self::new()
    }
}

impl SurfaceBsdf {
    /// One that scatters nothing.
    pub const fn new() -> Self {
        Self {
            lone_diffuse: None,
            albedo: Color::BLACK,
            roughness: 1.0,
            smooth_share: 0.0,
            has_delta: false,
            transmits: false,
            is_opaque: true,
            faults: Faults::new(None),
            count: 0,
            bxdfs: [Bxdf::UNUSED; Lobes::CAPACITY],
        }
    }

    /// Takes on `lobes` as seen from `view`, a unit vector towards the viewer.
    #[inline]
    pub fn prepare(&mut self, lobes: &Lobes, view: Vec3) {
        self.prepare_in(lobes, &Situation::new(view));
    }

    /// Takes on `lobes` as a renderer meets them.
    #[inline]
    pub fn prepare_in(&mut self, lobes: &Lobes, situation: &Situation) {
        let is_level = |normal| situation.horizon.is_none_or(|horizon| horizon == normal);
        match lobes.entries() {
            [Entry { lobe, .. }]
                if matches!(lobe.model(), Model::Diffuse) && is_level(lobe.normal()) =>
            {
                self.prepare_diffuse(lobe.normal(), lobe.weight());
            }
            entries => self.prepare_bxdfs(entries, situation),
        }
    }

    /// Takes on one diffuse lobe, whose `color` is not black and has no negative channel.
    #[inline]
    pub fn prepare_diffuse(&mut self, normal: Vec3, color: Color) {
        self.forget();
        self.lone_diffuse = Some(normal);
        (self.albedo, self.roughness, self.smooth_share) = (color, 1.0, 1.0);
    }

    #[inline]
    fn forget(&mut self) {
        (self.count, self.has_delta, self.transmits, self.is_opaque) = (0, false, false, true);
        self.faults.set(None);
    }

    fn prepare_bxdfs(&mut self, entries: &[Entry], situation: &Situation) {
        self.forget();
        let (mut albedo, mut total) = (Color::BLACK, 0.0);
        Layers::walk(
            entries,
            situation.view,
            #[inline(always)]
            |layers, entry, is_layer| {
                let bxdf = &mut self.bxdfs[self.count];
                bxdf.prepare(entry, situation.view, situation.horizon, is_layer, &self.faults);
                if is_layer {
                    layers.cover(entry, bxdf);
                }
                if situation.are_panes_passed && is_clear_pane(entry) {
                    bxdf.take_transmission();
                }
                bxdf.weight = layers.weight(entry);
                bxdf.chance = (bxdf.weight * bxdf.albedo).average();
                if bxdf.chance > 1e-20 {
                    albedo += bxdf.weight * bxdf.albedo;
                    total += bxdf.chance;
                    self.count += 1;
                }
            },
        );
        (self.lone_diffuse, self.albedo) = (None, albedo);
        (self.roughness, self.smooth_share) = (0.0, 0.0);
        for bxdf in &mut self.bxdfs[..self.count] {
            bxdf.chance /= total;
            self.roughness += bxdf.chance * bxdf.roughness;
            self.is_opaque &= !bxdf.transmits;
            if bxdf.is_delta() {
                self.has_delta = true;
            } else {
                self.smooth_share += bxdf.chance;
                self.transmits |= bxdf.transmits;
            }
        }
    }

    /// Whether it is one diffuse lobe about `normal`, whose colour is then the albedo.
    #[inline]
    pub fn is_lambertian(&self, normal: Vec3) -> bool {
        self.lone_diffuse == Some(normal)
    }

    /// The same lobes as plain numbers, if they are of that kind and all lie about `normal`.
    #[doc(hidden)]
    #[inline]
    pub fn as_glossy(&self, normal: Vec3) -> Option<Glossy> {
        match &self.bxdfs[..self.count] {
            [only] => only.as_glossy(normal),
            [first, second] => match first.as_glossy(normal) {
                Some(glossy) => second.as_base_of(glossy, normal),
                None => first.as_base_of(second.as_glossy(normal)?, normal),
            },
            _ => None,
        }
    }

    /// What it reflects and what it transmits, if it is polished glass and nothing else. Sampling then
    /// gives the reflection for a choice of 0, and the transmission for one just below 1.
    #[doc(hidden)]
    #[inline]
    pub fn glass_albedos(&self) -> Option<[Color; 2]> {
        match &self.bxdfs[..self.count] {
            [only] if self.lone_diffuse.is_none() => only.glass_albedos(),
            _ => None,
        }
    }

    /// Whether nothing is scattered at all.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.has_smooth() && !self.has_delta
    }

    /// Whether some lobe is not a delta, so that sampling a light can pay.
    #[inline]
    pub fn has_smooth(&self) -> bool {
        self.smooth_share > 0.0
    }

    /// Whether some lobe is mirror-like.
    #[inline]
    pub fn has_delta(&self) -> bool {
        self.has_delta
    }

    /// Whether a lobe that is not a delta may take light from behind the surface.
    #[inline]
    pub fn has_smooth_transmission(&self) -> bool {
        self.transmits
    }

    /// Whether no lobe, delta or not, takes light from behind the surface.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// The chance that sampling picks a lobe that is not a delta.
    #[inline]
    pub fn smooth_share(&self) -> f32 {
        self.smooth_share
    }

    /// Roughly what share of light is scattered.
    #[inline]
    pub fn albedo(&self) -> Color {
        self.albedo
    }

    /// The mean width of the lobes, from 0 for a mirror to 1 for matte.
    #[inline]
    pub fn roughness(&self) -> f32 {
        self.roughness
    }

    /// The worst failure of a third party's BSDF since [`prepare`](Self::prepare).
    #[inline]
    pub fn fault(&self) -> Option<BsdfFault> {
        self.faults.get()
    }

    /// What becomes of light from `light`, a unit vector away from the surface.
    #[inline]
    pub fn eval(&self, light: Vec3) -> Eval {
        match self.lone_diffuse {
            Some(normal) => diffuse(normal, light, |_| self.albedo),
            None => self.eval_bxdfs(light),
        }
    }

    fn eval_bxdfs(&self, light: Vec3) -> Eval {
        let mut sum = Eval::default();
        for bxdf in self.bxdfs[..self.count].iter().filter(|bxdf| !bxdf.is_delta()) {
            let eval = bxdf.eval(light, &self.faults);
            sum.value += eval.value * bxdf.weight;
            sum.pdf += eval.pdf * bxdf.chance;
        }
        sum
    }

    /// The share of [`eval`](Self::eval)'s value that comes from diffuse lobes, in each channel.
    pub fn diffuse_share(&self, light: Vec3) -> Color {
        let bxdfs = || self.bxdfs[..self.count].iter().filter(|bxdf| !bxdf.is_delta());
        match (bxdfs().any(Bxdf::is_diffuse), bxdfs().all(Bxdf::is_diffuse)) {
            (_, true) => return Color::WHITE,
            (false, _) => return Color::BLACK,
            _ => {}
        }
        let (mut diffuse, mut all) = (Color::BLACK, Color::BLACK);
        for bxdf in bxdfs() {
            let value = bxdf.eval(light, &self.faults).value * bxdf.weight;
            all += value;
            diffuse += if bxdf.is_diffuse() { value } else { Color::BLACK };
        }
        diffuse.zip(all, |diffuse, all| if all > 0.0 { (diffuse / all).min(1.0) } else { 0.0 })
    }

    /// Whether some lobe is that of a hair.
    pub fn has_hair(&self) -> bool {
        self.bxdfs[..self.count].iter().any(Bxdf::is_hair)
    }

    /// Whether all that it transmits goes through lobes no wider than `alpha`.
    pub fn is_clear(&self, alpha: f32) -> bool {
        self.bxdfs[..self.count].iter().all(|bxdf| !bxdf.transmits || bxdf.roughness <= alpha)
    }

    /// A sample's weight without refraction's change of radiance, which differs from lobe to lobe.
    pub(crate) fn energy(&self, sample: &Sample) -> Color {
        if sample.is_delta || self.lone_diffuse.is_some() {
            return sample.weight * sample.eta.powi(2);
        }
        let (light, bxdfs) = (sample.direction, self.bxdfs[..self.count].iter());
        bxdfs.filter(|bxdf| !bxdf.is_delta()).fold(Color::BLACK, |sum, bxdf| {
            let value = bxdf.eval(light, &self.faults).value * bxdf.weight;
            sum + value * (bxdf.eta_from(light).powi(2) / sample.pdf)
        })
    }

    /// Chooses a lobe by `choice` and a direction by `random`, all uniform numbers below 1.
    #[inline(always)]
    pub fn sample(&self, choice: f32, random: Vec2) -> Option<Sample> {
        let Some(normal) = self.lone_diffuse else { return self.sample_bxdfs(choice, random) };
        let local = warp::cosine_hemisphere(random);
        Some(Sample {
            direction: Frame::about(normal).world(local),
            weight: self.albedo,
            pdf: local.z * FRAC_1_PI,
            is_delta: false,
            eta: 1.0,
            roughness: 1.0,
        })
    }

    /// The BSDF times both its cosines, for the `view` that it was prepared for. Refraction's change of
    /// radiance is shared between the two sides, so it is the same whichever way light goes.
    pub fn sharpness(&self, view: Vec3, light: Vec3) -> f32 {
        let of_bxdf = |bxdf: &Bxdf| {
            let value = bxdf.eval(light, &self.faults).value * bxdf.weight;
            value.average() * bxdf.normal.dot(view).abs() * bxdf.eta_from(light)
        };
        let bxdfs = self.bxdfs[..self.count].iter();
        bxdfs.filter(|bxdf| !bxdf.is_delta() && !bxdf.is_diffuse()).map(of_bxdf).sum()
    }

    /// As [`sample`](Self::sample), for power that comes from `view` onto a face with the normal
    /// `face`. Only lobes that are not diffuse are drawn, and the narrow ones most. It overwrites
    /// the lobes' chances, so prepare the BSDF again before sampling it again.
    ///
    /// That is the adjoint BSDF of Veach's thesis (1997, chapter 5): refraction keeps power, and a normal
    /// that is not the face's changes it.
    pub fn sample_photon(
        &mut self,
        [view, face]: [Vec3; 2],
        choice: f32,
        random: Vec2,
    ) -> Option<PhotonSample> {
        /// A grazing photon's gain has no bound of its own.
        const MOST_GAIN: f32 = 8.0;
        let (bxdfs, mut total) = (&mut self.bxdfs[..self.count], 0.0);
        for bxdf in bxdfs.iter_mut() {
            bxdf.chance *=
                if bxdf.is_diffuse() { 0.0 } else { (1.0 - bxdf.roughness).powi(4) + 0.01 };
            total += bxdf.chance;
        }
        if total == 0.0 {
            return None;
        }
        bxdfs.iter_mut().for_each(|bxdf| bxdf.chance /= total);
        let (normal, sample) = (self.choose(choice)?.0.normal, self.sample_bxdfs(choice, random)?);
        let slant = |direction: Vec3| (normal.dot(direction) / face.dot(direction)).abs();
        let gain = Some(slant(view) / slant(sample.direction)).filter(|gain| *gain > 0.0)?;
        Some(PhotonSample {
            direction: sample.direction,
            weight: self.energy(&sample) * gain.min(MOST_GAIN),
            sharpness: match sample.is_delta {
                true => f32::INFINITY,
                false => self.sharpness(view, sample.direction),
            },
        })
    }

    /// The lobe that a `choice` falls in, and how far into its chance.
    #[inline(always)]
    fn choose(&self, mut choice: f32) -> Option<(&Bxdf, f32)> {
        let (last, others) = self.bxdfs[..self.count].split_last()?;
        for other in others {
            if choice < other.chance {
                return Some((other, choice));
            }
            choice -= other.chance;
        }
        Some((last, choice))
    }

    fn sample_bxdfs(&self, choice: f32, random: Vec2) -> Option<Sample> {
        let (bxdf, choice) = self.choose(choice)?;
        let chosen = bxdf.sample((choice / bxdf.chance).min(BELOW_ONE), random, &self.faults)?;
        let Eval { value, pdf } = match chosen.delta {
            Some(delta) => Eval { value: delta.value * bxdf.weight, pdf: delta.pdf * bxdf.chance },
            None => self.eval_bxdfs(chosen.direction),
        };
        (pdf > 1e-20).then(|| Sample {
            direction: chosen.direction,
            weight: value * pdf.recip(),
            pdf,
            is_delta: chosen.delta.is_some(),
            eta: chosen.eta,
            roughness: bxdf.roughness,
        })
    }
}
