//! What a puzzle declares: its input, its constants and functions, and its state variables.

use super::Writer;
use super::kind::{INT, Kind, Name, Sight};
use super::number::written;

const WIDTHS: [u32; 12] = [3, 4, 7, 8, 9, 16, 31, 32, 33, 63, 64, 65];

#[derive(Clone)]
pub(super) struct Domain {
    pub text: String,
    pub kind: Kind,
    /// Some of its values, as they are written.
    pub values: Vec<String>,
    /// Roughly how many values it has.
    pub size: f64,
}

impl Domain {
    fn new(text: &str, kind: Kind, values: &[&str], size: f64) -> Self {
        Self { text: text.into(), kind, values: values.iter().map(|&value| value.into()).collect(), size }
    }

    pub fn range(least: i64, greatest: i64) -> Self {
        let text = match greatest.checked_add(1) {
            Some(end) if end % 2 == 0 => format!("{}..{}", written(least), written(end)),
            _ => format!("{}..={}", written(least), written(greatest)),
        };
        let inner = [least.saturating_add(1), least.midpoint(greatest), greatest.saturating_sub(1), 0];
        let values = [least, greatest].into_iter().chain(inner.map(|value| value.clamp(least, greatest)));
        let size = greatest as f64 - least as f64 + 1.0;
        Self { text, kind: Kind::range(least, greatest), values: values.map(written).collect(), size }
    }
}

impl Writer {
    /// The param `k`, and two sizes that may differ from case to case: `n` from 2 to 5, and `wide` about a power of
    /// two.
    pub(super) fn sizes(&mut self) {
        if self.cases.len() > 1 || self.chance(40) {
            let declaration = self.pick(&["n: int", "n: 0..=5"]);
            self.field(declaration, |writer, _| writer.rng.u32(2..=5).to_string());
            self.field("wide: int", |writer, _| writer.pick(&WIDTHS).to_string());
        } else {
            let wide = self.pick(&WIDTHS);
            self.lines.push(format!("let wide = {wide}"));
            self.one_line(&["let n = 2", "let n = 3", "param n = 4"]);
        }
        self.one_line(&[
            "param k = 1",
            "param k = 2",
            "use \"param k = 1\"",
            "param k = 2\npuzzle \"A trial\"\nexample with k = 0 => \"not run\"",
        ]);
        self.declare("n", Kind::range(2, 5), Sight::Constants);
        self.declare("k", Kind::range(0, 3), Sight::Constants);
    }

    pub(super) fn one_line(&mut self, patterns: &[&str]) {
        let pattern = self.pick(patterns);
        self.line(pattern);
    }

    /// More fields, and values that read no state.
    pub(super) fn constants(&mut self) {
        for _ in 0..self.roll(3) * usize::from(!self.fields.is_empty()) {
            self.some_field();
        }
        if self.cases.len() > 1 {
            self.declare("case", Kind::range(1, 5), Sight::Constants);
        }
        for _ in 0..self.roll(4) {
            let (name, scalar) = (self.fresh("c"), self.scalar());
            let (value, kind) = self.seeing(Sight::Constants, |writer| match writer.roll(7) {
                5 => {
                    let rows = writer.several([2, 9], ", ", |writer| writer.literal(&scalar.list()));
                    (format!("[{rows}]"), scalar.list().list())
                }
                0 => (writer.fill("{$small: $int for $loops}"), Kind::Table(Box::new(INT))),
                1 => (writer.expr(&scalar.list()), scalar.list()),
                2 => {
                    // Long enough, at times, to be looked up through an index.
                    let len = writer.pick(&[2, 4, 7, 20, 70]);
                    let items = writer.several([len, len], ", ", |writer| writer.literal(&scalar));
                    (format!("[{items}]"), Kind::List(Box::new(scalar), Some(len)))
                }
                _ => (writer.expr(&scalar), scalar),
            });
            self.lines.push(format!("let {name} = {value}"));
            self.declare(&name, kind, Sight::Constants);
        }
    }

