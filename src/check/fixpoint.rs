//! The types that are found by iteration: the result of a recursive function, and a `var` that starts as `[]` or as an
//! int and is later given more. A pass assumes what the passes before it learnt, at first nothing, and the puzzle is
//! checked again until a pass learns nothing more.

use std::rc::Rc;

use foldhash::HashMap;

use super::MAX_PASSES;
use super::checker::Checker;
use super::convert::is_open;
use super::demand::Known;
use super::frame::Origin;
use super::hoist::Uses;
use super::outline::{Definition, DefinitionId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{ConstantId, Expr, ExprKind, FunctionId, LocalId, Reads};
use crate::value::Type;

/// At how many lists of types a function may be open at once.
const MAX_OPEN_INSTANCES: usize = 8;

/// A function, at the types of its arguments.
pub type Specialisation = (DefinitionId, Vec<Type>);
/// Where a `var` is written, and the types of its first value and of the fixed locals around it.
pub type VarKey = (usize, Vec<Type>);

#[derive(Default)]
pub struct Inferred {
    /// The types of params, from their overrides.
    pub params: HashMap<DefinitionId, Type>,
    results: HashMap<Specialisation, Summary>,
    vars: HashMap<VarKey, Type>,
}

impl Inferred {
    pub fn is_empty(&self) -> bool {
        self.params.is_empty() && self.results.is_empty() && self.vars.is_empty()
    }

    pub fn extend(&mut self, later: Self) {
        self.params.extend(later.params);
        self.results.extend(later.results);
        self.vars.extend(later.vars);
    }
}

/// What a call needs to know of a function.
#[derive(Clone, PartialEq)]
struct Summary {
    ty: Type,
    /// Without its params, whose ids differ from pass to pass.
    reads: Reads,
    params: Vec<DefinitionId>,
}

#[derive(Default)]
pub struct Recursion {
    /// The functions being checked, outermost first.
    open: Vec<OpenFunction>,
    /// Where each definition is among those.
    places: HashMap<DefinitionId, Vec<usize>>,
    /// For a checked function that called one around it, the outermost of those.
    cycle_heads: HashMap<Specialisation, Specialisation>,
}

#[derive(Default)]
pub struct Inference {
    /// That of the puzzle in hand.
    pub recursion: Recursion,
    /// The definition of each param that has been checked.
    pub params: Vec<(ConstantId, DefinitionId)>,
    pub learnt: Inferred,
}

struct OpenFunction {
    specialisation: Specialisation,
    /// Its place among all the items that are being checked.
    depth: usize,
    /// Reserved once it is called from within.
    id: Option<FunctionId>,
    /// The outermost open function that it leads to, if it is part of a cycle.
    cycle_head: Option<usize>,
}

impl<'a> Checker<'a> {
    /// Whether all the open items from this depth on are functions, which may form a cycle.
    pub fn is_recursion(&self, depth: usize) -> bool {
        self.inference.recursion.open.iter().filter(|open| open.depth >= depth).count() == self.demands.depth() - depth
    }

    /// Takes note of a call. `Some` is what is known of the function, if it must not be checked now.
    pub fn recursive_call(
        &mut self,
        definition: Definition,
        specialisation: &Specialisation,
        at: &Span,
    ) -> Option<Option<Rc<Known>>> {
        let Recursion { open, places, cycle_heads } = &self.inference.recursion;
        let places_of = |id: DefinitionId| places.get(&id).map_or(&[][..], Vec::as_slice);
        let place_of =
            |head: &Specialisation| places_of(head.0).iter().copied().find(|&at| open[at].specialisation == *head);
        let mut heads = std::iter::successors(Some(specialisation), |member| cycle_heads.get(*member));
        let Some(head) = heads.find_map(place_of) else {
            let is_endless = places_of(specialisation.0).len() >= MAX_OPEN_INSTANCES;
            return is_endless.then(|| self.stop(growing_arguments(definition.name, at))).map(|()| None);
        };
        let (depth, is_itself) = (open[head].depth, open[head].specialisation == *specialisation);
        if !self.is_recursion(depth) {
            self.report(self.cycle(depth, at));
            return Some(None);
        }
        for open in &mut self.inference.recursion.open[head..] {
            open.cycle_head = Some(open.cycle_head.map_or(head, |earlier| earlier.min(head)));
        }
        is_itself.then(|| Some(Rc::new(self.assumed(head, definition.name, at))))
    }

    /// What the earlier passes learnt of an open function.
    fn assumed(&mut self, place: usize, name: &Span, at: &Span) -> Known {
        let id = self.inference.recursion.open[place].id.unwrap_or_else(|| self.reserve_function(name));
        self.inference.recursion.open[place].id = Some(id);
        let summary = self.assumptions.inferred.results.get(&self.inference.recursion.open[place].specialisation);
        let (ty, mut reads) = summary.map_or((Type::Unknown, Reads::default()), |it| (it.ty.clone(), it.reads.clone()));
        let is_read = |param: &&Definition| summary.is_some_and(|summary| summary.params.contains(&param.id));
        for outline in &self.session.outlines {
            for &param in outline.definitions.iter().filter(is_read) {
                reads.add(&self.in_puzzle(outline.id, |checker| checker.definition(param, at)).reads);
            }
        }
        let (kind, uses) = (Some(ExprKind::RememberedCall(id, Vec::new())), Uses { reads, ..Uses::default() });
        Known { kind, ty, uses, searched: Vec::new(), is_faulty: false }
    }

    /// Checks the body of the function whose item has just been opened, and gives the expression that calls it.
    pub fn function(&mut self, definition: Definition<'a>, types: Vec<Type>) -> (ExprKind, Type) {
        let (name, specialisation) = (definition.name, (definition.id, types.clone()));
        let (errors, depth) = (self.errors, self.demands.depth() - 1);
        let recursion = &mut self.inference.recursion;
        recursion.places.entry(specialisation.0).or_default().push(recursion.open.len());
        recursion.open.push(OpenFunction { specialisation, depth, id: None, cycle_head: None });
        let body = self.scoped(&definition.value.span, |checker| {
            for (name, ty) in definition.parameters.unwrap_or_default().iter().zip(types) {
                checker.parameter(name, ty, Origin::Parameter);
            }
            checker.expr(definition.value)
        });
        self.close_function(name, body, errors)
    }

    /// It is kept out of line, so that a long chain of calls does not hold its locals on the stack.
    #[inline(never)]
    fn close_function(&mut self, name: &Span, body: Expr, errors: usize) -> (ExprKind, Type) {
        let OpenFunction { specialisation, id, cycle_head, .. } =
            self.inference.recursion.open.pop().expect("it was opened above");
        self.inference.recursion.places.get_mut(&specialisation.0).and_then(Vec::pop);
        if let Some(head) = cycle_head.and_then(|head| self.inference.recursion.open.get(head)) {
            self.inference.recursion.cycle_heads.insert(specialisation.clone(), head.specialisation.clone());
        }
        if id.is_some() {
            self.learn_result(name, specialisation, &body, self.errors > errors);
        }
        let ty = body.ty.clone();
        let id = id.unwrap_or_else(|| self.reserve_function(name));
        self.define_function(id, body);
        (if cycle_head.is_some() { ExprKind::RememberedCall } else { ExprKind::Call }(id, Vec::new()), ty)
    }

    fn learn_result(&mut self, name: &Span, specialisation: Specialisation, body: &Expr, is_faulty: bool) {
        let params = self.inference.params.iter().filter(|(id, _)| body.reads.params.contains(id));
        let reads = Reads { locals: Vec::new(), params: Vec::new(), ..body.reads.clone() };
        let summary = Summary { ty: body.ty.clone(), reads, params: params.map(|&(_, param)| param).collect() };
        let assumed = self.assumptions.inferred.results.get(&specialisation);
        let is_same = |assumed: &Summary| {
            (&assumed.ty, &assumed.reads) == (&summary.ty, &summary.reads)
                && summary.params.iter().all(|param| assumed.params.contains(param))
        };
        match assumed {
            // A mistake makes the type unknown, and assuming that would hide the mistake.
            Some(_) if is_faulty => {}
            Some(assumed) if is_same(assumed) => {
                let is_settled = !specialisation.1.iter().any(is_open);
                if summary.ty == Type::Unknown && is_settled && self.errors == 0 && !self.outline.is_broken() {
                    self.report(never_ends(name, &body.span));
                }
            }
            _ if self.assumptions.is_final => self.report(growing_result(name, &body.span)),
            _ => drop(self.inference.learnt.results.insert(specialisation, summary)),
        }
    }

    /// The type of a `var` that is about to be bound to a value of this type, and the key under which it is learnt.
    pub fn type_of_var(&self, name: &'a Span, first: &Type) -> (Type, VarKey) {
        let slots = self.frame.names.iter().map(|(_, local)| &self.frame.slots[local.0]);
        let around = slots.filter(|slot| !slot.is_assignable).map(|slot| &slot.ty);
        let key = (std::ptr::from_ref(name).addr(), around.chain([first]).cloned().collect());
        (self.assumptions.inferred.vars.get(&key).unwrap_or(first).clone(), key)
    }

    /// Takes note that a part of a `var`, or all of it, is given a value of a wider type than its own.
    pub fn widen(&mut self, place: &Expr, wider: Type) {
        match &place.kind {
            ExprKind::Local(local) => self.widen_var(*local, wider, &place.span),
            ExprKind::Index(whole, index) => {
                let wider = match (&whole.ty, &index.kind) {
                    (Type::List(_), _) => Type::list(wider),
                    (Type::Grid(dims, _), _) => Type::Grid(*dims, wider.into()),
                    (Type::Record(fields), ExprKind::Literal(place)) => {
                        let mut fields = fields.to_vec();
                        fields[place.int() as usize].1 = wider;
                        Type::Record(fields.into())
                    }
                    _ => return,
                };
                self.widen(whole, wider);
            }
            _ => {}
        }
    }

    fn widen_var(&mut self, local: LocalId, wider: Type, span: &Span) {
        let Some((_, key)) = self.frame.vars.iter().find(|(var, _)| *var == local) else { return };
        if self.assumptions.is_final {
            let mistake = Diagnostic::new(Code::TypeMismatch, format!("the type of `{}` keeps growing", span.text()))
                .at(span, "this is given a value of a wider type")
                .with_note(format!("its type is not settled after {MAX_PASSES} passes over the puzzle"))
                .with_help("a `var` has one type: give it a first value of the type that it will hold");
            return self.report(mistake);
        }
        self.inference.learnt.vars.insert(key.clone(), wider.clone());
        self.frame.slots[local.0].ty = wider;
    }
}

fn growing_arguments(name: &Span, call: &Span) -> Diagnostic {
    Diagnostic::new(Code::TooDeep, format!("`{}` calls itself with ever larger types", name.text()))
        .at(call, "each of these calls has arguments of a new type")
        .with_help("pass values of the types that it was given: `xs + [x]` is as deep as `xs`, but `[xs]` is deeper")
}

fn growing_result(name: &Span, body: &Span) -> Diagnostic {
    Diagnostic::new(Code::TypeMismatch, format!("the result of `{}` has no one type", name.text()))
        .at(body, "this holds a result of the same function inside it")
        .with_help("join the inner results into one flat list, as in `[y for x in xs, y in f(x)]`")
}

fn never_ends(name: &Span, body: &Span) -> Diagnostic {
    Diagnostic::new(Code::Cycle, format!("`{}` always needs another call of itself", name.text()))
        .at(body, "no case gives a value without one")
        .with_help("give it a case that ends the recursion, as in `if n == 0 then 1 else ...`")
}
