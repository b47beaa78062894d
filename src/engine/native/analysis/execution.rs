//! Symbolic execution of the IR on a state of unknown bits. Loops are unrolled for as long as a round may run.

use hashbrown::HashMap;

use super::IrAnalysis;
use super::bit_vector::{BitVector, as_constant, constant, narrowed, slice};
use super::circuit::{Bit, Circuit};
use crate::engine::native::ir::{Effect, Loop, Node, Op, Over};
use crate::engine::native::routine::EntryPoint;
use crate::search::improve::{Proved, Unproved, Work};

/// No loop is unrolled further than this.
const MAX_ROUNDS: i64 = 1 << 10;
/// The work of visiting a node.
const NODE_WORK: Work = 60;

const NOT_COMPILED: &str = "the rules are not wholly compiled";

/// What an entry point does at a state.
pub struct Behaviour {
    pub fails: Bit,
    pub outputs: Vec<Emission>,
}

/// A move, or the value of a query.
pub struct Emission {
    pub origin: EmitSite,
    pub happens: Bit,
    pub words: Vec<BitVector>,
}

/// Tells one move from the others in any execution.
#[derive(Clone, PartialEq)]
pub struct EmitSite {
    effect: *const Effect,
    /// That of each loop around it.
    rounds: Vec<i64>,
}

struct Execution<'a, 'c> {
    /// The one move that is wanted, if the others and the faults are not.
    only: Option<&'a EmitSite>,
    rounds: Vec<i64>,
    rules: &'a IrAnalysis,
    circuit: &'a mut Circuit<'c>,
    state: &'a [BitVector],
    values: HashMap<Node, BitVector>,
    behaviour: Behaviour,
}

impl IrAnalysis {
    /// The result means nothing unless the state is valid, since the intervals of the nodes are relied on.
    pub(super) fn execute(&self, circuit: &mut Circuit, entry: EntryPoint, state: &[BitVector]) -> Proved<Behaviour> {
        self.execute_part(circuit, entry, state, None)
    }

    /// Like `execute`, but it may leave out all except one move.
    pub(super) fn execute_part(
        &self,
        circuit: &mut Circuit,
        entry: EntryPoint,
        state: &[BitVector],
        only: Option<&EmitSite>,
    ) -> Proved<Behaviour> {
        let (rounds, behaviour) = (Vec::new(), Behaviour { fails: Bit::FALSE, outputs: Vec::new() });
        let mut execution = Execution { only, rounds, rules: self, circuit, state, values: HashMap::new(), behaviour };
        execution.run(self.routine.effects(entry).unwrap_or(&[]), Bit::TRUE)?;
        Ok(execution.behaviour)
    }
}

/// Whether an effect, in these rounds of the loops around it, holds a move or a loop whose variables that may read.
fn is_needed(effect: &Effect, site: &EmitSite, rounds: &[i64]) -> bool {
    let is_site = std::ptr::eq(effect, site.effect) && site.rounds.starts_with(rounds);
    is_site || matches!(effect, Effect::Loop(_)) || effect.inner().iter().any(|inner| is_needed(inner, site, rounds))
}

impl Execution<'_, '_> {
    fn run(&mut self, effects: &[Effect], guard: Bit) -> Proved<()> {
        if guard == Bit::FALSE {
            return Ok(());
        }
        for effect in effects {
            if self.only.is_some_and(|only| !is_needed(effect, only, &self.rounds)) {
                continue;
            }
            match effect {
                Effect::Fault(condition) => {
                    let fails = self.under(guard, *condition)?;
                    self.behaviour.fails = self.circuit.or(self.behaviour.fails, fails);
                }
                Effect::Emit { condition, words, .. } => {
                    let happens = self.under(guard, *condition)?;
                    if happens != Bit::FALSE {
                        let words = words.iter().map(|&word| self.value(word)).collect::<Proved<_>>()?;
                        let origin = EmitSite { effect, rounds: self.rounds.clone() };
                        self.behaviour.outputs.push(Emission { origin, happens, words });
                    }
                }
                Effect::When(condition, effects) => {
                    let guard = self.under(guard, *condition)?;
                    self.run(effects, guard)?;
                }
                Effect::Call(_) => return Err(Unproved::Never(NOT_COMPILED)),
                Effect::Loop(looped) => self.unroll(looped, guard)?,
            }
        }
        Ok(())
    }

