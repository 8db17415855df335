//! Paths as scene files and users give them.

use std::path::{Path, PathBuf};

/// The folder that the paths in `file` are relative to.
pub fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    std::path::absolute(&folder).unwrap_or(folder)
}

/// A path as it is typed or pasted. File managers put quotes around one that is copied.
pub fn typed_path(text: &str, folder: &Path) -> PathBuf {
    match text.trim().trim_matches('"') {
        "" => PathBuf::new(),
        path => folder.join(path.replace('\\', "/")),
    }
}
