//! OBJ and MTL.

use proptest::prelude::*;
use scene_core::{Color, Value, Vec2, Vec3};

use crate::importing::common::*;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const UVS: &str = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
/// Two triangles at a right angle, which share the edge from vertex 1 to vertex 2.
const ROOF: &str = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\n";

fn mesh(text: impl AsRef<[u8]>) -> Vec<[Corner; 3]> {
    triangles(&mut Folder::new().open("a.obj", text))
}

pub fn square(library: &str) -> String {
    format!("mtllib {library}\n{CORNERS}{UVS}usemtl wet paint\nf 1/1 2/2 3/3 4/4\n")
}

#[test]
fn each_way_to_write_a_square_gives_the_same_triangles() {
    let clean = format!("{CORNERS}f 1 2 3 4\n");
    let expected = mesh(&clean);
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    assert_eq!(positions(&expected), [[a, b, c], [a, c, d]]);
    let rewritten = [
        format!("{CORNERS}f -4 -3 -2 -1\nv 9 9 9\n"),
        format!("f 1 2 3 4\n{CORNERS}"),
        format!("{CORNERS}f 1// 2/ +3 4 # a quad\n\x1a"),
        format!("# from C:\\models\\\n{CORNERS}g one two\ns off\nf 1 2 \\\r\n 3 4\n"),
        "\tv 0 0 0 1\nv\t+1.  .0 -0 0.5\nv 1e0 10E-01 0 1\nv 0 1 0 1\nf 1 2 3 4".to_owned(),
    ];
    let in_latin_1 = [b"o caf\xe9\n", clean.as_bytes()].concat();
    for text in
        rewritten.map(String::into_bytes).into_iter().chain(resaved(&clean)).chain([in_latin_1])
    {
        assert_eq!(mesh(&text), expected, "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn six_numbers_are_a_position_and_an_srgb_colour() {
    for color in ["1 0.5 0", "255 127.5 0", "1 0.5 0 1"] {
        let [[painted, _, plain]] =
            mesh(format!("v 0 0 0 {color}\nv 1 0 0 0 0 0\nv 0 1 0\nf 1 2 3\n"))[..]
        else {
            panic!()
        };
        assert_color(painted.color, [1.0, 0.214, 0.0], 1e-3);
        assert_eq!((painted.position, plain.color), (Vec3::ZERO, Color::WHITE));
    }
}

proptest! {
    #![proptest_config(crate::importing::corruption::seeded(48))]

    #[test]
    fn a_concave_polygon_keeps_its_area(
        radii in proptest::collection::vec(0.1f32..2.0, 4..24),
        turn in [-3f32..3.0, -3f32..3.0, -3f32..3.0],
    ) {
        let turn = scene_core::Quat::from_scaled_axis(turn.into());
        let step = std::f32::consts::TAU / radii.len() as f32;
        let flat = Vec::from_iter((0..).zip(&radii).map(|(n, radius)| Vec2::from_angle(n as f32 * step) * radius));
        let expected: f32 = flat.iter().zip(flat.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum();
        let vertices = flat.iter().map(|point| turn * point.extend(0.0)).map(|p| format!("v {} {} {}\n", p.x, p.y, p.z));
        let corners = String::from_iter((1..=radii.len()).map(|corner| format!(" {corner}")));
        let triangles = mesh(format!("{}f{corners}\n", String::from_iter(vertices)));

        prop_assert_eq!(triangles.len(), radii.len() - 2);
        let covered: f32 = triangles.iter().map(|triangle| area(triangle).length()).sum();
        let facing: Vec3 = triangles.iter().map(area).sum();
        prop_assert!((covered / expected - 1.0).abs() < 1e-4);
        prop_assert!((facing / expected).abs_diff_eq(turn * Vec3::Z, 1e-4));
    }
}

#[test]
fn a_polygon_with_a_bridged_hole_and_corners_in_line_keeps_its_area() {
    let outer = "v 0 0 0\nv 2 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\n";
    let hole = "v 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\n";
    let triangles = mesh(format!("{outer}{hole}f 1 2 3 4 5 1 6 7 8 9 6\n"));
    assert_eq!(triangles.iter().map(|triangle| area(triangle).length()).sum::<f32>(), 12.0);
}

#[test]
fn smoothing_groups_decide_which_faces_share_normals() {
    let normals = |faces: &str| {
        mesh(format!("{ROOF}{UVS}{faces}"))
            .iter()
            .map(|corners| corners[0].normal)
            .collect::<Vec<_>>()
    };
    let between = Vec3::new(1.0, 0.0, 1.0).normalize();
    for (faces, expected) in [
        ("s 1\nf 1/1 2/1 3/1\nf 1/2 4/2 2/2\n", [between, between]),
        ("s 1\nusemtl a\nf 1 2 3\ns 2\nusemtl b\ns 1\nf 1 4 2\n", [between, between]),
        ("s 1\nf 1 2 3\ns 2\nf 1 4 2\n", [Vec3::Z, Vec3::X]),
        ("s 1\nf 1 2 3\ns off\nf 1 4 2\n", [Vec3::Z, Vec3::ZERO]),
        (
            "vn 0 2 0\nvn nan nan nan\ns 1\nf 1//1 2//1 3//1\nf 1//2 4//2 2//2\n",
            [Vec3::Y, Vec3::ZERO],
        ),
    ] {
        let found = normals(faces);
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, 1e-6)),
            "{faces}{found:?}"
        );
    }
}

