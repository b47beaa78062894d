//! The patterns and conditions of `hints.txt`, which are matched against the tokens around a failure.
//!
//! A pattern is a row of elements, and its tokens lie on one line unless `BREAK` or `GAP` stands between them.
//!
//! | Element | Means |
//! | --- | --- |
//! | `a\|b` | A word or a sign, a `<rule>` of the grammar, or a class such as `NAME`; see [`Matcher::ends`]. |
//! | `x=a\|b` | The same, captured as `$x`. |
//! | `NOT:a\|b` | None of these comes next. |
//! | `^` | The parser failed here. Without one, it may have failed anywhere in the match, or just after it. |
//! | `[[`, `]]` | Around the place that is pointed at, which is otherwise the token that the parser refused. |
//! | `{{`, `}}` | Around what the repair replaces, if that is more or less than the place. |

use std::ops::Range;

use super::site::Site;
use super::words;
use crate::syntax::grammar::{self, Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token};
use crate::vocabulary::{Objective, Strategy};

/// How many tokens before the failure a match may start, and how many one class may take.
const MAX_TOKENS: usize = 60;
/// The most bytes that a rule of the grammar is tried on.
const MAX_BYTES: usize = 2_000;

/// What a pattern has captured, and where its marks fell, as ranges of tokens.
pub struct Captures(Vec<(&'static str, Range<usize>)>);

impl Captures {
    pub fn get(&self, name: &str) -> Option<Range<usize>> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, tokens)| tokens.clone())
    }

    pub fn between(&self, open: &str, close: &str) -> Option<Range<usize>> {
        Some(self.get(open)?.start..self.get(close)?.start)
    }
}

