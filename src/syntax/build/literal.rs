//! The values of numbers, chars, strings and `"""` blocks.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::{Pair, Rule, optional, parts};
use crate::syntax::recover::SyntaxError;
use crate::syntax::tree::{Expr, ExprKind, Piece};
use crate::value::{Padding, Real};

/// The widest field of a `{E:<5}`.
const MAX_WIDTH: usize = 10_000;
/// The most decimals of a `{E:.4}`.
const MAX_DECIMALS: usize = 100;

impl Builder<'_> {
    pub(super) fn number(&self, pair: &Pair) -> i64 {
        let text = pair.as_str();
        text.parse().or_else(|_| text.replace('_', "").parse()).unwrap_or_else(|_| {
            self.report(bad_number(text, &self.span(pair)));
            i64::MAX
        })
    }

    pub(super) fn real(&self, pair: &Pair) -> Real {
        let text = pair.as_str().replace('_', "");
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        text.parse().ok().filter(|_| is_plain).and_then(Real::new).unwrap_or_else(|| {
            let (code, message, label) = match is_plain { true => (Code::BadLiteral, "this number is too large for a real", "passes 10**308"),
                false => (Code::ForeignSyntax, "this is neither a number nor a name", "digits, then letters"),
            };
            let help = "a real has only digits, on both sides of its point; write a power of ten out, as in `1.5 * 10.0 ** -9`";
            self.report(Diagnostic::new(code, message).at(&self.span(pair), label).with_help(help));
            Real::ZERO
        })
    }

    /// The least int is one too large until its sign is seen. Takes back that report if `operand` is its digits.
    pub(super) fn forgive_least_int(&self, operand: &Expr) -> bool {
        matches!(operand.kind, ExprKind::Int(i64::MAX))
            && operand.span.text().replace('_', "").parse() == Ok(i64::MIN.unsigned_abs())
            && self.mistakes.borrow_mut().pop().is_some()
    }

    pub(super) fn character(&self, pair: &Pair) -> char {
        let quoted = pair.as_str();
        let value = self.unescape(&quoted[1..quoted.len() - 1], pair.as_span().start() + 1);
        value.chars().next().expect("a char literal is not empty")
    }

    pub(super) fn text(&self, pair: &Pair) -> ExprKind {
        if pair.as_rule() == Rule::raw_block || optional(pair, Rule::interpolation).is_none() {
            return ExprKind::String(self.plain_text(pair));
        }
        let pieces = pair.clone().into_inner().filter_map(|piece| match piece.as_rule() {
            Rule::characters => Some(Piece::Literal(self.characters(&piece))),
            Rule::interpolation => {
                let value = self.operand(&piece);
                Some(Piece::Value { value, pad: optional(&piece, Rule::padding).map(|pad| self.padding(&pad)) })
            }
            _ => None,
        });
        ExprKind::Text(pieces.collect())
    }

    /// A text that is needed before anything is evaluated, as the text of `owner`.
    pub(super) fn fixed_text(&self, pair: &Pair, owner: &str) -> String {
        if let Some(interpolation) = optional(pair, Rule::interpolation) {
            let span = self.span(&interpolation);
            self.report(
                Diagnostic::new(Code::BadLiteral, format!("{owner} cannot have a value in braces"))
                    .at(&span, "nothing is evaluated here")
                    .with_help("write the value out, or `{{` and `}}` for the braces themselves")
                    .with_fix(&span, span.text().replace('{', "{{").replace('}', "}}")),
            );
        }
        self.plain_text(pair)
    }

    fn plain_text(&self, pair: &Pair) -> String {
        if pair.as_rule() == Rule::string {
            return parts(pair, Rule::characters).map(|run| self.characters(&run)).collect();
        }
        let quoted = pair.as_str();
        self.refuse_undecoded(quoted, pair.as_span().start());
        unindent(&quoted[3..quoted.len() - 3])
    }

    fn characters(&self, run: &Pair) -> String {
        self.unescape(run.as_str(), run.as_span().start())
    }

    /// `start` is the place of `text` in the draft.
    fn unescape(&self, text: &str, start: usize) -> String {
        self.refuse_undecoded(text, start);
        let mut value = String::with_capacity(text.len());
        let mut unknown = None;
        let mut chars = text.char_indices();
        while let Some((at, c)) = chars.next() {
            let second = if matches!(c, '\\' | '{' | '}') { chars.next().map(|(_, second)| second) } else { None };
            value.push(match (c, second) {
                ('\\', Some('n')) => '\n',
                ('\\', Some('t')) => '\t',
                ('\\', Some(escaped)) => {
                    if !matches!(escaped, '\\' | '"' | '\'') {
                        unknown.get_or_insert((start + at, escaped));
                    }
                    escaped
                }
                _ => c,
            });
        }
        if let Some((at, escaped)) = unknown {
            self.report(bad_escape(escaped, &self.draft.span(at..at + 1 + escaped.len_utf8())));
        }
        value
    }

    fn refuse_undecoded(&self, text: &str, start: usize) {
        if let Some((at, found)) = text.match_indices(crate::text::UNDECODED).next() {
            let error = SyntaxError::undecoded(start + at..start + at + found.len());
            self.report(error.diagnostic(self.draft));
        }
    }

    fn padding(&self, pair: &Pair) -> Padding {
        let (width, decimals) = pair.as_str().split_once('.').map_or((pair.as_str(), None), |(a, b)| (a, Some(b)));
        let at_most = |digits: &str, most: usize, what: &str| {
            digits.parse().ok().filter(|&count| count <= most).unwrap_or_else(|| {
                self.report(
                    Diagnostic::new(
                        Code::TooLarge,
                        format!("a value cannot be {}", what.replace('N', &most.to_string())),
                    )
                    .at(&self.span(pair), "too wide")
                    .with_help("write a smaller width, as in `{x:>5}`"),
                );
                0
            })
        };
        Padding {
            width: width.get(2..).map_or(0, |digits| at_most(digits, MAX_WIDTH, "padded to more than N characters")),
            aligns_right: width.starts_with(":>"),
            decimals: decimals.map(|digits| at_most(digits, MAX_DECIMALS, "printed with more than N decimals")),
        }
    }
}

