//! A rough split of any text into words, signs and literals. It rejects nothing and decides nothing about what is
//! valid: it serves to measure a text before the grammar sees it, and to find one's way in a text that the grammar
//! refused.

use std::ops::Range;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::RESERVED;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A word that touches the `.` before it, and so is never reserved.
    Member,
    Number,
    /// From one `'` to the next on its line, whatever lies between.
    Character,
    /// A `"""` block, which runs to the end of the text if nothing closes it.
    Block,
    /// The `"` that opens a string.
    OpenQuote,
    /// A run of plain characters in a string.
    Characters,
    CloseQuote,
    /// An empty token at the end of a line on which a string is still open.
    MissingQuote,
    Open,
    Close,
    /// An operator, of this language or of another, or any other character.
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub first_on_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether this is that word or sign, rather than the same characters in a string or after a `.`.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && !matches!(self.kind, Kind::Characters | Kind::Member)
    }

    pub fn is_reserved(&self) -> bool {
        self.kind == Kind::Word && RESERVED.contains(&self.text)
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Word && !self.is_reserved()
    }

    /// 1 if this opens a bracket or a string, -1 if it ends one.
    pub fn depth_change(&self) -> isize {
        match self.kind {
            Kind::Open | Kind::OpenQuote => 1,
            Kind::Close | Kind::CloseQuote | Kind::MissingQuote => -1,
            _ => 0,
        }
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Whether a value can start with this token, leaving aside the prefixes and a table's brace.
    pub fn starts_value(&self) -> bool {
        self.is_name()
            || self.is_any(&["true", "false", "(", "["])
            || matches!(self.kind, Kind::Number | Kind::Character | Kind::Block | Kind::OpenQuote)
    }

    /// Whether a value can end with this token.
    pub fn ends_value(&self) -> bool {
        match self.kind {
            Kind::Word => self.is_name() || self.is("true") || self.is("false"),
            Kind::Member | Kind::Number | Kind::Character | Kind::Block | Kind::CloseQuote | Kind::Close => true,
            _ => false,
        }
    }
}

/// Longer signs come before those that begin them.
#[rustfmt::skip]
const LONG_SIGNS: &[&str] = &[
    "===", "!==", "..=", "..<", "...", "**=", "//=", "<<=", ">>=", "==", "!=", "<=", ">=", "=>", "=<", "<>", "~=", "..",
    "**", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", ":=", "&&", "||", "++", "--", "//", "/*", "*/",
    "->", "::",
];

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && XID_CONTINUE(c)
}

pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0, in_string: false, after_dot: false, braces: Vec::new() }
}

/// Each comment, from its `#` to the end of its line.
pub fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let pieces = tokens(text).map(|token| token.range()).chain(std::iter::once(text.len()..text.len()));
    let gaps = pieces.map(move |piece| std::mem::replace(&mut end, piece.end)..piece.start);
    gaps.flat_map(move |gap| {
        let mut start = gap.start;
        text[gap].split('\n').filter_map(move |line| {
            let line_start = start;
            start += line.len() + 1;
            Some(line_start + line.find('#')?..line_start + line.len())
        })
    })
}

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    in_string: bool,
    after_dot: bool,
    /// For each open brace, whether it interrupts a string.
    braces: Vec<bool>,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let previous_end = self.at;
        let (kind, len) = if self.in_string {
            self.in_a_string()
        } else {
            self.skip_blanks();
            self.in_code()?
        };
        let start = self.at;
        self.at += len;
        let kind = if kind == Kind::Word && self.after_dot && start == previous_end { Kind::Member } else { kind };
        self.after_dot = kind == Kind::Sign && &self.text[start..self.at] == ".";
        let first_on_line = previous_end == 0 || self.text[previous_end..start].contains('\n');
        Some(Token { kind, text: &self.text[start..self.at], start, first_on_line })
    }
}

impl Tokens<'_> {
    fn skip_blanks(&mut self) {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
        }
        self.at = self.text.len() - rest.len();
    }

    fn in_code(&mut self) -> Option<(Kind, usize)> {
        let rest = &self.text[self.at..];
        let first = rest.chars().next()?;
        Some(match first {
            '0'..='9' => (Kind::Number, number_len(rest)),
            'a'..='z' | 'A'..='Z' | '_' => (Kind::Word, word_len(rest)),
            '"' if rest.starts_with("\"\"\"") => {
                (Kind::Block, rest[3..].find("\"\"\"").map_or(rest.len(), |len| len + 6))
            }
            '"' => {
                self.in_string = true;
                (Kind::OpenQuote, 1)
            }
            '\'' => character_len(rest).map_or((Kind::Sign, 1), |len| (Kind::Character, len)),
            '(' | '[' => (Kind::Open, 1),
            ')' | ']' => (Kind::Close, 1),
            '{' => {
                self.braces.push(false);
                (Kind::Open, 1)
            }
            '}' => {
                self.in_string = self.braces.pop().unwrap_or(false);
                (Kind::Close, 1)
            }
            ',' | ';' => (Kind::Sign, 1),
            _ if !first.is_ascii() && XID_START(first) => (Kind::Word, word_len(rest)),
            _ => {
                let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
                (Kind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()))
            }
        })
    }

    fn in_a_string(&mut self) -> (Kind, usize) {
        let rest = &self.text.as_bytes()[self.at..];
        let mut len = 0;
        loop {
            len += match rest[len..] {
                [b'\\', b'\\' | b'"' | b'{' | b'}', ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => 2,
                [] | [b'"' | b'{' | b'}' | b'\n', ..] => break,
                _ => 1,
            };
        }
        match rest.first() {
            _ if len > 0 => (Kind::Characters, len),
            Some(b'}') => (Kind::Sign, 1),
            ending => {
                self.in_string = false;
                match ending {
                    Some(b'"') => (Kind::CloseQuote, 1),
                    Some(b'{') => {
                        self.braces.push(true);
                        (Kind::Open, 1)
                    }
                    _ => (Kind::MissingQuote, 0),
                }
            }
        }
    }
}

fn word_len(rest: &str) -> usize {
    rest.find(|c| !is_name_part(c)).unwrap_or(rest.len())
}

fn number_len(rest: &str) -> usize {
    let whole = word_len(rest);
    match rest.as_bytes()[whole..] {
        [b'.', b'0'..=b'9', ..] => whole + 1 + word_len(&rest[whole + 1..]),
        _ => whole,
    }
}

/// The length of the quoted text that `rest` starts with, if its line closes it.
fn character_len(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut len = 1;
    loop {
        len += match bytes[len..] {
            [b'\'', ..] => return Some(len + 1),
            [] | [b'\n', ..] | [b'\\', b'\n', ..] => return None,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}
