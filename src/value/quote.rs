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
            enclose(["{ ", ", ", " }"], values.len(), text, &|place, text| {
                let (name, ty) = &fields[place];
                *text += &format!("{name}: ");
                quote(&values.item(place), ty, text);
            })
        }
        (Value::List(List::Range { first, len }), _) if *len > 1 => {
            *text += &format!("{first}..={}", first.wrapping_add((len - 1) as i64));
        }
        (Value::List(list), _) => sequence(list.len(), &|place| list.item(place), item, text),
        (Value::Grid(grid), _) => {
            let [layers, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
            enclose(["[", ", ", "]"], layers * rows, text, &|line, text| {
                sequence(cols, &|col| grid.tile(line * cols + col), item, text);
            });
        }
        (Value::Table(table), _) => enclose(["{", ", ", "}"], table.keys().len(), text, &|place, text| {
            let key = table.keys().item(place);
            let list = table.get(&key);
            quote(&key, key_type, text);
            *text += ": ";
            sequence(list.len(), &|place| list.item(place), item, text);
        }),
    }
}

fn sequence(len: usize, item: &dyn Fn(usize) -> Value, ty: &Type, text: &mut String) {
    // No more than these are shown.
    if len > 0 && (0..len.min(WIDTH + 1)).all(|place| matches!(item(place), Value::Char(_))) {
        enclose(["\"", "", "\""], len, text, &|place, text| text.extend(item(place).char().escape_debug()));
    } else {
        enclose(["[", ", ", "]"], len, text, &|place, text| quote(&item(place), ty, text));
    }
}

fn enclose([open, separator, close]: [&str; 3], len: usize, text: &mut String, write: &dyn Fn(usize, &mut String)) {
    *text += open;
    for place in 0..len {
        if place > 0 {
            *text += separator;
        }
        if text.len() > WIDTH {
            *text += "...";
            break;
        }
        write(place, text);
    }
    *text += close;
}
