//! Values as a message quotes them: on one line, much as they are written in a puzzle, and cropped.

use super::{List, Type, Value};

/// The length in bytes after which no further item is begun.
const WIDTH: usize = 60;

/// Without its type, a record is shown as the list of its fields.
pub fn quoted(value: &Value) -> String {
    quoted_as(value, &Type::Unknown)
}

pub fn quoted_as(value: &Value, ty: &Type) -> String {
    let mut text = String::new();
    quote(value, ty, &mut text);
    text
}

fn quote(value: &Value, ty: &Type, text: &mut String) {
    let (key_type, item) = match ty {
        Type::List(item) | Type::Set(item) | Type::Grid(_, item) => (&Type::Unknown, &**item),
        Type::Table(key, item) => (&**key, &**item),
        _ => (&Type::Unknown, &Type::Unknown),
    };
    match (value, ty) {
        (Value::Int(n), _) => *text += &n.to_string(),
        (Value::Real(real), _) => *text += &format!("{:?}", real.get()),
        (Value::Bool(b), _) => *text += &b.to_string(),
        (Value::Char(c), _) => *text += &format!("{c:?}"),
        (Value::Cell(cell), _) => *text += &cell.to_string(),
        (Value::List(values), Type::Record(fields)) => {
            enclose(["{ ", ", ", " }"], values.iter().zip(fields.iter()), text, |(value, (name, ty)), text| {
                *text += &format!("{name}: ");
                quote(&value, ty, text);
            });
        }
        (Value::List(List::Range { first, len }), _) if *len > 1 => {
            *text += &format!("{first}..={}", first.wrapping_add((len - 1) as i64));
        }
        (Value::List(list), _) => sequence(list.iter(), item, text),
        (Value::Grid(grid), _) => {
            let [layers, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
            enclose(["[", ", ", "]"], 0..layers * rows, text, |line, text| {
                sequence((0..cols).map(|col| grid.tile(line * cols + col)), item, text);
            });
        }
        (Value::Table(table), _) => enclose(["{", ", ", "}"], table.iter(), text, |(key, list), text| {
            quote(&key, key_type, text);
            *text += ": ";
            sequence(list.iter(), item, text);
        }),
    }
}

fn sequence(items: impl Iterator<Item = Value> + Clone, ty: &Type, text: &mut String) {
    // No more than these are shown.
    let mut first_items = items.clone().take(WIDTH + 1).peekable();
    if first_items.peek().is_some() && first_items.all(|item| matches!(item, Value::Char(_))) {
        enclose(["\"", "", "\""], items, text, |item, text| text.extend(item.char().escape_debug()));
    } else {
        enclose(["[", ", ", "]"], items, text, |item, text| quote(&item, ty, text));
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
