//! The `puzzle` command.

fn main() -> std::process::ExitCode {
    puzzle::command_line()
}
