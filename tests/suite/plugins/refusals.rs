use std::path::Path;

use crate::plugins::{compile, every_kind};

#[track_caller]
fn assert_refused(path: &Path, words: &[&str]) {
    let mut registry = tests::registry();
    let error = registry.load_plugin(path).unwrap_err().to_string();
    for word in words.iter().chain([&path.to_str().unwrap()]) {
        assert!(error.contains(word), "{error}");
    }
    assert_eq!(format!("{registry:?}"), format!("{:?}", tests::registry()));
}

#[test]
fn what_is_no_plugin_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("libplugin.so");
    assert_refused(&path, &["No such file"]);
    assert_refused(folder.path(), &["not a file"]);
    std::fs::write(&path, "Some words. ".repeat(20)).unwrap();
    assert_refused(&path, &["refuses it as a library"]);
    assert_refused(&every_kind(&["-DNO_PLUGIN"], folder.path()), &["not a Raymason plugin"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_that_is_still_being_written_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = every_kind(&[], folder.path());
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..5000]).unwrap();
    assert_refused(&path, &["cut short"]);
}

#[test]
fn a_newer_abi_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&every_kind(&["-DNEWER_ABI"], folder.path()), &["version 1000"]);
}

#[test]
fn a_rust_plugin_of_another_abi_or_layout_is_refused_before_any_call() {
    let folder = tempfile::tempdir().unwrap();
    for (abi, reason) in [(1, "version 1"), (2, "laid out otherwise"), (3, "version 3")] {
        let source = "tests/suite/plugins/other_rust_abi.c";
        let path = compile(source, ".", &[&format!("-DABI={abi}")], folder.path());
        assert_refused(&path, &[reason, "raymason new --update", "cargo build"]);
    }
}

#[test]
fn rows_too_short_for_any_header_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&every_kind(&["-DROW_SIZE=8"], folder.path()), &["too small"]);
}

#[test]
fn one_name_that_is_taken_refuses_the_whole_plugin() {
    let folder = tempfile::tempdir().unwrap();
    let clashing = every_kind(&["-DSECOND_NAME=\"marble\""], folder.path());
    assert_refused(&clashing, &["`marble` from `standard`", "from `kinds`"]);
    assert_refused(&tests::plugin_path("edges"), &["`show_edges`", "same name"]);
}

#[test]
fn a_library_that_was_built_again_gives_its_new_types() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["before", "after"] {
        let path = every_kind(&[&format!("-DSECOND_NAME=\"{name}\"")], folder.path());
        assert_eq!(tests::registry().load_plugin(path).unwrap(), ["every_kind", name]);
    }
}
