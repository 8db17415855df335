use std::path::Path;
use std::time::{Duration, SystemTime};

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
fn a_folder_of_plugins_may_hold_other_libraries() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let plugin = every_kind(&[], folder.path());
    let helper = plugin.with_file_name(format!("libhelper.{}", std::env::consts::DLL_EXTENSION));
    std::fs::copy(every_kind(&["-DNO_PLUGIN"], elsewhere.path()), &helper).unwrap();
    let found = |entry: &Path| scene_core::plugin::libraries_in(entry.as_os_str()).unwrap();
    assert_eq!(found(folder.path()), [plugin]);
    // One that is named is meant, and loading it says what is wrong.
    assert_eq!(found(&helper), [helper]);
}

#[test]
fn copies_that_earlier_runs_left_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = every_kind(&["-DSECOND_NAME=\"tidy\""], folder.path());
    let [old, fresh, other] =
        [(".raymason-a.loading", 3600), (".raymason-b.loading", 0), ("a.loading", 3600)].map(
            |(name, age)| {
                let (path, then) =
                    (folder.path().join(name), SystemTime::now() - Duration::from_secs(age));
                std::fs::File::create(&path).unwrap().set_modified(then).unwrap();
                path
            },
        );
    tests::registry().load_plugin(plugin).unwrap();
    assert_eq!([old, fresh, other].map(|path| path.exists()), [false, true, true]);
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
