//! Puzzles of the shapes that the compiler works hardest on, each in many wordings: permutations with an estimate, and
//! pieces that are placed one after another.

use super::Writer;
use super::kind::{Kind, Sight};

impl Writer {
    pub(super) fn permutation(&mut self) {
        if self.chance(50) {
            self.sliding_tiles()
        } else {
            self.pancakes()
        }
        self.one_line(&["find shortest as path", "find shortest using idastar as path", "find shortest"]);
        self.one_line(&[
            "find count within 4",
            "find sum distance within 12",
            "find max distance within 5 as \"{answer} {xs}\"",
            "find shortest paths",
        ]);
    }

    /// The gap starts at home and takes a short random walk, so the tiles can be put back.
    fn sliding_tiles(&mut self) {
        let sizes: Vec<[usize; 2]> =
            self.cases.clone().iter().map(|_| self.pick(&[[2, 2], [2, 3], [3, 3], [4, 4], [3, 6]])).collect();
        self.field("height, width: int, mixed: grid(height, width) of int", |writer, case| {
            let [rows, cols] = sizes[case];
            let (mut tiles, mut gap): (Vec<_>, usize) = ((0..rows * cols).collect(), 0);
            for _ in 0..writer.roll(9) {
                let steps = (0..tiles.len())
                    .filter(|to| (to / cols).abs_diff(gap / cols) + (to % cols).abs_diff(gap % cols) == 1);
                let to = writer.pick(&steps.collect::<Vec<_>>());
                tiles.swap(std::mem::replace(&mut gap, to), to);
            }
            format!("{rows} {cols} {}", joined(&tiles))
        });
        self.one_line(&["state xs: grid of 0..height * width = mixed", "state xs: grid of 0..32 = mixed"]);
        self.line("start 0\nlet home(t) = (t / width, t % width)");
        self.one_line(&[
            "moves orthogonal { swap xs[here], xs[next] }",
            "moves orthogonal { xs[here] = xs[next]; xs[next] = 0 }",
            "moves orthogonal cost 1 + xs[next] % 2 { swap xs[next], xs[here] }",
            "move push for d in orthogonal if here + d in board { swap xs[here], xs[here + d]; here += d }",
        ]);
        self.one_line(&[
            "goal all(home(xs[c]) == c for c in cells())",
            "goal xs == chunks(0..height * width, width)",
            "goal not any(xs[c] != c.row * width + c.col for c in cells())",
        ]);
        self.one_line(&[
            "estimate sum(manhattan(c, home(xs[c])) for c in cells() if xs[c] != 0)",
            "estimate count(home(xs[c]) != c and c != here for c in cells())",
            "estimate sum(if xs[c] == 0 then 0 else abs(xs[c] / width - c.row) for c in cells())",
            "estimate max(manhattan(c, home(xs[c])) for c in cells())",
        ]);
    }

    /// At times two items are equal, so that what looks like a permutation is none.
    fn pancakes(&mut self) {
        let has_repeats = self.chance(25);
        self.field("n: int, mixed: [int; n]", |writer, _| {
            let mut items: Vec<_> = (0..writer.rng.usize(2..=4)).collect();
            items[0] = usize::from(has_repeats);
            writer.rng.shuffle(&mut items);
            format!("{} {}", items.len(), joined(&items))
        });
        self.one_line(&[
            "state xs: [0..n; n] = mixed",
            "state xs: [0..2 ** 14; n] = mixed",
            "state xs: [int; n] = mixed",
        ]);
        let moves = [
            "moves reverse(xs[0..i]) + xs[i..n] for i in 2..=n",
            "move flip for i in 2..=n { for j in 0..i / 2 { swap xs[j], xs[i - 1 - j] } }",
            "move flip for i in 1..n { xs = [if j <= i then xs[i - j] else xs[j] for j in 0..n] }",
        ];
        self.one_line(&moves);
        self.one_line(&["goal xs == sort(mixed)", "goal all(xs[i] <= xs[i + 1] for i in 0..n - 1)"]);
        self.one_line(&[
            "estimate count(abs(xs[i] - xs[i + 1]) > 1 for i in 0..n - 1)",
            "estimate int(xs[n - 1] != max(mixed))",
            "",
        ]);
    }

    /// Queens and their kin: a row at a time, each choice barred by the earlier ones.
    pub(super) fn placing(&mut self) {
        self.sizes();
        self.line("state row: 0..=n = 0");
        self.declare("row", Kind::range(0, 5), Sight::State);
        let condition = self.scoped(|writer| {
            writer.declare("c", Kind::range(0, 4), Sight::State);
            writer.one_of(&["", "", " and ($bool or $bool)", " and c != k * row"])
        });
        let (state, free, step) = self.pick(&[
            (
                "state at: [0..n; n] = [0; n]",
                "all(at[r] != c and abs(at[r] - c) != row - r for r in 0..row)",
                "at[row] = c",
            ),
            (
                "state at: [-1..n; n] = [-1; n]",
                "c not in at and (row == 0 or abs(at[row - 1] - c) > k - 1)",
                "at[row] = c",
            ),
            (
                "state at: set of 0..n = []\nstate rising: set of 0..2 * n = []\nstate falling: set of -n..n = []",
                "c not in at and row + c not in rising and row - c not in falling",
                "at += c; rising += row + c; falling += row - c",
            ),
            (
                "state at: 0..1 << n = 0\nstate rising: 0..1 << n = 0\nstate falling: int = 0",
                "(at | rising | falling) >> c & 1 == 0",
                "at = at | 1 << c; rising = (rising | 1 << c) >> 1; falling = (falling | 1 << c) << 1",
            ),
            ("state at: [bool; n] = [false; n]", "not at[c]", "at[c] = true"),
            (
                "state at: set of -wide..=wide = [wide, -1]",
                "c * k - row + wide - 2 not in at and 1 - c - wide not in at and c + row not in at",
                "at += c + row; at -= c; at += -wide + c / 2",
            ),
            ("state at: 0..3 = 0", "c != at", "at = c % 3"),
        ]);
        self.line(state);
        self.lines.push(format!("move put for c in 0..n if row < n and {free}{condition} {{ {step}; row += 1 }}"));
        self.line("goal row == n\nfind paths");
        self.one_line(&[
            "find any as path",
            "find count",
            "find paths as routes",
            "find longest",
            "find shortest paths",
        ]);
    }
}

fn joined(items: &[usize]) -> String {
    items.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
}
