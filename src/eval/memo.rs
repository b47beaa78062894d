//! Memoised calls, which is how recursion runs. A call that is asked for while it is still open needs its own result.
//!
//! The results of a function that reads no state last as long as the outermost scope that has its params. Those of one
//! that does last until the outermost such call returns, since the state stays as it is for that long.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::call::quoted_call;
use super::loops::Batching;
use super::{Frame, Scope};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::host::stack;
use crate::program::{Expr, Function, FunctionId, Program};
use crate::value::Value;

/// A search inside a call counts as this many calls towards the greatest depth.
const CALLS_A_SEARCH: usize = stack::MAX_CALL_DEPTH / 1_000;
/// The most calls of a circle that its message shows.
const SHOWN_CALLS: usize = 6;

/// What one scope remembers.
#[derive(Default)]
pub(super) struct Memos {
    stateless: RefCell<CallMemo>,
    at_state: RefCell<CallMemo>,
    /// How many calls are open, in this scope and around it.
    depth: Cell<usize>,
    pub batching: Batching,
}

impl Memos {
    /// Those of a scope inside this one.
    pub fn of_search(&self) -> Self {
        Self { depth: self.depth.clone(), batching: Batching::new(self.batching.threshold), ..Self::default() }
    }
}

#[derive(Default)]
struct CallMemo {
    /// The hash of each call, and its place in `calls`.
    places: HashTable<(u32, u32)>,
    calls: Vec<MemoEntry>,
    /// Those of all the calls, one call after another.
    arguments: Vec<Value>,
    /// The places of the open calls, outermost first.
    open: Vec<usize>,
}

struct MemoEntry {
    function: FunctionId,
    first_argument: usize,
    result: CallState,
}

enum CallState {
    Open,
    Done(Value),
    /// Errors are not remembered, so it is evaluated again.
    Failed,
}

