//! `moves` and `move`: their clauses, and the steps of their blocks.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{Pair, Rule, first_part, has, last_part, optional, part, parts};
use crate::syntax::tree::{Expr, Moves, MovesHead, Step, StepKind};
use crate::vocabulary::Operator;

impl Builder<'_> {
    pub(super) fn moves(&self, pair: &Pair) -> Moves {
        let head = match optional(pair, Rule::move_name) {
            Some(name) => MovesHead::Named(self.span(&name)),
            None if has(pair, Rule::kw_ride) => MovesHead::Ride(self.operands(pair)),
            None if has(pair, Rule::kw_slide) => MovesHead::Slide(self.operands(pair)),
            None if has(pair, Rule::kw_to) => MovesHead::To(self.operands(pair)),
            None => MovesHead::Plain(self.operands(pair)),
        };
        let loops = self.only_clause(pair, Rule::loops, "for", "list them in one: `for a in xs, b in ys`");
        let value = |rule, keyword, help| self.only_clause(pair, rule, keyword, help).map(|found| self.operand(&found));
        Moves {
            head,
            loops: loops.map_or_else(Vec::new, |clause| self.loops(&first_part(&clause))),
            condition: value(Rule::kw_if, "if", "join the conditions with `and`"),
            cost: value(Rule::kw_cost, "cost", "keep one, or add them up: `cost a + b`"),
            ways: value(Rule::kw_ways, "ways", "keep one, or multiply them: `ways a * b`"),
            label: value(Rule::kw_label, "label", "keep one of them"),
            block: self.block_of(pair),
        }
    }

    /// The clause that starts with `rule`. A second one is a mistake.
    fn only_clause<'p>(&self, moves: &Pair<'p>, rule: Rule, keyword: &str, help: &str) -> Option<Pair<'p>> {
        let mut clauses = parts(moves, Rule::move_clause).filter(|clause| has(clause, rule));
        let first = clauses.next()?;
        if let Some(second) = clauses.next() {
            self.report(
                Diagnostic::new(Code::Duplicate, format!("this move has `{keyword}` twice"))
                    .at(&self.span(&second), "the second")
                    .at(&self.span(&first), "the first")
                    .with_help(help),
            );
        }
        Some(first)
    }

    /// The steps of the block among the parts of `owner`, if it has one.
    pub(super) fn block_of(&self, owner: &Pair) -> Vec<Step> {
        let steps = parts(owner, Rule::block).flat_map(|block| parts(&block, Rule::step));
        steps.flat_map(|step| self.step(&first_part(&step))).collect()
    }

    fn step(&self, pair: &Pair) -> Option<Step> {
        let kind = match pair.as_rule() {
            Rule::branch => return self.branch(pair),
            Rule::assignment => StepKind::Assign {
                target: self.value(first_part(pair)),
                operator: optional(pair, Rule::update).and_then(|sign| Operator::from_word(&sign.as_str()[..1])),
                value: self.operand(pair),
            },
            Rule::swap => {
                let targets: Vec<_> = parts(pair, Rule::target).map(|target| self.value(target)).collect();
                let [a, b] = <[Expr; 2]>::try_from(targets).expect("`swap` has two targets");
                StepKind::Swap(a, b)
            }
            Rule::local => StepKind::Let(self.binding(pair.clone())),
            Rule::variable => StepKind::Var(self.binding(pair.clone())),
            Rule::while_loop => StepKind::While { condition: self.operand(pair), body: self.block_of(pair) },
            Rule::result => StepKind::Return(self.value(last_part(pair))),
            Rule::require => StepKind::Require(self.operand(pair)),
            Rule::repetition => {
                StepKind::For { loops: self.loops(&part(pair, Rule::loops)), body: self.block_of(pair) }
            }
            rule => unreachable!("{rule:?} is no step"),
        };
        Some(Step { kind, span: self.span(pair) })
    }

    /// Each `else if` becomes the only step of the `else` before it.
    fn branch(&self, pair: &Pair) -> Option<Step> {
        let whole = self.span(pair);
        let nested = || {
            let arms: Vec<_> =
                parts(pair, Rule::arm).map(|arm| (self.span(&arm), self.operand(&arm), self.block_of(&arm))).collect();
            arms.into_iter().rev().fold(self.block_of(pair), |otherwise, (span, condition, then)| {
                vec![Step { kind: StepKind::If { condition, then, otherwise }, span: span.to(&whole) }]
            })
        };
        self.chain(parts(pair, Rule::arm), ("`if`", "branches"), nested)?.pop()
    }
}
