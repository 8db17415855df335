//! What `render` puts in its files.

use exr::prelude::IntegerBounds;

use crate::sandbox::{MOVING, Sandbox};

#[test]
fn an_exr_holds_linear_light_coverage_and_a_record() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("render room.toml -o a.exr --samples 5 --seed 4000000000");
    assert_eq!(ran.stdout, "a.exr\n");
    assert_eq!(sandbox.names(), ["a.exr", "room.toml"]);
    let picture = sandbox.exr("a.exr");
    assert!(picture.channels.keys().eq(["A", "B", "G", "R"]));
    assert!((picture.at("B", 0, 0) - 0.3).abs() < 1e-6);
    assert_eq!((picture.at("A", 0, 0), picture.at("A", 16, 12)), (0.0, 1.0));
    let record = ["samples", "seed", "version"].map(|name| picture.attribute(name).unwrap());
    assert_eq!(record, ["5", "4000000000", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn the_file_depends_on_the_seed_but_not_on_threads_or_folder() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("elsewhere")).unwrap();
    sandbox.write("elsewhere/copy.toml", sandbox.read("room.toml"));
    sandbox.run("render room.toml -o one.exr --threads 1");
    sandbox.run("-C elsewhere render copy.toml -o ../three.exr --threads 3");
    sandbox.run("render room.toml -o other.exr --seed 7");
    sandbox.assert_same("one.exr", "three.exr");
    assert_ne!(sandbox.exr("one.exr").channels, sandbox.exr("other.exr").channels);
}

#[test]
fn passes_are_layers_and_the_light_passes_add_up() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --size 33x25 --pass alpha,albedo,normal,depth,object_id --pass emission,direct,indirect,tiles");
    let picture = sandbox.exr("a.exr");
    let centre = |channel| picture.at(channel, 16, 12);
    assert!((centre("albedo.G") - 0.4).abs() < 1e-3 && centre("normal.Z") > 0.99);
    assert!((centre("depth.Z") - 4.0).abs() < 1e-3);
    assert!(
        centre("object_id.id") != picture.at("object_id.id", 16, 24)
            && centre("object_id.id") != 0.0
    );
    assert!(picture.channels["tiles.R"].iter().any(|value| (value - 0.2).abs() < 1e-5));
    for channel in ["R", "G", "B"] {
        let layers = ["emission", "direct", "indirect"]
            .map(|pass| &picture.channels[&format!("{pass}.{channel}")]);
        assert!(layers.iter().all(|layer| layer.iter().any(|&value| value > 0.0)));
        for (at, whole) in picture.channels[channel].iter().enumerate() {
            let sum: f32 = layers.iter().map(|layer| layer[at]).sum();
            assert!((sum - whole).abs() <= 1e-5 * whole.max(1.0), "{sum} and {whole}");
        }
    }
}

#[test]
fn a_region_is_a_data_window_on_the_whole_picture() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o whole.exr --no-learning");
    sandbox.run("render room.toml -o part.exr --no-learning --region 5,7,20,9");
    let (whole, part) = (sandbox.exr("whole.exr"), sandbox.exr("part.exr"));
    assert_eq!(part.display_window, IntegerBounds::new((0, 0), (32, 24)));
    assert_eq!(part.data_window, IntegerBounds::new((5, 7), (20, 9)));
    assert!((5..25).all(|x| (7..16).all(|y| part.at("R", x, y) == whole.at("R", x, y))));
}

#[test]
fn eight_bit_pictures_are_exposed_and_transformed() {
    let sandbox = Sandbox::new();
    let sky = |name: &str, flags: &str| {
        sandbox
            .run(&format!("render room.toml --samples 1 --set sky.color=0.25 -o {name} {flags}"));
        sandbox.rgb8(name).get_pixel(0, 0)[0]
    };
    assert!(sky("a.png", "--view srgb").abs_diff(137) <= 1);
    assert!(sky("a.png", "--view srgb --exposure -1").abs_diff(99) <= 1);
    assert!(sky("a.png", "").abs_diff(126) <= 1);
    assert!(sky("a.png", "--view agx").abs_diff(143) <= 2);
    assert!(sky("a.JPG", "--view srgb").abs_diff(137) <= 3);
}

#[test]
fn set_and_push_edit_the_scene() {
    let sandbox = Sandbox::new();
    sandbox.run(
        r#"render room.toml -o a.exr --push 'sky.color.input=[0, 1, 0]' --push sky.color.inputweight=0.25
           --set 'sky.color={ type = "mixer", input = [[1, 0, 0]], inputweight = [0.5] }'"#,
    );
    let picture = sandbox.exr("a.exr");
    assert_eq!(["R", "G", "B"].map(|channel| picture.at(channel, 0, 0)), [0.5, 0.25, 0.0]);
}

#[test]
fn a_frame_alone_equals_that_of_a_sequence() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&format!("render room.toml {MOVING} --frames 1-3 -o shot.###.exr"));
    assert_eq!(ran.stdout, "shot.001.exr\nshot.002.exr\nshot.003.exr\n");
    sandbox.run(&format!("render room.toml {MOVING} --frames 3 -o alone.exr"));
    sandbox.assert_same("alone.exr", "shot.003.exr");
    assert_eq!(
        ["shot.001.exr", "shot.003.exr"].map(|name| sandbox.exr(name).at("A", 10, 11)),
        [1.0, 0.0]
    );
}

