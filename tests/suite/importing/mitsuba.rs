//! The syntax of Mitsuba's XML. What its plugins look like is checked in `mitsuba_oracle`.

use importers::Options;
use scene_core::Vec3;

use crate::importing::common::*;

pub const NEW: &str = r#"
<integrator type="path"><integer name="max_depth" value="4"/></integrator>
<sensor type="perspective" id="eye">
  <float name="fov" value="40"/><string name="fov_axis" value="y"/>
  <transform name="to_world"><lookat origin="0, 0, 5" target="0, 0, 0" up="0, 1, 0"/></transform>
  <sampler type="independent"><integer name="sample_count" value="8"/></sampler>
</sensor>
<bsdf type="roughplastic" id="paint">
  <string name="int_ior" value="water"/>
  <texture type="checkerboard" name="diffuse_reflectance">
    <transform name="to_uv"><scale x="4" y="2"/><translate x="0.5"/></transform>
  </texture>
</bsdf>
<shape type="shapegroup" id="pair"><shape type="sphere"><ref id="paint"/></shape></shape>
<shape type="instance"><ref id="pair"/></shape>
<shape type="cylinder"><boolean name="flip_normals" value="true"/>
  <emitter type="area"><spectrum name="radiance" value="400:1, 700:2"/></emitter>
</shape>
<emitter type="spot"><float name="cutoff_angle" value="30"/><rgb name="intensity" value="1, 1, 0"/></emitter>
"#;
pub const SERIALIZED_SHAPE: &str = r#"<shape type="serialized">
<string name="filename" value="a.serialized"/><integer name="shape_index" value="1"/></shape>"#;

pub fn scene(content: &str) -> String {
    format!("<scene version=\"3.0.0\">\n{content}\n</scene>\n")
}

/// Two meshes of one triangle, at Z = 0 and Z = 1, in zlib streams that store their bytes.
pub fn serialized() -> Vec<u8> {
    let mesh = |z: f32| {
        let positions = [0.0, 0.0, z, 1.0, 0.0, z, 0.0, 1.0, z].map(f32::to_le_bytes).concat();
        let counts = [3u64, 1].map(u64::to_le_bytes).concat();
        let data = [
            &0x1000u32.to_le_bytes()[..],
            b"name\0",
            &counts,
            &positions,
            &[0u32, 1, 2].map(u32::to_le_bytes).concat(),
        ]
        .concat();
        let (low, high) = data.iter().fold((1, 0), |(low, high), &byte| {
            (low + u32::from(byte), high + low + u32::from(byte))
        });
        let adler = ((high % 65521) << 16 | (low % 65521)).to_be_bytes();
        let length = data.len() as u8;
        [&[0x1c, 4, 4, 0, 0x78, 1, 1, length, 0, !length, 0xff][..], &data, &adler].concat()
    };
    let offsets = [0, mesh(0.0).len() as u64].map(u64::to_le_bytes).concat();
    [mesh(0.0), mesh(1.0), offsets, 2u32.to_le_bytes().to_vec()].concat()
}

fn fingerprint(folder: &Folder, text: impl AsRef<[u8]>) -> u64 {
    let opened = folder.open("a.xml", text);
    assert!(opened.warnings.is_empty(), "{:?}", opened.warnings);
    opened.scene.fingerprint().unwrap()
}

#[test]
fn old_spellings_and_resaved_text_give_the_same_scene() {
    let folder = Folder::new();
    let old = [
        ("3.0.0", "0.5.0"),
        ("max_depth", "maxDepth"),
        ("fov_axis", "fovAxis"),
        ("to_world", "toWorld"),
        ("lookat", "lookAt"),
        ("int_ior", "intIOR"),
        ("diffuse_reflectance", "diffuseReflectance"),
        ("flip_normals", "flipNormals"),
        ("cutoff_angle", "cutoffAngle"),
        (
            r#"<rgb name="intensity" value="1, 1, 0"/>"#,
            r##"<srgb name="intensity" value="#ffff00"/>"##,
        ),
        (
            r#"<transform name="to_uv"><scale x="4" y="2"/><translate x="0.5"/></transform>"#,
            r#"<float name="uscale" value="4"/><float name="vscale" value="2"/><float name="uoffset" value="0.5"/>"#,
        ),
    ];
    let old = old.iter().fold(scene(NEW), |text, (new, old)| text.replace(new, old));
    let old = format!("<?xml version='1.0' encoding='utf-8'?>\n<!-- made -- long ago -->\n{old}");
    let expected = fingerprint(&folder, scene(NEW));
    for text in resaved(&old) {
        assert_eq!(fingerprint(&folder, text), expected);
    }
}

