//! Statements that no search uses, and a goal that no move brings nearer.

use crate::diagnostic::{Code, Diagnostic, Span, listed};
use crate::program::{Find, First, Head, Program, Root, Rule, VariableId, assigned};
use crate::vocabulary::{Objective, Pruner};

pub fn warnings(puzzle: &Program) -> Vec<Diagnostic> {
    let finds: Vec<_> = puzzle.finds.iter().filter(|find| find.puzzle == puzzle.id).collect();
    let Some(first) = finds.first() else { return Vec::new() };
    let unused = |keyword: &str, span: Option<&Span>, uses: fn(&Find) -> bool, help: &str| {
        // A used file may be written for other puzzles too.
        let span = span.filter(|span| span.source.used_at.is_none() && !finds.iter().any(|find| uses(find)))?;
        let warning = Diagnostic::new(Code::Unused, format!("no search uses this `{keyword}`"));
        Some(warning.at(span, "this has no effect").at(&first.span, "this search ignores it").with_help(help))
    };
    let warnings = [
        unused("goal", puzzle.goal.as_ref().map(|goal| &goal.span), uses_goal, goal_help(first)),
        unused("start", puzzle.start.as_ref().map(|start| &start.span), uses_start, start_help(first)),
        unused(
            "estimate",
            puzzle.estimate.as_ref().map(|estimate| &estimate.span),
            uses_estimate,
            estimate_help(first),
        ),
        unused(
            "same by",
            puzzle.same_by.as_ref().map(|key| &key.span),
            |find| find.objective.is_pruned_by(Pruner::SameBy),
            "counts of paths, `longest`, `distances` and `regions` tell all states apart: remove the line",
        ),
        unused(
            "prefer",
            puzzle.prefer.as_ref().map(|prefer| &prefer.span),
            |find| find.objective.is_pruned_by(Pruner::Prefer),
            "only `shortest`, `any`, `max` and `min` may drop states: remove the line",
        ),
        unchanging_goal(puzzle, &finds),
    ];
    warnings.into_iter().flatten().collect()
}

fn uses_goal(find: &Find) -> bool {
    find.uses_goal && find.to.is_none()
}

fn uses_start(find: &Find) -> bool {
    find.objective != Objective::Regions && find.from.is_none()
}

fn uses_estimate(find: &Find) -> bool {
    find.uses_estimate && find.using.is_none_or(|strategy| strategy.follows_estimate())
}

fn goal_help(find: &Find) -> &'static str {
    match find.objective {
        _ if find.to.is_some() => "`to` replaces the goal for its search: remove one of the two",
        Objective::Regions => {
            "`find regions` groups every cell that is not blocked: name what is not to be counted, as in `blocked '0'`"
        }
        Objective::Distances => {
            "`find distances` gives the cost to everywhere: write `find shortest` for that to the goal"
        }
        _ => "this objective goes over all the states, and no goal stops it: choose among them with `where`",
    }
}

fn start_help(find: &Find) -> &'static str {
    if find.from.is_some() {
        "`from` replaces the start for its search: remove one of the two"
    } else {
        "`find regions` looks at the whole board: write `find count` for the cells that the start reaches"
    }
}

fn estimate_help(find: &Find) -> &'static str {
    match find.objective {
        Objective::Shortest if find.bound.is_some() => {
            "`bound` replaces the estimate for its search: remove one of the two"
        }
        Objective::Shortest if find.uses_estimate || find.using.is_some_and(|it| !it.follows_estimate()) => {
            "only `astar` and `idastar` follow an estimate: leave out `using`, or remove the line"
        }
        Objective::Shortest => "a search with `to` or `with` ignores the estimate: give it its own, with `bound E`",
        _ => "only `find shortest` follows an estimate; `longest`, `max` and `min` take a `bound E`",
    }
}

/// A goal that reads only variables which keep their one first value.
fn unchanging_goal(puzzle: &Program, finds: &[&Find]) -> Option<Diagnostic> {
    let goal =
        puzzle.goal.as_ref().filter(|goal| goal.test.reads.state() && finds.iter().any(|find| uses_goal(find)))?;
    let changed: Vec<_> = puzzle.rules.iter().flat_map(changed_by).collect();
    let is_fixed = |variable: &VariableId| {
        matches!(puzzle.variables[variable.0].first, Some(First::One(_)))
            && !changed.contains(&Root::Variable(*variable))
    };
    let read = &goal.test.reads.variables;
    read.iter().all(is_fixed).then(|| {
        let names: Vec<_> = read.iter().map(|variable| format!("`{}`", puzzle.variables[variable.0].name)).collect();
        let first = &puzzle.variables[read[0].0];
        Diagnostic::new(
            Code::UnreachableGoal,
            format!("the goal reads only {}, which no move changes", listed(&names, "and")),
        )
        .at(&goal.span, "this holds at the start, or never")
        .with_help(format!(
            "assign it in the block of a move, as in `{{ {} = ... }}`; a `let` there only names a value",
            first.name
        ))
    })
}

fn changed_by(rule: &Rule) -> Vec<Root> {
    let mut roots = [assigned(&rule.block), assigned(&rule.after)].concat();
    if let Head::Targets(targets) = &rule.head {
        roots.extend(assigned(&targets.entering).into_iter().chain([Root::Variable(VariableId(0))]));
    }
    roots
}
