//! The hash index that a list gets once it has been searched often enough.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// A shorter list is scanned about as fast as a value is hashed.
const INDEXED_LENGTH: usize = 16;
/// Building an index costs about as much as this many scans.
const SCANS_BEFORE_INDEX: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct LazyIndex {
    scans: AtomicU32,
    /// The first place of each distinct item.
    places: OnceLock<Box<HashTable<u32>>>,
}

impl LazyIndex {
    pub fn is_built(&self) -> bool {
        self.places.get().is_some()
    }

    /// Forgets the items, which are about to change.
    #[inline]
    pub fn clear(&mut self) {
        *self.scans.get_mut() = 0;
        self.places.take();
    }

    /// The first place of `sought` among `len` items, which must be the same at every call.
    #[inline]
    pub fn position<T: Hash + Eq>(&self, len: usize, item: impl Fn(usize) -> T, sought: T) -> Option<usize> {
        let places = match self.places.get() {
            Some(places) => places,
            None if len < INDEXED_LENGTH || self.scans.fetch_add(1, Relaxed) < SCANS_BEFORE_INDEX => {
                return (0..len).position(|place| item(place) == sought);
            }
            None => self.places.get_or_init(|| Box::new(first_places(len, &item))),
        };
        places.find(hash(&sought), |&place| item(place as usize) == sought).map(|&place| place as usize)
    }
}

/// A list is cloned in order to be changed, so the clone starts with no index.
impl Clone for LazyIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cold]
fn first_places<T: Hash + Eq>(len: usize, item: impl Fn(usize) -> T) -> HashTable<u32> {
    let mut places = HashTable::with_capacity(len);
    let at = |place: &u32| item(*place as usize);
    for place in 0..len as u32 {
        let value = at(&place);
        places.entry(hash(&value), |known| at(known) == value, |known| hash(&at(known))).or_insert(place);
    }
    places
}

#[inline]
fn hash(item: &impl Hash) -> u64 {
    FixedState::default().hash_one(item)
}
