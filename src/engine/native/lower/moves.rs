//! Lowers the move rules, through the same stages as the reference evaluator takes.

use std::rc::Rc;

use super::Lowering;
use super::fold::Accumulator;
use super::state::Store;
use super::sym::{CellParts, Progression, Sym};
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::{Effect, Node, Opcode, Over};
use crate::program::{Destination, HERE, Head, LocalId, Motion, Place, Root, Rule, Targets, VariableId, assigned};

/// The walker, or else the only variable.
const MOVED: VariableId = HERE;

impl Lowering<'_> {
    pub(super) fn moves(&mut self) -> Lowered<()> {
        let program = self.rules.scope.program;
        if program.has_walker {
            // The walker is on the board, which saves testing that where the board's size is a param.
            let (here, extents) = (self.here()?, self.board().and_then(|board| self.extents(&board))?);
            let is_inside = self.is_inside(extents, here);
            self.graph.conjuncts(is_inside, &mut self.facts);
        }
        program.rules.iter().try_for_each(|rule| {
            self.locals.clear();
            let tried = self.bindings(&rule.loops, Node::TRUE, Accumulator::new(Vec::new()), &mut |this, _, _, acc| {
                match &rule.head {
                    Head::Named(_) => this.fresh_attempt(rule)?,
                    Head::Targets(targets) => this.targets(rule, targets)?,
                }
                Ok(acc)
            });
            tried.map(drop).map_err(|error| error.at(&rule.span))
        })
    }

    fn here(&mut self) -> Lowered<CellParts> {
        self.variable(HERE).map(|here| self.parts(&here))
    }

    fn wraps(&self) -> bool {
        self.rules.scope.program.board.as_ref().is_some_and(|board| board.wrap)
    }

    /// Puts a cell in `next`, and gives whether the walker may enter it.
    pub(super) fn reach(&mut self, next: LocalId, destination: &Destination) -> Lowered<Node> {
        let cell = match destination {
            Destination::Cell(cell) => self.expr(cell)?,
            Destination::Offset(offset) => {
                let (offset, here) = (self.expr(offset).map(|offset| self.parts(&offset))?, self.here()?);
                Sym::Cell(self.stepped(here, offset, self.wraps())?)
            }
        };
        self.bind(next, cell.clone());
        self.landing(&cell)
    }

    fn targets(&mut self, rule: &Rule, targets: &Targets) -> Lowered<()> {
        let moved = &self.rules.scope.program.variables[MOVED.0].ty;
        targets.values.iter().try_for_each(|target| {
            if target.ty.unify(moved).is_some() {
                let value = self.expr(target)?;
                return self.towards(rule, targets, value);
            }
            let mut each = |this: &mut Self, value, _, acc| this.towards(rule, targets, value).map(|()| acc);
            self.stream(target, Node::TRUE, Accumulator::new(Vec::new()), &mut each).map(drop)
        })
    }

    fn towards(&mut self, rule: &Rule, targets: &Targets, value: Sym) -> Lowered<()> {
        let wraps = self.wraps();
        let next = match (targets.motion, targets.dir) {
            (Motion::To | Motion::Value, _) | (_, None) => value,
            (motion, Some(dir)) => {
                let from_and_step = [self.here()?, self.parts(&value)];
                self.bind(dir, value);
                if motion != Motion::Step {
                    return self.travel(rule, targets, from_and_step, wraps);
                }
                Sym::Cell(self.stepped(from_and_step[0], from_and_step[1], wraps)?)
            }
        };
        self.scoped(|this| {
            let lands = this.landing(&next)?;
            this.require(lands);
            this.bind(targets.next, next);
            this.fresh_attempt(rule)
        })
    }

    /// A ride or a slide: the open cells ahead are counted first.
    fn travel(&mut self, rule: &Rule, targets: &Targets, from_and_step: [CellParts; 2], wraps: bool) -> Lowered<()> {
        let is_open = |this: &mut Self, cell| {
            let is_origin = this.equal(&Sym::Cell(cell), &Sym::Cell(from_and_step[0]))?;
            let is_new = this.graph.not(is_origin);
            let lands = this.under(is_new, |this| this.landing(&Sym::Cell(cell)))?;
            Ok(this.graph.and(is_new, lands))
        };
        let line = self.board().and_then(|board| self.line_from(&board, from_and_step, wraps, &is_open))?;
        if !targets.entering.is_empty() {
            return self.travel_with_hooks(rule, targets, &line);
        }
        let first = self.store.clone();
        self.set_up(rule)?;
        if targets.motion == Motion::Slide {
            return self.stop_after(line.len, &line, (rule, targets), &first);
        }
        let mut each = |this: &mut Self, index, acc| {
            let steps = this.graph.add(index, Node::ONE);
            this.stop_after(steps, &line, (rule, targets), &first).map(|()| acc)
        };
        self.repeat(Over::Count(line.len), Accumulator::new(Vec::new()), &mut each).map(drop)
    }

    /// The accumulator holds how many steps were kept and what their hooks assigned, and stops at one that is refused.
    fn travel_with_hooks(&mut self, rule: &Rule, targets: &Targets, line: &Rc<Progression>) -> Lowered<()> {
        let (first, roots, cells) =
            (self.store.clone(), assigned(&targets.entering), Sym::Progression(Rc::clone(line)));
        self.set_up(rule)?;
        let (walker, locals) = ([Root::Variable(HERE)], self.locals.clone());
        let (origin, values) = (self.held(&walker), [vec![Sym::Scalar(Node::ZERO)], self.held(&roots)].concat());
        let acc =
            self.repeat(Over::Count(line.len), Accumulator::new(values).stopping(), &mut |this, index, acc| {
                let (before, steps) = (this.graph.sub(index, Node::ONE), this.graph.add(index, Node::ONE));
                let (left, entered) = (this.item_at(&cells, before)?, this.item_at(&cells, index)?);
                this.hold(&roots, acc.values[1..].to_vec());
                this.set(HERE, left)?;
                this.bind(targets.next, entered);
                let is_kept = this.block(&targets.entering)?;
                this.hold(&walker, origin.clone());
                let after = [vec![Sym::Scalar(steps)], this.held(&roots)].concat();
                if targets.motion == Motion::Ride {
                    this.under(is_kept, |this| this.stop_after(steps, line, (rule, targets), &first))?;
                }
                let values = this.either_of_each(is_kept, &after, &acc.values)?;
                Ok(Accumulator { flag: this.graph.not(is_kept), values, ..acc })
            })?;
        (self.store, self.locals) = (first.clone(), locals.clone());
        if targets.motion == Motion::Slide {
            self.hold(&roots, acc.values[1..].to_vec());
            let steps = self.scalar(&acc.values[0]);
            let steps = self.graph.binary(Opcode::MinUnsigned, steps, line.len);
            self.stop_after(steps, line, (rule, targets), &first)?;
        }
        (self.store, self.locals) = (first, locals);
        Ok(())
    }

    /// The move that ends after so many steps of a line, if that is any.
    fn stop_after(
        &mut self,
        steps: Node,
        line: &Rc<Progression>,
        (rule, targets): (&Rule, &Targets),
        first: &Store,
    ) -> Lowered<()> {
        let (has_moved, last) = (self.graph.differs(steps, Node::ZERO), self.graph.sub(steps, Node::ONE));
        let next = self.item_at(&Sym::Progression(Rc::clone(line)), last)?;
        self.bind(targets.next, next);
        if let Some(local) = targets.passed {
            let passed = Progression { first: line.first.clone(), len: steps, ..**line };
            self.bind(local, Sym::Progression(Rc::new(passed)));
        }
        self.under(has_moved, |this| this.attempt(rule, first))
    }

    /// Whether a value of the moved variable is on the board or in the domain, and not on terrain.
    fn landing(&mut self, next: &Sym) -> Lowered<Node> {
        let (store, program) = (self.store.clone(), self.rules.scope.program);
        let lands = self.set(MOVED, next.clone()).and_then(|is_inside| self.unless_any(is_inside, &program.terrain));
        self.store = store;
        lands
    }

    /// Whether a flag holds and none of some `blocked` lines do, each being tested only if it matters.
    fn unless_any(&mut self, flag: Node, lines: &[Place]) -> Lowered<Node> {
        let locals = std::mem::take(&mut self.locals);
        let passes = lines.iter().try_fold(flag, |so_far, line| {
            let blocks = self.under(so_far, |this| this.flag_of(&line.test))?;
            Ok(self.graph.unless(so_far, blocks))
        });
        self.locals = locals;
        passes
    }

    fn set_up(&mut self, rule: &Rule) -> Lowered<()> {
        rule.setup.iter().try_for_each(|(local, value)| self.expr(value).map(|value| self.bind(*local, value)))
    }

    fn fresh_attempt(&mut self, rule: &Rule) -> Lowered<()> {
        self.set_up(rule)?;
        self.scoped(|this| this.attempt(rule, &this.store.clone()))
    }

    /// From `if` to `cost`, which read the `first` state. The block starts from the current one. It narrows the guard.
    fn attempt(&mut self, rule: &Rule, first: &Store) -> Lowered<()> {
        let (current, locals) = (std::mem::replace(&mut self.store, first.clone()), self.locals.clone());
        let holds = self.passes(rule.condition.as_ref());
        self.store = current.clone();
        self.require(holds?);
        let completed = self.skippable(|this| this.complete(rule, first));
        (self.store, self.locals) = (current, locals);
        completed
    }

    fn complete(&mut self, rule: &Rule, first: &Store) -> Lowered<()> {
        let (program, roots) = (self.rules.scope.program, assigned(&rule.block));
        let goes_on = self.block(&rule.block)?;
        self.require(goes_on);
        let (next, has_changed) = match &rule.head {
            Head::Targets(targets) => (Some(self.local(targets.next)), roots.contains(&Root::Local(targets.next))),
            Head::Named(_) if program.has_walker && roots.contains(&Root::Variable(HERE)) => {
                (Some(self.variable(HERE)?), true)
            }
            Head::Named(_) => (None, false),
        };
        if let Some(next) = next {
            if has_changed {
                let lands = self.landing(&next)?;
                self.require(lands);
            }
            self.set(MOVED, next)?;
        }
        let goes_on = self.block(&rule.after)?;
        self.require(goes_on);
        let passes = self.unless_any(Node::TRUE, &program.filters)?;
        self.require(passes);
        self.skippable(|this| {
            this.note_reach(first)?;
            this.note_added_bits(first);
            let words = this.words(first);
            this.store = first.clone();
            let ways = rule.ways.as_ref().map(|ways| this.scalar_of(ways)).transpose()?;
            if let Some(ways) = ways {
                let (is_negative, counts) = (this.graph.less(ways, Node::ZERO), this.graph.differs(ways, Node::ZERO));
                this.fault_if(is_negative);
                this.require(counts);
            }
            let cost = rule.cost.as_ref().map_or(Ok(Node::ONE), |cost| this.word_of(cost))?;
            if !this.rules.takes_negative_costs() {
                let is_negative = this.graph.less(cost, Node::ZERO);
                this.fault_if(is_negative);
            }
            let (cost, ways) =
                (program.has_costs().then_some(cost), program.has_ways().then(|| ways.unwrap_or(Node::ZERO)));
            this.effects.push(Effect::Emit { condition: this.guard, words, cost, ways });
            Ok(())
        })
    }
}
