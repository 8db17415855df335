//! `verify` and `new`.

use std::path::Path;

use crate::sandbox::{Ran, Sandbox};

use deadline::{PATIENCE, Process};

const RIPPLE: &str = include_str!("ripple.spdl");

// The templates are linked into this test only, not into the binary. All have one name, so each
// gets a registry of its own.
#[path = "../../src/commands/kit/templates/bsdf.rs"]
mod bsdf;
#[path = "../../src/commands/kit/templates/color.rs"]
mod color;
#[path = "../../src/commands/kit/templates/light.rs"]
mod light;
#[path = "../../src/commands/kit/templates/medium.rs"]
mod medium;
#[path = "../../src/commands/kit/templates/surface.rs"]
mod surface;

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn every_template_passes_verification() {
    use scene_core::{Registrable, Registry};
    let factories = [
        bsdf::MyBlock::factory,
        color::MyBlock::factory,
        light::MyBlock::factory,
        medium::MyBlock::factory,
        surface::MyBlock::factory,
    ];
    for factory in factories {
        let mut registry = Registry::new();
        registry.add_factory(factory()).unwrap();
        verify::Verifier::new(registry).run("my_block").unwrap();
    }
}

#[test]
fn verify_reports_and_draws_a_swatch_with_the_values_given() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run("verify rgb --set red=0 --set green=0 --set blue=1 --draws 2 --swatch blue.png");
    assert!(ran.stdout.starts_with("`rgb` passed 3 draws"), "{}", ran.stdout);
    let [red, _, blue] = sandbox.rgb8("blue.png").get_pixel(96, 96).0;
    assert!(blue > 200 && red < 100, "{red} {blue}");
    sandbox.refuses("verify difuse", 1, &["did you mean `diffuse`?"]);
    sandbox.refuses("verify diffuse --set colr=1", 1, &["did you mean `color`?"]);
    sandbox.refuses("verify transform --swatch none.png", 1, &["no look of its own"]);
    sandbox.refuses("verify", 2, &["TYPE"]);
}

#[test]
fn new_depends_by_path_or_url_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("new my-dots");
    assert!(text(&sandbox, "my-dots/src/lib.rs").contains("#[block(name = \"my_dots\""));
    assert!(
        text(&sandbox, "my-dots/Cargo.toml")
            .contains("scene-core = { path = \"vendor/scene-core\", default-features = false }")
    );
    sandbox.run("new remote --source 'file:///a \"b\"'");
    assert!(
        text(&sandbox, "remote/Cargo.toml")
            .contains(r#"scene-core = { git = "file:///a \"b\"", default-"#)
    );

    sandbox.write("my-dots/src/lib.rs", "mine");
    sandbox.refuses("new my-dots", 1, &["cannot make the folder my-dots"]);
    assert_eq!(text(&sandbox, "my-dots/src/lib.rs"), "mine");
    for name in ["../up", "'two words'", "Dots", "3d"] {
        sandbox.refuses(&format!("new {name}"), 1, &["cannot name a crate"]);
    }
    for name in ["diffuse", "match", "color", "verify"] {
        sandbox.refuses(&format!("new {name}"), 1, &["is taken"]);
    }
    sandbox.refuses("new lost --source nowhere", 1, &["cannot find", "--source"]);
    assert_eq!(sandbox.names(), ["my-dots", "remote", "room.toml"]);
}

/// A package's features and dependencies, but for those of its tests, and without the places of ours.
fn dependencies(manifest: &Path, package: &str) -> Vec<serde_json::Value> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline", "--manifest-path"]);
    let said = Ran::of(cargo.arg(manifest), 0).stdout;
    let metadata: serde_json::Value = serde_json::from_str(&said).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|found| found["name"] == package).unwrap();
    let all = package["dependencies"].as_array().unwrap().iter();
    let placeless = |used: &serde_json::Value| match used["path"].is_string() {
        true => serde_json::json!([used["name"], used["features"], used["uses_default_features"]]),
        false => used.clone(),
    };
    let needed = all.filter(|used| used["kind"].is_null()).map(placeless);
    needed.chain([package["features"].clone()]).collect()
}

