//! Textures, alpha and the material extensions.

use std::f32::consts::FRAC_PI_2;

use image::{ImageFormat, RgbImage, RgbaImage};
use scene_core::Color;
use serde_json::{Value, json};

use super::{Model, unlit};
use crate::importing::common::*;

fn showing(texture: Value) -> Model {
    Model::square()
        .with_texture(&quarters_png())
        .with_material(unlit(json!({"baseColorTexture": texture})))
}

#[test]
fn textures_stand_upright_and_follow_their_transform_and_sampler() {
    for (transform, wrap, order) in [
        (json!({}), 10497, [0, 1, 2, 3]),
        (json!({"offset": [0, 0.5]}), 10497, [2, 3, 0, 1]),
        (json!({"scale": [0.5, 0.5]}), 10497, [0; 4]),
        // u' = v and v' = -u.
        (json!({"rotation": FRAC_PI_2}), 10497, [2, 0, 3, 1]),
        (json!({"offset": [1, 0]}), 33071, [1, 1, 3, 3]),
        (json!({"offset": [1, 0]}), 33648, [1, 0, 3, 2]),
    ] {
        let mut model =
            showing(json!({"index": 0, "extensions": {"KHR_texture_transform": transform}}));
        model.json["textures"][0]["sampler"] = model.add("samplers", json!({"wrapS": wrap})).into();
        assert_quarters(&mut model.open(), order);
    }
}

#[test]
fn a_texture_reads_the_uv_set_that_it_names() {
    let mut model = showing(json!({"index": 0, "texCoord": 1}));
    model.primitive()["attributes"]["TEXCOORD_1"] =
        model.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]).into();
    assert_quarters(&mut model.open(), [2, 3, 0, 1]);
}

#[test]
fn a_webp_source_comes_before_the_fallback() {
    let green = encoded(RgbImage::from_pixel(2, 2, [0, 255, 0].into()), ImageFormat::WebP);
    let mut model = showing(json!({"index": 0})).with_texture(&green);
    model.json["textures"][0]["extensions"] = json!({"EXT_texture_webp": {"source": 1}});
    assert_quarters(&mut model.open(), [1; 4]);
}

#[test]
fn factor_texture_and_vertex_colour_multiply() {
    let base = json!({"baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": {"index": 0}});
    let mut model =
        Model::square().with_texture(&plain_png([255, 128, 255])).with_material(unlit(base));
    let colors = model.accessor("VEC4", 5121, 4, &[255, 255, 51, 255].repeat(4));
    model.json["accessors"][colors]["normalized"] = true.into();
    model.primitive()["attributes"]["COLOR_0"] = colors.into();
    assert_color(quarters(&mut model.open())[0], [0.5, 0.216, 0.2], 1e-3);
}

#[test]
fn alpha_modes_decide_how_much_is_covered() {
    let picture =
        encoded(RgbaImage::from_pixel(2, 2, [255, 255, 255, 128].into()), ImageFormat::Png);
    for (mode, cutoff, expected) in
        [("OPAQUE", 0.9, 1.0), ("BLEND", 0.9, 0.4), ("MASK", 0.3, 1.0), ("MASK", 0.5, 0.0)]
    {
        let base = json!({"baseColorFactor": [1, 1, 1, 0.8], "baseColorTexture": {"index": 0}});
        for mut material in [json!({"pbrMetallicRoughness": base}), unlit(base)] {
            (material["alphaMode"], material["alphaCutoff"]) = (mode.into(), cutoff.into());
            let mut opened = Model::square().with_texture(&picture).with_material(material).open();
            let covered = render(&mut opened, 3, 256).rgba()[4][3];
            assert!((covered - expected).abs() < 0.06, "{mode} {cutoff}: {covered}");
        }
    }
}

