//! The `Surface` role, and what a surface declares before rendering.

use super::failure::ShadeResult;
use super::state::State;
use crate::block::{RoleClass, RoleClassEntry};
use crate::config::RoleId;
use crate::layout::Layout;
use crate::lobe::Lobes;
use crate::math::Color;

/// Says how a point scatters, emits and lets through light.
///
/// ```
/// use scene_core::Head;
/// use scene_core::prelude::*;
///
/// /// A matte colour under clear varnish.
/// #[derive(Configurable)]
/// #[block(name = "varnished", role = Surface)]
/// struct Varnished {
///     /// The colour beneath.
///     #[param(default = 0.5, min = 0.0, max = 1.0)]
///     color: Input<Color>,
/// }
///
/// impl Surface for Varnished {
///     fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
///         let (normal, color) = (state.normal(), self.color.eval(state)?);
///         let varnish = Lobe::reflection(normal, Color::WHITE, Microfacets::SMOOTH, Fresnel::dielectric(1.5));
///         lobes.layered(varnish, |beneath| beneath.add(Lobe::diffuse(normal, color)));
///         Ok(())
///     }
/// }
///
/// let (head, mut lobes) = (Head::new(Point::ORIGIN, Vec3::Z, Vec2::ZERO), Lobes::new());
/// State::detached(head, |state| Varnished::with_defaults().scatter(state, &mut lobes))?;
/// assert_eq!(lobes.len(), 2);
/// # Ok::<(), Error>(())
/// ```
pub trait Surface: Send + Sync {
    /// Adds the lobes at `state`.
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()>;

    /// What a renderer must know before it starts. A surface with ports passes theirs on.
    fn traits(&self) -> SurfaceTraits {
        SurfaceTraits::new()
    }

    /// Its colour, if all that it ever adds is one `Lobe::diffuse` of that colour about the state's
    /// normal. A renderer may then use that lobe without calling [`scatter`](Self::scatter).
    fn plain_diffuse(&self) -> Option<Color> {
        None
    }

    /// Whether it adds the same lobes about the state's normal everywhere and on both sides, so long
    /// as no block is connected to it. A renderer may then call [`scatter`](Self::scatter) just once.
    fn is_uniform(&self) -> bool {
        false
    }
}

inventory::submit!(RoleClassEntry(RoleId::of::<dyn Surface>, RoleClass::Surface));

/// What a [`Surface`] may do anywhere. The default is opaque and gives no light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Layout)]
#[repr(C)]
pub struct SurfaceTraits {
    emission: Color,
    flags: u32,
}

const TRANSPARENT: u32 = 1;
const EMITS_BEHIND: u32 = 2;
const VARYING_EMISSION: u32 = 4;
const REFRACTS: u32 = 8;
const HAS_INTERIOR: u32 = 16;

impl SurfaceTraits {
    /// Opaque, and giving no light.
    pub const fn new() -> Self {
        Self { emission: Color::BLACK, flags: 0 }
    }

    const fn with_flag(self, flag: u32, is_set: bool) -> Self {
        Self { flags: if is_set { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    /// It emits about this radiance on average, so its triangles are sampled as lights.
    /// A poor estimate costs noise, not accuracy.
    pub const fn with_emission(self, radiance: Color) -> Self {
        Self { emission: radiance, ..self }.with_flag(VARYING_EMISSION, true)
    }

    /// It emits exactly this radiance, at every point and in every direction of the sides that
    /// emit, so a renderer need not shade a point to know it.
    pub const fn with_constant_emission(self, radiance: Color) -> Self {
        Self { emission: radiance, ..self }.with_flag(VARYING_EMISSION, false)
    }

    /// Whether it emits from its back as well as its front.
    pub const fn with_emission_behind(self, emits_behind: bool) -> Self {
        self.with_flag(EMITS_BEHIND, emits_behind)
    }

    /// Whether it may let light straight through, so that shadow rays must shade it.
    pub const fn with_transparency(self, is_transparent: bool) -> Self {
        self.with_flag(TRANSPARENT, is_transparent)
    }

    /// Whether it may add `Lobe::glass`, so that paths must know when they are within it. One that
    /// does not say so is tried at one point to find out.
    pub const fn with_refraction(self, refracts: bool) -> Self {
        self.with_flag(REFRACTS, refracts)
    }

    /// Whether it may call `Lobes::interior`. That too is tried at one point.
    pub const fn with_interior(self, has_interior: bool) -> Self {
        self.with_flag(HAS_INTERIOR, has_interior)
    }

    /// The traits of a surface that may be this one, `other`, or any blend or sum of them.
    pub fn union(self, other: Self) -> Self {
        let merged = Self { flags: self.flags | other.flags, ..self };
        merged.with_emission(self.emission + other.emission)
    }

    /// About how much radiance it emits.
    #[inline]
    pub const fn emission(&self) -> Color {
        self.emission
    }

    /// Whether [`emission`](Self::emission) is exact everywhere.
    #[inline]
    pub const fn has_constant_emission(&self) -> bool {
        self.flags & VARYING_EMISSION == 0
    }

    /// Whether it emits from its back.
    #[inline]
    pub const fn emits_behind(&self) -> bool {
        self.flags & EMITS_BEHIND != 0
    }

    /// Whether it may be the face of a body of glass.
    #[inline]
    pub const fn refracts(&self) -> bool {
        self.flags & REFRACTS != 0
    }

    /// Whether that glass may absorb or disperse light.
    #[inline]
    pub const fn has_interior(&self) -> bool {
        self.flags & HAS_INTERIOR != 0
    }

    /// Whether it may let light straight through.
    #[inline]
    pub const fn is_transparent(&self) -> bool {
        self.flags & TRANSPARENT != 0
    }
}
