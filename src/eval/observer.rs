//! What can be learnt of each move that is tried: its label, and what became of it.

use super::{Frame, Move, Rules};
use crate::diagnostic::{Result, Span};
use crate::program::{Expr, Head, Loop, Motion, Rule};
use crate::value::{Type, Value, printed};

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