/// The match that starts first.
pub fn find(pattern: &[&'static str], site: &Site) -> Option<Captures> {
    let first = if pattern[0] == "^" { site.index } else { site.index.saturating_sub(MAX_TOKENS) };
    // What follows a statement that was cut short is not its error.
    let end = site.index + usize::from(pattern.contains(&"^") || !site.at_boundary());
    (first..end).filter(|&start| site.get(start).kind != Kind::Characters).find_map(|start| {
        let mut matcher = Matcher { site, captures: Vec::new() };
        matcher.matches(pattern, start, true).then_some(Captures(matcher.captures))
    })
}

/// Whether a condition such as `wants:comma|colon` or `!ended` holds.
pub fn holds(condition: &str, site: &Site) -> bool {
    if let Some(opposite) = condition.strip_prefix('!') {
        return !holds(opposite, site);
    }
    let (kind, choices) = condition.split_once(':').unwrap_or((condition, ""));
    choices.split('|').any(|choice| match (kind, choice) {
        ("starts", _) => site.starts_statement(),
        ("repeated", _) => site.token.text == site.previous.text && !site.token.first_on_line,
        ("ended", _) => site.at_boundary(),
        ("outdented", _) => site.starts_statement() && site.is_outdented(&site.token),
        ("in", keyword) => site.keyword() == keyword,
        ("wants", "value") => site.wants_value(),
        ("wants", "operator") => site.wants_operator(),
        ("wants", "end") => site.may_end(),
        ("wants", name) => site.wants(rule(name)),
        ("inside", "nothing") => site.open.is_empty(),
        ("inside", "block") => site.in_block(),
        ("inside", "string") => site.open.iter().any(|&open| site.get(open).kind == Kind::OpenQuote),
        ("inside", bracket) => site.bracket().is_some_and(|open| open.is(bracket)),
        ("before", text) => site.seek(site.index, |token| token.is(text)).is_some(),
        _ => unreachable!("`{condition}` is no condition"),
    })
}

fn rule(name: &str) -> Rule {
    static NAMES: std::sync::LazyLock<foldhash::HashMap<String, Rule>> =
        std::sync::LazyLock::new(|| Rule::all_rules().iter().map(|&rule| (format!("{rule:?}"), rule)).collect());
    *NAMES.get(name).unwrap_or_else(|| unreachable!("the grammar has no rule `{name}`"))
}

struct Matcher<'a> {
    site: &'a Site<'a>,
    captures: Vec<(&'static str, Range<usize>)>,
}

impl Matcher<'_> {
    /// Matches the rest of a pattern from the token `at`, by backtracking.
    fn matches(&mut self, pattern: &[&'static str], at: usize, may_break: bool) -> bool {
        let Some((&element, rest)) = pattern.split_first() else {
            let mut failures = self.captures.iter().filter(|(name, _)| *name == "^").peekable();
            return match failures.peek() {
                Some(_) => failures.any(|(_, place)| place.start == self.site.index),
                None => at >= self.site.index,
            };
        };
        if let Some(choices) = element.strip_prefix("NOT:") {
            let is_absent = choices.split('|').all(|choice| self.ends(choice, at, may_break).is_empty());
            return is_absent && self.matches(rest, at, may_break);
        }
        let (name, choices) = match element.as_bytes() {
            b"^" | b"[[" | b"]]" | b"{{" | b"}}" => (element, "NONE"),
            [b'a'..=b'z', b'=', _, ..] => (&element[..1], &element[2..]),
            _ => ("", element),
        };
        choices.split('|').any(|choice| {
            self.ends(choice, at, may_break).into_iter().any(|end| {
                self.captures.push((name, at..end));
                let is_found = self.matches(rest, end, end == at && (may_break || matches!(choice, "BREAK" | "GAP")));
                self.captures.truncate(self.captures.len() - usize::from(!is_found));
                is_found
            })
        })
    }

    /// Each place at which one choice can end if it starts at `at`, the preferred first.
    fn ends(&self, choice: &str, at: usize, may_break: bool) -> Vec<usize> {
        let (site, token) = (self.site, self.site.get(at));
        let only_if = |holds: bool, end: usize| Vec::from_iter(holds.then_some(end));
        let is_on_line = |index: usize| !site.get(index).first_on_line || index == at && may_break;
        // The ends of the runs of tokens that pass a test and whose brackets are balanced, the shortest first.
        let runs = |passes: &dyn Fn(usize) -> bool| {
            let (mut depth, mut ends) = (0, Vec::new());
            for index in (at..site.tokens.len()).take(MAX_TOKENS).take_while(|&index| passes(index)) {
                depth += site.tokens[index].depth_change();
                match depth {
                    ..0 => break,
                    0 => ends.push(index + 1),
                    _ => {}
                }
            }
            ends
        };
        let is_plain = |index: usize| is_on_line(index) && !site.get(index).is(";");
        match choice {
            "NONE" | "GAP" => vec![at],
            "BEGIN" => only_if(at == 0, at),
            "BREAK" => only_if(token.first_on_line, at),
            "TOUCH" => only_if(at > 0 && site.get(at - 1).end() == token.start, at),
            // Some of the line, all the rest of it, and all up to the closing bracket on whatever line.
            "SOME" => runs(&is_on_line),
            "REST" => Vec::from_iter(runs(&is_plain).pop()),
            "INSIDE" => vec![runs(&|_| true).pop().unwrap_or(at)],
            "WORDS" => runs(&|index| is_plain(index) && site.get(index).is_name()),
            "PROSE" => runs(&|index| is_plain(index) && !site.get(index).text.starts_with(['"', '{', '='])),
            _ if at >= site.tokens.len() || !is_on_line(at) => Vec::new(),
            _ => match choice.strip_prefix('<').and_then(|name| name.strip_suffix('>')).filter(|name| name.len() > 1) {
                Some(name) => Vec::from_iter(self.parsed(rule(name), at)),
                None => only_if(is_of_class(&token, choice), at + 1),
            },
        }
    }

    fn parsed(&self, rule: Rule, at: usize) -> Option<usize> {
        let start =
            Some(self.site.get(at)).filter(|token| token.depth_change() >= 0 && token.kind != Kind::Characters)?.start;
        let text = &self.site.text[start..self.site.text.floor_char_boundary(start + MAX_BYTES)];
        let end = start + grammar::extent(&grammar::parse(rule, text).ok()?.next()?).end;
        self.site.tokens[at..].iter().position(|token| token.end() == end).map(|last| at + last + 1)
    }
}

fn is_of_class(token: &Token, class: &str) -> bool {
    match class {
        "ANY" => true,
        "NAME" => token.is_name(),
        "RESERVED" => token.is_reserved(),
        "KEYWORD" => token.is_any(STATEMENTS),
        "KEYWORDISH" => words::resembles_keyword(token.text),
        "OBJECTIVE" => Objective::from_word(token.text).is_some(),
        "STRATEGY" => Strategy::from_word(token.text).is_some(),
        "NUMBER" => token.kind == Kind::Number,
        "THOUSANDS" => token.kind == Kind::Number && token.text.len() == 3,
        "CHAR" => token.kind == Kind::Character,
        "TEXT" => matches!(token.kind, Kind::OpenQuote | Kind::Block | Kind::Characters),
        "\"\"\"" => token.kind == Kind::Block,
        "CLOSEQUOTE" => token.kind == Kind::CloseQuote,
        "CLOSE" => token.kind == Kind::Close,
        "VALUE" => token.starts_value(),
        "END" => token.ends_value(),
        "SIGN" => token.kind == Kind::Sign && !token.is_any(&[",", ";", ":"]),
        "TILE" => token.kind == Kind::Sign && token.text.len() == 1 && !"',;:=\\`".contains(token.text),
        "UPDATE" => token.is_any(&["|=", "&=", "^=", "**=", "<<=", ">>="]),
        "BAR" => token.is("|"),
        "BARS" => token.is("||"),
        literal => token.is(literal),
    }
}
