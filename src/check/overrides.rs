//! New values for params: from `--set`, from the `with` of an example, and from the `with` of a search, which may also
//! give a variable its first value.

use super::checker::Checker;
use super::convert::converted;
use super::duplicate::twice;
use super::frame::ItemFrame;
use super::index::Meaning;
use super::namespace::Declared;
use super::outline::{Definition, Global};
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, listed, nearest};
use crate::program::{ConstantId, Example, Expr, ExprKind, VariableId};
use crate::syntax::tree::Binding;

/// The most params that a help lists.
const LISTED_PARAMS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Setter {
    Caller,
    Example,
    Search,
}

pub enum Override {
    Param(ConstantId),
    First(VariableId),
}

impl<'a> Checker<'a> {
    pub fn examples(&mut self) {
        for &(written, span) in &self.outline.examples {
            let with = self.fixed_overrides(&written.with, Setter::Example);
            let (input, output) = (written.input.clone(), written.output.clone());
            self.program.examples.push(Example { with, input, output, span: span.clone() });
        }
    }

    pub fn settings(&mut self) {
        self.program.settings = self.fixed_overrides(self.session.settings, Setter::Caller);
    }

    /// Overrides that are evaluated before the input is read.
    fn fixed_overrides(&mut self, written: &'a [Binding], setter: Setter) -> Vec<(ConstantId, Expr)> {
        const HELP: &str = "write the value out, as in `size = 6`";
        self.frame = ItemFrame::default();
        let overrides = self.overrides(written, setter).into_iter().filter_map(|(target, value)| {
            let Override::Param(param) = target else { return None };
            let value = self.stateless(value, "the value of a param", HELP);
            if value.reads.input {
                let mistake = Diagnostic::new(Code::Cycle, "this value is needed before the input has been read");
                self.report(mistake.at(&value.span, "this reads the input").with_help(HELP));
            }
            Some((param, self.once(value)))
        });
        overrides.collect()
    }

    /// The values, converted to the types of what they override, with no constant hoisted yet.
    pub fn overrides(&mut self, written: &'a [Binding], setter: Setter) -> Vec<(Override, Expr)> {
        let mut seen = foldhash::HashMap::default();
        let overrides = written.iter().filter_map(|binding| {
            let Binding { qualifiers, name, value } = binding;
            let path: Vec<_> = qualifiers.iter().chain([name]).collect();
            // On a command line, the later of two counts.
            let texts: Vec<_> = path.iter().map(|name| name.text()).collect();
            if let Some(first) = seen.insert(texts, name).filter(|_| setter != Setter::Caller) {
                self.report(twice(&format!("`{}`", name.text()), name, first).with_help("remove one of the two"));
            }
            let value = self.expr(value);
            let Some(declared) = self.declared_at(&path) else {
                self.undeclared(binding, setter);
                return None;
            };
            self.one_override(name, declared, value, setter)
        });
        overrides.collect()
    }

    fn undeclared(&mut self, Binding { qualifiers, name, .. }: &'a Binding, setter: Setter) {
        let first = qualifiers.first().unwrap_or(name).text();
        if self.is_doubtful(first) || self.may_be_supplied(first, Self::value_names) {
            return;
        }
        let path = Vec::from_iter(qualifiers);
        let missing = self.child_at(&path).and_then(|_| self.no_such_member(&path, name));
        self.report(
            missing.unwrap_or_else(|| self.not_settable(&qualifiers.first().unwrap_or(name).to(name), None, setter)),
        );
    }

    fn one_override(
        &mut self,
        name: &'a Span,
        declared: Declared<'a>,
        value: Expr,
        setter: Setter,
    ) -> Option<(Override, Expr)> {
        let (text, puzzle) = (name.text(), declared.puzzle);
        let definitions = &self.session.outlines[puzzle.0].definitions;
        let (old, param) = match declared.global {
            Global::Definition(index) if definitions[index].is_param => {
                let param = definitions[index];
                (self.in_puzzle(puzzle, |checker| checker.definition(param, name)), Some(param))
            }
            Global::State(_) if setter == Setter::Search => (self.value_of(declared, name)?, None),
            Global::Ambiguous => return None,
            _ => return self.reject(self.not_settable(name, Some(declared), setter)),
        };
        self.mention(name, |_| Meaning::declared(declared, &old.ty));
        let ty = converted(&value.ty, &old.ty);
        let is_more_precise = param.is_some() && ty.as_ref().is_some_and(|ty| *ty != old.ty);
        let Some(ty) = ty.filter(|_| !is_more_precise || !self.assumptions.is_final) else {
            let mistake = self.mismatch(&value, &old.ty, &format!("the new value of `{text}`"));
            return self.reject(mistake.at(declared.name, "it gets its type here"));
        };
        if let Some(Definition { id, .. }) = param.filter(|_| is_more_precise) {
            self.inference.learnt.params.insert(id, ty.clone());
        }
        let target = match old.kind {
            ExprKind::Constant(param) => Override::Param(param),
            ExprKind::Variable(variable) => Override::First(variable),
            _ => return None,
        };
        Some((target, self.convert(value, &ty)))
    }

    fn not_settable(&self, name: &Span, declared: Option<Declared>, setter: Setter) -> Diagnostic {
        let text = name.text();
        let (who, what) = match setter {
            Setter::Caller => ("a setting", "param"),
            Setter::Example => ("the `with` of an example", "param"),
            Setter::Search => ("`with`", "param or state variable"),
        };
        if let Some(declared) = declared {
            let help = match declared.global {
                Global::Definition(_) | Global::Action(_)
                    if !matches!(self.outline.names.get(text), Some((Global::Definition(_), _))) =>
                {
                    "declare a `param` at the top level, and read it there or pass it as an argument of the `use`"
                        .into()
                }
                Global::Definition(_) => format!("declare it as `param {text} = ...` in place of `let`"),
                Global::State(_) => {
                    format!("make its first value a param, as in `param first_{text} = ...`, and set that")
                }
                _ => format!("it comes from the input; to vary it, read `param my_{text} = {text}` in its place"),
            };
            return Diagnostic::new(Code::BadAssignment, format!("{who} sets a {what}, which `{text}` is not"))
                .at(name, "this cannot be set")
                .at(declared.name, "it is defined here")
                .with_help(help);
        }
        let params = self.outline.definitions.iter().filter(|definition| definition.is_param).map(|param| param.name);
        let states = self
            .outline
            .states
            .iter()
            .filter(|state| state.instance.is_none())
            .map(|state| state.name)
            .filter(|_| setter == Setter::Search);
        let names: Vec<_> = params.chain(states).map(Span::text).collect();
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is no {what} called `{text}`")).at(name, "not defined");
        match nearest(text, names.iter().copied()) {
            _ if text == "here" && setter == Setter::Search => {
                mistake.with_help("start the walker elsewhere with `from`")
            }
            Some(meant) => did_you_mean(mistake, name, meant),
            None if names.is_empty() => mistake.with_help(format!("declare it in the puzzle: `param {text} = ...`")),
            None => {
                let names: Vec<_> = names.iter().take(LISTED_PARAMS).map(|name| format!("`{name}`")).collect();
                mistake.with_help(format!("{who} can set {}", listed(&names, "or")))
            }
        }
    }
}
