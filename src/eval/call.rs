//! Calls of `let` functions and of built-ins.

use std::mem;

use super::loops::{Generator, IntoFold};
use super::{Frame, Scope};
use crate::builtins::{Builtin, Fold};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::program::{Expr, Function, FunctionId, PRELUDE};
use crate::value::{Value, quoted};

/// An error names the calls that led to it until it has this many notes.
const MAX_CALL_NOTES: usize = 4;

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn call(&self, id: FunctionId, arguments: &[Expr], span: &Span, frame: &mut Frame) -> Result<Value> {
        let mut locals = self.arguments(arguments, frame)?;
        let result = self.apply(&self.program.functions[id.0], &mut locals, span, frame);
        frame.recycle(locals);
        result
    }

    /// Their values, in a vector that should go back to the frame's spares.
    #[inline]
    pub(super) fn arguments(&self, arguments: &[Expr], frame: &mut Frame) -> Result<Vec<Value>> {
        let mut values = frame.spare();
        for argument in arguments {
            values.push(self.eval(argument, frame)?);
        }
        Ok(values)
    }

    /// Evaluates a function's body at the frame's state. `locals` holds the arguments, and gains the other locals.
    #[inline]
    pub(super) fn apply(
        &self,
        function: &Function,
        locals: &mut Vec<Value>,
        span: &Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let count = locals.len();
        mem::swap(&mut frame.locals, locals);
        let result = self.eval(&function.body, frame);
        mem::swap(&mut frame.locals, locals);
        result.map_err(|error| in_call(error, function, &locals[..count], span))
    }

    /// A fold takes a comprehension that is written as its argument item by item, without building it. So errors arise
    /// in the order of the items: a sum that overflows at its second item does so before the third is evaluated.
    #[inline(never)]
    pub(super) fn call_builtin(&self, builtin: Builtin, arguments: &[Expr], frame: &mut Frame) -> Result<Value> {
        if let [only] = arguments
            && let Some((generator, item)) = Generator::of(only)
            && let Some(fold) = builtin.fold()
        {
            return self.fold(fold, generator, item, frame);
        }
        let values = self.arguments(arguments, frame)?;
        self.pace.charge(builtin.work(&values))?;
        let types: Vec<_> = arguments.iter().filter(|_| builtin.reads_types()).map(|given| given.ty.clone()).collect();
        let result = builtin.apply(&values, &types, self.budget);
        frame.recycle(values);
        result
    }

    fn fold(&self, fold: Fold, generator: Generator, item: &Expr, frame: &mut Frame) -> Result<Value> {
        if matches!(fold, Fold::First(_)) && generator.by.is_some() {
            return self.least_item(generator, item, frame);
        }
        let mut consumer = IntoFold { item, fold };
        self.generate(generator, frame, &mut consumer)?;
        consumer.fold.finish()
    }
}

/// A call as a message quotes it: `f(1, "ab")`.
pub(super) fn quoted_call(function: &Function, arguments: &[Value]) -> String {
    format!("{}({})", function.name.text(), arguments.iter().map(quoted).collect::<Vec<_>>().join(", "))
}

#[cold]
fn in_call(error: Diagnostic, function: &Function, arguments: &[Value], span: &Span) -> Diagnostic {
    if error.is_limit() || arguments.is_empty() || error.notes().len() >= MAX_CALL_NOTES {
        return error;
    }
    let call = quoted_call(function, arguments);
    if function.name.source.name != PRELUDE {
        return error.with_note(format!("in the call `{call}`, on line {}", span.line()));
    }
    // The user has never seen the prelude, so the mistake is theirs at the call.
    let moved = Diagnostic::new(error.kind(), error.message()).at(span, format!("this is `{call}`"));
    error.advice().into_iter().fold(moved, Diagnostic::with_help)
}
