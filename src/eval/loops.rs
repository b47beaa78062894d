//! The bindings of a `for`: in the order written, in the order of a key, or by binary search.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Frame, Scope};
use crate::builtins::nothing;
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind, Loop};
use crate::value::{List, ListBuilder, Value, sort};

/// The part of a comprehension or a table that binds names.
#[derive(Clone, Copy)]
pub(super) struct Generator<'e> {
    loops: &'e [Loop],
    condition: Option<&'e Expr>,
    by: Option<&'e Expr>,
}

impl<'e> Generator<'e> {
    /// That of a comprehension or a table, with its item or value.
    pub fn of(expr: &'e Expr) -> Option<(Self, &'e Expr)> {
        let (item, loops, condition, by) = match &expr.kind {
            ExprKind::Comprehension { item, loops, condition } => (item, loops, condition, None),
            ExprKind::Ordered { item, loops, condition, by } => (item, loops, condition, Some(&**by)),
            ExprKind::Table { value, loops, condition, by, .. } => (value, loops, condition, by.as_deref()),
            _ => return None,
        };
        Some((Self { loops, condition: condition.as_deref(), by }, item))
    }
}

impl Scope<'_> {
    /// Runs `body` for each binding of the loops' names that passes the condition, the last name varying fastest, until
    /// it breaks. An inner list is evaluated afresh for each binding of the outer names.
    pub(super) fn for_each<B>(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
        body: &mut impl FnMut(&mut Frame) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let mut if_it_passes = |frame: &mut Frame| match condition {
            Some(condition) if !self.holds(condition, frame)? => Ok(Continue(())),
            _ => body(frame),
        };
        match loops {
            [] => if_it_passes(frame),
            [only] => self.for_each_item(only, frame, if_it_passes),
            [outer, inner @ ..] => {
                self.for_each_item(outer, frame, |frame| self.for_each(inner, condition, frame, body))
            }
        }
    }

    #[inline(always)]
    fn for_each_item<B>(
        &self,
        each: &Loop,
        frame: &mut Frame,
        mut body: impl FnMut(&mut Frame) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let list = self.eval(&each.list, frame)?;
        let list = list.list();
        frame.set(each.local, Value::Int(0));
        for place in 0..list.len() {
            self.pace.charge(1)?;
            list.copy_item(place, frame.get_mut(each.local));
            if let stop @ Break(_) = body(frame)? {
                return Ok(stop);
            }
        }
        Ok(Continue(()))
    }

    /// `for_each`, for a body that never breaks.
    pub(super) fn for_all(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
        mut body: impl FnMut(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        self.for_each::<()>(loops, condition, frame, &mut |frame| body(frame).map(Continue)).map(drop)
    }

    /// Runs `body` for each binding in the generator's order, until it breaks.
    #[inline]
    pub(super) fn generate(
        &self,
        generator: Generator,
        frame: &mut Frame,
        mut body: impl FnMut(&mut Frame) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        match generator.by {
            None => self.for_each(generator.loops, generator.condition, frame, &mut body).map(drop),
            Some(by) => self.generate_in_order(generator, by, frame, &mut body),
        }
    }

    #[inline(never)]
    fn generate_in_order(
        &self,
        Generator { loops, condition, .. }: Generator,
        by: &Expr,
        frame: &mut Frame,
        body: &mut dyn FnMut(&mut Frame) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut keys = ListBuilder::new(self.budget);
        let mut columns: Vec<_> = loops.iter().map(|_| ListBuilder::new(self.budget)).collect();
        self.for_all(loops, condition, frame, |frame| {
            self.push(by, &mut keys, frame)?;
            loops.iter().zip(&mut columns).try_for_each(|(each, column)| column.push_copy(frame.get(each.local)))
        })?;
        let columns: Vec<_> = columns.into_iter().map(ListBuilder::finish).collect();
        for place in self.rising_places(&keys.finish())? {
            self.pace.charge(1)?;
            loops.iter().zip(&columns).for_each(|(each, column)| column.copy_item(place, frame.get_mut(each.local)));
            if body(frame)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The places of a list by rising item, equal ones staying in order.
    fn rising_places(&self, keys: &List) -> Result<Vec<usize>> {
        fn places<K: Ord>(scope: &Scope, keys: impl ExactSizeIterator<Item = K>) -> Result<Vec<usize>> {
            let mut pairs = Vec::new();
            scope.budget.grow(&mut pairs, keys.len())?;
            pairs.extend(keys.zip(0..));
            sort(&mut pairs, scope.budget)?;
            Ok(pairs.into_iter().map(|(_, place)| place).collect())
        }
        match keys {
            List::Flat(flat) if flat.layout().stride() == 1 => places(self, flat.numbers().iter().copied()),
            List::Flat(flat) => places(self, flat.numbers().chunks_exact(flat.layout().stride())),
            _ => places(self, keys.iter()),
        }
    }

    /// The item at the first binding in the generator's order. It keeps no list of the others.
    #[inline(never)]
    pub(super) fn first_item(&self, generator: Generator, item: &Expr, frame: &mut Frame) -> Result<Value> {
        let Generator { loops, condition, by } = generator;
        let Some(by) = by else {
            let found = self.for_each(loops, condition, frame, &mut |frame| self.eval(item, frame).map(Break))?;
            return found.break_value().ok_or_else(|| nothing("first"));
        };
        let (mut least, mut binding) = (None, Vec::new());
        self.for_all(loops, condition, frame, |frame| {
            let key = self.eval(by, frame)?;
            self.pace.charge(key.weight())?;
            if least.as_ref().is_none_or(|least| key < *least) {
                least = Some(key);
                binding.clear();
                binding.extend(loops.iter().map(|each| frame.get(each.local).clone()));
            }
            Ok(())
        })?;
        least.ok_or_else(|| nothing("first"))?;
        loops.iter().zip(binding).for_each(|(each, value)| frame.set(each.local, value));
        self.eval(item, frame)
    }

    #[inline(never)]
    pub(super) fn bisect(&self, item: &Expr, each: &Loop, condition: &Expr, frame: &mut Frame) -> Result<Value> {
        let list = self.eval(&each.list, frame)?;
        let list = list.list();
        // The condition fails before `low`, and holds from `high` on.
        let (mut low, mut high) = (0, list.len());
        while low < high {
            let middle = low + (high - low) / 2;
            frame.set(each.local, list.get(middle).expect("the middle is in the list"));
            if self.holds(condition, frame)? { high = middle } else { low = middle + 1 }
        }
        let never_holds = || nothing("first").with_help("the condition fails even at the last item: widen the range");
        frame.set(each.local, list.get(low).ok_or_else(never_holds)?);
        self.eval(item, frame)
    }
}
