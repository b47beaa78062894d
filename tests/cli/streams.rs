//! Pipes that stay open, close early or fill up, and Ctrl-C. A fault here shows as a test that never ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use super::COW;
use crate::call::Call;

/// Each case counts the numbers from 0 up to its own, for ever if that is negative.
const COUNTING: &str = "input repeat { end: int }  state x: int = 0  moves x + 1 if x != end  find count";

fn read_line(child: &mut Child) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().expect("a pipe")).read_line(&mut line).expect("a line");
    line
}

fn send(child: &mut Child, text: &str) {
    child.stdin.as_mut().expect("a pipe").write_all(text.as_bytes()).expect("the run is reading");
}

/// The exit status and standard error of a run whose input stays open.
fn ending(mut child: Child) -> (Option<i32>, String) {
    let _input = child.stdin.take();
    let ended = child.wait_with_output().expect("the run ends");
    (ended.status.code(), String::from_utf8(ended.stderr).expect("UTF-8"))
}

#[test]
fn a_case_is_answered_before_the_next_is_typed() {
    let call = Call::run(COW);
    let mut child = call.command().spawn().expect("the binary starts");
    for (case, answer) in [("5 17\n", "4\n"), ("1 8\n", "3\n"), ("2 2\n", "0\n")] {
        send(&mut child, case);
        assert_eq!(read_line(&mut child), answer);
    }
    drop(child.stdin.take());
    assert_eq!(ending(child), (Some(0), String::new()));
}

#[test]
fn a_result_is_shown_while_a_later_one_takes_long() {
    for (puzzle, input) in
        [(COUNTING, "3 -1\n"), ("input repeat { n: int }  print sum(1 for i in 0..n)", "4 9999999999999\n")]
    {
        let call = Call::run(puzzle).args("--threads 1");
        let mut child = call.command().spawn().expect("the binary starts");
        send(&mut child, input);
        assert_eq!(read_line(&mut child), "4\n");
        child.kill().and_then(|()| child.wait()).expect("it is still running");
    }
}

#[test]
fn the_time_limit_holds_while_a_pipe_is_silent() {
    let call = Call::run(COW).args("--timeout 0.2");
    let (status, stderr) = ending(call.command().spawn().expect("the binary starts"));
    assert_eq!(status, Some(3));
    assert!(stderr.starts_with("error[time-limit]"), "{stderr}");
}

#[test]
fn the_time_limit_holds_while_nobody_reads_the_output() {
    let call = Call::run("print ['.'; 1_000_000]").args("--timeout 0.2");
    assert_eq!(call.command().spawn().and_then(|mut child| child.wait()).expect("the run ends").code(), Some(3));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for threads in ["1", "2"] {
        let call = Call::run(COUNTING).args("--threads").arg(threads);
        let mut child = call.command().spawn().expect("the binary starts");
        drop(child.stdout.take());
        send(&mut child, "1 2 -1\n");
        assert_eq!(ending(child), (Some(0), String::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let (call, full) = (Call::run("print 1"), std::fs::File::create("/dev/full").expect("the device"));
    let (status, stderr) = ending(call.command().stdout(full).spawn().expect("the binary starts"));
    assert_eq!(status, Some(2));
    assert!(stderr.starts_with("error[unwritable-file]"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_search_or_a_wait_and_keeps_what_was_printed() {
    for input in ["3 -1\n", "3 \n"] {
        let call = Call::run(COUNTING).args("--threads 1");
        let mut child = call.command().spawn().expect("the binary starts");
        send(&mut child, input);
        assert_eq!(read_line(&mut child), "4\n");
        let kill = std::process::Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status();
        assert!(kill.is_ok_and(|status| status.success()));
        let (status, stderr) = ending(child);
        assert_eq!(status, Some(3));
        assert!(stderr.starts_with("error[interrupted]"), "{stderr}");
    }
}
