//! `param` and `let`: constants, values that read the state, and functions at the types of a call.

use std::rc::Rc;

use super::checker::Checker;
use super::demand::{Item, Known};
use super::duplicate::twice;
use super::frame::Origin;
use super::outline::Definition;
use crate::diagnostic::Span;
use crate::program::{Constant, Expr, ExprKind, Function, FunctionId, Reads};
use crate::value::Type;

impl<'a> Checker<'a> {
    /// A definition without parameters, where it is named.
    pub fn definition(&mut self, definition: Definition<'a>, at: &Span) -> Expr {
        let known = self.demand((Item::Definition(definition.id), Vec::new()), at, |checker| checker.value(definition));
        match known.as_deref() {
            Some(Known { kind: Some(kind), ty, uses, .. }) => {
                Expr { kind: kind.clone(), ty: ty.clone(), span: at.clone(), reads: uses.reads.clone() }
            }
            _ => Self::stub(at),
        }
    }

    fn value(&mut self, definition: Definition<'a>) -> (Option<ExprKind>, Type) {
        let Definition { id, name, is_param, .. } = definition;
        let mut value = self.expr(definition.value);
        if is_param {
            value = self.stateless(value, "a `param`", "write `let` for a value that follows the state");
            value.ty = self.assumptions.param_types.get(&id).and_then(|ty| ty.unify(&value.ty)).unwrap_or(value.ty);
        }
        let ty = value.ty.clone();
        if value.reads.state() {
            return (Some(ExprKind::Call(self.add_function(name, value), Vec::new())), ty);
        }
        let constant = Constant { is_param, value: self.once(value) };
        let constant = self.add_constant(constant, self.frame.uses.extent);
        if is_param {
            self.frame.uses.reads.add(&Reads { params: vec![constant], ..Reads::default() });
        }
        (Some(ExprKind::Constant(constant)), ty)
    }

    /// A function at the types of a call. Its expression lacks the arguments.
    pub fn instance(&mut self, definition: Definition<'a>, types: Vec<Type>, at: &Span) -> Option<Rc<Known>> {
        self.demand((Item::Definition(definition.id), types.clone()), at, |checker| {
            let body = checker.scoped(&definition.value.span, |checker| {
                for (name, ty) in definition.parameters.unwrap_or_default().iter().zip(types) {
                    checker.parameter(name, ty);
                }
                checker.expr(definition.value)
            });
            let ty = body.ty.clone();
            let function = checker.add_function(definition.name, body);
            checker.frame.uses.reads.locals.clear();
            (Some(ExprKind::Call(function, Vec::new())), ty)
        })
    }

    fn parameter(&mut self, name: &'a Span, mut ty: Type) {
        let earlier = self.frame.look_up(name.text()).and_then(|local| self.frame.slots[local.0].name.as_ref());
        if let Some(first) = earlier.filter(|_| name.text() != "_") {
            let what = format!("the parameter `{}`", name.text());
            self.report(twice(&what, name, first).with_help("give each parameter a name of its own"));
            ty = Type::Unknown;
        }
        self.bind(name, ty, Origin::Parameter);
    }

    fn add_function(&mut self, name: &Span, body: Expr) -> FunctionId {
        let body = self.repeated(body);
        self.program.functions.push(Function { name: name.clone(), body });
        self.extents.functions.push(self.frame.uses.extent);
        FunctionId(self.program.functions.len() - 1)
    }
}
