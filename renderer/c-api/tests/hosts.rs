//! Programs in C use the library that Cargo built for this test.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

const RELEASED: &str = "../../tests/release/0.1/c";
/// The current headers, and those of each release, which programs were built with.
const HEADERS: [&str; 3] = ["include", RELEASED, "../../tests/release/0.2/c"];

#[track_caller]
fn run(command: &mut Command) -> String {
    // Cargo's search path may lead to the library of an earlier `cargo build`.
    let output = deadline::output(command.env_remove("LD_LIBRARY_PATH"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compile(source: &str, headers: &str, flags: &[&str], folder: &Path) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let (libraries, built) =
        (test.parent().unwrap(), folder.join(Path::new(source).file_stem().unwrap()));
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-I", headers, source, "-o"]);
    compiler.arg(&built).arg("-L").arg(libraries).args(flags);
    run(compiler.arg(format!("-Wl,-rpath,{}", libraries.display())));
    built
}

#[test]
fn a_point_light_shines_on_a_mixer_of_three() {
    for (sources, headers) in
        [("../../examples/c", "include"), (RELEASED, "include"), (RELEASED, RELEASED)]
    {
        let folder = tempfile::tempdir().unwrap();
        let host = compile(&format!("{sources}/host.c"), headers, &["-lraymason"], folder.path());
        // 4000 W from 10 m make a white matte surface 10 / pi^2 bright.
        assert_eq!(run(&mut Command::new(host)), "0.51 0.30 0.20\n");
    }
}

#[test]
fn every_call_works_and_refuses_misuse() {
    for headers in HEADERS {
        let folder = tempfile::tempdir().unwrap();
        let build = |source, flags: &[&str]| compile(source, headers, flags, folder.path());
        let plugin = build("../../tests/suite/plugins/every_kind.c", &["-shared", "-fPIC"]);
        let mut host = Command::new(build("tests/calls.c", &["-lraymason"]));
        run(host.arg(plugin).arg(folder.path().join("saved.toml")));
    }
}

#[test]
fn the_parts_of_a_plugins_parameters_are_set_and_read() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = std::env::current_exe().unwrap().with_file_name("libstack_plugin.so");
    run(Command::new(compile("tests/parts.c", "include", &["-lraymason"], folder.path()))
        .arg(plugin));
}

#[test]
fn passes_reach_the_host_and_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("shot.exr");
    run(Command::new(compile("tests/passes.c", "include", &["-lraymason"], folder.path()))
        .arg(&output));
    let channel = b"light_sky.R\0";
    assert!(std::fs::read(output).unwrap().windows(channel.len()).any(|bytes| bytes == channel));
}
