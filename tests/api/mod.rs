//! The public Rust API, beyond what its own documentation runs.

mod puzzle;
mod space;

use std::cell::RefCell;

thread_local! {
    static PRINTED: RefCell<String> = RefCell::default();
}

/// Stands in for the standard macro in the programs below, so that what they print can be read.
macro_rules! println {
    ($($argument:tt)*) => {
        super::PRINTED.with_borrow_mut(|printed| *printed += &(format!($($argument)*) + "\n"))
    };
}

#[path = "../../examples/custom_space.rs"]
mod custom_space;
#[path = "../../examples/run_puzzle.rs"]
mod run_puzzle;

fn printed_by<E: std::fmt::Debug>(main: fn() -> Result<(), E>) -> String {
    main().expect("the example succeeds");
    PRINTED.take()
}

#[test]
fn the_example_of_a_puzzle_runs() {
    let expected = "\
reach 2, case 1: 4 jumps, (0,0) (1,2) (2,0) (0,1) (2,2)
reach 2, case 2: 2 jumps, (0,0) (1,2) (3,3)
reach 3, case 1: no way
reach 3, case 2: 3 jumps, (0,0) (1,3) (2,0) (3,3)
";
    assert_eq!(printed_by(run_puzzle::main), expected);
}

#[test]
fn the_example_of_a_space_runs() {
    let printed = printed_by(custom_space::main);
    assert!(printed.starts_with("5 flips\n[2, 4, 1, 5, 3]\n"), "{printed}");
    assert!(printed.ends_with("[1, 2, 3, 4, 5]\n120 stacks, none more than 5 flips away\n"), "{printed}");
}
