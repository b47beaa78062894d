//! What the checker must accept, must refuse only once, and must survive.

use std::fmt::Write;

use crate::call::{Call, MAIN};

fn check(puzzle: &str) -> Call {
    Call::new("check").arg(MAIN).file(MAIN, puzzle)
}

/// `first`, then `line` for each number from 1, with `N` for the number and `M` for the one before.
fn chain(first: &str, line: &str, length: usize) -> String {
    (1..=length).fold(format!("{first}\n"), |mut text, n| {
        let _ = writeln!(text, "{}", line.replace('N', &n.to_string()).replace('M', &(n - 1).to_string()));
        text
    })
}

#[test]
fn a_rule_file_may_lean_on_its_user() {
    for rules in [
        "moves knight",
        "moves orthogonal3 if tile != '#'",
        "moves x + 1, 2 * x",
        "moves d for d in steps if passable(board[next]) and light < height",
        "move fall if board[here + down] == '.' { here += down }",
        "state facing: orthogonal = up\nmoves facing { facing = turn_left(dir) }",
        "state boxes: set of cell = cells('$')\nmoves orthogonal { boxes -= next; fuel -= 1 }",
        "grid blank(size, size)\nblocked here in walls",
        "let far = find distances from 'E' else inf\nestimate far[here]",
        "let wall = '#'\nlet weight = 1\nblocked tile in walls or weights > 0",
    ] {
        check(rules).stdout("");
    }
}

#[test]
fn a_rule_file_is_told_of_its_own_mistakes() {
    check("moves knigth").fails(2, "unknown-name").mentions("`knight`");
    check("moves orthogonal if next + 1 == here").fails(2, "type-mismatch");
    check("moves orthogonal if manhattan(next) > limit").fails(2, "wrong-arguments");
    check("state lit: bool = True").fails(2, "unknown-name");
}

#[test]
fn a_look_up_that_is_taken_for_one_value_is_told_to_take_the_first() {
    for value in ["t[1] + 1", "2 * t[1]", "[0; t[1]]"] {
        check(&format!("let t = {{n: n for n in 0..3}}  print {value}"))
            .fails(2, "type-mismatch")
            .mentions("`t[1][0]`");
    }
}

#[test]
fn a_rule_file_is_not_run() {
    Call::run("moves knight if fuel > 0").fails(2, "no-output");
}

#[test]
fn a_used_function_that_is_not_called_may_need_what_the_puzzle_lacks() {
    Call::run("use \"rules.puzzle\" print 1").file("rules.puzzle", "let is_wall(c) = board[c] == wall").stdout("1\n");
}

#[test]
fn one_mistake_is_reported_once() {
    let maze = "grid \"S.E\" start 'S' moves orthogonal";
    for (puzzle, code) in [
        ("let widht = 3 print width * width print [width]".into(), "unknown-name"),
        ("let f(x) = x + nothing print f(1) print f('a')".into(), "unknown-name"),
        ("let a = 1 let a = \"one\" print a + 1 print len(a)".into(), "duplicate"),
        ("start 'S' goal 'E' state n: 0..3 = 0 moves king { n += 1 } find distances".into(), "no-board"),
        ("input { g: grid(rows, cols), rows, cols: int } print g".into(), "cycle"),
        ("let left = 3 +\nlet a = 1\nprint left + a".into(), "syntax"),
        (format!("{maze} goal 'A' or 'B' or 'C' find shortest"), "type-mismatch"),
        (format!("{maze} moves up and down find count"), "type-mismatch"),
        (format!("{maze} moves [0, 1], [1, 0] find count"), "type-mismatch"),
        ("input { g: grid }\nstart 1\nmoves right\nfind count\ngrid [[1]] +".into(), "syntax"),
        (format!("{maze} find shortest find paths find any"), "incomplete-search"),
        (format!("{maze} find shortest where tile == 'E'"), "bad-clause"),
    ] {
        Call::run(puzzle).fails(2, code);
    }
}

