//! The `pipefuzz` command.

fn main() -> std::process::ExitCode {
    pipefuzz::run_command_line()
}
