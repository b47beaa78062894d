//! The warning for a search that has found its goal before meeting a negative cost, which could have led to a cheaper
//! one.
//!
//! The text of the costs and the numbers of the input tell whether one is possible. If so, some more states are tried
//! on the reference evaluator, to find it.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::builtins::Builtin;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Rules;
use crate::job::query_value;
use crate::program::{Expr, ExprKind, Program};
use crate::search::StateQuery;
use crate::value::{List, Tiles, Value};
use crate::vocabulary::Operator;

/// How many moves are tried at most.
const MAX_MOVES: usize = 4000;
/// Cases may share a large header, so after this many only some of the large ones are looked at.
const FIRST_CASES: usize = 32;
const SMALL_CASE: usize = 4096;
/// How far definitions are followed.
const MAX_DEPTH: usize = 8;

/// When a number can be negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Risk {
    Never,
    IfInputIs,
    Possibly,
}

enum Probe {
    Met(Diagnostic),
    NoneReachable,
    Unfinished,
}

pub(super) fn warning(rules: &Rules) -> Result<Option<Diagnostic>> {
    let (program, case) = (rules.scope.program, rules.scope.case);
    let costs = program.rules.iter().filter_map(|rule| {
        let cost = rule.cost.as_ref()?;
        let of_lists = rule.loops.iter().filter(|each| cost.reads.locals.contains(&each.local));
        let of_lists = of_lists.map(|each| risk(&each.list, program, MAX_DEPTH));
        Some((
            of_lists
                .fold(risk(cost, program, MAX_DEPTH), |own, more| if own == Risk::Never { own } else { own.max(more) }),
            cost,
        ))
    });
    let Some((risk @ (Risk::IfInputIs | Risk::Possibly), cost)) = costs.max_by_key(|&(risk, _)| risk) else {
        return Ok(None);
    };
    let is_sampled = case.number <= FIRST_CASES || case.number.is_power_of_two();
    let is_small = || case.fields.iter().map(Value::weight).sum::<usize>() < SMALL_CASE;
    let has_negatives = (is_sampled || is_small()) && case.fields.iter().any(holds_negative);
    if !(has_negatives || risk == Risk::Possibly && is_sampled) {
        return Ok(None);
    }
    let warning = match probe(rules)? {
        Probe::Met(error) => {
            let message = "this search ended before it met a negative cost, so its answer may be too high";
            let warning = Diagnostic::new(Code::NegativeCost, message);
            let warning =
                error.places().iter().fold(warning, |warning, label| warning.at(&label.span, "this can be negative"));
            error.notes().iter().fold(warning, |warning, note| warning.with_note(note.clone()))
        }
        Probe::Unfinished if has_negatives => {
            let message = "this search ended early, and the input has negative numbers that could make a cost negative";
            Diagnostic::new(Code::NegativeCost, message).at(&cost.span, "this may be negative")
        }
        Probe::Unfinished | Probe::NoneReachable => return Ok(None),
    };
    let help = "`find shortest using bellman` allows for negative costs; if there can be none, say so with `max(E, 0)`";
    Ok(Some(warning.at(&rules.find.span, "this takes the first goal for the nearest").with_help(help)))
}

/// Tries the moves of the states before the goals, breadth first.
fn probe(rules: &Rules) -> Result<Probe> {
    let mut waiting = VecDeque::from(rules.starts()?.states);
    let (mut seen, mut moves, mut tried) = (waiting.iter().cloned().collect::<HashSet<_>>(), Vec::new(), 0);
    while let Some(state) = waiting.pop_front() {
        let is_goal = query_value(rules, StateQuery::Goal, &state);
        match is_goal.and_then(|is_goal| if is_goal == 0 { rules.moves(&state, &mut moves, &mut ()) } else { Ok(()) }) {
            Err(limit) if limit.is_limit() => return Err(limit),
            Err(error) if error.kind() == Code::BadCost => return Ok(Probe::Met(error)),
            _ => tried += 1 + moves.len(),
        }
        if tried > MAX_MOVES {
            return Ok(Probe::Unfinished);
        }
        waiting.extend(moves.drain(..).map(|taken| taken.to).filter(|to| seen.insert(to.clone())));
    }
    Ok(Probe::NoneReachable)
}

/// For a list, that of its items.
fn risk(expr: &Expr, program: &Program, depth: usize) -> Risk {
    let Some(depth) = depth.checked_sub(1) else { return Risk::Possibly };
    let of = |part: &Expr| risk(part, program, depth);
    match &expr.kind {
        ExprKind::Literal(value) if holds_negative(value) => Risk::Possibly,
        ExprKind::Literal(_) | ExprKind::Extent(..) => Risk::Never,
        ExprKind::Negate(_) | ExprKind::Arithmetic(Operator::Subtract, ..) => Risk::Possibly,
        ExprKind::Arithmetic(Operator::Multiply, a, b) if a.span.text() == b.span.text() => Risk::Never,
        ExprKind::Arithmetic(Operator::Power, _, exponent) if is_even(exponent) => Risk::Never,
        ExprKind::Arithmetic(Operator::Remainder, _, divisor) => of(divisor),
        ExprKind::Arithmetic(_, a, b) | ExprKind::If { then: a, otherwise: b, .. } => of(a).max(of(b)),
        ExprKind::Constant(id) => of(&program.constants[id.0].value),
        ExprKind::Call(id, arguments) => match of(&program.functions[id.0].body) {
            Risk::Never => Risk::Never,
            own => arguments.iter().map(of).fold(own, Risk::max),
        },
        ExprKind::Convert(part) | ExprKind::Index(part, _) | ExprKind::Comprehension { item: part, .. } => of(part),
        ExprKind::Table { value, .. } => of(value),
        ExprKind::Builtin(Builtin::Int, arguments) if arguments[0].ty.has_ordinals() => Risk::Never,
        ExprKind::Builtin(
            Builtin::Abs
            | Builtin::Len
            | Builtin::Count
            | Builtin::Manhattan
            | Builtin::Sqrt
            | Builtin::Digit
            | Builtin::Popcount,
            _,
        ) => Risk::Never,
        ExprKind::Builtin(Builtin::Max, arguments) => arguments.iter().map(of).min().unwrap_or(Risk::Never),
        ExprKind::Builtin(_, parts) | ExprKind::List(parts) => parts.iter().map(of).max().unwrap_or(Risk::Never),
        _ => Risk::IfInputIs,
    }
}

fn is_even(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(Value::Int(number)) if number % 2 == 0)
}

fn holds_negative(value: &Value) -> bool {
    match value {
        Value::Int(number) => *number < 0,
        Value::Real(real) => real.get() < 0.0,
        Value::List(List::Flat(flat)) => flat.numbers().iter().any(|&number| number < 0),
        Value::List(list) => list.is_written_out() && list.iter().any(|item| holds_negative(&item)),
        Value::Grid(grid) => !matches!(grid.tiles(), Tiles::Bytes(_)) && grid.iter().any(|tile| holds_negative(&tile)),
        _ => false,
    }
}
