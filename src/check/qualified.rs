//! Names with a dot in them: those of a rule's use or of an inner puzzle, from outside.

use super::advice::source;
use super::checker::Checker;
use super::index::Meaning;
use super::methods::method;
use super::namespace::{Namespace, path_of, ranked};
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, listed, nearest};
use crate::program::Expr;
use crate::syntax::tree::{self, Name};

/// The most names of a rule or a puzzle that a help lists.
const LISTED_MEMBERS: usize = 10;

impl<'a> Checker<'a> {
    /// `whole.name`, whether that is a qualified name or a part of a value.
    pub fn dotted(&mut self, whole: &'a tree::Expr, name: &'a Name, span: &Span) -> Expr {
        let Some(path) = self.qualifiers(whole) else { return self.member(whole, name, span) };
        let Some(owner) = self.child_at(&path) else {
            return match self.misspelt_owner(path[0]) {
                _ if self.is_doubtful_owner(&path) => Self::stub(span),
                Some(mistake) if !self.outline.may_hide_names() => self.refuse(mistake, span),
                _ => self.member(whole, name, span),
            };
        };
        match self.member_of(owner, name.text()) {
            Some(declared) => {
                self.mention_owner(&path, owner);
                let Some(value) = self.value_of(declared, span) else {
                    let text = source(span);
                    let mistake = Diagnostic::new(Code::UnknownName, format!("`{text}` is not a value"))
                        .at(name, "this needs its arguments")
                        .at(declared.name, "it is defined here");
                    return self.refuse(mistake.with_help(format!("call it, as in `{text}(...)`")), span);
                };
                self.mention(name, |_| Meaning::declared(declared, &value.ty));
                value
            }
            None => match self.no_such_member(&path, name).filter(|_| self.declared_at(&path).is_none()) {
                Some(mistake) => self.refuse(mistake, span),
                None => self.member(whole, name, span),
            },
        }
    }

    /// `whole.name(arguments)`.
    pub fn member_call(
        &mut self,
        whole: &'a tree::Expr,
        name: &'a Name,
        written: &'a [tree::Expr],
        span: &Span,
    ) -> Expr {
        let as_method = || method(Code::ForeignSyntax, &whole.span, name, !written.is_empty());
        let Some(path) = self.qualifiers(whole) else { return self.refuse(as_method(), span) };
        let owner = self.child_at(&path);
        match owner.and_then(|owner| self.member_of(owner, name.text())) {
            Some(declared) => {
                owner.into_iter().for_each(|owner| self.mention_owner(&path, owner));
                let arguments = written.iter().map(|argument| self.expr(argument)).collect();
                self.apply(self.callee_of(Some(declared), name), name, arguments, span)
            }
            None if owner.is_none() && self.is_doubtful_owner(&path) => Self::stub(span),
            None => self.refuse(self.no_such_member(&path, name).unwrap_or_else(as_method), span),
        }
    }

    /// The names before a dot, unless they begin with a local.
    fn qualifiers(&self, whole: &'a tree::Expr) -> Option<Vec<&'a Name>> {
        path_of(whole).filter(|path| self.frame.look_up(path[0].text()).is_none())
    }

    /// Whether a broken statement may have been meant to define the first name of a path.
    fn is_doubtful_owner(&self, path: &[&Name]) -> bool {
        self.is_doubtful(path[0].text()) && self.declared(path[0].text()).is_none()
    }

    fn mention_owner(&mut self, path: &[&Name], owner: Namespace) {
        let name = path[path.len() - 1];
        self.mention(name, |checker| checker.owner_meaning(name.text(), owner));
    }

    /// The mistake of a name before a dot that means nothing, but is like that of a rule's use or an inner puzzle.
    fn misspelt_owner(&self, name: &Name) -> Option<Diagnostic> {
        let text = name.text();
        let around = self.enclosing(self.namespace());
        let mut owners: Vec<&str> = around.flat_map(|namespace| self.names_in(namespace).1.keys().copied()).collect();
        owners.sort_unstable();
        let meant = nearest(text, owners.iter().copied())?;
        if owners.contains(&text) || self.value_names().contains(&text) {
            return None;
        }
        let mistake = Diagnostic::new(Code::UnknownName, format!("there is no rule or puzzle called `{text}`"));
        Some(did_you_mean(mistake.at(name, "not defined"), name, meant))
    }

    /// The mistake of `a.b.name` where there is no such name, unless `a.b` is nothing like a rule's use or a puzzle.
    pub fn no_such_member(&self, path: &[&Name], name: &Name) -> Option<Diagnostic> {
        let Some(owner) = self.child_at(path) else { return self.misspelt_owner(path[0]) };
        let whole = path[0].to(path[path.len() - 1]);
        let mistake = Diagnostic::new(Code::UnknownName, format!("`{}` has no `{}`", source(&whole), name.text()))
            .at(name, "not defined there");
        Some(match nearest(name.text(), self.members(owner)) {
            Some(meant) => did_you_mean(mistake, name, meant),
            None => mistake.with_help(self.offered(owner)),
        })
    }

    /// The mistake of naming a rule's use or an inner puzzle as if it were a value, if that is what a name does.
    pub fn owner_as_value(&self, name: &Name) -> Option<Diagnostic> {
        let owner = self.child_at(&[name])?;
        let what = if owner.instance.is_some() { "a rule" } else { "a puzzle" };
        let mistake = Diagnostic::new(Code::UnknownName, format!("`{}` is {what}, not a value", name.text()));
        Some(mistake.at(name, "this needs a dot and one of its names").with_help(self.offered(owner)))
    }

    /// How a name is written from here, if a rule in use or an inner puzzle defines it.
    pub fn qualified_form(&self, name: &str) -> Option<String> {
        let children = self.enclosing(self.namespace()).flat_map(|around| self.names_in(around).1.iter());
        let owners = children.filter(|(_, (owner, _))| self.members(*owner).contains(&name));
        owners.map(|(owner, _)| format!("{owner}.{name}")).min()
    }

    /// The name that `as` has given to a use of this rule.
    pub fn alias_of(&self, rule: &str) -> Option<&'a str> {
        let mut uses = self.outline.instances.iter().filter(|it| it.rule.name.text() == rule);
        uses.find_map(|it| it.written.alias.as_ref()).map(|alias| alias.text())
    }

    /// The names that a namespace defines, in the order of the text, without the parameters of a rule.
    fn members(&self, owner: Namespace) -> Vec<&'a str> {
        let instance = owner.instance.map(|index| &self.session.outlines[owner.puzzle.0].instances[index]);
        let is_parameter =
            |name: &Name| instance.is_some_and(|it| it.rule.parameters.iter().any(|(own, _)| own == name));
        ranked(&mut self.names_in(owner).0.values().map(|&(_, name)| (0, name)).filter(|(_, name)| !is_parameter(name)))
    }

    fn offered(&self, owner: Namespace) -> String {
        let names: Vec<_> = self.members(owner).iter().take(LISTED_MEMBERS).map(|name| format!("`.{name}`")).collect();
        let has =
            if names.is_empty() { "it defines no names".into() } else { format!("it has {}", listed(&names, "and")) };
        let more = "; a search gets a name with `let`, as in `let steps = find shortest`";
        if owner.instance.is_none() { has + more } else { has }
    }
}
