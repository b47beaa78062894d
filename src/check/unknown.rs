//! Names that mean nothing where they stand, and what was probably meant.

use super::checker::Checker;
use super::habits::{BOARD_VALUES, OTHER_FUNCTIONS, OTHER_IDIOMS, OTHER_NOTIONS, OTHER_TRUTHS, OTHER_VALUES, look_up};
use super::namespace::Declared;
use super::outline::{FIXED_NAMES, Global};
use super::prelude;
use crate::builtins::Builtin;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::program::Expr;
use crate::syntax::tree;

const IN_A_PATH: &str = "it is known in the `as` of `find shortest`, `any`, `longest`, `max` and `min`";
const IN_AN_AGGREGATE: &str =
    "it is known in the E and the `where` of `find count`, `sum E`, `max E`, `min E` and `each E`";
const IN_REGIONS: &str = "it is known in the `as` of `find regions`";

/// The names that the language binds, and where.
const INNER_NAMES: &[(&str, &str)] = &[
    (
        "next",
        "it is known in `on step`, and in the `if`, `cost`, `label` and block of a `moves` line; in \
         `after move` and `settle` the walker has landed, so write `here`; pass it to a `let` or an action as an argument",
    ),
    ("dir", "it is known in hooks, and in the `if`, `cost`, `label` and block of a `moves` line of offsets"),
    ("passed", "it is known in the `if`, `cost`, `label` and block of `moves ride` and `moves slide`"),
    ("answer", "it is known in the `as` of a `find`, as in `find shortest as answer + 1`"),
    ("path", IN_A_PATH),
    (
        "trail",
        "write `trail(E)`, as in `trail(here)`, in the `as` of `find shortest`, `any`, `longest`, `max` or `min`",
    ),
    ("distance", IN_AN_AGGREGATE),
    ("on_shortest", IN_AN_AGGREGATE),
    ("remaining", IN_AN_AGGREGATE),
    ("routes", "it is known in the `as` of `find paths` and `find shortest paths`"),
    ("groups", IN_REGIONS),
    ("sizes", IN_REGIONS),
    ("region", IN_REGIONS),
];

/// Past this many names that are taken to be defined out of sight, none is tested for being a typo.
const MAX_SUSPECTS: usize = 200;

/// What a bare name stands in the place of, which tells what to advise if it is unknown.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Moves,
    Place,
    Text,
    Variable,
}

pub fn did_you_mean(mistake: Diagnostic, name: &Span, meant: &str) -> Diagnostic {
    mistake.with_help(format!("did you mean `{meant}`?")).with_fix(name, meant)
}

impl<'a> Checker<'a> {
    /// An expression in a place that says something of what it should be.
    pub fn expr_for(&mut self, written: &'a tree::Expr, expected: Expected) -> Expr {
        match &written.kind {
            tree::ExprKind::Name(name) if self.may_check(name) => self.named(name, &written.span, Some(expected)),
            _ => self.expr(written),
        }
    }

    pub fn unknown_value(&mut self, name: &'a Span, expected: Option<Expected>) -> Expr {
        let text = name.text();
        let is_habit = look_up(OTHER_TRUTHS, text).is_some();
        if is_habit || !self.may_be_supplied(text, Self::value_names) {
            self.report(self.no_such_value(name, expected));
        }
        Self::stub(name)
    }

    pub fn unknown_function(&mut self, name: &'a Span) {
        if !self.may_be_supplied(name.text(), Self::function_names) {
            self.report(self.no_such_function(name));
        }
    }

    /// Whether a name that is not defined may be so out of sight, rather than being a typo for one of `known`.
    pub fn may_be_supplied(&mut self, name: &'a str, known: fn(&Self) -> Vec<&'a str>) -> bool {
        if !self.outline.may_hide_names() {
            return false;
        }
        // A file with a board and a start, or with examples, is a puzzle that has only forgotten its `find`.
        let outline = self.outline;
        let is_whole =
            !outline.is_broken() && (outline.has_board() && outline.start.is_some() || !outline.examples.is_empty());
        let is_typo = || nearest(name, known(self)).is_some_and(|meant| is_whole || is_plain_typo(name, meant));
        let is_supplied = self.supplied.contains(name) || self.supplied.len() > MAX_SUSPECTS || !is_typo();
        if is_supplied {
            self.supplied.insert(name);
        }
        is_supplied
    }

