//! The copy of `scene-core` and `verify` that lets a crate build with no checkout.

use std::path::{Path, PathBuf};

use scene_core::__private::include_dir::Dir;
use scene_core::__private::{Destination, SOURCES};
use scene_core::{Error, Result};

use crate::console::{self, counted};

/// Each file's path within the crate, and its bytes.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

const CORE_MANIFEST: &str = "vendor/scene-core/Cargo.toml";

/// The files of the `vendor` folder.
pub fn files() -> Files {
    let ([core, derive], [verify, lobes]) = (&SOURCES, verify::SOURCES);
    let crates = [
        ("scene-core", core, include_str!("templates/vendor/scene-core.toml")),
        ("configurable-derive", derive, include_str!("templates/vendor/configurable-derive.toml")),
        ("verify", verify, include_str!("templates/vendor/verify.toml")),
        ("lobes", lobes, include_str!("templates/vendor/lobes.toml")),
    ];
    let mut files = Files::new();
    for (name, source, tables) in crates {
        let (version, license) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2024\"\n\
             license = \"{license}\"\npublish = false\n\n{tables}"
        );
        let folder = Path::new("vendor").join(name);
        files.push((folder.join("Cargo.toml"), manifest.into_bytes()));
        copy(source, &folder.join("src"), &mut files);
    }
    files
}

fn copy(source: &Dir, to: &Path, files: &mut Files) {
    files.extend(source.files().map(|file| (to.join(file.path()), file.contents().to_vec())));
    source.dirs().for_each(|inner| copy(inner, to, files));
}

/// Makes the `vendor` folder of the crate that we are in the same as a new crate's.
pub fn update() -> Result<()> {
    let root = crate_root()?;
    let wanted = files();
    let is_current = |(file, text): &(PathBuf, Vec<u8>)| {
        std::fs::read(root.join(file)).is_ok_and(|found| found == *text)
    };
    let changed: Vec<_> = wanted.iter().filter(|file| !is_current(file)).collect();
    // A module that has moved must not stay. Other crates and other kinds of file are the user's.
    let mut obsolete = Vec::new();
    for (manifest, _) in wanted.iter().filter(|(file, _)| file.ends_with("Cargo.toml")) {
        list_modules(&root, &manifest.with_file_name("src"), &mut obsolete);
    }
    obsolete.retain(|found| wanted.iter().all(|(file, _)| file != found));
    if changed.is_empty() && obsolete.is_empty() {
        return console::print("`vendor` is up to date.");
    }

    let outgoing = changed.iter().map(|(file, _)| file).chain(&obsolete);
    let outgoing: Vec<_> = outgoing.filter(|file| root.join(file).exists()).collect();
    outgoing.iter().try_for_each(|file| Destination::new(&root.join(file)).check())?;
    let backup = back_up(&root, &outgoing)?;
    for (file, text) in &changed {
        write_within(&root, file, text)?;
    }
    for path in obsolete.iter().map(|file| root.join(file)) {
        std::fs::remove_file(&path).map_err(|cause| Error::io("cannot remove", &path, &cause))?;
    }
    let count = counted(changed.len() + obsolete.len(), "file");
    let kept = backup.map(|folder| format!(" What was there is in {}.", folder.display()));
    let kept = kept.unwrap_or_default();
    console::print(format_args!("Updated {count} in `vendor`.{kept} Now build the crate again."))
}

/// The nearest folder from here upwards that has our `vendor`, without leaving the crate.
fn crate_root() -> Result<PathBuf> {
    let here = std::env::current_dir()
        .map_err(|cause| Error::io("cannot find", Path::new("."), &cause))?;
    let is_vendored = |folder: &Path| folder.parent().is_some_and(|it| it.ends_with("vendor"));
    let is_crate = |folder: &&Path| folder.join("Cargo.toml").is_file() && !is_vendored(folder);
    let Some(root) = here.ancestors().find(is_crate) else {
        return Err(Error::invalid(format!("{} is not in a crate", here.display()))
            .with_help("run `raymason new --update` in a folder that `raymason new` made"));
    };
    let manifest = std::fs::read_to_string(root.join("Cargo.toml")).unwrap_or_default();
    if !manifest.contains("vendor/scene-core") && !root.join(CORE_MANIFEST).is_file() {
        let message = format!("the crate in {} has no `vendor/scene-core`", root.display());
        return Err(Error::invalid(message).with_help(
            "a crate made with --source is updated by updating that source, and `cargo update`",
        ));
    }
    Ok(root.to_owned())
}

fn list_modules(root: &Path, folder: &Path, modules: &mut Vec<PathBuf>) {
    for entry in root.join(folder).read_dir().into_iter().flatten().flatten() {
        let path = folder.join(entry.file_name());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            list_modules(root, &path, modules);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            modules.push(path);
        }
    }
}

/// Copies `files` to a new folder, since the user may have edited them.
fn back_up(root: &Path, files: &[&PathBuf]) -> Result<Option<PathBuf>> {
    let mut folders = (1..).map(|number| root.join(format!("target/before-update-{number}")));
    let Some(backup) = folders.find(|folder| !folder.exists()).filter(|_| !files.is_empty()) else {
        return Ok(None);
    };
    for file in files {
        let path = root.join(file);
        let text = std::fs::read(&path).map_err(|cause| Error::io("cannot read", &path, &cause))?;
        write_within(&backup, file, &text)?;
    }
    Ok(Some(backup))
}

pub fn write_within(root: &Path, file: &Path, text: &[u8]) -> Result<()> {
    let path = root.join(file);
    let folder = path.parent().unwrap_or(root);
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("cannot make", folder, &cause))?;
    Destination::new(&path).write_all(text)
}
