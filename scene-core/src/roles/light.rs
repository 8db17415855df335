//! The `Light` role, with its queries, its samples and its bounds for light selection.

use glam::{Vec2, Vec3};

use crate::layout::Layout;
use crate::math::{Bounds, Color, Point, Transform};
use crate::shading::{ShadeResult, State};

/// A source of light that is not geometry. It works in world space, and blocks no ray.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// Shines straight down on everything.
/// #[derive(Configurable)]
/// #[block(name = "noon", role = Light)]
/// struct Noon {
///     /// What falls on level ground.
///     #[param(default = Color::WHITE, min = 0.0)]
///     irradiance: Color,
/// }
///
/// impl Light for Noon {
///     fn extent(&self, _: &Transform) -> LightExtent {
///         LightExtent::distant(Vec3::NEG_Y, self.irradiance)
///     }
///
///     fn sample(&self, _: &LightQuery, _: Vec2) -> ShadeResult<Option<LightSample>> {
///         Ok(Some(LightSample::delta(Vec3::Y, f32::INFINITY, self.irradiance)))
///     }
/// }
///
/// assert!(Registry::linked()?.factory("noon")?.plays::<dyn Light>());
/// # Ok::<(), Error>(())
/// ```
pub trait Light: Send + Sync {
    /// Where the light is and how strong, when its node puts it at `to_world`.
    fn extent(&self, to_world: &Transform) -> LightExtent;

    /// Picks a direction from the query's point to the light, from two random numbers.
    /// `None` if that direction brings no light.
    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>>;

    /// What a ray from the query's point meets in `direction`, with the density that
    /// [`sample`](Self::sample) has there. A light with no size leaves this out.
    fn hit(&self, _query: &LightQuery, _direction: Vec3) -> ShadeResult<Option<LightSample>> {
        Ok(None)
    }

    /// Fills `radiances` with what [`hit`](Self::hit) gives in each of many `directions`, and says
    /// whether it did. It is a short cut for an environment that looks the same from everywhere.
    fn radiances(
        &self,
        _query: &LightQuery,
        _directions: &[Vec3],
        _radiances: &mut [Color],
    ) -> bool {
        false
    }

    /// Whether things in the way stop its light.
    fn casts_shadows(&self) -> bool {
        true
    }
}

/// The point that a [`Light`] is asked about.
#[derive(Clone, Copy)]
pub struct LightQuery<'a> {
    state: &'a State<'a>,
    to_world: &'a Transform,
    is_camera_ray: bool,
    wants_pattern: bool,
}

impl<'a> LightQuery<'a> {
    /// Asks about the point of `state`, for a light that is at `to_world`.
    #[inline]
    pub fn new(state: &'a State<'a>, to_world: &'a Transform) -> Self {
        Self { state, to_world, is_camera_ray: false, wants_pattern: false }
    }

    /// Says whether the camera is looking straight at the light.
    #[inline]
    pub fn with_camera_ray(self, is_camera_ray: bool) -> Self {
        Self { is_camera_ray, ..self }
    }

    /// See [`wants_pattern`](Self::wants_pattern).
    #[inline]
    pub fn with_pattern_wanted(self, wants_pattern: bool) -> Self {
        Self { wants_pattern, ..self }
    }

    /// Whether to give an environment's bare [pattern](LightExtent::with_pattern), with no rotation
    /// and no gain. It is never true for another light.
    #[inline]
    pub fn wants_pattern(&self) -> bool {
        self.wants_pattern
    }

    /// The point to be lit, in world space.
    #[inline]
    pub fn point(&self) -> Point {
        self.state.point()
    }

    /// From the light's own space to the world.
    #[inline]
    pub fn to_world(&self) -> &'a Transform {
        self.to_world
    }

    /// A state for the light's inputs. Give it the light's own `uv`, point or normal first.
    #[inline]
    pub fn state(&self) -> &'a State<'a> {
        self.state
    }

    /// Whether the camera is looking straight at the light.
    #[inline]
    pub fn is_camera_ray(&self) -> bool {
        self.is_camera_ray
    }
}

/// The light that arrives at a point from one direction.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct LightSample {
    direction: Vec3,
    distance: f32,
    radiance: Color,
    pdf: f32,
    is_delta: u32,
}

impl LightSample {
    /// Radiance from a light with a size. `pdf` is per solid angle, and `distance` may be infinite.
    #[inline]
    pub const fn new(direction: Vec3, distance: f32, radiance: Color, pdf: f32) -> Self {
        Self { direction, distance, radiance, pdf, is_delta: 0 }
    }

