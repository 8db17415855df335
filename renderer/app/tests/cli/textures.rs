//! Pictures are read as they are needed, in bounded memory, and no render depends on that.

use deadline::Process;

use crate::large_pictures::{grain, hdr, pfm, ppm, tiled_exr, tx};
use crate::sandbox::{Ran, Sandbox, room_with};

/// Looks at the square from -1 to 1, which `blocks` may fill.
fn flat_scene(blocks: &str) -> String {
    let eye = "{ type = 'node', object = { type = 'orthographic_camera', size = 2 }, transform.translate = [0, 0, 5] }";
    format!(
        "format = 1\nsettings = {{ width = 8, height = 8, samples = 4 }}\n[blocks]\neye = {eye}\n{blocks}"
    )
}

/// A square at this `x` that shows an image with these `keys`, whatever the light.
fn poster(name: &str, x: i32, keys: &str) -> String {
    let (object, place) = ("{ type = 'rectangle', size = [2, 2] }", format!("[{x}, 0, 0]"));
    let surface = format!("{{ type = 'image', {keys} }}");
    format!(
        "{name} = {{ type = 'node', object = {object}, transform.translate = {place}, material.surface = {surface} }}\n"
    )
}

/// The first number on the line of `--stats` that has these `words`.
fn figure(ran: &Ran, words: &str) -> f64 {
    let line = ran.stdout.lines().find(|line| line.contains(words)).unwrap();
    line.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

#[test]
fn the_bits_are_the_same_whatever_the_memory() {
    let sandbox = Sandbox::new();
    let files = [ppm(255, 1), ppm(65535, 2), pfm(), tx(), tiled_exr(grain), hdr()];
    (0..).zip(&files).for_each(|(number, file)| sandbox.write(&format!("{number}.pic"), file));
    let ball = |number: usize| {
        let filter = ["auto", "mipmap", "nearest"][number % 3];
        let wrap = ["repeat", "mirror", "clamp", "repeat"][number % 4];
        let image = format!(
            "{{ type = 'image', path = '{}.pic', filter = '{filter}', wrap_u = '{wrap}', uv_scale = 1.5 }}",
            number % 5
        );
        let center = [(number % 5) as f32 - 2.0, (number / 5) as f32 - 0.6, 1.0];
        format!(
            "b{number} type = 'node'; object = {{ type = 'sphere', radius = 0.45, center = {center:?} }}; material.surface = {{ type = 'diffuse', color = {image} }}\n"
        )
    };
    sandbox.write("scene.toml", room_with(&String::from_iter((0..15).map(ball))));
    sandbox.write("spill/other", "");
    let render = "render scene.toml --environment 5.pic --size 48x32 --samples 4 --stats";
    let ample = sandbox.run(&format!("{render} -o ample.exr --threads 1"));
    let mut command =
        sandbox.command(&format!("{render} -o tight.exr --threads 3 --texture-memory 1"));
    let tight = Ran::of(command.env("TMPDIR", sandbox.path("spill")), 0);

    sandbox.assert_same("ample.exr", "tight.exr");
    assert!(figure(&ample, "spilled") == 0.0 && figure(&ample, "cache peak") > 6.0);
    assert!(figure(&tight, "spilled") > 6.0 && figure(&tight, "cache peak") <= 1.0);
    assert_eq!(sandbox.files("spill").len(), 1);

    let said = Ran::of(command.env("TMPDIR", sandbox.path("nowhere")), 1).stderr;
    assert!(said.contains("5.pic does not fit") && said.contains("nowhere"), "{said}");
}

#[test]
fn a_plain_file_is_read_once_and_a_tiled_one_only_where_it_is_needed() {
    let sandbox = Sandbox::new();
    for (file, least, most) in [(ppm(65535, 1), 0.95, 1.05), (tiled_exr(grain), 0.0, 0.2)] {
        sandbox.write("a.pic", &file);
        sandbox.write("scene.toml", flat_scene(&poster("wall", 0, "path = 'a.pic'")));
        let ran = sandbox.run("render scene.toml -o a.exr --stats");
        let share = figure(&ran, "bytes read") * 1e6 / file.len() as f64;
        assert!((least..most).contains(&share), "{}", ran.stdout);
        assert!(ran.stdout.lines().any(|it| it.contains("costliest") && it.ends_with("a.pic")));
    }
}

#[test]
fn the_camera_reads_a_files_own_levels_for_colour_and_bounces_read_them_for_data_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.exr", tiled_exr(|level, _| if level == 0 { 1.0 } else { 0.5 }));
    let seen = |scene: String| {
        sandbox.write("scene.toml", scene);
        sandbox.run("render scene.toml -o seen.exr");
        sandbox.exr("seen.exr").at("G", 4, 4)
    };
    for (keys, direct, bounced) in [
        ("", 0.5, 0.5),
        (", color_space = 'linear'", 1.0, 0.5),
        (", filter = 'bilinear'", 1.0, 1.0),
    ] {
        let keys = format!("path = 'a.exr'{keys}");
        assert_eq!(seen(flat_scene(&poster("wall", 0, &keys))), direct, "{keys}");
        let around = format!(
            "sky = {{ type = 'node', object = {{ type = 'sphere', radius = 9 }}, material.surface = {{ type = 'image', {keys} }} }}
            card = {{ type = 'node', object.type = 'rectangle', material.surface = {{ type = 'diffuse', color = 1 }} }}"
        );
        let found = seen(flat_scene(&around).replace("samples = 4", "samples = 64"));
        assert!((found - bounced).abs() < 0.05, "{keys}: {found}");
    }
}

