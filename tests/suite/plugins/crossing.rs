//! Every method of every role has a way between a plugin and the program.
//!
//! A method with a default compiles without one, and would then be lost without a word. So this
//! reads `scene-core`'s source, which rustfmt keeps in a known form.

use std::path::Path;

use scene_core::prelude::*;

use crate::plugins::{ROOT, parse};

fn source_below(folder: &Path) -> String {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let text = |path: &Path| {
        if path.is_dir() { source_below(path) } else { std::fs::read_to_string(path).unwrap() }
    };
    paths.map(|path| text(&path)).collect()
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The functions of the item whose first line `is_head` picks.
fn methods(source: &str, is_head: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut lines = source.lines().skip_while(|line| !is_head(line.trim_start()));
    let Some(head) = lines.next().filter(|head| head.ends_with('{')) else { return Vec::new() };
    let end = format!("{}}}", &head[..head.len() - head.trim_start().len()]);
    let body = lines.take_while(|line| *line != end);
    body.filter_map(|line| line.trim_start().strip_prefix("fn ")).map(first_word).collect()
}

/// Each `Trait::method` in `source` that nothing carries across.
fn stranded(source: &str) -> Vec<String> {
    let is_role = |line: &&str| line.starts_with("pub trait ") && line.contains(": Send + Sync");
    let roles = source.lines().filter(is_role).map(|line| (first_word(&line[10..]), "Proxy"));
    let bridges = roles.chain([("Host", "ForeignHost"), ("CopySink", "Forwarder")]);
    let declared = |name: &str| {
        let names_it = |rest: (&str, &str)| rest.0.starts_with("pub") && first_word(rest.1) == name;
        methods(source, |line| line.split_once(" trait ").is_some_and(names_it))
    };
    let mut stranded = Vec::new();
    for (name, bridge) in bridges {
        let carried = methods(source, |line| {
            line.strip_prefix("impl ").map(first_word) == Some(name)
                && line.split_once(" for ").is_some_and(|(_, rest)| first_word(rest) == bridge)
        });
        let left = declared(name).into_iter().filter(|method| !carried.contains(method));
        stranded.extend(left.map(|method| format!("{name}::{method}")));
    }
    // A BSDF crosses as a table of functions that call it.
    let is_left = |method: &&str| !source.contains(&format!("bsdf.{method}("));
    stranded.extend(declared("Bsdf").into_iter().filter(is_left).map(|it| format!("Bsdf::{it}")));
    stranded
}

fn source() -> String {
    source_below(&Path::new(ROOT).join("scene-core/src")).replace("\r\n", "\n")
}

#[test]
fn every_method_of_every_role_crosses() {
    assert_eq!(stranded(&source()), [""; 0], "add each to `BlockTable`, `Export` and `Proxy`");
}

#[test]
fn a_new_method_or_role_is_noticed() {
    let source = source();
    for name in ["Shader", "Surface", "Light", "Camera", "Duplicator", "Host", "Bsdf"] {
        let head = source.lines().find(|line| {
            line.strip_prefix("pub trait ").is_some_and(|rest| first_word(rest) == name)
        });
        let head = format!("\n{}", head.unwrap());
        let grown = source.replace(&head, &format!("{head}\n    fn novel(&self) {{}}"));
        assert_eq!(stranded(&grown), [format!("{name}::novel")]);
    }
    let grown = source + "pub trait Novel: Send + Sync {\n    fn act(&self);\n}\n";
    assert_eq!(stranded(&grown), ["Novel::act"]);
}

#[test]
fn a_plain_diffuse_surface_says_so_from_a_plugin() {
    let text = "format = 1\nblocks.plain = { type = 'diffuse', color = 0.25 }
        blocks.veined = { type = 'diffuse', color.type = 'marble' }";
    let snapshot = parse(&tests::with_plugins(&["library"]), text).unwrap().snapshot().unwrap();
    let plain = |name| snapshot.find(name).unwrap().role::<dyn Surface>().unwrap().plain_diffuse();
    assert_eq!([plain("plain"), plain("veined")], [Some(Color::grey(0.25)), None]);
}

#[test]
fn a_uniform_surface_and_a_far_light_keep_their_short_cuts_in_a_plugin() {
    let text =
        "format = 1\nblocks.gold = { type = 'conductor' }\nblocks.glass = { type = 'dielectric' }
        blocks.sky = { type = 'environment_light', color = 0.25 }";
    let snapshot = parse(&tests::with_plugins(&["library"]), text).unwrap().snapshot().unwrap();
    let surface = |name| snapshot.find(name).unwrap().role::<dyn Surface>().unwrap();
    assert!(surface("gold").is_uniform() && !surface("glass").is_uniform());

    let sky = snapshot.find("sky").unwrap().role::<dyn Light>().unwrap();
    let mut radiances = [Color::BLACK; 2];
    let is_filled = State::detached(scene_core::Head::default(), |state| {
        let query = LightQuery::new(state, &Transform::IDENTITY);
        Ok(sky.radiances(&query, &[Vec3::X, Vec3::Y], &mut radiances))
    });
    assert!(is_filled.unwrap() && radiances == [Color::grey(0.25); 2]);
}
