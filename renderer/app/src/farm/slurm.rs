//! A job for Slurm: an array of render tasks, and a merge that depends on it.
//!
//! A user's text appears only as quoted words of a command. None is put in an `#SBATCH` line,
//! where Slurm has quoting and patterns of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use scene_core::{Error, ErrorKind, Result};

use super::{Plan, flag};

const RENDER: &str = "#!/bin/sh
# One task of a Raymason render. Run again, it goes on from its checkpoint.
#SBATCH --job-name=raymason-render
#SBATCH --open-mode=append
#SBATCH --requeue
";
const MERGE: &str = "#!/bin/sh
# Joins the parts of a Raymason render, or names those that are missing.
#SBATCH --job-name=raymason-merge
";
const SUBMIT: &str = r#"#!/bin/sh
# Submits a Raymason render and prints the ids of its two jobs. Arguments go to sbatch.
# Run it again after a failure: finished parts are skipped, and the others resume.
set -eu
cd -- "$(dirname -- "$0")"
"#;
// After `afterok`, one failed task would leave the merge waiting for ever.
const SUBMIT_MERGE: &str = r#"render=${render%%;*}
echo "render $render"
merge=$(sbatch --parsable "$@" --dependency="afterany:$render" merge.sh)
echo "merge ${merge%%;*}"
"#;

/// Writes the job's scripts, and returns the one that submits it.
pub fn write(plan: &Plan, sbatch_options: &[OsString]) -> Result<PathBuf> {
    let mut render = Script::new(RENDER);
    render.log_to(&plan.folder, "render-%a.log", ">>")?;
    render.text("case \"$SLURM_ARRAY_TASK_ID\" in\n");
    let tasks =
        plan.split.frames().flat_map(|frames| plan.split.parts().map(move |part| (frames, part)));
    for (index, (frames, part)) in tasks.enumerate() {
        let share =
            [("frames", frames), ("region", part.region), ("sample-range", part.sample_range)];
        let mut words: Vec<_> =
            share.into_iter().filter_map(|(name, value)| Some(flag(name, value?))).collect();
        words.push(flag("output", plan.parts_folder().join(&part.file_name)));
        render.text(&format!("{index}) set --")).words(&words)?.text(" ;;\n");
    }
    render
        .text("*) echo 'no such task' >&2; exit 2 ;;\nesac\nexec")
        .words(&plan.render)?
        .text(" \"$@\"\n");
    plan.write("render.sh", &render.0)?;

    let mut merge = Script::new(MERGE);
    merge
        .log_to(&plan.folder, "merge.log", ">")?
        .text("exec")
        .words(&plan.whole_merge())?
        .text("\n");
    plan.write("merge.sh", &merge.0)?;

    let last = plan.split.task_count() - 1;
    let mut submit = Script::new(SUBMIT);
    submit.text("set --").words(sbatch_options)?.text(" \"$@\"\n");
    submit
        .text(&format!("render=$(sbatch --parsable \"$@\" --array=0-{last} render.sh)\n"))
        .text(SUBMIT_MERGE);
    plan.write("submit.sh", &submit.0)
}

/// Runs the script that [`write()`] returned, and returns the lines with the jobs' ids.
#[expect(clippy::disallowed_methods, reason = "sbatch has a timeout of its own")]
pub fn submit(script: &Path) -> Result<String> {
    let run = Command::new("sh").arg(script).stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    let run = run.map_err(|cause| Error::io("cannot run", script, &cause))?;
    let ids = String::from_utf8_lossy(&run.stdout).into_owned();
    if run.status.success() {
        return Ok(ids);
    }
    let message = match ids.trim() {
        "" => "sbatch did not take the job".to_owned(),
        render => format!("sbatch took the tasks ({render}) but not the merge"),
    };
    let help =
        format!("the job is written; where Slurm is at hand, run {} with sh", script.display());
    Err(Error::new(ErrorKind::Io, message).with_help(help))
}

/// Bytes, because a path need not be text.
struct Script(Vec<u8>);

impl Script {
    fn new(start: &str) -> Self {
        Self(start.into())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend(text.as_bytes());
        self
    }

    /// Slurm takes `%` and `\` in the path of a log's folder for patterns, and then fails the job.
    /// There the script opens its log itself, at the cost of Slurm's own remarks.
    fn log_to(&mut self, folder: &Path, name: &str, redirection: &str) -> Result<&mut Self> {
        if !folder.canonicalize().unwrap_or(folder.into()).to_string_lossy().contains(['%', '\\']) {
            return Ok(self.text(&format!("#SBATCH --output={name}\n")));
        }
        let name = name.replace("%a", "\"$SLURM_ARRAY_TASK_ID\"");
        self.text("#SBATCH --output=/dev/null\nexec ").text(redirection).words(&[folder.into()])?;
        Ok(self.text(&format!("/{name} 2>&1\n")))
    }

    fn words(&mut self, words: &[OsString]) -> Result<&mut Self> {
        for word in words {
            let quoted = shlex::bytes::try_quote(word.as_encoded_bytes());
            self.0.push(b' ');
            self.0.extend(&*quoted.map_err(|cause| Error::invalid(cause.to_string()))?);
        }
        Ok(self)
    }
}
