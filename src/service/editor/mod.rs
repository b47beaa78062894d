//! What an editor asks about a text: its problems, its names, its highlighting and its formatting. The language server
//! and the playground are both built on it, so it knows no protocol. Places are byte ranges, and it starts no search.

mod analysis;
mod formatting;
mod glossary;
mod highlight;
mod names;
mod problems;
mod references;
mod symbols;

pub use analysis::Analysis;
pub use formatting::format;
pub use highlight::Class;
pub use problems::Problem;
pub use symbols::{Symbol, SymbolKind};
