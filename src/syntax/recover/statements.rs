//! Lines that start as no statement does, and slips in the statements that are a keyword and one value.

use super::site::Site;
use super::slip::{Slip, describe, one_of, quoted};
use super::words::statement_meant;
use crate::diagnostic::Code;
use crate::syntax::grammar::{Rule, STATEMENTS};
use crate::syntax::token::Kind;
use crate::vocabulary::Objective;

/// How each statement is written.
pub fn form(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "puzzle" => "puzzle \"Title\"",
        "use" => "use \"rules.puzzle\"",
        "param" => "param size = 8",
        "input" => "input { rows, cols: int, maze: grid(rows, cols) }",
        "let" => "let name = value",
        "grid" => "grid blank(8, 8)",
        "state" => "state x: 0..=9 = 0",
        "start" => "start 'S'",
        "goal" => "goal 'E'",
        "blocked" => "blocked '#'",
        "moves" => "moves up, right if CONDITION cost 2",
        "move" => "move name if CONDITION { x += 1 }",
        "estimate" => "estimate manhattan(here, target)",
        "find" => "find shortest",
        "print" => "print value",
        "example" => "example \"input\" => \"output\"",
        _ => return None,
    })
}

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [sign_after_keyword, wrapper, function, assignment, no_keyword, control, several_values, example]
        .iter()
        .filter_map(|case| case(site))
        .collect()
}

fn sign_after_keyword(site: &Site) -> Option<Slip> {
    let (token, keyword) = (site.token, site.previous);
    let takes_no_sign =
        keyword.is_reserved() && !keyword.is_any(&["true", "false"]) && !keyword.is_any(&["let", "state"]);
    let is_block = site.in_block() && keyword.is("else") || keyword.is("input") && !site.next.is("{");
    (takes_no_sign && !is_block && token.is_any(&[":", "=", ":="])).then(|| {
        let blank = if site.next.start == token.end() { " " } else { "" };
        let rest = site.source(site.index + 1..site.line(site.index).end.max(site.index + 1));
        let rest = if rest.is_empty() || rest.contains('\n') { "..." } else { rest };
        Slip::foreign(format!("`{}` takes no `{}` after it", keyword.text, token.text))
            .at(token.range(), "not needed")
            .help(format!("remove the `{}`: {}", token.text, quoted(&format!("{} {rest}", keyword.text))))
            .fix(keyword.end()..token.end(), blank)
            .guess()
    })
}

/// `puzzle "Title" { ... }`.
fn wrapper(site: &Site) -> Option<Slip> {
    let brace = site.token;
    (site.keyword() == "puzzle" && brace.is("{") && site.may_end()).then(|| {
        let slip = Slip::foreign("a puzzle's statements go in no braces").at(brace.range(), "not needed");
        slip.help("remove this `{` and its `}`: the whole file is the puzzle")
    })
}

fn function(site: &Site) -> Option<Slip> {
    let (token, name) = (site.token, site.next);
    let is_function = token.is_any(&["def", "fn", "func", "fun", "function", "int", "bool", "void"]);
    (site.starts_statement() && is_function && name.is_name() && site.near(2).is("(")).then(|| {
        let close = site.seek(site.index + 2, |token| token.is(")"));
        let plain =
            close.filter(|&close| (site.index + 3..close).step_by(2).all(|at| site.get(at + 1).is_any(&[",", ")"])));
        let head =
            plain.map_or_else(|| format!("{}(a, b)", name.text), |close| site.source(site.index + 1..close + 1).into());
        Slip::foreign(format!("a function is defined with `let`, not with `{}`", token.text))
            .at(token.range(), "write `let`")
            .help(format!("write {}: its body is one value, with no `return`", quoted(&format!("let {head} = ..."))))
    })
}

/// `name = value`, where a statement should be.
fn assignment(site: &Site) -> Option<Slip> {
    let (name, next) = (site.token, site.next);
    if !site.starts_statement() || !name.is_name() || site.seek(site.index, |token| token.is("}")).is_some() {
        return None;
    }
    let sign = site.get(site.seek(site.index, |token| token.first_on_line || token.is_any(&["=", ":=", "+=", "-="]))?);
    let line = site.source(site.index..site.line(site.index).end);

    let is_keyword = next.is("(") && statement_meant(name.text).is_some();
    match sign.text {
        _ if sign.first_on_line || is_keyword => None,
        "=" if next.is(":") => Some(starting(site, "state", "a state variable").guess()),
        "=" | ":=" if next.is_any(&["=", ":=", "("]) => Some(starting(site, "let", "a definition")),
        _ if next.is_any(&["+=", "-=", "["]) => Some(
            Slip::syntax("only a move can change a value")
                .at(name.start..sign.end(), "outside any move")
                .help(format!("put it in a block, as in {}", quoted(&format!("move step {{ {line} }}")))),
        ),
        _ => None,
    }
}

