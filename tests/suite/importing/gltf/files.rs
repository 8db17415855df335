//! Containers, URIs, extensions and faults.

use importers::Options;
use serde_json::{Value, json};

use super::{Model, unlit};
use crate::importing::common::*;

#[test]
fn a_buffer_is_found_in_every_form() {
    let (folder, model) = (Folder::new(), Model::square());
    let expected = triangles(&mut model.open());
    folder.write("Data/my café.bin", &model.buffer);
    folder.write("100%25.bin", &model.buffer);
    let escaped = String::from_iter(model.buffer.iter().map(|byte| format!("%{byte:02x}")));
    let uris = [
        "Data/my café.bin",
        "Data/my%20caf%C3%A9.bin",
        r"data\MY CAFÉ.BIN",
        "100%25.bin",
        &format!("data:,{escaped}"),
    ];
    for text in uris
        .map(|uri| model.text(uri).into_bytes())
        .into_iter()
        .chain(resaved(&model.text(uris[0])))
    {
        assert_eq!(triangles(&mut folder.open("a.gltf", text)), expected);
    }
    assert_eq!(triangles(&mut folder.open("misnamed.gltf", model.glb())), expected);
}

#[test]
fn base64_needs_no_padding() {
    let mut model = Model::square();
    let view = model.add("bufferViews", json!({"buffer": 1, "byteLength": 4}));
    model.json["accessors"][2] =
        json!({"bufferView": view, "type": "SCALAR", "componentType": 5121, "count": 3});
    let folder = Folder::new();
    folder.write("a.bin", &model.buffer);
    for data in ["AwIBAA==", "AwIBAA"] {
        model.json["buffers"] = json!([{"uri": "a.bin"}]);
        let found = triangles(
            &mut folder
                .open("a.gltf", model.text(&format!("data:application/gltf-buffer;base64,{data}"))),
        );
        assert_eq!(positions(&found), [[[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]]);
    }
}

#[test]
fn a_missing_texture_is_named_with_its_place_and_no_address_is_followed() {
    let folder = Folder::new();
    let mut model = Model::square().with_material(unlit(json!({"baseColorTexture": {"index": 0}})));
    folder.write("a.bin", &model.buffer);
    model.add("textures", json!({"source": 0}));
    for (uri, cause) in [
        ("gone.png", "cannot find `gone.png`"),
        ("https://example.invalid/a.png", "only local files"),
    ] {
        model.json["images"] = json!([{"uri": uri}]);
        let text = model.text("a.bin");
        let line = text.lines().position(|line| line.contains(uri)).unwrap();
        assert_warns(
            &folder.open("a.gltf", text),
            &[&format!("a.gltf:{line}:5: images[0]"), cause],
        );
        assert_warns(&folder.open("a.glb", model.glb()), &["a.glb: images[0]", cause]);
    }
}

#[test]
fn an_unknown_extension_is_refused_only_if_it_is_required() {
    let mut model = Model::square();
    model.json["extensionsUsed"] = json!(["KHR_texture_basisu"]);
    assert_warns(&model.open(), &["`KHR_texture_basisu` is not supported"]);
    model.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    Folder::new().refuses("a.glb", model.glb(), &["a.glb", "`KHR_texture_basisu`", "help: export"]);
}

#[test]
fn scenes_and_variants_are_chosen_by_name_or_number() {
    let mut model = Model::square().with_material(json!({"name": "plain"}));
    let red = model.add("materials", json!({"name": "red"}));
    model.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": red, "variants": [0]}]}});
    model.json["extensions"] = json!({"KHR_materials_variants": {"variants": [{"name": "Sport"}]}});
    model.add("nodes", json!({"mesh": 0}));
    model.json["scenes"] = json!([{"name": "Pair", "nodes": [0, 1]}, {"nodes": [1]}]);
    model.json["scene"] = 1.into();
    let folder = Folder::new();
    let path = folder.write("a.glb", model.glb());
    let shown = |options: Options| {
        let view = view(&mut open(&path, &options)?, 0.0);
        let names = view
            .meshes()
            .map(|holder| holder.material().unwrap().instance().name().unwrap().to_owned());
        scene_core::Result::<_>::Ok(names.collect::<Vec<_>>())
    };
    assert_eq!(shown(Options::default()).unwrap(), ["plain"]);
    assert_eq!(
        shown(Options::default().with_scene("Pair").with_variant("0")).unwrap(),
        ["red", "red"]
    );
    assert_says(
        &shown(Options::default().with_variant("Rally")).unwrap_err().to_string(),
        &["no variant `Rally`", "`Sport`"],
    );
    assert_says(
        &shown(Options::default().with_define("a", "b")).unwrap_err().to_string(),
        &["only a Mitsuba scene"],
    );
}

#[test]
fn faults_are_refused_and_name_the_file() {
    let folder = Folder::new();
    let chain = (1..=1001).map(|child| json!({"children": [child]})).chain([json!({})]);
    let zeros = json!({"type": "VEC3", "componentType": 5126, "count": 4_000_000_000u64});
    for (pointer, value, cause) in [
        ("/accessors/0/count", json!(1u64 << 60), "accessors[0]: 48 bytes cannot hold"),
        ("/accessors/0/count", json!(3), "uses vertex 3"),
        ("/accessors/0", zeros, "over the limit"),
        ("/accessors/0/type", json!("VEC2"), "3 numbers are needed"),
        ("/accessors/1/count", json!(2), "2 values for 4 vertices"),
        ("/bufferViews/0/byteLength", json!(999), "cut short"),
        ("/nodes/0/mesh", json!(7), "index 7 is out of range: there are 1 meshes"),
        ("/nodes/0/mesh", json!(-1), "expected usize"),
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "loop"),
        ("/nodes", Value::from_iter(chain), "limit of 1000 levels"),
        ("/asset/version", json!("1.0"), "glTF 2.0"),
    ] {
        let mut model = Model::square();
        *model.json.pointer_mut(pointer).unwrap() = value;
        folder.write("a.bin", &model.buffer);
        folder.refuses("a.glb", model.glb(), &["a.glb", cause]);
        folder.refuses("a.gltf", model.text("a.bin"), &["a.gltf", cause]);
    }
    let model = Model::square();
    folder.refuses("a.glb", &model.glb()[..200], &["a.glb", "cut short"]);
    folder.refuses("a.gltf", &model.text("a.bin")[..40], &["a.gltf:4", "cut short"]);
    folder.refuses("a.gltf", model.text("gone.bin"), &["a.gltf:", "cannot find `gone.bin`"]);
    folder.refuses("a.gltf", model.text("http://example.invalid/a.bin"), &["only local files"]);
    let deep = format!(
        r#"{{"asset":{{"version":"2.0"}},"materials":{}{}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    folder.refuses("a.gltf", deep, &["a.gltf", "recursion limit"]);
}

#[test]
fn an_integer_may_have_a_point_or_an_exponent_and_a_key_may_come_twice() {
    let mut model = Model::square()
        .with_texture(&quarters_png())
        .with_material(super::unlit(json!({"baseColorTexture": {"index": 0.0}})));
    model.json["accessors"][0]["count"] = json!(4.0);
    let folder = Folder::new();
    folder.write("a.bin", &model.buffer);
    let text = model.text("a.bin").replace("5126", "5.126e3");
    let text = text.replace(r#""mesh": 0"#, r#""mesh": 7, "mesh": 0.0"#);
    assert_quarters(&mut folder.open("a.gltf", &text), [0, 1, 2, 3]);
    folder.refuses(
        "a.gltf",
        text.replace(r#""count": 6"#, r#""count": 6.5"#),
        &["a.gltf:", "accessors[2]", "6.5"],
    );
}