/// The value of a `"""` block whose quotes hold `inside`.
fn unindent(inside: &str) -> String {
    let is_blank = |line: &&str| line.trim().is_empty();
    let mut lines: Vec<_> = inside.split('\n').collect();
    if lines.len() > 1 && is_blank(&lines[0]) {
        lines.remove(0);
    }
    lines.pop_if(|line| is_blank(line));

    // A tab has no known width, so it matches only a tab. The other blanks are alike.
    fn indentation(line: &str) -> impl Iterator<Item = bool> {
        line.chars().take_while(|c| c.is_whitespace()).map(|c| c == '\t')
    }
    let filled = || lines.iter().copied().filter(|line| !is_blank(line));
    let model = filled().next().unwrap_or_default();
    let shared = |line| indentation(model).zip(indentation(line)).take_while(|(a, b)| a == b).count();
    let common = filled().map(shared).min().unwrap_or(0);
    let rests = lines.iter().map(|line| line.char_indices().nth(common).map_or("", |(at, _)| &line[at..]));
    rests.collect::<Vec<_>>().join("\n")
}

fn bad_escape(escaped: char, span: &Span) -> Diagnostic {
    let mistake =
        Diagnostic::new(Code::BadLiteral, format!("`\\{escaped}` is not an escape")).at(span, "unknown escape");
    match escaped {
        '{' | '}' => mistake
            .with_help(format!("a brace in a string is written twice: `{escaped}{escaped}`"))
            .with_fix(span, format!("{escaped}{escaped}")),
        _ => mistake
            .with_help(r#"write `\\` for a backslash; the other escapes are `\n`, `\t`, `\"` and `\'`"#)
            .with_fix(span, format!("\\\\{escaped}")),
    }
}

fn bad_number(text: &str, span: &Span) -> Diagnostic {
    let Some(digits_len) = text.find(|c: char| !c.is_ascii_digit() && c != '_') else {
        return Diagnostic::new(Code::BadLiteral, "this number is too large for an int")
            .at(span, "needs more than 64 bits")
            .with_help(format!("the largest int is {}; for a number that nothing reaches, write `inf`", i64::MAX));
    };
    let (digits, rest) = text.split_at(digits_len);
    let in_base = |base| i64::from_str_radix(&rest[1..].replace('_', ""), base).ok().map(|value| value.to_string());
    let (reason, meant) = match (digits, rest.as_bytes()) {
        ("0", [b'x' | b'X', _, ..]) => ("numbers are decimal", in_base(16)),
        ("0", [b'b' | b'B', _, ..]) => ("numbers are decimal", in_base(2)),
        ("0", [b'o' | b'O', _, ..]) => ("numbers are decimal", in_base(8)),
        (_, [b'e' | b'E', power @ ..]) if !power.is_empty() && power.iter().all(u8::is_ascii_digit) => {
            let power = format!("10 ** {}", &rest[1..]);
            ("powers are written out", Some(if digits == "1" { power } else { format!("({digits} * {power})") }))
        }
        _ if ["l", "ll", "u", "ul", "ull", "i32", "i64", "u32", "u64"].contains(&&*rest.to_lowercase()) => {
            ("every int has 64 bits, and needs no suffix", Some(digits.to_owned()))
        }
        (_, [b'x', size @ ..]) if !size.is_empty() && size.iter().all(u8::is_ascii_digit) => {
            ("an empty board is made by `blank`", Some(format!("blank({digits}, {})", &rest[1..])))
        }
        _ if crate::syntax::RESERVED.contains(&rest) => ("a blank is missing", Some(format!("{digits} {rest}"))),
        _ => ("a product needs its sign", Some(format!("{digits} * {rest}"))),
    };
    let mistake =
        Diagnostic::new(Code::BadLiteral, "this is neither a number nor a name").at(span, "digits, then letters");
    match meant.filter(|meant| meant.len() < 60) {
        Some(meant) => mistake.with_help(format!("{reason}: write `{meant}`")).with_fix(span, meant),
        None => mistake.with_help("a number has only digits and `_`, and a name starts with a letter"),
    }
}