    /// Whether both a guard and a flag hold.
    fn under(&mut self, guard: Bit, flag: Node) -> Proved<Bit> {
        let flag = self.value(flag)?;
        let holds = self.circuit.any(&flag);
        Ok(self.circuit.and(guard, holds))
    }

    fn unroll(&mut self, looped: &Loop, guard: Bit) -> Proved<()> {
        let (source, rounds) = match looped.over {
            Over::Bits(bits) => (self.value(bits)?, 64),
            Over::Count(count) => {
                let source = self.value(count)?;
                (source, as_constant(&source).unwrap_or(self.rules.routine.graph.interval(count).high))
            }
        };
        let mut carried = looped.carried.iter().map(|carried| self.value(carried.first)).collect::<Proved<Vec<_>>>()?;
        let mut goes_on = Bit::TRUE;
        for round in 0..rounds {
            let has_round = match looped.over {
                Over::Bits(_) => source[round as usize],
                Over::Count(_) => self.circuit.less(&constant(round), &source, true),
            };
            if self.circuit.and(goes_on, has_round) == Bit::FALSE {
                // The bits of a count may rule out far more rounds than its interval does.
                if let Over::Count(_) = looped.over {
                    break;
                }
                continue;
            }
            if round >= MAX_ROUNDS {
                return Err(Unproved::Never("the rules have a loop that is too long to prove anything of"));
            }
            self.bind(looped, round, &carried)?;
            let ends = self.under(goes_on, looped.until)?;
            goes_on = self.circuit.and(goes_on, !ends);
            if goes_on == Bit::FALSE {
                break;
            }
            let runs = self.circuit.and(goes_on, has_round);
            let inner = self.circuit.and(guard, runs);
            self.rounds.push(round);
            self.run(&looped.body, inner)?;
            self.rounds.pop();
            for (value, carried) in carried.iter_mut().zip(&looped.carried) {
                let next = self.value(carried.next)?;
                *value = self.circuit.select(runs, &next, value);
            }
        }
        self.bind(looped, 0, &carried)
    }

    /// Gives a loop's variables new values, and forgets all that was computed from the old.
    fn bind(&mut self, looped: &Loop, item: i64, carried: &[BitVector]) -> Proved<()> {
        let graph = &self.rules.routine.graph;
        self.circuit.charge(self.values.capacity() as Work)?;
        self.values.retain(|&node, _| graph.binding_time(node) < graph.binding_time(looped.item));
        self.values.insert(looped.item, constant(item));
        self.values.extend(looped.carried.iter().map(|carried| carried.variable).zip(carried.iter().copied()));
        Ok(())
    }

    /// It keeps its own stack, since a chain of operands may be very long.
    fn value(&mut self, wanted: Node) -> Proved<BitVector> {
        let graph = &self.rules.routine.graph;
        let mut waiting = vec![wanted];
        while let Some(&node) = waiting.last() {
            if self.values.contains_key(&node) {
                waiting.pop();
            } else if let Some(operand) = graph.op(node).operands().find(|operand| !self.values.contains_key(operand)) {
                waiting.push(operand);
            } else {
                let value = self.compute(graph.op(node))?;
                self.values.insert(node, narrowed(value, graph.interval(node)));
            }
        }
        Ok(self.values[&wanted])
    }

    /// Its operands must have their values.
    fn compute(&mut self, op: Op) -> Proved<BitVector> {
        let (IrAnalysis { routine, data, arguments, .. }, circuit, values) =
            (self.rules, &mut *self.circuit, &self.values);
        circuit.charge(NODE_WORK)?;
        Ok(match op {
            Op::Const(value) => constant(value),
            Op::Param(index) => constant(data.params[index as usize]),
            Op::Argument(index) => constant(arguments[index as usize]),
            Op::Fetch(_) => return Err(Unproved::Never(NOT_COMPILED)),
            Op::Field(field) => slice(&self.state[field.word as usize], field.shift, field.bits),
            // The variable of a loop that has been skipped may hold anything.
            Op::Variable(_) => std::array::from_fn(|_| circuit.input()),
            Op::Binary(opcode, a, b) => circuit.apply(opcode, &values[&a], &values[&b])?,
            Op::Select(condition, a, b) => circuit.select(values[&condition][0], &values[&a], &values[&b]),
            Op::Load(id, index) => {
                let table = routine.graph.table_in(id, data);
                circuit.tabulate([&values[&index], &constant(0)], &|[index, _]| table.get(index))?
            }
        })
    }
}
