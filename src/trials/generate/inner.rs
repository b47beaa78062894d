//! Files that hold several puzzles.

use super::Writer;

impl Writer {
    /// Moves that read the results of an inner puzzle's searches.
    pub(super) fn measured_maze(&mut self) {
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

    /// Two puzzles with variables of the same names, and outputs of their own. The searches of the second are also
    /// called under two values of a param, which what is remembered of them must keep apart.
    pub(super) fn two_parts(&mut self) {
        self.field("n: int", |writer, _| writer.rng.u32(5..=30).to_string());
        self.line("param stride = 2\nstate x: 0..n = 0\nmoves x + 1, 2 * x");
        self.line("puzzle second {\nstate x: 0..n = 0\nlet steps(a) = find shortest to x == a else -1");
        self.one_line(&["moves x + stride", "moves x + stride, x - 1", "moves (x + stride) % n cost 1 + x % 2"]);
        self.line("let total = sum(steps(a) for a in 0..n)\nlet direct(s) = find sum distance + 1 with stride = s");
        self.some_lines(&["find max x * distance as path", "print steps(n - 1)", "find count within 3"]);
        self.line("}\nfind max second.steps(x) as \"{answer} {x}\"");
        for stride in [2, 3] {
            let measured = format!("find sum second.steps(x) + 1 with stride = {stride}");
            self.demand_equal(&measured, &format!("second.direct({stride})"));
        }
        self.line("print second.total");
    }
}