#[test]
fn the_vendored_crates_need_what_the_real_ones_do() {
    let sandbox = Sandbox::new();
    sandbox.run("new dots");
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    for name in ["scene-core", "configurable-derive", "lobes", "verify"] {
        let copy = sandbox.path(&format!("dots/vendor/{name}/Cargo.toml"));
        assert_eq!(dependencies(&copy, name), dependencies(&workspace, name));
        assert!(sandbox.has(&format!("dots/vendor/{name}/src/lib.rs")));
    }
}

#[test]
fn update_refreshes_vendor_and_loses_nothing_of_the_users() {
    let sandbox = Sandbox::new();
    sandbox.run("new dots");
    let fresh = sandbox.files("dots");
    assert!(sandbox.run("-C dots new --update").stdout.contains("up to date"));
    assert!(sandbox.files("dots") == fresh);

    let own = ["src/lib.rs", "scene.toml", "vendor/mine/src/lib.rs", "vendor/verify/src/notes.txt"];
    let ours = ["vendor/scene-core/src/lib.rs", "vendor/scene-core/src/view/moved.rs"];
    for file in own.iter().chain(&ours) {
        sandbox.write(&format!("dots/{file}"), "edited");
    }
    std::fs::remove_dir_all(sandbox.path("dots/vendor/lobes")).unwrap();
    let mut update = sandbox.command("-C dots/src new --update");
    Ran::of(update.env("RAYMASON_SOURCE", "elsewhere"), 0);

    let mut expected = fresh;
    let kept = ours.map(|file| format!("target/before-update-1/{file}"));
    let edited = own.iter().copied().chain(kept.iter().map(String::as_str));
    expected.extend(edited.map(|file| (file.into(), b"edited".to_vec())));
    assert!(sandbox.files("dots") == expected);

    sandbox.refuses("new --update", 1, &["not in a crate"]);
    sandbox.refuses("new other --update", 2, &["cannot be used with"]);
    sandbox.run("new remote --source file:///elsewhere");
    sandbox.refuses("-C remote new --update", 1, &["no `vendor/scene-core`", "cargo update"]);
}

#[test]
fn new_takes_parameters_from_spdl() {
    let sandbox = Sandbox::new();
    sandbox.write("ripple.spdl", format!("\u{feff}{}", RIPPLE.replace('\n', "\r\n")));
    sandbox.run("new ripple --spdl ripple.spdl");
    let code = text(&sandbox, "ripple/src/lib.rs");
    for expected in [
        "version = 4, role = Shader<Color>",
        "/// Distance between crests\n    #[param(default = 0.5, min = 0.01)]\n    pub wave_length: Input<f32>,",
        "#[param(default = Color::new(0.2, 0.4, 1.0))]\n    pub crest: Input<Color>,",
        "#[param(default = true)]\n    pub the_loop: bool,",
        "#[param(default = 2, min = 2, max = 9)]\n    pub rings: i32,",
        "pub centre: Vec3,",
        "pub weights: Vec<Input<f32>>,",
        "self.crest.eval(state)",
    ] {
        assert!(code.contains(expected), "{expected} is not in\n{code}");
    }
}

#[test]
fn text_in_an_spdl_file_stays_text() {
    let sandbox = Sandbox::new();
    for (number, (title, comment)) in (0..).zip([
        (">     assert!(false);", r"\> assert!(false);"),
        ("     panic!()", "panic!()"),
        ("1.     panic!()", r"1\. panic!()"),
        ("~~~", r"\~~~"),
        ("<b>[x] \u{202e}MyBlock, my_block", r"\<b>\[x] MyBlock, my_block"),
        ("0.5 of a turn (wave_length)", "0.5 of a turn (wave_length)"),
    ]) {
        sandbox.write("a.spdl", RIPPLE.replace("Distance between crests", title));
        sandbox.run(&format!("new crate{number} --spdl a.spdl"));
        let code = text(&sandbox, &format!("crate{number}/src/lib.rs"));
        assert!(code.contains(&format!("    /// {comment}\n")), "{code}");
    }
}

#[test]
fn new_reads_the_spdl_that_info_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("edges.spdl", sandbox.run("info show_edges --spdl").stdout);
    sandbox.run("new edges --spdl edges.spdl");
    assert!(
        text(&sandbox, "edges/src/lib.rs")
            .contains("#[param(default = 0.02, min = 0.0)]\n    pub thickness: Input<f32>,")
    );
}

