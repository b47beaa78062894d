//! The statements of a move's block, and what they may assign to.

use super::advice::{a, source};
use super::checker::Checker;
use super::convert::{converted, is_open};
use super::frame::Origin;
use super::operators::result_type;
use super::outline::Global;
use super::returns::not_in_function;
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, HERE, LocalId, Root, Step, StepKind, Target, Until, VariableId};
use crate::syntax::tree::{self, StepKind as Written};
use crate::value::{Axis, Dims, Type};
use crate::vocabulary::Operator;

/// The levels that a block counts for, since checking one takes more of the stack than an operator.
const BLOCK_HEIGHT: usize = 4;

/// The kind of line that a block belongs to.
#[derive(Clone, Copy)]
pub enum BlockKind {
    Move,
    Moves {
        next: LocalId,
    },
    OnStep,
    /// `settle` or `after move`.
    AfterLanding,
    Function,
}

impl<'a> Checker<'a> {
    pub fn block(&mut self, written: &'a [tree::Step], within: BlockKind) -> Vec<Step> {
        let (Some(first), Some(last)) = (written.first(), written.last()) else { return Vec::new() };
        let mut steps = Vec::new();
        self.extents.depth += BLOCK_HEIGHT;
        self.scoped(&first.span.to(&last.span), |checker| {
            written.iter().for_each(|step| checker.write_out(step, within, &mut steps));
        });
        self.extents.depth -= BLOCK_HEIGHT;
        steps
    }

    /// Adds the plain steps that a step stands for.
    fn write_out(&mut self, step: &'a tree::Step, within: BlockKind, steps: &mut Vec<Step>) {
        let span = &step.span;
        if !self.may_check(span) {
            return;
        }
        match (self.as_call(step, within), &step.kind) {
            (Some(call), _) | (_, Written::Call(call)) => self.call_action(call, span, within, steps),
            (_, Written::Step { .. } | Written::Slide { .. }) if !self.may_step(within, span) => {}
            (_, Written::Step { value, is_cell }) => self.one_step(value, *is_cell, span, steps),
            (_, Written::Slide { offset, condition }) => steps.push(self.slide(offset, condition.as_ref(), span)),
            _ => steps.extend(self.step(step, within).map(|kind| Step { kind, span: span.clone() })),
        }
    }

    fn step(&mut self, step: &'a tree::Step, within: BlockKind) -> Option<StepKind> {
        Some(match &step.kind {
            Written::Assign { target, operator, value } => {
                let (place, value) = (self.expr_for(target, Expected::Variable), self.expr(value));
                self.assignment(place, *operator, value, within)?
            }
            Written::Step { .. } | Written::Slide { .. } | Written::Call(_) => unreachable!("these are written out"),
            Written::Swap(one, other) => {
                let (one, other) = (self.expr(one), self.expr(other));
                if one.ty.unify(&other.ty).is_none() {
                    self.report(self.unlike("the two sides of `swap`", &one, &other));
                    return None;
                }
                let (one, other) = (self.target(one, within), self.target(other, within));
                StepKind::Swap(one?, other?)
            }
            Written::Let(binding) => {
                let value = self.expr(&binding.value);
                let value = self.repeated(value);
                StepKind::Let(self.bind(&binding.name, value.ty.clone(), self.origin_in(within, &value)), value)
            }
            Written::Var(binding) => {
                let value = self.expr(&binding.value);
                let (ty, key) = self.type_of_var(&binding.name, &value.ty);
                let value = self.convert(value, &ty);
                let local = self.bind(&binding.name, ty, self.origin_in(within, &value));
                self.frame.slots[local.0].is_assignable = true;
                self.frame.vars.push((local, key));
                StepKind::Let(local, self.repeated(value))
            }
            Written::Return(value) => self.return_step(value, &step.span, within)?,
            Written::Require(_) if matches!(within, BlockKind::Function) => {
                self.report(not_in_function(&step.span, "return a bool, and `require` that in the move"));
                return None;
            }
            Written::Require(condition) => {
                let condition = self.condition(condition, "what follows `require`");
                StepKind::Require(self.repeated(condition))
            }
            Written::If { condition, then, otherwise } => {
                let condition = self.condition(condition, "the test of `if`");
                let condition = self.repeated(condition);
                StepKind::If { condition, then: self.block(then, within), otherwise: self.block(otherwise, within) }
            }
            Written::For { loops, body } => self.scoped(&step.span, |checker| {
                let loops = loops.iter().map(|each| {
                    let list = checker.items(&each.list, "what `for` goes through");
                    let (origin, list) = (checker.origin_in(within, &list), checker.repeated(list));
                    checker.bind_loop(each, list, origin)
                });
                StepKind::For { loops: loops.collect(), body: checker.block(body, within) }
            }),
            Written::While { condition, body } => {
                let condition = self.condition(condition, "the test of `while`");
                let until = Until::False(self.repeated(condition));
                StepKind::Repeat { until, body: self.block(body, within), watched: Vec::new() }
            }
        })
    }

