//! Warnings for a goal that no path can reach: it is blocked, or it asks for a value outside a variable's domain.
//! An input may well have no solution, so each is given only where the puzzle itself is the likely cause.

use super::settled;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Domain, Frame, Scope};
use crate::program::{self, Expr, ExprKind, Find, Place, PlaceList};
use crate::value::{Cell, List, Type, Value, quoted};
use crate::vocabulary::Comparison;

/// How many cells of a goal are tested.
const MAX_CELLS: usize = 1 << 12;

pub(super) fn unreachable_goals(scope: &Scope) -> Vec<Diagnostic> {
    let program = scope.program;
    let is_plain = |find: &&Find| find.puzzle == program.id && find.uses_goal && find.with_params.is_empty();
    let warning = |find: &Find| {
        let goal = find.to.as_ref().or(program.goal.as_ref())?;
        if goal.list.is_some() { blocked(scope, goal) } else { outside_domain(scope, &goal.test, find) }
    };
    program.finds.iter().filter(is_plain).filter_map(warning).collect()
}

fn blocked(scope: &Scope, goal: &Place) -> Option<Diagnostic> {
    let program = scope.program;
    let board = program.board.as_ref().filter(|board| board.value.reads.fields <= scope.case.fields.len())?;
    let grid = scope.borrow_board().ok().filter(|_| !program.terrain.is_empty())?;
    let (PlaceList::Tiles(named) | PlaceList::Cells(named)) =
        goal.list.as_ref().filter(|_| goal.test.reads.locals.is_empty())?;
    let is_of_tiles = matches!(goal.list, Some(PlaceList::Tiles(_)));
    if named.reads.input || board.value.reads.input && !is_of_tiles {
        return None;
    }
    let value = settled(scope, named)?;
    let items: Vec<_> =
        if named.ty.item().is_some() { value.list().iter().take(MAX_CELLS).collect() } else { vec![value] };
    let mut cells: Box<dyn Iterator<Item = Cell>> = match is_of_tiles {
        true => Box::new(grid.cells_of(&items).take(MAX_CELLS)),
        false => Box::new(items.iter().map(Value::cell).filter(|&cell| grid.get(cell).is_some())),
    };
    let blocker = |cell| {
        program.terrain.iter().filter(|line| line.test.reads.fields <= scope.case.fields.len()).find(|line| {
            let holds = scope.eval(&line.test, &mut Frame::new(vec![Value::Cell(cell)], Vec::new()));
            holds.is_ok_and(|holds| holds.bool()) && (!line.test.reads.input || reads_only_tile(&mut line.test.clone()))
        })
    };
    let line = blocker(cells.next()?).filter(|_| cells.all(|cell| blocker(cell).is_some()))?;
    let warning = Diagnostic::new(Code::UnreachableGoal, "the goal is blocked, so no path ends there")
        .at(&goal.span, "the walker never enters this")
        .at(&line.span, "this blocks it")
        .with_help("leave the goal's tile out of `blocked`; to stop beside it, make the goal a condition on `here`");
    Some(warning)
}

/// Whether a condition on the walker depends on the input through nothing but the tile that it stands on.
fn reads_only_tile(expr: &mut Expr) -> bool {
    match &expr.kind {
        _ if !expr.reads.state() => !expr.reads.input,
        ExprKind::Index(grid, cell) if matches!((&grid.kind, &cell.kind), (ExprKind::Board, ExprKind::Variable(_))) => {
            true
        }
        ExprKind::Compare(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) => {
            expr.kind.parts_mut().into_iter().all(reads_only_tile)
        }
        _ => false,
    }
}

/// Looks at each part of a conjunction that compares a variable with a fixed value.
fn outside_domain(scope: &Scope, test: &Expr, find: &Find) -> Option<Diagnostic> {
    let (left, links) = match &test.kind {
        ExprKind::And(left, right) => {
            return outside_domain(scope, left, find).or_else(|| outside_domain(scope, right, find));
        }
        ExprKind::Compare(left, links) => (left, links),
        _ => return None,
    };
    let (variable, comparison, wanted) = match (&left.kind, &links[..]) {
        (&ExprKind::Variable(variable), [(comparison, wanted)]) => (variable, *comparison, wanted),
        (_, [(Comparison::Equal, Expr { kind: ExprKind::Variable(variable), .. })]) => {
            (*variable, Comparison::Equal, &**left)
        }
        _ => return None,
    };
    let variable = &scope.program.variables[variable.0];
    let reads = scope.program.domain_reads(&variable.domain);
    if reads.fields > scope.case.fields.len() || !is_listed(&variable.domain) || wanted.ty != variable.ty {
        return None;
    }
    let (domain, value) = (scope.domain(&variable.domain, None).ok()?, settled(scope, wanted)?);
    let (is_possible, is_off_by_one) = match (&domain, &variable.ty) {
        (&Domain::OneOf(List::Range { first, len }), Type::Int) if len > 0 => {
            let (first, last, value) =
                (i128::from(first), i128::from(first) + len as i128 - 1, i128::from(value.int()));
            let excess = match comparison {
                Comparison::Equal => (value - last).max(first - value),
                Comparison::GreaterOrEqual => value - last,
                Comparison::Greater => value + 1 - last,
                Comparison::LessOrEqual => first - value,
                Comparison::Less => first - value + 1,
                _ => 0,
            };
            (excess <= 0, excess == 1)
        }
        _ => (comparison != Comparison::Equal || domain.contains(&value), false),
    };
    // An `else` shows that the author expects inputs which ask for the impossible.
    let is_expected = (reads.input || wanted.reads.input) && find.otherwise.is_some() && !is_off_by_one;
    (!is_possible && !is_expected).then(|| {
        let name = &variable.name;
        let help = if is_off_by_one { "`a..b` leaves out `b`, and `a..=b` has it: " } else { "" };
        Diagnostic::new(
            Code::UnreachableGoal,
            format!("the goal needs `{name} {comparison} {}`, which its domain rules out", quoted(&value)),
        )
        .at(&test.span, "this never holds")
        .at(&variable.span, format!("`{name}` stays in {domain}"))
        .with_help(format!("{help}widen the domain of `{name}`, since a move that leaves it is cancelled"))
    })
}

/// Whether a domain is a list of values, or lists of such.
fn is_listed(domain: &program::Domain) -> bool {
    match domain {
        program::Domain::OneOf(_) => true,
        program::Domain::List(item, _) | program::Domain::Varying(item, _) | program::Domain::Set(item) => {
            is_listed(item)
        }
        _ => false,
    }
}
