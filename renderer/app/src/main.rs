//! The `raymason` command.

fn main() -> std::process::ExitCode {
    renderer::main()
}
