//! Inputs as other programs write them: JSON, CSV, collections with notes, tagged lines and several files.

use std::io::{BufRead, BufReader, Write};

use crate::call::Call;

/// Pins the value of the first field as JSON, and that nothing is left over.
#[track_caller]
fn reads(format: &str, input: &str, expected: &str) {
    let call = Call::new("check a.puzzle --json --input -").file("a.puzzle", format!("input {format}"));
    let read: Vec<_> = call.stdin(input).output().json().iter().map(|line| line["value"].to_string()).collect();
    assert_eq!(read.join(" ").replace('"', "'"), expected, "{format} on {input:?}");
}

#[track_caller]
fn refuses(format: &str, input: &str, code: &str, words: &str) {
    Call::run(format!("input {format}  print 1")).stdin(input).fails(2, code).mentions(words);
}

#[test]
fn a_format_that_reads_too_much_is_named_as_the_cause() {
    refuses("{ a: [int], \"y:\", b: [int] }", "1 2\ny: 3", "input-mismatch", "runs to the end of the input");
    refuses("{ xs: [{ d: char, n: int }] }", "R8, U5", "input-mismatch", "would read the comma");
    refuses("{ xs: [{ a: word, \"-\", b: word }] }", "ab-cd\nef-gh", "input-mismatch", "runs up to white space");
}

#[test]
fn a_list_that_leaves_nothing_for_a_later_field_is_pointed_at() {
    refuses("{ xs: [int], k: int }", "1 2 3\n4", "input-ended", "this list runs to the end of the input");
    let call = || Call::run("input { a, b: [int] }  print len(b)");
    assert!(call().stdin("1 2\n3").output().stderr.contains("no input is left for `b`"));
    call().stdin("[1, 2]\n[3]").stdout("1\n");
}

#[test]
fn a_list_until_blank_ends_with_its_file() {
    let call = Call::new("run a.puzzle a.txt b.txt").file("a.txt", "1\n2").file("b.txt", "3\n4");
    call.file("a.puzzle", "input { a, b: [int until blank] }  print [sum(a), sum(b)]").stdout("3 7\n");
}

#[test]
fn a_stray_tile_is_refused_in_json_and_csv_too() {
    for input in ["[\"#.\",\"#x\"]", "#,.\n#,x"] {
        refuses("{ g: grid(2, 2) of \"#.\" }", input, "input-row", "has `x`");
    }
}

#[test]
fn records_keep_to_the_rows_of_csv() {
    let arcs = "{ es: [{ a, b: int, w: real }] }";
    refuses(arcs, "1,2,\n2,3,\n3,1,", "input-row", "line 2 ends in the middle of a record");
    refuses(arcs, "1,2,3,4\n5,6,7,8\n9,1,2,3", "input-row", "line 1 ends in the middle of a record");
    refuses(arcs, "1,2,,7", "input-row", "the cell for `w` is empty");
    refuses(arcs, "1;2;0,5\n2;3;1,25", "input-mismatch", "decimal comma");
    for input in ["1,2,0.5\n2,3,4", "1;2;0.5;2;3;4", "1 2\n0.5 2\n3 4", "1,2\n0.5\n2,3\n4", "(1,2,0.5); (2,3,4)"] {
        Call::run(format!("input {arcs}  print sum(e.w for e in es)")).stdin(input).stdout("4.5\n");
    }
}

#[test]
fn a_grid_of_chars_is_the_same_in_every_form() {
    let forms = [
        "S.1\n#.G",
        "[\"S.1\",\"#.G\"]",
        "[\n  [\"S\", \".\", 1],\n\n  [\"#\", \"\\u002e\", \"G\"]\n]\n",
        "S,.,1\n#,.,G",
        "S;.;1;\r\n#;.;G;\r\n",
        "\"S\",\".\",1\n\"#\",\".\",\"G\"",
        "S, ., 1\n#, \".\", G",
        "\"S.1\"\n\"#.G\"",
        "sep=;\nS;.;1\n#;.;G",
    ];
    for format in ["grid", "grid(2, 3)", "grid ragged", "grid(2, 3) ragged", "grid of \"S.1#G\""] {
        forms.iter().for_each(|input| reads(&format!("{{ g: {format} }}"), input, "['S.1','#.G']"));
    }
}

