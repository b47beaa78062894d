//! The place where the parser failed, and what can be seen from there: the tokens of the innermost statement, the
//! brackets that are open, and what the grammar would have taken.

use std::ops::Range;

use super::words;
use crate::syntax::grammar::{self, Failure, Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token, tokens};

/// How many tokens after the failure can be seen.
const HORIZON: usize = 300;

pub struct Site<'a> {
    /// From the end of the last whole statement at the top level, to the end of the file or of the enclosing body.
    pub text: &'a str,
    /// Whether the statement is in the body of a rule or an inner puzzle.
    pub is_nested: bool,
    expected: Vec<Rule>,
    /// From the start of the statement to some way past the failure.
    pub tokens: Vec<Token<'a>>,
    /// That of `token` in `tokens`.
    pub index: usize,
    /// The token that the parser refused. It is empty at the end of the text, as is any neighbour that is not there.
    pub token: Token<'a>,
    pub previous: Token<'a>,
    /// The indexes of the brackets and quotes that are open at the failure, outermost first.
    pub open: Vec<usize>,
}

impl<'a> Site<'a> {
    pub fn new(text: &'a str, failure: Failure) -> Self {
        let outer = Self::within(text, 0, failure);
        outer.inner_statement().unwrap_or(outer)
    }

    /// The site of a failure in the statement that comes after `start`.
    fn within(text: &'a str, start: usize, failure: Failure) -> Self {
        let mut rest = tokens(text).skip_while(|token| token.start < start || token.is(";")).peekable();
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
        let [previous, token] = [index.wrapping_sub(1), index].map(|at| token_at(&seen, at, text));
        let (is_nested, expected) = (start > 0, failure.expected);
        Self { text, is_nested, expected, tokens: seen, index, token, previous, open }
    }

    /// Reads the innermost open body as a file of its own, to find the statement in it that fails.
    fn inner_statement(&self) -> Option<Self> {
        let (brace, header) = self.open.iter().map_while(|&open| Some((open, self.body_header(open)?))).last()?;
        let (mut start, mut depth) = (self.get(brace).end(), 0);
        // A `}` that is indented further than the header is one too many, and not the end of the body.
        let end = tokens(self.text).skip_while(|token| token.start < start).find(|token| {
            let is_closer = token.is("}") && token.kind == Kind::Close;
            let is_end = is_closer && depth == 0 && token.start >= self.token.start;
            depth = (depth + i32::from(token.is("{")) - i32::from(is_closer)).max(0);
            is_end && (!token.first_on_line || self.indentation(token) <= self.indentation(&header))
        });
        let text = &self.text[..end.map_or(self.text.len(), |end| end.start)];
        loop {
            match grammar::first(Rule::next_statement, &text[start..]) {
                Ok(pair) if pair.as_rule() == Rule::statement => start += grammar::extent(&pair).end,
                Ok(_) => return None,
                Err(Failure { at, expected }) => {
                    let inner = Self::within(text, start, Failure { at: start + at, expected });
                    // `rule inc { x += 1 }` is best explained from its header.
                    let is_step = inner.token.start == self.get(brace + 1).start
                        && inner.get(inner.index + 1).text.ends_with('=');
                    return (!is_step).then_some(inner);
                }
            }
        }
    }

    /// The `rule` or `puzzle` whose body a bracket opens.
    fn body_header(&self, open: usize) -> Option<Token<'a>> {
        let mut depth = 0;
        let name = (0..open).rev().find(|&at| {
            depth += self.tokens[at].depth_change();
            depth == 0 && self.tokens[at].depth_change() == 0
        })?;
        let keyword = self.get(name.wrapping_sub(1));
        (self.get(open).is("{") && self.get(name).is_name() && keyword.is_any(&["rule", "puzzle"])).then_some(keyword)
    }

    pub fn get(&self, index: usize) -> Token<'a> {
        token_at(&self.tokens, index, self.text)
    }

    /// The first word of the statement.
    pub fn keyword(&self) -> &'a str {
        self.get(0).text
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

    /// The innermost open bracket or quote.
    pub fn bracket(&self) -> Option<Token<'a>> {
        self.open.last().map(|&index| self.tokens[index])
    }

    /// Whether the failure is among the steps of a block.
    pub fn in_block(&self) -> bool {
        let has_steps = self.get(0).is_any(&["move", "moves", "on", "after", "settle", "action", "let"]);
        let opens_block = |&open: &usize| {
            let before = self.get(open.wrapping_sub(1));
            self.get(open).is("{") && (before.ends_value() || before.is("move") || open == 2)
        };
        has_steps && self.open.first().is_some_and(opens_block)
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

    /// Whether a token's line is indented no further than the statement.
    pub fn is_outdented(&self, token: &Token) -> bool {
        self.indentation(token) <= self.indentation(&self.get(0))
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

    /// The index of the first token from `from` on that passes the test, outside any brackets that open on the way.
    /// The search ends with the statement, or the bracket that it is in.
    pub fn seek(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize> {
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(from) {
            if depth == 0 && test(token) {
                return Some(index);
            }
            depth += token.depth_change();
            if depth < 0 || (index > from || self.at_boundary()) && self.heads_line(token, true) {
                break;
            }
        }
        None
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

    /// What has to be skipped for reading to go on with the next statement.
    pub fn rest_of_statement(&self) -> Range<usize> {
        let start = if self.starts_statement() { self.token.start } else { self.get(0).start };
        let (mut depth, mut after_semicolon) = (0, false);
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
    pub fn heads_line(&self, token: &Token, in_brackets: bool) -> bool {
        if !token.first_on_line || token.kind != Kind::Word {
            return false;
        }
        let after = &self.text[token.end()..self.line_end(token.start)];
        let is_assigned = after.trim_start().starts_with(['=', '+', '-', '[', ':', ',']);
        let is_contextual = || {
            grammar::parse(Rule::statement_start, &self.text[token.start..][..token.text.len() + after.len()]).is_ok()
        };
        if token.is_any(STATEMENTS) || !is_assigned && is_contextual() {
            // A `let` may be a step of a block whose statement was cut short.
            return !in_brackets && !token.is("let") || self.is_outdented(token);
        }
        let is_misspelt = token.is_name() && words::statement_meant(token.text).is_some();
        is_misspelt && self.is_outdented(token) && !is_assigned && !after.trim().is_empty()
    }
}

fn token_at<'a>(tokens: &[Token<'a>], index: usize, text: &str) -> Token<'a> {
    let absent = Token { kind: Kind::Sign, text: "", start: text.len(), first_on_line: true };
    tokens.get(index).copied().unwrap_or(absent)
}
