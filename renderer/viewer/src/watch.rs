//! Notices files that change by polling, which unlike notifications works on network drives.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
pub struct Watch {
    /// The stamp when the file was last used, and when it was last looked at.
    files: HashMap<PathBuf, (Stamp, Stamp)>,
}

impl Watch {
    /// Watches `paths` and no others, and says whether any of them is new.
    pub fn follow(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> bool {
        let stamps = |path: &PathBuf| {
            self.files.get(path).copied().unwrap_or_else(|| [stamp(path); 2].into())
        };
        let files = paths.into_iter().map(|path| (path.clone(), stamps(&path))).collect();
        let old = std::mem::replace(&mut self.files, files);
        self.files.keys().any(|path| !old.contains_key(path))
    }

    /// The files that have changed. It is empty while any still differs from one poll to the next.
    pub fn changed(&mut self) -> HashSet<PathBuf> {
        let mut is_calm = true;
        for (path, (_, seen)) in &mut self.files {
            let now = stamp(path);
            is_calm &= std::mem::replace(seen, now) == now;
        }
        let changed = self.files.iter_mut().filter(|(_, (used, seen))| is_calm && used != seen);
        changed
            .map(|(path, (used, seen))| {
                *used = *seen;
                path.clone()
            })
            .collect()
    }
}
