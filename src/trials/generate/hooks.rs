//! Puzzles made of hooks, steps, actions and rules, and puzzles whose moves call the searches of an inner puzzle.

use super::Writer;

/// The uses of the standard rules, each with the variable that it brings.
const STANDARD: [(&str, &str); 14] = [
    ("push(\"$\")", "push.boxes"),
    ("push_chain('o')", "push_chain.boxes"),
    ("gravity", ""),
    ("push(\"o\") as stones\nuse falling(stones.boxes)", "stones.boxes"),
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
        let state: String = shown.iter().map(|name| format!("{{{name}}};")).collect();
        self.lines.push(format!("find each \"{state}{{distance}}\" within 8"));
        self.lines.push("find shortest to (2, 3) within 9".into());
    }

    /// Moves that read the results of an inner puzzle's searches.
    pub(super) fn with_inner_puzzle(&mut self) {
        self.hooked_board();
        let rule = self.pick(&["", "use gravity", "use ice(\"~\")", "on step if board[next] == '~' cost toll { }"]);
        let grid = self.pick(&["", "", "grid blank(3, 4)"]);
        let moves = self.pick(&["orthogonal", "king", "slide orthogonal", "right, down"]);
        let measure =
            self.pick(&["shortest from a to b else 9", "count from a where here <= b", "max distance from b else 0"]);
        let domain = self.pick(&["cell", "stops"]);
        self.lines.extend([
            "param toll = 1".into(),
            "let stops = [(0, 0)] + cells(\"ab\")".into(),
            format!("puzzle inner {{ {grid}  {rule}  blocked '#'  moves {moves}  let far(a, b) = find {measure} }}"),
            format!("state at: {domain} = (0, 0)"),
            "state seen: set of stops = []".into(),
            "move go for c in stops if inner.far(at, c) < 9 cost inner.far(at, c) { at = c  seen += c }".into(),
            "find each \"{at};{seen};{distance}\"".into(),
            "find sum distance with toll = 3".into(),
        ]);
    }

    /// Three rows of four tiles, with a floor at the start and two portals or none.
    fn hooked_board(&mut self) {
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
