//! One pass over a puzzle: what it keeps as it goes, and the order in which it takes the statements.

use std::mem;

use foldhash::HashSet;

use super::Session;
use super::demand::Demands;
use super::fixpoint::{Inference, Inferred};
use super::frame::ItemFrame;
use super::hoist::Extents;
use super::index::Index;
use super::inner::SetAside;
use super::outline::{Definition, DefinitionId, Outline};
use super::reporting::MAX_REPORTS;
use super::warnings;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Example, FILE, Output, Program, PuzzleId, Variable};
use crate::syntax::tree::StatementKind;
use crate::value::{Dims, Type};

/// What a pass takes for granted beyond the text.
#[derive(Default)]
pub struct Assumptions {
    /// That there is a walker and, if the puzzle has no board, a board of these dimensions.
    pub walker: Option<Dims>,
    pub inferred: Inferred,
    /// Whether no pass may follow to make use of a more precise type.
    pub is_final: bool,
}

pub struct Checked {
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
    /// If there is any, the pass must be made again with it.
    pub learnt: Inferred,
}

impl Checked {
    /// Whether it met a limit that any other pass would meet too.
    pub fn is_cut_short(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.is_limit() || diagnostic.kind() == Code::TooLarge)
    }

    /// For choosing among readings of a puzzle: whether this one wants a board, and how many errors it has.
    pub fn penalty(&self) -> (bool, usize) {
        let errors = || self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        (errors().any(|error| error.kind() == Code::NoBoard), errors().count())
    }
}

pub struct Checker<'a> {
    pub session: &'a Session<'a>,
    /// The puzzle in hand, which `program`, `variables` and `demands` are about too.
    pub outline: &'a Outline<'a>,
    /// The same for each puzzle that is not in hand.
    pub set_aside: Vec<SetAside>,
    pub assumptions: &'a Assumptions,
    pub program: Program,
    /// The variables of the `state` lines, each once it is checked.
    pub variables: Vec<Option<Variable>>,
    pub frame: ItemFrame<'a>,
    pub demands: Demands,
    pub extents: Extents,
    /// The definitions that some expression names.
    pub used: HashSet<DefinitionId>,
    /// The statements of the hooks and the actions that have been written out in some move.
    pub written_out: HashSet<*const Span>,
    /// The names that have been taken to be defined out of sight.
    pub supplied: HashSet<&'a str>,
    pub inference: Inference,
    pub index: Index,
    pub diagnostics: Vec<Diagnostic>,
    /// How many errors have been met, repeats and those that go unreported included.
    pub errors: usize,
    /// Once a limit is reached, nothing more is checked or reported.
    pub is_stopped: bool,
}

impl<'a> Checker<'a> {
    pub fn new(session: &'a Session<'a>, assumptions: &'a Assumptions) -> Self {
        let mut checker = Self {
            session,
            outline: &session.outlines[FILE.0],
            set_aside: session.outlines.iter().map(|outline| SetAside::new(outline, assumptions)).collect(),
            written_out: HashSet::default(),
            assumptions,
            program: Program::default(),
            variables: Vec::new(),
            frame: ItemFrame::default(),
            demands: Demands::default(),
            extents: Extents::default(),
            used: HashSet::default(),
            supplied: HashSet::default(),
            inference: Inference::default(),
            index: Index::default(),
            diagnostics: Vec::new(),
            errors: 0,
            is_stopped: false,
        };
        checker.exchange(FILE);
        checker
    }

    pub fn run(mut self) -> Checked {
        self.in_each_puzzle(|checker| checker.outline.mistakes.iter().for_each(|it| checker.report(it.clone())));
        self.in_each_puzzle(Self::declarations);
        self.program.outputs = self.outputs();
        self.examples();
        self.settings();
        let kept = (self.program.constants.len(), self.program.functions.len(), self.program.finds.len());
        self.in_each_puzzle(Self::uncalled_definitions);
        self.program.constants.truncate(kept.0);
        self.program.functions.truncate(kept.1);
        self.program.finds.truncate(kept.2);
        let is_broken = self.session.outlines.iter().any(Outline::is_broken);
        if self.errors == 0 && !is_broken && !self.outline.is_rule_file() {
            self.in_each_puzzle(Self::unused_definitions);
            self.in_each_puzzle(Self::unused_rules);
            self.in_each_puzzle(Self::warn_of_steps_twice);
        }
        self.index_names();
        let program = (self.errors == 0 && !is_broken).then(|| self.finished_program());
        program.iter().flat_map(warnings::of_program).for_each(|warning| self.report(warning));
        self.diagnostics.sort_by_cached_key(Diagnostic::order);
        Checked { program, diagnostics: self.diagnostics, index: self.index, learnt: self.inference.learnt }
    }

