//! The JSON Schema of scene files.

use serde_json::{Map, Value as Json, json};

use super::json::{outputs_json, value_json};
use crate::block::{BlockFactory, Registry};
use crate::config::{Kind, Param, Params, Value};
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
    let mut schema = table(factory.doc(), factory.params(), registry);
    schema["properties"]["type"] = json!({ "const": factory.name() });
    if !factory.outputs().is_empty() {
        let names = Vec::from_iter(factory.outputs().iter().map(Param::name)).join(", ");
        schema["description"] = format!("{}\n\nOutputs: {names}.", factory.doc()).into();
        schema["x-outputs"] = outputs_json(factory);
    }
    schema
}

fn table(doc: &str, fields: &Params, registry: &Registry) -> Json {
    let closed = || json!({ "type": "object", "additionalProperties": false, "properties": {} });
    let mut schema = closed();
    schema["description"] = json!(doc);
    for param in fields.iter() {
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
    let mut schema = json!({ "title": param.label(), "description": param.doc(), "anyOf": forms(param, registry) });
    if *param.default_value() != Value::None {
        schema["default"] = value_json(param, param.default_value());
    }
    schema
}

/// A schema for each way to write the parameter.
fn forms(param: &Param, registry: &Registry) -> Vec<Json> {
    let of_each = |element| json!({ "anyOf": forms(element, registry) });
    let mut forms = match param.kind() {
        Kind::List(element, None) => vec![json!({ "type": "array", "items": of_each(element) })],
        Kind::List(element, Some(length)) => {
            vec![
                json!({ "type": "array", "items": of_each(element), "minItems": length, "maxItems": length }),
            ]
        }
        Kind::Map(element) => {
            vec![json!({ "type": "object", "additionalProperties": of_each(element) })]
        }
        Kind::Struct(fields) => vec![table(param.doc(), fields, registry)],
        Kind::Choice(variants) => {
            variants.iter().flat_map(|variant| variant_forms(variant, registry)).collect()
        }
        _ => leaf_forms(param, registry),
    };
    forms.extend(param.is_optional().then(|| json!({ "const": { "none": true } })));
    forms
}

fn variant_forms(variant: &Param, registry: &Registry) -> [Json; 2] {
    let name = json!({ "enum": Json::from_iter(variant.names()), "description": variant.doc() });
    let mut with_fields = table(variant.doc(), variant.fields(), registry);
    (with_fields["properties"]["type"], with_fields["required"]) = (name.clone(), json!(["type"]));
    [name, with_fields]
}

fn leaf_forms(param: &Param, registry: &Registry) -> Vec<Json> {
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
    forms.extend(registry.implied_type(param).map(|implied| reference(&format!("type.{implied}"))));
    forms.extend(registry.implied_list(param).map(|list| whole(list, registry)));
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
        Kind::Array(_) => vec![
            json!({ "type": "array" }),
            json!({ "type": "object", "required": ["file", "offset", "count"] }),
        ],
        _ => Vec::new(),
    };
    forms.extend(param.is_uniform().then(|| ranged("number")));
    forms
}
