//! What evaluating and sampling give.

use scene_core::{Color, Vec3};

/// How light from one direction is scattered. Mirror-like lobes are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Eval {
    /// The BSDF times the absolute cosine.
    pub value: Color,
    /// The density per steradian with which sampling chooses the direction.
    pub pdf: f32,
}

/// A direction to look for light in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// A unit vector in world space, away from the surface.
    pub direction: Vec3,
    /// The value over the density.
    pub weight: Color,
    /// The density per steradian or, for a delta, the probability.
    pub pdf: f32,
    /// Whether it comes from a mirror-like lobe, which no other direction would have found.
    pub is_delta: bool,
    /// The relative index of refraction that was crossed, or 1. `weight` includes its inverse square.
    pub eta: f32,
    /// The width of the chosen lobe, from 0 for a mirror to 1 for matte.
    pub roughness: f32,
}

/// Where a photon goes next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhotonSample {
    /// A unit vector in world space, away from the surface.
    pub direction: Vec3,
    /// What its power is multiplied by.
    pub weight: Color,
    /// See [`SurfaceBsdf::sharpness`](crate::SurfaceBsdf::sharpness). It is infinite for a delta.
    pub sharpness: f32,
}

/// A failure of a third party's BSDF, which was taken as black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BsdfFault {
    /// The serial of the block that added it.
    pub owner: u64,
    /// Whether it panicked. If not, it gave a negative, NaN or infinite value.
    pub panicked: bool,
}

/// The direction that one lobe chose.
pub(crate) struct Choice {
    pub direction: Vec3,
    pub eta: f32,
    /// For a delta, the light that it carries and its probability.
    pub delta: Option<Eval>,
}

impl Choice {
    #[inline]
    pub fn towards(direction: Vec3) -> Self {
        Self { direction, eta: 1.0, delta: None }
    }
}
