//! Puzzles for `ways`, `remaining`, negative and real costs, `bound`, `same by` and `prefer`, and for moves from a list
//! that many states share. Each claim that they make is true, unless a deliberate mistake is drawn.

use super::Writer;

impl Writer {
    pub(super) fn weighted_graph(&mut self) {
        let size = self.rng.usize(2..=9);
        self.field("arcs: [[int; 4]; 14]", |writer, _| {
            let mut arc =
                |_| format!("{} {} {} {}", writer.roll(size), writer.roll(size), writer.roll(6), writer.roll(4));
            (0..14).map(&mut arc).collect::<Vec<_>>().join(" ")
        });
        self.lines
            .push(format!("let leaving = {{a[0]: a for a in arcs}}\nstate at: 0..{size} = 0\ngoal at == {}", size - 1));
        let (clauses, searches): (_, &[_]) = match self.roll(4) {
            0 => (
                "cost (a[2] + 1) ways a[3]",
                &["paths", "paths within 7 modulo 5", "shortest paths as [answer, len(routes)]"],
            ),
            1 => (
                "cost (a[2] - 2)",
                &["shortest using bellman", "distances using bellman", "longest within 3", "longest bound 40"],
            ),
            2 => {
                let cost = self.pick(&[
                    "cost (sqrt(a[2] + 1))",
                    "cost ((a[2] + 1) * 0.00001)",
                    "cost ((a[2] + 1) * 1048576.0)",
                ]);
                self.one_line(&["", "estimate (if at == 0 then 0.0 else -0.5)"]);
                (
                    cost,
                    &[
                        "shortest",
                        "shortest paths",
                        "each distance within 4.5",
                        "distances",
                        "max remaining where remaining < inf",
                    ],
                )
            }
            _ => (
                "cost a[2]",
                &["each at + 10 * min(remaining, 99)", "count where remaining == inf within 3", "regions as groups"],
            ),
        };
        self.lines.push(format!("moves a[1] for a in leaving[at] {clauses}"));
        self.lines.extend(searches.iter().map(|search| format!("find {search}")));
    }

    /// Gathering stock in a limited time, where more is never worse.
    pub(super) fn economy(&mut self) {
        self.field("days: 1..=5", |writer, _| writer.rng.u32(1..=5).to_string());
        self.field("gain: [int; 2]", |writer, _| format!("{} {}", writer.roll(4), writer.roll(4)));
        let stock = self.pick(&["0..=40", "int"]);
        let cost = self.pick(&["", "cost (i + 1)"]);
        let rules = format!(
            "state day: 0..=days = 0\nstate stock: [{stock}; 2] = [0, 0]\nstate tools: set of 0..2 = []\n\
             state wear: int = 0\nmove idle {{ day += 1 }}\n\
             move dig for i in 0..2 {{ day += 1  stock[i] += gain[i] + int(i in tools)  wear += i }}\n\
             move buy for i in 0..2 if stock[1 - i] >= 1 {cost} {{ day += 1  stock[1 - i] -= 1  tools += i }}"
        );
        let claims = [
            "prefer more stock, tools less wear",
            "prefer more tools",
            "prefer less wear\nsame by [day, wear] + stock + [t for t in tools]",
            "",
        ];
        let claim =
            if self.makes_mistake() { self.pick(&["prefer less stock", "same by day"]) } else { self.pick(&claims) };
        self.space.may_overestimate = claim.contains("less stock") || claim == "same by day";
        self.lines.push(format!("{rules}\n{claim}"));
        let searches = [
            ("max (stock[0] + stock[1] - wear)", "(stock[0] + stock[1] + 4 * (days - day))"),
            ("min (wear - 2 * stock[1])", "(wear - 2 * stock[1] - 8 * (days - day))"),
            ("shortest to (stock[0] >= 3 and stock[1] >= 2) else -1", "int(stock[0] < 3)"),
            ("longest", "(2 * (days - day))"),
        ];
        let (search, bound) = self.pick(&searches);
        let bound = if self.chance(70) { format!(" bound {bound}") } else { String::new() };
        self.lines.push(format!("find {search}{bound}"));
        if !self.space.may_overestimate {
            self.lines.push(format!("puzzle unpruned {{\n{rules}\nlet best = find {search}\n}}"));
            self.demand_equal(&format!("find {search}{bound}"), "unpruned.best");
        }
    }

    /// Places of one colour all lead to the same long list.
    pub(super) fn colours(&mut self) {
        let size = self.rng.usize(2..=40);
        self.field(&format!("colour: [int; {size}]"), |writer, _| {
            writer.several([size, size], " ", |writer| writer.roll(5).to_string())
        });
        self.lines.push(format!("let alike = {{colour[i]: i for i in 0..{size}}}\nstate at: 0..{size} = 0"));
        let moves = [
            "moves at + 1, alike[colour[at]]",
            "moves alike[(colour[at] + 1) % 5] cost (next % 3)\nmoves at - 1",
            "moves j for j in alike[colour[at]] if j != at\nmoves at + 2",
            "moves at + 3\nmove jump for j in alike[colour[at]] { at = j }",
            "moves alike[colour[at]] if next > at\nmoves at + 1",
        ];
        let moves = self.pick(&moves);
        self.lines.push(format!(
            "{moves}\nfind shortest to at == {} as trail(at)\nfind distances\nfind sum at within 2",
            size - 1
        ));
    }
}
