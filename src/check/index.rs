//! What each name of a puzzle means and where it is in scope, for an editor's hover and completion.

use super::checker::Checker;
use super::namespace::Declared;
use super::outline::{Definition, FIXED_NAMES, Global, call_usage};
use super::prelude;
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::syntax::standard;
use crate::value::Type;

#[derive(Debug, Default)]
pub struct Index {
    pub(super) mentions: Vec<Mention>,
    pub(super) visible: Vec<Visible>,
    /// The names within each use of a rule and each inner puzzle, with the name of that.
    pub(super) members: Vec<(String, Meaning)>,
    /// The file's, and then the standard ones.
    pub(super) rules: Vec<Meaning>,
}

/// A use of a name, or its definition.
#[derive(Debug)]
pub struct Mention {
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Debug)]
pub struct Visible {
    pub meaning: Meaning,
    /// Where an inner name is in scope. The others are so everywhere.
    pub region: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Meaning {
    pub name: String,
    pub role: Role,
    /// The name with its type as far as that is known: `size: int`, `home(int): cell`, `len(xs)`.
    pub signature: String,
    /// What a built-in gives, in one sentence.
    pub doc: Option<String>,
    /// The name in its definition, unless it is built in.
    pub definition: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A `param`, a `let` value, a field of the input or a built-in value.
    Constant,
    Variable,
    Local,
    Function,
    /// A rule, a use of one, or an inner puzzle.
    Rule,
}

impl Index {
    /// In every file. A name in a function that is called at several types has one for each.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The name at a byte offset of the main file, or just before it. In a function that is called at several types,
    /// it has those of the first call.
    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        self.mentions.iter().find(|mention| touches(&mention.span, offset))
    }

    /// What may follow `owner.`, if that is the use of a rule or an inner puzzle.
    pub fn members<'i>(&'i self, owner: &'i str) -> impl Iterator<Item = &'i Meaning> {
        self.members.iter().filter(move |(name, _)| name == owner).map(|(_, meaning)| meaning)
    }

    /// What may follow `use`. The signature of each lists its parameters.
    pub fn rules(&self) -> &[Meaning] {
        &self.rules
    }

    /// The names in scope at a byte offset of the main file, innermost first, without those that others hide.
    pub fn in_scope(&self, offset: usize) -> impl Iterator<Item = &Meaning> {
        let mut seen = foldhash::HashSet::default();
        let is_visible = move |name: &&Visible| name.region.as_ref().is_none_or(|region| touches(region, offset));
        let meanings = self.visible.iter().filter(is_visible).map(|name| &name.meaning);
        meanings.filter(move |&meaning| seen.insert((&meaning.name, meaning.role == Role::Function)))
    }
}

fn touches(span: &Span, offset: usize) -> bool {
    span.source.is_main_file() && (span.range.start..=span.range.end).contains(&offset)
}

impl Meaning {
    pub(super) fn new(name: &str, role: Role, signature: String, definition: Option<&Span>) -> Self {
        Self { name: name.into(), role, signature, doc: None, definition: definition.cloned() }
    }

    pub(super) fn value(name: &str, role: Role, ty: &Type, definition: Option<&Span>) -> Self {
        Self::new(name, role, if *ty == Type::Unknown { name.into() } else { format!("{name}: {ty}") }, definition)
    }

    /// Without a definition that lies in the standard rules, which no editor can open.
    pub(super) fn in_a_file(self) -> Self {
        Self { definition: self.definition.filter(|name| name.source.name != standard::NAME), ..self }
    }

    /// A value that the file declares.
    pub(super) fn declared(declared: Declared, ty: &Type) -> Self {
        let role = if matches!(declared.global, Global::State(_)) { Role::Variable } else { Role::Constant };
        Self::value(declared.name.text(), role, ty, Some(declared.name))
    }

    /// A value that every puzzle has.
    pub(super) fn built_in(name: &str, ty: &Type) -> Self {
        let fixed = FIXED_NAMES.iter().find(|(fixed, _)| *fixed == name);
        let doc = fixed.map(|(_, meaning)| format!("T{}.", &meaning[1..]));
        let doc = doc.or(prelude::named(name).map(|entry| entry.doc.into()));
        let role = if matches!(name, "here" | "tile") { Role::Variable } else { Role::Constant };
        Self { doc, ..Self::value(name, role, ty, None) }
    }

    pub(super) fn action(name: &Span, parameters: &[Span]) -> Self {
        Self::new(name.text(), Role::Function, format!("action {}", call_usage(name, parameters)), Some(name))
    }

    /// A function of the file if it is defined there, and otherwise a built-in one.
    pub(super) fn function(name: &str, own: Option<Definition>) -> Self {
        let built_in = prelude::named(name).map(|entry| (entry.usage, entry.doc));
        let built_in = built_in.or(Builtin::named(name).map(|builtin| (builtin.usage(), builtin.doc())));
        let (signature, doc) = match (own, built_in) {
            (None, Some((usage, doc))) => (usage.into(), Some(doc.into())),
            _ => (own.map_or_else(|| name.into(), |own| own.usage()), None),
        };
        Self { name: name.into(), role: Role::Function, signature, doc, definition: own.map(|own| own.name.clone()) }
    }

    pub(super) fn call(name: &str, own: Option<Definition>, arguments: &[Type], result: &Type) -> Self {
        let function = Self::function(name, own);
        if own.is_none() || *result == Type::Unknown {
            return function;
        }
        let arguments: Vec<_> = arguments.iter().map(Type::to_string).collect();
        Self { signature: format!("{name}({}): {result}", arguments.join(", ")), ..function }
    }
}

impl Checker<'_> {
    pub(super) fn mention(&mut self, span: &Span, meaning: impl FnOnce(&Self) -> Meaning) {
        if self.session.indexes && !self.frame.is_prelude {
            let meaning = meaning(self).in_a_file();
            self.index.mentions.push(Mention { span: span.clone(), meaning });
        }
    }

    /// Notes the inner names from the `first` on, which are about to go out of scope at the end of a region.
    pub(super) fn index_locals(&mut self, first: usize, region: &Span) {
        if !self.session.indexes || self.frame.is_prelude {
            return;
        }
        for &(name, local) in self.frame.names[first..].iter().rev() {
            let slot = &self.frame.slots[local.0];
            let meaning = Meaning::value(name, Role::Local, &slot.ty, slot.name.as_ref());
            self.index.visible.push(Visible { meaning, region: Some(region.clone()) });
        }
    }
}
