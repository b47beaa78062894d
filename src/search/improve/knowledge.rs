//! What is known of one set of rules, and which technique that allows.

use std::fmt;
use std::sync::Arc;

use super::SearchRequest;
use super::analysis::{Hindrance, Lemma, RuleAnalysis, TOO_SHORT, Unproved, Work};
use super::bidirectional::{GoalSide, finds_one_way_move};
use super::landmarks::Landmarks;
use super::patterns::{Arrangement, PatternDatabase, PermutationModel, place_bits};
use crate::search::{Moves, StateQuery, Tuning};
use crate::vocabulary::Strategy;

/// The work before the moves are first analysed, and that before a goal is.
const MOVES_DUE: Work = 1 << 21;
const GOAL_DUE: Work = 1 << 18;
/// At most this much work goes into looking for a move with no move back, before a proof is sought that there is none.
const MAX_SAMPLING: Work = 1 << 22;
/// Tables are built once the searches for their goal have done as much work. A search that stores its states pays in
/// memory too, and waits for only one part in this many.
const STORING_SHARE: Work = 8;

const ONE_WAY: Hindrance = "a move has no move back";
const NO_MODEL: Hindrance = "the search follows an estimate, and the moves do more than rearrange distinct items";

/// A technique that is ready to take over from the plain search.
#[derive(Clone)]
pub(super) enum Technique {
    /// With the number of goal states.
    Bidirectional(usize),
    Patterns(Arc<PatternDatabase>),
    /// With what shows that no goal can be reached.
    Unsolvable(&'static str),
}

impl Technique {
    /// Whether no better one can come of more work.
    pub fn is_final(&self, tuning: &Tuning) -> bool {
        match self {
            Self::Bidirectional(_) => false,
            Self::Patterns(patterns) => patterns.table_bits == tuning.pattern_bits,
            Self::Unsolvable(_) => true,
        }
    }
}

impl PartialEq for Technique {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Patterns(ours), Self::Patterns(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bidirectional(1) => {
                write!(f, "bidirectional: every move has a move back, and there is one goal state")
            }
            Self::Bidirectional(goals) => {
                write!(f, "bidirectional: every move has a move back, and there are {goals} goal states")
            }
            Self::Patterns(patterns) if patterns.is_additive => {
                write!(f, "patterns: each move slides one item, so {} tables are added", patterns.table_count())
            }
            Self::Patterns(patterns) => {
                write!(
                    f,
                    "patterns: the moves rearrange items, so the greatest of {} tables counts",
                    patterns.table_count()
                )
            }
            Self::Unsolvable(why) => write!(f, "unsolvable: {why}"),
        }
    }
}

pub(super) struct Knowledge<A, const N: usize> {
    pub rules: A,
    /// That of all the searches with these moves.
    work: Work,
    model: Lemma<PermutationModel>,
    reversible: Lemma<()>,
    pub landmarks: Landmarks<N>,
    goal: GoalKnowledge<N>,
}

/// What holds only for as long as the goal stays the same.
struct GoalKnowledge<const N: usize> {
    work: Work,
    /// Whether `states` has only those of the model.
    is_in_model: bool,
    states: Lemma<Vec<[u64; N]>>,
    side: Option<GoalSide<N>>,
    patterns: Option<Result<Arc<PatternDatabase>, Hindrance>>,
    /// The size of the largest tables that have been built, or tried.
    table_bits: usize,
}

impl<const N: usize> GoalKnowledge<N> {
    fn new(work: Work, is_in_model: bool) -> Self {
        Self { work, is_in_model, states: Lemma::new(GOAL_DUE), side: None, patterns: None, table_bits: 0 }
    }
}

impl<A: RuleAnalysis, const N: usize> Knowledge<A, N> {
    pub fn new(rules: A) -> Self {
        let (model, reversible) = (Lemma::new(MOVES_DUE), Lemma::new(MOVES_DUE));
        Self { rules, work: 0, model, reversible, landmarks: Landmarks::default(), goal: GoalKnowledge::new(0, false) }
    }

    /// Takes the goal of other rules with the same moves.
    pub fn set_goal(&mut self, rules: &A) {
        if !self.rules.has_goal_of(rules) {
            self.rules = rules.clone();
            self.forget_goal();
        }
    }

    pub fn forget_goal(&mut self) {
        self.goal = GoalKnowledge::new(0, false);
    }

    pub fn add_work(&mut self, work: Work) {
        self.work = self.work.saturating_add(work);
        self.goal.work = self.goal.work.saturating_add(work);
    }

    /// Takes note of a search that has ended, unless it is served by what is kept for a goal that recurs.
    pub fn note_search(&mut self, starts: &[[u64; N]], states: usize) {
        let is_served = self.goal.side.is_some() || self.goal.patterns.is_some();
        if !is_served || self.goal.work < self.work / 2 {
            self.landmarks.note(starts, states);
        }
    }

    /// The goal's side of a bidirectional search, or else the states to start it from.
    pub fn take_goal_side(&mut self) -> Result<GoalSide<N>, Vec<[u64; N]>> {
        self.goal.side.take().ok_or_else(|| self.goal.states.proved().expect("the goals are listed").clone())
    }

    pub fn keep_goal_side(&mut self, side: GoalSide<N>) {
        self.goal.side = Some(side).filter(|_| self.goal.patterns.is_none());
    }

