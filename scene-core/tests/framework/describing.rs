use scene_core::prelude::*;
use scene_core::{Registrable, Source, describe};
use serde_json::{Value as Json, json};

use crate::support::*;

#[test]
fn json_holds_the_whole_table() {
    let listing: Json = serde_json::from_str(&describe::json([&Everything::factory()])).unwrap();
    let all = &listing["types"][0];
    assert_eq!(
        [&all["name"], &all["aa"], &all["version"]],
        [&json!("everything"), &json!(17), &json!(3)]
    );
    let power = &all["params"][0];
    assert_eq!(
        [&power["kind"], &power["default"], &power["max"]],
        [&json!("float"), &json!(1.0), &json!(100.0)]
    );
    assert_eq!(all["params"].as_array().unwrap().len(), Everything::params().len());
}

#[test]
fn the_schema_has_ranges_choices_groups_and_the_types_that_connect() {
    let schema: Json =
        serde_json::from_str(&describe::json_schema(&Registry::linked().unwrap())).unwrap();
    let all = &schema["definitions"]["type.everything"]["properties"];
    assert_eq!(
        all["power"]["anyOf"][0],
        json!({ "type": "number", "minimum": 0.0, "maximum": 100.0 })
    );
    let choices =
        all["filter"]["anyOf"].as_array().unwrap().iter().filter_map(|it| it["enum"][0].as_str());
    assert_eq!(Vec::from_iter(choices), ["nearest", "catmull_rom", "ewa"]);
    assert_eq!(all["shadow"]["properties"]["bias"]["default"], json!(0.25));
    assert_eq!(
        all["power"]["anyOf"][2]["allOf"][1]["properties"]["type"]["enum"],
        json!(["drift"])
    );
}

#[test]
fn the_preset_of_every_type_loads_with_the_defaults() {
    let registry = Registry::linked().unwrap();
    for factory in registry.factories() {
        let (scene, _) =
            Scene::parse(registry.clone(), &Source::new("preset.toml", describe::preset(factory)))
                .unwrap();
        for param in factory.params().iter() {
            assert_eq!(
                &value(&scene, &format!("{}_preset", factory.name()), param.name()),
                param.default_value()
            );
        }
    }
}

#[test]
fn spdl_has_each_parameter_with_its_type_and_range() {
    let spdl = describe::spdl(&Everything::factory());
    let power = spdl.split("Parameter ").find(|part| part.starts_with("\"power\" input")).unwrap();
    for line in ["type = scalar;", "value = 1.0;", "value maximum = 100;", "texturable = off;"] {
        assert!(power.contains(line), "{power}");
    }
    assert!(spdl.contains("\"version\" = 3;"));
}

#[test]
fn graphviz_keeps_names_as_text() {
    let dot =
        scene("[blocks.'a\"]; \\N &lt;']\ntype = 'link'\nnext = { type = 'link' }").to_graphviz();
    assert!(dot.contains(r#"b1 [label = "a\"]; \\N &amp;lt;\nlink"];"#), "{dot}");
    assert!(dot.contains(r#"b2 -> b1 [label = "next"];"#), "{dot}");
}
