//! What a path remembers of its bounces, for visibility, linking, light passes and a transparent film.
//!
//! A direction is drawn for all lobes at once, so a ray is diffuse and glossy in some shares. The
//! passes take those shares as they are. Only if the scene hides something from one and not from the
//! other does a ray become one of them, by chance.

use bytemuck::Zeroable;
use lobes::Scattering;
use scene_core::{Color, Vec3};

use super::context::Context;
use super::path::fork;
use crate::lighting::ray;
use crate::sampling::Sampler;

/// How the light that scatters in one direction is shared among the kinds of lobe.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct LobeShares {
    /// The rest of a reflection is glossy.
    pub diffuse: Color,
    pub is_transmitted: bool,
    /// Whether it passes glass that lets a transparent background through.
    pub is_clear: bool,
}

impl LobeShares {
    pub const DIFFUSE: Self = Self { diffuse: Color::WHITE, ..Self::GLOSSY };
    pub const GLOSSY: Self = Self { diffuse: Color::BLACK, is_transmitted: false, is_clear: false };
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
}

impl History {
    /// The type of a ray that takes its ray's place, or is sent from where that ends.
    #[inline(always)]
    pub fn as_type(&self, ray: u8) -> u8 {
        ray | self.ray & ray::UNSHADOWED
    }
}

/// A direction that a vertex has drawn.
#[derive(Clone, Copy)]
pub(super) struct Bounce {
    pub holder: u32,
    pub is_first: bool,
    pub shares: LobeShares,
    /// Of the BSDF, or zero for a delta.
    pub pdf: f32,
    pub sampler: Sampler,
}

impl Context<'_> {
    pub(super) fn camera_history(&self) -> History {
        let sees_background = self.setup.contents.settings().is_transparent();
        History { ray: ray::CAMERA, sees_background, ..History::default() }
    }

    /// Those of a `bsdf` about `normal`, for a `direction` that may be a delta's.
    pub(super) fn lobe_shares(
        &self,
        bsdf: &Scattering,
        normal: Vec3,
        direction: Vec3,
        is_delta: bool,
    ) -> LobeShares {
        if !self.setup.keeps_history {
            return LobeShares::GLOSSY;
        }
        if normal.dot(direction) < 0.0 {
            let glass = self.setup.contents.settings().transparent_glass();
            let is_clear = glass.is_some_and(|it| is_delta || bsdf.is_clear(it * it));
            return LobeShares { is_transmitted: true, is_clear, ..LobeShares::GLOSSY };
        }
        let diffuse = if is_delta { Color::BLACK } else { bsdf.diffuse_share(direction) };
        LobeShares { diffuse, ..LobeShares::GLOSSY }
    }

    /// The history of the next ray, and what to multiply its throughput by.
    pub(super) fn history_after(&self, before: &History, bounce: Bounce) -> (History, Color) {
        let (Bounce { mut shares, .. }, mut weight) = (bounce, Color::WHITE);
        let mut chance = shares.diffuse.average();
        if self.setup.contents.materials.rules.part_lobes && chance > 0.0 && chance < 1.0 {
            (weight, shares) = match bounce.sampler.fork(fork::LOBE).number() < chance {
                true => (shares.diffuse / chance, LobeShares::DIFFUSE),
                false => ((Color::WHITE - shares.diffuse) / (1.0 - chance), LobeShares::GLOSSY),
            };
            chance = shares.diffuse.average();
        }
        let ray = match shares.is_transmitted {
            true => ray::TRANSMISSION,
            false if chance > 0.5 => ray::DIFFUSE,
            false => ray::GLOSSY,
        };
        // As Cycles' Filter Glossy: the less likely the bounce, the rougher all that follows it.
        let blur = self.setup.contents.settings().blur_glossy();
        let is_blurred = bounce.pdf > 0.0 && bounce.pdf < blur;
        let alpha = if is_blurred { 0.5 * (1.0 - bounce.pdf / blur).sqrt() } else { 0.0 };
        let history = History {
            unlinked: self.material(bounce.holder).lighting.unlinked,
            first: if bounce.is_first { shares } else { before.first },
            least_alpha: before.least_alpha.max(alpha),
            ray: before.as_type(ray),
            sees_background: before.sees_background && shares.is_clear,
        };
        (history, weight)
    }

    /// How much of a light sample counts, from one holder to another. It leaves in `shares` those
    /// of what does.
    pub(super) fn admitted(
        &self,
        history: &History,
        [receiver, emitter]: [u32; 2],
        shares: &mut LobeShares,
    ) -> Color {
        let (light, unlinked) =
            (&self.material(emitter).lighting, self.material(receiver).lighting.unlinked);
        let shines = |ray| f32::from(light.shines_on(history.as_type(ray), unlinked));
        if shares.is_transmitted {
            let is_left_out = history.sees_background
                && shares.is_clear
                && self.setup.contents.lights.is_infinite(emitter);
            return Color::grey(if is_left_out { 0.0 } else { shines(ray::TRANSMISSION) });
        }
        let (counted, kept) = match (shines(ray::DIFFUSE), shines(ray::GLOSSY)) {
            (1.0, 0.0) => (shares.diffuse, LobeShares::DIFFUSE),
            (0.0, 1.0) => (Color::WHITE - shares.diffuse, LobeShares::GLOSSY),
            (both, _) => (Color::grey(both), *shares),
        };
        *shares = kept;
        counted
    }
}
