//! Expressions of a given type, made by filling the holes of a pattern.

use super::kind::{INT, Kind, Name, Sight};
use super::{Writer, patterns, values};

impl Writer {
    /// A pattern with its holes filled.
    pub(super) fn fill(&mut self, pattern: &str) -> String {
        self.fill_for(pattern, &INT)
    }

    /// One of several patterns, filled.
    pub(super) fn one_of(&mut self, patterns: &[&str]) -> String {
        let pattern = self.pick(patterns);
        self.fill(pattern)
    }

    /// Loops are written first, so that the holes before them can read their names.
    pub(super) fn fill_for(&mut self, pattern: &str, t: &Kind) -> String {
        self.scoped(|writer| {
            let u = writer.scalar();
            let u = if writer.chance(12) { u.list() } else { u };
            let loops = pattern.contains("loops").then(|| writer.filtered_loops(pattern.contains("$sure_loops")));
            let mut pieces = pattern.split('$');
            let mut text = String::from(pieces.next().unwrap_or(""));
            let mut first = None;
            for piece in pieces {
                let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
                let filled = match &piece[..end] {
                    "loops" | "sure_loops" => loops.clone(),
                    "same" => first.clone(),
                    hole => Some(writer.hole(hole, t, &u)),
                };
                text += filled.as_deref().expect("`$same` repeats the first hole");
                text += &piece[end..];
                first = first.or(filled);
            }
            text
        })
    }

    /// `$T` is the type that the pattern is for, and `$U` another that is the same throughout it. A hole that promises
    /// something, such as `$nonzero`, breaks its promise on a deliberate mistake.
    fn hole(&mut self, hole: &str, t: &Kind, u: &Kind) -> String {
        match hole {
            "int" => self.expr(&INT),
            "bool" => self.expr(&Kind::Bool),
            "char" => self.expr(&Kind::Char),
            "cell" => self.expr(&Kind::Cell),
            "ints" => self.expr(&INT.list()),
            "bools" => self.expr(&Kind::Bool.list()),
            "grid" => self.named(&Kind::Grid(Box::new(INT))).unwrap_or_else(|| self.int_grid()),
            "still_grid" => self.seeing(Sight::Constants, |writer| writer.hole("grid", t, u)),
            "cells" => self.expr(&Kind::Cell.list()),
            "T" => self.expr(t),
            "Ts" => self.expr(&t.list()),
            "U" => self.expr(u),
            "Us" => self.expr(&u.list()),
            "set" => self.named(&Kind::Set(Box::new(u.clone()))).unwrap_or_else(|| self.expr(&u.list())),
            "int_set" => self.named(&Kind::Set(Box::new(INT))).unwrap_or_else(|| self.literal(&INT.list())),
            "table" => self.named(&Kind::Table(Box::new(INT))).unwrap_or_else(|| self.expr(&INT.list())),
            "full" => self.full_list(t),
            "number" => self.number(),
            "divisor" => self.divisor(),
            "nonzero" if self.makes_mistake() => self.expr(&INT),
            "nonzero" => self.one_of(&["($int | 1)", "(1 + $small)", "(-1 - $small)", "(2 * $index2 - 1)"]),
            "index2" => self.between([0, 1]),
            "index3" => self.between([0, 2]),
            "variable" => self
                .name_where(|name| name.needs == Sight::State && name.kind.has_type_of(&INT))
                .map_or_else(|| "k".into(), |name| name.text),
            "small" => self.between([0, 3]),
            "shift" => self.shift(),
            "digit" => format!("('0' + {})", self.between([0, 9])),
            "compare" => self.pick(&["==", "!=", "<", "<=", ">", ">="]).into(),
            "parts" => self.fill(if self.has_layers { "($small, $int, $int)" } else { "($int, $int)" }),
            "unit" => self.one_of(&["up", "left", "orthogonal[$small]"]),
            "far" => self.cell_of(|writer, _| super::number::written(writer.extreme())),
            "dir" => self.direction(),
            "dirs" => self.directions(),
            "spot" => self.spot("board"),
            "tile" => self.some_tile(),
            "tiles" if self.chance(50) => self.some_tile(),
            "tiles" | "tile_list" => self.some_tiles(),
            _ => unreachable!("no hole is called `{hole}`"),
        }
    }

