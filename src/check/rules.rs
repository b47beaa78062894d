//! `moves` and `move` lines.

use std::sync::Arc;

use super::advice::{a, wrong_type};
use super::block::BlockKind;
use super::checker::Checker;
use super::convert::converted;
use super::demand::Item;
use super::frame::Origin;
use super::outline::Stated;
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span, listed};
use crate::program::{Expr, Head, Loop, Motion, Rule, Targets};
use crate::syntax::tree::{self, Moves, MovesHead};
use crate::value::{Dims, Type};

impl<'a> Checker<'a> {
    /// Checks what every search uses: the board, the variables, `blocked` and the moves.
    pub fn rules_of_searches(&mut self, at: &Span) {
        if self.has_board() {
            self.board(at);
        }
        for index in 0..self.outline.states.len() {
            self.state(index, at);
        }
        let items = (0..self.outline.states.len()).map(Item::State).chain([Item::Board]);
        items.filter_map(|item| self.demands.known(item)).for_each(|known| self.frame.uses.add(&known.uses));
        self.blocked(at);
        self.depend_on(Item::Moves, at, |checker| {
            for &Stated { written, span, instance } in &checker.outline.moves {
                if !checker.may_check(span) {
                    break;
                }
                checker.frame.renew(instance);
                let rule = checker.scoped(span, |checker| checker.rule(written, span));
                checker.program.rules.push(rule);
            }
            checker.unify_costs();
            checker.program.settling = checker.settling_of_starts();
            checker.idle_hooks();
            let hooks = checker.outline.hooks.iter();
            checker.program.hooks = hooks.map(|hook| (hook.written.moment.keyword(), hook.span.clone())).collect();
        });
    }

    fn rule(&mut self, written: &'a Moves, span: &Span) -> Rule {
        let loops = self.rule_loops(&written.loops);
        let mut head = match &written.head {
            MovesHead::Named(name) => {
                let prefix = self.frame.instance.map_or("", |index| &self.outline.instances[index].label_prefix);
                Head::Named(format!("{prefix}{}", name.text()))
            }
            MovesHead::Plain(values) if !self.program.has_walker => self.targets(Motion::Value, values, span),
            MovesHead::Plain(values) => self.targets(Motion::Step, values, span),
            MovesHead::Ride(values) => self.targets(Motion::Ride, values, span),
            MovesHead::Slide(values) => self.targets(Motion::Slide, values, span),
            MovesHead::To(values) => self.targets(Motion::To, values, span),
        };
        self.frame.uses.reads.locals.clear();
        let condition = written.condition.as_ref().map(|condition| self.condition(condition, "the `if` of a move"));
        let condition = condition.map(|condition| self.repeated(condition));
        let within = match &head {
            Head::Targets(targets) => BlockKind::Moves { next: targets.next },
            Head::Named(_) => BlockKind::Move,
        };
        self.begin_hooks(span);
        let mut block = self.block(&written.block, within);
        let mut dir = None;
        if let Head::Targets(targets) = &mut head {
            self.add_step_hooks(targets, &mut block, span);
            dir = targets.dir;
        }
        let after = self.after_landing(dir, span);
        let mut cost = written.cost.as_ref().map(|cost| self.cost(cost));
        let ways = written.ways.as_ref().map(|ways| self.typed(ways, &Type::Int, "what follows `ways`"));
        let ways = ways.map(|ways| self.repeated(ways));
        let label = written.label.as_ref().map(|label| self.expr(label)).map(|label| self.repeated(label));
        if let (Some(cost), BlockKind::Moves { .. }) = (&mut cost, within) {
            self.warn_of_tile(cost);
        }
        let cost = self.total_cost(cost).map(|cost| self.repeated(cost));
        if let Head::Targets(targets) = &mut head {
            targets.passed = targets.passed.filter(|passed| self.frame.uses.reads.locals.contains(passed));
        }
        let setup = std::mem::take(&mut self.frame.hooks.setup);
        Rule { head, loops, setup, condition, block, after, cost, ways, label, span: span.clone() }
    }

    pub fn rule_loops(&mut self, written: &'a [tree::Loop]) -> Vec<Loop> {
        let loops = written.iter().map(|written| {
            let list = self.items(&written.list, "what `for` goes through");
            let list = self.repeated(list);
            self.bind_loop(written, list, Origin::Rule)
        });
        loops.collect()
    }

    fn targets(&mut self, motion: Motion, written: &'a [tree::Expr], span: &Span) -> Head {
        let values: Vec<_> = written.iter().map(|value| self.written_targets(value)).collect();
        let errors = self.errors;
        let mut ty =
            if self.program.has_walker { self.board_types(span).0 } else { self.only_variable(motion, &values, span) };
        let values = values.into_iter().map(|value| {
            // The values of one line are wrong together.
            let value = if self.errors > errors { value } else { self.target_values(value, &ty, motion) };
            if matches!(motion, Motion::Step | Motion::Ride | Motion::Slide) {
                self.warn_of_position(&value);
            }
            self.repeated(value)
        });
        let values = values.collect();
        if self.errors > errors {
            // The line may be meant to move something else.
            ty = Type::Unknown;
        }
        let next = self.bind_inner("next", ty.clone(), Origin::Rule);
        let has_dir = matches!(motion, Motion::Step | Motion::Ride | Motion::Slide) || ty == Type::Unknown;
        let dir = has_dir.then(|| self.bind_inner("dir", ty.clone(), Origin::Rule));
        let travels = matches!(motion, Motion::Ride | Motion::Slide);
        let passed = travels.then(|| self.bind_inner("passed", Type::list(ty), Origin::Rule));
        Head::Targets(Targets { motion, values, next, dir, passed, entering: Vec::new() })
    }

