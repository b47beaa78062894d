//! Searches, as statements and inside expressions, with every clause that each objective takes.

use super::Writer;
use super::kind::{INT, Kind, Sight};
use crate::vocabulary::Objective;

impl Writer {
    /// The whole state, as the inside of a string.
    fn state_text(&self) -> String {
        let variables = self.space.firsts.iter().map(|(name, _)| name.as_str());
        let names = self.space.has_walker.then_some("here").into_iter().chain(variables);
        names.map(|name| format!("{{{name}}};")).collect()
    }

    /// Adds a search that prints every reachable state with its cost, so that no wrong move goes unseen.
    pub(super) fn list_states(&mut self) {
        self.lines.push(format!("find each \"{}{{distance}}\"", self.state_text()));
    }

    /// Adds a check on `paths` or `longest`, which have one strategy: a bound that rules nothing out makes them walk
    /// every path, where they would count a tree or evaluate each state once.
    pub(super) fn law(&mut self, objective: Objective) {
        let result = if objective == Objective::Paths && self.chance(40) { "as routes else []" } else { "else -1" };
        let [plain, walked] =
            ["", " within 2 ** 62 - 1 + 2 ** 62"].map(|bound| format!("find {objective}{bound} {result}"));
        self.demand_equal(&plain, &walked);
    }

    /// Adds a few searches.
    pub(super) fn searches(&mut self) {
        if self.space.has_few_paths && self.chance(15) {
            let objective = if self.space.has_goal && self.chance(50) { Objective::Paths } else { Objective::Longest };
            self.law(objective);
        }
        if self.space.has_walker && self.chance(12) {
            let from = self.origin();
            self.lines.push(format!("let far = find distances from {from} else 9"));
            self.declare("far", Kind::Grid(Box::new(Kind::range(0, 9))), Sight::Constants);
        }
        for _ in 0..self.rng.u32(1..=3) {
            let line = if self.chance(15) { self.searches_in_a_loop() } else { self.scoped(|it| it.search(false)) };
            self.lines.push(line);
        }
    }

    fn searches_in_a_loop(&mut self) -> String {
        self.scoped(|writer| {
            let (kind, list) = match writer.space.has_walker && writer.chance(60) {
                true => (Kind::Cell, writer.seeing(Sight::Constants, |writer| writer.fill("[$spot, $spot, $spot]"))),
                false => (Kind::range(0, 2), "0..3".into()),
            };
            writer.declare("outer", kind, Sight::Constants);
            let search = writer.search(true);
            match writer.roll(2) {
                0 => format!("print [({search}) for outer in {list}]"),
                _ => {
                    let name = writer.fresh("search");
                    format!("let {name}(outer) = {search}\nprint [{name}(outer) for outer in {list}]")
                }
            }
        })
    }

