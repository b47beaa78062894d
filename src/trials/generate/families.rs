//! The kinds of puzzle that are made from parts. Each keeps its reachable states to a few hundred, but for large
//! boards.

use super::Writer;
use super::kind::{INT, Kind, Sight};
use super::number::written;
use super::state::Domain;
use crate::vocabulary::Objective;

/// With more possible states than this, a puzzle gets a counter that ends it after a few moves.
const FEW_STATES: f64 = 200.0;

impl Writer {
    /// A walker on its own, with constant steps: what the Walk space takes, and what it only just does not.
    pub(super) fn walk(&mut self) {
        self.has_layers = self.chance(12);
        self.depth = self.depth.min(2);
        self.sizes();
        let area = self.board(|writer| {
            // A word of bits holds 64 cells of a row, or a square of side 8.
            let [short, middling, long] = [1..=4, 6..=18, 62..=67].map(|sizes| writer.rng.usize(sizes));
            let [other, longer] = [writer.rng.usize(3..=10), writer.pick(&[127, 128, 129, 256, 259, 321])];
            match writer.roll(if writer.has_layers { 30 } else { 100 }) {
                0..20 => [short, other],
                20..30 => [other.min(4), short + 1],
                30..70 => writer.pick(&[[middling, other], [other, middling]]),
                70..90 => writer.pick(&[[short + 1, long], [long, short + 1]]),
                90..=98 => writer.pick(&[[short, longer], [other, long], [longer, short], [other, longer]]),
                _ => [middling, long],
            }
        });
        self.space.has_few_paths = area <= 6;
        self.walker();
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            let rule = self.seeing(Sight::Constants, Self::plain_steps);
            self.lines.push(rule);
        }
        self.goal();
        if self.chance(15) {
            self.estimate();
        }
        for _ in 0..self.roll(3) {
            let search = self.seeing(Sight::Constants, Self::board_search);
            self.lines.push(search);
        }
        self.searches();
    }

    /// A plain walk on a board that is wide enough to be shrunk, or tall enough to be scanned in several strips.
    pub(super) fn landscape(&mut self) {
        self.cases.truncate(2);
        self.sizes();
        self.board(|writer| {
            let [short, long] = [writer.rng.usize(2..=5), writer.pick(&[130, 193, 256, 257, 320])];
            if long < 256 { [long, short] } else { [short + 2, long] }
        });
        (self.space.has_walker, self.space.has_places) = (true, true);
        let [floor, wall, start] = [0, 1, 2].map(|place| self.tile_at(place));
        let start = if self.chance(70) { floor } else { start };
        self.line(&format!("start {start}\nblocked {wall}"));
        self.one_line(&["moves orthogonal", "moves orthogonal", "moves right, down", "moves $dirs"]);
        let (objective, weight) = (self.pick(&["sum", "sum", "max", "min"]), self.pick(&[1, 9, 100]));
        let steps = self.one_of(&["orthogonal", "[down]", "[$dir, (2, 0)]"]);
        self.line(&format!(
            "find regions\nfind {objective} sum(if board[c] == $tile then 0 else {weight} for d in {steps}, c in ray(here, d, {wall}))"
        ));
        let search = self.seeing(Sight::Constants, Self::board_search);
        self.lines.push(search);
    }

    /// A maze with few enough paths to walk, most of whose cells lie in corridors.
    pub(super) fn maze(&mut self) {
        self.sizes();
        self.board(|writer| writer.pick(&[[2, 7], [3, 4], [3, 5], [4, 4]]));
        let [wall, start, end] = [1, 2, 3].map(|place| self.tile_at(place));
        let clause = self.one_of(&["", "", " cost 1 + next.col % 3", " if board[next] != $tile or dir == right"]);
        self.line(&format!(
            "start {start}\ngoal {end}\nblocked {wall}\nmoves orthogonal{clause}\nfind longest as path"
        ));
        self.law(Objective::Paths);
        self.law(Objective::Longest);
    }

    /// A search whose clauses read only tiles and the walker's neighbourhood, as the kernels need.
    fn board_search(&mut self) -> String {
        let measure = self.one_of(&[
            "count(board[c] == $tile for d in $dirs, c in ray(here, d, $tiles))",
            "sum(len(ray(here, d, $tiles)) for d in $dirs)",
            "(len(ray(here, $dir, $tiles)) * $divisor - int(tile == $tile))",
            "sum(position($tile_list, board[c]) * 9_000 - 3 for c in ray(here, $dir, $tiles))",
            "count(get(board, here + d, $tile) == $tile for d in $dirs)",
            "(k + -count(here + d in board and board[here + d] != $tile for d in $dirs))",
            "position($tile_list, tile)",
        ]);
        let test =
            self.one_of(&["tile != $tile", "tile in $tile_list", "here != $spot", "here in cells($tiles)", "true"]);
        let search = self.one_of(&[
            "max @ as \"{answer} {here}\"",
            "min @ where ~ as \"{answer} {path}\"",
            "sum @",
            "sum @ where ~ within 9",
            "count where ~",
            "count within (wide - 3)",
            "distances",
            "distances within wide else inf",
            "max distance",
            "shortest from cells($tiles) to here == $spot",
            "shortest to tile == $tile within wide",
            "count within (k - 2)",
            "regions",
            "regions as sizes",
        ]);
        format!("find {}", search.replace('@', &measure).replace('~', &test))
    }

    fn plain_steps(&mut self) -> String {
        let far = self.cell_of(|writer, _| written(writer.pick(&[0, 0, 1, -1, 7, -8, 9, 63, -64, 65, i64::MAX])));
        let steps = match self.roll(12) {
            0..6 => self.directions(),
            6 => self.fill("$dir, $dir, $dirs"),
            7 => self.fill("d for d in $dirs"),
            8 => self.one_of(&["[d * k for d in $dirs]", "reverse($dirs)", "$dirs, ($dir * n)"]),
            9 => self.fill(&format!("$dirs, {far}")),
            11 if !self.has_layers => self.fill("to [(here.row + d.row, d.col + here.col) for d in $dirs]"),
            10 => self.one_of(&["ride $dirs", "slide $dirs", "$dirs label next"]),
            _ => self.fill("$dir, $dir"),
        };
        let wall = self.tile_at(1);
        let condition = match self.roll(16) {
            0 => format!(" if board[next] != {wall}"),
            1 => self.one_of(&[" if (next.row + next.col) % 5 != k", " if board[next] not in $tile_list"]),
            2 => self.scoped(|writer| {
                writer.declare("next", Kind::Cell, Sight::Constants);
                writer.fill(" if ($bool or $bool)")
            }),
            3 => self.one_of(&[" if board[next] >= tile", " if next > here", " if tile != $tile"]),
            4 => self.one_of(&[" if get(board, next, $tile) != $tile", " if next != $spot and board[next] != $tile"]),
            5 => self.fill(" if 6 / position([$tile, $tile], board[next]) != 6"),
            _ => String::new(),
        };
        format!("moves {steps}{condition}")
    }

    /// Variables of any domains, and rules with blocks.
    pub(super) fn rules(&mut self, has_walker: bool) {
        self.has_layers = self.chance(8);
        self.space.has_costs = self.chance(35);
        self.sizes();
        let mut states = 1.0;
        if has_walker || self.chance(20) {
            let area = self.board(|writer| [writer.rng.usize(1..=4), writer.rng.usize(2..=4)]);
            states = if has_walker { area as f64 } else { 1.0 };
        }
        self.constants();
        if has_walker {
            self.walker();
        }
        for _ in 0..self.rng.usize(usize::from(!has_walker)..=3) {
            let (domain, starts) = (self.domain(), self.pick(&[1, 1, 1, 1, 2]));
            self.variable(&domain, starts);
            states *= domain.size;
        }
        let last_step = if states > FEW_STATES { self.counter() } else { String::new() };
        self.space.has_few_paths = states <= 6.0 || states > FEW_STATES;
        for _ in 0..self.roll(3) {
            self.definition();
        }
        if self.chance(20) && !self.space.firsts.is_empty() {
            self.filter();
        }
        for place in 0..self.rng.usize(1..=3) {
            if has_walker && (place == 0 || self.chance(40)) {
                self.walker_rule(&last_step);
            } else {
                self.named_rule(&last_step);
            }
        }
        self.outputs();
    }

    /// Declares a count of the moves made, and gives the step that raises it.
    fn counter(&mut self) -> String {
        let most = self.rng.u32(2..=3);
        self.lines.push(format!("state made: 0..={most} = 0"));
        self.declare("made", Kind::range(0, most.into()), Sight::State);
        self.space.firsts.push(("made".into(), "1".into()));
        "made += 1\n".into()
    }

    /// Whatever else it reads, it reads a variable, and so is no terrain. `regions` could not take it.
    fn filter(&mut self) {
        let (name, first) = self.space.firsts[0].clone();
        self.line(&format!("blocked ({name} != {first} and $bool and $bool)"));
    }

    /// One variable, whose next values the `moves` lines give.
    pub(super) fn one_variable(&mut self) {
        self.space.has_costs = self.chance(35);
        self.sizes();
        self.constants();
        let least = if self.chance(20) { self.extreme().min(i64::MAX - 300) } else { self.pick(&[0, 0, 1, -5]) };
        let domain = match self.roll(4) {
            0 => std::iter::repeat_with(|| self.domain()).find(|domain| domain.size <= FEW_STATES),
            _ => None,
        };
        self.space.has_places = domain.is_none();
        let domain = domain.unwrap_or_else(|| Domain::range(least, least + self.pick(&[5, 7, 15, 16, 63, 64, 300])));
        self.space.has_few_paths = domain.size <= 8.0;
        let starts = self.pick(&[1, 1, 1, 3]);
        let name = self.variable(&domain, starts);
        self.names.iter_mut().for_each(|name| name.is_assignable = false);
        if self.chance(20) {
            self.filter();
        }
        if self.space.has_places && self.chance(50) {
            self.lines.push(format!("find shortest to {name} == {} + wide", written(least)));
        }
        for _ in 0..self.rng.usize(1..=3) {
            let rule = self.scoped(|writer| {
                let loops = writer.maybe_loops(25);
                let values = writer.several([1, 2], ", ", |writer| match &domain.kind {
                    Kind::Int(_) if writer.chance(60) => writer
                        .one_of(&["@ + 1", "@ - 1", "2 * @", "@ + $int", "[@ - 3, @ + n]", "@ / 2", "@ + 1"])
                        .replace('@', &name),
                    Kind::Set(_) => name.clone(),
                    kind => writer.successor(Some(&name), kind),
                });
                writer.next(domain.kind.clone());
                format!("moves {values}{loops}{}{}", writer.clauses(), writer.block([0, 1], ""))
            });
            self.lines.push(rule);
        }
        self.outputs();
    }

    /// One expression, evaluated at the ends of the ranges of the variables that it reads.
    pub(super) fn arithmetic(&mut self) {
        self.extremes = self.pick(&[3, 10, 30]);
        self.sizes();
        self.constants();
        for _ in 0..2 {
            let (one, other) = (self.extreme(), self.extreme());
            let ends = match self.roll(5) {
                0 => [one, other],
                1 => [one, one.saturating_add(self.rng.i64(-8..=8))],
                2 => [0, one],
                _ => [self.rng.i64(-9..=1), self.pick(&[-1, 0, 1, 7, 8, 63, 64, 100])],
            };
            // No range holds every int.
            let (least, greatest) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            self.variable(&Domain::range(least.max(greatest.saturating_sub(i64::MAX)), greatest), 5);
        }
        if self.chance(30) {
            self.definition();
        }
        let result = match (self.roll(3), self.extreme()) {
            (0, end) => Domain::range(end.clamp(-i64::MAX, 0), end.max(0)),
            _ => Domain { text: "int".into(), kind: INT, ..Domain::range(0, 0) },
        };
        let value = self.one_of(&["$int", "($int + $int)", "($int * $int)", "($int - $int)", "int($bool)"]);
        let (result, condition) = (self.variable(&result, 1), self.one_of(&["", "", " and $bool"]));
        self.lines.push("state done: bool = false".into());
        self.lines.push(format!("move work if not done{condition} {{\n{result} = {value}\ndone = true\n}}"));
        self.space.firsts.push(("done".into(), "false".into()));
        self.list_states();
        self.one_line(&["find max $int", "find count where $bool", "find shortest to done and $bool as path"]);
    }

    fn outputs(&mut self) {
        if self.chance(70) {
            self.list_states();
        }
        self.goal();
        if self.chance(25) {
            self.estimate();
        }
        self.searches();
    }

    fn goal(&mut self) {
        self.space.has_goal = self.chance(80);
        if self.space.has_goal {
            let goal = self.destination();
            self.lines.push(format!("goal {goal}"));
        }
    }

    fn estimate(&mut self) {
        self.space.may_overestimate = self.chance(40);
        let far = if self.space.may_overestimate { "$small" } else { "-$small" };
        self.line(&format!("estimate {far}"));
    }
}
