//! Hooks, actions, rules and their uses, inner puzzles, and `draw`.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::{Pair, Rule, first_part, has, optional, part, parts};
use crate::syntax::limits::{self, MAX_PARAMETERS};
use crate::syntax::tree::{Action, Draw, Hook, InnerPuzzle, Moment, RuleDefinition, Statement, StatementKind, Use};

impl Builder<'_> {
    pub(super) fn hook(&self, pair: &Pair) -> Hook {
        let moment = match first_part(pair).as_rule() {
            Rule::kw_on => Moment::OnStep,
            Rule::kw_after => Moment::AfterMove,
            _ => Moment::Settle,
        };
        for keyword in parts(pair, Rule::move_clause).map(|clause| first_part(&clause)) {
            let help = match keyword.as_rule() {
                Rule::loops | Rule::kw_if => continue,
                Rule::kw_cost if moment == Moment::OnStep => continue,
                Rule::kw_cost => "put the `cost` on the move, or on an `on step` hook, which adds it for each step",
                _ => "put it on the `moves` or `move` line: a hook is a part of that move",
            };
            let message = format!("`{}` takes no `{}`", moment.keyword(), keyword.as_str());
            self.report(
                Diagnostic::new(Code::BadClause, message)
                    .at(&self.span(&keyword), "this clause does not fit")
                    .with_help(help),
            );
        }
        Hook {
            moment,
            loops: self.loops_clause(pair),
            condition: self.condition_clause(pair),
            cost: self.cost_clause(pair),
            block: self.block_of(pair),
        }
    }

    pub(super) fn action(&self, pair: &Pair) -> Action {
        Action {
            name: self.name(pair),
            parameters: self.names(&part(pair, Rule::parameters)),
            block: self.block_of(pair),
        }
    }

    pub(super) fn rule(&self, pair: &Pair) -> RuleDefinition {
        use StatementKind::{Action, Blocked, Draw, Hook, Let, Moves, Param, State, Use, UseFile};
        let parameters = parts(pair, Rule::rule_parameters).flat_map(|list| parts(&list, Rule::rule_parameter));
        let parameters: Vec<_> =
            parameters.map(|parameter| (self.name(&parameter), self.operands(&parameter).pop())).collect();
        if let Some((name, _)) = parameters.get(MAX_PARAMETERS) {
            let message = format!("a rule has at most {MAX_PARAMETERS} parameters");
            self.report(limits::passed(Code::TooLarge, message, name, "pass several values as one list or record"));
        }
        let statements = self.body(pair);
        for Statement { kind, span } in &statements {
            let help = match kind {
                Let { .. } | State { .. } | Blocked(_) | Moves(_) | Action(_) | Hook(_) | Draw(_) | Use(_) => continue,
                Param(_) => "make it a parameter of the rule, as in `rule name(size = 3) { ... }`",
                UseFile(_) | StatementKind::Rule(_) => "move it to the top level, whose names and rules this rule sees",
                _ => {
                    "leave it to the puzzle that uses the rule; a rule holds `let`, `state`, `blocked`, `moves`, \
                     `move`, `action`, `on step`, `after move`, `settle`, `draw` and `use`"
                }
            };
            self.report(misplaced(span, "a rule").with_help(help));
        }
        RuleDefinition { name: self.name(pair), parameters, statements, span: self.span(pair) }
    }

    pub(super) fn use_rule(&self, pair: &Pair) -> Use {
        let arguments = parts(pair, Rule::rule_arguments).flat_map(|list| parts(&list, Rule::rule_argument));
        let arguments = arguments.map(|argument| (self.names(&argument).pop(), self.operand(&argument))).collect();
        let alias = self.names(pair).pop().filter(|_| has(pair, Rule::kw_as));
        Use { name: self.name(pair), arguments, alias, rule: None }
    }

    pub(super) fn inner_puzzle(&self, pair: &Pair) -> InnerPuzzle {
        InnerPuzzle { name: self.name(pair), statements: self.body(pair) }
    }

    pub(super) fn draw(&self, pair: &Pair) -> Draw {
        let mut operands = self.operands(pair).into_iter();
        Draw {
            value: operands.next().expect("the grammar demands what to draw"),
            place: operands.next(),
            loops: optional(pair, Rule::loops).map_or_else(Vec::new, |loops| self.loops(&loops)),
            condition: operands.next(),
        }
    }

    fn body(&self, owner: &Pair) -> Vec<Statement> {
        let statements = parts(&part(owner, Rule::body), Rule::statement);
        statements.map(|pair| Statement { kind: self.statement(&pair), span: self.span(&pair) }).collect()
    }
}

/// The mistake of a statement in a rule or an inner puzzle that cannot hold it. It lacks its help.
pub fn misplaced(statement: &Span, holder: &str) -> Diagnostic {
    let keyword = statement.keyword();
    Diagnostic::new(Code::Syntax, format!("{holder} cannot hold this `{}`", keyword.text()))
        .at(&keyword, format!("this is inside {holder}"))
}