    /// The statements of the puzzle in hand that write nothing.
    fn declarations(&mut self) {
        let (outline, whole) = (self.outline, self.session.span);
        for &definition in outline.definitions.iter().filter(|definition| definition.parameters.is_none()) {
            if definition.argument.is_none() || !self.names_callee(definition) {
                self.definition(definition, definition.name);
            }
        }
        self.input();
        self.rules_of_searches(whole);
        self.start(whole);
        self.goal(whole);
        self.estimate(whole);
        self.pruning(whole);
        self.drawing();
    }

    /// Those of the puzzle in hand, with those of each inner puzzle in its place.
    fn outputs(&mut self) -> Vec<Output> {
        let (mut outputs, mut inner) = (Vec::new(), FILE);
        for statement in &self.outline.outputs {
            if !self.may_check(&statement.span) {
                break;
            }
            self.frame = ItemFrame::default();
            let output = match &statement.kind {
                StatementKind::Find(find) => Output::Find(self.search(find, false).0),
                StatementKind::Print(value) => {
                    let value = self.expr(value);
                    let help = "a state exists only in a search: `find shortest as E` prints E at the end of the path, \
                                and `find each E` prints all its values";
                    let value = self.stateless(value, "`print`", help);
                    Output::Print(self.once(value))
                }
                _ => {
                    inner = PuzzleId(inner.0 + 1);
                    outputs.extend(self.in_puzzle(inner, Self::outputs));
                    continue;
                }
            };
            outputs.push(output);
        }
        outputs
    }

    /// A function that nothing calls has no types to be checked at, but it can still misspell a name. One in a used
    /// file is let be: it may be written for puzzles of another kind.
    fn uncalled_definitions(&mut self) {
        self.uncalled_actions();
        for &definition in self.outline.definitions.iter().filter(|definition| is_in_main_file(definition)) {
            if let Some(parameters) = definition.parameters
                && !self.used.contains(&definition.id)
            {
                self.specialise(definition, vec![Type::Unknown; parameters.len()], definition.name);
            }
        }
    }

    fn unused_definitions(&mut self) {
        let is_unused = |definition: &&Definition| {
            is_in_main_file(definition)
                && !self.used.contains(&definition.id)
                && !definition.name.text().starts_with('_')
        };
        let unused: Vec<_> = self.outline.definitions.iter().filter(is_unused).take(MAX_REPORTS).collect();
        for Definition { name, is_param, .. } in unused {
            let (keyword, text) = (if *is_param { "param" } else { "let" }, name.text());
            let warning = Diagnostic::new(Code::Unused, format!("`{text}` is never used"))
                .at(name, format!("nothing reads this `{keyword}`"))
                .with_help(format!("use it or remove it; to keep it as it is, call it `_{text}`"));
            self.report(warning);
        }
    }

    /// A rule file that leans on its user has no meaning by itself, so nothing of it is kept that could be evaluated.
    fn finished_program(&mut self) -> Program {
        let mut program = mem::take(&mut self.program);
        program.variables.extend(self.variables.drain(..).flatten());
        let is_whole = self.assumptions.walker.is_none() && self.supplied.is_empty();
        if !is_whole {
            let examples = program.examples.into_iter().map(|example| Example { with: Vec::new(), ..example });
            program = Program { examples: examples.collect(), ..Program::default() };
        }
        program =
            Program { title: self.outline.title.map(Into::into), span: Some(self.session.span.clone()), ..program };
        if is_whole {
            program.inner = self.inner_puzzles(&program);
        }
        program
    }
}

fn is_in_main_file(definition: &Definition) -> bool {
    definition.name.source.used_at.is_none()
}
