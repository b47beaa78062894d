//! Bidirectional breadth-first search, for rules in which every move has a move back. So the goal's side grows by the
//! ordinary moves, and it serves every later search for the same goal.
//!
//! A state that no move leads to is exempt from that proof. Such a start is handled by taking the first step forwards,
//! and such a goal is left out.
//!
//! The path is that of plain breadth-first search: it runs to the first meeting state in forward order, and then takes
//! the first move that lowers the distance to the goal.

mod ball;

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::{CheapestPath, Work};
use crate::search::seen::Members;
use crate::search::space::first_goal;
use crate::search::{Cost, Found, Moves, Search, Space, Trace};
use ball::Ball;

/// Layers grow steeply if each is this many times as large as the one before.
const STEEP_GROWTH: usize = 3;
/// The work of expanding one state alone.
const SAMPLE_WORK: Work = 40;

/// The states around the goal.
pub(super) struct GoalSide<const N: usize> {
    ball: Ball<N>,
    /// How many of its layers are sorted.
    sorted: usize,
    /// How many states earlier searches have expanded on their own side since it last grew.
    debt: usize,
}

/// Whether breadth-first search, within some work, enters a state that has a move with no move back.
pub(super) fn finds_one_way_move<const N: usize>(
    space: &dyn Space<State = [u64; N]>,
    start: [u64; N],
    work: Work,
) -> Found<bool, [u64; N]> {
    let (mut queue, mut met, mut spent) = (VecDeque::new(), HashSet::new(), 0);
    let (mut moves, mut back) = (Moves::new(false), Moves::new(false));
    space.expand(&[start], &mut moves)?;
    while spent < work {
        queue.extend(moves.to.iter().copied().filter(|&next| met.insert(next)));
        let Some(state) = queue.pop_front() else { break };
        if has_one_way_move(space, state, [&mut moves, &mut back])? {
            return Ok(true);
        }
        spent += SAMPLE_WORK * (1 + moves.to.len() as Work) + (moves.to.len() * back.to.len()) as Work;
    }
    Ok(false)
}

