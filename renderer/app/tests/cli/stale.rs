//! No earlier result is passed off as that of the scene as it is now.

use crate::sandbox::{CHAIR, Sandbox, room_with};

/// Renders `scene.toml`, makes an edit, and expects `--resume` to notice.
#[track_caller]
fn assert_noticed(sandbox: &Sandbox, flags: &str, edit: impl FnOnce(), words: &str) {
    let render = format!("render scene.toml {flags} --resume");
    sandbox.run(&format!("{render} -o done.exr"));
    sandbox.run(&format!("{render} -o half.exr --samples 2 --keep-checkpoint"));
    assert!(sandbox.run(&format!("{render} -o done.exr")).stderr.contains("finished already"));
    edit();
    assert!(sandbox.run(&format!("{render} -o done.exr")).stderr.contains("starting again"));
    sandbox.refuses(&format!("{render} -o half.exr"), 1, &[words]);
}

#[test]
fn a_model_stands_for_the_files_that_it_names() {
    let sandbox = Sandbox::new();
    for (folder, color) in [("red", [255, 0, 0]), ("blue", [0, 0, 255])] {
        sandbox.write(&format!("{folder}/chair.obj"), CHAIR);
        sandbox.write(&format!("{folder}/chair.mtl"), "newmtl paint\nmap_Kd wood.png\n");
        sandbox.paint(&format!("{folder}/wood.png"), color);
    }
    let place = |folders: [&str; 3]| {
        let chair = |(number, folder)| {
            format!(
                "chair{number} type = 'node'; object = {{ type = 'model', path = '{folder}/chair.obj' }}\n"
            )
        };
        sandbox.write("scene.toml", room_with(&String::from_iter((0..).zip(folders).map(chair))));
    };
    place(["red", "blue", "red"]);
    assert_noticed(&sandbox, "", || place(["red", "blue", "blue"]), "the scene has changed");
}

#[test]
fn a_spectrums_file_counts() {
    let sandbox = Sandbox::new();
    let lamp =
        r#"<emitter type="constant"><spectrum name="radiance" filename="lamp.spd"/></emitter>"#;
    sandbox.write("lamp.xml", format!(r#"<scene version="3.0.0">{lamp}</scene>"#));
    sandbox.write("lamp.spd", "400 1\n700 2\n");
    sandbox.write(
        "scene.toml",
        room_with("lamp type = 'node'; object = { type = 'model', path = 'lamp.xml' }"),
    );
    assert_noticed(&sandbox, "", || sandbox.write("lamp.spd", "400 2\n700 1\n"), "lamp.spd");
}

/// Builds `libpaint.so`, whose shader `paint` gives `color`, and a scene whose ball shows that.
#[cfg(unix)]
fn build_plugin(sandbox: &Sandbox, color: &str, other_blocks: &str) {
    let code = format!(
        "#include <raymason_plugin.h>
        static bool shade(RmColor *out, const RmState *state, const void *self) {{ *out = (RmColor){{{color}}}; return true; }}
        static const RmShader shaders[] = {{{{.name = \"paint\", .main_color = shade}}}};
        RM_PLUGIN(\"paint\", shaders)"
    );
    sandbox.write("paint.c", code);
    let mut compiler = sandbox.program("cc", "-shared -fPIC paint.c -o libpaint.so -I");
    crate::sandbox::Ran::of(
        compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../c-api/include")),
        0,
    );
    let wall = "wall type = 'node'; object = { type = 'sphere', radius = 1.5 }; material.surface.type = 'paint'";
    sandbox.write("scene.toml", room_with(&format!("{other_blocks}{wall}")));
}

#[cfg(unix)]
#[test]
fn a_plugins_code_counts_where_the_scene_uses_it() {
    let sandbox = Sandbox::new();
    build_plugin(&sandbox, "1, 0, 0", "");
    let unrelated = "render room.toml -o room.exr --resume --plugin libpaint.so";
    sandbox.run(unrelated);
    assert_noticed(
        &sandbox,
        "--plugin libpaint.so",
        || build_plugin(&sandbox, "0, 0, 1", ""),
        "libpaint.so has changed",
    );
    assert!(sandbox.run(unrelated).stderr.contains("finished already"));
}

#[cfg(unix)]
#[test]
fn what_a_shader_sees_does_not_depend_on_unused_blocks() {
    let sandbox = Sandbox::new();
    let [plain, cluttered] = ["", "a type = 'marble'\nb type = 'cube'\n"].map(|unused| {
        build_plugin(
            &sandbox,
            "rm_object_id(state) % 997, rm_instance_id(state) % 997, rm_random(state).x",
            unused,
        );
        sandbox.run("render scene.toml -o a.exr --plugin libpaint.so");
        sandbox.exr("a.exr")
    });
    assert!(plain.at("R", 16, 12) > 1.0 && plain.channels == cluttered.channels);
}

#[test]
fn a_project_that_has_moved_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("here/chair.obj", CHAIR);
    sandbox.write("here/chair.mtl", "newmtl paint\nmap_Kd wood.png\n");
    sandbox.paint("here/wood.png", [9, 99, 199]);
    let scene = room_with("chair type = 'node'; object = { type = 'model', path = 'chair.obj' }");
    sandbox.write("here/scene.toml", &scene);
    sandbox.run("-C here render scene.toml -o a.exr --samples 2 --keep-checkpoint");
    std::fs::rename(sandbox.path("here"), sandbox.path("there")).unwrap();
    sandbox.write("there/scene.toml", scene + "# A comment.");
    assert!(
        sandbox.run("render there/scene.toml -o there/a.exr --resume").stderr.contains("resuming")
    );
}

#[test]
fn a_picture_without_photons_is_not_taken_for_one_with_them() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --no-photons");
    assert!(sandbox.run("render room.toml -o a.exr --resume").stderr.contains("starting again"));
}
