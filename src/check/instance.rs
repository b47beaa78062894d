//! The uses of rules. The statements of each join those of the puzzle, in the place of the `use`, and each argument
//! becomes a definition that stands for its expression.

use super::advice::{a, source};
use super::checker::Checker;
use super::convert::converted;
use super::duplicate::twice;
use super::namespace::{Children, Names, Namespace};
use super::outline::{Definition, DefinitionId, Global, Outline};
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, counted, nearest};
use crate::program::{Expr, ExprKind, FILE};
use crate::syntax::standard;
use crate::syntax::token::tokens;
use crate::syntax::tree::{self, Home, Name, RuleDefinition, Use};
use crate::value::Type;

/// One use of a rule.
pub struct Instance<'a> {
    pub written: &'a Use,
    /// The `as` name, or else the rule's.
    pub name: &'a Name,
    pub rule: &'a RuleDefinition,
    /// The namespace whose names it sees besides its own. A standard rule sees none.
    pub home: Option<Namespace>,
    /// What comes before its names from outside: `guarded.inner.`.
    pub prefix: String,
    /// What comes before the labels of its moves: the `as` names among those.
    pub label_prefix: String,
    pub names: Names<'a>,
    pub children: Children<'a>,
}

impl Instance<'_> {
    /// That of its rule, if it is a standard one.
    pub fn doc(&self) -> Option<&'static str> {
        let rules = standard::rules().iter().filter(|_| self.home.is_none());
        rules.filter(|rule| rule.name == self.rule.name.text()).map(|rule| rule.doc.as_str()).next()
    }

    /// Whether one of its names is meant for use outside: no parameter, and of a standard rule only what it offers.
    pub fn offers(&self, name: &Name) -> bool {
        self.rule.parameters.iter().all(|(parameter, _)| parameter != name)
            && self.doc().is_none_or(|doc| doc.contains(&format!("`{}`", name.text())))
    }
}

/// What the parameter of a rule takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Any,
    /// As TILES in a call of a built-in: one tile stands for the list of just that.
    Tiles,
}

impl<'a> Outline<'a> {
    /// Takes in a `use` that stands at the top level, or in the instance `user`.
    pub(super) fn add_use(&mut self, written: &'a Use, span: &'a Span, user: Option<usize>) {
        let (rule, home) = written.rule.as_ref().expect("a `use` without its rule is broken");
        let (index, name) = (self.instances.len(), written.alias.as_ref().unwrap_or(&written.name));
        let help = format!("give each use a name of its own, as in `use {} as other`", written.name.text());
        if !self.declare_child(name, Namespace { puzzle: self.id, instance: Some(index) }, user, &help) {
            return;
        }
        let outer = user.map(|user| &self.instances[user]);
        let alias = written.alias.as_ref().map(|alias| format!("{}.", alias.text())).unwrap_or_default();
        self.instances.push(Instance {
            written,
            name,
            rule,
            home: match home {
                Home::Standard => None,
                Home::File => Some(Namespace { puzzle: FILE, instance: None }),
                Home::Puzzle => Some(Namespace { puzzle: self.id, instance: None }),
            },
            prefix: format!("{}{}.", outer.map_or("", |outer| &outer.prefix), name.text()),
            label_prefix: format!("{}{alias}", outer.map_or("", |outer| &outer.label_prefix)),
            names: Names::default(),
            children: Children::default(),
        });
        let (given, mistake) = matched(written, rule, span);
        let is_matched = mistake.is_none();
        self.mistakes.extend(mistake);
        for ((name, default), given) in rule.parameters.iter().zip(given) {
            let value = given.map(|given| (given, user)).or(default.as_ref().map(|default| (default, Some(index))));
            let global = match value.filter(|_| is_matched) {
                Some((value, instance)) => {
                    let is_tiles = *home == Home::Standard && name.text().ends_with("tiles");
                    let argument = Some(if is_tiles { Argument::Tiles } else { Argument::Any });
                    let id = DefinitionId::File(self.id, self.definitions.len());
                    let (parameters, is_param) = (None, false);
                    self.definitions.push(Definition { id, name, parameters, value, is_param, instance, argument });
                    Global::Definition(self.definitions.len() - 1)
                }
                None => Global::Ambiguous,
            };
            if let Some((_, first)) = self.instances[index].names.insert(name.text(), (global, name)) {
                let mistake = twice(&format!("the parameter `{}`", name.text()), name, first);
                self.mistakes.push(mistake.with_help("give each parameter a name of its own"));
            }
        }
        self.add_all(&rule.statements, Some(index));
    }

    /// Gives a name to a use of a rule or to an inner puzzle, unless it is taken.
    pub(super) fn declare_child(&mut self, name: &'a Name, child: Namespace, owner: Option<usize>, help: &str) -> bool {
        let children = owner.map_or(&mut self.children, |owner| &mut self.instances[owner].children);
        let (_, first) = *children.entry(name.text()).or_insert((child, name));
        let is_new = std::ptr::eq(first, name);
        if !is_new {
            self.mistakes.push(twice(&format!("the name `{}`", name.text()), name, first).with_help(help));
        }
        is_new
    }