#[test]
fn thousands_of_unknown_names_get_a_few_reports() {
    let names = chain("", "let nameN = nomeNx", 5000);
    assert_eq!(check(&(names + "print 1")).arg("--json").output().json().len(), 20);
}

#[test]
fn a_huge_name_gets_a_short_report() {
    let name = "a".repeat(1_000_000);
    assert!(Call::run(format!("print {name} let {name}b = 1")).fails(2, "unknown-name").stderr.len() < 4000);
}

#[test]
fn a_setting_is_checked_like_the_puzzle() {
    let puzzle = "param size = 3 param name = \"a\" param walls = [] let two = 2 print \"{size * two}{name}{walls}\"";
    Call::run(puzzle).args("--set size=4 --set size=5 --set walls=[(1,2)]").stdout("10a(1,2)\n");
    Call::run(puzzle).args("--set sise=4").fails(2, "unknown-name").mentions("did you mean `size`?");
    Call::run(puzzle).args("--set size=true").fails(2, "type-mismatch");
    Call::run(puzzle).args("--set name=bob").fails(2, "unknown-name").mentions("'\"bob\"'");
    Call::run(puzzle).args("--set two=3").fails(2, "bad-assignment").mentions("param two");
}

#[test]
fn definitions_that_double_sixty_times_are_refused_or_shared() {
    Call::run(chain("let a0 = 1", "let aN = aM + aM", 60) + "print a60").stdout("1152921504606846976\n");
    for doubling in [
        chain("let f0(x) = x", "let fN(x) = fM(x) + fM(x)", 60) + "print f60(0)",
        chain("state x: 0..2 = 0 moves x let a0 = x", "let aN = aM + aM", 60) + "find max a60",
        chain("let f0(x) = x", "let fN(x) = fM(fM(x))", 60) + "print f60(0)",
    ] {
        Call::run(doubling).fails(2, "too-large");
    }
    let types = chain("let t0 = 1", "let tN = {tM: tM for i in 0..1}", 60) + "print t60 == t60";
    Call::run(types).fails(2, "too-deep");
}

#[test]
fn a_long_chain_of_definitions_runs_or_is_refused() {
    Call::run(chain("let a0 = 0", "let aN = aM + 1", 5000) + "print a5000").stdout("5000\n");
    Call::run(chain("let a0 = 0", "let aN = aM + 1", 13_000) + "print a13000").fails(2, "too-deep");
    Call::run(chain("print a0 let a13000 = 0", "let aM = aN", 13_000)).fails(2, "too-deep");
    Call::run(chain("print f0(1) let f13000(x) = x", "let fM(x) = fN(x)", 13_000)).fails(2, "too-deep");
    let searches = "state x: 0..2 = 0 moves x let a0 = 0";
    Call::run(chain(searches, "let aN = find count as aM + answer", 200) + "print a200").stdout("200\n");
    Call::run(chain(searches, "let aN = find count as aM + answer", 1000) + "print a1000").fails(2, "too-deep");
}

const COUNTER: &str = "state x: 0..2 = 0";

#[test]
fn rules_that_use_each_other_are_refused() {
    Call::run("rule a { use b }  rule b { use a }  use a  print 1").fails(2, "cycle");
    for (rule, length) in [("rule rN { use rM as a  use rM as b }", 60), ("rule rN { use rM }", 300)] {
        Call::run(chain("rule r0 {}", rule, length) + &format!("use r{length}  print 1")).fails(2, "too-large");
    }
    Call::run(chain("rule r(p0", ", pN", 100) + ") {}  print 1").fails(2, "too-large");
}

#[test]
fn hooks_and_actions_cannot_trigger_one_another_for_ever() {
    let maze = "grid \"S..\"  start 'S'  moves right  find count";
    Call::run(format!("{maze}  action a() {{ b() }}  action b() {{ a() }}  settle {{ a() }}")).fails(2, "cycle");
    Call::run(format!("{maze}  action a() {{ step right }}  on step {{ a() }}")).fails(2, "bad-step");
}

