//! The three questions about the rules, each put to the solver as a search for a counter-example.

use super::IrAnalysis;
use super::bit_vector::{BitVector, constant, slice};
use super::circuit::{Bit, Circuit};
use super::execution::{Behaviour, Emission};
use crate::engine::native::routine::EntryPoint;
use crate::search::improve::{ItemField, PermutationModel, Proved, Unproved};

/// A search starts from at most this many goal states.
const MAX_GOALS: usize = 1 << 10;

const MAY_FAIL: &str = "a move may fail, or leave the range that was guessed for an `int`";

impl Circuit<'_> {
    /// Proves that these never all hold.
    fn refute(&mut self, bits: &[Bit], hindrance: &'static str) -> Proved<()> {
        if self.is_satisfiable(bits)? { Err(Unproved::Never(hindrance)) } else { Ok(()) }
    }

    /// For each move, whether it happens and leads to a state.
    fn arrivals(&mut self, moves: &Behaviour, state: &[BitVector]) -> Vec<Bit> {
        let mut arrivals = Vec::new();
        for output in &moves.outputs {
            let is_same = self.equal(output.words.as_flattened(), state.as_flattened());
            arrivals.push(self.and(output.happens, is_same));
        }
        arrivals
    }
}

impl IrAnalysis {
    /// A state of unknown bits.
    fn any_state(&self, circuit: &mut Circuit) -> Vec<BitVector> {
        let word =
            |&used: &u32| std::array::from_fn(|bit| if bit < used as usize { circuit.input() } else { Bit::FALSE });
        self.layout.used.iter().map(word).collect()
    }

    /// Whether each field holds a code of its domain.
    fn is_valid(&self, circuit: &mut Circuit, state: &[BitVector]) -> Bit {
        let mut tests = Vec::new();
        for (field, most) in self.bounds() {
            let code = slice(&state[field.word as usize], field.shift, field.bits);
            tests.push(!circuit.less(&constant(most), &code, false));
        }
        let unused = state.iter().zip(&self.layout.used).flat_map(|(word, &used)| &word[used as usize..]);
        tests.extend(unused.map(|&bit| !bit));
        circuit.all(&tests)
    }

    /// Whether some move of some valid state leads to this one.
    fn has_predecessor(&self, circuit: &mut Circuit, state: &[BitVector]) -> Proved<Bit> {
        let earlier = self.any_state(circuit);
        let (is_valid, moves) = (self.is_valid(circuit, &earlier), self.execute(circuit, EntryPoint::Moves, &earlier)?);
        let arrivals = circuit.arrivals(&moves, state);
        let arrives = circuit.any(&arrivals);
        Ok(circuit.and(is_valid, arrives))
    }

    /// For each move, it seeks a state from which none of the moves back that are known so far leads back. Each such
    /// state shows one more move back, or else is a counter-example.
    pub(super) fn show_reversible(&self, circuit: &mut Circuit) -> Proved<()> {
        let state = self.any_state(circuit);
        let (is_valid, moves) = (self.is_valid(circuit, &state), self.execute(circuit, EntryPoint::Moves, &state)?);
        circuit.refute(&[is_valid, moves.fails], MAY_FAIL)?;
        // Most rules do not need this premise, which doubles the size of the question.
        let mut is_entered = None;
        for forth in &moves.outputs {
            circuit.reset_solver();
            let stays_valid = self.is_valid(circuit, &forth.words);
            circuit.refute(&[is_valid, forth.happens, !stays_valid], MAY_FAIL)?;
            let mut premises: Vec<_> = [is_valid, forth.happens].into_iter().chain(is_entered).collect();
            while circuit.is_satisfiable(&premises)? {
                let example = circuit.solution(&[&state[..], &forth.words].concat())?;
                let (before, after) = example.split_at(state.len());
                let tried = self.execute(circuit, EntryPoint::Moves, after)?.outputs;
                premises.push(match tried.iter().find(|back| back.happens == Bit::TRUE && back.words == before) {
                    Some(back) => {
                        let back = self.execute_part(circuit, EntryPoint::Moves, &forth.words, Some(&back.origin))?;
                        let returns = circuit.arrivals(&back, &state);
                        !circuit.any(&returns)
                    }
                    None if is_entered.is_none() => *is_entered.insert(self.has_predecessor(circuit, &state)?),
                    None => return Err(Unproved::Never("a move may have no move back")),
                });
            }
        }
        Ok(())
    }

