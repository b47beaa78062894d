//! Calls of actions. An action's block is written out at each call, with the types of that call.

use std::ptr::from_ref;

use super::block::BlockKind;
use super::call::miscounted;
use super::checker::Checker;
use super::frame::Origin;
use super::index::Meaning;
use super::methods::method;
use super::namespace::Callee;
use super::outline::{Stated, call_usage};
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::program::{Expr, Step, StepKind};
use crate::syntax::tree::{self, Action, Name};

/// The levels that the call of an action counts for, besides its block.
const CALL_HEIGHT: usize = 2;

impl<'a> Checker<'a> {
    /// The path and the arguments of a step that is a call, or that reads as the call of an action of the file.
    pub fn as_call(&self, step: &'a tree::Step, within: BlockKind) -> Option<(&'a [Name], &'a [tree::Expr])> {
        step.as_call().filter(|&(path, _)| match (&step.kind, within) {
            (tree::StepKind::Call { .. }, _) => true,
            (tree::StepKind::Return(_), BlockKind::Function) => false,
            _ => matches!(self.callee(path), Callee::Action(..)),
        })
    }

    pub fn call_action(
        &mut self,
        path: &'a [Name],
        written: &'a [tree::Expr],
        span: &Span,
        within: BlockKind,
        steps: &mut Vec<Step>,
    ) {
        let arguments: Vec<_> = written.iter().map(|argument| self.expr(argument)).collect();
        let Some(index) = self.action_called(path, !written.is_empty()) else { return };
        let Action { name, parameters, .. } = self.outline.actions[index].written;
        self.mention(&path[path.len() - 1], |_| Meaning::action(name, parameters));
        if parameters.len() != arguments.len() {
            let mistake = miscounted(name.text(), &[parameters.len()], arguments.len(), span);
            let help = format!("call it as `{}`", call_usage(name, parameters));
            return self.report(mistake.at(name, "it is defined here").with_help(help));
        }
        if self.frame.open_actions.contains(&index) {
            let mistake = Diagnostic::new(Code::Cycle, format!("the action `{}` calls itself", name.text()))
                .at(span, "this closes the cycle")
                .at(name, "it is defined here");
            return self.report(mistake.with_help("repeat its steps with `while` or `for`"));
        }
        let earlier = self.diagnostics.len();
        self.action(index, arguments, within, steps);
        let depends_on_call = |mistake: &&mut Diagnostic| {
            let kind = mistake.kind();
            matches!(kind, Code::BadAssignment | Code::BadStep)
                || !parameters.is_empty() && matches!(kind, Code::TypeMismatch | Code::WrongArguments)
        };
        for mistake in self.diagnostics.iter_mut().skip(earlier).filter(depends_on_call) {
            *mistake = mistake.clone().at(&span.first_line(), format!("`{}` is called here", name.text()));
        }
    }

    /// An action that nothing calls has no types to be checked at, but it can still misspell a name.
    pub fn uncalled_actions(&mut self) {
        for (index, action) in self.outline.actions.iter().enumerate() {
            let Action { name, parameters, .. } = action.written;
            if name.source.used_at.is_none() && !self.written_out.contains(&from_ref(action.span)) {
                self.frame.renew(None);
                let errors = self.errors;
                self.action(index, parameters.iter().map(Self::stub).collect(), BlockKind::Move, &mut Vec::new());
                if self.errors == errors && !self.outline.may_hide(&["move", "moves"]) && !name.text().starts_with('_')
                {
                    let warning = Diagnostic::new(Code::Unused, format!("`{}` is never used", name.text()))
                        .at(name, "nothing calls this action");
                    self.report(warning.with_help(format!("call it in a block: `{}`", call_usage(name, parameters))));
                }
            }
        }
    }

    /// Whether the action that is being written out has a parameter of this name.
    pub fn is_parameter_of_action(&self, name: &str) -> bool {
        let action = self.frame.open_actions.last().map(|&index| self.outline.actions[index].written);
        action.is_some_and(|action| action.parameters.iter().any(|parameter| parameter.text() == name))
    }

    fn action(&mut self, index: usize, arguments: Vec<Expr>, within: BlockKind, steps: &mut Vec<Step>) {
        let Stated { written, span, instance } = self.outline.actions[index];
        self.written_out.insert(from_ref(span));
        self.frame.open_actions.push(index);
        self.inlined(instance, span, |checker| {
            for (name, value) in written.parameters.iter().zip(arguments) {
                let local = checker.parameter(name, value.ty.clone(), Origin::Rule);
                steps.push(Step { span: value.span.clone(), kind: StepKind::Let(local, checker.repeated(value)) });
            }
            checker.nested(CALL_HEIGHT, |checker| checker.add_block(&written.block, within, steps));
        });
        self.frame.open_actions.pop();
    }

    fn action_called(&mut self, path: &'a [Name], has_arguments: bool) -> Option<usize> {
        let (name, qualifiers) = path.split_last()?;
        let first = path[0].text();
        let text = name.text();
        let mistake = match self.callee(path) {
            Callee::Action(puzzle, index) if puzzle == self.program.id => return Some(index),
            Callee::Ambiguous => return None,
            Callee::Action(..) => {
                Diagnostic::new(Code::BadStep, format!("the action `{text}` belongs to another puzzle"))
                    .at(name, "it would change that puzzle's state")
                    .with_help("put it in a rule, and `use` that rule in both puzzles")
            }
            Callee::Function(..) => not_a_step(name),
            Callee::Other(_) if self.is_doubtful(first) => return None,
            Callee::Other(_) if !qualifiers.is_empty() => self
                .no_such_member(&Vec::from_iter(qualifiers), name)
                .unwrap_or_else(|| method(Code::Syntax, &path[0].to(&path[path.len() - 2]), name, has_arguments)),
            Callee::Other(_) if self.is_built_in_function(text) => not_a_step(name),
            Callee::Other(_) if self.outline.may_hide_names() => {
                self.supplied.insert(first);
                return None;
            }
            Callee::Other(_) => self.no_such_action(name),
        };
        self.reject(mistake)
    }

    fn no_such_action(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is no action called `{text}`")).at(name, "not defined");
        let known = self.outline.actions.iter().map(|action| action.written.name.text());
        match nearest(text, known.filter(|known| self.global(known).is_some())) {
            _ if text == "while" => mistake.with_help("a loop needs its steps in braces: `while x > 0 { x -= 1 }`"),
            _ if text == "step" => mistake.with_help("say which way: `step right`, or `step to (0, 0)`"),
            Some(meant) => did_you_mean(mistake, name, meant),
            None => mistake.with_help(format!("define it at the top level, as in `action {text}(a, b) {{ ... }}`")),
        }
    }
}

fn not_a_step(function: &Span) -> Diagnostic {
    let name = function.text();
    Diagnostic::new(Code::BadStep, format!("`{name}` is a function, which gives a value and changes nothing"))
        .at(function, "this value would be lost")
        .with_help(format!(
            "assign it, as in `x = {name}(...)`, or test it with `require`; an `action` can make changes"
        ))
}
