//! The bindings of a `for`: in the order written, in the order of a key, or by binary search.

mod batch;
mod consumers;

pub(super) use consumers::{IntoFold, IntoList, IntoTable};

use std::cell::RefCell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr;

use super::{Frame, Scope};
use crate::builtins::nothing;
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind, Loop};
use crate::value::{List, ListBuilder, MAX_ITEMS, Value, sort};
use batch::BatchedLoop;
use consumers::Consumer;

/// The part of a comprehension or a table that binds names.
#[derive(Clone, Copy)]
pub(super) struct Generator<'e> {
    loops: &'e [Loop],
    condition: Option<&'e Expr>,
    pub by: Option<&'e Expr>,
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

/// Which loops go over to batches.
#[derive(Default)]
pub(super) struct Batching {
    /// How many items they must go through one by one, and then have left in a list. `None` if there are no batches.
    pub threshold: Option<usize>,
    /// The addresses of those for which batches have been declined.
    declined: RefCell<foldhash::HashSet<usize>>,
}

impl Batching {
    pub fn new(threshold: Option<usize>) -> Self {
        Self { threshold, declined: RefCell::default() }
    }
}

/// How far the loops of a comprehension have got.
struct Pass {
    visited: usize,
    /// How many of the next bindings the consumer has had from batches already.
    taken: usize,
}

impl Scope<'_> {
    /// Lets comprehensions be evaluated in batches, once they have gone through this many items.
    pub fn with_batches(mut self, threshold: usize) -> Self {
        self.memos.batching = Batching::new(Some(threshold));
        self
    }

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
        body: &mut dyn FnMut(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        self.for_each::<()>(loops, condition, frame, &mut |frame| body(frame).map(Continue)).map(drop)
    }

    /// Gives a consumer each binding in the generator's order, until it breaks.
    #[inline]
    pub(super) fn generate(&self, generator: Generator, frame: &mut Frame, consumer: &mut impl Consumer) -> Result<()> {
        let Some(by) = generator.by else {
            let mut pass = Pass { visited: 0, taken: 0 };
            return self.consume(generator.loops, generator.condition, &mut pass, frame, consumer).map(drop);
        };
        self.generate_in_order(generator, by, frame, consumer)
    }

    /// `for_each`, which goes over to batches once the loops have proved long.
    fn consume(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        pass: &mut Pass,
        frame: &mut Frame,
        consumer: &mut impl Consumer,
    ) -> Result<ControlFlow<()>> {
        let (each, inner) = loops.split_first().expect("a comprehension has a loop");
        let list = self.eval(&each.list, frame)?;
        let (list, mut threshold) = (list.list(), self.memos.batching.threshold);
        if pass.visited == 0 && inner.is_empty() && condition.is_none() && list.len() <= MAX_ITEMS {
            consumer.reserve(list.len())?;
        }
        frame.set(each.local, Value::Int(0));
        for place in 0..list.len() {
            if let Some(threshold) = threshold.take_if(|threshold| pass.visited >= *threshold && pass.taken == 0)
                && list.len() - place >= if inner.is_empty() { threshold } else { 2 }
                && !self.memos.batching.declined.borrow().contains(&ptr::from_ref(each).addr())
            {
                match self.in_batches((list, place), loops, condition, frame, consumer)? {
                    BatchedLoop::Finished(flow) => return Ok(flow),
                    BatchedLoop::Declined(taken) => pass.taken = taken,
                }
                self.memos.batching.declined.borrow_mut().insert(ptr::from_ref(each).addr());
            }
            pass.visited += 1;
            self.pace.charge(1)?;
            list.copy_item(place, frame.get_mut(each.local));
            let flow = match condition {
                _ if !inner.is_empty() => self.consume(inner, condition, pass, frame, consumer)?,
                Some(condition) if !self.holds(condition, frame)? => continue,
                _ if pass.taken == 0 => consumer.take_one(self, frame)?,
                _ => {
                    pass.taken -= 1;
                    continue;
                }
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }

    #[inline(never)]
    fn generate_in_order(
        &self,
        Generator { loops, condition, .. }: Generator,
        by: &Expr,
        frame: &mut Frame,
        consumer: &mut dyn Consumer,
    ) -> Result<()> {
        let mut keys = ListBuilder::new(self.budget);
        let mut columns: Vec<_> = loops.iter().map(|_| ListBuilder::new(self.budget)).collect();
        self.for_all(loops, condition, frame, &mut |frame| {
            self.push(by, &mut keys, frame)?;
            loops.iter().zip(&mut columns).try_for_each(|(each, column)| column.push_copy(frame.get(each.local)))
        })?;
        let columns: Vec<_> = columns.into_iter().map(ListBuilder::finish).collect();
        for place in self.rising_places(&keys.finish())? {
            self.pace.charge(1)?;
            loops
                .iter()
                .zip(&columns)
                .for_each(|(each, column)| column.copy_item(place as usize, frame.get_mut(each.local)));
            if consumer.take_one(self, frame)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The places of a list by rising item, equal ones staying in order.
    fn rising_places(&self, keys: &List) -> Result<Vec<u32>> {
        fn places<K: Ord>(scope: &Scope, keys: impl ExactSizeIterator<Item = K>) -> Result<Vec<u32>> {
            let mut pairs = Vec::new();
            scope.budget.grow(&mut pairs, keys.len())?;
            pairs.extend(keys.zip(0_u32..));
            sort(&mut pairs, scope.budget)?;
            Ok(pairs.into_iter().map(|(_, place)| place).collect())
        }
        match keys {
            List::Flat(flat) if flat.layout().stride() == 1 => places(self, flat.numbers().iter().copied()),
            List::Flat(flat) => places(self, flat.numbers().chunks_exact(flat.layout().stride())),
            _ => places(self, keys.iter()),
        }
    }

    /// The item at the binding with the least key. It keeps no list of the others.
    #[inline(never)]
    pub(super) fn least_item(&self, generator: Generator, item: &Expr, frame: &mut Frame) -> Result<Value> {
        let Generator { loops, condition, by } = generator;
        let by = by.expect("the generator has an order");
        let (mut least, mut binding) = (None, Vec::new());
        self.for_all(loops, condition, frame, &mut |frame| {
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