#[test]
fn a_damaged_picture_fails_the_render_that_needs_it_and_every_check() {
    let sandbox = Sandbox::new();
    let cut = |file: Vec<u8>| file[..file.len() * 2 / 3].to_vec();
    let mut scratched = tiled_exr(grain);
    scratched[100_000..110_000].fill(0x55);
    for file in [cut(ppm(255, 1)), cut(tx()), cut(tiled_exr(grain)), scratched] {
        sandbox.write("bad.pic", file);
        // A lamp has materials searched for caustics, which must not read it either.
        let hidden = poster("wall", 9, "path = 'bad.pic'")
            .replace("= { type = 'image'", "= { type = 'principled', base_color = { type = 'image'")
            .replace("} }\n", "} } }\nlamp = { type = 'point_light', position = [0, 0, 9] }");
        sandbox.write("scene.toml", flat_scene(&hidden));
        sandbox.run("render scene.toml -o a.exr");
        sandbox.refuses("check scene.toml", 1, &["cannot decode", "bad.pic"]);

        sandbox.write(
            "scene.toml",
            flat_scene(&poster("wall", 0, "path = 'bad.pic', filter = 'bilinear'")),
        );
        let words = ["scene.toml:5", "cannot decode", "bad.pic"];
        sandbox.refuses("render scene.toml -o b.exr --size 32x32", 1, &words);
        sandbox.refuses("render room.toml -o b.exr --environment bad.pic", 1, &words[1..]);
        assert!(!sandbox.has("b.exr"));
    }
}

#[test]
fn a_picture_that_changes_during_a_render_is_an_error_and_its_samples_are_kept() {
    for (file, limit, is_finished) in
        [(tx(), "--samples 1000000", false), (ppm(255, 1), "--time 2", true)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("a.pic", &file);
        sandbox.write(
            "scene.toml",
            flat_scene(&poster("wall", 0, "path = 'a.pic', filter = 'bilinear'")),
        );
        let flags = format!("{limit} --texture-memory 1 --checkpoint-every 0.01");
        let mut child =
            Process::start(&mut sandbox.command(&format!("render scene.toml -o a.exr {flags}")));
        child.run_until(|| sandbox.has("a.exr.checkpoint"));
        sandbox.write("a.pic", &file[..file.len() / 2]);
        let said = Ran::ended(child.finish(), 1).stderr;
        assert!(said.contains("a.pic changed during the render"), "{said}");
        assert!(
            sandbox.has("a.exr") == is_finished && sandbox.has("a.exr.checkpoint") != is_finished
        );
    }
}

