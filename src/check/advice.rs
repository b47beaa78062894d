//! How messages speak of types and expressions, and what to write when a value has the wrong type.

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span, listed};
use crate::program::{Expr, ExprKind};
use crate::value::{Dims, Type, Value, quoted};

/// The longest piece of a puzzle that a help repeats.
const MAX_QUOTED: usize = 40;

/// A type with its article: `an int`, `a list of cells`.
pub fn a(ty: &Type) -> String {
    let name = match ty {
        Type::Unknown => return "a value".into(),
        Type::Int => return "an int".into(),
        _ => named(ty, ""),
    };
    format!("a {name}")
}

fn named(ty: &Type, ending: &str) -> String {
    let of = |whole: &str, item: &Type| match item {
        Type::Unknown => format!("{whole}{ending}"),
        _ => format!("{whole}{ending} of {}", named(item, "s")),
    };
    match ty {
        Type::List(item) if **item != Type::Char => of("list", item),
        Type::Set(item) => of("set", item),
        Type::Grid(Dims::Two, tile) => of("grid", tile),
        Type::Grid(Dims::Three, tile) => of("3-D grid", tile),
        Type::Table(..) => format!("table{ending}"),
        Type::Record(_) => format!("record{ending} {ty}"),
        _ => format!("{ty}{ending}"),
    }
}

/// The text of a span, or a stand-in if it is too long to repeat.
pub fn source(span: &Span) -> &str {
    Some(span.text()).filter(|text| text.len() <= MAX_QUOTED && !text.contains('\n')).unwrap_or("(...)")
}

impl Diagnostic {
    /// Points at an expression, and gives its type.
    pub(super) fn at_typed(self, expr: &Expr) -> Self {
        self.at(&expr.span, format!("this is {}", a(&expr.ty)))
    }
}

/// The mistake of an expression whose type is not what a sentence demands. It lacks its help.
pub fn wrong_type(demand: &str, expr: &Expr) -> Diagnostic {
    Diagnostic::new(Code::TypeMismatch, format!("{demand}, but this is {}", a(&expr.ty))).at_typed(expr)
}

/// A help, and the edit that follows it where that is certain.
pub struct Advice {
    pub help: String,
    pub fix: Option<(Span, String)>,
}

impl Advice {
    pub fn onto(self, mistake: Diagnostic) -> Diagnostic {
        self.fix.into_iter().fold(mistake.with_help(self.help), |mistake, (span, text)| mistake.with_fix(&span, text))
    }
}

impl<T: Into<String>> From<T> for Advice {
    fn from(help: T) -> Self {
        Self { help: help.into(), fix: None }
    }
}

/// Whether the expression reads a table at a key.
pub fn is_look_up(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Index(whole, _) if matches!(whole.ty, Type::Table(..)))
}

