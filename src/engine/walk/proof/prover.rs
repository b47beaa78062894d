//! Partially evaluates an expression, without the walker's cell. What does not read that cell is left to the
//! reference evaluator.

use super::Verdict;
use super::cached::Dependencies;
use super::symbol::{FAILS, OPAQUE, Offset, START, Segment, SymbolicCell, SymbolicValue, TileTable, scaled};
use crate::builtins::Builtin;
use crate::eval::{Frame, Rules};
use crate::program::{Expr, ExprKind, LocalId, Program};
use crate::value::{Dims, Type, Value};
use crate::vocabulary::{Comparison, Operator};

/// How many expressions and items of lists one proof may go through.
const FUEL: usize = 20_000;

pub struct Prover<'a> {
    pub rules: &'a Rules<'a>,
    pub dependencies: Dependencies,
    /// The bytes of the tiles at which something that is reached fails.
    pub failing: Vec<usize>,
    /// Where `here` is, which a block may change.
    pub here: Offset,
    /// The code being evaluated is reached only if the tile at each symbolic cell is one of these.
    pub guards: Vec<(SymbolicCell, TileTable<bool>)>,
    /// A local that is not here belongs to the expression around the search.
    pub locals: foldhash::HashMap<LocalId, SymbolicValue>,
    fuel: usize,
}

impl<'a> Prover<'a> {
    pub fn new(rules: &'a Rules<'a>, dependencies: Dependencies) -> Self {
        let (failing, guards, locals) = Default::default();
        let mut prover = Self { rules, dependencies, failing, here: [0; 3], guards, locals, fuel: FUEL };
        prover.guards.push((START, prover.on_board()));
        prover
    }

    pub fn spend(&mut self, work: usize) -> Verdict<()> {
        self.fuel = self.fuel.checked_sub(work).ok_or("there are too many moves or terms to list")?;
        Ok(())
    }

    pub fn bind(&mut self, local: LocalId, symbol: SymbolicValue) {
        self.locals.insert(local, symbol);
    }

