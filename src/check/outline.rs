//! The statements of one puzzle and of the rules that it uses, sorted by kind, and their names. What comes twice is
//! reported here.

use foldhash::{HashMap, HashSet};

use super::duplicate::{single, twice};
use super::hooks::needs_heading;
use super::instance::{Argument, Instance};
use super::namespace::{Children, Names, Namespace};
use super::terrain::users_of_is_open;
use super::walks::{BoardOwner, walks};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::format::Format;
use crate::program::{FILE, PuzzleId};
use crate::syntax::tree::{
    Action, Binding, Domain, Draw, Example, Expr, ExprKind, Field, Hook, Input, Moves, Name, Preference,
    RuleDefinition, Statement, StatementKind, Tree,
};

/// The built-in names that no top-level name can hide, and what each is.
pub const FIXED_NAMES: [(&str, &str); 4] = [
    ("here", "the walker's cell"),
    ("tile", "the tile that the walker stands on"),
    ("board", "the puzzle's grid"),
    ("case", "the number of the input case"),
];

#[derive(Default)]
pub struct Outline<'a> {
    pub id: PuzzleId,
    /// The name and the statement of an inner puzzle.
    pub name: Option<&'a Name>,
    pub span: Option<&'a Span>,
    has_grid: bool,
    /// Whether this is an inner puzzle of a file that has a board.
    file_has_board: bool,
    /// The uses of rules, each before those within it.
    pub instances: Vec<Instance<'a>>,
    /// The definitions of rules.
    pub rules: Vec<&'a RuleDefinition>,
    pub title: Option<&'a str>,
    pub input: Option<(&'a Input, &'a Span)>,
    /// The names of the input, each with its place among `Input::fields`.
    pub fields: Vec<NamedField<'a>>,
    /// The value of `grid`, and whether it wraps.
    pub grid: Option<(&'a Expr, bool)>,
    pub definitions: Vec<Definition<'a>>,
    pub states: Vec<StateLine<'a>>,
    pub start: Option<&'a Expr>,
    pub goal: Option<&'a Expr>,
    pub estimate: Option<&'a Expr>,
    pub same_by: Option<&'a Expr>,
    pub prefer: Option<(&'a [Preference], &'a Span)>,
    pub blocked: Vec<Stated<'a, Expr>>,
    pub moves: Vec<Stated<'a, Moves>>,
    pub hooks: Vec<Stated<'a, Hook>>,
    pub needs_heading: bool,
    pub actions: Vec<Stated<'a, Action>>,
    pub draws: Vec<Stated<'a, Draw>>,
    /// Whether any puzzle of the file has a `find` or a `print`.
    prints: bool,
    /// The `find` and `print` statements, and the inner puzzles, whose own stand in their place.
    pub outputs: Vec<&'a Statement>,
    pub examples: Vec<(&'a Example, &'a Span)>,
    /// Those of the top level.
    pub names: Names<'a>,
    pub children: Children<'a>,
    pub users_of_is_open: HashSet<&'a str>,
    /// The keywords of the broken statements, each once, and `None` for any that is not known.
    broken: Vec<Option<&'static str>>,
    /// The names that a broken statement may have been meant to define.
    pub doubtful: HashSet<&'a str>,
    pub mistakes: Vec<Diagnostic>,
    /// Whether it has a walker if it has a board.
    pub walks: bool,
}

/// A statement, and the use of a rule that it comes from, as an index into `Outline::instances`.
pub struct Stated<'a, T> {
    pub written: &'a T,
    pub span: &'a Span,
    pub instance: Option<usize>,
}

/// What a name of the top level or of a rule stands for: an index into the outline's list of that kind.
#[derive(Clone, Copy)]
pub enum Global {
    Definition(usize),
    State(usize),
    Field(usize),
    Action(usize),
    /// It has two meanings, or no type, which is reported elsewhere.
    Ambiguous,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DefinitionId {
    /// An index into the `definitions` of that puzzle.
    File(PuzzleId, usize),
    Prelude(&'static str),
}

/// A `param`, a `let`, or the parameter of a rule with its argument.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub id: DefinitionId,
    pub name: &'a Name,
    pub parameters: Option<&'a [Name]>,
    pub value: &'a Expr,
    pub is_param: bool,
    /// The use of a rule whose names `value` sees.
    pub instance: Option<usize>,
    pub argument: Option<Argument>,
}

#[derive(Clone, Copy)]
pub struct StateLine<'a> {
    pub name: &'a Name,
    pub domain: &'a Domain,
    pub each: bool,
    pub first: &'a Expr,
    pub instance: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct NamedField<'a> {
    pub name: &'a Name,
    pub format: &'a Format<Expr>,
    pub place: usize,
}

impl<'a> Definition<'a> {
    pub fn of(id: DefinitionId, statement: &'a Statement) -> Option<Self> {
        let (name, parameters, value) = match &statement.kind {
            StatementKind::Param(Binding { name, value, .. }) => (name, None, value),
            StatementKind::Let { name, parameters, value } => (name, parameters.as_deref(), value),
            _ => return None,
        };
        let is_param = matches!(statement.kind, StatementKind::Param(_));
        Some(Self { id, name, parameters, value, is_param, instance: None, argument: None })
    }

