//! `puzzle run`: where the input comes from, and the flags.

use super::COW;
use crate::call::Call;

#[test]
fn the_input_is_a_file_a_dash_or_what_is_piped_in() {
    Call::run(COW).arg("my input.txt").file("my input.txt", "1 8\n").stdin("5 17").stdout("3\n");
    Call::run(COW).arg("-").stdin("1 8 5 17").stdout("3\n4\n");
    Call::run(COW).stdin("1 8").stdout("3\n");
}

#[test]
#[cfg(unix)]
fn the_null_device_runs_the_first_example() {
    Call::run(COW).says(0, "4\n", "note: no input was given, so this is the first example of `main.puzzle`\n");
}

#[test]
fn an_empty_pipe_or_a_dash_runs_no_example() {
    let note = "note: the input holds no case, so there is nothing to solve\n";
    Call::run(COW).stdin("").says(0, "", note);
    Call::run(COW).arg("-").says(0, "", note);
}

#[test]
fn a_puzzle_without_input_takes_no_example_and_reads_nothing() {
    let puzzle = "param n = 1  print n  example with n = 2 => \"2\"";
    Call::run(puzzle).stdout("1\n");
    let note = "note: `main.puzzle` has no `input` statement, so `in.txt` is not read\n";
    Call::run(puzzle).arg("in.txt").file("in.txt", "7").says(0, "1\n", note);
}

#[test]
fn an_example_is_chosen_by_its_number() {
    Call::run(COW).args("--example 2").stdin("1 8").stdout("0\n2\n");
    Call::run(COW).args("--example 3").fails(2, "bad-call").mentions("from 1 to 2");
}

#[test]
fn set_comes_after_the_with_of_an_example() {
    let puzzle = "param a = 1  param b = \"x\"  print \"{a}{b}\"  example with a = 2, b = \"y\" => \"2y\"";
    Call::run(puzzle).args("--set a=-5").stdout("-5x\n");
    Call::run(puzzle).args("--example 1 --set").arg("b=\"z=z\"").stdout("2z=z\n");
}

#[test]
fn a_bad_setting_is_explained() {
    let puzzle = "param size = 1  print size";
    Call::run(puzzle).args("--set sise=2").fails(2, "unknown-name").mentions("`size`");
    Call::run(puzzle).args("--set size='a'").fails(2, "type-mismatch");
    Call::run(puzzle).args("--set size").fails(2, "syntax");
}

#[test]
fn a_strategy_is_taken_where_it_is_accepted() {
    Call::run(COW).args("--example 1 --strategy dijkstra --threads 2").stdout("4\n");
    Call::run(COW).args("--example 1 --strategy dfs").fails(2, "bad-strategy");
    assert_eq!(Call::run(COW).args("--strategy dijksta").output().mentions("similar value exists").status, 2);
}

#[test]
fn stats_go_to_standard_error() {
    let output = Call::run(COW).args("--example 1 --stats --engine reference").output();
    assert_eq!(output.stdout, "4\n");
    let names: Vec<_> = output.stderr.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(names, ["case", "strategy", "space", "states", "moves", "time", "memory"]);
    output.mentions("strategy  bfs: every move costs 1").mentions("space     Reference: ");
}

#[test]
fn no_solution_is_no_failure() {
    Call::run("state x: 0..9 = 0  moves x + 2  goal x == 7  find shortest").stdout("no solution\n");
}

#[test]
fn results_before_a_mistake_stay() {
    assert_eq!(Call::run(COW).stdin("5 17\n1 x\n").fails(2, "input-mismatch").stdout, "4\n");
}

#[test]
fn a_missing_file_is_named() {
    Call::new("run absent.puzzle").fails(2, "unreadable-file").mentions("`absent.puzzle`");
    Call::run(COW).arg("absent.txt").fails(2, "unreadable-file").mentions("`absent.txt`");
}

#[test]
fn a_slip_in_the_call_gets_advice() {
    let call = |arguments| Call::new(arguments).file("farm.puzzle", COW).file("in.txt", "5 17").output();
    call("run farm").mentions("there is a file `farm.puzzle`");
    call("run fram.puzzle").mentions("there is a file `farm.puzzle`");
    call("run in.txt farm.puzzle").mentions("look swapped");
    call("farm.puzzle").mentions("write `puzzle run farm.puzzle`");
}

#[test]
fn a_senseless_flag_is_refused() {
    let flags = ["--timeout 0", "--timeout -1", "--timeout nan", "--max-memory 5X", "--max-memory M", "--threads 0"];
    for flag in flags.into_iter().chain(["--example 0", "--engine turbo", "in.txt --example 1"]) {
        let output = Call::run(COW).args(flag).output();
        assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{flag}");
    }
}

#[test]
fn limits_may_be_as_large_as_one_likes() {
    Call::run(COW).args("--example 1 --timeout 1e300 --max-memory 1e300T --threads 1000000").stdout("4\n");
}

#[test]
#[cfg(all(target_os = "linux", feature = "jit"))]
fn without_executable_memory_the_reference_evaluator_answers() {
    use std::os::unix::process::CommandExt;

    let call = Call::run("state x: 0..=99 = 5  moves x - 1, x + 1, 2 * x  goal x == 17  find shortest");
    let mut command = call.command();
    #[expect(unsafe_code)]
    // SAFETY: the closure makes one system call, which takes no pointer and may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            match libc::prctl(libc::PR_SET_MDWE, libc::PR_MDWE_REFUSE_EXEC_GAIN as usize, 0_usize, 0_usize, 0_usize) {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            }
        });
    }
    let Ok(output) = command.output() else { return eprintln!("not tested: Linux before 6.3 cannot refuse it") };
    let warning = String::from_utf8_lossy(&output.stderr);
    assert!(warning.starts_with("warning[slow-search]") && warning.contains("executable memory"), "{warning}");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"4\n"[..]));
}

#[test]
fn a_misspelt_strategy_gets_a_suggestion() {
    assert_eq!(Call::run("print 1").args("--strategy bsf").output().mentions("exists: 'bfs'").status, 2);
}
