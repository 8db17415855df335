//! Threads, steps, breaks, parts and limits.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use raytracer::{Layer, Options, Region, Render, Stage, Status};

use crate::rendering::scenes::*;

/// Tiles do not divide this size, and 19 samples end within a pass.
fn awkward(samples: u32) -> Options {
    Options::default()
        .with_size(21, 13)
        .with_samples(samples)
        .with_layers([Layer::Albedo, Layer::Depth])
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let stage = stage(&[ROOM]);
    let on = |threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| picture(&stage, awkward(20)))
    };
    let alone = on(1);
    assert!(alone == on(2) && alone == on(7));
    assert!(alone != picture(&stage, awkward(20).with_seed(1)));
    assert!(alone.samples().iter().all(|&count| count == 20));
}

#[test]
fn a_render_resumed_after_every_short_step_has_the_same_bits() {
    let stage = stage(&[ROOM]);
    for options in [awkward(22), awkward(22).with_noise(0.6)] {
        let hurried = options.clone().with_step_time(Duration::ZERO);
        let mut render = Render::new(&stage, hurried.clone()).unwrap();
        while render.step(&AtomicBool::new(false)).unwrap() == Status::Running {
            render = Render::resume(&stage, hurried.clone(), &render.save()).unwrap();
        }
        assert!(render.picture() == picture(&stage, options));
    }
}

/// A thread's queues keep what its last wave left, even for another render. A new thread's are empty.
#[test]
fn what_earlier_waves_left_in_the_queues_changes_no_bit() {
    // Coated and Lambertian vertices share some vectors, and some cells of the guide.
    let stage = stage(&[
        "eye = { type = 'node', object = { type = 'perspective_camera', fov = 18 }, \
         transform = { translate = [0, -11, 4.5], look_at = [0, 0, 0.8] } }",
        "sun = { type = 'sun_light', direction = [0.9, 0.5, -0.8], angle = 5 }",
        "sky = { type = 'environment_light', color = 0.3 }",
        FLOOR,
        &node(
            "box",
            "'cube'",
            "{ type = 'principled' }",
            "translate = [0.3, 0, 1], rotate = [20, 10, 0]",
        ),
    ]);
    let options = options(8, 24).with_size(39, 21);
    let hurried = options.clone().with_step_time(Duration::ZERO);
    let thread = || ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut render = Render::new(&stage, hurried).unwrap();
    while thread().install(|| render.step(&AtomicBool::new(false)).unwrap()) == Status::Running {}
    assert!(render.picture() == thread().install(|| picture(&stage, options)));
}

#[test]
fn what_another_scene_left_in_the_queues_changes_no_bit() {
    // Its paths keep histories, and its lights are holders that the other scene does not have.
    let glass = node("glass", "'sphere', radius = 0.2", "{ type = 'dielectric' }", "");
    let earlier = stage(&[ROOM, &glass, &SUN.replace("sun =", "zenith =")]);
    // Shadow rays that pass a sheet ask which light they go to.
    let sheet = node("sheet", "'rectangle'", "{ type = 'transparent' }", "translate = [0, 0, 1]");
    let later = stage(&[FLAT_CAMERA, FLOOR, SUN, &sheet]);
    let thread = || ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let after_another = thread().install(|| {
        picture(&earlier, awkward(4).with_layers([Layer::Diffuse]));
        picture(&later, awkward(4))
    });
    assert!(after_another == thread().install(|| picture(&later, awkward(4))));
}

#[test]
fn a_render_that_is_never_extended_has_the_same_bits() {
    let stage = stage(&[ROOM]);
    for samples in [1, 4, 19] {
        let options = awkward(samples);
        assert!(picture(&stage, options.clone().never_extended()) == picture(&stage, options));
    }
}

#[test]
fn a_render_whose_first_photons_land_nowhere_resumes() {
    let ball = node("ball", "'sphere'", "{ type = 'dielectric' }", "");
    let stage =
        stage(&[FLAT_CAMERA, &ball, "lamp = { type = 'point_light', position = [0, 3, 0] }"]);
    let saved = finished(&stage, awkward(2)).save();
    let mut render = Render::resume(&stage, awkward(4), &saved).unwrap();
    render.finish().unwrap();
    assert!(render.picture() == picture(&stage, awkward(4)));
}

#[test]
fn a_finished_render_can_be_made_longer() {
    let stage = stage(&[ROOM]);
    let mut render =
        Render::resume(&stage, awkward(24), &finished(&stage, awkward(19)).save()).unwrap();
    render.finish().unwrap();
    assert!(render.picture() == picture(&stage, awkward(24)));
}

#[test]
fn samples_are_kept_when_what_was_learned_is_of_another_version() {
    let stage = stage(&[ROOM]);
    let render = finished(&stage, options(16, 32));
    let mut bytes = render.save();
    // The film is followed by the count of faults, and then by that version.
    let last_pixel: Vec<u8> =
        render.picture().rgba()[255].iter().flat_map(|value| value.to_le_bytes()).collect();
    let version = bytes.windows(16).position(|window| window == last_pixel).unwrap() + 20 + 8;
    bytes[version] += 1;
    bytes.truncate(version + 4);
    let mut resumed = Render::resume(&stage, options(16, 48), &bytes).unwrap();
    assert!(resumed.picture() == render.picture());
    resumed.finish().unwrap();
    assert_eq!(resumed.stats().samples, 16 * 256);
    assert_near(mean(&resumed.picture()), mean(&render.picture()), 0.1, "brightness");
}

