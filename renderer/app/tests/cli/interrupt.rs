//! Signals.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::thread::sleep;
use std::time::{Duration, Instant};

use deadline::{PATIENCE, Process};

use crate::sandbox::{RAYMASON, Sandbox};

fn start(sandbox: &Sandbox, arguments: &str) -> Process {
    // Whoever runs the tests may be ignoring SIGHUP, as under `nohup`.
    let mut command = sandbox.program("env", "--default-signal=HUP");
    Process::start(command.arg(RAYMASON).args(shlex::split(arguments).unwrap()))
}

const LONG: &str = "render room.toml --samples 1000000 --checkpoint-every 0.02";

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program("nohup", "");
    let mut child =
        Process::start(command.arg(RAYMASON).args(LONG.split(' ')).args(["-o", "a.exr"]));
    child.run_until(|| sandbox.has("a.exr.checkpoint"));
    child.signal("HUP");
    for _ in 0..3 {
        let before = sandbox.read("a.exr.checkpoint");
        child.run_until(|| sandbox.read("a.exr.checkpoint") != before);
    }
    assert!(child.status().is_none() && !sandbox.has("a.exr"));
}

#[test]
fn the_picture_so_far_goes_beside_a_finished_one_until_it_is_finished_itself() {
    for ending in ["exr", "png", "jpg"] {
        let (sandbox, output, partial) =
            (Sandbox::new(), format!("a.{ending}"), format!("a.partial.{ending}"));
        sandbox.run(&format!("render room.toml -o {output}"));
        let finished = sandbox.read(&output);
        for seed in 1..=2 {
            let mut child = start(&sandbox, &format!("{LONG} -o {output} --seed {seed}"));
            let is_under_way = || {
                sandbox.has(&format!("{output}.checkpoint"))
                    && (seed == 1 || sandbox.has(&format!("{output}.checkpoint.old")))
            };
            // The first look may still be of the earlier render's checkpoint.
            (0..2).for_each(|_| child.run_until(is_under_way));
            child.signal("TERM");
            assert!(String::from_utf8_lossy(&child.finish().stderr).contains(&partial));
            assert!(sandbox.read(&output) == finished && sandbox.has(&partial));
        }
        sandbox.run(&format!("render room.toml -o {output} --seed 3"));
        assert!(sandbox.names().iter().all(|name| !name.contains("partial")));
    }
}

#[test]
fn the_demo_replaces_no_picture_but_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("demo.png", "mine");
    sandbox.run("render room.toml -o demo-2.png");
    let rendered = sandbox.read("demo-2.png");
    for _ in 0..2 {
        let mut child = Process::start_with(&mut sandbox.command("--threads 1"), |command| {
            command.stderr(std::fs::File::create(sandbox.path("log")).unwrap());
        });
        child.run_until(|| sandbox.read("log").contains(&b'%'));
        child.signal("TERM");
        child.finish();
    }
    assert!(sandbox.read("demo.png") == b"mine" && sandbox.read("demo-2.png") == rendered);
    assert_eq!(sandbox.names(), ["demo-2.png", "demo-3.png", "demo.png", "log", "room.toml"]);
}

#[test]
fn a_signal_saves_the_picture_and_a_checkpoint_and_is_then_died_of() {
    for (signal, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let sandbox = Sandbox::new();
        let mut child =
            start(&sandbox, "render room.toml -o a.exr --samples 1000000 --checkpoint-every 0.02");
        child.run_until(|| sandbox.has("a.exr.checkpoint"));
        child.signal(signal);
        let output = child.finish();
        assert_eq!(output.status.signal(), Some(number));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));

        let so_far = sandbox.exr("a.exr");
        assert!(so_far.at("B", 0, 0) > 0.0);
        sandbox.refuses("merge a.exr -o b.exr", 1, &["unfinished"]);
        let samples = so_far.attribute("samples").unwrap().parse::<u32>().unwrap() + 3;
        let ran = sandbox.run(&format!("render room.toml -o a.exr --samples {samples} --resume"));
        assert!(ran.stderr.contains("resuming"));
        sandbox.run(&format!("render room.toml -o whole.exr --samples {samples}"));
        sandbox.assert_same("a.exr", "whole.exr");
    }
}

#[test]
fn a_second_ctrl_c_quits_while_the_first_is_still_saving() {
    // The message that saving has begun goes to a full socket, and so holds the saving up for ever.
    let (_unread, mut stderr) = UnixStream::pair().unwrap();
    stderr.set_nonblocking(true).unwrap();
    while stderr.write(&[0; 1024]).is_ok() {}
    stderr.set_nonblocking(false).unwrap();

    let sandbox = Sandbox::new();
    let render = "render room.toml -o a.exr --samples 1000000 --checkpoint-every 0.02 --quiet";
    let mut child = Process::start_with(&mut sandbox.command(render), |command| {
        command.stderr(OwnedFd::from(stderr));
    });
    child.run_until(|| sandbox.has("a.exr.checkpoint"));
    let mut presses = 0;
    deadline::until("Ctrl-C to quit", || {
        child.signal("INT");
        presses += 1;
        sleep(Duration::from_millis(100));
        child.status().is_some()
    });
    let status = child.finish().status;
    assert!(presses >= 2 && status.signal() == Some(2), "{status} after {presses}");
    assert!(!sandbox.has("a.exr"));
    let ran = sandbox.run("render room.toml -o a.exr --time 0.01 --resume");
    assert!(ran.stderr.contains("resuming"));
}

#[test]
fn a_render_killed_at_any_moment_resumes_to_the_same_bits() {
    const RENDER: &str = "render room.toml -o a.exr --size 48x36 --samples 72 --pass depth,indirect --resume --checkpoint-every 0.002";
    let unbroken = Sandbox::new();
    let began = Instant::now();
    unbroken.run(RENDER);
    let mut length = began.elapsed();

    let (mut kills, mut resumes, mut draws) = (0, 0, 0u64);
    while kills < 20 {
        assert!(began.elapsed() < 5 * PATIENCE, "only {kills} kills came in time");
        let sandbox = Sandbox::new();
        let mut child = start(&sandbox, RENDER);
        // However busy the machine is, half of the kills come after a checkpoint.
        child.run_until(|| kills % 2 == 0 || sandbox.has("a.exr.checkpoint"));
        draws += 1;
        let moment = xxhash_rust::xxh3::xxh3_64(&draws.to_le_bytes()) as f64 / u64::MAX as f64;
        sleep(length.mul_f64(moment));
        child.kill();
        if child.finish().status.success() || sandbox.has("a.exr") {
            length = length.mul_f64(0.8);
            continue;
        }
        kills += 1;
        resumes += u32::from(sandbox.run(RENDER).stderr.contains("resuming"));
        assert!(sandbox.read("a.exr") == unbroken.read("a.exr"), "kill {kills}");
        assert_eq!(sandbox.names(), ["a.exr", "room.toml"]);
    }
    assert!(resumes >= 10);
}
