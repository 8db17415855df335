//! Each misuse of the derive must be one compile error, on the right text, with the right advice.
//!
//! A line in `tests/misuse` that ends in `//~ TEXT ~ ADVICE` must get an error whose span is `TEXT`
//! and which mentions `ADVICE`, and no other line may get one. Only our own words are compared, so
//! a compiler that rewords its part does not break this.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

struct Reported {
    line: usize,
    text: String,
    rendered: String,
}

/// The library that this test was linked with: the newest that is not newer than the test.
fn library(folder: &Path) -> std::path::PathBuf {
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    let linked_at = modified(&std::env::current_exe().unwrap());
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let libraries = files.filter(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libscene_core-") && name.ends_with(".rlib") && modified(path) <= linked_at
    });
    libraries.max_by_key(|path| modified(path)).unwrap()
}

fn compile(path: &Path) -> Vec<Reported> {
    let folder = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let out = tempfile::tempdir().unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json"])
        .arg(format!("-Ldependency={}", folder.display()))
        .arg(format!("--extern=scene_core={}", library(&folder).display()))
        .args(["--out-dir".as_ref(), out.path(), path]);
    let output = deadline::output(&mut rustc);
    let messages = String::from_utf8(output.stderr).unwrap();
    let messages = messages.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let errors = messages.filter(|message| message["level"] == "error").filter_map(|message| {
        let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        let number = |json: &Json| json.as_u64().unwrap() as usize;
        let line = &span["text"][0];
        let (start, end) =
            (number(&line["highlight_start"]) - 1, number(&line["highlight_end"]) - 1);
        Some(Reported {
            line: number(&span["line_start"]),
            text: line["text"].as_str()?.chars().take(end).skip(start).collect(),
            rendered: message["rendered"]
                .as_str()?
                .lines()
                .map(|line| line.split("//~").next().unwrap())
                .collect(),
        })
    });
    errors.collect()
}

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/misuse").join(name);
    let source = std::fs::read_to_string(&path).unwrap();
    let errors = compile(&path);
    let mut marked = BTreeSet::new();
    for (line, note) in (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("//~ ")?.1)))
    {
        let (text, advice) = note.split_once(" ~ ").unwrap_or((note, ""));
        let here: Vec<_> = errors.iter().filter(|error| error.line == line).collect();
        let found: Vec<_> = here.iter().map(|error| (&error.text, &error.rendered)).collect();
        let is_right =
            here.iter().any(|error| error.text == text && error.rendered.contains(advice));
        assert!(is_right && here.len() == 1, "{name}:{line} expects {note:?}, and gets {found:#?}");
        marked.insert(line);
    }
    let stray: Vec<_> = errors
        .iter()
        .filter(|error| !marked.contains(&error.line))
        .map(|error| &error.rendered)
        .collect();
    assert!(stray.is_empty() && !marked.is_empty(), "{stray:#?}");
}

#[test]
fn mistakes_in_attributes() {
    check("attributes.rs");
}

#[test]
fn mistakes_in_types() {
    check("types.rs");
}