#[test]
fn a_save_that_does_not_fit_is_refused_with_the_reason() {
    let stage = stage(&[ROOM]);
    let bytes = finished(&stage, awkward(4)).save();
    let refusal =
        |options, bytes: &[u8]| Render::resume(&stage, options, bytes).err().unwrap().to_string();
    assert_eq!(refusal(awkward(4).with_seed(3), &bytes), "the saved render has seed 0, not 3");
    assert_eq!(
        refusal(awkward(4).with_layers([]), &bytes),
        "the saved render has layers albedo,depth, not none"
    );
    assert_eq!(
        refusal(awkward(3), &bytes),
        "the saved render has 4 samples, more than the 3 asked for"
    );
    for length in (0..bytes.len()).step_by(bytes.len() / 60) {
        assert!(refusal(awkward(4), &bytes[..length]).contains("damaged"));
    }
}

#[test]
fn a_cancelled_render_keeps_its_place() {
    let stage = stage(&[ROOM]);
    let mut render = Render::new(&stage, awkward(3)).unwrap();
    assert_eq!(render.step(&AtomicBool::new(false)).unwrap(), Status::Running);
    let before = render.picture();
    assert_eq!(render.step(&AtomicBool::new(true)).unwrap(), Status::Cancelled);
    assert!(render.picture() == before && render.progress().fraction < 0.4);
    render.finish().unwrap();
    assert!(render.picture() == picture(&stage, awkward(3)) && render.progress().fraction == 1.0);
}

#[test]
fn without_learning_parts_equal_the_whole() {
    let stage = stage(&[ROOM]);
    let plain = options(16, 12).with_learning(false);
    let whole = picture(&stage, plain.clone());
    let region =
        picture(&stage, plain.clone().with_region(Region { x: 3, y: 5, width: 9, height: 10 }));
    let [first, second] =
        [0..4, 4..12].map(|range| picture(&stage, plain.clone().with_sample_range(range)));
    for (x, y) in (3..12).flat_map(|x| (5..15).map(move |y| (x, y))) {
        assert_eq!(region.pixel(x, y), whole.pixel(x, y));
        let merged = (first.pixel(x, y) + 2.0 * second.pixel(x, y)) / 3.0;
        assert_near(merged.average(), whole.pixel(x, y).average(), 1e-5, "merged");
    }
}

#[test]
fn adaptive_sampling_spends_its_samples_where_the_noise_is() {
    let ball = r#"ball = { type = "node", object = { type = "sphere", radius = 0.2, center = [0.75, -0.75, 0] } }"#;
    let stage = stage(&[FLAT_CAMERA, ball, r#"sky = { type = "environment_light", color = 1 }"#]);
    let [coarse, fine] =
        [0.03, 0.01].map(|level| picture(&stage, options(32, 4096).with_noise(level)));
    let on_ball = |picture: &raytracer::Picture| picture.samples()[32 * 32 - 1];
    assert_eq!(fine.samples()[0], 16);
    assert!(on_ball(&coarse) < on_ball(&fine) && on_ball(&fine) < 4096);
    let error =
        difference(&fine, &picture(&stage, options(32, 4096).with_noise(0.004).with_seed(1)))
            .sqrt();
    assert!(error < 0.01, "{error}");
}

#[test]
fn a_time_limit_holds_within_the_first_sample_and_leaves_no_pixel_empty() {
    let options = awkward(1 << 20).with_size(210, 130).with_time_limit(Duration::ZERO);
    let mut render = Render::new(&stage(&[ROOM]), options).unwrap();
    render.finish().unwrap();
    let picture = render.picture();
    assert!(render.has_gaps() && picture.samples().contains(&0));
    assert_eq!(picture.samples().iter().max(), Some(&1));
    let alphas = |count: u32| {
        let pixels = picture.rgba().iter().zip(picture.samples());
        pixels
            .filter(|&(_, &samples)| samples == count)
            .map(|(pixel, _)| pixel[3])
            .fold(1.0, f32::min)
    };
    assert_eq!((alphas(0), alphas(1)), (1.0, 1.0));
}

#[test]
fn a_material_edit_builds_no_tree_and_changes_the_picture() {
    let mut scene = scene(
        "",
        &[
            ROOM,
            r#"paint = { type = "diffuse" }"#,
            r#"ring = { type = "node", object = { type = "torus" }, material.surface = "paint" }"#,
        ],
    );
    let first = Stage::prepare(&scene.snapshot().unwrap(), 1, None).unwrap();
    scene.set(scene.find("paint").unwrap(), "color", 0.1).unwrap();
    let snapshot = scene.snapshot().unwrap();
    let second = Stage::prepare(&snapshot, 1, Some(&first)).unwrap();
    assert!(first.stats().trees_built > 0 && second.stats().trees_built == 0);
    let edited = picture(&second, awkward(2));
    assert!(edited != picture(&first, awkward(2)));
    assert!(edited == picture(&Stage::prepare(&snapshot, 1, None).unwrap(), awkward(2)));
}

#[test]
fn bad_options_are_refused() {
    let room = stage(&[ROOM]);
    for (options, cause) in [
        (options(0, 1), "pixels a side"),
        (options(1 << 16, 1), "that one render can hold"),
        (options(8, 0), "at least one sample"),
        (
            options(8, 1).with_region(Region { x: 4, y: 0, width: u32::MAX, height: 1 }),
            "not inside",
        ),
        (options(8, 1).with_noise(f32::NAN), "noise level"),
        (options(8, 1).with_camera("ball"), "no camera called `ball`"),
        (
            options(8, 1).with_layers([Layer::from_name("albeedo")]),
            "no layer or block called `albeedo`",
        ),
        (
            options(8, 1).with_layers([Layer::from_name("ball")]),
            "gives no number, colour or vector",
        ),
    ] {
        let refusal = Render::new(&room, options).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(
        Render::new(&stage(&[FLOOR]), options(8, 1)).err().unwrap().message(),
        "the scene has no camera"
    );
}
