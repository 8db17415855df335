//! The command line. Its declarations also give the help, the man pages and the completions.

mod arguments;
mod check;
mod context;
mod convert;
mod demo;
mod diff;
mod farm;
mod graph;
mod info;
mod kit;
mod manual;
mod merge;
mod outcome;
mod output;
mod render;
mod scene;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;
use std::panic;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use scene_core::Error;

use crate::{console, out_of_memory, signals};
pub use context::set_program;
use context::{Context, GlobalArgs};
use outcome::{Failure, Outcome};

/// A path tracer whose every part is a plain Rust struct.
///
/// With no command, it renders the built-in demo to demo.png.
#[derive(Parser)]
#[command(name = "raymason", version, after_long_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    global: GlobalArgs,
}

const EXIT_STATUSES: &str =
    "Exit status: 0, 1 for bad input or a failed render, 2 for bad usage, 130 after Ctrl-C.";

#[derive(Subcommand)]
enum Command {
    /// Render a scene file or a model to a picture.
    Render(render::Args),
    /// Report every error and warning in a file, without rendering.
    Check(check::Args),
    /// List the block types, or show the parameters of one.
    Info(info::Args),
    /// Turn any file that can be rendered into a scene file.
    Convert(convert::Args),
    /// Print a scene's blocks and their connections, for Graphviz.
    Graph(graph::Args),
    #[command(flatten)]
    Kit(kit::Command),
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    View(view::Command),
    /// Split a render into a job for Slurm or Open Job Description.
    #[command(subcommand)]
    Farm(farm::Command),
    /// Join the parts of a split render.
    Merge(merge::Args),
    /// Print how two pictures differ.
    Diff(diff::Args),
    /// Print the completion script for a shell.
    Completions(manual::CompletionsArgs),
    /// Print the man page, or write those of all commands to a folder.
    Man(manual::ManArgs),
}

/// Runs a command line, whose first word is the program, and gives the exit status.
pub fn main(words: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words = words.into_iter().map(Into::into).collect();
    console::quieten_panics();
    signals::survive_file_size_limit();
    out_of_memory::watch();
    let outcome = panic::catch_unwind(|| run(words))
        .unwrap_or_else(|panic| Err(Error::from_panic(&*panic).into()));
    let status = match outcome {
        Ok(()) => 0,
        Err(Failure::Input(error)) => {
            console::report(error);
            1
        }
        Err(Failure::Usage(message)) => {
            console::note(format_args!("error: {message}\n\nFor more information, try '--help'."));
            2
        }
    };
    if signals::is_stopping() { signals::die() } else { status }
}

fn run(words: Vec<OsString>) -> Outcome {
    let matches = Cli::command().get_matches_from(words);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|usage| usage.exit());
    let context = Context::new(cli.global)?;
    match cli.command {
        None => demo::run(&context),
        Some(Command::Render(args)) => args.run(&context),
        Some(Command::Check(args)) => Ok(args.run(&context)?),
        Some(Command::Info(args)) => Ok(args.run(&context)?),
        Some(Command::Convert(args)) => args.run(&context),
        Some(Command::Graph(args)) => Ok(args.run(&context)?),
        Some(Command::Kit(command)) => Ok(command.run(&context)?),
        #[cfg(feature = "viewer")]
        Some(Command::View(command)) => Ok(command.run(&context)?),
        Some(Command::Farm(command)) => command.run(&context, &matches),
        Some(Command::Merge(args)) => args.run(),
        Some(Command::Diff(args)) => Ok(args.run()?),
        Some(Command::Completions(args)) => Ok(args.run(Cli::command())?),
        Some(Command::Man(args)) => Ok(args.run(Cli::command())?),
    }?;
    textures::take_warnings().iter().for_each(console::warn);
    match console::warnings() {
        count @ 1.. if context.denies_warnings() => {
            let warnings = console::counted(count, "warning");
            Err(Error::invalid(format!("{warnings}, and --deny-warnings allows none")).into())
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use scene_core::prelude::*;

    use super::*;

    /// A block with a fault.
    #[derive(Configurable)]
    #[block(name = "brittle", role = Shader<Color>)]
    struct Brittle {}

    impl Shader<Color> for Brittle {
        fn eval(&self, _: &State) -> ShadeResult<Color> {
            panic!("it snapped")
        }
    }

    #[test]
    fn the_declarations_are_consistent() {
        Cli::command().debug_assert();
    }

    /// The test runs itself again as a program that has linked a block of its own.
    #[test]
    fn a_blocks_panic_is_an_error_that_names_it() {
        const IS_PROGRAM: &str = "RAYMASON_TEST_IS_PROGRAM";
        if std::env::var_os(IS_PROGRAM).is_some() {
            let words = r#"raymason render room.toml -o a.exr --set paint.color={type="brittle"}"#;
            return assert_eq!(main(words.split(' ')), 1);
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("room.toml"), include_str!("../../tests/cli/room.toml"))
            .unwrap();
        let mut program = std::process::Command::new(std::env::current_exe().unwrap());
        program.args(["--nocapture", "a_blocks_panic"]).env(IS_PROGRAM, "1").current_dir(&folder);
        let run = deadline::output(&mut program);
        let said = String::from_utf8(run.stderr).unwrap();
        assert!(run.status.success() && said.starts_with("error: "), "{said}");
        assert!(
            said.contains("brittle") && said.contains("it snapped") && said.contains(file!()),
            "{said}"
        );
        assert!(!said.contains("panicked at") && !folder.path().join("a.exr").exists());
    }
}
