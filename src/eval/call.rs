//! Calls of `let` functions and of built-ins.

use std::mem;

use super::{Frame, Scope};
use crate::builtins::Builtin;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::program::{Expr, ExprKind, Function, FunctionId, LocalId, PRELUDE};
use crate::value::{Value, quoted};

/// An error names the calls that led to it until it has this many notes.
const MAX_CALL_NOTES: usize = 4;

impl Scope<'_> {
    pub(super) fn call(&self, id: FunctionId, arguments: &[Expr], span: &Span, frame: &mut Frame) -> Result<Value> {
        let function = &self.program.functions[id.0];
        let values = self.eval_all(arguments, frame)?;
        let mut inner = Frame::new(mem::take(&mut frame.state), values);
        let result = self.eval(&function.body, &mut inner);
        frame.state = mem::take(&mut inner.state);
        result.map_err(|error| in_call(error, function, (0..arguments.len()).map(|i| inner.get(LocalId(i))), span))
    }

    /// A fold takes a comprehension that is written as its argument item by item, without building it. So errors arise
    /// in the order of the items: a sum that overflows at its second item does so before the third is worked out.
    pub(super) fn call_builtin(&self, builtin: Builtin, arguments: &[Expr], frame: &mut Frame) -> Result<Value> {
        if let [Expr { kind: ExprKind::Comprehension { item, loops, condition }, .. }] = arguments
            && let Some(mut fold) = builtin.fold()
        {
            let _ = self.for_each(loops, condition.as_deref(), frame, &mut |frame| {
                let item = self.eval(item, frame)?;
                self.pace.charge(item.weight())?;
                fold.add(item)
            })?;
            return fold.finish();
        }
        let values = self.eval_all(arguments, frame)?;
        self.pace.charge(builtin.work(&values))?;
        let types: Vec<_> = arguments.iter().filter(|_| builtin.reads_types()).map(|given| given.ty.clone()).collect();
        builtin.apply(&values, &types, self.budget)
    }

    fn eval_all(&self, arguments: &[Expr], frame: &mut Frame) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            values.push(self.eval(argument, frame)?);
        }
        Ok(values)
    }
}

fn in_call<'a>(
    error: Diagnostic,
    function: &Function,
    arguments: impl Iterator<Item = &'a Value>,
    span: &Span,
) -> Diagnostic {
    let arguments: Vec<_> = arguments.map(quoted).collect();
    if error.is_limit() || arguments.is_empty() || error.notes().len() >= MAX_CALL_NOTES {
        return error;
    }
    let call = format!("{}({})", function.name.text(), arguments.join(", "));
    if function.name.source.name != PRELUDE {
        return error.with_note(format!("in the call `{call}`, on line {}", span.line()));
    }
    // The user has never seen the prelude, so the mistake is theirs at the call.
    let moved = Diagnostic::new(error.kind(), error.message()).at(span, format!("this is `{call}`"));
    error.advice().into_iter().fold(moved, Diagnostic::with_help)
}