#[test]
fn a_sequence_builds_a_still_mesh_once() {
    let sandbox = Sandbox::new();
    let trees = |frames| {
        let flags =
            format!("{MOVING} --set ball.object.segments=16 --samples 1 --frames {frames} --stats");
        let stats = sandbox.run(&format!("render room.toml {flags} -o a.#.exr")).stdout;
        assert!(
            ["loading", "rendering", "million a second", "peak memory"]
                .iter()
                .all(|word| stats.contains(word))
        );
        let count = stats.split_once("trees built").unwrap().1.split_whitespace().next();
        count.unwrap().parse::<u32>().unwrap()
    };
    let (one, five) = (trees("1"), trees("1-5"));
    assert!(one > 0 && five < 5 * one, "{one} and {five}");
}

#[test]
fn noise_and_time_set_the_scenes_count_aside() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o clean.exr --size 64x48 --noise 0.03");
    let picture = sandbox.exr("clean.exr");
    let most = picture.channels["samples.Y"].iter().copied().fold(0.0, f32::max);
    assert!(most > 8.0 && picture.at("samples.Y", 0, 0) < most);
    sandbox.run("render room.toml -o capped.exr --noise 0.0001 --samples 20");
    assert_eq!(sandbox.exr("capped.exr").attribute("samples").unwrap(), "20");
    sandbox.run("render room.toml -o timed.exr --time 0.05");
    assert!(sandbox.exr("timed.exr").channels["samples.Y"].iter().all(|&count| count >= 1.0));
}

#[test]
fn the_demo_scene_renders_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("demo.toml", include_str!("../../demo.toml"));
    assert_eq!(
        sandbox.run("render demo.toml -o a.png --size 32x16 --samples 1 --quiet").stderr,
        ""
    );
    assert!(sandbox.rgb8("a.png").iter().any(|&byte| byte > 128));
}

#[test]
fn eight_bit_pictures_are_tagged_as_srgb() {
    use image::ImageDecoder;
    let sandbox = Sandbox::new();
    for name in ["a.png", "a.jpg"] {
        sandbox.run(&format!("render room.toml -o {name}"));
        let mut decoder =
            image::ImageReader::open(sandbox.path(name)).unwrap().into_decoder().unwrap();
        let profile =
            moxcms::ColorProfile::new_from_slice(&decoder.icc_profile().unwrap().unwrap());
        let red = profile.unwrap().red_colorant;
        // Red in the sRGB profile of the International Color Consortium.
        assert!((red.x - 0.436).abs() < 1e-3 && (red.y - 0.2225).abs() < 1e-3, "{red:?}");
    }
}

#[test]
fn a_studio_is_announced_and_can_be_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("chair.obj", crate::sandbox::CHAIR);
    sandbox.write("chair.mtl", "newmtl paint\nKd 1 1 1\nKe 1 0 0\n");
    for (flags, has_studio) in [("", true), ("--no-studio", false)] {
        let ran = sandbox.run(&format!("render chair.obj --size 8x8 --samples 2 -o a.exr {flags}"));
        let picture = sandbox.exr("a.exr");
        assert!(picture.at("R", 4, 4) > 0.9);
        assert_eq!([ran.stderr.contains("studio"), picture.at("G", 4, 4) > 0.0], [has_studio; 2]);
    }
}

#[test]
fn a_models_glaring_light_is_exposed_for_in_eight_bits_alone_unless_an_exposure_is_given() {
    let sandbox = Sandbox::new();
    let sun = r#""extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 2000}]}}"#;
    let node = r#""nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}]"#;
    sandbox.write("sun.gltf", format!(r#"{{"asset": {{"version": "2.0"}}, {node}, {sun}}}"#));
    sandbox.write(
        "a.toml",
        crate::sandbox::room_with(
            "sun type = 'node'; object = { type = 'model', path = 'sun.gltf' }",
        ),
    );
    let is_announced = |arguments| sandbox.run(arguments).stderr.contains("--exposure -");
    assert!(!is_announced("render a.toml -o a.exr") && sandbox.exr("a.exr").at("R", 16, 12) > 50.0);
    assert!(is_announced("render a.toml -o a.png") && is_announced("merge a.exr -o developed.png"));
    assert!(!is_announced("render a.toml -o given.png --exposure 0"));
    assert!(sandbox.rgb8("a.png") == sandbox.rgb8("developed.png"));
    let red = |name| sandbox.rgb8(name).get_pixel(16, 12).0[0];
    assert!((100..240).contains(&red("a.png")) && red("given.png") > 250);
}

#[test]
fn the_reference_integrator_gives_the_same_picture_by_other_samples() {
    let sandbox = Sandbox::new();
    let render = "render room.toml --size 32x24 --samples 64";
    sandbox.run(&format!("{render} -o fast.exr --integrator wavefront"));
    sandbox.run(&format!("{render} -o plain.exr --integrator reference --keep-checkpoint"));
    let [fast, plain] = ["fast.exr", "plain.exr"].map(|name| sandbox.exr(name).channels);
    let [sum, expected] = [&fast, &plain].map(|channels| channels["G"].iter().sum::<f32>());
    assert!(fast != plain && (sum / expected - 1.0).abs() < 0.02, "{sum} and {expected}");

    let longer = "render room.toml --size 32x24 --samples 65 -o plain.exr --resume";
    sandbox.refuses(longer, 1, &["reference integrator"]);
    sandbox.run(&format!("{longer} --integrator reference"));
    sandbox.refuses("render room.toml --integrator path", 2, &["wavefront", "reference"]);
}
