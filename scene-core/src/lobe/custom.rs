//! A third party's BSDF, stored inline behind a table of C functions.
#![expect(unsafe_code, reason = "the value's type is erased so that it can cross a C ABI")]

use std::f32::consts::{FRAC_1_PI, TAU};
use std::fmt;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;

use crate::layout::Layout;
use crate::math::Color;

/// Your own way of scattering light: a `Copy` value of at most 64 bytes. See
/// [`Lobe::custom`](super::Lobe::custom).
///
/// Directions are unit vectors that point away from the surface, in a frame whose Z is the normal.
/// `view` has a positive Z, and `light` has a negative one if it is behind the surface.
/// `sample` and `pdf` go together: write both or neither. Left alone, they follow the cosine on
/// the viewer's side, which suits any broad reflection.
pub trait Bsdf: Copy + Send + Sync + 'static {
    /// The BSDF times the absolute cosine of `light`.
    fn eval(&self, view: Vec3, light: Vec3) -> Color;

    /// Chooses a direction to look for light in, from three uniform numbers below 1.
    fn sample(&self, view: Vec3, random: Vec3) -> Option<Vec3> {
        let _ = view;
        let (sin, cos) = (TAU * random.y).sin_cos();
        let radius = random.x.sqrt();
        Some(Vec3::new(radius * cos, radius * sin, (1.0 - random.x).sqrt()))
    }

    /// The density per steradian with which `sample` chooses `light`.
    fn pdf(&self, view: Vec3, light: Vec3) -> f32 {
        let _ = view;
        light.z.max(0.0) * FRAC_1_PI
    }

    /// Roughly what share of light it scatters towards `view`. This guides sampling, and is what
    /// it takes from the lobes beneath when it is a layer.
    fn albedo(&self, view: Vec3) -> Color {
        let _ = view;
        Color::WHITE
    }

    /// Roughly how wide it is, from 0 for a mirror to 1 for matte. This only guides sampling.
    fn roughness(&self) -> f32 {
        1.0
    }
}

type Storage = MaybeUninit<[u64; 8]>;

/// Each function returns false if the BSDF panicked.
#[derive(Layout)]
#[repr(C)]
struct Table {
    eval: unsafe extern "C" fn(&Storage, &Vec3, &Vec3, &mut Color, &mut f32) -> bool,
    sample: unsafe extern "C" fn(&Storage, &Vec3, &Vec3, &mut Vec3) -> bool,
    describe: unsafe extern "C" fn(&Storage, &Vec3, &mut Color, &mut f32) -> bool,
}

/// A [`Bsdf`] of any type. Each method gives `None` if it panicked.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct CustomBsdf {
    table: &'static Table,
    storage: Storage,
    /// What [`Lobes::set_owner`](super::Lobes::set_owner) said when it was added.
    pub owner: u64,
    /// The direction that X of its shading frame is aligned with, or zero for any.
    pub tangent: Vec3,
}

impl CustomBsdf {
    #[inline]
    pub(super) fn new<B: Bsdf>(bsdf: B, tangent: Vec3) -> Self {
        const {
            assert!(size_of::<B>() <= size_of::<Storage>(), "a Bsdf may take 64 bytes at most");
        }
        let mut storage = Storage::uninit();
        // SAFETY: the storage is large enough, as asserted above, and need not be aligned.
        unsafe { storage.as_mut_ptr().cast::<B>().write_unaligned(bsdf) };
        let table =
            const { &Table { eval: eval::<B>, sample: sample::<B>, describe: describe::<B> } };
        Self { table, storage, owner: 0, tangent }
    }

    /// The value and the density.
    #[inline]
    pub fn eval(&self, view: Vec3, light: Vec3) -> Option<(Color, f32)> {
        let (mut value, mut pdf) = (Color::BLACK, 0.0);
        // SAFETY: `new` made the table for the type that it stored.
        let done = unsafe { (self.table.eval)(&self.storage, &view, &light, &mut value, &mut pdf) };
        done.then_some((value, pdf))
    }

    /// A direction, which is zero if the BSDF chose none.
    #[inline]
    pub fn sample(&self, view: Vec3, random: Vec3) -> Option<Vec3> {
        let mut light = Vec3::ZERO;
        // SAFETY: `new` made the table for the type that it stored.
        unsafe { (self.table.sample)(&self.storage, &view, &random, &mut light) }.then_some(light)
    }

    /// The albedo and the roughness.
    #[inline]
    pub fn describe(&self, view: Vec3) -> Option<(Color, f32)> {
        let (mut albedo, mut width) = (Color::BLACK, 0.0);
        // SAFETY: `new` made the table for the type that it stored.
        let done = unsafe { (self.table.describe)(&self.storage, &view, &mut albedo, &mut width) };
        done.then_some((albedo, width))
    }
}

impl fmt::Debug for CustomBsdf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("CustomBsdf").finish_non_exhaustive()
    }
}

/// Runs `work` on the stored BSDF, and says whether it returned.
///
/// # Safety
/// `storage` must hold a `B`, as for the three functions below.
#[inline]
unsafe fn guarded<B: Bsdf>(storage: &Storage, work: impl FnOnce(B)) -> bool {
    // SAFETY: the caller promises that a `B` is there, and a `B` may be copied.
    let bsdf = unsafe { storage.as_ptr().cast::<B>().read_unaligned() };
    catch_unwind(AssertUnwindSafe(|| work(bsdf))).is_ok()
}

unsafe extern "C" fn eval<B: Bsdf>(
    storage: &Storage,
    view: &Vec3,
    light: &Vec3,
    value: &mut Color,
    pdf: &mut f32,
) -> bool {
    let work = |bsdf: B| (*value, *pdf) = (bsdf.eval(*view, *light), bsdf.pdf(*view, *light));
    // SAFETY: the caller promises that `storage` holds a `B`.
    unsafe { guarded(storage, work) }
}

unsafe extern "C" fn sample<B: Bsdf>(
    storage: &Storage,
    view: &Vec3,
    random: &Vec3,
    light: &mut Vec3,
) -> bool {
    let work = |bsdf: B| *light = bsdf.sample(*view, *random).unwrap_or(Vec3::ZERO);
    // SAFETY: the caller promises that `storage` holds a `B`.
    unsafe { guarded(storage, work) }
}

unsafe extern "C" fn describe<B: Bsdf>(
    storage: &Storage,
    view: &Vec3,
    albedo: &mut Color,
    roughness: &mut f32,
) -> bool {
    let work = |bsdf: B| (*albedo, *roughness) = (bsdf.albedo(*view), bsdf.roughness());
    // SAFETY: the caller promises that `storage` holds a `B`.
    unsafe { guarded(storage, work) }
}
