//! Constants as TOML text that reads back to the same bits.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::array::AnyArray;
use crate::config::{Key, Kind, Param, TYPE_KEY, Value};
use crate::error::Result;

const LINE_WIDTH: usize = 88;

pub(crate) fn key_text(key: &str) -> String {
    key.to_toml_key()
}

/// The name of a parameter as a key, which is dotted for that of a nested struct.
pub(crate) fn name_text(param: &Param) -> String {
    param.name().split('.').map(key_text).collect::<Vec<_>>().join(".")
}

pub(super) fn string_text(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

pub(crate) fn float_text(float: f32) -> String {
    // Numbers are read as `f64` and then narrowed. For a few floats that double rounding changes
    // the shortest text's value, so those are written in full.
    let short = format!("{float:?}");
    let survives = short.parse().is_ok_and(|wide: f64| wide as f32 == float);
    if survives { short } else { format!("{:?}", f64::from(float)) }
}

pub(super) fn list_text(elements: impl IntoIterator<Item = String>) -> String {
    let elements: Vec<_> = elements.into_iter().collect();
    let line = elements.join(", ");
    let has_structure = elements.iter().any(|element| element.starts_with(['{', '"']));
    if line.len() > LINE_WIDTH && has_structure {
        format!("[\n    {},\n]", elements.join(",\n    "))
    } else {
        format!("[{line}]")
    }
}

fn floats_text(floats: &[f32]) -> String {
    list_text(floats.iter().copied().map(float_text))
}

/// A value of any shape. `leaf_text` writes the parts that have none of their own.
pub(super) fn value_text(
    param: &Param,
    value: &Value,
    leaf_text: &mut dyn FnMut(&Param, &Value) -> Result<String>,
) -> Result<String> {
    if !matches!(value, Value::List(_) | Value::Table(_)) {
        return leaf_text(param, value);
    }
    let variant =
        value.variant().filter(|_| matches!(param.kind(), Kind::Choice(_))).map(string_text);
    let mut parts = Vec::from_iter(variant.iter().map(|name| format!("{TYPE_KEY} = {name}")));
    for (key, part_param, part) in param.parts(value) {
        let text = value_text(part_param, part, leaf_text)?;
        parts.push(match key {
            Key::Index(_) => text,
            // In quotes, it cannot be taken for `{ none = true }`.
            Key::Field(name) | Key::Entry(name) if name == "none" => format!("\"none\" = {text}"),
            Key::Field(_) => format!("{} = {text}", name_text(part_param)),
            Key::Entry(name) => format!("{} = {text}", key_text(&name)),
        });
    }
    Ok(match (value, variant) {
        (Value::List(_), _) => list_text(parts),
        (_, Some(name)) if parts.len() == 1 => name,
        _ if parts.is_empty() => "{}".into(),
        _ => format!("{{ {} }}", parts.join(", ")),
    })
}

/// A value that refers to nothing else. A path is written as it is.
#[cfg(feature = "describe")]
pub(crate) fn constant_text(param: &Param, value: &Value) -> String {
    value_text(param, value, &mut |param, leaf| Ok(scalar_text(param.kind(), leaf)))
        .unwrap_or_default()
}

/// A constant that has no parts.
pub(super) fn scalar_text(kind: &Kind, value: &Value) -> String {
    match value {
        Value::Bool(switch) => switch.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Float(wide) if *kind == Kind::Double => format!("{wide:?}"),
        Value::Float(float) => float_text(*float as f32),
        Value::String(text) => string_text(text),
        Value::Path(path) => string_text(&path.to_string_lossy()),
        Value::Channels(channels) if channels.len() == 1 => float_text(channels[0]),
        Value::Transform(transform) => floats_text(&transform.to_rows()),
        Value::Array(AnyArray::Byte(bytes)) => list_text(bytes.iter().map(u8::to_string)),
        Value::Array(AnyArray::Index(indices)) => list_text(indices.iter().map(u32::to_string)),
        Value::Array(AnyArray::Float(floats)) => floats_text(floats),
        Value::Array(array) => {
            let width = array.kind().size() / size_of::<f32>();
            list_text(array.as_floats().unwrap_or_default().chunks(width).map(floats_text))
        }
        other => other
            .as_channels()
            .map_or_else(|| "{ none = true }".into(), |channels| floats_text(&channels)),
    }
}
