//! `moves` and `move`: their clauses, and the steps of their blocks.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::grammar::{Pair, Rule, first_part, has, last_part, optional, part, parts};
use crate::syntax::tree::{CallReading, Expr, Loop, Moves, MovesHead, Step, StepKind};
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
        let value = |rule, keyword, help| self.clause_value(pair, rule, keyword, help);
        Moves {
            head,
            loops: self.loops_clause(pair),
            condition: self.condition_clause(pair),
            cost: self.cost_clause(pair),
            ways: value(Rule::kw_ways, "ways", "keep one, or multiply them: `ways a * b`"),
            label: value(Rule::kw_label, "label", "keep one of them"),
            block: self.block_of(pair),
        }
    }

    pub(super) fn loops_clause(&self, owner: &Pair) -> Vec<Loop> {
        let clause = self.only_clause(owner, Rule::loops, "for", "list them in one: `for a in xs, b in ys`");
        clause.map_or_else(Vec::new, |clause| self.loops(&first_part(&clause)))
    }

    pub(super) fn condition_clause(&self, owner: &Pair) -> Option<Expr> {
        self.clause_value(owner, Rule::kw_if, "if", "join the conditions with `and`")
    }

    pub(super) fn cost_clause(&self, owner: &Pair) -> Option<Expr> {
        self.clause_value(owner, Rule::kw_cost, "cost", "keep one, or add them up: `cost a + b`")
    }

    fn clause_value(&self, owner: &Pair, rule: Rule, keyword: &str, help: &str) -> Option<Expr> {
        self.only_clause(owner, rule, keyword, help).map(|clause| self.operand(&clause))
    }

    /// The clause that starts with `rule`. A second one is a mistake.
    fn only_clause<'p>(&self, moves: &Pair<'p>, rule: Rule, keyword: &str, help: &str) -> Option<Pair<'p>> {
        let mut clauses = parts(moves, Rule::move_clause).filter(|clause| has(clause, rule));
        let first = clauses.next()?;
        if let Some(second) = clauses.next() {
            let owner = if moves.as_rule() == Rule::hook { "hook" } else { "move" };
            self.report(
                Diagnostic::new(Code::Duplicate, format!("this {owner} has `{keyword}` twice"))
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
                let Ok([a, b]) = <[Expr; 2]>::try_from(targets) else { unreachable!("`swap` has two targets") };
                StepKind::Swap(a, b)
            }
            Rule::local => StepKind::Let(self.binding(pair.clone())),
            Rule::variable => StepKind::Var(self.binding(pair.clone())),
            Rule::while_loop => StepKind::While { condition: self.operand(pair), body: self.block_of(pair) },
            Rule::result => StepKind::Return(self.value(last_part(pair))),
            Rule::one_step => StepKind::Step { value: self.operand(pair), is_cell: has(pair, Rule::kw_to) },
            Rule::slide => {
                let mut operands = self.operands(pair).into_iter();
                StepKind::Slide { offset: operands.next().expect("`slide` has an offset"), condition: operands.next() }
            }
            Rule::call => StepKind::Call {
                path: self.names(&part(pair, Rule::qualified)),
                arguments: self.items(&part(pair, Rule::arguments)),
            },
            Rule::require => StepKind::Require(self.operand(pair)),
            Rule::repetition => {
                StepKind::For { loops: self.loops(&part(pair, Rule::loops)), body: self.block_of(pair) }
            }
            rule => unreachable!("{rule:?} is no step"),
        };
        Some(Step { call_reading: self.as_call(pair), kind, span: self.span(pair) })
    }

    /// How a step that is a word and then values in parentheses reads as a call.
    fn as_call(&self, pair: &Pair) -> Option<CallReading> {
        let word = first_part(pair);
        let may_be_call = matches!(word.as_rule(), Rule::kw_step | Rule::kw_return) && !has(pair, Rule::kw_to);
        let mut operand = optional(pair, Rule::expression).filter(|_| may_be_call)?.into_inner();
        let group = operand.next().filter(|first| first.as_rule() == Rule::group && operand.next().is_none())?;
        Some(CallReading { name: self.span(&word), has_several: parts(&group, Rule::expression).count() > 1 })
    }

    /// Each `else if` becomes the only step of the `else` before it.
    fn branch(&self, pair: &Pair) -> Option<Step> {
        let whole = self.span(pair);
        let nested = || {
            let arms: Vec<_> =
                parts(pair, Rule::arm).map(|arm| (self.span(&arm), self.operand(&arm), self.block_of(&arm))).collect();
            arms.into_iter().rev().fold(self.block_of(pair), |otherwise, (span, condition, then)| {
                vec![Step {
                    kind: StepKind::If { condition, then, otherwise },
                    call_reading: None,
                    span: span.to(&whole),
                }]
            })
        };
        self.chain(pair, |part| part.as_rule() == Rule::arm, ("`if`", "branches"), nested)?.pop()
    }
}
