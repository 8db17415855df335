//! The `Filter` role: a pixel reconstruction filter.

use glam::Vec2;

/// Says how much the light around a pixel's centre counts for that pixel.
///
/// ```
/// use scene_core::Filter;
/// use scene_core::prelude::*;
///
/// /// Counts all within a circle alike.
/// #[derive(Configurable)]
/// #[block(name = "round_filter", role = Filter)]
/// struct RoundFilter;
///
/// impl Filter for RoundFilter {
///     fn radius(&self) -> f32 {
///         0.75
///     }
///
///     fn weight(&self, offset: Vec2) -> f32 {
///         (offset.length() < self.radius()).into()
///     }
/// }
///
/// assert_eq!(RoundFilter.weight(Vec2::splat(0.7)), 0.0);
/// ```
pub trait Filter: Send + Sync {
    /// How many pixels it reaches from the centre along either axis, up to 64.
    fn radius(&self) -> f32;

    /// The weight at an `offset` in pixels to the right and down, on any scale. It may be negative
    /// in places, which sharpens the picture and rings at bright edges.
    fn weight(&self, offset: Vec2) -> f32;
}
