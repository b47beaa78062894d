//! The `input` statement: its fields and their formats.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::format::{Cases, Field, Format, GridFormat, Length, TileFormat};
use crate::syntax::grammar::{Pair, Rule, first_part, has, optional, part, parts, texts};
use crate::syntax::limits::{MAX_TYPE_SIZE, type_too_large};
use crate::syntax::tree::{self, Expr, Input};

impl Builder<'_> {
    pub(super) fn input(&self, pair: &Pair) -> Input {
        let cases = match (has(pair, Rule::kw_repeat), has(pair, Rule::kw_counted)) {
            (true, _) => Cases::Repeat,
            (_, true) => Cases::Counted,
            _ => Cases::One,
        };
        let comments = optional(pair, Rule::skip).map_or_else(Vec::new, |skip| self.comment_prefixes(&skip));
        let header = optional(pair, Rule::header);
        let mut fields = header.map_or_else(Vec::new, |header| self.input_fields(&part(&header, Rule::fields)));
        let (header, until) = (fields.len(), self.operands(pair).pop());
        fields.extend(self.input_fields(&part(pair, Rule::fields)));
        Input { comments, fields, header, cases, until }
    }

    fn comment_prefixes(&self, skip: &Pair) -> Vec<String> {
        let prefix = |text: Pair| {
            let prefix = self.fixed_text(&text, "`skip`");
            if prefix.is_empty() || prefix.contains('\n') {
                self.refuse_format(
                    &text,
                    "`skip` takes the first characters of a line",
                    "write them, as in `skip \"#\"`",
                );
            }
            prefix
        };
        texts(skip).map(prefix).collect()
    }

    fn input_fields(&self, braces: &Pair) -> Vec<tree::Field> {
        let fields = parts(braces, Rule::field).map(|pair| {
            let field = self.input_field(&pair);
            if matches!(&field, tree::Field::Named { format, .. } if type_size(format) > MAX_TYPE_SIZE) {
                self.report(type_too_large(&self.span(&pair)));
            }
            field
        });
        fields.collect()
    }

    fn input_field(&self, pair: &Pair) -> tree::Field {
        let Some(format) = optional(pair, Rule::format) else {
            let text = self.fixed_text(&first_part(pair), "an input field");
            return tree::Field::Literal { text, span: self.span(pair) };
        };
        let names = pair.clone().into_inner().filter(|part| matches!(part.as_rule(), Rule::name | Rule::field_name));
        tree::Field::Named { names: names.map(|name| self.span(&name)).collect(), format: self.format(&format) }
    }

    fn record_format(&self, pair: &Pair) -> Format<Expr> {
        let mut fields = Vec::new();
        for field in parts(pair, Rule::record_field) {
            match self.input_field(&field) {
                tree::Field::Literal { text, span } => fields.push(Field::literal(text, span)),
                tree::Field::Named { names, format } => fields.extend(Field::each_of(names, format)),
            }
        }
        if !fields.iter().any(Field::is_named) {
            self.refuse_format(pair, "this record has no named field", "name one, as in `{ \"a\", n: int }`");
        }
        Format::Record(fields)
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
                let item = Box::new(self.format(&part(pair, Rule::format)));
                let unstated = if has(pair, Rule::kw_blank) { Length::UntilBlank } else { Length::Open };
                Format::List { item, length: self.operands(pair).pop().map_or(unstated, Length::Stated) }
            }
            Rule::record => self.record_format(pair),
            Rule::grid_format => Format::Grid(self.grid_format(pair)),
            _ if self.span(pair).text() == "real" => Format::Real(self.span(pair)),
            _ => Format::Range(self.operand(format)),
        }
    }

    fn grid_format(&self, pair: &Pair) -> GridFormat<Expr> {
        let size = optional(pair, Rule::grid_size).map_or_else(Vec::new, |size| self.operands(&size));
        let is_ragged = has(pair, Rule::kw_ragged);
        let tiles = match texts(pair).next() {
            Some(text) => {
                let tiles = self.fixed_text(&text, "`of`");
                if tiles.trim().is_empty() {
                    self.refuse_format(&text, "`of` names no tile", "list the tiles, as in `grid of \"#.\"`");
                }
                TileFormat::OneOf(tiles)
            }
            None if has(pair, Rule::kw_int) => TileFormat::Ints,
            None => TileFormat::Chars,
        };
        if is_ragged && tiles == TileFormat::Ints {
            let help = "read rows of different lengths as `[[int]]`, or leave out `ragged`";
            self.refuse_format(pair, "a grid of ints cannot be `ragged`, since no number is a blank", help);
        }
        GridFormat { size, is_ragged, tiles, empty_cell: self.operands(pair).pop() }
    }

    fn refuse_format(&self, pair: &Pair, message: &str, help: &str) {
        self.report(Diagnostic::new(Code::Syntax, message).at(&self.span(pair), "not a valid format").with_help(help));
    }
}

/// The lists, grids and records in the type of a format. The names of `a, b: FORMAT` each count, but share one visit.
fn type_size(format: &Format<Expr>) -> usize {
    match format {
        Format::List { item, .. } => type_size(item).saturating_add(1),
        Format::Record(fields) => fields.chunk_by(Field::shares_format).fold(1, |size, names| {
            size.saturating_add(names[0].format().map_or(0, type_size).saturating_mul(names.len()))
        }),
        Format::Word | Format::Line | Format::Grid(_) => 1,
        _ => 0,
    }
}
