//! What a search asks about one state, answered by the reference evaluator.

use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::Expr;
use crate::search::StateQuery;

/// The expression behind a query, if the search has one.
fn query_expr<'a>(rules: &Rules<'a>, query: StateQuery) -> Option<&'a Expr> {
    match query {
        StateQuery::Goal => rules.goal().map(|goal| &goal.test),
        StateQuery::Estimate => rules.estimate(),
        StateQuery::Deadline => rules.find.within.as_ref(),
    }
}

pub fn query_value(rules: &Rules, query: StateQuery, state: &State) -> Result<i64> {
    let Some(expr) = query_expr(rules, query) else { return Ok(0) };
    Ok(rules.at(expr, state, &[])?.ordinal().expect("a query is an int or a bool"))
}
