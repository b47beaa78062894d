//! Chains of comparisons, `in` among them.

use std::sync::Arc;

use super::advice::{Advice, a, source};
use super::checker::Checker;
use super::convert::{Mixture, converted, join, tile_of_lists};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree;
use crate::value::Type;
use crate::vocabulary::Comparison;

impl<'a> Checker<'a> {
    pub fn compare(&mut self, first: &'a tree::Expr, links: &'a [(Comparison, tree::Expr)], span: &Span) -> Expr {
        let operands = std::iter::once(first).chain(links.iter().map(|(_, operand)| operand));
        let operands = operands.map(|operand| self.expr(operand)).collect();
        let comparisons: Vec<_> = links.iter().map(|&(comparison, _)| comparison).collect();
        self.chain(operands, &comparisons, span)
    }

    /// An operand in the middle has one value for both its links, so a conversion spreads along the chain both ways.
    pub fn chain(&mut self, operands: Vec<Expr>, comparisons: &[Comparison], span: &Span) -> Expr {
        let mut types: Vec<_> = operands.iter().map(|operand| operand.ty.clone()).collect();
        let links = 0..comparisons.len();
        for link in links.clone().chain(links.rev()) {
            let Some((left, right)) = link_types(comparisons[link], &types[link], &types[link + 1]) else {
                self.report(self.incomparable(comparisons[link], &operands[link], &operands[link + 1]));
                return Expr { ty: Type::Bool, ..Self::stub(span) };
            };
            (types[link], types[link + 1]) = (left, right);
        }
        let mut operands = operands.into_iter().zip(&types).map(|(operand, ty)| self.convert(operand, ty));
        let first = Box::new(operands.next().expect("a chain has operands"));
        let kind = ExprKind::Compare(first, comparisons.iter().copied().zip(operands).collect());
        self.node(kind, Type::Bool, span)
    }

    fn incomparable(&self, comparison: Comparison, left: &Expr, right: &Expr) -> Diagnostic {
        let (one, other) = (a(&left.ty), a(&right.ty));
        let (message, advice) = match comparison {
            Comparison::In | Comparison::NotIn => {
                (format!("`{comparison}` cannot look for {one} in {other}"), self.membership_advice(left, right))
            }
            _ if right.ty.item() == Some(&left.ty) && !is_one_char(right) => {
                let help =
                    format!("to test for any of several, write `{} in {}`", source(&left.span), source(&right.span));
                (format!("`{comparison}` cannot compare {one} with {other}"), help.into())
            }
            _ => (format!("`{comparison}` cannot compare {one} with {other}"), self.reconcile(left, right)),
        };
        advice.onto(Diagnostic::new(Code::TypeMismatch, message).at_typed(left).at_typed(right))
    }

    fn membership_advice(&self, part: &Expr, whole: &Expr) -> Advice {
        let (one, all) = (source(&part.span), source(&whole.span));
        match &whole.ty {
            Type::Grid(_, tile) if **tile == part.ty => {
                format!("`in` tests whether a cell is inside a grid; for a tile, write `len(cells({all}, {one})) > 0`")
                    .into()
            }
            Type::Grid(dims, _) => self.advice(part, &Type::Cell(*dims)),
            ty if *ty == Type::string() && *ty == part.ty => {
                let test = format!("any({all}[i..i + len({one})] == {one} for i in 0..=len({all}) - len({one}))");
                format!("`in` looks for one char, such as `'a'`; for a substring, write `{test}`").into()
            }
            Type::List(_) | Type::Set(_) if join(&part.ty, &whole.ty, Mixture::Set).is_some() => {
                format!("`in` looks for one item; for all of several, write `all(x in {all} for x in {one})`").into()
            }
            Type::List(item) if item.item() == Some(&part.ty) && **item != Type::string() => {
                format!("to look in each of its lists, write `any({one} in xs for xs in {all})`").into()
            }
            Type::List(item) | Type::Set(item) | Type::Table(item, _) => self.advice(part, item),
            ty if *ty == part.ty => format!("compare two values with `==`, or write a list: `{one} in [{all}]`").into(),
            _ => "the right of `in` is a list, a range, a set, a grid or a table".into(),
        }
    }
}

fn is_one_char(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Literal(text) if expr.ty == Type::string() && text.list().len() == 1)
}

/// The types that the two sides of a comparison are converted to.
fn link_types(comparison: Comparison, left: &Type, right: &Type) -> Option<(Type, Type)> {
    if !matches!(comparison, Comparison::In | Comparison::NotIn) {
        return join(left, right, Mixture::Set).map(|joint| (joint.clone(), joint));
    }
    match right {
        Type::Unknown => Some((left.clone(), Type::Unknown)),
        Type::Grid(dims, _) => Some((left.unify(&Type::Cell(*dims))?, right.clone())),
        Type::Table(key, _) => Some((converted(left, key)?, right.clone())),
        _ => match (join(left, right.item()?, Mixture::Set), left, right) {
            (Some(item), _, Type::Set(_)) => Some((item.clone(), Type::Set(Arc::new(item)))),
            (Some(item), _, _) => Some((item.clone(), Type::list(item))),
            // Rows of cells are more likely to be groups, wrongly searched, than a grid.
            (None, Type::Cell(dims), Type::List(_)) => {
                let tile = tile_of_lists(right, *dims).filter(|tile| *tile != left)?;
                Some((left.clone(), Type::Grid(*dims, Arc::new(tile.clone()))))
            }
            _ => None,
        },
    }
}