#[test]
fn bad_spdl_is_refused_at_its_place() {
    let sandbox = Sandbox::new();
    for (spdl, words) in [
        (RIPPLE.replace("type = vector", "type = struct"), ["bad.spdl:18:5", "`struct`"]),
        (RIPPLE.replace("value = 0.5", "value = wide"), ["bad.spdl:12:9", "expected numbers"]),
        (RIPPLE.replace("\"rings\"", "\"CREST\""), ["bad.spdl:17:5", "two parameters"]),
        (
            RIPPLE.split("MetaShader").next().unwrap().replace("\n}\n", ""),
            ["bad.spdl:", "`}` is missing"],
        ),
        ("{".repeat(100_000), ["bad.spdl:1:17", "nested too deeply"]),
        (String::new(), ["bad.spdl:1:1", "no `PropertySet`"]),
    ] {
        sandbox.write("bad.spdl", spdl);
        sandbox.refuses("new bad --spdl bad.spdl", 1, &words);
        assert!(!sandbox.has("bad"));
    }
}

/// With `RAYMASON_UPDATE=1` it stores the pictures that new crates are held to.
#[test]
#[ignore = "builds six crates, which takes minutes"]
fn each_new_crate_passes_its_test_and_renders_as_a_plugin() {
    let (sandbox, target) =
        (Sandbox::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-crates"));
    sandbox.write("ripple.spdl", RIPPLE);
    for (name, flags) in [
        ("stripes", ""),
        ("varnish", "--kind surface"),
        ("dusty", "--kind bsdf"),
        ("bulb", "--kind light"),
        ("mist", "--kind medium"),
        ("ripple", "--spdl ripple.spdl"),
    ] {
        // All share one `scene-core`, which is then built once.
        let source = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
        sandbox.run(&format!("new {name} {flags} --source {source}"));
        let cargo_with = |task, status| {
            let mut command = sandbox.program(env!("CARGO"), task);
            command.current_dir(sandbox.path(name)).env("CARGO_TARGET_DIR", &target);
            let build = Process::start(command.env_remove("RAYMASON").env_remove("RAYMASON_BLESS"));
            Ran::ended(build.with_patience(10 * PATIENCE).finish(), status)
        };
        let cargo = |task| cargo_with(task, 0);
        if name != "ripple" && std::env::var_os("RAYMASON_UPDATE").is_some() {
            cargo("--config env.RAYMASON_BLESS=\\\"1\\\" test --test picture");
            let kind = flags.strip_prefix("--kind ").unwrap_or("color");
            let template =
                format!("{}/src/commands/kit/templates/{kind}.png", env!("CARGO_MANIFEST_DIR"));
            std::fs::write(template, sandbox.read(&format!("{name}/tests/scene.png"))).unwrap();
        }
        let tested = cargo("test");
        let count = if name == "ripple" { 1 } else { 3 };
        assert!(
            tested.stdout.matches("... ok").count() == count && !tested.stderr.contains("warning"),
            "{}",
            tested.stderr
        );
        cargo("build");
        let plugin = target.join("debug").join(libloading::library_filename(name));
        let plugin = shlex::try_quote(plugin.to_str().unwrap()).unwrap();
        sandbox.run(&format!("verify {name} --plugin {plugin}"));
        let ran = sandbox.run(&format!(
            "render {name}/scene.toml --plugin {plugin} --size 32x32 --samples 16 -o {name}.exr"
        ));
        let picture = sandbox.exr(&format!("{name}.exr"));
        assert!(
            picture.at("B", 14, 12) > 0.04 && !ran.stderr.contains("warning"),
            "{name}: {}",
            ran.stderr
        );
        if name == "stripes" {
            let code = text(&sandbox, "stripes/src/lib.rs");
            sandbox.write("stripes/src/lib.rs", code.replace("phase < 0.5", "phase < 0.6"));
            let failed = cargo_with("test --no-fail-fast", 101).stdout;
            for test in ["the_stripes_start_at_zero", "the_scene_looks_as_it_did"] {
                assert!(failed.contains(&format!("{test} ... FAILED")), "{failed}");
            }
        }
    }
}
