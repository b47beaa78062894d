//! Lowers the steps of a block. Each gives the flag that the block goes on, given that it got that far: that the move
//! is not cancelled, or that the function has not returned.

use super::Lowering;
use super::fold::Accumulator;
use super::sym::Sym;
use crate::engine::native::error::Lowered;
use crate::engine::native::form::{Codec, Form};
use crate::engine::native::ir::{Node, Op, Opcode, low_bits};
use crate::program::{Loop, Root, Step, StepKind, VariableId, assigned};

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &[Step]) -> Lowered<Node> {
        self.scoped(|this| {
            block.iter().try_fold(Node::TRUE, |so_far, step| {
                if this.guard == Node::FALSE {
                    return Ok(so_far);
                }
                let goes_on = this.step(step).map_err(|error| error.at(&step.span))?;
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
            StepKind::Reach { next, destination } => self.reach(*next, destination),
            StepKind::Repeat { until, body, watched } => self.rounds(until, body, watched),
            StepKind::Return(value) => {
                let (value, earlier) = (self.expr(value)?, self.returned.take().unwrap_or(Sym::Void));
                self.returned = Some(self.either(self.guard, &value, &earlier)?);
                Ok(Node::FALSE)
            }
        }
    }

    /// The value of a function with steps.
    pub(super) fn function_body(&mut self, steps: &[Step]) -> Lowered<Sym> {
        let outer = self.returned.replace(Sym::Void);
        let ran = self.block(steps);
        let returned = std::mem::replace(&mut self.returned, outer);
        ran.map(|_| returned.unwrap_or(Sym::Void))
    }

    /// A block that runs only if a flag holds.
    fn perhaps(&mut self, flag: Node, block: &[Step]) -> Lowered<Node> {
        let roots = assigned(block);
        let (before, values) = (self.held(&roots), self.store.values.clone());
        let goes_on = self.under(flag, |this| this.block(block))?;
        if flag != Node::TRUE {
            let after = self.held(&roots);
            let merged = self.either_of_each(flag, &after, &before)?;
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

    /// The accumulator carries what the body assigns to, and its flag says that the block does not go on.
    fn for_each(&mut self, loops: &[Loop], body: &[Step]) -> Lowered<Node> {
        let Some((outer, inner)) = loops.split_first() else { return self.block(body) };
        let (roots, list) = (assigned(body), self.expr(&outer.list)?);
        let acc = Accumulator::new(self.held(&roots)).stopping();
        let acc = self.fold(&list, Node::TRUE, acc, &mut |this, item, present, acc| {
            this.bind(outer.local, item);
            this.hold(&roots, acc.values.clone());
            let goes_on = this.for_each(inner, body)?;
            let after = this.held(&roots);
            let (values, goes_on) =
                (this.either_of_each(present, &after, &acc.values)?, this.graph.implies(present, goes_on));
            let is_cancelled = this.graph.not(goes_on);
            Ok(Accumulator { flag: this.graph.or(acc.flag, is_cancelled), values, ..acc })
        })?;
        self.hold(&roots, acc.values);
        Ok(self.graph.not(acc.flag))
    }

    /// The registers of each variable among the roots, the value of each local, and in a function what it has returned.
    pub(super) fn held(&self, roots: &[Root]) -> Vec<Sym> {
        let of = |root: &Root| match *root {
            Root::Variable(variable) => {
                let registers = &self.store.registers[self.layout.variables[variable.0].registers.clone()];
                registers.iter().copied().map(Sym::Scalar).collect()
            }
            Root::Local(local) => vec![self.local(local)],
        };
        roots.iter().flat_map(of).chain(self.returned.clone()).collect()
    }

    /// The opposite of `held`.
    pub(super) fn hold(&mut self, roots: &[Root], values: Vec<Sym>) {
        let mut values = values.into_iter();
        for root in roots {
            match *root {
                Root::Variable(variable) => {
                    let placement = &self.layout.variables[variable.0];
                    for (register, value) in placement.registers.clone().zip(&mut values) {
                        let node = self.scalar(&value);
                        // A mask gives a loop's variable its interval back. An `int` may leave its range during a move.
                        let is_masked = matches!(self.graph.op(node), Op::Variable(_))
                            && !matches!(placement.form, Form::Atom(Codec::Int(_)));
                        let mask = if is_masked { low_bits(self.layout.registers[register].bits) } else { -1 };
                        self.store.registers[register] = self.graph.with(Opcode::And, node, mask);
                    }
                    self.store.values[variable.0] = None;
                }
                Root::Local(local) => self.bind(local, values.next().unwrap_or(Sym::Void)),
            }
        }
        self.returned = values.next();
    }
}
