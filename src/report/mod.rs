//! Diagnostics, results and their figures as text. Nothing here prints.
//!
//! Text for people always carries its colours, and whoever writes it strips them where they are not wanted.

pub mod diagnostic;
pub mod difference;
pub mod fields;
pub mod json;
pub mod stats;
pub mod style;
