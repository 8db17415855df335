//! `view`: what the command adds to the viewer, whose own tests have the rest.

use std::io::{Read, Write};
use std::net::TcpStream;

use deadline::Process;
use serde_json::{Value as Json, json};

use crate::sandbox::{ROOM, Sandbox};

const SAIL: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

struct Viewing {
    _process: Process,
    address: String,
}

/// The whole answer to a request.
fn fetch(method: &str, address: &str, body: &str) -> String {
    String::from_utf8(fetch_bytes(method, address, body)).unwrap()
}

fn fetch_bytes(method: &str, address: &str, body: &str) -> Vec<u8> {
    let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(deadline::PATIENCE)).unwrap();
    let head = format!("Host: {host}\r\nConnection: close\r\nContent-Length: {}", body.len());
    write!(stream, "{method} /{path} HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    answer
}

impl Viewing {
    /// Its browser is whatever the sandbox has as `bin/xdg-open`.
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&format!("view --threads 1 {arguments}"));
        command.env("XDG_STATE_HOME", sandbox.path("state")).env("PATH", sandbox.path("bin"));
        let printed = std::fs::File::create(sandbox.path("printed")).unwrap();
        let mut process = Process::start_with(&mut command, |command| _ = command.stdout(printed));
        process.run_until(|| sandbox.read("printed").ends_with(b"\n"));
        assert_eq!(process.status(), None);
        Self { _process: process, address: text(sandbox, "printed").trim().to_owned() }
    }

    fn call(&self, call: Json) -> Json {
        let answer = fetch("POST", &format!("{}call", self.address), &call.to_string());
        let answer: Json = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert_eq!(answer["refused"], Json::Null);
        answer
    }

    fn set(&self, block: &str, path: &[&str], constant: Json) {
        let path: Json = path.iter().map(|name| json!([name, null])).collect();
        let at = json!({ "root": block, "path": path });
        self.call(json!({ "call": "set", "at": at, "to": { "constant": constant } }));
    }

    fn setting(&self, name: &str) -> Json {
        let page = self.call(json!({ "call": "properties", "at": { "root": "settings" } }));
        let param = page["params"].as_array().unwrap().iter().find(|it| it["name"] == name);
        param.unwrap()["entries"][0]["value"].clone()
    }

    fn run(&self, call: &str) -> Json {
        self.call(json!({ "call": call }))
    }

    /// The finished frame, at the exposure that the page would start with.
    fn wait_for_picture(&self) -> Vec<u8> {
        let state = self.run("state");
        let ask = json!({ "call": "frame", "exposure": state["exposure"] }).to_string();
        let frame = || fetch_bytes("POST", &format!("{}call", self.address), &ask);
        let signs = [format!(r#""order":{},"#, state["order"]), r#""isFinished":true"#.into()];
        deadline::until("the picture", || {
            let frame = String::from_utf8_lossy(&frame()).into_owned();
            signs.iter().all(|sign| frame.contains(sign))
        });
        frame()
    }
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_model_is_saved_with_its_edits_and_without_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("sail.obj", SAIL);
    image::RgbImage::new(2, 1).save(sandbox.path("sky.png")).unwrap();
    let flags = "--samples 4 --size 8x4 --seed 3 --set settings.max_depth=2 --environment sky.png";
    let plain = Viewing::start(&sandbox, "--no-open sail.obj");
    let flagged = Viewing::start(&sandbox, &format!("--no-open sail.obj {flags}"));
    for viewing in [&plain, &flagged] {
        viewing.set("settings", &["seed"], json!(5));
        viewing.run("save");
    }
    let saved = text(&sandbox, "sail-2.toml");
    assert!(saved.contains("seed = 5"));
    assert_eq!(saved, text(&sandbox, "sail.toml"));

    sandbox.write("sail-2.toml", format!("# Mine now.\n{saved}"));
    deadline::until("the reload", || flagged.run("state")["loads"] == 2);
    assert_eq!(["samples", "seed"].map(|name| flagged.setting(name)), [4, 5]);
}

#[test]
fn a_scene_gets_its_camera_once_its_error_is_mended_on_the_page() {
    let sandbox = Sandbox::new();
    let ball = "type = 'node'\nobject.type = 'sphere'\nmaterial.surface = { type = 'image', path = 'nope.png' }";
    sandbox.write("ball.toml", format!("format = 1\n[blocks.ball]\n{ball}\n"));
    image::RgbImage::new(1, 1).save(sandbox.path("wall.png")).unwrap();
    let viewing = Viewing::start(&sandbox, "--no-open ball.toml --size 4x4 --samples 1");
    let state = viewing.run("state");
    assert!(state["errors"][0].as_str().unwrap().contains("nope.png"));
    assert_eq!(state["warnings"], json!([]));
    viewing.set("ball", &["material", "surface", "path"], json!("wall.png"));
    viewing.call(json!({ "call": "properties", "at": { "root": "framing_camera" } }));
    viewing.run("save");
    let mended = ball.replace("'nope.png'", "\"wall.png\"");
    assert_eq!(text(&sandbox, "ball.toml"), format!("format = 1\n[blocks.ball]\n{mended}\n"));
}

#[test]
fn an_edit_of_the_framing_camera_outlasts_an_error_on_disk() {
    let sandbox = Sandbox::new();
    let ball = "format = 1\n[blocks.ball]\ntype = 'node'\nobject.type = 'sphere'\n";
    let broken = format!("{ball}material.surface = {{ type = 'image', path = 'nope.png' }}\n");
    sandbox.write("ball.toml", ball);
    let viewing = Viewing::start(&sandbox, "--no-open ball.toml --size 4x4 --samples 1");
    viewing.set("framing_camera", &["object", "fov"], json!(12));
    sandbox.write("ball.toml", broken);
    deadline::until("the error", || viewing.run("state")["errors"].to_string().contains("nope"));
    sandbox.write("ball.toml", format!("{ball}# Mended.\n"));
    deadline::until("the reload", || viewing.run("state")["errors"] == json!([]));
    viewing.run("save");
    assert!(text(&sandbox, "ball.toml").contains("fov = 12.0"));
}

#[test]
fn a_model_is_added_to_a_new_scene_and_picked_and_the_camera_is_saved_with_it() {
    let sandbox = Sandbox::new();
    sandbox.write("props/sail.obj", SAIL);
    sandbox.write("props/notes.txt", "");
    let viewing = Viewing::start(&sandbox, "--no-open shot.toml --new --size 64x64 --samples 1");
    let files = |folder| viewing.call(json!({ "call": "files", "folder": folder }));
    assert_eq!(files("props/"), json!([{ "name": "sail.obj", "isFolder": false }]));
    assert!(!files("").to_string().contains("shot.toml"));

    viewing.wait_for_picture();
    let what = json!({ "sort": "model", "type": "model", "path": "props\\sail.obj" });
    viewing.call(json!({ "call": "operate", "operation": { "do": "add", "what": what } }));
    viewing.wait_for_picture();
    let pick = viewing.call(json!({ "call": "pick", "x": 0.45, "y": 0.52 }));
    assert_eq!(pick["object"]["root"], "sail");
    let what = json!({ "sort": "material", "type": "diffuse" });
    let operation = json!({ "do": "add", "what": what, "to": pick["object"] });
    viewing.call(json!({ "call": "operate", "operation": operation }));
    viewing.run("save");
    let saved = text(&sandbox, "shot.toml");
    let model = r#"{ type = "model", path = "props/sail.obj", others = "sail_material" }"#;
    assert!(saved.contains(model) && saved.contains("[blocks.framing_camera]"), "{saved}");
}

#[test]
fn a_mistake_in_the_command_line_is_refused_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("room.txt", ROOM);
    sandbox.refuses("view --no-open rom.toml", 1, &["rom.toml", "--new"]);
    sandbox.refuses("view --no-open room.toml --new", 1, &["there already"]);
    sandbox.refuses("view --no-open room.glb --new", 1, &[".toml"]);
    sandbox.refuses("view --no-open room.txt", 1, &["extension"]);
    sandbox.refuses("view --no-open room.toml --set bal.x=1", 1, &["no block `bal`"]);
    sandbox.refuses("view --no-open room.toml --variant red", 1, &["only a glTF file"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_started_with_a_ticket_in_place_of_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("bin/xdg-open", "#!/bin/sh\necho \"$@\" >opened\n");
    std::fs::set_permissions(sandbox.path("bin/xdg-open"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let viewing = Viewing::start(&sandbox, "room.toml");
    deadline::until("the browser", || {
        sandbox.has("opened") && sandbox.read("opened").ends_with(b"\n")
    });
    let ticket = text(&sandbox, "opened");
    assert!(!ticket.contains(viewing.address.rsplit('/').nth(1).unwrap()));
    assert!(fetch("GET", ticket.trim(), "").contains(&format!("location: {}", viewing.address)));
}

#[test]
fn a_model_with_glaring_lights_is_exposed_unless_an_exposure_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("glare.gltf", include_str!("../format-1/glare.gltf"));
    let green = |flags: &str| {
        let viewing = Viewing::start(
            &sandbox,
            &format!("--no-open glare.gltf --size 4x4 --samples 1 --view srgb {flags}"),
        );
        viewing.wait_for_picture().last_chunk::<4>().unwrap()[1]
    };
    // 637 nits, ten stops down, are 0.62.
    assert!(green("").abs_diff(207) < 5);
    assert_eq!(green("--exposure 0"), 255);
}
