//! The `raymason` command.

#[global_allocator]
static ALLOCATOR: renderer::Allocator = renderer::Allocator;

fn main() -> std::process::ExitCode {
    renderer::main()
}
