//! `diff`, picture tests, `--deny-warnings`, `--debug-pixel` and `--profile`.

use crate::sandbox::Sandbox;

#[test]
fn diff_says_how_and_where_pictures_differ() {
    let sandbox = Sandbox::new();
    let mut picture = image::RgbImage::from_pixel(20, 9, image::Rgb([0, 0, 255]));
    picture.save(sandbox.path("a.png")).unwrap();
    picture.put_pixel(19, 2, image::Rgb([0, 255, 255]));
    picture.save(sandbox.path("b.png")).unwrap();
    assert!(sandbox.run("diff a.png a.png").stdout.contains("pixels that differ  0 of 180"));

    // One pixel of 64 differs by 1 in 1.1.
    let said = sandbox.run("diff a.png b.png --tolerance 0.015 -o d.exr").stdout;
    assert!(
        said.contains("1.000000 in G at 19,2") && said.contains("0.014205 in G at 12,0"),
        "{said}"
    );
    let written = sandbox.exr("d.exr");
    assert_eq!(
        [("G", 19), ("R", 19), ("G", 18)].map(|(name, x)| written.at(name, x, 2)),
        [1.0, 0.0, 0.0]
    );
    sandbox.refuses("diff a.png b.png --tolerance 0.014", 1, &["the pictures differ by 0.0142"]);
    sandbox.refuses("diff a.png b.png", 1, &["the tolerance is 0"]);
}

#[test]
fn diff_refuses_what_it_cannot_compare_and_spares_its_inputs() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml --samples 1 -o a.exr");
    sandbox.run("render room.toml --samples 1 -o depth.exr --pass depth");
    sandbox.run("render room.toml --samples 1 -o a.png --view srgb");
    sandbox.paint("small.png", [0; 3]);
    sandbox.write("cut.exr", &sandbox.read("a.exr")[..900]);
    sandbox.run("diff a.exr a.png --tolerance 0.1");
    sandbox.refuses(
        "diff a.exr depth.exr",
        1,
        &["only one of the pictures has the channels depth.Z"],
    );
    sandbox.refuses("diff a.exr small.png", 1, &["a.exr is 32x24, but small.png is"]);
    sandbox.refuses("diff a.exr cut.exr", 1, &["cannot read the picture cut.exr"]);
    sandbox.refuses("diff a.exr room.toml", 1, &["cannot read the picture room.toml"]);
    sandbox.refuses("diff a.exr none.png", 1, &["none.png"]);
    sandbox.refuses("diff a.exr a.png --tolerance nan", 2, &["expected a share"]);
    let before = sandbox.read("a.png");
    sandbox.refuses("diff a.exr a.png -o a.png", 1, &["a.png"]);
    assert!(sandbox.read("a.png") == before);
}

#[test]
fn a_picture_test_allows_for_noise_and_no_more() {
    let sandbox = Sandbox::new();
    let test = |flags: &str| {
        let [scene, stored, scratch] =
            ["room.toml", "stored/room.exr", "scratch"].map(|it| sandbox.path(it));
        verify::PictureTest::new(scene, stored, scratch)
            .with_program(env!("CARGO_BIN_EXE_raymason"))
            .with_blessing(false)
            .with_flags(flags.split_whitespace().chain(["--samples", "32"]))
    };
    let failure = |flags| test(flags).run().unwrap_err().to_string();
    assert!(failure("").contains("there is no stored picture") && !sandbox.has("stored"));
    test("").with_blessing(true).run().unwrap();
    for flags in ["", "--seed 1", "--set settings.seed=2", "--integrator reference"] {
        test(flags).run().unwrap();
    }
    for flags in ["--set paint.color=[0.8,0.45,0.2]", "--set tiles.uv_offset=[0.03,0]"] {
        assert!(failure(flags).contains("the pictures differ"));
    }
    let left = Vec::from_iter(sandbox.files("scratch").into_keys());
    assert_eq!(left.iter().filter(|it| it.ends_with("difference.png")).count(), 2, "{left:?}");
}

