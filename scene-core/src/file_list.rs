//! The files behind a block or a scene.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::config::{Param, Value};

/// Files in a fixed order, each once. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct FileList {
    /// Those whose content was used.
    pub read: Arc<[PathBuf]>,
    /// Those that a parameter names but that were not read, as in an unused block. They may name
    /// further files.
    pub unread: Arc<[PathBuf]>,
}

impl FileList {
    /// A path in both lists counts as read.
    pub fn new<'a>(
        read: impl IntoIterator<Item = &'a PathBuf>,
        unread: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Self {
        let mut seen = HashSet::new();
        let read = read.into_iter().filter(|&path| seen.insert(path)).cloned().collect();
        Self {
            read,
            unread: unread.into_iter().filter(|&path| seen.insert(path)).cloned().collect(),
        }
    }

    /// All the files of `lists`. A list that many blocks share is gone through once.
    pub fn union<'a>(lists: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut seen = HashSet::new();
        let is_new = |list: &&Self| seen.insert((list.read.as_ptr(), list.unread.as_ptr()));
        let lists: Vec<_> = lists.into_iter().filter(is_new).collect();
        Self::new(lists.iter().flat_map(|it| &*it.read), lists.iter().flat_map(|it| &*it.unread))
    }

    /// The paths among `leaves`, as unread.
    pub(crate) fn named_by<'a>(leaves: impl Iterator<Item = (&'a Param, &'a Value)>) -> Self {
        Self::new([], &paths_in(leaves))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.read.is_empty() && self.unread.is_empty()
    }
}

pub(crate) fn paths_in<'a>(leaves: impl Iterator<Item = (&'a Param, &'a Value)>) -> Vec<PathBuf> {
    let path = |(_, value): (_, &Value)| match value {
        Value::Path(path) if !path.as_os_str().is_empty() => Some(path.to_path_buf()),
        _ => None,
    };
    leaves.filter_map(path).collect()
}
