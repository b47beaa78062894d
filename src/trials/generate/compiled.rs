//! Puzzles aimed at how Native packs and moves values: splices across registers, sets of several words, loops that
//! carry lists, callbacks to the evaluator, and code that one search leaves for the next.

use super::Writer;

impl Writer {
    pub(super) fn compiled_forms(&mut self) {
        match self.roll(7) {
            0 => self.splices(),
            1 => self.packed_records(),
            2 => self.bitboards(),
            3 => self.carried_values(),
            4 => self.callbacks(),
            5 => self.shared_lists(),
            _ => self.repeated_searches(),
        }
    }

    /// Some of these lines, and at least one.
    pub(super) fn some_lines(&mut self, lines: &[&str]) {
        let sure = self.roll(lines.len());
        for (place, line) in lines.iter().enumerate() {
            if place == sure || self.chance(25) {
                self.lines.push(line.replace("move m", &format!("move m{place}")));
            }
        }
    }

    fn size_field(&mut self, [least, most]: [usize; 2]) {
        self.field("n: int", |writer, _| writer.rng.usize(least..=most).to_string());
    }

    /// The widths of the items make a register hold from one of them to all.
    fn splices(&mut self) {
        self.size_field([1, 9]);
        let item = self.pick(&["0..4", "0..5", "-3..2 ** 12", "0..2 ** 21", "0..2 ** 32", "int", "[3, 1, 2, 0, 9]"]);
        let lengths = self.pick(&["..=n + 1", "1..=9", "..=16", "..=n + 3", "n"]);
        self.lines.push(format!("state xs: [{item}; {lengths}] = [i * i % 4 for i in 0..n]"));
        self.some_lines(&[
            "move m for v in 0..3 { xs += v }",
            "move m if len(xs) > 0 { xs = xs[1..] }",
            "move m for i in 0..len(xs) { xs = xs[..i] + xs[i + 1..] }",
            "move m for i in 0..=len(xs) { xs = xs[i..] + xs[..i] }",
            "move m for i in 0..len(xs) - 1 if xs[i..i + 2] == [0, 1] { xs = xs[..i] + [2, 0, 3] + xs[i + 2..] }",
            "move m for i in 0..len(xs), j in i..len(xs) if j - i == 2 { xs = xs[j..] + xs[i..j] + xs[..i] }",
            "move m if len(xs) > 0 { xs[xs[0] % len(xs)] += 1 }",
            "move m if len(xs) > 1 { swap xs[0], xs[len(xs) - 1] }",
            "move m { xs = xs + xs[len(xs) / 2..] }",
            "move m { xs = [x for x in xs if x != 1] }",
            "move m { xs = if sum(xs) % 2 == 0 then reverse(xs) else [1] + xs }",
            "move m { xs = xs[xs[0]..] + [0] }",
        ]);
        self.one_line(&["find each xs within 2", "find max xs within 2", "find sum sum(xs) * len(xs) within 2"]);
        self.one_line(&[
            "find count within 2 where xs < [1, 1]",
            "find shortest to last([0] + xs) == 3 within 2 as path",
        ]);
    }

    fn packed_records(&mut self) {
        self.size_field([1, 4]);
        self.line("grid blank(2, 3)");
        self.line("state unit: { at: cell, hp: 0..=n, marks: [char; ..=2] } = { at: (0, 0), hp: n, marks: \"\" }");
        self.line("state log: [{ hp: 0..9, seen: set of 0..3 }; ..=3] = []");
        self.line("state pairs: set of { a: 0..3, b: bool } = []");
        self.some_lines(&[
            "move m for d in orthogonal { unit.at += d }",
            "move m { unit.hp -= 1  unit.marks += 'a' + unit.hp }",
            "move m { log += { hp: unit.hp, seen: [unit.at.col] } }",
            "move m for i in 0..len(log) { log[i].seen += i  log[i].hp += 2 }",
            "move m if len(log) > 1 { swap log[0], log[1] }",
            "move m if len(log) > 0 { log = log[1..] + [{ hp: 1, seen: [0, 2] }] }",
            "move m { pairs += { a: unit.hp, b: len(log) == 0 } }",
            "move m { var copy = unit  copy.hp = n - copy.hp  unit = copy }",
        ]);
        self.one_line(&[
            "find each \"{unit} {log} {pairs}\" within 3",
            "find max unit within 4",
            "find count within 4",
        ]);
    }

    fn bitboards(&mut self) {
        self.size_field([2, 12]);
        let rows = self.pick(&[1, 3, 8, 11]);
        self.lines.push(format!("grid blank({rows}, n)"));
        self.line("let shapes = [[(0, 0), (0, 1), (1, 0)], [(0, 0), (1, 0), (2, 0)], [(0, 0), (0, 1), (0, 2)]]");
        self.line("let fits = {c: [c + d for d in s] for c in cells(), s in shapes if all(c + d in board for d in s)}");
        self.line("state taken: set of cell = [c for c in cells() if (c.row * 3 + c.col) % 5 == 4]");
        self.line("let free = cells() - taken");
        self.one_line(&[
            "let gap = first(c for c in cells() if c not in taken)",
            "let gap = first(free)",
            "let gap = min(free)",
        ]);
        self.one_line(&["blocked len(taken) == len(cells())", "blocked free == []"]);
        self.some_lines(&[
            "move m for p in fits[gap] if all(c not in taken for c in p) { for c in p { taken += c } }",
            "move m for p in fits[gap] if p & taken == [] { taken = taken | p }",
            "move m for s in shapes if not any(gap + d in taken for d in s) { taken = taken | [gap + d for d in s] }",
            "move m for s in shapes if all(gap + d not in taken for d in s) { for d in s { taken += gap + d } }",
            "move m { taken = taken - flood(gap, king, taken) }",
            "move m { taken = flood([gap, (0, 1)], [right, (2, -1), (0, 99)], free) }",
            "move m { var more = taken  for d in knight { if gap + d in board { more += gap + d } }  taken = more }",
            "move m { taken += first(c for c in free by 0 - c.col * (c.row + 1) % 7) }",
        ]);
        self.one_line(&["find each taken within 2", "find sum len(flood(gap, orthogonal, free)) within 2"]);
    }

