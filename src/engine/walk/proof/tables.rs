//! Functions of one tile, as tables. An entry is evaluated only if the guards let its tile get that far, so that
//! `is_digit(tile) and digit(tile) > 4` fails at no tile.

use super::Verdict;
use super::prover::Prover;
use super::symbol::{FAILS, OPAQUE, SymbolicCell, SymbolicValue, TileTable};
use crate::engine::walk::kernel::Lookup;
use crate::value::Value;

/// No entry is a longer list than this, which keeps tables small.
const MAX_ENTRY_WEIGHT: usize = 64;

/// It gives `None` if it fails.
type Operation<'o> = dyn Fn(&[Value]) -> Option<Value> + 'o;
type Arm<'b, 'a> = dyn Fn(&mut Prover<'a>) -> Verdict<SymbolicValue> + 'b;

impl<'a> Prover<'a> {
    pub fn table_len(&self) -> usize {
        self.dependencies.palette.len() + 1
    }

    /// True of every tile, and false off the board.
    pub fn on_board(&self) -> TileTable<bool> {
        self.dependencies.palette.iter().map(|_| true).chain([false]).collect()
    }

    /// The tiles that a symbolic cell may have where the code being evaluated is reached.
    pub fn reached(&self, at: SymbolicCell) -> TileTable<bool> {
        let guards = || self.guards.iter().filter(|(guarded, _)| *guarded == at);
        (0..self.table_len()).map(|entry| guards().all(|(_, passes)| passes[entry])).collect()
    }

    /// The tile at a symbolic cell. Without a default, the cell must be known to lie on the board.
    pub fn tile(&self, at: SymbolicCell, default: Option<&Value>) -> Verdict<SymbolicValue> {
        if default.is_none() && self.reached(at).last() == Some(&true) {
            return Err("a tile may be read beyond the edge");
        }
        let tiles = self.dependencies.palette.iter().cloned().map(Some);
        Ok(SymbolicValue::Tiled(at, tiles.chain([default.cloned()]).collect()))
    }

    /// Applies an operation to operands that are known or depend on one and the same tile.
    pub fn tabulate(&mut self, operands: &[SymbolicValue], apply: &Operation) -> Verdict<SymbolicValue> {
        let Some(&SymbolicValue::Tiled(at, _)) =
            operands.iter().find(|value| matches!(value, SymbolicValue::Tiled(..)))
        else {
            let values = operands.iter().cloned().map(SymbolicValue::known).collect::<Verdict<Vec<_>>>()?;
            return apply(&values).map(SymbolicValue::Known).ok_or(FAILS);
        };
        let len = self.table_len();
        let tables = operands.iter().map(|operand| operand.table(at, len)).collect::<Verdict<Vec<_>>>()?;
        self.rules.scope.budget.poll().map_err(|_| FAILS)?;
        let (mut results, mut values) = (vec![None; len], Vec::new());
        for (entry, _) in self.reached(at).iter().enumerate().filter(|(_, is_reached)| **is_reached) {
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
        Ok(SymbolicValue::Tiled(at, results.into()))
    }

    /// `if condition then ... else ...`, each branch guarded by the tiles that lead to it.
    pub fn choose(&mut self, condition: SymbolicValue, [then, otherwise]: [&Arm<'_, 'a>; 2]) -> Verdict<SymbolicValue> {
        let SymbolicValue::Tiled(at, tests) = condition else {
            return if condition.known()?.bool() { then(self) } else { otherwise(self) };
        };
        let then = self.guarded(at, where_is(true, &tests), then)?.table(at, tests.len())?;
        let otherwise = self.guarded(at, where_is(false, &tests), otherwise)?.table(at, tests.len())?;
        let chosen = |entry: usize| if tests[entry].as_ref()?.bool() { &then } else { &otherwise }[entry].clone();
        Ok(SymbolicValue::Tiled(at, (0..tests.len()).map(chosen).collect()))
    }

    pub fn guarded<T>(
        &mut self,
        at: SymbolicCell,
        passes: TileTable<bool>,
        body: impl FnOnce(&mut Self) -> Verdict<T>,
    ) -> Verdict<T> {
        let outer = self.guards.len();
        self.guards.push((at, passes));
        let result = body(self);
        self.guards.truncate(outer);
        result
    }

    /// Guards all that follows by a condition having this truth, and tells whether it may.
    pub fn assume(&mut self, condition: SymbolicValue, truth: bool) -> Verdict<bool> {
        let SymbolicValue::Tiled(at, tests) = condition else { return Ok(condition.known()?.bool() == truth) };
        self.guards.push((at, where_is(truth, &tests)));
        Ok(true)
    }
}

fn where_is(truth: bool, tests: &[Option<Value>]) -> TileTable<bool> {
    tests.iter().map(|test| test.as_ref().is_some_and(|test| test.bool() == truth)).collect()
}

/// The entries of the tiles, without the one for off the board.
pub fn lookup(table: &[bool]) -> Lookup<bool> {
    Lookup::new(table[..table.len() - 1].iter().copied().map(Some))
}
