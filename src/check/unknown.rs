//! Names that mean nothing where they stand, and what was probably meant.

use super::checker::Checker;
use super::outline::{FIXED_NAMES, Global};
use super::prelude;
use crate::builtins::Builtin;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::program::Expr;

const IN_A_PATH: &str = "it is known in the `as` of `find shortest`, `any`, `longest`, `max` and `min`";
const IN_A_SURVEY: &str =
    "it is known in the E and the `where` of `find count`, `sum E`, `max E`, `min E` and `each E`";
const IN_REGIONS: &str = "it is known in the `as` of `find regions`";

/// The names that the language binds, and where.
const INNER_NAMES: &[(&str, &str)] = &[
    ("next", "it is known in the `if`, `cost`, `label` and block of a `moves` line; pass it to a `let` as an argument"),
    ("dir", "it is known in the `if`, `cost`, `label` and block of a `moves` line of offsets"),
    ("passed", "it is known in the `if`, `cost`, `label` and block of `moves ride` and `moves slide`"),
    ("answer", "it is known in the `as` of a `find`, as in `find shortest as answer + 1`"),
    ("path", IN_A_PATH),
    ("distance", IN_A_SURVEY),
    ("on_shortest", IN_A_SURVEY),
    ("routes", "it is known in the `as` of `find paths` and `find shortest paths`"),
    ("groups", IN_REGIONS),
    ("sizes", IN_REGIONS),
    ("region", IN_REGIONS),
];

/// The values of other languages, or of other people's habits, and what stands for each here.
const OTHER_VALUES: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "true"),
    (&["False", "FALSE"], "false"),
    (&["INF", "infinity", "Infinity", "INT_MAX", "MAX_INT"], "inf"),
    (&["north"], "up"),
    (&["east"], "right"),
    (&["south"], "down"),
    (&["west"], "left"),
    (&["adjacent", "neighbours", "neighbors", "cardinal", "directions"], "orthogonal"),
    (&["rook"], "ride orthogonal"),
    (&["bishop"], "ride diagonal"),
    (&["queen"], "ride king"),
];

/// Likewise, in a puzzle with a board.
const BOARD_VALUES: &[(&[&str], &str)] = &[
    (&["rows", "height"], "board.rows"),
    (&["cols", "columns", "width"], "board.cols"),
    (&["row"], "here.row"),
    (&["col", "column"], "here.col"),
    (&["pos", "position", "current", "cell"], "here"),
    (&["map", "maze"], "board"),
];

const OTHER_FUNCTIONS: &[(&[&str], &str)] = &[
    (&["length", "size"], "len"),
    (&["sorted"], "sort"),
    (&["reversed"], "reverse"),
    (&["unique", "set", "dedup"], "distinct"),
    (&["index", "index_of", "indexOf"], "position"),
    (&["prod"], "product"),
    (&["head"], "first"),
    (&["parse", "atoi", "parseInt"], "int"),
    (&["distance", "dist"], "manhattan"),
    (&["toupper"], "upper"),
    (&["tolower"], "lower"),
];

/// Functions of other languages that are no functions here.
const OTHER_IDIOMS: &[(&[&str], &str)] = &[
    (&["range"], "write a range as `0..n`, or as `1..=n` to take in its end"),
    (&["str", "string", "to_string", "format"], "put the value in a string, as in `\"{x}\"`"),
    (&["pow"], "write a power as `a ** b`"),
    (&["mod"], "write a remainder as `a % b`"),
    (&["ord"], "subtract chars to get an int, as in `c - 'a'`"),
    (&["chr", "char"], "add an int to a char, as in `'a' + n`"),
    (&["append", "push", "concat"], "join lists with `+`, as in `xs + [x]`"),
    (&["contains"], "test with `in`, as in `x in xs`"),
    (&["list", "map", "filter"], "make a list with `[E for x in xs if CONDITION]`"),
    (&["enumerate", "zip"], "loop over the indexes, as in `for i in 0..len(xs)`"),
    (&["cell"], "write a cell as `(row, col)`"),
    (&["cols"], "write `g.cols` for the number of a grid's columns"),
    (&["floor"], "`/` on ints already rounds down"),
    (&["lcm"], "write `a / gcd(a, b) * b`"),
    (&["trail"], IN_A_PATH),
];

