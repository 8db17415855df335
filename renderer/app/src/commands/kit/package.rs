//! A new crate's manifest.
//!
//! Every dependency on Raymason has a path or a URL: crates of these names in a registry are not ours.

use std::path::Path;

use scene_core::{Error, Result};

use super::vendor::{self, Files};

/// The files that make `name` a package that depends on `source`, or else on a copy of its own.
pub fn files(name: &str, source: Option<&str>) -> Result<Files> {
    let [core, verify] = match source {
        None => ["scene-core", "verify"].map(|name| dependency("path", &format!("vendor/{name}"))),
        Some(url) if url.contains("://") => [(); 2].map(|()| dependency("git", url)),
        Some(root) => [in_folder(root, "scene-core")?, in_folder(root, "shaders/verify")?],
    };
    let manifest =
        format!(include_str!("templates/manifest.toml"), name = name, core = core, verify = verify);
    let mut files = if source.is_none() { vendor::files() } else { Files::new() };
    files.push(("Cargo.toml".into(), manifest.into_bytes()));
    Ok(files)
}

/// The `.cargo/config.toml` by which a picture test finds this program although it is not on the
/// `PATH`.
pub fn settings() -> String {
    let program = crate::commands::context::program().unwrap_or_default();
    let line = dependency("RAYMASON", &program.to_string_lossy());
    format!(
        "# The renderer of the picture tests, unless the environment names another.\n[env]\n{line}\n"
    )
}

fn dependency(key: &str, value: &str) -> String {
    // A JSON string is a TOML string too.
    format!("{key} = {}", serde_json::Value::from(value))
}

fn in_folder(root: &str, folder: &str) -> Result<String> {
    let manifest = Path::new(root).join(folder).join("Cargo.toml");
    let found = manifest.canonicalize().map_err(|cause| {
        Error::io("cannot find", &manifest, &cause)
            .with_help("--source takes the top folder of a Raymason checkout")
    })?;
    Ok(dependency("path", &found.parent().unwrap_or(&found).to_string_lossy()))
}
