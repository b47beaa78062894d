//! Writes hooks, `step` and `slide` out as plain steps. A hook is checked anew at each place where it runs, in the frame
//! of that move, so an engine sees each move whole.

use std::ptr::from_ref;

use super::advice::{first_line, keyword};
use super::block::BlockKind;
use super::checker::Checker;
use super::frame::Origin;
use super::outline::Stated;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{
    Destination, Expr, ExprKind, HERE, LocalId, Motion, Root, Step, StepKind, Target, Targets, Until, assigned,
};
use crate::syntax::token::tokens;
use crate::syntax::tree::{self, Hook, Moment};
use crate::value::{Cell, Type, Value};
use crate::vocabulary::{Comparison, Operator};

/// The locals that the hooks of one move share.
#[derive(Default)]
pub struct HookLocals {
    /// The offset of the last step that was kept, which is the `dir` of `settle` and `after move`.
    heading: Option<LocalId>,
    /// What each `on step` hook with a `cost` has added so far.
    added_costs: Vec<(Span, LocalId)>,
    /// The first value of each of those locals.
    pub setup: Vec<(LocalId, Expr)>,
    /// Whether a hook assigns `here` after the landing.
    pub moves_walker: bool,
}

impl<'a> Checker<'a> {
    /// Call this before a move's block is checked.
    pub fn begin_hooks(&mut self, span: &Span) {
        if self.program.has_walker && self.outline.needs_heading {
            let zero = self.no_offset(span);
            self.frame.hooks.heading = Some(self.shared_local(zero));
        }
    }

    /// Adds the `on step` hooks to a `moves` line whose own block has been checked.
    pub fn add_step_hooks(&mut self, targets: &mut Targets, block: &mut Vec<Step>, span: &Span) {
        if !self.program.has_walker || self.hooks_at(Moment::OnStep).next().is_none() {
            return;
        }
        let next = self.local(targets.next, span);
        let mut landing = Vec::new();
        let dir = targets.dir.unwrap_or_else(|| {
            let zero = self.no_offset(span);
            self.define(zero, &mut landing)
        });
        let is_redirected = assigned(block).contains(&Root::Local(targets.next));
        if is_redirected {
            self.reach(Destination::Cell(next.clone()), span, &mut landing);
        }
        if !matches!(targets.motion, Motion::Ride | Motion::Slide) {
            self.step_hooks(targets.next, dir, &mut landing);
            return block.append(&mut landing);
        }
        self.step_hooks(targets.next, dir, &mut targets.entering);
        if is_redirected {
            let mut first = Vec::new();
            let entered = self.define(next.clone(), &mut first);
            let entered = self.local(entered, span);
            landing.push(assignment(Root::Variable(HERE), None, entered.clone()));
            self.step_hooks(targets.next, dir, &mut landing);
            let condition = self.differ(next, entered);
            block.splice(..0, first);
            block.push(Step {
                kind: StepKind::If { condition, then: landing, otherwise: Vec::new() },
                span: span.clone(),
            });
        }
    }