#[test]
fn each_object_and_material_is_a_node() {
    let text = format!(
        "{CORNERS}o seat\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\nusemtl a\nf 2 3 4\no leg.1\nf 1 2 4\n"
    );
    let view = view(&mut Folder::new().open("chair.obj", text), 0.0);
    let described = view.meshes().map(|holder| {
        let Some(scene_core::geometry::Shape::Mesh(mesh)) = holder.shape() else { panic!() };
        format!(
            "{} {} {}",
            holder.name(),
            holder.material().unwrap().instance().name().unwrap(),
            mesh.triangles().len()
        )
    });
    let mut described: Vec<_> = described.collect();
    described.sort();
    assert_eq!(described, ["leg_1 a 1", "seat a 2", "seat_2 b 1"]);
}

#[test]
fn files_are_found_however_they_are_spelled() {
    let folder = Folder::new();
    folder.write("Old Maps/Four Colours.png", quarters_png());
    folder.write("other.mtl", "newmtl dry paint\n");
    for (library, texture) in [
        ("my paints.mtl", "Old Maps/Four Colours.png"),
        ("MY PAINTS.MTL", r".\old maps\\FOUR COLOURS.PNG"),
        ("other.mtl my paints.mtl", r"C:\Users\me\Old Maps\Four Colours.png"),
        (r"my\ paints.mtl", "-blendu on -t 0 0 0 -mm 0 1 \"Old Maps/Four Colours.png\" -clamp on"),
    ] {
        for text in
            resaved(&format!("newmtl wet paint\nKd 0 0 0\nmap_Ke {texture}\n")).into_iter().take(3)
        {
            folder.write("my paints.mtl", text);
            let mut opened = folder.open("a.OBJ", square(library));
            assert!(opened.warnings.is_empty(), "{:?}", opened.warnings);
            assert_quarters(&mut opened, [0, 1, 2, 3]);
        }
    }
}

#[test]
fn texture_options_move_the_picture() {
    let folder = Folder::new();
    folder.write("4.png", quarters_png());
    for (options, order) in
        [("-o 0.5", [1, 0, 3, 2]), ("-s 0.5 0.5 1", [2; 4]), ("-clamp on -o 1 1 0", [1; 4])]
    {
        folder.write("a.mtl", format!("newmtl wet paint\nKd 0\nmap_Ke {options} 4.png\n"));
        assert_quarters(&mut folder.open("a.obj", square("a.mtl")), order);
    }
}

