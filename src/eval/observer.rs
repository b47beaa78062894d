//! What can be learnt of each move that is tried: its label, and what became of it.

use super::{Frame, Move, Rules};
use crate::diagnostic::{Result, Span};
use crate::program::{Expr, Head, Loop, Motion, Rule};
use crate::value::{Cell, Dims, Type, Value, printed};

/// Hears of every move that is tried, in order.
pub trait Observer {
    fn taken(&mut self, _attempt: &Attempt, _taken: &Move) {}
    fn cancelled(&mut self, _attempt: &Attempt, _by: Cancellation) {}

    /// Whether the remaining moves may be left untried.
    fn is_satisfied(&self) -> bool {
        false
    }
}

/// Hears nothing.
impl Observer for () {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    Edge,
    /// A ride or a slide came round to the cell that it left.
    Origin,
    /// A `slide` step, or the rounds of `settle`, came back to an earlier state.
    Circle,
    Terrain,
    Domain,
    If,
    Require,
    /// A `blocked` line that is not terrain.
    Filter,
}

#[derive(Clone, Copy, Debug)]
pub struct Cancellation<'a> {
    pub cause: Cause,
    /// The `blocked` line, the condition or the statement; failing those, the `E` of the `moves` line.
    pub span: &'a Span,
}

/// One binding of a rule's `for`, with one value of one `E`. Each cell of a ride is an attempt, and so is its end.
pub struct Attempt<'a> {
    /// An index into `Program::rules`.
    pub rule: usize,
    pub(super) rules: &'a Rules<'a>,
    /// The `E` of a `moves` line.
    pub(super) target: Option<&'a Expr>,
    /// The state before the move, and the rule's locals.
    pub(super) frame: &'a Frame,
}

impl Attempt<'_> {
    /// That of a cancelled move may fail where no reported path would, as by reading a tile beyond the edge.
    pub fn label(&self) -> Result<String> {
        let Some(label) = &self.written().label else { return self.default_label() };
        let scope = self.rules.scope;
        printed(&scope.eval(label, &mut self.frame.clone())?, &label.ty, scope.budget)
    }

    /// The label that the move has if its rule gives none.
    pub fn default_label(&self) -> Result<String> {
        let rule = self.written();
        let targets = match &rule.head {
            Head::Named(name) if rule.loops.is_empty() => return Ok(name.clone()),
            Head::Named(name) => {
                let values = rule.loops.iter().map(|bound| self.printed(bound)).collect::<Result<Vec<_>>>()?;
                return Ok(format!("{name}({})", values.join(", ")));
            }
            Head::Targets(targets) => targets,
        };
        let cell = |local| Value::cell(self.frame.get(local));
        Ok(match (targets.motion, targets.dir) {
            (Motion::Value, _) => self.target.map_or("", |target| target.span.text()).into(),
            (Motion::Step | Motion::Slide, Some(dir)) => {
                cell(dir).direction_name().map_or_else(|| cell(dir).to_string(), Into::into)
            }
            _ => cell(targets.next).to_string(),
        })
    }

    fn printed(&self, bound: &Loop) -> Result<String> {
        printed(self.frame.get(bound.local), bound.list.ty.item().unwrap_or(&Type::Unknown), self.rules.scope.budget)
    }

    fn written(&self) -> &Rule {
        &self.rules.scope.program.rules[self.rule]
    }
}

/// The move as pictures and games present it.
impl Attempt<'_> {
    /// The label, with each offset as a direction's name or with signs, so that it cannot be taken for a cell:
    /// `wide(left)`, `(+1,-2)`. `None` if that changes nothing, or if the rule gives its own label.
    pub fn readable_label(&self) -> Option<String> {
        let (rule, offset) = (self.written(), self.offset()?);
        match &rule.head {
            _ if rule.label.is_some() => None,
            Head::Targets(targets) => matches!(targets.motion, Motion::Step | Motion::Slide).then(|| spelt(offset)),
            Head::Named(name) => {
                let value = |bound| self.bound_offset(bound).map(spelt).or_else(|| self.printed(bound).ok());
                let values: Vec<_> = rule.loops.iter().map(value).collect::<Option<_>>()?;
                Some(format!("{name}({})", values.join(", ")))
            }
        }
    }

    /// The offset of a `moves` line, or else the first one that the rule's `for` binds.
    pub fn offset(&self) -> Option<Cell> {
        let rule = self.written();
        match &rule.head {
            Head::Targets(targets) => targets.dir.map(|dir| self.frame.get(dir).cell()),
            Head::Named(_) => rule.loops.iter().find_map(|bound| self.bound_offset(bound)),
        }
    }

    /// The cell that the walker is sent to, or else the first cell that the rule's `for` binds and that is no offset.
    pub fn aim(&self) -> Option<Cell> {
        let rule = self.written();
        match &rule.head {
            Head::Targets(targets) => as_cell(self.frame.get(targets.next)),
            Head::Named(_) => {
                let mut cells = rule.loops.iter().filter(|bound| self.bound_offset(bound).is_none());
                cells.find_map(|bound| as_cell(self.frame.get(bound.local)))
            }
        }
    }

    /// Cells and offsets have one type. A list holds offsets if one of them is negative, or if it names the direction.
    fn bound_offset(&self, bound: &Loop) -> Option<Cell> {
        /// A longer list is taken for cells of the board.
        const MAX_OFFSETS: usize = 64;
        let cell = as_cell(self.frame.get(bound.local))?;
        let is_negative = |cell: Cell| cell.parts().iter().any(|&part| part < 0);
        let is_named = || cell.direction_name().is_some_and(|name| bound.list.span.text().contains(name));
        let has_negative = || {
            let Ok(Value::List(list)) = self.rules.scope.eval(&bound.list, &mut self.frame.clone()) else {
                return false;
            };
            list.len() <= MAX_OFFSETS && list.iter().filter_map(|item| as_cell(&item)).any(is_negative)
        };
        (is_negative(cell) || is_named() || has_negative()).then_some(cell)
    }
}

fn as_cell(value: &Value) -> Option<Cell> {
    if let Value::Cell(cell) = value { Some(*cell) } else { None }
}

fn spelt(offset: Cell) -> String {
    let signed = |part: &i64| if *part == 0 { "0".to_owned() } else { format!("{part:+}") };
    let parts = offset.parts();
    let parts = parts[usize::from(offset.dims == Dims::Two)..].iter().map(signed);
    offset.direction_name().map_or_else(|| format!("({})", parts.collect::<Vec<_>>().join(",")), Into::into)
}
