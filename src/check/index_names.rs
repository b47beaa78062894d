//! Fills in the part of the `Index` that comes from the outlines: the names of each puzzle and of each use of a rule,
//! and the rules with their parameters.

use super::checker::Checker;
use super::demand::Item;
use super::index::{Meaning, Mention, Role, Visible};
use super::instance::rule_usage;
use super::namespace::{Declared, Namespace, ranked};
use super::outline::{FIXED_NAMES, Global};
use super::prelude;
use crate::builtins::Builtin;
use crate::syntax::standard;
use crate::syntax::tree::RuleDefinition;
use crate::value::Type;

impl<'a> Checker<'a> {
    /// Notes where each name that is no local is defined and in scope, those of the innermost namespaces first.
    pub(super) fn index_names(&mut self) {
        if !self.session.indexes {
            return;
        }
        for outline in self.session.outlines.iter().rev() {
            let instances = (0..outline.instances.len()).map(Some).chain([None]);
            let namespaces = instances.map(|instance| Namespace { puzzle: outline.id, instance });
            namespaces.for_each(|namespace| self.in_puzzle(outline.id, |checker| checker.index_namespace(namespace)));
            for rule in &outline.rules {
                let meaning = rule_meaning(rule);
                self.mention(&rule.name, |_| meaning.clone());
                self.index.rules.push(meaning);
            }
        }
        self.index.rules.extend(standard::rules().iter().map(|rule| Meaning {
            doc: Some(rule.doc.clone()),
            ..Meaning::new(rule.name, Role::Rule, format!("rule {}", rule.usage), None)
        }));
        let written = prelude::entries().iter().map(|entry| match entry.is_function() {
            true => Meaning::function(entry.name, None),
            false => Meaning::built_in(entry.name, &Type::Unknown),
        });
        let built_in = (FIXED_NAMES.iter().map(|(name, _)| Meaning::built_in(name, &Type::Unknown)))
            .chain(written)
            .chain(Builtin::ALL.iter().map(|builtin| Meaning::function(builtin.name(), None)));
        self.index.visible.extend(built_in.map(|meaning| Visible { meaning, region: None }));
    }

    /// A namespace of the puzzle in hand.
    fn index_namespace(&mut self, namespace: Namespace) {
        let (names, children) = self.names_in(namespace);
        let rank = |global| u8::from(!matches!(global, Global::State(_)));
        let declared =
            ranked(&mut names.values().map(|&(global, name)| (rank(global), name))).into_iter().map(|text| {
                let (global, name) = names[text];
                (name, self.meaning_of(Declared { global, name, puzzle: namespace.puzzle }))
            });
        let owners = ranked(&mut children.values().map(|&(_, name)| (0, name))).into_iter();
        let owners = owners.map(|text| (children[text].1, self.owner_meaning(text, children[text].0)));
        let meanings: Vec<_> = declared.chain(owners).map(|(name, meaning)| (name, meaning.in_a_file())).collect();

        let instance = namespace.instance.map(|index| &self.outline.instances[index]);
        let (owner, region) = match instance {
            Some(instance) => (Some(instance.name), Some(instance.rule.span.clone())),
            None => (self.outline.name, self.outline.span.cloned()),
        };
        if let Some(instance) = instance {
            self.mention(&instance.written.name, |_| rule_meaning(instance.rule));
            for named in instance.written.arguments.iter().flat_map(|(name, _)| name) {
                let parameter = meanings.iter().find(|(name, _)| name.text() == named.text());
                parameter.into_iter().for_each(|(_, meaning)| self.mention(named, |_| meaning.clone()));
            }
        }
        for (name, meaning) in meanings {
            self.index.mentions.push(Mention { span: name.clone(), meaning: meaning.clone() });
            let is_offered = instance.is_none_or(|instance| instance.offers(name));
            self.index.members.extend(owner.filter(|_| is_offered).map(|owner| (owner.text().into(), meaning.clone())));
            self.index.visible.push(Visible { meaning, region: region.clone() });
        }
    }

    fn meaning_of(&self, declared: Declared<'a>) -> Meaning {
        let known = |item: Item| self.demands.known(item).map_or(Type::Unknown, |known| known.ty.clone());
        let ty = match declared.global {
            Global::Definition(index) => match self.outline.definitions[index] {
                own if own.parameters.is_some() => return Meaning::function(own.name.text(), Some(own)),
                own => known(Item::Definition(own.id)),
            },
            Global::Action(index) => {
                let action = self.outline.actions[index].written;
                return Meaning::action(&action.name, &action.parameters);
            }
            Global::State(index) => known(Item::State(index)),
            Global::Field(index) => self.outline.fields[index].format.ty(),
            Global::Ambiguous => Type::Unknown,
        };
        Meaning::declared(declared, &ty)
    }

    /// The meaning of the name of a rule's use, or of an inner puzzle.
    pub(super) fn owner_meaning(&self, name: &str, owner: Namespace) -> Meaning {
        let outline = &self.session.outlines[owner.puzzle.0];
        match owner.instance.map(|index| &outline.instances[index]) {
            Some(instance) if instance.written.alias.is_none() => rule_meaning(instance.rule),
            Some(instance) => {
                Meaning { name: name.into(), definition: Some(instance.name.clone()), ..rule_meaning(instance.rule) }
            }
            None => Meaning::new(name, Role::Rule, format!("puzzle {name}"), outline.name),
        }
    }
}

fn rule_meaning(rule: &RuleDefinition) -> Meaning {
    let name = rule.name.text();
    let standard = standard::rules().iter().find(|it| it.name == name && rule.name.source.name == standard::NAME);
    let meaning = Meaning::new(name, Role::Rule, format!("rule {}", rule_usage(rule)), Some(&rule.name));
    Meaning { doc: standard.map(|standard| standard.doc.clone()), ..meaning }
}
