//! Regist tables as JSON.

use serde_json::{Value as Json, json};

use crate::block::BlockFactory;
use crate::config::{Condition, Key, Kind, Param, TYPE_KEY, Value};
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
        "migrates": factory.migrates_from(0),
        "origin": factory.origin(),
        "roles": factory.roles().map(|role| role.to_string()).collect::<Json>(),
        "doc": factory.doc(),
        "params": factory.params().iter().map(param_json).collect::<Json>(),
        "outputs": outputs_json(factory),
        "passes": factory.passes(),
    })
}

/// The name, kind and help of each named output of a type.
pub(super) fn outputs_json(factory: &BlockFactory) -> Json {
    let describe = |output: &Param| json!({ "name": output.name(), "kind": output.kind().to_string(), "doc": output.doc() });
    factory.outputs().iter().map(describe).collect()
}

/// For a list, `kind`, `choices`, `variants` and `params` describe one element.
fn param_json(param: &Param) -> Json {
    let each = param.element().filter(|_| param.is_list()).unwrap_or(param);
    let of_variants = |describe: fn(&Param) -> Json| match each.variants() {
        [] => Json::Null,
        variants => variants.iter().map(describe).collect(),
    };
    json!({
        "name": param.name(),
        "aliases": param.aliases(),
        "kind": each.kind().to_string(),
        "choices": of_variants(|variant| variant.name().into()),
        "variants": of_variants(variant_json),
        "params": matches!(each.kind(), Kind::Struct(_)).then(|| fields_json(each)),
        "element": each.element().map(param_json),
        "list": param.is_list(),
        "length": if let Kind::List(_, length) = param.kind() { *length } else { None },
        "optional": param.is_optional(),
        "required": param.is_required(),
        "default": value_json(param, param.default_value()),
        "min": param.min(),
        "max": param.max(),
        "soft_min": param.soft_min(),
        "soft_max": param.soft_max(),
        "unit": param.unit(),
        "create": param.creates(),
        "label": param.label(),
        "group": param.group(),
        "hidden": param.is_hidden(),
        "condition": param.condition().map(condition_json),
        "check": param.has_check() || param.innermost().has_check(),
        "metadata": metadata_json(param),
        "doc": param.doc(),
    })
}

fn fields_json(owner: &Param) -> Json {
    owner.fields().iter().map(param_json).collect()
}

fn variant_json(variant: &Param) -> Json {
    json!({
        "name": variant.name(),
        "aliases": variant.aliases(),
        "label": variant.label(),
        "hidden": variant.is_hidden(),
        "metadata": metadata_json(variant),
        "doc": variant.doc(),
        "params": fields_json(variant),
    })
}

fn condition_json(condition: &Condition) -> Json {
    let alternatives = condition.alternatives().iter().map(|all| {
        Json::from_iter(all.iter().map(|it| {
            json!({ "param": it.param, "relation": it.relation.symbol(), "value": untyped_json(&it.value) })
        }))
    });
    json!({ "text": condition.to_string(), "any_of": Json::from_iter(alternatives) })
}

fn metadata_json(param: &Param) -> Json {
    param.metadata().iter().map(|(key, value)| (key, untyped_json(value))).collect()
}

fn untyped_json(value: &Value) -> Json {
    match value {
        Value::List(all) => all.iter().map(untyped_json).collect(),
        Value::Table(all) => all.iter().map(|(key, it)| (key, untyped_json(it))).collect(),
        other => leaf_json(&Kind::Double, other),
    }
}

/// A value in the shape that it has in a file.
pub(super) fn value_json(param: &Param, value: &Value) -> Json {
    let parts =
        param.parts(value).into_iter().map(|(key, param, part)| (key, value_json(param, part)));
    match value {
        Value::List(_) => parts.map(|(_, json)| json).collect(),
        Value::Table(_) => {
            let variant = value.variant().filter(|_| matches!(param.kind(), Kind::Choice(_)));
            let mut table = Json::from_iter(variant.map(|name| (TYPE_KEY, name)));
            for (key, json) in parts {
                let slot = match &key {
                    Key::Entry(name) => &mut table[&**name],
                    field => field
                        .to_string()
                        .split('.')
                        .fold(&mut table, |outer, name| &mut outer[name]),
                };
                *slot = json;
            }
            table
        }
        leaf => leaf_json(param.kind(), leaf),
    }
}

fn leaf_json(kind: &Kind, value: &Value) -> Json {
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
        other => other.as_channels().map_or(Json::Null, |channels| floats(&channels)),
    }
}
