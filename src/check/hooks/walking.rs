//! `step` and `slide`.

use super::plain::assignment;
use crate::check::block::BlockKind;
use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Destination, Expr, ExprKind, HERE, LocalId, Root, Step, StepKind, Until};
use crate::syntax::tree;

impl<'a> Checker<'a> {
    /// Whether a block may hold a `step` or a `slide`. If not, it says why.
    pub fn may_step(&mut self, within: BlockKind, step: &Span) -> bool {
        let word = step.keyword();
        let refusal = |place: &str, help: &str| {
            Diagnostic::new(Code::BadStep, format!("`{}` cannot stand in {place}", word.text()))
                .at(&word, "this would move the walker")
                .with_help(help)
        };
        let mistake = match within {
            BlockKind::Move | BlockKind::AfterLanding if self.program.has_walker => return true,
            BlockKind::Move | BlockKind::AfterLanding => {
                self.no_board(&format!("`{}` moves the walker", word.text()), &word)
            }
            BlockKind::Moves { .. } => refusal(
                "the block of `moves`",
                "assign `next` to land elsewhere, or take the steps in a named `move` or in `after move`",
            ),
            BlockKind::OnStep => refusal(
                "`on step`, which runs in the middle of a step",
                "move the walker on once it has landed, in `settle` or `after move`",
            ),
            BlockKind::Function => refusal("a function", "write an `action`, which may do what its caller may"),
        };
        self.report(mistake);
        false
    }

    /// `step D`, or `step to C`.
    pub fn one_step(&mut self, written: &'a tree::Expr, is_cell: bool, span: &Span, steps: &mut Vec<Step>) {
        let value = self.walker_value(written, if is_cell { "the cell of `step to`" } else { "the offset of `step`" });
        let offset = if is_cell { self.no_offset(span) } else { value.clone() };
        let dir = self.define(offset, steps);
        let destination = if is_cell { Destination::Cell(value) } else { Destination::Offset(self.local(dir, span)) };
        self.take_step(destination, dir, span, steps);
        self.note_heading(dir, span, steps);
    }

    /// `slide D while E`.
    pub fn slide(&mut self, offset: &'a tree::Expr, condition: Option<&'a tree::Expr>, span: &Span) -> Step {
        let mut body = Vec::new();
        if let Some(condition) = condition {
            let condition = self.condition(condition, "the `while` of `slide`");
            body.push(Step { kind: StepKind::Require(self.repeated(condition)), span: span.clone() });
        }
        let offset = self.walker_value(offset, "the offset of `slide`");
        let heading = self.frame.hooks.heading;
        let keeps_heading = matches!(offset.kind, ExprKind::Local(local) if Some(local) == heading);
        let reads_heading = heading.is_some_and(|heading| offset.reads.locals.contains(&heading));
        let is_straight = keeps_heading || !offset.reads.state() && !reads_heading;
        let dir = self.define(offset, &mut body);
        let zero = self.no_offset(span);
        let goes_on = self.differ(self.local(dir, span), zero);
        body.push(Step { kind: StepKind::Require(goes_on), span: span.clone() });
        self.take_step(Destination::Offset(self.local(dir, span)), dir, span, &mut body);
        if !keeps_heading {
            self.note_heading(dir, span, &mut body);
        }
        // A straight line meets the edge before it can meet itself.
        let ends = is_straight && self.program.board.as_ref().is_some_and(|board| !board.wrap);
        let watched = if ends { Vec::new() } else { self.watched(&body) };
        Step { kind: StepKind::Repeat { until: Until::Refused, body, watched }, span: span.clone() }
    }

    fn walker_value(&mut self, written: &'a tree::Expr, role: &str) -> Expr {
        let cell = self.board_types(&written.span).0;
        let value = self.typed(written, &cell, role);
        self.repeated(value)
    }

    fn take_step(&mut self, destination: Destination, dir: LocalId, span: &Span, steps: &mut Vec<Step>) {
        let next = self.reach(destination, span, steps);
        self.step_hooks(next, dir, steps);
        steps.push(assignment(Root::Variable(HERE), None, self.local(next, span)));
    }

    pub(super) fn note_heading(&mut self, dir: LocalId, span: &Span, steps: &mut Vec<Step>) {
        steps.extend(
            self.frame.hooks.heading.map(|heading| assignment(Root::Local(heading), None, self.local(dir, span))),
        );
    }
}