    pub fn value(&mut self, expr: &Expr) -> Verdict<SymbolicValue> {
        self.spend(1)?;
        let scope = self.rules.scope;
        if let ExprKind::Local(local) = &expr.kind
            && let Some(symbol) = self.locals.get(local)
        {
            return Ok(symbol.clone());
        }
        if is_board(expr, scope.program) {
            return Ok(SymbolicValue::Board);
        }
        if let Some(mut frame) = self.frame_for(expr) {
            self.dependencies.add(&expr.reads, scope);
            return scope.eval(expr, &mut frame).map(SymbolicValue::Known).map_err(|_| FAILS);
        }
        match &expr.kind {
            ExprKind::Variable(_) => Ok(SymbolicValue::Cell(SymbolicCell::Near(self.here))),
            ExprKind::Call(function, arguments) => {
                let arguments = (0..).map(LocalId).zip(self.values(arguments)?).collect();
                let outer = std::mem::replace(&mut self.locals, arguments);
                let result = self.value(&scope.program.functions[function.0].body);
                self.locals = outer;
                result
            }
            ExprKind::Builtin(builtin, arguments) if !builtin.reads_types() => {
                let arguments = self.values(arguments)?;
                self.builtin(*builtin, &arguments)
            }
            ExprKind::Negate(operand) if operand.ty == Type::Int => {
                let operand = self.value(operand)?;
                self.arithmetic(Operator::Subtract, [SymbolicValue::Known(Value::Int(0)), operand], expr)
            }
            ExprKind::Not(operand) => {
                self.value(operand).and_then(|test| self.choose(test, [&|_| truth(false), &|_| truth(true)]))
            }
            ExprKind::And(left, right) => {
                self.value(left).and_then(|left| self.choose(left, [&|this| this.value(right), &|_| truth(false)]))
            }
            ExprKind::Or(left, right) => {
                self.value(left).and_then(|left| self.choose(left, [&|_| truth(true), &|this| this.value(right)]))
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.value(condition)?;
                self.choose(condition, [&|this| this.value(then), &|this| this.value(otherwise)])
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let operands = [self.value(left)?, self.value(right)?];
                self.arithmetic(*operator, operands, expr)
            }
            ExprKind::Compare(first, links) => self.value(first).and_then(|first| self.chain(first, links)),
            ExprKind::Index(whole, index) => {
                let operands = [self.value(whole)?, self.value(index)?];
                self.index(operands)
            }
            ExprKind::Part(cell, axis) => match self.value(cell)? {
                SymbolicValue::Cell(SymbolicCell::Near(offset)) => {
                    Ok(SymbolicValue::Part(*axis, offset[*axis as usize]))
                }
                _ => Err(OPAQUE),
            },
            ExprKind::Cell(parts) => self.cell(parts),
            ExprKind::List(items) => {
                Ok(SymbolicValue::List(self.values(items)?.into_iter().map(Segment::One).collect()))
            }
            ExprKind::Comprehension { item, loops, condition } => self.comprehension(item, loops, condition.as_deref()),
            _ => Err(OPAQUE),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> Verdict<Vec<SymbolicValue>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// The locals that an expression reads, if they are all known and it reads no state.
    fn frame_for(&mut self, expr: &Expr) -> Option<Frame> {
        if expr.reads.state() {
            return None;
        }
        let (scope, mut frame, mut reads_board) = (self.rules.scope, Frame::default(), false);
        for &local in &expr.reads.locals {
            let value = match self.locals.get(&local) {
                Some(SymbolicValue::Known(value)) => value.clone(),
                Some(SymbolicValue::Board) => {
                    reads_board = true;
                    Value::Grid(scope.board().ok()?)
                }
                Some(_) => return None,
                None => {
                    self.dependencies.is_local = true;
                    self.rules.frame.get(local).clone()
                }
            };
            frame.set(local, value);
        }
        if reads_board {
            self.dependencies.add(&scope.program.board.as_ref()?.value.reads, scope);
        }
        Some(frame)
    }

    pub fn arithmetic(
        &mut self,
        operator: Operator,
        operands: [SymbolicValue; 2],
        expr: &Expr,
    ) -> Verdict<SymbolicValue> {
        use SymbolicValue::{Cell, Known, List, Part, Sum};
        let (scope, len) = (self.rules.scope, self.table_len());
        match (operator, operands) {
            (_, [place @ (Cell(_) | Part(..)), Known(by)])
            | (Operator::Add, [Known(by), place @ (Cell(_) | Part(..))]) => place.moved(operator, &by),
            (_, [left @ List(_), right] | [left, right @ List(_)]) => {
                Ok(List([self.segments(&left)?, self.segments(&right)?].concat().into()))
            }
            (Operator::Multiply, [Sum(sum), Known(Value::Int(factor))] | [Known(Value::Int(factor)), Sum(sum)]) => {
                scaled(sum, factor).map(Sum)
            }
            (Operator::Add | Operator::Subtract, [left @ Sum(_), right] | [left, right @ Sum(_)])
                if expr.ty == Type::Int =>
            {
                let sign = if operator == Operator::Add { 1 } else { -1 };
                let addends = [scaled(left.addends(len)?, 1)?, scaled(right.addends(len)?, sign)?].concat();
                self.spend(addends.len()).map(|()| Sum(addends))
            }
            (_, operands) => self.tabulate(&operands, &|values| {
                scope.combine(operator, [0, 1].map(|side| (values[side].clone(), &expr.span))).ok()
            }),
        }
    }

    fn chain(&mut self, left: SymbolicValue, links: &[(Comparison, Expr)]) -> Verdict<SymbolicValue> {
        let Some(((comparison, right), rest)) = links.split_first() else { return truth(true) };
        let right = self.value(right)?;
        let link = self.compare(*comparison, [left, right.clone()])?;
        if rest.is_empty() {
            return Ok(link);
        }
        self.choose(link, [&|this| this.chain(right.clone(), rest), &|_| truth(false)])
    }

    fn compare(&mut self, comparison: Comparison, operands: [SymbolicValue; 2]) -> Verdict<SymbolicValue> {
        use SymbolicValue::{Among, Board, Cell, Known, Tiled};
        let scope = self.rules.scope;
        match (comparison, operands) {
            (Comparison::In | Comparison::NotIn, [Cell(at), Board]) => {
                let holds = |&is_on: &bool| Some(Value::Bool(is_on == (comparison == Comparison::In)));
                Ok(Tiled(at, self.on_board().iter().map(holds).collect()))
            }
            (Comparison::Equal, [Cell(START), Known(cell)] | [Known(cell), Cell(START)]) => {
                Ok(Among(vec![cell].into()))
            }
            (Comparison::In, [Cell(START), Known(Value::List(cells))]) => Ok(Among(cells)),
            (_, operands) => self
                .tabulate(&operands, &|values| scope.compare(comparison, &values[0], &values[1]).ok().map(Value::Bool)),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[SymbolicValue]) -> Verdict<SymbolicValue> {
        use SymbolicValue::{Board, Cell, Known, List};
        let budget = self.rules.scope.budget;
        match (builtin, arguments) {
            (Builtin::Get, [Board, Cell(at), Known(default)]) => self.tile(*at, Some(default)),
            (Builtin::Ray, [Board, Cell(START), Known(step), Known(stops)]) => self.ray(step.cell(), stops),
            (_, [List(segments)]) => self.fold(builtin, segments),
            _ => self.tabulate(arguments, &|values| builtin.apply(values, &[], budget).ok()),
        }
    }

    fn index(&mut self, operands: [SymbolicValue; 2]) -> Verdict<SymbolicValue> {
        match operands {
            [SymbolicValue::Board, SymbolicValue::Cell(at)] => self.tile(at, None),
            [SymbolicValue::Known(Value::List(_)), _] => {
                self.tabulate(&operands, &|values| values[0].list().get(values[1].int().try_into().ok()?))
            }
            _ => Err(OPAQUE),
        }
    }

    /// A cell that is put together from the parts of the walker's.
    fn cell(&mut self, parts: &[Expr]) -> Verdict<SymbolicValue> {
        let mut offset = [0; 3];
        let is_flat = self.rules.scope.program.variables[0].ty == Type::Cell(Dims::Two);
        for (place, part) in (usize::from(is_flat)..).zip(parts) {
            match self.value(part)? {
                SymbolicValue::Part(axis, by) if axis as usize == place && is_flat == (parts.len() == 2) => {
                    offset[place] = by
                }
                _ => return Err(OPAQUE),
            }
        }
        Ok(SymbolicValue::Cell(SymbolicCell::Near(offset)))
    }
}

fn truth(holds: bool) -> Verdict<SymbolicValue> {
    Ok(SymbolicValue::Known(Value::Bool(holds)))
}

/// Whether this is the board under any of its names.
fn is_board(expr: &Expr, program: &Program) -> bool {
    fn origin<'p>(mut expr: &'p Expr, program: &'p Program) -> &'p ExprKind {
        while let ExprKind::Constant(id) = expr.kind
            && !program.constants[id.0].is_param
        {
            expr = &program.constants[id.0].value;
        }
        &expr.kind
    }
    program.board.as_ref().is_some_and(|board| match [expr, &board.value].map(|expr| origin(expr, program)) {
        [ExprKind::Board, _] => board.is_of_file,
        [ExprKind::Field(a), ExprKind::Field(b)] => a == b,
        [ExprKind::Constant(a), ExprKind::Constant(b)] => a == b,
        [a, b] => std::ptr::eq(a, b),
    })
}
