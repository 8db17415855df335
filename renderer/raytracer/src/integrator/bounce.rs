//! What a bounce does to a path's [`History`].
//!
//! A direction is drawn for all lobes at once, so a ray is diffuse and glossy in some shares. The
//! passes take those shares as they are. Only if the scene hides something from one and not from the
//! other does a ray become one of them, by chance.

use lobes::SurfaceBsdf;
use scene_core::{Color, Vec3};

use super::body_lists::Inside;
use super::context::Context;
use super::dispersion::wavelength_color;
use super::history::{History, LampSet, LobeShares};
use super::path::{PathState, fork};
use crate::lighting::ray;
use crate::photons::Photon;
use crate::sampling::Sampler;

/// A direction that a vertex has drawn.
#[derive(Clone, Copy)]
pub(super) struct Bounce {
    pub holder: u32,
    /// Whether the ray starts on the far side of the face.
    pub is_through: bool,
    pub shares: LobeShares,
    /// Of the BSDF, or zero for a delta.
    pub pdf: f32,
    pub sampler: Sampler,
}

/// The type whose limit a `ray` counts against. Nearly all that hair sends back has been through
/// the fibre, which Cycles counts as transmission.
fn counted_as(ray: u8, is_hair: bool) -> u8 {
    if is_hair && ray == ray::GLOSSY { ray::TRANSMISSION } else { ray }
}

impl Context<'_> {
    pub(super) fn camera_history(&self) -> History {
        let sees_background = self.setup.contents.settings().is_transparent();
        History { ray: ray::CAMERA, sees_background, ..History::default() }
    }

    /// How the kinds of lobe in `bsdf` share a `direction`, which may be a delta's.
    pub(super) fn lobe_shares(
        &self,
        bsdf: &SurfaceBsdf,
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
        LobeShares { diffuse, is_hair: bsdf.has_hair(), ..LobeShares::GLOSSY }
    }

    /// The history of the next ray, and what to multiply its throughput by.
    pub(super) fn history_after(&self, path: &PathState, bounce: Bounce) -> (History, Color) {
        let (Bounce { mut shares, .. }, mut weight, before) = (bounce, Color::WHITE, &path.history);
        let mut chance = shares.diffuse.average();
        if self.setup.separates_lobes && chance > 0.0 && chance < 1.0 {
            (weight, shares) = match bounce.sampler.fork(fork::LOBE).number() < chance {
                true => (shares.diffuse / chance, LobeShares::DIFFUSE),
                false => ((Color::WHITE - shares.diffuse) / (1.0 - chance), LobeShares::GLOSSY),
            };
            chance = shares.diffuse.average();
        }
        let ray = match shares.is_transmitted {
            true => ray::TRANSMISSION,
            false if shares.is_volume => ray::VOLUME,
            false if chance > 0.5 => ray::DIFFUSE,
            false => ray::GLOSSY,
        };
        // As Cycles' Filter Glossy: the less likely the bounce, the rougher all that follows it.
        let blur = self.setup.contents.settings().blur_glossy();
        let is_blurred = bounce.pdf > 0.0 && bounce.pdf < blur;
        let alpha = if is_blurred { 0.5 * (1.0 - bounce.pdf / blur).sqrt() } else { 0.0 };
        let (inside, tint) = self.leaving(path, bounce.holder, bounce.is_through);
        let mut history = History {
            unlinked: self.material(bounce.holder).lighting.unlinked,
            first: if path.depth == 0 { shares } else { before.first },
            least_alpha: before.least_alpha.max(alpha),
            ray: before.as_type(ray),
            sees_background: before.sees_background && shares.is_clear,
            inside,
            beyond: inside,
            lit_by: LampSet::default(),
            was_lit_by: before.lit_by,
            disperses: false,
            is_dispersed: before.is_dispersed || tint != Color::WHITE,
            bounces: before.bounces,
            depth_left: before.depth_left - u8::from(before.depth_left > 1),
        };
        if let Some(limits) = self.setup.bounce_limits {
            history.bounces = before.bounces.and(1, counted_as(ray, bounce.shares.is_hair));
            if history.bounces.exceed(limits) {
                history.limit_rays(0);
            }
        }
        (history, weight * tint)
    }

    /// Whether the limits on bounces would let a path follow a `photon` back, by a `ray` of this type.
    #[inline(always)]
    fn may_follow(&self, path: &PathState, photon: &Photon, ray: u8) -> bool {
        self.setup.bounce_limits.is_none_or(|limits| {
            let reflections = photon.bounces - 1 - photon.later_transmissions;
            let bounces = path.history.bounces.and(1, ray);
            let bounces = bounces.and(photon.later_transmissions, ray::TRANSMISSION);
            !bounces.and(reflections, ray::GLOSSY).exceed(limits)
        })
    }

    /// The bodies that a ray from a vertex on this holder starts in, and what that does to its light.
    #[inline(always)]
    pub(super) fn leaving(
        &self,
        path: &PathState,
        holder: u32,
        is_through: bool,
    ) -> (Inside, Color) {
        let history = &path.history;
        if self.material(holder).body.is_none() {
            return (history.inside, Color::WHITE);
        }
        let takes_color = history.disperses && !history.is_dispersed;
        let tint = if takes_color { wavelength_color(path.camera) } else { Color::WHITE };
        (if is_through { history.beyond } else { history.inside }, tint)
    }

    /// The share of a light sample that visibility and light linking let through. `holders` are the
    /// receiver and the emitter. `shares` is narrowed to the lobes that count.
    pub(super) fn admitted(
        &self,
        path: &PathState,
        holders: [u32; 2],
        is_through: bool,
        shares: &mut LobeShares,
    ) -> Color {
        let (history, [receiver, emitter]) = (&path.history, holders);
        let (light, unlinked) =
            (&self.material(emitter).lighting, self.material(receiver).lighting.unlinked);
        let shines = |ray| {
            light.shines_on(history.as_type(ray), unlinked)
                && !(ray == ray::VOLUME && self.is_among(history.lit_by, emitter))
        };
        self.leaving(path, receiver, is_through).1 * self.of_lobes(history, emitter, shines, shares)
    }

    /// The same for a photon that has come to a holder.
    #[inline(always)]
    pub(super) fn admitted_photon(
        &self,
        path: &PathState,
        (receiver, photon): (u32, &Photon),
        is_through: bool,
        shares: &mut LobeShares,
    ) -> Color {
        let is_hair = shares.is_hair;
        let shines =
            |ray| photon.rays & ray != 0 && self.may_follow(path, photon, counted_as(ray, is_hair));
        self.leaving(path, receiver, is_through).1
            * self.of_lobes(&path.history, photon.emitter, shines, shares)
    }

    /// The share of the lobes whose type of ray an `emitter` `shines` on.
    #[inline(always)]
    fn of_lobes(
        &self,
        history: &History,
        emitter: u32,
        shines: impl Fn(u8) -> bool,
        shares: &mut LobeShares,
    ) -> Color {
        let shines = |ray| f32::from(shines(ray));
        if shares.is_volume {
            return Color::grey(shines(ray::VOLUME));
        }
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
