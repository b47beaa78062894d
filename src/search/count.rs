//! Numbers of paths, and what a search that counts them is asked for and finds.

use super::state_index::StateIndex;
use super::{Found, SearchError, State};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counting {
    /// It is positive.
    pub modulo: Option<i64>,
    /// Whether any move may count other than once.
    pub has_ways: bool,
    pub wants_routes: bool,
}

/// How many paths there are.
pub struct Counted<S> {
    /// `None` if there is no path, which is not the same as a count of 0 modulo something.
    pub count: Option<i64>,
    /// Each path, by start and then by the order of the moves, if they were wanted. Its items are indexes into
    /// `states`.
    pub routes: Vec<Vec<u32>>,
    pub states: Vec<S>,
    /// Two states between which several moves without `ways` were counted as one.
    pub merged: Option<(S, S)>,
}

impl Counted<u32> {
    /// The same, with states in place of their numbers.
    pub(super) fn of_states<S: State>(self, index: StateIndex<S>) -> Counted<S> {
        let (Self { count, routes, merged, .. }, states) = (self, index.into_states());
        let merged = merged.map(|(from, to)| (states[from as usize].clone(), states[to as usize].clone()));
        Counted { count, routes, states, merged }
    }
}

/// A number of paths, which saturates rather than overflow: it may never reach the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Count(u64);

impl Default for Count {
    fn default() -> Self {
        Self::NONE
    }
}

impl Count {
    pub const NONE: Self = Self(u64::MAX);
    const SATURATED: u64 = u64::MAX - 1;

    pub fn of(paths: u64, modulo: Option<i64>) -> Self {
        if paths == 0 { Self::NONE } else { Self(modulo.map_or(paths, |modulo| paths % modulo as u64)) }
    }

    #[inline]
    pub fn plus(self, other: Self, modulo: Option<i64>) -> Self {
        if self == Self::NONE || other == Self::NONE {
            return Self(self.0.min(other.0));
        }
        let sum = self.0.saturating_add(other.0).min(Self::SATURATED);
        Self(modulo.map_or(sum, |modulo| sum.min(sum.wrapping_sub(modulo as u64))))
    }

    /// The paths that go on by a move which counts `ways` times.
    #[inline]
    pub fn times(self, ways: i64, modulo: Option<i64>) -> Self {
        match modulo {
            _ if ways == 1 || self == Self::NONE => self,
            None => Self(self.0.saturating_mul(ways as u64).min(Self::SATURATED)),
            Some(modulo) => Self((u128::from(self.0) * ways as u128 % modulo as u128) as u64),
        }
    }

    pub fn finish<S>(self, merged: Option<(S, S)>) -> Found<Counted<S>, S> {
        let count = (self != Self::NONE).then(|| i64::try_from(self.0)).transpose();
        let count = count.map_err(|_| SearchError::CountOverflow)?;
        Ok(Counted { count, routes: Vec::new(), states: Vec::new(), merged: merged.filter(|_| count.is_some()) })
    }
}
