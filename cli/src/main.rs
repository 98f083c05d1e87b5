//! The `plagbench` program.

fn main() -> std::process::ExitCode {
    plagbench::cmd::main(std::env::args_os())
}
