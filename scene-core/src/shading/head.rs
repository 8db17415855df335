//! The fixed-layout part of a shading point.

use glam::{Vec2, Vec3};

use crate::layout::Layout;
use crate::math::Point;

/// The part of a [`State`](super::State) that a shader may override. Shaders in C see it too, so
/// its layout is frozen, and a new field takes a spare word.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Head {
    /// The position in world space.
    pub point: Point,
    /// The unit shading normal, on the viewer's side.
    pub normal: Vec3,
    /// The first set of texture coordinates.
    pub uv: Vec2,
    /// How far the position moves for one pixel to the right, and one down.
    pub point_derivatives: [Vec3; 2],
    /// How far `uv` moves for one pixel to the right, and one down.
    pub uv_derivatives: [Vec2; 2],
    /// The time in seconds.
    pub time: f32,
    /// Not zero while pictures are read as data.
    pub(super) wants_data: u32,
    /// Not zero if the host's `enter`, `leave` and `observe` are to be called.
    pub(super) is_watched: u32,
    pub(super) is_guess: u32,
    pub(super) spread: f32,
    /// How far along the surface the point has been stepped from where the host has it.
    pub(super) step: Vec3,
    spare: [u32; 4],
    /// A hash of the overrides so far, which keeps remembered results apart.
    pub(super) overrides: u64,
}

/// The value of `is_guess` after [`Head::with_random_inputs`].
pub(super) const RANDOM_INPUTS: u32 = 2;

const _: () = assert!(size_of::<Head>() == 128);

impl Head {
    /// A point at time zero with no footprint.
    #[inline]
    pub const fn new(point: Point, normal: Vec3, uv: Vec2) -> Self {
        Self {
            point,
            normal,
            uv,
            point_derivatives: [Vec3::ZERO; 2],
            uv_derivatives: [Vec2::ZERO; 2],
            time: 0.0,
            wants_data: 0,
            is_watched: 0,
            is_guess: 0,
            spread: 0.0,
            step: Vec3::ZERO,
            spare: [0; 4],
            overrides: 0,
        }
    }

    /// Whether the [`Host`](super::Host) is told of each block that is entered and left.
    #[inline]
    pub const fn with_watching(self, is_watched: bool) -> Self {
        Self { is_watched: is_watched as u32, ..self }
    }

    /// See [`State::is_guess`](super::State::is_guess).
    #[inline]
    pub const fn with_guessing(self, is_guess: bool) -> Self {
        Self { is_guess: is_guess as u32, ..self }
    }

    /// Guesses, and has each connected number and colour be 0, 1 or anything between, by chance. That
    /// shows all that a surface can be, however small the patch where it is so.
    #[inline]
    pub const fn with_random_inputs(self) -> Self {
        Self { is_guess: RANDOM_INPUTS, ..self }
    }

    /// See [`State::spread`](super::State::spread).
    #[inline]
    pub const fn with_spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }
}

impl Default for Head {
    fn default() -> Self {
        Self::new(Point::ORIGIN, Vec3::Z, Vec2::ZERO)
    }
}
