//! The state while a move is lowered: its registers, and values as they are read from them and written to them.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::codes::Codes;
use super::sym::{Packed, Sym};
use crate::engine::native::error::Lowered;
use crate::engine::native::form::{Codec, Form, Strand, plane_atoms};
use crate::engine::native::ir::{BitField, Graph, Node, Opcode, low_bits};
use crate::program::VariableId;

#[derive(Clone, Default)]
pub struct Store {
    pub registers: Vec<Node>,
    /// For a variable of one atom, the value behind its code if that is at hand.
    pub values: Vec<Option<Sym>>,
}

/// Part of one variable as it stood at some time: a view of each strand that the part has.
pub type View = Vec<StrandView>;

#[derive(Clone)]
pub struct StrandView {
    pub registers: Rc<[Node]>,
    /// The place of the first register in the store.
    pub first: usize,
    /// How many atoms the whole strand has, and how many bits each.
    pub atoms: usize,
    pub bits: u32,
    /// The atom at which the part starts.
    pub start: Node,
}

impl StrandView {
    /// The one register that holds these atoms and no others.
    pub fn whole(&self, atoms: usize) -> Option<Node> {
        (self.registers.len() == 1 && self.atoms == atoms).then(|| self.registers[0])
    }
}

impl Lowering<'_> {
    /// The state as it comes. Each of its codes is declared first, with the bound that its domain gives it.
    pub(super) fn first_store(&mut self) -> Lowered<Store> {
        let mut store = Store { registers: Vec::new(), values: vec![None; self.layout.variables.len()] };
        for (index, placement) in self.layout.variables.iter().enumerate() {
            let codes: Vec<_> = placement.strands.iter().flat_map(|strand| self.declare_codes(strand)).collect();
            if let Form::Atom(codec) = &placement.form {
                store.values[index] = Some(self.decode(codec, codes[0])?);
            }
            let fields = &self.layout.registers[placement.registers.clone()];
            store.registers.extend(fields.iter().map(|&field| self.graph.field(field, -1)));
        }
        Ok(store)
    }

    fn declare_codes(&mut self, strand: &Strand) -> Vec<Node> {
        let Some(codec) = &strand.codec else { return Vec::new() };
        let declare = |atom| {
            let field = self.layout.atom(strand, atom);
            let code = self.graph.field(field, codec.most());
            if let Codec::Board(shape, bits, varies) = *codec {
                for (part, extent) in field.cell_parts(bits).into_iter().zip(shape.extents()) {
                    self.graph.field(part, if varies { -1 } else { extent - 1 });
                }
            }
            code
        };
        (0..strand.atoms).map(declare).collect()
    }

    pub(super) fn view(&self, variable: VariableId) -> View {
        let view = |strand: &Strand| StrandView {
            registers: self.store.registers[strand.registers.clone()].into(),
            first: strand.registers.start,
            atoms: strand.atoms,
            bits: strand.bits,
            start: Node::ZERO,
        };
        self.layout.variables[variable.0].strands.iter().map(view).collect()
    }

    pub(super) fn variable(&mut self, variable: VariableId) -> Lowered<Sym> {
        if let Some(value) = &self.store.values[variable.0] {
            return Ok(value.clone());
        }
        self.read(&self.view(variable), &self.layout.variables[variable.0].form)
    }

    /// The view of the item at an index, among those of this form.
    pub(super) fn moved(&mut self, view: &[StrandView], form: &Form, index: Node) -> View {
        let moved = |(view, strand): (&StrandView, Strand)| {
            let skipped = self.graph.with(Opcode::Mul, index, strand.atoms as i64);
            StrandView { start: self.graph.add(view.start, skipped), ..view.clone() }
        };
        view.iter().zip(form.strands()).map(moved).collect()
    }

    /// The strands of the form come first in the view.
    pub(super) fn read(&mut self, view: &[StrandView], form: &Form) -> Lowered<Sym> {
        let mut atoms = |count| (0..count).map(|index| self.atom(&view[0], index)).collect::<Vec<_>>();
        let packed = |view: &[StrandView], item: &Arc<Form>, len| {
            Sym::Packed(Rc::new(Packed { view: view[..item.strand_count()].into(), item: Arc::clone(item), len }))
        };
        Ok(match form {
            Form::Atom(codec) => {
                let code = atoms(1)[0];
                self.decode(codec, code)?
            }
            Form::Plane(dims) => {
                let parts = [vec![Node::ZERO; 3 - plane_atoms(*dims)], atoms(plane_atoms(*dims))].concat();
                Sym::Cell([parts[0], parts[1], parts[2]])
            }
            Form::Set(universe) => Sym::Set(universe.clone(), atoms(universe.words()).into()),
            Form::List(item, len) => packed(view, item, self.size(*len, false)?),
            Form::Grid(tile, shape) => Sym::Grid(*shape, Rc::new(packed(view, tile, self.size(shape.area(), false)?))),
            Form::Varying(item, lens) => {
                let len = atoms(1)[0];
                packed(&view[1..], item, self.graph.with(Opcode::MinUnsigned, len, *lens.end() as i64))
            }
            Form::Record(fields) => {
                let field = |place| self.read(field_view(view, fields, place), &fields[place]);
                Sym::list((0..fields.len()).map(field).collect::<Lowered<Vec<_>>>()?)
            }
        })
    }

    /// The register in which an atom of a view lies, as an index, and its place there in bits.
    fn address(&mut self, view: &StrandView, index: usize) -> (Node, Node) {
        let (atom, each) = (self.graph.with(Opcode::Add, view.start, index as i64), i64::from(64 / view.bits.max(1)));
        let (register, place) = match view.registers.len() {
            1 => (Node::ZERO, atom),
            _ => (self.graph.with(Opcode::Div, atom, each), self.graph.with(Opcode::Rem, atom, each)),
        };
        (register, if view.atoms == 1 { Node::ZERO } else { self.graph.with(Opcode::Mul, place, view.bits.into()) })
    }

    pub(super) fn atom(&mut self, view: &StrandView, index: usize) -> Node {
        let (register, shift) = self.address(view, index);
        let register = self.graph.pick(&view.registers, register);
        if view.atoms == 1 { register } else { self.bits_of(register, shift, view.bits) }
    }

    pub(super) fn bits_of(&mut self, word: Node, shift: Node, bits: u32) -> Node {
        let shifted = self.graph.binary(Opcode::Shr, word, shift);
        self.graph.with(Opcode::And, shifted, low_bits(bits))
    }

    /// Changes an atom of a variable. `change` is handed its register, and its place there.
    pub(super) fn change_atom(
        &mut self,
        (variable, view): (VariableId, &StrandView),
        index: usize,
        change: impl Fn(&mut Graph, Node, Node) -> Node,
    ) {
        let (chosen, shift) = self.address(view, index);
        for (register, place) in (view.first..).zip(0..view.registers.len() as i64) {
            let (old, is_chosen) = (self.store.registers[register], self.graph.with(Opcode::Eq, chosen, place));
            if is_chosen != Node::FALSE {
                let new = change(&mut self.graph, old, shift);
                self.store.registers[register] = self.graph.select(is_chosen, new, old);
            }
        }
        self.store.values[variable.0] = None;
    }

    /// Flips the same bits in two atoms at once, if they lie in one register. The bits must be none if the atoms
    /// are one. The multiplier depends only on their places, and so is often a table.
    pub(super) fn flip_both(&mut self, atoms: [(VariableId, &StrandView); 2], index: usize, bits: Node) -> bool {
        let [(variable, ours), (_, theirs)] = atoms;
        let register = ours.first;
        if ours.registers.len() != 1 || theirs.first != register {
            return false;
        }
        let [a, b] = [ours, theirs].map(|view| {
            let (_, shift) = self.address(view, index);
            self.graph.shl(Node::ONE, shift)
        });
        let both = self.graph.or(a, b);
        let flipped = self.graph.mul(bits, both);
        self.store.registers[register] = self.graph.xor(self.store.registers[register], flipped);
        self.store.values[variable.0] = None;
        true
    }

    pub(super) fn write(&mut self, variable: VariableId, view: &[StrandView], codes: &Codes) {
        view.iter().zip(codes).for_each(|(view, codes)| self.write_strand(variable, view, codes));
        self.store.values[variable.0] = None;
    }

    fn write_strand(&mut self, variable: VariableId, view: &StrandView, codes: &[Node]) {
        if codes.len() == view.atoms {
            for (register, codes) in (view.first..).zip(codes.chunks((64 / view.bits.max(1)) as usize)) {
                self.store.registers[register] = self.graph.pack(codes, view.bits);
            }
            return;
        }
        let ones = self.graph.constant(low_bits(view.bits));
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
        for (index, placement) in self.layout.variables.iter().enumerate() {
            let has_changed =
                || self.store.registers[placement.registers.clone()] != first.registers[placement.registers.clone()];
            if let Form::Atom(Codec::Int(range)) = placement.form
                && has_changed()
            {
                let value = self.variable(VariableId(index)).map(|value| self.scalar(&value))?;
                let bounds = self.bounds(value);
                self.reach[index] = Some(self.reach[index].map_or(bounds, |known| known.hull(bounds)));
                if !bounds.is_within(range) {
                    let (code, count) =
                        (self.graph.with(Opcode::Sub, value, range.low), self.graph.constant(range.count() as i64));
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
            let fields = self.layout.registers.iter().enumerate();
            for (index, field) in fields.filter(|(_, field)| field.word as usize == word) {
                let (old, new, graph) = (first.registers[index], self.store.registers[index], &mut self.graph);
                let (list, part) = match (graph.change(Opcode::Add, new, old), graph.change(Opcode::Or, new, old)) {
                    _ if new == old => continue,
                    (Some(term), _) => (&mut added, term),
                    (_, Some(bits)) => (&mut set, bits),
                    _ => {
                        kept &= !(low_bits(field.bits) << field.shift);
                        (&mut set, new)
                    }
                };
                list.push(graph.with(Opcode::Shl, part, field.shift.into()));
            }
            let old = self.graph.field(BitField { word: word as u32, shift: 0, bits: used }, -1);
            let old = if kept == low_bits(used) { old } else { self.graph.with(Opcode::And, old, kept) };
            let merged = self.graph.join(Opcode::Or, old, std::iter::once(old).chain(set));
            self.graph.join(Opcode::Add, merged, std::iter::once(merged).chain(added))
        };
        self.layout.used.iter().enumerate().map(word).collect()
    }
}

/// The view of a record from one of its fields on.
pub fn field_view<'v>(view: &'v [StrandView], fields: &[Form], place: usize) -> &'v [StrandView] {
    &view[fields[..place].iter().map(Form::strand_count).sum()..]
}
