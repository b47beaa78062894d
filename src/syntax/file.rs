//! Reads a file statement by statement, and puts the statements of each file that it uses in place of the `use`.

use std::mem;
use std::sync::Arc;

use super::build::{Builder, misplaced};
use super::draft::Draft;
use super::grammar::{self, Pair, Rule};
use super::recover::Recovery;
use super::tree::{InnerPuzzle, Statement, StatementKind};
use super::{Loader, limits, recover, standard};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span};

/// After this many mistakes the text is hardly a puzzle, and more reports would only bury the first.
pub const MAX_MISTAKES: usize = 20;

/// What is done with the statements of all the files, which may add mistakes.
pub type Link = fn(&mut [Statement], &Budget, &mut Vec<Diagnostic>) -> Result<()>;

pub fn read(
    source: &Arc<Source>,
    loader: &dyn Loader,
    link: Link,
    budget: &Budget,
) -> (Vec<Statement>, Vec<Diagnostic>) {
    let mut reader = FileReader {
        loader,
        budget,
        statements: Vec::new(),
        mistakes: Vec::new(),
        open: Vec::new(),
        done: Vec::new(),
        is_in_puzzle: false,
    };
    let stopped = reader.file(source).err();
    let FileReader { mut statements, mut mistakes, .. } = reader;
    let stopped = stopped.or_else(|| link(&mut statements, budget, &mut mistakes).err());
    if stopped.is_some() || mistakes.len() >= MAX_MISTAKES {
        // What was not read may define anything, so what was read cannot be judged.
        statements = vec![broken(None, Span::new(source, 0..0))];
    }
    if mistakes.len() >= MAX_MISTAKES {
        mistakes.truncate(MAX_MISTAKES);
        let last = mistakes.pop();
        mistakes.extend(last.map(|last| last.with_note("after so many mistakes, the rest of the file was not read")));
    }
    mistakes.extend(stopped);
    (statements, mistakes)
}

struct FileReader<'a> {
    loader: &'a dyn Loader,
    budget: &'a Budget,
    statements: Vec<Statement>,
    mistakes: Vec<Diagnostic>,
    /// The identities of the files whose `use` is being followed, outermost first.
    open: Vec<String>,
    /// The identities of the files that have been used.
    done: Vec<String>,
    is_in_puzzle: bool,
}

