//! Saving that changes only the values that were edited, and never what somebody else wrote.
//!
//! Each save starts from the texts as they were opened and makes the steps that stand. So an edit
//! that was undone leaves no trace, even if it had been saved.

mod locate;
mod patch;
mod splice;
mod syntax;

use std::fs;
use std::path::{Path, PathBuf};

use patch::Patch;
use scene_core::__private::{Destination, vacant_path};
use scene_core::{Error, ErrorKind, Result};

use crate::document::Document;

/// The scene files of a document. An imported model has none until it is saved.
pub struct Files(Vec<File>);

struct File {
    path: PathBuf,
    /// `None` for the file made from a model, which is written anew each time.
    opened: Option<String>,
    /// What was last read or written.
    known: String,
    is_saved_here: bool,
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|cause| Error::io("cannot read", path, &cause))
}

impl File {
    fn is_unchanged(&self) -> bool {
        read(&self.path).is_ok_and(|text| text == self.known)
    }
}

impl Files {
    pub fn of(document: &Document) -> Result<Self> {
        let is_text = |path: &&PathBuf| path.extension().is_none_or(|extension| extension != "bin");
        let files = document.scene().sources().iter().filter(is_text).map(|path| {
            read(path).map(|text| File {
                path: path.clone(),
                opened: Some(text.clone()),
                known: text,
                is_saved_here: false,
            })
        });
        files.collect::<Result<_>>().map(Self)
    }

    /// The scene file, which includes any others.
    pub fn main(&self) -> Option<&Path> {
        self.0.first().map(|file| file.path.as_path())
    }

    /// Whether `path` is one of them, and holds what was last saved here. What was only read may
    /// be newer than the scene, if the file changed while that was loading.
    pub fn is_as_saved(&self, path: &Path) -> bool {
        self.0.iter().any(|file| file.path == path && file.is_saved_here && file.is_unchanged())
    }

    /// Writes the files that the document's edits concern, and gives their paths.
    pub fn save(&mut self, document: &Document) -> Result<Vec<PathBuf>> {
        if let Some(changed) = self.0.iter().find(|file| !file.is_unchanged()) {
            let message =
                format!("{} has changed on disk, so nothing was saved", changed.path.display());
            return Err(Error::new(ErrorKind::Clash, message)
                .with_help("once it has loaded, your edits are made again on top of it"));
        }
        if self.0.iter().all(|file| file.opened.is_none()) {
            return self.export(document);
        }
        let mut changes = Vec::new();
        for file in &mut self.0 {
            let text = Patch::new(document, &file.path, file.opened.clone().unwrap_or_default())
                .finish()?;
            if text != file.known {
                Destination::new(&file.path).check()?;
                changes.push((file, text));
            }
        }
        let write = |(file, text): (&mut File, String)| {
            Destination::new(&file.path).write_all(text.as_bytes())?;
            (file.known, file.is_saved_here) = (text, true);
            Ok(file.path.clone())
        };
        changes.into_iter().map(write).collect()
    }

    fn export(&mut self, document: &Document) -> Result<Vec<PathBuf>> {
        let vacant = || vacant_path(&document.file().with_extension("toml"), |_| false);
        let path = self.main().map_or_else(vacant, Path::to_owned);
        document.scene().save(&path)?;
        self.0 = vec![File {
            known: read(&path)?,
            opened: None,
            path: path.clone(),
            is_saved_here: true,
        }];
        Ok(vec![path])
    }
}
