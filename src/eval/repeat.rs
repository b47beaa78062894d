//! The loops of `while`, `slide` and `settle`.

use std::ops::ControlFlow::{Break, Continue};

use super::block::{Exit, Flow, Runner};
use super::{Cancellation, Cause, Frame};
use crate::diagnostic::{Result, Span};
use crate::program::{Root, Step, Until};
use crate::value::Value;

/// A limit that is reached in a loop is laid to that loop once it has gone this many rounds.
const LONG_LOOP: u64 = 1_000;

impl<'a> Runner<'_, 'a> {
    pub(super) fn repeat(
        &self,
        until: &Until,
        body: &'a [Step],
        watched: &[Root],
        span: &'a Span,
        frame: &mut Frame,
    ) -> Result<Flow<'a>> {
        let values = |frame: &Frame| watched.iter().map(|&root| frame.root(root).clone()).collect::<Vec<_>>();
        // Brent's cycle detection: the values are remembered at each power of two.
        let (mut remembered, mut rounds) = (values(frame), 0u64);
        let mut run = || loop {
            if watched.is_empty() && !matches!(until, Until::Unchanged) {
                self.scope.pace.charge(1)?;
                rounds += 1;
                match self.round(until, body, frame)? {
                    Some(end) => return Ok(end),
                    None => continue,
                }
            }
            let before = values(frame);
            self.scope.pace.charge(1 + before.iter().map(Value::weight).sum::<usize>())?;
            if let Some(end) = self.round(until, body, frame)? {
                return Ok(end);
            }
            rounds += 1;
            let after = values(frame);
            if matches!(until, Until::Unchanged) && after == before {
                return Ok(Continue(()));
            }
            if after == remembered {
                return Ok(Break(Exit::Cancelled(Cancellation { cause: Cause::Circle, span })));
            }
            if rounds.is_power_of_two() {
                remembered = after;
            }
        };
        let ended: Result<Flow<'a>> = run();
        ended.map_err(|error| match error.is_limit() && error.places().is_empty() && rounds >= LONG_LOOP {
            true => {
                error.at(span, "this loop had not ended").with_help("see that each round brings it nearer to its end")
            }
            false => error,
        })
    }

    /// Runs one round, and gives how the loop ends if it does.
    #[inline]
    fn round(&self, until: &Until, body: &'a [Step], frame: &mut Frame) -> Result<Option<Flow<'a>>> {
        if let Until::False(condition) = until
            && !self.scope.holds(condition, frame)?
        {
            return Ok(Some(Continue(())));
        }
        if !matches!(until, Until::Refused) {
            return Ok(self.run(body, frame)?.break_value().map(Break));
        }
        let before = frame.clone();
        Ok(self.run(body, frame)?.is_break().then(|| {
            *frame = before;
            Continue(())
        }))
    }
}
