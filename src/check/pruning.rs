//! `same by` and `prefer`: the statements that let a search drop states.

use super::advice::a;
use super::checker::Checker;
use super::demand::Item;
use super::duplicate::twice;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{ExprKind, Preference, VariableId};
use crate::syntax::tree;
use crate::value::Type;

impl<'a> Checker<'a> {
    pub fn pruning(&mut self, at: &Span) {
        self.depend_on(Item::Pruning, at, |checker| {
            let key = checker.outline.same_by.map(|written| checker.expr(written));
            checker.program.same_by = key.map(|key| checker.repeated(key));
            checker.program.prefer = checker.outline.prefer.map(|(written, span)| checker.preference(written, span));
        });
    }

    fn preference(&mut self, written: &'a [tree::Preference], span: &Span) -> Preference {
        let mut named: Vec<(VariableId, &tree::Preference)> = Vec::new();
        for preference in written {
            let Some(id) = self.preferred_variable(&preference.variable) else { continue };
            let name = &preference.variable.span;
            if let Some((_, first)) = named.iter().find(|(known, _)| *known == id) {
                let mistake = twice(&format!("`{}`", name.text()), name, &first.variable.span);
                self.report(mistake.with_help("name each variable once, after `more` or after `less`"));
            }
            named.push((id, preference));
        }
        Preference {
            variables: named.iter().map(|(id, written)| (*id, written.wants_more)).collect(),
            span: span.clone(),
        }
    }

    fn preferred_variable(&mut self, written: &'a tree::Expr) -> Option<VariableId> {
        let (value, name) = (self.expr(written), written.span.text());
        let mistake = match (&value.kind, &value.ty) {
            (_, Type::Unknown) => return None,
            (ExprKind::Variable(id), _) => return Some(*id),
            (_, ty) => {
                Diagnostic::new(Code::BadClause, format!("`prefer` names state variables, and `{name}` is none"))
                    .at(&written.span, format!("this is {}, but no variable", a(ty)))
            }
        };
        self.report(mistake.with_help("name a whole variable of a `state` line; to compare a value that is computed from them, keep it in a variable of its own"));
        None
    }
}
