//! The camera and the studio that a bare model gets, and what overrides them.

use image::{ImageFormat, Rgb32FImage};
use importers::{Opened, Staging};
use raytracer::Picture;
use scene_core::{Color, Result};
use serde_json::json;

use crate::importing::common::*;
use crate::importing::gltf::Model;

fn staged(
    mut opened: Opened,
    [width, height]: [u32; 2],
    staging: &Staging,
    frame: i64,
) -> Result<Picture> {
    for (setting, value) in [("width", width), ("height", height), ("samples", 8)] {
        opened.scene.set(opened.scene.settings(), setting, value)?;
    }
    importers::stage(&mut opened, staging)?;
    let stage = raytracer::Stage::prepare(&opened.scene.snapshot()?, frame, None)?;
    let mut render = raytracer::Render::new(&stage, stage.options())?;
    render.finish().map(|()| render.picture())
}

/// Asserts that something shows, and that none of it is cut off.
#[track_caller]
fn assert_framed(picture: &Picture, least_share: f32) {
    let (width, height) = picture.size();
    let covered = (0..)
        .zip(picture.rgba())
        .filter(|(_, pixel)| pixel[3] > 0.99)
        .map(|(index, _)| (index % width, index / width));
    let covered: Vec<_> = covered.collect();
    assert!(covered.iter().all(|&(x, y)| x > 0 && y > 0 && x < width - 1 && y < height - 1));
    assert!(
        covered.len() as f32 > least_share * (width * height) as f32,
        "only {} pixels",
        covered.len()
    );
}

#[test]
fn a_model_of_any_size_is_framed_and_lit_in_neutral_light() {
    for (size, offset, picture) in
        [(1.0, 0.0, [24, 24]), (1e-4, 0.0, [32, 16]), (1e5, 3e5, [16, 32])]
    {
        let corners = [[0.0, 0.0, 0.0], [size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]];
        let text = corners.map(|[x, y, z]| format!("v {} {y} {z}\n", x + offset)).concat()
            + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
        let picture =
            staged(Folder::new().open("a.obj", text), picture, &Staging::default(), 1).unwrap();
        assert_framed(&picture, 0.04);
        for [r, g, b, _] in picture.rgba().iter().copied() {
            assert!((0.1..1.0).contains(&g), "{g}");
            assert_color(Color::new(r, g, b), Color::grey(g), 1e-3);
        }
    }
}

#[test]
fn an_animated_model_stays_in_the_picture() {
    let mut model = Model::square();
    model.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
    let [first, last] =
        [1, 49].map(|frame| staged(model.open(), [24, 24], &Staging::default(), frame).unwrap());
    assert_framed(&first, 0.05);
    assert_framed(&last, 0.05);
    assert!(first.rgba() != last.rgba());
}

#[test]
fn a_camera_is_chosen_by_its_name_its_node_or_its_number() {
    let mut model = Model::square();
    for (camera, node, depth) in [("wide", "front", 1), ("tele.001", "past", -1)] {
        let camera = model.add("cameras", json!({"name": camera, "perspective": {"yfov": 0.5}}));
        model.add("nodes", json!({"name": node, "camera": camera, "translation": [0, 0, depth]}));
    }
    let covered = |staging: Staging| {
        staged(model.open(), [2, 2], &staging, 1).map(|picture| picture.rgba()[0][3])
    };
    assert_eq!(covered(Staging::default()).unwrap(), 1.0);
    for name in ["past", "tele.001", "1"] {
        assert_eq!(covered(Staging::default().with_camera(name)).unwrap(), 0.0, "{name}");
    }
    assert_says(
        &covered(Staging::default().with_camera("top")).unwrap_err().to_string(),
        &["no camera `top`", "`front`, `past`"],
    );
}

#[test]
fn an_environment_replaces_the_studio_or_the_scenes_own() {
    let folder = Folder::new();
    let sky = folder.write(
        "sky.hdr",
        encoded(Rgb32FImage::from_pixel(4, 2, [0.5, 2.0, 4.0].into()), ImageFormat::Hdr),
    );
    let own = "format = 1\n[blocks.a]\ntype = 'node'\nobject.type = 'environment_light'\n[blocks.b]\ntype = 'environment_light'\n";
    for opened in [Model::square().open(), folder.open("a.toml", own)] {
        let picture =
            staged(opened, [8, 2], &Staging::default().with_environment(&sky), 1).unwrap();
        assert_color(picture.pixel(0, 0), [0.5, 2.0, 4.0], 0.01);
    }
}

#[test]
fn a_scene_file_with_no_light_stays_dark() {
    let opened = Folder::new()
        .open("a.toml", "format = 1\n[blocks.a]\ntype = 'node'\nobject.type = 'sphere'\n");
    let picture = staged(opened, [16, 16], &Staging::default(), 1).unwrap();
    assert_framed(&picture, 0.1);
    assert_eq!(picture.pixel(8, 8), Color::BLACK);
}

#[test]
fn the_studio_is_reported_and_can_be_left_out() {
    for (staging, expected) in
        [(Staging::default(), true), (Staging::default().without_studio(), false)]
    {
        let mut opened = Model::square().open();
        importers::stage(&mut opened, &staging).unwrap();
        assert_eq!(opened.has_studio, expected);
        assert_eq!(view(&mut opened, 0.0).lights().len() > 0, expected);
    }
}

/// A small tetrahedron at `offset` as OBJ and as PLY, with `unused` further vertices at the origin.
fn tetrahedra([x, y, z]: [f64; 3], unused: usize) -> [Opened; 2] {
    let corners = [[0.1, 0.0, 0.0], [0.9, 0.2, 0.0], [0.0, 0.7, 0.1], [0.2, 0.1, 0.8]];
    let mut rows = Vec::from(corners.map(|[a, b, c]| format!("{} {} {}\n", a + x, b + y, c + z)));
    rows.resize(4 + unused, "0 0 0\n".into());
    let obj = format!("v {}f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", rows.join("v "));
    let ply = format!(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
         element face 4\nproperty list uchar int vertex_indices\nend_header\n{}3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n",
        rows.len(),
        rows.concat()
    );
    [("a.obj", obj), ("a.ply", ply)].map(|(name, text)| Folder::new().open(name, text))
}

#[test]
fn neither_map_coordinates_nor_an_unused_vertex_change_the_picture() {
    let picture = |opened| staged(opened, [16, 16], &Staging::default(), 1).unwrap();
    let [expected, _] = tetrahedra([0.0; 3], 0).map(picture);
    for (offset, unused) in [([500_000.3, 5_000_000.7, 300.0], 0), ([30.0, 0.0, 0.0], 1)] {
        for found in tetrahedra(offset, unused).map(picture) {
            let errors = found.rgba().iter().zip(expected.rgba()).map(|(a, b)| (a[3] - b[3]).abs());
            assert!(errors.sum::<f32>() < 0.3, "{offset:?}");
        }
    }
}

#[test]
fn a_model_in_map_coordinates_stays_there_until_it_is_staged() {
    for mut opened in tetrahedra([500_000.0, 5_000_000.0, 0.0], 0) {
        let corner = triangles(&mut opened)[0][0].position;
        assert!(corner.abs_diff_eq([500_000.0, 5_000_000.0, 0.0].into(), 0.5), "{corner}");
    }
}
