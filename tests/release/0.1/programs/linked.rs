use stripes as _;

fn main() -> std::process::ExitCode {
    renderer::main()
}
