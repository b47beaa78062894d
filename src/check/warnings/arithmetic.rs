//! Arithmetic as a calculator would read it: `1/4` for a quarter, and `^` for a power.

use crate::check::advice::source;
use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree::StatementKind;
use crate::value::{Type, Value};
use crate::vocabulary::Operator;

impl Checker<'_> {
    /// Looks at every part of an expression, before any is hoisted.
    pub fn warn_of_arithmetic(&mut self, expr: &mut Expr) {
        if let ExprKind::Arithmetic(operator, left, right) = &expr.kind
            && expr.ty == Type::Int
        {
            let warning = match operator {
                Operator::Divide => self.lost_fraction(left, right, &expr.span),
                Operator::BitXor => self.xor_as_power(left, right, &expr.span),
                _ => None,
            };
            warning.into_iter().for_each(|warning| self.report(warning));
        }
        expr.kind.parts_mut().into_iter().for_each(|part| self.warn_of_arithmetic(part));
    }

    /// Warns if a value that is printed with decimals is a quotient of ints.
    pub fn warn_of_whole_quotient(&mut self, value: &Expr) {
        if let (ExprKind::Arithmetic(Operator::Divide, left, right), Type::Int) = (&value.kind, &value.ty) {
            let warning = Diagnostic::new(Code::IntDivision, "the decimals are all 0, since `/` on ints rounds down")
                .at(&value.span, "the fraction is lost")
                .with_help(format!("write `1.0 * {} / {}` for a real", source(&left.span), source(&right.span)));
            self.report(warning);
        }
    }

    /// Two numbers whose quotient is 0 are a fraction. In a cost, so are any that do not divide, and `1 / E`.
    fn lost_fraction(&self, left: &Expr, right: &Expr, span: &Span) -> Option<Diagnostic> {
        let numerator = written_int(left)?;
        let is_cost =
            || self.outline.moves.iter().flat_map(|moves| &moves.written.cost).any(|cost| cost.span.holds(span));
        let real = format!("{numerator}.0 / {}", right.span.text());
        let (message, example) = match written_int(right) {
            None if numerator == 1 && is_cost() => (
                format!("`{}` is 0 for any divisor above 1, since `/` on ints rounds down", source(span)),
                String::new(),
            ),
            Some(denominator @ 1..) if numerator % denominator != 0 => {
                let quotient = numerator / denominator;
                if !is_cost() && (quotient != 0 || self.is_printed(span)) {
                    return None;
                }
                let decimal = (numerator as f64 / denominator as f64).to_string();
                let example = if decimal.len() <= 6 { format!("`{decimal}` or ") } else { String::new() };
                (format!("`{}` is {quotient}, since `/` on ints rounds down", source(span)), example)
            }
            _ => return None,
        };
        let warning = Diagnostic::new(Code::IntDivision, message).at(span, "the fraction is lost");
        let help = format!("write {example}`{numerator}.0 / {}` for a real", source(&right.span));
        Some(warning.with_help(help).with_fix(span, real))
    }

    /// `10 ^ E`, `2 ^ E` and `(a - b) ^ 2`.
    fn xor_as_power(&self, left: &Expr, right: &Expr, span: &Span) -> Option<Diagnostic> {
        let is_power = match (written_int(left), written_int(right)) {
            (Some(10), _) => true,
            (Some(2), _) => !self.is_printed(span),
            (None, _) => {
                let is_difference = matches!(left.kind, ExprKind::Arithmetic(Operator::Subtract, ..));
                is_difference && right.span.text().split(|c: char| !c.is_ascii_digit()).next() == Some("2")
            }
            _ => false,
        };
        is_power.then(|| {
            Diagnostic::new(Code::XorAsPower, "`^` is the exclusive or of bits, not a power")
                .at(span, "this flips bits")
                .with_help("write `**` for a power, as in `10 ** 9 + 7`; to flip bits, exchange the two sides")
        })
    }

    /// Whether it stands in a `print`, which shows its author what it gives.
    fn is_printed(&self, span: &Span) -> bool {
        let mut prints = self.outline.outputs.iter().filter(|output| matches!(output.kind, StatementKind::Print(_)));
        prints.any(|print| print.span.holds(span))
    }
}

fn written_int(expr: &Expr) -> Option<i64> {
    if let ExprKind::Literal(Value::Int(number)) = expr.kind { Some(number) } else { None }
}
