//! A proof with its dependencies, by which later searches and cases tell whether it is valid for them.

use std::sync::Arc;

use super::prover::Prover;
use super::tiling::Palette;
use super::{Tiling, Verdict};
use crate::eval::{Rules, Scope};
use crate::program::{ConstantId, Reads};
use crate::value::Value;

pub struct Proof<T> {
    verdict: Verdict<Arc<T>>,
    /// The bytes of the tiles at which something fails.
    failing: Vec<usize>,
    pub dependencies: Dependencies,
}

/// What a proof read that may change during a run.
#[derive(Clone)]
pub struct Dependencies {
    pub palette: Palette,
    /// The case, if it read the input.
    case: Option<usize>,
    params: Vec<(ConstantId, Option<Value>)>,
    /// Whether it read a name from around the search, and so holds for that search alone.
    pub is_local: bool,
}

impl<T> Proof<T> {
    /// The proof in `slot` if it still holds, and otherwise a new one, which may inherit another's dependencies.
    pub fn renew<'s, 'a>(
        slot: &'s mut Option<Self>,
        given: Option<&Dependencies>,
        rules: &'a Rules<'a>,
        tiling: &Tiling,
        prove: impl FnOnce(&mut Prover<'a>) -> Verdict<T>,
    ) -> &'s Self {
        slot.take_if(|proof| !proof.dependencies.holds(rules.scope, tiling));
        slot.get_or_insert_with(|| {
            let bare =
                || Dependencies { palette: tiling.palette.clone(), case: None, params: Vec::new(), is_local: false };
            let mut prover = Prover::new(rules, given.cloned().unwrap_or_else(bare));
            let verdict = prove(&mut prover).map(Arc::new);
            Self { verdict, failing: prover.failing, dependencies: prover.dependencies }
        })
    }

    pub fn on(&self, tiling: &Tiling) -> Verdict<Arc<T>> {
        let proved = self.verdict.clone()?;
        if self.failing.iter().any(|&byte| tiling.holds(byte)) {
            return Err("an expression fails at some tile of the board");
        }
        Ok(proved)
    }
}

impl Dependencies {
    pub fn add(&mut self, reads: &Reads, scope: &Scope) {
        if reads.input {
            self.case = Some(scope.case.number);
        }
        for &param in &reads.params {
            if self.params.iter().all(|(known, _)| *known != param) {
                self.params.push((param, scope.constant(param).ok()));
            }
        }
    }

    fn holds(&self, scope: &Scope, tiling: &Tiling) -> bool {
        !self.is_local
            && self.case.is_none_or(|case| case == scope.case.number)
            && (Arc::ptr_eq(&self.palette, &tiling.palette) || self.palette == tiling.palette)
            && self.params.iter().all(|(param, value)| scope.constant(*param).ok() == *value)
    }
}
