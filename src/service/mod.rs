//! The one layer that the front ends use: loading, running, inspection, rendering and editor services. Nothing in it
//! needs a terminal, and it reads files only through the `Loader` that it is handed.
//!
//! It is private to the crate. What is promised to Rust users is the part of it that `api` wraps.

pub mod disk;
pub mod editor;
pub mod explain;
pub mod library;
mod load;

pub use load::{check, load};

pub use crate::program::{Example, Field, Input, Program};
pub use crate::run::{Engine, Event, Feed, Options, Outcome, inspect, read_cases, run};
pub use crate::syntax::{Loaded, Loader};
pub(crate) use crate::{render, stress};
