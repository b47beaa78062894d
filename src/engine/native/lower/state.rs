//! The state while a move is lowered: its registers, and values as they are read from them and written to them.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::sym::Sym;
use crate::engine::native::form::{Codec, Form};
use crate::engine::native::ir::{Field, Graph, Kind, Node, low_bits};
use crate::engine::native::refusal::Lowered;
use crate::program::VariableId;

#[derive(Clone, Default)]
pub struct Store {
    pub registers: Vec<Node>,
    /// For a variable of one atom, the value behind its code if that is at hand.
    pub values: Vec<Option<Sym>>,
}

/// Part of one variable as it stood at some time.
#[derive(Clone)]
pub struct View {
    pub registers: Rc<[Node]>,
    /// How many atoms the variable has, and how many bits each.
    pub atoms: usize,
    pub bits: u32,
    /// The atom at which the part starts.
    pub start: Node,
}

impl View {
    /// The one register that holds these atoms and no others.
    pub fn whole(&self, atoms: usize) -> Option<Node> {
        (self.registers.len() == 1 && self.atoms == atoms).then(|| self.registers[0])
    }
}

impl Lowering<'_> {
    /// The state as it comes. Each of its codes is declared first, with the bound that its domain gives it.
    pub(super) fn first_store(&mut self) -> Lowered<Store> {
        let mut store = Store { registers: Vec::new(), values: vec![None; self.layout.variables.len()] };
        for (index, slot) in self.layout.variables.iter().enumerate() {
            for (codec, atom) in
                slot.form.codec().into_iter().flat_map(|codec| (0..slot.atoms).map(move |atom| (codec, atom)))
            {
                let field = self.layout.atom(slot, atom);
                let code = self.graph.field(field, codec.most());
                if let Codec::Board(shape, [layers, rows, cols], varies) = *codec {
                    let parts = [(rows + cols, layers), (cols, rows), (0, cols)].into_iter().zip(shape.extents());
                    for ((shift, bits), extent) in parts {
                        self.graph.field(
                            Field { shift: field.shift + shift, bits, ..field },
                            if varies { -1 } else { extent - 1 },
                        );
                    }
                }
                if let Form::Atom(_) = slot.form {
                    store.values[index] = Some(self.decode(codec, code)?);
                }
            }
            let fields = &self.layout.registers[slot.registers.clone()];
            store.registers.extend(fields.iter().map(|&field| self.graph.field(field, -1)));
        }
        Ok(store)
    }

    pub(super) fn view(&self, variable: VariableId) -> View {
        let slot = &self.layout.variables[variable.0];
        let registers = self.store.registers[slot.registers.clone()].into();
        View { registers, atoms: slot.atoms, bits: slot.bits, start: Node::ZERO }
    }

    pub(super) fn variable(&mut self, variable: VariableId) -> Lowered<Sym> {
        if let Some(value) = &self.store.values[variable.0] {
            return Ok(value.clone());
        }
        self.read(&self.view(variable), &self.layout.variables[variable.0].form)
    }

    pub(super) fn packed_item(&mut self, view: &View, form: &Form, index: Node) -> Lowered<Sym> {
        let view = self.moved(view, form, index);
        self.read(&view, form)
    }

    /// The view of the item at an index, among those of this form.
    pub(super) fn moved(&mut self, view: &View, form: &Form, index: Node) -> View {
        let skipped = self.graph.with(Kind::Mul, index, form.atoms() as i64);
        View { start: self.graph.add(view.start, skipped), ..view.clone() }
    }

    pub(super) fn read(&mut self, view: &View, form: &Form) -> Lowered<Sym> {
        let mut atoms = || (0..form.atoms()).map(|index| self.atom(view, index)).collect::<Vec<_>>();
        Ok(match form {
            Form::Atom(codec) => {
                let code = atoms()[0];
                self.decode(codec, code)?
            }
            Form::Plane(_) => {
                let parts = [vec![Node::ZERO; 3 - form.atoms()], atoms()].concat();
                Sym::Cell([parts[0], parts[1], parts[2]])
            }
            Form::Set(universe) => Sym::Set(universe.clone(), atoms().into()),
            Form::List(item, len) => Sym::Packed(view.clone(), Arc::clone(item), *len),
            Form::Grid(tile, shape) => {
                Sym::Grid(*shape, Rc::new(Sym::Packed(view.clone(), Arc::clone(tile), shape.area())))
            }
        })
    }

    /// The register in which an atom of a view lies, as an index, and its place there in bits.
    fn address(&mut self, view: &View, index: usize) -> (Node, Node) {
        let (atom, each) = (self.graph.with(Kind::Add, view.start, index as i64), i64::from(64 / view.bits.max(1)));
        let (register, place) = match view.registers.len() {
            1 => (Node::ZERO, atom),
            _ => (self.graph.with(Kind::Div, atom, each), self.graph.with(Kind::Rem, atom, each)),
        };
        (register, if view.atoms == 1 { Node::ZERO } else { self.graph.with(Kind::Mul, place, view.bits.into()) })
    }

    pub(super) fn atom(&mut self, view: &View, index: usize) -> Node {
        let (register, shift) = self.address(view, index);
        let register = self.graph.pick(&view.registers, register);
        if view.atoms == 1 { register } else { self.bits_of(register, shift, view.bits) }
    }

    pub(super) fn bits_of(&mut self, word: Node, shift: Node, bits: u32) -> Node {
        let shifted = self.graph.binary(Kind::Shr, word, shift);
        self.graph.with(Kind::And, shifted, low_bits(bits))
    }

    /// Changes an atom of a variable. `change` is handed its register, and its place there.
    pub(super) fn change_atom(
        &mut self,
        (variable, view): (VariableId, &View),
        index: usize,
        change: impl Fn(&mut Graph, Node, Node) -> Node,
    ) {
        let (chosen, shift) = self.address(view, index);
        for (register, place) in self.layout.variables[variable.0].registers.clone().zip(0..) {
            let (old, is_chosen) = (self.store.registers[register], self.graph.with(Kind::Eq, chosen, place));
            if is_chosen != Node::FALSE {
                let new = change(&mut self.graph, old, shift);
                self.store.registers[register] = self.graph.select(is_chosen, new, old);
            }
        }
        self.store.values[variable.0] = None;
    }

    /// Flips the same bits in two atoms at a stroke, if the variable has one register. The bits must be none if the atoms
    /// are one. The multiplier depends only on their places, and so is often a table.
    pub(super) fn flip_both(&mut self, variable: VariableId, views: [&View; 2], index: usize, bits: Node) -> bool {
        let registers = &self.layout.variables[variable.0].registers;
        if registers.len() != 1 {
            return false;
        }
        let [a, b] = views.map(|view| {
            let (_, shift) = self.address(view, index);
            self.graph.shl(Node::ONE, shift)
        });
        let both = self.graph.or(a, b);
        let flipped = self.graph.mul(bits, both);
        self.store.registers[registers.start] = self.graph.xor(self.store.registers[registers.start], flipped);
        self.store.values[variable.0] = None;
        true
    }

    pub(super) fn write(&mut self, variable: VariableId, view: &View, codes: &[Node]) {
        let slot = &self.layout.variables[variable.0];
        if codes.len() == slot.atoms {
            for (register, codes) in slot.registers.clone().zip(codes.chunks(slot.atoms_a_register())) {
                let placed = codes
                    .iter()
                    .zip(0..)
                    .map(|(&code, place)| self.graph.with(Kind::Shl, code, place * i64::from(slot.bits)));
                let placed: Vec<_> = placed.collect();
                self.store.registers[register] = self.graph.join(Kind::Or, Node::ZERO, placed);
            }
            self.store.values[variable.0] = None;
            return;
        }
        let ones = self.graph.constant(low_bits(slot.bits));
        for (index, &code) in codes.iter().enumerate() {
            self.change_atom((variable, view), index, |graph, old, shift| {
                let (mask, placed) = (graph.shl(ones, shift), graph.shl(code, shift));
                let cleared = if code == ones { old } else { graph.without(old, mask) };
                graph.or(cleared, placed)
            });
        }
    }

    /// Notes the values that this move may give to the `int` variables, and fails on those that cannot be packed.
    pub(super) fn note_reach(&mut self, first: &Store) -> Lowered<()> {
        for (index, slot) in self.layout.variables.iter().enumerate() {
            let has_changed =
                || self.store.registers[slot.registers.clone()] != first.registers[slot.registers.clone()];
            if let Form::Atom(Codec::Int(range)) = slot.form
                && has_changed()
            {
                let value = self.variable(VariableId(index)).map(|value| self.scalar(&value))?;
                let bounds = self.bounds(value);
                self.reach[index] = Some(self.reach[index].map_or(bounds, |known| known.hull(bounds)));
                if !bounds.is_within(range) {
                    let (code, count) =
                        (self.graph.with(Kind::Sub, value, range.low), self.graph.constant(range.count() as i64));
                    let fits = self.is_below(code, count);
                    self.fault_unless(fits);
                }
            }
        }
        Ok(())
    }

    /// The words of the state as it now is, each made by changing the word that came.
    pub(super) fn words(&mut self, first: &Store) -> Vec<Node> {
        let word = |(word, &used): (usize, &u32)| {
            let (mut kept, mut added, mut set) = (low_bits(used), Vec::new(), Vec::new());
            for (index, field) in
                self.layout.registers.iter().enumerate().filter(|(_, field)| field.word as usize == word)
            {
                let (old, new, graph) = (first.registers[index], self.store.registers[index], &mut self.graph);
                let (list, part) = match (graph.change(Kind::Add, new, old), graph.change(Kind::Or, new, old)) {
                    _ if new == old => continue,
                    (Some(term), _) => (&mut added, term),
                    (_, Some(bits)) => (&mut set, bits),
                    _ => {
                        kept &= !(low_bits(field.bits) << field.shift);
                        (&mut set, new)
                    }
                };
                list.push(graph.with(Kind::Shl, part, field.shift.into()));
            }
            let old = self.graph.field(Field { word: word as u32, shift: 0, bits: used }, -1);
            let old = if kept == low_bits(used) { old } else { self.graph.with(Kind::And, old, kept) };
            let merged = self.graph.join(Kind::Or, old, std::iter::once(old).chain(set));
            self.graph.join(Kind::Add, merged, std::iter::once(merged).chain(added))
        };
        self.layout.used.iter().enumerate().map(word).collect()
    }
}
