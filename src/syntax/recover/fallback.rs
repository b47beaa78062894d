//! The errors that can happen anywhere, and what is said when no hint fits: what the grammar expected.

use super::error::{SyntaxError, one_of, quoted};
use super::site::Site;
use super::words::statement_meant;
use crate::diagnostic::{Code, listed};
use crate::syntax::grammar::{Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token};

/// The words and signs that are worth trying to insert, or to put in place of another sign.
const JOINERS: &[(Rule, &str)] =
    &[(Rule::equals, "="), (Rule::colon, ":"), (Rule::arrow, "=>"), (Rule::kw_in, "in"), (Rule::kw_of, "of")];

/// What the user calls each thing that the grammar may want.
#[rustfmt::skip]
const EXPECTED: &[(Rule, &str)] = &[
    (Rule::field, "a field"), (Rule::step, "a step"), (Rule::name, "a name"), (Rule::field_name, "a name"),
    (Rule::raw_block, "a string"), (Rule::equals, "`=`"), (Rule::colon, "`:`"), (Rule::arrow, "`=>`"),
    (Rule::kw_in, "`in`"), (Rule::kw_then, "`then`"), (Rule::kw_else, "`else`"), (Rule::comma, "`,`"),
    (Rule::open_brace, "`{`"), (Rule::close_paren, "`)`"), (Rule::close_bracket, "`]`"), (Rule::close_brace, "`}`"),
    (Rule::statement_start, "the end of the statement"),
];

/// How each statement is written.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "puzzle \"Title\"", "use push(\"$\") as crates", "param size = 8", "input { rows, cols: int, maze: grid(rows, cols) }",
    "let name = value", "grid blank(8, 8)", "state x: 0..=9 = 0", "start 'S'", "goal 'E'", "blocked '#'",
    "moves up, right if CONDITION cost 2", "move name if CONDITION { x += 1 }", "estimate manhattan(here, target)",
    "find shortest from (0, 0) as answer + 1", "print value", "example \"input\" => \"output\"",
    "rule name(tiles) { STATEMENTS }", "action name(a, b) { x += a }", "on step if CONDITION { require x > 0 }",
    "after move { x += 1 }", "settle { slide down }", "same by sort(xs)", "prefer more a, b less c", "draw '$' at boxes",
];

fn form_of(keyword: &str) -> Option<&'static str> {
    FORMS.iter().copied().find(|form| form.split(' ').next() == Some(keyword))
}

/// A help that shows how the statement, or the part of it that has the error, is written.
pub fn form(site: &Site) -> String {
    match form_of(site.keyword()) {
        _ if site.in_block() => "a step is written like `x = x + 1`, `require x > 0` or `if x > 0 { x -= 1 }`".into(),
        _ if site.bracket().is_some_and(|open| !open.is("{")) => {
            "separate the items in brackets with commas, and close each bracket".into()
        }
        Some(form) => format!("`{}` is written like `{form}`", site.keyword()),
        None => "start each statement with its keyword".into(),
    }
}

pub fn missing_joiner(site: &Site) -> Vec<SyntaxError> {
    let (token, previous) = (site.token, site.previous);
    let wanted = JOINERS.iter().filter(|&&(rule, _)| site.wants(rule) && !site.at_boundary());
    let errors = wanted.map(|&(_, joiner)| {
        let (message, end) = match token.is_any(&["=", ":", ",", ";"]) {
            true => (format!("`{joiner}` is needed here, not `{}`", token.text), token.end()),
            false => (format!("`{joiner}` is missing before {}", describe(token)), previous.end()),
        };
        SyntaxError::new(Code::Syntax, message)
            .at(token.range(), format!("needs `{joiner}` here"))
            .help(format!("write `{joiner}` after {}", describe(previous)))
            .write_at(previous.end()..end, if joiner == ":" { joiner.to_owned() } else { format!(" {joiner}") })
            .guess()
    });
    errors.collect()
}

pub fn unexplained(site: &Site) -> SyntaxError {
    if site.starts_statement() {
        return unknown_statement(site.token);
    }
    let named = EXPECTED.iter().filter(|&&(rule, _)| site.wants(rule)).map(|&(_, name)| name);
    let mut wanted: Vec<_> = site.wants_operator().then_some("an operator").into_iter().chain(named).collect();
    wanted.dedup();
    let wanted = if wanted.is_empty() { "more".to_owned() } else { listed(&wanted, "or") };
    let (message, label) = match site.at_boundary() {
        true => (format!("this statement ends where {wanted} should follow"), "ends here"),
        false => (format!("expected {wanted}, but found {}", describe(site.token)), "not expected"),
    };
    let error = SyntaxError::new(Code::Syntax, message).at(site.place(), label).help(form(site));
    site.bracket().into_iter().fold(error, |error, open| error.at(open.range(), "inside this"))
}

fn unknown_statement(token: Token) -> SyntaxError {
    let (code, message) = match token.is_name() {
        true => (Code::UnknownWord, format!("there is no statement called {}", quoted(token.text))),
        false => (Code::Syntax, format!("a statement cannot start with {}", describe(token))),
    };
    let meant = statement_meant(token.text).filter(|_| token.is_name());
    let help = match meant.and_then(|meant| Some((meant, form_of(meant)?))) {
        Some((meant, form)) => format!("did you mean `{meant}`? It is written like `{form}`"),
        None => format!("most statements start with {}; a comment starts with `#`", one_of(STATEMENTS.iter().copied())),
    };
    SyntaxError::new(code, message).at(token.range(), "not a statement").help(help)
}

/// A token as a message names it.
fn describe(token: Token) -> String {
    match token.kind {
        Kind::OpenQuote | Kind::CloseQuote | Kind::Block => "a string".to_owned(),
        _ => quoted(token.text),
    }
}
