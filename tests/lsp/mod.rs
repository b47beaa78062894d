//! `puzzle lsp`, as an editor meets it.

mod editing;
mod editor;
mod protocol;

use serde_json::{Value, json};

use editor::Editor;

const MAIN: &str = "main.puzzle";

const MAZE: &str = "\
# The width of the maze.
param side = 4
grid blank(side, side)
let twice(n) = 2 * n
start (0, 0)
goal here.row == twice(1)
moves knight cost abs(dir.row)
find shortest using dijkstra
print [side for side in \"ab\"]
";

fn editing(text: &str) -> Editor {
    let mut editor = Editor::start(&[]);
    editor.open(MAIN, text);
    editor
}

fn range(line: u32, from: u32, to: u32) -> Value {
    json!({ "start": { "line": line, "character": from }, "end": { "line": line, "character": to } })
}

fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

fn hover(editor: &mut Editor, at: (u32, u32)) -> String {
    editor.ask("hover", MAIN, at)["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

/// What is offered at the end of a text.
fn completions(text: &str) -> Vec<String> {
    let end = (text.matches('\n').count() as u32, u32::from(u16::MAX));
    let items = editing(text).ask("completion", MAIN, end);
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn diagnostics_come_unasked_and_follow_the_unsaved_text() {
    let mut editor = Editor::start(&[(MAIN, "print 1")]);
    editor.open(MAIN, "print true && false\nprint nothing");
    editor.receive();
    let found = editor.reports[0]["diagnostics"].as_array().unwrap();
    assert_eq!(codes(found), ["foreign-syntax", "unknown-name"]);
    assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range(0, 11, 13), &json!(1)));
    assert!(found[0]["message"].as_str().unwrap().ends_with("help: write `and` in place of `&&`"));

    editor.change(MAIN, "let unused = 1\nprint 2");
    assert_eq!(editor.diagnostics(MAIN)[0]["severity"], 2);
    editor.close(MAIN);
    assert!(editor.diagnostics(MAIN).is_empty());
}

#[test]
fn columns_count_utf16_units_whatever_the_line_ends() {
    let mut editor = editing("\u{feff}print x\r\nlet 墙 = 1\rprint \"🐄é{墙}\" + y");
    let ranges: Vec<_> = editor.diagnostics(MAIN).iter().map(|found| found["range"].clone()).collect();
    assert_eq!(ranges, [range(0, 7, 8), range(2, 17, 18)]);
    assert_eq!(editor.ask("hover", MAIN, (2, 11))["range"], range(2, 11, 12));
}

#[test]
fn a_suggestion_is_a_quick_fix_on_its_own_line() {
    let mut editor = editing("print 1\nprint knigth\nprnt 2");
    assert_eq!(editor.ask("codeAction", MAIN, (0, 0)), json!([]));
    for (line, title, edit) in [
        (1, "Change `knigth` to `knight`", json!({ "range": range(1, 6, 12), "newText": "knight" })),
        (2, "Change `prnt` to `print`", json!({ "range": range(2, 0, 4), "newText": "print" })),
    ] {
        let action = &editor.ask("codeAction", MAIN, (line, 0))[0];
        assert_eq!(action["title"], title);
        assert_eq!(action["edit"]["changes"][editor.uri(MAIN)], json!([edit]));
    }
}

#[test]
fn a_mistake_in_a_used_file_is_shown_at_the_use_until_it_is_mended_there() {
    let mut editor = Editor::start(&[("my rules/é.puzzle", "\nlet a = 1 +")]);
    let (main, used) = ("my%20rules/main.puzzle", "my%20rules/%C3%A9.puzzle");
    editor.open(main, "print a\nuse \"é.puzzle\"");
    let found = editor.diagnostics(main);
    assert_eq!((found.len(), &found[0]["range"]), (1, &range(1, 0, 14)));
    assert!(found[0]["message"].as_str().unwrap().starts_with("in `é.puzzle`, line 2: "));
    let location = json!({ "uri": editor.uri(used), "range": range(1, 10, 11) });
    assert_eq!(found[0]["relatedInformation"][0]["location"], location);

    editor.open(used, "let a = 1 + 1");
    assert!(editor.diagnostics(main).is_empty());
    editor.close(used);
    assert_eq!(editor.diagnostics(main), found);
}

#[test]
fn values_are_checked_but_no_search_is_started() {
    let mut editor = editing("grid \"ab\"\nstart 'z'\nmoves king\nfind count");
    assert_eq!(codes(&editor.diagnostics(MAIN)), ["bad-start"]);
    editor.change(MAIN, "state x: int = 0\nmoves x + 1\nlet endless = find count\nprint endless\nfind count");
    assert!(editor.diagnostics(MAIN).is_empty());
}

#[test]
fn hover_gives_types_and_doc_lines() {
    let mut editor = editing(MAZE);
    assert_eq!(hover(&mut editor, (2, 12)), "```puzzle\nside: int\n```\nThe width of the maze.");
    for (at, words) in [
        ((5, 18), "twice(int): int"),
        ((5, 6), "here: cell"),
        ((5, 11), "The row of a cell"),
        ((6, 7), "knight: list of cell"),
        ((6, 19), "abs("),
        ((6, 23), "dir: cell"),
        ((6, 14), "What the move costs"),
        ((7, 6), "The least cost"),
        ((7, 22), "Cheapest first"),
    ] {
        let shown = hover(&mut editor, at);
        assert!(shown.contains(words), "{at:?}: {shown}");
    }
    assert_eq!(hover(&mut editor, (8, 8)), "```puzzle\nside: char\n```\n");
    assert_eq!(hover(&mut editor, (0, 8)), "");
}

#[test]
fn hover_works_beside_a_half_written_statement() {
    let mut editor = editing("let far = (1, 2)\nprint far\nprint max(far.row, ");
    assert!(hover(&mut editor, (1, 7)).contains("far: cell"));
    assert!(hover(&mut editor, (2, 11)).contains("far: cell"));
}

#[test]
fn a_name_leads_to_its_definition_in_any_file() {
    let mut editor = Editor::start(&[("rules.puzzle", "\nlet far = 9")]);
    editor.open(MAIN, "use \"rules.puzzle\"\nprint [x + far + inf for x in 0..2]");
    for (column, file, range) in [(7, MAIN, range(1, 25, 26)), (12, "rules.puzzle", range(1, 4, 7))] {
        assert_eq!(editor.ask("definition", MAIN, (1, column)), json!({ "uri": editor.uri(file), "range": range }));
    }
    assert_eq!(editor.ask("definition", MAIN, (1, 18)), Value::Null);
}

#[test]
fn completion_offers_what_fits_the_place() {
    assert_eq!(completions("find shortest using d")[..3], ["bfs", "dfs", "dijkstra"]);
    assert_eq!(completions("goal here."), ["row", "col", "layer", "rows", "cols", "layers"]);
    assert!(completions("find ").starts_with(&["shortest".into(), "shortest paths".into()]));
    assert!(completions("print 1 # kn").is_empty() && completions("print \"kn").is_empty());

    let offered = completions("input { rows: int }\nlet half = (1 +\nmove m for item in 0..3 { require it");
    for name in ["rows", "half", "item", "knight", "manhattan", "here", "blocked"] {
        assert_eq!(offered.iter().filter(|offer| *offer == name).count(), 1, "{name}");
    }
    assert!(!offered.contains(&"it".into()));
}

#[test]
fn every_stage_of_typing_a_puzzle_is_served() {
    let mut editor = Editor::start(&[]);
    let file = "untitled:Untitled-1";
    editor.open(file, "");
    for (end, _) in MAZE.char_indices() {
        editor.change(file, &MAZE[..end]);
        let cursor = (MAZE[..end].matches('\n').count() as u32, 99);
        assert!(editor.ask("completion", file, cursor).is_array());
        editor.ask("hover", file, cursor);
    }
    assert!(editor.diagnostics(file).is_empty());
    editor.change(file, &"(".repeat(100_000));
    assert_eq!(codes(&editor.diagnostics(file)), ["too-deep"]);
    editor.change(file, "print 1\0");
    assert_eq!(codes(&editor.diagnostics(file)), ["not-text"]);
}
