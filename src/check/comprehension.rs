//! Comprehensions and tables, and `bisect`, which searches one.

use std::sync::Arc;

use super::checker::Checker;
use super::frame::Origin;
use crate::builtins::Builtin;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, Loop};
use crate::syntax::tree;
use crate::value::{Type, Value};

impl<'a> Checker<'a> {
    /// A list or, with a key, a table.
    pub fn comprehension(
        &mut self,
        key: Option<&'a tree::Expr>,
        item: &'a tree::Expr,
        generator: &'a tree::Generator,
        span: &Span,
    ) -> Expr {
        self.scoped(span, |checker| {
            let (mut loops, mut condition) = (Vec::new(), None);
            for (each, test) in &generator.sources {
                loops.extend(condition.take().map(|earlier| checker.guard(earlier)));
                let list = checker.items(&each.list, "what `for` goes through");
                let origin = Origin::Item(checker.frame.roots(&list.reads));
                loops.push(checker.bind_loop(each, list, origin));
                condition = test.as_ref().map(|test| checker.condition(test, "the test of `if`"));
            }
            let condition = condition.map(Box::new);
            let by = generator.by.as_ref().map(|by| Box::new(checker.expr(by)));
            let key = key.map(|key| Box::new(checker.expr(key)));
            let item = Box::new(checker.expr(item));
            let item_type = Arc::new(item.ty.clone());
            let (ty, kind) = match (key, by) {
                (Some(key), by) => (
                    Type::Table(Arc::new(key.ty.clone()), item_type),
                    ExprKind::Table { key, value: item, loops, condition, by },
                ),
                (None, Some(by)) => (Type::List(item_type), ExprKind::Ordered { item, loops, condition, by }),
                (None, None) => (Type::List(item_type), ExprKind::Comprehension { item, loops, condition }),
            };
            checker.node(kind, ty, span)
        })
    }

    /// A loop that runs once if a condition holds, and otherwise not at all.
    fn guard(&mut self, condition: Expr) -> Loop {
        let span = condition.span.clone();
        let from = Box::new(Self::literal(Value::Int(0), Type::Int, &span));
        let to = Box::new(self.node(ExprKind::Builtin(Builtin::Int, vec![condition]), Type::Int, &span));
        let list = self.node(ExprKind::Range { from, to, inclusive: false }, Type::list(Type::Int), &span);
        self.unnamed_loop(list)
    }

    fn unnamed_loop(&mut self, list: Expr) -> Loop {
        let origin = Origin::Item(self.frame.roots(&list.reads));
        let local = self.frame.slot(list.ty.item().cloned().unwrap_or(Type::Unknown), origin, None);
        Loop { local, name: list.span.clone(), list }
    }

    /// An expression that reads a value several times, which is evaluated only once: `first(E for v in [value])`.
    pub fn sharing(&mut self, value: Expr, span: &Span, read: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        if is_cheap(&value) {
            return read(self, value);
        }
        let (ty, at) = (Type::list(value.ty.clone()), value.span.clone());
        let list = self.node(ExprKind::List(vec![value]), ty, &at);
        let only = self.unnamed_loop(list);
        let name = self.local(only.local, &at);
        let item = Box::new(read(self, name));
        let ty = item.ty.clone();
        let all = ExprKind::Comprehension { item, loops: vec![only], condition: None };
        let all = self.node(all, Type::list(ty.clone()), span);
        self.node(ExprKind::Builtin(Builtin::First, vec![all]), ty, span)
    }

    /// `bisect` of its only argument, which is a list.
    pub fn bisect(&mut self, argument: Expr, span: &Span) -> Expr {
        if let ExprKind::Comprehension { item, loops, condition: Some(condition) } = argument.kind
            && let Ok([each]) = <[Loop; 1]>::try_from(loops)
        {
            let ty = item.ty.clone();
            return self.node(ExprKind::Bisect { item, each: Box::new(each), condition }, ty, span);
        }
        let mistake = Diagnostic::new(Code::WrongArguments, "`bisect` takes a comprehension with one list and an `if`")
            .at(&argument.span, "this has another form")
            .with_help("write `bisect(n for n in 0..=limit if CONDITION)`, where the condition stays true once it is");
        self.refuse(mistake, span)
    }
}

/// Whether it is a name, or a part of one that is picked by names.
fn is_cheap(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_)
        | ExprKind::Local(_)
        | ExprKind::Constant(_)
        | ExprKind::Field(_)
        | ExprKind::Variable(_) => true,
        ExprKind::Index(whole, index) => is_cheap(whole) && is_cheap(index),
        _ => false,
    }
}
