//! The integration tests: one binary, with a module for each topic.

mod api;
mod benches;
mod brute_force;
mod call;
mod checking;
mod cli;
mod compiled;
mod diagnostics;
mod explain;
mod file_forms;
mod imports;
mod input_forms;
mod language;
mod library;
mod limits;
mod lsp;
mod manual;
mod mistakes;
mod pictures;
mod warnings;
