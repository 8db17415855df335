use scene_core::Head;
use scene_core::prelude::*;

/// An input that stands for a share of something.
pub trait Share<T> {
    /// Its value, held between 0 and 1. A declared range binds only constants.
    fn share(&self, state: &State) -> ShadeResult<T>;
}

impl Share<f32> for Input<f32> {
    #[inline]
    fn share(&self, state: &State) -> ShadeResult<f32> {
        Ok(self.eval(state)?.clamp(0.0, 1.0))
    }
}

impl Share<Color> for Input<Color> {
    #[inline]
    fn share(&self, state: &State) -> ShadeResult<Color> {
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
pub fn typical(value: impl Fn(&State) -> ShadeResult<Color>) -> Color {
    const SIDE: u32 = 16;
    let at = |index: u32| {
        let uv = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let head = Head::new(uv.extend(0.5).into(), Vec3::Z, uv).with_guessing(true);
        State::detached(head, &value).unwrap_or(Color::WHITE)
    };
    let mean = (0..SIDE * SIDE).map(at).sum::<Color>() / (SIDE * SIDE) as f32;
    mean.map(|channel| channel.max(0.01))
}
