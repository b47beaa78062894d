//! Writes a sample as the examples are written. A sample is a run of lexemes, and each place between two of them, such
//! as "between two items of this list", has its own gap. The gaps are learnt by matching an example's lexemes to its
//! text.

use std::{mem, ptr};

use foldhash::HashMap;

use super::sample::Sample;
use crate::format::{Cases, FieldKind, Format, GridFormat, Length};
use crate::program::{Expr, Field, Input};
use crate::value::{Grid, Value};

#[derive(Default)]
pub struct TextLayout {
    gaps: HashMap<Joint, String>,
    /// The text of each `_` in a record, which has no value to write.
    dropped: HashMap<*const Field, String>,
    /// What follows the last lexeme: closing brackets, and the end mark of `until`.
    ending: Option<String>,
}

/// A place between two lexemes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Joint {
    BeforeCount,
    BetweenCases,
    Before(*const Field),
    BetweenItems(*const Format<Expr>),
    /// Between two layers, rows or columns of a grid.
    Along(*const GridFormat<Expr>, usize),
}

struct Lexeme {
    joint: Joint,
    /// The gap if no example shows one.
    usual_gap: &'static str,
    /// Between two items of a list: how deep each is nested, were it written in JSON.
    inner_lists: usize,
    text: Text,
}

enum Text {
    /// It may be spelt in other ways, such as `+4` or `04`.
    Number(String),
    Exact(String),
    Dropped(*const Field),
}

impl TextLayout {
    /// Matches as many lexemes of an example as it can.
    pub fn learn(&mut self, input: &Input, sample: &Sample, text: &str) {
        let is_comment = |line: &&str| input.comments.iter().any(|prefix| line.trim_start().starts_with(prefix));
        let text: String = text.split_inclusive('\n').filter(|line| !is_comment(line)).collect();
        let mut rest = text.as_str();
        for lexeme in Lexemes::of(input, sample) {
            let word_start = rest.len() - rest.trim_start_matches(is_punctuation).len();
            let word = rest[word_start..].split(is_punctuation).next().unwrap_or_default();
            let place = match &lexeme.text {
                Text::Exact(exact) => {
                    let mut starts = (0..=word_start).filter(|&start| rest.is_char_boundary(start));
                    starts.find(|&start| rest[start..].starts_with(exact)).map(|start| start..start + exact.len())
                }
                Text::Number(number) if word.starts_with(number) && word.parse::<f64>().is_err() => {
                    Some(word_start..word_start + number.len())
                }
                Text::Number(_) => word.parse::<f64>().ok().map(|_| word_start..word_start + word.len()),
                Text::Dropped(field) => {
                    self.dropped.entry(*field).or_insert_with(|| word.to_owned());
                    Some(word_start..word_start + word.len())
                }
            };
            let Some(place) = place else { return };
            self.gaps.entry(lexeme.joint).or_insert_with(|| rest[..place.start].to_owned());
            rest = &rest[place.end..];
        }
        let ending = if input.until.is_some() { rest } else { closing(rest) }.trim_end();
        if self.ending.as_ref().is_none_or(|known| input.until.is_some() && known.len() < ending.len()) {
            self.ending = Some(ending.to_owned());
        }
    }

    /// `None` if the brackets do not match, as happens where the examples show no empty list.
    pub fn write(&self, input: &Input, sample: &Sample) -> Option<String> {
        let (mut text, mut open) = (String::new(), 0);
        let write_gap = |text: &mut String, open: &mut isize, gap: &str| {
            *open += gap.matches('[').count() as isize - gap.matches(']').count() as isize;
            text.push_str(gap);
        };
        let ending = self.ending.as_deref().unwrap_or_default();
        for lexeme in Lexemes::of(input, sample) {
            match self.gaps.get(&lexeme.joint) {
                Some(gap) => write_gap(&mut text, &mut open, gap),
                None if lexeme.joint == Joint::BetweenCases => {
                    let first = input.fields.get(input.header).and_then(|first| self.gaps.get(&Joint::Before(first)));
                    let opening = first.and_then(|gap| gap.rsplit('\n').next()).unwrap_or_default().trim_start();
                    write_gap(&mut text, &mut open, &[closing(ending), lexeme.usual_gap, opening].concat());
                }
                None if text.is_empty() => {}
                None if open > 0 && matches!(lexeme.joint, Joint::BetweenItems(_)) => {
                    let inner = lexeme.inner_lists.min(open as usize - 1);
                    text.push_str(&["]".repeat(inner), ",".into(), "[".repeat(inner)].concat());
                }
                None => text.push_str(lexeme.usual_gap),
            }
            text.push_str(match &lexeme.text {
                Text::Number(text) | Text::Exact(text) => text,
                Text::Dropped(field) => self.dropped.get(field).map_or("0", String::as_str),
            });
        }
        write_gap(&mut text, &mut open, ending);
        (open == 0).then(|| text + "\n")
    }
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || ",;[]()\"'".contains(c)
}

/// The punctuation that a text starts with.
fn closing(text: &str) -> &str {
    text[..text.len() - text.trim_start_matches(is_punctuation).len()].trim_end()
}