impl Checker<'_> {
    /// What to write in place of an expression to get a value of the wanted type.
    pub fn advice(&self, expr: &Expr, wanted: &Type) -> Advice {
        respelt(expr, wanted).or_else(|| self.derived(expr, wanted)).unwrap_or_else(|| match sample(wanted) {
            Some(sample) => format!("write {} here, such as `{sample}`", a(wanted)).into(),
            None => format!("write {} here", a(wanted)).into(),
        })
    }

    /// What to write so that two expressions have one type.
    pub fn reconcile(&self, first: &Expr, second: &Expr) -> Advice {
        (respelt(second, &first.ty).or_else(|| respelt(first, &second.ty)))
            .or_else(|| self.derived(second, &first.ty).filter(|_| !matches!(second.kind, ExprKind::Literal(_))))
            .or_else(|| self.derived(first, &second.ty))
            .unwrap_or_else(|| self.advice(second, &first.ty))
    }

    /// How to get the wanted type from the expression's value.
    fn derived(&self, expr: &Expr, wanted: &Type) -> Option<Advice> {
        let (text, string) = (source(&expr.span), Type::string());
        let tile = self.program.board.as_ref().and_then(|board| match &board.value.ty {
            Type::Grid(_, tile) => Some(&**tile),
            _ => None,
        });
        let is_literal = matches!(expr.kind, ExprKind::Literal(_));
        let help = match (&expr.ty, wanted) {
            (Type::List(item), wanted) if **item == *wanted && is_look_up(expr) => {
                format!("a table gives the list of all the values of a key; for the first, write `{text}[0]`")
            }
            (Type::Real, Type::Int) if is_literal => format!(
                "write `round({text})`, or count in smaller units; a `param` or a `var` is a real if it starts as one, \
                 such as `1.0`"
            ),
            (Type::Real, Type::Int) => {
                format!("make it an int with `floor({text})`, `ceil({text})` or `round({text})`")
            }
            (Type::Record(_), Type::Record(fields)) => {
                let names: Vec<_> = fields.iter().map(|(name, _)| format!("`{name}`")).collect();
                format!("give it the fields {}, with these types and in this order", listed(&names, "and"))
            }
            (Type::Record(fields), wanted) => {
                format!("take one of its fields, as in `{text}.{}`", fields.iter().find(|(_, ty)| ty == wanted)?.0)
            }
            (_, Type::Int) if is_literal => return None,
            (Type::Char, Type::Int) => format!("`digit({text})` is the number that a digit stands for"),
            (Type::Bool, Type::Int) => format!("`int({text})` is 1 if it holds, and 0 if not"),
            (found, Type::Int) if *found == string => {
                format!("`int({text})` is the number that it spells, and `len({text})` its length")
            }
            (Type::List(item) | Type::Set(item), Type::Int) if **item == Type::Int => {
                format!("take one item with `{text}[i]`, or write `sum({text})` or `len({text})`")
            }
            (Type::List(item), Type::Int) if **item == Type::Bool => format!("`count({text})` is how many hold"),
            (Type::List(_) | Type::Set(_), Type::Int) => format!("`len({text})` is how many items it has"),
            (Type::Grid(..), Type::Int) => format!("its size is `{text}.rows` by `{text}.cols`; a tile is `{text}[c]`"),
            (Type::Cell(_), wanted) if tile == Some(wanted) => format!("the tile at that cell is `board[{text}]`"),
            (Type::Cell(_), Type::Int) => format!("take a part of the cell: `{text}.row` or `{text}.col`"),
            (Type::Int, Type::Bool) => format!("compare it with something, as in `{text} != 0`"),
            (found, Type::Bool) if *found == string && text.starts_with('"') => {
                format!("test a tile with `tile in {text}`; one string may hold all the tiles")
            }
            (Type::Char, Type::Bool) if is_literal => {
                format!("write each comparison in full, as in `tile == {text}`, or test several with `tile in \"ab\"`")
            }
            (Type::Cell(_), Type::Bool) => format!("compare it with something, as in `here == {text}`"),
            (Type::Char, Type::Bool) => format!("compare it with something, as in `{text} == '#'`"),
            (Type::List(item), Type::Bool) if **item == Type::Bool => format!("write `all({text})` or `any({text})`"),
            (Type::List(_) | Type::Set(_), Type::Bool) => format!("to test for items, write `len({text}) > 0`"),
            (Type::Int, Type::Char) => format!("`'0' + {text}` is the char of a digit"),
            (found, Type::Cell(_)) if tile == Some(found) => format!("`first(cells({text}))` is a cell with that tile"),
            (Type::List(item), Type::Cell(_)) if **item == Type::Int => {
                "a cell goes in parentheses, as in `(row, col)`, and a list in square brackets".into()
            }
            (Type::Cell(_), Type::Cell(_)) => {
                "a cell is `(row, col)` on a flat grid, and `(layer, row, col)` on one with layers".into()
            }
            (Type::List(item) | Type::Set(item), wanted) if **item == *wanted => {
                format!("take one item, with `{text}[i]` or `first({text})`")
            }
            (Type::Grid(_, tile), wanted) if **tile == *wanted => format!("take one tile, as in `{text}[(row, col)]`"),
            (Type::Grid(..), Type::List(_)) => {
                format!("`rows({text})` is the list of its rows, and `tiles({text})` of its items")
            }
            (Type::List(item), wanted) if *wanted == string && **item == Type::Int => {
                format!("`join({text}, \"\")` is the string of its numbers, with nothing between them")
            }
            (_, wanted) if *wanted == string => format!("make it a string, as in `\"{{{text}}}\"`"),
            (found, Type::List(item) | Type::Set(item)) if *found == **item => {
                format!("for a list of just that, write `[{text}]`")
            }
            _ => return None,
        };
        Some(help.into())
    }
}

/// The same literal, written as the wanted type.
fn respelt(expr: &Expr, wanted: &Type) -> Option<Advice> {
    let ExprKind::Literal(value) = &expr.kind else { return None };
    let (why, meant) = match (value, wanted) {
        (Value::Int(n @ 0..=9), Type::Char) => {
            ("a digit that is a char, as on a grid of chars, takes quotes", format!("'{n}'"))
        }
        (Value::Int(n @ 0..=1), Type::Bool) => ("a bool is not a number", (*n == 1).to_string()),
        (Value::Char(c @ '0'..='9'), Type::Int) => ("a number has no quotes", c.to_string()),
        (Value::List(_), Type::Int) => {
            ("a number has no quotes", expr.span.text().trim_matches('"').parse::<i64>().ok()?.to_string())
        }
        (Value::List(text), Type::Char) if text.len() == 1 => ("a char takes single quotes", quoted(&text.get(0)?)),
        (Value::Char(c), wanted) if *wanted == Type::string() => {
            ("a string takes double quotes", quoted(&Value::string(&c.to_string())))
        }
        _ => return None,
    };
    Some(Advice { help: format!("{why}: write `{meant}`"), fix: Some((expr.span.clone(), meant)) })
}

/// A value of a type, as it is written.
pub fn sample(ty: &Type) -> Option<String> {
    Some(match ty {
        Type::Int => "1".into(),
        Type::Real => "0.5".into(),
        Type::Bool => "true".into(),
        Type::Char => "'#'".into(),
        Type::Cell(Dims::Two) => "(0, 1)".into(),
        Type::Cell(Dims::Three) => "(0, 0, 1)".into(),
        Type::List(item) if **item == Type::Char => "\"ab\"".into(),
        Type::List(item) | Type::Set(item) => format!("[{}]", sample(item)?),
        Type::Grid(Dims::Two, tile) if **tile == Type::Char => "[\"ab\", \"cd\"]".into(),
        Type::Grid(Dims::Two, tile) => format!("[[{}]]", sample(tile)?),
        _ => return None,
    })
}
