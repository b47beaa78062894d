//! A declarative language for grid and state-space puzzles.

mod budget;

mod builtins;

mod diagnostic;

mod program;

mod syntax;

mod value;

mod vocabulary;
