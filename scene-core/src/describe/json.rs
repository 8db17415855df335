use serde_json::{Value as Json, json};

use crate::block::BlockFactory;
use crate::config::{Kind, Param, Value};
use crate::file::float_text;

/// The types' regist tables as JSON: an object whose `types` has an entry for each.
pub fn json<'a>(factories: impl IntoIterator<Item = &'a BlockFactory>) -> String {
    format!("{:#}", json!({ "types": factories.into_iter().map(factory_json).collect::<Json>() }))
}

fn factory_json(factory: &BlockFactory) -> Json {
    let id = factory.block_type();
    json!({
        "name": factory.name(),
        "category": id.category(),
        "aa": id.aa(),
        "bb": id.bb(),
        "version": factory.version(),
        "origin": factory.origin(),
        "roles": factory.roles().map(|role| role.to_string()).collect::<Json>(),
        "doc": factory.doc(),
        "params": factory.params().iter().map(param_json).collect::<Json>(),
    })
}

fn param_json(param: &Param) -> Json {
    json!({
        "name": param.name(),
        "aliases": param.aliases(),
        "kind": param.kind().to_string(),
        "choices": if let Kind::Choice(names) = param.kind() { json!(names) } else { Json::Null },
        "list": param.is_list(),
        "optional": param.is_optional(),
        "required": param.is_required(),
        "default": value_json(param.kind(), param.default_value()),
        "min": param.min(),
        "max": param.max(),
        "unit": param.unit(),
        "create": param.creates(),
        "doc": param.doc(),
    })
}

pub(super) fn value_json(kind: &Kind, value: &Value) -> Json {
    // By way of text, so that a float's 0.1 does not show as 0.10000000149.
    let float = |float: f32| json!(float_text(float).parse::<f64>().ok());
    let floats = |floats: &[f32]| floats.iter().copied().map(float).collect();
    match value {
        Value::Bool(switch) => json!(switch),
        Value::Int(int) => json!(int),
        Value::Float(wide) if *kind == Kind::Double => json!(wide),
        Value::Float(number) => float(*number as f32),
        Value::String(text) => json!(**text),
        Value::Path(path) => json!(path.to_string_lossy()),
        Value::Transform(transform) => floats(&transform.to_rows()),
        Value::Array(crate::AnyArray::Byte(bytes)) => json!(**bytes),
        Value::Array(crate::AnyArray::Index(indices)) => json!(**indices),
        Value::Array(array) => floats(array.as_floats().unwrap_or_default()),
        Value::List(elements) => elements.iter().map(|element| value_json(kind, element)).collect(),
        other => other.as_channels().map_or(Json::Null, |channels| floats(&channels)),
    }
}