struct Lexemes {
    lexemes: Vec<Lexeme>,
    /// The joint before the next lexeme, and its usual gap.
    next: (Joint, &'static str),
    inner_lists: usize,
}

impl Lexemes {
    fn of(input: &Input, sample: &Sample) -> Vec<Lexeme> {
        let mut lexemes = Self { lexemes: Vec::new(), next: (Joint::BeforeCount, ""), inner_lists: 0 };
        let (header, fields) = input.fields.split_at(input.header);
        let after = |fields: &[Field]| fields.last().and_then(Field::format).map_or("\n", |last| gap_after(last, "\n"));
        header.first().into_iter().for_each(|first| lexemes.next = (Joint::Before(first), ""));
        lexemes.fields(header, sample.cases[0].iter().cloned(), |_| true);
        if input.cases == Cases::Counted {
            lexemes.next = (Joint::BeforeCount, after(header));
            lexemes.push(Text::Number(sample.cases.len().to_string()));
        }
        for (index, case) in sample.cases.iter().enumerate() {
            lexemes.next = match fields.first() {
                Some(first) if index == 0 => (Joint::Before(first), after(header)),
                _ => (Joint::BetweenCases, after(fields)),
            };
            lexemes.fields(fields, case[input.header..].iter().cloned(), |_| true);
        }
        lexemes.lexemes
    }

    fn push(&mut self, text: Text) {
        let ((joint, usual_gap), inner_lists) = (self.next, mem::take(&mut self.inner_lists));
        self.lexemes.push(Lexeme { joint, usual_gap, inner_lists, text });
    }

    /// `values` has one for each field that `has_value`.
    fn fields(&mut self, fields: &[Field], mut values: impl Iterator<Item = Value>, has_value: fn(&Field) -> bool) {
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                let gap = if field.format().is_some_and(has_own_lines) { "\n" } else { " " };
                self.next = (Joint::Before(field), fields[index - 1].format().map_or(gap, |last| gap_after(last, gap)));
            }
            match (&field.kind, has_value(field).then(|| values.next()).flatten()) {
                (FieldKind::Literal(text), _) => self.push(Text::Exact(text.trim().to_owned())),
                (FieldKind::Value(format), Some(value)) => self.value(format, &value),
                (FieldKind::Value(_), None) => self.push(Text::Dropped(field)),
            }
        }
    }

    fn value(&mut self, format: &Format<Expr>, value: &Value) {
        let joint = Joint::BetweenItems(format);
        match format {
            &Format::Cell { xy, from_one } => {
                let (row, col) = (value.cell().row + i64::from(from_one), value.cell().col + i64::from(from_one));
                self.push(Text::Number(if xy { col } else { row }.to_string()));
                self.next = (joint, " ");
                self.push(Text::Number(if xy { row } else { col }.to_string()));
            }
            Format::List { item, .. } => {
                for (index, value) in value.list().iter().enumerate() {
                    if index > 0 {
                        self.inner_lists = nesting(item);
                        self.next = (joint, gap_after(item, if self.inner_lists > 0 { "\n" } else { " " }));
                    }
                    self.value(item, &value);
                }
            }
            Format::Record(fields) => self.fields(fields, value.list().iter(), Field::is_named),
            Format::Grid(format) => self.grid(format, value.grid()),
            _ => self.push(text_of(value)),
        }
    }

    /// The blanks of a ragged row are tiles, so each such row is one lexeme.
    fn grid(&mut self, format: &GridFormat<Expr>, grid: &Grid) {
        let shape = grid.shape();
        for (at, cell) in shape.cells().enumerate().filter(|(_, cell)| cell.col == 0 || !format.is_ragged) {
            let tile = grid.tile(at);
            let axis = cell.parts().iter().rposition(|&part| part > 0);
            let gaps = ["\n\n", "\n", if matches!(tile, Value::Int(_)) { " " } else { "" }];
            axis.into_iter().for_each(|axis| self.next = (Joint::Along(ptr::from_ref(format), axis), gaps[axis]));
            if format.is_ragged {
                let row: String = (at..at + shape.cols as usize).map(|at| grid.tile(at).char()).collect();
                self.push(Text::Exact(row.trim_end().to_owned()));
            } else {
                self.push(text_of(&tile));
            }
        }
    }
}

fn text_of(value: &Value) -> Text {
    match value {
        Value::Int(number) => Text::Number(number.to_string()),
        Value::Real(real) => Text::Number(real.get().to_string()),
        Value::Char(c) => Text::Exact(c.to_string()),
        string => Text::Exact(string.list().iter().map(|c| c.char()).collect()),
    }
}

fn nesting(format: &Format<Expr>) -> usize {
    match format {
        Format::List { item, .. } => 1 + nesting(item),
        Format::Record(_) | Format::Cell { .. } => 1,
        _ => 0,
    }
}

/// Whether a format usually starts on a new line.
fn has_own_lines(format: &Format<Expr>) -> bool {
    matches!(format, Format::Line | Format::Grid(_) | Format::List { .. })
}

/// The gap that must follow a format, or else `usual`.
fn gap_after(format: &Format<Expr>, usual: &'static str) -> &'static str {
    match format {
        Format::Grid(grid) if grid.size.is_empty() => "\n\n",
        Format::List { length: Length::UntilBlank, .. } => "\n\n",
        _ if has_own_lines(format) => "\n",
        _ => usual,
    }
}