fn look_up(table: &[(&[&str], &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| words.contains(&word)).map(|&(_, ours)| ours)
}

/// The built-in that a name from another language stands for.
pub fn our_function(name: &str) -> Option<&str> {
    Builtin::named(name).map(Builtin::name).or_else(|| look_up(OTHER_FUNCTIONS, name))
}

pub fn did_you_mean(mistake: Diagnostic, name: &Span, meant: &str) -> Diagnostic {
    mistake.with_help(format!("did you mean `{meant}`?")).with_fix(name, meant)
}

impl<'a> Checker<'a> {
    pub fn unknown_value(&mut self, name: &'a Span) -> Expr {
        let text = name.text();
        let is_habit = look_up(&OTHER_VALUES[..2], text).is_some();
        if is_habit || !self.may_be_supplied(text, Self::value_names) {
            self.report(self.no_such_value(name));
        }
        Self::stub(name)
    }

    pub fn unknown_function(&mut self, name: &'a Span) {
        if !self.may_be_supplied(name.text(), Self::function_names) {
            self.report(self.no_such_function(name));
        }
    }

    /// Whether a name that is not defined may be so out of sight, rather than being a slip for one of `known`.
    pub fn may_be_supplied(&mut self, name: &'a str, known: fn(&Self) -> Vec<&'a str>) -> bool {
        if !self.outline.may_hide_names() {
            return false;
        }
        // A file with a board and a start, or with examples, is a puzzle that has only forgotten its `find`.
        let outline = self.outline;
        let is_whole =
            !outline.is_broken() && (outline.has_board() && outline.start.is_some() || !outline.examples.is_empty());
        let is_slip = || nearest(name, known(self)).is_some_and(|meant| is_whole || is_plain_slip(name, meant));
        let is_supplied = self.supplied.contains(name) || !is_slip();
        if is_supplied {
            self.supplied.insert(name);
        }
        is_supplied
    }

    fn no_such_value(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        if let Some((_, place)) = INNER_NAMES.iter().find(|(inner, _)| *inner == text) {
            return Diagnostic::new(Code::UnknownName, format!("`{text}` has no meaning here"))
                .at(name, "not known in this place")
                .with_help(*place);
        }
        let has_board = self.outline.has_board();
        let habit = look_up(OTHER_VALUES, text).or(look_up(BOARD_VALUES, text).filter(|_| has_board));
        if let Some(usage) = self.usage(text).filter(|_| habit.is_none()) {
            return Diagnostic::new(Code::UnknownName, format!("`{text}` is a function, not a value"))
                .at(name, "this needs its arguments")
                .with_help(format!("call it, as in `{usage}`"));
        }
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is nothing called `{text}`")).at(name, "not defined");
        let is_letter = text.chars().count() == 1;
        if let Some(meant) = habit.or_else(|| nearest(text, self.value_names())) {
            did_you_mean(mistake, name, meant)
        } else if text == "_" {
            mistake.with_help("`_` drops a value; give it a name to read it")
        } else if ["None", "null", "nil", "NULL", "none"].contains(&text) {
            mistake.with_help("there is no empty value: use one such as `-1`, `inf` or `[]`")
        } else if self.job.settings.iter().any(|setting| setting.value.span == *name) {
            let quoted = if is_letter { format!("\"'{text}'\"") } else { format!("'\"{text}\"'") };
            mistake.with_help(format!("text needs quotes that the shell will leave in place: write {quoted}"))
        } else if is_letter && has_board {
            mistake
                .with_help(format!(
                    "for the tile, write it in quotes: `'{text}'`; else define it with `let {text} = ...`"
                ))
                .with_fix(name, format!("'{text}'"))
        } else {
            mistake.with_help(format!("define it with `let {text} = ...`, with `state`, or as a field of `input`"))
        }
    }

    fn no_such_function(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        if self.value_names().contains(&text) {
            return Diagnostic::new(Code::UnknownName, format!("`{text}` is a value, not a function"))
                .at(name, "this cannot be called")
                .with_help(format!(
                    "take an item with square brackets, as in `{text}[i]`; multiply with `*`; part two values with `,`"
                ));
        }
        let message = match text {
            "trail" => "`trail` has no meaning here".into(),
            _ => format!("there is no function called `{text}`"),
        };
        let mistake = Diagnostic::new(Code::UnknownName, message).at(name, "not defined");
        if let Some(idiom) = look_up(OTHER_IDIOMS, text) {
            return mistake.with_help(idiom);
        }
        match look_up(OTHER_FUNCTIONS, text).or_else(|| nearest(text, self.function_names())) {
            Some(meant) => did_you_mean(mistake, name, meant),
            None => mistake.with_help(format!("define it, as in `let {text}(x) = ...`")),
        }
    }

    /// How a function is called.
    fn usage(&self, name: &str) -> Option<String> {
        if let Some(Global::Definition(index)) = self.global(name) {
            return Some(self.outline.definitions[index].usage());
        }
        prelude::named(name).map(|entry| entry.usage).or(Builtin::named(name).map(Builtin::usage)).map(Into::into)
    }

    /// The values in scope. Of two that are equally near a slip, the earlier is suggested.
    pub fn value_names(&self) -> Vec<&'a str> {
        let outline = self.outline;
        let locals = self.frame.names.iter().rev().map(|&(name, _)| name);
        let values = outline.definitions.iter().filter(|definition| definition.parameters.is_none());
        let declared = (outline.states.iter().map(|state| state.name))
            .chain(outline.fields.iter().map(|field| field.name))
            .chain(values.map(|definition| definition.name));
        let built_in = prelude::entries().iter().filter(|entry| !entry.is_function()).map(|entry| entry.name);
        let fixed = FIXED_NAMES.iter().map(|&(name, _)| name).chain(["true", "false"]);
        locals.chain(declared.map(Span::text)).chain(built_in).chain(fixed).filter(|&name| name != "_").collect()
    }

    fn function_names(&self) -> Vec<&'a str> {
        let defined = self.outline.definitions.iter().filter(|definition| definition.parameters.is_some());
        (defined.map(|definition| definition.name.text()))
            .chain(prelude::entries().iter().filter(|entry| entry.is_function()).map(|entry| entry.name))
            .chain(Builtin::ALL.iter().map(|builtin| builtin.name()))
            .chain(self.frame.trail.map(|_| "trail"))
            .collect()
    }
}

/// Whether a name is so like another that it can hardly be one of its own: long enough, and wrong in one place that
/// is neither its start, as with `light` and `right`, nor an ending, as with `walls` and `wall`.
fn is_plain_slip(name: &str, meant: &str) -> bool {
    let stem = |word: &str| word.trim_end_matches(|c: char| c == 's' || c.is_ascii_digit()).to_owned();
    let is_longer_form = stem(name) == stem(meant);
    meant.chars().count() >= 5
        && name.chars().next() == meant.chars().next()
        && strsim::osa_distance(name, meant) == 1
        && !is_longer_form
}
