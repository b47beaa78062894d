//! Puzzles that read a header and then queries, in each of the ways that an input may be written. Each also holds its
//! header as a literal, and compares the two.

use super::{NEXT_FILE, Writer};

impl Writer {
    pub(super) fn header_and_queries(&mut self) {
        let (format, mut input) = match self.roll(6) {
            0 => self.graph_as_header(),
            1 => self.numbers_as_header(),
            2 => self.lists_as_header(),
            _ => self.grid_as_header(),
        };
        for _ in 0..=self.roll(6) {
            let before = self.pick(&["", "", "", "% a note\n", NEXT_FILE]);
            input += &format!("{before}{} {}\n", self.roll(3), self.roll(3));
        }
        self.lines.insert(0, format!("input skip \"%\" {{ {format} }} then repeat {{ a, b: int }}"));
        self.demand_equal("given", "written");
        // What depends only on the header is kept from case to case, and these must not be.
        self.line("let doubled = 2 * a\nlet later = case + 1");
        self.demand_equal("[doubled, later] + [b]", "[a + a, 1 + case, b]");
        self.cases = vec![input];
    }

    /// The format of the header, and its text.
    fn graph_as_header(&mut self) -> (String, String) {
        let arcs: Vec<_> = (0..=self.roll(9)).map(|_| [self.roll(4), self.roll(4), self.roll(9)]).collect();
        let each = |text: fn([usize; 3]) -> String, between: &str| {
            arcs.iter().copied().map(text).collect::<Vec<_>>().join(between)
        };
        let records = each(|[a, b, w]| format!("{{ from: {a}, to: {b}, w: {w} }}"), ", ");
        let (format, text) = match self.roll(3) {
            0 => (
                "m: int, given: [{ \"a\", from, to, w: int }; m]",
                format!("{}\n{}", arcs.len(), each(|[a, b, w]| format!("a {a} {b} {w}"), "\n% c\n")),
            ),
            1 => ("given: [{ from, to, w: int }]", format!("[{}]", each(|arc| format!("{arc:?}"), ",\n"))),
            _ => (
                "given: [{ from: int, \"->\", to, w: int } until blank]",
                each(|[a, b, w]| format!("{a}->{b}, \"{w}\""), "\n") + "\n",
            ),
        };
        self.lines.extend([
            format!("let written = [{records}]"),
            "let leaving = {e.from: e for e in given}".into(),
            "state at: 0..4 = a".into(),
            "moves e.to for e in leaving[at] cost e.w".into(),
            "find shortest to (at == b)".into(),
            "print [len(leaving[a]), sum(e.w for e in given)]".into(),
        ]);
        (format.into(), text + "\n")
    }

    /// Rows of the same length, of small ints.
    fn int_rows(&mut self) -> Vec<Vec<i64>> {
        let (height, width) = (3 + self.roll(2), 3 + self.roll(3));
        (0..height).map(|_| (0..width).map(|_| self.rng.i64(-12..=12)).collect()).collect()
    }

    fn numbers_as_header(&mut self) -> (String, String) {
        let rows = self.int_rows();
        let quoted: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|n| format!("\"{n}\"")).collect()).collect();
        let text = match self.roll(5) {
            0 => format!("{rows:?}"),
            1 => format!("{rows:?}").replace(' ', "\n  "),
            2 => joined(&quoted, ",", "\n"),
            3 => joined(&rows, ";", "\n"),
            _ => joined(&rows, ", ", "\n"),
        };
        let size = if self.chance(50) { format!("({}, {})", rows.len(), rows[0].len()) } else { String::new() };
        self.lines.push(format!("let written = {rows:?}\nlet given = rows(heights)"));
        self.line("moves right, down cost abs(board[next])\nfind shortest from (0, a) to (2, b)");
        (format!("heights: grid{size} of int"), text + "\n\n")
    }

    fn lists_as_header(&mut self) -> (String, String) {
        let mut rows = self.int_rows();
        rows.iter_mut().for_each(|row| row.truncate(1 + self.roll(4)));
        let reals: Vec<_> = rows.concat().iter().map(|&n| n as f64 / 8.0).collect();
        let words: Vec<_> = rows.iter().map(|row| "ab".repeat(row.len())).collect();
        let (format, text, written) = match self.roll(4) {
            0 => ("[[int]]".into(), format!("{rows:?}"), format!("{rows:?}")),
            1 => ("[[int] until blank]".into(), joined(&rows, " ", "\n") + "\n", format!("{rows:?}")),
            2 => ("[word]".into(), format!("{words:?}"), format!("{words:?}")),
            _ => {
                let spelt = reals.iter().map(|x| if self.rng.bool() { format!("{x:e} ") } else { format!("{x} ") });
                (format!("[real; {}]", reals.len()), spelt.collect(), format!("{reals:?}"))
            }
        };
        self.lines.push(format!("let written = {written}\nprint given[(a + b) % len(given)]"));
        (format!("given: {format}"), text + "\n")
    }

    fn grid_as_header(&mut self) -> (String, String) {
        let (height, width) = (3 + self.roll(2), 3 + self.roll(3));
        let rows: Vec<Vec<_>> =
            (0..height).map(|_| (0..width).map(|_| self.pick(&["1", "1", "1", "0"])).collect()).collect();
        let joined = |cells, lines| joined(&rows, cells, lines);
        let (options, text) = match self.roll(5) {
            0 => ("", format!("{rows:?}")),
            1 => ("", format!("[[{}]]", joined(",", "],\n["))),
            2 => (" else '1'", joined(";", "\n").replace('1', "\"\"")),
            3 => (" of \"01\"", joined(",", ",\n") + ","),
            _ => (" ragged of \"01\"", joined("", "\n")),
        };
        let (size, title) = match self.chance(50) {
            true => (format!("({height}, {width})"), ""),
            false => (String::new(), if options.contains("of") { "A title\n" } else { "" }),
        };
        self.lines.extend([
            format!("let written = [\"{}\"]", joined("", "\", \"")),
            "let given = rows(maze)".into(),
            "blocked (tile == '0' and here.row > 0)".into(),
            "moves orthogonal".into(),
            "let far = find distances from (0, 0) else -1".into(),
            "find shortest from (0, a) to (2, b)".into(),
            "print far[(a, b)]".into(),
        ]);
        (format!("maze: grid{size}{options}"), format!("{title}{text}\n\n"))
    }
}

fn joined<T: ToString>(rows: &[Vec<T>], between_cells: &str, between_rows: &str) -> String {
    let line = |row: &Vec<T>| row.iter().map(T::to_string).collect::<Vec<_>>().join(between_cells);
    rows.iter().map(line).collect::<Vec<_>>().join(between_rows)
}
