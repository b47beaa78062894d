//! Puzzles made of hooks, steps, actions and rules.

use super::Writer;

/// The uses of the standard rules, each with the variable that it brings.
const STANDARD: &[(&str, &str)] = &[
    ("push(\"$\")", "push.boxes"),
    ("push_chain('o')", "push_chain.boxes"),
    ("gravity", ""),
    ("push(\"o\") as stones\nuse falling(stones.boxes)", "stones.boxes"),
    ("one_way(\"aAbB\") as arrows\nuse push(\"$o\", obeys = arrows.allows) as crates", "crates.boxes"),
    ("ice(\"~a\")", ""),
    ("conveyor", ""),
    ("portals(\"1\")", ""),
    ("keys(\"ab\", \"AB\")", "keys.held"),
    ("collect(\"b~\")", "collect.left_over"),
    ("one_way", ""),
    ("crumble(\"~\")", "crumble.holes"),
    ("fuel(4, \"a\")", "fuel.tank"),
    ("switches(\"b\", \"A\")", "switches.pressed"),
    ("thin_walls(cells('a'), cells(\"b~\"))", ""),
];

const TESTS: [&str; 9] = [
    "(n < 2)",
    "(n % 2 == 0)",
    "flag",
    "(not flag)",
    "(tile == '~')",
    "(tile in \"ab.\")",
    "(here.col < 3)",
    "(is_open(here + down))",
    "(here in marks)",
];
const CHANGES: [&str; 12] = [
    "n += 1",
    "n = (n + 1) % 4",
    "n /= 2",
    "n *= 2",
    "n %= 3",
    "flag = (not flag)",
    "marks -= here",
    "if tile == 'a' { marks += here }",
    "var k = n  while k > 1 { k -= 2 }  n = k",
    "var c = here  while is_open(c + right) { c += right }  flag = (c.col > 2)",
    "bump(n)",
    "bump(1)",
];
const DRAWINGS: [&str; 4] = [
    "draw '*' at marks",
    "draw '0' + i at (i, n) for i in 0..3 if (i != n)",
    "draw ' ' at (tile == 'a' and flag)",
    "draw \"{n} {here}\"",
];
const OFFSETS: [&str; 7] =
    ["down", "right", "left", "(-1, 1)", "orthogonal[n]", "(if flag then up else right)", "(0, n - 1)"];

/// Where a block stands, which tells what it may do.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Moves,
    OnStep,
    Move,
    AfterLanding,
}

impl Writer {
    /// A walker on a small board, under standard rules and hooks of its own.
    pub(super) fn hooked(&mut self) {
        self.hooked_board();
        let mut shown = vec!["here", "n", "flag", "marks"];
        let fixed = [
            "start (0, 0)",
            "blocked '#'",
            "state n: 0..4 = 0",
            "state flag: bool = false",
            "state marks: set of cells('a') = []",
            "action bump(by) { require (by < 3)  n = (n + by) % 4 }",
        ];
        self.lines.extend(fixed.map(String::from));
        let mut rules = STANDARD.to_vec();
        self.rng.shuffle(&mut rules);
        for (rule, variable) in rules.into_iter().take(self.roll(4)) {
            self.lines.push(format!("use {rule}"));
            shown.extend(Some(variable).filter(|variable| !variable.is_empty()));
        }
        for _ in 0..self.roll(4) {
            let hook = self.hook();
            let name = self.fresh("own");
            let line = match self.chance(30) {
                true => format!("rule {name}(n, flag) {{ {hook} }}\nuse {name}(n, flag)"),
                false => hook,
            };
            self.lines.push(line);
        }
        for _ in 0..=self.roll(2) {
            let line = self.hooked_move();
            self.lines.push(line);
        }
        if self.chance(50) {
            let drawing = self.pick(&DRAWINGS);
            self.lines.push(drawing.into());
        }
        let state: String = shown.iter().map(|name| format!("{{{name}}};")).collect();
        self.lines.push(format!("find each \"{state}{{distance}}\" within 8"));
        self.lines.push("find shortest to (2, 3) within 9 as path".into());
    }

