//! Brackets that are left open, closed twice or closed by the wrong kind.

use super::site::Site;
use super::slip::Slip;
use crate::diagnostic::Code;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token};

pub fn diagnose(site: &Site) -> Vec<Slip> {
    let token = site.token;
    let Some(open) = site.bracket().filter(|open| open.kind == Kind::Open) else {
        return (token.kind == Kind::Close && !site.wants_value()).then(|| surplus(site)).into_iter().collect();
    };
    let may_close =
        [Rule::close_paren, Rule::close_bracket, Rule::close_brace].into_iter().any(|rule| site.wants(rule));
    if site.at_boundary() && may_close {
        return vec![unclosed(site, site.open.len())];
    }
    if !may_close {
        return Vec::new();
    }
    let mut slips = Vec::new();
    let is_wrong_kind = token.kind == Kind::Close && !token.is(closer(open));
    let is_closed = site.seek(*site.open.last().unwrap_or(&0), |token| token.is(closer(open))).is_some();
    if !is_closed {
        slips.extend((1..=site.open.len().min(3)).map(|count| unclosed(site, count).guess()));
    }
    if is_wrong_kind {
        let mismatch = || {
            Slip::new(Code::Unclosed, format!("this `{}` does not match the `{}` before it", token.text, open.text))
                .at(token.range(), format!("write `{}`", closer(open)))
                .at(open.range(), "opened here")
                .help(format!("a `{}` is closed by `{}`", open.text, closer(open)))
        };
        slips.extend([mismatch().write(closer(open)).guess(), surplus(site).guess(), mismatch()]);
    } else if !is_closed && (token.first_on_line || token.is_reserved()) {
        slips.push(unclosed(site, 1));
    }
    slips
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
fn unclosed(site: &Site, count: usize) -> Slip {
    let open: Vec<_> = site.open.iter().rev().take(count).map(|&index| site.get(index)).collect();
    let closers: String = open.iter().map(|&open| closer(open)).collect();
    let message = format!("this `{}` is never closed", open[0].text);
    if let Some((inner, borrowed)) = misaligned(site).filter(|_| open[0].is("{")) {
        return Slip::new(Code::Unclosed, message)
            .at(inner.range(), "opened here")
            .at(borrowed.range(), "by its indentation, this closes an outer block")
            .help("add a `}` where the inner block ends")
            .bridge(site.gap(), closers);
    }
    let last = if open[0].is("{") { last_of_block(site) } else { site.previous };
    let mut slip = Slip::new(Code::Unclosed, message).at(open[0].range(), "opened here");
    for outer in open.iter().skip(1).take(2) {
        slip = slip.at(outer.range(), "so is this");
    }
    if last.start != open[0].start {
        slip = slip.at(last.range(), "still open after this");
    }
    let on_own_line = open[0].is("{") && site.text[open[0].end()..site.line_end(open[0].start)].trim().is_empty();
    let before = if on_own_line {
        "\n"
    } else if open[0].is("{") {
        " "
    } else {
        ""
    };
    let slip = slip.help(format!("add the missing `{closers}`"));
    slip.fix(last.end()..last.end(), format!("{before}{closers}"))
}

/// The last token of a block that was left open. A `let` that is not indented was meant to come after it.
fn last_of_block<'a>(site: &Site<'a>) -> Token<'a> {
    let margin = site.indentation(&site.get(0));
    let is_outside = |token: &Token| token.is("let") && token.first_on_line && site.indentation(token) <= margin;
    let outside = site.before().iter().skip(1).position(is_outside);
    outside.filter(|&at| site.open.iter().all(|&open| open <= at)).map_or(site.previous, |at| site.get(at))
}

/// The first `{` whose `}` starts a line that is indented less than its own.
fn misaligned<'a>(site: &Site<'a>) -> Option<(Token<'a>, Token<'a>)> {
    let mut open = Vec::new();
    for &token in site.before() {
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

fn surplus(site: &Site) -> Slip {
    let token = site.token;
    let opener = match token.text {
        ")" => "(",
        "]" => "[",
        _ => "{",
    };
    Slip::syntax(format!("this `{}` closes nothing", token.text))
        .at(token.range(), format!("has no `{opener}`"))
        .help(format!("remove it, or add the `{opener}` that it should close"))
        .write("")
}
