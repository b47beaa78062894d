//! What compiled rules take from around their search, which tells whether another run of it in the case can use them.

use crate::eval::Rules;
use crate::program::{ConstantId, LocalId};
use crate::value::Value;

/// How many numbers a call of compiled code takes, and how many of them the search itself gives.
pub const ARGUMENTS: usize = 16;
pub const SEARCH_ARGUMENTS: usize = 3;

#[derive(Clone, Default)]
pub struct Surroundings {
    /// The locals whose values are built into the code.
    pub fixed: Vec<LocalId>,
    /// For each argument after the search's own, a local and, if that is a cell, an axis.
    pub passed: Vec<(LocalId, usize)>,
    /// The params that went into any value in the code.
    pub params: Vec<ConstantId>,
}

/// Two runs in one case that agree in this have the same code.
#[derive(PartialEq)]
pub struct Fingerprint(Vec<Option<Value>>);

impl Surroundings {
    pub fn fingerprint(&self, rules: &Rules) -> Fingerprint {
        let locals = self.fixed.iter().map(|&local| Some(rules.frame.get(local).clone()));
        let params = self.params.iter().map(|&param| rules.scope.constant(param).ok());
        Fingerprint(locals.chain(params).collect())
    }

    pub fn arguments(&self, rules: &Rules) -> [i64; ARGUMENTS] {
        let mut arguments = [0; ARGUMENTS];
        for (argument, &(local, axis)) in arguments[SEARCH_ARGUMENTS..].iter_mut().zip(&self.passed) {
            *argument = match rules.frame.get(local) {
                Value::Cell(cell) => cell.parts()[axis],
                scalar => super::ir::real::ordinal_of(scalar).unwrap_or(0),
            };
        }
        arguments
    }
}
