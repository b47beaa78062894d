//! The steps of a block, run on the state and the locals in a frame.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Cancellation, Cause, Frame, Rules, Scope, placed};
use crate::diagnostic::Result;
use crate::program::{Destination, HERE, Step, StepKind};
use crate::value::Value;

/// Breaks if the rest of the block is not to run.
pub(super) type Flow<'a> = ControlFlow<Exit<'a>>;

pub(super) enum Exit<'a> {
    Cancelled(Cancellation<'a>),
    /// The value follows the frame's locals, which keeps this small.
    Returned,
}

/// Runs steps.
pub(super) struct Runner<'r, 'a> {
    pub scope: &'a Scope<'a>,
    /// The search in which the block runs. Without one, the steps assign only locals, and none cancels.
    pub rules: Option<&'r Rules<'a>>,
}

impl<'a> Rules<'a> {
    pub(super) fn run(&self, block: &'a [Step], frame: &mut Frame) -> Result<ControlFlow<Cancellation<'a>>> {
        Ok(Runner { scope: self.scope, rules: Some(self) }.run(block, frame)?.map_break(|exit| match exit {
            Exit::Cancelled(cancellation) => cancellation,
            Exit::Returned => unreachable!("the checker lets only a function return"),
        }))
    }
}

impl Scope<'_> {
    /// Runs the steps of a function.
    #[inline(never)]
    pub(super) fn returned(&self, steps: &[Step], frame: &mut Frame) -> Result<Value> {
        match (Runner { scope: self, rules: None }).run(steps, frame)? {
            Break(Exit::Returned) => Ok(frame.locals.pop().expect("`return` has left a value")),
            _ => unreachable!("the checker has seen a `return` on every way through"),
        }
    }
}

impl<'a> Runner<'_, 'a> {
    pub(super) fn run(&self, block: &'a [Step], frame: &mut Frame) -> Result<Flow<'a>> {
        for step in block {
            let flow = self.step(step, frame).map_err(|error| placed(error, &step.span))?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }

    fn step(&self, step: &'a Step, frame: &mut Frame) -> Result<Flow<'a>> {
        let scope = self.scope;
        match &step.kind {
            StepKind::Assign { target, operator, value } => self.assign(target, *operator, value, &step.span, frame),
            StepKind::Swap(a, b) => self.swap([a, b], &step.span, frame),
            StepKind::Let(local, value) => {
                let value = scope.eval(value, frame)?;
                frame.set(*local, value);
                Ok(Continue(()))
            }
            StepKind::Require(condition) if scope.holds(condition, frame)? => Ok(Continue(())),
            StepKind::Require(_) => {
                Ok(Break(Exit::Cancelled(Cancellation { cause: Cause::Require, span: &step.span })))
            }
            StepKind::Return(value) => {
                let value = scope.eval(value, frame)?;
                frame.locals.push(value);
                Ok(Break(Exit::Returned))
            }
            StepKind::If { condition, then, otherwise } => {
                self.run(if scope.holds(condition, frame)? { then } else { otherwise }, frame)
            }
            StepKind::For { loops, body } => scope.for_each(loops, None, frame, &mut |frame| self.run(body, frame)),
            StepKind::Reach { next, destination } => {
                let cell = Value::Cell(match destination {
                    Destination::Cell(cell) => scope.eval(cell, frame)?.cell(),
                    Destination::Offset(offset) => {
                        let offset = scope.eval(offset, frame)?.cell();
                        self.search().stepped(frame.state[HERE.0].cell(), offset)
                    }
                });
                let obstacle = self.search().obstacle(&cell, &step.span)?;
                frame.set(*next, cell);
                Ok(obstacle.map(Exit::Cancelled).map_or(Continue(()), Break))
            }
            StepKind::Repeat { until, body, watched } => self.repeat(until, body, watched, &step.span, frame),
        }
    }

    pub(super) fn search(&self) -> &Rules<'a> {
        self.rules.expect("the checker lets only the steps of a move change the state")
    }
}