impl FileReader<'_> {
    /// Fails only when a limit stops the reading.
    fn file(&mut self, source: &Arc<Source>) -> Result<()> {
        limits::admit(source, self.budget)?;
        let mut draft = Draft::new(source);
        let mut recovery = Recovery::default();
        while self.mistakes.len() < MAX_MISTAKES {
            self.budget.poll()?;
            match grammar::first(Rule::next_statement, draft.text()) {
                Ok(pair) if pair.as_rule() == Rule::statement => {
                    let extent = grammar::extent(&pair);
                    recovery.end_statement();
                    self.statement(&draft, &pair, recovery.has_repaired(&draft.span(extent.clone())))?;
                    draft.advance(extent.end);
                }
                Ok(_) => break,
                Err(failure) => self.statements.extend(recovery.recover(&mut draft, failure, &mut self.mistakes)?),
            }
        }
        Ok(())
    }

    /// A statement that was `repaired` is only a guess at what was meant, and so stays broken.
    fn statement(&mut self, draft: &Draft, pair: &Pair, repaired: bool) -> Result<()> {
        let builder = Builder::new(draft);
        let span = builder.span(pair);
        let kind = builder.statement(pair);
        let mistakes = builder.into_mistakes();
        if !repaired && mistakes.is_empty() {
            return self.add(Statement { kind, span });
        }
        self.mistakes.extend(mistakes);
        self.statements.push(recover::broken(draft, grammar::extent(pair)));
        Ok(())
    }

    fn add(&mut self, Statement { kind, span }: Statement) -> Result<()> {
        match kind {
            StatementKind::UseFile(path) => self.use_file(&path, span)?,
            _ if span.source.used_at.is_some() && is_for_main_file(&kind) => {}
            _ if self.is_in_puzzle && is_for_file(&kind) => {
                let help = "move it to the top level: the puzzles of a file share its title, input and examples";
                self.mistakes.push(misplaced(&span, "an inner puzzle").with_help(help));
                self.statements.push(broken(Some("use"), span));
            }
            StatementKind::Puzzle(inner) => self.inner_puzzle(inner, span)?,
            kind => self.statements.push(Statement { kind, span }),
        }
        Ok(())
    }

    /// An inner puzzle counts each file that it uses once, whatever the rest of the file uses.
    fn inner_puzzle(&mut self, InnerPuzzle { name, statements }: InnerPuzzle, span: Span) -> Result<()> {
        let outer = (mem::take(&mut self.statements), mem::take(&mut self.done));
        self.is_in_puzzle = true;
        statements.into_iter().try_for_each(|statement| self.add(statement))?;
        self.is_in_puzzle = false;
        let statements = mem::take(&mut self.statements);
        (self.statements, self.done) = outer;
        self.statements.push(Statement { kind: StatementKind::Puzzle(InnerPuzzle { name, statements }), span });
        Ok(())
    }

    fn use_file(&mut self, path: &str, span: Span) -> Result<()> {
        self.open.push(self.loader.identity(&span.source));
        match self.load(path, &span) {
            Ok(Some(source)) => self.file(&source)?,
            Ok(None) => {}
            Err(limit) if limit.is_limit() => return Err(limit),
            Err(mistake) => {
                self.mistakes.push(mistake);
                self.statements.push(broken(Some("use"), span));
            }
        }
        self.open.pop();
        Ok(())
    }

    /// The file that a `use` names, unless it has been used already.
    fn load(&mut self, path: &str, span: &Span) -> Result<Option<Arc<Source>>> {
        if self.open.len() > limits::MAX_NESTING {
            return Err(limits::too_deep(span).with_help("have the main file `use` more of the files itself"));
        }
        let loaded = self.loader.load(&span.source, path).map_err(|mistake| {
            let mistake = mistake.at(span, "used here");
            match standard::rules().iter().find(|rule| rule.name == path) {
                Some(rule) => mistake.with_help(format!("a standard rule takes no quotes: `use {}`", rule.usage)),
                None => mistake,
            }
        })?;
        let source = Source { name: loaded.name, text: loaded.text, first_line: 1, used_at: Some(span.clone()) };
        let identity = self.loader.identity(&source);
        if self.open.contains(&identity) {
            return Err(cycle(path, span, self.open.last() == Some(&identity)));
        }
        if self.done.contains(&identity) {
            return Ok(None);
        }
        self.done.push(identity);
        Ok(Some(Arc::new(source)))
    }
}

fn is_for_main_file(kind: &StatementKind) -> bool {
    use StatementKind::{Example, Find, Print, Title};
    matches!(kind, Title(_) | Find(_) | Print(_) | Example(_))
}

/// Whether an inner puzzle cannot hold a statement.
fn is_for_file(kind: &StatementKind) -> bool {
    use StatementKind::{Example, Input, Puzzle, Title};
    matches!(kind, Title(_) | Input(_) | Example(_) | Puzzle(_))
}

fn broken(keyword: Option<&'static str>, span: Span) -> Statement {
    Statement { kind: StatementKind::Broken { keyword, names: Vec::new() }, span }
}

fn cycle(path: &str, span: &Span, direct: bool) -> Diagnostic {
    let (how, help) = if direct {
        ("uses itself", "remove this `use`")
    } else {
        ("uses itself, through this file", "remove this `use`, or move what both files need into a third")
    };
    Diagnostic::new(Code::Cycle, format!("`{path}` {how}")).at(span, "this closes the cycle").with_help(help)
}