#[test]
fn a_grid_of_ints_is_the_same_in_every_form() {
    let forms = [
        "1 0\n0 4",
        "[[1,0],[0,4]]",
        "[\"10\",\"04\"]",
        "[[1,null],[\"\",\"4\"]]",
        "1,\n,4",
        "sep=,\n1,0\n0,4",
        "1\t0\t\n0\t4\t",
        "\"1\";\"\"\n0;4",
        "[[1,0],\n[0,4],\n]",
    ];
    for format in ["grid of int else 0", "grid(2, 2) of int else 0"] {
        forms.iter().for_each(|input| reads(&format!("{{ g: {format} }}"), input, "[[1,0],[0,4]]"));
    }
    reads("{ g: grid of int }", "1,2,\n3,4,\n", "[[1,2],[3,4]]");
    reads("{ r, c: int, g: grid(r, c) of int else 9, k: int }", "2,2,\n1,,\n3,4,\n5,,", "2 2 [[1,9],[3,4]] 5");
    reads("{ g: grid of int, k: int }", "[[1],[2]], 3", "[[1],[2]] 3");
    reads("{ g: grid(2, 1, 2) }", "[[\"ab\"],[[1,2]]]", "[['ab'],['12']]");
}

#[test]
fn punctuation_stays_a_tile_where_the_puzzle_says_so() {
    let namings = [
        "blocked ','",
        "blocked \"#,\"",
        "let mud = \",\"  let walls = \"#\" + mud  blocked walls",
        "goal tile in \",x\"",
        "goal cells(\",\")",
    ];
    for naming in namings {
        let call = Call::run(format!("input {{ g: grid }}  moves right  {naming}  print g.cols"));
        assert_eq!(call.stdin("a,b\nc,d").output().stdout, "3\n", "{naming}");
    }
    reads("{ g: grid of \"abcd,\" }", "a,b\nc,d", "['a,b','c,d']");
    reads("{ g: grid(2, 3) }", "a,b\nc,d", "['a,b','c,d']");
    reads("{ g: grid }", "a,b\nccc", "['a,b','ccc']");
    reads("{ g: grid }", "[[]]\n[..]", "['[[]]','[..]']");
}

#[test]
fn a_bad_cell_is_named() {
    refuses("{ g: grid }", "a,b\n,d", "input-mismatch", "row 2, column 1 of `g` is empty");
    refuses("{ g: grid(2, 2) of int }", "1,2\n3,", "input-mismatch", "row 2, column 2 of `g` is empty");
    refuses("{ g: grid }", "a,b,c\nd,10,f", "input-row", "standard input:2:3");
    refuses("{ g: grid }", "[[1,0],\n[0,12]]", "input-row", "standard input:2:4");
    refuses("{ g: grid of int }", "[[1,0],[0]]", "input-row", "row 2 of `g` has 1 cell, not 2");
    refuses("{ g: grid of int }", "[[1,0.5]]", "input-mismatch", "`0.5`");
    refuses("{ g: grid of int }", "1,,1\n1,1", "input-mismatch", "is empty");
    refuses("{ g: grid of int }", "1,(5)", "input-mismatch", "negative");
    refuses("{ g: grid of int }", "1,5;2,5", "input-row", "commas and semicolons");
    refuses("{ g: grid(3, 2) of int }", "[[1,2,3],[4,5,6]]", "input-row", "swapped");
    refuses("{ g: grid }", "[['1','0'],['0','1']]", "input-mismatch", "double quotes");
    refuses("{ g: grid of int }", "[[1,0],[0,1],]", "input-mismatch", "trailing comma");
    refuses("{ g: grid }", "[[1,0],[0,1]", "input-mismatch", "JSON");
}

