//! Goes through the items of a list: unrolled if they are few, and otherwise as a loop of the compiled code.

use super::Lowering;
use super::fold::Tally;
use super::sym::Sym;
use crate::engine::native::ir::{self, Carried, Interval, Kind, Node, Over, Step};
use crate::engine::native::refusal::{Lowered, Refusal, unsupported};
use crate::program::{Expr, ExprKind, Loop};
use crate::value::{List, Value};

/// A list that may well be shorter than it has room for is unrolled only up to this length.
const UNSURE_ITEMS: usize = 16;
/// From this many items on, it is worth testing them all at once.
const FILTERED_ITEMS: usize = 5;

/// Takes in an item, which counts only if the flag holds. That flag is part of the guard too.
pub type Body<'b, 'a> = dyn FnMut(&mut Lowering<'a>, Sym, Node, Tally) -> Lowered<Tally> + 'b;

impl<'a> Lowering<'a> {
    /// Goes through the items of an expression. A comprehension is not built, be it the body of a function.
    pub(super) fn stream(
        &mut self,
        list: &Expr,
        present: Node,
        tally: Tally,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Tally> {
        match &list.kind {
            // One that stops may never reach the item on which building it would fail.
            _ if self.is_closed(list) && !tally.stops => {}
            ExprKind::Comprehension { item, loops, condition } => {
                return self.bindings(loops, present, tally, &mut |this, _, present, tally| {
                    let passes = condition.as_ref().map_or(Ok(Node::TRUE), |condition| this.flag_of(condition))?;
                    let present = this.graph.and(present, passes);
                    this.under(passes, |this| match this.expr(item)? {
                        _ if this.guard == Node::FALSE => Ok(tally),
                        item => body(this, item, present, tally),
                    })
                });
            }
            ExprKind::Call(function, arguments) => {
                return self.call(*function, arguments, |this, list, outer| {
                    this.stream(list, present, tally, &mut |this, item, present, tally| {
                        std::mem::swap(&mut this.locals, outer);
                        let tally = body(this, item, present, tally);
                        std::mem::swap(&mut this.locals, outer);
                        tally
                    })
                });
            }
            _ => {}
        }
        let items = self.expr(list)?;
        self.fold(&items, present, tally, body).map_err(|refusal| refusal.at(&list.span))
    }

    /// Goes through each binding of the names of some loops. The body is handed no item.
    pub(super) fn bindings(
        &mut self,
        loops: &[Loop],
        present: Node,
        tally: Tally,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Tally> {
        let Some((outer, inner)) = loops.split_first() else { return body(self, Sym::Void, present, tally) };
        let stops = tally.stops;
        let mut each = |this: &mut Self, item, present, tally| {
            this.bind(outer.local, item);
            this.bindings(inner, present, tally, body)
        };
        if !stops {
            return self.stream(&outer.list, present, tally, &mut each);
        }
        // The list is built whole, and may fail, though the loop stops early.
        let list = self.expr(&outer.list)?;
        self.fold(&list, present, tally, &mut each).map_err(|refusal| refusal.at(&outer.list.span))
    }

    pub(super) fn fold(&mut self, list: &Sym, present: Node, tally: Tally, body: &mut Body<'_, 'a>) -> Lowered<Tally> {
        let most = self.most(list);
        let is_sure = match list {
            Sym::Line(line) => self.graph.as_constant(line.len).is_some(),
            _ => !matches!(list, Sym::Set(..) | Sym::Stored { .. }),
        };
        let can_loop = !matches!(list, Sym::Items(_) | Sym::Bag(_) | Sym::Void) && most > 1;
        // Copies of a loop that only works a value out are often alike, and so come to few nodes.
        let is_light = (tally.stops || !tally.values.is_empty()) && is_sure && self.has_room_to_spare();
        let is_short =
            if most <= UNSURE_ITEMS { is_light || most <= self.copies } else { is_sure && most <= self.copies };
        if can_loop && !is_short {
            return self.looped(list, tally, body);
        }
        let is_range = matches!(list, Sym::Known(Value::List(List::Range { .. }), _) | Sym::Line(_));
        if is_range && most >= FILTERED_ITEMS && tally.values.is_empty() && self.is_filtered(list, &tally, body)? {
            return Ok(tally);
        }
        let (items, copies) = (self.items(list)?, self.copies);
        self.copies = (copies / most.max(1)).max(1);
        let tally = items.iter().try_fold(tally, |tally, item| {
            self.scoped(|this| {
                if tally.stops {
                    let goes_on = this.graph.not(tally.flag);
                    this.require(goes_on);
                }
                this.require(item.present);
                let present = this.graph.and(present, item.present);
                if this.guard == Node::FALSE { Ok(tally) } else { body(this, item.value.clone(), present, tally) }
            })
        });
        self.copies = copies;
        tally
    }

    /// Lowers a loop of moves as one over only the items that can pass, if it turns out to be of that kind.
    fn is_filtered(&mut self, list: &Sym, tally: &Tally, body: &mut Body<'_, 'a>) -> Lowered<bool> {
        let (before, store) = (self.steps.len(), self.store.clone());
        match self.looped(list, tally.clone(), body) {
            Ok(_) if matches!(self.steps[before..], [.., Step::Loop(ir::Loop { over: Over::Bits(_), .. })]) => {
                return Ok(true);
            }
            Err(limit @ Refusal::Limit(_)) => return Err(limit),
            _ => self.steps.truncate(before),
        }
        self.store = store;
        Ok(false)
    }

    fn looped(&mut self, list: &Sym, tally: Tally, body: &mut Body<'_, 'a>) -> Lowered<Tally> {
        let Sym::Set(universe, masks) = list else {
            let len = self.len(list)?;
            return self.repeat(Over::Count(len), tally, &mut |this, index, present, tally| {
                let index = this.scalar(&index);
                let item = this.item_at(list, index)?;
                body(this, item, present, tally)
            });
        };
        masks.iter().zip(0..).try_fold(tally, |tally, (&mask, word)| {
            self.repeat(Over::Bits(mask), tally, &mut |this, bit, present, tally| {
                let bit = this.scalar(&bit);
                let place = this.graph.with(Kind::Add, bit, 64 * word);
                let member = this.known_item(&universe.members, universe.varies, place)?;
                body(this, member, present, tally)
            })
        })
    }

    /// A loop of the compiled code, which runs only where the guard holds.
    pub(super) fn repeat(&mut self, over: Over, tally: Tally, body: &mut Body<'_, 'a>) -> Lowered<Tally> {
        let (Over::Count(source) | Over::Bits(source)) = over;
        let source = self.graph.select(self.guard, source, Node::ZERO);
        let range = self.graph.interval(source);
        let (over, last) = match over {
            Over::Count(_) => (Over::Count(source), range.high.saturating_sub(1)),
            Over::Bits(_) if range.low < 0 => (Over::Bits(source), 63),
            Over::Bits(_) => (Over::Bits(source), range.high.checked_ilog2().map_or(-1, i64::from)),
        };
        if last < 0 {
            return Ok(tally);
        }
        let item = self.graph.variable(Interval::new(0, last));
        let firsts = self.carried(&tally)?;
        let mut inner = Tally { flag: self.graph.variable(Interval::FLAG), values: Vec::new(), ..tally };
        for value in &tally.values {
            let mut fresh = || self.graph.variable(Interval::ANY);
            inner.values.push(if value.is_cell() {
                Sym::Cell([fresh(), fresh(), fresh()])
            } else {
                Sym::Scalar(fresh())
            });
        }
        let (variables, outer) = (self.carried(&inner)?, std::mem::take(&mut self.steps));
        let nexts = self.scoped(|this| {
            this.guard = Node::TRUE;
            if let Over::Count(count) = over {
                let is_before_end = this.graph.less(item, count);
                this.facts.push(is_before_end);
            }
            let next = body(this, Sym::Scalar(item), Node::TRUE, inner.clone())?;
            this.carried(&next)
        });
        let (steps, nexts) = (std::mem::replace(&mut self.steps, outer), nexts?);
        let carried = (0..firsts.len()).map(|n| Carried { variable: variables[n], first: firsts[n], next: nexts[n] });
        let mut looped = ir::Loop { item, over, until: Node::FALSE, carried: carried.collect(), body: steps };
        if tally.stops {
            looped.until = inner.flag;
        } else if tally.values.is_empty() && nexts[0] == inner.flag {
            (looped.carried, inner.flag) = (Vec::new(), tally.flag);
            self.steps.extend(self.graph.filter(&mut looped));
        }
        self.steps.push(Step::Loop(looped));
        Ok(inner)
    }

    /// The flag of a tally, and then its numbers.
    fn carried(&mut self, tally: &Tally) -> Lowered<Vec<Node>> {
        if !tally.values.iter().all(|value| value.is_scalar() || value.is_cell()) {
            return unsupported("a loop this long over values of this type");
        }
        Ok(std::iter::once(tally.flag).chain(tally.values.iter().flat_map(|value| self.numbers(value))).collect())
    }
}
