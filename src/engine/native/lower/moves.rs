//! Lowers the move rules, through the same six steps as the reference evaluator takes.

use std::rc::Rc;

use super::Lowering;
use super::fold::Tally;
use super::state::Store;
use super::sym::{Line, Parts, Sym};
use crate::engine::native::ir::{Node, Over, Step};
use crate::engine::native::refusal::{Lowered, unsupported};
use crate::program::{HERE, Head, Motion, Place, Root, Rule, Targets, VariableId, assigned};

/// The walker, or else the only variable.
const MOVED: VariableId = HERE;

impl Lowering<'_> {
    pub(super) fn moves(&mut self) -> Lowered<()> {
        let program = self.rules.scope.program;
        if program.has_walker {
            // The walker is on the board, which spares its tests wherever the board's size is a param.
            let (here, extents) = (self.here()?, self.board().and_then(|board| self.extents(&board))?);
            let is_inside = self.is_inside(extents, here);
            self.graph.conjuncts(is_inside, &mut self.facts);
        }
        program.rules.iter().try_for_each(|rule| {
            let has_hooks = matches!(&rule.head, Head::Targets(targets) if !targets.entering.is_empty());
            if has_hooks || !rule.setup.is_empty() || !rule.after.is_empty() {
                return unsupported("hooks");
            }
            self.locals.clear();
            let tried = self.bindings(&rule.loops, Node::TRUE, Tally::new(Vec::new()), &mut |this, _, _, tally| {
                match &rule.head {
                    Head::Named(_) => this.scoped(|this| this.attempt(rule))?,
                    Head::Targets(targets) => this.targets(rule, targets)?,
                }
                Ok(tally)
            });
            tried.map(drop).map_err(|refusal| refusal.at(&rule.span))
        })
    }

    fn here(&mut self) -> Lowered<Parts> {
        self.variable(HERE).map(|here| self.parts(&here))
    }

    fn targets(&mut self, rule: &Rule, targets: &Targets) -> Lowered<()> {
        let moved = &self.rules.scope.program.variables[MOVED.0].ty;
        targets.values.iter().try_for_each(|target| {
            if target.ty.unify(moved).is_some() {
                let value = self.expr(target)?;
                return self.towards(rule, targets, value);
            }
            let mut each = |this: &mut Self, value, _, tally| this.towards(rule, targets, value).map(|()| tally);
            self.stream(target, Node::TRUE, Tally::new(Vec::new()), &mut each).map(drop)
        })
    }

    fn towards(&mut self, rule: &Rule, targets: &Targets, value: Sym) -> Lowered<()> {
        let wraps = self.rules.scope.program.board.as_ref().is_some_and(|board| board.wrap);
        let next = match (targets.motion, targets.dir) {
            (Motion::To | Motion::Value, _) | (_, None) => value,
            (motion, Some(dir)) => {
                let course = [self.here()?, self.parts(&value)];
                self.bind(dir, value);
                if motion != Motion::Step {
                    return self.travel(rule, targets, course, wraps);
                }
                Sym::Cell(self.stepped(course[0], course[1], wraps)?)
            }
        };
        self.scoped(|this| {
            let lands = this.landing(&next)?;
            this.require(lands);
            this.bind(targets.next, next);
            this.attempt(rule)
        })
    }

    /// A ride or a slide: the open cells ahead are counted first.
    fn travel(&mut self, rule: &Rule, targets: &Targets, course: [Parts; 2], wraps: bool) -> Lowered<()> {
        let is_open = |this: &mut Self, cell| {
            let is_origin = this.equal(&Sym::Cell(cell), &Sym::Cell(course[0]))?;
            let is_new = this.graph.not(is_origin);
            let lands = this.under(is_new, |this| this.landing(&Sym::Cell(cell)))?;
            Ok(this.graph.and(is_new, lands))
        };
        let line = self.board().and_then(|board| self.line_from(&board, course, wraps, &is_open))?;
        let stop_at = |this: &mut Self, last: Node| {
            let next = this.item_at(&Sym::Line(Rc::clone(&line)), last)?;
            let passed = Line { first: line.first.clone(), len: this.graph.add(last, Node::ONE), ..*line };
            this.bind(targets.next, next);
            targets
                .passed
                .into_iter()
                .zip([passed])
                .for_each(|(local, line)| this.bind(local, Sym::Line(Rc::new(line))));
            this.scoped(|this| this.attempt(rule))
        };
        if targets.motion == Motion::Slide {
            let (has_slid, last) = (self.graph.differs(line.len, Node::ZERO), self.graph.sub(line.len, Node::ONE));
            return self.under(has_slid, |this| stop_at(this, last));
        }
        let mut each = |this: &mut Self, index, _, tally| {
            let index = this.scalar(&index);
            stop_at(this, index).map(|()| tally)
        };
        self.repeat(Over::Count(line.len), Tally::new(Vec::new()), &mut each).map(drop)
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
            let passes = self.graph.not(blocks);
            Ok(self.graph.and(so_far, passes))
        });
        self.locals = locals;
        passes
    }

    /// Steps 3 to 6. It leaves the guard narrowed.
    fn attempt(&mut self, rule: &Rule) -> Lowered<()> {
        if let Some(condition) = &rule.condition {
            let holds = self.flag_of(condition)?;
            self.require(holds);
        }
        let first = self.store.clone();
        let completed = self.skippable(|this| this.complete(rule, &first));
        self.store = first;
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
        let passes = self.unless_any(Node::TRUE, &program.filters)?;
        self.require(passes);
        self.skippable(|this| {
            this.note_reach(first)?;
            this.note_told(first);
            let words = this.words(first);
            this.store = first.clone();
            let cost = rule.cost.as_ref().map_or(Ok(Node::ONE), |cost| this.scalar_of(cost))?;
            let is_negative = this.graph.less(cost, Node::ZERO);
            this.fault_if(is_negative);
            this.steps.push(Step::Emit { condition: this.guard, words, cost: program.has_costs().then_some(cost) });
            Ok(())
        })
    }
}
