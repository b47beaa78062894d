//! The places where the state may not be read, and what a search may not depend on.

use super::checker::Checker;
use super::frame::{Origin, Searched};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, HERE, Reads, VariableId};

impl Checker<'_> {
    /// An expression that may not read the state. `role` says what it is, as the subject of a sentence.
    pub fn stateless(&mut self, expr: Expr, role: &str, help: &str) -> Expr {
        let read = expr.reads.variables.first().copied();
        self.forbid(expr, read, &format!("{role} cannot read the state"), help)
    }

    /// An expression that may read no state but `here`.
    pub fn only_here(&mut self, expr: Expr, role: &str, help: &str) -> Expr {
        let read = expr.reads.variables.iter().copied().find(|&variable| variable != HERE || !self.program.has_walker);
        self.forbid(expr, read, &format!("{role} cannot read a state variable"), help)
    }

    fn forbid(&mut self, mut expr: Expr, read: Option<VariableId>, message: &str, help: &str) -> Expr {
        let Some(variable) = read else { return expr };
        let (span, label) = self.reader(&mut expr, variable);
        self.refuse(Diagnostic::new(Code::ReadsState, message).at(&span, label).with_help(help), &expr.span)
    }

    /// The smallest part of an expression that reads a variable, and a label for it.
    pub fn reader(&self, expr: &mut Expr, variable: VariableId) -> (Span, String) {
        let part = smallest(expr, &|reads| reads.variables.contains(&variable));
        let name = match variable.0.checked_sub(self.program.has_walker.into()) {
            Some(index) => self.outline.states[index].name.text(),
            None => "here",
        };
        let label =
            if part.text() == name { "this is part of the state".into() } else { format!("this reads `{name}`") };
        (part, label)
    }

    /// Refuses an expression on which a search depends if it differs from state to state or from move to move.
    pub fn keep_from_search(&mut self, expr: &mut Expr, find: &Span) {
        let reads = expr.reads.clone();
        self.keep_reads_from_search(expr, &reads, find);
    }

    /// Likewise, but only for some of what it reads, since a clause may read the search's own states.
    pub fn keep_reads_from_search(&mut self, expr: &mut Expr, reads: &Reads, find: &Span) {
        let frame = &self.frame;
        let varies = |reads: &Reads| {
            let roots = frame.roots(reads);
            roots.state() || roots.locals.iter().any(|local| matches!(frame.slots[local.0].origin, Origin::Rule))
        };
        let local = reads.locals.iter().find(|&&local| varies(&Reads { locals: vec![local], ..Reads::default() }));
        let (span, label) = match (reads.variables.first(), local) {
            (Some(&variable), _) => self.reader(expr, variable),
            (_, Some(local)) => {
                (smallest(expr, &|reads| reads.locals.contains(local)), "this differs from state to state".into())
            }
            (None, None) => {
                for parameter in frame.roots(reads).locals {
                    let is_new = self.frame.searched.iter().all(|searched| searched.parameter != parameter);
                    if is_new && matches!(self.frame.slots[parameter.0].origin, Origin::Parameter) {
                        self.frame.searched.push(Searched { parameter, find: find.clone() });
                    }
                }
                return;
            }
        };
        let mistake = Diagnostic::new(Code::ReadsState, "a search cannot depend on a state or a move outside it")
            .at(&span, label)
            .at(&find.keyword(), "this search would depend on it")
            .with_help(
                "give the search an inner puzzle with its own moves, as in `puzzle walk { moves orthogonal  let far(c) = \
                 find shortest from c to 'E' else inf }`, and call `walk.far(here)`; in a `where`, `remaining` may do",
            );
        self.report(mistake);
    }
}

/// The smallest part of an expression whose reads pass a test that its own do.
pub fn smallest(mut expr: &mut Expr, test: &dyn Fn(&Reads) -> bool) -> Span {
    loop {
        let span = expr.span.clone();
        match expr.kind.parts_mut().into_iter().find(|part| test(&part.reads)) {
            Some(part) => expr = part,
            None => return span,
        }
    }
}
