//! All that a lowering has read of its case. A later case that gives the same values has the same rules, as when only
//! the start differs, so it runs on the same code.

use std::sync::Arc;

use foldhash::HashMap;

use crate::eval::{Frame, Rules};
use crate::program::Expr;
use crate::value::{Grid, Value};

/// Values of more weight than this would take about as long to compare as the rules do to lower.
const MAX_WEIGHT: usize = 1 << 14;

#[derive(Default)]
pub struct CaseReads {
    /// Each expression once. `places` finds one by the address of the original, while the rules are lowered.
    exprs: Vec<Expr>,
    places: HashMap<usize, usize>,
    /// The index of an expression, the locals that it was given, and its value.
    evaluations: Vec<(usize, Frame, Value)>,
    board: Option<Arc<Grid>>,
    weight: usize,
}

impl CaseReads {
    /// `None` if there is now too much to compare.
    pub(super) fn with_evaluation(mut self, expr: &Expr, frame: Frame, value: &Value) -> Option<Self> {
        let count = self.exprs.len();
        let place = *self.places.entry(std::ptr::from_ref(expr).addr()).or_insert(count);
        self.exprs.extend((place == count).then(|| expr.clone()));
        if place == count || !expr.reads.locals.is_empty() {
            self.weight += value.weight();
            self.evaluations.push((place, frame, value.clone()));
        }
        (self.weight <= MAX_WEIGHT).then_some(self)
    }

    /// Likewise.
    pub(super) fn with_board(self, board: &Arc<Grid>) -> Option<Self> {
        (board.weight() <= MAX_WEIGHT).then(|| Self { board: Some(Arc::clone(board)), ..self })
    }

    /// They are repeated in order, so none is evaluated that lowering these rules would not evaluate.
    pub fn are_same_for(&self, rules: &Rules) -> bool {
        let is_same = |(place, frame, value): &(usize, Frame, Value)| {
            rules.scope.eval(&self.exprs[*place], &mut frame.clone()).is_ok_and(|now| now == *value)
        };
        self.board.as_ref().is_none_or(|board| rules.scope.board().is_ok_and(|now| now == *board))
            && self.evaluations.iter().all(is_same)
    }
}
