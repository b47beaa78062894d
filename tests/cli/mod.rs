//! The commands, their flags and their streams.

mod check;
mod fmt;
mod help;
mod json;
mod new;
mod run;
mod searching;
mod streams;
mod stress;
mod test;

const COW: &str = "\
input repeat { n, k: 0..=100 }
state x: 0..=100 = n
moves x - 1, x + 1, 2 * x
goal x == k
find shortest
example \"5 17\" => \"4\"
example \"3 3  9 7\" => \"0\\n2\"
";
