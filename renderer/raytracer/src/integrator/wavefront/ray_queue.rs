//! One generation of rays with the state of their paths, as a structure of arrays.

use bytemuck::Zeroable;
use scene_core::{Color, Point, Ray, RayKind, Vec3};

use super::wave::Wave;
use crate::integrator::history::History;
use crate::integrator::path::{Caustic, PathState, PreviousVertex};
use crate::lights::LightSampleContext;
use crate::photons::Reception;
use crate::sampling::Sampler;
use crate::simd::*;

/// The bits of [`RayColumns::flags`].
pub(super) mod ray_flag {
    pub const DIFFUSE: u32 = 1;
    pub const WANTS_FEATURES: u32 = 2;
}

#[derive(Zeroable)]
pub(super) struct RayColumns {
    pub origin: Column3<Point>,
    pub direction: Column3<Vec3>,
    /// The distance to the far clip. Written only for the camera's rays.
    pub reach: Column<f32>,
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
    /// The EARS factor per unit of throughput: the efficiency over the pixel's brightness. Zero
    /// until that has been estimated.
    pub splitting_scale: Column<f32>,
    /// Into how many paths it may yet split.
    pub branches: Column<f32>,
    /// How many coincident faces it skips at its first hit.
    pub face_rank: Column<u32>,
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

    #[inline(always)]
    pub fn reach(&self, ray: usize) -> f32 {
        if self.depth == 0 { self.columns.reach[ray] } else { f32::INFINITY }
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
