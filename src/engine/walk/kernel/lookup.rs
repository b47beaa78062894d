//! A function of a tile, in a form that is applied to a row of tiles many at a time.

/// Beyond this many ranges, indexing the table tile by tile is quicker than a pass for each range.
const MAX_PASSES: usize = 12;

/// A value for each byte.
pub struct Lookup<T> {
    /// The value of the bytes that are in no range.
    usual: T,
    ranges: Vec<ByteRange<T>>,
    table: Box<[T; 256]>,
}

#[derive(Clone, Copy)]
struct ByteRange<T> {
    first: u8,
    /// The last byte less the first.
    span: u8,
    value: T,
}

impl<T: Copy + PartialEq + Default> Lookup<T> {
    /// From the values of the bytes, from 0 up. A byte without one gets whichever value is cheapest.
    pub fn new(values: impl IntoIterator<Item = Option<T>>) -> Self {
        let mut ranges: Vec<ByteRange<T>> = Vec::new();
        for (byte, value) in (0..=u8::MAX).zip(values).filter_map(|(byte, value)| Some((byte, value?))) {
            match ranges.last_mut() {
                Some(last) if last.value == value => last.span = byte - last.first,
                _ => ranges.push(ByteRange { first: byte, span: 0, value }),
            }
        }
        let usual = ranges.first().map_or_else(T::default, |range| range.value);
        ranges.retain(|range| range.value != usual);
        let mut table = Box::new([usual; 256]);
        for range in &ranges {
            table[range.first.into()..][..=range.span.into()].fill(range.value);
        }
        Self { usual, ranges, table }
    }

    #[inline(always)]
    pub fn get(&self, byte: u8) -> T {
        self.table[usize::from(byte)]
    }

    /// Every value that a byte may have, some more than once.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.ranges.iter().map(|range| range.value).chain([self.usual])
    }

    pub fn map<U: Copy>(&self, convert: impl Fn(T) -> U) -> Lookup<U> {
        let range =
            |range: &ByteRange<T>| ByteRange { first: range.first, span: range.span, value: convert(range.value) };
        let ranges = self.ranges.iter().map(range).collect();
        Lookup { usual: convert(self.usual), ranges, table: Box::new(self.table.map(&convert)) }
    }

    /// Writes the value of each tile.
    #[inline(always)]
    pub fn apply(&self, tiles: &[u8], values: &mut [T]) {
        if self.ranges.len() > MAX_PASSES {
            for (value, &tile) in values.iter_mut().zip(tiles) {
                *value = self.get(tile);
            }
            return;
        }
        let Some((&first, others)) = self.ranges.split_first() else { return values.fill(self.usual) };
        let usual = self.usual;
        for (value, &tile) in values.iter_mut().zip(tiles) {
            *value = if first.holds(tile) { first.value } else { usual };
        }
        for &range in others {
            for (value, &tile) in values.iter_mut().zip(tiles) {
                *value = std::hint::select_unpredictable(range.holds(tile), range.value, *value);
            }
        }
    }
}

impl Lookup<bool> {
    pub fn and(&self, other: &Self) -> Self {
        Self::new(self.table.iter().zip(*other.table).map(|(&a, b)| Some(a && b)))
    }

    /// The places of the tiles for which this holds, in rising order.
    pub fn places(&self, tiles: &[u8]) -> impl Iterator<Item = usize> {
        let first = |tiles: &[u8]| match self.ranges[..] {
            [ByteRange { first, span: 0, value: true }] => memchr::memchr(first, tiles),
            _ => tiles.iter().position(|&tile| self.get(tile)),
        };
        std::iter::successors(first(tiles), move |&place| Some(place + 1 + first(&tiles[place + 1..])?))
    }
}

impl<T> ByteRange<T> {
    #[inline(always)]
    fn holds(&self, byte: u8) -> bool {
        byte.wrapping_sub(self.first) <= self.span
    }
}
