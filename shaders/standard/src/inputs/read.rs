//! Ways of evaluating an input: clamped, blended, or averaged over a surface.

use scene_core::Head;
use scene_core::prelude::*;

/// An input that is a weight or a reflectance.
pub trait EvalClamped<T> {
    /// Its value, clamped to 0 to 1. A declared range limits only constants, not connected shaders.
    fn eval_clamped(&self, state: &State) -> ShadeResult<T>;
}

impl EvalClamped<f32> for Input<f32> {
    #[inline]
    fn eval_clamped(&self, state: &State) -> ShadeResult<f32> {
        Ok(self.eval(state)?.clamp(0.0, 1.0))
    }
}

impl EvalClamped<Color> for Input<Color> {
    #[inline]
    fn eval_clamped(&self, state: &State) -> ShadeResult<Color> {
        Ok(self.eval(state)?.map(|channel| channel.clamp(0.0, 1.0)))
    }
}

/// `from` at `amount` 0 and `to` at 1. At either end the other input is not evaluated.
#[inline]
pub fn blend(
    from: &Input<Color>,
    to: &Input<Color>,
    amount: f32,
    state: &State,
) -> ShadeResult<Color> {
    match amount {
        ..=0.0 => from.eval(state),
        1.0.. => to.eval(state),
        _ => Ok(from.eval(state)?.lerp(to.eval(state)?, amount)),
    }
}

/// A guess at the mean of `value` over a surface. It is never black, as the guess may miss a spot.
pub fn estimate_mean(value: impl Fn(&State) -> ShadeResult<Color>) -> Color {
    const SIDE: u32 = 16;
    let at = |index: u32| {
        let uv = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let head = Head::new(uv.extend(0.5).into(), Vec3::Z, uv).with_guessing(true);
        State::detached(head, &value).unwrap_or(Color::WHITE)
    };
    let mean = (0..SIDE * SIDE).map(at).sum::<Color>() / (SIDE * SIDE) as f32;
    mean.map(|channel| channel.max(0.01))
}
