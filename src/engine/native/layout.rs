//! Where each variable lies in a packed state.
//!
//! A value is a row of atoms of one size, each the code of a scalar, of a cell or of part of a set. A register is as
//! many of one variable's atoms as fit in a word, and no register straddles two words.

use std::ops::Range;

use super::form::{Codec, Form};
use super::ir::{Field, Interval, low_bits};
use super::refusal::{Lowered, unsupported};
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
    pub variables: Vec<Slot>,
    pub registers: Vec<Field>,
    /// How many bits of each word are used, from the lowest. The others are 0.
    pub used: Vec<u32>,
}

/// One variable.
pub struct Slot {
    pub form: Form,
    pub atoms: usize,
    pub bits: u32,
    pub registers: Range<usize>,
}

impl Slot {
    pub fn atoms_a_register(&self) -> usize {
        (64 / self.bits.max(1)) as usize
    }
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
                _ => Form::new(domain, &variable.ty, varies).map_err(|refusal| refusal.at(&variable.span))?,
            };
            let (atoms, bits) = (form.atoms(), form.atom_bits());
            if atoms.saturating_mul(bits.max(1) as usize) > 64 * WIDTHS[WIDTHS.len() - 1] {
                return unsupported(too_wide).map_err(|refusal| refusal.at(&variable.span));
            }
            let mut slot = Slot { form, atoms, bits, registers: layout.registers.len()..0 };
            let sizes =
                (0..atoms).step_by(slot.atoms_a_register()).map(|done| slot.atoms_a_register().min(atoms - done));
            layout.registers.extend(sizes.map(|size| Field { word: 0, shift: 0, bits: size as u32 * bits }));
            slot.registers.end = layout.registers.len();
            layout.variables.push(slot);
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
        let holds = |(slot, value): (&Slot, &Value)| match slot.form {
            Form::Atom(Codec::Int(range)) => range.holds(value.int()),
            _ => true,
        };
        self.domains == starts.domains
            && starts.states.iter().all(|state| self.variables.iter().zip(&state[..]).all(holds))
    }

    pub fn pack(&self, state: &[Value], words: &mut [u64]) {
        let mut codes = Vec::new();
        for (slot, value) in self.variables.iter().zip(state) {
            codes.clear();
            slot.form.encode(value, &mut codes).expect("a state lies in its domains");
            for (index, code) in codes.iter().enumerate() {
                let atom = self.atom(slot, index);
                words[atom.word as usize] |= code.wrapping_shl(atom.shift);
            }
        }
    }

    pub fn unpack(&self, words: &[u64]) -> State {
        let value =
            |slot: &Slot| slot.form.decode(&mut (0..slot.atoms).map(|index| read(self.atom(slot, index), words)));
        self.variables.iter().map(value).collect()
    }

    /// The place of the first variable, which is one atom, in its domain.
    pub fn place(&self, words: &[u64]) -> usize {
        let slot = &self.variables[0];
        let Form::Atom(codec) = &slot.form else { unreachable!("a variable whose values have places is one atom") };
        codec.place(read(self.atom(slot, 0), words))
    }

    /// How the states may be numbered, if they are one word.
    pub fn numbering(&self) -> Option<Numbering> {
        let [bits] = self.used[..] else { return None };
        let permutation = self.variables.iter().find_map(|slot| {
            let is_full = matches!(slot.form.codec(), Some(Codec::Listed(values, ..)) if values.len() == slot.atoms);
            let (len, bits) = (slot.atoms as u32, slot.bits);
            (is_full && len > 4).then(|| Permutation { shift: self.atom(slot, 0).shift, bits, len })
        });
        Numbering::new(1 << bits, permutation)
    }

    pub fn atom(&self, slot: &Slot, index: usize) -> Field {
        let each = slot.atoms_a_register();
        let register = self.registers[slot.registers.start + index / each];
        Field { shift: register.shift + (index % each) as u32 * slot.bits, bits: slot.bits, ..register }
    }
}

fn read(field: Field, words: &[u64]) -> u64 {
    words[field.word as usize].wrapping_shr(field.shift) & low_bits(field.bits) as u64
}
