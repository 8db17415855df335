//! Exit statuses, and messages for what cannot be done.

use std::process::Stdio;

use crate::sandbox::{ROOM, Ran, Sandbox};

#[test]
fn bad_usage_has_status_2_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (flags, word) in [
        ("", "--output"),
        ("-o a.tiff", ".exr, .png or .jpg"),
        ("-o a.exr --samples 0", "--samples"),
        ("-o a.exr --size 640", "1920x1080"),
        ("-o a.exr --size 0x4", "1920x1080"),
        ("-o a.exr --region 1,2,3", "corner"),
        ("-o a.exr --threads 0", "--threads"),
        ("-o a.exr --frames 1-2", "####"),
        ("-o a.#.exr --frames 0-2", "starts at 1"),
        ("-o a.#.exr --frames 3-2", "after the last"),
        ("-o a.#.exr --frames 1-2000000000", "1,000,000"),
        ("-o a.exr --exposure 1", "linear"),
        ("-o a.png --exposure nan", "stops"),
        ("-o a.png --view filmic", "agx"),
        ("-o a.png --pass depth", ".exr"),
        ("-o a.exr --time inf", "seconds"),
        ("-o a.exr --noise 0", "0.02"),
        ("-o a.exr --noise 0.1 --sample-range 1-2", "--sample-range"),
    ] {
        sandbox.refuses(&format!("render room.toml {flags}"), 2, &[word]);
    }
    assert_eq!(sandbox.names(), ["room.toml"]);
}

#[test]
fn bad_input_has_status_1_and_leaves_the_old_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.exr", "old");
    sandbox.write("typo.toml", ROOM.replace("power = 500", "powr = 500"));
    for (arguments, words) in [
        ("typo.toml", &["typo.toml:17:1", "powr = 500", "`power`"][..]),
        ("absent.toml", &["absent.toml"]),
        ("room.toml --set key.power=bright --set kye.radius=1", &["bright", "`kye`"]),
        ("room.toml --camera side", &["side", "eye"]),
        ("room.toml --environment absent.hdr", &["absent.hdr"]),
        ("room.toml --region 30,0,4,4", &["region"]),
        ("room.toml --sample-range 5-9", &["8 samples"]),
        ("room.toml --pass depht", &["depht"]),
        ("room.toml --plugin absent.so", &["absent.so"]),
    ] {
        let ran = sandbox.refuses(&format!("render {arguments} -o a.exr"), 1, words);
        assert_eq!(ran.stdout, "");
    }
    assert_eq!(sandbox.read("a.exr"), b"old");
}

#[test]
fn an_unwritable_output_is_reported_before_the_scene_is_read() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("shot.3.exr")).unwrap();
    sandbox.refuses(
        "render absent.toml -o nowhere/a.exr",
        1,
        &["nowhere/a.exr", "folder does not exist"],
    );
    sandbox.refuses(
        "render absent.toml --frames 1-4 -o shot.#.exr",
        1,
        &["shot.3.exr", "not a plain file"],
    );
}

#[test]
fn an_input_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o sky.png");
    let before = sandbox.read("sky.png");
    sandbox.refuses("render room.toml --environment sky.png -o ./sky.png", 1, &["is an input"]);
    sandbox.refuses("convert room.toml room.toml", 1, &["is an input"]);
    assert_eq!((sandbox.read("sky.png"), sandbox.read("room.toml")), (before, ROOM.into()));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for arguments in
        ["info --json", "completions bash", "man", "--help", "render room.toml -o a.exr --stats"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(arguments);
        Ran::of(command.stdout(writer.try_clone().unwrap()).stderr(Stdio::from(writer)), 0);
    }
    assert!(sandbox.has("a.exr"));
}

#[test]
fn the_manual_and_completions_know_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(sandbox.run(&format!("completions {shell}")).stdout.contains("sample-range"));
    }
    assert!(sandbox.run("man").stdout.contains(".TH raymason 1"));
    sandbox.run("man pages");
    assert!(String::from_utf8(sandbox.read("pages/raymason-render.1")).unwrap().contains("resume"));
}
