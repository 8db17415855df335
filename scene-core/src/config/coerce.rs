//! Turns what a caller gives into the value that a parameter with no parts stores, or says why it cannot.

use std::path::Path;

use glam::{Quat, Vec2, Vec3};

use super::kind::Kind;
use super::param::Param;
use super::value::Value;
use crate::array::{AnyArray, Array, ElementKind};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Channels, Color, Point, Transform};

impl Param {
    pub(crate) fn accept_leaf(&self, value: Value) -> Result<Value> {
        let linked = match &value {
            Value::Block(block) => Some(block.factory()),
            Value::Instance(instance) => Some(instance.factory()),
            _ => None,
        };
        if let Some(factory) = linked {
            return self.check_connection(factory).map(|()| value);
        }
        match &value {
            Value::Link(_) if self.kind.is_connectable() || self.kind.is_animatable() => Ok(value),
            _ if self.takes_as_name(&value) => Ok(value),
            _ => self.accept_constant(value),
        }
    }

    /// Whether `value` would here be the name of a block.
    pub(super) fn takes_as_name(&self, value: &Value) -> bool {
        self.kind.is_connectable() && value.as_str().is_some_and(|name| !name.starts_with('#'))
    }

    fn accept_constant(&self, value: Value) -> Result<Value> {
        let converted = self.convert(&value)?.ok_or_else(|| self.wrong_type(&value))?;
        self.check_numbers(&converted)?;
        Ok(converted)
    }

    /// The value that a controller's `channels` stand for here.
    pub(crate) fn accept_channels(&self, channels: Channels) -> Result<Value> {
        let accepted = self.accept_constant(match (self.kind.constant(), &*channels) {
            (Kind::Bool, [number]) => Value::Bool(*number >= 0.5),
            (Kind::Int, [number]) if number.is_finite() => Value::Int(number.round() as i64),
            (_, [number]) => Value::from(*number),
            (_, several) => Value::from(several.to_vec()),
        });
        self.checked(accepted?)
    }

    /// `None` for the wrong type.
    fn convert(&self, value: &Value) -> Result<Option<Value>> {
        Ok(Some(match (self.kind.constant(), value) {
            (Kind::Bool, Value::Bool(_))
            | (Kind::Int, Value::Int(_))
            | (Kind::Double, Value::Float(_))
            | (Kind::String, Value::String(_))
            | (Kind::Path, Value::Path(_))
            | (Kind::Color, Value::Color(_))
            | (Kind::Vector2, Value::Vector2(_))
            | (Kind::Vector, Value::Vector(_))
            | (Kind::Point, Value::Point(_))
            | (Kind::Transform, Value::Transform(_)) => value.clone(),
            (Kind::Double, &Value::Int(int)) => Value::Float(self.exactly(int, int as f64)?),
            (Kind::Path, Value::String(text)) => Value::from(Path::new(&**text)),
            (Kind::Rotation, Value::Rotation(rotation)) => self.rotation(*rotation)?,
            (Kind::Color, Value::String(text)) => return Ok(Color::from_hex(text).map(Value::from)),
            (Kind::Channels, Value::String(text)) => {
                return Ok(
                    Color::from_hex(text).map(|color| Value::Channels(color.to_array().into()))
                );
            }
            (Kind::Channels, typed) if typed.as_channels().is_some() => typed.as_channels().into(),
            (Kind::Array(element), Value::Array(array)) if array.kind() == *element => {
                value.clone()
            }
            (Kind::Array(element), Value::List(elements)) => return self.array(*element, elements),
            (_, Value::Int(_) | Value::Float(_)) => return self.one_number(value),
            (_, Value::List(elements)) => return self.several_numbers(elements),
            _ => return Ok(None),
        }))
    }

    fn one_number(&self, value: &Value) -> Result<Option<Value>> {
        let make: fn(f32) -> Value = match self.kind.constant() {
            Kind::Float => Value::from,
            Kind::Color => |number| Color::grey(number).into(),
            Kind::Channels => |number| Channels::from(number).into(),
            Kind::Vector if self.is_uniform => |number| Vec3::splat(number).into(),
            Kind::Vector2 if self.is_uniform => |number| Vec2::splat(number).into(),
            _ => return Ok(None),
        };
        Ok(self.float(value)?.map(make))
    }

    fn several_numbers(&self, elements: &[Value]) -> Result<Option<Value>> {
        let Some(floats) = self.floats(elements.iter())? else { return Ok(None) };
        Ok(match (self.kind.constant(), &*floats) {
            (Kind::Vector2, &[x, y]) => Some(Vec2::new(x, y).into()),
            (Kind::Color, &[r, g, b]) => Some(Color::new(r, g, b).into()),
            (Kind::Vector, &[x, y, z]) => Some(Vec3::new(x, y, z).into()),
            (Kind::Point, &[x, y, z]) => Some(Point::new(x, y, z).into()),
            (Kind::Rotation, &[x, y, z, w]) => Some(self.rotation(Quat::from_xyzw(x, y, z, w))?),
            (Kind::Channels, floats) => Channels::new(floats).map(Value::from),
            (Kind::Transform, floats) => {
                floats.try_into().ok().and_then(Transform::from_rows).map(Value::from)
            }
            _ => None,
        })
    }