    /// A name of an instance as it is written from the top level.
    pub fn qualified(&self, instance: Option<usize>, name: &Name) -> String {
        format!("{}{}", instance.map_or("", |index| &self.instances[index].prefix), name.text())
    }
}

/// The name of a rule, with its parameters if it has any.
pub fn rule_usage(rule: &RuleDefinition) -> String {
    let written = |(name, default): &(Name, Option<tree::Expr>)| match default {
        Some(default) => format!("{} = {}", name.text(), source(&default.span)),
        None => name.text().into(),
    };
    match rule.parameters.iter().map(written).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => rule.name.text().into(),
        list => format!("{}({list})", rule.name.text()),
    }
}

/// The argument that a `use` gives each parameter, and the first mistake among them.
fn matched<'a>(
    written: &'a Use,
    rule: &RuleDefinition,
    span: &Span,
) -> (Vec<Option<&'a tree::Expr>>, Option<Diagnostic>) {
    let (name, mut given) = (written.name.text(), vec![None::<&tree::Expr>; rule.parameters.len()]);
    let wrong = |message: String| {
        Diagnostic::new(Code::WrongArguments, message).with_help(format!("the rule is `{}`", rule_usage(rule)))
    };
    let parameters = || rule.parameters.iter().map(|(parameter, _)| parameter.text());
    let mut follows_named = false;
    let mistake = written.arguments.iter().enumerate().find_map(|(position, (parameter, value))| {
        let place = match parameter {
            Some(parameter) => {
                follows_named = true;
                let text = parameter.text();
                let Some(place) = parameters().position(|known| known == text) else {
                    let mistake = wrong(format!("`{name}` has no parameter `{text}`")).at(parameter, "not one of them");
                    return Some(
                        nearest(text, parameters())
                            .into_iter()
                            .fold(mistake, |mistake, meant| did_you_mean(mistake, parameter, meant)),
                    );
                };
                place
            }
            None if follows_named => {
                let mistake = wrong("an argument without a name cannot follow one that has a name".into());
                return Some(mistake.at(&value.span, "say which parameter this is for"));
            }
            None if position >= given.len() => {
                let (most, found) = (counted(given.len(), "argument"), written.arguments.len());
                return Some(
                    wrong(format!("`{name}` takes {most}, but is given {found}")).at(&value.span, "one too many"),
                );
            }
            None => position,
        };
        let first = given[place].replace(value)?;
        let what = format!("the argument for `{}`", rule.parameters[place].0.text());
        Some(twice(&what, &value.span, &first.span).with_help("remove one of the two"))
    });
    let missing = rule.parameters.iter().zip(&given).find(|((_, default), given)| default.is_none() && given.is_none());
    let missing = missing.map(|((parameter, _), _)| {
        wrong(format!("`{name}` needs an argument for `{}`", parameter.text())).at(span, "this gives none")
    });
    (given, mistake.or(missing))
}

impl Checker<'_> {
    /// The argument for the tiles of a standard rule, as a list.
    pub fn tile_list(&mut self, value: Expr, parameter: &Name) -> Expr {
        if !self.has_board() {
            return value;
        }
        let (tile, span) = (self.board_types(&value.span).1, value.span.clone());
        if value.ty != Type::Unknown && tile != Type::Unknown && value.ty.unify(&tile).is_some() {
            return self.node(ExprKind::List(vec![value]), Type::list(tile), &span);
        }
        let wanted = Type::list(tile);
        if converted(&value.ty, &wanted).is_some() {
            return self.convert(value, &wanted);
        }
        let (found, tile) = (a(&value.ty), wanted.item().map(a).unwrap_or_default());
        let message = format!("`{}` takes one tile or a list of them, but this is {found}", parameter.text());
        let mistake = Diagnostic::new(Code::TypeMismatch, message)
            .at(&span, format!("this is {found}, but each tile of the board is {tile}"))
            .with_help("name the tiles as the board has them: `'$'` or `\"$*\"` for chars, `7` or `[7, 8]` for ints");
        self.refuse(mistake, &span)
    }

    /// Points out the arguments that a mistake inside a rule names.
    pub fn with_arguments(&self, mistake: Diagnostic) -> Diagnostic {
        let Some(place) = mistake.places().first().map(|label| label.span.clone()) else { return mistake };
        let is_inside = |span: &Span| std::sync::Arc::ptr_eq(&span.source, &place.source);
        let is_named = |argument: &&Definition| {
            argument.argument.is_some()
                && is_inside(argument.name)
                && !is_inside(&argument.value.span)
                && (mistake.places().iter().filter(|label| is_inside(&label.span)))
                    .any(|label| tokens(label.span.text()).any(|token| token.is(argument.name.text())))
        };
        let arguments: Vec<_> = self.outline.definitions.iter().filter(is_named).collect();
        let label = |mistake: Diagnostic, argument: &Definition| {
            mistake.at(&argument.value.span, format!("this is `{}`", argument.name.text()))
        };
        arguments.into_iter().fold(mistake, label)
    }
}
