//! OpenVDB files, and Mitsuba's media and curves.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use scene_core::geometry::Shape;
use scene_core::{Color, Point, Result};
use verify::ShadingPoint;

use crate::importing::common::*;
use crate::importing::mitsuba::scene;

/// Written by OpenVDB itself, with Blosc, from the script beside it.
fn grids() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("suite/importing/volumes/grids.vdb")
}

fn medium_at(path: &Path, keys: &str, point: [f32; 3]) -> Result<scene_core::Coefficients> {
    let block = format!("type = 'grid_medium'\npath = {path:?}\n{keys}");
    let point = ShadingPoint { point: point.into(), ..Default::default() };
    Ok(point.eval_in(tests::registry(), &block)?.medium)
}

#[test]
fn halves_maps_tiles_backgrounds_and_level_sets_are_read() {
    for (grid, point, expected) in [
        ("density", [-8.0, 0.0, 0.0], 1.0),
        ("density", [-0.5, 2.0, 6.5], 2.265_625),
        ("density", [9.5, 0.0, 0.0], 1.5625),
        ("density", [0.0, 9.0, 0.0], 0.0),
        ("turned", [9.0, 4.0, 2.0], 3.25),
        ("tiled", [60.0, 60.0, 60.0], 3.0),
        ("tiled", [60.0, 60.0, 130.0], 3.0),
        ("tiled", [170.0, 60.0, 60.0], 0.25),
        ("tiled", [201.0, 1.0, 1.0], 5.0),
        ("ball", [0.0, 0.0, 0.0], 1.0),
        ("ball", [1.25, 0.0, 0.0], 1.0 / 3.0),
        ("ball", [1.3, 1.3, 0.0], 0.0),
    ] {
        let found = medium_at(&grids(), &format!("density_grid = '{grid}'"), point).unwrap();
        assert!((found.scattering.g - expected).abs() < 1e-3, "{grid} at {point:?}: {found:?}");
    }
    let error = medium_at(&grids(), "density_grid = 'velocity'", [0.0; 3]).unwrap_err();
    assert_says(&error.to_string(), &["grids.vdb", "density_grid", "\"turned\""]);
}

#[test]
fn a_hot_grid_glows_as_a_black_body() {
    let glow = |kelvin| {
        let keys = format!("temperature_grid = 'heat'\ntemperature_scale = {kelvin}");
        medium_at(&grids(), &keys, [-8.0, 0.0, 0.0]).unwrap().emission
    };
    assert_color(glow(2000) / glow(2000).luminance(), Color::from_temperature(2000.0), 0.01);
    assert!((glow(4000).luminance() / glow(2000).luminance() - 16.0).abs() < 0.01);
    verify::Verifier::new(tests::registry())
        .with_draws(3)
        .with_fixed(&format!("path={:?}", grids()))
        .run("grid_medium")
        .unwrap();
}

#[test]
fn a_bare_file_is_framed_and_lit() {
    let mut opened = open(&grids(), &Default::default()).unwrap();
    let picture = render(&mut opened, 8, 8);
    assert!(
        picture.rgba()[36][3] > 0.9 && picture.pixel(4, 4).g > 0.05,
        "{:?}",
        picture.rgba()[36]
    );
}

proptest! {
    #![proptest_config(crate::importing::corruption::seeded(24))]
    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(place in 0.0..1f64, byte: u8, is_cut: bool) {
        let mut bytes = std::fs::read(grids()).unwrap();
        let place = (place.powi(3) * bytes.len() as f64) as usize;
        if is_cut { bytes.truncate(place) } else { bytes[place] = byte }
        let folder = Folder::new();
        match medium_at(&folder.write("a.vdb", bytes), "", [0.0; 3]) {
            Ok(_) => prop_assert!(!is_cut),
            Err(error) => assert_says(&error.to_string(), &["cannot read", "a.vdb"]),
        }
    }
}

#[test]
fn mitsubas_media_fill_their_shapes() {
    let folder = Folder::new();
    let header = [1u32, 1, 1, 2, 1, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes).concat();
    folder.write(
        "a.vol",
        [&b"VOL\x03"[..], &header, &[0.5f32, 1.5].map(f32::to_le_bytes).concat()].concat(),
    );
    let grid = r#"<volume type="gridvolume" name="sigma_t"><string name="filename" value="a.vol"/>
        <transform name="to_world"><translate value="-0.5"/><scale x="8" y="8" z="1"/></transform></volume>"#;
    let seen = |medium: &str, outside: &str| {
        let text = scene(&format!(
            r#"<emitter type="constant"/><medium type="homogeneous" id="air"><float name="albedo" value="0"/><float name="sigma_t" value="0.1"/></medium>
            <sensor type="orthographic"><transform name="to_world"><translate z="-3"/></transform></sensor>
            <shape type="cube"><transform name="to_world"><scale x="6" y="6" z="2"/></transform><bsdf type="null"/><ref name="interior" id="air"/></shape>
            <shape type="cube"><transform name="to_world"><scale x="5" y="5"/></transform><bsdf type="null"/>{outside}
            <medium name="interior" {medium}<float name="albedo" value="0"/><phase type="rayleigh"/></medium></shape>"#
        ));
        let mut opened = folder.open("a.xml", text);
        assert!(opened.warnings.is_empty(), "{:?}", opened.warnings);
        let picture = render(&mut opened, 8, 128);
        (0..64).map(|at| picture.pixel(at % 8, at / 8) / 64.0).sum::<Color>().map(|it| -it.ln())
    };
    let tinted = r#"type="homogeneous"><rgb name="sigma_t" value="0.1, 0.2, 0.3"/><float name="scale" value="2"/>"#;
    assert_color(seen(tinted, r#"<ref name="exterior" id="air"/>"#), [0.6, 1.0, 1.4], 1e-2);
    assert_color(seen(&format!(r#"type="heterogeneous">{grid}"#), ""), 1.4, 0.04);
}

#[test]
fn mitsubas_curves_are_parted_by_empty_lines() {
    let folder = Folder::new();
    let text = |kind| {
        scene(&format!(
            r#"<shape type="{kind}"><string name="filename" value="a.txt"/><bsdf type="hair"/></shape>"#
        ))
    };
    let curve = "0 0 0 0.1\n0 6 0 0.1\n6 6 0 0.1\n6 0 0 0.1\n";
    folder.write("a.txt", format!("{curve}\r\n{curve}"));
    for (kind, counts, first) in
        [("linearcurve", [4, 4], [0.0; 3]), ("bsplinecurve", [5, 5], [1.0, 5.0, 0.0])]
    {
        let mut opened = folder.open("a.xml", text(kind));
        assert!(opened.files.iter().any(|file| file.ends_with("a.txt")));
        let view = view(&mut opened, 0.0);
        let Some(Shape::Curves(curves)) = view.curves().next().unwrap().shape() else {
            panic!("no curves")
        };
        assert!(
            curves.counts()[..] == counts && curves.points()[0].distance(Point::from(first)) < 1e-5
        );
    }
    folder.write("a.txt", format!("{curve}\n1 2 3\n"));
    folder.refuses("a.xml", text("linearcurve"), &["a.txt:6", "radius"]);
    folder.write("a.txt", "");
    folder.refuses("a.xml", text("linearcurve"), &["a.txt has no curves"]);
}
