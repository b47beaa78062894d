//! What the code of a diagnostic means. The text is the manual's own page, `docs/errors.md`.

use crate::diagnostic::Code;
use crate::text::embedded;

/// What follows a code's heading. It is Markdown, and its first line is a summary.
pub fn section(code: Code) -> &'static str {
    let page = embedded!("../../docs/errors.md");
    let (_, rest) = page.split_once(&format!("\n### {}\n", code.name())).expect("the page explains every code");
    rest.split("\n##").next().unwrap_or(rest).trim()
}
