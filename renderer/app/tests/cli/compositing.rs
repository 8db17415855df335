//! Files for a compositor. The test that is ignored needs `BPY_PYTHON`, a Python that has bpy.

use exr::meta::MetaData;
use exr::prelude::{Compression, SampleType};

use crate::sandbox::{MOVING, Ran, Sandbox};

const CATCH: &str = "--transparent --set floor.shadow_catcher=true";
const PASSES: &str = "--pass light_groups,diffuse,specular,transmission,volume,emission,cryptomatte,motion,position,uv,object_id";

fn header(sandbox: &Sandbox, name: &str) -> exr::meta::header::Header {
    MetaData::read_from_file(sandbox.path(name), true).unwrap().headers.remove(0)
}

#[test]
fn the_example_has_its_shadow_on_a_transparent_png() {
    let sandbox = Sandbox::new();
    sandbox.write("product.toml", include_str!("../../../../examples/scenes/product.toml"));
    sandbox.run("render product.toml --size 80x50 --samples 16 --deny-warnings -o a.png");
    let picture = image::open(sandbox.path("a.png")).unwrap().into_rgba8();
    let [sofa, shadow, corner] =
        [(40, 22), (40, 34), (0, 0)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert!(sofa[3] == 255 && sofa[1] > 2 * sofa[0], "{sofa:?}");
    assert!((60..250).contains(&shadow[3]) && shadow[1] < 80, "{shadow:?}");
    assert_eq!(corner, [0; 4]);
}

#[test]
fn a_png_has_straight_alpha_and_so_no_dark_fringe() {
    let sandbox = Sandbox::new();
    let flat = "--set floor.visible=false --set ball.material.surface=#c08040 --view srgb";
    sandbox.run(&format!("render room.toml --transparent {flat} -o a.png"));
    let picture = image::open(sandbox.path("a.png")).unwrap().into_rgba8();
    assert!(picture.pixels().any(|pixel| (20..235).contains(&pixel[3])));
    assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [0xc0, 0x80, 0x40]));

    sandbox.run("render room.toml -o opaque.png");
    assert!(!image::open(sandbox.path("opaque.png")).unwrap().color().has_alpha());
    sandbox.refuses("render room.toml --transparent -o a.jpg", 1, &["--transparent"]);
    sandbox.refuses("render room.toml --set settings.transparent=true -o a.jpg", 1, &[".png"]);
    sandbox.refuses("render room.toml --half -o a.png", 2, &["--half"]);
    sandbox.refuses("render room.toml --set settings.filter=gauss -o a.png", 1, &["gaussian"]);
}

