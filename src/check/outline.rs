//! The statements of a tree, sorted by kind, and its top-level names. What comes twice is reported here.

use foldhash::{HashMap, HashSet};

use super::duplicate::{single, twice};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::token::tokens;
use crate::syntax::tree::{
    Binding, Domain, Example, Expr, ExprKind, Field, Input, Moves, MovesHead, Name, Preference, Statement,
    StatementKind, Tree,
};
use crate::vocabulary::Format;

/// The built-in names that no top-level name can hide, and what each is.
pub const FIXED_NAMES: [(&str, &str); 4] = [
    ("here", "the walker's cell"),
    ("tile", "the tile that the walker stands on"),
    ("board", "the puzzle's grid"),
    ("case", "the number of the input case"),
];

pub struct Outline<'a> {
    pub tree: &'a Tree,
    pub title: Option<&'a str>,
    pub input: Option<(&'a Input, &'a Span)>,
    /// The names of the input, each with its place among `Input::fields`.
    pub fields: Vec<NamedField<'a>>,
    /// The value of `grid`, and whether it wraps.
    pub grid: Option<(&'a Expr, bool)>,
    pub definitions: Vec<Definition<'a>>,
    pub states: Vec<State<'a>>,
    pub start: Option<&'a Expr>,
    pub goal: Option<&'a Expr>,
    pub estimate: Option<&'a Expr>,
    pub same_by: Option<&'a Expr>,
    pub prefer: Option<(&'a [Preference], &'a Span)>,
    pub blocked: Vec<&'a Expr>,
    pub moves: Vec<(&'a Moves, &'a Span)>,
    pub outputs: Vec<&'a Statement>,
    pub examples: Vec<(&'a Example, &'a Span)>,
    pub names: HashMap<&'a str, (Global, &'a Name)>,
    /// The keyword of each broken statement, where it is known.
    broken: Vec<Option<&'static str>>,
    /// The names that a broken statement may have been meant to define.
    pub doubtful: HashSet<&'a str>,
    pub mistakes: Vec<Diagnostic>,
    /// Whether there is a `start`, a `from` or a `moves`.
    pub walks: bool,
}

/// What a top-level name stands for: an index into the outline's list of that kind.
#[derive(Clone, Copy)]
pub enum Global {
    Definition(usize),
    State(usize),
    Field(usize),
    /// It has two meanings, or no type, which is reported elsewhere.
    Ambiguous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefinitionId {
    File(usize),
    Prelude(&'static str),
}

/// A `param` or a `let`.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub id: DefinitionId,
    pub name: &'a Name,
    pub parameters: Option<&'a [Name]>,
    pub value: &'a Expr,
    pub is_param: bool,
}

#[derive(Clone, Copy)]
pub struct State<'a> {
    pub name: &'a Name,
    pub domain: &'a Domain,
    pub each: bool,
    pub first: &'a Expr,
}

#[derive(Clone, Copy)]
pub struct NamedField<'a> {
    pub name: &'a Name,
    pub format: &'a Format<Expr>,
    pub place: usize,
}

impl<'a> Definition<'a> {
    pub fn of(id: DefinitionId, statement: &'a Statement) -> Option<Self> {
        match &statement.kind {
            StatementKind::Param(Binding { name, value }) => {
                Some(Self { id, name, parameters: None, value, is_param: true })
            }
            StatementKind::Let { name, parameters, value } => {
                Some(Self { id, name, parameters: parameters.as_deref(), value, is_param: false })
            }
            _ => None,
        }
    }

    /// The name, with its parameters if it has any.
    pub fn usage(&self) -> String {
        let names = |parameters: &[Name]| parameters.iter().map(Span::text).collect::<Vec<_>>().join(", ");
        let parameters = self.parameters.map(|parameters| format!("({})", names(parameters)));
        format!("{}{}", self.name.text(), parameters.unwrap_or_default())
    }
}

