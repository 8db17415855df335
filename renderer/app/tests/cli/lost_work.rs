//! No command replaces what it must not, and a failure leaves nothing in the way.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;

use crate::sandbox::{CHAIR, RAYMASON, Ran, Sandbox, room_with};

fn chmod(sandbox: &Sandbox, name: &str, mode: u32) {
    set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn no_command_replaces_a_picture_that_the_scene_names_used_or_not() {
    let sandbox = Sandbox::new();
    sandbox.paint("wood.png", [200, 100, 0]);
    sandbox.run("render room.toml -o part.exr");
    let wood = sandbox.read("wood.png");
    sandbox.write("chair.obj", CHAIR);
    sandbox.write("chair.mtl", "newmtl paint\nKd 1 1 1\nnewmtl spare\nmap_Ka -o 1 1 WOOD.png\n");
    sandbox
        .write("empty.gltf", r#"{"asset": {"version": "2.0"}, "images": [{"uri": "wood.png"}]}"#);
    let bitmap =
        r#"<texture type="bitmap" id="a"><string name="filename" value="wood.png"/></texture>"#;
    sandbox.write(
        "spare.xml",
        format!(r#"<scene version="3.0.0">{bitmap}<shape type="cube"/></scene>"#),
    );
    sandbox
        .write("inner.toml", "format = 1\nblocks.unused = { type = 'model', path = 'chair.obj' }");
    sandbox.write("broken.toml", "format = 1\nblocks.a = { type = 'imgae', path = 'wood.png' }");
    sandbox.write("broken.obj", format!("{CHAIR}\nf 1 2 99\n"));
    for blocks in [
        "unused type = 'image'; path = 'wood.png'",
        "chair type = 'node'; object = { type = 'model', path = 'chair.obj' }",
        "chair type = 'node'; object = { type = 'model', path = 'empty.gltf' }",
        "chair type = 'node'; object = { type = 'model', path = 'spare.xml' }",
        "outer type = 'node'; object = { type = 'model', path = 'inner.toml' }",
        "unused type = 'model'; path = 'inner.toml'",
        "unused type = 'model'; path = 'broken.toml'",
        "unused type = 'model'; path = 'broken.obj'",
        "chair type = 'node'; object = { type = 'mesh_file', path = 'chair.obj' }",
    ] {
        sandbox.write("scene.toml", room_with(blocks));
        for command in ["render", "farm openjd"] {
            sandbox.refuses(&format!("{command} scene.toml -o wood.png"), 1, &["is an input"]);
        }
    }
    // The file on disk names it still, whatever one command line puts in its place.
    sandbox.paint("oak.png", [100, 50, 0]);
    sandbox.write("scene.toml", room_with("wood type = 'image'; path = 'wood.png'"));
    sandbox.refuses("render scene.toml --set wood.path=oak.png -o wood.png", 1, &["is an input"]);
    let (default, bitmap) =
        (r#"<default name="map" value="wood.png"/>"#, bitmap.replace("wood.png", "$map"));
    sandbox.write(
        "open.xml",
        format!(r#"<scene version="3.0.0">{default}{bitmap}<shape type="cube"/></scene>"#),
    );
    sandbox.refuses("render open.xml -D map=oak.png -o wood.png", 1, &["is an input"]);
    sandbox.refuses("render chair.obj -o ./wood.png", 1, &["is an input"]);
    sandbox.write("scene.toml", room_with("unused type = 'model'; path = 'inner.toml'"));
    sandbox.refuses("convert scene.toml inner.toml", 1, &["is an input"]);
    sandbox.refuses("verify image --set path=wood.png --swatch wood.png", 1, &["is an input"]);
    assert!(sandbox.read("wood.png") == wood);
}

#[test]
fn no_library_call_replaces_a_file_that_the_scene_names() {
    let sandbox = Sandbox::new();
    sandbox.paint("wood.png", [200, 100, 0]);
    sandbox.write("inner.toml", "format = 1\nblocks.wood = { type = 'image', path = 'wood.png' }");
    sandbox.write("middle.toml", "format = 1\nblocks.it = { type = 'model', path = 'inner.toml' }");
    sandbox.write("scene.toml", room_with("it type = 'model'; path = 'middle.toml'"));
    // Not the linked registry, in which the templates of `new` share one name.
    let mut registry = scene_core::Registry::new();
    let linked = scene_core::__private::inventory::iter::<scene_core::__private::Registration>();
    linked.for_each(|entry| _ = registry.add_factory((entry.factory)()));

    let (mut scene, _) = scene_core::Scene::load(registry, sandbox.path("scene.toml")).unwrap();
    assert!(scene.save(sandbox.path("inner.toml")).unwrap_err().message().contains("is an input"));
    let picture = raytracer::render(&scene.snapshot().unwrap()).unwrap();
    let save = |name| renderer::save(&picture, sandbox.path(name), &renderer::Look::default());
    assert!(save("wood.png").unwrap_err().message().contains("is an input"));
    save("other.png").and(save("other.png")).and(scene.save(sandbox.path("scene.toml"))).unwrap();
}

#[test]
fn links_are_written_through_and_companions_are_as_private_as_the_output() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("store")).unwrap();
    symlink("store/a.exr", sandbox.path("first.exr")).unwrap();
    symlink("first.exr", sandbox.path("a.exr")).unwrap();
    sandbox.run("render room.toml -o a.exr");
    assert!(sandbox.path("a.exr").is_symlink() && sandbox.has("store/a.exr"));

    let corners: String =
        (0..40).map(|x| format!("v {x} 0 0\nv {x} 1 0\nv 0 0 1\nf -1 -2 -3\n")).collect();
    sandbox.write("fan.obj", corners);
    sandbox.write("store/fan.toml", "");
    ["store/a.exr", "store/fan.toml"].iter().for_each(|name| chmod(&sandbox, name, 0o600));
    sandbox.run("render room.toml -o a.exr --keep-checkpoint");
    sandbox.run("convert fan.obj store/fan.toml");
    let mut private: Vec<_> =
        sandbox.files("store").into_keys().map(|name| sandbox.path("store").join(name)).collect();
    private.push(sandbox.path("a.exr.checkpoint"));
    assert_eq!(
        Vec::from_iter(private.iter().map(|it| it.metadata().unwrap().mode() & 0o777)),
        [0o600; 4]
    );

    sandbox.run("farm openjd room.toml -o a.exr");
    assert_eq!(sandbox.path("a.exr.farm/parts").metadata().unwrap().mode() & 0o777, 0o700);

    symlink("loop.exr", sandbox.path("loop.exr")).unwrap();
    sandbox.refuses("render room.toml -o loop.exr", 1, &["circle"]);
}

#[test]
fn a_file_that_the_user_may_not_write_is_refused_although_its_folder_allows() {
    let sandbox = Sandbox::new();
    // Root may write anything, so it runs a copy of the program as nobody.
    let is_root = sandbox.path("room.toml").metadata().unwrap().uid() == 0;
    if is_root {
        Ran::of(sandbox.program("cp", "").args([RAYMASON, "raymason"]), 0);
        [".", ".."].iter().for_each(|folder| chmod(&sandbox, folder, 0o777));
    }
    for (arguments, name) in
        [("render room.toml -o a.png", "a.png"), ("convert room.toml a.toml", "a.toml")]
    {
        sandbox.write(name, "a colleague's");
        chmod(&sandbox, name, if is_root { 0o644 } else { 0o464 });
        let mut command = sandbox.command(arguments);
        if is_root {
            command = sandbox.program(sandbox.path("raymason").to_str().unwrap(), arguments);
            command.uid(65534).gid(65534);
        }
        assert!(Ran::of(&mut command, 1).stderr.contains("Permission denied"));
        assert_eq!(sandbox.read(name), b"a colleague's");
    }
}

#[test]
fn every_checkpoint_that_is_set_aside_stays() {
    let sandbox = Sandbox::new();
    let made = [1, 2, 3, 4].map(|seed| {
        sandbox.run(&format!("render room.toml -o a.exr --keep-checkpoint --seed {seed}"));
        sandbox.read("a.exr.checkpoint")
    });
    let left: Vec<_> = sandbox.files(".").into_values().collect();
    assert!(made.iter().all(|checkpoint| left.contains(checkpoint)));
}

#[test]
fn a_limit_on_file_size_is_an_error_that_blocks_nothing() {
    let sandbox = Sandbox::new();
    let render = "render room.toml -o a.png --samples 64 --checkpoint-every 0.000001";
    assert!(sandbox.run_after("ulimit -f 16", render, 0).stderr.contains("warning: cannot write"));
    sandbox.run_after("ulimit -f 1", "new dots", 1);
    assert_eq!(sandbox.names(), ["a.png", "room.toml"]);
    sandbox.run("new dots");
}

#[test]
fn farm_and_man_replace_only_what_they_wrote() {
    let sandbox = Sandbox::new();
    let (slurm, openjd) = ("farm slurm --no-submit", "farm openjd");
    for (number, (command, file)) in (0..).zip([
        (slurm, "submit.sh"),
        (slurm, "merge.log"),
        (slurm, "raymason-job.json"),
        (openjd, "template.json"),
        (openjd, "parts/part.exr"),
    ]) {
        let folder = format!("jobs{number}");
        sandbox.write(&format!("{folder}/{file}"), "mine");
        sandbox.refuses(&format!("{command} room.toml -o a.exr --job-folder {folder}"), 1, &[file]);
        assert_eq!(Vec::from_iter(sandbox.files(&folder).into_values()), [b"mine"]);
    }

    let farm = |flags| sandbox.run(&format!("{slurm} room.toml -o a.exr --job-folder job {flags}"));
    farm("");
    assert!(!farm("--seed 1").stderr.contains("warning"));
    let edited = [sandbox.read("job/render.sh"), b"module load python\n".to_vec()].concat();
    sandbox.write("job/render.sh", &edited);
    assert!(farm("--seed 2").stderr.contains("render.sh.old"));
    assert!(sandbox.read("job/render.sh.old") == edited);

    sandbox.run("man pages");
    sandbox.run("man pages");
    sandbox.write("pages/raymason-render.1", "mine");
    sandbox.refuses("man pages", 1, &["raymason-render.1"]);
    assert_eq!(sandbox.read("pages/raymason-render.1"), b"mine");
}

#[test]
fn a_scene_saved_through_a_link_opens_from_both_folders() {
    let sandbox = Sandbox::new();
    sandbox.paint("wood.png", [200, 100, 0]);
    let strip: String = (0..3000).map(|at| format!("v {} {} 0\nf -1 1 2\n", at % 7, at)).collect();
    sandbox.write("strip.mtl", "newmtl wood\nmap_Kd wood.png\n");
    sandbox.write("strip.obj", format!("mtllib strip.mtl\nusemtl wood\nv 0 0 1\nv 1 0 1\n{strip}"));
    std::fs::create_dir(sandbox.path("store")).unwrap();
    sandbox.write("store/strip.toml", "");
    symlink("store/strip.toml", sandbox.path("link.toml")).unwrap();
    sandbox.run("convert strip.obj link.toml");
    assert!(sandbox.names().iter().any(|name| name.starts_with("meshes-")));
    for name in ["link.toml", "store/strip.toml"] {
        sandbox.run(&format!("check {name}"));
    }
}

#[test]
fn a_picture_that_only_has_the_name_of_one_so_far_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("room.partial.png", "");
    sandbox.run("render room.toml -o room.png");
    assert!(sandbox.has("room.partial.png"));
}