    /// Reads a flat list of numbers, or a list with one inner list for each element.
    fn array(&self, element: ElementKind, elements: &[Value]) -> Result<Option<Value>> {
        fn ints<T: TryFrom<i64>>(elements: &[Value]) -> Option<Array<T>> {
            let int = |value: &Value| {
                if let Value::Int(int) = *value { int.try_into().ok() } else { None }
            };
            elements.iter().flat_map(Value::elements).map(int).collect()
        }
        let array = match element {
            ElementKind::Byte => ints::<u8>(elements).map(AnyArray::from),
            ElementKind::Index => ints::<u32>(elements).map(AnyArray::from),
            _ => {
                let width = element.size() / size_of::<f32>();
                let is_flat = all_numbers(elements);
                let is_grouped = elements.iter().all(|group| group.elements().len() == width);
                let floats = self.floats(elements.iter().flat_map(Value::elements))?;
                floats
                    .filter(|_| is_flat || is_grouped)
                    .and_then(|floats| AnyArray::from_bytes(element, bytemuck::cast_slice(&floats)))
            }
        };
        Ok(array.map(Value::Array))
    }

    fn floats<'a>(&self, values: impl Iterator<Item = &'a Value>) -> Result<Option<Vec<f32>>> {
        values.map(|value| self.float(value)).collect()
    }

    fn float(&self, value: &Value) -> Result<Option<f32>> {
        match *value {
            Value::Int(int) => {
                self.exactly(int, f64::from(int as f32)).map(|exact| Some(exact as f32))
            }
            Value::Float(wide) if wide.is_finite() && (wide as f32).is_infinite() => {
                Err(out_of_range(format!("{wide:e} does not fit a 32-bit float")))
            }
            Value::Float(wide) => Ok(Some(wide as f32)),
            _ => Ok(None),
        }
    }

    fn exactly(&self, int: i64, rounded: f64) -> Result<f64> {
        if rounded as i128 == i128::from(int) {
            return Ok(rounded);
        }
        let error = out_of_range(format!("the int {int} has no exact float"));
        Err(error.with_help(format!("write `{int}.0` if it may be rounded")))
    }

    fn rotation(&self, rotation: Quat) -> Result<Value> {
        // Normalising again would change the last bits on each save and load.
        let length = rotation.length();
        if (length - 1.0).abs() < 1e-6 {
            Ok(rotation.into())
        } else if length.is_normal() {
            Ok((rotation / length).into())
        } else {
            Err(out_of_range("expected a quaternion of finite length above zero".into()))
        }
    }

    fn check_numbers(&self, value: &Value) -> Result<()> {
        // A bound is rounded as the value was, so that the bound itself is allowed.
        let round = |bound: Option<f64>| bound.map(|bound| bound as f32);
        let check_floats = |floats: &[f32]| {
            floats.iter().try_for_each(|&float| self.check(float, round(self.min), round(self.max)))
        };
        match value {
            &Value::Int(int) => {
                self.check(int as f64, self.min, self.max)?;
                let (least, most) = self.int_range;
                if (least..=most).contains(&int) {
                    return Ok(());
                }
                Err(out_of_range(format!("expected {least} to {most}, found {int}")))
            }
            &Value::Float(wide) if self.kind == Kind::Double => {
                self.check(wide, self.min, self.max)
            }
            &Value::Float(float) => check_floats(&[float as f32]),
            Value::Transform(transform) => check_floats(&transform.to_rows()),
            Value::Array(AnyArray::Index(indices)) if self.min.or(self.max).is_some() => indices
                .iter()
                .try_for_each(|&index| self.check(f64::from(index), self.min, self.max)),
            Value::Array(array) => check_floats(array.as_floats().unwrap_or_default()),
            other => other.as_channels().map_or(Ok(()), |channels| check_floats(&channels)),
        }
    }

    #[inline]
    fn check<N>(&self, number: N, min: Option<N>, max: Option<N>) -> Result<()>
    where
        N: Copy + PartialOrd + Into<f64> + std::fmt::Display,
    {
        let is_finite = number.into().is_finite();
        if is_finite && min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max) {
            return Ok(());
        }
        let expected = match (min, max) {
            (Some(min), Some(max)) if is_finite => format!("{min} to {max}"),
            (Some(min), None) if is_finite => format!("at least {min}"),
            (None, Some(max)) if is_finite => format!("at most {max}"),
            _ => "a finite number".to_owned(),
        };
        Err(out_of_range(format!("expected {expected}, found {number}")))
    }

    pub(super) fn wrong_type(&self, found: &Value) -> Error {
        let (expected, mut described) = (self.kind.expectation(), found.description());
        let is_odd = |it: &&Value| it.as_number().is_none() && !matches!(it, Value::List(_));
        // A list of the right length would otherwise seem to be refused for no reason.
        if let Value::List(elements) = found
            && let Some(odd) = elements.iter().find(is_odd)
        {
            described += &format!(" with {} in it", odd.description());
        }
        Error::new(ErrorKind::WrongType, format!("expected {expected}, found {described}"))
    }
}

fn out_of_range(message: String) -> Error {
    Error::new(ErrorKind::OutOfRange, message)
}

pub(super) fn all_numbers(elements: &[Value]) -> bool {
    elements.iter().all(|element| element.as_number().is_some())
}
