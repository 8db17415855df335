//! The file in a job's folder that says which submission the folder is now for.
//!
//! Parts stay from one submission to the next, so that tasks resume. Each says which job it is of,
//! and the merge takes only those that agree with the ticket.

use std::collections::BTreeMap;
use std::path::Path;

use scene_core::__private::Destination;
use scene_core::{Error, Result};
use serde::{Deserialize, Serialize};

pub const NAME: &str = "raymason-job.json";

#[derive(Serialize, Deserialize)]
pub struct Ticket {
    /// A hash of the scene, its files and the flags that all tasks share.
    pub id: String,
    /// A hash of how the work is split, which the scripts spell out.
    pub split: String,
    /// A hash of each script as it was written, by its name.
    pub scripts: BTreeMap<String, String>,
}

impl Ticket {
    pub fn read(path: &Path) -> Result<Self> {
        let help = "write the job again with `raymason farm`";
        let bytes = std::fs::read(path)
            .map_err(|cause| Error::io("cannot read", path, &cause).with_help(help))?;
        let damaged =
            |cause| Error::invalid(format!("{} is not a job's ticket: {cause}", path.display()));
        serde_json::from_slice(&bytes).map_err(|cause| damaged(cause).with_help(help))
    }

    pub fn write(&self, destination: Destination) -> Result<()> {
        destination.write(|file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    /// Refuses a task whose job has this `id`, unless that is the ticket's.
    pub fn check_task(&self, id: &str) -> Result<()> {
        if id == self.id {
            return Ok(());
        }
        Err(Error::invalid(
            "the scene, or a file or code that it uses, has changed since the job was submitted",
        )
        .with_help("submit the job again, so that all its frames show the same scene"))
    }
}
