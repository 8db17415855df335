//! Checkpoints, without signals.

use crate::sandbox::{MOVING, ROOM, Sandbox};

#[test]
fn a_kept_checkpoint_lets_the_sample_count_rise() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o whole.exr --pass depth,direct --samples 70");
    for samples in [3, 21] {
        sandbox.run(&format!("render room.toml -o a.exr --pass depth,direct --samples {samples} --resume --keep-checkpoint"));
    }
    sandbox.refuses(
        "render room.toml -o a.exr --pass depth,direct --samples 20 --resume",
        1,
        &["21"],
    );
    let ran = sandbox.run("render room.toml -o a.exr --pass direct,depth --samples 70 --resume");
    assert!(ran.stderr.contains("at 21 samples"), "{}", ran.stderr);
    sandbox.assert_same("a.exr", "whole.exr");
    assert!(!sandbox.has("a.exr.checkpoint"));
}

#[test]
fn the_checkpoint_of_another_render_is_refused_with_the_reason_and_left() {
    let sandbox = Sandbox::new();
    let texture = |grey| {
        image::RgbImage::from_pixel(2, 2, [grey; 3].into()).save(sandbox.path("wood.png")).unwrap()
    };
    texture(100);
    sandbox.write("room.toml", ROOM.replace("\"checker\"", "\"image\"\npath = \"wood.png\""));
    sandbox.run("render room.toml -o a.exr --keep-checkpoint");
    let files = || (sandbox.read("a.exr"), sandbox.read("a.exr.checkpoint"));
    let refused = |flags: &str, reason: &str| {
        let before = files();
        let arguments = format!("render room.toml -o a.exr --resume --samples 16 {flags}");
        sandbox.refuses(&arguments, 1, &["a.exr.checkpoint", reason]);
        assert!(files() == before);
    };
    refused("--seed 2", "the seed was 0 and is now 2");
    refused("--size 16x12", "the size was 32x24 and is now 16x12");
    refused("--pass depth", "passes was none and is now depth");
    refused("--frames 2", "the frame was 1");
    refused("--set key.power=499", "the scene has changed");
    refused("--set settings.max_depth=2", "the scene has changed");
    texture(101);
    refused("", "the file wood.png has changed");
    texture(100);
    let sound = files().1;
    sandbox.write("a.exr.checkpoint", &sound[..sound.len() / 2]);
    refused("", "damaged");

    sandbox.write("a.exr.checkpoint", sound);
    sandbox.write(
        "room.toml",
        [b"# A comment changes nothing.\n".to_vec(), sandbox.read("room.toml")].concat(),
    );
    assert!(
        sandbox.run("render room.toml -o a.exr --resume --samples 16").stderr.contains("resuming")
    );
}

#[test]
fn only_frames_that_are_finished_and_current_are_skipped() {
    for extension in ["exr", "png", "jpg"] {
        let sandbox = Sandbox::new();
        let render = |flags: &str| {
            let arguments = format!(
                "render room.toml {MOVING} --samples 1 --frames 1-4 -o #.{extension} --resume {flags}"
            );
            sandbox
                .run(&arguments.replace('#', "'#'"))
                .stdout
                .replace(&format!(".{extension}\n"), "")
        };
        assert_eq!(render(""), "1234");
        let name = |frame: u32| format!("{frame}.{extension}");
        let second = sandbox.read(&name(2));
        sandbox.write(&name(2), &second[..second.len() - 40]);
        sandbox.write(&name(4), sandbox.read(&name(1)));
        assert_eq!(render(""), "24", "{extension}");
        assert!(sandbox.read(&name(2)) == second);
        assert_eq!(render(""), "");
        assert_eq!(
            render(if extension == "exr" { "--set key.power=1" } else { "--exposure 1" }),
            "1234"
        );
    }
}

#[test]
fn a_quick_render_without_resume_spares_a_longer_ones_checkpoint() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --keep-checkpoint");
    let checkpoint = sandbox.read("a.exr.checkpoint");
    assert!(
        sandbox
            .run("render room.toml -o a.exr --samples 2")
            .stderr
            .contains("--resume could go on")
    );
    assert!(sandbox.read("a.exr.checkpoint") == checkpoint);
}

#[test]
fn a_preview_without_resume_moves_another_renders_checkpoint_aside() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --keep-checkpoint");
    let checkpoint = sandbox.read("a.exr.checkpoint");
    sandbox.refuses("render room.toml -o a.exr --pass depht", 1, &["depht"]);
    assert!(sandbox.has("a.exr.checkpoint"));
    let ran = sandbox.run("render room.toml -o a.exr --size 8x6");
    assert!(ran.stderr.contains("is now a.exr.checkpoint.old"), "{}", ran.stderr);
    assert!(sandbox.read("a.exr.checkpoint.old") == checkpoint);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_previous_picture_and_checkpoint() {
    use crate::sandbox::{RAYMASON, Ran};
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --keep-checkpoint");
    let files = || (sandbox.read("a.exr"), sandbox.read("a.exr.checkpoint"), sandbox.names());
    let before = files();
    // Past the limit on a file's size a write fails part way, as it does on a full disk.
    let script = r#"-c 'ulimit -f 2; exec "$0" render room.toml -o a.exr --resume --samples 16 --checkpoint-every 0.001'"#;
    let ran = Ran::of(sandbox.program("sh", script).arg(RAYMASON), 1);
    assert!(ran.stderr.contains("error: cannot write a.exr"), "{}", ran.stderr);
    assert!(files() == before);
}