/// Whether some move of a state has no move back. It leaves the state's moves in `forth`.
fn has_one_way_move<const N: usize>(
    space: &dyn Space<State = [u64; N]>,
    state: [u64; N],
    [forth, back]: [&mut Moves<[u64; N]>; 2],
) -> Found<bool, [u64; N]> {
    space.expand(&[state], forth)?;
    for &next in &forth.to {
        space.expand(&[next], back)?;
        if !back.to.contains(&state) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl<const N: usize> GoalSide<N> {
    pub fn new(
        search: &Search<[u64; N]>,
        members: Box<dyn Members<[u64; N]>>,
        goals: &[[u64; N]],
    ) -> Found<Self, [u64; N]> {
        let (mut enterable, mut forth, mut back) = (Vec::new(), Moves::new(false), Moves::new(false));
        for &goal in goals {
            if !has_one_way_move(search.space, goal, [&mut forth, &mut back])? {
                enterable.push(goal);
            }
        }
        Ok(Self { ball: Ball::new(search, members, enterable, false)?, sorted: 0, debt: 0 })
    }

    /// Searches from the starts towards this side. `members` is an empty set for their own.
    pub fn search(
        &mut self,
        search: &Search<[u64; N]>,
        members: Box<dyn Members<[u64; N]>>,
        trace: Trace,
    ) -> Found<CheapestPath<N>, [u64; N]> {
        if self.ball.is_unfinished() {
            self.ball.grow(search, &mut |_| None)?;
        }
        if let Some(index) = first_goal(search.space, search.starts, &mut Vec::new())? {
            return Ok((!search.within.is_past(0)).then(|| (0, vec![search.starts[index]])));
        }
        let mut forward = Ball::new(search, members, search.starts.to_vec(), trace == Trace::Path)?;
        forward.grow(search, &mut |_| None)?;
        let meeting = match self.nearest(forward.rim()) {
            Some(meeting) => Some(meeting),
            None => self.meet(search, &mut forward, trace)?.map(|index| (self.ball.radius(), index)),
        };
        let Some((distance, index)) = meeting else { return Ok(None) };
        let cost = (forward.radius() + distance) as Cost;
        let mut path = match trace {
            _ if search.within.is_past(cost) => return Ok(None),
            Trace::Nothing => return Ok(Some((cost, Vec::new()))),
            Trace::End => vec![forward.rim()[index]],
            Trace::Path => forward.path_to(index),
        };
        self.descend(search, &mut path, distance)?;
        Ok(Some((cost, path)))
    }

    /// Grows two balls that have no state in common until their rims do, and gives the index of the first such state in
    /// the forward rim.
    fn meet(
        &mut self,
        search: &Search<[u64; N]>,
        forward: &mut Ball<N>,
        trace: Trace,
    ) -> Found<Option<usize>, [u64; N]> {
        let (backward, mut expanded) = (&mut self.ball, 0);
        let meeting = loop {
            let (ours, theirs) = (forward.rim().len(), backward.rim().len());
            if ours == 0 || theirs == 0 || search.within.is_past((forward.radius() + backward.radius() + 1) as Cost) {
                break None;
            }
            // The goal's side also grows once the earlier searches have spent what that costs.
            if theirs > ours + ours / 8 + self.debt {
                let has_met = forward.grow(search, &mut |states| backward.members.first_member(states))?;
                expanded += ours;
                if has_met {
                    break Some(forward.rim().len() - 1);
                }
                if trace != Trace::Path {
                    let inner = forward.radius() - 1;
                    forward.layers[inner] = Default::default();
                }
                continue;
            }
            // A layer of the goal's side is made whole. If it would outweigh all before it, first see if it is needed.
            let inner = backward.layers[backward.radius().saturating_sub(1)].states.len();
            let is_probed = theirs >= STEEP_GROWTH * inner && 2 * theirs >= ours;
            if is_probed && forward.touch(search, backward)? {
                expanded += ours;
                break Some(0);
            }
            let mut has_met = false;
            backward.grow(search, &mut |states| {
                has_met = has_met || !is_probed && forward.members.first_member(states).is_some();
                None
            })?;
            self.debt = 0;
            if has_met {
                break forward.rim().chunks(1 << 10).enumerate().find_map(|(chunk, states)| {
                    backward.members.first_member(states).map(|index| (chunk << 10) + index)
                });
            }
        };
        self.debt += expanded;
        Ok(meeting)
    }

    /// The least distance to a goal among those of `states` that are on this side, and the first index that has it.
    fn nearest(&mut self, states: &[[u64; N]]) -> Option<(usize, usize)> {
        let (mut nearest, mut from) = (None, 0);
        while from < states.len() {
            let end = states.len().min(from + (1 << 6));
            let Some(skipped) = self.ball.members.first_member(&states[from..end]) else {
                from = end;
                continue;
            };
            let (index, radius) = (from + skipped, self.ball.radius());
            let distance = (0..radius).find(|&distance| self.is_at(distance, &states[index])).unwrap_or(radius);
            nearest = nearest.into_iter().chain([(distance, index)]).min();
            from = index + 1;
        }
        nearest
    }

    /// Whether a state is in a layer inside the rim.
    fn is_at(&mut self, distance: usize, state: &[u64; N]) -> bool {
        while self.sorted <= distance {
            self.ball.layers[self.sorted].states.sort_unstable();
            self.sorted += 1;
        }
        self.ball.layers[distance].states.binary_search(state).is_ok()
    }

    /// Extends a path whose last state is this far from a goal.
    fn descend(&mut self, search: &Search<[u64; N]>, path: &mut Vec<[u64; N]>, distance: usize) -> Found<(), [u64; N]> {
        let mut moves = Moves::new(false);
        for distance in (0..distance).rev() {
            search.space.expand(&path[path.len() - 1..], &mut moves)?;
            let next = moves.to.iter().find(|state| self.is_at(distance, state));
            path.push(*next.expect("each move from the goal's side is proved to have a move back"));
        }
        Ok(())
    }
}
