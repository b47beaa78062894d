//! What a name means as a value: a local, else one that the file declares, else a built-in one.

use super::checker::Checker;
use super::index::{Meaning, Role};
use super::namespace::Declared;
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
        // A built-in shows through a variable of another puzzle.
        let is_hidden = |it: &Declared| {
            it.puzzle != self.program.id && matches!(it.global, Global::State(_)) && prelude::named(text).is_some()
        };
        if let Some(declared) = self.declared(text).filter(|declared| !is_hidden(declared))
            && let Some(expr) = self.value_of(declared, name)
        {
            self.mention(name, |_| Meaning::declared(declared, &expr.ty));
            return expr;
        }
        let expr = match text {
            "here" => self.here(name),
            "tile" => self.tile(name),
            "board" => self.board(name),
            "case" => Self::leaf(ExprKind::Case, Type::Int, name, Reads::of_case()),
            _ if self.is_doubtful(text) => return Self::stub(name),
            _ => match prelude::named(text).filter(|entry| !entry.is_function()) {
                Some(entry) => self.use_definition(entry.definition(), name),
                None => match self.owner_as_value(name) {
                    Some(mistake) => return self.refuse(mistake, name),
                    None => return self.unknown_value(name, expected),
                },
            },
        };
        self.mention(name, |_| Meaning::built_in(text, &expr.ty));
        expr
    }

    /// What a declared name stands for where it is named, unless it is a function or an action.
    pub fn value_of(&mut self, declared: Declared<'a>, at: &Span) -> Option<Expr> {
        let is_foreign = declared.puzzle != self.program.id;
        let value = match declared.global {
            Global::Action(_) => return None,
            Global::Ambiguous => Self::stub(at),
            Global::State(_) if is_foreign => {
                return Some(self.refuse(self.foreign_state(declared.name, declared.puzzle, at), at));
            }
            Global::State(index) => self.variable(index, at),
            Global::Field(index) => self.in_puzzle(declared.puzzle, |checker| checker.field(index, at)),
            Global::Definition(index) => {
                let definition = self.session.outlines[declared.puzzle.0].definitions[index];
                if definition.parameters.is_some() {
                    return None;
                }
                self.in_puzzle(declared.puzzle, |checker| checker.use_definition(definition, at))
            }
        };
        let is_hidden = is_foreign && value.reads.state();
        Some(if is_hidden { self.refuse(self.foreign_state(declared.name, declared.puzzle, at), at) } else { value })
    }

    /// Whether a broken statement may have been meant to define the name.
    pub fn is_doubtful(&self, name: &str) -> bool {
        let outlines = [self.outline, &self.session.outlines[0]];
        !self.frame.is_prelude && outlines.iter().any(|outline| outline.doubtful.contains(name))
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
