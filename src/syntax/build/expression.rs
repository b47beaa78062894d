//! Expressions: the ranks of the operators, and the forms in brackets.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::Builder;
use crate::syntax::grammar::{Pair, Rule, has, optional, part, parts};
use crate::syntax::tree::{Expr, ExprKind, Loop};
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
        let run = pair.clone().into_inner();
        let ranked = || {
            RANKS
                .map_primary(|primary| self.primary(&primary))
                .map_prefix(|operator, operand| self.prefix(&operator, operand))
                .map_infix(|left, operator, right| infix(left, &operator, right))
                .map_postfix(|operand, operator| self.postfix(operand, &operator))
                .parse(run.clone())
        };
        self.chain(run.clone().filter(is_operator), ("expression", "operators"), ranked)
            .unwrap_or_else(|| Expr { kind: ExprKind::Int(0), span: self.span(&pair) })
    }

    pub(super) fn loops(&self, pair: &Pair) -> Vec<Loop> {
        self.each_items(&parts(pair, Rule::each_item).collect::<Vec<_>>())
    }

    fn each_items(&self, items: &[Pair]) -> Vec<Loop> {
        let build = || items.iter().map(|item| Loop { name: self.name(item), list: self.operand(item) }).collect();
        self.chain(items.iter(), ("`for`", "names"), build).unwrap_or_default()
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
            Rule::index => ExprKind::Index(Box::new(operand), Box::new(self.operand(operator))),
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
            Rule::table => {
                let [key, value] = self.two_operands(pair);
                let (loops, condition) = self.generator(pair);
                ExprKind::Table { key, value, loops, condition }
            }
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
            let item = Box::new(self.operand(pair));
            let (loops, condition) = self.generator(pair);
            ExprKind::Comprehension { item, loops, condition }
        } else if let Some(copies) = optional(pair, Rule::copies) {
            ExprKind::Repeat { item: Box::new(self.operand(pair)), count: Box::new(self.operand(&copies)) }
        } else {
            ExprKind::List(self.operands(pair))
        }
    }

    fn generator(&self, owner: &Pair) -> (Vec<Loop>, Option<Box<Expr>>) {
        let generator = part(owner, Rule::generator);
        let condition = parts(&generator, Rule::source).next_back().and_then(|last| self.operands(&last).pop());
        let items: Vec<_> = parts(&generator, Rule::source).map(|source| part(&source, Rule::each_item)).collect();
        (self.each_items(&items), condition.map(Box::new))
    }

    fn two_operands(&self, pair: &Pair) -> [Box<Expr>; 2] {
        <[Expr; 2]>::try_from(self.operands(pair)).expect("the grammar demands two values").map(Box::new)
    }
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
