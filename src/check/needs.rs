//! What a search cannot do without: moves, a start, a goal, and for two objectives a state of a certain shape.

use super::checker::Checker;
use super::clauses::Clauses;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Domain, Expr, ExprKind, Find};
use crate::value::Type;
use crate::vocabulary::Objective;

impl Checker<'_> {
    pub fn require_statements(&mut self, find: &Find, clauses: &Clauses, objective_span: &Span) {
        let (outline, objective, has_walker) = (self.outline, find.objective, self.program.has_walker);
        let at = find.span.to(objective_span);
        let mut lack = |keywords: &[&str], what: &str, help: &str| {
            if !outline.may_hide(keywords) {
                let mistake = Diagnostic::new(
                    Code::IncompleteSearch,
                    format!("`find {objective}` needs {what}, and there is none"),
                );
                self.report(mistake.at(&at, format!("this search needs {what}")).with_help(help));
            }
        };
        let has_board = outline.has_board() || has_walker;
        if outline.moves.is_empty() {
            let help = match outline.states.is_empty() && has_board {
                true => "say how the walker moves, as in `moves orthogonal` or `moves knight`",
                false => "say how the state changes, as in `moves x + 1` or `move step { x += 1 }`",
            };
            lack(&["moves", "move"], "a `moves` or `move` line", help);
        }
        let is_placed = outline.start.is_some() || clauses.from.is_some() || objective == Objective::Regions;
        if has_walker && outline.walks && !is_placed {
            let help = "add a line such as `start 'S'` or `start (0, 0)`, or give this search a `from`";
            lack(&["start"], "a start", help);
        }
        if find.uses_goal && objective != Objective::Longest && outline.goal.is_none() && clauses.to.is_none() {
            let help = match (find.findings.on_shortest, has_board) {
                _ if find.findings.remaining.is_some() => "`remaining` is the cost to a goal: add a `goal` line",
                (Some(_), _) => "`on_shortest` is about the paths to a goal: add a `goal` line",
                (_, true) => "add a line such as `goal 'E'`, or give this search a `to`",
                _ => "add a line such as `goal x == 7`, or give this search a `to`",
            };
            lack(&["goal"], "a goal", help);
        }
        let mistake = match objective {
            Objective::Regions if has_walker => self.unfit_for_regions(&at),
            Objective::Regions | Objective::Distances
                if !has_walker && !outline.may_hide(&["state"]) && !self.has_reported(Code::NoBoard) =>
            {
                self.unfit_without_walker(objective, &at)
            }
            _ => None,
        };
        mistake.into_iter().for_each(|mistake| self.report(mistake));
    }

    fn unfit_for_regions(&self, at: &Span) -> Option<Diagnostic> {
        let name = self.outline.states.first()?.name;
        let mistake = Diagnostic::new(Code::BadClause, "`find regions` needs `here` to be the only state")
            .at(at, "this groups cells, not states")
            .at(name, "this is state too")
            .with_help(format!("remove `state {}`, or count what one start reaches with `find count`", name.text()));
        Some(mistake)
    }

    fn unfit_without_walker(&self, objective: Objective, at: &Span) -> Option<Diagnostic> {
        let (on_a_board, on_a_range, help) = if objective == Objective::Regions {
            (
                "`find regions` groups the cells that the walker can link",
                "this groups the values of the range",
                "number the nodes, as in `state node: 0..n = 0`, or count what one start reaches with `find count`",
            )
        } else {
            (
                "`find distances` gives the cost to each cell",
                "this gives a list over the range",
                "write `find max distance` or `find each distance`, or ask for one with `find shortest to ...`",
            )
        };
        let (place, label) = match (&self.outline.states[..], &self.variables[..]) {
            ([], _) => return Some(self.no_board(on_a_board, at)),
            ([only], [variable]) => match &variable.as_ref()?.domain {
                Domain::OneOf(list) if self.is_range(list) => return None,
                _ => (&only.domain.span, "this is not a range"),
            },
            (states, _) => (states[1].name, "this is a second variable"),
        };
        let message = format!("without a walker, `find {objective}` needs one state variable, whose domain is a range");
        let mistake = Diagnostic::new(Code::BadClause, message).at(at, on_a_range).at(place, label).with_help(help);
        Some(mistake)
    }

    fn is_range(&self, list: &Expr) -> bool {
        match list.kind {
            ExprKind::Constant(id) => self.is_range(&self.program.constants[id.0].value),
            ExprKind::Range { .. } => true,
            _ => list.ty == Type::Unknown,
        }
    }
}