#[test]
fn statements_become_parameters() {
    let folder = Folder::new();
    folder.write("normals.png", plain_png([128, 128, 255]));
    folder.write("heights.png", plain_png([200; 3]));
    let surface = |statements: &str, param: &str| {
        folder.write("a.mtl", format!("newmtl wet paint\n{statements}\n"));
        parameter(&folder.open("a.obj", square("a.mtl")), "wet paint", &format!("surface.{param}"))
    };
    for (statements, param, expected) in [
        ("Kd 0.5 0.25 0", "base_color", Value::from(Color::new(0.5, 0.25, 0.0))),
        ("Ns 30", "roughness", 0.5.into()),
        ("Ns 30\nPr 0.25", "roughness", 0.25.into()),
        ("Tr 0.25", "opacity", 0.75.into()),
        ("d 0.5\nTr 0.25", "opacity", 0.5.into()),
        ("Tr 1", "opacity", 1.0.into()),
        ("illum 7\nNi 1.25", "transmission", 1.0.into()),
        ("Pr 0\nTf 0.5 0.5 0.5", "transmission", 0.5.into()),
        ("Ns 30\nTr 0\nPr 0\nTf 1 1 1", "transmission", 0.0.into()),
        ("Ni 1", "ior", 1.5.into()),
        ("illum 3\nKa 1 1 1", "metallic", 0.0.into()),
        ("map_Ns heights.png", "roughness", "image".into()),
        ("illum 1\nKs 1 1 1", "specular", 0.0.into()),
        ("map_Bump normals.png", "normal", "normal_map".into()),
        ("bump -bm 2 heights.png", "normal", "bump".into()),
    ] {
        assert_eq!(surface(statements, param), expected, "{statements}");
    }
}

#[test]
fn what_is_missing_or_left_out_is_named_with_its_place() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl wet paint\n\nmap_Kd gone.png\ndisp hills.png\n");
    let opened = folder.open("a.obj", square("a.mtl lost.mtl") + "l 1 2\nusemtl rust\nf 1 2 3\n");
    assert_warns(
        &opened,
        &[
            "a.mtl:3:8: cannot find `gone.png`",
            "a.mtl:4:1: `disp`",
            "a.obj:1:8: cannot find `lost.mtl`",
        ],
    );
    assert_warns(&opened, &["a.obj:12:1: lines", "a.obj:13:8: no material library defines `rust`"]);
}

#[test]
fn faults_are_refused_with_their_place() {
    let folder = Folder::new();
    for (faces, parts) in [
        ("f 1 2 5\n", ["a.obj:5:7", "index 5 is out of range: there are 4 positions"]),
        ("f 1 2 -5\n", ["a.obj:5:7", "index -5"]),
        ("f 0 1 2\n", ["a.obj:5:3", "count from 1"]),
        ("f 1/1 2/1 3/1\n", ["a.obj:5:3", "there are 0 texture coordinates"]),
        ("f 1 2 99999999999999999999999\n", ["a.obj:5:7", "out of range"]),
        ("f 1 2 3\nf 1 2", ["a.obj:6:5", "cut short"]),
        ("v 0,5 1 2\n", ["a.obj:5:3", "decimal point"]),
        ("v 1 nan 2\n", ["a.obj:5:5", "finite"]),
        ("p 1\n", ["a.obj", "no faces"]),
        (&format!("f{}\n", " 1".repeat(100_001)), ["a.obj:5", "limit of 100000 corners"]),
    ] {
        folder.refuses("a.obj", format!("{CORNERS}{faces}"), &parts);
    }
    folder.refuses("a.obj", vec![b'v'; 17 << 20], &["a.obj", "bytes in a line"]);
}

#[test]
fn a_mask_is_its_alpha_if_that_has_holes_and_else_its_greys() {
    let folder = Folder::new();
    let halves = |left: [u8; 4], right: [u8; 4]| {
        let picture =
            image::RgbaImage::from_fn(8, 8, |x, _| if x < 4 { left } else { right }.into());
        encoded(picture, image::ImageFormat::Png)
    };
    folder.write("leaf.png", halves([20, 90, 10, 255], [20, 90, 10, 0]));
    folder.write("greys.png", halves([255; 4], [0, 0, 0, 255]));
    for (statements, expected) in [
        ("map_d leaf.png", [1.0, 0.0]),
        ("map_Kd greys.png\nmap_d leaf.png", [1.0, 0.0]),
        ("map_d greys.png", [1.0, 0.0]),
        ("map_Kd greys.png\nmap_d ./greys.png", [1.0, 1.0]),
    ] {
        folder.write("a.mtl", format!("newmtl wet paint\n{statements}\n"));
        let picture = render(&mut folder.open("a.obj", square("a.mtl")), 8, 4);
        assert_eq!([34, 37].map(|pixel| picture.rgba()[pixel][3]), expected, "{statements}");
    }
}
