//! What the page gives for a parameter.

use std::path::Path;

use scene_core::{Error, ErrorKind, Kind, Result, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::document::Draft;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Constant(Json),
    /// The name of a block.
    Block(String),
    /// The type of a new, unnamed block.
    New(String),
}

impl Input {
    /// A path is relative to `folder`.
    pub fn into_draft(self, kind: &Kind, folder: &Path) -> Result<Draft> {
        Ok(match self {
            Self::Constant(json) => Draft::Constant(constant(&json, kind, folder)?),
            Self::Block(name) => Draft::Named(name),
            Self::New(type_name) => Draft::new_block(type_name),
        })
    }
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
        // File managers put quotes around a path that is copied.
        Json::String(text) if *kind == Kind::Path => match text.trim().trim_matches('"') {
            "" => Path::new("").into(),
            path => folder.join(path.replace('\\', "/")).into(),
        },
        Json::String(text) => text.into(),
        Json::Array(elements) => Value::List(
            elements.iter().map(|json| constant(json, kind, folder)).collect::<Result<_>>()?,
        ),
        Json::Object(_) => {
            return Err(Error::new(ErrorKind::WrongType, "expected a constant, found a table"));
        }
    })
}
