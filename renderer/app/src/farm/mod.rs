//! A render as a job for a scheduler: tasks that each write parts, and one merge after them.

pub mod openjd;
pub mod slurm;
mod split;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::PathBuf;

use scene_core::{Error, Result};

pub use split::{Split, span_text};

use crate::atomic;
use crate::console::counted;

/// `--name=value`, which is one word whatever the value looks like.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

/// A job, whatever the scheduler. Commands are lists of words, never text for a shell.
pub struct Plan {
    /// Absolute.
    pub folder: PathBuf,
    /// The command of every task, without the flags of its share and without its output.
    pub render: Vec<OsString>,
    /// The command of the merge, without the parts.
    pub merge: Vec<OsString>,
    pub split: Split,
}

impl Plan {
    pub fn describe(&self) -> String {
        format!(
            "{} and a merge to {}",
            counted(self.split.task_count(), "task"),
            self.folder.display()
        )
    }

    fn parts_folder(&self) -> PathBuf {
        self.folder.join("parts")
    }

    fn whole_merge(&self) -> Vec<OsString> {
        let parts = self.split.parts().map(|part| self.parts_folder().join(part.file_name).into());
        self.merge.iter().cloned().chain(parts).collect()
    }

    /// Writes a file of the job. Parts from an earlier submission stay, so that tasks resume.
    fn write(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let parts = self.parts_folder();
        std::fs::create_dir_all(&parts)
            .map_err(|cause| Error::io("cannot make", &parts, &cause))?;
        let path = self.folder.join(name);
        atomic::write(&path, |file| file.write_all(content))?;
        Ok(path)
    }
}
