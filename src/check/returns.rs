//! Functions with steps, and their `return`s.

use super::block::BlockKind;
use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, Step, StepKind};
use crate::syntax::tree::{self, StepKind as Written};

impl<'a> Checker<'a> {
    /// The body of a function whose parameters have been bound.
    pub fn function_steps(&mut self, written: &'a [tree::Step], span: &Span) -> Expr {
        let parameters = self.frame.slots.len();
        let mut steps = self.block(written, BlockKind::Function);
        if !always_returns(written) {
            let end = Span::new(&span.source, span.range.end - 1..span.range.end);
            let mistake = Diagnostic::new(Code::NoResult, "this function may end without a `return`")
                .at(&end, "some way through its steps comes here")
                .with_help("end it with `return E`, or put one in every branch of its last `if` and `else`");
            return self.refuse(mistake, span);
        }
        let mut results = Vec::new();
        gather_results(&mut steps, &mut results);
        let ty = match self.common_type("the results of a function", results.iter().map(|result| &**result)) {
            Ok(ty) => ty,
            Err(mistake) => return self.refuse(mistake, span),
        };
        for result in results {
            *result = self.convert(std::mem::replace(result, Self::stub(span)), &ty);
        }
        let mut reads = self.frame.uses.reads.clone();
        reads.locals.retain(|local| local.0 < parameters);
        Self::leaf(ExprKind::Steps(steps.into()), ty, span, reads)
    }

    pub fn return_step(&mut self, written: &'a tree::Expr, step: &Span, within: BlockKind) -> Option<StepKind> {
        let value = self.expr(written);
        if let BlockKind::Function = within {
            return Some(StepKind::Return(self.repeated(value)));
        }
        let mistake = Diagnostic::new(Code::Syntax, "only a function can `return`")
            .at(step, "this is in the block of a move")
            .with_help("`require` cancels a move, and `if ... else` passes over some of its steps");
        self.reject(mistake)
    }
}

/// The mistake of a step in a function that only a move can take.
pub fn not_in_function(step: &Span, help: &str) -> Diagnostic {
    Diagnostic::new(Code::BadAssignment, "a function only gives a value, and changes nothing but its own `var`s")
        .at(step, "only a move can do this")
        .with_help(help)
}

fn always_returns(steps: &[tree::Step]) -> bool {
    steps.iter().any(|step| match &step.kind {
        Written::Return(_) => true,
        Written::If { then, otherwise, .. } => always_returns(then) && always_returns(otherwise),
        Written::While { condition, .. } => matches!(condition.kind, tree::ExprKind::Bool(true)),
        _ => false,
    })
}

fn gather_results<'s>(steps: &'s mut [Step], results: &mut Vec<&'s mut Expr>) {
    for step in steps {
        match &mut step.kind {
            StepKind::Return(value) => results.push(value),
            StepKind::If { then, otherwise, .. } => {
                gather_results(then, results);
                gather_results(otherwise, results);
            }
            StepKind::For { body, .. } | StepKind::Repeat { body, .. } => gather_results(body, results),
            _ => {}
        }
    }
}