    fn no_such_value(&self, name: &Span, expected: Option<Expected>) -> Diagnostic {
        let text = name.text();
        if let Some(mistake) = self.out_of_place(name) {
            return mistake;
        }
        let is_tile = text.chars().count() == 1 && self.may_be_tile(text, expected);
        let of_board = look_up(BOARD_VALUES, text).filter(|_| self.outline.has_board() && !is_tile);
        let habit = look_up(OTHER_TRUTHS, text).or(look_up(OTHER_VALUES, text)).or(of_board);
        let habit = habit.filter(|meant| {
            expected != Some(Expected::Variable) && (expected == Some(Expected::Moves) || !meant.contains(' '))
        });
        if let Some(usage) = self.usage(text).filter(|_| habit.is_none() && expected != Some(Expected::Variable)) {
            return Diagnostic::new(Code::UnknownName, format!("`{text}` is a function, not a value"))
                .at(name, "this needs its arguments")
                .with_help(format!("call it, as in `{usage}`"));
        }
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is nothing called `{text}`")).at(name, "not defined");
        if let Some(meant) = self.qualified_form(text).or_else(|| self.alias_of(text).map(Into::into)) {
            return did_you_mean(mistake, name, &meant);
        }
        // A typo for one of the file's own names is likelier than a habit.
        let is_likely =
            |known: &&str| expected != Some(Expected::Moves) || FIXED_NAMES.iter().all(|(fixed, _)| fixed != known);
        let near = nearest(text, self.value_names().into_iter().filter(is_likely));
        let near = near.filter(|_| !is_tile || expected != Some(Expected::Place));
        let own = near.filter(|meant| self.declared(meant).is_some() || self.frame.look_up(meant).is_some());
        if let Some(help) = look_up(OTHER_NOTIONS, text).filter(|_| own.is_none() && expected.is_none()) {
            return mistake.with_help(help);
        }
        if let Some(meant) = own.or(habit).or(near) {
            return did_you_mean(mistake, name, meant);
        }
        let is_setting = self.session.settings.iter().any(|setting| setting.value.span == *name);
        let mistake = if is_tile { mistake.with_fix(name, format!("'{text}'")) } else { mistake };
        mistake.with_help(match (text, expected) {
            ("_", _) => "`_` drops a value; give it a name to read it".into(),
            _ if is_setting => format!("text needs quotes that the shell leaves in place: `'\"{text}\"'`, or `\"'x'\"` for a char"),
            _ if is_tile => format!("for the tile, write it in quotes: `'{text}'`; else define it with `let {text} = ...`"),
            (_, Some(Expected::Moves)) if self.program.has_walker => format!(
                "the built-in moves are `orthogonal`, `diagonal`, `king`, `knight`, `hex`, `orthogonal3` and `leaper(a, b)`; \
                 define others as offsets: `let {text} = [(0, 1), (1, 0)]`"
            ),
            (_, Some(Expected::Place)) if self.program.has_walker => {
                format!("write a tile in quotes, as in `'#'`, or several as a string; or define it with `let {text} = ...`")
            }
            (_, Some(Expected::Text)) => format!("for text, write it in quotes: `\"{text}\"`; else define it with `let`"),
            (_, Some(Expected::Variable)) => {
                format!("declare it, as in `state {text}: 0..=9 = 0`; for a value within this block, write `let {text} = ...`")
            }
            _ => format!("define it with `let {text} = ...`, with `state`, or as a field of `input`"),
        })
    }