    fn written_targets(&mut self, written: &'a tree::Expr) -> Expr {
        if self.program.has_walker && matches!(written.kind, tree::ExprKind::And(..) | tree::ExprKind::Or(..)) {
            let mistake = Diagnostic::new(Code::TypeMismatch, "`and` and `or` join conditions, not moves")
                .at(&written.span, "this would be a condition")
                .with_help("part moves with commas, as in `moves up, down`; a condition follows `if`");
            return self.refuse(mistake, &written.span);
        }
        self.expr_for(written, Expected::Moves)
    }

    /// The type of what `moves` changes in a puzzle without a walker.
    fn only_variable(&mut self, motion: Motion, values: &[Expr], span: &Span) -> Type {
        let (states, line) = (&self.outline.states, span.first_line());
        let is_cells = |value: &Expr| matches!(value.ty.item().unwrap_or(&value.ty), Type::Cell(_));
        let mistake = match (motion, &states[..]) {
            (Motion::Value, [_]) if !values.iter().any(is_cells) || holds_cells(&self.state(0, span)) => {
                return self.state(0, span);
            }
            (Motion::Value, []) if self.outline.may_hide(&["state"]) && !values.iter().any(is_cells) => {
                self.supplied.insert("next");
                return Type::Unknown;
            }
            (Motion::To, [only]) => self.no_board("`moves to` names cells for the walker", &line).with_help(format!(
                "without a board, leave out `to`: `moves` lists the next values of `{}`",
                only.name.text()
            )),
            (Motion::Value, []) if !values.iter().any(is_cells) => {
                Diagnostic::new(Code::NoBoard, "`moves` has nothing to move: there is no board and no state variable")
                    .at(&line, "this needs one or the other")
                    .with_help("declare what it changes, as in `state x: 0..=100 = 0`, or add a `grid`")
            }
            (Motion::Value, [first, _, ..]) if !values.iter().any(|value| is_cells(value) && !value.reads.state()) => {
                let names: Vec<_> = states.iter().take(4).map(|state| format!("`{}`", state.name.text())).collect();
                let message =
                    format!("without a board, `moves` needs just one state variable, but there are {}", states.len());
                Diagnostic::new(Code::BadMoves, message)
                    .at(&line, format!("this could mean {}", listed(&names, "or")))
                    .with_help(format!(
                        "name the move and say what it changes: `move step {{ {} = ... }}`",
                        first.name.text()
                    ))
            }
            _ => self.no_board("these moves take the walker from cell to cell", &line),
        };
        self.report(mistake);
        Type::Unknown
    }

    /// One `E` of a `moves` line: a value of the moved variable's type, or else a list of them.
    fn target_values(&mut self, value: Expr, ty: &Type, motion: Motion) -> Expr {
        let item = Arc::new(ty.clone());
        let several = if matches!(value.ty, Type::Set(_)) { Type::Set(item) } else { Type::List(item) };
        if let Some(wanted) = [ty, &several].into_iter().find(|wanted| converted(&value.ty, wanted).is_some()) {
            return self.convert(value, wanted);
        }
        let one = value.ty.item().unwrap_or(&value.ty);
        let (role, help) = match (motion, one, ty) {
            (Motion::Value, ..) => {
                let name = self.outline.states[0].name.text();
                let help = format!(
                    "list the values that `{name}` may take next, or assign it in a block: `move step {{ ... }}`"
                );
                (format!("a next value of `{name}`"), help)
            }
            (_, Type::Cell(Dims::Two), Type::Cell(Dims::Three)) => (
                "a move on a board with layers".into(),
                "write `orthogonal3`, or offsets such as `(0, 0, 1)`; \
                 if the board should be flat, remove the empty line in it, which parts two layers"
                    .into(),
            ),
            (_, Type::Cell(_), _) => {
                ("a move on a flat board".into(), "write `orthogonal`, or offsets such as `(0, 1)`".into())
            }
            (Motion::To, ..) => {
                ("where `moves to` lands".into(), "`cells('T')` is the list of the cells with a tile".into())
            }
            _ if !self.outline.states.is_empty() => (
                "with a board, each offset of `moves`".into(),
                "`moves` moves the walker; change a variable in a named move, as in `move step { x += 1 }`".into(),
            ),
            _ => (
                "each offset of `moves`".into(),
                "name the moves without quotes, as in `moves orthogonal` for four ways or `moves king` for eight, \
                 or write offsets as `(rows, cols)`: `moves (0, 1), (1, 0)`"
                    .into(),
            ),
        };
        self.refuse(wrong_type(&format!("{role} must be {}", a(ty)), &value).with_help(help), &value.span)
    }
}

/// Whether cells can be a next value, or part of one, for a variable of this type.
fn holds_cells(ty: &Type) -> bool {
    matches!(ty.item().unwrap_or(ty), Type::Cell(_) | Type::Unknown)
}
