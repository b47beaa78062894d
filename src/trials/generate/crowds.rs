//! Puzzles with many of something, since some code runs only then: many cases, which share compiled code, and many
//! states or paths, which fill batches and tables and are shared among threads.

use super::Writer;
use super::kind::{Kind, Sight};
use super::number::written;
use crate::vocabulary::Objective;

impl Writer {
    /// Ints that only the conditions on their moves keep between `low` and `high`, in cases of very different sizes.
    pub(super) fn number_line(&mut self) {
        let count = self.pick(&[1, 3, 8, 20]);
        self.cases = vec![String::new(); count];
        self.sizes();
        let (has_fixed_ends, mut ends) = (self.chance(40), self.ends());
        if has_fixed_ends {
            self.lines.push(format!("let low = {}\nlet high = {}", written(ends[0]), written(ends[1])));
        }
        let fields = if has_fixed_ends { "source, target: int" } else { "source, target, low, high: int" };
        self.field(fields, |writer, _| {
            if !has_fixed_ends && writer.chance(40) {
                ends = writer.ends();
            }
            let beyond = if writer.chance(10) { 40 } else { 0 };
            let [source, target] = [beyond, 1].map(|more| writer.rng.i64(ends[0] - more..=ends[1] + more));
            let numbers = [source, target, ends[0], ends[1]].map(|number| number.to_string());
            numbers[..if has_fixed_ends { 2 } else { 4 }].join(" ")
        });
        self.field("far: int", |writer, _| if writer.chance(20) { writer.extreme() } else { 5 }.to_string());
        self.one_line(&[
            "state x: int = source",
            "state x: int = source",
            "state x: low - 40..=high + 40 = source",
            "state x: low..=high = min(max(source, low), high)",
        ]);
        let has_two = self.chance(30);
        if has_two {
            self.one_line(&["state y: int = 0", "state y: int = each [-1, n]"]);
            self.one_line(&[
                "move turn { y = (y + x % 2 + 1) % 3 }",
                "move turn if y < 2 { y += 1 }",
                "move turn { y = if y > -2 then y - 1 else k }",
            ]);
        }
        for _ in 0..self.rng.usize(1..=3) {
            let rule = self.bounded_move(has_two);
            self.lines.push(rule);
        }
        self.one_line(&["goal x == target", "goal x == target", "goal x > target and x % 4 == 0"]);
        self.line("find shortest");
        self.one_line(&["", "find each x", "find shortest as path", "find max x - low", "find shortest with x = high"]);
    }

    fn ends(&mut self) -> [i64; 2] {
        let middle = if self.chance(30) { self.extreme().clamp(i64::MIN + 99, i64::MAX - 99) } else { 0 };
        [middle - self.pick(&[0, 0, 1, 8, 9, 17]), middle + self.pick(&[3, 7, 8, 15, 16, 31, 32])]
    }

    fn bounded_move(&mut self, needs_name: bool) -> String {
        let (value, condition) = self.pick(&[
            ("x + 1", "x < high"),
            ("x + 1", "x <= high"),
            ("x + 2", "x <= high"),
            ("x - 1", "x >= low"),
            ("x + 1 + far % 3", "x < high"),
            ("x - 2", "x > low and x != far"),
            ("x + n", "not x >= high"),
            ("x + k", "x < target"),
            ("x - 1", "x > low"),
            ("x - 3", "low <= x - 3"),
            ("x - n", "not (x <= low or x > high)"),
            ("x + (x - low)", "low <= x < target"),
            ("min(x + 5, high)", "true"),
            ("max(x - 2, low)", "x != target"),
            ("low + (x - low) * 3 % wide", "true"),
            ("(if x < high then x + 1 else low)", "true"),
        ]);
        let name = self.fresh("m");
        match self.roll(if needs_name { 3 } else { 8 }) {
            0 => format!("move {name} if {condition} {{ x = {value} }}"),
            1 => format!("move {name} {{ if {condition} {{ x = {value} }} }}"),
            2 => format!(
                "move {name} if {condition} {{ x = {value} - 50; if x % 2 == 0 {{ x += 1; x -= 1 }}; x += 50 }}"
            ),
            3 => format!("moves {value} if low <= next <= high"),
            _ => format!("moves {value} if {condition}"),
        }
    }

