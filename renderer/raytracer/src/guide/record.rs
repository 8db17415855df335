//! What a path tells the guide about one of its vertices.

use bytemuck::{Pod, Zeroable};
use scene_core::{Point, Vec3};

/// Values are held below this, so that sums of their squares stay finite.
const BRIGHTEST: f32 = 1e12;

/// Scattered rays whose moments are kept apart: those of a coat, and the others by whether their path
/// may have one more ray, two, or many. Near the limit there is less to find.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RayClass(u32);

impl RayClass {
    pub const COUNT: usize = 4;
    pub const COAT: Self = Self(3);

    #[inline(always)]
    pub fn new(rays_left: u32) -> Self {
        Self(rays_left.clamp(1, 3) - 1)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}

/// One sample of the lights.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightRecord {
    /// The estimate that it gave, over the albedo.
    pub value: f32,
    pub group: u8,
    /// Not zero if the light is tiny and rays can meet it.
    pub is_tiny: u8,
    /// The region of the environment, or [`LightRecord::NO_REGION`].
    pub region: u16,
    /// Of the group and the region. Zero if no light was sampled.
    pub probability: f32,
}

impl LightRecord {
    pub const NO_REGION: u16 = u16::MAX;
}

/// One scattered ray.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ScatterRecord {
    /// The estimate that it gave, over the albedo.
    pub value: f32,
    /// The value with the next vertex's samples blended towards its cell's means: biased, but less
    /// noisy.
    pub smoothed: f32,
    pub direction: Vec3,
    /// To where the light seems to come from.
    pub inverse_distance: f32,
    pub pdf: f32,
    /// Zero if the direction teaches nothing, as a mirror's does not.
    pub bsdf_pdf: f32,
    /// In rays. Zero if nothing was scattered.
    pub cost: f32,
    pub class: RayClass,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Record {
    pub(super) cell: u32,
    pub(super) point: Point,
    light: LightRecord,
    scatter: ScatterRecord,
}

impl Record {
    #[inline(always)]
    pub fn new(
        cell: u32,
        point: Point,
        mut light: LightRecord,
        mut scatter: ScatterRecord,
    ) -> Self {
        for value in [&mut light.value, &mut scatter.value, &mut scatter.smoothed] {
            // This also turns NaN into zero.
            *value = if *value > 1.0 / BRIGHTEST { value.min(BRIGHTEST) } else { 0.0 };
        }
        Self { cell, point, light, scatter }
    }

    pub(super) fn light(&self) -> Option<&LightRecord> {
        (self.light.probability > 0.0).then_some(&self.light)
    }

    pub(super) fn scatter(&self) -> Option<&ScatterRecord> {
        (self.scatter.cost > 0.0).then_some(&self.scatter)
    }
}
