//! Waiting, for tests. Each wait fails after a while, so that a hang is a failure with a name.

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Far longer than anything takes on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until `condition` holds.
#[track_caller]
pub fn until(what: &str, condition: impl FnMut() -> bool) {
    assert!(holds_within(PATIENCE, condition), "waited {PATIENCE:?} for {what}");
}

fn holds_within(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > patience {
            return false;
        }
        sleep((start.elapsed() / 20).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
    true
}

/// Runs `command` to its end.
#[track_caller]
pub fn output(command: &mut Command) -> Output {
    Process::start(command).finish()
}

/// A running program. It is killed if the test ends first.
pub struct Process {
    child: Child,
    description: String,
    patience: Duration,
    streams: [Receiver<Vec<u8>>; 2],
}

impl Process {
    /// Starts `command` with no input, and keeps what it prints.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        Self::start_with(command, |_| ())
    }

    /// As [`start`](Self::start). `redirect` may send a stream elsewhere.
    #[track_caller]
    pub fn start_with(command: &mut Command, redirect: impl FnOnce(&mut Command)) -> Self {
        redirect(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let description = format!("{command:?}");
        let mut child = command.spawn().unwrap_or_else(|cause| panic!("{description}: {cause}"));
        let streams = [drain(child.stdout.take()), drain(child.stderr.take())];
        Self { child, description, patience: PATIENCE, streams }
    }

    /// Allows it longer, as for a build.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Sends the signal that `kill -s` knows by this name.
    #[track_caller]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(output(Command::new("sh").args(["-c", &kill])).status.success());
    }

    /// Kills it at once.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
    }

    /// How it ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    /// Waits until `condition` holds or the program has ended.
    #[track_caller]
    pub fn run_until(&mut self, mut condition: impl FnMut() -> bool) {
        let patience = self.patience;
        let is_in_time = holds_within(patience, || condition() || self.status().is_some());
        assert!(is_in_time, "waited {patience:?} for {}", self.description);
    }

    /// Waits for its end.
    #[track_caller]
    pub fn finish(mut self) -> Output {
        self.run_until(|| false);
        let [stdout, stderr] =
            self.streams.each_ref().map(|all| all.recv_timeout(PATIENCE).unwrap());
        Output { status: self.status().unwrap(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        holds_within(PATIENCE, || !matches!(self.child.try_wait(), Ok(None)));
    }
}

/// Reads a stream to its end on another thread, since a full pipe would hold the program up.
fn drain(stream: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = stream.map(|mut stream| stream.read_to_end(&mut bytes));
        _ = sender.send(bytes);
    });
    receiver
}