    pub(super) fn expr(&mut self, kind: &Kind) -> String {
        if self.breaks() {
            return format!("[{}][1]", self.literal(kind));
        }
        if self.depth == 0 || self.chance(30) {
            return self.chance(85).then(|| self.named(kind)).flatten().unwrap_or_else(|| self.literal(kind));
        }
        self.deeper(|writer| {
            let pattern = writer.pattern(kind);
            writer.fill_for(&pattern, &kind.part().unwrap_or_else(|| kind.clone()))
        })
    }

    pub(super) fn deeper<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.depth;
        self.depth = outer.saturating_sub(1);
        let written = write(self);
        self.depth = outer;
        written
    }

    fn pattern(&mut self, kind: &Kind) -> String {
        let [calls, lists] = [kind, &kind.list()].map(|kind| -> Vec<_> {
            let calls = self.calls.iter().filter(|call| call.needs <= self.sight && call.kind.has_type_of(kind));
            calls.map(|call| call.text.clone()).collect()
        });
        let builds = self.builds_lists && self.chance(50);
        let forms = match kind {
            _ if !calls.is_empty() && self.chance(if kind.part().is_some() { 50 } else { 12 }) => {
                return self.pick(&calls);
            }
            Kind::List(item, _) if self.chance(40) => match (&**item, builds) {
                (Kind::Int(_), false) => patterns::INTS,
                (Kind::Int(_), true) => patterns::BUILT_INTS,
                (Kind::Char, false) => patterns::CHARS,
                (Kind::Char, true) => patterns::BUILT_CHARS,
                (Kind::Cell, _) => patterns::CELLS,
                _ => patterns::LIST,
            },
            Kind::List(..) if builds => patterns::BUILT_LIST,
            Kind::List(..) => patterns::LIST,
            _ if self.chance(20) => patterns::ANY,
            _ if !lists.is_empty() && self.chance(15) => {
                let fold = self.pick(if matches!(kind, Kind::Bool) { &["any", "all"] } else { &["first", "max"] });
                return format!("{fold}({})", self.pick(&lists));
            }
            Kind::Int(_) if self.makes_mistake() => patterns::TRAPS,
            Kind::Int(_) if self.chance(6) => patterns::UNREACHED,
            Kind::Int(_) if self.chance(15) => values::INT_PATTERNS,
            Kind::Int(_) => patterns::INT,
            Kind::Bool => patterns::BOOL,
            Kind::Char => patterns::CHAR,
            _ => patterns::CELL,
        };
        let needs = |form: &str, words: &[&str]| words.iter().any(|word| form.contains(word));
        let fits = |form: &&str| {
            (self.tile.is_some() || !needs(form, &["board", "$spot", "$tile", "on_edge"]))
                && !needs(form, if self.has_layers { &["letter", "turn_"] } else { &[".layer"] })
        };
        let forms: Vec<_> = forms.iter().copied().filter(fits).collect();
        self.pick(&forms).into()
    }

    pub(super) fn scalar(&mut self) -> Kind {
        self.pick(&[INT, INT, INT, Kind::Bool, Kind::Char, Kind::Cell])
    }

    pub(super) fn literal(&mut self, kind: &Kind) -> String {
        match kind {
            Kind::Int(_) => self.number(),
            Kind::Bool => self.rng.bool().to_string(),
            Kind::Char => format!("'{}'", self.pick(&['a', 'b', 'c', 'a', 'b', 'B', '1', '.', 'é'])),
            Kind::Cell if self.chance(50) => self.direction(),
            Kind::Cell => self.cell_of(|writer, _| writer.rng.i64(0..3).to_string()),
            _ => {
                let item = kind.part().unwrap_or(INT);
                format!("[{}]", self.several([1, 4], ", ", |writer| writer.literal(&item)))
            }
        }
    }

    /// A name in sight that passes a test. The state and the locals are likelier than the constants.
    pub(super) fn name_where(&mut self, test: impl Fn(&Name) -> bool) -> Option<Name> {
        let fitting = self.names.iter().filter(|name| name.needs <= self.sight && test(name));
        let weighted = fitting.flat_map(|name| vec![name.clone(); if name.needs == Sight::Constants { 1 } else { 3 }]);
        let names: Vec<_> = weighted.collect();
        (!names.is_empty()).then(|| self.pick(&names))
    }

    /// A name of this type, or a part of one.
    pub(super) fn named(&mut self, wanted: &Kind) -> Option<String> {
        let nests = self.depth > 0 || self.chance(30);
        let name =
            self.name_where(|name| if nests { name.kind.leads_to(wanted) } else { name.kind.has_type_of(wanted) })?;
        let whole =
            if name.needs == Sight::Constants && self.breaks() { format!("[{}][1]", name.text) } else { name.text };
        Some(self.deeper(|writer| writer.part_of(whole, &name.kind, wanted)))
    }

    /// Whether to write a value that fails while it is being compiled, which leaves the compiler without its type.
    fn breaks(&mut self) -> bool {
        self.makes_mistake() && self.chance(3)
    }

    fn part_of(&mut self, whole: String, kind: &Kind, wanted: &Kind) -> String {
        let Some(part) = kind.part().filter(|_| !kind.has_type_of(wanted)) else { return whole };
        if matches!(kind, Kind::Grid(_)) && part.has_type_of(wanted) && self.chance(30) {
            return format!("get({whole}, {}, {})", self.expr(&Kind::Cell), self.literal(wanted));
        }
        let indexed = format!("{whole}[{}]", self.index(&whole, kind));
        let found = self.part_of(indexed, &part, wanted);
        match kind {
            Kind::Set(_) | Kind::List(_, None) if !self.makes_mistake() => {
                format!("(if len({whole}) > 0 then {found} else {})", self.literal(wanted))
            }
            _ => found,
        }
    }

    /// An index into a list that is not empty, a grid or a table.
    pub(super) fn index(&mut self, whole: &str, kind: &Kind) -> String {
        match kind {
            Kind::List(_, Some(len)) => self.between([0, *len as i64 - 1]),
            Kind::Grid(_) => self.spot(whole),
            Kind::Table(_) => self.expr(&INT),
            _ => self.one_of(&["0", "(len(@) - 1)", "($int % len(@))"]).replace('@', whole),
        }
    }

    /// Lists that convert to a grid.
    fn int_grid(&mut self) -> String {
        self.fill(if self.has_layers { "[[[$int, $int]], [[$int, 1]]]" } else { "[[$int, $int], [1, $int]]" })
    }

    /// A list that is not empty.
    fn full_list(&mut self, item: &Kind) -> String {
        let is_full =
            |name: &Name| matches!(name.kind, Kind::List(_, Some(1..))) && name.kind.has_type_of(&item.list());
        match self.name_where(is_full) {
            _ if self.makes_mistake() => self.expr(&item.list()),
            Some(name) if self.chance(70) => name.text,
            _ if self.chance(30) => self.fill_for("($Ts + [$T])", item),
            _ => self.fill_for("[$T, $T, $T]", item),
        }
    }

    /// `a in LIST, b in LIST`, whose names stay in scope. If they must run, no list is empty.
    pub(super) fn loops(&mut self, must_run: bool) -> String {
        let most = if self.chance(20) { 2 } else { 1 };
        self.several([1, most], ", ", |writer| {
            let is_set = |name: &Name| matches!(&name.kind, Kind::Set(item) if item.part().is_none());
            let (list, kind) = match (writer.roll(6), writer.name_where(is_set)) {
                (0 | 1, _) => {
                    let (least, count) = (writer.rng.i64(-1..=1), writer.rng.i64(1..=3));
                    (format!("({least}..{})", least + count), Kind::range(least, least + count - 1))
                }
                (3, _) if writer.chance(40) => ("(0..n)".into(), Kind::range(0, 4)),
                (2, Some(set)) if !must_run => (set.text, set.kind.part().unwrap_or(INT)),
                _ => {
                    let kind = writer.scalar();
                    (writer.deeper(|it| if must_run { it.full_list(&kind) } else { it.expr(&kind.list()) }), kind)
                }
            };
            let name = writer.fresh("i");
            writer.declare(&name, kind, writer.sight);
            format!("{name} in {list}")
        })
    }

    fn filtered_loops(&mut self, must_run: bool) -> String {
        let must_run = must_run && !self.makes_mistake();
        let loops = self.loops(must_run);
        if !must_run && self.chance(40) { format!("{loops} if {}", self.expr(&Kind::Bool)) } else { loops }
    }
}
