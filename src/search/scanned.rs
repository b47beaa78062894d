//! Which long lists of moves a search has been given already. Where many states share one list, as all the places with
//! one colour of teleport do, only the first to be expanded need go through it.

use foldhash::HashMap;

/// All that decides the moves of a list, in numbers of the space's own choosing.
pub type ListKey = [i64; 6];

/// A search lends this to a space if it expands each state once, in order of cost, and has no use for a move to a state
/// that it has already been given at no greater cost.
#[derive(Debug, Default)]
pub struct ScannedLists {
    /// For each list, the batch and the state that went through it.
    first_scans: HashMap<ListKey, (u64, usize)>,
    batch: u64,
    repeats: usize,
}

#[cfg_attr(not(feature = "jit"), expect(dead_code, reason = "only compiled code shares its lists"))]
impl ScannedLists {
    /// Lists are recorded only while there are no more than this many for each one that was skipped, and as many again.
    const LISTS_A_REPEAT: usize = 1024;

    pub fn begin_batch(&mut self) {
        self.batch += 1;
    }

    /// Whether a state of the batch must go through a list. The answer is the same if that state asks again.
    pub fn must_scan(&mut self, list: ListKey, state: usize) -> bool {
        let asker = (self.batch, state);
        if self.first_scans.len() > Self::LISTS_A_REPEAT * (1 + self.repeats.min(Self::LISTS_A_REPEAT)) {
            return self.first_scans.get(&list).is_none_or(|&first| first == asker);
        }
        let is_first = *self.first_scans.entry(list).or_insert(asker) == asker;
        self.repeats += usize::from(!is_first);
        is_first
    }
}