    /// Dials that turn one at a time, so that many orders of the same moves meet. The estimates are all admissible.
    pub(super) fn dials(&mut self) {
        self.cases.truncate(2);
        let (count, top) = self.pick(&[(3, 9), (4, 5), (5, 3), (6, 2), (10, 1)]);
        self.field(&format!("wanted: [int; {count}]"), |writer, _| {
            let mut wanted = vec![0; count];
            for _ in 0..writer.rng.usize(5..=9) {
                let dial = &mut wanted[writer.roll(count)];
                *dial = top.min(*dial + 1);
            }
            wanted.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")
        });
        // The width of a dial decides how the states met are stored.
        let most = self.pick(&[top, top, 15, 63, 1000, 1 << 20, 1 << 40]);
        self.lines.push(format!("state xs: [0..={most}; {count}] = [0; {count}]"));
        self.declare("xs", Kind::List(Box::new(Kind::range(0, top)), Some(count)), Sight::State);
        self.lines.push("let n = 3\nlet wide = 8\nparam k = 1".into());
        let cost = self.one_of(&["", "", "", " cost 1 + i % 2", " cost 1 + 40 * (xs[i] % 3)", " cost 63 + i % 3"]);
        self.lines.push(format!("move raise for i in 0..{count} if xs[i] < {top}{cost} {{ xs[i] += 1 }}"));
        let goes_back = self.chance(50);
        if goes_back {
            self.lines.push(format!("move lower for i in 0..{count}{cost} {{ xs[i] -= 1 }}"));
        }
        self.one_line(&["", "", "blocked xs[0] == 1 and xs[1] != 0", "blocked sum(xs) == 4 and xs[2] % 2 == 0"]);
        self.line("goal xs == wanted");
        let gaps = format!("abs(xs[i] - wanted[i]) for i in 0..{count}");
        let estimate = self.one_of(&["sum(@)", "sum(@) - 2", "sum(@) * 2 / 3", "max(@)"]);
        self.lines.push(format!("estimate {}", estimate.replace('@', &gaps)));
        self.one_line(&["find shortest using idastar as path", "find shortest as path", "find shortest paths"]);
        self.one_line(&[
            "find sum distance * (1 + xs[0])",
            "find max distance as \"{answer} {xs} {path}\"",
            "find count where on_shortest",
            "find count where xs[0] == 0 and xs[2] == 1 and xs[0] == 1",
            "find sum $int % 7 where $bool",
            "find any as path",
            if goes_back { "find paths within 6" } else { "find paths" },
            if goes_back { "find longest within 5" } else { "find longest as path" },
        ]);
    }

    /// A wide tree, whose paths meet only if the code of a path forgets its first moves.
    pub(super) fn tree(&mut self) {
        self.cases.truncate(2);
        self.sizes();
        let (branches, height) = self.pick(&[(2, 12), (3, 8), (6, 5), (12, 4), (40, 3)]);
        self.lines.push(format!("state code: int = 1\nstate height: 0..={height} = 0"));
        let kept = self.one_of(&["", "", " % 1009", " % 64"]);
        let barred = self.pick(&[5, 7, 11]).min(branches + 7);
        let spread = if branches > 6 { format!(" and (code + c) % {} < 6", branches / 2 + 2) } else { String::new() };
        self.lines.push(format!(
            "move grow for c in 0..{branches} if (code + c * n) % {barred} != k{spread} {{\n\
             code = (code * {branches} + c){kept}\nheight += 1\n}}"
        ));
        self.lines.push(format!("goal height == {height} and code % wide == 2 or code == 777"));
        self.one_line(&["find paths", "find paths modulo 97", "find shortest using idastar as path"]);
        self.law(Objective::Paths);
    }

    /// A tree that is narrow for so long that all its width falls to one subtree, where a state is met at several
    /// depths and not the least first.
    pub(super) fn corridor(&mut self) {
        self.cases.truncate(2);
        let size = self.pick(&[5003, 10007, 20011]);
        self.field("target: int", |writer, _| writer.roll(size).to_string());
        self.lines.push(format!("state wait: 0..=50 = 50\nstate code: 0..{size} = 1"));
        self.line("move idle if wait > 0 { wait -= 1 }");
        self.lines.push(format!("move mix for c in 1..=3 if wait == 0 {{ code = (code * (c + 1) + c * c) % {size} }}"));
        self.one_line(&["", "", "", "move spin if wait == 3 cost 0 { code = code % 5 + 1 }"]);
        self.line("goal wait == 0 and code == target\nestimate wait\nfind shortest using idastar as path");
    }

    /// A list long enough to be stored by its rank, which some moves turn into no permutation.
    pub(super) fn shuffles(&mut self) {
        self.cases.truncate(1);
        let len = self.pick(&[7, 8, 9, 9, 10]);
        self.lines.push(format!("let n = {len}\nstate xs: [0..n; n] = 0..n"));
        // A small variable is packed below the list, and a larger one above.
        let most = self.pick(&[0, 1, 3, 20, 200]);
        self.lines.push(format!("state turns: 0..={most} = 0"));
        self.one_line(&[
            "move turn { xs = xs[1..n] + [xs[0]]; turns = int(turns == 0) }",
            "move turn { xs = xs[1..n] + [xs[0]] }",
        ]);
        self.line("move flip for i in [2, 3, n] { xs = reverse(xs[0..i]) + xs[i..n] }");
        self.one_line(&["", "move copy { xs[0] = xs[1] }", "move drop { xs[n - 1] = xs[n - 1] / 2 }"]);
        self.one_line(&["find count within 6", "find sum xs[0] + turns within 6"]);
    }