const TWO_NANS: &str = "[blocks.left]
type = 'node'
object.type = 'sphere'
transform.translate = [-1, 0, 2]
material.surface = { type = 'mixer', input = [1e30], inputweight = [1e30] }
[blocks.right]
type = 'node'
object.type = 'sphere'
transform.translate = [1, 0, 2]
material.surface = { type = 'mixer', input = [1e30], inputweight = [1e30] }
";

#[test]
fn each_unnamed_block_is_warned_of_at_its_line_and_warnings_can_be_denied() {
    let sandbox = Sandbox::new();
    let text = String::from_utf8(sandbox.read("room.toml")).unwrap() + TWO_NANS;
    sandbox.write("nan.toml", &text);
    let lines = text.lines().zip(1..).filter(|(line, _)| line.contains("'mixer'"));
    let places = Vec::from_iter(lines.map(|(_, number)| format!("nan.toml:{number}:20")));
    let warned = |flags| {
        let said =
            sandbox.run(&format!("render nan.toml -o a.exr --keep-checkpoint {flags}")).stderr;
        assert!(
            said.matches("warning").count() == 2 && places.iter().all(|it| said.contains(it)),
            "{said}"
        );
    };
    warned("--samples 2");
    warned("--samples 3 --resume");

    sandbox.refuses("render nan.toml -o b.exr --deny-warnings", 1, &["2 warnings"]);
    assert!(sandbox.has("b.exr"));
    sandbox.run("render room.toml -o c.exr --deny-warnings");
    sandbox.refuses(
        "check room.toml --deny-warnings --set paint.color=1 --set floor.material.surface=1",
        1,
        &["1 warning,"],
    );
}

#[test]
fn a_pixel_is_followed_with_or_without_a_picture() {
    let sandbox = Sandbox::new();
    let said = sandbox.run("render room.toml --debug-pixel 16,12 --samples 2").stdout;
    assert_eq!(sandbox.names(), ["room.toml"]);
    assert!(
        said.starts_with("sample 1 gives") && said.contains("hits the front of `ball`"),
        "{said}"
    );

    let flags = "--debug-pixel 16,12 --samples 2 --integrator reference -o a.exr";
    assert!(sandbox.run(&format!("render room.toml {flags}")).stdout.starts_with(&said));
    let mean = format!("pixel 16,12 has the mean {:.4} ", sandbox.exr("a.exr").at("R", 16, 12));
    assert!(said.contains(&mean), "{mean} in {said}");
    sandbox.refuses("render room.toml --debug-pixel 32,0", 1, &["outside the picture of 32x24"]);
    sandbox.refuses("render room.toml --debug-pixel 3", 2, &["expected a column and a row"]);
    sandbox.refuses("render room.toml", 2, &["--output"]);
}

#[test]
fn a_profile_lists_blocks_with_their_calls_and_places() {
    let sandbox = Sandbox::new();
    let said = sandbox.run("render room.toml -q -o a.exr --profile").stdout;
    let tiles = said.lines().find(|line| line.contains("`tiles` (checker) at room.toml:")).unwrap();
    assert!(tiles.split_whitespace().nth(1).unwrap().parse::<u32>().unwrap() > 1000, "{said}");
    let shares = said.lines().filter_map(|line| line.split_once('%')?.0.trim().parse::<f32>().ok());
    assert!((shares.sum::<f32>() - 100.0).abs() < 0.5, "{said}");
}

#[test]
fn a_pass_shows_the_output_of_a_block_that_nothing_else_uses() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cells.toml",
        [&sandbox.read("room.toml"), &b"[blocks.cells]\ntype = 'voronoi'"[..]].concat(),
    );
    sandbox.run("render cells.toml -o a.exr --pass cells,cells.distance");
    let picture = sandbox.exr("a.exr");
    let [whole, output] = ["cells.R", "cells.distance.R"].map(|name| picture.at(name, 16, 12));
    assert!(output > 0.0 && (whole - output).abs() < 1e-6, "{whole} {output}");
    assert!(sandbox.run("info voronoi").stdout.contains("  position: vector\n"));
}
