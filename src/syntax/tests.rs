//! What must hold of any text. The wording of each message is pinned by the files in `tests/mistakes/`.

use std::path::Path;

use super::token::tokens;
use super::tree::StatementKind;
use super::*;
use crate::diagnostic::Code;

/// Each file holds the text that its name stands for: `a` uses `b`, which uses `a`, and each number uses the next.
struct Files;

impl Loader for Files {
    fn load(&self, _: &Source, path: &str) -> Result<Loaded> {
        let text = match (path, path.parse::<usize>()) {
            ("a", _) => "use \"b\"".to_owned(),
            ("b", _) => "use \"a\"".to_owned(),
            (_, Ok(number)) => format!("use \"{}\"", number + 1),
            _ => String::new(),
        };
        Ok(Loaded { name: path.to_owned(), text })
    }

    fn identity(&self, source: &Source) -> String {
        source.name.clone()
    }
}

pub fn read(text: &str) -> (Tree, Vec<Diagnostic>) {
    parse(&Source::new("main", text), &Files, &Budget::default())
}

/// The codes for a text, read on a stack of the size that a run has.
fn codes(text: String) -> Vec<Code> {
    let thread = std::thread::Builder::new().stack_size(crate::host::stack::size());
    thread.spawn(move || read(&text).1.iter().map(Diagnostic::kind).collect()).unwrap().join().unwrap()
}

fn puzzles(folder: &str, prefix: &str) -> Vec<String> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "puzzle"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn thirty_nested_brackets_and_a_long_sum_are_read() {
    for (open, close) in [("(", ")"), ("[", "]"), ("abs(", ")"), ("\"{", "}\""), ("if true then ", " else 0")] {
        assert_eq!(codes(format!("print {}1{}", open.repeat(30), close.repeat(30))), []);
    }
    assert_eq!(codes(format!("print 1{}", " + 1".repeat(4_000))), []);
}

#[test]
fn deep_forms_are_refused() {
    for open in ["(", "[", "{", "f(", "xs[", "\"{", "if ", "if a then ", "(find max "] {
        assert_eq!(codes(format!("print {}1", open.repeat(100_000))), [Code::TooDeep], "{open}");
    }
    for open in ["if a { ", "while a { ", "step if (", "return { a: ", "slide if a.else + if "] {
        assert_eq!(codes(format!("move m {{ {}", open.repeat(100_000))), [Code::TooDeep], "{open}");
    }
    for open in ["rule r { ", "puzzle p { ", "state x: { a: ", "input { a: [", "print [x for x in xs by if "] {
        assert_eq!(codes(open.repeat(50_000)), [Code::TooDeep], "{open}");
    }
    for open in ["on step { ", "settle { ", "action a() { ", "let f() { ", "use r(a = (", "draw 'a' at [", "same by ("]
    {
        assert_eq!(codes(open.repeat(1_000)), [Code::TooDeep], "{open}");
    }
    assert_eq!(codes("moves e.to if e.if\n".repeat(1_000)), []);
}

#[test]
fn long_forms_are_refused() {
    assert_eq!(codes(format!("print 1{}", "+1".repeat(200_000))), [Code::TooLarge]);
    for link in ["-", "not ", "2 ** ", "if a then b else "] {
        assert_eq!(codes(format!("print {}1", link.repeat(6_000))), [Code::TooLarge], "{link}");
    }
    assert_eq!(codes(format!("print xs{}", "[0]".repeat(6_000))), [Code::TooLarge]);
    assert_eq!(codes(format!("prefer more a{}", ".a".repeat(6_000))), [Code::TooLarge]);
    assert_eq!(codes(format!("settle for {}i in xs {{}}", "i in xs, ".repeat(6_000))), [Code::TooLarge]);
    assert_eq!(codes(format!("state x: {}int = []", "set of ".repeat(6_000))), [Code::TooLarge]);
    assert_eq!(codes(format!("move m {{ {}{{}} }}", "if a {} else ".repeat(6_000))), [Code::TooLarge]);
}

#[test]
fn a_mistake_deep_in_brackets_is_found_once() {
    for open in ["(", "[", "f(", "xs[", "{", "[1; "] {
        assert_eq!(codes(format!("state x: {}1 +", open.repeat(150))).len(), 1, "{open}");
    }
    assert_eq!(codes(format!("rule r {{\n  let a = {}1 +\n}}", "(".repeat(150))), [Code::Syntax]);
}

#[test]
fn repairing_a_quote_does_not_let_deep_nesting_past_the_limit() {
    assert_eq!(codes(format!("print '{{{}'", "(".repeat(100_000))), [Code::BadLiteral]);
}

#[test]
fn endless_and_circular_uses_are_refused() {
    assert_eq!(codes("use \"a\"".into()), [Code::Cycle]);
    assert_eq!(codes("use \"1\"".into()), [Code::TooDeep]);
}