#[test]
fn an_edit_of_one_texel_is_noticed_but_a_copy_of_the_file_is_the_same() {
    let middle = |mut file: Vec<u8>| {
        let at = file.len() / 2;
        file[at] ^= 1;
        file
    };
    let spot = |level, at| if (level, at) == (0, 170_000) { 0.123 } else { (at / 3 % 2) as f32 };
    for (before, after) in [
        (ppm(255, 1), middle(ppm(255, 1))),
        (tx(), middle(tx())),
        (tiled_exr(|_, at| (at / 3 % 2) as f32), tiled_exr(spot)),
    ] {
        let sandbox = Sandbox::new();
        let posters = poster("seen", 0, "path = 'a.pic'") + &poster("unseen", 9, "path = 'b.pic'");
        sandbox.write("scene.toml", flat_scene(&posters));
        let restore = || ["a.pic", "b.pic"].map(|name| sandbox.write(name, &before));
        restore();
        sandbox.run("render scene.toml -o a.exr --keep-checkpoint");
        for name in ["a.pic", "b.pic"] {
            restore();
            assert!(
                sandbox
                    .run("render scene.toml -o a.exr --resume")
                    .stderr
                    .contains("finished already")
            );
            sandbox.write(name, &after);
            sandbox.refuses("render scene.toml -o a.exr --resume", 1, &[name, "has changed"]);
        }
    }
}

const TILES: [(u32, [u8; 3]); 3] = [(1001, [255, 0, 0]), (1002, [0, 255, 0]), (1011, [0, 0, 255])];

#[track_caller]
fn assert_tiles(sandbox: &Sandbox, flags: &str, missing: f32) {
    let said = sandbox.run(&format!("render {flags} -o a.exr")).stderr;
    assert_eq!(
        (said.matches("warning").count(), said.matches("1012.png is missing").count()),
        (1, 1),
        "{said}"
    );
    let picture = sandbox.exr("a.exr");
    // Up to their very edges.
    for (x, y) in (0..64).map(|pixel| (pixel % 8, pixel / 8)) {
        let expected =
            [[0.0, 0.0, 1.0], [missing; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]][y / 4 * 2 + x / 4];
        let found = ["R", "G", "B"].map(|channel| picture.at(channel, x, y));
        assert_eq!(found, expected, "{x} {y}");
    }
}

#[test]
fn udim_tiles_lie_side_by_side_and_a_missing_one_is_named_once() {
    let sandbox = Sandbox::new();
    TILES.iter().for_each(|(tile, color)| sandbox.paint(&format!("maps/skin2.{tile}.png"), *color));
    for name in ["maps/skin2.0999.png", "maps/skin2.10012.png"] {
        sandbox.write(name, "no tile");
    }
    let keys = "path = 'maps/skin2.<UDIM>.png', uv_scale = 2, missing = 0.25";
    sandbox.write("scene.toml", flat_scene(&poster("wall", 0, keys)));
    assert_tiles(&sandbox, "scene.toml", 0.25);
    sandbox.write("other/kept", "");
    sandbox.run("convert scene.toml other/scene.toml");
    assert_tiles(&sandbox, "other/scene.toml", 0.25);

    sandbox.write("scene.toml", flat_scene(&poster("wall", 0, "path = 'skin.<UDIM>.png'")));
    sandbox.refuses("check scene.toml", 1, &["scene.toml:5", "any tile", "skin.1001.png"]);
    sandbox.write("scene.toml", room_with("unused type = 'image'; path = 'maps/skin2.<udim>.png'"));
    sandbox.refuses("render scene.toml -o maps/skin2.1002.png", 1, &["it is an input"]);
}

#[test]
fn a_material_library_may_name_udim_tiles() {
    let sandbox = Sandbox::new();
    TILES.iter().for_each(|(tile, color)| sandbox.paint(&format!("maps/skin2.{tile}.png"), *color));
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 2 0\nvt 2 2\nvt 0 2\n";
    sandbox.write("a.obj", format!("mtllib a.mtl\n{corners}usemtl skin\nf 1/1 2/2 3/3 4/4\n"));
    sandbox.write(
        "a.mtl",
        "newmtl skin\nKd 0\nmap_Ke C:\\Maps\\Skin2.<UDIM>.PNG\nbump maps/skin2.<UDIM>.png\n",
    );
    sandbox.write(
        "scene.toml",
        flat_scene("wall = { type = 'node', object = { type = 'model', path = 'a.obj' } }"),
    );
    assert_tiles(&sandbox, "scene.toml", 0.0);

    sandbox.write("a.mtl", "newmtl skin\nmap_Kd gone.<UDIM>.png\n");
    let said = sandbox.run("render scene.toml -o a.exr").stderr;
    assert!(said.contains("a.mtl:2") && said.contains("any tile of `gone.<UDIM>.png`"), "{said}");
}
