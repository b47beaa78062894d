//! What an editor asks about a text: its problems, its names and its highlighting. The language server and the
//! playground are both built on it, so it knows no protocol. Places are byte ranges, and nothing here starts a search.

mod analysis;
mod glossary;
mod highlight;
mod names;
mod problems;
mod references;
mod symbols;

pub use analysis::Analysis;
pub use highlight::Class;
pub use problems::Problem;
pub use symbols::{Symbol, SymbolKind};
