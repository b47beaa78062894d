//! Names that were meant as keywords, objectives or strategies: misspellings and synonyms.

use std::ops::Range;

use super::error::{SyntaxError, one_of, quoted};
use super::site::Site;
use crate::diagnostic::{Code, nearest};
use crate::syntax::grammar::{RESERVED, Rule, STATEMENTS};
use crate::syntax::token::Token;
use crate::vocabulary::{Objective, Strategy};

/// The words that are special only in their place, but for objectives and strategies.
#[rustfmt::skip]
const CONTEXTUAL: &[&str] = &[
    "repeat", "until", "counted", "int", "cell", "set", "of", "xy", "ragged", "skip", "paths", "rule", "action", "after",
    "settle", "step", "var", "while", "return", "ways", "bound", "prefer", "draw",
];

/// Words of the language, each with others that a newcomer may try for it.
type Synonyms = &'static [(&'static str, &'static [&'static str])];

const OTHER_KEYWORDS: Synonyms = &[
    ("puzzle", &["title", "name", "problem"]),
    ("use", &["import", "include", "load"]),
    ("param", &["parameter"]),
    ("input", &["read"]),
    ("let", &["const", "set", "var", "val", "auto", "int", "bool", "def", "define", "fn", "func", "fun", "function"]),
    ("grid", &["board", "map", "maze"]),
    ("state", &["var", "variable"]),
    ("start", &["begin", "source", "origin", "initial", "player"]),
    ("goal", &["target", "finish", "exit", "destination", "end"]),
    ("blocked", &["wall", "walls", "obstacle", "obstacles", "block", "avoid", "forbid", "forbidden", "invalid"]),
    ("moves", &["directions", "neighbors", "neighbours", "steps"]),
    ("move", &["transition", "operation"]),
    ("estimate", &["heuristic"]),
    ("find", &["solve", "search"]),
    ("print", &["output", "echo", "puts", "println", "show", "return"]),
    ("example", &["test", "sample"]),
    ("if", &["when", "where"]),
    ("else", &["otherwise", "default", "or"]),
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

#[rustfmt::skip]
const STAND_INS: Synonyms = &[
    ("and", &["&&", "AND", "And"]), ("or", &["||", "OR", "Or"]), ("!=", &["!==", "<>", "~=", "/="]),
    ("==", &["===", "is", "equals"]), ("<=", &["=<"]), ("%", &["mod"]), ("/", &["div"]), ("^", &["xor"]),
    ("origin", &["start", "from"]), ("target", &["goal", "to"]), ("maze", &["grid"]), ("price", &["cost"]),
    ("steps", &["moves", "move"]), ("walls", &["blocked"]),
];

/// These and the strategies are in lower case, and have no signs.
const OTHER_OBJECTIVES: Synonyms = &[
    ("shortest", &["solution", "fewest", "cheapest", "fastest", "best", "optimal", "steps", "shortestpath"]),
    ("min", &["minimum", "minimize", "minimise", "least"]),
    ("max", &["maximum", "maximize", "maximise", "most"]),
    ("regions", &["components", "islands", "areas", "groups"]),
    ("count", &["reachable", "states", "number"]),
    ("paths", &["all", "ways", "routes", "solutions"]),
    ("any", &["first", "one"]),
    ("sum", &["total"]),
];

const OTHER_STRATEGIES: Synonyms = &[
    ("bfs", &["breadth", "breadthfirst"]),
    ("dfs", &["depth", "depthfirst", "backtrack", "backtracking"]),
    ("dijkstra", &["ucs", "uniformcost"]),
    ("idastar", &["ida", "iddfs"]),
    ("bellman", &["bellmanford", "spfa"]),
];

fn meanings(word: &str, table: Synonyms) -> impl Iterator<Item = &'static str> {
    table.iter().filter(move |(_, others)| others.contains(&word)).map(|&(meant, _)| meant)
}

/// The statement that a line starting with this word was most likely meant to be.
pub fn statement_meant(word: &str) -> Option<&'static str> {
    let misspelt = || nearest(word, STATEMENTS.iter().copied()).filter(|_| word.len() > 2);
    meanings(word, OTHER_KEYWORDS).find(|meant| STATEMENTS.contains(meant)).or_else(misspelt)
}

pub fn resembles_keyword(word: &str) -> bool {
    word.len() > 3 && nearest(word, RESERVED.iter().chain(CONTEXTUAL).copied()).is_some()
}

