//! The state of a path, and the rules for ending one.

use scene_core::{Color, RayKind, Vec3};

use super::history::History;
use crate::lights::LightSampler;
use crate::photons::Reception;
use crate::sampling::Sampler;
use crate::simd::*;

/// From this depth on every surface plays roulette, so that no path lasts for ever.
pub(super) const LONG_PATH: u32 = 48;
pub(super) const LONG_PATH_SURVIVAL: f32 = 0.95;
/// Where nothing has been learned, roulette starts at this depth. A path then survives with this
/// multiple of its throughput, and with at least this probability.
pub(super) const ROULETTE_DEPTH: u32 = 2;
pub(super) const ROULETTE_GAIN: f32 = 3.0;
pub(super) const ROULETTE_FLOOR: f32 = 0.3;
/// A bounce off a lobe of at least this width makes a diffuse ray. Narrower lobes are glossy.
pub(super) const DIFFUSE_ROUGHNESS: f32 = 0.5;

/// The forks of a sampler, one for each use of random numbers.
pub(super) mod fork {
    pub const FILM: u32 = 0;
    pub const LENS: u32 = 1;
    pub const TIME: u32 = 2;
    pub const PATH: u32 = 3;
    pub const LIGHT: u32 = 4;
    pub const BSDF: u32 = 5;
    pub const COAT: u32 = 6;
    pub const ROULETTE: u32 = 7;
    pub const SHADERS: u32 = 8;
    /// Followed by one for each further transparent surface.
    pub const CROSSING: u32 = 9;
    pub const LOBE: u32 = 1 << 16;
    pub const WAVELENGTH: u32 = LOBE + 1;
    pub const SUBSURFACE: u32 = LOBE + 2;
    pub const LAMPS: u32 = LOBE + 3;
    pub const PHOTONS: u32 = LOBE - 1;
    /// Followed by one for each face that the ray has passed.
    pub const MEDIUM: u32 = LOBE + 4;
}

/// How a camera ray changes for one pixel to the right, and one down.
#[derive(Clone, Copy, Default)]
pub(crate) struct RayDifferentials {
    pub(super) origins: [Vec3; 2],
    pub(super) directions: [Vec3; 2],
}

impl RayDifferentials {
    /// The width of a pixel at the camera, and how much that grows with distance.
    pub fn widths(&self) -> [f32; 2] {
        [self.origins, self.directions].map(|[x, y]| x.length().max(y.length()))
    }
}

/// One path to start.
#[derive(Clone, Copy)]
pub(crate) struct CameraSample {
    pub pixel: (u32, u32),
    pub sampler: Sampler,
    /// The fraction of the shutter at which it is taken.
    pub time: f32,
    pub differentials: RayDifferentials,
    /// Its weight over its pixel's brightness, which makes its light a relative error.
    pub exposure: f32,
    /// How many of its pixel's paths meet the same photons first.
    pub sharing: f32,
}

/// The pixel of a photon's path.
pub(super) const NO_PIXEL: (u32, u32) = (u32::MAX, u32::MAX);

/// What a ray knows of the caustic that it may be a part of. All zeros is for one with no receiver.
#[derive(Clone, Copy, Default)]
pub(super) struct Caustic {
    pub reception: Reception,
    /// Of the bounce that sent the ray, if that was sharp and not the receiver's, and else zero.
    pub sharpness: f32,
    /// The stretch of the emission guide where that was.
    pub stretch: u32,
}

impl Caustic {
    /// For a ray from a receiver that merges only with the photons of delta lights.
    pub const DELTA_LIGHTS_ONLY: Self =
        Self::new(Reception { area: f32::MIN_POSITIVE, exposure: 0.0 });

    /// For a ray that leaves a receiver.
    pub const fn new(reception: Reception) -> Self {
        Self { reception, sharpness: 0.0, stretch: 0 }
    }

    #[inline(always)]
    pub fn has_receiver(&self) -> bool {
        self.reception.area > 0.0
    }
}

/// A path, as far as it has come.
#[derive(Clone, Copy)]
pub(super) struct PathState<'p> {
    pub camera: &'p CameraSample,
    pub sampler: Sampler,
    pub throughput: Color,
    /// The length of the path up to the ray's origin.
    pub travelled: f32,
    /// The angle by which its roughest bounce has widened the footprint.
    pub spread: f32,
    /// Bounces so far.
    pub depth: u32,
    /// How many shaders are waiting for this ray.
    pub nesting: u8,
    pub kind: RayKind,
    /// Whether the albedo and the normal are wanted, and only mirrors and glass lie behind it.
    pub wants_features: bool,
    pub history: History,
    pub caustic: Caustic,
}

impl<'p> PathState<'p> {
    #[inline]
    pub fn start(camera: &'p CameraSample, wants_features: bool, history: History) -> Self {
        Self {
            camera,
            sampler: camera.sampler.fork(fork::PATH),
            throughput: Color::WHITE,
            travelled: 0.0,
            spread: 0.0,
            depth: 0,
            nesting: 0,
            kind: RayKind::Camera,
            wants_features,
            history,
            caustic: Caustic::default(),
        }
    }

    #[inline(always)]
    pub fn time(&self) -> f32 {
        self.camera.time
    }
}

/// The vertex that a ray left, if sampling a light there could have given the same direction.
#[derive(Clone, Copy)]
pub(super) struct PreviousVertex<'a> {
    pub lights: LightSampler<'a>,
    /// With which the BSDF would draw the ray's direction.
    pub pdf: f32,
    /// Whether it sampled the environment by its table, and not by the light's own `sample`.
    pub is_tabulated: bool,
}

/// The angle by which a bounce widens the footprint, if its BSDF draws that direction with this `pdf`.
///
/// One sample stands for a solid angle of `1 / pdf`, as in Bekaert et al., "A Custom Designed
/// Density Estimation Method for Light Transport" (2003). Here 256 samples are taken to share it,
/// so the blur is far less than the lobe's own.
#[inline(always)]
pub(super) fn spread_each<S: Simd>(pdf: Float<S>) -> Float<S> {
    (1.0 / 16.0) / pdf.max_precise(0.25).sqrt()
}

/// Veach's power heuristic: the weight of a sample drawn with density `own`.
#[inline(always)]
pub(super) fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = other / own;
    // NaN, from two infinite densities, becomes zero.
    (1.0 + ratio * ratio).recip().max(0.0)
}

/// [`power_heuristic`] in each lane.
#[inline(always)]
pub(super) fn power_heuristic_each<S: Simd>(own: Float<S>, other: Float<S>) -> Float<S> {
    let ratio = other / own;
    (1.0 / ratio.mul_add(ratio, 1.0)).max_precise(0.0)
}
