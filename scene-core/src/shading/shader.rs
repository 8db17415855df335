//! The `Shader` role.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glam::Vec3;

use super::conversion::ShaderOutput;
use super::failure::ShadeResult;
use super::state::State;
use crate::block::{BlockFactory, RoleClass, RoleClassEntry};
use crate::config::{AnyRole, RoleId};
use crate::math::Color;

/// Gives a number, a colour or a vector at each shading point.
///
/// ```
/// use scene_core::Head;
/// use scene_core::prelude::*;
///
/// /// Fades its input in along u.
/// #[derive(Configurable)]
/// #[block(name = "fade", role = Shader<Color>)]
/// struct Fade {
///     /// A colour, or any shader.
///     #[param(default = Color::WHITE)]
///     input: Input<Color>,
/// }
///
/// impl Shader<Color> for Fade {
///     fn eval(&self, state: &State) -> ShadeResult<Color> {
///         Ok(self.input.eval(state)? * state.uv().x)
///     }
/// }
///
/// let head = Head::new(Point::ORIGIN, Vec3::Z, Vec2::new(0.25, 0.0));
/// let color = State::detached(head, |state| Fade::with_defaults().eval(state))?;
/// assert_eq!(color, Color::grey(0.25));
/// # Ok::<(), Error>(())
/// ```
pub trait Shader<T: ShaderOutput>: Send + Sync {
    /// The value at `state`.
    fn eval(&self, state: &State) -> ShadeResult<T>;

    /// Whether it reads `state` itself. One that only passes it on to its inputs can say `false`,
    /// and is then folded into a constant whenever they are constant.
    fn varies(&self) -> bool {
        true
    }
}

inventory::submit!(class_entry::<f32>());
inventory::submit!(class_entry::<Color>());
inventory::submit!(class_entry::<Vec3>());

const fn class_entry<T: ShaderOutput>() -> RoleClassEntry {
    RoleClassEntry(RoleId::of::<dyn Shader<T>>, RoleClass::Shader(varies::<T>))
}

fn varies<T: ShaderOutput>(factory: &BlockFactory, object: &Arc<AnyRole>) -> bool {
    let shader = factory.cast::<dyn Shader<T>>(object);
    shader.is_some_and(|shader| catch_unwind(AssertUnwindSafe(|| shader.varies())).unwrap_or(true))
}
