//! Merging with photons at one vertex at a time.

use lobes::{Eval, SurfaceBsdf};
use scene_core::{Color, Point, Vec3};

use super::caustics::{CURVES_AREA_SHARE, Merge, area_share};
use super::context::Context;
use super::history::LobeShares;
use super::interaction::SurfaceInteraction;
use super::normals::RaySpawner;
use super::path::{Caustic, PathState, fork};
use super::result::Recorder;
use crate::media::Phase;
use crate::photons::{Cell, Photons, SHARP};

/// The BSDF or phase function of a receiver, towards one photon.
struct Scattered {
    value: Color,
    pdf: f32,
    cosine: f32,
    shares: LobeShares,
    is_through: bool,
}

impl Context<'_> {
    /// The effective area of a receiver's cell for MIS, or zero if there are no photons.
    pub(super) fn cell_area(&self, point: Point, is_medium: bool, path: &PathState) -> f32 {
        self.photons_for(path).map_or(0.0, |photons| {
            let share = area_share(photons, !path.caustic.has_receiver(), path.camera);
            photons.map.grid.area_at(point, is_medium) * share
        })
    }

    /// Adds the photons of a receiver's `cell`, and gives their light before the throughput.
    fn merge_in(
        &self,
        (cell, area, front): (impl FnOnce(&Photons) -> Cell, f32, Vec3),
        (path, holder): (&PathState, u32),
        scatter: impl Fn(Vec3) -> Option<Scattered>,
        out: &mut Recorder,
    ) -> Color {
        let mut found = Color::BLACK;
        let Some(photons) = self.photons_for(path) else { return found };
        let is_later = path.caustic.has_receiver();
        let chance = photons.chance(is_later);
        if path.sampler.fork(fork::PHOTONS).pair().x >= chance {
            return found;
        }
        self.gains.borrow_mut().add_later(is_later.into(), 0.0);
        let cell = cell(photons);
        let nearby = &self.nearby(photons.map.in_cell(&cell), (&cell, chance), front, path);
        for photon in nearby.iter() {
            let Some(Scattered { value, pdf, cosine, mut shares, is_through }) =
                scatter(photon.direction)
            else {
                continue;
            };
            let reception = path.reception(area, value, pdf, cosine);
            let light = self.merged(&Merge { photon, nearby, value, reception }, path)
                * self.admitted_photon(path, (holder, photon), is_through, &mut shares);
            self.meet_for_catcher(true);
            out.add(2, path.throughput * light, self.photon_origin(photon, path, shares));
            found += light;
        }
        found
    }

    /// Adds the caustics on a surface, and gives its [`Self::cell_area`].
    pub(super) fn merge_on_surface(
        &self,
        (interaction, spawner): (&SurfaceInteraction, &RaySpawner),
        bsdf: &SurfaceBsdf,
        path: &PathState,
        out: &mut Recorder,
    ) -> f32 {
        let (place, holder) = (interaction.surface.place(), interaction.surface.holder);
        if !bsdf.has_smooth() || self.photons_for(path).is_none() {
            return 0.0;
        }
        let may_keep = self.may_keep_receiver(&path.caustic, holder);
        let scatter = |direction: Vec3| {
            let cosine = interaction.normal.dot(direction);
            let is_sharp = may_keep && bsdf.sharpness(interaction.view, direction) > SHARP;
            (interaction.is_open(bsdf, direction) && !is_sharp).then(|| {
                let Eval { value, pdf, .. } = bsdf.eval(direction);
                let shares = self.lobe_shares(bsdf, interaction.normal, direction, false);
                Scattered { value, pdf, cosine, shares, is_through: !spawner.is_above(direction) }
            })
        };
        let cell = |photons: &Photons| photons.map.grid.on_surface(self.world(), &place);
        let share = if self.world().is_curves(holder) { CURVES_AREA_SHARE } else { 1.0 };
        let area = self.cell_area(place.point, false, path) * share;
        self.merge_in((cell, area, place.front), (path, holder), scatter, out);
        area
    }

    /// As [`Self::merge_in`], where the medium of a `holder` scatters a ray that went `forward`.
    pub(super) fn merge_in_medium(
        &self,
        (point, area): (Point, f32),
        (holder, phase, forward): (u32, Phase, Vec3),
        path: &PathState,
        out: &mut Recorder,
    ) -> Color {
        let scatter = |direction: Vec3| {
            let (pdf, shares) = (phase.eval(forward.dot(direction)), LobeShares::VOLUME);
            Some(Scattered { value: Color::grey(pdf), pdf, cosine: 1.0, shares, is_through: false })
        };
        let cell = |photons: &Photons| photons.map.grid.in_medium(point, path.time());
        self.merge_in((cell, area, Vec3::ZERO), (path, holder), scatter, out)
    }

    /// The caustic state of a `path`'s ray in `direction`, if that is a sharp bounce which keeps
    /// its receiver.
    pub(super) fn kept_receiver(
        &self,
        (interaction, bsdf): (&SurfaceInteraction, &SurfaceBsdf),
        path: &PathState,
        (direction, is_delta): (Vec3, bool),
    ) -> Option<Caustic> {
        if !self.may_keep_receiver(&path.caustic, interaction.surface.holder) {
            return None;
        }
        let sharpness =
            if is_delta { f32::INFINITY } else { bsdf.sharpness(interaction.view, direction) };
        (sharpness > SHARP).then(|| {
            self.after_sharp_bounce(&path.caustic, &interaction.surface.place(), sharpness)
        })
    }
}
