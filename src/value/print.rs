//! Values as the text that `print` writes.

use std::fmt::{self, Write};

use super::{Cell, Dims, Grid, List, Pace, Shape, Type, Value, check_weight};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted};

/// The longest text of one value, in bytes.
const MAX_TEXT: usize = 1 << 28;
/// How many chars of a string are written between two tests of the room.
const CHARS_A_PART: usize = 16;

/// What follows the colon in `{E:>8.2}`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Padding {
    /// The least number of characters.
    pub width: usize,
    /// Whether the blanks come first.
    pub aligns_right: bool,
    /// Exactly how many each real has.
    pub decimals: Option<usize>,
}

pub fn printed(value: &Value, ty: &Type, budget: &Budget) -> Result<String> {
    padded(value, ty, Padding::default(), budget)
}

pub fn padded(value: &Value, ty: &Type, padding: Padding, budget: &Budget) -> Result<String> {
    let Padding { width, aligns_right, decimals } = padding;
    let mut printer = Printer { text: String::new(), decimals, budget, pace: Pace::new(budget) };
    printer.value(value, ty)?;
    let text = printer.text;
    Ok(match (width, aligns_right) {
        (0, _) => text,
        (_, true) => format!("{text:>width$}"),
        (_, false) => format!("{text:<width$}"),
    })
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dims {
            Dims::Two => write!(f, "({},{})", self.row, self.col),
            Dims::Three => write!(f, "({},{},{})", self.layer, self.row, self.col),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dims == Dims::Three {
            write!(f, "{} of ", counted(self.layers as usize, "layer"))?;
        }
        write!(f, "{} and {}", counted(self.rows as usize, "row"), counted(self.cols as usize, "column"))
    }
}

struct Printer<'a> {
    text: String,
    decimals: Option<usize>,
    budget: &'a Budget,
    pace: Pace<'a>,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) -> Result<()> {
        self.make_room()?;
        match (value, ty) {
            (Value::Char(c), _) => self.text.push(*c),
            (Value::Int(n), _) => self.text.push_str(itoa::Buffer::new().format(*n)),
            (Value::Real(real), _) => match self.decimals {
                Some(decimals) => self.text.push_str(&real.with_decimals(decimals)),
                None => self.display(real),
            },
            (Value::Bool(b), _) => self.display(b),
            (Value::Cell(cell), _) => self.display(cell),
            (Value::List(values), Type::Record(fields)) => {
                for (place, (value, (_, ty))) in values.iter().zip(fields.iter()).enumerate() {
                    self.part(place, " ");
                    self.value(&value, ty)?;
                }
            }
            (Value::List(list), _) => self.list(list, ty.item().unwrap_or(&Type::Unknown))?,
            (Value::Grid(grid), Type::Grid(_, tile)) => self.grid(grid, tile)?,
            (Value::Table(table), Type::Table(key_type, item)) => {
                for (place, (key, list)) in table.iter().enumerate() {
                    self.part(place, "\n");
                    self.value(&key, key_type)?;
                    self.text.push_str(": ");
                    self.list(&list, item)?;
                }
            }
            (Value::Grid(_) | Value::Table(_), _) => unreachable!("the checker gave {value:?} the type {ty}"),
        }
        Ok(())
    }

    fn list(&mut self, list: &List, item: &Type) -> Result<()> {
        check_weight(list.len())?;
        if let (List::Flat(string), Type::Char) = (list, item) {
            for codes in string.numbers().chunks(CHARS_A_PART) {
                self.make_room()?;
                self.text.extend(codes.iter().filter_map(|&code| char::from_u32(code as u32)));
            }
            return Ok(());
        }
        let separator = match item {
            Type::Char => "",
            Type::List(inner) if **inner == Type::Char => " ",
            Type::List(_) | Type::Set(_) | Type::Record(_) => "\n",
            Type::Grid(..) | Type::Table(..) => "\n\n",
            _ => " ",
        };
        for (place, value) in list.iter().enumerate() {
            self.part(place, separator);
            self.value(&value, item)?;
        }
        Ok(())
    }

    fn grid(&mut self, grid: &Grid, tile: &Type) -> Result<()> {
        check_length(grid.shape().area())?;
        let [layers, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
        let separator = if *tile == Type::Char { "" } else { " " };
        for line in 0..layers * rows {
            self.make_room()?;
            self.part(line, if line % rows == 0 { "\n\n" } else { "\n" });
            for col in 0..cols {
                self.part(col, separator);
                self.value(&grid.tile(line * cols + col), tile)?;
            }
        }
        Ok(())
    }

    /// Writes the separator before each part but the first.
    fn part(&mut self, place: usize, separator: &str) {
        if place > 0 {
            self.text.push_str(separator);
        }
    }

    fn display(&mut self, value: impl fmt::Display) {
        write!(self.text, "{value}").expect("a string takes any text");
    }

    fn make_room(&mut self) -> Result<()> {
        /// More than a cell and the separators around it take.
        const ONE_PART: usize = 80;
        check_length(self.text.len())?;
        if self.text.capacity() - self.text.len() < ONE_PART && self.text.len() > ONE_PART {
            let more = ONE_PART + self.text.len() / 2;
            self.budget.reserve(more)?;
            self.text.reserve_exact(more);
        }
        self.pace.charge(1)
    }
}

fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT {
        return Err(Diagnostic::new(Code::TooLarge, format!("this takes more than {MAX_TEXT} bytes to print"))
            .with_help("print a part of it, or its `len`"));
    }
    Ok(())
}