    /// The best technique that is ready, after such proofs and tables as are due.
    pub fn choose(&mut self, request: &SearchRequest<N>) -> Result<Technique, Hindrance> {
        if request.space.has_costs() {
            let few = "a move has a `cost`, and too few searches share the space to store it";
            return Err(self.landmarks.hindrance().unwrap_or(few));
        }
        let Self { rules, work, model, reversible, goal, .. } = self;
        let Some(&start) = request.starts.first() else { return Err(TOO_SHORT) };
        let model = model.get(*work, request.budget, |allowance| {
            // A space that is abandoning this search tells nothing of the rules.
            request.space.expand(&[start], &mut Moves::new(false)).map_err(|_| Unproved::OutOfWork)?;
            let learn = |fields| PermutationModel::learn(request.space, start, fields);
            let model = rules.lists().into_iter().find_map(learn).ok_or(Unproved::Never(NO_MODEL))?;
            rules.prove_model(&model, allowance).map(|()| model)
        });
        let modelled = model.and_then(|model| {
            let starts = request.starts.iter().map(|start| model.arrangement(start)).collect::<Option<Vec<_>>>();
            Ok((model, starts.ok_or("the start has other items than the earlier ones")?))
        });
        match modelled {
            Ok((model, starts)) => goal.choose_for_model(rules, request, model, &starts),
            Err(hindrance) if request.strategy.follows_estimate() => Err(hindrance),
            Err(_) => {
                reversible.get(*work, request.budget, |allowance| {
                    if let Ok(true) = finds_one_way_move(request.space, start, allowance.work.min(MAX_SAMPLING)) {
                        return Err(Unproved::Never(ONE_WAY));
                    }
                    rules.prove_reversible(allowance)
                })?;
                goal.list(rules, request, None).map(|goals| Technique::Bidirectional(goals.len()))
            }
        }
    }
}

impl<const N: usize> GoalKnowledge<N> {
    fn list(
        &mut self,
        rules: &impl RuleAnalysis,
        request: &SearchRequest<N>,
        among: Option<&PermutationModel>,
    ) -> Result<&Vec<[u64; N]>, Hindrance> {
        if self.is_in_model != among.is_some() {
            *self = Self::new(self.work, among.is_some());
        }
        self.states
            .get(self.work, request.budget, |allowance| Ok(rules.goals(among, allowance)?.as_chunks().0.to_vec()))
    }

    fn choose_for_model(
        &mut self,
        rules: &impl RuleAnalysis,
        request: &SearchRequest<N>,
        model: &PermutationModel,
        starts: &[Arrangement],
    ) -> Result<Technique, Hindrance> {
        let arranged =
            |goal: &[u64; N]| model.arrangement(goal).expect("the goals are listed among the model's states");
        let goals: Vec<_> = self.list(rules, request, Some(model))?.iter().map(arranged).collect();
        if goals.is_empty() {
            return Ok(Technique::Unsolvable("the moves only rearrange items, and no order of them is a goal"));
        }
        if starts.iter().all(|start| goals.iter().all(|goal| model.parity_separates(start, goal))) {
            return Ok(Technique::Unsolvable("no move changes a parity in which the start differs from the goal"));
        }
        let follows_estimate = request.strategy.follows_estimate();
        let meanwhile = match (follows_estimate, model.is_reversible) {
            (true, _) => Err(TOO_SHORT),
            (false, true) => Ok(Technique::Bidirectional(goals.len())),
            (false, false) => Err(ONE_WAY),
        };
        // A search that follows no estimate gains from one only if the space is too large to search whole.
        let is_large = model.items.len() >= request.tuning.pattern_items;
        if !follows_estimate && !(is_large && (model.is_sliding || !model.is_reversible)) {
            return meanwhile;
        }
        let share = if request.strategy == Strategy::Idastar { 1 } else { STORING_SHARE };
        let is_paid = |&bits: &usize| self.work >= PatternDatabase::price(model, &goals[0], bits) / share;
        // Tables of one item fewer take a tenth of the time to build. If they are added, they are of use meanwhile.
        let largest = request.tuning.pattern_bits;
        let smaller = (follows_estimate && model.is_sliding).then(|| largest.saturating_sub(place_bits(model)));
        if let Some(bits) = [largest].into_iter().chain(smaller).filter(|&bits| bits > self.table_bits).find(is_paid) {
            let built = PatternDatabase::build(model, &goals, bits, request.budget).map(Arc::new);
            if built.is_ok() || self.patterns.is_none() {
                self.patterns = Some(built.map_err(|_| "there is no room for the tables"));
            }
            (self.side, self.table_bits) = (None, bits);
        }
        let patterns = match &self.patterns {
            None => return meanwhile,
            Some(Err(hindrance)) => return meanwhile.or(Err(*hindrance)),
            Some(Ok(patterns)) => patterns,
        };
        if request.starts.iter().all(|start| patterns.rules_out(start)) {
            return Ok(Technique::Unsolvable("some of the items alone cannot reach their places"));
        }
        if follows_estimate && !patterns.is_additive && !improves_estimate(patterns, request) {
            return Err("the `estimate` is at least as close as a pattern database");
        }
        Ok(Technique::Patterns(Arc::clone(patterns)))
    }
}

/// Whether the tables give more than the search's own estimate at some start.
fn improves_estimate<const N: usize>(patterns: &PatternDatabase, request: &SearchRequest<N>) -> bool {
    let mut own = Vec::new();
    request.space.read(StateQuery::Estimate, request.starts, &mut own).is_ok() && {
        let mut raised = own.clone();
        patterns.raise(request.starts, &mut raised);
        raised != own
    }
}
