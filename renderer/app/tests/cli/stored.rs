//! Files as version 1 of each format wrote them. They are never made again: every release must open them.

use std::path::Path;

use crate::sandbox::Sandbox;

/// Holds a scene file with its mesh file, and the picture and checkpoint of 6 samples of it.
fn with_version_1() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for entry in std::fs::read_dir(folder.join("tests/format-1")).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), sandbox.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    sandbox
}

#[test]
fn a_version_1_scene_and_its_mesh_give_the_picture_that_they_gave() {
    let sandbox = with_version_1();
    let ran = sandbox.run("render tent.toml --samples 64 -o now.exr");
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let error = sandbox.exr("now.exr").error_against(&sandbox.exr("converged.exr"));
    assert!(error < 0.004, "{error}");
}

#[test]
fn a_version_1_checkpoint_keeps_its_samples_and_takes_more() {
    let sandbox = with_version_1();
    let then = sandbox.exr("tent.exr");
    std::fs::remove_file(sandbox.path("tent.exr")).unwrap();
    sandbox.run("render tent.toml --samples 6 --seed 5 --resume --keep-checkpoint -o tent.exr");
    sandbox.exr("tent.exr").assert_close(&then);

    let ran = sandbox.run("render tent.toml --samples 64 --seed 5 --resume -o tent.exr");
    assert!(ran.stderr.contains("at 6 samples"), "{}", ran.stderr);
    let converged = sandbox.exr("converged.exr");
    assert!(
        sandbox.exr("tent.exr").error_against(&converged) < 0.3 * then.error_against(&converged)
    );
}

#[test]
fn a_version_1_checkpoint_of_a_scene_with_an_unused_picture_resumes_until_it_is_edited() {
    let sandbox = with_version_1();
    let resume = "render spare.toml --samples 4 --resume --keep-checkpoint -o spare.exr";
    let scene = sandbox.read("spare.toml");
    sandbox.write("spare.toml", [&scene[..], b"offset = 0.5\n"].concat());
    sandbox.refuses(resume, 1, &["the scene has changed"]);
    sandbox.write("spare.toml", [&scene[..], b"# A comment.\n"].concat());
    assert!(sandbox.run(resume).stderr.contains("at 2 samples"));
}

#[test]
fn a_version_1_checkpoint_under_dimmed_lights_finishes_as_bright_as_it_began() {
    let sandbox = with_version_1();
    for (scene, picture) in [("glare.gltf", "glare.exr"), ("placed.toml", "placed.exr")] {
        let render = |flags: &str| {
            let ran = sandbox.run(&format!("render {scene} --size 8x8 {flags} -o {picture}"));
            (ran.stderr, sandbox.exr(picture))
        };
        // The sun of 2000 lux was dimmed by 9 stops.
        let lit = 2000.0 / std::f32::consts::PI;
        for (from, to) in [(2, 8), (8, 16)] {
            let (said, exr) = render(&format!("--samples {to} --resume --keep-checkpoint"));
            assert!(
                said.contains(&format!("at {from} samples")) && said.contains("dimmed"),
                "{said}"
            );
            assert!((exr.at("G", 4, 4) * 512.0 / lit - 1.0).abs() < 0.05);
        }
        assert!((render("--samples 4").1.at("G", 4, 4) / lit - 1.0).abs() < 0.05);
    }
}

/// Its scene has a medium, a named output and a caustic, so the checkpoint has a guide and photons.
#[test]
fn a_checkpoint_of_release_0_2_keeps_its_samples_and_takes_more() {
    let sandbox = with_version_1();
    let (then, render) =
        (sandbox.exr("learned.exr"), "render learned.toml --pass depth,cryptomatte");
    std::fs::remove_file(sandbox.path("learned.exr")).unwrap();
    sandbox.run(&format!("{render} --samples 5 --resume --keep-checkpoint -o learned.exr"));
    sandbox.exr("learned.exr").assert_close(&then);

    let ran = sandbox.run(&format!("{render} --samples 64 --resume -o learned.exr"));
    assert!(ran.stderr.contains("at 5 samples"), "{}", ran.stderr);
    sandbox.run(&format!("{render} --samples 128 --seed 1 -o other.exr"));
    let other = sandbox.exr("other.exr");
    assert!(sandbox.exr("learned.exr").error_against(&other) < 0.6 * then.error_against(&other));
}
