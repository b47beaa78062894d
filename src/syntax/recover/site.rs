//! The place where the parser failed, and what can be seen from there: the tokens around it, the brackets that are
//! open, and what the grammar would have taken.

use std::ops::Range;

use super::words;
use crate::syntax::grammar::{Failure, Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token, tokens};

/// How many tokens after the failure the diagnoses can see.
const HORIZON: usize = 300;

pub struct Site<'a> {
    /// From the end of the last whole statement to the end of the file.
    pub text: &'a str,
    expected: &'a [Rule],
    /// From the start of the statement to some way past the failure.
    pub tokens: Vec<Token<'a>>,
    /// That of `token` in `tokens`.
    pub index: usize,
    /// The token that the parser refused. It is empty at the end of the file, as is any neighbour that is not there.
    pub token: Token<'a>,
    pub previous: Token<'a>,
    pub next: Token<'a>,
    /// The indexes of the brackets and quotes that are open at the failure, outermost first.
    pub open: Vec<usize>,
}

impl<'a> Site<'a> {
    pub fn new(text: &'a str, failure: &'a Failure) -> Self {
        let mut rest = tokens(text).skip_while(|token| token.is(";")).peekable();
        let is_before = |token: &Token| token.end() <= failure.at && token.start < failure.at;
        let mut seen: Vec<_> = std::iter::from_fn(|| rest.next_if(is_before)).collect();
        let index = seen.len();
        let mut open = Vec::new();
        for (index, token) in seen.iter().enumerate() {
            match token.depth_change() {
                1 => open.push(index),
                -1 => drop(open.pop()),
                _ => {}
            }
        }
        seen.extend(rest.take(HORIZON));
        let [previous, token, next] = [index.wrapping_sub(1), index, index + 1].map(|at| token_at(&seen, at, text));
        Self { text, expected: &failure.expected, tokens: seen, index, token, previous, next, open }
    }

