//! The `puzzle` command.

#[global_allocator]
static ALLOCATOR: puzzle::Allocator = puzzle::Allocator;

fn main() -> std::process::ExitCode {
    puzzle::command_line()
}
