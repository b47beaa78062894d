//! `docs/builtins.md` is made from the prelude and the table of built-ins, whose lines the editor shows too.

use std::fs;

use super::prelude;
use crate::builtins::Builtin;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
/// Ends the part of the page that is written by hand.
const MARK: &str = " -->\n";

/// The last `###` line above a definition of the prelude.
fn heading(entry: &prelude::PreludeEntry) -> &'static str {
    let (above, _) = prelude::text().split_once(&format!("\nlet {} =", entry.usage)).expect("its own line");
    above.lines().rev().find_map(|line| line.strip_prefix("### ")).expect("the prelude starts with a heading")
}

fn tables() -> String {
    let written = prelude::entries().iter().map(|entry| (heading(entry), entry.usage, entry.doc));
    let tabled = Builtin::ALL.iter().map(|builtin| (builtin.group(), builtin.usage(), builtin.doc()));
    let mut rows: Vec<_> = written.chain(tabled).collect();
    rows.sort_by_key(|row| Builtin::ALL.iter().position(|builtin| builtin.group() == row.0));
    let mut text = String::new();
    for group in rows.chunk_by(|a, b| a.0 == b.0) {
        text += &format!("\n## {}\n\n| Built-in | Gives |\n| --- | --- |\n", group[0].0);
        text.extend(group.iter().map(|(_, usage, doc)| format!("| `{}` | {doc} |\n", usage.replace("), ", ")`, `"))));
    }
    text
}

#[test]
fn the_page_of_built_ins_is_current() {
    let page = fs::read_to_string(PAGE).expect("the page");
    let (opening, listed) = page.split_once(MARK).expect("the page has its mark");
    if std::env::var_os("REWRITE").is_some() {
        return fs::write(PAGE, format!("{opening}{MARK}{}", tables())).expect("the page can be written");
    }
    assert!(listed == tables(), "docs/builtins.md is stale: run `REWRITE=1 cargo test manual`");
}
