//! Words in the wrong role: reserved ones as names, and names that were meant as words of the language.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::diagnostic::{Code, nearest};
use crate::syntax::grammar::{RESERVED, Rule, STATEMENTS};
use crate::syntax::token::Token;

/// The words that are special only in their place, but for objectives and strategies.
const IN_THEIR_PLACE: &[&str] = &["repeat", "until", "counted", "int", "cell", "set", "of", "xy", "ragged"];

/// Each word of the language, and others that a newcomer may try for it.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("puzzle", &["title", "name", "problem"]),
    ("use", &["import", "include", "load"]),
    ("param", &["parameter"]),
    ("input", &["read"]),
    ("let", &["const", "var", "val", "auto", "int", "bool", "def", "define", "fn", "func", "fun", "function"]),
    ("grid", &["board", "map", "maze"]),
    ("state", &["var", "variable"]),
    ("start", &["begin", "source", "origin", "initial"]),
    ("goal", &["target", "finish", "exit", "destination", "end"]),
    ("blocked", &["wall", "walls", "obstacle", "obstacles", "block", "avoid", "forbid", "forbidden"]),
    ("moves", &["directions", "neighbors", "neighbours", "steps"]),
    ("move", &["action", "rule"]),
    ("estimate", &["heuristic"]),
    ("find", &["solve", "search"]),
    ("print", &["output", "echo", "puts", "println", "show", "return"]),
    ("example", &["test", "sample"]),
    ("if", &["when", "where"]),
    ("else", &["otherwise", "default", "or"]),
    ("else if", &["elif", "elsif", "elseif"]),
    ("for", &["foreach"]),
    ("require", &["assert", "ensure", "guard"]),
    ("cost", &["weight", "price"]),
    ("label", &["named", "name", "as"]),
    ("where", &["if", "when"]),
    ("within", &["limit", "budget"]),
    ("modulo", &["mod"]),
    ("using", &["with", "via", "by", "strategy", "algorithm"]),
    ("repeat", &["loop", "many"]),
];

fn meanings(word: &str) -> impl Iterator<Item = &'static str> {
    SYNONYMS.iter().filter(move |(_, others)| others.contains(&word)).map(|&(meant, _)| meant)
}

/// The statement that a line starting with this word was most likely meant to be.
pub fn statement_meant(word: &str) -> Option<&'static str> {
    let misspelt = || nearest(word, STATEMENTS.iter().copied()).filter(|_| word.len() > 2);
    meanings(word).find(|meant| STATEMENTS.contains(meant)).or_else(misspelt)
}

pub fn reserved(site: &Site) -> Vec<Slip> {
    let (token, next) = (site.token, site.next);
    if !token.is_reserved() {
        return Vec::new();
    }
    let word = token.text;
    let slip = Slip::new(Code::ReservedWord, format!("`{word}` is a reserved word, and cannot be a name"))
        .at(token.range(), "reserved")
        .bridge(token.range(), format!("{word}_"));
    let other = match word {
        "start" | "from" => "origin".to_owned(),
        "goal" | "to" => "target".to_owned(),
        "grid" => "maze".to_owned(),
        "cost" => "price".to_owned(),
        "moves" | "move" => "steps".to_owned(),
        "blocked" => "walls".to_owned(),
        _ => format!("my_{word}"),
    };
    let is_named = (site.wants(Rule::name) && !site.wants_value() && !site.previous.is(".") || site.wants(Rule::field))
        && next.is_any(&["=", ":", ",", ")", "in"])
        || site.previous.is("let") && next.is("(") && !token.first_on_line
        || site.wants(Rule::step) && next.is_any(&["=", "+=", "-="]);
    let is_joining = token.is_any(&["if", "then", "else", "for", "in", "and", "or", "not", "find", "each"]);
    let is_used = (site.wants_value() || site.wants(Rule::step) && next.is("[") || site.wants(Rule::name))
        && !is_joining
        && !site.at_boundary()
        && !(site.previous.is(word) && next.starts_value() && !next.first_on_line);
    match word {
        _ if is_named => {
            vec![slip.help(format!("choose another name, such as `{other}`, here and wherever it is used"))]
        }
        "grid" if is_used => vec![slip.help("the grid of the puzzle is called `board`").guess()],
        "blocked" if is_used => {
            vec![
                slip.help(
                    "no move enters a `blocked` state, so none need test for it; else write `board[next] != '#'`",
                )
                .guess(),
            ]
        }
        "start" | "goal" if is_used => {
            vec![
                slip.help(format!("give the place a name of its own, as in `let {other} = first(cells('X'))`")).guess(),
            ]
        }
        _ if is_used => vec![slip.help(format!("give the value a name of its own, as in `let {other} = ...`")).guess()],
        _ => Vec::new(),
    }
}

/// A misspelt word stops the parser at once or, where a name may stand, at the token after it.
pub fn misspelt(site: &Site) -> Vec<Slip> {
    if site.at_boundary() && !site.may_end() {
        return Vec::new();
    }
    let may_be_keyword = site.previous.is_name() && (site.wants(Rule::update) || !site.token.first_on_line);
    let suspects = [Some(site.token), may_be_keyword.then_some(site.previous)];
    suspects.into_iter().flatten().flat_map(|word| replacements(site, word)).collect()
}

fn replacements(site: &Site, word: Token) -> Vec<Slip> {
    let is_first = word.start == site.token.start && site.starts_statement() || site.wants(Rule::update);
    // In the middle of a line, only a blank would part a statement from the one before it.
    let fits = |meant: &&str| is_first || !STATEMENTS.contains(meant) || word.first_on_line || *meant == "grid";
    let slip = |message: String, meant: &str| {
        Slip::new(Code::UnknownWord, message).at(word.range(), format!("write `{meant}`")).write(meant).guess()
    };
    let written = quoted(word.text);
    let is_synonym = word.is_name() || word.start == site.token.start;
    let synonyms = meanings(word.text).filter(|_| is_synonym).filter(fits).map(|meant| {
        slip(format!("the word for this is `{meant}`, not {written}"), meant).help(format!("write `{meant}`"))
    });
    let mut left: Vec<_> = RESERVED.iter().chain(IN_THEIR_PLACE).copied().filter(fits).collect();
    let near = std::iter::from_fn(|| {
        let meant = nearest(word.text, left.iter().copied()).filter(|_| word.is_name() && word.text.len() > 1)?;
        left.retain(|other| *other != meant);
        // Any word of two letters is near some other, and so is a short one with two slips.
        let slips = strsim::osa_distance(&word.text.to_lowercase(), meant);
        if slips > 0 && word.text.len() == 2 && meant.len() == 2 || slips > 1 && word.text.len() < 5 {
            return None;
        }
        let message = match meant.eq_ignore_ascii_case(word.text) {
            true => format!("{written} is written in lower case"),
            false if STATEMENTS.contains(&meant) && is_first => format!("there is no statement called {written}"),
            false => format!("{written} is not a word of the language"),
        };
        Some(slip(message, meant).help(format!("did you mean `{meant}`?")))
    });
    synonyms.chain(near).collect()
}