    /// That of a local which a block binds to a value, or to its items.
    fn origin_in(&self, within: BlockKind, value: &Expr) -> Origin {
        if let BlockKind::Function = within { Origin::Item(self.frame.roots(&value.reads)) } else { Origin::Rule }
    }

    /// `place` is the left side, checked as if it were read.
    fn assignment(
        &mut self,
        place: Expr,
        operator: Option<Operator>,
        value: Expr,
        within: BlockKind,
    ) -> Option<StepKind> {
        let name = source(&place.span).to_owned();
        if let ExprKind::Part(cell, axis) = &place.kind {
            let part = self.expect(value, &Type::Int, &format!("the new value of `{name}`"));
            let value = self.with_part(cell, *axis, operator, part);
            return self.assignment(Expr::clone(cell), None, value, within);
        }
        let value = match operator {
            Some(Operator::Add) if is_one_item(&value.ty, &place.ty) => {
                let (ty, span) = (Type::list(value.ty.clone()), value.span.clone());
                self.node(ExprKind::List(vec![value]), ty, &span)
            }
            _ => value,
        };
        let given = match (operator, &place.ty) {
            (Some(_), Type::Set(_)) => Some(Type::Set(value.ty.clone().into())),
            (Some(operator), ty) => result_type(operator, ty, &value.ty),
            (None, _) => Some(value.ty.clone()),
        };
        if let Some(wider) = given.and_then(|given| widened(&place.ty, &given)).filter(|wider| *wider != place.ty) {
            self.widen(&place, wider);
        }
        let target = self.target(place.clone(), within)?;
        let (wanted, role) = match (operator, &target.ty) {
            (None, ty) => (ty, format!("the new value of `{name}`")),
            (Some(operator @ (Operator::Add | Operator::Subtract)), Type::Set(item)) => {
                (&**item, format!("what `{operator}=` takes for this set"))
            }
            (Some(Operator::Add), Type::List(_)) => (&target.ty, "what `+=` joins to this list".into()),
            (Some(Operator::Subtract), Type::List(_)) => {
                let mistake =
                    Diagnostic::new(Code::TypeMismatch, "`-=` takes an item out of a set, but this is a list")
                        .at(&target.span, format!("this is {}", a(&target.ty)))
                        .with_help(format!("keep the other items, as in `{name} = [x for x in {name} if x != v]`"));
                self.report(mistake);
                return None;
            }
            (Some(operator), ty) => match result_type(operator, ty, &value.ty) {
                Some(Type::Real) if *ty == Type::Real => (ty, String::new()),
                Some(result) if result.unify(ty).is_some() => (&value.ty, String::new()),
                Some(_) => (&Type::Int, format!("what `{operator}=` takes for {}", a(ty))),
                None => {
                    self.report(self.misapplied(operator, &place, &value));
                    return None;
                }
            },
        };
        let Some(wanted) = converted(&value.ty, wanted) else {
            let mut mistake =
                self.mismatch(&value, wanted, &role).at(&target.span, format!("this is {}", a(&target.ty)));
            if let (Some(operator), Type::Set(_), Some(_)) = (operator, &target.ty, value.ty.item()) {
                let list = source(&value.span);
                let sign = if operator == Operator::Add { Operator::BitOr } else { operator };
                mistake = mistake.with_help(format!("for several items, write `{name} = {name} {sign} {list}`"));
            }
            self.report(mistake);
            return None;
        };
        let value = self.convert(value, &wanted);
        Some(StepKind::Assign { target, operator, value: self.repeated(value) })
    }

