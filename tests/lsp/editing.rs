//! Highlighting, references, renaming and formatting.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{MAIN, completions, editing, hover, range};

/// Each token of a text, as `type:text`.
fn highlighted(text: &str) -> Vec<String> {
    let mut editor = editing(text);
    let types = editor.offers["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", MAIN, (0, 0))["data"].take()).unwrap();
    let (mut line, mut column) = (0, 0);
    let tokens = data.chunks(5).map(|token| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let units: Vec<_> = text.lines().nth(line).unwrap().encode_utf16().skip(column).take(token[2]).collect();
        format!("{}:{}", types[token[3]].as_str().unwrap(), String::from_utf16(&units).unwrap())
    });
    tokens.collect()
}

fn rename(editor: &mut Editor, at: (u32, u32), name: &str) -> Result<Value, String> {
    editor.ask_with("rename", MAIN, at, json!({ "newName": name })).map_err(|refusal| refusal.message)
}

#[test]
fn tokens_are_classed_line_by_line() {
    let found = highlighted("grid \"\"\"\n#🐄\n\"\"\" # 🐄\nstate n: int = len(\"a\") + 1\nfind max here.row");
    let expected = "keyword:grid|string:\"\"\"|string:#🐄|string:\"\"\"|comment:# 🐄|keyword:state|variable:n|type:int|\
                    operator:=|function:len|string:\"|string:a|string:\"|operator:+|number:1|keyword:find|\
                    enumMember:max|variable:here|property:row";
    assert_eq!(found.join("|"), expected);
}

#[test]
fn a_word_is_a_keyword_only_in_its_place() {
    assert_eq!(highlighted("let draw = 1\nprint draw")[5], "variable:draw");
    assert_eq!(highlighted("draw 'x' at")[..3], ["keyword:draw", "string:'x'", "keyword:at"]);
}

#[test]
fn references_keep_to_one_definition() {
    let mut editor = editing("let n = 2\nlet f(n) = n * n\nprint \"{f(n)}\"");
    let mut ranges = |at, with_definition| {
        let context = json!({ "context": { "includeDeclaration": with_definition } });
        let found = editor.ask_with("references", MAIN, at, context).unwrap();
        found.as_array().unwrap().iter().map(|location| location["range"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(ranges((2, 10), true), [range(0, 4, 5), range(2, 10, 11)]);
    assert_eq!(ranges((1, 6), false), [range(1, 11, 12), range(1, 15, 16)]);
}

#[test]
fn renaming_reaches_into_used_files_and_overrides() {
    let mut editor = Editor::start(&[("rules.puzzle", "param far = 9")]);
    editor.open(MAIN, "use \"rules.puzzle\"\nprint far\nexample with far = 1 => \"1\"");
    let changes = &rename(&mut editor, (1, 7), "reach").unwrap()["changes"];
    let edit = |range| json!({ "range": range, "newText": "reach" });
    assert_eq!(changes[editor.uri("rules.puzzle")], json!([edit(range(0, 6, 9))]));
    assert_eq!(changes[editor.uri(MAIN)], json!([edit(range(1, 6, 9)), edit(range(2, 13, 16))]));
}

#[test]
fn a_renaming_that_would_change_the_meaning_is_refused() {
    let mut editor = editing("let n = 2\nprint [n + i for i in 0..inf % 3]");
    for (at, name, reason) in [
        ((0, 4), "i", "would change"),
        ((1, 11), "n", "would change"),
        ((0, 4), "inf", "would change"),
        ((0, 4), "goal", "cannot be a name"),
        ((0, 4), "a b", "cannot be a name"),
        ((1, 26), "big", "that the puzzle defines"),
    ] {
        assert!(rename(&mut editor, at, name).unwrap_err().contains(reason), "{name}");
    }
    editor.change(MAIN, "let n = 2\nprint n +");
    assert!(rename(&mut editor, (0, 4), "m").unwrap_err().contains("errors first"));
}

#[test]
fn formatting_is_one_edit_and_leaves_a_broken_text_alone() {
    let format = |text| {
        let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
        editing(text).ask_with("formatting", MAIN, (0, 0), options).unwrap()
    };
    let whole = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 8 } });
    assert_eq!(format("print 1+2\r\nprint  3"), json!([{ "range": whole, "newText": "print 1 + 2\r\nprint 3\r\n" }]));
    assert_eq!(format("print 1\n"), json!([]));
    assert_eq!(format("print  (1"), Value::Null);
}

const RULES: &str = "\
# Counts the steps.
rule meter(limit) {
  state used: 0..=limit = 0
  on step { used += 1 }
}
grid \"S..\"
start 'S'
moves right
use meter(limit = 2) as a
use meter(1) as b
find max a.used + b.used
";

#[test]
fn rules_and_their_names_are_offered_and_explained() {
    let offered = completions(&format!("{RULES}use "));
    assert!(offered.starts_with(&["meter".into()]) && offered.contains(&"gravity".into()), "{offered:?}");
    assert_eq!(completions(&format!("{RULES}goal a.")), ["used"]);
    let mut editor = editing(RULES);
    for (at, words) in
        [((8, 5), "meter(limit)"), ((10, 12), "used: int"), ((3, 2), "about to enter"), ((3, 13), "used: int")]
    {
        let shown = hover(&mut editor, at);
        assert!(shown.contains(words), "{at:?}: {shown}");
    }
}

#[test]
fn a_name_in_a_rule_is_renamed_once_for_all_its_uses() {
    let mut editor = editing(RULES);
    for (at, lines) in [((2, 9), vec![2, 3, 10, 10]), ((1, 12), vec![1, 2, 8]), ((1, 6), vec![1, 8, 9])] {
        let edits = rename(&mut editor, at, "other").unwrap()["changes"][editor.uri(MAIN)].take();
        let found: Vec<_> =
            edits.as_array().unwrap().iter().map(|edit| edit["range"]["start"]["line"].clone()).collect();
        assert_eq!(found, lines, "{at:?}");
    }
}