impl CallMemo {
    /// The result of a call if it is known. Otherwise the call is opened.
    #[inline(never)]
    fn enter(
        &mut self,
        function: FunctionId,
        arguments: &[Value],
        span: &Span,
        scope: &Scope,
    ) -> Result<Option<Value>> {
        scope.pace.charge(arguments.iter().map(Value::weight).sum())?;
        let mut hasher = FixedState::default().build_hasher();
        function.hash(&mut hasher);
        arguments.iter().for_each(|argument| argument.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        let is_same = |&(other, place): &(u32, u32)| {
            other == hash
                && self.calls[place as usize].function == function
                && self.arguments_of(place as usize) == arguments
        };
        let place = match self.places.find(widened(hash), is_same) {
            Some(&(_, place)) => place as usize,
            None => self.add(hash, function, arguments, scope.budget)?,
        };
        match &self.calls[place].result {
            CallState::Done(value) => return Ok(Some(value.clone())),
            CallState::Open => return Err(self.circle(place, span, scope.program)),
            CallState::Failed => {}
        }
        self.calls[place].result = CallState::Open;
        self.open.push(place);
        Ok(None)
    }

    fn add(&mut self, hash: u32, function: FunctionId, arguments: &[Value], budget: &Budget) -> Result<usize> {
        let place = self.calls.len();
        budget.grow(&mut self.calls, 1)?;
        budget.grow(&mut self.arguments, arguments.len())?;
        budget.grow_table::<(u32, u32)>(self.places.len(), self.places.capacity())?;
        self.calls.push(MemoEntry { function, first_argument: self.arguments.len(), result: CallState::Failed });
        self.arguments.extend_from_slice(arguments);
        self.places.insert_unique(widened(hash), (hash, place as u32), |&(hash, _)| widened(hash));
        Ok(place)
    }

    /// Closes the innermost open call.
    #[inline(never)]
    fn leave(&mut self, result: &Result<Value>, is_kept: bool) {
        let place = self.open.pop().expect("the call was opened");
        self.calls[place].result = result.as_ref().map_or(CallState::Failed, |value| CallState::Done(value.clone()));
        if !is_kept && self.open.is_empty() {
            self.places = HashTable::new();
            self.calls.clear();
            self.arguments.clear();
        }
    }

    fn arguments_of(&self, place: usize) -> &[Value] {
        let end = self.calls.get(place + 1).map_or(self.arguments.len(), |next| next.first_argument);
        &self.arguments[self.calls[place].first_argument..end]
    }

    #[cold]
    fn circle(&self, place: usize, span: &Span, program: &Program) -> Diagnostic {
        let call =
            |&place: &usize| quoted_call(&program.functions[self.calls[place].function.0], self.arguments_of(place));
        let circle = &self.open[self.open.iter().position(|&open| open == place).unwrap_or(0)..];
        let mut calls: Vec<_> = circle.iter().take(SHOWN_CALLS).map(call).collect();
        if circle.len() > SHOWN_CALLS {
            calls.push(format!("({} more)", circle.len() - SHOWN_CALLS));
        }
        calls.push(call(&place));
        Diagnostic::new(Code::Cycle, format!("the call `{}` needs its own result", calls[0]))
            .at(span, format!("this is `{}` again", calls[0]))
            .with_note(format!("the circle is {}", calls.join(" -> ")))
            .with_help("each call must come nearer to a case that makes none; where links may form a circle, use `moves` and a search")
    }
}

/// The table takes its bucket from the low bits of a hash, and its tag from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn remembered_call(
        &self,
        id: FunctionId,
        arguments: &[Expr],
        span: &Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let function = &self.program.functions[id.0];
        let mut locals = self.arguments(arguments, frame)?;
        let is_stateless = !function.body.reads.state();
        let owner = if is_stateless { self.outermost_for(&function.body) } else { self };
        let memo = if is_stateless { &owner.memos.stateless } else { &self.memos.at_state };
        let known = memo.borrow_mut().enter(id, &locals, span, self)?;
        let result = known.map(Ok).unwrap_or_else(|| {
            let outer_depth = owner.memos.depth.replace(self.memos.depth.get() + 1);
            let result = owner.apply_deeper(function, &mut locals, span, frame);
            owner.memos.depth.set(outer_depth);
            memo.borrow_mut().leave(&result, is_stateless);
            result
        });
        frame.recycle(locals);
        result
    }

    /// `apply`, on another stack if this one is nearly full.
    #[inline]
    fn apply_deeper(
        &self,
        function: &Function,
        locals: &mut Vec<Value>,
        span: &Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        if self.memos.depth.get() > stack::MAX_CALL_DEPTH {
            return Err(too_deep(function, locals, span));
        }
        match stack::shortfall(function.height) {
            None => self.apply(function, locals, span, frame),
            Some(size) => {
                self.budget.reserve(size)?;
                stack::with_new_stack(size, || self.apply(function, locals, span, frame))
            }
        }
    }

    /// Does work that evaluates expressions at states of its own, for which the results at this state do not hold.
    #[inline(never)]
    pub(super) fn at_other_states(&self, work: impl FnOnce() -> Result<Value>) -> Result<Value> {
        self.budget.poll()?;
        let (kept, depth) = (self.memos.at_state.take(), self.memos.depth.get());
        self.memos.depth.set(depth + CALLS_A_SEARCH);
        let result = work();
        self.memos.depth.set(depth);
        self.memos.at_state.replace(kept);
        result
    }
}

#[cold]
fn too_deep(function: &Function, arguments: &[Value], span: &Span) -> Diagnostic {
    Diagnostic::new(Code::TooDeep, format!("calls go more than {} deep", stack::MAX_CALL_DEPTH))
        .at(span, format!("this is `{}`", quoted_call(function, arguments)))
        .with_help("make sure that every call comes nearer to a case that makes none; for a long chain, use `while` in a function with steps")
}
