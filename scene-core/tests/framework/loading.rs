use std::fs;

use scene_core::prelude::*;
use scene_core::{ErrorKind, Source};

use crate::support::*;

fn load(files: &[(&str, &str)]) -> Result<Scene> {
    let folder = tempfile::Builder::new().prefix("scènes et ").tempdir().unwrap();
    for (name, body) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("format = 1\n{body}")).unwrap();
    }
    Ok(Scene::load(Registry::linked()?, folder.path().join(files[0].0))?.0)
}

#[test]
fn a_file_reports_all_its_mistakes_at_once_each_at_its_place() {
    let error = parse(
        r#"colour = 1
[settings]
width = 0
[blocks.a]
type = "evrything"
[blocks.b]
type = "everything"
powr = 1
floats = [1, "two", nan]
tint = "nobody"
port = "a"
layers = [1, 0, 0]
position = [0, 0, 0]
from = [1, 1, 1]
shadow = { bias = -1, hard = true }
[blocks.c]
tag = 1"#,
    )
    .unwrap_err();
    let found: Vec<_> = error
        .into_each()
        .map(|error| format!("{} {}", error.place().unwrap(), error.message()))
        .collect();
    let expected = [
        "scene.toml:2:1 there is no key `colour` here",
        "scene.toml:4:9 expected 1 to 65536, found 0",
        "scene.toml:6:8 there is no block type `evrything`",
        "scene.toml:9:1 there is no parameter `powr`",
        "scene.toml:10:14 expected a number, found the string \"two\"",
        "scene.toml:10:21 expected a finite number, found NaN",
        "scene.toml:11:8 there is no block `nobody`",
        "scene.toml:13:10 three bare numbers could be one colour or three greys",
        "scene.toml:15:1 is given again as `from`",
        "scene.toml:16:19 expected at least 0, found -1",
        "scene.toml:16:23 there is no parameter `shadow.hard`",
        "scene.toml:17:1 the block has no `type`",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_message_shows_the_text_at_fault() {
    let text =
        parse("[blocks.a]\ntype = 'link'\nnext = { type = 'link', tag = 'ü', value = true }")
            .unwrap_err()
            .to_string();
    let expected = "scene.toml:4:44: `value`: expected a number, found `true`
  4 | next = { type = 'link', tag = 'ü', value = true }
    |                                            ^^^^";
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn a_refusal_by_init_points_at_the_value() {
    assert_says(
        scene("[blocks.a]\ntype = 'link'\nrefuses = true").snapshot(),
        &["scene.toml:4:11", "refuses = true"],
    );
}

#[test]
fn a_cycle_in_a_file_is_shown_with_its_place() {
    let body = "[blocks]\na = { type = 'link', next = 'b' }\nb = { type = 'link', others = [{ type = 'link', next = 'a' }] }";
    assert_says(
        parse(body),
        &["scene.toml:4:56", "`a` (link) -> `b` (link) -> an unnamed `link` -> `a` (link)"],
    );
}

#[test]
fn the_format_must_be_given_and_not_be_newer() {
    let open = |text: &str| Scene::parse(Registry::new(), &Source::new("s.toml", text));
    assert_says(open("[settings]"), &["put `format = 1`"]);
    assert_says(
        open("format = 2\nnovelty = 1"),
        &["s.toml:1:10", "has format 2", "reads up to format 1"],
    );
    assert_says(open("format = '1'"), &["expected a whole number"]);
    assert_says(open("format = 1\n[blocks\n"), &["s.toml:2:"]);
    assert!(open(&format!("format = 1\nx = {}", "[".repeat(100_000))).is_err());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean =
        "format = 1\n# A note.\n[blocks.e]\ntype = 'everything'\nfloats = [\n 1,\n 2.5,\n]\n";
    let fingerprint = |text: String| {
        Scene::parse(Registry::linked()?, &Source::new("s.toml", text))?.0.fingerprint()
    };
    assert_eq!(
        fingerprint(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap(),
        fingerprint(clean.into()).unwrap()
    );
}

#[test]
fn a_bracket_that_is_not_closed_is_one_mistake_on_its_own_line() {
    let rest = "[blocks.b]\ntype = 'everything'\nshadow = { hard = true } # }\nfloats = [1, 2]\n";
    for (slip, place, bracket) in [
        ("shadow = { bias = 1, hard = true", "3:10", '{'),
        ("shadow = { bias = '}'", "3:10", '{'),
        ("floats = [1, 2", "3:10", '['),
        ("list = [\n  { a = 1,\n  { a = [2] },\n]", "4:3", '{'),
    ] {
        let errors = parse(&format!("[blocks.a]\n{slip}\n{}", rest.repeat(2))).unwrap_err();
        let found =
            errors.into_each().map(|it| format!("{} {}", it.place().unwrap(), it.message()));
        assert_eq!(
            Vec::from_iter(found),
            [format!("scene.toml:{place} this `{bracket}` is never closed")]
        );
    }
    // What upsets only its own line hides no later mistake.
    assert_eq!(parse("[blocks.a\n[blocks.b]\ntype = \n").unwrap_err().into_each().count(), 2);
}

#[test]
fn a_list_with_an_odd_element_says_which() {
    let error = parse("[blocks.a]\ntype = 'everything'\nfrom = [0, 'up', 0]").unwrap_err();
    assert!(error.to_string().contains("the string \"up\""), "{error}");
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let body: String = (0..5000)
        .map(|index| format!("[blocks.b{index}]\ntype = 'link'\nnext = 'gone'\n"))
        .collect();
    let errors: Vec<_> = parse(&body).unwrap_err().into_each().collect();
    assert_eq!((errors.len(), errors[100].kind()), (101, ErrorKind::Limit));
}

#[test]
fn another_version_gives_one_warning_and_a_renamed_type_is_found_by_its_id() {
    let (scene, warnings) = parse(
        "[types]\nold_name = { aa = 17, bb = 0xffffffff, version = 2 }\nlink = { version = 1 }
        [blocks]\na = { type = 'old_name' }\nb = { type = 'old_name' }",
    )
    .unwrap();
    let messages: Vec<_> = warnings.iter().map(Warning::message).collect();
    assert_eq!(messages, ["`old_name` was saved at version 2, and its code is version 3"]);
    assert_eq!(scene.block(scene.find("a").unwrap()).unwrap().factory().name(), "everything");
}

#[test]
fn an_included_file_is_read_once_with_its_own_folder_and_gives_way_on_settings() {
    let scene = load(&[
        ("main.toml", "include = ['parts\\a.toml', 'parts/b.toml']\n[settings]\nwidth = 10\n[blocks.top]\ntype = 'link'"),
        ("parts/a.toml", "include = 'b.toml'\n[settings]\nwidth = 20\nheight = 30\n[blocks.a]\ntype = 'link'\nnext = 'top'"),
        ("parts/b.toml", "[blocks.b]\ntype = 'everything'\nfile = 'maps\\x.png'"),
    ])
    .unwrap();
    assert_eq!(
        [value(&scene, "settings", "width"), value(&scene, "settings", "height")],
        [10.into(), 30.into()]
    );
    assert_eq!(
        value(&scene, "b", "file"),
        scene.sources()[0].with_file_name("parts/maps/x.png").into()
    );
    assert_eq!(scene.sources().len(), 3);
}

#[test]
fn a_bad_include_is_named() {
    assert_says(
        load(&[("a.toml", "include = 'b.toml'"), ("b.toml", "include = './a.toml'")]),
        &["b.toml:2:11", "including itself"],
    );
    assert_says(
        load(&[("a.toml", "include = ['gone.toml']")]),
        &["a.toml:2:12", "cannot read", "gone.toml"],
    );
    let twice = "[blocks.x]\ntype = 'link'";
    let clash = load(&[("a.toml", &format!("include = 'b.toml'\n{twice}")), ("b.toml", twice)]);
    assert_says(clash, &["a.toml:3:1", "already a block `x`", "b.toml:2:1"]);
}

#[test]
fn the_top_level_is_what_nothing_holds_and_other_loose_blocks_are_unused() {
    let mut scene = scene(
        "[blocks]\nchild = { type = 'node' }\nparent = { type = 'node', children = ['child'] }\nspare = { type = 'probe' }",
    );
    let snapshot = scene.snapshot().unwrap();
    let nodes = snapshot.unheld().filter(|block| block.factory().name() == "node");
    assert_eq!(nodes.map(|node| node.name().unwrap()).collect::<Vec<_>>(), ["parent"]);
    assert_eq!(scene.unused(), [scene.find("spare").unwrap()]);
}
