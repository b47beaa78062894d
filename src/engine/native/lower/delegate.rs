//! Leaves an expression to the reference evaluator at run time, by a callback with the values that it reads.

use std::sync::Arc;

use super::Lowering;
use super::column::Column;
use super::sym::Sym;
use crate::engine::native::callbacks::{CallSite, heap_width};
use crate::engine::native::error::{Lowered, LoweringError, unsupported};
use crate::engine::native::ir::{Callback, Effect, Interval, Node, Opcode};
use crate::program::{Expr, ExprKind, LocalId, Reads, Root};
use crate::value::{Dims, Type};

/// A site whose inputs have at most this many combinations gets a slot for each, up to a total for all the sites.
const MAX_SITE_SLOTS: u64 = 1 << 16;
const MAX_SLOTS: u64 = 1 << 20;
/// The most numbers that are handed over.
const MAX_INPUTS: usize = 4096;

/// How far lowering had got.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    effects: usize,
    sites: usize,
    inlined_calls: usize,
    nodes: usize,
    work: usize,
}

impl Lowering<'_> {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            effects: self.effects.len(),
            sites: self.calls.sites.len(),
            inlined_calls: self.inlined_calls.len(),
            nodes: self.nodes(),
            work: self.work,
        }
    }

    /// Drops the effects since a checkpoint. The nodes stay in the graph, but no longer count towards its limit.
    pub(super) fn roll_back(&mut self, to: Checkpoint) {
        self.effects.truncate(to.effects);
        self.calls.sites.truncate(to.sites);
        self.inlined_calls.truncate(to.inlined_calls);
        self.dropped_nodes = self.graph.size() - to.nodes;
        self.dropped_work += self.work - to.work;
        self.work = to.work;
    }

    /// What `attempt` gives, if it takes no fault, loop or callback.
    pub(super) fn if_pure<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Lowered<Option<T>>) -> Lowered<Option<T>> {
        let (checkpoint, delegates) = (self.checkpoint(), std::mem::replace(&mut self.delegates, false));
        let result = attempt(self);
        self.delegates = delegates;
        match result {
            Ok(Some(value)) if self.effects.len() == checkpoint.effects => return Ok(Some(value)),
            Err(limit @ LoweringError::Limit(_)) => return Err(limit),
            _ => self.roll_back(checkpoint),
        }
        Ok(None)
    }

    /// Delegates an expression that could not be lowered, or else passes the error on to the expression around it.
    pub(super) fn recover(&mut self, expr: &Expr, error: LoweringError, before: Checkpoint) -> Lowered<Sym> {
        let (what, is_worth_it) = match error {
            LoweringError::Limit(_) => return Err(error),
            // Code of the case's own is tried before any is given up.
            LoweringError::Unsupported { what, .. } => (what, !self.settings.is_general),
            LoweringError::TooLarge => {
                let is_culprit = self.effort.is_large_share(self.nodes() - before.nodes, self.work - before.work);
                ("an expression this large", self.effort.delegates_large && is_culprit)
            }
        };
        if !self.delegates || !is_worth_it || heap_width(&expr.ty).is_none() {
            return Err(error);
        }
        let mut expr = expr.clone();
        let types = expr.reads.locals.clone().into_iter().map(|local| Some((local, type_of(local, &mut expr)?)));
        let Some(types) = types.collect::<Option<Vec<_>>>() else { return Err(error) };
        self.roll_back(before);
        let locals = types.into_iter().map(|(local, ty)| (local, self.local(local), ty)).collect();
        self.call_back(expr, locals, Some(what)).map_err(|other| if other.is_limit() { other } else { error })
    }

    /// A call that is never inlined. Its arguments are lowered, and only their values are handed over.
    pub(super) fn remembered_call(&mut self, call: &Expr, arguments: &[Expr]) -> Lowered<Sym> {
        let ExprKind::RememberedCall(function, _) = call.kind else { unreachable!("the caller has matched it") };
        if heap_width(&call.ty).is_none() {
            return unsupported("a remembered call that gives a grid or a table");
        }
        let values = self.all_of(arguments)?;
        let body = &self.rules.scope.program.functions[function.0].body;
        let as_local = |(place, argument): (usize, &Expr)| Expr {
            kind: ExprKind::Local(LocalId(place)),
            ty: argument.ty.clone(),
            span: argument.span.clone(),
            reads: Reads { locals: vec![LocalId(place)], ..Reads::default() },
        };
        let expr = Expr {
            kind: ExprKind::RememberedCall(function, arguments.iter().enumerate().map(as_local).collect()),
            ty: call.ty.clone(),
            span: call.span.clone(),
            reads: Reads { locals: (0..arguments.len()).map(LocalId).collect(), ..body.reads.clone() },
        };
        let locals = values.into_iter().zip(arguments).enumerate();
        let locals = locals.map(|(place, (value, argument))| (LocalId(place), value, argument.ty.clone())).collect();
        self.call_back(expr, locals, body.reads.state().then_some("a recursive function that reads the state"))
    }

    fn call_back(
        &mut self,
        expr: Expr,
        locals: Vec<(LocalId, Sym, Type)>,
        obstacle: Option<&'static str>,
    ) -> Lowered<Sym> {
        let mut inputs: Vec<_> = locals.into_iter().map(|(local, value, ty)| (Root::Local(local), value, ty)).collect();
        for &variable in &expr.reads.variables {
            let ty = self.rules.scope.program.variables[variable.0].ty.clone();
            inputs.push((Root::Variable(variable), self.variable(variable)?, ty));
        }
        let (mut fixed, mut passed, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (root, value, ty) in inputs {
            if let Sym::Known(value, _) = value {
                fixed.push((root, value));
                continue;
            }
            let schema = self.schema_of(&value)?;
            self.spread(&value, &schema, &mut numbers)?;
            passed.push((root, schema, ty));
        }
        if numbers.len() > MAX_INPUTS {
            return unsupported("a call with arguments this large");
        }
        self.charge(numbers.len())?;
        let (slot, result) = (self.slot(&numbers), self.graph.variable(Interval::ANY));
        let site = self.calls.sites.len() as u32;
        self.effects.push(Effect::Call(Callback { site, condition: self.guard, inputs: numbers, slot, result }));
        let value = self.in_heap(&expr.ty, result);
        self.calls.sites.push(CallSite { expr, fixed, passed, obstacle });
        self.param_sources = None;
        Ok(value)
    }

    /// The address of the slot for these inputs, if they have few enough combinations.
    fn slot(&mut self, inputs: &[Node]) -> Option<Node> {
        let count = inputs.iter().map(|&input| self.graph.interval(input).count()).fold(1, u64::saturating_mul);
        if count > MAX_SITE_SLOTS || self.calls.slots as u64 + count > MAX_SLOTS {
            return None;
        }
        let place = inputs.iter().fold(Node::ZERO, |place, &input| {
            let range = self.graph.interval(input);
            let scaled = self.graph.with(Opcode::Mul, place, range.count() as i64);
            let above = self.graph.with(Opcode::Sub, input, range.low);
            self.graph.add(scaled, above)
        });
        let first = 1 + self.calls.slots as i64;
        self.calls.slots += count as usize;
        Some(self.graph.with(Opcode::Add, place, first))
    }

    /// The value at an address of the heap.
    pub(super) fn in_heap(&mut self, ty: &Type, address: Node) -> Sym {
        let mut word = |offset| {
            let address = self.graph.with(Opcode::Add, address, offset);
            self.graph.fetch(address)
        };
        match ty {
            Type::Cell(dims) => {
                let layer = if *dims == Dims::Three { word(0) } else { Node::ZERO };
                Sym::Cell([layer, word(1), word(2)])
            }
            Type::List(item) | Type::Set(item) => {
                let (start, len) = (word(0), word(1));
                let column = Arc::new(Column::Heap(Type::clone(item)));
                Sym::Stored { column, start, len: self.graph.with(Opcode::Max, len, 0) }
            }
            Type::Record(fields) => {
                let mut next = address;
                let field = |(_, ty): &(_, Type)| {
                    let value = self.in_heap(ty, next);
                    next = self.graph.with(Opcode::Add, next, heap_width(ty).unwrap_or(0) as i64);
                    value
                };
                Sym::list(fields.iter().map(field))
            }
            _ => Sym::Scalar(word(0)),
        }
    }
}

/// The type with which an expression reads a local, unless only the clauses of a search do.
fn type_of(local: LocalId, expr: &mut Expr) -> Option<Type> {
    match expr.kind {
        ExprKind::Local(own) if own == local => Some(expr.ty.clone()),
        _ => expr.kind.parts_mut().into_iter().find_map(|part| type_of(local, part)),
    }
}
