//! What a name means as a value: an inner name, else a top-level one, else a built-in one.

use super::checker::Checker;
use super::index::{Meaning, Role};
use super::outline::{Definition, Global};
use super::prelude;
use super::unknown::Expected;
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, LocalId, Reads};
use crate::value::Type;

impl<'a> Checker<'a> {
    /// `span` takes in any parentheses around the name.
    pub fn named(&mut self, name: &'a Span, span: &Span, expected: Option<Expected>) -> Expr {
        Expr { span: span.clone(), ..self.name(name, expected) }
    }

    pub fn name(&mut self, name: &'a Span, expected: Option<Expected>) -> Expr {
        let text = name.text();
        if let Some(local) = self.frame.look_up(text) {
            let expr = self.local(local, name);
            let defined = self.frame.slots[local.0].name.clone();
            self.mention(name, |_| Meaning::value(text, Role::Local, &expr.ty, defined.as_ref()));
            return expr;
        }
        let expr = match (self.global(text), text) {
            (Some(Global::Ambiguous), _) => return Self::stub(name),
            (Some(Global::State(index)), _) => self.variable(index, name),
            (Some(Global::Field(index)), _) => self.field(index, name),
            (Some(Global::Definition(index)), _) if self.outline.definitions[index].parameters.is_none() => {
                self.use_definition(self.outline.definitions[index], name)
            }
            (_, "here") => self.here(name),
            (_, "tile") => self.tile(name),
            (_, "board") => self.board(name),
            (_, "case") => Self::leaf(ExprKind::Case, Type::Int, name, Reads::of_case()),
            _ if self.is_doubtful(text) => return Self::stub(name),
            _ => match prelude::named(text).filter(|entry| !entry.is_function()) {
                Some(entry) => self.use_definition(entry.definition(), name),
                None => return self.unknown_value(name, expected),
            },
        };
        self.mention(name, |checker| checker.top_level_meaning(text, &expr.ty));
        expr
    }

    /// The top-level meaning of a name, as the frame in hand sees it.
    pub fn global(&self, name: &str) -> Option<Global> {
        self.outline.names.get(name).filter(|_| !self.frame.is_prelude).map(|&(global, _)| global)
    }

    /// Whether a broken statement may have been meant to define the name.
    pub fn is_doubtful(&self, name: &str) -> bool {
        !self.frame.is_prelude && self.outline.doubtful.contains(name)
    }

    pub fn local(&self, local: LocalId, span: &Span) -> Expr {
        let reads = Reads { locals: vec![local], ..Reads::default() };
        Self::leaf(ExprKind::Local(local), self.frame.slots[local.0].ty.clone(), span, reads)
    }

    fn use_definition(&mut self, definition: Definition<'a>, name: &Span) -> Expr {
        self.used.insert(definition.id);
        self.definition(definition, name)
    }
}
