//! Values as a message quotes them: on one line, much as they are written in a puzzle, and cropped.

use super::{List, Value};

/// The length in bytes after which no further item is begun.
const WIDTH: usize = 60;

pub fn quoted(value: &Value) -> String {
    let mut text = String::new();
    quote(value, &mut text);
    text
}

fn quote(value: &Value, text: &mut String) {
    match value {
        Value::Int(n) => *text += &n.to_string(),
        Value::Bool(b) => *text += &b.to_string(),
        Value::Char(c) => *text += &format!("{c:?}"),
        Value::Cell(cell) => *text += &cell.to_string(),
        Value::List(List::Range { first, len }) if *len > 1 => {
            *text += &format!("{first}..={}", first.wrapping_add((len - 1) as i64));
        }
        Value::List(list) => sequence(list.iter(), text),
        Value::Grid(grid) => {
            let [layers, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
            enclose(["[", ", ", "]"], 0..layers * rows, text, |line, text| {
                sequence((0..cols).map(|col| grid.tile(line * cols + col)), text);
            });
        }
        Value::Table(table) => enclose(["{", ", ", "}"], table.iter(), text, |(key, list), text| {
            quote(&key, text);
            *text += ": ";
            sequence(list.iter(), text);
        }),
    }
}

fn sequence(items: impl Iterator<Item = Value>, text: &mut String) {
    let mut items = items.peekable();
    if let Some(Value::Char(_)) = items.peek() {
        enclose(["\"", "", "\""], items, text, |item, text| text.extend(item.char().escape_debug()));
    } else {
        enclose(["[", ", ", "]"], items, text, |item, text| quote(&item, text));
    }
}

fn enclose<T>(
    [open, separator, close]: [&str; 3],
    items: impl Iterator<Item = T>,
    text: &mut String,
    write: impl Fn(T, &mut String),
) {
    *text += open;
    for (place, item) in items.enumerate() {
        if place > 0 {
            *text += separator;
        }
        if text.len() > WIDTH {
            *text += "...";
            break;
        }
        write(item, text);
    }
    *text += close;
}
