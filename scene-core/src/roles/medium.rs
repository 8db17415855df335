//! The `Medium` role, for participating media.

use crate::layout::Layout;
use crate::math::{Bounds, Color, Point};
use crate::shading::{ShadeResult, State};

/// Fills a body, or the scene, with something that absorbs, scatters or gives off light.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// Mist that thins with height.
/// #[derive(Configurable)]
/// #[block(name = "ground_mist", role = Medium)]
/// struct GroundMist {
///     /// How much it scatters in a metre at the ground.
///     #[param(default = 0.5, min = 0.0, max = 100.0)]
///     density: f32,
/// }
///
/// impl Medium for GroundMist {
///     fn coefficients(&self, _: &State, point: Point) -> ShadeResult<Coefficients> {
///         let scattering = self.density * (-point.y.max(0.0)).exp();
///         Ok(Coefficients::new(Color::BLACK, Color::grey(scattering)))
///     }
/// }
///
/// let mist = GroundMist::with_defaults();
/// let found = State::detached(Default::default(), |state| mist.coefficients(state, Point::ORIGIN))?;
/// assert_eq!(found.extinction(), Color::grey(0.5));
/// # Ok::<(), Error>(())
/// ```
pub trait Medium: Send + Sync {
    /// What it does at a `point` in its object's space. The `state` has the same point in the world,
    /// for inputs.
    fn coefficients(&self, state: &State, point: Point) -> ShadeResult<Coefficients>;

    /// Whether it is the same everywhere. A renderer then asks once, and needs no steps.
    fn is_homogeneous(&self) -> bool {
        false
    }

    /// The box in its object's space outside which it is empty, if there is one.
    fn bounds(&self) -> Option<Bounds> {
        None
    }

    /// The most that each coefficient reaches in a `region` of its object's space. The closer this is,
    /// the fewer steps a ray takes. Left alone, a renderer estimates it, and may thin a narrow peak.
    fn majorant(&self, region: Bounds) -> Option<Coefficients> {
        let _ = region;
        None
    }

    /// Its own phase function on any scale, in place of `anisotropy`. The `cosine` is 1 for light that
    /// goes straight on. A renderer tabulates it, and samples the table.
    fn phase(&self, cosine: f32) -> Option<f32> {
        let _ = cosine;
        None
    }
}

/// What a [`Medium`] does to light in each metre of the world, however its object is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Layout)]
#[repr(C)]
#[non_exhaustive]
pub struct Coefficients {
    /// The rate at which light is lost.
    pub absorption: Color,
    /// The rate at which light is turned.
    pub scattering: Color,
    /// The radiance that is added.
    pub emission: Color,
    /// The mean cosine of Henyey and Greenstein's phase function: -1 is back, and 1 is straight on.
    pub anisotropy: f32,
}

impl Coefficients {
    /// Empty space.
    pub const EMPTY: Self = Self::new(Color::BLACK, Color::BLACK);

    /// Scatters alike in all directions, and gives no light.
    #[inline]
    pub const fn new(absorption: Color, scattering: Color) -> Self {
        Self { absorption, scattering, emission: Color::BLACK, anisotropy: 0.0 }
    }

    /// Adds this radiance in each metre.
    #[inline]
    pub const fn with_emission(self, emission: Color) -> Self {
        Self { emission, ..self }
    }

    /// Scatters forwards if `anisotropy` is positive, and backwards if it is negative.
    #[inline]
    pub const fn with_anisotropy(self, anisotropy: f32) -> Self {
        Self { anisotropy, ..self }
    }

    /// The same medium, `density` times as dense.
    #[inline]
    pub fn scaled(self, density: f32) -> Self {
        let scaled = Self::new(self.absorption * density, self.scattering * density);
        scaled.with_emission(self.emission * density).with_anisotropy(self.anisotropy)
    }

    /// The rate at which light leaves a ray.
    #[inline]
    pub fn extinction(&self) -> Color {
        self.absorption + self.scattering
    }

    /// Whether no number is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        ((self.extinction() + self.emission).average() + self.anisotropy).is_finite()
    }
}
