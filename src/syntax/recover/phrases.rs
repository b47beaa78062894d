//! What reads well as English or as mathematics, but is not the language: `start at 'S'`, `grid 8 x 8`.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::diagnostic::{Code, nearest};
use crate::syntax::grammar::{RESERVED, Rule};
use crate::syntax::token::{Kind, Token};

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [objective, filler, bare_words, verb, grid_size, moves_as_steps, moves_as_changes, second_move, thousands]
        .iter()
        .filter_map(|case| case(site))
        .collect()
}

/// `find the minimum number of moves` and `find all paths`.
fn objective(site: &Site) -> Option<Slip> {
    let is_prose = |token: &&Token| !token.first_on_line && (token.is_name() || token.is("moves") || token.is("cost"));
    let words: Vec<_> = site.tokens.iter().skip(1).take_while(is_prose).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| word.is_any(wanted));
    let (last, is_many) = (words.last()?, has(&["all", "count", "number", "many", "total"]));
    let meant = match last.text {
        _ if site.keyword() != "find" || words.len() < 2 || site.index > words.len() => return None,
        "regions" | "components" | "islands" | "areas" | "groups" => "regions",
        "paths" | "routes" | "ways" | "solutions" if is_many && has(&["shortest"]) => "shortest paths",
        "paths" | "routes" | "ways" | "solutions" if is_many => "paths",
        "cells" | "states" | "tiles" if is_many || has(&["reachable"]) => "count",
        "path" | "route" if words.len() == 2 && has(&["shortest"]) => return None,
        "steps" | "moves" | "cost" | "path" | "route" | "distance" | "time"
            if has(&["shortest", "min", "minimum", "minimal", "fewest", "least", "lowest", "cheapest"]) =>
        {
            "shortest"
        }
        _ => return None,
    };
    let phrase = 1..words.len() + 1;
    let slip =
        Slip::new(Code::UnknownWord, format!("there is no objective called {}", quoted(site.source(phrase.clone()))));
    Some(slip.at(site.extent(phrase), format!("write `{meant}`")).help(format!("write `find {meant}`")).write(meant))
}

fn filler(site: &Site) -> Option<Slip> {
    let (keyword, word) = (site.get(0), site.get(1));
    let fillers: &[&str] = match keyword.text {
        "start" | "goal" | "blocked" => &["at", "on", "from", "is", "are", "by", "if", "when", "where"],
        "moves" => &["like", "as", "by", "are"],
        "find" => &["the", "a"],
        _ => return None,
    };
    let is_refused = site.index <= 2 || word.is("if") && site.wants(Rule::kw_then) && site.open.is_empty();
    let is_choice = site.seek(1, |token| token.is_any(&["then", "else"])).is_some() && word.is("if");
    (word.is_any(fillers) && is_refused && !is_choice && !site.get(2).first_on_line).then(|| {
        let meant = format!("{} {}", keyword.text, site.source(2..site.line(2).end));
        Slip::syntax(format!("`{}` takes no `{}` after it", keyword.text, word.text))
            .at(word.range(), "not needed")
            .help(format!("remove it: {}", quoted(&meant)))
            .fix(word.start..site.get(2).start, "")
            .guess()
    })
}

/// `else no solution`.
fn bare_words(site: &Site) -> Option<Slip> {
    let words = site.index.checked_sub(1)?..site.line(site.index).end;
    let is_text = site.near(-2).is("else") && site.keyword() == "find" || site.near(-2).is("label");
    let is_prose = !site.token.first_on_line && site.tokens[words.clone()].iter().all(Token::is_name);
    let is_keyword = || site.token.text.len() > 3 && nearest(site.token.text, RESERVED.iter().copied()).is_some();
    (is_text && is_prose && !is_keyword()).then(|| {
        let string = format!("\"{}\"", site.source(words.clone()));
        let slip = Slip::syntax("a text goes in double quotes").at(site.extent(words), "read as names");
        slip.help(format!("write {}", quoted(&string))).write(string)
    })
}

