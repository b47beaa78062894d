//! Lowers expressions.

use super::Lowering;
use super::ordered::Ordered;
use super::sym::Sym;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Interval, Node, Opcode};
use crate::eval::Frame;
use crate::program::{Expr, ExprKind, LocalId};
use crate::value::{Type, Value};
use crate::vocabulary::{Comparison, Operator};

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Lowered<Sym> {
        if self.guard == Node::FALSE {
            return Ok(Sym::Void);
        }
        self.charge(1)?;
        let before = self.checkpoint();
        let lowered = match self.is_closed(expr) {
            true => self.evaluate(expr),
            false => self.open(expr).or_else(|error| self.recover(expr, error, before)),
        };
        lowered.map_err(|error| error.at(&expr.span))
    }

    /// An operand of an operator. If it is an int of the case, nothing depends on its value but a param.
    fn operand(&mut self, expr: &Expr) -> Lowered<Sym> {
        let can_be_param = expr.ty == Type::Int && !expr.reads.state() && expr.reads.locals.is_empty();
        let is_same = |(known, _): &&(ExprKind, Node)| match (known, &expr.kind) {
            (ExprKind::Field(a), ExprKind::Field(b)) => a == b,
            (ExprKind::Constant(a), ExprKind::Constant(b)) => a == b,
            _ => false,
        };
        if let Some(&(_, param)) = self.memo.params.iter().find(is_same) {
            return Ok(Sym::Scalar(param));
        }
        let Some(mut param_sources) = self.param_sources.take_if(|_| can_be_param) else { return self.expr(expr) };
        let value = match self.expr(expr)? {
            Sym::Known(number, true) => {
                let param = self.number(number.int(), true);
                param_sources.push((expr.clone(), self.graph.interval(param)));
                self.memo.params.push((expr.kind.clone(), param));
                Sym::Scalar(param)
            }
            Sym::Void => return Ok(Sym::Void),
            fixed => fixed,
        };
        self.param_sources = Some(param_sources);
        Ok(value)
    }

    pub(super) fn scalar_of(&mut self, expr: &Expr) -> Lowered<Node> {
        self.expr(expr).map(|sym| self.scalar(&sym))
    }

    pub(super) fn flag_of(&mut self, expr: &Expr) -> Lowered<Node> {
        self.expr(expr).map(|sym| self.flag(&sym))
    }

    /// Whether a condition holds, or there is none.
    pub(super) fn passes(&mut self, condition: Option<&Expr>) -> Lowered<Node> {
        condition.map_or(Ok(Node::TRUE), |condition| self.flag_of(condition))
    }

    pub(super) fn bind(&mut self, local: LocalId, value: Sym) {
        self.locals.resize(self.locals.len().max(local.0 + 1), None);
        self.locals[local.0] = Some(value);
    }

    pub(super) fn local(&self, local: LocalId) -> Sym {
        self.locals.get(local.0).cloned().flatten().unwrap_or(Sym::Void)
    }

    /// Whether the reference evaluator can evaluate it now.
    pub(super) fn is_closed(&self, expr: &Expr) -> bool {
        let is_known = |local: &LocalId| matches!(self.locals.get(local.0), Some(Some(Sym::Known(..))));
        !expr.reads.state() && expr.reads.locals.iter().all(is_known)
    }

    fn evaluate(&mut self, expr: &Expr) -> Lowered<Sym> {
        let (mut frame, mut varies) = (Frame::default(), self.settings.is_general && expr.reads.varies());
        for &local in &expr.reads.locals {
            if let Sym::Known(value, local_varies) = self.local(local) {
                frame.set(local, value);
                varies |= local_varies;
            }
        }
        self.note_params(expr);
        let given = (self.case_reads.is_some() && expr.reads.varies()).then(|| frame.clone());
        match self.rules.scope.eval(expr, &mut frame) {
            Ok(value) => {
                if let Some(frame) = given {
                    self.case_reads =
                        self.case_reads.take().and_then(|reads| reads.with_evaluation(expr, frame, &value));
                }
                Ok(self.known(value, varies))
            }
            Err(limit) if limit.is_limit() => Err(limit.into()),
            Err(_) => {
                self.param_sources = None;
                self.case_reads.take_if(|_| expr.reads.varies());
                Ok(self.failure())
            }
        }
    }

    pub(super) fn note_params(&mut self, expr: &Expr) {
        let params = &mut self.surroundings.params;
        expr.reads.params.iter().for_each(|param| params.extend((!params.contains(param)).then_some(param)));
    }

    /// Fails wherever the guard holds.
    pub(super) fn failure(&mut self) -> Sym {
        self.fault_if(Node::TRUE);
        Sym::Void
    }

    fn open(&mut self, expr: &Expr) -> Lowered<Sym> {
        Ok(match &expr.kind {
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Variable(variable) => self.variable(*variable)?,
            ExprKind::Call(function, arguments) => self.inlined(*function, arguments)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, &expr.ty)?,
            ExprKind::Negate(operand) => {
                let value = self.expr(operand)?;
                let zero = if value.is_cell() { Sym::Cell([Node::ZERO; 3]) } else { Sym::Scalar(Node::ZERO) };
                self.combine(Operator::Subtract, &zero, &value, &expr.ty)?
            }
            ExprKind::Not(operand) => Sym::Scalar(self.flag_of(operand).map(|flag| self.graph.not(flag))?),
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.combine(*operator, &left, &right, &expr.ty)?
            }
            ExprKind::Compare(first, links) => Sym::Scalar(self.chain(first, links)?),
            ExprKind::And(left, right) => {
                let left = self.flag_of(left)?;
                let right = self.under(left, |this| this.flag_of(right))?;
                Sym::Scalar(self.graph.and(left, right))
            }
            ExprKind::Or(left, right) => {
                let left = self.flag_of(left)?;
                let goes_on = self.graph.not(left);
                let right = self.under(goes_on, |this| this.flag_of(right))?;
                Sym::Scalar(self.graph.or(left, right))
            }
            ExprKind::If { condition, then, otherwise } => {
                let holds = self.flag_of(condition)?;
                let fails = self.graph.not(holds);
                let (a, b) =
                    (self.under(holds, |this| this.expr(then))?, self.under(fails, |this| this.expr(otherwise))?);
                self.either(holds, &a, &b)?
            }
            ExprKind::Cell(written) => {
                let mut parts = [Node::ZERO; 3];
                for (part, written) in parts[3 - written.len()..].iter_mut().zip(written) {
                    *part = self.scalar_of(written)?;
                }
                Sym::Cell(parts)
            }
            ExprKind::List(items) => Sym::list(self.all_of(items)?),
            ExprKind::Repeat { item, count } => {
                let (item, count) = (self.expr(item)?, self.expr(count)?);
                self.repeated(&item, &count)?
            }
            ExprKind::Range { from, to, inclusive } => self.range(from, to, *inclusive)?,
            ExprKind::Comprehension { item, loops, condition } => {
                Sym::Items(self.comprehension(loops, condition.as_deref(), &mut |this| this.expr(item))?.into())
            }
            ExprKind::Ordered { item, loops, condition, by } => {
                self.ordered(Ordered { item, loops, condition: condition.as_deref(), by })?
            }
            ExprKind::Bisect { item, each, condition } => self.bisect(item, each, condition)?,
            ExprKind::SetAlgebra(operator, left, right) => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                self.set_algebra(*operator, &left, &right)?
            }
            ExprKind::RememberedCall(_, arguments) => self.remembered_call(expr, arguments)?,
            ExprKind::Steps(steps) => self.function_body(steps)?,
            ExprKind::Find(_) => return unsupported("a search that depends on the state"),
            ExprKind::Index(whole, index) => {
                let (whole, index) = (self.expr(whole)?, self.expr(index)?);
                self.index(&whole, &index)?
            }
            ExprKind::Slice { list, from, to, inclusive } => {
                let (list, from, to) = (self.expr(list)?, self.expr(from)?, self.expr(to)?);
                self.slice(&list, &from, &to, *inclusive)?
            }
            ExprKind::Part(cell, axis) => Sym::Scalar(self.expr(cell).map(|cell| self.parts(&cell))?[*axis as usize]),
            ExprKind::Extent(grid, axis) => {
                Sym::Scalar(self.expr(grid).and_then(|grid| self.extents(&grid))?[*axis as usize])
            }
            ExprKind::Convert(operand) => {
                let value = self.expr(operand)?;
                self.convert(value, &operand.ty, &expr.ty)?
            }
            ExprKind::Text(pieces) => self.text(pieces)?,
            ExprKind::Table { .. } => return unsupported("a table made from the state"),
            _ => return unsupported("this expression"),
        })
    }

    pub(super) fn all_of(&mut self, exprs: &[Expr]) -> Lowered<Vec<Sym>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Lowered<Node> {
        self.scoped(|this| {
            let (mut left, mut all) = (this.operand(first)?, Node::TRUE);
            for (place, (comparison, right)) in links.iter().enumerate() {
                let right = this.operand(right)?;
                let link = this.compare(*comparison, &left, &right)?;
                (left, all) = (right, this.graph.and(all, link));
                if place + 1 < links.len() {
                    this.require(link);
                }
            }
            Ok(all)
        })
    }

    fn range(&mut self, from: &Expr, to: &Expr, inclusive: bool) -> Lowered<Sym> {
        const BEFORE_SURROGATES: Interval = Interval::new(i64::MIN, 0xD7FF);
        let (first, end) = (self.scalar_of(from)?, self.scalar_of(to)?);
        if from.ty == Type::Char && !self.graph.interval(end).is_within(BEFORE_SURROGATES) {
            return unsupported("a range of chars with this end");
        }
        let gap = self.checked(Operator::Subtract, end, first);
        let len = self.checked(Operator::Add, gap, if inclusive { Node::ONE } else { Node::ZERO });
        let len = self.graph.with(Opcode::Max, len, 0);
        Ok(Sym::range(Sym::Scalar(first), len))
    }

    fn index(&mut self, whole: &Sym, index: &Sym) -> Lowered<Sym> {
        if let Sym::Known(Value::Table(table), varies) = whole {
            return self.look_up(table, *varies, index).map(|(values, _)| values);
        }
        if whole.shape().is_some() {
            let cell = self.parts(index);
            let (tile, is_inside) = self.tile_at(whole, cell)?;
            self.fault_unless(is_inside);
            return Ok(tile);
        }
        let (index, len) = (self.scalar(index), self.len(whole)?);
        let is_inside = self.is_below(index, len);
        self.fault_unless(is_inside);
        self.item_at(whole, index)
    }
}
