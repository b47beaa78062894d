//! pest's pairs to the tree. A mistake that the grammar lets through, such as a number that is too large, is noted
//! and a stand-in is built, so that one statement can report several.

mod expression;
mod find;
mod input;
mod literal;
mod moves;
mod rule;

use std::cell::{Cell, RefCell};

use super::draft::Draft;
use super::grammar::{Pair, Rule, extent, first_part, has, last_part, optional, part, parts, texts};
use super::limits;
use super::tree::{Binding, Domain, DomainKind, Example, Expr, ExprKind, Name, StatementKind};
use crate::diagnostic::{Code, Diagnostic, Span};
pub use rule::misplaced;

/// Its state is in cells because the closures of pest's operator parser all share it.
pub struct Builder<'a> {
    draft: &'a Draft<'a>,
    mistakes: RefCell<Vec<Diagnostic>>,
    /// How many links the chains around the pair in hand have between them.
    links: Cell<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(draft: &'a Draft<'a>) -> Self {
        Self { draft, mistakes: RefCell::default(), links: Cell::new(0) }
    }

    pub fn into_mistakes(self) -> Vec<Diagnostic> {
        self.mistakes.into_inner()
    }

    pub fn span(&self, pair: &Pair) -> Span {
        self.draft.span(extent(pair))
    }

    pub fn statement(&self, statement: &Pair) -> StatementKind {
        let pair = &first_part(statement);
        match pair.as_rule() {
            Rule::use_file => StatementKind::UseFile(self.fixed_text(&last_part(pair), "a path")),
            Rule::use_rule => StatementKind::Use(self.use_rule(pair)),
            Rule::named_rule => StatementKind::Rule(self.rule(pair)),
            Rule::inner_puzzle => StatementKind::Puzzle(self.inner_puzzle(pair)),
            Rule::hook => StatementKind::Hook(self.hook(pair)),
            Rule::action => StatementKind::Action(self.action(pair)),
            Rule::draw => StatementKind::Draw(self.draw(pair)),
            Rule::title => StatementKind::Title(self.fixed_text(&last_part(pair), "a title")),
            Rule::param => StatementKind::Param(self.param(last_part(pair))),
            Rule::input => StatementKind::Input(self.input(pair)),
            Rule::definition => {
                let parameters = optional(pair, Rule::parameters).map(|list| self.names(&list));
                let value = match optional(pair, Rule::block) {
                    Some(block) => Expr { kind: ExprKind::Steps(self.block_of(pair)), span: self.span(&block) },
                    None => self.value(last_part(pair)),
                };
                StatementKind::Let { name: self.name(pair), parameters, value }
            }
            Rule::board => StatementKind::Grid { value: self.operand(pair), wrap: has(pair, Rule::kw_wrap) },
            Rule::state => StatementKind::State {
                name: self.name(pair),
                domain: self.domain(&part(pair, Rule::domain)),
                each: has(pair, Rule::kw_each),
                first: self.operand(pair),
            },
            Rule::start => StatementKind::Start(self.operand(pair)),
            Rule::goal => StatementKind::Goal(self.operand(pair)),
            Rule::blocked => StatementKind::Blocked(self.operand(pair)),
            Rule::moves | Rule::named_move => StatementKind::Moves(self.moves(pair)),
            Rule::estimate => StatementKind::Estimate(self.operand(pair)),
            Rule::same_by => StatementKind::SameBy(self.operand(pair)),
            Rule::prefer => StatementKind::Prefer(self.preferences(pair)),
            Rule::find => StatementKind::Find(self.find(pair)),
            Rule::print => StatementKind::Print(self.operand(pair)),
            Rule::example => StatementKind::Example(self.example(pair)),
            rule => unreachable!("{rule:?} is no statement"),
        }
    }

    /// The name of a pair, and the value that ends it.
    pub fn binding(&self, pair: Pair) -> Binding {
        let mut qualifiers = self.names(&pair);
        let name = qualifiers.pop().expect("the grammar demands a name");
        Binding { qualifiers, name, value: self.value(last_part(&pair)) }
    }

    fn param(&self, pair: Pair) -> Binding {
        let binding = self.binding(pair);
        if let Some(first) = binding.qualifiers.first() {
            let mistake = Diagnostic::new(Code::Syntax, "the name of a `param` has no dot in it")
                .at(&first.to(&binding.name), "more than one name")
                .with_help("give the param a name of its own, and pass that as an argument of the `use`");
            self.report(mistake);
        }
        binding
    }

    fn bindings(&self, pair: &Pair) -> Vec<Binding> {
        parts(pair, Rule::binding).map(|binding| self.binding(binding)).collect()
    }

    fn example(&self, pair: &Pair) -> Example {
        let with = self.bindings(pair);
        let mut texts: Vec<_> = texts(pair).map(|text| self.fixed_text(&text, "an example")).collect();
        let output = texts.pop().expect("an example has an output");
        Example { with, input: texts.pop(), output }
    }

    fn domain(&self, pair: &Pair) -> Domain {
        let last = last_part(pair);
        let innermost = || {
            let kind = match last.as_rule() {
                Rule::kw_int => DomainKind::Int,
                Rule::kw_bool => DomainKind::Bool,
                Rule::kw_cell => DomainKind::Cell,
                Rule::list_domain => {
                    let (item, length) = (self.domain(&part(&last, Rule::domain)), self.operand(&last));
                    let dots = optional(&last, Rule::range);
                    DomainKind::List(
                        Box::new(item),
                        dots.iter().fold(length, |to, dots| self.range_from_zero(dots, to)),
                    )
                }
                Rule::record_domain => {
                    let field = |field: Pair| {
                        let names = parts(&field, Rule::field_name).map(|name| self.span(&name));
                        (names.collect(), self.domain(&part(&field, Rule::domain)))
                    };
                    DomainKind::Record(parts(&last, Rule::field_domain).map(field).collect())
                }
                _ => DomainKind::OneOf(self.value(last.clone())),
            };
            Domain { kind, span: self.span(&last) }
        };
        let contain = |inner: Domain, container: Pair| {
            let span = self.span(&container).to(&inner.span);
            let kind = if has(&container, Rule::kw_set) { DomainKind::Set } else { DomainKind::Grid };
            Domain { kind: kind(Box::new(inner)), span }
        };
        let contained = || parts(pair, Rule::container).rev().fold(innermost(), contain);
        self.chain(pair, |part| part.as_rule() == Rule::container, ("domain", "levels"), contained)
            .unwrap_or_else(|| Domain { kind: DomainKind::Int, span: self.span(pair) })
    }

    fn name(&self, pair: &Pair) -> Name {
        self.span(&part(pair, Rule::name))
    }

    fn names(&self, pair: &Pair) -> Vec<Name> {
        parts(pair, Rule::name).map(|name| self.span(&name)).collect()
    }

    /// The first expression among the parts of a pair.
    fn operand(&self, pair: &Pair) -> Expr {
        self.value(part(pair, Rule::expression))
    }

    fn operands(&self, pair: &Pair) -> Vec<Expr> {
        parts(pair, Rule::expression).map(|expression| self.value(expression)).collect()
    }

    /// Builds what is flat in the grammar but a level deeper in the tree for each part that is a `link`, unless that
    /// makes the tree too deep.
    fn chain<T>(
        &self,
        pair: &Pair,
        link: fn(&Pair) -> bool,
        names: (&str, &str),
        build: impl FnOnce() -> T,
    ) -> Option<T> {
        let outer = self.links.get();
        let built = self.add_links(pair, link, names).then(build);
        self.links.set(outer);
        built
    }

    /// Counts the links among the parts of a pair, and tells whether they are within the limit.
    fn add_links(&self, pair: &Pair, is_link: fn(&Pair) -> bool, (what, links_are): (&str, &str)) -> bool {
        for link in pair.clone().into_inner().filter(is_link) {
            self.links.set(self.links.get() + 1);
            if self.links.get() > limits::MAX_CHAIN {
                if self.mistakes.borrow().is_empty() {
                    self.report(limits::too_long(&self.span(&link), what, links_are));
                }
                return false;
            }
        }
        true
    }

    fn report(&self, mistake: Diagnostic) {
        self.mistakes.borrow_mut().push(mistake);
    }
}
