//! The walker, the places that start, end and block a search, and the move rules with their blocks.

use super::Writer;
use super::kind::{INT, Kind, Name, Sight};

impl Writer {
    /// Adds the walker, with its start and its terrain.
    pub(super) fn walker(&mut self) {
        (self.space.has_walker, self.space.has_places) = (true, true);
        self.declare("here", Kind::Cell, Sight::Here);
        self.declare("tile", self.tile.clone().unwrap_or(INT), Sight::Here);
        let start = self.origin();
        self.lines.push(format!("start {start}"));
        let wall = self.tile_at(1);
        for _ in 0..self.pick(&[0, 1, 1, 1, 1, 2]) {
            let terrain = self.seeing(Sight::Here, |writer| match writer.roll(10) {
                0..4 => wall.clone(),
                4 => writer.text_or_test(),
                5 => format!("(tile == {wall})"),
                6 => format!("(not board[here] != {wall})"),
                7 => writer.seeing(Sight::Constants, |it| it.one_of(&["cells($tile_list)", "$cell", "[$cell, $spot]"])),
                _ => writer.one_of(&["(tile in $tile_list and $bool)", "((here.row * 3 + here.col) % 7 == $small)"]),
            });
            self.lines.push(format!("blocked {terrain}"));
        }
    }

    /// Several tiles as a place. Only chars make a string.
    fn text_or_test(&mut self) -> String {
        self.fill(if let Some(Kind::Char) = self.tile { "$tile_list" } else { "(tile in $tile_list)" })
    }

    /// A place for `start` or `from`.
    pub(super) fn origin(&mut self) -> String {
        let start = self.tile_at(2);
        match self.roll(10) {
            0..5 => start,
            5 => format!("(tile == {start})"),
            6 => self.seeing(Sight::Here, |writer| writer.fill("(here.col == 0 and (here.row == 0 or $bool))")),
            _ => self.seeing(Sight::Constants, |writer| writer.one_of(&["$spot", "[$spot, $spot]", "cells($tile)"])),
        }
    }

    /// A place for `goal` or `to`.
    pub(super) fn destination(&mut self) -> String {
        let end = self.tile_at(3);
        match self.roll(10) {
            _ if !self.space.has_walker => self.rare_condition(),
            0..4 => end,
            4 => self.text_or_test(),
            5 => self.fill(&format!("(tile == {end} and ($bool or $bool))")),
            6 | 7 => self.seeing(Sight::Constants, |writer| writer.one_of(&["$spot", "$spot", "[$cell, $spot]"])),
            8 => self.one_of(&["(here.row == board.rows - 1)", "on_edge(here)"]),
            _ => self.rare_condition(),
        }
    }

    /// A condition that the starts are likely to fail.
    pub(super) fn rare_condition(&mut self) -> String {
        let firsts = self.space.firsts.clone();
        let Some((name, first)) = firsts.last().filter(|_| self.chance(60)) else {
            return self.one_of(&["($bool and $bool)", "($int % 4 == 3)"]);
        };
        self.one_of(&["(@ > ~ and ($bool or $bool))", "(@ == ~)"]).replace('@', name).replace('~', first)
    }

    /// Adds a rule for the walker. `last_step` ends its block.
    pub(super) fn walker_rule(&mut self, last_step: &str) {
        let motion = self.pick(&["", "", "", "", "ride ", "slide ", "to "]);
        let rule = self.scoped(|writer| {
            let loops = writer.maybe_loops(15);
            let targets = match motion {
                "to " => writer.one_of(&["$spot", "cells($tile)", "$cell, $spot", "(here + $dir)"]),
                _ => writer.one_of(&["$dirs", "$dirs", "$dirs", "$dir, $dir", "$dir, $cell", "$cells"]),
            };
            writer.next(Kind::Cell);
            if motion != "to " {
                writer.declare("dir", Kind::Cell, Sight::State);
            }
            if matches!(motion, "ride " | "slide ") && writer.chance(40) {
                writer.declare("passed", Kind::Cell.list(), Sight::State);
            }
            format!("moves {motion}{targets}{loops}{}{}", writer.clauses(), writer.block([0, 2], last_step))
        });
        self.lines.push(rule);
    }

    pub(super) fn next(&mut self, kind: Kind) {
        let is_assignable = self.chance(20);
        self.names.push(Name { text: "next".into(), kind, needs: Sight::State, is_assignable });
    }

    pub(super) fn named_rule(&mut self, last_step: &str) {
        let name = self.fresh("m");
        let rule = self.scoped(|writer| {
            if writer.space.has_walker {
                writer.names.push(Name {
                    text: "here".into(),
                    kind: Kind::Cell,
                    needs: Sight::Here,
                    is_assignable: true,
                });
            }
            let (loops, clauses) = (writer.maybe_loops(65), writer.clauses());
            format!("move {name}{loops}{clauses}{}", writer.block([1, 3], last_step))
        });
        self.lines.push(rule);
    }

    pub(super) fn maybe_loops(&mut self, percent: u32) -> String {
        if self.chance(percent) { format!(" for {}", self.deeper(|writer| writer.loops(true))) } else { String::new() }
    }

