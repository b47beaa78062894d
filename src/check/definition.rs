//! `param` and `let`: constants, values that read the state, and functions at the types of a call.

use std::rc::Rc;

use super::checker::Checker;
use super::demand::{Item, Known};
use super::duplicate::twice;
use super::frame::Origin;
use super::hoist::Extent;
use super::instance::Argument;
use super::outline::Definition;
use crate::diagnostic::Span;
use crate::program::{Constant, Expr, ExprKind, Function, FunctionId, LocalId, Reads};
use crate::value::Type;

impl<'a> Checker<'a> {
    /// A definition without parameters, where it is named.
    pub fn definition(&mut self, definition: Definition<'a>, at: &Span) -> Expr {
        let known = self.demand((Item::Definition(definition.id), Vec::new()), at, |checker| checker.value(definition));
        match known.as_deref() {
            Some(Known { kind: Some(kind), ty, uses, .. }) => {
                Self::leaf(kind.clone(), ty.clone(), at, uses.reads.clone())
            }
            _ => Self::stub(at),
        }
    }

    fn value(&mut self, definition: Definition<'a>) -> (Option<ExprKind>, Type) {
        let Definition { id, name, is_param, .. } = definition;
        let mut value = self.expr(definition.value);
        if is_param {
            value = self.stateless(value, "a `param`", "write `let` for a value that follows the state");
            value.ty = self.assumptions.inferred.params.get(&id).and_then(|ty| ty.unify(&value.ty)).unwrap_or(value.ty);
        }
        if definition.argument == Some(Argument::Tiles) {
            value = self.tile_list(value, name);
        }
        let ty = value.ty.clone();
        if definition.argument.is_some() && matches!(value.kind, ExprKind::Variable(_)) {
            // The rule may assign to it.
            return (Some(self.once(value).kind), ty);
        }
        if value.reads.state() {
            let function = self.reserve_function(name);
            self.define_function(function, value);
            return (Some(ExprKind::Call(function, Vec::new())), ty);
        }
        let constant = Constant { is_param, value: self.once(value) };
        let constant = self.add_constant(constant, self.frame.uses.extent);
        if is_param {
            self.inference.params.push((constant, id));
            self.frame.uses.reads.add(&Reads { params: vec![constant], ..Reads::default() });
        }
        (Some(ExprKind::Constant(constant)), ty)
    }

    /// A function at the types of a call. Its expression lacks the arguments.
    pub fn specialise(&mut self, definition: Definition<'a>, types: Vec<Type>, at: &Span) -> Option<Rc<Known>> {
        if let Some(known) = self.recursive_call(definition, &(definition.id, types.clone()), at) {
            return known;
        }
        self.demand((Item::Definition(definition.id), types.clone()), at, |checker| {
            let (call, ty) = checker.function(definition, types);
            checker.frame.uses.reads.locals.clear();
            (Some(call), ty)
        })
    }

    pub fn parameter(&mut self, name: &'a Span, mut ty: Type, origin: Origin) -> LocalId {
        let earlier = self.frame.look_up(name.text()).and_then(|local| self.frame.slots[local.0].name.as_ref());
        if let Some(first) = earlier.filter(|_| name.text() != "_") {
            let what = format!("the parameter `{}`", name.text());
            self.report(twice(&what, name, first).with_help("give each parameter a name of its own"));
            ty = Type::Unknown;
        }
        self.bind(name, ty, origin)
    }

    /// The id of a function whose body is yet to be given.
    pub fn reserve_function(&mut self, name: &Span) -> FunctionId {
        self.program.functions.push(Function { name: name.clone(), body: Self::stub(name), height: 0 });
        self.extents.functions.push(Extent::default());
        FunctionId(self.program.functions.len() - 1)
    }

    pub fn define_function(&mut self, id: FunctionId, body: Expr) {
        let (body, extent) = (self.repeated(body), self.frame.uses.extent);
        let function = &mut self.program.functions[id.0];
        (function.body, function.height) = (body, extent.height);
        self.extents.functions[id.0] = extent;
    }
}