    /// A rule with every kind of statement, used twice, whose names are also used from outside.
    pub(super) fn own_rules(&mut self) {
        self.hooked_board();
        self.line("start (0, 0)\nblocked '#'\nlet n = 5\nlet double(x) = 2 * x\nmoves right, down");
        self.line("rule toll(tiles, limit = 2, weigh = once) {\nstate paid: 0..=limit = 0\nlet n = 1\nlet once(x) = x");
        self.line("let owes(least) = paid > least\naction pay(by) { paid = min(paid + weigh(by), limit) }");
        self.some_lines(&[
            "on step if board[next] in tiles cost paid { pay(n) }",
            "after move if tile in tiles { pay(limit) }",
        ]);
        self.some_lines(&[
            "blocked (paid == limit and tile == 'b')",
            "move m if paid > 0 { paid -= n }",
            "moves (-1, -n) if owes(0) { paid /= 2 }",
            "use collect(tiles)\nsettle if len(collect.left_over) == 0 { paid = 0 }",
            "draw 'x' at (0, paid) if owes(0)",
        ]);
        self.line("}\nuse toll(\"~.\") as road");
        self.one_line(&["use toll(\"~a\", weigh = double, limit = 3) as ferry", "use toll(\".\", n - 4) as ferry"]);
        self.some_lines(&[
            "move m if road.owes(0) { road.paid = 0  ferry.pay(1) }",
            "use \"rule drift(d = left) {{ after move {{ slide d }} }}\"\nuse drift",
        ]);
        self.line("find each \"{here};{road.paid};{ferry.paid};{distance}\" within 7");
        self.line("find shortest to (ferry.paid > 0) with road.paid = 1 as path");
    }

    /// Hooks in a puzzle that has no walker.
    pub(super) fn settling_numbers(&mut self) {
        self.field("first: int", |writer, _| writer.roll(30).to_string());
        self.line("state x: 0..40 = first\nstate heap: [0..5; 3] = [0, 2, 1]");
        self.line("action spill(i) { heap[i] -= 2  heap[(i + 1) % 3] += 1 }");
        self.line("move pile for i in 0..3 { heap[i] += 1  x += i }");
        self.some_lines(&[
            "settle if (x % 4 == 0 and x > 0) { x /= 2 }",
            "settle for i in 0..3 if (heap[i] > 2) { spill(i) }",
            "settle if (x > 30) { x = 66 - x }",
            "settle if (heap[0] > heap[1]) { swap heap[0], heap[1] }",
            "after move { x *= 3  x %= 37 }",
            "after move for i in 0..heap[2] { require (x != i + 5) }",
        ]);
        self.line("find each \"{x};{heap};{distance}\" within 5");
    }

    /// Three rows of four tiles, with a floor at the start and two portals or none.
    pub(super) fn hooked_board(&mut self) {
        self.field("land: grid(3, 4)", |writer, _| {
            let tiles: Vec<_> = "........##~~~$oabAB^>v<".chars().collect();
            let mut board: Vec<_> = (0..11).map(|_| writer.pick(&tiles)).collect();
            if writer.chance(50) {
                board[..2].fill('1');
            }
            writer.rng.shuffle(&mut board);
            board.insert(0, '.');
            board.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("\n")
        });
        if self.chance(20) {
            self.lines.push("grid land wrap".into());
        }
    }

    fn hook(&mut self) -> String {
        let condition = if self.chance(70) { format!(" if {}", self.pick(&TESTS)) } else { String::new() };
        let each = if self.chance(15) { " for _ in 0..n" } else { "" };
        match self.roll(4) {
            0 => format!("settle{each}{condition} {}", self.hooked_block(Site::AfterLanding)),
            1 => format!("after move{each}{condition} {}", self.hooked_block(Site::AfterLanding)),
            _ => {
                let cost = self.pick(&["", "", " cost n", " cost abs(dir.row)"]);
                format!("on step{each}{condition}{cost} {}", self.hooked_block(Site::OnStep))
            }
        }
    }

    fn hooked_move(&mut self) -> String {
        let clause = self.pick(&["", "", " if (n < 3)", " cost n"]);
        if self.chance(30) {
            return format!("move {}{clause} {}", self.fresh("go"), self.hooked_block(Site::Move));
        }
        let head =
            self.pick(&["orthogonal", "orthogonal", "left, right", "ride orthogonal", "slide king", "to cells('b')"]);
        let block = if self.chance(40) { self.hooked_block(Site::Moves) } else { String::new() };
        format!("moves {head}{clause} {block}")
    }

    fn hooked_block(&mut self, site: Site) -> String {
        format!("{{ {} }}", self.several([1, 2], "; ", |writer| writer.hooked_step(site)))
    }

    fn hooked_step(&mut self, site: Site) -> String {
        let test = self.pick(&TESTS);
        let offset = if site == Site::AfterLanding && self.chance(30) { "dir" } else { self.pick(&OFFSETS) };
        match (site, self.roll(10)) {
            (Site::Move | Site::AfterLanding, 0..2) => format!("slide {offset}"),
            (Site::Move | Site::AfterLanding, 2) => format!("slide {offset} while {test}"),
            (Site::Move | Site::AfterLanding, 3) => format!("if {test} {{ step {offset} }}"),
            (Site::Move | Site::AfterLanding, 4) => self.pick(&["step to (1, n)", "here += right"]).into(),
            (Site::Moves, 0..5) => format!("if {test} {{ next += {offset} }}"),
            (Site::OnStep, 0..3) => self.pick(&["require (board[next] != 'A')", "require (dir != up)"]).into(),
            (_, 5) => format!("require {test}"),
            _ => self.pick(&CHANGES).into(),
        }
    }
}
