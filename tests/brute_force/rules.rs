//! Uses of rules, each with what the manual says that it does.

use super::joined;
use super::walker::Moment::{self, AfterMove, OnStep, Settle};
use super::walker::{Cell, ORTHOGONAL, STILL, State, Turn, plus};

/// The rules that `USES` needs besides the standard ones. Their names collide on purpose with those of the file, and
/// those of the file with a built-in and a standard rule.
pub const OWN_RULES: &str = "
let tiles = \"#\"
let beyond = 2
let position(xs, x) = 0
rule counter(tiles, by = 1) {
  state n: 0..4 = 0
  on step if board[next] in tiles { n = (n + by + beyond) % 4 }
}
rule nested(tiles) {
  let beyond = 3
  use counter(by = beyond, tiles = tiles) as inner
}
rule falling(variable, amount) {
  after move { variable = (variable + amount) % 4  variable = (variable + amount) % 4 }
}
";

/// A variable as the puzzle writes it, and its value as that is printed.
pub type Shown = (&'static str, fn(&State) -> String);

#[derive(Clone, Copy)]
pub struct Use {
    pub text: &'static str,
    pub shown: Option<Shown>,
    pub moment: Moment,
    pub hook: fn(&mut Turn) -> Option<()>,
}

const fn rule(text: &'static str, moment: Moment, hook: fn(&mut Turn) -> Option<()>) -> Use {
    Use { text, shown: None, moment, hook }
}

impl Use {
    const fn showing(self, name: &'static str, value: fn(&State) -> String) -> Self {
        Self { shown: Some((name, value)), ..self }
    }
}

pub const USES: &[Use] = &[
    rule("push(\"$\")", OnStep, |t| push(t, 0)).showing("push.boxes", |s| printed(&s.boxes[0])),
    rule("push('o') as stones", OnStep, |t| push(t, 1)).showing("stones.boxes", |s| printed(&s.boxes[1])),
    rule("gravity", Settle, |t| t.slide(|_| (1, 0), |_| true)),
    rule("ice(\"~\")", Settle, |t| t.slide(|t| t.dir, |t| t.tile() == '~')),
    rule("conveyor", Settle, |t| t.slide(|t| arrow(t.tile()).unwrap_or(STILL), |_| true)),
    rule("portals(\"1\")", AfterMove, |t| {
        let other = t.holding('1').into_iter().find(|&end| t.tile() == '1' && end != t.state.here);
        other.map_or(Some(()), |end| t.enter(end, STILL))
    }),
    rule("keys(\"ab\", \"AB\")", OnStep, |t| {
        let entered = t.at(t.next);
        t.state.held.extend("ab".contains(entered).then_some(entered));
        require(!"AB".contains(entered) || t.state.held.contains(&entered.to_ascii_lowercase()))
    })
    .showing("keys.held", |s| s.held.iter().collect()),
    rule("collect('b')", OnStep, |t| {
        t.state.left_over.remove(&t.next);
        Some(())
    })
    .showing("collect.left_over", |s| printed(&s.left_over)),
    rule("one_way", OnStep, |t| {
        let may_leave = arrow(t.tile()).is_none_or(|way| t.dir == way || t.dir == STILL);
        require(may_leave && arrow(t.at(t.next)).is_none_or(|way| plus(way, t.dir) != STILL))
    }),
    rule("crumble(\"~\")", OnStep, |t| {
        let leaves = t.next != t.state.here;
        t.state.holes.extend((leaves && t.tile() == '~').then_some(t.state.here));
        require(!leaves || !t.state.holes.contains(&t.next))
    })
    .showing("crumble.holes", |s| printed(&s.holes)),
    rule("fuel(3, 'a')", AfterMove, |t| {
        require(t.state.burnt < 3)?;
        t.state.burnt = if t.tile() == 'a' { 0 } else { t.state.burnt + 1 };
        Some(())
    })
    .showing("fuel.tank", |s| (3 - s.burnt).to_string()),
    rule("counter(\"~a\")", OnStep, |t| count(t, 0, "~a", 1 + 2)).showing("counter.n", |s| s.counters[0].to_string()),
    rule("nested(\".\")", OnStep, |t| count(t, 1, ".", 3 + 2)).showing("nested.inner.n", |s| s.counters[1].to_string()),
    rule("falling(n, n + here.col)", AfterMove, |t| {
        (0..2).for_each(|_| t.state.n = (2 * t.state.n + t.state.here.1) % 4);
        Some(())
    }),
];

/// The first values of all the variables, for a walker that starts where this one stands.
pub fn first_state(start: &Turn) -> State {
    let mut state = start.state.clone();
    state.boxes = ['$', 'o'].map(|tile| start.holding(tile));
    state.held.extend(Some(start.tile()).filter(|tile| "ab".contains(*tile)));
    state.left_over = start.holding('b');
    state.left_over.remove(&state.here);
    state
}

pub fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

pub fn printed<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    joined(cells.into_iter().map(|(row, col)| format!("({row},{col})")))
}

fn arrow(tile: char) -> Option<Cell> {
    "^>v<".find(tile).map(|place| ORTHOGONAL[place])
}

fn push(turn: &mut Turn, kind: usize) -> Option<()> {
    let beyond = plus(turn.next, turn.dir);
    let is_open = turn.is_open(beyond);
    let boxes = &mut turn.state.boxes[kind];
    require(!boxes.contains(&turn.next) || is_open && boxes.insert(beyond) && boxes.remove(&turn.next))
}

fn count(turn: &mut Turn, counter: usize, tiles: &str, by: i64) -> Option<()> {
    if tiles.contains(turn.at(turn.next)) {
        turn.state.counters[counter] = (turn.state.counters[counter] + by) % 4;
    }
    Some(())
}