/// What to write for another language's operator, or in place of a reserved word as a name.
pub fn ours(word: &str) -> String {
    meanings(word, STAND_INS).next().map_or_else(|| format!("my_{word}"), Into::into)
}

pub fn objective(site: &Site) -> Option<SyntaxError> {
    let token = site.token;
    (site.wants(Rule::measured_objective) && token.is_name() && !site.at_boundary()).then(|| {
        let all: Vec<_> = Objective::ALL.iter().map(|objective| objective.word()).collect();
        unknown_choice(site, "objective", token.range(), &all, OTHER_OBJECTIVES)
    })
}

pub fn strategy(site: &Site) -> Option<SyntaxError> {
    // `a*` and `breadth-first` are several tokens.
    let touches = |&at: &usize| site.get(at).start == site.get(at - 1).end() && !site.get(at).is_any(&[")", ";"]);
    let last = (site.index + 1..site.tokens.len()).take_while(touches).last().unwrap_or(site.index);
    let range = site.extent(site.index..last + 1);
    site.wants(Rule::strategy).then(|| {
        let all: Vec<_> = Strategy::ALL.iter().map(|strategy| strategy.word()).collect();
        unknown_choice(site, "strategy", range, &all, OTHER_STRATEGIES)
    })
}

fn unknown_choice(site: &Site, what: &str, place: Range<usize>, all: &[&str], others: Synonyms) -> SyntaxError {
    let written = &site.text[place.clone()];
    let key = &written.to_lowercase().replace('*', "star").replace(['-', '_', '"', '\''], "");
    let error = SyntaxError::new(Code::UnknownWord, format!("there is no {what} called {}", quoted(written)))
        .at(place, "not known");
    let (words, choices) = (|| all.iter().copied(), format!("the {what} may be {}", one_of(all.iter().copied())));
    match words().find(|&word| word == key).or_else(|| meanings(key, others).next()).or_else(|| nearest(key, words())) {
        Some(meant) => error.help(format!("did you mean `{meant}`? If not, {choices}")).write(meant),
        None => error.help(choices),
    }
}

/// A misspelt word stops the parser at once or, where a name may stand, at the token after it.
pub fn misspelt(site: &Site) -> Vec<SyntaxError> {
    if site.at_boundary() && !site.may_end() {
        return Vec::new();
    }
    let may_be_keyword = site.previous.is_name() && (site.wants(Rule::update) || !site.token.first_on_line);
    let suspects = [Some(site.token), may_be_keyword.then_some(site.previous)];
    suspects.into_iter().flatten().flat_map(|word| replacements(site, word)).collect()
}

fn replacements(site: &Site, word: Token) -> Vec<SyntaxError> {
    let is_first = word.start == site.token.start && site.starts_statement() || site.wants(Rule::update);
    // In the middle of a line, only a blank would part a statement from the one before it.
    let fits = |meant: &&str| is_first || !STATEMENTS.contains(meant) || word.first_on_line || *meant == "grid";
    let error = |message: String, meant: &str| {
        SyntaxError::new(Code::UnknownWord, message).at(word.range(), format!("write `{meant}`")).write(meant).guess()
    };
    let written = quoted(word.text);
    let is_synonym = word.is_name() || word.start == site.token.start;
    let synonyms = meanings(word.text, OTHER_KEYWORDS).filter(|_| is_synonym).filter(fits).map(|meant| {
        error(format!("the word for this is `{meant}`, not {written}"), meant).help(format!("write `{meant}`"))
    });
    let mut left: Vec<_> = RESERVED.iter().chain(CONTEXTUAL).copied().filter(fits).collect();
    let is_unknown = word.is_name() && !CONTEXTUAL.contains(&word.text);
    let near = std::iter::from_fn(|| {
        let meant = nearest(word.text, left.iter().copied()).filter(|_| is_unknown && word.text.len() > 1)?;
        left.retain(|other| *other != meant);
        // Any word of two letters is near some other, and so is a short one with two typos.
        let typos = strsim::osa_distance(&word.text.to_lowercase(), meant);
        if typos > 0 && word.text.len() == 2 && meant.len() == 2 || typos > 1 && word.text.len() < 5 {
            return None;
        }
        let message = match meant.eq_ignore_ascii_case(word.text) {
            true => format!("{written} is written in lower case"),
            false if STATEMENTS.contains(&meant) && is_first => format!("there is no statement called {written}"),
            false => format!("{written} is not a word of the language"),
        };
        Some(error(message, meant).help(format!("did you mean `{meant}`?")))
    });
    synonyms.chain(near).collect()
}
