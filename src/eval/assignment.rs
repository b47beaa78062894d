//! Assignment and `swap`. A list or a grid that nothing else shares is changed in place.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use smallvec::SmallVec;

use super::block::{Exit, Flow, Runner};
use super::collections::{part_at, place_in, place_in_list};
use super::operators::{arithmetic, int_failure};
use super::{Cancellation, Cause, Frame};
use crate::diagnostic::{Result, Span};
use crate::program::{Expr, HERE, Root, Target};
use crate::value::{Type, Value, check_weight};
use crate::vocabulary::Operator;

impl<'a> Runner<'_, 'a> {
    #[inline]
    pub(super) fn assign(
        &self,
        target: &Target,
        operator: Option<Operator>,
        value: &Expr,
        span: &'a Span,
        frame: &mut Frame,
    ) -> Result<Flow<'a>> {
        if let ([], Type::Int) = (&target.indexes[..], &target.ty) {
            let operand = self.scope.int(value, frame)?;
            let Value::Int(old) = frame.root_mut(target.root) else { unreachable!("the checker promised an int") };
            let failure = |operator| int_failure(operator, [(*old, &target.span), (operand, &value.span)]);
            *old = operator.map_or(Ok(operand), |op| arithmetic(op, *old, operand).ok_or_else(|| failure(op)))?;
            return Ok(self.test_domain(target.root, &[], span, frame));
        }
        match (&target.indexes[..], frame.root(target.root)) {
            ([index], list @ Value::List(_)) if target.ty.has_ordinals() && !list.is_shared() => {
                self.assign_item((target, index), operator, value, span, frame)
            }
            _ => self.assign_part(target, operator, value, span, frame),
        }
    }

    /// Assigns an int, a bool or a char in a list that nothing shares.
    #[inline(never)]
    fn assign_item(
        &self,
        (target, index): (&Target, &Expr),
        operator: Option<Operator>,
        value: &Expr,
        span: &'a Span,
        frame: &mut Frame,
    ) -> Result<Flow<'a>> {
        let (at, mut new) = (self.scope.int(index, frame)?, self.scope.eval(value, frame)?);
        let whole = frame.root_mut(target.root);
        let place = place_in_list(whole, at, &index.span)?;
        if let Some(operator) = operator {
            new = self.scope.combine(operator, [(part_at(whole, place), &target.span), (new, &value.span)])?;
        }
        if let Value::List(list) = whole {
            list.set(place, new, self.scope.budget)?;
        }
        Ok(self.test_domain(target.root, &[place], span, frame))
    }

    #[inline(never)]
    fn assign_part(
        &self,
        target: &Target,
        operator: Option<Operator>,
        value: &Expr,
        span: &'a Span,
        frame: &mut Frame,
    ) -> Result<Flow<'a>> {
        let indexes = self.scope.arguments(&target.indexes, frame)?;
        let operand = self.scope.eval(value, frame)?;
        let mut places = Places::new();
        locate(target, &indexes, frame.root(target.root), &mut places)?;
        frame.recycle(indexes);
        self.change(frame.root_mut(target.root), &places, |part| {
            if operator.is_some() && part.is_shared() {
                self.scope.budget.reserve(part.copy_size())?;
            }
            match (operator, part, &target.ty) {
                (None, part, _) => *part = operand,
                (Some(operator), Value::List(set), Type::Set(_)) => {
                    self.scope.pace.charge(set.len())?;
                    set.include(operand, operator == Operator::Add, self.scope.budget)?;
                }
                (Some(_), Value::List(list), _) => list.append(operand.list(), self.scope.budget)?,
                (Some(operator), part, _) => {
                    *part = self.scope.combine(operator, [(part.clone(), &target.span), (operand, &value.span)])?;
                }
            }
            Ok(())
        })?;
        Ok(self.test_domain(target.root, &places, span, frame))
    }

    /// Writes both values, and only then tests them against their domains.
    #[inline(never)]
    pub(super) fn swap(&self, targets: [&Target; 2], span: &'a Span, frame: &mut Frame) -> Result<Flow<'a>> {
        let indexes =
            [self.scope.arguments(&targets[0].indexes, frame)?, self.scope.arguments(&targets[1].indexes, frame)?];
        let mut places = [Places::new(), Places::new()];
        for side in [0, 1] {
            locate(targets[side], &indexes[side], frame.root(targets[side].root), &mut places[side])?;
        }
        let part = |side: usize| {
            places[side].iter().fold(frame.root(targets[side].root).clone(), |whole, &place| part_at(&whole, place))
        };
        for (side, value) in [part(1), part(0)].into_iter().enumerate() {
            self.change(frame.root_mut(targets[side].root), &places[side], |part| {
                *part = value;
                Ok(())
            })?;
        }
        Ok(match self.test_domain(targets[0].root, &places[0], span, frame) {
            Continue(()) => self.test_domain(targets[1].root, &places[1], span, frame),
            exit => exit,
        })
    }

    /// Changes the part of a value at some places.
    fn change(&self, whole: &mut Value, places: &[usize], change: impl FnOnce(&mut Value) -> Result<()>) -> Result<()> {
        let [place, deeper @ ..] = places else { return change(whole) };
        if whole.is_shared() {
            self.scope.pace.charge(whole.weight())?;
            self.scope.budget.reserve(whole.copy_size())?;
        }
        let mut part = match whole {
            Value::List(list) => list.take(*place),
            _ => part_at(whole, *place),
        };
        let changed = self.change(&mut part, deeper, change);
        match whole {
            Value::Grid(grid) => Arc::make_mut(grid).set(*place, part, self.scope.budget)?,
            Value::List(list) => list.set(*place, part, self.scope.budget)?,
            _ => unreachable!("only lists, records and grids have places"),
        }
        changed.and_then(|()| check_weight(whole.weight() - 1))
    }

    /// Cancels the move if a variable has left its domain, now that its part at these places has changed.
    #[inline]
    fn test_domain(&self, root: Root, places: &[usize], span: &'a Span, frame: &Frame) -> Flow<'a> {
        match root {
            Root::Variable(variable)
                if !self.search().domains()[variable.0].still_contains(frame.root(root), places) =>
            {
                let is_walker = self.scope.program.has_walker && variable == HERE;
                Break(Exit::Cancelled(Cancellation {
                    cause: if is_walker { Cause::Edge } else { Cause::Domain },
                    span,
                }))
            }
            _ => Continue(()),
        }
    }
}

/// Where a part lies in a value, from the outside in.
type Places = SmallVec<[usize; 4]>;

/// Finds the place of each of a target's indexes, which must be in range.
fn locate(target: &Target, indexes: &[Value], whole: &Value, places: &mut Places) -> Result<()> {
    let Some(index) = indexes.get(places.len()) else { return Ok(()) };
    let place = place_in(whole, index, &target.indexes[places.len()].span)?;
    places.push(place);
    if places.len() == indexes.len() { Ok(()) } else { locate(target, indexes, &part_at(whole, place), places) }
}