    /// The irradiance that a light with no size gives a surface facing it.
    #[inline]
    pub const fn delta(direction: Vec3, distance: f32, irradiance: Color) -> Self {
        Self { is_delta: 1, ..Self::new(direction, distance, irradiance, 1.0) }
    }

    /// The unit vector towards the light.
    #[inline]
    pub const fn direction(&self) -> Vec3 {
        self.direction
    }

    /// How far away the light is.
    #[inline]
    pub const fn distance(&self) -> f32 {
        self.distance
    }

    /// The radiance, or for a delta the irradiance.
    #[inline]
    pub const fn radiance(&self) -> Color {
        self.radiance
    }

    /// The density of this direction per solid angle, or 1 for a delta.
    #[inline]
    pub const fn pdf(&self) -> f32 {
        self.pdf
    }

    /// Whether no ray can meet the light by chance.
    #[inline]
    pub const fn is_delta(&self) -> bool {
        self.is_delta != 0
    }
}

/// The sorts of light that a renderer treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Layout)]
#[repr(u32)]
#[non_exhaustive]
pub enum LightKind {
    /// At one point, so that no ray meets it.
    Point = 0,
    /// Within bounds, where rays can meet it.
    Area = 1,
    /// Infinitely far in about one direction. Rays that leave the scene are tried against it.
    Distant = 2,
    /// Infinitely far all round. Rays that leave the scene meet it.
    Environment = 3,
}

/// Where a [`Light`] is, which way it shines and how strongly, for choosing among lights.
///
/// The bounds and the cone must hold all of it. A poor estimate of strength costs only noise.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct LightExtent {
    kind: LightKind,
    bounds: Bounds,
    strength: Color,
    axis: Vec3,
    spread: f32,
    falloff: f32,
    /// See [`with_pattern`](Self::with_pattern). Zero if it has none.
    pattern: u64,
    turn: Transform,
}

impl LightExtent {
    const fn new(kind: LightKind, bounds: Bounds, strength: Color) -> Self {
        use std::f32::consts::{FRAC_PI_2, PI};
        Self {
            kind,
            bounds,
            strength,
            axis: Vec3::Z,
            spread: PI,
            falloff: FRAC_PI_2,
            pattern: 0,
            turn: Transform::IDENTITY,
        }
    }

    /// A light at `position` that gives off `power` watts, in all directions unless it gets a cone.
    pub const fn point(position: Point, power: Color) -> Self {
        Self::new(LightKind::Point, Bounds { min: position, max: position }, power)
    }

    /// A light within `bounds` that gives off `power` watts, in all directions unless it gets a cone.
    pub const fn area(bounds: Bounds, power: Color) -> Self {
        Self::new(LightKind::Area, bounds, power)
    }

    /// A far light that travels along the unit vector `direction`, with this irradiance.
    pub const fn distant(direction: Vec3, irradiance: Color) -> Self {
        Self::new(LightKind::Distant, Bounds::EMPTY, irradiance).with_cone(direction, 0.0, 0.0)
    }

    /// A light all round, with this radiance on average.
    pub const fn environment(radiance: Color) -> Self {
        Self::new(LightKind::Environment, Bounds::EMPTY, radiance)
    }

    /// It faces within `spread` radians of the unit vector `axis`, and shines up to `falloff`
    /// radians from the way that it faces. A flat light has 0 and a right angle.
    pub const fn with_cone(self, axis: Vec3, spread: f32, falloff: f32) -> Self {
        Self { axis, spread, falloff, ..self }
    }

    /// Says that an environment is some image, its pattern, rotated by `turn` and multiplied by a
    /// gain. `pattern` identifies the image, for example by its shader's serial number. Lights with
    /// the same one share an importance sampling table.
    pub const fn with_pattern(self, pattern: u64, turn: Transform) -> Self {
        Self { pattern, turn, ..self }
    }

    /// What [`with_pattern`](Self::with_pattern) was given.
    pub fn pattern(&self) -> Option<(u64, Transform)> {
        (self.pattern != 0).then_some((self.pattern, self.turn))
    }

    /// The sort of light.
    pub const fn kind(&self) -> LightKind {
        self.kind
    }

    /// Where it is. Empty for a far light.
    pub const fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its power, or the irradiance of a distant light, or the mean radiance of an environment.
    pub const fn strength(&self) -> Color {
        self.strength
    }

    /// The middle of the directions that it faces.
    pub const fn axis(&self) -> Vec3 {
        self.axis
    }

    /// How far from the axis it faces, in radians.
    pub const fn spread(&self) -> f32 {
        self.spread
    }

    /// How far beyond the spread it shines, in radians.
    pub const fn falloff(&self) -> f32 {
        self.falloff
    }
}
