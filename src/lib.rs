//! A declarative language for grid and state-space puzzles.

mod budget;

mod builtins;

mod compile;

mod check;

mod diagnostic;

mod eval;

mod input;

mod program;

mod run;

mod search;

mod syntax;

mod text;

mod value;

mod vocabulary;
