//! The `input` statement: its fields and their types.

use super::Builder;
use crate::syntax::grammar::{Pair, Rule, first_part, has, optional, part, parts};
use crate::syntax::tree::{Expr, Field, Input};
use crate::vocabulary::{Cases, Format, RowFormat};

impl Builder<'_> {
    pub(super) fn input(&self, pair: &Pair) -> Input {
        let cases = match (has(pair, Rule::kw_repeat), has(pair, Rule::kw_counted)) {
            (true, _) => Cases::Repeat,
            (_, true) => Cases::Counted,
            _ => Cases::One,
        };
        let until = self.operands(pair).pop();
        let fields = parts(&part(pair, Rule::fields), Rule::field).map(|field| self.field(&field)).collect();
        Input { cases, until, fields }
    }

    fn field(&self, pair: &Pair) -> Field {
        match optional(pair, Rule::format) {
            Some(format) => Field::Named { names: self.names(pair), format: self.format(&format) },
            None => {
                Field::Literal { text: self.fixed_text(&first_part(pair), "an input field"), span: self.span(pair) }
            }
        }
    }

    fn format(&self, format: &Pair) -> Format<Expr> {
        let pair = &first_part(format);
        match pair.as_rule() {
            Rule::kw_int => Format::Int,
            Rule::kw_char => Format::Char,
            Rule::kw_word => Format::Word,
            Rule::kw_line => Format::Line,
            Rule::cell_format => Format::Cell { xy: has(pair, Rule::kw_xy), from_one: has(pair, Rule::one) },
            Rule::list_format => {
                Format::List { item: Box::new(self.format(&part(pair, Rule::format))), len: self.operands(pair).pop() }
            }
            Rule::grid_format => {
                let size = optional(pair, Rule::grid_size).map_or_else(Vec::new, |size| self.operands(&size));
                let rows = match (has(pair, Rule::kw_int), has(pair, Rule::kw_ragged)) {
                    (true, _) => RowFormat::Ints,
                    (_, true) => RowFormat::Ragged,
                    _ => RowFormat::Tiles,
                };
                Format::Grid { size, rows }
            }
            _ => Format::Range(self.operand(format)),
        }
    }
}
