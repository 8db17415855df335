//! The `normal` socket that many nodes have.

use scene_core::prelude::*;

/// The `normal` parameter.
#[derive(Configurable)]
pub struct Normal {
    /// The normal in world space. Zero means the surface's own.
    normal: Input<Vec3>,
}

impl Normal {
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Self::of(&self.normal, state)
    }

    #[inline]
    pub fn of(input: &Input<Vec3>, state: &State) -> ShadeResult<Vec3> {
        let given = input.eval(state)?;
        Ok(if given == Vec3::ZERO { state.normal() } else { given.normalize_or(state.normal()) })
    }

    pub fn is_own(&self) -> bool {
        self.normal.constant() == Some(Vec3::ZERO)
    }
}
