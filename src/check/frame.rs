//! The locals of one function, constant, statement or rule: which are in scope, and where each got its value.

use std::mem::{replace, take};

use foldhash::HashMap;

use super::checker::Checker;
use super::demand::Item;
use super::fixpoint::VarKey;
use super::hoist::Uses;
use super::hooks::HookLocals;
use super::index::{Meaning, Role};
use super::outline::{DefinitionId, Outline};
use crate::diagnostic::Span;
use crate::program::{LocalId, Reads};
use crate::value::Type;

#[derive(Default)]
pub struct ItemFrame<'a> {
    /// The names in scope, innermost last.
    pub names: Vec<(&'a str, LocalId)>,
    /// For each name, its locals among `names`.
    by_name: HashMap<&'a str, Vec<LocalId>>,
    pub slots: Vec<Slot>,
    /// Each `var`, and the key under which its type is learnt.
    pub vars: Vec<(LocalId, VarKey)>,
    /// The states that `trail` visits, where it may be called.
    pub trail: Option<LocalId>,
    /// What the expressions finished so far add up to.
    pub uses: Uses,
    pub searched: Vec<Searched>,
    /// The prelude never sees a file's names.
    pub is_prelude: bool,
    /// The use of a rule whose names are in sight, as an index into `Outline::instances`.
    pub instance: Option<usize>,
    /// The levels of the blocks and loops around the step in hand.
    pub nesting: usize,
    pub hooks: HookLocals,
    /// The actions that are being written out, outermost first.
    pub open_actions: Vec<usize>,
}

pub struct Slot {
    pub ty: Type,
    pub origin: Origin,
    /// Absent for a name that the language binds, such as `next`.
    pub name: Option<Span>,
    /// Whether it is a `var`.
    pub is_assignable: bool,
}

pub enum Origin {
    Parameter,
    /// A name of a rule or its block, which differs from move to move.
    Rule,
    /// Something that a search found.
    Finding,
    /// An item of a list that reads these. Their locals are of the other origins.
    Item(Reads),
}

/// A parameter on which a `find` in its function depends, so that no state may be passed to it.
#[derive(Clone)]
pub struct Searched {
    pub parameter: LocalId,
    pub find: Span,
}

impl<'a> ItemFrame<'a> {
    pub fn of(item: Item, outline: &Outline) -> Self {
        match item {
            Item::Definition(DefinitionId::Prelude(_)) => Self { is_prelude: true, ..Self::default() },
            Item::Definition(DefinitionId::File(_, index)) => Self::within(outline.definitions[index].instance),
            Item::State(index) => Self::within(outline.states[index].instance),
            _ => Self::default(),
        }
    }

    pub fn within(instance: Option<usize>) -> Self {
        Self { instance, ..Self::default() }
    }

    pub fn look_up(&self, name: &str) -> Option<LocalId> {
        self.by_name.get(name)?.last().copied()
    }

    /// Starts on the next line of `blocked` or of the moves, which has a frame of its own but adds to the same uses.
    pub fn renew(&mut self, instance: Option<usize>) {
        *self = Self { uses: take(&mut self.uses), ..Self::within(instance) };
    }

    pub fn enter(&mut self, name: &'a str, local: LocalId) -> LocalId {
        self.names.push((name, local));
        self.by_name.entry(name).or_default().push(local);
        local
    }

    /// A slot that no name leads to.
    pub fn slot(&mut self, ty: Type, origin: Origin, name: Option<&Span>) -> LocalId {
        self.slots.push(Slot { ty, origin, name: name.cloned(), is_assignable: false });
        LocalId(self.slots.len() - 1)
    }

    /// These reads, with what each loop's name was drawn from in place of that name.
    pub fn roots(&self, reads: &Reads) -> Reads {
        let mut roots = Reads { variables: reads.variables.clone(), ..Reads::default() };
        for &local in &reads.locals {
            match &self.slots[local.0].origin {
                Origin::Item(list) => roots.add(list),
                _ => roots.add(&Reads { locals: vec![local], ..Reads::default() }),
            }
        }
        roots
    }
}

impl<'a> Checker<'a> {
    /// Brings a name that the user wrote into scope.
    pub fn bind(&mut self, name: &'a Span, ty: Type, origin: Origin) -> LocalId {
        self.mention(name, |_| Meaning::value(name.text(), Role::Local, &ty, Some(name)));
        let local = self.frame.slot(ty, origin, Some(name));
        self.frame.enter(name.text(), local)
    }

    /// Brings one of the language's inner names into scope.
    pub fn bind_inner(&mut self, name: &'static str, ty: Type, origin: Origin) -> LocalId {
        let local = self.frame.slot(ty, origin, None);
        self.frame.enter(name, local)
    }

    /// Checks a hook or an action as a part of the frame in hand. It sees the names of its own place, and none of the
    /// locals that are in scope.
    pub fn inlined(&mut self, instance: Option<usize>, region: &Span, check: impl FnOnce(&mut Self)) {
        let frame = &mut self.frame;
        let outer = (take(&mut frame.names), take(&mut frame.by_name), replace(&mut frame.instance, instance));
        self.scoped(region, check);
        (self.frame.names, self.frame.by_name, self.frame.instance) = outer;
    }

    /// Checks a region of the text. The names that are bound meanwhile go out of scope at its end.
    pub fn scoped<T>(&mut self, region: &Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, trail) = (self.frame.names.len(), self.frame.trail);
        let checked = check(self);
        self.end_scope(outer, region);
        self.frame.trail = trail;
        checked
    }

    #[inline(never)]
    fn end_scope(&mut self, outer: usize, region: &Span) {
        self.index_locals(outer, region);
        for (name, _) in self.frame.names.drain(outer..) {
            self.frame.by_name.get_mut(name).and_then(Vec::pop);
        }
    }
}
