//! Lowers the statements of a move's block. Each gives the flag that the move goes on, given that it got that far.

use super::Lowering;
use super::fold::Tally;
use super::state::View;
use super::sym::Sym;
use crate::engine::native::form::Form;
use crate::engine::native::ir::{Kind, Node};
use crate::engine::native::refusal::{Lowered, unsupported};
use crate::program::{Expr, LocalId, Loop, Root, Step, StepKind, Target, VariableId, assigned};
use crate::vocabulary::Operator;

/// What a target names, once its indexes are worked out.
enum Spot<'a> {
    Part(VariableId, View, &'a Form),
    Next(LocalId),
}

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, block: &[Step]) -> Lowered<Node> {
        self.scoped(|this| {
            block.iter().try_fold(Node::TRUE, |so_far, step| {
                if this.guard == Node::FALSE {
                    return Ok(so_far);
                }
                let goes_on = this.step(step).map_err(|refusal| refusal.at(&step.span))?;
                this.require(goes_on);
                Ok(this.graph.and(so_far, goes_on))
            })
        })
    }

    fn step(&mut self, step: &Step) -> Lowered<Node> {
        match &step.kind {
            StepKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            StepKind::Swap(a, b) => self.swap(a, b),
            StepKind::Let(local, value) => self.expr(value).map(|value| self.bind(*local, value)).map(|()| Node::TRUE),
            StepKind::Require(condition) => self.flag_of(condition),
            StepKind::If { condition, then, otherwise } => {
                let holds = self.flag_of(condition)?;
                let fails = self.graph.not(holds);
                let (a, b) = (self.perhaps(holds, then)?, self.perhaps(fails, otherwise)?);
                Ok(self.graph.and(a, b))
            }
            StepKind::For { loops, body } => self.for_each(loops, body),
            StepKind::Return(_) => unsupported("a function with steps"),
            StepKind::Reach { .. } => unsupported("a `step`"),
            StepKind::Repeat { .. } => unsupported("this loop"),
        }
    }

    /// A block that runs only if a flag holds.
    fn perhaps(&mut self, flag: Node, block: &[Step]) -> Lowered<Node> {
        let roots = assigned(block);
        let (before, values) = (self.held(&roots), self.store.values.clone());
        let goes_on = self.under(flag, |this| this.block(block))?;
        if flag != Node::TRUE {
            let after = self.held(&roots);
            let merged =
                after.iter().zip(&before).map(|(new, old)| self.either(flag, new, old)).collect::<Lowered<_>>()?;
            let changed = self.store.values.clone();
            self.hold(&roots, merged);
            for (index, (new, old)) in changed.into_iter().zip(values).enumerate() {
                if let (true, Some(new), Some(old)) = (roots.contains(&Root::Variable(VariableId(index))), new, old) {
                    self.store.values[index] =
                        (new.is_scalar() || new.is_cell()).then(|| self.either(flag, &new, &old)).transpose()?;
                }
            }
        }
        Ok(self.graph.implies(flag, goes_on))
    }

    /// The tally carries what the body assigns to, and its flag says that the move is cancelled.
    fn for_each(&mut self, loops: &[Loop], body: &[Step]) -> Lowered<Node> {
        let Some((outer, inner)) = loops.split_first() else { return self.block(body) };
        let (roots, list) = (assigned(body), self.expr(&outer.list)?);
        let tally = Tally::new(self.held(&roots)).stopping();
        let tally = self.fold(&list, Node::TRUE, tally, &mut |this, item, present, tally| {
            this.bind(outer.local, item);
            this.hold(&roots, tally.values.clone());
            let goes_on = this.for_each(inner, body)?;
            let after = this.held(&roots);
            let values = after.iter().zip(&tally.values).map(|(new, old)| this.either(present, new, old));
            let (values, goes_on) = (values.collect::<Lowered<_>>()?, this.graph.implies(present, goes_on));
            let is_cancelled = this.graph.not(goes_on);
            Ok(Tally { flag: this.graph.or(tally.flag, is_cancelled), values, ..tally })
        })?;
        self.hold(&roots, tally.values);
        Ok(self.graph.not(tally.flag))
    }

    /// The registers of each variable among the roots, and the value of `next` if it is one.
    fn held(&self, roots: &[Root]) -> Vec<Sym> {
        let of = |root: &Root| match *root {
            Root::Variable(variable) => self.view(variable).registers.iter().copied().map(Sym::Scalar).collect(),
            Root::Local(local) => vec![self.local(local)],
        };
        roots.iter().flat_map(of).collect()
    }

    fn hold(&mut self, roots: &[Root], values: Vec<Sym>) {
        let mut values = values.into_iter();
        for root in roots {
            match *root {
                Root::Variable(variable) => {
                    for (register, value) in self.layout.variables[variable.0].registers.clone().zip(&mut values) {
                        self.store.registers[register] = self.scalar(&value);
                    }
                    self.store.values[variable.0] = None;
                }
                Root::Local(local) => self.bind(local, values.next().unwrap_or(Sym::Void)),
            }
        }
    }

    fn assign(&mut self, target: &Target, operator: Option<Operator>, value: &Expr) -> Lowered<Node> {
        let (spot, operand) = (self.locate(target)?, self.expr(value)?);
        let new = match (operator, &spot) {
            (None, _) => operand,
            (Some(operator), Spot::Part(variable, view, Form::Set(universe))) => {
                let (place, is_found) = self.place_in(&universe.members, universe.varies, &operand)?;
                let word = if universe.room > 64 { self.graph.with(Kind::Shr, place, 6) } else { Node::ZERO };
                let (view, adds) =
                    (View { start: self.graph.add(view.start, word), ..view.clone() }, operator == Operator::Add);
                let bit = self.graph.shl(if adds { Node::ONE } else { is_found }, place);
                self.change_atom((*variable, &view), 0, |graph, old, shift| {
                    let bit = graph.shl(bit, shift);
                    if adds { graph.or(old, bit) } else { graph.without(old, bit) }
                });
                return Ok(if adds { is_found } else { Node::TRUE });
            }
            (Some(_), _) if matches!(target.ty, crate::value::Type::Set(_)) => {
                return unsupported("this change to a set");
            }
            (Some(operator), _) => {
                let old = self.value_at(&spot)?;
                self.combine(operator, &old, &operand, &target.ty)?
            }
        };
        self.put(&spot, new)
    }

    fn swap(&mut self, a: &Target, b: &Target) -> Lowered<Node> {
        let (a, b) = (self.locate(a)?, self.locate(b)?);
        if let (Spot::Part(ours, our_view, form), Spot::Part(theirs, their_view, same)) = (&a, &b)
            && form == same
            && our_view.atoms > 1
        {
            // Two parts of one form have one domain, and each differs from the other by the same bits.
            for index in 0..form.atoms() {
                let (x, y) = (self.atom(our_view, index), self.atom(their_view, index));
                let difference = self.graph.xor(x, y);
                if ours == theirs && self.flip_both(*ours, [our_view, their_view], index, difference) {
                    continue;
                }
                for part in [(*ours, our_view), (*theirs, their_view)] {
                    self.change_atom(part, index, |graph, old, shift| {
                        let difference = graph.shl(difference, shift);
                        graph.xor(old, difference)
                    });
                }
            }
            return Ok(Node::TRUE);
        }
        let (x, y) = (self.value_at(&a)?, self.value_at(&b)?);
        let (first, second) = (self.put(&a, y)?, self.put(&b, x)?);
        Ok(self.graph.and(first, second))
    }

    fn locate(&mut self, target: &Target) -> Lowered<Spot<'a>> {
        let variable = match target.root {
            Root::Variable(variable) => variable,
            Root::Local(local) if target.indexes.is_empty() => return Ok(Spot::Next(local)),
            Root::Local(_) => return unsupported("an assignment to a part of a local"),
        };
        let (mut view, mut form) = (self.view(variable), &self.layout.variables[variable.0].form);
        for index in &target.indexes {
            let index = self.expr(index)?;
            let (part, place, is_inside) = match form {
                Form::List(item, len) => {
                    let (place, len) = (self.scalar(&index), self.size(*len, false)?);
                    (item, place, self.is_below(place, len))
                }
                Form::Grid(tile, shape) => {
                    let (extents, cell) =
                        (shape.extents().map(|extent| self.graph.constant(extent)), self.parts(&index));
                    (tile, self.place_of(extents, cell), self.is_inside(extents, cell))
                }
                _ => return unsupported("an assignment to a part of a value from a listed domain"),
            };
            self.fault_unless(is_inside);
            (view, form) = (self.moved(&view, part, place), part);
        }
        Ok(Spot::Part(variable, view, form))
    }

    fn value_at(&mut self, spot: &Spot) -> Lowered<Sym> {
        match spot {
            Spot::Part(variable, _, form) if **form == self.layout.variables[variable.0].form => {
                self.variable(*variable)
            }
            Spot::Part(_, view, form) => self.read(view, form),
            Spot::Next(local) => Ok(self.local(*local)),
        }
    }

    fn put(&mut self, spot: &Spot, value: Sym) -> Lowered<Node> {
        match spot {
            Spot::Part(variable, view, form) => {
                let (codes, is_inside) = self.encode(form, &value)?;
                self.write(*variable, view, &codes);
                if let Form::Atom(_) = self.layout.variables[variable.0].form {
                    self.store.values[variable.0] = Some(value);
                }
                Ok(is_inside)
            }
            Spot::Next(local) => {
                self.bind(*local, value);
                Ok(Node::TRUE)
            }
        }
    }

    /// Sets a whole variable, and gives whether the value is in its domain.
    pub(super) fn set(&mut self, variable: VariableId, value: Sym) -> Lowered<Node> {
        self.put(&Spot::Part(variable, self.view(variable), &self.layout.variables[variable.0].form), value)
    }
}
