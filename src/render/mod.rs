//! Diagnostics, results, their figures and their pictures as text. Nothing here prints.
//!
//! Text for people always carries its colours, and whoever writes it strips them where they are not wanted.

pub mod collection;
pub mod columns;
pub mod comparison;
pub mod diagnostic;
pub mod difference;
pub mod fields;
pub mod json;
pub mod picture;
pub mod play;
pub mod replay;
pub mod stats;
pub mod style;
pub mod why;
