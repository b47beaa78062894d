//! What a search asks about one state, answered by the reference evaluator.

use super::CostUnit;
use crate::diagnostic::Result;
use crate::eval::Rules;
use crate::program::Expr;
use crate::search::{CostConversion, StateQuery};
use crate::value::{Type, Value};

/// The expression behind a query, if the search has one.
fn query_expr<'a>(rules: &Rules<'a>, query: StateQuery) -> Option<&'a Expr> {
    match query {
        StateQuery::Goal => rules.goal().map(|goal| &goal.test),
        StateQuery::Estimate => rules.estimate(),
        StateQuery::Deadline => rules.find.within.as_ref(),
    }
}

/// How the value of that expression becomes the answer to the query.
pub fn query_conversion(rules: &Rules, query: StateQuery) -> CostConversion {
    let to_units = match query {
        StateQuery::Goal => false,
        StateQuery::Estimate => CostUnit::of_bound(rules).is_real(),
        StateQuery::Deadline => rules.has_real_costs(),
    };
    let from_real = query_expr(rules, query).is_some_and(|expr| expr.ty == Type::Real);
    CostConversion { from_real, to_units, is_deadline: query == StateQuery::Deadline }
}

pub fn query_value(rules: &Rules, query: StateQuery, state: &[Value]) -> Result<i64> {
    let Some(expr) = query_expr(rules, query) else { return Ok(0) };
    let mut number = [match rules.at(expr, state, &[])? {
        Value::Real(real) => real.get().to_bits() as i64,
        value => value.ordinal().expect("a query is a number or a bool"),
    }];
    rules.scale.convert(query_conversion(rules, query), &mut number);
    Ok(number[0])
}