#[test]
fn actions_that_double_or_nest_are_refused() {
    let first = format!("{COUNTER}  action a0() {{ x = 1 }}");
    let actions =
        |action: &str, length| chain(&first, action, length) + &format!("move m {{ a{length}() }} find count");
    Call::run(actions("action aN() { aM()  aM() }", 8)).stdout("2\n");
    Call::run(actions("action aN() { aM()  aM() }", 60)).fails(2, "too-large");
    Call::run(actions("action aN() { aM() }", 4000)).fails(2, "too-deep");
    let loops = ["i in [0]"; 1000].join(", ");
    Call::run(actions(&format!("action aN() {{ for {loops} {{ aM() }} }}"), 15)).fails(2, "too-deep");
}

#[test]
fn the_blocks_of_functions_count_towards_the_depth_of_their_calls() {
    let function = format!("let fN(n) {{ {}return fM(n){} return 0 }}", "if true { ".repeat(150), " }".repeat(150));
    // Each is called before the next, so that the checker itself never goes deep.
    let in_order = chain("", "print fN(1)", 50);
    Call::run(chain("let f0(n) = n", &function, 50) + &in_order).fails(2, "too-deep");
}

#[test]
fn the_longest_chain_of_else_if_is_checked() {
    let arms = "if x == 7 { x = 1 } else ".repeat(4990);
    check(&format!("{COUNTER}  move m {{ {arms}{{ x = 0 }} }}  find count")).stdout("");
}

#[test]
fn a_record_that_doubles_at_each_level_is_refused_in_the_input_and_in_a_domain() {
    let record = |depth| format!("{}int{}", "{ a, b: ".repeat(depth), " }".repeat(depth));
    Call::run(format!("input {{ r: {} }}  print r.b.a", record(2))).stdin("1 2 3 4").stdout("3\n");
    Call::run(format!("input {{ r: {} }}  print r", record(60))).fails(2, "too-deep");
    Call::run(format!("state r: {} = 0  print 1", record(60))).fails(2, "too-deep");
}

#[test]
fn inner_puzzles_neither_nest_nor_depend_on_one_another_without_end() {
    Call::run("puzzle a { puzzle b {} }  print 1").fails(2, "syntax");
    Call::run("puzzle a { let v = b.v }  puzzle b { let v = a.v }  print a.v").fails(2, "cycle");
    Call::run(chain("print 1", "puzzle pN {}", 1001)).fails(2, "too-large");
    let inner = format!("puzzle pN {{ {COUNTER}  moves x  let v = find count as answer + pM.v }}");
    let searches = |length| chain("puzzle p0 { let v = 0 }", &inner, length) + &format!("print p{length}.v");
    Call::run(searches(100)).stdout("100\n");
    Call::run(searches(900)).fails(2, "too-deep");
}

#[test]
fn the_inference_of_types_ends_after_sixteen_passes() {
    // Each pass takes the type of the items one `var` further back.
    let function = |length| {
        let (vars, copies) = (chain("var a0 = []", "var aN = []", length), chain("", "aM = aN", length));
        format!("let f() {{ {vars} {copies} a{length} += 1  return len(a0) }}  print f()")
    };
    Call::run(function(14)).stdout("0\n");
    Call::run(function(15)).fails(2, "type-mismatch").mentions("16 passes");
}

#[test]
fn a_mistake_keeps_its_code_though_the_language_has_grown_around_it() {
    for (line, code) in [
        ("let n = int(input())", "reserved-word"),
        ("cin >> n", "unknown-word"),
        ("goal goal", "reserved-word"),
        ("move m { x == 1 }", "foreign-syntax"),
        ("move m { return 1 }", "syntax"),
        ("move m { x.clear() }", "syntax"),
        ("move m { print(x) }", "syntax"),
        ("print {1: 2}", "foreign-syntax"),
        ("print 1.5e3", "foreign-syntax"),
        ("settle = 3", "syntax"),
    ] {
        Call::run(format!("{COUNTER}\n{line}\nprint 1")).fails(2, code);
    }
}