/// `else print "no"` and `let f(n) = return n`.
fn verb(site: &Site) -> Option<Slip> {
    let at = if site.previous.is("return") { site.index - 1 } else { site.index };
    let (before, verb, after) = (site.get(at.wrapping_sub(1)), site.get(at), site.get(at + 1));
    let is_printed = verb.is("print") && !verb.first_on_line && before.is_any(&["as", "then", "else"]);
    let is_returned = verb.is("return") && before.is_any(&["=", "then", "else"]);
    ((is_printed || is_returned) && !site.in_block()).then(|| {
        Slip::foreign(format!("`{}` takes the value itself, with no `{}`", before.text, verb.text))
            .at(verb.range(), "not needed")
            .help(format!("remove `{}`", verb.text))
            .fix(verb.start..after.start, "")
    })
}

fn grid_size(site: &Site) -> Option<Slip> {
    let (rows, cols) = (site.get(1), site.get(site.line(0).end.checked_sub(1)?));
    let is_size = site.keyword() == "grid" && site.index == 2 && rows.kind == Kind::Number && cols.kind == Kind::Number;
    (is_size && site.line(0).end <= 4 && !site.token.first_on_line).then(|| {
        let meant = format!("blank({}, {})", rows.text, cols.text);
        Slip::syntax("`grid` takes the board, not its size")
            .at(rows.start..cols.end(), "a size")
            .help(format!("for an empty board, write {}", quoted(&format!("grid {meant}"))))
            .write(meant)
    })
}

/// `moves x += 1` and `moves x -> x + 1`.
fn moves_as_steps(site: &Site) -> Option<Slip> {
    let (name, token) = (site.previous, site.token);
    let is_step = site.keyword() == "moves" && site.index == 2 && name.is_name();
    (is_step && token.is_any(&["=", "+=", "-=", "->", "=>"])).then(|| {
        let name = name.text;
        Slip::syntax("`moves` lists the next values, and assigns nothing").at(token.range(), "not here").help(format!(
            "write it like `moves {name} + 1`, or name a move with a block: `move inc {{ {name} += 1 }}`"
        ))
    })
}

/// `moves +1, *2`.
fn moves_as_changes(site: &Site) -> Option<Slip> {
    let (sign, amount) = (site.token, site.next);
    let is_item = site.keyword() == "moves" && site.open.is_empty() && site.previous.is_any(&["moves", ","]);
    (is_item && sign.is_any(&["+", "*", "/"]) && amount.ends_value()).then(|| {
        Slip::syntax("`moves` lists the next values in full, not how they change")
            .at(sign.start..amount.end(), "of what?")
            .help(format!("name the variable in each, as in `moves x {} {}, x - 1`", sign.text, amount.text))
            .bridge(sign.range(), "")
    })
}

/// `moves up cost 1, down cost 2`.
fn second_move(site: &Site) -> Option<Slip> {
    let token = site.token;
    let has_clause = || site.before().iter().any(|token| token.is_any(&["if", "cost", "label", "}"]));
    let is_second = site.keyword() == "moves" && site.may_end() && token.is(",") && site.next.starts_value();
    (is_second && has_clause()).then(|| {
        Slip::syntax("the clauses of `moves` come after all its values, and hold for them all")
            .at(token.range(), "another value after a clause")
            .help("for a move with other clauses, start another `moves` line")
            .fix(token.start..site.next.start, "\nmoves ")
    })
}

fn thousands(site: &Site) -> Option<Slip> {
    let (token, digits) = (site.token, site.next);
    let is_grouped = site.previous.kind == Kind::Number && digits.kind == Kind::Number && digits.text.len() == 3;
    (token.is(",") && is_grouped && digits.start == token.end() && !site.inside("(")).then(|| {
        Slip::foreign("the digits of a number are grouped with `_`, not with `,`")
            .at(token.range(), "write `_`")
            .help("write it like `100_000`")
            .write("_")
    })
}
