//! `Input`, the field type of a constant or a connected shader.

use glam::{Vec2, Vec3};

use super::conversion::{InputValue, ShaderOutput};
use super::failure::{FaultKind, ShadeError, ShadeResult};
use super::head::{Head, RANDOM_INPUTS};
use super::memo::MemoKey;
use super::shader::Shader;
use super::state::State;
use crate::block::{Instance, Ref};
use crate::config::{DefaultFrom, Field, InputKind, Kind, Param, Value, mismatch};
use crate::error::Result;
use crate::math::Color;

/// A parameter that is a constant or any connected shader, evaluated only when asked for.
#[derive(Clone, Debug)]
pub struct Input<T>(Source<T>);

#[derive(Clone, Debug)]
enum Source<T> {
    Constant(T),
    Float(Ref<dyn Shader<f32>>),
    Color(Ref<dyn Shader<Color>>),
    Vector(Ref<dyn Shader<Vec3>>),
}

impl<T: InputValue> Input<T> {
    /// An input connected to `block`, if that is a shader. One that never varies becomes a constant.
    pub fn connect(block: &Instance) -> Option<Self> {
        let float = || block.role().map(Source::Float);
        let color = || block.role().map(Source::Color);
        let vector = || block.role().map(Source::Vector);
        // A shader that gives several types is asked for this input's own. Named outputs let a
        // scene choose.
        let own = match T::KIND {
            InputKind::Float | InputKind::Bool => float(),
            InputKind::Color => color(),
            InputKind::Vector | InputKind::Vector2 => vector(),
        };
        let input = Self(own.or_else(color).or_else(vector).or_else(float)?);
        // One that fails stays connected, so that the render names it.
        let folded = block
            .is_constant()
            .then(|| State::detached(Head::default(), |state| input.eval(state)));
        Some(folded.and_then(Result::ok).map_or(input, Self::from))
    }

    /// The value at a shading point. It is never NaN or infinite.
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<T> {
        match self.0 {
            Source::Constant(value) => Ok(value),
            _ => self.eval_connected(state),
        }
    }

    #[inline(never)]
    fn eval_connected(&self, state: &State) -> ShadeResult<T> {
        match &self.0 {
            Source::Constant(value) => Ok(*value),
            Source::Float(shader) => eval_once(shader, state).map(T::convert),
            Source::Color(shader) => eval_once(shader, state).map(T::convert),
            Source::Vector(shader) => eval_once(shader, state).map(T::convert),
        }
    }

    /// The value, if it is the same everywhere.
    #[inline]
    pub fn constant(&self) -> Option<T> {
        if let Source::Constant(value) = self.0 { Some(value) } else { None }
    }

    /// The connected shader, unless the input is constant.
    pub fn block(&self) -> Option<&Instance> {
        match &self.0 {
            Source::Constant(_) => None,
            Source::Float(shader) => Some(shader.instance()),
            Source::Color(shader) => Some(shader.instance()),
            Source::Vector(shader) => Some(shader.instance()),
        }
    }
}

#[inline]
fn eval_once<S: ShaderOutput>(shader: &Ref<dyn Shader<S>>, state: &State) -> ShadeResult<S> {
    let block = shader.instance();
    // Only shared shaders are memoised. A guess may run before the snapshot has marked which are
    // shared, so it memoises all.
    let Some(memo) = (block.is_shared() || state.is_guess()).then(|| state.host.memo()).flatten()
    else {
        return eval_guarded(shader, state);
    };
    if state.head.is_guess == RANDOM_INPUTS && S::KIND != InputKind::Vector {
        return Ok(S::from_vec3(Vec3::splat(3.0 * state.random().x - 1.0).saturate()));
    }
    let key =
        MemoKey { serial: block.serial(), overrides: state.head.overrides, output: S::KIND as u32 };
    if let Some(remembered) = memo.recall(key) {
        return remembered.map(S::from_vec3).ok_or(ShadeError::REPORTED);
    }
    let result = eval_guarded(shader, state);
    memo.remember(key, result.as_ref().ok().map(|value| value.to_vec3()));
    result
}

#[inline]
fn eval_guarded<S: ShaderOutput>(shader: &Ref<dyn Shader<S>>, state: &State) -> ShadeResult<S> {
    let value = state.guard(shader.instance(), || shader.eval(state))?;
    if state.head.is_watched != 0 {
        std::hint::cold_path();
        let numbers = value.to_vec3().to_array();
        let is_number = S::KIND == InputKind::Float;
        state.host.observe(if is_number { numbers[0].into() } else { numbers.into() });
    }
    if value.to_vec3().is_finite() {
        return Ok(value);
    }
    Err(state.report(shader.instance(), FaultKind::NotFinite, "gave NaN or an infinite number"))
}

impl<T: InputValue> From<T> for Input<T> {
    fn from(constant: T) -> Self {
        Self(Source::Constant(constant))
    }
}

impl<T: InputValue> Default for Input<T> {
    fn default() -> Self {
        Self::from(T::default())
    }
}

impl<T: InputValue> Field for Input<T> {
    fn initial() -> Self {
        Self::default()
    }

    fn describe(param: Param) -> Param {
        Param { kind: Kind::Input(T::KIND), ..T::describe(param) }
    }

    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Instance(block) => Self::connect(&block).ok_or_else(mismatch),
            constant => T::from_value(constant).map(Self::from),
        }
    }

    fn to_value(&self) -> Value {
        self.constant().map_or_else(|| self.block().cloned().into(), |constant| constant.to_value())
    }
}

macro_rules! constant_defaults {
    ($($Written:ty => $Output:ty),*) => {$(
        impl DefaultFrom<$Written> for Input<$Output> {
            fn default_from(written: $Written) -> Self {
                Self::from(<$Output>::default_from(written))
            }
        }
    )*};
}

constant_defaults!(f32 => f32, i16 => f32, f32 => Color, Color => Color, Vec3 => Vec3);
constant_defaults!(Vec2 => Vec2, bool => bool);
