//! `farm`. The tests that are ignored need `openjd` on the path, or a Slurm cluster that shares
//! this machine's files.

use crate::sandbox::{MOVING, Ran, Sandbox, room_with};

/// Text that would do harm, or come out changed, if anything took it for more than text.
const AWKWARD: &str = "a b'c\"d $(touch harm) `touch harm` $HOME {{Param.X}} %j é\\;*";
const SHRINKING: &str =
    r#"--set 'settings.width={ type = "keyframes", times = [0, 1], values = [32, 8] }'"#;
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
        ("--program ./absent", "absent"),
        ("--denoise --oidn ./absent.so", "absent.so"),
        ("--size 20000x20000 --regions 8", "a merge has at most"),
        (&format!("--frames 1-30 --region 0,0,30,4 {SHRINKING}"), "not inside"),
        (&format!("--frames 1-30 --regions 2 {SHRINKING}"), "animated"),
    ] {
        sandbox.refuses(&format!("farm openjd room.toml -o a.#.exr {flags}"), 1, &[word]);
    }
    sandbox.refuses("farm openjd room.toml -o a.jpg --transparent", 1, &["no alpha"]);
    sandbox.refuses("farm openjd room.toml -o a.jpg --size 65536x1", 1, &["65535"]);
    let some = "farm slurm room.toml -o a.exr --regions 4 --no-submit --sbatch=--array=0-1%2";
    sandbox.refuses(some, 1, &["0-3", "--array=%N"]);
    assert_eq!(sandbox.names(), ["room.toml"]);
}

fn task(sandbox: &Sandbox, number: u32) -> std::process::Command {
    let mut task = sandbox.program("sh", "job/render.sh");
    task.env("SLURM_ARRAY_TASK_ID", number.to_string());
    task
}

/// Runs `command` with an `sbatch` that only prints its arguments, and gives them for each call.
fn submitted(sandbox: &Sandbox, mut command: std::process::Command) -> Vec<String> {
    sandbox.write("mock.sh", "#!/bin/sh\necho \"sbatch $*\" >&2; echo 7\n");
    Ran::of(&mut sandbox.program("install", "-D mock.sh bin/sbatch"), 0);
    command.env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    let said = Ran::of(&mut command, 0).stderr;
    said.lines()
        .filter_map(|line| line.strip_prefix("sbatch --parsable "))
        .map(String::from)
        .collect()
}

#[test]
fn the_tasks_get_their_cpus_and_their_throttle_and_the_merge_is_no_array() {
    let sandbox = Sandbox::new();
    for (flags, tasks, merge) in [
        ("", "--exclusive --array=0-3", ""),
        (
            "--threads 3 --sbatch=--array=0-3%2",
            "--cpus-per-task=3 --array=0-3%2",
            "--cpus-per-task=3 ",
        ),
        ("--sbatch=-a --sbatch=%2 --sbatch=-c4", "-c4 --array=0-3%2", "-c4 "),
    ] {
        let farm = sandbox.command(&format!("farm slurm room.toml -o a.exr --regions 4 {flags}"));
        let expected =
            [format!("{tasks} render.sh"), format!("{merge}--dependency=afterany:7 merge.sh")];
        assert_eq!(submitted(&sandbox, farm), expected);
    }
    sandbox.run("farm slurm room.toml -o a.exr --job-folder job --no-submit");
    let ran = Ran::of(task(&sandbox, 0).env("SLURM_CPUS_ON_NODE", "0"), 2);
    assert!(ran.stderr.contains("--threads"), "{}", ran.stderr);
}

#[test]
fn a_merge_takes_only_the_parts_of_the_latest_submission() {
    let farm = "farm slurm room.toml -o a.#.exr --frames 1-2 --job-folder job --no-submit";
    for flags in ["", "--seed 1", "--samples 9", "--no-learning"] {
        let sandbox = Sandbox::new();
        sandbox.run(farm);
        (0..2).for_each(|number| _ = Ran::of(&mut task(&sandbox, number), 0));
        if flags.is_empty() {
            sandbox.write("room.toml", room_with("more type = 'point_light'"));
            assert!(Ran::of(&mut task(&sandbox, 0), 1).stderr.contains("submit the job again"));
            submitted(&sandbox, sandbox.program("sh", "job/submit.sh"));
        } else {
            sandbox.run(&format!("{farm} {flags}"));
        }
        Ran::of(&mut task(&sandbox, 0), 0);
        let said = Ran::of(&mut sandbox.program("sh", "job/merge.sh"), 1).stderr;
        assert!(said.contains("part.0002.exr is missing"), "{flags}: {said}");
        assert!(sandbox.has("a.1.exr") && !sandbox.has("a.2.exr"));
    }
}

#[test]
fn a_job_that_was_cancelled_can_be_edited_and_submitted_again() {
    let farm = "farm slurm room.toml -o a.exr --job-folder job --no-submit --checkpoint-every 0.02";
    for flags in ["--samples 2 --set key.power=7", "--samples 1"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{farm} --samples 1000000"));
        let mut running = deadline::Process::start(&mut task(&sandbox, 0));
        let checkpoint =
            || std::fs::read(sandbox.path("job/parts/part.exr.checkpoint")).unwrap_or_default();
        let is_ahead = |text: &str| {
            text.contains("\"samples\":")
                && !["0}", "1}"].iter().any(|it| text.contains(&format!("\"samples\":{it}")))
        };
        running.run_until(|| is_ahead(&String::from_utf8_lossy(&checkpoint())));
        running.signal("TERM");
        running.finish();

        sandbox.run(&format!("{farm} {flags}"));
        Ran::of(&mut task(&sandbox, 0), 0);
        Ran::of(&mut sandbox.program("sh", "job/merge.sh"), 0);
        sandbox.run(&format!("render room.toml -o whole.exr {flags}"));
        assert!(sandbox.exr("a.exr").channels == sandbox.exr("whole.exr").channels);
        assert!(sandbox.has("job/parts/part.exr.checkpoint.old"));
    }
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

/// The ids that a submission printed: of the array and of the merge.
fn job_ids(submitted: &Ran) -> [String; 2] {
    let words: Vec<_> = submitted.stdout.split_whitespace().collect();
    [words[1].to_owned(), words[3].to_owned()]
}

fn wait_for_merge(sandbox: &Sandbox, submitted: &Ran) {
    let query = format!("--noheader --jobs {}", job_ids(submitted)[1]);
    deadline::until("the merge has ended", || {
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
    deadline::until("there is a checkpoint", || sandbox.has("job/parts/part.exr.checkpoint"));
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
