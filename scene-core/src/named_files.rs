//! The rule that no output replaces a file that its scene names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::block::Registry;
use crate::error::{Error, Result};
use crate::file_list::FileList;
use crate::udim;

/// Gives the files that a file names in turn, if it is of a format that the submitting crate reads.
pub struct FileLister(pub fn(&Path, &Registry) -> Option<FileList>);

inventory::collect!(FileLister);

/// Every file that a scene names, used or not, through any depth of files that name others.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub(crate) list: FileList,
    pub(crate) registry: Registry,
}

impl NamedFiles {
    /// Those that are known without opening any more.
    pub fn list(&self) -> &FileList {
        &self.list
    }

    /// Refuses `outputs` that would replace one of the files.
    ///
    /// A model that nothing uses is opened for this, but only if an output is there already.
    pub fn check_spared(&self, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let at_risk: HashSet<PathBuf> =
            outputs.into_iter().flat_map(std::fs::canonicalize).collect();
        if at_risk.is_empty() {
            return Ok(());
        }
        let (mut seen, mut pending) = (HashSet::new(), vec![self.list.clone()]);
        while let Some(FileList { read, unread }) = pending.pop() {
            let unread: Vec<_> = unread.iter().flat_map(|path| udim::files(path)).collect();
            for (index, path) in read.iter().chain(&unread).enumerate() {
                let Ok(real) = path.canonicalize() else { continue };
                if at_risk.contains(&real) {
                    return Err(is_an_input(path));
                }
                if seen.insert(real) && index >= read.len() {
                    let listers = inventory::iter::<FileLister>();
                    pending.extend(listers.filter_map(|lister| lister.0(path, &self.registry)));
                }
            }
        }
        Ok(())
    }
}

/// Just these files.
impl From<&[PathBuf]> for NamedFiles {
    fn from(paths: &[PathBuf]) -> Self {
        Self { list: FileList::new(paths, []), registry: Registry::new() }
    }
}

fn is_an_input(path: &Path) -> Error {
    Error::invalid(format!("cannot write {}: it is an input", path.display()))
        .with_help("choose another name for the output")
}
