//! Calls of actions. An action's block is written out at each call, with the types of that call.

use std::ptr::from_ref;

use super::advice::first_line;
use super::block::BlockKind;
use super::call::miscounted;
use super::checker::Checker;
use super::frame::Origin;
use super::index::Meaning;
use super::namespace::Callee;
use super::outline::Stated;
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::program::{Expr, Step, StepKind};
use crate::syntax::tree::{self, Action, Call};

impl<'a> Checker<'a> {
    /// The step as a call, if it reads as one too and there is an action of that name.
    pub fn as_call(&self, step: &'a tree::Step, within: BlockKind) -> Option<&'a Call> {
        let returns = matches!((within, &step.kind), (BlockKind::Function, tree::StepKind::Return(_)));
        step.as_call.as_deref().filter(|call| !returns && matches!(self.callee(&call.path), Callee::Action(..)))
    }

    pub fn call_action(&mut self, call: &'a Call, span: &Span, within: BlockKind, steps: &mut Vec<Step>) {
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.expr(argument)).collect();
        let Some(index) = self.action_called(call) else { return };
        let Action { name, parameters, .. } = self.outline.actions[index].written;
        self.mention(call.name(), |_| Meaning::action(action_usage(name, parameters), name));
        if parameters.len() != arguments.len() {
            let mistake = miscounted(name.text(), &[parameters.len()], arguments.len(), span);
            let help = format!("call it as `{}`", action_usage(name, parameters));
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
            *mistake = mistake.clone().at(&first_line(span), format!("`{}` is called here", name.text()));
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
                    self.report(warning.with_help(format!("call it in a block: `{}`", action_usage(name, parameters))));
                }
            }
        }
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
            steps.extend(checker.block(&written.block, within));
        });
        self.frame.open_actions.pop();
    }

    fn action_called(&mut self, call: &'a Call) -> Option<usize> {
        let (name, first) = (call.name(), call.path[0].text());
        let text = name.text();
        let mistake = match self.callee(&call.path) {
            Callee::Action(puzzle, index) if puzzle == self.program.id => return Some(index),
            Callee::Ambiguous => return None,
            Callee::Action(..) => {
                Diagnostic::new(Code::BadStep, format!("the action `{text}` belongs to another puzzle"))
                    .at(name, "it would change that puzzle's state")
                    .with_help("put it in a rule, and `use` that rule in both puzzles")
            }
            Callee::Function(..) => not_a_step(name),
            Callee::Other(_) if self.is_doubtful(first) => return None,
            Callee::Other(_) => match &call.path[..] {
                [_] if self.is_built_in_function(text) => not_a_step(name),
                [_] if self.outline.may_hide_names() => {
                    self.supplied.insert(first);
                    return None;
                }
                [_] => self.no_such_action(name),
                [qualifiers @ .., _] => self.no_such_member(qualifiers, name, !call.arguments.is_empty()),
                [] => unreachable!("a call has a name"),
            },
        };
        self.report(mistake);
        None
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

/// How an action is called.
pub fn action_usage(name: &Span, parameters: &[Span]) -> String {
    format!("{}({})", name.text(), parameters.iter().map(Span::text).collect::<Vec<_>>().join(", "))
}

fn not_a_step(function: &Span) -> Diagnostic {
    let name = function.text();
    Diagnostic::new(Code::BadStep, format!("`{name}` is a function, which gives a value and changes nothing"))
        .at(function, "this value would be lost")
        .with_help(format!(
            "assign it, as in `x = {name}(...)`, or test it with `require`; an `action` can make changes"
        ))
}
