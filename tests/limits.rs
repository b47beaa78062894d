//! The limits of `docs/limits.md`: what is beyond them is refused briefly, and what is within them works.

use crate::call::{Call, MAIN};

#[track_caller]
fn refuses(call: Call, code: &str) {
    let output = call.fails(2, code);
    assert!(output.stderr.lines().count() < 50 && output.stderr.len() < 4000, "{}", output.stderr);
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("print {}1{}", open.repeat(depth), close.repeat(depth))
}

fn sum(terms: usize) -> String {
    format!("print 1{}", " + 1".repeat(terms - 1))
}

/// `a0` is `first`, and each later one is `next` with `@` for the one before.
fn chain(first: &str, next: &str, length: usize) -> String {
    let lets = (1..=length).map(|index| format!("let a{index} = {}\n", next.replace('@', &format!("a{}", index - 1))));
    format!("let a0 = {first}\n{}print a{length}", lets.collect::<String>())
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in
        [("(", ")"), ("[", "]"), ("(", ""), ("abs(", ")"), ("\"{", "}\""), ("if true then ", " else 1")]
    {
        refuses(Call::run(nested(open, close, 100_000)), "too-deep");
    }
}

#[test]
fn a_very_long_expression_is_refused() {
    refuses(Call::run(sum(200_000)), "too-large");
}

#[test]
fn a_huge_value_is_refused() {
    for puzzle in ["print [0; 10**12]", "print blank(10**9, 10**9)", "print [i for i in 0..10**12]", "print 0..10**15"]
    {
        refuses(Call::run(puzzle), "too-large");
    }
}

#[test]
fn a_huge_number_of_starts_is_refused() {
    refuses(Call::run("state x: 0..=10**15 = each 0..=10**15  moves x + 1  find count"), "too-large");
}

#[test]
fn doubling_sixty_times_is_refused() {
    refuses(Call::run(chain("[[0; 1000]; 1000]", "@ + @", 60)), "too-large");
    refuses(Call::run(chain("[0; 1000]", "[@, @]", 60)), "too-large");
    refuses(Call::run(chain("1000", "@ + @", 60)), "overflow");
}

#[test]
fn a_header_cannot_claim_more_than_fits() {
    let grid = "input { r, c: int, g: grid(r, c) } print g";
    refuses(Call::run(grid).stdin("1000000000 1000000000\n..\n"), "too-large");
    refuses(Call::run(grid).stdin("9223372036854775807 9223372036854775807\n"), "too-large");
    refuses(Call::run(grid).stdin("-1 2\n"), "input-out-of-range");
    refuses(Call::run("input { n: int, xs: [int; n] } print xs").stdin("1000000000000 1"), "too-large");
    refuses(Call::run("input counted { n: int } print n").stdin("1000000000000 1"), "input-ended");
}

#[test]
fn a_cycle_of_uses_is_refused() {
    refuses(Call::run("use \"main.puzzle\"  print 1"), "cycle");
    refuses(Call::run("use \"a/b.puzzle\"  print 1").file("a/b.puzzle", format!("use \"../{MAIN}\"")), "cycle");
}

#[test]
fn what_is_not_a_text_file_is_refused() {
    let (binary, reader) = (env!("CARGO_BIN_EXE_puzzle"), "input { g: grid } print g");
    refuses(Call::new("run").arg(binary), "not-text");
    refuses(Call::run(reader).arg(binary), "not-text");
    refuses(Call::new("run ."), "unreadable-file");
    refuses(Call::run(reader).arg("."), "unreadable-file");
    refuses(Call::run("use \".\"  print 1"), "unreadable-file");
    refuses(Call::run(("#".repeat(1023) + "\n").repeat(17 << 10)), "too-large");
}

#[test]
fn below_the_limits_all_works() {
    Call::run(nested("(", ")", 30)).stdout("1\n");
    Call::run(nested("abs(", ")", 199)).stdout("1\n");
    Call::run(sum(5_000)).stdout("5000\n");
    Call::run(chain("0", "@ + 1", 500)).stdout("500\n");
    Call::run("state x: 0..=10**15 = 1  moves 10 * x  goal x == 10**15  find shortest").stdout("15\n");
}

