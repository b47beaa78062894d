//! Places, which are told apart by their types, and the statements that name one: `start`, `goal` and `blocked`.

use super::advice::{a, source};
use super::checker::Checker;
use super::demand::Item;
use super::outline::{StateLine, Stated};
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, Place, PlaceList};
use crate::syntax::tree::{self, DomainKind};
use crate::value::{Dims, Type};
use crate::vocabulary::Comparison;

impl<'a> Checker<'a> {
    pub fn start(&mut self, at: &Span) {
        self.depend_on(Item::Start, at, |checker| {
            let Some(written) = checker.outline.start else { return };
            let Some(mut value) = checker.origin(written, "start") else { return };
            value = if value.ty == Type::Bool {
                let help = "give the other variables their first values in their `state` lines";
                checker.only_here(value, "`start`", help)
            } else {
                let help = "name the place outright, or write a condition on `here`";
                checker.stateless(value, "a tile or a cell of `start`", help)
            };
            checker.program.start = Some(checker.place(value, "start"));
        });
    }

    pub fn goal(&mut self, at: &Span) {
        self.depend_on(Item::Goal, at, |checker| {
            let value = checker.outline.goal.map(|written| checker.expr_for(written, Expected::Place));
            checker.program.goal = value.map(|value| checker.place(value, "goal"));
        });
    }

    pub fn blocked(&mut self, at: &Span) {
        self.depend_on(Item::Blocked, at, |checker| {
            for &Stated { written, span, instance } in &checker.outline.blocked {
                checker.frame.renew(instance);
                let value = checker.expr_for(written, Expected::Place);
                let place = checker.place(value, "blocked");
                let is_terrain = checker.program.has_walker && place.test.reads.only_here();
                if is_terrain && place.test.ty != Type::Unknown {
                    checker.forbid_is_open(span);
                }
                let program = &mut checker.program;
                if is_terrain { &mut program.terrain } else { &mut program.filters }.push(place);
            }
        });
    }

    /// The operand of `start` or `from`, if there is a walker to start there.
    pub fn origin(&mut self, written: &'a tree::Expr, keyword: &str) -> Option<Expr> {
        let value = self.expr_for(written, Expected::Place);
        if self.program.has_walker {
            return Some(value);
        }
        let mut mistake = self.no_board(&format!("`{keyword}` puts the walker on the board"), &written.span);
        let is_its_value =
            |state: &&StateLine| !is_on_board(&value.ty) || matches!(state.domain.kind, DomainKind::Cell);
        if let Some(state) =
            self.outline.states.first().filter(|state| value.ty != Type::Unknown && is_its_value(state))
        {
            let name = state.name.text();
            mistake = mistake.with_help(match keyword {
                "start" => {
                    format!("without a board, remove `start`: `{name}` starts from the value in its `state` line")
                }
                _ => format!("without a board, give a variable its first value: `with {name} = ...`"),
            });
        }
        self.reject(mistake)
    }

    /// The place that the operand of a keyword names.
    pub fn place(&mut self, value: Expr, keyword: &str) -> Place {
        let span = value.span.clone();
        if matches!(value.ty, Type::Bool | Type::Unknown) {
            return Place { test: self.repeated(value), list: None, span };
        }
        if !self.program.has_walker {
            return Place { test: self.refuse(self.not_a_condition(&value, keyword), &span), list: None, span };
        }
        let (cell, tile) = self.board_types(&span);
        let comparison = |one: &Type| match value.ty.item() {
            _ if value.ty.unify(one).is_some() => Some(Comparison::Equal),
            item => item?.unify(one).map(|_| Comparison::In),
        };
        let is_of_cells = matches!(value.ty.item().unwrap_or(&value.ty), Type::Cell(_));
        let (list, subject, comparison): (fn(Expr) -> PlaceList, _, _) = match (comparison(&cell), comparison(&tile)) {
            (Some(comparison), _) => (PlaceList::Cells, self.here(&span), comparison),
            (_, Some(comparison)) if !is_of_cells => (PlaceList::Tiles, self.tile(&span), comparison),
            _ => {
                let mistake = self.not_a_place(&value, keyword, if is_of_cells { &cell } else { &tile });
                return Place { test: self.refuse(mistake, &span), list: None, span };
            }
        };
        let value = self.repeated(value);
        let test =
            self.node(ExprKind::Compare(Box::new(subject), vec![(comparison, value.clone())]), Type::Bool, &span);
        Place { test: self.repeated(test), list: Some(list(value)), span }
    }

    fn not_a_condition(&self, value: &Expr, keyword: &str) -> Diagnostic {
        let is_fit = |ty: &Type| self.variables.iter().flatten().find(|variable| variable.ty == *ty);
        let test = is_fit(&value.ty).map(|found| (found, "==")).or_else(|| Some((is_fit(value.ty.item()?)?, "in")));
        let may_walk = self.outline.walks || self.outline.states.is_empty();
        if test.is_none() && may_walk && (is_on_board(&value.ty) || self.outline.has_board()) {
            return self.no_board(&format!("this `{keyword}` names a place for the walker"), &value.span);
        }
        let mistake = self.mismatch(value, &Type::Bool, &format!("without a walker, `{keyword}`"));
        let Some((variable, sign)) = test.filter(|_| !value.reads.state()) else {
            let name = self.outline.states.first().filter(|_| !value.reads.state()).map(|state| state.name.text());
            return name.into_iter().fold(mistake, |mistake, name| {
                mistake.with_help(format!(
                    "compare the variables, as in `{keyword} {name} == ...`, joining tests with `and`"
                ))
            });
        };
        let condition = |value: &str| format!("{} {sign} {value}", variable.name);
        mistake
            .with_help(format!("say which variable is meant: `{keyword} {}`", condition(source(&value.span))))
            .with_fix(&value.span, condition(value.span.text()))
    }

    pub fn not_a_place(&self, value: &Expr, keyword: &str, nearest: &Type) -> Diagnostic {
        let found = a(&value.ty);
        let board = match nearest {
            Type::Cell(Dims::Two) => "the board is flat".into(),
            Type::Cell(Dims::Three) => "the board has layers".into(),
            _ => format!("each tile of the board is {}", a(nearest)),
        };
        let message =
            format!("`{keyword}` takes a tile, a cell, a list of either, or a condition, but this is {found}");
        let mistake =
            Diagnostic::new(Code::TypeMismatch, message).at(&value.span, format!("this is {found}, but {board}"));
        match &value.ty {
            Type::List(item) if **item == Type::Int => mistake.with_help("write a cell in parentheses: `(row, col)`"),
            Type::List(item) if **item == Type::string() => {
                mistake.with_help("write the tiles as one string: `\"#*\"`")
            }
            Type::Cell(Dims::Two) if self.outline.grid.is_some() => mistake.with_help(
                "write `(layer, row, col)`; if the board should be flat, remove the empty line in it, which parts two layers",
            ),
            Type::List(item) if **item == Type::Bool => self.advice(value, &Type::Bool).onto(mistake),
            _ => self.advice(value, nearest).onto(mistake),
        }
    }
}

/// Whether values of this type are most likely tiles or cells.
fn is_on_board(ty: &Type) -> bool {
    matches!(ty.item().unwrap_or(ty), Type::Char | Type::Cell(_))
}