#[test]
fn colours_are_srgb_and_data_is_linear() {
    let metal = |metal: Value| {
        let model = Model::square()
            .with_texture(&plain_png([128; 3]))
            .with_material(json!({"pbrMetallicRoughness": metal}));
        render(&mut model.open(), 3, 64).pixel(1, 1)
    };
    let (grey, half) = (Color::decode_srgb(128.0 / 255.0), 128.0 / 255.0);
    let textured =
        metal(json!({"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}));
    let constant = metal(
        json!({"baseColorFactor": [grey, grey, grey, 1], "metallicFactor": half, "roughnessFactor": half}),
    );
    assert_color(textured, constant, 2e-3);
}

#[test]
fn a_normal_map_tilts_towards_the_light_that_its_colour_points_to() {
    let lit = |texel, [x, y]: [f32; 2]| {
        let material =
            json!({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}});
        let mut model = Model::square().with_texture(&plain_png(texel)).with_material(material);
        model.json["extensions"] =
            json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 100}]}});
        model.add(
            "nodes",
            json!({"translation": [x, y, 5], "extensions": {"KHR_lights_punctual": {"light": 0}}}),
        );
        render(&mut model.open(), 3, 4).pixel(1, 1).g
    };
    assert!(lit([190, 128, 238], [5.0, 0.0]) > 2.0 * lit([190, 128, 238], [-5.0, 0.0]));
    assert!(lit([128, 190, 238], [0.0, 5.0]) > 2.0 * lit([128, 190, 238], [0.0, -5.0]));
}

#[test]
fn each_material_extension_reaches_its_parameters() {
    let material = json!({"name": "all", "emissiveFactor": [1, 1, 1], "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 8},
        "KHR_materials_ior": {"ior": 1.25},
        "KHR_materials_specular": {"specularFactor": 0.75},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.125},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.375},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.625, "anisotropyRotation": FRAC_PI_2},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 300},
        "KHR_materials_transmission": {"transmissionFactor": 0.25},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.875},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2},
    }});
    let scene = Model::square().with_material(material).open().scene;
    let value =
        |param: &str| scene.get(scene.find("all").unwrap(), &format!("surface.{param}")).unwrap();
    for (param, expected) in [
        ("emission_strength", 8.0),
        ("ior", 1.25),
        ("specular", 0.75),
        ("coat", 0.5),
        ("coat_roughness", 0.125),
        ("sheen_roughness", 0.375),
        ("anisotropy", 0.625),
        ("anisotropy_rotation", 90.0),
        ("film", 1.0),
        ("film_thickness", 300.0),
        ("transmission", 0.25),
        ("diffuse_transmission", 0.875),
        ("absorption_distance", 2.0),
    ] {
        assert_eq!(value(param).as_number(), Some(expected), "{param}");
    }
    assert_eq!(value("thin_walled"), false.into());
}

#[test]
fn specular_and_glossiness_give_what_the_same_metal_does() {
    let glossy = json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.9, 0.6, 0.2], "glossinessFactor": 0.75});
    let [glossy, metal] = [
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}),
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.6, 0.2, 1], "roughnessFactor": 0.25}}),
    ].map(|material| render(&mut Model::square().with_material(material).open(), 3, 256).pixel(1, 1));
    assert_color(glossy, metal, 0.02);
}

#[test]
fn a_huge_or_zero_index_of_refraction_leaves_the_specular_colour_alone_to_count() {
    let shown = |material: Value| {
        render(&mut Model::square().with_material(material).open(), 3, 256).pixel(1, 1)
    };
    let metal = json!({"baseColorFactor": [0.9, 0.6, 0.2, 1], "roughnessFactor": 0.25});
    let expected = shown(json!({"pbrMetallicRoughness": metal}));
    for ior in [0, 1000] {
        let black =
            json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.25});
        let found = shown(json!({"pbrMetallicRoughness": black, "extensions": {
            "KHR_materials_ior": {"ior": ior},
            "KHR_materials_specular": {"specularColorFactor": [0.9, 0.6, 0.2]},
        }}));
        assert_color(found, expected, 0.02);
    }
}

#[test]
fn the_camera_sees_through_the_back_of_a_material_that_is_not_double_sided() {
    for (is_double_sided, depth, expected) in [(false, 1, 1.0), (false, -1, 0.0), (true, -1, 1.0)] {
        for mut material in [json!({}), unlit(json!({}))] {
            material["doubleSided"] = is_double_sided.into();
            let mut model = Model::square().with_material(material);
            // A mirror in X keeps the front where it is, and one in Z turns it away.
            model.json["nodes"][0]["scale"] = json!([-1, 1, depth]);
            assert_eq!(render(&mut model.open(), 3, 4).rgba()[4][3], expected);
        }
    }
}