    pub fn get(&self, index: usize) -> Token<'a> {
        token_at(&self.tokens, index, self.text)
    }

    /// The token so many after the refused one, or before it.
    pub fn near(&self, offset: isize) -> Token<'a> {
        self.get(self.index.wrapping_add_signed(offset))
    }

    /// The first word of the statement.
    pub fn keyword(&self) -> &'a str {
        self.get(0).text
    }

    pub fn before(&self) -> &[Token<'a>] {
        &self.tokens[..self.index]
    }

    pub fn wants(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn wants_value(&self) -> bool {
        [Rule::expression, Rule::number, Rule::domain, Rule::format].into_iter().any(|rule| self.wants(rule))
    }

    /// Whether an expression has been read, and could go on.
    pub fn wants_operator(&self) -> bool {
        self.wants(Rule::comparison) && self.previous.ends_value()
    }

    /// Whether what comes before the failure is a whole statement, or nothing.
    pub fn may_end(&self) -> bool {
        self.index == 0 || self.wants(Rule::statement_start)
    }

    /// Whether the refused token was meant to start a statement.
    pub fn starts_statement(&self) -> bool {
        self.index == 0 || self.may_end() && (self.token.first_on_line || self.previous.is(";"))
    }

    /// Whether the statement is over, going by the layout, though the grammar wants more of it.
    pub fn at_boundary(&self) -> bool {
        self.index > 0 && (self.index == self.tokens.len() || self.heads_line(&self.token, !self.open.is_empty()))
    }

    /// Whether the refused token is on a later line than the one before it.
    pub fn after_break(&self) -> bool {
        self.index > 0 && self.token.first_on_line
    }

    /// The innermost open bracket or quote.
    pub fn bracket(&self) -> Option<Token<'a>> {
        self.open.last().map(|&index| self.tokens[index])
    }

    pub fn inside(&self, bracket: &str) -> bool {
        self.bracket().is_some_and(|open| open.is(bracket))
    }

    /// Whether the failure is among the steps of a move.
    pub fn in_block(&self) -> bool {
        matches!(self.keyword(), "move" | "moves") && self.open.first().is_some_and(|&open| self.tokens[open].is("{"))
    }

    /// The place to point at: the refused token or, if that belongs to what follows, the one before it.
    pub fn place(&self) -> Range<usize> {
        if self.at_boundary() { self.previous.range() } else { self.token.range() }
    }

    /// The empty range after the last token that the parser took.
    pub fn gap(&self) -> Range<usize> {
        self.previous.end()..self.previous.end()
    }

    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |len| at + len)
    }

    pub fn indentation(&self, token: &Token) -> usize {
        let line = &self.text[self.text[..token.start].rfind('\n').map_or(0, |at| at + 1)..];
        line.chars().take_while(|&c| c.is_whitespace() && c != '\n').count()
    }

    /// The indexes of the tokens on the line of the one at `index`.
    pub fn line(&self, index: usize) -> Range<usize> {
        let start = (0..=index).rev().find(|&at| self.get(at).first_on_line).unwrap_or(0);
        let end = (index + 1..self.tokens.len()).find(|&at| self.tokens[at].first_on_line);
        start.min(self.tokens.len())..end.unwrap_or(self.tokens.len())
    }

    /// The bytes of some tokens and all between them.
    pub fn extent(&self, indexes: Range<usize>) -> Range<usize> {
        let start = self.get(indexes.start).start;
        start..if indexes.is_empty() { start } else { self.get(indexes.end - 1).end() }
    }

    pub fn source(&self, indexes: Range<usize>) -> &'a str {
        &self.text[self.extent(indexes)]
    }

    /// The index of the first token after `from` that passes the test, outside any brackets that open after `from`.
    /// The search ends with the statement, or the bracket that it is in.
    pub fn seek(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize> {
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(from.wrapping_add(1)) {
            if depth == 0 && test(token) {
                return Some(index);
            }
            depth += token.depth_change();
            if depth < 0 || self.heads_line(token, true) {
                break;
            }
        }
        None
    }

    /// The index at which the value that ends just before `end` starts. It takes in the tokens that `joins` it.
    pub fn value_start(&self, end: usize, joins: impl Fn(&Token) -> bool) -> usize {
        let mut depth = 0;
        for index in (0..end).rev() {
            let (token, after) = (self.get(index), self.get(index + 1));
            let side_by_side =
                index + 1 < end && token.ends_value() && after.starts_value() && after.kind != Kind::Open;
            let belongs = token.ends_value() && !side_by_side && !token.is("}") || token.is(".") || joins(&token);
            if depth == 0 && !belongs {
                return index + 1;
            }
            depth -= token.depth_change();
        }
        0
    }

    /// The line of the failure, if it is one step of a block that can be left out without spoiling the others.
    pub fn lone_step(&self) -> Option<Range<usize>> {
        let line = self.line(self.index);
        let (before, after) = (self.get(line.start.checked_sub(1)?), self.get(line.end));
        let balanced = self.tokens[line.clone()].iter().all(|token| !token.is_any(&["{", "}", ":"]))
            && self.tokens[line.clone()].iter().map(Token::depth_change).sum::<isize>() == 0;
        let parted = (before.ends_value() || before.is_any(&["{", ";"]))
            && (after.is("}")
                || after.kind == Kind::Word && !after.is_any(&["and", "or", "not", "in", "then", "else"]));
        let directly_in_block = self.open.iter().all(|&open| open >= line.start || self.tokens[open].is("{"));
        let lone = self.in_block() && !self.at_boundary() && directly_in_block && balanced && parted;
        (lone && !self.token.is(";")).then(|| self.extent(line))
    }

    /// What has to be cut out for reading to go on with the next statement.
    pub fn spoilt(&self) -> Range<usize> {
        let start = if self.starts_statement() { self.token.start } else { self.get(0).start };
        let mut depth = 0;
        let mut after_semicolon = false;
        for token in tokens(self.text).skip_while(|token| token.start < start) {
            let is_definition = || {
                let after = &self.text[token.end()..];
                token.is_name() && after.starts_with(" = ") && self.text[..token.start].ends_with('\n')
            };
            let resumes = self.heads_line(&token, depth > 0)
                || after_semicolon && token.is_any(STATEMENTS)
                || depth == 0 && !self.keyword().starts_with("move") && is_definition();
            if token.start > start && token.start >= self.token.start && resumes {
                return start..token.start;
            }
            depth += token.depth_change();
            after_semicolon = depth <= 0 && token.is(";");
        }
        start..self.text.len()
    }

    /// Whether a token is laid out as the first word of a statement. Within brackets, indented lines are not.
    fn heads_line(&self, token: &Token, in_brackets: bool) -> bool {
        if !token.first_on_line || token.kind != Kind::Word {
            return false;
        }
        let outdented = || self.indentation(token) <= self.indentation(&self.get(0));
        if token.is_any(STATEMENTS) {
            return !in_brackets || outdented();
        }
        let is_assigned = || self.text[token.end()..].trim_start().starts_with(['=', '+', '-', '[', ':', ',']);
        let is_alone = || self.text[token.end()..self.line_end(token.start)].trim().is_empty();
        token.is_name() && words::statement_meant(token.text).is_some() && outdented() && !is_assigned() && !is_alone()
    }
}

fn token_at<'a>(tokens: &[Token<'a>], index: usize, text: &str) -> Token<'a> {
    let absent = Token { kind: Kind::Sign, text: "", start: text.len(), first_on_line: true };
    tokens.get(index).copied().unwrap_or(absent)
}
