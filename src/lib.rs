//! A declarative language for grid and state-space puzzles, and the searches that solve them.
//!
//! There are two ways in. [`Puzzle`] loads a puzzle written in the language and runs it:
//!
//! ```
//! use puzzle::{Options, Puzzle, Value};
//!
//! let maze = Puzzle::from_text(
//!     "maze.puzzle",
//!     "input { maze: grid }  start 'S'  goal 'G'  blocked '#'  moves orthogonal  find shortest",
//! )?;
//! let solution = maze.run("S#G\n...".as_bytes(), &Options::new())?;
//! assert_eq!(solution.outcomes()[0].answer(), Some(&Value::Int(4)));
//! # Ok::<(), puzzle::Diagnostics>(())
//! ```
//!
//! [`Search`] runs the same searches on a Rust type that implements [`Space`].
//!
//! Nothing here prints or ends the process. Each mistake, and each limit that is reached, is a [`Diagnostic`]. The work
//! is done on a stack of the library's own, so a deeply nested puzzle cannot overflow the caller's.
//!
//! # Features
//!
//! `jit` and `cli` are on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `jit` | Compiles rules to machine code with Cranelift. Without it the results are the same, and many come more slowly. |
//! | `cli` | The `puzzle` command and its dependencies. A library has no need of it. |
//! | `playground` | What the playground's page calls, in a WebAssembly module. A library has no need of it. |

#![deny(missing_docs)]
#![cfg_attr(
    not(all(feature = "cli", feature = "jit")),
    expect(
        dead_code,
        unused_imports,
        reason = "the stages serve every feature; the default build finds what is truly dead"
    )
)]

mod api;
mod budget;
mod builtins;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod engine;
mod eval;
mod format;
mod host;
mod input;
mod job;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "playground")]
mod playground;
mod program;
mod render;
mod run;
mod search;
mod service;
mod stress;
mod syntax;
mod text;
#[cfg(test)]
mod trials;
mod value;
mod vocabulary;

pub use api::{Diagnostics, Event, Moves, Options, Outcome, Puzzle, Route, Search, Solution, Space, Value};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, command_line};
pub use diagnostic::Diagnostic;
pub use vocabulary::Strategy;