#[test]
fn parts_merge_into_the_whole_with_every_pass() {
    let sandbox = Sandbox::new();
    for film in [CATCH, "--set floor.shadow_catcher=true"] {
        let render = format!(
            "render room.toml --no-learning {MOVING} --set settings.shutter=1 --set settings.filter=gaussian {film} {PASSES}"
        );
        sandbox.run(&format!("{render} -o whole.exr"));
        sandbox.run(&format!("{render} --region 0,0,32,5 -o top.exr"));
        sandbox.run(&format!("{render} --region 0,5,32,19 --sample-range 1-3 -o early.exr"));
        sandbox.run(&format!("{render} --region 0,5,32,19 --sample-range 4-8 -o late.exr"));
        sandbox.run("merge late.exr top.exr early.exr -o merged.exr");
        let [mut whole, mut merged] = ["whole.exr", "merged.exr"].map(|name| sandbox.exr(name));
        // Two ids with the same coverage may come in either order.
        for exr in [&mut whole, &mut merged] {
            for layer in ["CryptoObject00", "CryptoMaterial00"] {
                let [first, most, second, less] = ["R", "G", "B", "A"]
                    .map(|it| exr.channels.remove(&format!("{layer}.{it}")).unwrap());
                let weighted = |at: usize| {
                    [(first[at], most[at]), (second[at], less[at])]
                        .map(|(id, it)| (id.to_bits() % 97) as f32 * it)
                };
                exr.channels.insert(
                    layer.into(),
                    (0..first.len()).map(|at| weighted(at).iter().sum()).collect(),
                );
            }
        }
        merged.assert_close(&whole);
        let [whole, merged] = ["whole.exr", "merged.exr"].map(|name| {
            let mut attributes = header(&sandbox, name).own_attributes;
            attributes.other.retain(|name, _| name != "raymason:recipe");
            attributes
        });
        assert_eq!(merged, whole);
    }
    assert!(sandbox.exr("merged.exr").attribute("objectIds").unwrap().contains(r#"":"ball""#));
}

#[test]
fn a_checkpoint_keeps_every_pass() {
    let sandbox = Sandbox::new();
    let render = format!("render room.toml {CATCH} {PASSES} --set settings.filter=mitchell");
    sandbox.run(&format!("{render} -o whole.exr"));
    sandbox.run(&format!("{render} --samples 3 --keep-checkpoint -o resumed.exr"));
    sandbox.refuses(
        &format!("{} --resume -o resumed.exr", render.replace("--transparent", "")),
        1,
        &["changed"],
    );
    assert!(
        sandbox.run(&format!("{render} --resume -o resumed.exr")).stderr.contains("at 3 samples")
    );
    sandbox.assert_same("whole.exr", "resumed.exr");
}

#[test]
fn half_floats_and_every_compression_keep_ids_exact() {
    let sandbox = Sandbox::new();
    let render = format!("render room.toml {PASSES} --set sky.intensity=1e6");
    sandbox.run(&format!("{render} -o full.exr"));
    let full = sandbox.exr("full.exr");
    for (name, compression) in [
        ("none", Compression::Uncompressed),
        ("rle", Compression::RLE),
        ("zips", Compression::ZIP1),
        ("piz", Compression::PIZ),
    ] {
        sandbox.run(&format!("merge full.exr --half --compression {name} -o half.exr"));
        let (header, half) = (header(&sandbox, "half.exr"), sandbox.exr("half.exr"));
        assert_eq!(header.compression, compression);
        for channel in &header.channels.list {
            let name = channel.name.to_string();
            let is_exact = ["Crypto", "object_id", "position", "uv", "motion"]
                .iter()
                .any(|it| name.starts_with(it));
            assert_eq!(channel.sample_type == SampleType::F32, is_exact, "{name}");
            for (&half, &full) in half.channels[&name].iter().zip(&full.channels[&name]) {
                let is_near = (half - full.min(65504.0)).abs() <= 1e-3 * full + 1e-7;
                assert!(
                    if is_exact { half == full } else { is_near },
                    "{name}: {half}, not {full}"
                );
            }
        }
    }
}

#[test]
fn acescg_converts_the_colours_and_no_data() {
    let sandbox = Sandbox::new();
    let render = "render room.toml --set 'sky.color=[1, 0, 0]' --pass emission,normal,tiles";
    sandbox.run(&format!("{render} -o plain.exr"));
    sandbox.run(&format!("{render} --color-space acescg -o aces.exr"));
    let (plain, aces) = (sandbox.exr("plain.exr"), sandbox.exr("aces.exr"));
    for prefix in ["", "emission."] {
        let sky =
            ["R", "G", "B"].map(|name| (aces.at(&format!("{prefix}{name}"), 0, 0) * 1e4).round());
        assert_eq!(sky, [6131.0, 702.0, 206.0]);
    }
    assert!(["normal.X", "tiles.R", "A"].iter().all(|&it| aces.channels[it] == plain.channels[it]));
    let red = |name| header(&sandbox, name).shared_attributes.chromaticities.unwrap().red.x();
    assert_eq!([red("plain.exr"), red("aces.exr")], [0.64, 0.713]);
    sandbox.run("merge aces.exr -o back.exr");
    sandbox.exr("back.exr").assert_close(&plain);
}

#[test]
fn a_shader_keeps_a_name_that_a_pass_has() {
    let sandbox = Sandbox::new();
    sandbox.write("room.toml", crate::sandbox::ROOM.replace("tiles", "uv"));
    assert!(
        sandbox.run("render room.toml --pass uv -o a.exr").stderr.contains("rename the shader")
    );
    assert!(sandbox.exr("a.exr").channels.contains_key("uv.R"));
}

#[test]
fn the_crop_is_the_region_of_a_render_and_of_its_merge() {
    let sandbox = Sandbox::new();
    let render = "render room.toml --no-learning --set 'settings.crop=[0.25, 0.5, 0.75, 1]'";
    sandbox.run("render room.toml --no-learning --region 8,12,16,12 -o region.exr");
    sandbox.run(&format!("{render} --sample-range 1-4 -o early.exr"));
    sandbox.run(&format!("{render} --sample-range 5-8 -o late.exr"));
    sandbox.run("merge early.exr late.exr -o merged.exr");
    sandbox.exr("merged.exr").assert_close(&sandbox.exr("region.exr"));
}

#[test]
fn overrides_reach_into_models_from_the_file_and_from_set() {
    let sandbox = Sandbox::new();
    let placing = |file: &str, more: &str| {
        format!(
            "format = 1\n[blocks.set]\ntype = 'node'\nobject = {{ type = 'model', path = '{file}'{more} }}\n"
        )
    };
    sandbox.write("props/room.toml", crate::sandbox::ROOM);
    sandbox.paint("props/blue.png", [0, 0, 255]);
    sandbox.write("props/inner.toml", placing("room.toml", ""));
    let eye = "[blocks.eye]\ntype = 'node'\nobject.type = 'perspective_camera'\ntransform.translate = [0, 0, 5]";
    let blue = r#", overrides = ['set/paint.color = { type = "image", path = "blue.png" }']"#;
    sandbox.write("outer.toml", placing("props/inner.toml", blue) + eye);
    let ball = |flags: &str| {
        sandbox.run(&format!(
            "render outer.toml --size 9x9 --samples 2 --pass albedo {flags} -o a.exr"
        ));
        ["albedo.R", "albedo.G", "albedo.B"].map(|name| sandbox.exr("a.exr").at(name, 4, 4))
    };
    assert_eq!(ball(""), [0.0, 0.0, 1.0]);
    assert_eq!(ball("--set 'set/set/paint.color=[0, 1, 0]'"), [0.0, 1.0, 0.0]);
    sandbox.refuses(
        "render outer.toml --set set/set/pant.color=1 -o a.exr",
        1,
        &["`pant`", "`paint`", "room.toml"],
    );
}

#[test]
#[ignore = "needs Blender as a Python module"]
fn blender_picks_objects_and_materials_out_of_the_cryptomatte_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("pick.py", include_str!("pick_matte.py"));
    sandbox.write("room.toml", crate::sandbox::ROOM.replace("blocks.ball", "blocks.'bål 1'"));
    let render = "render room.toml --no-learning --size 64x48 --samples 32";
    sandbox.run(&format!("{render} --pass cryptomatte --half --compression piz -o shot.exr"));
    sandbox.run(&format!("{render} --set floor.holdout=true -o ball.exr"));
    let (python, ball) = (std::env::var("BPY_PYTHON").unwrap(), sandbox.exr("ball.exr"));
    assert!(ball.channels["A"].iter().any(|alpha| (0.2..0.8).contains(alpha)));
    for choice in ["CryptoObject 'bål 1'", "CryptoMaterial 'bål 1.material'"] {
        Ran::of(&mut sandbox.program(&python, &format!("pick.py shot.exr {choice} matte.exr")), 0);
        let matte = sandbox.exr("matte.exr");
        let errors =
            matte.channels["R"].iter().zip(&ball.channels["A"]).map(|(a, b)| (a - b).abs());
        assert!(errors.fold(0.0, f32::max) < 1e-4, "{choice}");
    }
}