#[test]
fn text_that_stands_for_another_grid_than_its_plain_rows_is_refused() {
    let cases = [
        ("grid", "Maze1\nS,.,.\n#,#,G", "row 1 differs"),
        ("grid ragged", "S,.,.\n#,##\n.,.,G", "row 2 differs"),
        ("grid", "S,.,#\n#;.;G", "row 2 differs"),
        ("grid", "S\t\t#\n\t#\tG", "tabs between its cells"),
        ("grid else '.'", "S\t\t#\n#\t\tG", "tabs between its cells"),
        ("grid(2, 3)", "S\t.\t#\n#\t\tG", "a tab is only a blank"),
        ("grid of int", "1\t\t3\n\t5\t6", "tabs between its cells"),
        ("grid", "wall,wall\nwall,goal", "is `wall`"),
        ("grid", "'S','.'\n'#','G'", "is `'S'`"),
        ("grid", "grid = [\"S.\", \"#G\"]", "several rows"),
        ("grid", "{{1,0},{0,1}}", "several rows"),
        ("grid", "{1,0},\n{0,1},", "a program's source"),
        ("grid", "'S.#',\n'..G',", "a program's source"),
        ("grid of int", "[(1, 0), (0, 1)]", "several rows"),
        ("grid of int", "[1 0; 0 1]", "blanks and semicolons"),
        ("grid of int", "1,000 2,000", "blanks and commas"),
        ("grid of int", "1,5\t2,5", "blanks and commas"),
        ("grid of int", "1;2;3\n3,5;4", "commas and semicolons"),
    ];
    for (format, input, words) in cases {
        refuses(&format!("{{ g: {format} }}"), input, "input-row", words);
    }
    refuses("{ g: grid }", "{\n  \"rows\": [\"S.\", \"#G\"]\n}", "input-mismatch", "JSON object");
}

#[test]
fn plain_rows_may_look_a_little_like_data() {
    reads("{ g: grid }", "#.,.#\n#.,.#", "['#.,.#','#.,.#']");
    reads("{ g: grid of \"#.,\" }", "#,.,#\n#,.,#\n#####", "['#,.,#','#,.,#','#####']");
    reads("{ g: grid of int }", "1\t\t200\n30\t\t4", "[[1,200],[30,4]]");
    reads("{ g: grid of int }", "(1,200), (3,4)\n(5,6) (7,800)", "[[1,200,3,4],[5,6,7,800]]");
    reads("{ g: grid of int }", "[1 2;\n3 4]", "[[1,2],[3,4]]");
    reads("{ g: grid of int }", "\"1\",\"2\"", "[[1,2]]");
}

#[test]
fn what_is_no_number_gets_its_own_advice() {
    for (number, advice) in
        [("null", "missing value"), ("NaN", "missing value"), ("\"1,000\"", "quotes"), ("2.5", "`real`")]
    {
        refuses("{ n: int }", number, "input-mismatch", advice);
    }
    refuses("{ x: real }", "1e999", "input-out-of-range", "too large");
}

#[test]
fn notes_are_passed_over_but_a_stray_tile_is_not() {
    let format = "repeat { g: grid ragged of \"#. \" }";
    reads(format, "Level 1\n##\n #\n \n#.\nAuthor: A. N. Other\n;\n", "['##',' #'] ['#.']");
    reads("{ gs: [grid of \"#.\"] }", "One\n#,.\nTwo\n[\"..\"]\nThe end", "[['#.'],['..']]");
    reads("repeat { title: line, g: grid of \"#.\" }", "One\n#.\nThe end\n", "'One' ['#.']");
    refuses(format, "####\n#x.#\n####", "input-row", "standard input:2:2");
    refuses("{ g: grid(1, 3) of \"#.\" }", "abc", "input-row", "`a`");
    refuses("{ g: grid of \"#.\" }", "###\n# #", "input-row", "a blank");
    refuses("{ g: grid of \"#.\" }", "Only a title", "input-ended", "`#.`");
}

#[test]
fn a_last_case_of_one_line_is_read() {
    for end in ["", "\n"] {
        reads("repeat { g: grid of int }", &format!("1\n\n2{end}"), "[[1]] [[2]]");
        reads("repeat { g: grid of \"#\" }", &format!("#\nTwo\n##{end}"), "['#'] ['##']");
        reads("{ xs: [[int until blank]] }", &format!("1\n\n2{end}"), "[[1],[2]]");
    }
}

#[test]
fn a_comment_line_ends_a_grid_without_a_size() {
    reads("skip \";\" repeat { g: grid }", "; 1\nab\n  ; 2\ncd\n; end", "['ab'] ['cd']");
    reads("skip \";\" { g: grid(2, 2) }", "ab\n; more\ncd", "['ab','cd']");
}

