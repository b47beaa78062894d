//! Goes through the items of a list: unrolled if they are few, and otherwise as a loop of the compiled code.

use super::Lowering;
use super::fold::Accumulator;
use super::sym::Sym;
use crate::engine::native::error::{Lowered, LoweringError, unsupported};
use crate::engine::native::ir::{self, Carried, Effect, Interval, Node, Opcode, Over};
use crate::engine::native::schema::Schema;
use crate::program::{Expr, ExprKind, Loop};
use crate::value::{List, Value};

/// A list that may well be shorter than it has room for is unrolled only up to this length.
const UNSURE_ITEMS: usize = 16;
/// From this many items on, it is worth testing them all at once.
const FILTERED_ITEMS: usize = 5;

/// How often the body of a loop is lowered before the shapes of the values that it carries must have settled.
const MAX_ATTEMPTS: usize = 4;

/// Takes in an item, which counts only if the flag holds. That flag is part of the guard too.
pub type Body<'b, 'a> = dyn FnMut(&mut Lowering<'a>, Sym, Node, Accumulator) -> Lowered<Accumulator> + 'b;

/// One round of a compiled loop, given its number or the place of its bit.
type LoopRound<'b, 'a> = dyn FnMut(&mut Lowering<'a>, Node, Accumulator) -> Lowered<Accumulator> + 'b;

impl<'a> Lowering<'a> {
    /// Goes through the items of an expression. A comprehension is not built, be it the body of a function.
    pub(super) fn stream(
        &mut self,
        list: &Expr,
        present: Node,
        acc: Accumulator,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Accumulator> {
        match &list.kind {
            // One that stops may never reach the item on which building it would fail.
            _ if self.is_closed(list) && !acc.stops => {}
            ExprKind::Comprehension { item, loops, condition } => {
                return self.bindings(loops, present, acc, &mut |this, _, present, acc| {
                    let passes = this.passes(condition.as_deref())?;
                    let present = this.graph.and(present, passes);
                    this.under(passes, |this| match this.expr(item)? {
                        _ if this.guard == Node::FALSE => Ok(acc),
                        item => body(this, item, present, acc),
                    })
                });
            }
            ExprKind::Call(function, arguments) => {
                let (arguments, list) = (self.all_of(arguments)?, &self.rules.scope.program.functions[function.0].body);
                return self.with_locals(arguments, |this, outer| {
                    this.stream(list, present, acc, &mut |this, item, present, acc| {
                        std::mem::swap(&mut this.locals, outer);
                        let acc = body(this, item, present, acc);
                        std::mem::swap(&mut this.locals, outer);
                        acc
                    })
                });
            }
            _ => {}
        }
        let items = self.expr(list)?;
        self.fold(&items, present, acc, body).map_err(|error| error.at(&list.span))
    }

    /// Goes through each binding of the names of some loops. The body is handed no item.
    pub(super) fn bindings(
        &mut self,
        loops: &[Loop],
        present: Node,
        acc: Accumulator,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Accumulator> {
        let Some((outer, inner)) = loops.split_first() else { return body(self, Sym::Void, present, acc) };
        let stops = acc.stops;
        let mut each = |this: &mut Self, item, present, acc| {
            this.bind(outer.local, item);
            this.bindings(inner, present, acc, body)
        };
        if !stops {
            return self.stream(&outer.list, present, acc, &mut each);
        }
        // The list is built whole, and may fail, though the loop stops early.
        let list = self.expr(&outer.list)?;
        self.fold(&list, present, acc, &mut each).map_err(|error| error.at(&outer.list.span))
    }

    pub(super) fn fold(
        &mut self,
        list: &Sym,
        present: Node,
        acc: Accumulator,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Accumulator> {
        if let Sym::Concatenation(parts) = list {
            return parts.iter().try_fold(acc, |acc, part| self.fold(part, present, acc, body));
        }
        let most = self.most(list);
        if most > self.copies.max(UNSURE_ITEMS)
            && let Some((values, varies, masks)) = self.as_masks(list)?
        {
            return self.over_bits(&values, varies, &masks, acc, body);
        }
        let is_sure = match list {
            Sym::Progression(line) => self.graph.as_constant(line.len).is_some(),
            Sym::Packed(packed) => self.graph.as_constant(packed.len).is_some(),
            _ => !matches!(list, Sym::Set(..) | Sym::Stored { .. }),
        };
        let can_loop = !matches!(list, Sym::Items(_) | Sym::Union(_) | Sym::Void) && most > 1;
        // Copies of a loop that only computes a value are often alike, and so come to few nodes.
        let is_light = (acc.stops || !acc.values.is_empty()) && is_sure && self.has_room_to_spare();
        let is_short =
            if most <= UNSURE_ITEMS { is_light || most <= self.copies } else { is_sure && most <= self.copies };
        if can_loop && !is_short {
            return self.looped(list, acc, body);
        }
        let is_range = matches!(list, Sym::Known(Value::List(List::Range { .. }), _) | Sym::Progression(_));
        if is_range && most >= FILTERED_ITEMS && acc.values.is_empty() && self.is_filtered(list, &acc, body)? {
            return Ok(acc);
        }
        let (items, copies) = (self.items(list)?, self.copies);
        self.copies = (copies / most.max(1)).max(1);
        let acc = items.iter().try_fold(acc, |acc, item| {
            self.scoped(|this| {
                if acc.stops {
                    let goes_on = this.graph.not(acc.flag);
                    this.require(goes_on);
                }
                this.require(item.present);
                let present = this.graph.and(present, item.present);
                if this.guard == Node::FALSE { Ok(acc) } else { body(this, item.value.clone(), present, acc) }
            })
        });
        self.copies = copies;
        acc
    }

    /// Lowers a loop of moves as one over only the items that can pass, if it turns out to be of that kind.
    fn is_filtered(&mut self, list: &Sym, acc: &Accumulator, body: &mut Body<'_, 'a>) -> Lowered<bool> {
        let (before, store, checkpoint) = (self.effects.len(), self.store.clone(), self.checkpoint());
        match self.looped(list, acc.clone(), body) {
            Ok(_) if matches!(self.effects[before..], [.., Effect::Loop(ir::Loop { over: Over::Bits(_), .. })]) => {
                return Ok(true);
            }
            Err(limit @ LoweringError::Limit(_)) => return Err(limit),
            _ => self.roll_back(checkpoint),
        }
        self.store = store;
        Ok(false)
    }

    fn looped(&mut self, list: &Sym, acc: Accumulator, body: &mut Body<'_, 'a>) -> Lowered<Accumulator> {
        let Sym::Set(universe, masks) = list else {
            let len = self.len(list)?;
            return self.repeat(Over::Count(len), acc, &mut |this, index, acc| {
                let item = this.item_at(list, index)?;
                body(this, item, Node::TRUE, acc)
            });
        };
        self.over_bits(&universe.members, universe.varies, masks, acc, body)
    }

    /// A loop over those of some known values whose bits are set.
    fn over_bits(
        &mut self,
        values: &List,
        varies: bool,
        masks: &[Node],
        acc: Accumulator,
        body: &mut Body<'_, 'a>,
    ) -> Lowered<Accumulator> {
        masks.iter().zip(0..).try_fold(acc, |acc, (&mask, word)| {
            self.repeat(Over::Bits(mask), acc, &mut |this, bit, acc| {
                let place = this.graph.with(Opcode::Add, bit, 64 * word);
                let member = this.known_item(values, varies, place)?;
                body(this, member, Node::TRUE, acc)
            })
        })
    }

    /// A loop of the compiled code, which runs only where the guard holds.
    pub(super) fn repeat(
        &mut self,
        over: Over,
        acc: Accumulator,
        body: &mut LoopRound<'_, 'a>,
    ) -> Lowered<Accumulator> {
        let (Over::Count(source) | Over::Bits(source)) = over;
        let source = self.graph.select(self.guard, source, Node::ZERO);
        let range = self.graph.interval(source);
        let (over, last) = match over {
            Over::Count(_) => (Over::Count(source), range.high.saturating_sub(1)),
            Over::Bits(_) if range.low < 0 => (Over::Bits(source), 63),
            Over::Bits(_) => (Over::Bits(source), range.high.checked_ilog2().map_or(-1, i64::from)),
        };
        if last < 0 {
            return Ok(acc);
        }
        let mut schemas = acc.values.iter().map(|value| self.schema_of(value)).collect::<Lowered<Vec<_>>>()?;
        for attempt in 0..MAX_ATTEMPTS {
            let checkpoint = self.checkpoint();
            match self.try_loop(over, last, &acc, (&schemas, attempt == 0), body)? {
                Ok(acc) => return Ok(acc),
                Err(wider) => schemas = wider,
            }
            self.roll_back(checkpoint);
        }
        unsupported("a loop whose values keep changing their shape")
    }

    /// Lowers a loop that carries values of these schemas, or else gives the wider ones that its body turns out to
    /// need.
    fn try_loop(
        &mut self,
        over: Over,
        last: i64,
        acc: &Accumulator,
        (schemas, may_grow): (&[Schema], bool),
        body: &mut LoopRound<'_, 'a>,
    ) -> Lowered<Result<Accumulator, Vec<Schema>>> {
        let firsts = self.carried(acc, schemas)?;
        let (item, flag) = (self.graph.variable(Interval::new(0, last)), self.graph.variable(Interval::FLAG));
        let mut variables = vec![flag];
        let values = schemas.iter().map(|schema| self.unknown(schema, &mut variables)).collect();
        let (mut inner, outer) = (Accumulator { flag, values, stops: acc.stops }, std::mem::take(&mut self.effects));
        let nexts = self.scoped(|this| {
            this.guard = Node::TRUE;
            if let Over::Count(count) = over {
                let is_before_end = this.graph.less(item, count);
                this.facts.push(is_before_end);
            }
            let next = body(this, item, inner.clone())?;
            let joined =
                next.values.iter().zip(schemas).map(|(value, old)| Ok(old.join(&this.schema_of(value)?, may_grow)));
            let wider = joined.collect::<Lowered<Vec<_>>>()?;
            if wider == schemas { this.carried(&next, schemas).map(Ok) } else { Ok(Err(wider)) }
        });
        let body = std::mem::replace(&mut self.effects, outer);
        let nexts = match nexts? {
            Ok(nexts) => nexts,
            Err(wider) => return Ok(Err(wider)),
        };
        let carried = (0..firsts.len()).map(|n| Carried { variable: variables[n], first: firsts[n], next: nexts[n] });
        let mut looped = ir::Loop { item, over, until: Node::FALSE, carried: carried.collect(), body };
        if acc.stops {
            looped.until = inner.flag;
        } else if acc.values.is_empty() && nexts[0] == inner.flag {
            (looped.carried, inner.flag) = (Vec::new(), acc.flag);
            self.effects.extend(self.graph.filter(&mut looped));
        }
        self.effects.push(Effect::Loop(looped));
        Ok(Ok(inner))
    }

    /// The flag of an accumulator, and then its numbers.
    fn carried(&mut self, acc: &Accumulator, schemas: &[Schema]) -> Lowered<Vec<Node>> {
        let mut numbers = vec![acc.flag];
        acc.values.iter().zip(schemas).try_for_each(|(value, schema)| self.spread(value, schema, &mut numbers))?;
        Ok(numbers)
    }
}
