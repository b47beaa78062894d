//! `puzzle test`.

use super::COW;
use crate::call::Call;

#[test]
fn folders_are_searched_in_the_order_of_their_names() {
    let call = Call::new("test all").file("all/p10.puzzle", COW).file("all/p9.puzzle", COW);
    let call =
        call.file("all/rules/r.puzzle", "let twice(n) = 2 * n").file("all/.old/x.puzzle", "?").file("all/a.txt", "?");
    let output = call.output();
    let expected = "ok   all/p9.puzzle, 2 examples\nok   all/p10.puzzle, 2 examples\n4 passed, 0 failed\n";
    assert_eq!((output.status, output.stdout.replace('\\', "/").as_str()), (0, expected));
}

#[test]
fn a_difference_is_shown_and_the_rest_still_run() {
    let puzzle = "print \"one\\nabcd\"\nexample => \"one\\nabXd\\nthree\"\nexample => \"one  \\nabcd\\n\\n\"\n";
    let expected = "\
FAIL a.puzzle:2, example 1
  line 2
    expected  abXd
    got       abcd
                ^
  line 3
    expected  three
    got       (the end of the output)
1 passed, 1 failed
";
    Call::new("test a.puzzle").file("a.puzzle", puzzle).says(1, expected, "");
}

#[test]
fn a_long_difference_is_cut_short_around_what_differs() {
    let puzzle = "print lines([\"{['.'; 999]}{i}\" for i in 0..999])  example => \"\"\"\n".to_owned();
    let puzzle = puzzle + &(".".repeat(999) + "x\n").repeat(999) + "\"\"\"";
    let output = Call::new("test a.puzzle").file("a.puzzle", puzzle).output();
    assert!(output.stdout.len() < 1000 && output.stdout.contains("..x\n"), "{}", output.stdout);
    assert!(output.stdout.contains("and 996 more lines"), "{}", output.stdout);
}

#[test]
fn blanks_count_at_the_start_of_a_line() {
    assert_eq!(Call::new("test a.puzzle").file("a.puzzle", "print 1  example => \" 1\"").output().status, 1);
}

#[test]
fn a_broken_file_does_not_stop_the_others() {
    let output = Call::new("test a.puzzle b.puzzle").file("a.puzzle", "print x").file("b.puzzle", COW);
    let expected = "FAIL a.puzzle\nok   b.puzzle, 2 examples\n2 passed, 0 failed, 1 file could not be run\n";
    assert_eq!(output.fails(2, "unknown-name").stdout, expected);
}

#[test]
fn the_limits_hold_for_each_test_on_its_own() {
    let puzzle = "param end = 0  state x: int = 0  moves x + 1  goal x == end  find shortest
        example with end = -1 => \"0\"  example with end = 2 => \"2\"";
    let output = Call::new("test a.puzzle --timeout 0.5").file("a.puzzle", puzzle).fails(3, "time-limit");
    assert!(output.stdout.ends_with("1 passed, 1 failed\n"), "{}", output.stdout);
}

#[test]
fn testing_nothing_is_not_a_pass() {
    Call::new("test a.puzzle").file("a.puzzle", "print 1").fails(2, "bad-call");
    Call::new("test .").fails(2, "bad-call");
    Call::new("test a.puzzle --cases .").file("a.puzzle", COW).fails(2, "bad-call");
    Call::new("test absent").fails(2, "unreadable-file");
}

#[test]
fn cases_are_compared_by_a_judges_rules() {
    let call = Call::new("test a.puzzle --cases data").file("a.puzzle", COW);
    let call = call.file("data/1.in", "5 17\r\n1 2").file("data/1.out", "\u{feff}4 \r\n1\r\n\r\n");
    let output = call.file("data/2.in", "5 17").file("data/2.out", "5").output();
    let expected = "ok   data/1.in\nFAIL data/2.in\n  line 1\n    expected  5\n    got       4\n1 passed, 1 failed\n";
    assert_eq!((output.status, output.stdout.replace('\\', "/").as_str()), (1, expected));
}

#[test]
fn a_case_without_its_output_is_a_mistake() {
    let call = Call::new("test a.puzzle --cases .").file("a.puzzle", COW).file("1.in", "5 17");
    call.fails(2, "unreadable-file").mentions("1.out");
}

#[test]
fn a_problem_package_has_its_answers_in_subfolders() {
    let call = Call::new("test a.puzzle --cases data").file("a.puzzle", COW).file("data/invalid_input/1.in", "x");
    let call = call.file("data/sample/1.in", "5 17").file("data/sample/1.ans", "4").file("data/sample/1.out", "mine");
    let output = call.file("data/secret/big/2.in", "1 2").file("data/secret/big/2.ans", "1").output();
    let expected = "ok   data/sample/1.in\nok   data/secret/big/2.in\n2 passed, 0 failed\n";
    assert_eq!((output.status, output.stdout.replace('\\', "/").as_str()), (0, expected));
}