impl<'a> Outline<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut outline = Self {
            tree,
            title: None,
            input: None,
            fields: Vec::new(),
            grid: None,
            definitions: Vec::new(),
            states: Vec::new(),
            start: None,
            goal: None,
            estimate: None,
            same_by: None,
            prefer: None,
            blocked: Vec::new(),
            moves: Vec::new(),
            outputs: Vec::new(),
            examples: Vec::new(),
            names: HashMap::default(),
            broken: Vec::new(),
            doubtful: HashSet::default(),
            mistakes: Vec::new(),
            walks: tree.statements.iter().any(walks),
        };
        let has_grid = tree.statements.iter().any(|statement| matches!(statement.kind, StatementKind::Grid { .. }));
        let mut firsts = HashMap::default();
        for statement in &tree.statements {
            match single(statement).map(|single| (single.clone(), *firsts.entry(single.0).or_insert(statement))) {
                Some(((what, help), first)) if !std::ptr::eq(first, statement) => {
                    outline.mistakes.push(twice(&format!("`{what}`"), &statement.span, &first.span).with_help(help));
                    outline.doubt_fields(statement);
                }
                _ => outline.add(statement, has_grid),
            }
        }
        outline.doubt_false_types();
        outline
    }

    /// A field whose type is misspelt may be meant as anything, the board included.
    fn doubt_false_types(&mut self) {
        for NamedField { name, mut format, .. } in self.fields.clone() {
            while let Format::List { item, .. } = format {
                format = item;
            }
            if matches!(format, Format::Range(written) if self.false_type(written).is_some()) {
                self.names.entry(name.text()).and_modify(|(global, _)| *global = Global::Ambiguous);
                self.broken.push(Some("input"));
            }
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

    fn add(&mut self, statement: &'a Statement, has_grid: bool) {
        let span = &statement.span;
        match &statement.kind {
            StatementKind::Title(title) => self.title = Some(title),
            StatementKind::Param(_) | StatementKind::Let { .. } => {
                let index = self.definitions.len();
                self.definitions.extend(Definition::of(DefinitionId::File(index), statement));
                self.declare(self.definitions[index].name, Global::Definition(index));
            }
            StatementKind::Input(input) => {
                self.input = Some((input, span));
                self.add_fields(input, has_grid);
            }
            StatementKind::Grid { value, wrap } => self.grid = Some((value, *wrap)),
            StatementKind::State { name, domain, each, first } => {
                self.declare(name, Global::State(self.states.len()));
                self.states.push(State { name, domain, each: *each, first });
            }
            StatementKind::Start(place) => self.start = Some(place),
            StatementKind::Goal(place) => self.goal = Some(place),
            StatementKind::Blocked(place) => self.blocked.push(place),
            StatementKind::Moves(moves) => self.moves.push((moves, span)),
            StatementKind::Estimate(estimate) => self.estimate = Some(estimate),
            StatementKind::SameBy(key) => self.same_by = Some(key),
            StatementKind::Prefer(preferences) => self.prefer = Some((preferences, span)),
            StatementKind::Find(_) | StatementKind::Print(_) => self.outputs.push(statement),
            StatementKind::Example(example) => self.examples.push((example, span)),
            StatementKind::Broken { keyword, names } => {
                self.broken.push(*keyword);
                self.doubtful.extend(names.iter().map(Span::text));
            }
        }
    }

    fn add_fields(&mut self, input: &'a Input, has_grid: bool) {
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
                let is_board = name.text() == "board" && !has_grid && self.board_field() == Some(index);
                if name.text() != "_" && !is_board {
                    self.declare(name, Global::Field(index));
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

    fn declare(&mut self, name: &'a Name, mut global: Global) {
        let text = name.text();
        let is_function = matches!(global, Global::Definition(index) if self.definitions[index].parameters.is_some());
        if let Some((_, first)) = self.names.get(text) {
            let help = "a top-level name has one meaning throughout the puzzle: rename or remove one of the two";
            self.mistakes.push(twice(&format!("the name `{text}`"), name, first).with_help(help));
            global = Global::Ambiguous;
        } else if let Some((_, meaning)) = FIXED_NAMES.iter().find(|(fixed, _)| *fixed == text && !is_function) {
            let mistake = Diagnostic::new(Code::Duplicate, format!("`{text}` is built in: it is always {meaning}"))
                .at(name, "this would give it a second meaning")
                .with_help(format!("choose another name, such as `my_{text}`"));
            self.mistakes.push(mistake);
            global = Global::Ambiguous;
        }
        self.names.insert(text, (global, name));
    }

    /// The first grid of the input, as an index into `fields`.
    pub fn board_field(&self) -> Option<usize> {
        self.fields.iter().position(|field| matches!(field.format, Format::Grid { .. }))
    }

    pub fn has_board(&self) -> bool {
        self.grid.is_some() || self.board_field().is_some()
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
        self.outputs.is_empty() && !self.has_broken("find") && !self.has_broken("print")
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

/// Whether a statement gives a puzzle with a board its walker. Outside `input` and the name of a move, the reserved
/// word `from` can only be the clause of a `find`, however deep in an expression.
fn walks(statement: &Statement) -> bool {
    let has_from = |skipped| tokens(statement.span.text()).skip(skipped).any(|token| token.is("from"));
    match &statement.kind {
        StatementKind::Input(_) => false,
        StatementKind::Start(_) => true,
        StatementKind::Moves(moves) => !matches!(moves.head, MovesHead::Named(_)) || has_from(2),
        _ => statement.span.text().contains("from") && has_from(0),
    }
}
