//! The integration tests: one binary, with a module for each topic.

mod api;

mod benches;

mod call;

mod cli;

mod diagnostics;

mod file_forms;

mod language;

mod limits;

mod lsp;
