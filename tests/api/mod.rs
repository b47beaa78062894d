//! The public Rust API, beyond what its own documentation runs.

mod puzzle;
mod space;

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

/// What a program of `examples/` prints. A plain `cargo test` builds them next to the binary.
fn example(name: &str) -> String {
    let path = Path::new(env!("CARGO_BIN_EXE_puzzle")).with_file_name("examples").join(format!("{name}{EXE_SUFFIX}"));
    let output = Command::new(path).output().expect("the examples are built: run `cargo build --examples`");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).expect("UTF-8")
}

#[test]
fn the_example_of_a_puzzle_runs() {
    let expected = "\
reach 2, case 1: 4 jumps, (0,0) (1,2) (2,0) (0,1) (2,2)
reach 2, case 2: 2 jumps, (0,0) (1,2) (3,3)
reach 3, case 1: no way
reach 3, case 2: 3 jumps, (0,0) (1,3) (2,0) (3,3)
";
    assert_eq!(example("run_puzzle"), expected);
}

#[test]
fn the_example_of_a_space_runs() {
    let printed = example("custom_space");
    assert!(printed.starts_with("5 flips\n[2, 4, 1, 5, 3]\n"), "{printed}");
    assert!(printed.ends_with("[1, 2, 3, 4, 5]\n120 stacks, none more than 5 flips away\n"), "{printed}");
}
