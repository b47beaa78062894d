//! Arithmetic and logic.

use super::advice::{Advice, a, is_look_up, source};
use super::checker::Checker;
use super::convert::{Mixture, join};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree;
use crate::value::{Type, Value};
use crate::vocabulary::Operator;

/// The type of what an operator gives, if it takes these.
pub fn result_type(operator: Operator, left: &Type, right: &Type) -> Option<Type> {
    use Operator::{Add, BitAnd, BitOr, Divide, Multiply, Power, Remainder, Subtract};
    let is_number = |ty: &Type| matches!(ty, Type::Int | Type::Real | Type::Unknown);
    Some(match (operator, left, right) {
        (Add | Subtract | Multiply, Type::Unknown, _) | (Add | Subtract | Multiply, _, Type::Unknown) => Type::Unknown,
        (BitAnd | BitOr, Type::Unknown, Type::Unknown | Type::List(_) | Type::Set(_)) => Type::Unknown,
        (BitAnd | BitOr, Type::List(_) | Type::Set(_), Type::Unknown) => Type::Unknown,
        (_, Type::Int | Type::Unknown, Type::Int | Type::Unknown) | (Subtract, Type::Char, Type::Char) => Type::Int,
        (Add | Subtract | Multiply | Divide | Remainder | Power, ..) if is_number(left) && is_number(right) => {
            Type::Real
        }
        (Add | Subtract, Type::Char, Type::Int) | (Add, Type::Int, Type::Char) => Type::Char,
        (Add | Subtract, Type::Cell(_), Type::Cell(_)) => left.unify(right)?,
        (Multiply, cell @ Type::Cell(_), Type::Int) | (Multiply, Type::Int, cell @ Type::Cell(_)) => cell.clone(),
        (Add, _, _) => Type::list(join(left.item()?, right.item()?, Mixture::List)?),
        (BitOr | BitAnd | Subtract, ..) => Type::Set(join(left.item()?, right.item()?, Mixture::Set)?.into()),
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub fn negate(&mut self, operand: &'a tree::Expr, span: &Span) -> Expr {
        let operand = self.expr(operand);
        let ty = operand.ty.clone();
        match (&operand.kind, &ty) {
            (ExprKind::Literal(Value::Int(n @ 0..)), _) => Self::literal(Value::Int(-n), ty, span),
            (_, Type::Int | Type::Real | Type::Cell(_) | Type::Unknown) => {
                self.node(ExprKind::Negate(Box::new(operand)), ty, span)
            }
            _ => {
                let advice = match ty {
                    Type::Bool => format!("the opposite of a condition is `not {}`", source(&operand.span)).into(),
                    _ => self.advice(&operand, &Type::Int),
                };
                let message = format!("`-` takes a number or a cell, not {}", a(&ty));
                let mistake = Diagnostic::new(Code::TypeMismatch, message).at_typed(&operand);
                self.refuse(advice.onto(mistake), span)
            }
        }
    }

    pub fn not(&mut self, operand: &'a tree::Expr, span: &Span) -> Expr {
        let operand = Box::new(self.condition(operand, "what follows `not`"));
        self.node(ExprKind::Not(operand), Type::Bool, span)
    }

    pub fn logic(
        &mut self,
        make: fn(Box<Expr>, Box<Expr>) -> ExprKind,
        role: &str,
        [left, right]: [&'a tree::Expr; 2],
        span: &Span,
    ) -> Expr {
        let (errors, left) = (self.errors, self.condition(left, role));
        let right = self.expr(right);
        // In `'a' or 'b' or 'c'`, the mistake is one.
        let is_spoilt = left.ty == Type::Unknown && self.errors > errors;
        let right = if is_spoilt { right } else { self.expect(right, &Type::Bool, role) };
        if is_spoilt || right.ty == Type::Unknown && self.errors > errors {
            return Self::stub(span);
        }
        self.node(make(Box::new(left), Box::new(right)), Type::Bool, span)
    }

    pub fn arithmetic(&mut self, operator: Operator, left: &'a tree::Expr, right: &'a tree::Expr, span: &Span) -> Expr {
        let (left, right) = (self.expr(left), self.expr(right));
        self.combine(operator, left, right, span)
    }

    pub fn combine(&mut self, operator: Operator, left: Expr, right: Expr, span: &Span) -> Expr {
        let Some(ty) = result_type(operator, &left.ty, &right.ty) else {
            return self.refuse(self.misapplied(operator, &left, &right), span);
        };
        let [left, right] = [left, right].map(|operand| match (&operand.ty, ty.item()) {
            // A set is read as it is, unless its items must change.
            (Type::Set(old), Some(new)) if old.unify(new).is_some() => operand,
            (_, Some(item)) => self.convert(operand, &Type::list(item.clone())),
            _ if ty == Type::Real => self.convert(operand, &ty),
            _ => operand,
        });
        let kind = if let Type::Set(_) = ty { ExprKind::SetAlgebra } else { ExprKind::Arithmetic };
        self.node(kind(operator, Box::new(left), Box::new(right)), ty, span)
    }

    pub fn misapplied(&self, operator: Operator, left: &Expr, right: &Expr) -> Diagnostic {
        let (one, other) = (a(&left.ty), a(&right.ty));
        let mistake = Diagnostic::new(Code::TypeMismatch, format!("`{operator}` cannot take {one} and {other}"));
        self.operand_advice(operator, left, right).onto(mistake.at_typed(left).at_typed(right))
    }

    fn operand_advice(&self, operator: Operator, left: &Expr, right: &Expr) -> Advice {
        use Operator::{Add, BitAnd, BitOr, BitXor, Multiply, Remainder, Subtract};
        let (first, second, string) = (source(&left.span), source(&right.span), Type::string());
        match (operator, &left.ty, &right.ty) {
            (BitAnd, Type::Bool, Type::Bool) => "`&` works on the bits of ints; join conditions with `and`".into(),
            (BitOr, Type::Bool, Type::Bool) => "`|` works on the bits of ints; join conditions with `or`".into(),
            (BitXor, Type::Bool, Type::Bool) => "`^` works on the bits of ints; `a != b` holds if just one does".into(),
            (_, Type::List(item), other) if **item == *other && is_look_up(left) => self.advice(left, other),
            (_, other, Type::List(item)) if **item == *other && is_look_up(right) => self.advice(right, other),
            (Add, one, other) if *one == string || *other == string || (one, other) == (&Type::Char, &Type::Char) => {
                "build text by putting values in a string, as in `\"{a}{b}\"`".into()
            }
            (Remainder, one, _) if *one == string => "put the value in the string, as in `\"{answer} steps\"`".into(),
            (Add, Type::Set(_), item) if item.item().is_none() => {
                format!("in a block, `{first} += {second}` adds an item; elsewhere write `{first} + [{second}]`").into()
            }
            (Add, Type::List(_), Type::List(_)) => "`+` joins two lists only if their items have one type".into(),
            (Add, Type::List(_), _) => format!("`+` joins two lists: write `{first} + [{second}]`").into(),
            (Add, _, Type::List(_)) => format!("`+` joins two lists: write `[{first}] + {second}`").into(),
            (BitOr | BitAnd | Subtract, Type::List(item) | Type::Set(item), other) if **item == *other => {
                format!("`{operator}` takes two sets or lists: write `{first} {operator} [{second}]`").into()
            }
            (BitOr | BitAnd | Subtract, Type::List(_) | Type::Set(_), _) => {
                format!("`{operator}` takes two sets or lists whose items have one type").into()
            }
            (BitOr | BitAnd | Subtract, Type::Int | Type::Char, other) if other.item() == Some(&left.ty) => format!(
                "`{operator}` takes two sets or lists, and a range among them needs parentheses: `(1..=n) {operator} {second}`"
            )
            .into(),
            (BitXor, Type::List(_) | Type::Set(_), _) => {
                "what is in just one of two sets is `(a | b) - (a & b)`".into()
            }
            (_, Type::Real, Type::Int | Type::Real) | (_, Type::Int, Type::Real) => {
                "only an int has bits; make a real one with `floor`, `ceil` or `round`".into()
            }
            (BitOr, one, other) if one == other => format!("several values make a list: `[{first}, {second}]`").into(),
            (Multiply, Type::List(_), Type::Int) | (Multiply, Type::Int, Type::List(_)) => {
                "write `[v; n]` for a list of `n` copies, or `[n * x for x in xs]` to multiply each item".into()
            }
            (Add | Subtract, Type::Cell(_), Type::Cell(_)) => self.advice(right, &left.ty),
            (Add | Subtract, Type::Cell(_), Type::Int) => format!(
                "move a cell by an offset, as in `{first} {operator} (0, {second})`, or take its `.row` or `.col`"
            )
            .into(),
            (_, Type::Int | Type::Real | Type::Unknown, _) => self.advice(right, &Type::Int),
            _ => self.advice(left, &Type::Int),
        }
    }
}
