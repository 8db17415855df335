//! The ways to write a value in a Mitsuba scene. The expected values are Mitsuba 3.9.1's.

use raytracer::{Layer, Picture, Render, Stage};
use scene_core::Vec3;

use crate::importing::common::*;
use crate::importing::mitsuba::scene;

/// The middle of `shapes`, seen from +Z under a white sky.
fn seen(folder: &Folder, shapes: &str) -> Picture {
    let view = r#"<emitter type="constant"/><sensor type="orthographic"><transform name="to_world">
        <scale value="0.001"/><lookat origin="0 0 3" target="0 0 0" up="0 1 0"/></transform></sensor>"#;
    let snapshot =
        folder.open("a.xml", scene(&format!("{view}{shapes}"))).scene.snapshot().unwrap();
    let stage = Stage::prepare(&snapshot, 1, None).unwrap();
    let options = stage.options().with_size(1, 1).with_samples(1024).with_layers([Layer::Normal]);
    let mut render = Render::new(&stage, options).unwrap();
    render.finish().unwrap();
    render.picture()
}

#[test]
fn a_value_of_any_kind_stands_for_a_colour_or_a_number() {
    let paint = |value: &str| {
        format!(r#"<bsdf type="diffuse">{}</bsdf>"#, value.replace('@', "reflectance"))
    };
    let black = paint(r#"<float name="@" value="0"/>"#);
    let mask = |value: &str| {
        format!(r#"<bsdf type="mask">{}{black}</bsdf>"#, value.replace('@', "opacity"))
    };
    for (bsdf, expected) in [
        (
            paint(
                r#"<texture type="uniform" name="@"><float name="value" value="0.3"/></texture>"#,
            ),
            [0.3; 3],
        ),
        (
            paint(
                r#"<spectrum type="rawconstant" name="@"><vector name="value" value="0.5 0.2 0.1"/></spectrum>"#,
            ),
            [0.5, 0.2, 0.1],
        ),
        (
            paint(
                r#"<spectrum type="checkerboard" name="@"><float name="color1" value="0.4"/></spectrum>"#,
            ),
            [0.4; 3],
        ),
        (mask(r#"<rgb name="@" value="0.9 0.2 0.1"/>"#), [0.6; 3]),
        (mask(r#"<spectrum name="@" value="0.7"/>"#), [0.3; 3]),
        (mask(r#"<float name="@" value="1.5"/>"#), [0.0; 3]),
        (
            r#"<bsdf type="conductor"><string name="material" value="Cu_palik"/></bsdf>"#.into(),
            [0.949, 0.622, 0.509],
        ),
    ] {
        let picture = seen(&Folder::new(), &format!(r#"<shape type="rectangle">{bsdf}</shape>"#));
        assert_color(picture.pixel(0, 0), expected, 0.03);
    }
}

#[test]
fn a_value_that_no_surface_can_have_becomes_the_nearest_with_a_warning() {
    let bsdf = r#"<bsdf type="diffuse" id="it"><float name="reflectance" value="1.3"/></bsdf>"#;
    let opened =
        Folder::new().open("a.xml", scene(&format!("<shape type=\"sphere\">\n{bsdf}</shape>")));
    assert_eq!(parameter(&opened, "it", "surface.color"), scene_core::Color::WHITE.into());
    assert_warns(&opened, &["a.xml:3:1: the bsdf `diffuse` gets the nearest `color`"]);
}

#[test]
fn the_properties_of_a_ply_file_are_attributes_by_mitsubas_names() {
    let folder = Folder::new();
    let floats = |names: &str| {
        String::from_iter(names.split(' ').map(|name| format!("property float {name}\n")))
    };
    let (vertex, face) = (
        floats("x y z color_0 color_1 color_2 wear_0"),
        floats("tint_r tint_g tint_b red green blue"),
    );
    let rows = ["-1 -1", "1 -1", "0 1"].map(|xy| format!("{xy} 0 0.8 0.5 0.2 0.3\n")).concat();
    folder.write("a.ply", format!(
        "ply\nformat ascii 1.0\nelement vertex 3\n{vertex}element face 1\n{face}\
         property list uchar int vertex_indices\nend_header\n{rows}0.1 0.9 0.2 0.4 0.1 0.7 3 0 1 2\n"
    ));
    let shape = r#"<shape type="ply"><string name="filename" value="a.ply"/><bsdf type="diffuse">
        <texture type="mesh_attribute" name="reflectance"><string name="name" value="@"/></texture></bsdf></shape>"#;
    for (name, expected) in [
        ("vertex_color", [0.8, 0.5, 0.2]),
        ("vertex_wear", [0.3; 3]),
        ("face_tint_color", [0.1, 0.9, 0.2]),
        ("face_color", [0.4, 0.1, 0.7]),
    ] {
        assert_color(seen(&folder, &shape.replace('@', name)).pixel(0, 0), expected, 0.02);
    }
    folder.refuses(
        "a.xml",
        scene(&shape.replace('@', "vertex_age")),
        &["a.xml:2:1", "no attribute `vertex_age`"],
    );
}

#[test]
fn a_normal_map_has_a_right_handed_frame_and_a_mirror_image_behind() {
    let mapped = r#"<bsdf type="normalmap"><rgb name="normalmap" value="0.68 0.74 0.9"/><bsdf type="diffuse"/></bsdf>"#;
    let shape = |kind: &str, steps: &str, content: &str| {
        format!(
            r#"<shape type="{kind}"><transform name="to_world">{steps}</transform>{content}</shape>"#
        )
    };
    let (mirror, turn) = (r#"<scale x="-1"/>"#, r#"<rotate y="1" angle="180"/>"#);
    let group =
        format!(r#"<shape type="shapegroup" id="g">{}</shape>"#, shape("rectangle", "", mapped));
    for (shapes, [x, y]) in [
        (shape("rectangle", "", mapped), [1.0, 1.0]),
        (shape("rectangle", mirror, mapped), [-1.0, -1.0]),
        (
            shape(
                "rectangle",
                turn,
                &format!(r#"{mapped}<boolean name="flip_normals" value="true"/>"#),
            ),
            [-1.0, -1.0],
        ),
        (
            shape("rectangle", turn, &format!(r#"<bsdf type="twosided">{mapped}</bsdf>"#)),
            [-1.0, 1.0],
        ),
        (group + &shape("instance", mirror, r#"<ref id="g"/>"#), [-1.0, -1.0]),
        (shape("sphere", r#"<rotate x="1" angle="-90"/>"#, mapped), [1.0, 1.0]),
    ] {
        let found = Vec3::from_slice(seen(&Folder::new(), &shapes).layer(&Layer::Normal).unwrap());
        assert!(found.abs_diff_eq(Vec3::new(0.36 * x, 0.48 * y, 0.8), 0.01), "{found} {shapes}");
    }
}
