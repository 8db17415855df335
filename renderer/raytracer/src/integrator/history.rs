//! What a path remembers of its bounces, for visibility, linking, light passes, media and a transparent film.

use bytemuck::Zeroable;
use scene_core::Color;

use super::body_lists::Inside;
use super::bounce_limits::Bounces;
use crate::lighting::ray;

/// How the light that scatters in one direction is shared among the kinds of lobe.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct LobeShares {
    /// The rest of a reflection is glossy.
    pub diffuse: Color,
    pub is_transmitted: bool,
    /// Whether it passes glass that lets a transparent background through.
    pub is_clear: bool,
    pub is_volume: bool,
    pub is_hair: bool,
}

impl LobeShares {
    pub const DIFFUSE: Self = Self { diffuse: Color::WHITE, ..Self::GLOSSY };
    pub const GLOSSY: Self = Self {
        diffuse: Color::BLACK,
        is_transmitted: false,
        is_clear: false,
        is_volume: false,
        is_hair: false,
    };
    pub const VOLUME: Self = Self { is_volume: true, ..Self::GLOSSY };
}

/// All zeros is right for every ray of a render that keeps no history.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct History {
    /// The sets of linked nodes that the surface which it left is not in.
    pub unlinked: u64,
    /// At the first vertex.
    pub first: LobeShares,
    /// Glossy lobes are widened to this.
    pub least_alpha: f32,
    /// The [type](ray) of its ray.
    pub ray: u8,
    /// Whether the background is left out if the ray meets it.
    pub sees_background: bool,
    /// The bodies that it is within, and those behind the last face of one that it met.
    pub inside: Inside,
    pub beyond: Inside,
    /// Whether that face disperses light, and whether the path has its wavelength's colour already.
    pub disperses: bool,
    pub is_dispersed: bool,
    /// The lamps that equiangular sampling has covered, at its vertex and at the one before.
    pub lit_by: LampSet,
    pub was_lit_by: LampSet,
    /// Counted only if some kind has a limit.
    pub bounces: Bounces,
    /// How many rays may follow its own, plus one, once a random walk or such a limit has used
    /// some up. Zero before.
    pub depth_left: u8,
}

impl History {
    /// How many rays may follow its own, if that is less than its depth says.
    #[inline(always)]
    pub fn rays_left(&self) -> Option<u8> {
        self.depth_left.checked_sub(1)
    }

    pub fn limit_rays(&mut self, left: u8) {
        self.depth_left = left + 1;
    }

    /// The type `ray`, marked as unshadowed if this path is.
    #[inline(always)]
    pub fn as_type(&self, ray: u8) -> u8 {
        ray | self.ray & ray::UNSHADOWED
    }
}

/// A set of the scene's lamps.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct LampSet(pub u16);
