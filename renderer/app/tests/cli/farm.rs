//! `farm`. The tests that are ignored need `openjd` on the path, or a Slurm cluster that shares
//! this machine's files.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::sandbox::{MOVING, Ran, Sandbox};

/// Text that would do harm, or come out changed, if anything took it for more than text.
const AWKWARD: &str = "a b'c\"d $(touch harm) `touch harm` $HOME {{Param.X}} %j é\\;*";
const SPLIT: &str = "--frames-per-task 2 --regions 2 --sample-ranges 3";

/// A folder and a scene with awkward names, and the arguments that render three frames of it.
fn awkward_shot() -> (Sandbox, String) {
    let sandbox = Sandbox::named(AWKWARD);
    let scene = format!("{AWKWARD}\n.toml");
    sandbox.write(&scene, sandbox.read("room.toml"));
    let arguments = format!(
        "{} {MOVING} --no-learning --pass depth --frames 2-4",
        shlex::try_quote(&scene).unwrap()
    );
    (sandbox, arguments)
}

fn assert_equals_unsplit(sandbox: &Sandbox, arguments: &str) {
    sandbox.run(&format!("render {arguments} -o whole.#.exr"));
    for frame in 2..=4 {
        sandbox
            .exr(&format!("shot.{frame}.exr"))
            .assert_close(&sandbox.exr(&format!("whole.{frame}.exr")));
    }
    assert!(!sandbox.has("harm") && !sandbox.has("job/harm"));
}

#[test]
fn slurms_scripts_run_under_a_plain_shell() {
    let (sandbox, arguments) = awkward_shot();
    let ran = sandbox
        .run(&format!("farm slurm {arguments} {SPLIT} -o shot.#.exr --job-folder job --no-submit"));
    assert!(ran.stderr.contains("12 tasks"));
    for task in 0..12 {
        Ran::of(&mut sandbox.program("sh", "job/merge.sh"), 1);
        assert!(String::from_utf8_lossy(&sandbox.read("job/merge.log")).contains("is missing"));
        Ran::of(
            sandbox.program("sh", "job/render.sh").env("SLURM_ARRAY_TASK_ID", task.to_string()),
            0,
        );
    }
    Ran::of(&mut sandbox.program("sh", "job/merge.sh"), 0);
    assert_equals_unsplit(&sandbox, &arguments);
}

#[test]
fn a_job_that_could_not_work_is_not_written() {
    let sandbox = Sandbox::new();
    for (flags, word) in [
        ("--regions 25", "24 rows"),
        ("--sample-ranges 9", "8 samples"),
        ("--region 30,0,4,4", "not inside"),
        ("--frames 1-2000", "--frames-per-task"),
        ("--set key.powr=1", "power"),
        ("--pass depht", "depht"),
    ] {
        sandbox.refuses(&format!("farm openjd room.toml -o a.#.exr {flags}"), 1, &[word]);
    }
    assert_eq!(sandbox.names(), ["room.toml"]);
}

#[test]
#[ignore = "needs openjd-cli"]
fn openjd_checks_and_runs_the_template() {
    let (sandbox, arguments) = awkward_shot();
    sandbox.run(&format!("farm openjd {arguments} {SPLIT} -o shot.#.exr --job-folder job"));
    Ran::of(&mut sandbox.program("openjd", "check job/template.json"), 0);
    Ran::of(
        &mut sandbox.program("openjd", "run job/template.json --step Merge --run-dependencies"),
        0,
    );
    assert_equals_unsplit(&sandbox, &arguments);

    sandbox.run("farm openjd room.toml -o still.png");
    Ran::of(&mut sandbox.program("openjd", "run still.png.farm/template.json"), 0);
    assert_eq!(sandbox.rgb8("still.png").dimensions(), (32, 24));
}

#[track_caller]
fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        sleep(Duration::from_millis(100));
    }
}

/// The ids that a submission printed: of the array and of the merge.
fn job_ids(submitted: &Ran) -> [String; 2] {
    let words: Vec<_> = submitted.stdout.split_whitespace().collect();
    [words[1].to_owned(), words[3].to_owned()]
}

fn wait_for_merge(sandbox: &Sandbox, submitted: &Ran) {
    let query = format!("--noheader --jobs {}", job_ids(submitted)[1]);
    wait_until("the merge has ended", || {
        Ran::of(&mut sandbox.program("squeue", &query), 0).stdout.is_empty()
    });
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_runs_the_array_and_then_the_merge() {
    let (sandbox, arguments) = awkward_shot();
    let flags = "--frames-per-task 2 --sample-ranges 2 --threads 1 --sbatch --time=5";
    wait_for_merge(
        &sandbox,
        &sandbox.run(&format!("farm slurm {arguments} {flags} -o shot.#.exr --job-folder job")),
    );
    assert_equals_unsplit(&sandbox, &arguments);
    assert!(sandbox.has("job/render-3.log"));
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_ends_the_merge_of_a_killed_task_which_resumes_when_submitted_again() {
    let sandbox = Sandbox::new();
    let first = sandbox.run(
        "farm slurm room.toml -o a.exr --job-folder job --samples 1000000 --checkpoint-every 0.05",
    );
    wait_until("there is a checkpoint", || sandbox.has("job/parts/part.exr.checkpoint"));
    Ran::of(&mut sandbox.program("scancel", &job_ids(&first)[0]), 0);
    wait_for_merge(&sandbox, &first);
    let log = |name| String::from_utf8(sandbox.read(name)).unwrap();
    assert!(log("job/merge.log").contains("part.exr is unfinished"), "{}", log("job/merge.log"));
    assert!(!sandbox.has("a.exr"));

    let samples =
        sandbox.exr("job/parts/part.exr").attribute("samples").unwrap().parse::<u32>().unwrap() + 9;
    wait_for_merge(
        &sandbox,
        &sandbox
            .run(&format!("farm slurm room.toml -o a.exr --job-folder job --samples {samples}")),
    );
    assert!(log("job/render-0.log").contains("resuming"));
    sandbox.run(&format!("render room.toml -o whole.exr --samples {samples}"));
    assert_eq!(sandbox.exr("a.exr").channels, sandbox.exr("whole.exr").channels);
}
