//! The puzzles of one file. The checker has one of them in hand at a time, and sets the others aside. They share the
//! program's constants, functions and searches, so an expression that reads no state means the same in all of them.

use std::mem;

use super::checker::{Assumptions, Checker};
use super::demand::Demands;
use super::fixpoint::Recursion;
use super::hoist::Extent;
use super::namespace::Namespace;
use super::outline::Outline;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{FILE, Program, PuzzleId, Variable};

/// What the checker keeps for each puzzle.
#[derive(Default)]
pub struct SetAside {
    program: Program,
    variables: Vec<Option<Variable>>,
    demands: Demands,
    recursion: Recursion,
    board: Extent,
}

impl SetAside {
    pub fn new(outline: &Outline, assumptions: &Assumptions) -> Self {
        let is_assumed = assumptions.walker.is_some() && (outline.id == FILE || outline.walks);
        let program = Program { id: outline.id, has_walker: outline.has_walker() || is_assumed, ..Program::default() };
        Self { program, variables: outline.states.iter().map(|_| None).collect(), ..Self::default() }
    }
}

impl Checker<'_> {
    /// Checks something at the top level of a puzzle.
    pub fn in_puzzle<T>(&mut self, puzzle: PuzzleId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.namespace();
        self.enter(Namespace { puzzle, instance: None });
        let checked = check(self);
        self.enter(outer);
        checked
    }

    /// Does nothing if that puzzle is in hand.
    #[inline(never)]
    fn enter(&mut self, Namespace { puzzle, instance }: Namespace) {
        if puzzle != self.program.id {
            self.exchange(self.program.id);
            self.exchange(puzzle);
            self.frame.instance = instance;
        }
    }

    pub fn in_each_puzzle(&mut self, check: fn(&mut Self)) {
        self.session.outlines.iter().for_each(|outline| self.in_puzzle(outline.id, check));
    }

    /// Takes a puzzle in hand if none is, or sets it aside if it is.
    pub fn exchange(&mut self, puzzle: PuzzleId) {
        let other = &mut self.set_aside[puzzle.0];
        mem::swap(&mut self.program, &mut other.program);
        mem::swap(&mut self.program.constants, &mut other.program.constants);
        mem::swap(&mut self.program.functions, &mut other.program.functions);
        mem::swap(&mut self.program.finds, &mut other.program.finds);
        mem::swap(&mut self.program.named_tiles, &mut other.program.named_tiles);
        mem::swap(&mut self.variables, &mut other.variables);
        mem::swap(&mut self.demands, &mut other.demands);
        mem::swap(&mut self.inference.recursion, &mut other.recursion);
        mem::swap(&mut self.extents.board, &mut other.board);
        self.outline = &self.session.outlines[puzzle.0];
    }

    /// The inner puzzles of the file's finished program.
    pub fn inner_puzzles(&mut self, file: &Program) -> Vec<Program> {
        let finish = |SetAside { mut program, variables, .. }| {
            program.variables.extend(variables.into_iter().flatten());
            let (constants, functions, finds) = (file.constants.share(), file.functions.share(), file.finds.share());
            Program { constants, functions, finds, span: file.span.clone(), ..program }
        };
        self.set_aside.drain(1..).map(finish).collect()
    }

    /// The mistake of naming something that reads the state of another puzzle.
    pub fn foreign_state(&self, defined: &Span, puzzle: PuzzleId, at: &Span) -> Diagnostic {
        let name = defined.text();
        let (message, help) = match self.session.outlines[puzzle.0].name {
            Some(owner) => (
                format!("`{name}` reads the state of the puzzle `{}`, so it is not known outside it", owner.text()),
                "give that puzzle a `let` with a search, as in `let best = find max E`, and read that",
            ),
            None => (
                format!("`{name}` reads the state of the file's puzzle, which an inner puzzle cannot see"),
                "pass it as the argument of a function of the inner puzzle, as in `let far(a) = find shortest from a`",
            ),
        };
        let mistake = Diagnostic::new(Code::ReadsState, message).at(at, "this belongs to another puzzle");
        mistake.at(defined, "it is defined here").with_help(help)
    }
}