    /// The name, with its parameters if it has any.
    pub fn usage(&self) -> String {
        self.parameters.map_or_else(|| self.name.text().into(), |parameters| call_usage(self.name, parameters))
    }
}

impl<'a> Outline<'a> {
    /// That of the file, and then those of its inner puzzles.
    pub fn all(tree: &'a Tree) -> Vec<Self> {
        let inner_puzzles = tree.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Puzzle(inner) => Some((inner, &statement.span)),
            _ => None,
        });
        let file = Self { prints: prints(&tree.statements), ..Self::default() };
        let mut outlines = vec![file.filled(&tree.statements)];
        for (index, (inner, span)) in inner_puzzles.enumerate() {
            let (id, file) = (PuzzleId(index + 1), &mut outlines[0]);
            let help = "give each inner puzzle, and each use of a rule, a name of its own";
            file.declare_child(&inner.name, Namespace { puzzle: id, instance: None }, None, help);
            let (name, span, broken) = (Some(&inner.name), Some(span), file.broken.clone());
            let (file_has_board, prints) = (file.has_board(), file.prints);
            outlines.push(
                Self { id, name, span, broken, file_has_board, prints, ..Self::default() }.filled(&inner.statements),
            );
        }
        outlines
    }

    fn filled(mut self, statements: &'a [Statement]) -> Self {
        self.has_grid = statements.iter().any(|statement| matches!(statement.kind, StatementKind::Grid { .. }));
        self.walks =
            walks(statements, if self.id == FILE || self.has_grid { BoardOwner::Itself } else { BoardOwner::File });
        self.add_all(statements, None);
        self.doubt_false_types();
        self.needs_heading = needs_heading(&self.hooks);
        self.users_of_is_open = users_of_is_open(&self);
        self
    }

    /// Takes in the statements of the top level, or of one of the `instances`.
    pub(super) fn add_all(&mut self, statements: &'a [Statement], instance: Option<usize>) {
        let mut firsts = HashMap::default();
        for statement in statements {
            match single(statement).map(|(what, help)| (*firsts.entry(what.clone()).or_insert(statement), what, help)) {
                Some((first, what, help)) if !std::ptr::eq(first, statement) => {
                    self.mistakes.push(twice(&format!("`{what}`"), &statement.span, &first.span).with_help(help));
                    self.doubt_fields(statement);
                }
                _ => self.add(statement, instance),
            }
        }
    }

    /// A field whose type is misspelt may be meant as anything, the board included.
    fn doubt_false_types(&mut self) {
        for NamedField { name, mut format, .. } in self.fields.clone() {
            while let Format::List { item, .. } = format {
                format = item;
            }
            if matches!(format, Format::Range(written) if self.false_type(written).is_some()) {
                self.names.entry(name.text()).and_modify(|(global, _)| *global = Global::Ambiguous);
                self.add_broken(Some("input"));
            }
        }
    }

    fn add_broken(&mut self, keyword: Option<&'static str>) {
        if !self.broken.contains(&keyword) {
            self.broken.push(keyword);
        }
    }

    /// The word that a field's format starts with, if it is neither a type nor a name of the puzzle.
    pub fn false_type<'e>(&self, format: &'e Expr) -> Option<&'e Name> {
        match &format.kind {
            ExprKind::Name(name) | ExprKind::Call(name, _) => {
                Some(name).filter(|name| !self.names.contains_key(name.text()))
            }
            ExprKind::Index(item, _) => self.false_type(item),
            ExprKind::Cell(parts) => self.false_type(&parts[0]),
            _ => None,
        }
    }

    fn add(&mut self, statement: &'a Statement, instance: Option<usize>) {
        let span = &statement.span;
        match &statement.kind {
            StatementKind::Title(title) => self.title = Some(title),
            StatementKind::Param(_) | StatementKind::Let { .. } => {
                let index = self.definitions.len();
                let definition = Definition::of(DefinitionId::File(self.id, index), statement);
                self.definitions.extend(definition.map(|definition| Definition { instance, ..definition }));
                self.declare(self.definitions[index].name, Global::Definition(index), instance);
            }
            StatementKind::Input(input) => {
                self.input = Some((input, span));
                self.add_fields(input);
            }
            StatementKind::Grid { value, wrap } => self.grid = Some((value, *wrap)),
            StatementKind::State { name, domain, each, first } => {
                self.declare(name, Global::State(self.states.len()), instance);
                self.states.push(StateLine { name, domain, each: *each, first, instance });
            }
            StatementKind::Start(place) => self.start = Some(place),
            StatementKind::Goal(place) => self.goal = Some(place),
            StatementKind::Blocked(written) => self.blocked.push(Stated { written, span, instance }),
            StatementKind::Moves(written) => self.moves.push(Stated { written, span, instance }),
            StatementKind::Hook(written) => self.hooks.push(Stated { written, span, instance }),
            StatementKind::Draw(written) => self.draws.push(Stated { written, span, instance }),
            StatementKind::Action(written) => {
                self.declare(&written.name, Global::Action(self.actions.len()), instance);
                self.actions.push(Stated { written, span, instance });
            }
            StatementKind::Rule(rule) => self.rules.push(rule),
            StatementKind::Use(written) => self.add_use(written, span, instance),
            StatementKind::UseFile(_) => unreachable!("the statements of a used file stand in its place"),
            StatementKind::Estimate(estimate) => self.estimate = Some(estimate),
            StatementKind::SameBy(key) => self.same_by = Some(key),
            StatementKind::Prefer(preferences) => self.prefer = Some((preferences, span)),
            StatementKind::Find(_) | StatementKind::Print(_) | StatementKind::Puzzle(_) => self.outputs.push(statement),
            StatementKind::Example(example) => self.examples.push((example, span)),
            StatementKind::Broken { keyword, names } => {
                self.add_broken(*keyword);
                self.doubtful.extend(names.iter().map(Span::text));
            }
        }
    }

    fn add_fields(&mut self, input: &'a Input) {
        let mut place = 0;
        for field in &input.fields {
            let Field::Named { names, format, .. } = field else {
                place += 1;
                continue;
            };
            for name in names {
                let index = self.fields.len();
                self.fields.push(NamedField { name, format, place });
                // The field that is the board may as well be called so.
                let is_board = name.text() == "board" && !self.has_grid && self.board_field() == Some(index);
                if name.text() != "_" && !is_board {
                    self.declare(name, Global::Field(index), None);
                }
                place += 1;
            }
        }
    }

    /// Says no more of the names of an `input` that is passed over.
    fn doubt_fields(&mut self, statement: &'a Statement) {
        let StatementKind::Input(input) = &statement.kind else { return };
        for field in &input.fields {
            if let Field::Named { names, .. } = field {
                self.doubtful.extend(names.iter().map(Span::text));
            }
        }
    }

    fn declare(&mut self, name: &'a Name, mut global: Global, instance: Option<usize>) {
        let text = name.text();
        let is_function = matches!(global, Global::Definition(index) if self.definitions[index].parameters.is_some());
        let is_function = is_function || matches!(global, Global::Action(_));
        let names = instance.map_or(&mut self.names, |index| &mut self.instances[index].names);
        if let Some((_, first)) = names.get(text) {
            let help = match instance {
                Some(_) => "a name has one meaning throughout its rule: rename or remove one of the two",
                None => "a top-level name has one meaning throughout the puzzle: rename or remove one of the two",
            };
            self.mistakes.push(twice(&format!("the name `{text}`"), name, first).with_help(help));
            global = Global::Ambiguous;
        } else if let Some((_, meaning)) = FIXED_NAMES.iter().find(|(fixed, _)| *fixed == text && !is_function) {
            let mistake = Diagnostic::new(Code::Duplicate, format!("`{text}` is built in: it is always {meaning}"))
                .at(name, "this would give it a second meaning")
                .with_help(format!("choose another name, such as `my_{text}`"));
            self.mistakes.push(mistake);
            global = Global::Ambiguous;
        }
        names.insert(text, (global, name));
    }

    /// The first grid of the input, as an index into `fields`.
    pub fn board_field(&self) -> Option<usize> {
        self.fields.iter().position(|field| matches!(field.format, Format::Grid { .. }))
    }

    pub fn has_board(&self) -> bool {
        self.grid.is_some() || self.board_field().is_some() || self.file_has_board
    }

    pub fn has_walker(&self) -> bool {
        self.walks && self.has_board()
    }

    pub fn is_broken(&self) -> bool {
        !self.broken.is_empty()
    }

    pub fn has_broken(&self, keyword: &str) -> bool {
        self.broken.contains(&Some(keyword))
    }

    /// Whether this is a rule file, which prints nothing and leaves the rest to the puzzle that uses it.
    pub fn is_rule_file(&self) -> bool {
        !self.prints && !self.has_broken("find") && !self.has_broken("print")
    }

    /// Whether any name at all may be defined out of sight.
    pub fn may_hide_names(&self) -> bool {
        self.is_rule_file() || self.has_broken("use")
    }

    /// Whether a statement with one of these keywords may be out of sight: broken, or in the user of this rule file.
    pub fn may_hide(&self, keywords: &[&str]) -> bool {
        self.may_hide_names() || self.broken.iter().any(|keyword| keyword.is_none_or(|word| keywords.contains(&word)))
    }

    pub fn may_hide_walker(&self) -> bool {
        self.may_hide(if self.has_board() { &["start", "moves", "find"] } else { &["grid", "input"] })
    }
}

/// How a function or an action is called.
pub fn call_usage(name: &Span, parameters: &[Span]) -> String {
    format!("{}({})", name.text(), parameters.iter().map(Span::text).collect::<Vec<_>>().join(", "))
}

/// Whether there is a `find` or a `print`, in an inner puzzle too.
fn prints(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Puzzle(inner) => prints(&inner.statements),
        kind => matches!(kind, StatementKind::Find(_) | StatementKind::Print(_)),
    })
}
