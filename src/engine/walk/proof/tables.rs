//! Functions of one tile, as tables. An entry is worked out only if the guards let its tile get that far, so that
//! `is_digit(tile) and digit(tile) > 4` fails at no tile.

use super::Verdict;
use super::prover::Prover;
use super::symbol::{FAILS, OPAQUE, Spot, Symbol, Table};
use crate::engine::walk::kernel::Lookup;
use crate::value::Value;

/// No entry is a longer list than this, which keeps tables small.
const MAX_ENTRY_WEIGHT: usize = 64;

impl Prover<'_> {
    pub fn table_len(&self) -> usize {
        self.basis.palette.len() + 1
    }

    /// True of every tile, and false off the board.
    pub fn on_board(&self) -> Table<bool> {
        self.basis.palette.iter().map(|_| true).chain([false]).collect()
    }

    /// The tiles that a spot may have where the code in hand is reached.
    pub fn reached(&self, spot: Spot) -> Table<bool> {
        let guards = || self.guards.iter().filter(|(guarded, _)| *guarded == spot);
        (0..self.table_len()).map(|entry| guards().all(|(_, passes)| passes[entry])).collect()
    }

    /// The tile at a spot. Without a default, the spot must be known to lie on the board.
    pub fn tile(&self, spot: Spot, default: Option<&Value>) -> Verdict<Symbol> {
        if default.is_none() && self.reached(spot).last() == Some(&true) {
            return Err("a tile may be read beyond the edge");
        }
        Ok(Symbol::Tiled(spot, self.basis.palette.iter().cloned().map(Some).chain([default.cloned()]).collect()))
    }

    /// Applies an operation, which gives `None` if it fails, to operands that are known or depend on one and the same tile.
    pub fn tabulate(&mut self, operands: &[Symbol], apply: impl Fn(&[Value]) -> Option<Value>) -> Verdict<Symbol> {
        let Some(spot) =
            operands.iter().find_map(|operand| if let Symbol::Tiled(spot, _) = operand { Some(*spot) } else { None })
        else {
            let values = operands.iter().cloned().map(Symbol::known).collect::<Verdict<Vec<_>>>()?;
            return apply(&values).map(Symbol::Known).ok_or(FAILS);
        };
        let len = self.table_len();
        let tables = operands.iter().map(|operand| operand.table(spot, len)).collect::<Verdict<Vec<_>>>()?;
        self.rules.scope.budget.poll().map_err(|_| FAILS)?;
        let (mut results, mut values) = (vec![None; len], Vec::new());
        for (entry, _) in self.reached(spot).iter().enumerate().filter(|(_, is_reached)| **is_reached) {
            values.clear();
            values.extend(tables.iter().filter_map(|table| table[entry].clone()));
            if values.len() < tables.len() {
                continue;
            }
            results[entry] = apply(&values);
            match &results[entry] {
                Some(value) if value.weight() > MAX_ENTRY_WEIGHT => return Err(OPAQUE),
                None if entry + 1 == len => return Err(FAILS),
                None if !self.failing.contains(&entry) => self.failing.push(entry),
                _ => {}
            }
        }
        Ok(Symbol::Tiled(spot, results.into()))
    }

    /// `if condition then ... else ...`, each branch guarded by the tiles that lead to it.
    pub fn choose(
        &mut self,
        condition: Symbol,
        then: impl FnOnce(&mut Self) -> Verdict<Symbol>,
        otherwise: impl FnOnce(&mut Self) -> Verdict<Symbol>,
    ) -> Verdict<Symbol> {
        let Symbol::Tiled(spot, tests) = condition else {
            return if condition.known()?.bool() { then(self) } else { otherwise(self) };
        };
        let then = self.guarded(spot, where_is(true, &tests), then)?.table(spot, tests.len())?;
        let otherwise = self.guarded(spot, where_is(false, &tests), otherwise)?.table(spot, tests.len())?;
        let chosen = |entry: usize| if tests[entry].as_ref()?.bool() { &then } else { &otherwise }[entry].clone();
        Ok(Symbol::Tiled(spot, (0..tests.len()).map(chosen).collect()))
    }

    pub fn guarded<T>(
        &mut self,
        spot: Spot,
        passes: Table<bool>,
        body: impl FnOnce(&mut Self) -> Verdict<T>,
    ) -> Verdict<T> {
        let outer = self.guards.len();
        self.guards.push((spot, passes));
        let result = body(self);
        self.guards.truncate(outer);
        result
    }

    /// Guards all that follows by a condition having this truth, and tells whether it may.
    pub fn assume(&mut self, condition: Symbol, truth: bool) -> Verdict<bool> {
        let Symbol::Tiled(spot, tests) = condition else { return Ok(condition.known()?.bool() == truth) };
        self.guards.push((spot, where_is(truth, &tests)));
        Ok(true)
    }
}

fn where_is(truth: bool, tests: &[Option<Value>]) -> Table<bool> {
    tests.iter().map(|test| test.as_ref().is_some_and(|test| test.bool() == truth)).collect()
}

/// The entries of the tiles, without the one for off the board.
pub fn lookup(table: &[bool]) -> Lookup<bool> {
    Lookup::new(table[..table.len() - 1].iter().copied().map(Some))
}
