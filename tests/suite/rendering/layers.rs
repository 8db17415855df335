//! What is recorded beside the picture.

use raytracer::Layer;
use scene_core::{Point, Transform, Vec3};

use crate::rendering::scenes::*;

/// The left half of the view is a red card at z = 1, and the top right quarter a veil at z = 0.
const CARDS: &str = r#"
red = { type = "material", surface = { type = "diffuse", color = [0.6, 0.1, 0.2] } }
card = { type = "node", object = { type = "rectangle" }, transform.translate = [-1, 0, 1], material = "red" }
veil = { type = "node", object = { type = "rectangle" }, transform.translate = [1, 1, 0], material.surface = { type = "mask", opacity = 0.75, surface = 1 } }
place = { type = "coordinates", kind = "position" }
sky = { type = "environment_light", color = 0.5 }
"#;

#[test]
fn the_light_layers_add_up_to_the_picture_and_leave_it_unchanged() {
    let (stage, parts) = (stage(&[ROOM]), [Layer::Emission, Layer::Direct, Layer::Indirect]);
    let layered = picture(
        &stage,
        options(16, 16).with_layers(parts.iter().cloned().chain([Layer::Albedo, Layer::Depth])),
    );
    assert_eq!(layered.rgba(), picture(&stage, options(16, 16)).rgba());
    let parts = parts.map(|part| layered.layer(&part).unwrap());
    assert!(parts.iter().all(|part| part.iter().sum::<f32>() > 0.0));
    for (index, value) in colors(&layered).flat_map(|color| color.to_array()).enumerate() {
        assert_near(parts.iter().map(|part| part[index]).sum(), value, 1e-5, "sum");
    }
    let direct_only =
        picture(&stage, options(16, 4).with_max_depth(Some(2)).with_layers([Layer::Indirect]));
    assert!(direct_only.layer(&Layer::Indirect).unwrap().iter().all(|&value| value == 0.0));
}

#[test]
fn each_layer_holds_what_its_name_says() {
    let layers = ["alpha", "albedo", "normal", "depth", "object_id", "emission", "place"]
        .map(Layer::from_name);
    let picture = picture(&stage(&[FLAT_CAMERA, CARDS]), options(2, 64).with_layers(layers));
    let at = |name: &str, pixel: usize| {
        let layer = Layer::from_name(name);
        picture.layer(&layer).unwrap().chunks(layer.channels().len()).nth(pixel).unwrap().to_vec()
    };
    let (card, veil, sky) = (0, 1, 3);
    assert_eq!([card, veil, sky].map(|pixel| picture.rgba()[pixel][3]), [1.0, 0.75, 0.0]);
    assert_eq!([card, veil, sky].map(|pixel| at("alpha", pixel)[0]), [1.0, 0.75, 0.0]);
    assert_eq!([card, veil, sky].map(|pixel| at("depth", pixel)[0]), [4.0, 5.0, 0.0]);
    assert_eq!([card, veil, sky].map(|pixel| at("emission", pixel)[0]), [0.0, 0.875, 0.5]);
    assert_eq!(
        (at("albedo", card), at("normal", card)),
        (vec![0.6, 0.1, 0.2], vec![0.0, 0.0, 1.0])
    );
    let ids = [card, 2, veil, sky].map(|pixel| at("object_id", pixel)[0]);
    assert!(ids[0] == ids[1] && ids[0] != ids[2] && ids[0] * ids[2] > 0.0 && ids[3] == 0.0);
    assert!(Vec3::from_slice(&at("place", card)).distance(Vec3::new(-0.5, 0.5, 1.0)) < 0.01);
}

#[test]
fn picking_names_the_object_and_follows_the_camera() {
    let (stage, options) = (stage(&[FLAT_CAMERA, CARDS]), options(2, 1));
    let pick = stage.pick(&options, 0, 1).unwrap().unwrap();
    assert_eq!(
        (pick.object().name(), pick.material().unwrap().name()),
        (Some("card"), Some("red"))
    );
    assert!(
        pick.point().distance(Point::new(-0.5, -0.5, 1.0)) < 1e-5
            && (pick.distance() - 4.0).abs() < 1e-5
    );
    assert!(stage.pick(&options, 1, 1).unwrap().is_none() && stage.pick(&options, 2, 0).is_err());
    let raised =
        options.with_camera_transform(Transform::from_translation(Vec3::new(0.0, 1.0, 5.0)));
    assert_eq!(stage.pick(&raised, 1, 1).unwrap().unwrap().name(), "veil");
}
