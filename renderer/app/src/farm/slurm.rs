//! A job for Slurm: an array of render tasks, and a merge that depends on it.
//!
//! A user's text appears only as quoted words of a command. None is put in an `#SBATCH` line,
//! where Slurm has quoting and patterns of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use scene_core::{Error, ErrorKind, Result};

use super::folder::{self, Script};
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
# Run it again after a failure or an edit: what still holds is kept, and the rest is rendered.
set -eu
cd -- "$(dirname -- "$0")"
"#;
/// Keeps `--array` from the merge, which is a single job. With no count of CPUs a task uses all of
/// a machine's, so it asks for `--exclusive`.
const SUBMIT_JOBS: &str = r#"array= whole_node=--exclusive is_array=
for word do
    shift
    if [ "$is_array" ]; then array=$word is_array=; continue; fi
    case $word in
    --array | -a) is_array=yes; continue ;;
    --array=*) array=${word#*=}; continue ;;
    -a*) array=${word#-a}; continue ;;
    -c* | --cpus-per-task*) whole_node= ;;
    esac
    set -- "$@" "$word"
done
case $array in '' | %*) array=$tasks$array ;; esac
render=$(sbatch --parsable $whole_node "$@" --array="$array" render.sh)
render=${render%%;*}
echo "render $render"
unset SBATCH_ARRAY_INX
# After `afterok`, one failed task would leave the merge waiting for ever.
merge=$(sbatch --parsable "$@" --dependency="afterany:$render" merge.sh)
echo "merge ${merge%%;*}"
"#;
/// Slurm may let a job see CPUs that it was not given.
const GIVEN_THREADS: &str = r#" ${SLURM_CPUS_ON_NODE:+--threads="$SLURM_CPUS_ON_NODE"}"#;
/// Set for a job that has just been written, whose ticket needs no renewing.
const IS_FRESH: &str = "RAYMASON_JOB_IS_FRESH";

/// Writes the job's scripts, and returns the one that submits it.
pub fn write(plan: &Plan, threads: Option<u16>, sbatch_options: &[OsString]) -> Result<PathBuf> {
    let all_tasks = format!("0-{}", plan.split.task_count() - 1);
    check_array(sbatch_options, &all_tasks)?;
    let given_threads = if threads.is_none() { GIVEN_THREADS } else { "" };
    let mut render = Shell::new(RENDER);
    render.log_to(&plan.folder, "render-%a.log", ">>")?;
    render.text("case \"$SLURM_ARRAY_TASK_ID\" in\n");
    let tasks =
        plan.split.frames().flat_map(|frames| plan.split.parts().map(move |part| (frames, part)));
    for (index, (frames, part)) in tasks.enumerate() {
        let own_flags =
            [("frames", frames), ("region", part.region), ("sample-range", part.sample_range)];
        let mut words: Vec<_> =
            own_flags.into_iter().filter_map(|(name, value)| Some(flag(name, value?))).collect();
        words.push(flag("output", plan.parts_folder().join(&part.file_name)));
        render.text(&format!("{index}) set --")).words(&words)?.text(" ;;\n");
    }
    render
        .text("*) echo 'no such task' >&2; exit 2 ;;\nesac\nexec")
        .words(&plan.whole_render())?
        .text(given_threads)
        .text(" \"$@\"\n");

    let mut merge = Shell::new(MERGE);
    merge.log_to(&plan.folder, "merge.log", ">")?;
    merge.text("exec").words(&plan.whole_merge())?.text(given_threads).text("\n");

    let mut submit = Shell::new(SUBMIT);
    submit.text(&format!("[ \"${{{IS_FRESH}:-}}\" ] ||")).words(&plan.renew)?;
    let cpus = threads.map(|count| flag("cpus-per-task", count.to_string()));
    submit.text("\nset --").words(cpus.as_slice())?.words(sbatch_options)?.text(" \"$@\"\n");
    submit.text(&format!("tasks={all_tasks}\n")).text(SUBMIT_JOBS);

    let scripts = [("render.sh", render), ("merge.sh", merge), ("submit.sh", submit)];
    let scripts =
        scripts.map(|(name, shell)| Script { name, mark: "a Raymason render", text: shell.0 });
    let is_log =
        |name: &str| name == "merge.log" || name.starts_with("render-") && name.ends_with(".log");
    folder::write(plan, &scripts, is_log)?;
    Ok(plan.folder.join("submit.sh"))
}

/// Refuses an `--array` that does more than limit how many tasks run at once.
fn check_array(options: &[OsString], all_tasks: &str) -> Result<()> {
    let mut words = options.iter().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = words.next() {
        let array = match word.as_str() {
            "--array" | "-a" => words.next().unwrap_or_default(),
            other => match other.strip_prefix("--array=").or(other.strip_prefix("-a")) {
                Some(array) => array.to_owned(),
                None => continue,
            },
        };
        let tasks = array.split('%').next().unwrap_or_default();
        if !["", all_tasks].contains(&tasks) && format!("{tasks}-0") != all_tasks {
            let message =
                format!("--array={array} does not fit the job, whose tasks are {all_tasks}");
            return Err(Error::invalid(message)
                .with_help("to run N tasks at a time, give --sbatch=--array=%N"));
        }
    }
    Ok(())
}

/// Runs the script that [`write()`] returned, and returns the lines with the jobs' ids.
#[expect(clippy::disallowed_methods, reason = "sbatch has a timeout of its own")]
pub fn submit(script: &Path) -> Result<String> {
    let run = Command::new("sh")
        .arg(script)
        .env(IS_FRESH, "1")
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output();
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

/// A shell script. It is bytes, because a path need not be UTF-8.
struct Shell(Vec<u8>);

impl Shell {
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
