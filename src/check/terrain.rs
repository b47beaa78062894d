//! The terrain as a function of a cell, on which the prelude builds `is_open`.

use foldhash::{HashMap, HashSet};

use super::checker::Checker;
use super::demand::Item;
use super::frame::Origin;
use super::outline::Outline;
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, LocalId, Loop};
use crate::syntax::token::{Token, tokens};
use crate::value::{Type, Value};

pub const IS_OPEN: &str = "is_open";

impl Checker<'_> {
    /// Checks the terrain if it has not been, and tells whether `is_open` can be called.
    pub fn knows_terrain(&mut self, at: &Span) -> bool {
        if !self.has_board() {
            self.report(self.no_board("`is_open` reads the board", at));
            return false;
        }
        self.demand((Item::Terrain, Vec::new()), at, |checker| (Some(checker.terrain(at)), Type::Bool)).is_some()
    }

    /// Whether a cell of the board is terrain, once that is known.
    pub fn is_terrain(&mut self, cell: Vec<Expr>, span: &Span) -> Expr {
        let known = self.demands.known(Item::Terrain).expect("`is_open` demands the terrain first");
        let reads = known.uses.reads.clone();
        let kind = match known.kind {
            Some(ExprKind::Call(function, _)) => ExprKind::Call(function, cell),
            Some(ExprKind::RememberedCall(function, _)) => ExprKind::RememberedCall(function, cell),
            _ => unreachable!("the terrain is a function"),
        };
        let mut call = self.node(kind, Type::Bool, span);
        call.reads.add(&reads);
        call
    }

    /// Refuses a `blocked` line that has proved to be terrain, if `is_open` has left it out as a filter.
    pub fn forbid_is_open(&mut self, line: &Span) {
        if self.demands.known(Item::Terrain).is_some() && calls_is_open(line, &self.outline.users_of_is_open) {
            let mistake = Diagnostic::new(Code::Cycle, "terrain cannot depend on `is_open`, which depends on terrain")
                .at(line, "this reads no state but `here`, so it is terrain")
                .with_help("test the tile itself, as in `get(board, here + down, '#') == '#'`");
            self.report(mistake);
        }
    }

    /// A call, without its argument, of a function that tells whether some terrain line holds at a cell.
    fn terrain(&mut self, at: &Span) -> ExprKind {
        let (outline, cell) = (self.outline, self.board_types(at).0);
        let cell = self.frame.slot(cell, Origin::Parameter, None);
        let mut test = None;
        // A line that depends on `is_open` can only be a filter, and checking it now would close a cycle.
        for line in outline.blocked.iter().filter(|line| !calls_is_open(line.span, &outline.users_of_is_open)) {
            self.frame.instance = line.instance;
            let value = self.expr_for(line.written, Expected::Place);
            let line = self.place(value, "blocked").test;
            if self.program.has_walker && line.reads.only_here() {
                test = Some(match test {
                    Some(earlier) => self.node(ExprKind::Or(Box::new(earlier), Box::new(line)), Type::Bool, at),
                    None => line,
                });
            }
        }
        let test = test.unwrap_or_else(|| Self::literal(Value::Bool(false), Type::Bool, at));
        let mut moved = test.clone();
        let is_plain = substitute(&mut moved, cell);
        let body = if is_plain { moved } else { self.at_cell(test, cell) };
        self.frame.uses.reads = Default::default();
        let function = self.reserve_function(at);
        self.define_function(function, body);
        self.frame.uses.reads.locals.clear();
        if is_plain { ExprKind::Call(function, Vec::new()) } else { ExprKind::RememberedCall(function, Vec::new()) }
    }

    /// A test with the walker at a cell, as the `trail` of a path that has only that state.
    fn at_cell(&mut self, mut test: Expr, cell: LocalId) -> Expr {
        let span = &test.span.clone();
        // The evaluator keeps the trail of an item that reads no local, and this one differs from cell to cell.
        test.reads.locals.insert(0, cell);
        let mut paths = self.local(cell, span);
        for _ in ["state", "path", "paths"] {
            let ty = Type::list(paths.ty.clone());
            paths = self.node(ExprKind::List(vec![paths]), ty, span);
        }
        let states = self.frame.slot(Type::Unknown, Origin::Finding, None);
        let item = Box::new(self.trail(states, vec![test], span));
        let (ty, loops) = (Type::list(item.ty.clone()), vec![Loop { local: states, name: span.clone(), list: paths }]);
        let mut result = self.node(ExprKind::Comprehension { item, loops, condition: None }, ty, span);
        while let Some(ty) = result.ty.item().cloned() {
            let first = Box::new(Self::literal(Value::Int(0), Type::Int, span));
            result = self.node(ExprKind::Index(Box::new(result), first), ty, span);
        }
        result
    }
}

/// Puts a local in the place of `here`. Fails if a function that the expression calls may read `here` too.
fn substitute(expr: &mut Expr, cell: LocalId) -> bool {
    if !expr.reads.state() {
        return true;
    }
    expr.reads.variables.clear();
    expr.reads.locals.insert(0, cell);
    match expr.kind {
        ExprKind::Call(..) | ExprKind::RememberedCall(..) => return false,
        ExprKind::Variable(_) => expr.kind = ExprKind::Local(cell),
        _ => {}
    }
    expr.kind.parts_mut().into_iter().all(|part| substitute(part, cell))
}

fn calls_is_open(text: &Span, users: &HashSet<&str>) -> bool {
    tokens(text.text()).any(|token| users.contains(token.text))
}

/// `is_open`, and the names of the definitions and variables whose text leads to it.
pub fn users_of_is_open<'a>(outline: &Outline<'a>) -> HashSet<&'a str> {
    let definitions = outline.definitions.iter().map(|definition| (definition.name, &definition.value.span));
    let states =
        outline.states.iter().flat_map(|state| [(state.name, &state.domain.span), (state.name, &state.first.span)]);
    let texts: Vec<_> = definitions.chain(states).collect();
    let (mut users, mut pending) = (HashSet::from_iter([IS_OPEN]), vec![IS_OPEN]);
    if texts.iter().any(|(_, text)| text.text().contains(IS_OPEN)) {
        let mut readers = HashMap::<&str, Vec<&str>>::default();
        for (name, text) in texts {
            tokens(text.text())
                .filter(Token::is_name)
                .for_each(|read| readers.entry(read.text).or_default().push(name.text()));
        }
        while let Some(name) = pending.pop() {
            pending.extend(readers.remove(name).into_iter().flatten().filter(|&reader| users.insert(reader)));
        }
    }
    users
}