    /// A set that gains a member a move, so that one loop over a mask makes all the moves, for many states at once.
    pub(super) fn subsets(&mut self) {
        self.cases.truncate(2);
        self.field("n: int", |writer, _| writer.rng.u32(8..=11).to_string());
        self.one_line(&["state s: set of 0..n = []", "state s: set of -2..40 = each [[], [1]]"]);
        let more =
            self.one_of(&["", "", " and c + 1 not in s", " and n - c not in s", " and c > len(s)", " cost c % 3"]);
        self.lines.push(format!("move add for c in 0..n if c not in s{more} {{ s += c }}\ngoal len(s) == 4"));
        self.one_line(&["find paths", "find shortest using idastar as path", "find sum distance + len(s) within 4"]);
    }

    /// Many pieces with many moves each, which have long tests in common and must keep off one another's places.
    pub(super) fn pieces(&mut self) {
        self.cases.truncate(2);
        let (count, ways, places) = (self.pick(&[7, 9, 12]), self.pick(&[2, 5, 6]), self.pick(&[2, 8, 13, 16, 40, 64]));
        self.field(&format!("firsts: [int; {count}]"), |writer, _| {
            (0..count).map(|_| writer.roll(places).to_string()).collect::<Vec<_>>().join(" ")
        });
        self.lines.push(format!("let n = {count}\nlet wide = {places}\nstate at: [0..wide; n] = firsts"));
        self.one_line(&["", "state turn: 0..3 = 1", "state turn: 0..1 << 29 = 77"]);
        let is_free = self.one_of(&[
            "all(at[j] != at[i] for j in 0..i)",
            "all(at[j] != i for j in 0..n)",
            "all(at[j] != at[i] + 1 for j in 0..n if j % 3 != 1)",
            "not any(at[j] == at[i] / 2 for j in i + 1..n)",
            "true",
        ]);
        let lands = self.one_of(&[
            "all(at[j] != place for j in 0..n)",
            "all(at[j] != place for j in 0..n if (i + j) % 2 == 0)",
            "all(at[j] != place - 1 and at[j] != d for j in 0..i)",
            "12 / (place + 1 - at[0] * at[1]) != 2",
        ]);
        let place = self.one_of(&["(at[i] + d + 1) % wide", "at[i] + d - 1", "(at[0] + at[i] * d) % wide"]);
        self.lines.push(format!(
            "move step for i in 0..n, d in 0..{ways} if {is_free} and (i + d + at[1]) % 3 != 0 {{\n\
             let place = {place}\nrequire {lands}\nat[i] = place\n}}"
        ));
        self.one_line(&["find count within 2", "find sum sum(at) * distance within 2", "find each at within 1"]);
    }

    /// Ints that nothing is proved of, and that outgrow one range after another.
    pub(super) fn growth(&mut self) {
        self.field("first: int", |writer, _| if writer.chance(20) { writer.extreme() } else { 1 }.to_string());
        self.lines.push("state x: int = first".into());
        self.one_line(&[
            "state y: int = 0",
            "state y: int = each [-1, 3]",
            "state y: 0..40 = 0",
            "state y: 0..1 << 19 = 2",
        ]);
        for _ in 0..self.rng.usize(2..=3) {
            let (name, factor) = (self.fresh("m"), self.pick(&[2, 2, 8, 32, 1000, 1 << 20]));
            let change = self.one_of(&[
                "x = x * @",
                "x = x * @ - 1",
                "x = -x * @",
                "x = x ^ @ << y % 8",
                "x = x | @ * 32",
                "x -= @; y += 1",
                "y += x % 3 + 1; x += y * @",
                "swap x, y",
            ]);
            self.lines.push(format!("move {name} {{ {} }}", change.replace('@', &factor.to_string())));
        }
        self.one_line(&["find each x + y within 5", "find count within 6", "find max x within 4 as path"]);
        self.one_line(&["", "find shortest within 5 to x % 7 == 5 and y > 0", "find sum y within 3 with x = -9"]);
    }

    /// A list that is filled an item at a time, each new item being compared with all the earlier.
    pub(super) fn rows(&mut self) {
        self.cases.truncate(3);
        self.field("n: int", |writer, _| writer.pick(&[5, 6, 7, 16, 40, 62]).to_string());
        self.line("let last_row = if n < 8 then 4 else 2\nstate row: 0..=8 = 0");
        self.one_line(&[
            "state at: [0..n; 8] = [n - 1; 8]",
            "state at: [-70..200; 8] = [-60, 64, 128, 0, -3, 63, 2, 3]",
        ]);
        let tests = self.several([1, 3], " and ", |writer| {
            writer.one_of(&[
                "at[r] != c",
                "abs(at[r] - c) != row - r",
                "abs(c - at[r]) != r - 2",
                "c + row != at[r] + r",
                "r - c != at[r] - 9",
                "(at[r] == c + 1 or c != r or at[0] < c)",
            ])
        });
        let earlier = self.one_of(&["0..row", "0..8"]);
        self.lines
            .push(format!("move put for c in 0..n if all({tests} for r in {earlier}) {{ at[row] = c; row += 1 }}"));
        self.line("goal row == last_row");
        self.one_line(&["find paths", "find sum sum(at) within last_row"]);
    }
}
