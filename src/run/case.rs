//! One case: its params, then each `find` and `print` in order.

use std::ops::ControlFlow::{self, Break, Continue};

use super::planner::Planner;
use super::{Emit, Engine, Event, Outcome};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Frame, Scope, Solver, lints};
use crate::format::Cases;
use crate::job::conclusion::Conclusion;
use crate::program::{Example, Expr, Output, Program};
use crate::value::{Case, Value, printed};

const NO_SOLUTION: &str = "no solution";

impl Planner<'_> {
    pub(super) fn solve_case(&self, case: &Case, emit: &mut Emit) -> Result<ControlFlow<()>> {
        let has_several = self.setting.program.input.as_ref().is_some_and(|input| input.cases != Cases::One);
        let (solved, is_late) = match self.setting.options.case_timeout {
            Some(timeout) => self.setting.budget.for_case(timeout, || self.outputs(case, emit)),
            None => (self.outputs(case, emit), false),
        };
        match solved
            .map_err(|error| if has_several { error.with_note(format!("in case {}", case.number)) } else { error })
        {
            Err(limit) if is_late && limit.kind() == Code::TimeLimit => {
                self.end_case();
                Ok(emit(Event::Warning(limit)))
            }
            solved => solved,
        }
    }

    /// An expression of the input's format, given the fields read so far.
    pub(super) fn evaluate(&self, expr: &Expr, case: &Case, frame: &Frame) -> Result<Value> {
        self.scope(case)?.eval(expr, &mut frame.clone())
    }

    fn scope<'s>(&'s self, case: &'s Case) -> Result<Scope<'s>> {
        let options = self.setting.options;
        let scope = scope_of(self.setting.program, case, options.example, self, self.setting.budget)?;
        let scope = scope.with_header(self.setting.header.as_ref());
        Ok(if options.engine == Engine::Reference { scope } else { scope.with_batches(options.tuning.batched_items) })
    }

    fn outputs(&self, case: &Case, emit: &mut Emit) -> Result<ControlFlow<()>> {
        self.setting.budget.poll()?;
        self.begin_case();
        let scope = self.scope(case)?;
        lints(&scope).into_iter().for_each(|warning| self.warn(warning));
        for (index, output) in scope.program.outputs.iter().enumerate() {
            if case.number == 1 && index > 0 && emit(Event::Pause).is_break() {
                return Ok(Break(()));
            }
            let outcome = self.outcome(output, &scope).map_err(|error| placed(error, output, scope.program));
            if self.take_warnings().into_iter().map(Event::Warning).try_for_each(&mut *emit).is_break()
                || emit(Event::Outcome(outcome?)).is_break()
            {
                return Ok(Break(()));
            }
        }
        self.end_case();
        Ok(Continue(()))
    }

    fn outcome(&self, output: &Output, scope: &Scope) -> Result<Outcome> {
        let case = scope.case.number;
        self.take_inner_stats();
        self.collect_for(output);
        match output {
            Output::Print(expr) => {
                let value = scope.eval(expr, &mut Frame::default())?;
                let text = printed(&value, &expr.ty, scope.budget)?;
                let answer = Some((value, expr.ty.clone()));
                Ok(Outcome {
                    case,
                    text,
                    answer,
                    path: None,
                    stats: self.take_inner_stats(),
                    observations: self.take_observations(),
                })
            }
            Output::Find(id) => {
                let (Conclusion { result, answer, path }, stats) = self.find(*id, scope, &Frame::default())?;
                let text = result.map_or(Ok(NO_SOLUTION.into()), |(value, ty)| printed(&value, ty, scope.budget))?;
                let answer = answer.map(|answer| (answer, scope.program.finds[id.0].answer_type.clone()));
                Ok(Outcome { case, text, answer, path, stats: Some(stats), observations: self.take_observations() })
            }
        }
    }
}

/// Points at the statement if nothing nearer is known, as for a limit that is reached outside any search.
fn placed(error: Diagnostic, output: &Output, program: &Program) -> Diagnostic {
    let span = match output {
        Output::Print(expr) => &expr.span,
        Output::Find(id) => &program.finds[id.0].span,
    };
    if error.places().is_empty() { error.at(span, "while evaluating this") } else { error }
}

/// The scope of a case, under an example's `with` and then the caller's settings. Their values read the params as
/// written.
pub(super) fn scope_of<'a>(
    program: &'a Program,
    case: &'a Case,
    example: Option<&Example>,
    solver: &'a dyn Solver,
    budget: &'a Budget,
) -> Result<Scope<'a>> {
    let written = Scope::new(program, case, &[], solver, budget);
    let given = example.iter().flat_map(|example| &example.with).chain(&program.settings);
    let params = given.map(|(param, value)| Ok((*param, written.eval(value, &mut Frame::default())?)));
    let params = params.collect::<Result<Vec<_>>>()?;
    Ok(if params.is_empty() { written } else { Scope::new(program, case, &params, solver, budget) })
}
