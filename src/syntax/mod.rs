//! The text of a puzzle to a tree with spans. It knows nothing of types, and opens no file itself.

pub mod tree;
