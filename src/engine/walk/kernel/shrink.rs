//! Thins out a board without changing how many regions orthogonal steps make of it, by Levialdi's shrinking.
//!
//! One round closes each cell that has no open neighbour above or on its left, and opens the fourth cell of any square
//! whose other three are open and come before it. No region splits or meets another, and one vanishes only when it is
//! down to a single cell, which is counted. A round handles hundreds of cells an instruction, and a dozen leave a fifth
//! of the runs of a noisy board.

const ROUNDS: usize = 16;

/// The rounds, as a pipeline through which the rows pass in order.
pub struct LevialdiShrinker {
    rounds: Vec<ShrinkStage>,
    /// The row in passing, with an empty word at each end.
    row: Vec<u64>,
    spare: Vec<u64>,
    vanished: u64,
}

#[derive(Clone)]
struct ShrinkStage {
    /// The last row that entered, with its empty words.
    above: Vec<u64>,
    /// Its cells that are alone unless the cell below is open.
    lonely: Vec<u64>,
}

impl LevialdiShrinker {
    pub fn new(words: usize) -> Self {
        let row = vec![0; words + 2];
        let round = ShrinkStage { above: row.clone(), lonely: vec![0; words] };
        Self { rounds: vec![round; ROUNDS], spare: row.clone(), row, vanished: 0 }
    }

    /// Replaces the next row by what is left of it.
    #[inline(always)]
    pub fn shrink(&mut self, words: &mut [u64]) {
        let inner = 1..=words.len();
        self.row[inner.clone()].copy_from_slice(words);
        for round in &mut self.rounds {
            self.vanished += shrink_once(&self.row, &round.above, &mut round.lonely, &mut self.spare[inner.clone()]);
            std::mem::swap(&mut round.above, &mut self.row);
            std::mem::swap(&mut self.row, &mut self.spare);
        }
        words.copy_from_slice(&self.row[inner]);
    }

    /// How many regions have vanished, once the last row has passed.
    pub fn vanished(&self) -> u64 {
        let last = self.rounds.iter().flat_map(|round| &round.lonely);
        self.vanished + last.map(|word| u64::from(word.count_ones())).sum::<u64>()
    }
}

#[inline(always)]
fn shrink_once(row: &[u64], above: &[u64], lonely: &mut [u64], left_over: &mut [u64]) -> u64 {
    let len = left_over.len();
    let (row, above, lonely) = (&row[..len + 2], &above[..len + 2], &mut lonely[..len]);
    let mut vanished = 0;
    for place in 0..len {
        let (open, up) = (row[place + 1], above[place + 1]);
        let (left, up_left) = (open << 1 | row[place] >> 63, up << 1 | above[place] >> 63);
        let right = open >> 1 | row[place + 2] << 63;
        vanished += u64::from((lonely[place] & !open).count_ones());
        lonely[place] = open & !(up | left | right);
        left_over[place] = open & (up | left) | up & left & up_left;
    }
    vanished
}
