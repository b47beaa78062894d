//! Encodes a list that is made of slices of the state by shifting whole registers, with no work for each item.

use super::Lowering;
use super::codes::Codes;
use super::state::StrandView;
use super::sym::Sym;
use crate::engine::native::error::Lowered;
use crate::engine::native::form::Form;
use crate::engine::native::ir::{Node, Opcode, low_bits};

/// How the atoms of one strand of a list lie in registers.
#[derive(Clone, Copy)]
struct RegisterLayout {
    bits: u32,
    atoms_an_item: usize,
    atoms: usize,
}

impl RegisterLayout {
    fn atoms_a_register(self) -> usize {
        (64 / self.bits.max(1)) as usize
    }

    fn registers(self) -> usize {
        self.atoms.div_ceil(self.atoms_a_register())
    }

    /// The bits that a full register uses.
    fn width(self) -> u32 {
        self.atoms_a_register() as u32 * self.bits
    }
}

impl Lowering<'_> {
    /// The codes of the first `room` items, which are zeros past the end of the list, and whether all are of the form.
    pub(super) fn spliced(&mut self, form: &Form, room: usize, list: &Sym) -> Lowered<(Codes, Node)> {
        let strands = form.strands().into_iter();
        let packings: Vec<_> = strands
            .map(|strand| RegisterLayout { bits: strand.bits, atoms_an_item: strand.atoms, atoms: strand.atoms * room })
            .collect();
        let (registers, is_inside) = self.registers_of(form, room, list, &packings)?;
        let unpacked = registers.iter().zip(packings).map(|(registers, packing)| {
            let atom = |atom: usize| {
                let shift = self.graph.constant((atom % packing.atoms_a_register()) as i64 * i64::from(packing.bits));
                self.bits_of(registers[atom / packing.atoms_a_register()], shift, packing.bits)
            };
            (0..packing.atoms).map(atom).collect()
        });
        Ok((unpacked.collect(), is_inside))
    }

    fn registers_of(
        &mut self,
        form: &Form,
        room: usize,
        list: &Sym,
        packings: &[RegisterLayout],
    ) -> Lowered<(Codes, Node)> {
        match list {
            Sym::Packed(packed) if *packed.item == *form => {
                let strands = packed.view.iter().zip(packings);
                Ok((strands.map(|(strand, &packing)| self.window(strand, packed.len, packing)).collect(), Node::TRUE))
            }
            Sym::Concatenation(parts) => {
                let mut all: Codes = packings.iter().map(|packing| vec![Node::ZERO; packing.registers()]).collect();
                let (mut before, mut are_inside) = (Node::ZERO, Node::TRUE);
                for part in parts.iter() {
                    let (registers, is_inside) = self.registers_of(form, room, part, packings)?;
                    for ((all, own), &packing) in all.iter_mut().zip(registers).zip(packings) {
                        let raised = self.raised(&own, before, packing);
                        all.iter_mut().zip(raised).for_each(|(all, own)| *all = self.graph.or(*all, own));
                    }
                    let len = self.len(part)?;
                    (before, are_inside) = (self.graph.add(before, len), self.graph.and(are_inside, is_inside));
                }
                Ok((all, are_inside))
            }
            _ => {
                let (codes, is_inside) = self.encode_each(form, room, list, true)?;
                let packed = codes.iter().zip(packings).map(|(codes, packing)| {
                    codes.chunks(packing.atoms_a_register()).map(|codes| self.graph.pack(codes, packing.bits)).collect()
                });
                Ok((packed.collect(), is_inside))
            }
        }
    }

    /// A number of atoms, at most `most`, as whole registers and bits.
    fn as_shift(&mut self, atoms: Node, most: usize, packing: RegisterLayout) -> (Node, Node) {
        let (atoms, each) = (self.graph.with(Opcode::MinUnsigned, atoms, most as i64), packing.atoms_a_register());
        let (whole, rest) = match most <= each {
            // If a full register is passed over, no atom is left to move.
            true => (Node::ZERO, atoms),
            false => {
                (self.graph.with(Opcode::Div, atoms, each as i64), self.graph.with(Opcode::Rem, atoms, each as i64))
            }
        };
        (whole, self.graph.with(Opcode::Mul, rest, packing.bits.into()))
    }

    /// The atoms of the first `len` items of a view, moved down to the start.
    fn window(&mut self, strand: &StrandView, len: Node, packing: RegisterLayout) -> Vec<Node> {
        let (whole, shift) = self.as_shift(strand.start, strand.atoms, packing);
        let (each, atoms) =
            (packing.atoms_a_register() as i64, self.graph.with(Opcode::Mul, len, packing.atoms_an_item as i64));
        let graph = &mut self.graph;
        let last_bit = graph.constant(i64::from(packing.width()) - 1);
        let register = |place: i64| {
            let [low, high] = [place, place + 1].map(|place| {
                let index = graph.with(Opcode::Add, whole, place);
                graph.pick(&strand.registers, index)
            });
            // Two shifts, since one by the whole width would wrap round.
            let (low, high, rest) =
                (graph.binary(Opcode::Shr, low, shift), graph.shl(high, Node::ONE), graph.sub(last_bit, shift));
            let high = if shift == Node::ZERO { Node::ZERO } else { graph.shl(high, rest) };
            let left = graph.with(Opcode::Sub, atoms, place * each);
            let left = graph.with(Opcode::Max, left, 0);
            let (is_partial, bits) =
                (graph.with(Opcode::Less, left, each), graph.with(Opcode::Mul, left, packing.bits.into()));
            let (above, full) = (graph.shl(Node::ONE, bits), graph.constant(low_bits(packing.width())));
            let partial = graph.sub(above, Node::ONE);
            let (mask, moved) = (graph.select(is_partial, partial, full), graph.or(low, high));
            graph.and(moved, mask)
        };
        (0..packing.registers() as i64).map(register).collect()
    }

    /// The same atoms after so many items of zeros.
    fn raised(&mut self, registers: &[Node], items: Node, packing: RegisterLayout) -> Vec<Node> {
        let atoms = self.graph.with(Opcode::Mul, items, packing.atoms_an_item as i64);
        let (whole, shift) = self.as_shift(atoms, packing.atoms, packing);
        let graph = &mut self.graph;
        let last_bit = graph.constant(i64::from(packing.width()) - 1);
        let register = |place: usize| {
            let [high, low] = [place + 1, place].map(|count| {
                let below: Vec<_> = registers[..count].iter().rev().copied().chain([Node::ZERO]).collect();
                let index = graph.with(Opcode::Min, whole, count as i64);
                graph.pick(&below, index)
            });
            let (high, low, rest) =
                (graph.shl(high, shift), graph.with(Opcode::Shr, low, 1), graph.sub(last_bit, shift));
            let low = if shift == Node::ZERO { Node::ZERO } else { graph.binary(Opcode::Shr, low, rest) };
            let high = graph.with(Opcode::And, high, low_bits(packing.width()));
            graph.or(high, low)
        };
        (0..registers.len()).map(register).collect()
    }
}