/// A line that shows by its shape which keyword it lacks.
fn no_keyword(site: &Site) -> Option<Slip> {
    let token = site.token;
    let is_text = matches!(token.kind, Kind::Block | Kind::OpenQuote);
    if site.starts_statement()
        && site.keyword() == "grid"
        && token.kind == Kind::OpenQuote
        && site.previous.kind == Kind::CloseQuote
    {
        let slip = Slip::syntax("the rows of a board are one text").at(token.range(), "a second string");
        return Some(slip.help("put all the rows, one a line, between `\"\"\"`"));
    }
    let (keyword, what) = match () {
        () if !site.starts_statement() => return None,
        () if Objective::from_word(token.text).is_some() && !site.next.is("(") => ("find", "a search"),
        () if token.is_name() && site.next.is_any(&["{", "for", "if"]) && !site.next.first_on_line => {
            ("move", "a move")
        }
        () if token.is("=>") || is_text && site.seek(site.index.wrapping_sub(1), |token| token.is("=>")).is_some() => {
            ("example", "an example")
        }
        () if token.kind == Kind::Block
            && token.text.trim_matches('"').trim().lines().all(|row| !row.trim().contains(' ')) =>
        {
            ("grid", "a board")
        }
        () => return None,
    };
    Some(starting(site, keyword, what).guess())
}

fn starting(site: &Site, keyword: &str, what: &str) -> Slip {
    let token = site.token;
    let line = &site.text[token.start..site.extent(site.line(site.index)).end];
    Slip::syntax(format!("{what} starts with `{keyword}`"))
        .at(token.range(), format!("needs `{keyword}` before it"))
        .help(format!("write {}", quoted(&format!("{keyword} {line}"))))
        .write(format!("{keyword} {}", token.text))
}

/// A loop or a branch outside any move.
fn control(site: &Site) -> Option<Slip> {
    let token = site.token;
    let has_body = || site.tokens[site.line(site.index)].iter().any(|token| token.is_any(&["{", ":", "then"]));
    let help = match token.text {
        "if" => "choose between values, as in `print if c then a else b`; steps go in the block of a `move`",
        "for" | "while" => {
            "build a list, as in `[f(x) for x in xs]`, or one move for each item: `move m for x in xs {}`"
        }
        _ => return None,
    };
    (site.starts_statement() && has_body()).then(|| {
        Slip::foreign(format!("a statement cannot start with `{}`", token.text))
            .at(token.range(), "a puzzle states facts, and runs no steps here")
            .help(help)
    })
}

/// `start 0, 0` and `blocked '#', '*'`.
fn several_values(site: &Site) -> Option<Slip> {
    let (token, keyword) = (site.token, site.keyword());
    let end = site.line(site.index + usize::from(token.is(","))).end;
    let is_more = token.is(",") && site.next.starts_value() || token.starts_value() && token.kind == site.previous.kind;
    if !site.may_end() || !is_more || token.first_on_line || !matches!(keyword, "start" | "goal" | "blocked" | "print")
    {
        return None;
    }
    let values: Vec<_> = site.tokens[1..end].iter().filter(|token| !token.is(",")).collect();
    let all = |kind| values.iter().all(|value| value.kind == kind);
    let joined = |separator, part: fn(&str) -> &str| {
        values.iter().map(|value| part(value.text)).collect::<Vec<_>>().join(separator)
    };
    let whole = site.extent(1..end);
    let slip = Slip::syntax(format!("`{keyword}` takes one value")).at(whole.clone(), "more than one");
    let (advice, meant) = match keyword {
        "print" if token.is(",") => return Some(slip.help("put them in a string, as in `print \"{a} {b}\"`")),
        "print" => return None,
        _ if all(Kind::Character) => (
            "several tiles make a string",
            format!("\"{}\"", joined("", |tile| tile.get(1..tile.len() - 1).unwrap_or(tile))),
        ),
        _ if all(Kind::Number) => ("a cell goes in parentheses", format!("({})", joined(", ", |number| number))),
        _ if !token.is(",") => return None,
        _ if site.get(1).is("(") && site.previous.is(")") => {
            ("several cells make a list", format!("[{}]", &site.text[whole]))
        }
        _ => {
            return Some(
                slip.help("join conditions with `and` or `or`; a cell is `(row, col)`, and several are `[a, b]`"),
            );
        }
    };
    Some(slip.help(format!("{advice}: write {}", quoted(&format!("{keyword} {meant}")))).write(meant))
}

fn example(site: &Site) -> Option<Slip> {
    let token = site.token;
    if site.keyword() != "example" {
        None
    } else if site.index == 1 && token.is_name() && site.next.is("=") {
        let slip = Slip::syntax("an example sets a param after `with`").at(token.range(), "needs `with` before it");
        Some(slip.help(format!("write `example with {} = ...`", token.text)).write(format!("with {}", token.text)))
    } else if site.wants(Rule::arrow) && site.at_boundary() {
        let slip = Slip::syntax("this example does not say what the output is");
        let help = "add `=> \"output\"`; for a puzzle that reads no input, write `example => \"output\"`";
        Some(slip.at(site.get(0).range(), "has no `=>`").help(help))
    } else {
        None
    }
}

/// What is left to say of a line that starts as no statement does.
pub fn unknown(site: &Site) -> Slip {
    let token = site.token;
    let written = quoted(token.text);
    let statements =
        || format!("a statement starts with {}; a comment starts with `#`", one_of(STATEMENTS.iter().copied()));
    if !token.is_name() {
        return Slip::syntax(format!("a statement cannot start with {}", describe(token)))
            .at(token.range(), "no statement starts like this")
            .help(statements());
    }
    let slip = Slip::new(Code::UnknownWord, format!("there is no statement called {written}"));
    let slip = slip.at(token.range(), "not a statement");
    match statement_meant(token.text) {
        Some(meant) => {
            slip.help(format!("did you mean `{meant}`? It is written like `{}`", form(meant).unwrap_or(meant)))
        }
        None => slip.help(statements()),
    }
}