    fn some_field(&mut self) {
        let name = self.fresh("f");
        let ints = |count: usize| move |writer: &mut Self| writer.several([count; 2], " ", |it| it.roll(4).to_string());
        let kind = match self.roll(6) {
            0 => {
                self.field(&format!("{name}: [0..4; 3]"), |writer, _| ints(3)(writer));
                Kind::List(Box::new(Kind::range(0, 3)), Some(3))
            }
            1 => {
                self.field(&format!("{name}_len: int, {name}: [[int; 2]; {name}_len]"), |writer, _| {
                    let len = writer.roll(5);
                    format!("{len} {}", ints(2 * len)(writer))
                });
                Kind::List(Box::new(INT), Some(2)).list()
            }
            2 => {
                self.field(&format!("{name}: word"), |writer, _| writer.pick(&["a", "cab", "bB1", "abcé"]).into());
                Kind::Char.list()
            }
            3 if !self.has_layers => {
                let format = self.pick(&["cell", "cell xy", "cell from 1"]);
                self.field(&format!("{name}: {format}"), |writer, _| ints(2)(writer));
                Kind::Cell
            }
            _ => {
                self.field(&format!("{name}: int"), |writer, _| {
                    if writer.chance(10 * writer.extremes) { writer.extreme() } else { writer.rng.i64(-2..9) }
                        .to_string()
                });
                INT
            }
        };
        self.declare(&name, kind, Sight::Constants);
    }

    /// A function or a value that may read the state.
    pub(super) fn definition(&mut self) {
        let (name, sight) = (self.fresh("g"), self.pick(&[Sight::Constants, Sight::State]));
        let (count, scalar) = (self.roll(3), self.scalar());
        let kind = if self.chance(35) { scalar.list() } else { scalar };
        let body = self.seeing(sight, |writer| {
            ["a", "b"][..count].iter().for_each(|parameter| writer.declare(parameter, INT, sight));
            match kind.part() {
                Some(item) if writer.chance(60) => writer.fill_for("[$T for $loops]", &item),
                _ => writer.expr(&kind),
            }
        });
        self.lines.push(format!("let {name}{} = {body}", ["", "(a)", "(a, b)"][count]));
        let text = format!("{name}{}", ["", "($int)", "($int, $int)"][count]);
        self.calls.push(Name { text, kind, needs: sight, is_assignable: false });
    }

    fn scalar_domain(&mut self) -> Domain {
        let domain = self.last_domain.take().filter(|_| self.chance(35)).unwrap_or_else(|| self.new_scalar_domain());
        self.last_domain.insert(domain).clone()
    }

    fn new_scalar_domain(&mut self) -> Domain {
        let corner = self.cell_of(|_, _| "0".into());
        match self.roll(14) {
            0 => Domain::new("bool", Kind::Bool, &["true", "false"], 2.0),
            1 => Domain::new(self.pick(&["'a'..='c'", "\"cab\"", "\"ab1.\""]), Kind::Char, &["'a'", "'b'"], 3.0),
            2 => Domain::new("[5, 0, 2, -1]", Kind::range(-1, 5), &["5", "0", "(-1)"], 4.0),
            3 => Domain::new(self.pick(&["0..n", "0..=n", "-k..=n"]), Kind::range(0, 4), &["0", "1", "(n - 1)"], 5.0),
            4 if !self.has_layers => Domain::new(self.pick(&["orthogonal", "king"]), Kind::Cell, &["up", "right"], 4.0),
            5 if self.tile.is_some() || !self.has_layers => {
                Domain::new("cell", Kind::Cell, &[&corner], if self.tile.is_some() { 20.0 } else { 1e9 })
            }
            8 => {
                Domain::new(self.pick(&["0..wide", "-wide..=2 * wide"]), INT, &["0", "(wide - 1)", "(wide / 2)"], 65.0)
            }
            9 => Domain::new("[1, 0, -inf, 2, 70_000, 1]", INT, &["1", "70_000", "(-inf)"], 5.0),
            6 => Domain::new("int", INT, &["0", "1", "(-3)"], 1e19),
            7 => {
                let greatest = self.pick(&[255, 256, 1 << 31, (1 << 32) - 1, 10i64.pow(15)]);
                Domain {
                    values: vec!["0".into(), "2".into()],
                    ..Domain::range(-self.pick(&[0, 1, greatest]), greatest)
                }
            }
            _ => {
                let least = self.pick(&[0, 0, 0, 1, -2]);
                Domain::range(least, least + self.pick(&[0, 1, 2, 3, 3, 4, 7, 8]))
            }
        }
    }

