use serde_json::{Map, Value as Json, json};

use super::json::value_json;
use crate::block::{BlockFactory, Registry};
use crate::config::{Kind, Param, Value};
use crate::file::FORMAT;

/// A JSON Schema (draft 7) of scene files with these types, for editors to complete and check them.
pub fn json_schema(registry: &Registry) -> String {
    let mut registry = registry.clone();
    crate::blocks::complete(&mut registry);
    let mut definitions: Map<_, _> = registry
        .factories()
        .map(|factory| (format!("type.{}", factory.name()), block(factory, &registry)))
        .collect();
    let by_type = registry.factories().map(|factory| {
        let is_this =
            json!({ "properties": { "type": { "const": factory.name() } }, "required": ["type"] });
        json!({ "if": is_this, "then": reference(&format!("type.{}", factory.name())) })
    });
    let any_block = json!({
        "type": "object",
        "required": ["type"],
        "properties": { "type": { "enum": registry.factories().map(BlockFactory::name).collect::<Json>() } },
        "allOf": by_type.collect::<Json>(),
    });
    definitions.insert("block".into(), any_block);
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Raymason scene",
        "type": "object",
        "required": ["format"],
        "additionalProperties": false,
        "properties": {
            "format": { "type": "integer", "minimum": 1, "maximum": FORMAT },
            "include": { "type": ["string", "array"], "items": { "type": "string" } },
            "types": { "type": "object" },
            "settings": reference("type.settings"),
            "blocks": { "type": "object", "additionalProperties": reference("block") },
        },
        "definitions": definitions,
    });
    format!("{schema:#}")
}

fn reference(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn block(factory: &BlockFactory, registry: &Registry) -> Json {
    let closed = || json!({ "type": "object", "additionalProperties": false, "properties": {} });
    let mut schema = closed();
    schema["description"] = json!(factory.doc());
    schema["properties"]["type"] = json!({ "const": factory.name() });
    for param in factory.params().iter() {
        for name in param.names() {
            let slot = name.split('.').fold(&mut schema, |group, key| {
                if group.is_null() {
                    *group = closed();
                }
                &mut group["properties"][key]
            });
            *slot = whole(param, registry);
        }
    }
    schema
}

fn whole(param: &Param, registry: &Registry) -> Json {
    let mut forms = element_forms(param, registry);
    if param.is_list() {
        forms = vec![json!({ "type": "array", "items": { "anyOf": forms } })];
    }
    let mut schema = json!({ "description": param.doc() });
    if *param.default_value() != Value::None {
        schema["default"] = value_json(param.kind(), param.default_value());
        forms.extend(param.is_optional().then(|| json!({ "const": { "none": true } })));
    }
    schema["anyOf"] = json!(forms);
    schema
}

fn element_forms(param: &Param, registry: &Registry) -> Vec<Json> {
    let mut forms = constant_forms(param);
    if param.kind().is_connectable() || param.kind().is_animatable() {
        let types: Json = registry
            .factories()
            .filter(|factory| param.connects_to(factory))
            .map(BlockFactory::name)
            .collect();
        forms.push(
            json!({ "type": "string", "pattern": "^[^#]", "description": "The name of a block." }),
        );
        forms.push(json!({ "allOf": [reference("block"), { "properties": { "type": { "enum": types } } }] }));
    }
    if let Some(created) = param.creates().and_then(|name| registry.factory(name).ok()) {
        forms.push(reference(&format!("type.{}", created.name())));
        if let [only] = &created.params()[..]
            && only.is_list()
        {
            forms.push(whole(only, registry));
        }
    }
    forms
}

fn constant_forms(param: &Param) -> Vec<Json> {
    let ranged = |type_name: &str| {
        let bounds = [("minimum", param.min()), ("maximum", param.max())];
        let bounds = bounds.into_iter().filter_map(|(key, bound)| Some((key, json!(bound?))));
        Json::from_iter(bounds.chain([("type", json!(type_name))]))
    };
    let numbers = |least: u32, most: u32| json!({ "type": "array", "items": ranged("number"), "minItems": least, "maxItems": most });
    let hex = json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" });
    let mut forms = match param.kind().constant() {
        Kind::Bool => vec![json!({ "type": "boolean" })],
        Kind::Int => vec![ranged("integer")],
        Kind::Float | Kind::Double => vec![ranged("number")],
        Kind::String | Kind::Path => vec![json!({ "type": "string" })],
        Kind::Color => vec![numbers(3, 3), ranged("number"), hex],
        Kind::Vector2 => vec![numbers(2, 2)],
        Kind::Vector | Kind::Point => vec![numbers(3, 3)],
        Kind::Rotation => vec![numbers(4, 4)],
        Kind::Channels => vec![numbers(1, 4), ranged("number"), hex],
        Kind::Transform => vec![numbers(16, 16), reference("type.transform")],
        Kind::Choice(names) => vec![json!({ "enum": names })],
        Kind::Array(_) => vec![
            json!({ "type": "array" }),
            json!({ "type": "object", "required": ["file", "offset", "count"] }),
        ],
        Kind::Input(_) | Kind::SurfacePort | Kind::Ref(_) => Vec::new(),
    };
    forms.extend(param.is_uniform().then(|| ranged("number")));
    forms
}
