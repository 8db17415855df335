//! What one `render` command asks for.

use super::output::Output;
use super::sampling::Sampling;
use crate::identity::{Contents, LazyContents};
use scene_core::__private::NamedFiles;
use scene_core::{Result, Snapshot};
use std::path::PathBuf;
use std::time::Duration;

/// When checkpoints are read and written.
#[derive(Clone, Copy)]
pub struct Checkpoints {
    pub interval: Duration,
    pub resume: Resume,
    /// Whether a finished frame leaves one.
    pub keep: bool,
}

/// Whether to go on from a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resume {
    No,
    /// One that does not fit is an error.
    Yes,
    /// One that does not fit is set aside. This is for farm tasks, which run unattended.
    IfPossible,
}

impl Resume {
    pub(super) fn is_wanted(self) -> bool {
        self != Self::No
    }
}

/// Everything that one `render` command asks for.
pub struct Job<'a> {
    pub(super) snapshot: Snapshot,
    /// The files that its blocks read, sorted.
    pub(super) files: Vec<PathBuf>,
    pub(super) inputs: NamedFiles,
    pub(super) contents: LazyContents,
    pub(super) sampling: Sampling,
    pub output: Output,
    pub checkpoints: Option<Checkpoints>,
    pub quiet: bool,
    /// The pixel whose paths are printed before each frame.
    pub debug_pixel: Option<(u32, u32)>,
    /// Called only for a checkpoint that release 0.1 began.
    pub as_first_released: Box<dyn Fn() -> Result<FirstRelease> + 'a>,
}

/// The scene as release 0.1 saw it.
#[derive(Clone, Default)]
pub struct FirstRelease {
    pub contents: Contents,
    /// What it rendered, if it dimmed the lights of a glTF file.
    pub dimmed: Option<Snapshot>,
}
