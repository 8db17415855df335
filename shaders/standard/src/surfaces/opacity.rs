//! Cutting holes in a surface.

use scene_core::RayKind;
use scene_core::prelude::*;

/// `opacity`, made all or nothing if there is a `cutoff`.
#[inline]
fn coverage(opacity: f32, cutoff: Option<f32>) -> f32 {
    cutoff.map_or(opacity.clamp(0.0, 1.0), |cutoff| f32::from(opacity >= cutoff))
}

/// Adds the hole, and a share of what `solid` adds. A shadow skips `solid` if it `is_opaque`.
#[inline]
pub fn scatter(
    (opacity, cutoff): (&Input<f32>, Option<f32>),
    is_opaque: bool,
    state: &State,
    lobes: &mut Lobes,
    solid: impl FnOnce(&mut Lobes) -> ShadeResult<()>,
) -> ShadeResult<()> {
    let coverage = coverage(opacity.eval(state)?, cutoff);
    if coverage < 1.0 {
        lobes.transparent(Color::grey(1.0 - coverage));
    }
    if coverage == 0.0 || (is_opaque && state.ray_kind() == RayKind::Shadow) {
        return Ok(());
    }
    lobes.scaled(coverage, solid)
}

/// The traits of a surface with holes, given those of the `solid` part.
pub fn traits(
    (opacity, cutoff): (&Input<f32>, Option<f32>),
    solid: SurfaceTraits,
) -> SurfaceTraits {
    if opacity.constant().is_some_and(|opacity| coverage(opacity, cutoff) == 1.0) {
        return solid;
    }
    solid.union(SurfaceTraits::new().with_transparency(true))
}
