//! The seam between a plain search for a cheapest path and the techniques that search less.
//!
//! The plain search always starts. At checkpoints, a quarter farther each time, the [`Knowledge`] of its rules may
//! spend a share of the work done so far on proofs and tables. If that makes a technique ready, the search is abandoned
//! and the technique runs instead. Knowledge is kept for later searches under the same rules.
//!
//! Which search a technique takes over depends on the earlier ones, and so on the number of threads. Therefore none is
//! used where the result reads a path that it might choose differently.

mod analysis;
mod bidirectional;
mod knowledge;
mod landmarks;
mod overlay;
mod patterns;

use std::any::Any;
use std::sync::{Mutex, PoisonError};

pub use analysis::{Allowance, Proved, RuleAnalysis, Unproved, Work};
pub use patterns::{ItemField, PermutationModel};

use super::{Cost, Found, Search, SearchError, Trace, Tuning, Within, seen_words};
use crate::budget::Budget;
use crate::diagnostic::Code;
use crate::vocabulary::Strategy;
use analysis::{Hindrance, TOO_SHORT};
use bidirectional::GoalSide;
use knowledge::{Knowledge, Technique};
use overlay::{Odometer, SharedSpace, SupervisedSpace};

/// The cost of a cheapest path, and at least those of its states that are wanted.
type CheapestPath<const N: usize> = Option<(Cost, Vec<[u64; N]>)>;

/// A search is left alone until it has done this much work, unless the one before it has got that far.
const FIRST_CHECKPOINT: Work = 1 << 16;
/// Knowledge is kept of this many sets of rules, since one `find` may alternate between general and specialised code.
const REMEMBERED_RULES: usize = 2;

/// Where IDA* stands in for a search that stores its states, the trials of A* between its rounds are this much larger.
const LARGER_TRIALS: usize = 16;

/// What one thread has learnt from the searches of one `find`.
#[derive(Default)]
pub struct Improver(Option<Box<dyn Any + Send>>);

/// What all the checkpoints of one search go by.
struct SearchRequest<'a, const N: usize> {
    space: &'a SharedSpace<'a, N>,
    starts: &'a [[u64; N]],
    strategy: Strategy,
    trace: Trace,
    budget: &'a Budget,
    tuning: &'a Tuning,
}

/// What the checkpoints of one search change.
struct Supervisor<'a, A, const N: usize> {
    rules: &'a A,
    /// The latest first.
    known: &'a mut Vec<Knowledge<A, N>>,
    /// Whether the first of those is about this search's rules.
    is_recognised: bool,
    /// The steps that have been credited to it.
    credited: u64,
    /// The technique that is running, or is about to.
    technique: Option<Technique>,
    hindrance: Hindrance,
}

impl Improver {
    /// Like [`Search::reach_goal`]. If the strategy finds a cheapest path, it tells the meter which technique it used.
    pub fn reach_goal<A: RuleAnalysis, const N: usize>(
        &mut self,
        rules: &A,
        search: &Search<[u64; N]>,
        strategy: Strategy,
        trace: Trace,
    ) -> Found<CheapestPath<N>, [u64; N]> {
        if strategy == Strategy::Dfs {
            return search.reach_goal(strategy, trace);
        }
        let space = match admit(search, strategy, trace) {
            Ok(space) => space,
            Err(hindrance) => {
                search.meter.note_technique(format!("none: {hindrance}"));
                return search.reach_goal(strategy, trace);
            }
        };
        let kept = self.0.take().and_then(|kept| kept.downcast().ok());
        let mut known: Box<Vec<Knowledge<A, N>>> = kept.unwrap_or_default();
        let (starts, budget, tuning) = (search.starts, search.meter.budget, search.tuning);
        let request = SearchRequest { space, starts, strategy, trace, budget, tuning };
        let (is_recognised, credited, technique, hindrance) = (false, 0, None, TOO_SHORT);
        let supervisor = Supervisor { rules, known: &mut known, is_recognised, credited, technique, hindrance };
        let (found, is_improved) = supervisor.run(search, &request);
        if is_improved && matches!(&found, Err(SearchError::Error(error)) if error.kind() == Code::MemoryLimit) {
            drop(known);
            search.meter.note_technique("none: the one that applies ran out of memory".into());
            return search.reach_goal(strategy, trace);
        }
        self.0 = Some(known);
        found
    }
}

fn admit<'a, const N: usize>(
    search: &Search<'a, [u64; N]>,
    strategy: Strategy,
    trace: Trace,
) -> Result<&'a SharedSpace<'a, N>, Hindrance> {
    if !search.tuning.improves {
        return Err("the caller asks for a plain search");
    }
    if strategy == Strategy::Bellman {
        return Err("a cost may be negative");
    }
    if search.within == Within::Deadline {
        return Err("`within` reads the state");
    }
    if trace != Trace::Nothing && search.space.has_costs() {
        return Err("the result reads one of several cheapest paths, whose moves have a `cost`");
    }
    if trace != Trace::Nothing && strategy == Strategy::Astar {
        return Err("the result reads the path that `astar` chooses; `using idastar` would allow one");
    }
    search.space.shared().ok_or("the moves are not wholly compiled")
}

impl<const N: usize> SearchRequest<'_, N> {
    /// The work of expanding one state or taking one move.
    fn step_work(&self) -> Work {
        let plain = match self.strategy {
            Strategy::Idastar => 4,
            Strategy::Dijkstra => 25,
            Strategy::Astar => 60,
            _ => 12,
        };
        plain * self.tuning.work_scale
    }
}

