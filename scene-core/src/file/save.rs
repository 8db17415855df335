//! Saves a scene, or gives the text of a part of it.

use std::path::{Path, PathBuf};

use super::write::Writer;
use crate::block::BlockId;
use crate::disk::Destination;
use crate::error::{Error, ErrorKind, Result};
use crate::file_list::FileList;
use crate::graph::Scene;

impl Scene {
    /// Writes a scene file, whole or not at all. Big arrays go in `meshes-HASH.bin` beside it.
    ///
    /// What was included becomes part of the file. The same scene always gives the same text. It
    /// may replace the file that it was loaded from, but no other that it names.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let is_other = |file: &&PathBuf| self.sources.first().is_none_or(|own| !is_same(own, file));
        let input_files =
            FileList::new(self.input_files.read.iter().filter(is_other), &*self.input_files.unread);
        self.with_registry(FileList::union([&input_files, &self.files_of_blocks()]))
            .check_spared([path])?;
        let text = self.text_for_file(path, |writer| writer.document(&[]))?;
        Destination::new(path).write_all(text.as_bytes())
    }

    /// The tables of some `blocks`, for the end of the scene file at `path`, whose labels
    /// go up to `@labels_taken`. Their big arrays are written beside that file.
    #[doc(hidden)]
    pub fn appendix(&self, blocks: &[BlockId], path: &Path, labels_taken: usize) -> Result<String> {
        self.text_for_file(path, |writer| writer.appendix(blocks, labels_taken))
    }

    /// What `write` gives, once the arrays that it refers to are on disk.
    fn text_for_file(
        &self,
        path: &Path,
        write: impl FnOnce(&mut Writer) -> Result<String>,
    ) -> Result<String> {
        let folder_of = |file: &Path| real(&Path::new(".").join(file.parent().unwrap_or(file)));
        // Through a link into another folder, the file can be opened from either.
        let target = path.read_link().map(|link| real(&folder_of(path).join(link)));
        let mut folders = vec![folder_of(path)];
        folders.extend(target.iter().map(|file| folder_of(file)));
        folders.dedup();
        let only_folder = (folders.len() == 1).then_some(&*folders[0]);
        let path_text = |path: &Path| text_for(path, only_folder);
        let mut writer = Writer::new(self, &path_text);
        let text = write(&mut writer)?;
        Destination::new(path).check()?;
        for arrays in folders.iter().filter_map(|it| Some(it.join(writer.arrays.file_name()?))) {
            Destination::new(&arrays).companion_of(path).write(|out| writer.arrays.write(out))?;
        }
        Ok(text)
    }

    /// A parameter's value as it would stand in a scene file in `folder`, unnamed blocks inline.
    ///
    /// A big array is refused, and so is an unnamed block that is shared or deeply nested.
    pub fn text_of(&self, id: BlockId, path: &str, folder: &Path) -> Result<String> {
        let path_text = |path: &Path| text_for(path, Some(folder));
        let mut writer = Writer::new(self, &path_text);
        let text = writer.value(&self.param(id, path)?, &self.get(id, path)?, 0)?;
        if writer.is_self_contained() {
            return Ok(text);
        }
        Err(Error::new(
            ErrorKind::Unsupported,
            "cannot be written by itself, only with the whole scene",
        )
        .with_param(path))
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    std::path::absolute(one).ok() == std::path::absolute(other).ok()
}

/// With links followed, as `..` leads out of the real folder and not out of a link to it.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// Relative to `folder`, or else absolute.
fn text_for(path: &Path, folder: Option<&Path>) -> Result<String> {
    let file: PathBuf = match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(&Path::new(".").join(parent)).join(name),
        _ => real(path),
    };
    let relative =
        folder.and_then(|folder| pathdiff::diff_paths(&file, real(folder))).unwrap_or(file);
    let text = relative.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    text.filter(|text| !text.contains('\\')).ok_or_else(|| {
        Error::invalid(format!(
            "{} cannot be saved: a path must be UTF-8 with no backslash in a name",
            path.display()
        ))
    })
}
