//! The meanings of the built-ins on whole lists.

use super::fold::nothing;
use super::{Invocation, numbers};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{Flat, List, ListBuilder, Pace, Type, Value, check_weight, printed, sort};

pub(super) fn last(call: Invocation) -> Result<Value> {
    call[0].list().iter().next_back().ok_or_else(|| nothing("last"))
}

pub(super) fn reverse(call: Invocation) -> Result<Value> {
    List::bounded(call[0].list().iter().rev(), call.budget).map(Value::List)
}

pub(super) fn sorted(call: Invocation) -> Result<Value> {
    sorted_list(call[0].list(), false, call.budget).map(Value::List)
}

/// The list as a set: in rising order, without repeats.
pub fn sorted_set(list: &List, budget: &Budget) -> Result<List> {
    sorted_list(list, true, budget)
}

fn sorted_list(list: &List, drops_repeats: bool, budget: &Budget) -> Result<List> {
    fn in_order<T: Ord>(
        items: impl ExactSizeIterator<Item = T>,
        drops_repeats: bool,
        budget: &Budget,
    ) -> Result<Vec<T>> {
        let mut sorted = Vec::new();
        budget.grow(&mut sorted, items.len())?;
        sorted.extend(items);
        sort(&mut sorted, budget)?;
        if drops_repeats {
            sorted.dedup();
        }
        Ok(sorted)
    }
    check_weight(list.len())?;
    let List::Flat(flat) = list else { return Ok(in_order(list.iter(), drops_repeats, budget)?.into()) };
    let numbers = match flat.layout().stride() {
        1 => in_order(flat.numbers().iter().copied(), drops_repeats, budget)?,
        stride => in_order(flat.numbers().chunks_exact(stride), drops_repeats, budget)?.concat(),
    };
    Ok(List::Flat(Flat::new(flat.layout(), numbers)))
}

pub(super) fn distinct(call: Invocation) -> Result<Value> {
    if !call[0].list().is_written_out() {
        return Ok(call[0].clone());
    }
    let pace = Pace::new(call.budget);
    let mut seen = foldhash::HashSet::default();
    let mut firsts = ListBuilder::new(call.budget);
    for item in call[0].list().iter() {
        pace.charge(item.weight())?;
        call.budget.grow_table::<Value>(seen.len(), seen.capacity())?;
        if seen.insert(item.clone()) {
            firsts.push(item)?;
        }
    }
    Ok(Value::List(firsts.finish()))
}

pub(super) fn position(call: Invocation) -> Result<Value> {
    let list = call[0].list();
    numbers::from_count(list.position(&call[1]).unwrap_or(list.len()))
}

pub(super) fn chunks(call: Invocation) -> Result<Value> {
    let (list, size) = (call[0].list(), call[1].int());
    let Some(size) = usize::try_from(size).ok().filter(|&size| size > 0) else {
        return Err(Diagnostic::new(Code::BadValue, format!("a list cannot be cut into chunks of {size} items"))
            .with_help("the size of a chunk must be at least 1"));
    };
    check_weight(list.len())?;
    let mut items = list.iter();
    let mut chunks = ListBuilder::new(call.budget);
    while items.len() > 0 {
        chunks.push(Value::List(List::bounded(items.by_ref().take(size), call.budget)?))?;
    }
    Ok(Value::List(chunks.finish()))
}

pub(super) fn split(call: Invocation) -> Result<Value> {
    let is_separator = |item: &Value| match &call[1] {
        Value::List(chars) => chars.position(item).is_some(),
        one => one == item,
    };
    let pace = Pace::new(call.budget);
    let work = if let Value::List(chars) = &call[1] { chars.look_up_work() } else { 1 };
    let (mut pieces, mut piece) = (ListBuilder::new(call.budget), Vec::new());
    for item in call[0].list().iter().map(Some).chain([None]) {
        pace.charge(work)?;
        match item.filter(|item| !is_separator(item)) {
            Some(item) => call.budget.grow(&mut piece, 1).map(|()| piece.push(item))?,
            None if piece.is_empty() => {}
            None => pieces.push(Value::List(List::bounded(piece.drain(..), call.budget)?))?,
        }
    }
    Ok(Value::List(pieces.finish()))
}

/// The separator is a char or a string.
pub(super) fn join(call: Invocation, separator: &Value) -> Result<Value> {
    let (list, item_type) = (call[0].list(), call.types[0].item().unwrap_or(&Type::Unknown));
    check_weight(list.len())?;
    let pace = Pace::new(call.budget);
    let mut text = ListBuilder::new(call.budget);
    for (place, item) in list.iter().enumerate() {
        pace.charge(1)?;
        match separator {
            _ if place == 0 => {}
            Value::List(chars) => text.append(chars)?,
            one => text.push_copy(one)?,
        }
        match &item {
            Value::List(chars) if item_type.item() == Some(&Type::Char) => text.append(chars)?,
            _ => text.push_text(&printed(&item, item_type, call.budget)?)?,
        }
    }
    Ok(Value::List(text.finish()))
}
