//! Small scenes of each supported plugin, rendered by Mitsuba 3 and by Raymason.
//!
//! `MITSUBA` names the program, if it is not `mitsuba` on the path.

use std::path::Path;
use std::process::Command;

use image::{ImageFormat, Rgb32FImage, RgbImage};
use importers::Options;
use scene_core::Color;

use crate::importing::common::*;
use crate::importing::mitsuba::{SERIALIZED_SHAPE, scene, serialized};

const SIDE: u32 = 32;
const BLOCK: u32 = 8;
const CASES: &str = include_str!("mitsuba_oracle.txt");

const FILM: &str = r#"<sampler type="multijitter"><integer name="sample_count" value="256"/></sampler>
<film type="hdrfilm"><integer name="width" value="32"/><integer name="height" value="32"/><rfilter type="box"/>
<string name="component_format" value="float32"/></film>"#;
const VIEW: &str = r#"<transform name="to_world"><lookat origin="1, 2, 4" target="0, 0, 0" up="0, 1, 0"/></transform>"#;
const FLOOR: &str = r#"<shape type="rectangle"><transform name="to_world"><scale value="3"/><rotate x="1" angle="-90"/>
<translate y="-1.1"/></transform></shape>"#;
const SKY: &str = r#"<emitter type="envmap"><string name="filename" value="sky.exr"/></emitter>"#;
const PICTURE: &str = r#"<string name="filename" value="4.png"/>"#;
const PAINTED: &str =
    r#"<bsdf type="diffuse"><texture type="bitmap" name="reflectance">PICTURE</texture></bsdf>"#;

/// Completes a case: a BSDF goes on a sphere, and a missing sensor, emitter or integrator is added.
fn completed(case: &str) -> String {
    let mut content = if case.starts_with("<bsdf") {
        format!(r#"<shape type="sphere">{case}</shape>"#)
    } else {
        case.to_owned()
    };
    if !case.contains("<sensor") {
        content += r#"<sensor type="perspective"><float name="fov" value="36"/>VIEW FILM</sensor>"#;
    }
    if !case.contains("<emitter") {
        content += SKY;
    }
    if !case.contains("<integrator") {
        content += r#"<integrator type="path"/>"#;
    }
    let words = [
        ("PAINTED", PAINTED),
        ("PICTURE", PICTURE),
        ("VIEW", VIEW),
        ("FILM", FILM),
        ("SERIALIZED", SERIALIZED_SHAPE),
    ];
    scene(&words.iter().fold(content + FLOOR, |text, (word, meaning)| text.replace(word, meaning)))
}

fn write_assets(folder: &Folder) {
    folder.write("4.png", quarters_png());
    folder.write("tilt.png", plain_png([160, 170, 243]));
    folder.write(
        "slope.png",
        encoded(RgbImage::from_fn(64, 64, |x, y| [(x + 2 * y) as u8; 3].into()), ImageFormat::Png),
    );
    let sky = |x: u32, y: u32| {
        let [u, v] = [x as f32 / 128.0, y as f32 / 64.0];
        [0.2 + 2.0 * u * u, 1.5 - 1.4 * v, 0.3 + 3.0 * (1.0 - u).powi(4)].into()
    };
    folder.write("sky.exr", encoded(Rgb32FImage::from_fn(128, 64, sky), ImageFormat::OpenExr));
    folder.write("a.serialized", serialized());
    let corners = ["-1 -1 0", "1 -1 0.8", "1 1 0", "-1 1 0.8"];
    let uvs = ["0 0", "1 0", "1 1", "0 1"];
    let lines =
        |keyword: &str, rows: [&str; 4]| rows.map(|row| format!("{keyword} {row}\n")).concat();
    folder.write(
        "fold.obj",
        lines("v", corners) + &lines("vt", uvs) + "f 1/1 2/2 3/3\nf 1/1 3/3 4/4\n",
    );
    let header = ["x", "y", "z", "u", "v"].map(|name| format!("property float {name}\n")).concat();
    let rows =
        String::from_iter(corners.iter().zip(uvs).map(|(corner, uv)| format!("{corner} {uv}\n")));
    let faces = "element face 2\nproperty list uchar int vertex_indices\nend_header";
    folder.write(
        "fold.ply",
        format!(
            "ply\nformat ascii 1.0\nelement vertex 4\n{header}{faces}\n{rows}3 0 1 2\n3 0 2 3\n"
        ),
    );
}

/// The greatest difference in any block and channel, as a share of the brightness there.
fn difference(path: &Path) -> f32 {
    let program = std::env::var_os("MITSUBA").unwrap_or("mitsuba".into());
    let run = deadline::output(Command::new(program).args(["-m", "scalar_rgb"]).arg(path));
    assert!(
        run.status.success(),
        "{}{}",
        String::from_utf8_lossy(&run.stdout),
        String::from_utf8_lossy(&run.stderr)
    );
    let theirs = image::open(path.with_extension("exr")).unwrap().into_rgb32f();
    let ours =
        raytracer::render(&open(path, &Options::default()).unwrap().scene.snapshot().unwrap())
            .unwrap();

    let grid = |side: u32| (0..side * side).map(move |index| (index % side, index / side));
    let blocks = grid(SIDE / BLOCK).map(|(column, row)| {
        let mean = |pixel: &dyn Fn(u32, u32) -> Color| {
            grid(BLOCK)
                .fold(Color::BLACK, |sum, (x, y)| sum + pixel(column * BLOCK + x, row * BLOCK + y))
                / (BLOCK * BLOCK) as f32
        };
        let (ours, theirs) =
            (mean(&|x, y| ours.pixel(x, y)), mean(&|x, y| theirs.get_pixel(x, y).0.into()));
        ours.zip(theirs, |a, b| (a - b).abs()).max_channel() / (theirs.max_channel() + 0.05)
    });
    blocks.fold(0.0, f32::max)
}

/// Each line is the difference that is allowed, and a piece of a scene.
fn cases() -> impl Iterator<Item = (f32, &'static str)> {
    let lines = CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|line| line.split_once(' ').unwrap())
        .map(|(allowed, case)| (allowed.parse().unwrap(), case))
}

#[test]
fn every_case_imports_with_nothing_ignored() {
    let folder = Folder::new();
    write_assets(&folder);
    for (_, case) in cases() {
        let warnings = folder.open("a.xml", completed(case)).warnings;
        assert!(
            warnings.iter().all(|warning| warning.message().contains("close to it")),
            "{warnings:?}"
        );
    }
}

#[test]
#[ignore = "needs Mitsuba 3"]
fn every_case_looks_as_it_does_in_mitsuba() {
    let folder = Folder::new();
    write_assets(&folder);
    let failures = cases().filter(|(allowed, case)| {
        let found = difference(&folder.write("a.xml", completed(case)));
        println!("{found:.3} {} {case}", if found <= *allowed { "<=" } else { "OVER" });
        found > *allowed
    });
    assert_eq!(failures.count(), 0);
}
