//! Where each variable lies in a packed state.
//!
//! A register is as many atoms of one strand as fit in a word, and no register straddles two words.

use std::ops::Range;

use super::error::{Lowered, unsupported};
use super::form::{Codec, Form, Strand};
use super::ir::{BitField, Interval, low_bits};
use crate::eval::{Domain, Starts, State};
use crate::program::Program;
use crate::search::{Numbering, Permutation};
use crate::value::Value;

/// The sizes, in words, for which the searches are built.
pub const WIDTHS: [usize; 5] = [1, 2, 4, 8, 32];
/// A variable of at most this many bits lies below the walker, which keeps the states of one cell together in memory.
const SMALL_BITS: u32 = 4;

pub struct Layout {
    domains: Vec<Domain>,
    pub variables: Vec<Placement>,
    pub registers: Vec<BitField>,
    /// How many bits of each word are used, from the lowest. The others are 0.
    pub used: Vec<u32>,
}

/// One variable.
pub struct Placement {
    pub form: Form,
    pub strands: Vec<Strand>,
    /// Those of all its strands.
    pub registers: Range<usize>,
}

impl Layout {
    /// If `is_general`, sizes that vary between cases are rounded up. `ranges` has one for each variable, of
    /// which an `int` is packed as if it took no other values.
    pub fn new(program: &Program, domains: &[Domain], ranges: &[Interval], is_general: bool) -> Lowered<Self> {
        let mut layout =
            Self { domains: domains.to_vec(), variables: Vec::new(), registers: Vec::new(), used: vec![0] };
        let too_wide = "a state of more than 2048 bits";
        for ((variable, domain), &range) in program.variables.iter().zip(domains).zip(ranges) {
            let varies = is_general && program.domain_reads(&variable.domain).varies();
            let form = match domain {
                Domain::Int => Form::Atom(Codec::Int(range)),
                _ => Form::new(domain, &variable.ty, varies).map_err(|error| error.at(&variable.span))?,
            };
            let (mut strands, first) = (form.strands(), layout.registers.len());
            for strand in &mut strands {
                let (atoms, bits, each) = (strand.atoms, strand.bits, strand.atoms_a_register());
                if atoms.saturating_mul(bits.max(1) as usize) > 64 * WIDTHS[WIDTHS.len() - 1] {
                    return unsupported(too_wide).map_err(|error| error.at(&variable.span));
                }
                let (before, sizes) =
                    (layout.registers.len(), (0..atoms).step_by(each).map(|done| each.min(atoms - done)));
                layout.registers.extend(sizes.map(|size| BitField { word: 0, shift: 0, bits: size as u32 * bits }));
                strand.registers = before..layout.registers.len();
            }
            layout.variables.push(Placement { form, strands, registers: first..layout.registers.len() });
        }
        let mut order: Vec<_> = layout.registers.iter_mut().collect();
        order.sort_by_key(|register| register.bits > SMALL_BITS);
        for register in order {
            let word = layout.used.iter().position(|used| used + register.bits <= 64).unwrap_or(layout.used.len());
            layout.used.resize(layout.used.len().max(word + 1), 0);
            (register.word, register.shift) = (word as u32, layout.used[word] % 64);
            layout.used[word] += register.bits;
        }
        let Some(width) = WIDTHS.into_iter().find(|&width| width >= layout.used.len()) else {
            return unsupported(too_wide);
        };
        layout.used.resize(width, 0);
        Ok(layout)
    }

    pub fn bits(&self) -> u32 {
        self.used.iter().sum()
    }

    /// Whether the states of a search from these starts can be packed so. They may not be even in the same case, as a
    /// grid's domain has the size of its first value, and the range of an `int` takes in its first values.
    pub fn suits(&self, starts: &Starts) -> bool {
        self.domains == starts.domains && starts.states.iter().all(|state| self.holds(state))
    }

    /// Whether each `int` variable of a state is within the range that it is packed for.
    pub fn holds(&self, state: &[Value]) -> bool {
        let holds = |(placement, value): (&Placement, &Value)| match placement.form {
            Form::Atom(Codec::Int(range)) => range.holds(value.int()),
            _ => true,
        };
        self.variables.iter().zip(state).all(holds)
    }

    pub fn pack(&self, state: &[Value], words: &mut [u64]) {
        let mut codes = Vec::new();
        for (placement, value) in self.variables.iter().zip(state) {
            codes.resize(codes.len().max(placement.strands.len()), Vec::new());
            placement.form.encode(value, &mut codes);
            for (strand, codes) in placement.strands.iter().zip(&mut codes) {
                for (index, code) in codes.drain(..).enumerate() {
                    let atom = self.atom(strand, index);
                    words[atom.word as usize] |= code.wrapping_shl(atom.shift);
                }
            }
        }
    }

    pub fn unpack(&self, words: &[u64]) -> State {
        let value = |placement: &Placement| match &placement.strands[..] {
            [only] => placement.form.decode(&mut [self.codes(only, words)]),
            strands => {
                placement.form.decode(&mut Vec::from_iter(strands.iter().map(|strand| self.codes(strand, words))))
            }
        };
        self.variables.iter().map(value).collect()
    }

    /// The atoms of a strand in a packed state.
    pub fn codes(&self, strand: &Strand, words: &[u64]) -> impl Iterator<Item = u64> {
        (0..strand.atoms).map(|index| read(self.atom(strand, index), words))
    }

    /// The place of the first variable, which is one atom, in its domain.
    pub fn place(&self, words: &[u64]) -> usize {
        let placement = &self.variables[0];
        let Form::Atom(codec) = &placement.form else {
            unreachable!("a variable whose values have places is one atom")
        };
        codec.place(read(self.atom(&placement.strands[0], 0), words))
    }

    /// How the states may be numbered, if they are one word.
    pub fn numbering(&self) -> Option<Numbering> {
        let [bits] = self.used[..] else { return None };
        let permutation = self.variables.iter().flat_map(|placement| &placement.strands).find_map(|strand| {
            let is_full = matches!(&strand.codec, Some(Codec::Listed(values, ..)) if values.len() == strand.atoms);
            let (len, bits) = (strand.atoms as u32, strand.bits);
            (is_full && len > 4).then(|| Permutation { shift: self.atom(strand, 0).shift, bits, len })
        });
        Numbering::new(1 << bits, permutation)
    }

    pub fn atom(&self, strand: &Strand, index: usize) -> BitField {
        let each = strand.atoms_a_register();
        let register = self.registers[strand.registers.start + index / each];
        BitField { shift: register.shift + (index % each) as u32 * strand.bits, bits: strand.bits, ..register }
    }
}

fn read(field: BitField, words: &[u64]) -> u64 {
    words[field.word as usize].wrapping_shr(field.shift) & low_bits(field.bits) as u64
}
