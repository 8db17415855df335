//! The files to choose a model or a picture from.

use std::path::Path;

use scene_core::{Error, Result};
use serde_json::{Value as Json, json};

use crate::paths::{folder_of, typed_path};

const MOST_ENTRIES: usize = 5000;

/// The folders and the files in `folder`, which is as typed in `scene_file`. Any `extensions` choose
/// among the files. Those that are hidden are left out, and so is the scene's own.
pub fn files(scene_file: &Path, folder: &str, extensions: &[String]) -> Result<Json> {
    let home = folder_of(scene_file);
    let folder = home.join(typed_path(folder, &home));
    let own = home.join(scene_file.file_name().unwrap_or_default());
    let entries = folder.read_dir().map_err(|cause| Error::io("cannot list", &folder, &cause))?;
    let has_extension = |path: &Path| {
        let is_it =
            |wanted: &String| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        extensions.is_empty() || extensions.iter().any(is_it)
    };
    let listed = entries.flatten().filter_map(|entry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        let is_folder = path.is_dir();
        let is_listed =
            !name.starts_with('.') && path != own && (is_folder || has_extension(&path));
        is_listed.then_some((is_folder, name))
    });
    let mut listed: Vec<_> = listed.take(MOST_ENTRIES).collect();
    listed.sort_by_cached_key(|(is_folder, name)| (*is_folder, name.to_lowercase()));
    Ok(listed
        .into_iter()
        .map(|(is_folder, name)| json!({ "name": name, "isFolder": is_folder }))
        .collect())
}