    /// The cell that assigning to one of its parts leaves.
    fn with_part(&mut self, cell: &Expr, changed: Axis, operator: Option<Operator>, value: Expr) -> Expr {
        let span = value.span.clone();
        let axes = &[Axis::Layer, Axis::Row, Axis::Col][usize::from(cell.ty != Type::Cell(Dims::Three))..];
        let parts = axes.iter().map(|&axis| {
            let old = self.node(ExprKind::Part(Box::new(cell.clone()), axis), Type::Int, &cell.span);
            match operator {
                _ if axis != changed => old,
                Some(operator) => self.combine(operator, old, value.clone(), &span),
                None => value.clone(),
            }
        });
        let parts = ExprKind::Cell(parts.collect());
        self.node(parts, cell.ty.clone(), &span)
    }

    /// An expression as something to assign to.
    fn target(&mut self, place: Expr, within: BlockKind) -> Option<Target> {
        let (ty, span) = (place.ty.clone(), place.span.clone());
        let (mut whole, mut indexes) = (place, Vec::new());
        loop {
            match whole.kind {
                ExprKind::Index(outer, index)
                    if matches!(outer.ty, Type::List(_) | Type::Record(_) | Type::Grid(..) | Type::Unknown) =>
                {
                    indexes.push(self.repeated(*index));
                    whole = *outer;
                }
                _ => break,
            }
        }
        indexes.reverse();
        let root = match (&whole.kind, within) {
            (&ExprKind::Local(local), BlockKind::Moves { next }) if local == next => {
                // Unlike a variable, `next` holds a value before its domain is tested, so its type must be settled.
                if is_open(&whole.ty) && self.errors == 0 && !self.outline.may_hide(&["state"]) {
                    let mistake = Diagnostic::new(Code::BadAssignment, "the type of `next` is not known")
                        .at(&whole.span, "its domain is made from `[]`")
                        .with_help("give the variable a domain that has some values");
                    self.report(mistake);
                }
                Root::Local(next)
            }
            (&ExprKind::Local(local), _) if self.frame.slots[local.0].is_assignable => Root::Local(local),
            (ExprKind::Variable(VariableId(0)), BlockKind::Moves { next })
                if self.frame.slots[next.0].ty != Type::Unknown =>
            {
                self.report(moved_twice(&whole.span));
                return None;
            }
            (ExprKind::Variable(_), BlockKind::Function) => {
                self.report(not_in_function(
                    &span,
                    "copy it into a `var`, and return the new value for a move to assign",
                ));
                return None;
            }
            (&ExprKind::Variable(HERE), BlockKind::OnStep) => {
                self.report(redirected(&whole.span));
                return None;
            }
            (ExprKind::Local(_), BlockKind::OnStep) if whole.span.text() == "next" => {
                self.report(redirected(&whole.span));
                return None;
            }
            (&ExprKind::Variable(variable), _) => {
                let is_walker = variable == HERE && self.program.has_walker;
                self.frame.hooks.moves_walker |= is_walker && matches!(within, BlockKind::AfterLanding);
                Root::Variable(variable)
            }
            (ExprKind::Literal(_), _) if whole.ty == Type::Unknown => return None,
            _ => {
                self.report(self.unassignable(&whole));
                return None;
            }
        };
        self.frame.uses.reads.add(&whole.reads);
        Some(Target { root, indexes, ty, span })
    }

