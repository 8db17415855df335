//! A render as a job for a scheduler: tasks that each write parts, and one merge after them.

mod folder;
pub mod openjd;
pub mod slurm;
mod split;
mod ticket;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

pub use folder::renew;
pub use split::{Split, span_text};
pub use ticket::Ticket;

use crate::console::counted;
use crate::frames::Frames;

/// `--name=value`, which is one word whatever the value looks like.
pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [format!("--{name}=").as_ref(), value.as_ref()].into_iter().collect()
}

/// A job, whatever the scheduler. Commands are lists of words, never text for a shell.
pub struct Plan {
    /// The job's folder, as an absolute path.
    pub folder: PathBuf,
    /// The command of every task, without its own frames, region, samples and output.
    pub render: Vec<OsString>,
    /// The command of the merge, without the parts.
    pub merge: Vec<OsString>,
    /// The command that renews the ticket.
    pub renew: Vec<OsString>,
    pub split: Split,
    pub frames: Frames,
    pub first_output: PathBuf,
    /// See [`Ticket::id`].
    pub id: String,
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

    fn ticket_path(&self) -> PathBuf {
        self.folder.join(ticket::NAME)
    }

    /// Every picture that a task writes.
    pub fn part_files(&self) -> impl Iterator<Item = PathBuf> {
        self.split.parts().flat_map(move |part| {
            let pattern = self.parts_folder().join(part.file_name);
            self.frames.numbers().map(move |frame| self.frames.path(&pattern, frame))
        })
    }

    fn whole_render(&self) -> Vec<OsString> {
        self.render.iter().cloned().chain([flag("job", self.ticket_path())]).collect()
    }

    fn whole_merge(&self) -> Vec<OsString> {
        let parts = self.split.parts().map(|part| self.parts_folder().join(part.file_name).into());
        self.merge.iter().cloned().chain([flag("job", self.ticket_path())]).chain(parts).collect()
    }
}
