//! The steps of a block, run on the state and the locals in a frame.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::collections::{part_at, place_in};
use super::{Cancellation, Cause, Frame, Rules, Scope, placed};
use crate::diagnostic::{Result, Span};
use crate::program::{Destination, Expr, HERE, Root, Step, StepKind, Target};
use crate::value::{List, Type, Value, check_weight};
use crate::vocabulary::Operator;

/// Breaks if the move is cancelled.
pub(super) type Flow<'a> = ControlFlow<Cancellation<'a>>;

/// A target whose indexes have been evaluated and found in range.
struct Located {
    root: Root,
    places: Vec<usize>,
    value: Value,
}

/// Runs steps.
pub(super) struct Runner<'r, 'a> {
    pub scope: &'a Scope<'a>,
    /// The search in which the block runs. Without one, the steps assign only locals, and none cancels.
    pub rules: Option<&'r Rules<'a>>,
}

impl<'a> Rules<'a> {
    pub(super) fn run(&self, block: &'a [Step], frame: &mut Frame) -> Result<Flow<'a>> {
        Runner { scope: self.scope, rules: Some(self) }.run(block, frame)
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
            StepKind::Assign { target, operator, value } => {
                let indexes = self.indexes(target, frame)?;
                let operand = scope.eval(value, frame)?;
                let mut located = Located::locate(target, &indexes, frame)?;
                located.value = match operator {
                    Some(operator) => self.updated(target, located.value, *operator, operand, value)?,
                    None => operand,
                };
                self.store([located], &step.span, frame)
            }
            StepKind::Swap(a, b) => {
                let indexes = [self.indexes(a, frame)?, self.indexes(b, frame)?];
                let [mut a, mut b] = [Located::locate(a, &indexes[0], frame)?, Located::locate(b, &indexes[1], frame)?];
                std::mem::swap(&mut a.value, &mut b.value);
                self.store([a, b], &step.span, frame)
            }
            StepKind::Let(local, value) => {
                let value = scope.eval(value, frame)?;
                frame.set(*local, value);
                Ok(Continue(()))
            }
            StepKind::Require(condition) if scope.holds(condition, frame)? => Ok(Continue(())),
            StepKind::Require(_) => Ok(Break(Cancellation { cause: Cause::Require, span: &step.span })),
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
                Ok(obstacle.map_or(Continue(()), Break))
            }
            StepKind::Repeat { until, body, watched } => self.repeat(until, body, watched, &step.span, frame),
        }
    }

    fn search(&self) -> &Rules<'a> {
        self.rules.expect("the checker lets only the steps of a move change the state")
    }

    fn indexes(&self, target: &Target, frame: &mut Frame) -> Result<Vec<Value>> {
        target.indexes.iter().map(|index| self.scope.eval(index, frame)).collect()
    }

    /// The value that `+=` and the like leave.
    fn updated(&self, target: &Target, old: Value, operator: Operator, operand: Value, value: &Expr) -> Result<Value> {
        let Type::Set(_) = target.ty else {
            return self.scope.combine(operator, [(old, &target.span), (operand, &value.span)]);
        };
        let items = || old.list().iter();
        let (before, after) = (items().take_while(|item| *item < operand), items().skip_while(|item| *item <= operand));
        let added = (operator == Operator::Add).then(|| operand.clone());
        List::bounded(before.chain(added).chain(after), self.scope.budget).map(Value::List)
    }

    /// Writes all the values, and only then tests them against their domains.
    fn store<const N: usize>(&self, targets: [Located; N], span: &'a Span, frame: &mut Frame) -> Result<Flow<'a>> {
        for located in &targets {
            let root = frame.root_mut(located.root);
            self.scope.pace.charge(root.weight())?;
            put(root, &located.places, located.value.clone());
        }
        for located in &targets {
            if let Root::Variable(variable) = located.root
                && !self.search().domains()[variable.0].still_contains(&frame.state[variable.0], &located.places)
            {
                let is_walker = self.scope.program.has_walker && variable == HERE;
                return Ok(Break(Cancellation { cause: if is_walker { Cause::Edge } else { Cause::Domain }, span }));
            }
        }
        Ok(Continue(()))
    }
}

impl Located {
    /// The part that a target names, with the value that it holds now.
    fn locate(target: &Target, indexes: &[Value], frame: &Frame) -> Result<Self> {
        let mut value = frame.root(target.root).clone();
        let mut places = Vec::with_capacity(indexes.len());
        for (index, written) in indexes.iter().zip(&target.indexes) {
            if let Value::List(list) = &value {
                // Assigning to an item writes the list out.
                check_weight(list.len())?;
            }
            let place = place_in(&value, index, &written.span)?;
            value = part_at(&value, place);
            places.push(place);
        }
        Ok(Self { root: target.root, places, value })
    }
}

fn put(whole: &mut Value, places: &[usize], value: Value) {
    let [place, deeper @ ..] = places else { return *whole = value };
    let mut part = part_at(whole, *place);
    put(&mut part, deeper, value);
    match whole {
        Value::Grid(grid) => Arc::make_mut(grid).set(*place, part),
        Value::List(list) => list.set(*place, part),
        _ => unreachable!("only lists and grids have places"),
    }
}
