//! Writes hooks, `step` and `slide` out as plain steps. A hook is checked anew at each place where it runs, in the
//! frame of that move, so an engine sees each move whole.

mod plain;
mod walking;

use std::ptr::from_ref;

use super::block::BlockKind;
use super::checker::Checker;
use super::frame::Origin;
use super::outline::Stated;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Destination, Expr, HERE, LocalId, Motion, Root, Step, StepKind, Targets, Until, assigned};
use crate::syntax::token::tokens;
use crate::syntax::tree::{self, Hook, Moment};
use crate::value::{Type, Value};
use crate::vocabulary::Operator;
use plain::assignment;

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
                .at(&hook.first_line(), "it runs for `moves`, `step` and `slide`")
                .with_help("assigning `here` runs no hook: write `step right` in place of `here += right`");
            self.report(warning);
        }
    }

    fn settle(&mut self, steps: &mut Vec<Step>) {
        let mut body = Vec::new();
        self.later_hooks(Moment::Settle, &mut body);
        let watched = self.watched(&body);
        match &self.hooks_at(Moment::Settle).collect::<Vec<_>>()[..] {
            [first, others @ ..] if !(watched.is_empty() || others.is_empty() && only_slides(first.written)) => {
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
            let mut condition = written.condition.as_ref().map(|test| checker.condition(test, "the `if` of a hook"));
            let mut cost = written.cost.as_ref().map(|cost| checker.cost(cost));
            if let Some(cost) = &mut cost {
                condition.iter_mut().chain([cost]).for_each(|part| checker.warn_of_tile(part));
            }
            let mut body: Vec<_> = cost.into_iter().map(|cost| checker.added_cost(cost)).collect();
            let within = if written.moment == Moment::OnStep { BlockKind::OnStep } else { BlockKind::AfterLanding };
            checker.nested(loops.len(), |checker| checker.add_block(&written.block, within, &mut body));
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

    fn added_cost(&mut self, cost: Expr) -> Step {
        let known = self.frame.hooks.added_costs.iter().find(|(span, _)| *span == cost.span).map(|&(_, local)| local);
        let total = known.unwrap_or_else(|| {
            let zero = self.convert(Self::literal(Value::Int(0), Type::Int, &cost.span), &cost.ty);
            let total = self.shared_local(zero);
            self.frame.hooks.added_costs.push((cost.span.clone(), total));
            total
        });
        assignment(Root::Local(total), Some(Operator::Add), self.repeated(cost))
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

/// Whether a hook is one `slide`, which from where it has ended would end at once.
fn only_slides(hook: &Hook) -> bool {
    hook.loops.is_empty() && matches!(hook.block[..], [tree::Step { kind: tree::StepKind::Slide { .. }, .. }])
}

/// The words that a hook begins with.
fn keywords(hook: &Stated<Hook>) -> Span {
    let words = hook.written.moment.keyword().split(' ').count();
    let length = tokens(hook.span.text()).nth(words - 1).map_or(0, |last| last.end());
    hook.span.prefix(length)
}
