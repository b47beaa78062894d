//! What the protocol asks of any server.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{MAIN, editing};
use crate::call::Call;

#[test]
fn a_bad_request_is_refused_and_the_server_goes_on() {
    let mut editor = editing("print x");
    assert_eq!(editor.request("textDocument/moniker", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": 3 })).unwrap_err().code, -32602);
    editor.notify("textDocument/didChange", json!([]));
    assert_eq!(editor.ask("hover", "unopened.puzzle", (0, 0)), Value::Null);
    assert_eq!(editor.ask("hover", MAIN, (99, 99)), Value::Null);
    assert_eq!(editor.diagnostics(MAIN).len(), 1);
}

#[test]
fn the_server_ends_with_the_editor() {
    let mut polite = editing("print 1");
    assert_eq!(polite.request("shutdown", Value::Null).unwrap(), Value::Null);
    polite.notify("exit", Value::Null);
    assert_eq!(polite.leave(), Some(0));
    assert_eq!(editing("print 1").leave(), Some(0));
    let mut abrupt = editing("print 1");
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.leave(), Some(1));
    Call::new("lsp").stdin("print 1\n").fails(2, "bad-call").mentions("puzzle check");
}

#[test]
fn a_plain_editor_is_sent_nothing_that_it_did_not_ask_for() {
    let text = "let idle = 1\nlet a = 1\nlet a = 2\nprint a + knigth";
    let mut plain = Editor::with_capabilities(&[], json!({}));
    plain.open(MAIN, text);
    assert!(plain.offers["codeActionProvider"].is_null() && plain.offers["semanticTokensProvider"].is_null());
    assert_eq!(plain.ask("hover", MAIN, (0, 5))["contents"], json!({ "kind": "plaintext", "value": "idle: int\n" }));
    assert_eq!(plain.ask("codeAction", MAIN, (3, 0)), json!([]));
    let items = plain.ask("completion", MAIN, (3, 6));
    assert!(items.as_array().unwrap().iter().all(|item| item["kind"].as_u64().unwrap() <= 18));

    for (text, field) in [(text, "relatedInformation"), ("let idle = 1\nprint 1", "tags")] {
        plain.change(MAIN, text);
        assert!(plain.diagnostics(MAIN)[0][field].is_null(), "{field}");
        assert!(editing(text).diagnostics(MAIN)[0][field].is_array(), "{field}");
    }
}

#[test]
fn only_the_kinds_of_action_that_are_asked_for_come() {
    let mut editor = editing("print knigth");
    for (only, count) in [("quickfix", 1), ("", 1), ("source.fixAll", 0), ("quickfix.other", 0)] {
        let context = json!({ "context": { "diagnostics": [], "only": [only] } });
        assert_eq!(editor.ask_with("codeAction", MAIN, (0, 0), context).unwrap().as_array().unwrap().len(), count);
    }
}

#[test]
fn a_request_that_waits_for_a_check_can_be_cancelled() {
    // The check needs the value, which takes far longer than two messages do.
    let mut editor =
        editing("state x: 0..9 = count(a for a in 0..99999, b in 0..99999 if a == b)\nmoves x\nfind count");
    let params = json!({ "textDocument": { "uri": editor.uri(MAIN) }, "position": { "line": 0, "character": 6 } });
    let id = editor.begin("textDocument/hover", params);
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response().unwrap_err().code, -32800);
    assert!(editor.ask("hover", MAIN, (0, 6)).is_object());
}

#[test]
fn an_address_may_have_one_slash_and_those_that_come_back_have_no_dots() {
    let mut editor = Editor::start(&[("rules.puzzle", "let far = 9"), ("inner/main.puzzle", "")]);
    let main = editor.uri("inner/main.puzzle").replace("file:///", "file:/");
    editor.open(&main, "use \"../rules.puzzle\"\nprint far");
    assert_eq!(editor.ask("definition", &main, (1, 7))["uri"], editor.uri("rules.puzzle"));
}
