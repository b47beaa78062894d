//! Writes the leaves out. A statement, a step and an item in a bracket that ends its line each have a fixed
//! indentation. A line that only continues one of those stays as far to the right of it as the author put it.

use super::leaf::{Leaf, spacing};
use crate::syntax::grammar::Rule;

const INDENT: usize = 2;

/// The indentation of a line, as it was written and as it is formatted.
#[derive(Clone, Copy, Default)]
struct Margin {
    old: usize,
    new: usize,
}

/// The file, or what lies in one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Bracketed {
    /// The indentation of its closing bracket.
    outer: usize,
    /// The indentation of its statements, steps or items.
    inner: usize,
    /// Whether it holds items, and they start on the line after the bracket.
    is_hanging: bool,
    /// The line on which the current statement, step or item began.
    item: Margin,
}

struct LineWriter {
    out: String,
    max_len: usize,
    line: Margin,
    scope: Bracketed,
    enclosing: Vec<Bracketed>,
}

/// Gives nothing if the result would be longer than `max_len`.
pub fn lay_out(text: &str, leaves: &[Leaf], max_len: usize) -> Option<String> {
    let (line, scope) = Default::default();
    let mut layout = LineWriter { out: String::new(), max_len, line, scope, enclosing: Vec::new() };
    let mut previous: Option<&Leaf> = None;
    for leaf in leaves {
        let gap = &text[previous.map_or(0, |previous| previous.range.end)..leaf.range.start];
        match (previous, gap.rsplit_once('\n')) {
            (Some(previous), None) => layout.blanks(previous, leaf, gap),
            (_, split) => {
                let (above, margin) = split.unwrap_or(("", gap));
                layout.start_line(previous, leaf, above, margin)?;
            }
        }
        layout.write(leaf, &text[leaf.range.clone()]);
        previous = Some(leaf);
    }
    layout.comments(&text[previous.map_or(0, |last| last.range.end)..], 0)?;
    let end = layout.out.trim_end().len();
    layout.out.replace_range(end.., if end == 0 { "" } else { "\n" });
    (layout.out.len() <= max_len).then_some(layout.out)
}

impl LineWriter {
    fn blanks(&mut self, previous: &Leaf, leaf: &Leaf, written: &str) {
        // The columns of a list of several lines may be lined up.
        let is_column = matches!(previous.rule, Rule::comma | Rule::open_bracket) && previous.parent == Rule::list;
        let is_in_rows = self.scope.is_hanging || self.enclosing.last().is_some_and(|outer| outer.is_hanging);
        match is_column && is_in_rows && !leaf.closes() && written.starts_with(' ') {
            true => self.pad(width(written)),
            false => self.out += spacing(previous, leaf, written),
        }
    }

    fn start_line(&mut self, previous: Option<&Leaf>, leaf: &Leaf, above: &str, margin: &str) -> Option<()> {
        self.scope.is_hanging |= previous.is_some_and(|opener| opener.opens() && !opener.is_of_body());
        let (scope, old) = (self.scope, width(margin));
        let is_item = scope.is_hanging && previous.is_some_and(|it| it.opens() || it.rule == Rule::comma);
        let new = match old.saturating_sub(scope.item.old) {
            _ if leaf.closes() => scope.outer,
            _ if leaf.is_first || is_item || leaf.rule == Rule::semicolon && leaf.is_of_body() => scope.inner,
            _ if leaf.parent == Rule::branch => scope.item.new,
            0 if !scope.is_hanging && !leaf.is_of_body() => scope.item.new + INDENT,
            further => scope.item.new + further,
        };
        self.comments(above, if leaf.closes() { scope.inner } else { new })?;
        self.pad(new);
        self.line = Margin { old, new };
        if is_item || leaf.opens() && leaf.is_of_body() {
            self.scope.item = self.line;
        }
        Some(())
    }

    /// Ends the current line, and writes the empty lines and comments that follow it.
    fn comments(&mut self, gap: &str, indentation: usize) -> Option<()> {
        for line in gap.split('\n') {
            let comment = line.trim();
            let is_trailing = !self.out.is_empty() && !self.out.ends_with('\n');
            if !comment.is_empty() {
                let written = width(&line[..line.len() - line.trim_start().len()]);
                self.pad(if is_trailing { written.max(INDENT) } else { indentation });
            }
            self.out += comment;
            if !self.out.is_empty() {
                self.out.push('\n');
            }
            (self.out.len() <= self.max_len + gap.len()).then_some(())?;
        }
        Some(())
    }

    fn write(&mut self, leaf: &Leaf, text: &str) {
        self.out += text;
        if leaf.is_first {
            self.scope.item = self.line;
        }
        if leaf.opens() {
            let item = if leaf.is_of_body() { self.scope.item } else { self.line };
            let inside = Bracketed { outer: item.new, inner: item.new + INDENT, is_hanging: false, item };
            self.enclosing.push(std::mem::replace(&mut self.scope, inside));
        } else if leaf.closes() {
            self.scope = self.enclosing.pop().expect("the grammar pairs the brackets");
        }
    }

    fn pad(&mut self, blanks: usize) {
        self.out.extend(std::iter::repeat_n(' ', blanks));
    }
}

fn width(blanks: &str) -> usize {
    blanks.chars().map(|c| if c == '\t' { INDENT } else { 1 }).sum()
}
