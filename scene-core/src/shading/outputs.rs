//! Several results from one evaluation.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use glam::Vec3;

use super::conversion::{Convert, ShaderOutput};
use super::failure::{FaultKind, ShadeError, ShadeResult};
use super::memo::MemoKey;
use super::state::State;
use crate::block::{FactoryBuilder, Instance, Ref};
use crate::config::{Configurable, InputKind, Kind, Params, Rows};
use crate::error::{Error, Result};
use crate::math::Color;

const MOST_OUTPUTS: usize = 16;
/// The memo's keys below this are those of a shader's own result.
const FIRST_KEY: u32 = 16;

/// Gives the fields of `T` as named outputs, which a scene connects as `"cells.distance"`.
///
/// `T` has the derive, and up to 16 fields of the types `f32`, [`Color`] and `Vec3`. However many
/// are connected, the block is evaluated once at a point. Its bare name connects to its
/// [`Shader`](super::Shader) role, if it has one, which is a call of its own.
///
/// ```
/// use scene_core::prelude::*;
///
/// #[derive(Configurable)]
/// struct Polar {
///     /// The distance from the middle.
///     radius: f32,
///     /// In radians.
///     angle: f32,
/// }
///
/// /// The texture coordinates about their middle.
/// #[derive(Configurable)]
/// #[block(name = "dial", outputs = Polar)]
/// struct Dial;
///
/// impl Outputs<Polar> for Dial {
///     fn outputs(&self, state: &State) -> ShadeResult<Polar> {
///         let offset = state.uv() - 0.5;
///         Ok(Polar { radius: offset.length(), angle: offset.to_angle() })
///     }
/// }
///
/// let mut scene = Scene::new(Registry::linked()?);
/// scene.add("dial", scene.registry().create("dial")?)?;
/// let paint = scene.add("paint", scene.registry().create("material")?)?;
/// scene.set(paint, "surface", "dial.radius")?;
/// # Ok::<(), Error>(())
/// ```
pub trait Outputs<T: Configurable> {
    /// All the outputs at `state`.
    fn outputs(&self, state: &State) -> ShadeResult<T>;
}

/// [`Outputs`] of any struct.
pub trait AnyOutputs: Send + Sync {
    /// Gives each output, in the order of the table.
    fn fill(&self, state: &State, values: &mut [Vec3]) -> ShadeResult<()>;
}

struct Typed<B, T>(Arc<B>, &'static Rows, PhantomData<fn() -> T>);

impl<B: Outputs<T> + Send + Sync, T: Configurable> AnyOutputs for Typed<B, T> {
    fn fill(&self, state: &State, values: &mut [Vec3]) -> ShadeResult<()> {
        let outputs = self.0.outputs(state)?;
        for (row, value) in values.iter_mut().enumerate() {
            *value = field_as_vec3(self.1.field(&outputs, row)).unwrap_or(Vec3::NAN);
        }
        Ok(())
    }
}

#[inline]
fn field_as_vec3(field: &dyn Any) -> Option<Vec3> {
    (field.downcast_ref().copied().map(f32::to_vec3))
        .or_else(|| field.downcast_ref().copied().map(Color::to_vec3))
        .or_else(|| field.downcast_ref().copied())
}

impl<B: Send + Sync + 'static> FactoryBuilder<B> {
    /// Declares the fields of `T` as its named outputs.
    pub fn with_outputs<T: Configurable>(self) -> Self
    where
        B: Outputs<T>,
    {
        let table = Rows::of::<T>();
        let erase = |block: Arc<B>| -> Arc<dyn AnyOutputs> {
            Arc::new(Typed(block, Rows::of::<T>(), PhantomData::<fn() -> T>))
        };
        self.with_flaw(check(table, &T::with_defaults()).err())
            .with_output_table(table.params().clone(), erase)
    }
}

fn check(table: &Rows, defaults: &dyn Any) -> Result<()> {
    table.check()?;
    if table.params().len() > MOST_OUTPUTS {
        return Err(Error::invalid(format!("it has more than {MOST_OUTPUTS} outputs")));
    }
    Error::all(table.params().iter().enumerate().filter_map(|(row, output)| {
        let is_plain =
            field_as_vec3(table.field(defaults, row)).is_some() && !output.name().contains('.');
        let message =
            || format!("its output `{}` must be an `f32`, a `Color` or a `Vec3`", output.name());
        (!is_plain).then(|| Error::invalid(message()))
    }))
}

/// A connection to one named output of a block.
#[derive(Clone, Debug)]
pub struct OutputPort {
    block: Ref<dyn AnyOutputs>,
    row: usize,
    kind: InputKind,
}

impl OutputPort {
    /// The output of `block` that is called `name`.
    pub fn connect(block: &Instance, name: &str) -> Result<Self> {
        let row = block.factory().output_row(name)?;
        let kind = match block.factory().outputs()[row].kind() {
            Kind::Float => InputKind::Float,
            Kind::Color => InputKind::Color,
            _ => InputKind::Vector,
        };
        let block = block.role().ok_or_else(|| Error::invalid("it has no outputs"))?;
        Ok(Self { block, row, kind })
    }

    /// The value at a shading point, converted as an [`Input`](super::Input) would.
    pub fn eval<T: ShaderOutput>(&self, state: &State) -> ShadeResult<T> {
        let value = self.eval_once(state)?;
        Ok(match self.kind {
            InputKind::Float => T::convert(f32::from_vec3(value)),
            InputKind::Color => T::convert(Color::from_vec3(value)),
            _ => T::convert(value),
        })
    }

    fn eval_once(&self, state: &State) -> ShadeResult<Vec3> {
        let block = self.block.instance();
        let memo = block.is_shared().then(|| state.host.memo()).flatten();
        let key = |row: usize| MemoKey {
            serial: block.serial(),
            overrides: state.head.overrides,
            output: FIRST_KEY + row as u32,
        };
        if let Some(remembered) = memo.and_then(|memo| memo.recall(key(self.row))) {
            return remembered.ok_or(ShadeError::REPORTED);
        }
        let (names, mut values) = (block.factory().outputs(), [Vec3::ZERO; MOST_OUTPUTS]);
        let values = &mut values[..names.len()];
        let filled = state.guard(block, || self.block.fill(state, values));
        let filled = filled.and_then(|()| check_finite(block, names, values, state));
        if let Some(memo) = memo {
            for (row, &value) in values.iter().enumerate() {
                memo.remember(key(row), filled.is_ok().then_some(value));
            }
        }
        filled.map(|()| values[self.row])
    }
}

fn check_finite(
    block: &Instance,
    names: &Params,
    values: &[Vec3],
    state: &State,
) -> ShadeResult<()> {
    let Some(row) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
    let message = format!("gave NaN or an infinite number for `{}`", names[row].name());
    Err(state.report(block, FaultKind::NotFinite, &message))
}