    /// For each control, it compares the moves of a state whose other items are unknown with those of the model.
    pub(super) fn show_model(&self, circuit: &mut Circuit, model: &PermutationModel) -> Proved<()> {
        let unknown = self.any_state(circuit);
        let blank = model.blank.map(|blank| constant(blank as i64));
        for control in &model.controls {
            circuit.reset_solver();
            let (mut items, mut premises) = (items_of(&unknown, model), Vec::new());
            for (place, item) in items.iter_mut().enumerate() {
                match blank {
                    Some(blank) if control.blank_place == Some(place) => *item = blank,
                    Some(blank) => premises.push(!circuit.equal(item, &blank)),
                    None => {}
                }
            }
            let state = assembled(&control.rest, model, items.iter());
            premises.push(self.is_valid(circuit, &state));
            let (premise, moves) = (circuit.all(&premises), self.execute(circuit, EntryPoint::Moves, &state)?);
            circuit.refute(&[premise, moves.fails], MAY_FAIL)?;
            // For each of the real moves, whether it is none of the model's.
            let mut flaws: Vec<_> = moves.outputs.iter().map(|output| output.happens).collect();
            for step in &control.moves {
                let moved = step.sources.iter().map(|&source| &items[usize::from(source)]);
                let expected = assembled(&model.controls[step.to].rest, model, moved);
                circuit.charge(moves.outputs.len() as u64 * 8)?;
                let is_plain = |output: &Emission| output.words == expected;
                let arrivals = if moves.outputs.iter().any(is_plain) {
                    let happens = |output: &Emission| if is_plain(output) { output.happens } else { Bit::FALSE };
                    moves.outputs.iter().map(happens).collect()
                } else {
                    circuit.arrivals(&moves, &expected)
                };
                flaws.iter_mut().zip(&arrivals).for_each(|(flaw, &arrives)| *flaw = circuit.and(*flaw, !arrives));
                flaws.push(!circuit.any(&arrivals));
            }
            let is_flawed = circuit.any(&flaws);
            circuit.refute(&[premise, is_flawed], "a move reads the items that it rearranges")?;
        }
        Ok(())
    }

    pub(super) fn list_goals(&self, circuit: &mut Circuit, among: Option<&PermutationModel>) -> Proved<Vec<u64>> {
        let state = self.any_state(circuit);
        let is_valid = self.is_valid(circuit, &state);
        let is_among = among.map_or(Bit::TRUE, |model| is_in_model(circuit, &state, model));
        let goal = self.execute(circuit, EntryPoint::Goal, &state)?;
        let estimate = self.execute(circuit, EntryPoint::Estimate, &state)?;
        let fails = circuit.or(goal.fails, estimate.fails);
        circuit.refute(&[is_valid, is_among, fails], "the goal or the estimate may fail")?;
        let mut is_goal = Bit::FALSE;
        for output in &goal.outputs {
            let holds = circuit.any(&output.words[0]);
            is_goal = circuit.mux(output.happens, holds, is_goal);
        }
        let mut words = Vec::new();
        while circuit.is_satisfiable(&[is_valid, is_among, is_goal])? {
            if words.len() == MAX_GOALS * state.len() {
                return Err(Unproved::Never("the goal holds in too many states to list"));
            }
            let read = |word: &BitVector| {
                word.iter().rev().fold(0, |read, &bit| read << 1 | u64::from(circuit.input_value(bit)))
            };
            words.extend(state.iter().map(read));
            let unknown = state.as_flattened().iter().filter(|bit| bit.constant().is_none());
            let changes: Vec<_> = unknown.map(|&bit| bit.negated_if(circuit.input_value(bit))).collect();
            circuit.require_any(&changes);
        }
        Ok(words)
    }
}

fn items_of(state: &[BitVector], model: &PermutationModel) -> Vec<BitVector> {
    model.fields.iter().map(|field| slice(&state[field.word], field.shift, field.bits)).collect()
}

/// The state with these items in the model's places, and the other bits of `rest`.
fn assembled<'a>(rest: &[u64], model: &PermutationModel, items: impl Iterator<Item = &'a BitVector>) -> Vec<BitVector> {
    let mut state: Vec<_> = rest.iter().map(|&word| constant(word as i64)).collect();
    for (&ItemField { word, shift, bits }, item) in model.fields.iter().zip(items) {
        state[word][shift as usize..][..bits as usize].copy_from_slice(&item[..bits as usize]);
    }
    state
}

/// Whether a state has one of the model's controls, and each of its items once.
fn is_in_model(circuit: &mut Circuit, state: &[BitVector], model: &PermutationModel) -> Bit {
    let items = items_of(state, model);
    let (mut tests, mut places_filled) = (Vec::new(), vec![Bit::FALSE; items.len()]);
    for &code in &model.items {
        let mut has_come = Bit::FALSE;
        for (item, is_filled) in items.iter().zip(&mut places_filled) {
            let is_here = circuit.equal(item, &constant(code as i64));
            tests.push(!circuit.and(has_come, is_here));
            (has_come, *is_filled) = (circuit.or(has_come, is_here), circuit.or(*is_filled, is_here));
        }
        tests.push(has_come);
    }
    let mut controls = Vec::new();
    for control in &model.controls {
        let mut items = items.clone();
        if let Some((place, blank)) = control.blank_place.zip(model.blank) {
            items[place] = constant(blank as i64);
        }
        let expected = assembled(&control.rest, model, items.iter());
        controls.push(circuit.equal(state.as_flattened(), expected.as_flattened()));
    }
    tests.push(circuit.any(&controls));
    tests.extend(places_filled);
    circuit.all(&tests)
}
