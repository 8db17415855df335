//! PLY.

use scene_core::{Vec2, Vec3};

use crate::importing::common::*;

pub const ENCODINGS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
/// An arrowhead, which a fan from its first corner would get wrong.
const DART: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 1.0, 0.0], [4.0, 0.0, 0.0], [2.0, 10.0, 0.0]];

/// A file whose rows are numbers with their types.
fn file(encoding: &str, line_end: &str, header: &str, rows: &[Vec<(&str, f64)>]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {encoding} 1.0\n{header}end_header\n")
        .replace('\n', line_end)
        .into_bytes();
    for row in rows {
        for &(kind, number) in row {
            let mut little = match kind {
                "char" | "uchar" | "uint8" => (number as i64).to_le_bytes()[..1].to_vec(),
                "short" | "ushort" => (number as i64).to_le_bytes()[..2].to_vec(),
                "int" | "uint" | "int32" => (number as i64).to_le_bytes()[..4].to_vec(),
                "float" => (number as f32).to_le_bytes().to_vec(),
                _ => number.to_le_bytes().to_vec(),
            };
            match encoding {
                "ascii" => little = format!("{number} ").into(),
                "binary_big_endian" => little.reverse(),
                _ => {}
            }
            bytes.extend(little);
        }
        if encoding == "ascii" {
            bytes.extend(line_end.bytes());
        }
    }
    bytes
}

/// The dart, among properties and elements that mean nothing to a renderer.
pub fn dart(encoding: &str, line_end: &str, [coordinate, count, index]: [&str; 3]) -> Vec<u8> {
    let header = format!(
        "comment caf\u{e9}\nelement note 1\nproperty list uchar short words\nelement vertex 4\n\
         property {coordinate} y\nproperty float confidence\nproperty {coordinate} x\nproperty {coordinate} z\n\
         element face 1\nproperty int flags\nproperty list {count} {index} vertex_index\nelement edge 1\nproperty int end\n"
    );
    // Its first byte is a line feed.
    let note = [vec![("uchar", 10.0)], vec![("short", 7.0); 10]].concat();
    let vertices = DART
        .map(|[x, y, z]| vec![(coordinate, y), ("float", 0.5), (coordinate, x), (coordinate, z)]);
    let face =
        vec![("int", -1.0), (count, 4.0), (index, 0.0), (index, 1.0), (index, 2.0), (index, 3.0)];
    file(
        encoding,
        line_end,
        &header,
        &[&[note], &vertices[..], &[face, vec![("int", 3.0)]]].concat(),
    )
}

fn text(vertex: &str, face: &str, rows: &str) -> String {
    let position = "property float x\nproperty float y\nproperty float z\n";
    format!(
        "ply\nformat ascii 1.0\nelement vertex 3\n{position}{vertex}element face 1\nproperty list uchar int vertex_indices\n{face}end_header\n{rows}"
    )
}

#[test]
fn every_encoding_line_end_and_type_gives_the_same_triangles() {
    let folder = Folder::new();
    let clean = dart("ascii", "\n", ["float", "uchar", "int"]);
    let expected = triangles(&mut folder.open("a.ply", &clean));
    assert_eq!(expected.iter().map(|triangle| area(triangle).z).collect::<Vec<_>>(), [9.0, 9.0]);
    let types = [
        ["double", "int", "uint"],
        ["short", "ushort", "uint8"],
        ["char", "float", "double"],
        ["int32", "uint", "short"],
    ];
    for encoding in ENCODINGS {
        for (line_end, types) in
            ["\n", "\r\n", "\r"].into_iter().flat_map(|end| types.map(|types| (end, types)))
        {
            let found = triangles(&mut folder.open("a.ply", dart(encoding, line_end, types)));
            assert_eq!(found, expected, "{encoding} {line_end:?} {types:?}");
        }
    }
    for text in resaved(str::from_utf8(&clean).unwrap()) {
        assert_eq!(triangles(&mut folder.open("a.ply", text)), expected);
    }
}

#[test]
fn vertices_carry_normals_uvs_and_colours() {
    let floats =
        ["nx", "ny", "nz", "s", "t"].map(|name| format!("property float {name}\n")).concat();
    let bytes =
        ["red", "green", "blue", "alpha"].map(|name| format!("property uchar {name}\n")).concat();
    let rows = ["0 0 0", "1 0 0", "0 1 0"]
        .map(|position| format!("{position} 0 3 0 0.25 0.75 255 128 0 9\n"))
        .concat();
    let corner = triangles(
        &mut Folder::new().open("a.ply", text(&(floats + &bytes), "", &(rows + "3 0 1 2\n"))),
    )[0][1];
    assert_eq!(
        (corner.position, corner.normal, corner.uv),
        (Vec3::X, Vec3::Y, Vec2::new(0.25, 0.75))
    );
    assert_color(corner.color, [1.0, 0.216, 0.0], 1e-3);
}

#[test]
fn faces_carry_uvs_and_colours() {
    let face = "property list uchar float texcoord\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n";
    let rows = "0 0 0\n1 0 0\n0 1 0\n3 2 0 1 6 0 1 0 0 1 0 0 255 0\n";
    let [corners] = triangles(&mut Folder::new().open("a.ply", text("", face, rows)))[..] else {
        panic!()
    };
    assert!(corners.iter().all(|corner| corner.uv == corner.position.truncate()
        && corner.color.to_array() == [0.0, 1.0, 0.0]));
}

#[test]
fn strips_alternate_and_restart() {
    let header = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement tristrips 1\nproperty list int int vertex_indices\n";
    let rows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 2\n";
    let found = triangles(
        &mut Folder::new()
            .open("a.ply", format!("ply\nformat ascii 1.0\n{header}end_header\n{rows}")),
    );
    assert_eq!(found.iter().map(area).collect::<Vec<_>>(), [Vec3::Z / 2.0; 3]);
}

#[test]
fn a_missing_texture_is_named() {
    let text = text("", "comment TextureFile skin 1.jpg\n", "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    assert_warns(&Folder::new().open("a.ply", text), &["a.ply:9:21: cannot find `skin 1.jpg`"]);
}

#[test]
fn faults_are_refused_with_their_place() {
    let folder = Folder::new();
    let good = text("", "", "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    for (from, to, parts) in [
        ("3 0 1 2", "3 0 1 3", ["a.ply:13:7", "index 3 is out of range: there are 3 vertices"]),
        ("3 0 1 2", "3 0 -1 2", ["a.ply:13", "index -1"]),
        ("3 0 1 2\n", "3 0 1", ["a.ply:13", "cut short"]),
        ("1 0 0", "1 0 0 0", ["a.ply:11:7", "more numbers"]),
        ("1 0 0", "1 nan 0", ["a.ply:11", "finite"]),
        ("vertex 3", "vertex 4000000000", ["a.ply:3:16", "too short to hold 4000000000"]),
        ("float z", "real z", ["a.ply:6:10", "`real` is not a type"]),
        ("float z", "float w", ["a.ply:3", "no `x`, `y` and `z`"]),
        ("face 1", "face 0", ["a.ply", "3 points but no faces"]),
        ("end_header", "", ["a.ply", "no `end_header`"]),
        ("ply\n", "solid\n", ["a.ply", "not a PLY file"]),
    ] {
        folder.refuses("a.ply", good.replace(from, to), &parts);
    }
    let binary = dart(ENCODINGS[1], "\n", ["float", "uchar", "int"]);
    folder.refuses(
        "a.ply",
        &binary[..binary.len() - 6],
        &["a.ply", "face 1 of 1: the file is cut short"],
    );
}
