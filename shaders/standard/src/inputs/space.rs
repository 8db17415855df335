//! The coordinate spaces of solid patterns.

use scene_core::prelude::*;

/// The coordinates that a pattern is laid out in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
pub enum Space {
    /// The object's own, so that the pattern moves with it.
    Object,
    /// The world's.
    World,
    /// The first texture coordinates, as x and y.
    Uv,
}

impl Space {
    #[inline]
    pub fn point(self, state: &State) -> Point {
        match self {
            Self::Object => {
                // This difference is exact near the object, wherever in the world that is.
                let offset = state.point().to_vec() - state.object_to_world().translation();
                state.world_to_object().vector(offset).into()
            }
            Self::World => state.point(),
            Self::Uv => state.uv().extend(0.0).into(),
        }
    }
}

/// Where a solid pattern lies.
#[derive(Configurable)]
pub struct Placement {
    /// The coordinates that the pattern is laid out in.
    space: Space,
    /// How many features fit in a unit, along each axis.
    #[param(default = Vec3::splat(2.0), uniform)]
    scale: Vec3,
    /// Each number gives another pattern of the same kind.
    pub seed: u32,
}

impl Placement {
    #[inline]
    pub fn point(&self, state: &State) -> Vec3 {
        self.space.point(state).to_vec() * self.scale
    }

    /// A place in the pattern, back in its space. It is 0 along an axis that is scaled to nothing.
    pub fn unscaled(&self, place: Vec3) -> Vec3 {
        (place / self.scale).map(|it| if it.is_finite() { it } else { 0.0 })
    }
}