#[test]
fn each_transform_step_follows_the_one_before() {
    for (steps, expected) in [
        (r#"<translate x="1"/><scale value="2"/>"#, [2.0, 0.0, 2.0]),
        (r#"<scale x="2" z="3"/><translate value="1 2 3"/>"#, [1.0, 2.0, 6.0]),
        (r#"<rotate y="2" angle="90"/>"#, [1.0, 0.0, 0.0]),
        (r#"<matrix value="1 0 5 1  0 1 0 2  0 0 1 3  0 0 0 1"/>"#, [6.0, 2.0, 4.0]),
        (r#"<matrix value="1 0 5  0 1 6  0 0 7"/>"#, [5.0, 6.0, 7.0]),
        (
            r#"<translate x="1"/><lookat origin="0 0 9" target="0 0 0" up="0 1 0"/>"#,
            [-1.0, 0.0, 8.0],
        ),
    ] {
        let folder = Folder::new();
        folder.write("a.serialized", serialized());
        let shape = SERIALIZED_SHAPE.replace(
            "</shape>",
            &format!(r#"<transform name="to_world">{steps}</transform></shape>"#),
        );
        let found = triangles(&mut folder.open("a.xml", scene(&shape)))[0][0].position;
        assert!(found.abs_diff_eq(Vec3::from(expected), 1e-5), "{steps}: {found}");
    }
}

#[test]
fn defaults_defines_includes_paths_and_aliases_work_together() {
    let folder = Folder::new();
    folder.write("meshes/One.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let shape = r#"<default name="size" value="9"/><shape type="obj"><string name="filename" value="$name.obj"/>
        <transform name="to_world"><scale x="$size" y="$size2"/></transform><ref id="other"/></shape>"#;
    folder.write("parts/shape.xml", scene(shape));
    let main = r#"<default name="size" value="2"/><default name="size2" value="3"/><default name="name" value="one"/>
        <path value="meshes"/><bsdf type="diffuse" id="paint"/><alias id="paint" as="other"/><include filename="parts\shape.xml"/>"#;
    let path = folder.write("a.xml", scene(main));
    let area = |options: Options| {
        open(&path, &options).map(|mut opened| area(&triangles(&mut opened)[0]).z)
    };
    assert_eq!(area(Options::default()).unwrap(), 3.0);
    assert_eq!(area(Options::default().with_define("size", "4")).unwrap(), 6.0);
    assert_says(
        &area(Options::default().with_define("sise", "4")).unwrap_err().to_string(),
        &["no parameter `sise`", "`size`"],
    );
    assert_eq!(open(&path, &Options::default()).unwrap().files.len(), 3);
}

#[test]
fn the_front_of_a_mesh_is_where_mitsuba_has_it() {
    let folder = Folder::new();
    folder.write("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("against.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 -1\nf 1//1 2//1 3//1\n");
    let mirror = r#"<transform name="to_world"><scale x="-1"/></transform>"#;
    let flip = r#"<boolean name="flip_normals" value="true"/>"#;
    for (name, more, shines) in [
        ("bare", "", true),
        ("bare", flip, false),
        ("bare", mirror, false),
        ("against", "", false),
        ("against", flip, true),
    ] {
        let shape = format!(
            r#"<shape type="obj"><string name="filename" value="{name}.obj"/>{more}<emitter type="area"/></shape>"#
        );
        let picture = render(&mut folder.open("a.xml", scene(&shape)), 4, 1);
        assert_eq!(picture.rgba().iter().any(|pixel| pixel[1] > 0.5), shines, "{shape}");
    }
}

#[test]
fn what_has_no_effect_is_named_with_its_place() {
    let shape = "<shape type=\"sphere\">\n<texture type=\"bitmap\" name=\"paint\"/>\n<float name=\"radios\" value=\"2\"/></shape>";
    let opened = Folder::new().open("a.xml", scene(shape));
    assert_warns(
        &opened,
        &["a.xml:3:1: the texture `bitmap` in the shape `sphere`", "a.xml:4:1: `radios`"],
    );
}

#[test]
fn faults_are_refused_with_their_place() {
    let folder = Folder::new();
    let on_sphere = |content: &str| format!("<shape type=\"sphere\">\n{content}</shape>");
    folder.write("b.xml", scene(r#"<include filename="a.xml"/>"#));
    let doubling =
        (1..40).map(|n| format!(r#"<default name="n{n}_" value="$n{0}_$n{0}_"/>"#, n - 1));
    for (content, parts) in [
        (
            on_sphere(r#"<bsdf type="measured"/>"#),
            ["a.xml:3:1", "the bsdf `measured` is not supported"],
        ),
        (on_sphere(r#"<ref id="gold"/>"#), ["a.xml:3:1", "nothing has the id `gold`"]),
        (on_sphere(r#"<float name="radius" value="1,5"/>"#), ["a.xml:3:1", "found `1,5`"]),
        (on_sphere(r#"<string name="radius" value="big"/>"#), ["a.xml:3:1", "must be a <float>"]),
        (on_sphere(r#"<float name="radius" value="$r"/>"#), ["a.xml:3:1", "`$r` has no value"]),
        (on_sphere(r#"<bsdf type="mask" id="m"><ref id="m"/></bsdf>"#), ["a.xml:3:1", "loop"]),
        (
            on_sphere(
                r#"<bsdf type="diffuse"><texture type="bitmap" name="reflectance"><string name="filename" value="gone.png"/></texture></bsdf>"#,
            ),
            ["a.xml:3:64", "cannot find `gone.png`"],
        ),
        (r#"<include filename="b.xml"/>"#.to_owned(), ["b.xml:2:1", "loop"]),
        ("<shape>".to_owned(), ["a.xml:3:1", "</shape>"]),
        ("<shape>".repeat(100_000), ["a.xml:2", "limit of 64 levels"]),
        (
            format!(r#"<default name="n0_" value="long"/>{}"#, String::from_iter(doubling)),
            ["a.xml:2", "limit"],
        ),
    ] {
        folder.refuses("a.xml", scene(&content), &parts);
    }
    folder.refuses("a.xml", "<scene>\n<shape>", &["a.xml:2:1", "cut short"]);
    folder.refuses("a.xml", "<COLLADA/>", &["a.xml:1:1", "expected a Mitsuba <scene>"]);

    for level in 0..8 {
        folder.write(
            &format!("{level}.xml"),
            scene(&format!(r#"<include filename="{}.xml"/>"#, level + 1).repeat(10)),
        );
    }
    folder.write("8.xml", scene(""));
    folder.refuses("a.xml", scene(r#"<include filename="0.xml"/>"#), &["limit of 10000 includes"]);
}

/// The expected colours are what Mitsuba 3 makes of the same spectra.
#[test]
fn spectra_have_the_colours_that_mitsuba_gives_them() {
    let lamp =
        r#"<emitter type="constant" id="it"><spectrum name="radiance" value="@"/></emitter>"#;
    let paint = r#"<bsdf type="diffuse" id="it"><spectrum name="reflectance" value="@"/></bsdf>
        <shape type="sphere"><ref id="it"/></shape>"#;
    for (xml, block_type, spectrum, expected) in [
        (lamp, "environment_light", "2", [2.410, 1.897, 1.818]),
        (lamp, "environment_light", "400:0, 500:8, 600:15.6, 700:18.4", [20.71, 10.85, 2.771]),
        (paint, "diffuse", "400:0.1, 550:0.1, 600:0.6, 700:0.6", [0.711, 0.152, 0.081]),
    ] {
        let scene = Folder::new().open("a.xml", scene(&xml.replace('@', spectrum))).scene;
        let is_it = |&id: &_| scene.block(id).unwrap().factory().name() == block_type;
        let color = scene.get(scene.blocks().find(is_it).unwrap(), "color").unwrap();
        let found = Vec3::from_slice(&color.as_channels().unwrap());
        let error = (found / Vec3::from(expected) - 1.0).abs().max_element();
        assert!(error < 0.03, "{found} is not {expected:?}");
    }
}

#[test]
fn a_film_keeps_its_filter_and_its_crop_window() {
    let folder = Folder::new();
    let film = |content: &str| {
        let size = r#"<integer name="width" value="40"/><integer name="height" value="20"/>"#;
        let film = format!(r#"<film type="hdrfilm">{size}{content}</film>"#);
        scene(&format!(r#"<sensor type="perspective">{film}</sensor>"#))
    };
    let radius = |content| {
        let snapshot = folder.open("a.xml", film(content)).scene.snapshot().unwrap();
        snapshot.settings().filter().map(|filter| filter.radius())
    };
    assert_eq!(radius(""), Some(2.0));
    assert_eq!(radius(r#"<rfilter type="box"/>"#), None);
    assert_eq!(
        radius(r#"<rfilter type="tent"><float name="radius" value="3"/></rfilter>"#),
        Some(3.0)
    );

    let crop =
        r#"<integer name="crop_offset_x" value="10"/><integer name="crop_height" value="5"/>"#;
    folder.refuses("a.xml", film(crop), &["`crop_width`", "40 pixels"]);
    let crop = format!(r#"{crop}<integer name="crop_width" value="20"/>"#);
    let snapshot = folder.open("a.xml", film(&crop)).scene.snapshot().unwrap();
    assert_eq!(snapshot.settings().crop(), Some([0.25, 0.0, 0.75, 0.25]));
}
