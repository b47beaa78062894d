//! Assignments, and what they may assign to.

use super::BlockKind;
use crate::check::advice::{a, source};
use crate::check::checker::Checker;
use crate::check::convert::{converted, is_open};
use crate::check::operators::result_type;
use crate::check::outline::Global;
use crate::check::returns::not_in_function;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, HERE, Root, StepKind, Target, VariableId};
use crate::value::{Axis, Dims, Type};
use crate::vocabulary::Operator;

impl Checker<'_> {
    /// `place` is the left side, checked as if it were read.
    pub fn assignment(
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
                        .at_typed(&place)
                        .with_help(format!("keep the other items, as in `{name} = [x for x in {name} if x != v]`"));
                return self.reject(mistake);
            }
            (Some(operator), ty) => match result_type(operator, ty, &value.ty) {
                Some(Type::Real) if *ty == Type::Real => (ty, String::new()),
                Some(result) if result.unify(ty).is_some() => (&value.ty, String::new()),
                Some(_) => (&Type::Int, format!("what `{operator}=` takes for {}", a(ty))),
                None => return self.reject(self.misapplied(operator, &place, &value)),
            },
        };
        let Some(wanted) = converted(&value.ty, wanted) else {
            let mut mistake = self.mismatch(&value, wanted, &role).at_typed(&place);
            if let (Some(operator), Type::Set(_), Some(_)) = (operator, &target.ty, value.ty.item()) {
                let list = source(&value.span);
                let sign = if operator == Operator::Add { Operator::BitOr } else { operator };
                mistake = mistake.with_help(format!("for several items, write `{name} = {name} {sign} {list}`"));
            }
            return self.reject(mistake);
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
    pub fn target(&mut self, place: Expr, within: BlockKind) -> Option<Target> {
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
                return self.reject(moved_twice(&whole.span));
            }
            (ExprKind::Variable(_), BlockKind::Function) => {
                let help = "copy it into a `var`, and return the new value for a move to assign";
                return self.reject(not_in_function(&span, help));
            }
            (&ExprKind::Variable(HERE), BlockKind::OnStep) => return self.reject(redirected(&whole.span)),
            (ExprKind::Local(_), BlockKind::OnStep) if whole.span.text() == "next" => {
                return self.reject(redirected(&whole.span));
            }
            (&ExprKind::Variable(variable), _) => {
                let is_walker = variable == HERE && self.program.has_walker;
                self.frame.hooks.moves_walker |= is_walker && matches!(within, BlockKind::AfterLanding);
                Root::Variable(variable)
            }
            (ExprKind::Literal(_), _) if whole.ty == Type::Unknown => return None,
            _ => return self.reject(self.unassignable(&whole)),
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
            (ExprKind::Local(_), _) if self.is_parameter_of_action(text) => (
                format!("`{text}` is fixed, and cannot be assigned"),
                "an action is given values, not variables: assign to the state variable by its own name".into(),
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
