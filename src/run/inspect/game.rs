//! A puzzle to be played by hand: the legal moves from a position, a hint, and the verdict on a list of labels.

use super::attempts::{Attempts, violated_within};
use super::recorder::{Rerun, RerunOptions};
use super::setup::with_job;
use super::{MoveName, Reason, Refusal, StateLimit, StateOutline, VariableRole};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Drawn, State};
use crate::job::{CostUnit, Job, query_value};
use crate::program::Program;
use crate::run::{Feed, Options};
use crate::search::{Cost, StateQuery, Trace};
use crate::value::Cell;

pub struct Game<'a> {
    pub outline: StateOutline,
    /// There is at least one.
    starts: Vec<GameState>,
    job: &'a Job<'a>,
}

#[derive(Clone, Debug)]
pub struct GameState {
    pub state: State,
    /// What the moves so far have cost.
    pub cost: Cost,
    pub unit: CostUnit,
}

pub struct LegalMove {
    pub name: MoveName,
    pub to: GameState,
    /// The arrow key that stands for it: `up`, `right`, `down` or `left`.
    pub direction: Option<&'static str>,
    /// Where the walker ends up, if it moves.
    pub landing: Option<Cell>,
}

impl LegalMove {
    /// The index of the move that takes the walker the shortest way in a direction, and of those the cheapest.
    pub fn nearest(moves: &[Self], direction: &str) -> Option<usize> {
        let key = |(index, legal): (usize, &Self)| {
            let along: i64 = legal.landing.filter(|_| legal.direction == Some(direction))?.parts().iter().sum();
            Some((if matches!(direction, "up" | "left") { -along } else { along }, legal.to.cost, index))
        };
        moves.iter().enumerate().filter_map(key).min().map(|(_, _, index)| index)
    }

    /// The cells that stand for it: where it lands, and where it aims.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.landing.into_iter().chain(self.name.aim)
    }
}

/// A move that was refused, and where.
type RefusedAt = (GameState, Refusal);

pub enum Hint {
    /// The first move of a cheapest path to a goal, and what that path costs.
    Move {
        name: MoveName,
        to: State,
        cost: String,
    },
    NoWay,
    NoStartChosen,
    NoGoal,
    AtGoal,
    /// How many states were tried, and why no more.
    Unknown(usize, String),
}

/// The result of playing a list of labels.
pub struct SolutionCheck {
    /// How many of them are legal, one after another.
    pub moves: usize,
    /// Where those lead: to a goal, if they can.
    pub position: GameState,
    pub is_goal: bool,
    /// The next label, if there is one.
    pub illegal: Option<String>,
    /// What forbids it, if a rule has a move with that label.
    pub refusal: Option<Refusal>,
}

/// Sets up one case of a puzzle, and passes it to `body` as a game.
pub fn play<T>(
    program: &Program,
    feeds: Vec<Feed>,
    number: usize,
    options: &Options,
    budget: &Budget,
    body: impl FnOnce(&Game) -> Result<T>,
) -> Result<T> {
    with_job(program, feeds, number, options, budget, |job| {
        let rules = job.rules;
        let mut starts = Vec::new();
        for state in job.starts(&|_| ())?.states {
            starts.extend(violated_within(rules, &state, 0)?.is_none().then_some(GameState {
                state,
                cost: 0,
                unit: CostUnit::of(rules),
            }));
        }
        if starts.is_empty() {
            return Err(Diagnostic::new(Code::BadStart, "there is no state to start from")
                .at(rules.start().map_or(&rules.find.span, |start| &start.span), "no start is left of this")
                .with_help("check that `blocked` and `within` let a start through"));
        }
        body(&Game { outline: StateOutline::of(rules, Some(&starts[0].state))?, starts, job })
    })
}

