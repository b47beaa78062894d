//! Decides whether a search is small enough to be compiled whole, and drops the tests that sentinels make
//! needless, since its speed is set by the number of its branches.

use super::count_emits;
use crate::engine::native::ir::{BindingTime, BitField, Effect, Graph, Interval, Node, Op, Opcode, low_bits};
use crate::engine::native::routine::{EntryPoint, Routine};

/// A byte for each state must stay in the nearer caches.
const MAX_BITS: u32 = 20;
/// The goal's test may be written out after each move.
const MAX_MOVES: usize = 8;
const MAX_NODES: usize = 256;

pub struct BfsPlan {
    pub moves: Vec<TestedMove>,
    pub sentinels: Sentinels,
    /// If one state is the goal: a node that is the same for all states, and what to take from it to get that state.
    pub only_goal: Option<(Node, i64)>,
}

/// The tests of a move, and the word of its new state.
pub type TestedMove = (Vec<Node>, Node);

/// The words around the states are marked as visited beforehand, so a move needs no test that it stays in the domain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sentinels {
    /// Holds every state.
    pub inner: Interval,
    /// Holds every word that a move may come to.
    pub outer: Interval,
}

impl Sentinels {
    /// The mark of a word is at `word & mask`. No two words of `outer` share one.
    pub fn mask(self) -> i64 {
        self.outer.count().next_power_of_two() as i64 - 1
    }
}

impl BfsPlan {
    pub fn of(routine: &Routine) -> Option<Self> {
        let (moves, goal, graph) =
            (routine.effects(EntryPoint::Moves)?, routine.effects(EntryPoint::Goal)?, &routine.graph);
        let [bits @ ..=MAX_BITS] = routine.used[..] else { return None };
        if count_emits(moves) > MAX_MOVES
            || graph.size() > MAX_NODES
            || [moves, goal].into_iter().any(Effect::define_variables)
        {
            return None;
        }
        let state = graph.find(Op::Field(BitField { word: 0, shift: 0, bits }));
        let inner = state.map_or(Interval::new(0, low_bits(bits)), |state| graph.interval(state));
        let (mut outer, widest) = (inner, Interval::new(-1 << bits, 3 << bits));
        let moves = Effect::all(moves).into_iter().filter_map(|effect| {
            let Effect::Emit { condition, words, .. } = effect else { return None };
            let (mut tests, word) = (Vec::new(), words[0]);
            graph.conjuncts(*condition, &mut tests);
            if graph.interval(word).is_within(widest) {
                outer = outer.hull(graph.interval(word));
                tests.retain(|&test| !holds_inside(graph, test, word, inner));
            }
            Some((tests, word))
        });
        let (moves, only_goal) = (moves.collect(), state.and_then(|state| only_goal(graph, goal, state)));
        Some(Self { moves, sentinels: Sentinels { inner, outer }, only_goal })
    }
}

/// Whether a test holds wherever a word lies in an interval.
fn holds_inside(graph: &Graph, test: Node, word: Node, inner: Interval) -> bool {
    let (flag, wanted) = graph.negated(test).map_or((test, 1), |flag| (flag, 0));
    let (Op::Binary(kind, a, b), (base, offset)) = (graph.op(flag), graph.split(word)) else { return false };
    let range = |operand| {
        let (own_base, own_offset) = graph.split(operand);
        let gap = own_offset.wrapping_sub(offset);
        let moved = Interval::exact(Opcode::Add, inner, Interval::new(gap, gap));
        moved.filter(|_| own_base == base).unwrap_or(graph.interval(operand))
    };
    Interval::of(kind, range(a), range(b)).point() == Some(wanted)
}

fn only_goal(graph: &Graph, goal: &[Effect], state: Node) -> Option<(Node, i64)> {
    let [Effect::Emit { words, .. }] = goal else { return None };
    let (a, b) = graph.operands_of(Opcode::Eq, words[0])?;
    [(a, b), (b, a)].into_iter().find_map(|(ours, wanted)| {
        let (base, offset) = graph.split(ours);
        (base == state && graph.binding_time(wanted) == BindingTime::Batch).then_some((wanted, offset))
    })
}
