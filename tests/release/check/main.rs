//! What each release documented still works. The README beside this folder has the rules.

mod catalogue;
mod programs;

use std::path::{Path, PathBuf};
use std::process::Command;

/// The `raymason` command with the block types of 0.1 linked in.
const LINKED: &str = env!("CARGO_BIN_EXE_released-linked");

const RELEASES: [&str; 2] = ["0.1", "0.2"];

fn frozen(release: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(release).join(name)
}

/// What a program prints. It must succeed with no warning.
#[track_caller]
fn run(command: &mut Command) -> String {
    let output = deadline::output(command.env_remove("RAYMASON_PLUGIN_PATH"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning"), "{command:?}: {said}");
    String::from_utf8(output.stdout).unwrap()
}