    pub(super) fn domain(&mut self) -> Domain {
        match self.roll(10) {
            0..3 => {
                let item = if self.chance(15) { self.domain() } else { self.scalar_domain() };
                self.list_domain(item)
            }
            3 | 4 => {
                let mut item = self.scalar_domain();
                if item.size > 100.0 {
                    item = Domain::range(0, self.pick(&[62, 63, 64, 127, 130]));
                }
                if self.chance(12) {
                    let pair = Kind::List(Box::new(Kind::range(0, 1)), Some(2));
                    item = Domain::new("[0..2; 2]", pair, &["[0, 1]", "[1, 1]"], 4.0);
                }
                let values =
                    (0..3).map(|len| format!("[{}]", self.several([len; 2], ", ", |it| it.pick(&item.values))));
                let (text, kind) = (format!("set of {}", item.text), Kind::Set(Box::new(item.kind.clone())));
                Domain { text, kind, values: values.collect(), size: item.size.exp2() }
            }
            5 if !self.has_layers => {
                let item = self.scalar_domain();
                let [rows, cols] = self.pick(
                    &[["2", "2"], ["1", "3"], ["n", "2"], ["board.rows", "board.cols"]][..3 + self.tile.iter().count()],
                );
                let values = vec![format!("[[{}; {cols}]; {rows}]", self.pick(&item.values))];
                Domain {
                    text: format!("grid of {}", item.text),
                    kind: Kind::Grid(Box::new(item.kind)),
                    values,
                    size: 1e9,
                }
            }
            6 if self.chance(30) => {
                let kind = Kind::List(Box::new(Kind::range(0, 2)), Some(2));
                Domain::new("[[0, 1], [1, 0], [2, 2], [1, 1], [0, 2]]", kind, &["[0, 1]", "[2, 2]"], 5.0)
            }
            _ => self.scalar_domain(),
        }
    }

    fn list_domain(&mut self, item: Domain) -> Domain {
        let fixed = self.pick(&[None, Some(1), Some(2), Some(2), Some(3), Some(3), Some(4), Some(9), Some(22)]);
        let fixed = if item.kind.part().is_some() { Some(2) } else { fixed };
        let len = fixed.map_or(self.pick(&["n", "n", "wide"]).into(), |len: usize| len.to_string());
        let mut values = vec![format!("[{}; {len}]", self.pick(&item.values))];
        values.extend(fixed.map(|len| format!("[{}]", self.several([len; 2], ", ", |it| it.pick(&item.values)))));
        let size = item.size.powi(fixed.unwrap_or(65) as i32);
        Domain { text: format!("[{}; {len}]", item.text), kind: Kind::List(Box::new(item.kind), fixed), values, size }
    }

    /// Declares a variable that starts from at most `starts` values, and gives its name.
    pub(super) fn variable(&mut self, domain: &Domain, starts: usize) -> String {
        let name = self.fresh("v");
        let mut first = self.several([starts; 2], ", ", |writer| writer.pick(&domain.values));
        if starts > 1 {
            first = format!("each [{first}]");
        } else if let Kind::Int(Some(range)) = domain.kind
            && domain.text.ends_with(|c: char| c.is_ascii_digit())
            && self.chance(20)
        {
            first = self.seeing(Sight::Here, |writer| writer.between(range));
        }
        self.lines.push(format!("state {name}: {} = {first}", domain.text));
        let other = self.pick(&domain.values);
        self.space.firsts.push((name.clone(), other));
        self.names.push(Name {
            text: name.clone(),
            kind: domain.kind.clone(),
            needs: Sight::State,
            is_assignable: true,
        });
        name
    }
}
