//! Expressions: the ranks of the operators, and the forms in brackets.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::Builder;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::{self, Pair, Rule, has, optional, part, parts};
use crate::syntax::tree::{Binding, Expr, ExprKind, Generator, Loop};
use crate::vocabulary::{Comparison, Operator};

/// From the loosest to the tightest. `if c then a else` is a prefix of its last value.
static RANKS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(Op::prefix(Rule::choice))
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::kw_not))
        .op(left(Rule::comparison))
        .op(left(Rule::range))
        .op(left(Rule::bit_or))
        .op(left(Rule::bit_xor))
        .op(left(Rule::bit_and))
        .op(left(Rule::shift))
        .op(left(Rule::additive))
        .op(left(Rule::product))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::index) | Op::postfix(Rule::member))
});

fn is_operator(pair: &Pair) -> bool {
    use Rule::*;
    !matches!(
        pair.as_rule(),
        number | reference | name | character | group | list | string | raw_block | boolean | table
    )
}

impl Builder<'_> {
    /// An expression, the target of an assignment, or a `find`.
    pub(super) fn value(&self, pair: Pair) -> Expr {
        if pair.as_rule() == Rule::find {
            return Expr { kind: ExprKind::Find(Box::new(self.find(&pair))), span: self.span(&pair) };
        }
        let ranked = || {
            RANKS
                .map_primary(|primary| self.primary(&primary))
                .map_prefix(|operator, operand| self.prefix(&operator, operand))
                .map_infix(|left, operator, right| infix(left, &operator, right))
                .map_postfix(|operand, operator| self.postfix(operand, &operator))
                .parse(pair.clone().into_inner())
        };
        self.chain(&pair, is_operator, ("expression", "operators"), ranked)
            .unwrap_or_else(|| Expr { kind: ExprKind::Int(0), span: self.span(&pair) })
    }

    pub(super) fn loops(&self, pair: &Pair) -> Vec<Loop> {
        let build = || parts(pair, Rule::each_item).map(|item| self.each_item(&item)).collect();
        self.chain(pair, |part| part.as_rule() == Rule::each_item, ("`for`", "names"), build).unwrap_or_default()
    }

    fn each_item(&self, pair: &Pair) -> Loop {
        Loop { name: self.name(pair), list: self.operand(pair) }
    }

    fn prefix(&self, operator: &Pair, operand: Expr) -> Expr {
        let span = self.span(operator).to(&operand.span);
        let kind = match operator.as_rule() {
            Rule::negate if self.forgive_least_int(&operand) => ExprKind::Int(i64::MIN),
            Rule::negate => ExprKind::Negate(Box::new(operand)),
            Rule::kw_not => ExprKind::Not(Box::new(operand)),
            _ => {
                let [condition, then] = self.two_operands(operator);
                ExprKind::If { condition, then, otherwise: Box::new(operand) }
            }
        };
        Expr { kind, span }
    }

    fn postfix(&self, operand: Expr, operator: &Pair) -> Expr {
        let span = operand.span.to(&self.span(operator));
        let kind = match operator.as_rule() {
            Rule::index => self.index(Box::new(operand), operator),
            _ => {
                let (whole, name) = (Box::new(operand), self.span(&part(operator, Rule::field_name)));
                match optional(operator, Rule::arguments) {
                    Some(arguments) => ExprKind::MemberCall(whole, name, self.items(&arguments)),
                    None => ExprKind::Member(whole, name),
                }
            }
        };
        Expr { kind, span }
    }

    fn primary(&self, pair: &Pair) -> Expr {
        let kind = match pair.as_rule() {
            Rule::number if pair.as_str().contains('.') => ExprKind::Real(self.real(pair)),
            Rule::number => ExprKind::Int(self.number(pair)),
            Rule::boolean => ExprKind::Bool(pair.as_str() == "true"),
            Rule::character => ExprKind::Char(self.character(pair)),
            Rule::string | Rule::raw_block => self.text(pair),
            Rule::name => ExprKind::Name(self.span(pair)),
            Rule::reference => match optional(pair, Rule::arguments) {
                Some(arguments) => ExprKind::Call(self.name(pair), self.items(&arguments)),
                None => ExprKind::Name(self.name(pair)),
            },
            Rule::group => match <[Expr; 1]>::try_from(self.items(pair)) {
                Ok([only]) => only.kind,
                Err(coordinates) => ExprKind::Cell(coordinates),
            },
            Rule::list => self.list(pair),
            Rule::table => self.braces(pair),
            rule => unreachable!("{rule:?} is no operand"),
        };
        Expr { kind, span: self.span(pair) }
    }

    /// What stands between parentheses: values, one `find` or one comprehension.
    pub(super) fn items(&self, pair: &Pair) -> Vec<Expr> {
        if let Some(find) = optional(pair, Rule::find) {
            return vec![self.value(find)];
        }
        let Some(generator) = optional(pair, Rule::generator) else { return self.operands(pair) };
        let span = self.span(&part(pair, Rule::expression)).to(&self.span(&generator));
        vec![Expr { kind: self.list(pair), span }]
    }

    fn list(&self, pair: &Pair) -> ExprKind {
        if has(pair, Rule::generator) {
            ExprKind::Comprehension { item: Box::new(self.operand(pair)), generator: self.generator(pair) }
        } else if let Some(copies) = optional(pair, Rule::copies) {
            ExprKind::Repeat { item: Box::new(self.operand(pair)), count: Box::new(self.operand(&copies)) }
        } else {
            ExprKind::List(self.operands(pair))
        }
    }

    fn generator(&self, owner: &Pair) -> Box<Generator> {
        let generator = part(owner, Rule::generator);
        let source = |source: Pair| (self.each_item(&part(&source, Rule::each_item)), self.operands(&source).pop());
        let sources = || parts(&generator, Rule::source).map(source).collect();
        let sources = self.chain(&generator, |part| part.as_rule() == Rule::source, ("`for`", "names"), sources);
        Box::new(Generator { sources: sources.unwrap_or_default(), by: self.operands(&generator).pop() })
    }

    /// A table if it has a `for`, and otherwise a record.
    fn braces(&self, pair: &Pair) -> ExprKind {
        let first = pair.clone().into_inner().nth(1).expect("a key or a name follows the brace");
        let (name, has_for) = (self.span(&first), has(pair, Rule::generator));
        if has_for && first.as_rule() == Rule::expression {
            let [key, value] = self.two_operands(pair);
            return ExprKind::Table { key, value, generator: self.generator(pair) };
        }
        let is_name = grammar::first(Rule::field_name, name.text()).is_ok_and(|word| word.as_str() == name.text());
        if has_for || !is_name {
            self.report(if has_for { reserved_key(&name) } else { unnamed_field(&name) });
        }
        let value = self.value(parts(pair, Rule::expression).next_back().expect("a field has a value"));
        let more = parts(pair, Rule::more_field).map(|field| Binding {
            qualifiers: Vec::new(),
            name: self.span(&part(&field, Rule::field_name)),
            value: self.operand(&field),
        });
        ExprKind::Record([Binding { qualifiers: Vec::new(), name, value }].into_iter().chain(more).collect())
    }

    /// What stands in square brackets after a value: an index, or a slice whose ends may be left out.
    fn index(&self, whole: Box<Expr>, pair: &Pair) -> ExprKind {
        let Some(dots) = optional(pair, Rule::range) else {
            return ExprKind::Index(whole, Box::new(self.operand(pair)));
        };
        let (mut end, span) = (self.operands(pair).pop(), self.span(&dots));
        if let Some(to) = end.take_if(|end| end.span.range.start > span.range.start) {
            return ExprKind::Index(whole, Box::new(self.range_from_zero(&dots, to)));
        }
        if dots.as_str() == "..=" {
            let mistake = Diagnostic::new(Code::Syntax, "`..=` needs an end to take in").at(&span, "nothing follows");
            self.report(mistake.with_help("write `..` for all the rest").with_fix(&span, ".."));
        }
        ExprKind::Rest(whole, Box::new(end.unwrap_or(Expr { kind: ExprKind::Int(0), span })))
    }

    /// `..n` or `..=n`.
    pub(super) fn range_from_zero(&self, dots: &Pair, to: Expr) -> Expr {
        let from = Expr { kind: ExprKind::Int(0), span: self.span(dots) };
        infix(from, dots, to)
    }

    fn two_operands(&self, pair: &Pair) -> [Box<Expr>; 2] {
        let Ok(operands) = <[Expr; 2]>::try_from(self.operands(pair)) else { unreachable!("the grammar demands two") };
        operands.map(Box::new)
    }
}

