//! The objects of `--json`. Their fields are part of the command's contract.

use serde::{Serialize, Serializer};

use super::diagnostic::severity;
use crate::diagnostic::Diagnostic;
use crate::job::Labels;
use crate::run::{Outcome, Stats};
use crate::value::{Dims, Grid, Type, Value};

pub fn diagnostic(diagnostic: &Diagnostic) -> impl Serialize {
    #[derive(Serialize)]
    struct Object<'a> {
        severity: &'a str,
        code: &'a str,
        message: &'a str,
        help: Option<&'a str>,
        notes: &'a [String],
        file: Option<&'a str>,
        line: Option<usize>,
        column: Option<usize>,
    }
    Object {
        severity: severity(diagnostic),
        code: diagnostic.code(),
        message: diagnostic.message(),
        help: diagnostic.advice(),
        notes: diagnostic.notes(),
        file: diagnostic.file(),
        line: diagnostic.line(),
        column: diagnostic.column(),
    }
}

/// `memory` is the peak of the process so far, in bytes.
pub fn outcome(outcome: &Outcome, memory: usize) -> impl Serialize {
    #[derive(Serialize)]
    struct Object<'a> {
        case: usize,
        text: &'a str,
        answer: Option<Typed<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<Strings<'a>>,
        stats: Option<Figures>,
    }
    Object {
        case: outcome.case,
        text: &outcome.text,
        answer: outcome.answer.as_ref().map(|(value, ty)| Typed(value.clone(), ty)),
        path: outcome.path.as_ref().map(Strings),
        stats: outcome.stats.as_ref().map(|stats| Figures::new(stats, memory)),
    }
}

/// One field of the input, as it was read.
pub fn field<'a>(case: usize, field: &'a str, value: &Value, ty: &'a Type) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Object<'a> {
        case: usize,
        field: &'a str,
        value: Typed<'a>,
    }
    Object { case, field, value: Typed(value.clone(), ty) }
}

#[derive(Serialize)]
struct Figures {
    strategy: &'static str,
    space: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    technique: Option<String>,
    bits: Option<u32>,
    states: u64,
    moves: u64,
    seconds: f64,
    memory: usize,
}

impl Figures {
    fn new(stats: &Stats, memory: usize) -> Self {
        let Stats { strategy, space, bits, states, moves, time, .. } = *stats;
        let (strategy, space, seconds) = (strategy.word(), space.to_string(), time.as_secs_f64());
        Self { strategy, space, technique: stats.technique.clone(), bits, states, moves, seconds, memory }
    }
}

struct Strings<'a>(&'a Labels);

impl Serialize for Strings<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.strings())
    }
}

/// A value is written straight from its compact form, since a tree of JSON values would be many times its size.
struct Typed<'a>(Value, &'a Type);

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (&self.0, self.1) {
            (Value::Int(n), _) => n.serialize(out),
            (Value::Real(real), _) => real.get().serialize(out),
            (Value::Bool(b), _) => b.serialize(out),
            (Value::Char(c), _) => c.serialize(out),
            (Value::Cell(cell), _) => cell.parts()[usize::from(cell.dims == Dims::Two)..].serialize(out),
            (Value::List(values), Type::Record(fields)) => {
                out.collect_map(fields.iter().zip(values.iter()).map(|((name, ty), value)| (&**name, Typed(value, ty))))
            }
            (Value::List(list), ty) => sequence(list.iter(), ty.item().unwrap_or(&Type::Unknown), out),
            (Value::Grid(grid), Type::Grid(Dims::Two, tile)) => Layer { grid, tile, layer: 0 }.serialize(out),
            (Value::Grid(grid), Type::Grid(Dims::Three, tile)) => {
                out.collect_seq((0..grid.shape().layers as usize).map(|layer| Layer { grid, tile, layer }))
            }
            (Value::Table(table), Type::Table(key_type, item)) => {
                let list_type = Type::List(item.clone());
                let entries = table.iter().map(|(key, list)| (key, Value::List(list)));
                out.collect_seq(entries.map(|(key, list)| (Typed(key, key_type), Typed(list, &list_type))))
            }
            (value, ty) => unreachable!("the checker gave {value:?} the type {ty}"),
        }
    }
}

/// Chars make a string, and anything else an array.
fn sequence<S: Serializer>(items: impl Iterator<Item = Value>, ty: &Type, out: S) -> Result<S::Ok, S::Error> {
    match ty {
        Type::Char => items.map(|item| item.char()).collect::<String>().serialize(out),
        _ => out.collect_seq(items.map(|item| Typed(item, ty))),
    }
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    grid: &'a Grid,
    tile: &'a Type,
    layer: usize,
}

impl Serialize for Layer<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((0..self.grid.shape().rows as usize).map(|row| Row(*self, row)))
    }
}

struct Row<'a>(Layer<'a>, usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(Layer { grid, tile, layer }, row) = *self;
        let [_, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
        let first = (layer * rows + row) * cols;
        sequence((first..first + cols).map(|index| grid.tile(index)), tile, out)
    }
}