    /// The mistake of an inner name, the user's or the language's, outside its scope.
    fn out_of_place(&self, name: &Span) -> Option<Diagnostic> {
        let text = name.text();
        let mistake = Diagnostic::new(Code::UnknownName, format!("`{text}` has no meaning here"))
            .at(name, "not known in this place");
        if let Some(bound) =
            self.frame.slots.iter().rev().flat_map(|slot| &slot.name).find(|bound| bound.text() == text)
        {
            let help = "a name of `for` or `let` is known only inside its own brackets or block; \
                        for `if`, `cost` and `label`, write the value out, or name it with `for x in [VALUE]`";
            return Some(mistake.at(bound, "it is bound here").with_help(help));
        }
        INNER_NAMES.iter().find(|(inner, _)| *inner == text).map(|(_, place)| mistake.with_help(*place))
    }

    /// Whether a name of one letter is likely to be a tile without its quotes.
    fn may_be_tile(&self, letter: &str, expected: Option<Expected>) -> bool {
        let written = self.outline.grid.map(|(board, _)| &board.kind);
        let is_on_board = matches!(written, Some(tree::ExprKind::String(tiles)) if tiles.contains(letter));
        let is_fitting =
            expected == Some(Expected::Place) || expected.is_none() && (is_on_board || letter != letter.to_lowercase());
        self.outline.has_board() && is_fitting
    }

    fn no_such_function(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        if self.value_names().contains(&text) {
            let help = match text {
                "board" | "tile" => "the tile at a cell `c` is `board[c]`".into(),
                "path" => "write just `path` for the labels of the moves, or `trail(E)` for E at each state".into(),
                _ => format!(
                    "write just `{text}`, or `{text}[i]` for an item; multiply with `*`, and part two values with `,`"
                ),
            };
            let mistake = Diagnostic::new(Code::UnknownName, format!("`{text}` is a value, not a function"));
            return mistake.at(name, "this cannot be called").with_help(help);
        }
        if let Some(mistake) = self.out_of_place(name).filter(|_| text == "trail") {
            return mistake;
        }
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is no function called `{text}`")).at(name, "not defined");
        if let Some(meant) = self.qualified_form(text) {
            return did_you_mean(mistake, name, &meant);
        }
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
        if let Some(Declared { global: Global::Definition(index), puzzle, .. }) = self.declared(name) {
            return Some(self.session.outlines[puzzle.0].definitions[index].usage());
        }
        prelude::named(name).map(|entry| entry.usage).or(Builtin::named(name).map(Builtin::usage)).map(Into::into)
    }

    /// The values in scope. Of two that are equally near a typo, the earlier is suggested.
    pub fn value_names(&self) -> Vec<&'a str> {
        let locals = self.frame.names.iter().rev().map(|&(name, _)| name);
        let declared = self.names_in_sight(false);
        let built_in = prelude::entries().iter().filter(|entry| !entry.is_function()).map(|entry| entry.name);
        let fixed = FIXED_NAMES.iter().map(|&(name, _)| name).chain(["true", "false"]);
        locals.chain(declared).chain(built_in).chain(fixed).filter(|&name| name != "_").collect()
    }

    fn function_names(&self) -> Vec<&'a str> {
        (self.names_in_sight(true).into_iter())
            .chain(prelude::entries().iter().filter(|entry| entry.is_function()).map(|entry| entry.name))
            .chain(Builtin::ALL.iter().map(|builtin| builtin.name()))
            .chain(self.frame.trail.map(|_| "trail"))
            .collect()
    }
}

/// Whether a name is so like another that it can hardly be one of its own: long enough, and wrong in one place that
/// is neither its start, as with `light` and `right`, nor an ending, as with `walls` and `wall`.
fn is_plain_typo(name: &str, meant: &str) -> bool {
    let stem = |word: &str| word.trim_end_matches(|c: char| c == 's' || c.is_ascii_digit()).to_owned();
    let is_longer_form = stem(name) == stem(meant);
    meant.chars().count() >= 5
        && name.chars().next() == meant.chars().next()
        && strsim::osa_distance(name, meant) == 1
        && !is_longer_form
}
