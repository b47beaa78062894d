//! Which types may stand for which. An int converts to a real, a list to a set, a set reads as a list, and nested
//! lists or a string convert to a grid, at any depth.

use std::sync::Arc;

use super::advice::{a, wrong_type};
use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Expr, ExprKind};
use crate::value::{Dims, Type};

/// What a list and a set become when they must have one type.
#[derive(Clone, Copy, PartialEq)]
pub enum Mixture {
    /// They are kept as they are, so neither may lose its order.
    List,
    /// They are compared.
    Set,
}

/// The type that a value of type `from` has once it is converted to `to`, if it can be.
pub fn converted(from: &Type, to: &Type) -> Option<Type> {
    let inside = |from: &Type, to: &Type| converted(from, to).map(Arc::new);
    from.unify(to).or_else(|| match (from, to) {
        (Type::Int, Type::Real) => Some(Type::Real),
        (Type::Record(_), Type::Record(_)) => from.merged(to, &converted),
        (Type::List(old) | Type::Set(old), Type::List(new)) => inside(old, new).map(Type::List),
        (Type::List(old) | Type::Set(old), Type::Set(new)) => inside(old, new).map(Type::Set),
        (Type::Grid(dims, old), Type::Grid(same, new)) if dims == same => Some(Type::Grid(*dims, inside(old, new)?)),
        (Type::List(old), Type::Grid(dims, new)) if **old == Type::Char => {
            Some(Type::Grid(*dims, Arc::new(old.unify(new)?)))
        }
        (Type::List(_), Type::Grid(dims, new)) => Some(Type::Grid(*dims, inside(tile_of_lists(from, *dims)?, new)?)),
        _ => None,
    })
}

/// The type of the tiles that nested lists would have as a grid.
pub fn tile_of_lists(lists: &Type, dims: Dims) -> Option<&Type> {
    fn inner(ty: &Type) -> Option<&Type> {
        if *ty == Type::Unknown { Some(ty) } else { ty.item() }
    }
    let tile = inner(lists.item()?)?;
    if dims == Dims::Three { inner(tile) } else { Some(tile) }
}

/// The one type to which both convert.
pub fn join(one: &Type, other: &Type, mixture: Mixture) -> Option<Type> {
    match (one, other) {
        (Type::List(a) | Type::Set(a), Type::List(b) | Type::Set(b)) => {
            let item = Arc::new(join(a, b, mixture)?);
            let sets = [one, other].iter().filter(|ty| matches!(ty, Type::Set(_))).count();
            Some(if sets == 2 || sets == 1 && mixture == Mixture::Set { Type::Set(item) } else { Type::List(item) })
        }
        (Type::Record(_), Type::Record(_)) => one.merged(other, &|a, b| join(a, b, mixture)),
        (Type::Grid(..), _) => converted(other, one).or_else(|| one.widened(other)),
        (_, Type::Grid(..)) => converted(one, other),
        _ => one.widened(other),
    }
}

/// Whether some part of a type is not settled.
pub fn is_open(ty: &Type) -> bool {
    ty.has(&|part| *part == Type::Unknown)
}

impl Checker<'_> {
    /// An expression as a value of a type to which it is known to convert.
    pub fn convert(&mut self, expr: Expr, to: &Type) -> Expr {
        match expr.ty.unify(to) {
            // A mistake keeps its type, so that nothing more is said of it.
            Some(_) if expr.ty == Type::Unknown => expr,
            Some(ty) => Expr { ty, ..expr },
            None => {
                let (ty, span) = (converted(&expr.ty, to).unwrap_or_else(|| to.clone()), expr.span.clone());
                self.node(ExprKind::Convert(Box::new(expr)), ty, &span)
            }
        }
    }

    /// An expression as a value of the type that its role demands.
    pub fn expect(&mut self, expr: Expr, wanted: &Type, role: &str) -> Expr {
        if converted(&expr.ty, wanted).is_some() {
            return self.convert(expr, wanted);
        }
        self.refuse(self.mismatch(&expr, wanted, role), &expr.span)
    }

    pub fn mismatch(&self, expr: &Expr, wanted: &Type, role: &str) -> Diagnostic {
        let what = if *wanted == Type::Bool { "a condition (a bool)".into() } else { a(wanted) };
        self.advice(expr, wanted).onto(wrong_type(&format!("{role} must be {what}"), expr))
    }

    /// The one type to which all convert. `what` names them, as the subject of a sentence.
    pub fn common_type<'e>(&self, what: &str, mut exprs: impl Iterator<Item = &'e Expr>) -> Result<Type, Diagnostic> {
        let Some(mut model) = exprs.next() else { return Ok(Type::Unknown) };
        let mut ty = model.ty.clone();
        for expr in exprs {
            let joint = join(&ty, &expr.ty, Mixture::List).ok_or_else(|| self.unlike(what, model, expr))?;
            if joint != ty {
                (ty, model) = (joint, expr);
            }
        }
        Ok(ty)
    }

    /// The mistake of two expressions that should have had one type.
    pub fn unlike(&self, what: &str, first: &Expr, second: &Expr) -> Diagnostic {
        let message = format!("{what} must have one type, but are {} and {}", a(&first.ty), a(&second.ty));
        self.reconcile(first, second)
            .onto(Diagnostic::new(Code::TypeMismatch, message).at_typed(second).at_typed(first))
    }
}
