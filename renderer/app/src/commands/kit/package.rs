//! A new crate's manifest, and the copy of `scene-core` that lets it build with no checkout.
//!
//! Every dependency on Raymason has a path or a URL: crates of these names in a registry are not ours.

use std::path::{Path, PathBuf};

use scene_core::__private::SOURCES;
use scene_core::__private::include_dir::Dir;
use scene_core::{Error, Result};

/// Each file's path within the crate, and its bytes.
type Files = Vec<(PathBuf, Vec<u8>)>;

/// The files that make `name` a package that depends on `source`, or else on a copy of its own.
pub fn files(name: &str, source: Option<&str>) -> Result<Files> {
    let [core, verify] = match source {
        None => ["scene-core", "verify"].map(|name| dependency("path", &format!("vendor/{name}"))),
        Some(url) if url.contains("://") => [(); 2].map(|()| dependency("git", url)),
        Some(root) => [in_folder(root, "scene-core")?, in_folder(root, "shaders/verify")?],
    };
    let manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         # A plugin to load, and a library to link.\n[lib]\ncrate-type = [\"cdylib\", \"rlib\"]\n\n\
         [dependencies]\nscene-core = {core}\n\n[dev-dependencies]\nverify = {verify}\n\n\
         # Remove this table to join a workspace.\n[workspace]\nexclude = [\"vendor\"]\n"
    );
    let mut files = if source.is_none() { vendored() } else { Files::new() };
    files.push(("Cargo.toml".into(), manifest.into_bytes()));
    Ok(files)
}

fn dependency(key: &str, value: &str) -> String {
    // A JSON string is a TOML string too.
    format!("{{ {key} = {} }}", serde_json::Value::from(value))
}

fn in_folder(root: &str, folder: &str) -> Result<String> {
    let manifest = Path::new(root).join(folder).join("Cargo.toml");
    let found = manifest.canonicalize().map_err(|cause| {
        Error::io("cannot find", &manifest, &cause)
            .with_help("--source takes the top folder of a Raymason checkout")
    })?;
    Ok(dependency("path", &found.parent().unwrap_or(&found).to_string_lossy()))
}

fn vendored() -> Files {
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
