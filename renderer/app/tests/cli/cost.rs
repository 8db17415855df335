//! What is not needed is not paid for, and what cannot fit says so.

use crate::sandbox::{Sandbox, room_with};

#[test]
fn render_reads_no_file_that_nothing_uses_but_check_does() {
    let sandbox = Sandbox::new();
    ["bad.png", "bad.obj", "bad.ply"].iter().for_each(|name| sandbox.write(name, "f 1 2 x"));
    let unused = "picture type = 'image'; path = 'bad.png'
        model type = 'model'; path = 'bad.obj'
        held type = 'node'; object = { type = 'mesh_file', path = 'bad.ply' }
        holder type = 'group'; items = ['held']";
    sandbox.write("scene.toml", room_with(unused));
    sandbox.run("render scene.toml -o a.exr");
    sandbox.run("render room.toml -o plain.exr");
    assert!(sandbox.exr("a.exr").channels == sandbox.exr("plain.exr").channels);
    sandbox.refuses("render scene.toml -o a.exr --pass picture", 1, &["bad.png"]);
    sandbox.refuses("check scene.toml", 1, &["bad.png", "bad.obj", "bad.ply"]);
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_fit_in_memory_is_an_error_that_names_it() {
    let sandbox = Sandbox::new();
    let fails = |flags: &str, words: &[&str]| {
        let arguments = format!("render scene.toml -o a.exr --threads 1 {flags}");
        let said = sandbox.run_after("ulimit -v 600000", &arguments, 1).stderr;
        assert!(said.starts_with("error: ") && said.contains("out of memory"), "{said}");
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    };
    sandbox.write(
        "scene.toml",
        room_with(
            "lawn type = 'node'; object = { type = 'hair', surface.type = 'cube', count = 1 }",
        ),
    );
    fails("--size 16384x16384", &["16384x16384"]);
    fails("--set lawn.object.count=9000000", &["hair", "45000000 points", "scene.toml:"]);

    // Nothing says beforehand how much reading this takes.
    std::fs::File::create(sandbox.path("scene.toml")).unwrap().set_len(900 << 20).unwrap();
    fails("", &["the system refused"]);
}

#[test]
fn time_holds_within_the_first_sample_and_leaves_a_sketch_of_the_whole_picture() {
    let sandbox = Sandbox::new();
    let render = "render room.toml --size 256x192 --no-learning --samples 2 -o";
    let ran = sandbox.run(&format!("{render} a.exr --time 0.000001"));
    assert!(ran.stderr.contains("--time ran out"), "{}", ran.stderr);
    let sketch = sandbox.exr("a.exr");
    assert!(sketch.at("samples.Y", 0, 0) == 1.0 && sketch.at("samples.Y", 250, 190) == 0.0);
    assert!(sketch.channels["B"].iter().all(|&blue| blue > 0.0));
    sandbox.refuses("merge a.exr -o a.png", 1, &["unfinished"]);

    sandbox.run(&format!("{render} a.exr --resume"));
    sandbox.run(&format!("{render} whole.exr"));
    sandbox.assert_same("a.exr", "whole.exr");
}

#[test]
fn a_model_that_is_placed_many_times_warns_once() {
    let sandbox = Sandbox::new();
    sandbox.write("chair.obj", crate::sandbox::CHAIR);
    let place = |number| {
        format!("chair{number} type = 'node'; object = {{ type = 'model', path = 'chair.obj' }}\n")
    };
    sandbox.write("scene.toml", room_with(&String::from_iter((0..5).map(place))));
    assert_eq!(
        sandbox.run("check scene.toml").stderr.matches("cannot find `chair.mtl`").count(),
        1
    );
}