    /// `if`, `cost` and `label`, each or none, in any order.
    pub(super) fn clauses(&mut self) -> String {
        let mut clauses = Vec::new();
        if self.chance(30) {
            clauses.push(self.one_of(&[" if $bool", " if ($bool or $bool)"]));
        }
        if self.space.has_costs && self.chance(75) {
            let range = self.pick(&[[1, 3], [1, 3], [1, 9], [0, 1], [0, 3], [60, 70]]);
            let cost = if self.chance(self.extremes) { "(2 ** 62)".into() } else { self.between(range) };
            clauses.push(format!(" cost {cost}"));
        }
        if self.chance(15) {
            clauses.push(self.one_of(&[" label $int", " label $char", " label \"{$cell}!\""]));
        }
        self.rng.shuffle(&mut clauses);
        clauses.concat()
    }

    /// A block, unless it may have no steps and has none.
    pub(super) fn block(&mut self, count: [usize; 2], last_step: &str) -> String {
        let steps = self.scoped(|writer| writer.several(count, "", |writer| writer.step(true) + "\n"));
        if steps.is_empty() && last_step.is_empty() { steps } else { format!(" {{\n{steps}{last_step}}}") }
    }

    fn step(&mut self, may_nest: bool) -> String {
        let nested = |writer: &mut Self| writer.scoped(|it| it.several([1, 2], "\n", |it| it.step(false)));
        match self.roll(14) {
            0 => {
                let (name, scalar) = (self.fresh("l"), self.scalar());
                let kind = if self.chance(20) { scalar.list() } else { scalar };
                let value = self.expr(&kind);
                self.declare(&name, kind, Sight::State);
                format!("let {name} = {value}")
            }
            1 => self.fill("require ($bool or $bool)"),
            2 if may_nest => format!("if {} {{\n{}\n}}", self.expr(&Kind::Bool), nested(self)),
            3 if may_nest => {
                let between = self.one_of(&["} else {", "} else if $bool {"]);
                format!("if {} {{\n{}\n{between}\n{}\n}}", self.expr(&Kind::Bool), nested(self), nested(self))
            }
            4 if may_nest => self.scoped(|writer| format!("for {} {{\n{}\n}}", writer.loops(false), nested(writer))),
            choice => {
                let Some(name) = self.name_where(|name| name.is_assignable) else { return "require true".into() };
                let (target, kind) = self.target(name.text, name.kind);
                let other =
                    self.name_where(|name| name.is_assignable && name.kind.leads_to(&kind)).filter(|_| choice < 7);
                match other.map(|other| self.target(other.text, other.kind)) {
                    Some((other, its)) if its.has_type_of(&kind) => format!("swap {target}, {other}"),
                    _ => self.assignment(&target, &kind),
                }
            }
        }
    }

    /// A variable or, more often, a part of it.
    fn target(&mut self, whole: String, kind: Kind) -> (String, Kind) {
        match &kind {
            Kind::List(part, _) | Kind::Grid(part) if self.chance(80) => {
                let index = self.index(&whole, &kind);
                self.target(format!("{whole}[{index}]"), (**part).clone())
            }
            _ => (whole, kind),
        }
    }

    fn assignment(&mut self, target: &str, kind: &Kind) -> String {
        let operator = self.pick(&["+=", "+=", "-="]);
        match kind {
            Kind::Int(_) if self.chance(40) => format!("{target} {operator} {}", self.one_of(&["1", "$small", "$int"])),
            Kind::Cell if self.chance(50) => format!("{target} {operator} {}", self.one_of(&["$dir", "$cell"])),
            Kind::Set(item) if self.chance(85) => format!("{target} {operator} {}", self.successor(None, item)),
            _ => format!("{target} = {}", self.successor(Some(target), kind)),
        }
    }

    /// A value that is likely to lie in a domain, and may be made from the old one.
    pub(super) fn successor(&mut self, old: Option<&str>, kind: &Kind) -> String {
        let (item, old) = match (kind, old) {
            (Kind::Int(Some(range)), _) if self.chance(70) => return self.between(*range),
            (Kind::Char, _) if self.chance(60) => return self.fill("('a' + $index3)"),
            (Kind::Bool, Some(old)) if self.chance(40) => return format!("(not {old})"),
            (Kind::List(item, _) | Kind::Set(item) | Kind::Grid(item), Some(old)) => (item, old),
            (Kind::List(_, Some(2)), None) => return self.fill("[$index2, $index2]"),
            _ => return self.expr(kind),
        };
        let index = self.fresh("j");
        let forms: &[&str] = match kind {
            Kind::Grid(_) => &["reverse(rows(@))", "[reverse(row) for row in rows(@)]", "[first(rows(@))]"],
            Kind::Set(_) => &["(if n > 3 then @ else [~])", "[]", "[~]", "[§ for § in @ if § != ~]"],
            _ if item.part().is_some() => &["reverse(@)", "[@[1], @[1]]"],
            _ => &[
                "reverse(@)",
                "sort(@)",
                "(@[1..len(@)] + [~])",
                "([last(@)] + @[0..len(@) - 1])",
                "[~; len(@)]",
                "[~, ~]",
                "[(if § == k then ~ else @[len(@) - 1 - §]) for § in 0..len(@)]",
            ],
        };
        let form = self.pick(forms);
        let new = if form.contains('~') { self.successor(None, item) } else { String::new() };
        form.replace('@', old).replace('§', &index).replace('~', &new)
    }
}
