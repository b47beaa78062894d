//! Which names are in sight where. The file, each inner puzzle and each use of a rule has names of its own, and sees
//! those of the place where it is defined.

use foldhash::HashMap;

use super::checker::Checker;
use super::outline::{Definition, Global};
use super::prelude;
use crate::builtins::Builtin;
use crate::program::{FILE, PuzzleId};
use crate::syntax::tree::{self, Name};

#[derive(Clone, Copy)]
pub struct Namespace {
    pub puzzle: PuzzleId,
    /// An index into that puzzle's `Outline::instances`, or `None` for its top level.
    pub instance: Option<usize>,
}

/// The meaning of each name that a namespace defines, and where it does.
pub type Names<'a> = HashMap<&'a str, (Global, &'a Name)>;

/// The uses of rules and the inner puzzles in a namespace. They are looked up apart from values.
pub type Children<'a> = HashMap<&'a str, (Namespace, &'a Name)>;

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// It indexes the outline of `puzzle`.
    pub global: Global,
    pub name: &'a Name,
    pub puzzle: PuzzleId,
}

/// What a name stands for where it is called.
pub enum Callee<'a> {
    Function(PuzzleId, Definition<'a>),
    /// An index into that puzzle's `Outline::actions`.
    Action(PuzzleId, usize),
    Ambiguous,
    /// Nothing that the file defines, so a built-in of this name if there is one.
    Other(&'a Name),
}

impl<'a> Checker<'a> {
    /// That of the frame in hand.
    pub fn namespace(&self) -> Namespace {
        Namespace { puzzle: self.program.id, instance: self.frame.instance }
    }

    /// The meaning of a name that is no local, as the frame in hand sees it.
    pub fn declared(&self, name: &str) -> Option<Declared<'a>> {
        self.declared_from(self.namespace(), name).filter(|_| !self.frame.is_prelude)
    }

    /// Likewise, if the name belongs to the puzzle in hand.
    pub fn global(&self, name: &str) -> Option<Global> {
        self.declared(name).filter(|declared| declared.puzzle == self.program.id).map(|declared| declared.global)
    }

    /// The meaning of `name` or of `a.b.name`, as the frame in hand sees it.
    pub fn declared_at(&self, path: &[&Name]) -> Option<Declared<'a>> {
        self.declared_at_from(self.namespace(), path).filter(|_| !self.frame.is_prelude)
    }

    /// The namespace that `a` or `a.b` names, as the frame in hand sees it.
    pub fn child_at(&self, path: &[&Name]) -> Option<Namespace> {
        self.child_from(self.namespace(), path).filter(|_| !self.frame.is_prelude)
    }

    pub fn member_of(&self, owner: Namespace, name: &str) -> Option<Declared<'a>> {
        self.names_in(owner).0.get(name).map(|&(global, name)| Declared { global, name, puzzle: owner.puzzle })
    }

    pub fn names_in(&self, namespace: Namespace) -> (&'a Names<'a>, &'a Children<'a>) {
        let outline = &self.session.outlines[namespace.puzzle.0];
        match namespace.instance {
            Some(index) => (&outline.instances[index].names, &outline.instances[index].children),
            None => (&outline.names, &outline.children),
        }
    }

    /// A namespace, and then each whose names it sees.
    pub fn enclosing(&self, namespace: Namespace) -> impl Iterator<Item = Namespace> + use<'a> {
        let outlines = &self.session.outlines;
        std::iter::successors(Some(namespace), move |&Namespace { puzzle, instance }| match instance {
            Some(index) => outlines[puzzle.0].instances[index].home,
            None => (puzzle != FILE).then_some(Namespace { puzzle: FILE, instance: None }),
        })
    }

    /// The functions, or else the values, that the frame in hand sees: the nearest namespace first, and in each the
    /// variables, the fields and then the definitions.
    pub fn names_in_sight(&self, functions: bool) -> Vec<&'a str> {
        let mut names = Vec::new();
        for namespace in self.enclosing(self.namespace()) {
            let definitions = &self.session.outlines[namespace.puzzle.0].definitions;
            names.extend(ranked(&mut self.names_in(namespace).0.values().filter_map(|&(global, name)| {
                let (rank, is_function) = match global {
                    Global::State(_) => (0, false),
                    Global::Field(_) => (1, false),
                    Global::Definition(index) => (2, definitions[index].parameters.is_some()),
                    Global::Ambiguous => (3, functions),
                    Global::Action(_) => return None,
                };
                (is_function == functions).then_some((rank, name))
            })));
        }
        names
    }

    fn declared_from(&self, from: Namespace, name: &str) -> Option<Declared<'a>> {
        self.enclosing(from).find_map(|namespace| self.member_of(namespace, name))
    }

    fn declared_at_from(&self, from: Namespace, path: &[&Name]) -> Option<Declared<'a>> {
        match path.split_last()? {
            (name, []) => self.declared_from(from, name.text()),
            (name, qualifiers) => self.member_of(self.child_from(from, qualifiers)?, name.text()),
        }
    }

    fn child_from(&self, from: Namespace, path: &[&Name]) -> Option<Namespace> {
        let child = |owner, name: &Name| self.names_in(owner).1.get(name.text()).map(|&(child, _)| child);
        let (first, rest) = path.split_first()?;
        let outermost = self.enclosing(from).find_map(|namespace| child(namespace, first))?;
        rest.iter().try_fold(outermost, |owner, name| child(owner, name))
    }

    /// What a call of `name` or of `a.b.name` runs.
    pub fn callee(&self, path: &'a [Name]) -> Callee<'a> {
        self.callee_of(self.declared_at(&Vec::from_iter(path)), path.last().expect("a path has a name"))
    }

    /// What a call of a name with this meaning runs. The argument of a rule is followed to the function that it names.
    pub fn callee_of(&self, mut declared: Option<Declared<'a>>, called: &'a Name) -> Callee<'a> {
        let mut name = called;
        // Arguments that name one another in a circle name no function.
        for _ in self.session.outlines.iter().flat_map(|outline| 0..=outline.definitions.len()) {
            let Some(Declared { global, puzzle, .. }) = declared else { break };
            let definition = match global {
                Global::Ambiguous => return Callee::Ambiguous,
                Global::Action(index) => return Callee::Action(puzzle, index),
                Global::Definition(index) => self.session.outlines[puzzle.0].definitions[index],
                Global::State(_) | Global::Field(_) => break,
            };
            if definition.parameters.is_some() {
                return Callee::Function(puzzle, definition);
            }
            let Some(path) = path_of(definition.value).filter(|_| definition.argument.is_some()) else { break };
            declared = self.declared_at_from(Namespace { puzzle, instance: definition.instance }, &path);
            name = if let [only] = path[..] { only } else { called };
        }
        Callee::Other(if self.is_built_in_function(name.text()) { name } else { called })
    }

    /// Whether the argument of a rule names a function or an action, and so need not be a value.
    pub fn names_callee(&self, argument: Definition<'a>) -> bool {
        let Some(path) = path_of(argument.value) else { return false };
        let namespace = Namespace { puzzle: self.program.id, instance: argument.instance };
        match self.callee_of(self.declared_at_from(namespace, &path), path[path.len() - 1]) {
            Callee::Other(name) => self.is_built_in_function(name.text()),
            _ => true,
        }
    }

    pub fn is_built_in_function(&self, name: &str) -> bool {
        Builtin::named(name).is_some() || prelude::named(name).is_some_and(prelude::PreludeEntry::is_function)
    }
}

/// Names by their ranks, and within a rank in the order of the text.
pub fn ranked<'a>(names: &mut dyn Iterator<Item = (u8, &'a Name)>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.map(|(rank, name)| (rank, name.range.start, name.text())).collect();
    names.sort_unstable();
    names.into_iter().map(|(.., name)| name).collect()
}

/// The names of `a` or of `a.b.c`.
pub fn path_of(mut expr: &tree::Expr) -> Option<Vec<&Name>> {
    let mut path = Vec::new();
    while let tree::ExprKind::Member(whole, name) = &expr.kind {
        path.push(name);
        expr = whole;
    }
    let tree::ExprKind::Name(first) = &expr.kind else { return None };
    path.push(first);
    path.reverse();
    Some(path)
}
