//! Brackets that are left open, or closed by the wrong kind.

use super::error::SyntaxError;
use super::site::Site;
use crate::diagnostic::Code;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token};

pub fn diagnose(site: &Site) -> Vec<SyntaxError> {
    let token = site.token;
    let Some(open) = site.bracket().filter(|open| open.kind == Kind::Open) else { return Vec::new() };
    let may_close =
        [Rule::close_paren, Rule::close_bracket, Rule::close_brace].into_iter().any(|rule| site.wants(rule));
    if !may_close {
        return Vec::new();
    } else if site.at_boundary() {
        return vec![unclosed(site, site.open.len())];
    }
    let mut errors = Vec::new();
    let is_wrong_kind = token.kind == Kind::Close && !token.is(closer(open));
    let is_closed = site.seek(site.open.last().map_or(0, |open| open + 1), |token| token.is(closer(open))).is_some();
    if !is_closed {
        errors.extend((1..=site.open.len().min(3)).map(|count| unclosed(site, count).guess()));
    }
    if is_wrong_kind {
        let mismatch = SyntaxError::new(
            Code::Unclosed,
            format!("this `{}` does not match the `{}` before it", token.text, open.text),
        )
        .at(token.range(), format!("write `{}`", closer(open)))
        .at(open.range(), "opened here")
        .help(format!("a `{}` is closed by `{}`", open.text, closer(open)));
        errors.push(mismatch.write(closer(open)).guess());
    } else if !is_closed && (token.first_on_line || token.is_reserved()) {
        errors.push(unclosed(site, 1));
    }
    errors
}

fn closer(open: Token) -> &'static str {
    match open.text {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "\"",
    }
}

/// The innermost `count` of the open brackets should have been closed before the failure.
fn unclosed(site: &Site, count: usize) -> SyntaxError {
    let open: Vec<_> = site.open.iter().rev().take(count).map(|&index| site.get(index)).collect();
    let closers: String = open.iter().map(|&open| closer(open)).collect();
    let message = format!("this `{}` is never closed", open[0].text);
    if let Some((inner, borrowed)) = misaligned(site).filter(|_| open[0].is("{")) {
        return SyntaxError::new(Code::Unclosed, message)
            .at(inner.range(), "opened here")
            .at(borrowed.range(), "by its indentation, this closes an outer block")
            .help("add a `}` where the inner block ends")
            .read_as(site.gap(), closers);
    }
    let last = if open[0].is("{") { last_of_block(site) } else { site.previous };
    let mut error = SyntaxError::new(Code::Unclosed, message).at(open[0].range(), "opened here");
    for outer in open.iter().skip(1).take(2) {
        error = error.at(outer.range(), "so is this");
    }
    if last.start != open[0].start {
        error = error.at(last.range(), "still open after this");
    }
    let before = match open[0].text {
        "{" if site.get(site.open[site.open.len() - 1] + 1).first_on_line => "\n",
        "{" => " ",
        _ => "",
    };
    let error = error.help(format!("add the missing `{closers}`"));
    error.write_at(last.end()..last.end(), format!("{before}{closers}"))
}

/// The last token of a block that was left open. A statement that is not indented was meant to come after it.
fn last_of_block<'a>(site: &Site<'a>) -> Token<'a> {
    let is_outside = |token: &Token| site.heads_line(token, true);
    let outside = site.tokens[..site.index].iter().skip(1).position(is_outside);
    outside.filter(|&at| site.open.iter().all(|&open| open <= at)).map_or(site.previous, |at| site.get(at))
}

/// The first `{` whose `}` starts a line that is indented less than its own.
fn misaligned<'a>(site: &Site<'a>) -> Option<(Token<'a>, Token<'a>)> {
    let mut open = Vec::new();
    for &token in &site.tokens[..site.index] {
        if token.is("{") {
            open.push(token);
        } else if token.is("}") && token.kind == Kind::Close {
            let opener = open.pop()?;
            if token.first_on_line && !open.is_empty() && site.indentation(&token) < site.indentation(&opener) {
                return Some((opener, token));
            }
        }
    }
    None
}
