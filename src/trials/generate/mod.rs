//! Random, well-typed puzzles with their inputs. Every compound expression is bracketed and every statement has a line
//! of its own, which is all that the shrinker knows of the language.

mod board;
mod classics;
mod compiled;
mod crowds;
mod expr;
mod families;
mod find;
mod hooks;
mod identities;
mod inner;
mod inputs;
mod kind;
mod moves;
mod number;
mod patterns;
mod pruning;
mod state;
mod values;

use fastrand::Rng;

use kind::{Kind, Name, Sight};

/// What a puzzle prints when two of its values differ that must not. That shows a fault which all the engines share.
pub const BROKEN_LAW: &str = "these values differ";
/// The line that parts the files of an input.
pub const NEXT_FILE: &str = "--- next file\n";

#[derive(Clone)]
pub struct Trial {
    pub puzzle: String,
    pub input: String,
    /// Whether the `estimate` may be too high, which lets strategies disagree.
    pub may_overestimate: bool,
    /// A random number for the choices of whoever runs it.
    pub draw: usize,
}

impl std::fmt::Display for Trial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "--- puzzle\n{}--- input\n{}", self.puzzle, self.input)
    }
}

/// One puzzle in the making.
struct Writer {
    rng: Rng,
    lines: Vec<String>,
    fields: Vec<String>,
    /// The text of each case of the input.
    cases: Vec<String>,
    /// Those in scope, the innermost last.
    names: Vec<Name>,
    names_made: usize,
    /// Calls of the puzzle's functions, each with a pattern as its text.
    calls: Vec<Name>,
    /// The last domain of scalars, which the next may share.
    last_domain: Option<state::Domain>,
    /// How much of the state the expression being written may read, and how much deeper it may nest.
    sight: Sight,
    depth: u32,
    /// How often, in percent, a guard is left out or a bound is off by one.
    mistake_percent: u32,
    /// How often a number lies at the edge of some width.
    extremes: u32,
    /// Whether expressions may build lists whose length is known only as they run.
    builds_lists: bool,
    has_layers: bool,
    /// The kind of the board's tiles, if there is a board.
    tile: Option<Kind>,
    space: Traits,
}

/// What the searches of a puzzle must know of its states and moves.
#[derive(Default)]
struct Traits {
    has_walker: bool,
    has_goal: bool,
    has_costs: bool,
    may_overestimate: bool,
    /// Whether all the paths are few enough to walk.
    has_few_paths: bool,
    /// Whether `distances` has a board or a range to cover.
    has_places: bool,
    /// Each declared variable, with a value that it could start from.
    firsts: Vec<(String, String)>,
}

type Family = fn(&mut Writer);

/// The kinds of puzzle, each with its share of the trials.
const FAMILIES: &[(usize, Family)] = &[
    (15, Writer::walk),
    (1, Writer::maze),
    (1, Writer::landscape),
    (9, |writer| writer.rules(true)),
    (11, |writer| writer.rules(false)),
    (4, Writer::one_variable),
    (7, Writer::arithmetic),
    (8, Writer::hooked),
    (3, Writer::own_rules),
    (2, Writer::settling_numbers),
    (2, Writer::measured_maze),
    (2, Writer::two_parts),
    (5, Writer::structured_state),
    (3, Writer::long_comprehensions),
    (5, Writer::identities),
    (5, Writer::header_and_queries),
    (7, Writer::compiled_forms),
    (4, Writer::number_line),
    (2, Writer::growth),
    (2, Writer::rows),
    (2, Writer::pieces),
    (2, Writer::dials),
    (1, Writer::corridor),
    (1, Writer::shuffles),
    (1, Writer::subsets),
    (1, Writer::tree),
    (4, Writer::permutation),
    (4, Writer::placing),
    (6, Writer::weighted_graph),
    (4, Writer::economy),
    (1, Writer::colours),
];

pub fn trial(seed: u64) -> Trial {
    let mut writer = Writer::new(seed);
    let families: Vec<_> = FAMILIES.iter().flat_map(|&(share, family)| vec![family; share]).collect();
    writer.pick(&families)(&mut writer);
    writer.finish()
}

impl Writer {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let cases = if rng.u32(..3) == 0 { rng.usize(2..=5) } else { 1 };
        Self {
            lines: Vec::new(),
            fields: Vec::new(),
            cases: vec![String::new(); cases],
            names: Vec::new(),
            names_made: 0,
            calls: Vec::new(),
            last_domain: None,
            sight: Sight::State,
            depth: rng.u32(1..=3),
            mistake_percent: [0, 0, 5, 15, 30][rng.usize(..5)],
            extremes: [0, 0, 0, 3][rng.usize(..4)],
            builds_lists: rng.u32(..3) == 0,
            has_layers: false,
            tile: None,
            space: Traits::default(),
            rng,
        }
    }

    fn finish(mut self) -> Trial {
        let between = if self.chance(20) { NEXT_FILE } else { "" };
        let mut input = self.cases.join(between);
        if !self.fields.is_empty() {
            let cases = match self.roll(3) {
                _ if self.cases.len() == 1 => "",
                0 => "repeat ",
                1 if self.fields[0].starts_with("n:") => {
                    input += "0\n";
                    "repeat until n == 0 "
                }
                _ => {
                    input = format!("{}\n{input}", self.cases.len());
                    "counted "
                }
            };
            self.lines.insert(0, format!("input {cases}{{ {} }}", self.fields.join(", ")));
        }
        Trial {
            puzzle: self.lines.join("\n") + "\n",
            input,
            may_overestimate: self.space.may_overestimate,
            draw: self.roll(60),
        }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.rng.usize(..sides)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn makes_mistake(&mut self) -> bool {
        self.chance(self.mistake_percent)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())].clone()
    }

    /// From `least` to `most` texts, with a separator between them.
    fn several(
        &mut self,
        [least, most]: [usize; 2],
        separator: &str,
        mut text: impl FnMut(&mut Self) -> String,
    ) -> String {
        (0..self.rng.usize(least..=most)).map(|_| text(self)).collect::<Vec<_>>().join(separator)
    }

    /// Adds a statement, given as a pattern.
    fn line(&mut self, pattern: &str) {
        let line = self.fill(pattern);
        self.lines.push(line);
    }

    /// Adds a check that two expressions are equal.
    fn demand_equal(&mut self, one: &str, other: &str) {
        self.lines.push(format!("print if ({one}) == ({other}) then \"\" else \"{BROKEN_LAW}\""));
    }

    /// Adds a field to the input, and its text to each case.
    fn field(&mut self, declaration: &str, mut text: impl FnMut(&mut Self, usize) -> String) {
        self.fields.push(declaration.into());
        for case in 0..self.cases.len() {
            let text = text(self, case);
            self.cases[case] += &format!("{text}\n");
        }
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names_made += 1;
        format!("{stem}{}", self.names_made)
    }

    fn declare(&mut self, text: &str, kind: Kind, needs: Sight) {
        self.names.push(Name { text: text.into(), kind, needs, is_assignable: false });
    }

    /// Writes something whose names go out of scope at its end.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        let written = write(self);
        self.names.truncate(outer);
        written
    }

    fn seeing<T>(&mut self, sight: Sight, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.sight, sight);
        let written = self.scoped(write);
        self.sight = outer;
        written
    }
}
