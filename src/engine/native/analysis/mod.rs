//! Proofs about the rules, for the techniques of `search::improve`. The IR is executed on a state of unknown bits,
//! which gives a Boolean circuit, and a SAT solver shows that the circuit has no counter-example.

mod bit_vector;
mod circuit;
mod execution;
mod proofs;

use std::sync::Arc;

use super::Compiled;
use super::form::{Codec, Form, Strand};
use super::ir::{BitField, CaseData, Effect, Node, Op, low_bits, tabulate};
use super::layout::Layout;
use super::reuse::ARGUMENTS;
use super::routine::{EntryPoint, Routine};
use crate::search::Numbering;
use crate::search::improve::{Allowance, ItemField, PermutationModel, Proved, RuleAnalysis};
use circuit::Circuit;

/// The rules of one search in one case.
#[derive(Clone)]
pub struct IrAnalysis {
    routine: Arc<Routine>,
    data: Arc<CaseData>,
    arguments: [i64; ARGUMENTS],
    layout: Arc<Layout>,
}

impl IrAnalysis {
    pub(super) fn new(Compiled { routine, data, layout, .. }: &Compiled, arguments: [i64; ARGUMENTS]) -> Self {
        Self { routine: Arc::clone(routine), data: Arc::clone(data), arguments, layout: Arc::clone(layout) }
    }

    /// The same rules with their work on a few bits done by tables, whose circuits are shallow.
    fn tabulated(&self) -> Self {
        let mut routine = Routine::clone(&self.routine);
        tabulate(&mut routine.graph, routine.entries.iter_mut().flat_map(|(_, effects)| effects));
        Self { routine: Arc::new(routine), ..self.clone() }
    }

    /// The greatest code of each field of a valid state, by its domain and by the intervals that the IR relies on.
    fn bounds(&self) -> impl Iterator<Item = (BitField, i64)> {
        let graph = &self.routine.graph;
        let relied_on = graph.nodes().filter_map(|node| match (graph.op(node), graph.interval(node)) {
            (Op::Field(field), interval) if interval.low == 0 => Some((field, interval.high)),
            _ => None,
        });
        relied_on.chain(domain_bounds(&self.layout)).filter(|&(field, most)| most != low_bits(field.bits))
    }

    /// Whether an entry point has the same effects in both, over equal nodes, params and tables.
    fn shares(&self, other: &Self, entry: EntryPoint) -> bool {
        let (effects, [ours, theirs]) = (self.routine.effects(entry), [&self.routine.graph, &other.routine.graph]);
        let is_same = |node: Node| {
            let has_same_data = || match ours.op(node) {
                Op::Param(index) => self.data.params[index as usize] == other.data.params[index as usize],
                Op::Argument(index) => self.arguments[index as usize] == other.arguments[index as usize],
                Op::Fetch(_) => false,
                Op::Load(id, _) => ours.table_in(id, &self.data).is_same(&theirs.table_in(id, &other.data)),
                Op::Const(_) | Op::Field(_) | Op::Variable(_) | Op::Binary(..) | Op::Select(..) => true,
            };
            (ours.op(node), ours.interval(node)) == (theirs.op(node), theirs.interval(node)) && has_same_data()
        };
        // Operands come before their users, and the moves are lowered before the goal.
        let count = || Effect::reads(effects.unwrap_or(&[])).into_iter().max().map_or(0, |last| last.index() + 1);
        effects == other.routine.effects(entry) && ours.nodes().take(count()).all(is_same)
    }
}

fn domain_bounds(layout: &Layout) -> Vec<(BitField, i64)> {
    let mut bounds = Vec::new();
    for placement in &layout.variables {
        let atoms = placement.strands.iter().flat_map(|strand| (0..strand.atoms).map(move |atom| (strand, atom)));
        for (strand, atom) in atoms {
            let field = layout.atom(strand, atom);
            match (&placement.form, &strand.codec) {
                (_, Some(Codec::Listed(values, _))) => bounds.push((field, values.len().saturating_sub(1) as i64)),
                (_, &Some(Codec::Board(shape, bits, _))) => {
                    bounds.extend(field.cell_parts(bits).into_iter().zip(shape.extents().map(|extent| extent - 1)));
                }
                (Form::Set(universe), _) => {
                    bounds.push((field, low_bits(universe.members.len().saturating_sub(64 * atom).min(64) as u32)));
                }
                _ => {}
            }
        }
    }
    bounds
}

impl RuleAnalysis for IrAnalysis {
    fn has_moves_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.layout, &other.layout];
        let is_alike = || ours.used == theirs.used && domain_bounds(ours) == domain_bounds(theirs);
        (Arc::ptr_eq(ours, theirs) || is_alike()) && self.shares(other, EntryPoint::Moves)
    }

    fn has_goal_of(&self, other: &Self) -> bool {
        self.shares(other, EntryPoint::Goal) && self.shares(other, EntryPoint::Estimate)
    }

    fn numbering(&self) -> Option<Numbering> {
        self.layout.numbering()
    }

    fn lists(&self) -> Vec<Vec<ItemField>> {
        let item = |BitField { word, shift, bits }| ItemField { word: word as usize, shift, bits };
        let strands = self.layout.variables.iter().flat_map(|placement| &placement.strands);
        let items = |strand: &Strand| (0..strand.atoms).map(|atom| item(self.layout.atom(strand, atom))).collect();
        strands.filter(|strand| strand.codec.is_some()).map(items).collect()
    }

    fn prove_reversible(&self, allowance: Allowance) -> Proved<()> {
        self.tabulated().show_reversible(&mut Circuit::new(allowance))
    }

    fn prove_model(&self, model: &PermutationModel, allowance: Allowance) -> Proved<()> {
        self.show_model(&mut Circuit::new(allowance), model)
    }

    fn goals(&self, among: Option<&PermutationModel>, allowance: Allowance) -> Proved<Vec<u64>> {
        self.list_goals(&mut Circuit::new(allowance), among)
    }
}
