//! The type of an expression, and the plain kinds of expression: literals, choices, cells and lists.

use super::advice::{source, wrong_type};
use super::checker::Checker;
use super::convert::{Mixture, join};
use super::frame::Origin;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, Loop, Piece, Reads};
use crate::syntax::tree::{self, ExprKind as Written};
use crate::value::{Dims, Type, Value};

impl<'a> Checker<'a> {
    pub fn expr(&mut self, written: &'a tree::Expr) -> Expr {
        if !self.may_check(&written.span) {
            return Self::stub(&written.span);
        }
        self.extents.depth += 1;
        let expr = self.any_expr(written);
        self.extents.depth -= 1;
        expr
    }

    /// An expression that must have a type. `role` says what it is, as the subject of a sentence.
    pub fn typed(&mut self, written: &'a tree::Expr, wanted: &Type, role: &str) -> Expr {
        let expr = self.expr(written);
        self.expect(expr, wanted, role)
    }

    pub fn condition(&mut self, written: &'a tree::Expr, role: &str) -> Expr {
        self.typed(written, &Type::Bool, role)
    }

    /// Each arm is one call, which keeps this frame small: a long chain of operators stacks thousands of them.
    fn any_expr(&mut self, written: &'a tree::Expr) -> Expr {
        let span = &written.span;
        match &written.kind {
            Written::Int(n) => Self::literal(Value::Int(*n), Type::Int, span),
            Written::Real(real) => Self::literal(Value::Real(*real), Type::Real, span),
            Written::Bool(truth) => Self::literal(Value::Bool(*truth), Type::Bool, span),
            Written::Char(c) => Self::literal(Value::Char(*c), Type::Char, span),
            Written::String(text) => Self::literal(Value::string(text), Type::string(), span),
            Written::Text(pieces) => self.text(pieces, span),
            Written::Name(name) => self.named(name, span, None),
            Written::Call(name, arguments) => self.call(name, arguments, span),
            Written::Negate(operand) => self.negate(operand, span),
            Written::Not(operand) => self.not(operand, span),
            Written::Arithmetic(operator, left, right) => self.arithmetic(*operator, left, right, span),
            Written::Compare(first, links) => self.compare(first, links, span),
            Written::And(left, right) => self.logic(ExprKind::And, "each side of `and`", [left, right], span),
            Written::Or(left, right) => self.logic(ExprKind::Or, "each side of `or`", [left, right], span),
            Written::If { condition, then, otherwise } => self.choice(condition, then, otherwise, span),
            Written::Cell(parts) => self.cell(parts, span),
            Written::List(items) => self.list(items, span),
            Written::Repeat { item, count } => self.repeat(item, count, span),
            Written::Range { from, to, inclusive } => self.range(from, to, *inclusive, span),
            Written::Comprehension { item, generator } => self.comprehension(None, item, generator, span),
            Written::Table { key, value, generator } => self.comprehension(Some(key), value, generator, span),
            Written::Record(fields) => self.record(fields, span),
            Written::Steps(steps) => self.function_steps(steps, span),
            Written::Rest(list, from) => self.rest(list, from, span),
            Written::Index(..) => self.indexed(written),
            Written::Member(whole, member) => self.dotted(whole, member, span),
            Written::MemberCall(whole, name, arguments) => self.member_call(whole, name, arguments, span),
            Written::Find(find) => self.find_expression(find, span),
        }
    }

    pub fn leaf(kind: ExprKind, ty: Type, span: &Span, reads: Reads) -> Expr {
        Expr { kind, ty, span: span.clone(), reads }
    }

    pub fn literal(value: Value, ty: Type, span: &Span) -> Expr {
        Self::leaf(ExprKind::Literal(value), ty, span, Reads::default())
    }

    /// What stands in for an expression with a mistake in it.
    pub fn stub(span: &Span) -> Expr {
        Self::literal(Value::Bool(false), Type::Unknown, span)
    }

    /// Reports a mistake, and gives what stands in for its expression.
    pub fn refuse(&mut self, mistake: Diagnostic, span: &Span) -> Expr {
        self.report(mistake);
        Self::stub(span)
    }

    /// An expression that reads what its parts read.
    pub fn node(&mut self, mut kind: ExprKind, ty: Type, span: &Span) -> Expr {
        let mut reads = Reads::default();
        kind.parts_mut().iter().for_each(|part| reads.add(&part.reads));
        reads.locals.retain(|&local| kind.loops().iter().all(|bound| bound.local != local));
        Self::leaf(kind, self.bounded(ty, span), span, reads)
    }

    fn text(&mut self, written: &'a [tree::Piece], span: &Span) -> Expr {
        let pieces = written.iter().map(|piece| match piece {
            tree::Piece::Literal(text) => Piece::Literal(text.clone()),
            tree::Piece::Value { value, pad } if pad.is_some_and(|pad| pad.decimals.is_some()) => {
                Piece::Value { value: self.with_decimals(value), pad: *pad }
            }
            tree::Piece::Value { value, pad } => Piece::Value { value: self.expr(value), pad: *pad },
        });
        let text = ExprKind::Text(pieces.collect());
        self.node(text, Type::string(), span)
    }