#[test]
fn a_file_full_of_mistakes_gets_a_bounded_report() {
    assert_eq!(codes("print a && b\n".repeat(10_000)).len(), file::MAX_MISTAKES);
    assert_eq!(codes(format!("print [{}]", "1 ".repeat(10_000))), [Code::Syntax]);
    assert_eq!(codes(format!("move m {{\n{}}}", "  x + 1\n".repeat(10_000))), [Code::Syntax]);
}

#[test]
fn a_broken_statement_keeps_its_keyword_and_names_and_spares_the_others() {
    let (tree, mistakes) = read("let a = 1\nstat b: int = 0\nlet c = (a +\ngoal b == c");
    let outline = tree.statements.iter().map(|statement| match &statement.kind {
        StatementKind::Broken { keyword, names } => Some((*keyword, names.iter().map(Span::text).collect())),
        _ => None,
    });
    let expected = [None, Some((Some("state"), vec!["stat", "b", "int"])), Some((Some("let"), vec!["c", "a"])), None];
    assert_eq!(outline.collect::<Vec<_>>(), expected);
    assert_eq!(mistakes.len(), 2);
}

#[test]
fn each_fix_removes_its_mistake_and_adds_none() {
    for text in puzzles("tests/mistakes", "syntax-") {
        let mistakes = read(&text).1;
        for fix in mistakes.iter().filter_map(Diagnostic::fix) {
            let mut fixed = text.clone();
            fixed.replace_range(fix.span.range.clone(), &fix.replacement);
            assert_eq!(read(&fixed).1.len(), mistakes.len() - 1, "{fix:?}");
        }
    }
}

#[test]
fn one_token_lost_or_doubled_is_nearly_always_one_mistake() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut refused, mut cascades) = (0, 0);
    for text in puzzles("tests/language", "") {
        let all: Vec<_> = tokens(&text).collect();
        for _ in 0..10 {
            let token = random.choice(&all).unwrap();
            let copies = if random.bool() { String::new() } else { format!("{0} {0}", token.text) };
            let mistakes = read(&[&text[..token.start], &copies, &text[token.end()..]].concat()).1;
            assert!(mistakes.iter().all(|mistake| mistake.advice().is_some_and(|help| !help.is_empty())));
            refused += usize::from(!mistakes.is_empty());
            cascades += usize::from(mistakes.len() > 1);
        }
    }
    assert!(refused > 500 && cascades * 50 < refused, "{cascades} cascades in {refused} refusals");
}

#[test]
fn any_heap_of_tokens_is_read_to_its_end() {
    let texts = puzzles("tests/mistakes", "syntax-");
    let all: Vec<_> = texts.iter().flat_map(|text| tokens(text)).map(|token| token.text).collect();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5_000 {
        let start = random.usize(..all.len() - 12);
        let mut text = String::new();
        for word in &all[start..start + random.usize(1..12)] {
            text += if random.u8(..4) == 0 { random.choice(&all).unwrap() } else { word };
            text += random.choice(["", " ", " ", " ", "\n"]).unwrap();
        }
        let (tree, mistakes) = read(&text);
        let is_broken = tree.statements.iter().any(|statement| matches!(statement.kind, StatementKind::Broken { .. }));
        assert!(!is_broken || !mistakes.is_empty(), "{text:?} is dropped in silence");
        let mut places = mistakes.iter().flat_map(Diagnostic::places);
        assert!(places.all(|label| text.get(label.span.range.clone()).is_some()), "{text:?}");
    }
}

#[test]
fn the_grammar_and_the_editors_know_the_same_reserved_words() {
    let file = |path| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let sorted = |mut words: Vec<String>| {
        words.sort();
        words
    };
    let reserved = sorted(RESERVED.iter().map(|&word| word.to_owned()).collect());

    let editors: serde_json::Value = serde_json::from_str(&file("editors/vscode/puzzle.tmLanguage.json")).unwrap();
    let patterns = editors["repository"]["reserved"]["patterns"].as_array().unwrap();
    let choices = patterns.iter().map(|pattern| pattern["match"].as_str().unwrap());
    let choices = choices.map(|choice| choice.strip_prefix(r"\b(?:").unwrap().strip_suffix(r")\b").unwrap());
    assert_eq!(sorted(choices.flat_map(|choice| choice.split('|')).map(str::to_owned).collect()), reserved);

    let grammar = file("grammar/puzzle.pest");
    let words = grammar.split(|c: char| !c.is_ascii_lowercase()).filter(|word| !word.is_empty());
    let mut refused =
        sorted(words.filter(|word| grammar::parse(Rule::name, word).is_err()).map(str::to_owned).collect());
    refused.dedup();
    assert_eq!(refused, reserved);
}
