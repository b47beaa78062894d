//! The product against brute forces that share no code with it. The engines share their searches, and the steps that
//! the checker makes of hooks and rules, so they could all be wrong together.

mod graph;
mod hooks;
mod objectives;
mod rules;
mod walker;

fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