impl Game<'_> {
    /// The positions of a game in which nothing has been chosen: the only start, or else none.
    pub fn opening(&self) -> Vec<GameState> {
        if self.starts.len() == 1 { self.starts.clone() } else { Vec::new() }
    }

    /// What a player can choose from: the starts before there is a position, nothing at a goal, or else the moves.
    pub fn choices(&self, now: Option<&GameState>) -> Result<(Vec<LegalMove>, Vec<Refusal>)> {
        let start = |to: &GameState| {
            let landing = self.outline.has(VariableRole::Walker).then(|| to.state[0].cell());
            LegalMove { name: MoveName::plain("start"), to: to.clone(), direction: None, landing }
        };
        match now {
            None => Ok((self.starts.iter().map(start).collect(), Vec::new())),
            Some(now) if self.is_goal(now)? => Ok(Default::default()),
            Some(now) => self.moves(now),
        }
    }

    pub fn is_goal(&self, position: &GameState) -> Result<bool> {
        Ok(query_value(self.job.rules, StateQuery::Goal, &position.state)? != 0)
    }

    /// What the `draw` lines give, if there are any.
    pub fn drawn(&self, position: &GameState) -> Result<Option<Drawn>> {
        self.outline.has_draws.then(|| self.job.rules.drawn(&position.state)).transpose()
    }

    pub fn describe(&self, position: &GameState) -> String {
        self.job.rules.describe(&position.state)
    }

    /// The legal moves with their labels, and those that are refused.
    pub fn moves(&self, from: &GameState) -> Result<(Vec<LegalMove>, Vec<Refusal>)> {
        let rules = self.job.rules;
        let (Attempts { taken, mut refused, .. }, mut legal) = (Attempts::from(&from.state, rules)?, Vec::new());
        for (name, step) in taken {
            let cost = from.cost.checked_add(step.cost).ok_or_else(|| crate::builtins::overflow("the total cost"))?;
            match violated_within(rules, &step.to, cost)? {
                Some(within) => refused.push(Refusal { name, reason: Reason::within(within) }),
                None => legal.push(self.legal_move(name, from, GameState { state: step.to, cost, unit: from.unit })),
            }
        }
        Ok((legal, refused))
    }

    fn legal_move(&self, name: MoveName, from: &GameState, to: GameState) -> LegalMove {
        let ends = self.outline.has(VariableRole::Walker).then(|| (from.state[0].cell(), to.state[0].cell()));
        let ends = ends.filter(|(from, to)| from != to);
        let heading = || ends.and_then(|(from, to)| to.zip(from, |to, from| Some((to - from).signum())));
        let direction = name.direction().or_else(|| heading()?.direction_name());
        LegalMove { name, to, direction, landing: ends.map(|(_, to)| to) }
    }

    pub fn hint(&self, from: Option<&GameState>, limit: StateLimit) -> Result<Hint> {
        let from = match from {
            None => return Ok(Hint::NoStartChosen),
            Some(_) if self.job.rules.goal().is_none() => return Ok(Hint::NoGoal),
            Some(from) if self.is_goal(from)? => return Ok(Hint::AtGoal),
            Some(from) => from,
        };
        let rerun = Rerun { job: self.job, starts: std::slice::from_ref(&from.state), limit };
        let options = RerunOptions { spent: from.cost, ..RerunOptions::new(self.job.strategy) };
        let (log, found) = rerun.follow(options, |search, _| search.reach_goal(options.order, Trace::Path))?;
        Ok(match (found.flatten(), log.cut) {
            (Some((cost, states)), _) => {
                let name = Attempts::from(&from.state, self.job.rules)?.move_to(&states[1]);
                Hint::Move { name, to: states[1].clone(), cost: from.unit.text(cost) }
            }
            (None, Some(why)) => Hint::Unknown(log.states, why),
            (None, None) => Hint::NoWay,
        })
    }

    /// Follows the labels from every start and along every move that has them, since neither need be unique. A blank
    /// one is passed over, unless a legal move has it.
    pub fn check_solution<'l>(&self, labels: impl IntoIterator<Item = &'l str>) -> Result<SolutionCheck> {
        let (mut positions, mut moves) = (self.starts.clone(), 0);
        for label in labels.into_iter().map(str::trim) {
            let (next, refusal) = self.after(&positions, label)?;
            if !next.is_empty() {
                (positions, moves) = (next, moves + 1);
            } else if !label.is_empty() {
                let mut verdict = self.verdict(&positions, moves)?;
                if let Some((position, refusal)) = refusal.filter(|_| !verdict.is_goal) {
                    (verdict.position, verdict.refusal) = (position, Some(refusal));
                }
                return Ok(SolutionCheck { illegal: Some(label.to_owned()), ..verdict });
            }
        }
        self.verdict(&positions, moves)
    }

    /// The states that a label may lead to, cheapest first, and the first refusal of it. A path ends at its first goal.
    fn after(&self, positions: &[GameState], label: &str) -> Result<(Vec<GameState>, Option<RefusedAt>)> {
        let (mut next, mut refusal) = (Vec::new(), None);
        for position in positions {
            if !self.is_goal(position)? {
                let (legal, refused) = self.moves(position)?;
                self.job.meter.budget.grow(&mut next, legal.len())?;
                next.extend(legal.into_iter().filter(|legal| legal.name.is(label)).map(|legal| legal.to));
                let own = refused.into_iter().find(|refusal| refusal.name.is(label));
                refusal = refusal.or(own.map(|own| (position.clone(), own)));
            }
        }
        next.sort_by_key(|position| position.cost);
        let mut known = foldhash::HashSet::default();
        next.retain(|position| known.insert(position.state.clone()));
        Ok((next, refusal))
    }

    fn verdict(&self, positions: &[GameState], moves: usize) -> Result<SolutionCheck> {
        let mut goals = positions.iter().filter_map(|at| self.is_goal(at).map(|is| is.then_some(at)).transpose());
        let goal = goals.next().transpose()?;
        let position = goal.unwrap_or(&positions[0]).clone();
        Ok(SolutionCheck { moves, position, is_goal: goal.is_some(), illegal: None, refusal: None })
    }
}
