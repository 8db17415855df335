//! What the page gives for a parameter.

use std::path::Path;

use scene_core::{Error, ErrorKind, Kind, NamedOutput, Result, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::document::{Address, Document, Draft};
use crate::paths::{folder_of, typed_path};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Constant(Json),
    /// The number at `index` of a colour, a vector or a matrix. The rest of `numbers` count only
    /// where there is no value yet, since the page may not have heard of the latest.
    Part {
        index: usize,
        numbers: Vec<Json>,
    },
    /// The name of a block, or `BLOCK.OUTPUT`.
    Block(String),
    /// The type of a new, unnamed block.
    New(String),
    /// A struct, a map, a list or an enum as its type starts.
    Fresh,
}

impl Input {
    /// The value for the parameter at `at`, or for a new element of it if it `is_pushed`.
    pub fn into_draft(self, document: &Document, at: &Address, is_pushed: bool) -> Result<Draft> {
        let hop = at.last_hop(document.scene())?;
        let param = hop.end().element().filter(|_| is_pushed).unwrap_or(hop.end());
        let (kind, folder) = (param.innermost().kind(), &folder_of(document.file_of(at)));
        Ok(match self {
            Self::Constant(json) => Draft::Constant(constant(&json, kind, folder)?),
            Self::Part { index, mut numbers } => {
                let present = numbers_of(&at.value(document.scene())?);
                for (place, (number, present)) in numbers.iter_mut().zip(present).enumerate() {
                    if place != index {
                        *number = present.into();
                    }
                }
                Draft::Constant(constant(&numbers.into(), kind, folder)?)
            }
            Self::Fresh => Draft::Constant(match (param.kind(), param.default_value()) {
                (Kind::Struct(_) | Kind::Map(_), Value::None) if !is_pushed => Value::table([]),
                (_, default) => default.clone(),
            }),
            Self::Block(name) => {
                let find = |name: &str| document.scene().has_name(name).then(|| name.to_owned());
                match NamedOutput::split(&name, find) {
                    Some((block, output)) => Draft::output(&block, output),
                    None => Draft::Named(name),
                }
            }
            Self::New(type_name) => Draft::new_block(type_name, Vec::new()),
        })
    }
}

fn numbers_of(value: &Value) -> Vec<f64> {
    let floats = match value {
        Value::Transform(transform) => transform.to_rows().to_vec(),
        other => other.as_channels().map(|channels| channels.to_vec()).unwrap_or_default(),
    };
    floats.into_iter().map(f64::from).collect()
}

fn constant(json: &Json, kind: &Kind, folder: &Path) -> Result<Value> {
    Ok(match json {
        Json::Null => Value::None,
        Json::Bool(switch) => Value::Bool(*switch),
        // JSON does not tell 1 from 1.0.
        Json::Number(number) => match number.as_i64().filter(|_| *kind == Kind::Int) {
            Some(int) => Value::Int(int),
            None => number.as_f64().into(),
        },
        Json::String(text) => match kind.constant() {
            Kind::Path => typed_path(text, folder).into(),
            Kind::String | Kind::Choice(_) => text.into(),
            Kind::Color | Kind::Channels if text.starts_with('#') => text.into(),
            // The scene would take it for the name of a block.
            _ => {
                let message = format!("expected a number, found {text:?}");
                return Err(Error::new(ErrorKind::WrongType, message));
            }
        },
        Json::Array(elements) => Value::List(
            elements.iter().map(|json| constant(json, kind, folder)).collect::<Result<_>>()?,
        ),
        Json::Object(_) => {
            return Err(Error::new(ErrorKind::WrongType, "expected a constant, found a table"));
        }
    })
}
