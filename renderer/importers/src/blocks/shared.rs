//! What was read from a file, shared for as long as any block has it and the file is unchanged.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::SystemTime;

use crate::files;

/// A file's time of change and length, or `None` if it is not there.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(file: &Path) -> Stamp {
    file.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

/// `path` with its folder canonical. If the file itself is a symlink, that is not followed, since
/// the files that it names are looked for beside the link.
pub(super) fn canonical_path(path: &Path) -> PathBuf {
    let folder = files::folder_of(path).join(".").canonicalize().ok();
    folder.zip(path.file_name()).map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}

pub(super) struct WeakCache<Key, Read>(LazyLock<Mutex<HashMap<Key, Weak<Read>>>>);

impl<Key: Eq + Hash, Read> WeakCache<Key, Read> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Key, Weak<Read>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Read>> {
        self.lock().get(key)?.upgrade()
    }

    pub fn insert(&self, key: Key, read: Read) -> Arc<Read> {
        let (mut all, read) = (self.lock(), Arc::new(read));
        if all.len() == all.capacity() {
            all.retain(|_, read| read.strong_count() > 0);
            // Room for as many again keeps the sweep at amortised constant time.
            let count = all.len();
            all.reserve(count);
        }
        all.insert(key, Arc::downgrade(&read));
        read
    }
}
