//! Numbers of paths, and what a search that counts them is asked for and finds.

use super::{Found, SearchError};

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
    /// Each path, by start and then by the order of the moves, if they were wanted.
    pub routes: Vec<Vec<S>>,
    /// Two states between which several moves without `ways` were counted as one.
    pub merged: Option<(S, S)>,
}

/// A number of paths, which saturates rather than overflow: it may never reach the answer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Count(Option<u64>);

impl Count {
    pub const NONE: Self = Self(None);

    pub fn of(paths: u64, modulo: Option<i64>) -> Self {
        Self((paths > 0).then(|| modulo.map_or(paths, |modulo| paths % modulo as u64)))
    }

    #[inline]
    pub fn plus(self, other: Self, modulo: Option<i64>) -> Self {
        let (Some(a), Some(b)) = (self.0, other.0) else { return Self(self.0.or(other.0)) };
        let sum = a.saturating_add(b);
        Self(Some(modulo.map_or(sum, |modulo| sum.checked_sub(modulo as u64).unwrap_or(sum))))
    }

    /// The paths that go on by a move which counts `ways` times.
    #[inline]
    pub fn times(self, ways: i64, modulo: Option<i64>) -> Self {
        Self(self.0.map(|paths| match modulo {
            _ if ways == 1 => paths,
            None => paths.saturating_mul(ways as u64),
            Some(modulo) => (u128::from(paths) * ways as u128 % modulo as u128) as u64,
        }))
    }

    pub fn finish<S>(self, merged: Option<(S, S)>) -> Found<Counted<S>, S> {
        let count = self.0.map(i64::try_from).transpose().map_err(|_| SearchError::CountOverflow)?;
        Ok(Counted { count, routes: Vec::new(), merged: merged.filter(|_| count.is_some()) })
    }
}