fn reserved_key(word: &Span) -> Diagnostic {
    Diagnostic::new(Code::ReservedWord, format!("`{}` is a reserved word, so it is no key", word.text()))
        .at(word, "the `for` makes this a table, whose key is a value")
        .with_help(
            "take a field of the item, as in `{e.to: e for e in arcs}`; a list of records is `[{ to: E } for ...]`",
        )
}

fn unnamed_field(key: &Span) -> Diagnostic {
    Diagnostic::new(Code::ForeignSyntax, "a field of a record needs a name")
        .at(key, "this is no name")
        .with_help("a record is `{ name: VALUE, ... }`, and a table is made by a loop: `{KEY: VALUE for x in xs}`")
}

fn infix(left: Expr, operator: &Pair, right: Expr) -> Expr {
    let span = left.span.to(&right.span);
    let sign = operator.as_str();
    let kind = match operator.as_rule() {
        // Only `not in`, which may hold any blanks, is not spelt in one way.
        Rule::comparison => compare(left, Comparison::from_word(sign).unwrap_or(Comparison::NotIn), right),
        Rule::or => ExprKind::Or(Box::new(left), Box::new(right)),
        Rule::and => ExprKind::And(Box::new(left), Box::new(right)),
        Rule::range => ExprKind::Range { from: Box::new(left), to: Box::new(right), inclusive: sign == "..=" },
        _ => {
            let operator = Operator::from_word(sign).expect("the other operators are arithmetic");
            ExprKind::Arithmetic(operator, Box::new(left), Box::new(right))
        }
    };
    Expr { kind, span }
}

fn compare(left: Expr, comparison: Comparison, right: Expr) -> ExprKind {
    match left.kind {
        // A comparison in parentheses starts before its first operand, and is no part of this chain.
        ExprKind::Compare(first, mut rest) if first.span.range.start == left.span.range.start => {
            rest.push((comparison, right));
            ExprKind::Compare(first, rest)
        }
        _ => ExprKind::Compare(Box::new(left), vec![(comparison, right)]),
    }
}
