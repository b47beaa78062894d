//! Random hooks, steps, actions and rules on small boards. Each part is made twice over: as its text, and as a function
//! on the model of `walker`. Every state that can be reached must be the same in both, and so must its cost.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;

use super::rules::{OWN_RULES, Shown, USES, first_state, printed, require};
use super::walker::{
    Block, COLS, Cell, Head, Moment, Move, ORTHOGONAL, Rules, STILL, State, Turn, cells, is_inside, plus,
};
use crate::call::Call;

const PUZZLES: u64 = 120;
const BOARDS: usize = 6;
const LIMIT: i64 = 6;

const COMMON: &str = "
input counted { origin: cell, land: grid(3, 4) }
start origin
blocked '#'
state n: 0..4 = 0
action bump(by, barred) { n = (n + by) % 4  require n != barred  n = (n + by) % 4 }
";

/// An expression, and its value.
type Written<T> = (&'static str, fn(&Turn) -> T);
/// Steps of a block, and what they do.
type Change = (&'static str, fn(&mut Turn) -> Option<()>);

const TESTS: &[Written<bool>] = &[
    ("true", |_| true),
    ("n < 2", |t| t.state.n < 2),
    ("n % 2 == 0", |t| t.state.n % 2 == 0),
    ("tile == '~'", |t| t.tile() == '~'),
    ("tile != '.'", |t| t.tile() != '.'),
    ("here.col < 3", |t| t.state.here.1 < 3),
    ("is_open(here + down)", |t| t.is_open(plus(t.state.here, (1, 0)))),
];
const COSTS: &[Written<i64>] = &[("1", |_| 1), ("n", |t| t.state.n), ("here.row", |t| t.state.here.0)];
const OFFSETS: &[Written<Cell>] = &[
    ("down", |_| (1, 0)),
    ("right", |_| (0, 1)),
    ("(-1, 1)", |_| (-1, 1)),
    ("orthogonal[n]", |t| ORTHOGONAL[t.state.n as usize]),
    ("(0, n - 1)", |t| (0, t.state.n - 1)),
];
/// What only `settle` and `after move` can slide or step by.
const TURNS: &[Written<Cell>] = &[("dir", |t| t.dir), ("turn_right(dir)", |t| (t.dir.1, -t.dir.0))];

const ANYWHERE: &[Change] = &[
    ("n += 1", |t| assign(t, t.state.n + 1)),
    ("n = (n + 1) % 4", |t| assign(t, (t.state.n + 1) % 4)),
    ("n = here.col", |t| assign(t, t.state.here.1)),
    ("n /= 2", |t| assign(t, t.state.n / 2)),
    ("n *= 2", |t| assign(t, t.state.n * 2)),
    ("var k = n + here.row  while k > 2 { k -= 2 }  n = k", |t| {
        let k = t.state.n + t.state.here.0;
        assign(t, if k > 2 { 2 - k % 2 } else { k })
    }),
    ("bump(n, 3)", |t| assign(t, t.state.n * 3 % 4)),
    ("bump(1, 3)", |t| require(t.state.n != 2).and_then(|()| assign(t, (t.state.n + 2) % 4))),
];
const IN_ON_STEP: &[Change] = &[
    ("require board[next] != 'A'", |t| require(t.at(t.next) != 'A')),
    ("require dir != up", |t| require(t.dir != (-1, 0))),
    ("n = abs(next.col - here.col)", |t| assign(t, (t.next.1 - t.state.here.1).abs())),
];
const IN_MOVES: &[Change] = &[("next += down", |t| {
    t.next.0 += 1;
    require(is_inside(t.next))
})];
const WITH_STEPS: &[Change] = &[
    ("step to (1, n)", |t| t.enter((1, t.state.n), STILL)),
    ("here += right", |t| {
        t.state.here.1 += 1;
        require(is_inside(t.state.here))
    }),
];

fn assign(turn: &mut Turn, n: i64) -> Option<()> {
    turn.state.n = n;
    require(n < 4)
}

/// What a block may do besides `ANYWHERE`.
#[derive(Clone, Copy)]
struct Site {
    changes: &'static [Change],
    /// Empty where the walker may take no step.
    offsets: [&'static [Written<Cell>]; 2],
}

/// One puzzle in the making.
struct Maker {
    rng: Rng,
    text: String,
    rules: Rules,
    shown: Vec<Shown>,
}

impl Maker {
    fn puzzle(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let rules = Rules { wraps: rng.u8(..4) == 0, hooks: Vec::new(), moves: Vec::new(), filter: |_| false };
        let text = format!("{COMMON}{OWN_RULES}grid land {}\n", if rules.wraps { "wrap" } else { "" });
        let shown: Vec<Shown> = vec![("here", |s| printed([&s.here])), ("n", |s| s.n.to_string())];
        let mut maker = Self { rng, text, rules, shown };
        let mut uses = USES.to_vec();
        maker.rng.shuffle(&mut uses);
        for used in uses.into_iter().take(maker.rng.usize(1..=4)) {
            if maker.rng.bool() {
                maker.hook();
            } else {
                maker.text += &format!("use {}\n", used.text);
                maker.rules.hooks.push((used.moment, Rc::new(used.hook)));
                maker.shown.extend(used.shown);
            }
        }
        (0..maker.rng.usize(1..=2)).for_each(|_| maker.movement());
        if maker.rng.u8(..4) == 0 {
            maker.text += "blocked n == 1 and here.row == 1\n";
            maker.rules.filter = |t| t.state.n == 1 && t.state.here.0 == 1;
        }
        let state: String = maker.shown.iter().map(|(name, _)| format!("{{{name}}};")).collect();
        maker.text += &format!("find each \"{state}{{distance}}\" within {LIMIT} as join(answer, '|')\n");
        maker
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn hook(&mut self) {
        let (words, moment) = self.pick(&[
            ("on step", Moment::OnStep),
            ("on step", Moment::OnStep),
            ("settle", Moment::Settle),
            ("after move", Moment::AfterMove),
        ]);
        let (passes, condition) = (self.pick(&[COSTS[0], COSTS[0], COSTS[1]]), self.pick(TESTS));
        let cost = (moment == Moment::OnStep && self.rng.bool()).then(|| self.pick(COSTS));
        let (text, block) = self.block(match moment {
            Moment::OnStep => Site { changes: IN_ON_STEP, offsets: [&[], &[]] },
            _ => Site { changes: WITH_STEPS, offsets: [OFFSETS, TURNS] },
        });
        let clause =
            |word: &str, text: &str, usual| if text == usual { String::new() } else { format!("{word}{text}") };
        let clauses = [clause("for _ in 0..", passes.0, "1"), clause("if ", condition.0, "true")].join(" ");
        self.text += &format!("{words} {clauses} {} {text}\n", clause("cost ", cost.map_or("", |cost| cost.0), ""));
        let hook = move |turn: &mut Turn| {
            for _ in 0..passes.1(turn) {
                if condition.1(turn) {
                    turn.cost += cost.map_or(0, |cost| cost.1(turn));
                    block(turn)?;
                }
            }
            Some(())
        };
        self.rules.hooks.push((moment, Rc::new(hook)));
    }

    fn movement(&mut self) {
        let plain = |changes| Site { changes, offsets: [&[], &[]] };
        let heads = [
            ("moves orthogonal", Head::Step, plain(IN_MOVES)),
            ("moves orthogonal", Head::Step, plain(IN_MOVES)),
            ("moves ride orthogonal", Head::Ride, plain(&[])),
            ("moves slide orthogonal", Head::Slide, plain(&[])),
            ("moves to cells('b')", Head::To, plain(IN_MOVES)),
            ("move go", Head::Named, Site { changes: WITH_STEPS, offsets: [OFFSETS, &[]] }),
        ];
        // The first line is one that gets about the board.
        let (words, head, site) =
            if self.rules.moves.is_empty() { self.pick(&heads[..4]) } else { self.pick(&heads[2..]) };
        let (condition, cost) = (if self.rng.u8(..4) == 0 { self.pick(TESTS) } else { TESTS[0] }, self.pick(COSTS));
        let has_block = head == Head::Named || self.rng.u8(..3) == 0;
        let (text, block) =
            if has_block { self.block(site) } else { (String::new(), Rc::new(|_: &mut Turn| Some(())) as Block) };
        let cost_clause = if cost.0 == "1" { String::new() } else { format!("cost {}", cost.0) };
        self.text += &format!("{words} if {} {cost_clause} {text}\n", condition.0);
        self.rules.moves.push(Move { head, condition: condition.1, cost: cost.1, block });
    }

    fn block(&mut self, site: Site) -> (String, Block) {
        let (texts, steps): (Vec<_>, Vec<_>) = (0..self.rng.usize(1..=2)).map(|_| self.step(site)).unzip();
        (format!("{{ {} }}", texts.join("; ")), Rc::new(move |turn| steps.iter().try_for_each(|step| step(turn))))
    }

    fn step(&mut self, site: Site) -> (String, Block) {
        let (offsets, (test, holds)) = (site.offsets.concat(), self.pick(TESTS));
        let choice = self.rng.usize(if offsets.is_empty() { 4 } else { 0 }..8);
        if choice < 4 {
            let (text, offset) = self.pick(&offsets);
            return match choice {
                0 => (
                    format!("if {test} {{ step {text} }}"),
                    Rc::new(move |t| if holds(t) { t.step(offset(t)) } else { Some(()) }),
                ),
                1 => (format!("slide {text}"), Rc::new(move |t| t.slide(offset, |_| true))),
                _ => (format!("slide {text} while {test}"), Rc::new(move |t| t.slide(offset, holds))),
            };
        }
        let changes = if choice < 6 && !site.changes.is_empty() { site.changes } else { ANYWHERE };
        let (text, change) = self.pick(changes);
        (format!("if {test} {{ {text} }}"), Rc::new(move |t| if holds(t) { change(t) } else { Some(()) }))
    }

    /// The text of a case, and each state that the puzzle must print for it.
    fn case(&mut self) -> (String, BTreeSet<String>) {
        let tiles: Vec<_> = ".........##~~~$$oabbAB^>v<".chars().collect();
        let mut board: Vec<_> = cells().map(|_| self.pick(&tiles)).collect();
        if self.rng.bool() {
            board[..2].fill('1');
        }
        self.rng.shuffle(&mut board);
        let here = self.pick(&cells().collect::<Vec<_>>());
        let state = first_state(&Turn::new(&self.rules, &board, State { here, ..State::default() }));
        let reached = Turn::new(&self.rules, &board, state).distances(LIMIT).into_iter().map(|(state, distance)| {
            self.shown.iter().map(|(_, value)| value(&state) + ";").collect::<String>() + &distance.to_string()
        });
        let rows: String = board.chunks(COLS as usize).map(|row| String::from_iter(row) + "\n").collect();
        (format!("{} {}\n{rows}", here.0, here.1), reached.collect())
    }
}

#[test]
fn hooks_and_rules_do_what_the_manual_says() {
    let mut states = 0;
    for seed in 0..PUZZLES {
        let mut maker = Maker::puzzle(seed);
        let (cases, expected): (Vec<_>, Vec<_>) = (0..BOARDS).map(|_| maker.case()).unzip();
        // The random puzzles of the library set the engines against each other.
        let flags = if seed % 4 == 0 { "" } else { "--engine reference" };
        let output = Call::run(&maker.text).args(flags).stdin(format!("{BOARDS}\n{}", cases.concat())).output();
        assert_eq!((output.status, output.stdout.lines().count()), (0, BOARDS), "{}\n{}", maker.text, output.stderr);
        for ((case, expected), line) in cases.iter().zip(expected).zip(output.stdout.lines()) {
            let found: BTreeSet<_> = line.split_terminator('|').map(String::from).collect();
            assert_eq!(found, expected, "seed {seed} {flags}:{}with\n{case}", maker.text);
            states += found.len();
        }
    }
    assert!(states > 5 * BOARDS * PUZZLES as usize, "only {states} states were compared");
}