    /// One inside an expression gives a result that every strategy agrees on, and reads the local `outer`.
    fn search(&mut self, is_inner: bool) -> String {
        use Objective::{Any, Count, Distances, Each, Longest, Max, Min, Paths, Regions, Shortest, ShortestPaths, Sum};
        let objective = self.pick(&[Objective::ALL, &[Shortest, Shortest, Max]].concat());
        let objective = match objective {
            Any if is_inner => Shortest,
            Regions if !self.space.has_walker || !self.space.firsts.is_empty() => Count,
            Distances if !self.space.has_places => Sum,
            Longest | Paths if !self.space.has_few_paths && self.space.has_costs => Shortest,
            objective => objective,
        };
        let is_aggregate = matches!(objective, Count | Sum | Max | Min | Each);
        let mut text = format!("find {objective}");
        let mut clauses = Vec::new();
        if is_aggregate {
            self.scoped(|writer| writer.aggregate(objective, is_inner, &mut text, &mut clauses));
        } else if !matches!(objective, Distances | Regions) {
            let needs_goal = !self.space.has_goal && (objective != Longest || self.chance(50));
            clauses.extend((needs_goal || self.chance(25)).then(|| format!("to {}", self.destination())));
        }
        let outer = self.names.iter().find(|name| name.text == "outer").map(|name| name.kind.clone());
        match outer {
            Some(Kind::Cell) if objective != Regions => clauses.push("from outer".into()),
            _ if self.space.has_walker && objective != Regions && self.chance(20) => {
                clauses.push(format!("from {}", self.origin()));
            }
            _ => {}
        }
        clauses.extend(self.with(matches!(outer, Some(Kind::Int(_)))));
        if matches!(objective, Longest | Paths) && !self.space.has_few_paths {
            clauses.push(format!("within {}", self.rng.u32(1..=3)));
        } else if !matches!(objective, Any | Regions) && self.chance(25) {
            clauses.push(self.one_of(&["within 2", "within 5", "within 70", "within (2 + $small)", "within $int"]));
        }
        if matches!(objective, Paths | ShortestPaths) && self.chance(25) {
            clauses.push(self.one_of(&["modulo 3", "modulo (n + 1)", "modulo 1_000_000_007"]));
        }
        if self.chance(8) {
            let strategy = if matches!(objective, Any | Longest | Paths | Regions) { "dfs" } else { "dijkstra" };
            clauses.push(format!("using {strategy}"));
        }
        if !is_inner && self.chance(60) {
            clauses.extend(self.result(objective));
        }
        if is_inner || self.chance(25) {
            clauses.push(if objective == Each { "else [-1]" } else { "else (-7)" }.into());
        }
        self.rng.shuffle(&mut clauses);
        clauses.iter().fold(text, |text, clause| format!("{text} {clause}"))
    }

    /// Adds the objective's expression to `text`, and perhaps a `where`.
    fn aggregate(&mut self, objective: Objective, is_inner: bool, text: &mut String, clauses: &mut Vec<String>) {
        if self.chance(40) {
            self.declare("distance", INT, Sight::State);
        }
        if self.space.has_goal && self.chance(15) {
            self.declare("on_shortest", Kind::Bool, Sight::State);
            clauses.push(self.one_of(&["where on_shortest", "where (on_shortest != $bool)"]));
        } else if self.chance(35) {
            clauses.push(self.fill("where $bool"));
        }
        if objective != Objective::Count {
            let kind = if objective == Objective::Sum || is_inner { INT } else { self.scalar() };
            let kind = if objective != Objective::Sum && !is_inner && self.chance(10) { kind.list() } else { kind };
            let is_farthest = self.chance(15) && kind.has_type_of(&INT);
            *text += &format!(" {}", if is_farthest { "distance".into() } else { self.expr(&kind) });
        }
    }

    fn with(&mut self, reads_outer: bool) -> Option<String> {
        let firsts = self.space.firsts.clone();
        match self.roll(14) {
            _ if reads_outer => Some("with k = outer".into()),
            0 => Some(self.one_of(&["with k = 0", "with k = k + 1"])),
            1 if !firsts.is_empty() => {
                let (name, first) = self.pick(&firsts);
                Some(format!("with {name} = {first}"))
            }
            _ => None,
        }
    }

    fn result(&mut self, objective: Objective) -> Option<String> {
        use Objective::{Any, Longest, Max, Min, Paths, Regions, Shortest, ShortestPaths};
        let state = self.state_text();
        let shown = match objective {
            Shortest | Any | Longest | Max | Min => match self.roll(4) {
                0 => state,
                1 => format!("{{trail(\"{state}\")}}"),
                _ => format!("{{path}} {state}"),
            },
            Paths | ShortestPaths if self.space.has_few_paths => "{routes}".into(),
            Regions => self.pick(&["{sizes}", "{groups}", "{region}"]).into(),
            _ => return None,
        };
        Some(format!("as \"{{answer}} {shown}\""))
    }
}