/// Searches that never end, and never stop growing. Their states are wide, so that memory soon fills.
fn endless() -> impl Iterator<Item = Call> {
    let finds = ["shortest using bfs", "shortest using dijkstra", "shortest using astar", "any using dfs", "count"];
    let finds = finds.into_iter().chain(["shortest paths", "longest", "paths", "each x"]);
    let call = |find| Call::run(format!("{ENDLESS} find {find}"));
    finds.map(call).chain([call("count").args("--engine reference")])
}

const ENDLESS: &str = "print 1  state x: int = 0  state wide: [int; 15] = [0; 15]  goal x < 0
    move on for step in [1, 1_003, 1_000_003] { x += step  wide[0] = x }";

#[test]
fn every_search_stops_at_the_time_limit_and_says_how_far_it_got() {
    for call in endless().chain([Call::run(format!("{ENDLESS} find shortest using idastar"))]) {
        assert_eq!(call.args("--timeout 0.5").fails(3, "time-limit").mentions("it had met").stdout, "1\n");
    }
}

#[test]
fn every_search_stops_at_the_memory_limit() {
    for call in endless() {
        call.args("--max-memory 32M").fails(3, "memory-limit").mentions("32 MB");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_puzzle_runs_in_little_address_space() {
    assert_eq!(under_ulimit("-v 250000", "print 6 * 7").stdout, b"42\n");
}

#[cfg(target_os = "linux")]
fn under_ulimit(limit: &str, puzzle: &str) -> std::process::Output {
    let script = format!("ulimit {limit} && echo \"$1\" | \"$0\" run /dev/stdin");
    let arguments = ["-c", &script, env!("CARGO_BIN_EXE_puzzle"), puzzle];
    std::process::Command::new("sh").args(arguments).output().expect("a shell")
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_outgrows_a_ulimit_ends_with_the_memory_report() {
    let wide = "print 1  state xs: [int; 1000] = [0; 1000]  move bump for i in 0..1000 { xs[i] += 1 }  find count";
    for (limit, puzzle) in [("-v 200000", wide), ("-d 150000", wide), ("-d 100000", &format!("{ENDLESS} find count"))] {
        let output = under_ulimit(limit, puzzle);
        let report = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"1\n"[..]), "{report}");
        assert!(report.contains("error[memory-limit]") && report.contains("`ulimit -v`"), "{report}");
    }
}

#[test]
fn constants_keep_to_the_limits() {
    Call::run("print sum(i % 7 for i in 0..10**15)")
        .args("--timeout 0.5")
        .fails(3, "time-limit")
        .mentions("main.puzzle:1:7");
    Call::run("print len([i for i in 0..10**7])").args("--max-memory 40M").fails(3, "memory-limit");
    let rows = format!("30000 30000\n{}\n", ".".repeat(30_000));
    let call = Call::run("input { r, c: int, g: grid(r, c) } print g.rows").stdin(rows);
    call.args("--max-memory 40M").fails(3, "memory-limit");
}

#[test]
fn endless_recursion_ends_at_a_limit() {
    let plain = "let f(n) = if n < 0 then 0 else f(n + 1)  print f(0)";
    Call::run(plain).args("--max-memory 100M").fails(3, "memory-limit");
    let searching = "state x: 0..1 = 0  moves x  let f(n) = if n < 0 then 0 else (find count as f(n + 1))  print f(0)";
    refuses(Call::run(searching), "too-deep");
}

#[test]
fn the_steps_of_a_function_keep_to_the_limits() {
    Call::run("let f() { while true { } }  print f()").args("--timeout 0.3").fails(3, "time-limit");
    refuses(Call::run("let f() { var xs = [1]  while true { xs += xs } }  print f()"), "too-large");
}

#[test]
fn a_record_type_cannot_double_without_end() {
    refuses(Call::run(chain("1", "{ a: @, b: @ }", 60)), "too-deep");
}

#[test]
fn a_loop_that_never_ends_is_shown_at_the_time_limit() {
    let puzzles = [
        "move on { while x >= 0 { x += 1 } }",
        "moves x + 1  settle if x > 0 { x += 1 }",
        "moves x + 1  settle { x += 1 }",
        "grid blank(1, 3) wrap  start (0, 0)  on step { x += 1 }  move on { slide right }",
        "let far(n) { var k = n  while k > 0 { k += 1 }  return k }  moves far(x + 1)",
    ];
    for puzzle in puzzles {
        let call = || Call::run(format!("state x: int = 0  {puzzle}  find count")).args("--timeout 0.5");
        call().args("--engine reference").fails(3, "time-limit").mentions("this loop had not ended");
        let compiled = call().fails(3, "time-limit");
        assert!(!compiled.stderr.contains("slow-search"), "{}", compiled.stderr);
    }
}

#[test]
fn remembered_calls_and_inner_searches_keep_to_the_limits() {
    let calls = "let f(n) = if n < 0 then 0 else f(-1)  print sum(f(i) for i in 0..10**12)";
    let inner = format!("puzzle inner {{ {ENDLESS}  let far(a) = find shortest to x == a }}  print inner.far(-1)");
    for puzzle in [calls, &inner] {
        Call::run(puzzle).args("--timeout 0.3").fails(3, "time-limit");
        Call::run(puzzle).args("--max-memory 40M").fails(3, "memory-limit");
    }
}

#[test]
fn a_large_value_is_refused_before_it_is_made() {
    let steps = |steps| format!("let f() {{ {steps}  return 1 }}  print f()");
    let puzzles = [
        steps("var xs = 0..10**7  xs[0] = 5"),
        steps("var g = blank(2000, 2000)  g[(0, 0)] = '墙'"),
        steps("let g = blank(5000, 10000)  var h = g  h[(0, 0)] = '#'"),
        "print len(keys({ i: i for i in 0..10**7 }))".into(),
        "print len(sort(0..10**7))".into(),
        "print len(tiles(blank(4000, 4000)))".into(),
        "print len((0..10**7) | [1])".into(),
    ];
    for puzzle in puzzles {
        Call::run(puzzle).args("--max-memory 90M").fails(3, "memory-limit").mentions("the next step needed");
    }
    refuses(Call::run(steps("var xs = 0..10**15  xs[0] = 5")), "too-large");
    refuses(Call::run(steps("var g = blank(5000, 5000)  g[(0, 0)] = '墙'")), "too-large");
}

#[test]
fn a_value_that_grows_keeps_to_the_limits() {
    let values = [
        "flood((0, 0), orthogonal, cells())",
        "keys({ c: 1 for c in cells() if c.row >= 0 })",
        "[c for c in cells() by -c.row]",
        "[\"{i:>10000}\" for i in 0..1500]",
        "join(0..10**7, \" \")",
    ];
    for value in values {
        let call = || Call::run(format!("grid blank(3000, 3000)  print len({value})"));
        call().args("--max-memory 48M").fails(3, "memory-limit");
    }
    Call::run("print len((0..10**15) - (0..10**15))").args("--timeout 0.3").fails(3, "time-limit");
    refuses(Call::run("print \"{1:>10001}\""), "too-large");
}

#[test]
fn deep_json_and_a_huge_line_of_csv_end_in_an_error() {
    let deep = "[".repeat(1 << 20) + "1,2" + &"]".repeat(1 << 20);
    let grid = "input { g: grid else '.' }  print g.cols";
    Call::run(grid).stdin(&deep).fails(2, "input-mismatch").mentions("an array stands where a tile should");
    Call::run("input { xs: [int], k: int }  print xs + [k]").stdin(deep + " 3").stdout("1 2 3\n");
    Call::run(grid).args("--max-memory 200M").stdin(",".repeat(16 << 20)).fails(3, "memory-limit");
}

#[test]
fn stress_makes_no_huge_input() {
    let stress = |format| {
        let call = Call::new("stress a.puzzle --max-memory 40M --").arg(env!("CARGO_BIN_EXE_puzzle"));
        call.file("a.puzzle", format!("input {{ xs: {format} }}  print len(xs)"))
    };
    stress("[int; 2_000_000]").fails(2, "bad-call");
    stress("[[int; 1_000_000]; 1_000_000]").fails(3, "memory-limit");
}
