//! The steps of a block.

mod assignment;

use super::checker::Checker;
use super::frame::Origin;
use super::returns::not_in_function;
use super::unknown::Expected;
use crate::program::{Expr, LocalId, Step, StepKind, Until};
use crate::syntax::tree::{self, StepKind as Written};

/// The levels that a block counts for. Checking one takes more of the stack than an operator, but the longest chain of
/// `else if` that the parser admits must fit.
const BLOCK_HEIGHT: usize = 2;

/// The kind of line that a block belongs to.
#[derive(Clone, Copy)]
pub enum BlockKind {
    Move,
    Moves {
        next: LocalId,
    },
    OnStep,
    /// `settle` or `after move`.
    AfterLanding,
    Function,
}

impl<'a> Checker<'a> {
    pub fn block(&mut self, written: &'a [tree::Step], within: BlockKind) -> Vec<Step> {
        let mut steps = Vec::new();
        self.add_block(written, within, &mut steps);
        steps
    }

    pub fn add_block(&mut self, written: &'a [tree::Step], within: BlockKind, steps: &mut Vec<Step>) {
        let (Some(first), Some(last)) = (written.first(), written.last()) else { return };
        self.nested(BLOCK_HEIGHT, |checker| {
            checker.scoped(&first.span.to(&last.span), |checker| {
                written.iter().for_each(|step| checker.write_out(step, within, steps));
            });
        });
    }

    /// Adds the plain steps that a step stands for.
    fn write_out(&mut self, step: &'a tree::Step, within: BlockKind, steps: &mut Vec<Step>) {
        let span = &step.span;
        if !self.may_check(span) {
            return;
        }
        match (self.as_call(step, within), &step.kind) {
            (Some((path, arguments)), _) => self.call_action(path, arguments, span, within, steps),
            (_, Written::Step { .. } | Written::Slide { .. }) if !self.may_step(within, span) => {}
            (_, Written::Step { value, is_cell }) => self.one_step(value, *is_cell, span, steps),
            (_, Written::Slide { offset, condition }) => steps.push(self.slide(offset, condition.as_ref(), span)),
            _ => steps.extend(self.step(step, within).map(|kind| Step { kind, span: span.clone() })),
        }
    }

    fn step(&mut self, step: &'a tree::Step, within: BlockKind) -> Option<StepKind> {
        Some(match &step.kind {
            Written::Assign { target, operator, value } => {
                let (place, value) = (self.expr_for(target, Expected::Variable), self.expr(value));
                self.assignment(place, *operator, value, within)?
            }
            Written::Step { .. } | Written::Slide { .. } | Written::Call { .. } => {
                unreachable!("these are written out")
            }
            Written::Swap(one, other) => {
                let (one, other) = (self.expr(one), self.expr(other));
                if one.ty.unify(&other.ty).is_none() {
                    return self.reject(self.unlike("the two sides of `swap`", &one, &other));
                }
                // Two sides that are written alike have the same mistake.
                let is_alike = one.span.text() == other.span.text();
                let one = self.target(one, within);
                let other = if is_alike && one.is_none() { None } else { self.target(other, within) };
                StepKind::Swap(one?, other?)
            }
            Written::Let(binding) => {
                let value = self.expr(&binding.value);
                let value = self.repeated(value);
                StepKind::Let(self.bind(&binding.name, value.ty.clone(), self.origin_in(within, &value)), value)
            }
            Written::Var(binding) => {
                let value = self.expr(&binding.value);
                let (ty, key) = self.type_of_var(&binding.name, &value.ty);
                let value = self.convert(value, &ty);
                let local = self.bind(&binding.name, ty, self.origin_in(within, &value));
                self.frame.slots[local.0].is_assignable = true;
                self.frame.vars.push((local, key));
                StepKind::Let(local, self.repeated(value))
            }
            Written::Return(value) => self.return_step(value, &step.span, within)?,
            Written::Require(_) if matches!(within, BlockKind::Function) => {
                return self.reject(not_in_function(&step.span, "return a bool, and `require` that in the move"));
            }
            Written::Require(condition) => {
                let condition = self.condition(condition, "what follows `require`");
                StepKind::Require(self.repeated(condition))
            }
            Written::If { condition, then, otherwise } => {
                let condition = self.condition(condition, "the test of `if`");
                let condition = self.repeated(condition);
                StepKind::If { condition, then: self.block(then, within), otherwise: self.block(otherwise, within) }
            }
            Written::For { loops, body } => self.scoped(&step.span, |checker| {
                let loops = loops.iter().map(|each| {
                    let list = checker.items(&each.list, "what `for` goes through");
                    let (origin, list) = (checker.origin_in(within, &list), checker.repeated(list));
                    checker.bind_loop(each, list, origin)
                });
                let loops: Vec<_> = loops.collect();
                let body = checker.nested(loops.len(), |checker| checker.block(body, within));
                StepKind::For { loops, body }
            }),
            Written::While { condition, body } => {
                let condition = self.condition(condition, "the test of `while`");
                let until = Until::False(self.repeated(condition));
                StepKind::Repeat { until, body: self.block(body, within), watched: Vec::new() }
            }
        })
    }

    /// That of a local which a block binds to a value, or to its items.
    fn origin_in(&self, within: BlockKind, value: &Expr) -> Origin {
        if let BlockKind::Function = within { Origin::Item(self.frame.roots(&value.reads)) } else { Origin::Rule }
    }
}