    /// The value of `{E:.2}`, which holds reals.
    fn with_decimals(&mut self, written: &'a tree::Expr) -> Expr {
        let value = self.expr(written);
        match &value.ty {
            ty if ty.has(&|part| *part == Type::Real) => value,
            ty if ty.item() == Some(&Type::Int) => self.convert(value, &Type::list(Type::Real)),
            _ => {
                self.warn_of_whole_quotient(&value);
                self.expect(value, &Type::Real, "a value that is printed with decimals")
            }
        }
    }

    fn choice(
        &mut self,
        condition: &'a tree::Expr,
        then: &'a tree::Expr,
        otherwise: &'a tree::Expr,
        span: &Span,
    ) -> Expr {
        let condition = Box::new(self.condition(condition, "the test of `if`"));
        let (then, otherwise) = (self.expr(then), self.expr(otherwise));
        let Some(ty) = join(&then.ty, &otherwise.ty, Mixture::List) else {
            return self.refuse(self.unlike("the two results of `if`", &then, &otherwise), span);
        };
        let (then, otherwise) = (Box::new(self.convert(then, &ty)), Box::new(self.convert(otherwise, &ty)));
        self.node(ExprKind::If { condition, then, otherwise }, ty, span)
    }

    fn cell(&mut self, written: &'a [tree::Expr], span: &Span) -> Expr {
        const HELP: &str = "parentheses make a cell, `(row, col)` or `(layer, row, col)`; \
                            for any other values, write a list, `[a, b]`, or a record, `{ n: 1, s: \"a\" }`";
        let parts: Vec<_> = written.iter().map(|part| self.expr(part)).collect();
        let mistake = match parts.iter().find(|part| part.ty.unify(&Type::Int).is_none()) {
            Some(part) => wrong_type("a cell is made of ints", part),
            None if parts.len() > 3 => Diagnostic::new(Code::TypeMismatch, "a cell has two parts or three")
                .at(span, format!("this has {}", parts.len())),
            None => {
                let dims = if parts.len() == 3 { Dims::Three } else { Dims::Two };
                return self.node(ExprKind::Cell(parts), Type::Cell(dims), span);
            }
        };
        self.refuse(mistake.with_help(HELP), span)
    }

    fn list(&mut self, written: &'a [tree::Expr], span: &Span) -> Expr {
        let items: Vec<_> = written.iter().map(|item| self.expr(item)).collect();
        let ty = match self.common_type("the items of a list", items.iter()) {
            Ok(ty) => ty,
            Err(mistake) => return self.refuse(mistake, span),
        };
        let items = items.into_iter().map(|item| self.convert(item, &ty)).collect();
        self.node(ExprKind::List(items), Type::list(ty), span)
    }

    fn repeat(&mut self, item: &'a tree::Expr, count: &'a tree::Expr, span: &Span) -> Expr {
        let item = Box::new(self.expr(item));
        let count = Box::new(self.typed(count, &Type::Int, "the length of a list"));
        let ty = Type::list(item.ty.clone());
        self.node(ExprKind::Repeat { item, count }, ty, span)
    }

    fn range(&mut self, from: &'a tree::Expr, to: &'a tree::Expr, inclusive: bool, span: &Span) -> Expr {
        let (from, to) = (Box::new(self.expr(from)), Box::new(self.expr(to)));
        let is_odd = |end: &&Expr| !matches!(end.ty, Type::Int | Type::Char | Type::Unknown);
        if let Some(end) = [&*from, &*to].into_iter().find(is_odd) {
            let help = match end.ty {
                Type::Cell(_) => "for a block of cells, write `[(r, c) for r in 0..rows, c in 0..cols]`".into(),
                Type::List(_) if end.ty == Type::string() => {
                    "a number has no quotes, and a char single ones, as in `'a'..='z'`".into()
                }
                _ => self.advice(end, &Type::Int).help,
            };
            return self.refuse(wrong_type("a range runs between ints or between chars", end).with_help(help), span);
        }
        match from.ty.unify(&to.ty) {
            Some(item) => self.node(ExprKind::Range { from, to, inclusive }, Type::list(item), span),
            None => self.refuse(self.unlike("the two ends of a range", &from, &to), span),
        }
    }

    pub fn bind_loop(&mut self, written: &'a tree::Loop, list: Expr, origin: Origin) -> Loop {
        let local = self.bind(&written.name, list.ty.item().cloned().unwrap_or(Type::Unknown), origin);
        Loop { local, name: written.name.clone(), list }
    }

    /// An expression that must be a list or a set, of anything.
    pub fn items(&mut self, written: &'a tree::Expr, role: &str) -> Expr {
        let list = self.expr(written);
        if list.ty.item().is_some() || list.ty == Type::Unknown {
            return list;
        }
        let text = source(&list.span);
        let help = match &list.ty {
            Type::Int => format!("for the numbers below it, write the range `0..{text}`"),
            Type::Grid(..) if text == "board" => "write `cells()` for its cells, or `rows(board)` for its rows".into(),
            Type::Grid(..) => {
                format!("write `rows({text})` for its rows, or `cells({text}, TILES)` for some of its cells")
            }
            Type::Table(..) => format!("`{text}[key]` is the list of a key's values"),
            _ => format!("for a list of just that, write `[{text}]`"),
        };
        self.refuse(wrong_type(&format!("{role} must be a list"), &list).with_help(help), &list.span)
    }
}
