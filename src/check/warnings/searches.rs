//! Clauses of a `find` that cannot do what they were written for.

use super::find_part;
use crate::check::advice::source;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Expr, ExprKind, Find, Program};
use crate::vocabulary::{Comparison, Objective, Strategy};

pub fn warnings(file: &Program, find: &Find) -> impl Iterator<Item = Diagnostic> {
    let clauses = find.measure.iter().chain(find.keep.iter().flat_map(conditions));
    let mut fixed = clauses.filter(|clause| !clause.reads.state() && clause.reads.locals.is_empty());
    let ignored = fixed.find_map(|clause| ignored_state(file, find, clause));
    ignored.into_iter().chain(test_for_no_answer(file, find))
}

/// The operands of `and`, `or` and `not`.
fn conditions(expr: &Expr) -> Vec<&Expr> {
    let (mut pending, mut found) = (vec![expr], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::And(left, right) | ExprKind::Or(left, right) => pending.extend([&**right, &**left]),
            ExprKind::Not(operand) => pending.push(operand),
            _ => found.push(expr),
        }
    }
    found
}

/// A clause that is the same in every state, and holds a search from the usual start.
fn ignored_state(file: &Program, outer: &Find, clause: &Expr) -> Option<Diagnostic> {
    let is_from_start = |find: &Find| {
        find.puzzle == outer.puzzle && find.from.is_none() && find.with_firsts.is_empty() && find.with_params.is_empty()
    };
    let inner =
        find_part(file, clause, &|part| matches!(part.kind, ExprKind::Find(id) if is_from_start(&file.finds[id.0])))?;
    let warning = Diagnostic::new(
        Code::StateIgnored,
        "this inner search begins at the start, not at each state around it",
    )
    .at(&inner.span, "it gives the same in every state")
    .with_help(
        "`remaining` is the least cost from each state to a goal: write `where remaining == inf` for those that \
             cannot reach one, and `distance` for the cost from the start",
    );
    Some(warning)
}

/// An `as` that compares `answer` with what other languages return for failure.
fn test_for_no_answer(file: &Program, find: &Find) -> Option<Diagnostic> {
    let is_one_path = matches!(find.objective, Objective::Shortest | Objective::Any | Objective::Longest);
    let takes_negative_costs = find.objective == Objective::Longest || find.using == Some(Strategy::Bellman);
    let may_be_negative = takes_negative_costs && file.puzzle(find.puzzle).has_costs();
    let (result, answer) =
        (find.result.as_ref().filter(|_| is_one_path && find.otherwise.is_none())?, find.findings.answer?);
    let is_test = |part: &Expr| {
        let ExprKind::Compare(left, links) = &part.kind else { return false };
        let [(comparison, right)] = &links[..] else { return false };
        let is_sign_test = matches!(comparison, Comparison::Less | Comparison::GreaterOrEqual);
        matches!(left.kind, ExprKind::Local(local) if local == answer)
            && left.span.text() == "answer"
            && match right.span.text() {
                "inf" => true,
                "-1" => !may_be_negative,
                "0" => is_sign_test && !may_be_negative,
                _ => false,
            }
    };
    let test = find_part(file, result, &is_test)?;
    let message = format!(
        "`as` is evaluated only when there is an answer, so `{}` cannot detect that there is none",
        source(&test.span)
    );
    let warning = Diagnostic::new(Code::AnswerAlwaysFound, message).at(&test.span, "this is the same for every answer");
    Some(warning.with_help("say what to print for no answer with `else`, as in `as \"YES\" else \"NO\"`"))
}
