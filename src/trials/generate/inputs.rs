//! Puzzles that read a header and then queries, in each of the ways that an input may be written. Each also holds its
//! header as a literal, and compares the two.

use super::{BROKEN_LAW, Writer};

impl Writer {
    pub(super) fn header_and_queries(&mut self) {
        let (format, mut input) = if self.chance(50) { self.graph_as_header() } else { self.grid_as_header() };
        for _ in 0..=self.roll(6) {
            let comment = self.pick(&["", "", "% a note\n"]);
            input += &format!("{comment}{} {}\n", self.roll(3), self.roll(3));
        }
        self.lines.insert(0, format!("input skip \"%\" {{ {format} }} then repeat {{ a, b: int }}"));
        self.lines.push(format!("print if (given == written) then \"\" else \"{BROKEN_LAW}\""));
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

    fn grid_as_header(&mut self) -> (String, String) {
        let (height, width) = (3 + self.roll(2), 3 + self.roll(3));
        let rows: Vec<Vec<_>> =
            (0..height).map(|_| (0..width).map(|_| self.pick(&["1", "1", "1", "0"])).collect()).collect();
        let joined = |cells: &str, lines: &str| rows.iter().map(|row| row.join(cells)).collect::<Vec<_>>().join(lines);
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