    fn unassignable(&self, whole: &Expr) -> Diagnostic {
        let text = source(&whole.span);
        let refusal =
            |message: String| Diagnostic::new(Code::BadAssignment, message).at(&whole.span, "this cannot be assigned");
        let declared = match whole.kind {
            ExprKind::Local(local) => self.frame.slots[local.0].name.as_ref(),
            _ => self.declared(text).map(|declared| declared.name),
        };
        let (message, help) = match (&whole.kind, self.global(text)) {
            (ExprKind::Board, _) => (
                "the board never changes".into(),
                "keep a copy in the state, as in `state tiles: grid of \".#\" = board`, and assign to `tiles[c]`"
                    .into(),
            ),
            (ExprKind::Index(set, _), _) if matches!(set.ty, Type::Set(_)) => (
                "an item of a set cannot be assigned".into(),
                format!(
                    "take the old item out and put the new one in, with `{0} -= old` and `{0} += new`",
                    source(&set.span)
                ),
            ),
            (ExprKind::Slice { .. }, _) => (
                "a slice cannot be assigned".into(),
                "assign the whole list, as in `xs = reverse(xs[0..k]) + xs[k..n]`".into(),
            ),
            (ExprKind::Part(..), _) => (
                "`swap` cannot take a part of a cell".into(),
                "assign the whole cell, as in `c = (c.col, c.row)`".into(),
            ),
            (ExprKind::Index(..) | ExprKind::Extent(..), _) => (
                format!("`{text}` cannot be assigned"),
                "only a state variable can be, or a part of one that is a list, a record or a grid".into(),
            ),
            (ExprKind::Local(_), _) => (
                format!("`{text}` is fixed, and cannot be assigned"),
                "declare it with `var` to change it within the block, or with `state` if it should last from move to move"
                    .into(),
            ),
            (_, Some(Global::Definition(index))) if self.outline.definitions[index].argument.is_some() => (
                format!("the rule assigns to `{text}`, so its argument must be a state variable"),
                "declare one with `state`, and give its name in the `use`".into(),
            ),
            (ExprKind::Constant(_) | ExprKind::Call(..), None) | (_, Some(Global::Definition(_) | Global::Field(_))) if text.contains('.') || declared.is_some() => (
                format!("`{text}` is not a state variable, so a move cannot change it"),
                format!("declare what moves change with `state`, as in `state now: DOMAIN = {text}`"),
            ),
            _ => (
                format!("`{text}` is built in, and cannot be assigned"),
                "declare what moves change with `state`".into(),
            ),
        };
        declared
            .into_iter()
            .fold(refusal(message).with_help(help), |mistake, name| mistake.at(name, "it is defined here"))
    }
}

/// Whether `+=` adds a value to a list as one item. To a `var` that is still `[]`, only a string is one though a list.
fn is_one_item(value: &Type, list: &Type) -> bool {
    match list {
        Type::List(item) if **item == Type::Unknown => {
            value.item().is_none_or(|item| *item == Type::Char) && *value != Type::Unknown
        }
        Type::List(item) => {
            widened(list, value).is_none()
                && converted(value, list).is_none()
                && (widened(item, value).is_some() || converted(value, item).is_some())
        }
        _ => false,
    }
}

/// The type that a `var` needs in order to hold values of another type too. A list stays a list, and a set a set.
fn widened(own: &Type, given: &Type) -> Option<Type> {
    match (own, given.item()) {
        (Type::List(item), Some(other)) => widened(item, other).map(Type::list),
        (Type::Set(item), Some(other)) => widened(item, other).map(|item| Type::Set(item.into())),
        (Type::Record(_), _) => own.merged(given, &widened),
        _ => own.widened(given),
    }
}

fn redirected(cell: &Span) -> Diagnostic {
    Diagnostic::new(Code::BadAssignment, format!("`on step` cannot assign `{}`", cell.text()))
        .at(cell, "the step is under way")
        .with_help(
            "refuse the step with `require`, or move the walker on once it has landed, in `settle` or `after move`",
        )
}

fn moved_twice(variable: &Span) -> Diagnostic {
    let name = variable.text();
    Diagnostic::new(Code::BadAssignment, format!("the block of `moves` cannot assign `{name}`"))
        .at(variable, "this becomes `next` once the block has run")
        .with_help(format!(
            "assign `next` to change where the move ends, or write a named move: `move jump {{ {name} = ... }}`"
        ))
        .with_fix(variable, "next")
}
