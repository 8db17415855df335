//! Lets figment, config-rs and other users of serde fill a struct through its regist table.
//!
//! They then get its defaults, ranges, checks, aliases and suggestions. `#[configurable(serde)]`
//! implements `Deserialize` and `Serialize` with these two functions, which also suit
//! `#[serde(with = "scene_core::serde")]` on a field.
//!
//! The format must describe itself, as JSON, TOML and YAML do. Since environment variables have no
//! types, a string may stand for a number or a switch, and a whole number or a switch for a string.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_core::ser::{self, Serialize, SerializeMap, Serializer};

use super::accept::Validator;
use super::configurable::Configurable;
use super::kind::Kind;
use super::param::Param;
use super::params::{Found, join};
use super::rows::Rows;
use super::value::{TYPE_KEY, Value};
use crate::array::AnyArray;
use crate::error::Error;

/// The defaults, with what `deserializer` sets. [`init`](Configurable::init) is still to be called.
pub fn deserialize<'de, T: Configurable, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let (rows, mut made) = (Rows::of::<T>(), T::with_defaults());
    rows.check().map_err(refusal)?;
    deserializer.deserialize_map(Group {
        rows,
        owner: &mut made,
        name: "",
        given: &mut Vec::new(),
    })?;
    Ok(made)
}

/// Writes each parameter, except those whose value and default are both `None`.
pub fn serialize<T: Configurable, S: Serializer>(
    configured: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let rows = Rows::of::<T>();
    Typed(&rows.head, &Value::Table(rows.head.struct_value(rows.values(configured))))
        .serialize(serializer)
}

/// In one line, since the caller adds where the value came from.
fn refusal<E: de::Error>(error: Error) -> E {
    E::custom(error.to_string().replace("\n  help: ", "; "))
}

/// The whole struct, or one that is nested in it.
struct Group<'a> {
    rows: &'a Rows,
    owner: &'a mut dyn Any,
    name: &'a str,
    given: &'a mut Vec<usize>,
}

impl<'de> Visitor<'de> for Group<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let name = &join(self.name, &key);
            map.next_value_seed(Group { name, owner: self.owner, given: self.given, ..self })?;
        }
        Ok(())
    }
}

/// Reads the value of the key `name`. Refusing it here lets figment and the like say which source
/// it came from.
impl<'de> DeserializeSeed<'de> for Group<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let params = self.rows.params();
        let Found::Row(row) = params.find(self.name, true).map_err(refusal)? else {
            return deserializer.deserialize_map(self);
        };
        let (param, validator) =
            (&params[row], Validator { is_lenient: true, ..Validator::STRICT });
        params.note_given(self.given, row, self.name).map_err(refusal)?;
        let value = validator
            .accept(param, param.name(), Untyped.deserialize(deserializer)?)
            .map_err(refusal)?;
        self.rows.store(self.owner, vec![(row, value)]).map_err(refusal)
    }
}

/// Reads any self-describing value, with no parameter to give it a type.
struct Untyped;

impl<'de> DeserializeSeed<'de> for Untyped {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_plain {
    ($($method:ident: $Type:ty),*) => {$(
        fn $method<E>(self, value: $Type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Untyped {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number, a switch, a string, a list or a table")
    }

    visit_plain!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| sequence.next_element_seed(Self).transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some(key) = map.next_key()? {
            entries.insert(key, map.next_value_seed(Self)?);
        }
        Ok(Value::Table(entries))
    }
}

struct Typed<'a>(&'a Param, &'a Value);

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(param, value) = *self;
        let parts = param.parts(value);
        match value {
            Value::None => out.serialize_none(),
            Value::Bool(switch) => switch.serialize(out),
            Value::Int(int) => int.serialize(out),
            Value::Float(wide) if param.kind == Kind::Double => wide.serialize(out),
            Value::Float(float) => (*float as f32).serialize(out),
            Value::String(text) => out.serialize_str(text),
            Value::Path(path) => (**path).serialize(out),
            Value::Transform(transform) => out.collect_seq(transform.to_rows()),
            Value::Array(AnyArray::Byte(bytes)) => out.collect_seq(bytes.iter()),
            Value::Array(AnyArray::Index(indices)) => out.collect_seq(indices.iter()),
            Value::Array(array) => out.collect_seq(array.as_floats().unwrap_or_default()),
            Value::List(_) => {
                out.collect_seq(parts.iter().map(|(_, param, part)| Typed(param, part)))
            }
            Value::Table(entries) => match param.element() {
                Some(element) => {
                    out.collect_map(entries.iter().map(|(key, it)| (key, Typed(element, it))))
                }
                None => {
                    let fields =
                        parts.iter().map(|(_, field, part)| (field.name(), Typed(field, part)));
                    Fields { variant: value.variant(), fields: fields.collect() }.serialize(out)
                }
            },
            other => match other.as_channels() {
                Some(channels) => out.collect_seq(channels.iter()),
                None => {
                    Err(ser::Error::custom(format!("`{}` is connected to a block", param.name())))
                }
            },
        }
    }
}

/// The fields of a struct or a variant. Dotted names are regrouped into nested tables.
struct Fields<'a> {
    variant: Option<&'a str>,
    fields: Vec<(&'a str, Typed<'a>)>,
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        self.variant.iter().try_for_each(|variant| map.serialize_entry(TYPE_KEY, variant))?;
        let outer = |name: &'_ str| name.split_once('.').map(|(outer, _)| outer.len());
        for run in
            self.fields.chunk_by(|a, b| outer(a.0).is_some_and(|end| b.0.starts_with(&a.0[..=end])))
        {
            let (name, first) = &run[0];
            let Some(end) = outer(name) else {
                map.serialize_entry(name, first)?;
                continue;
            };
            let fields =
                run.iter().map(|(name, it)| (&name[end + 1..], Typed(it.0, it.1))).collect();
            map.serialize_entry(&name[..end], &Fields { variant: None, fields })?;
        }
        map.end()
    }
}