    fn carried_values(&mut self) {
        self.size_field([1, 9]);
        self.line("state x: 0..40 = n\nstate ys: [0..5; 3] = [0, 1, 2]");
        let body = self.pick(&[
            "var k = a  var steps = 0  while k > 1 { k = if k % 2 == 0 then k / 2 else 3 * k + 1  steps += 1 }  return steps",
            "var zs = ys  for i in 0..a { zs[i % 3] += zs[(i + 1) % 3] % 4 }  return sum(zs)",
            "var zs = [a]  while len(zs) < a % 23 { zs += last(zs) * 3 % 7 }  return sum(zs)",
            "var c = (a, 0)  while c.row > 0 { if c.col == ys[0] + 2 { return c.row }  c += (-1, 1) }  return 0 - c.col",
            "var met = [a] | ys  for i in 0..a % 5 { met += i * 2 }  return len(met)",
            "for i in 0..3 { if ys[i] == a % 5 { return i } }  return 6 / (a - 17)",
            "var r = real(a)  while r > 1.5 { r = sqrt(r) + 0.25 }  return round(r * 100.0)",
            "return bisect(k for k in 0..50 if k * k >= a + ys[1])",
            "return last([y + i for i in 0..2, y in ys by (y * a + i) % 3])",
        ]);
        self.lines.push(format!("let f(a) {{ {body} }}"));
        self.some_lines(&[
            "move m { x = (x + f(x) + 1) % 40 }",
            "move m for i in 0..3 if f(x + i) % 2 == 0 { ys[i] = (ys[i] + 1) % 5  x += 1 }",
            "move m { while x % 7 != 0 { x += 1  ys[x % 3] = f(x) % 5 }  x += 1 }",
            "move m cost abs(f(ys[0])) { swap ys[0], ys[2]  x /= 2 }",
        ]);
        self.one_line(&["find sum f(x) * distance within 9", "find each \"{x} {ys}\" within 5"]);
    }

    fn callbacks(&mut self) {
        self.size_field([2, 30]);
        self.line("state x: 0..60 = n\nstate marks: set of 0..5 = []");
        self.line("let depth(k) = if k < 2 then 0 else 1 + depth(k * 2 / 3)");
        self.line("let chain(k) = if k < 2 then [{ at: (k, 1), odd: true }] else chain(k / 2) + [{ at: (0, k), odd: k % 2 == 1 }]");
        self.line("let below(k) = if k == 0 then 0 else int(k in marks) + below(k - 1)");
        self.some_lines(&[
            "move m { x += depth(x) }",
            "move m for link in chain(x) if link.odd { x = link.at.col + link.at.row + n }",
            "move m if len(chain(x * 100_000)) % 2 == 0 { marks += x % 5  x += 1 }",
            "move m { marks += below(4)  x += 2 }",
            "move m if \"{x:>3}\"[1] != '1' { x += 7 }",
            "move m { x = sum(ints(\"{x} {marks}\")) / (x - 11) }",
            "move m for k in {i % 2: i + x for i in marks | [0]}[0] { x = k + 3 }",
        ]);
        self.one_line(&["find each x within 6", "find shortest to depth(x) == 8 as path else -1", "find sum depth(x)"]);
    }

    fn shared_lists(&mut self) {
        self.size_field([60, 200]);
        self.line("let colour = [i * i % 7 / 3 + i / 150 for i in 0..n]\nlet same = {colour[i]: i for i in 0..n}");
        self.line("state at: 0..n = 0\nstate lap: 0..2 = 0");
        self.line("move walk for d in [-1, 1] { at += d }");
        self.some_lines(&[
            "move m for i in same[colour[at]] { at = i }",
            "move m for i in same[colour[at]] cost i % 3 + lap { at = i  lap = 1 - lap }",
            "move m for i in same[colour[at]] if i > at + 50 cost at % 4 { at = i }",
            "move m for i in same[lap][..len(same[lap]) - at % 3] { at = i  lap = 1 }",
        ]);
        self.one_line(&[
            "find sum distance * at",
            "find shortest to at == n - 1 as path",
            "find count within at % 3 + 1",
        ]);
    }

    fn repeated_searches(&mut self) {
        self.size_field([3, 300]);
        self.line("param stride = 1\nparam origin = 0");
        self.line("let roads = {i * 2: (i * i + j) % n * 2 for i in 0..n, j in 0..2}");
        self.line("state town: 0..2 * n = origin");
        self.one_line(&[
            "moves roads[town]",
            "moves t for t in roads[town] cost t % 3 + stride",
            "moves town + stride, roads[town]",
        ]);
        self.some_lines(&[
            "print [(find shortest to town == b with town = a else -1) for a in [0, 2], b in [0, 2, 4]]",
            "print [(find count with origin = a within 2) for a in 0..4]",
            "print [(find max town + s with stride = s within 3) for s in [1, 2, 1, 2 ** 40]]",
            "print [(find count where town in ts within 3 else 0) for ts in [[0], [2, 4], [0]]]",
            "print [(find sum manhattan(c, (town, 0)) * int(b) within 2) for c in diagonal, b in [true, false]]",
        ]);
    }
}