    /// What follows the landing of a move. `dir` is the offset of a `moves` line.
    pub fn after_landing(&mut self, dir: Option<LocalId>, span: &Span) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Some(dir) = dir {
            self.note_heading(dir, span, &mut steps);
        }
        self.settle(&mut steps);
        if self.hooks_at(Moment::AfterMove).next().is_some() {
            self.later_hooks(Moment::AfterMove, &mut steps);
            self.settle(&mut steps);
        }
        if self.frame.hooks.moves_walker {
            self.test_walker(span, &mut steps);
        }
        steps
    }

    /// The steps by which a start settles. They have a frame of their own.
    pub fn settling_of_starts(&mut self) -> Vec<Step> {
        let Some(first) = self.hooks_at(Moment::Settle).next() else { return Vec::new() };
        let mut steps = Vec::new();
        self.frame.renew(None);
        self.begin_hooks(first.span);
        self.settle(&mut steps);
        if self.program.has_walker {
            self.test_walker(first.span, &mut steps);
        }
        let setup = self.frame.hooks.setup.drain(..);
        let setup = setup.map(|(local, value)| Step { span: value.span.clone(), kind: StepKind::Let(local, value) });
        setup.chain(steps).collect()
    }

    /// A move's own cost with what its hooks add.
    pub fn total_cost(&mut self, own: Option<Expr>) -> Option<Expr> {
        let added = std::mem::take(&mut self.frame.hooks.added_costs);
        added.into_iter().fold(own, |total, (span, local)| {
            let total = total.unwrap_or_else(|| Self::literal(Value::Int(1), Type::Int, &span));
            let (added, whole) = (self.local(local, &span), total.span.clone());
            Some(self.combine(Operator::Add, total, added, &whole))
        })
    }

    /// Checks the hooks that no move has run, so that their mistakes show.
    pub fn idle_hooks(&mut self) {
        let idle: Vec<_> =
            self.outline.hooks.iter().filter(|hook| !self.written_out.contains(&from_ref(hook.span))).collect();
        for hook in idle {
            self.frame.renew(None);
            self.begin_hooks(hook.span);
            if hook.written.moment != Moment::OnStep {
                let dir = self.frame.hooks.heading.map(|heading| ("dir", heading));
                self.hook(hook, dir.as_slice(), &mut Vec::new());
            } else if self.program.has_walker {
                let cell = self.board_types(hook.span).0;
                let cell = self.frame.slot(cell, Origin::Rule, None);
                self.hook(hook, &[("next", cell), ("dir", cell)], &mut Vec::new());
                self.warn_of_idle(hook.span);
            } else {
                self.report(self.no_board("`on step` runs when the walker enters a cell", &keywords(hook)));
            }
        }
    }

    fn warn_of_idle(&mut self, hook: &Span) {
        if !self.outline.may_hide(&["moves", "move"]) && !self.outline.moves.is_empty() {
            let warning = Diagnostic::new(Code::Unused, "this hook never runs, since no move takes a step")
                .at(&first_line(hook), "it runs for `moves`, `step` and `slide`")
                .with_help("assigning `here` runs no hook: write `step right` in place of `here += right`");
            self.report(warning);
        }
    }

    /// Whether a block may hold a `step` or a `slide`. If not, it says why.
    pub fn may_step(&mut self, within: BlockKind, step: &Span) -> bool {
        let word = keyword(step);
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

    fn note_heading(&mut self, dir: LocalId, span: &Span, steps: &mut Vec<Step>) {
        steps.extend(
            self.frame.hooks.heading.map(|heading| assignment(Root::Local(heading), None, self.local(dir, span))),
        );
    }

    fn settle(&mut self, steps: &mut Vec<Step>) {
        let mut body = Vec::new();
        self.later_hooks(Moment::Settle, &mut body);
        let watched = self.watched(&body);
        match &self.hooks_at(Moment::Settle).collect::<Vec<_>>()[..] {
            [first, others @ ..] if !watched.is_empty() && !(others.is_empty() && only_slides(first.written)) => {
                steps.push(Step {
                    kind: StepKind::Repeat { until: Until::Unchanged, body, watched },
                    span: keywords(first),
                });
            }
            // A second round would change nothing.
            _ => steps.append(&mut body),
        }
    }

    /// What decides how the next round of a loop goes, among all that its body assigns.
    fn watched(&self, body: &[Step]) -> Vec<Root> {
        let heading = self.frame.hooks.heading.map(Root::Local);
        assigned(body).into_iter().filter(|&root| matches!(root, Root::Variable(_)) || Some(root) == heading).collect()
    }

    fn hooks_at(&self, moment: Moment) -> impl Iterator<Item = &'a Stated<'a, Hook>> + use<'a> {
        self.outline.hooks.iter().filter(move |hook| hook.written.moment == moment)
    }

    fn step_hooks(&mut self, next: LocalId, dir: LocalId, steps: &mut Vec<Step>) {
        self.hooks_at(Moment::OnStep).for_each(|hook| self.hook(hook, &[("next", next), ("dir", dir)], steps));
    }

    fn later_hooks(&mut self, moment: Moment, steps: &mut Vec<Step>) {
        let dir = self.frame.hooks.heading.map(|heading| ("dir", heading));
        self.hooks_at(moment).for_each(|hook| self.hook(hook, dir.as_slice(), steps));
    }

    /// One hook, which sees these locals of the move and no others.
    fn hook(&mut self, hook: &'a Stated<'a, Hook>, names: &[(&'static str, LocalId)], steps: &mut Vec<Step>) {
        let Stated { written, span, instance } = *hook;
        if !self.may_check(span) {
            return;
        }
        self.written_out.insert(from_ref(span));
        self.inlined(instance, span, |checker| {
            names.iter().for_each(|&(name, local)| _ = checker.frame.enter(name, local));
            let loops = checker.rule_loops(&written.loops);
            let condition = written.condition.as_ref().map(|test| checker.condition(test, "the `if` of a hook"));
            let mut body: Vec<_> = written.cost.iter().map(|cost| checker.added_cost(cost)).collect();
            let within = if written.moment == Moment::OnStep { BlockKind::OnStep } else { BlockKind::AfterLanding };
            body.extend(checker.block(&written.block, within));
            if let Some(condition) = condition {
                let kind = StepKind::If { condition: checker.repeated(condition), then: body, otherwise: Vec::new() };
                body = vec![Step { kind, span: span.clone() }];
            }
            if !loops.is_empty() {
                body = vec![Step { kind: StepKind::For { loops, body }, span: span.clone() }];
            }
            steps.append(&mut body);
        });
    }

    fn added_cost(&mut self, written: &'a tree::Expr) -> Step {
        let mut cost = self.cost(written);
        self.warn_of_tile(&mut cost);
        let known = self.frame.hooks.added_costs.iter().find(|(span, _)| *span == cost.span).map(|&(_, local)| local);
        let total = known.unwrap_or_else(|| {
            let zero = self.convert(Self::literal(Value::Int(0), Type::Int, &cost.span), &cost.ty);
            let total = self.shared_local(zero);
            self.frame.hooks.added_costs.push((cost.span.clone(), total));
            total
        });
        assignment(Root::Local(total), Some(Operator::Add), self.repeated(cost))
    }

    /// Cancels the move if the walker has been put on terrain.
    fn test_walker(&mut self, span: &Span, steps: &mut Vec<Step>) {
        let here = self.here(span);
        self.reach(Destination::Cell(here), span, steps);
    }

    fn reach(&mut self, destination: Destination, span: &Span, steps: &mut Vec<Step>) -> LocalId {
        let cell = self.board_types(span).0;
        let next = self.frame.slot(cell, Origin::Rule, None);
        steps.push(Step { kind: StepKind::Reach { next, destination }, span: span.clone() });
        next
    }

    fn define(&mut self, value: Expr, steps: &mut Vec<Step>) -> LocalId {
        let local = self.frame.slot(value.ty.clone(), Origin::Rule, None);
        steps.push(Step { span: value.span.clone(), kind: StepKind::Let(local, value) });
        local
    }

    fn shared_local(&mut self, first: Expr) -> LocalId {
        let local = self.frame.slot(first.ty.clone(), Origin::Rule, None);
        self.frame.hooks.setup.push((local, first));
        local
    }

    fn no_offset(&mut self, span: &Span) -> Expr {
        match self.board_types(span).0 {
            ty @ Type::Cell(dims) => Self::literal(Value::Cell(Cell::new(dims, [0; 3])), ty, span),
            _ => Self::stub(span),
        }
    }

    fn differ(&mut self, one: Expr, other: Expr) -> Expr {
        let span = one.span.clone();
        self.node(ExprKind::Compare(Box::new(one), vec![(Comparison::NotEqual, other)]), Type::Bool, &span)
    }
}

/// Whether a move must keep the offset of its last step for these hooks.
pub fn needs_heading(hooks: &[Stated<Hook>]) -> bool {
    let settles = hooks.iter().any(|hook| hook.written.moment == Moment::Settle);
    hooks.iter().any(|hook| match hook.written.moment {
        // How many rounds `settle` takes depends on `dir`, and so does what their steps cost.
        Moment::OnStep => settles && hook.written.cost.is_some(),
        _ => tokens(hook.span.text()).any(|token| token.is("dir")),
    })
}

fn assignment(root: Root, operator: Option<Operator>, value: Expr) -> Step {
    let span = value.span.clone();
    let target = Target { root, indexes: Vec::new(), ty: value.ty.clone(), span: span.clone() };
    Step { kind: StepKind::Assign { target, operator, value }, span }
}

/// Whether a hook is one `slide`, which from where it has ended would end at once.
fn only_slides(hook: &Hook) -> bool {
    hook.loops.is_empty() && matches!(hook.block[..], [tree::Step { kind: tree::StepKind::Slide { .. }, .. }])
}

/// The words that a hook begins with.
fn keywords(hook: &Stated<Hook>) -> Span {
    let words = hook.written.moment.keyword().split(' ').count();
    let length = tokens(hook.span.text()).nth(words - 1).map_or(0, |last| last.end());
    Span::new(&hook.span.source, hook.span.range.start..hook.span.range.start + length)
}