impl<A: RuleAnalysis, const N: usize> Supervisor<'_, A, N> {
    /// The result, and whether a technique gave it.
    fn run(
        mut self,
        search: &Search<[u64; N]>,
        request: &SearchRequest<N>,
    ) -> (Found<CheapestPath<N>, [u64; N]>, bool) {
        let odometer = Odometer::default();
        odometer.set_due(FIRST_CHECKPOINT / request.step_work());
        if self.recognise() {
            if let Some(found) = self.by_landmarks(search, request) {
                return (found, true);
            }
            self.reconsider(request, 0);
        }
        let shared = Mutex::new(self);
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let (found, technique) = loop {
            let running = lock().technique.clone();
            let checkpoint = || {
                let mut supervisor = lock();
                if odometer.is_due() && supervisor.technique == running {
                    supervisor.adopt();
                    supervisor.reconsider(request, odometer.steps());
                }
                let goes_on = supervisor.technique == running;
                if goes_on {
                    odometer.postpone();
                }
                goes_on
            };
            let patterns = if let Some(Technique::Patterns(patterns)) = &running { Some(&**patterns) } else { None };
            let (space, follows_estimate) = (request.space, request.strategy.follows_estimate());
            let space =
                SupervisedSpace { space, odometer: &odometer, checkpoint: &checkpoint, patterns, follows_estimate };
            let search = Search { space: &space, ..*search };
            let found = match &running {
                None => search.reach_goal(request.strategy, request.trace),
                Some(Technique::Bidirectional(_)) => Self::bidirectionally(&search, request.trace, &shared),
                Some(Technique::Patterns(patterns)) => guided(&search, request, patterns.is_additive),
                Some(Technique::Unsolvable(_)) => Ok(None),
            };
            if !matches!(found, Err(SearchError::Abandoned)) || lock().technique == running {
                break (found, running);
            }
            odometer.postpone();
        };
        let mut supervisor = lock();
        if supervisor.is_recognised {
            supervisor.credit(request, odometer.steps());
            if request.trace == Trace::Nothing && found.is_ok() {
                supervisor.known[0].note_search(request.starts, odometer.states() as usize);
            }
        }
        let remark = technique.as_ref().map_or_else(|| format!("none: {}", supervisor.hindrance), Technique::to_string);
        search.meter.note_technique(remark);
        (found, technique.is_some())
    }

    /// Whether these rules have been met before. If so, their knowledge is put first.
    fn recognise(&mut self) -> bool {
        if let Some(index) = self.known.iter().position(|known| known.rules.has_moves_of(self.rules)) {
            self.known[..=index].rotate_right(1);
            self.known[0].set_goal(self.rules);
            self.is_recognised = true;
        }
        self.is_recognised
    }

    /// Starts the knowledge of rules that are new.
    fn adopt(&mut self) {
        if !self.is_recognised {
            self.known.truncate(REMEMBERED_RULES - 1);
            self.known.iter_mut().for_each(Knowledge::forget_goal);
            self.known.insert(0, Knowledge::new(self.rules.clone()));
            self.is_recognised = true;
        }
    }

    fn credit(&mut self, request: &SearchRequest<N>, steps: u64) {
        self.known[0].add_work(steps.saturating_sub(self.credited).saturating_mul(request.step_work()));
        self.credited = self.credited.max(steps);
    }

    /// Takes up a technique if one is ready that is better than the one in use.
    fn reconsider(&mut self, request: &SearchRequest<N>, steps: u64) {
        if !self.technique.as_ref().is_some_and(|technique| technique.is_final(request.tuning)) {
            self.credit(request, steps);
            match self.known[0].choose(request) {
                Ok(technique) => self.technique = Some(technique),
                Err(hindrance) => self.hindrance = hindrance,
            }
        }
    }

    fn by_landmarks(
        &mut self,
        search: &Search<[u64; N]>,
        request: &SearchRequest<N>,
    ) -> Option<Found<CheapestPath<N>, [u64; N]>> {
        let landmarks = Some(&mut self.known[0].landmarks).filter(|_| request.trace == Trace::Nothing)?;
        landmarks.prepare(request.space, request.starts, request.budget);
        let found = landmarks.search(search, request.strategy.follows_estimate())?;
        let [states, count] = landmarks.size();
        let remark = format!("landmarks: many searches share {states} states, which are stored with {count} landmarks");
        search.meter.note_technique(remark);
        Some(found)
    }

    /// The goal's side is taken out of the knowledge while it is in use, so that checkpoints can go on.
    fn bidirectionally(
        search: &Search<[u64; N]>,
        trace: Trace,
        shared: &Mutex<Self>,
    ) -> Found<CheapestPath<N>, [u64; N]> {
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let numbering = lock().rules.numbering();
        let members = || seen_words(numbering);
        let kept = lock().known[0].take_goal_side();
        let mut side = kept.or_else(|goals| GoalSide::new(search, members(), &goals))?;
        let found = side.search(search, members(), trace);
        lock().known[0].keep_goal_side(side);
        found
    }
}

/// Searches a space whose estimate a pattern database has raised.
fn guided<const N: usize>(
    search: &Search<[u64; N]>,
    request: &SearchRequest<N>,
    is_additive: bool,
) -> Found<CheapestPath<N>, [u64; N]> {
    let astar = |max_nodes: usize| search.astar_to_first(max_nodes.saturating_mul(LARGER_TRIALS), request.trace);
    let path = match request.strategy {
        Strategy::Idastar => search.idastar(request.trace)?,
        // Only a close estimate makes up for the states that IDA* meets again.
        _ if is_additive => search.idastar_with(&astar)?,
        _ => astar(usize::MAX)?.flatten(),
    };
    path.iter().try_for_each(|path| search.check_estimates(path))?;
    Ok(path.map(|path| (path.cost(), path.states)))
}
