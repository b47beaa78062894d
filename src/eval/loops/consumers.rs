//! What a comprehension's bindings are turned into: a list, a table or a fold.

use std::ops::ControlFlow::{self, Break, Continue};

use super::batch::Vector;
use crate::builtins::Fold;
use crate::diagnostic::Result;
use crate::eval::{Frame, Scope};
use crate::program::Expr;
use crate::value::{ListBuilder, TableBuilder, Type};

/// What is done with the bindings of a comprehension.
pub trait Consumer {
    /// Whether it may break. A batch then holds bindings that would not otherwise be evaluated.
    fn may_break(&self) -> bool {
        false
    }

    /// Is told how many bindings there will be, if that is known beforehand.
    fn reserve(&mut self, _bindings: usize) -> Result<()> {
        Ok(())
    }

    /// Takes the binding that is in the frame.
    fn take_one(&mut self, scope: &Scope, frame: &mut Frame) -> Result<ControlFlow<()>>;

    /// The expressions that `take_one` evaluates: a key, if there is one, and an item.
    fn outputs(&self) -> (Option<&Expr>, &Expr);

    /// Takes the values of those at `rows` bindings.
    fn take_many(&mut self, keys: Option<&Vector>, items: &Vector, rows: usize) -> Result<ControlFlow<()>>;
}

pub struct IntoList<'e, 'b> {
    pub item: &'e Expr,
    pub list: ListBuilder<'b>,
}

impl Consumer for IntoList<'_, '_> {
    fn reserve(&mut self, bindings: usize) -> Result<()> {
        self.list.reserve(bindings)
    }

    #[inline]
    fn take_one(&mut self, scope: &Scope, frame: &mut Frame) -> Result<ControlFlow<()>> {
        scope.push(self.item, &mut self.list, frame).map(Continue)
    }

    fn outputs(&self) -> (Option<&Expr>, &Expr) {
        (None, self.item)
    }

    fn take_many(&mut self, _: Option<&Vector>, items: &Vector, rows: usize) -> Result<ControlFlow<()>> {
        items.append_to(&mut self.list, rows).map(Continue)
    }
}

pub struct IntoTable<'e, 'b> {
    pub key: &'e Expr,
    pub value: &'e Expr,
    pub table: TableBuilder<'b>,
}

impl Consumer for IntoTable<'_, '_> {
    fn reserve(&mut self, bindings: usize) -> Result<()> {
        self.table.reserve(bindings)
    }

    #[inline]
    fn take_one(&mut self, scope: &Scope, frame: &mut Frame) -> Result<ControlFlow<()>> {
        self.table.push_key(scope.eval(self.key, frame)?)?;
        scope.push(self.value, &mut self.table.values, frame).map(Continue)
    }

    fn outputs(&self) -> (Option<&Expr>, &Expr) {
        (Some(self.key), self.value)
    }

    fn take_many(&mut self, keys: Option<&Vector>, values: &Vector, rows: usize) -> Result<ControlFlow<()>> {
        let keys = keys.expect("a table has keys");
        (0..rows).try_for_each(|row| self.table.push_key(keys.value(row)))?;
        values.append_to(&mut self.table.values, rows).map(Continue)
    }
}

pub struct IntoFold<'e> {
    pub item: &'e Expr,
    pub fold: Fold,
}

impl Consumer for IntoFold<'_> {
    fn may_break(&self) -> bool {
        self.fold.may_break()
    }

    #[inline]
    fn take_one(&mut self, scope: &Scope, frame: &mut Frame) -> Result<ControlFlow<()>> {
        match self.item.ty {
            Type::Int => self.fold.add_int(scope.int(self.item, frame)?),
            Type::Bool => Ok(self.fold.add_bool(scope.holds(self.item, frame)?)),
            _ => {
                let item = scope.eval(self.item, frame)?;
                scope.pace.charge(item.weight())?;
                self.fold.add(item)
            }
        }
    }

    fn outputs(&self) -> (Option<&Expr>, &Expr) {
        (None, self.item)
    }

    fn take_many(&mut self, _: Option<&Vector>, items: &Vector, rows: usize) -> Result<ControlFlow<()>> {
        if let (Fold::Count(count), Some((truths, _))) = (&mut self.fold, items.ordinals()) {
            *count += (0..rows).map(|row| truths.at(row)).sum::<i64>();
            return Ok(Continue(()));
        }
        for row in 0..rows {
            if items.add_to(&mut self.fold, row)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }
}
