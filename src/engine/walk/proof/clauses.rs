//! The clauses of one search: its start, its goal, and the filter and the measure of an aggregate.

use super::prover::Prover;
use super::symbol::{Addend, START, SymbolicValue};
use super::tables::lookup;
use super::{MoveModel, Verdict};
use crate::engine::walk::kernel::{Lookup, Term};
use crate::program::Expr;
use crate::value::List;
use crate::vocabulary::Objective;

/// Some cells of the board.
pub enum Area {
    Tiles(Lookup<bool>),
    /// In any order. They may repeat, or lie off the board.
    Cells(List),
}

/// A clause is absent if the search has none, and also if it is an aggregate's and reads no state.
pub struct ProvedClauses {
    pub goal: Option<Area>,
    pub keep: Option<Area>,
    /// Its ordinal is the sum of these.
    pub measure: Option<Vec<Term>>,
}

impl Prover<'_> {
    pub fn start(&mut self) -> Verdict<Area> {
        let test = self.value(&self.rules.start().expect("the checker demands a start for the walker").test)?;
        self.area(test)
    }

    pub fn clauses(&mut self, model: &MoveModel) -> Verdict<ProvedClauses> {
        let find = self.rules.find;
        let (distance, on_shortest) = (find.findings.distance, find.findings.on_shortest);
        let [keep, measure] =
            [&find.keep, &find.measure].map(|clause| clause.as_ref().filter(|expr| expr.reads.state()));
        let reads_finding =
            |expr: &Expr| distance.iter().chain(&on_shortest).any(|local| expr.reads.locals.contains(local));
        if keep.into_iter().chain(measure).any(reads_finding) {
            return Err("a clause reads both the walker's place and what the search finds");
        }
        let ends_at_goals = matches!(
            find.objective,
            Objective::Shortest | Objective::ShortestPaths | Objective::Any | Objective::Longest | Objective::Paths
        );
        // A goal that the search does not use may itself depend on the search.
        let goal = self.rules.goal().filter(|_| ends_at_goals || on_shortest.is_some());
        self.guards.push((START, model.open_table[..].into()));
        let goal = goal.map(|goal| self.value(&goal.test).and_then(|test| self.area(test))).transpose()?;
        // A `goal` statement has a frame of its own.
        self.locals.clear();
        let keep = keep.map(|keep| self.value(keep)).transpose()?;
        if let Some(test @ SymbolicValue::Tiled(..)) = &keep {
            self.assume(test.clone(), true)?;
        }
        let measure = measure.map(|measure| self.terms(measure)).transpose()?;
        Ok(ProvedClauses { goal, keep: keep.map(|test| self.area(test)).transpose()?, measure })
    }

    fn area(&self, test: SymbolicValue) -> Verdict<Area> {
        if let SymbolicValue::Among(cells) = test {
            return Ok(Area::Cells(cells));
        }
        let weights = test.weights(START, self.table_len())?;
        Ok(Area::Tiles(lookup(&weights.into_iter().map(|weight| weight == Some(1)).collect::<Vec<_>>())))
    }

    fn terms(&mut self, measure: &Expr) -> Verdict<Vec<Term>> {
        let term = |Addend { ray, mut weights }| {
            weights.pop();
            let weights = weights.into_iter().map(|weight| weight.map(i32::try_from).transpose());
            let weights = Lookup::new(weights.collect::<Result<Vec<_>, _>>().map_err(|_| "a tile weighs too much")?);
            Ok(match ray {
                Some(ray) => Term::Ray { step: ray.step, weights, stops: lookup(&ray.passes).map(|passes| !passes) },
                None => Term::Tile(weights),
            })
        };
        self.value(measure)?.addends(self.table_len())?.into_iter().map(term).collect()
    }
}
