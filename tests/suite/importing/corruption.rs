//! Damaged files of each format end in a scene or an error that names the file, never in a panic.

use importers::{Options, Staging};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use scene_core::ErrorKind;
use serde_json::json;

use crate::importing::common::*;
use crate::importing::gltf::{Model, SAMPLES};
use crate::importing::{mitsuba, obj, ply};

const ODD_NUMBERS: [&str; 12] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "255",
    "4294967295",
    "18446744073709551615",
    "3e38",
    "1e-44",
    "0.5",
    "nan",
];

/// `PROPTEST_CASES` asks for a longer run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |asked| asked.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Cuts, changes, drops or repeats some bytes, or puts an odd number in the place of a digit.
fn damage(bytes: &mut Vec<u8>, (kind, place, choice): (u8, Index, u8)) {
    let Some(at) = (!bytes.is_empty()).then(|| place.index(bytes.len())) else { return };
    let stretch = at..bytes.len().min(at + usize::from(choice % 32));
    let digit = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit());
    match (kind, digit) {
        (0, _) => bytes.truncate(at),
        (1, _) => _ = bytes.drain(stretch),
        (2, _) => _ = bytes.splice(at..at, bytes[stretch].to_vec()),
        (3 | 4, Some(at)) => bytes[at] = b'0' + choice % 10,
        (5..=7, Some(at)) => {
            _ = bytes.splice(at..=at, ODD_NUMBERS[usize::from(choice) % ODD_NUMBERS.len()].bytes())
        }
        _ => bytes[at] = choice,
    }
}

/// Damages the file `damaged` in many ways, and opens `opened`. With `in_place` its length is kept.
fn check(
    folder: &Folder,
    opened: &std::path::Path,
    (damaged, clean): (&str, &[u8]),
    in_place: bool,
) {
    let attempt = || {
        importers::open(opened, &tests::registry(), &Options::default())
            .and_then(|mut opened| importers::stage(&mut opened, &Staging::default()))
    };
    folder.write(damaged, clean);
    attempt().unwrap();
    let kinds = if in_place { 8..9u8 } else { 0..10u8 };
    let damages = proptest::collection::vec((kinds, any::<Index>(), any::<u8>()), 1..3);
    let outcome = TestRunner::new(seeded(150)).run(&damages, |damages| {
        let mut bytes = clean.to_vec();
        damages.into_iter().for_each(|one| damage(&mut bytes, one));
        folder.write(damaged, bytes);
        for error in attempt().err().into_iter().flat_map(scene_core::Error::into_each) {
            prop_assert!(
                error.kind() != ErrorKind::Panic && error.to_string().contains("modèles"),
                "{error}"
            );
        }
        Ok(())
    });
    outcome.unwrap();
    folder.write(damaged, clean);
}

fn check_alone(name: &str, clean: &[u8], in_place: bool) {
    let folder = Folder::new();
    check(&folder, &folder.write(name, clean), (name, clean), in_place);
}

#[test]
fn obj_and_mtl() {
    let folder = Folder::new();
    folder.write("4.png", quarters_png());
    let library = "newmtl wet paint\nKd 1 0 0\nKs 1 1 1\nNs 10\nNi 1.5\nd 0.5\nillum 2\nKe 1 1 1\nmap_Kd -s 2 2 -mm 0 1 4.png\nbump -bm 2 4.png\n";
    folder.write("a.mtl", library);
    let text = obj::square("a.mtl")
        + "o b\nv 0.2 0.8 0 1 0 0\nvn 0 0 1\ns 1\nf 1 2 -1 3 4\nf 1//1 2//1 3/1/1\n";
    let path = folder.write("a.obj", &text);
    check(&folder, &path, ("a.obj", text.as_bytes()), false);
    check(&folder, &path, ("a.mtl", library.as_bytes()), false);
}

#[test]
fn ply_in_each_encoding() {
    for encoding in ply::ENCODINGS {
        check_alone("a.ply", &ply::dart(encoding, "\n", ["float", "int", "int"]), false);
    }
}

#[test]
fn gltf_and_its_buffer() {
    let material = json!({"normalTexture": {"index": 0, "scale": 1}, "extensions": {"KHR_materials_ior": {"ior": 1}}});
    let mut model = Model::rigged().with_texture(&plain_png([128; 3])).with_material(material);
    model.animate(0, "weights", "CUBICSPLINE", &[0.5; 12]);
    model.animate(1, "rotation", "LINEAR", &[0.5; 8]);
    model.add("cameras", json!({"perspective": {"yfov": 1, "aspectRatio": 1, "znear": 1}}));
    model.add("nodes", json!({"camera": 0, "mesh": 0, "rotation": [0, 0, 0, 1]}));
    let folder = Folder::new();
    let text = model.text("a.bin").replace([' ', '\n'], "");
    let path = folder.write("a.gltf", &text);
    check(&folder, &path, ("a.bin", &model.buffer), true);
    check(&folder, &path, ("a.gltf", text.as_bytes()), false);
    check_alone("a.glb", &model.glb(), false);
}

#[test]
fn meshopt_and_draco() {
    SAMPLES[2..].iter().for_each(|sample| check_alone("a.glb", sample, true));
}

#[test]
fn mitsuba_and_its_meshes() {
    let folder = Folder::new();
    let text = mitsuba::scene(&[mitsuba::NEW, mitsuba::SERIALIZED_SHAPE].concat());
    let path = folder.write("a.xml", &text);
    check(&folder, &path, ("a.serialized", &mitsuba::serialized()), false);
    check(&folder, &path, ("a.xml", text.as_bytes()), false);
}