#[test]
fn a_list_ends_at_its_bracket_or_with_its_line() {
    reads("{ xs: [[int]] }", "[]", "[]");
    reads("{ xs: [[int]] }", "[]\n[1]\n[]", "[[],[1],[]]");
    reads("{ n: int, xs: [[int]; n] }", "2\n1 2\n\n3\n", "2 [[1,2],[3]]");
    reads("{ xs: [[int]; 2], k: int }", "[\n [],\n [3]\n]\n4", "[[],[3]] 4");
    reads("{ xs: [[int; 2]], k: int }", "[[1,2],[3,4]] 5", "[[1,2],[3,4]] 5");
    reads("{ xs: [cell], k: int }", "[[1,2],(3,4)], 5", "[[1,2],[3,4]] 5");
    reads("{ xs: [int] }", "[1] [2]", "[1,2]");
    reads("repeat { xs: [int] }", "[1]\n[]\n[2, 3]", "[1] [] [2,3]");
    reads("{ xs: [[word]] }", "[[\"a b\"],[],['c']]", "[['a b'],[],['c']]");
    reads("{ xs: [word; 2] }", "[\"a\",\"b\"]", "['a','b']");
    reads("{ xs: [word] }", "[]\n[()]", "['[]','[()]']");
    reads("{ xs: [{ name: word, ns: [int] }] }", "a\nb 1 2\n", "[{'name':'a','ns':[]},{'name':'b','ns':[1,2]}]");
    refuses("{ xs: [[int; 2]], k: int }", "[[1,2],[3]] 5", "input-mismatch", "closed too early");
    refuses("{ xs: [word; 1] }", "[\"a\",\"b\"]", "input-mismatch", "more items");
    refuses("{ xs: [int], k: int }", "[1,2", "input-ended", "`]`");
    refuses("{ xs: [[cell]] }", "1 2 3\n4", "input-row", "line 1 ends");
}

#[test]
fn a_file_may_define_real_as_a_range() {
    let puzzle = "let real = 1..=3  input { n: real }  print n / 2";
    Call::run(puzzle).stdin("3").stdout("1\n");
    Call::run(puzzle).stdin("4").fails(2, "input-out-of-range");
}

#[test]
fn a_format_that_means_nothing_is_refused() {
    let formats = [
        ("skip \"\" { n: int }", "syntax"),
        ("{ g: grid ragged of int }", "syntax"),
        ("{ g: grid of \"\" }", "syntax"),
        ("{ r: { \"a\" } }", "syntax"),
        ("{ r: { a, a: int } }", "duplicate"),
        ("{ g: grid else 0 }", "type-mismatch"),
        ("{ g: grid of \"#\" else '.' }", "bad-literal"),
    ];
    for (format, code) in formats {
        Call::run(format!("input {format}  print 1")).fails(2, code);
    }
}

#[test]
fn an_end_mark_may_have_one_number_a_line() {
    for end in ["0\n0\n0\n", "-1\n-1\n-1"] {
        Call::run("input repeat until a <= 0 { a, b, c: int }  print a").stdin(format!("1\n2\n3\n{end}")).stdout("1\n");
    }
}

#[test]
fn several_files_are_one_input_and_an_error_names_its_own() {
    let call = |queries| {
        let call = Call::run("input { g: grid } then repeat { c: cell }  print g[c]").args("map.txt queries.txt");
        call.file("map.txt", "ab\ncd").file("queries.txt", queries)
    };
    call("\u{feff}0 1\r\n1 0").stdout("b\nc\n");
    assert_eq!(call("0 1\n1 x").fails(2, "input-mismatch").mentions("queries.txt:2:3").stdout, "b\n");
}

#[test]
fn a_search_that_reads_only_the_header_runs_once() {
    let puzzle = "input { end: int } then repeat { n: int }  state x: 0..=end = 0  moves x + 1
        let far = find distances else -1  print far[n] + case";
    let results = Call::run(puzzle).arg("--json").stdin("9 5 7").output().json();
    let summary: Vec<_> = results.iter().map(|line| (line["answer"].as_i64(), line["stats"].is_object())).collect();
    assert_eq!(summary, [(Some(6), true), (Some(9), false)]);
}

#[test]
fn each_query_is_answered_before_the_next_is_read() {
    let call = Call::run("input skip \"#\" { k: int } then repeat { n: int }  print k * n");
    let mut child = call.command().spawn().expect("the binary starts");
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    stdin.write_all(b"3\n5\n# more to come\n").expect("it reads");
    assert_eq!(BufReader::new(stdout).lines().next().expect("a line").expect("text"), "15");
    drop(stdin);
    assert!(child.wait().expect("it ends").success());
}
