//! A point where a path scatters.

use lobes::Scattering;
use scene_core::{Color, Point, Vec3};

use super::normals::Departure;
use super::{Origin, Path, Visit};
use crate::guide::{Advice, Horizon};
use crate::lights::Receiver;
use crate::materials::Finish;
use crate::sampling::Sampler;

/// Lobes narrower than this on average are glossy.
pub(super) const MATTE: f32 = 0.5;
/// The most lights, and the most rays, that one vertex tries.
pub(crate) const MOST_TRIES: u32 = 8;
/// The forks of a path's sampler that follow those of its tries: two sequences and a rounding.
const PIXEL_FORKS: u32 = 2 * MOST_TRIES;

/// The two things that a vertex tries.
#[derive(Clone, Copy)]
pub(super) enum Attempt {
    Light,
    Ray,
}

/// How much a vertex makes of one [`Attempt`].
#[derive(Clone, Copy, Default)]
pub(super) struct Quota {
    /// The number of tries on average.
    pub count: f32,
    /// The same, unless it has been rounded beforehand.
    pub tries: f32,
    /// What a try that is not made is taken to bring, or black.
    pub stand_in: Color,
}

impl Quota {
    #[inline(always)]
    pub fn new(count: f32) -> Self {
        Self { count, tries: count, stand_in: Color::BLACK }
    }
}

pub(super) struct Vertex<'a> {
    pub path: Path,
    pub departure: Departure,
    /// The smooth normal on the viewer's side.
    pub normal: Vec3,
    transmits: bool,
    is_opaque: bool,
    pub is_glossy: bool,
    pub advice: Option<&'a Advice>,
    /// The share of rays that are drawn from the advice.
    pub share: f32,
    pub quotas: [Quota; 2],
    /// Where its tries start in the pixel's sequences, if it draws from those.
    starts: Option<[u32; 2]>,
    pub horizon: Horizon,
    /// Its place in the trail.
    pub step: u32,
}

impl<'a> Vertex<'a> {
    #[inline(always)]
    pub fn new(
        visit: &Visit,
        finish: &Finish,
        scattering: &Scattering,
        path: Path,
        step: u32,
    ) -> Self {
        Self {
            path: Path { travelled: path.travelled + visit.distance, ..path },
            departure: Departure::new(visit, finish.fits_normals),
            normal: visit.normal,
            transmits: scattering.has_smooth_transmission(),
            is_opaque: scattering.is_opaque(),
            is_glossy: scattering.roughness() < MATTE,
            advice: None,
            share: 0.0,
            quotas: Default::default(),
            starts: None,
            horizon: Horizon::default(),
            step,
        }
    }

    #[inline(always)]
    pub fn point(&self) -> Point {
        self.departure.footing.point
    }

    /// The vertex as seen from a ray that leaves it with this density.
    #[inline(always)]
    pub fn origin(&self, pdf: f32) -> Origin<'a> {
        let normal = if self.transmits { Vec3::ZERO } else { self.normal };
        let groups = self.advice.map(|advice| &advice.groups);
        Origin { receiver: Receiver { point: self.point(), normal }, groups, pdf }
    }

    /// A reflection that is not folded can point under the horizon, where it must not get through.
    #[inline(always)]
    pub fn is_open_towards(&self, direction: Vec3) -> bool {
        !self.is_opaque | (self.normal.dot(direction) >= 0.0)
    }

    #[inline(always)]
    pub fn quota(&self, attempt: Attempt) -> &Quota {
        &self.quotas[attempt as usize]
    }

    #[inline(always)]
    pub fn sampler(&self, attempt: Attempt, number: u16) -> Sampler {
        let (sampler, number) = (self.path.sampler, u32::from(number));
        match self.starts {
            Some(starts) => sampler
                .fork(PIXEL_FORKS + attempt as u32)
                .at(starts[attempt as usize].wrapping_add(number)),
            None => sampler.fork(attempt as u32 * MOST_TRIES + number),
        }
    }

    /// Takes the next points of the pixel's two sequences. All the tries at a pixel's first surface
    /// are then stratified against each other, however many each sample makes.
    #[inline(always)]
    pub fn continue_pixel(&mut self, drawn: &mut [u32; 2]) {
        self.starts = Some(*drawn);
        let rounding = self.path.sampler.fork(PIXEL_FORKS + 2).number();
        for (quota, drawn) in self.quotas.iter_mut().zip(drawn) {
            let whole = quota.count as u8;
            let tries = whole + u8::from(rounding < quota.count - f32::from(whole));
            (quota.tries, *drawn) = (tries.into(), drawn.wrapping_add(tries.into()));
        }
    }

    /// The density with which it scatters a ray in `direction`.
    #[inline(always)]
    pub fn pdf(&self, direction: Vec3, bsdf_pdf: f32) -> f32 {
        match self.advice {
            Some(advice) if self.share > 0.0 => {
                bsdf_pdf + self.share * (advice.pdf(self.point(), direction) - bsdf_pdf)
            }
            _ => bsdf_pdf,
        }
    }
}
