//! What a move of a walker does under hooks, written from the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub type Cell = (i64, i64);

pub const ROWS: i64 = 3;
pub const COLS: i64 = 4;
pub const STILL: Cell = (0, 0);
pub const ORTHOGONAL: [Cell; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

pub fn plus(a: Cell, b: Cell) -> Cell {
    (a.0 + b.0, a.1 + b.1)
}

pub fn cells() -> impl Iterator<Item = Cell> {
    (0..ROWS * COLS).map(|place| (place / COLS, place % COLS))
}

pub fn is_inside(cell: Cell) -> bool {
    (0..ROWS).contains(&cell.0) && (0..COLS).contains(&cell.1)
}

/// The variables of every rule. Those of a rule that is not used keep their first values.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub here: Cell,
    pub n: i64,
    pub counters: [i64; 2],
    pub burnt: i64,
    pub boxes: [BTreeSet<Cell>; 2],
    pub held: BTreeSet<char>,
    pub left_over: BTreeSet<Cell>,
    pub holes: BTreeSet<Cell>,
}

/// Steps of a block. `None` cancels.
pub type Block = Rc<dyn Fn(&mut Turn) -> Option<()>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    OnStep,
    Settle,
    AfterMove,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Named,
    Step,
    Ride,
    Slide,
    /// To each `b`.
    To,
}

pub struct Move {
    pub head: Head,
    pub condition: fn(&Turn) -> bool,
    pub cost: fn(&Turn) -> i64,
    pub block: Block,
}

pub struct Rules {
    pub wraps: bool,
    pub hooks: Vec<(Moment, Block)>,
    pub moves: Vec<Move>,
    /// The `blocked` line that is no terrain.
    pub filter: fn(&Turn) -> bool,
}

/// A move in the making.
#[derive(Clone)]
pub struct Turn<'a> {
    rules: &'a Rules,
    /// In reading order.
    board: &'a [char],
    pub state: State,
    pub next: Cell,
    pub dir: Cell,
    pub cost: i64,
}

impl<'a> Turn<'a> {
    pub fn new(rules: &'a Rules, board: &'a [char], state: State) -> Self {
        Self { rules, board, next: state.here, state, dir: STILL, cost: 0 }
    }

    pub fn at(&self, cell: Cell) -> char {
        self.board[(cell.0 * COLS + cell.1) as usize]
    }

    pub fn tile(&self) -> char {
        self.at(self.state.here)
    }

    pub fn holding(&self, tile: char) -> BTreeSet<Cell> {
        cells().filter(|&cell| self.at(cell) == tile).collect()
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        is_inside(cell) && self.at(cell) != '#'
    }

    fn beside(&self, offset: Cell) -> Cell {
        let (row, col) = plus(self.state.here, offset);
        if self.rules.wraps { (row.rem_euclid(ROWS), col.rem_euclid(COLS)) } else { (row, col) }
    }

    fn run_hooks(&mut self, moment: Moment) -> Option<()> {
        self.rules.hooks.iter().filter(|(its, _)| *its == moment).try_for_each(|(_, block)| block(self))
    }

    /// A step that is refused changes nothing.
    pub fn enter(&mut self, next: Cell, dir: Cell) -> Option<()> {
        let mut tried = Self { next, dir, ..self.clone() };
        self.is_open(next).then(|| tried.run_hooks(Moment::OnStep))??;
        tried.state.here = next;
        *self = tried;
        Some(())
    }

    pub fn step(&mut self, offset: Cell) -> Option<()> {
        self.enter(self.beside(offset), offset)
    }

    pub fn slide(&mut self, offset: fn(&Turn) -> Cell, goes_on: fn(&Turn) -> bool) -> Option<()> {
        let mut met = BTreeSet::new();
        while goes_on(self) && offset(self) != STILL && self.step(offset(self)).is_some() {
            met.insert((self.state.clone(), self.dir)).then_some(())?;
        }
        Some(())
    }

    fn settle(&mut self) -> Option<()> {
        let mut met = BTreeSet::new();
        loop {
            let before = (self.state.clone(), self.dir);
            self.run_hooks(Moment::Settle)?;
            if (&self.state, self.dir) == (&before.0, before.1) {
                return Some(());
            }
            met.insert(before).then_some(())?;
        }
    }

    fn is_blocked(&self) -> bool {
        self.tile() == '#' || (self.rules.filter)(self)
    }

    /// The ways in which a move may begin. Each has its `next`, and all but a ride or a slide have yet to step there.
    fn beginnings(&self, head: Head) -> Vec<Self> {
        let aimed = |next, dir| Some(Self { next, dir, ..self.clone() }).filter(|_| self.is_open(next));
        match head {
            Head::Named => vec![self.clone()],
            Head::Step => ORTHOGONAL.iter().filter_map(|&dir| aimed(self.beside(dir), dir)).collect(),
            Head::To => self.holding('b').into_iter().filter_map(|next| aimed(next, STILL)).collect(),
            Head::Ride => ORTHOGONAL.iter().flat_map(|&dir| self.stops(dir)).collect(),
            Head::Slide => ORTHOGONAL.iter().filter_map(|&dir| self.stops(dir).pop()).collect(),
        }
    }

    fn stops(&self, dir: Cell) -> Vec<Self> {
        let (mut rider, mut stops) = (self.clone(), Vec::new());
        while rider.beside(dir) != self.state.here && rider.step(dir).is_some() {
            stops.push(Self { state: State { here: self.state.here, ..rider.state.clone() }, ..rider.clone() });
        }
        stops
    }

    /// The state in which a move ends, and its cost.
    fn finish(&self, rule: &Move, mut turn: Self) -> Option<(State, i64)> {
        (rule.condition)(self).then(|| (rule.block)(&mut turn))??;
        match rule.head {
            Head::Named => {}
            Head::Step | Head::To => turn.enter(turn.next, turn.dir)?,
            Head::Ride | Head::Slide => turn.state.here = turn.next,
        }
        turn.settle()?;
        if self.rules.hooks.iter().any(|(moment, _)| *moment == Moment::AfterMove) {
            turn.run_hooks(Moment::AfterMove)?;
            turn.settle()?;
        }
        (!turn.is_blocked()).then(|| (turn.state, turn.cost + (rule.cost)(self)))
    }

    /// The least cost of each state that can be reached from this start for at most `limit`.
    pub fn distances(mut self, limit: i64) -> BTreeMap<State, i64> {
        let mut least = BTreeMap::new();
        let is_start = self.settle().is_some() && !self.is_blocked();
        let mut waiting = BTreeSet::from_iter(is_start.then_some((0, self.state)));
        while let Some((distance, state)) = waiting.pop_first() {
            if distance > limit || least.contains_key(&state) {
                continue;
            }
            least.insert(state.clone(), distance);
            let old = Self::new(self.rules, self.board, state);
            for rule in &self.rules.moves {
                let ends = old.beginnings(rule.head).into_iter().filter_map(|turn| old.finish(rule, turn));
                waiting.extend(ends.map(|(state, cost)| (distance + cost, state)));
            }
        }
        least
    }
}
