//! Gives each `use NAME` its rule: the inner puzzle's own of that name, else the file's, else a standard one.

use std::sync::Arc;

use foldhash::HashMap;

use super::build::Builder;
use super::draft::Draft;
use super::grammar::{self, Rule};
use super::tree::{Home, RuleDefinition, Statement, StatementKind, Use};
use super::{limits, standard};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, listed, nearest};

/// The uses of rules in one file, those within other rules included.
const MAX_USES: usize = 1_000;
const MAX_PUZZLES: usize = 1_000;

/// About what a byte of text takes as a tree.
const TREE_BYTES: usize = 50;

/// Adds the mistakes to `mistakes`, and leaves each `use` that has one `Broken`. Fails only at a limit.
pub fn link(statements: &mut [Statement], budget: &Budget, mistakes: &mut Vec<Diagnostic>) -> Result<()> {
    let mut inner = statements.iter().filter(|statement| matches!(statement.kind, StatementKind::Puzzle(_)));
    if let Some(Statement { span, .. }) = inner.nth(MAX_PUZZLES) {
        let message = format!("a file has at most {MAX_PUZZLES} inner puzzles");
        return Err(limits::passed(Code::TooLarge, message, span, "give one puzzle a `param`, and set it with `with`"));
    }
    let mut linker = Linker { budget, mistakes, defined: Vec::new(), open: Vec::new(), uses: 0 };
    linker.puzzle(statements, Home::File)
}

struct Linker<'a> {
    budget: &'a Budget,
    mistakes: &'a mut Vec<Diagnostic>,
    /// The rules of the file, and then those of the inner puzzle in hand.
    defined: Vec<(Home, RulesByName)>,
    /// The statements of the rules whose `use` is being followed, outermost first.
    open: Vec<Span>,
    uses: usize,
}

/// The statement of each rule by its name, or `None` for a name that a broken statement may have been meant to define.
type RulesByName = HashMap<String, Option<Span>>;

impl Linker<'_> {
    fn puzzle(&mut self, statements: &mut [Statement], home: Home) -> Result<()> {
        let rules = self.rules_of(statements);
        self.defined.push((home, rules));
        self.statements(statements, home)?;
        self.defined.pop();
        Ok(())
    }

    fn rules_of(&mut self, statements: &[Statement]) -> RulesByName {
        let mut rules = RulesByName::default();
        for Statement { kind, span } in statements {
            match kind {
                StatementKind::Rule(rule) => {
                    if let Some(Some(first)) = rules.insert(rule.name.text().into(), Some(span.clone())) {
                        self.mistakes.push(defined_twice(&rule.name, &first));
                    }
                }
                StatementKind::Broken { names, .. } if span.text().starts_with("rule") => {
                    names.iter().take(2).for_each(|name| _ = rules.entry(name.text().into()).or_default());
                }
                _ => {}
            }
        }
        rules
    }

    /// The statements of a puzzle or a rule that has this home.
    fn statements(&mut self, statements: &mut [Statement], home: Home) -> Result<()> {
        for Statement { kind, span } in statements {
            match kind {
                StatementKind::Puzzle(inner) => self.puzzle(&mut inner.statements, Home::Puzzle)?,
                StatementKind::Use(written) => {
                    written.rule = self.rule_for(written, span, home)?;
                    if written.rule.is_none() {
                        let names = vec![written.alias.as_ref().unwrap_or(&written.name).clone()];
                        *kind = StatementKind::Broken { keyword: Some("use"), names };
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn rule_for(&mut self, written: &Use, span: &Span, user: Home) -> Result<Option<(RuleDefinition, Home)>> {
        let name = written.name.text();
        let own = self.visible(user).find_map(|(home, rules)| Some((rules.get(name)?.clone(), *home)));
        let (statement, home) = match own.or_else(|| Some((Some(standard::statement(name)?), Home::Standard))) {
            Some((Some(statement), home)) => (statement, home),
            Some((None, _)) => return Ok(None),
            None => return Ok(self.refuse(self.unknown(&written.name, user))),
        };
        if self.open.contains(&statement) {
            let mistake = Diagnostic::new(Code::Cycle, format!("the rule `{name}` uses itself"))
                .at(span, "this closes the cycle")
                .with_help("remove this `use`; to build on a standard rule, give yours another name");
            return Ok(self.refuse(mistake));
        }
        self.uses += 1;
        if self.uses > MAX_USES || self.open.len() >= limits::MAX_NESTING {
            return Err(too_many(span));
        }
        self.budget.poll()?;
        self.budget.reserve(statement.source.text.len() + statement.range.len() * TREE_BYTES)?;
        let mut rule = instance(&statement, span);
        self.open.push(statement);
        self.statements(&mut rule.statements, home)?;
        self.open.pop();
        Ok(Some((rule, home)))
    }

    /// The definitions that a statement with this home can use, innermost first.
    fn visible(&self, user: Home) -> impl Iterator<Item = &(Home, RulesByName)> {
        self.defined.iter().rev().skip_while(move |(home, _)| *home != user)
    }

    fn refuse<T>(&mut self, mistake: Diagnostic) -> Option<T> {
        self.mistakes.push(mistake);
        None
    }

    fn unknown(&self, name: &Span, user: Home) -> Diagnostic {
        let text = name.text();
        let mut own: Vec<_> = self.visible(user).flat_map(|(_, rules)| rules.keys()).map(String::as_str).collect();
        own.sort_unstable();
        let standard = || standard::rules().iter().map(|rule| rule.name);
        let mistake =
            Diagnostic::new(Code::UnknownName, format!("there is no rule called `{text}`")).at(name, "not defined");
        match nearest(text, own.into_iter().chain(standard().map(|name| name as &str))) {
            Some(meant) => mistake.with_help(format!("did you mean `{meant}`?")).with_fix(name, meant),
            None => mistake.with_help(format!(
                "define it with `rule {text} {{ ... }}`, or name a file in quotes: `use \"{text}.puzzle\"`; an inner \
                 puzzle needs no `use`; \
                 the standard rules are {}",
                listed(&standard().map(|name| format!("`{name}`")).collect::<Vec<_>>(), "and")
            )),
        }
    }
}

/// The rule that a statement defines, read from a source that knows of its `use`.
fn instance(statement: &Span, used_at: &Span) -> RuleDefinition {
    let Source { name, text, first_line, .. } = &*statement.source;
    let source = Arc::new(Source {
        name: name.clone(),
        text: text.clone(),
        first_line: *first_line,
        used_at: Some(used_at.clone()),
    });
    let mut draft = Draft::new(&source);
    draft.advance(statement.range.start);
    let pair = grammar::first(Rule::next_statement, &draft.text()[..statement.range.len()]);
    match pair.map(|pair| Builder::new(&draft).statement(&pair)) {
        Ok(StatementKind::Rule(rule)) => rule,
        _ => unreachable!("the same text has been read as a rule"),
    }
}

fn defined_twice(name: &Span, first: &Span) -> Diagnostic {
    Diagnostic::new(Code::Duplicate, format!("the rule `{}` comes twice", name.text()))
        .at(name, "this is the second")
        .at(&first.keyword(), "this is the first")
        .with_help("rename or remove one of the two")
}

fn too_many(span: &Span) -> Diagnostic {
    let depth = limits::MAX_NESTING;
    let message = format!("rules are used more than {MAX_USES} times, or more than {depth} deep");
    let help = "give one rule a list as its argument, in place of a `use` for each item";
    limits::passed(Code::TooLarge, message, span, help)
}
