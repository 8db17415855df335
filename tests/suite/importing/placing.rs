//! Models within scene files, and scene files made from models.

use importers::Options;
use scene_core::Vec3;
use serde_json::json;

use crate::importing::common::*;
use crate::importing::gltf::{Model, unlit};
use crate::importing::{mitsuba, obj, ply};

fn placing(name: &str, object: &str) -> String {
    format!("[blocks.{name}]\ntype = 'node'\nobject = {{ {object} }}\n")
}

fn file(object: &str) -> String {
    format!("format = 1\n{}", placing("it", object))
}

#[test]
fn a_model_is_placed_with_its_animation_however_the_scene_file_was_saved() {
    let (folder, mut model) = (Folder::new(), Model::rigged());
    model.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 0.0, 4.0]);
    folder.write("pièces détachées/a.glb", model.glb());
    let text = file("type = 'model', path = 'pièces détachées/a.glb'")
        + "transform.translate = [10, 0, 0]\n";
    for text in [format!("\u{feff}{text}").replace('\n', "\r\n"), text] {
        assert_eq!(
            triangles_at(&mut folder.open("a.toml", text), 1.0)[0][0].position,
            Vec3::new(9.0, -1.0, 2.0)
        );
    }
}

#[test]
fn materials_are_replaced_by_the_names_that_the_file_gives_them() {
    let folder = Folder::new();
    let mut material = unlit(json!({"baseColorFactor": [1, 0, 0, 1]}));
    material["name"] = "Paint.001".into();
    folder.write("a.glb", Model::square().with_material(material).glb());
    let scene = |more: &str| {
        file(&format!("type = 'model', path = 'a.glb'{more}"))
            + "[blocks.green]\ntype = 'material'\nsurface = [0, 1, 0]\n"
    };
    for (more, color) in
        [("", 0), (", replace = ['Paint.001'], with = ['green']", 1), (", others = 'green'", 1)]
    {
        assert_quarters(&mut folder.open("a.toml", scene(more)), [color; 4]);
    }
    folder.refuses(
        "a.toml",
        scene(", replace = ['Pain'], with = ['green']"),
        &["a.toml:4", "no material `Pain`", "`Paint.001`"],
    );
    folder.refuses(
        "a.toml",
        scene(", replace = ['Paint.001']"),
        &["a.toml:4", "0 materials for the 1 names"],
    );
}

#[test]
fn a_model_brings_its_lights_if_asked_but_never_its_cameras() {
    let folder = Folder::new();
    folder.write("a.xml", mitsuba::scene(mitsuba::NEW));
    for (more, lights) in [("", 1), (", lights = false", 0)] {
        let view = view(
            &mut folder.open("a.toml", file(&format!("type = 'model', path = 'a.xml'{more}"))),
            0.0,
        );
        assert_eq!(
            (view.shapes().len(), view.lights().len(), view.cameras().len()),
            (2, lights, 0)
        );
    }
}

#[test]
fn a_file_is_read_once_until_it_changes() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let text =
        file("type = 'model', path = 'a.obj'") + &placing("twin", "type = 'model', path = 'a.obj'");
    let before = view(&mut folder.open("a.toml", &text), 0.0);
    assert_eq!((before.meshes().len(), before.originals().len()), (2, 1));
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n");
    assert_eq!(triangles(&mut folder.open("a.toml", &text)).len(), 4);
    drop(before);
}

#[test]
fn loops_and_endless_nesting_are_refused() {
    let folder = Folder::new();
    folder.write("b.toml", file("type = 'model', path = 'a.toml'"));
    folder.refuses(
        "a.toml",
        file("type = 'model', path = 'b.toml'"),
        &["loop", "a.toml", "b.toml"],
    );
    for level in 0..20 {
        let copies = (0..10).map(|copy| {
            placing(&format!("copy{copy}"), &format!("type = 'model', path = '{}.toml'", level + 1))
        });
        folder
            .write(&format!("{level}.toml"), format!("format = 1\n{}", String::from_iter(copies)));
    }
    folder.refuses("a.toml", file("type = 'model', path = '0.toml'"), &["limit of 16 levels"]);
    folder.refuses("a.toml", file("type = 'model', path = 'gone.glb'"), &["a.toml:4", "gone.glb"]);
}

#[test]
fn a_mesh_file_has_the_normals_that_are_asked_for() {
    let folder = Folder::new();
    folder.write("a.ply", ply::dart("ascii", "\n", ["float", "uchar", "int"]));
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ns 1\nf 1 2 3\n");
    for (params, normal) in [
        ("path = 'a.ply'", Vec3::ZERO),
        ("path = 'a.ply', normals = 'smooth', flip_normals = true", -Vec3::Z),
        ("path = 'a.obj'", Vec3::Z),
        ("path = 'a.obj', normals = 'flat'", Vec3::ZERO),
    ] {
        assert_eq!(
            triangles(&mut folder.open("a.toml", file(&format!("type = 'mesh_file', {params}"))))
                [0][0]
                .normal,
            normal
        );
    }
    folder.refuses(
        "a.toml",
        file("type = 'mesh_file', path = 'a.glb'"),
        &["a.toml:4", "a `model` block"],
    );
}

#[test]
fn a_converted_file_renders_the_same_bits() {
    let folder = Folder::new();
    folder.write("4.png", quarters_png());
    folder.write("a.mtl", "newmtl wet paint\nmap_Kd -s 2 2 4.png\nNs 50\nKs 1 1 1\n");
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0}});
    let mut model = Model::rigged().with_texture(&quarters_png()).with_material(material);
    model.animate(0, "weights", "CUBICSPLINE", &[0.5; 12]);
    for (name, content) in [
        ("a.glb", model.glb()),
        ("a.obj", obj::square("a.mtl").into()),
        ("a.ply", ply::dart(ply::ENCODINGS[1], "\n", ["float", "uchar", "int"])),
        ("a.xml", mitsuba::scene(mitsuba::NEW).into()),
    ] {
        let mut opened = folder.open(name, content);
        let direct = render(&mut opened, 8, 4);
        let saved = folder.write("elsewhere/a.toml", "");
        opened.scene.save(&saved).unwrap();
        let converted = render(&mut open(&saved, &Options::default()).unwrap(), 8, 4);
        assert!(direct.rgba().iter().any(|pixel| pixel[3] > 0.0) && direct == converted, "{name}");
    }
}
