//! Vectorised evaluation of long comprehensions. An expression is evaluated for up to 1,024 bindings at once, one
//! operator after another, so the cost of walking the tree is shared among them.
//!
//! It is a fast path, and words no error. Where an operation fails in any row, or has no form for batches, it declines,
//! and the bindings that it has not handed over are evaluated one by one.

mod expr;
mod operations;
mod rows;
mod vector;

pub use vector::Vector;

use std::ops::ControlFlow::{self, Break, Continue};

use super::Consumer;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Frame, Scope};
use crate::program::{Expr, Loop};
use crate::value::{List, Value};
use rows::Batch;

/// Why the evaluation of batches ends early.
enum EarlyEnd {
    Declined,
    /// The consumer has broken.
    Decided,
    /// A limit was reached, or the consumer has failed.
    Failed(Diagnostic),
}

impl From<Diagnostic> for EarlyEnd {
    fn from(error: Diagnostic) -> Self {
        if error.is_limit() { Self::Failed(error) } else { Self::Declined }
    }
}

type OrDeclined<T> = std::result::Result<T, EarlyEnd>;

/// How a loop that was run in batches has ended.
pub(super) enum BatchedLoop {
    Finished(ControlFlow<()>),
    /// The consumer has had only this many bindings.
    Declined(usize),
}

/// Evaluates batches.
#[derive(Clone, Copy)]
struct Batcher<'a> {
    scope: &'a Scope<'a>,
    /// Has the state, and the locals that no batch binds.
    frame: &'a Frame,
    /// Whether some rows may lie beyond the one that decides a fold. Nothing costly is begun for those.
    is_speculative: bool,
}

impl Scope<'_> {
    /// Runs loops whose first has come to a place in its list.
    #[inline(never)]
    pub(super) fn in_batches(
        &self,
        (list, place): (&List, usize),
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &Frame,
        consumer: &mut dyn Consumer,
    ) -> Result<BatchedLoop> {
        let batcher = Batcher { scope: self, frame, is_speculative: consumer.may_break() };
        let mut taken = 0;
        let mut consume = |batch: &Batch| {
            let (key, item) = consumer.outputs();
            let keys = key.map(|key| batcher.vector(key, batch)).transpose()?;
            let items = batcher.vector(item, batch)?;
            taken += batch.len;
            let flow = consumer.take_many(keys.as_ref(), &items, batch.len).map_err(EarlyEnd::Failed)?;
            if flow.is_break() { Err(EarlyEnd::Decided) } else { Ok(()) }
        };
        let lists = Vector::Same(Value::List(list.clone()));
        match batcher.bind((&lists, place), loops, condition, &Batch::single(), &mut consume) {
            Ok(()) => Ok(BatchedLoop::Finished(Continue(()))),
            Err(EarlyEnd::Decided) => Ok(BatchedLoop::Finished(Break(()))),
            Err(EarlyEnd::Declined) => Ok(BatchedLoop::Declined(taken)),
            Err(EarlyEnd::Failed(error)) => Err(error),
        }
    }
}
