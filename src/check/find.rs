//! Searches: what each clause may read, the type of the result, and the statements that a search needs.

use std::mem;
use std::sync::Arc;

use super::advice::a;
use super::checker::Checker;
use super::clauses::Clauses;
use super::convert::converted;
use super::frame::Origin;
use super::hoist::Uses;
use super::limits::SEARCH_HEIGHT;
use super::overrides::{Override, Setter};
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, Find, FindId, Findings, LocalId, Place, Reads};
use crate::syntax::tree;
use crate::value::Type;
use crate::vocabulary::Objective::{
    Any, Count, Distances, Each, Longest, Max, Min, Paths, Regions, Shortest, ShortestPaths, Sum,
};
use crate::vocabulary::{Offers, Pruner};

/// Whether a clause is read at the states of its own search.
#[derive(Clone, Copy, PartialEq)]
enum Evaluated {
    AtStates,
    Once,
}

impl<'a> Checker<'a> {
    pub fn find_expression(&mut self, written: &'a tree::Find, span: &Span) -> Expr {
        let errors = self.errors;
        self.extents.depth += SEARCH_HEIGHT;
        let (id, reads) = self.search(written, true);
        self.extents.depth -= SEARCH_HEIGHT;
        let find = &self.program.finds[id.0];
        let ty = find.result.as_ref().map_or(&find.answer_type, |result| &result.ty);
        let ty = find.otherwise.as_ref().and_then(|otherwise| ty.unify(&otherwise.ty)).unwrap_or_else(|| ty.clone());
        if self.errors > errors { Self::stub(span) } else { Self::leaf(ExprKind::Find(id), ty, span, reads) }
    }

    /// Adds a search to the program, and gives what it reads from outside.
    pub fn search(&mut self, written: &'a tree::Find, is_expression: bool) -> (FindId, Reads) {
        let (outer, own_locals, errors) = (mem::take(&mut self.frame.uses), self.frame.slots.len(), self.errors);
        let clauses = self.clauses(written);
        let mut find = self.own_clauses(written, &clauses, is_expression);
        let (objective, findings) = (find.objective, &find.findings);
        find.uses_goal = objective.is_about_paths() || findings.on_shortest.or(findings.remaining).is_some();
        find.uses_pruning = objective.is_pruned_by(Pruner::SameBy);
        find.accepted = self.strategies(&find, clauses.using);
        // A statement is in no cycle, so it keeps the estimate for a strategy that the caller may choose.
        let is_uninformed = is_expression && find.using.is_some_and(|strategy| !strategy.follows_estimate());
        let may_be_guided = find.bound.is_none() && find.accepted.iter().any(|strategy| strategy.follows_estimate());
        find.uses_estimate = may_be_guided && clauses.to.is_none() && clauses.with.is_empty() && !is_uninformed;
        // A search that has been refused for reading a move would also be found to depend on it.
        if self.errors == errors {
            self.statements_of(&find, &clauses);
        }
        if !clauses.has_misfit {
            self.require_statements(&find, &clauses, &written.objective_span);
        }

        let Uses { mut reads, extent } = mem::replace(&mut self.frame.uses, outer);
        reads.variables.clear();
        reads.locals.retain(|local| local.0 < own_locals);
        let outside: Vec<_> = (find.with_params.iter().map(|(_, value)| value))
            .chain(find.with_firsts.iter().map(|(_, value)| value))
            .chain(&find.otherwise)
            .collect();
        reads.params.retain(|param| find.with_params.iter().all(|(given, _)| given != param));
        outside.iter().for_each(|value| reads.add(&value.reads));
        self.program.finds.push(find);
        self.extents.finds.push(extent.deeper(SEARCH_HEIGHT));
        (FindId(self.program.finds.len() - 1), reads)
    }

    fn own_clauses(&mut self, written: &'a tree::Find, clauses: &Clauses<'a>, is_expression: bool) -> Find {
        let (objective, span) = (written.objective, &written.span);
        let mut find = Find::new(objective, span.clone());
        find.puzzle = self.program.id;
        find.using = clauses.using.map(|(strategy, _)| strategy);
        find.from = clauses.from.and_then(|place| self.from(place, span));
        find.to = clauses.to.map(|place| {
            let value = self.expr_for(place, Expected::Place);
            let value = self.fixed(value, Evaluated::AtStates, span);
            self.place(value, "to")
        });
        for (target, value) in self.overrides(clauses.with, Setter::Search) {
            let value = self.outside(value, "the value of `with`", "write the value out, or name it with `let`", span);
            match target {
                Override::Param(param) => find.with_params.push((param, value)),
                Override::First(variable) => find.with_firsts.push((variable, value)),
            }
        }
        find.within = clauses.within.map(|limit| self.number_at_states(limit, "the limit of `within`", span));
        find.modulo = clauses.modulo.map(|modulus| {
            let modulus = self.typed(modulus, &Type::Int, "what follows `modulo`");
            self.outside(modulus, "`modulo`", "write a constant, such as `1_000_000_007`", span)
        });
        let cost = self.cost_type(span);
        self.aggregate_clauses(written, clauses, &cost, &mut find);
        find.answer_type = self.answer_type(&find, cost, &written.objective_span);
        find.bound = clauses.bound.map(|bound| self.bound(bound, &find));
        if let Some(result) = clauses.result {
            self.scoped(&result.span, |checker| checker.result(result, &mut find));
        }
        find.otherwise = self.otherwise(clauses.otherwise, &find, is_expression);
        keep_read(&mut find.findings, &self.frame.uses.reads);
        find
    }

    fn from(&mut self, written: &'a tree::Expr, find: &Span) -> Option<Place> {
        let mut value = self.origin(written, "from")?;
        let evaluated = if value.ty == Type::Bool { Evaluated::AtStates } else { Evaluated::Once };
        if evaluated == Evaluated::AtStates {
            value = self.only_here(value, "`from`", "give another variable its first value with `with name = E`");
        }
        let value = self.fixed(value, evaluated, find);
        Some(self.place(value, "from"))
    }

    /// The objective's E and `where`, which see each reached state and its distance.
    fn aggregate_clauses(&mut self, written: &'a tree::Find, clauses: &Clauses<'a>, cost: &Type, find: &mut Find) {
        if written.measure.is_none() && clauses.keep.is_none() {
            return;
        }
        let span = &written.span;
        self.scoped(span, |checker| {
            find.findings.distance = Some(checker.bind_inner("distance", cost.clone(), Origin::Finding));
            find.findings.on_shortest = Some(checker.bind_inner("on_shortest", Type::Bool, Origin::Finding));
            // A file's own `remaining` wins.
            if !checker.is_defined("remaining") {
                find.findings.remaining = Some(checker.bind_inner("remaining", cost.clone(), Origin::Finding));
            }
            find.measure = written.measure.as_ref().map(|measure| match find.objective {
                Sum => checker.number_at_states(measure, "what `sum` adds up", span),
                _ => checker.at_states(measure, &Type::Unknown, "the objective", span),
            });
            find.keep = clauses.keep.map(|keep| checker.at_states(keep, &Type::Bool, "what follows `where`", span));
        });
    }

    fn is_defined(&self, name: &str) -> bool {
        self.frame.look_up(name).is_some() || self.declared(name).is_some()
    }

    fn bound(&mut self, written: &'a tree::Expr, find: &Find) -> Expr {
        if let Some(measure) =
            find.measure.as_ref().filter(|measure| !matches!(measure.ty, Type::Int | Type::Real | Type::Unknown))
        {
            let message = format!("`find {}` takes a `bound` only for a number", find.objective);
            let mistake = Diagnostic::new(Code::BadClause, message)
                .at(&written.span, "this bound does not fit")
                .at_typed(measure);
            self.report(
                mistake.with_help("leave `bound` out, or search for the best number and print the rest with `as`"),
            );
            return self.expr(written);
        }
        self.number_at_states(written, "a `bound`", &find.span)
    }

    fn answer_type(&mut self, find: &Find, cost: Type, at: &Span) -> Type {
        let measure = find.measure.as_ref().map_or(Type::Unknown, |measure| measure.ty.clone());
        match find.objective {
            Max | Min => measure,
            Each => Type::list(measure),
            Sum if measure == Type::Real => measure,
            Distances if self.program.has_walker => self.grid_of(cost, at),
            Distances => Type::list(cost),
            Shortest | Any | Longest => cost,
            ShortestPaths | Paths | Count | Sum | Regions => Type::Int,
        }
    }

    fn grid_of(&mut self, tile: Type, at: &Span) -> Type {
        match self.walker_type(at) {
            Type::Cell(dims) => Type::Grid(dims, Arc::new(tile)),
            _ => Type::Unknown,
        }
    }

    fn walker_type(&mut self, at: &Span) -> Type {
        if self.program.has_walker { self.board_types(at).0 } else { Type::Unknown }
    }

    /// `as`, with the names that its objective gives it.
    fn result(&mut self, written: &'a tree::Expr, find: &mut Find) {
        let (findings, path) = (&mut find.findings, Type::list(Type::string()));
        findings.answer = Some(self.bind_inner("answer", find.answer_type.clone(), Origin::Finding));
        let offers = find.objective.profile().offers;
        if offers == Offers::State {
            findings.path = Some(self.bind_inner("path", path, Origin::Finding));
            findings.trail = Some(self.frame.slot(Type::Unknown, Origin::Finding, None));
            self.frame.trail = findings.trail;
        } else if offers == Offers::Routes {
            findings.routes = Some(self.bind_inner("routes", Type::list(path), Origin::Finding));
        } else if offers == Offers::Groups {
            let (cell, region) = match (self.program.has_walker, self.outline.states.len()) {
                (false, 1) => (self.state(0, &find.span), Type::list(Type::Int)),
                _ => (self.walker_type(&find.span), self.grid_of(Type::Int, &find.span)),
            };
            findings.groups = Some(self.bind_inner("groups", Type::list(Type::list(cell)), Origin::Finding));
            findings.sizes = Some(self.bind_inner("sizes", Type::list(Type::Int), Origin::Finding));
            findings.region = Some(self.bind_inner("region", region, Origin::Finding));
        }
        let result = self.expr(written);
        find.result = Some(if offers == Offers::State {
            let result = self.fixed(result, Evaluated::AtStates, &find.span);
            self.once(result)
        } else {
            let role = format!("the `as` of `find {}`", find.objective);
            let help = "this search ends in no one state; `find each E` lists the values of E over the states, \
                        and `shortest`, `any`, `longest`, `max` and `min` give `as` a state to read";
            self.outside(result, &role, help, &find.span)
        });
    }

    fn otherwise(&mut self, written: Option<&'a tree::Expr>, find: &Find, is_expression: bool) -> Option<Expr> {
        let Some(written) = written else {
            if is_expression && find.objective == Distances {
                let mistake = Diagnostic::new(Code::BadClause, "as a value, `find distances` needs an `else`")
                    .at(&find.span, "what does an unreached cell get?")
                    .with_help("add `else inf`, which is later than any arrival, or `else -1`");
                self.report(mistake);
            }
            return None;
        };
        let mut otherwise = if is_expression { self.expr(written) } else { self.expr_for(written, Expected::Text) };
        let ty = find.result.as_ref().map_or(&find.answer_type, |result| &result.ty);
        if find.objective == Distances {
            let cost = if let Type::Grid(_, cost) | Type::List(cost) = &find.answer_type { cost } else { &Type::Int };
            otherwise = self.expect(otherwise, cost, "what `else` puts in the unreached cells");
        } else if is_expression && converted(&otherwise.ty, ty).is_some() {
            otherwise = self.convert(otherwise, ty);
        } else if is_expression {
            let mistake = self.mismatch(&otherwise, ty, "the `else` of a search that is used as a value");
            let result = find.result.as_ref().map_or_else(|| find.span.keyword(), |result| result.span.clone());
            let help = format!("give `else` {} too, or make both text: `as \"{{answer}}\" else \"none\"`", a(ty));
            otherwise =
                self.refuse(mistake.at(&result, format!("the result is {}", a(ty))).with_help(help), &written.span);
        }
        let help = "`else` is the result when no state is found: write a constant";
        Some(self.outside(otherwise, "`else`", help, &find.span))
    }

    fn at_states(&mut self, written: &'a tree::Expr, wanted: &Type, role: &str, find: &Span) -> Expr {
        let expr = self.typed(written, wanted, role);
        let expr = self.fixed(expr, Evaluated::AtStates, find);
        self.repeated(expr)
    }

    fn number_at_states(&mut self, written: &'a tree::Expr, role: &str, find: &Span) -> Expr {
        let expr = self.int_or_real(written, role);
        let expr = self.fixed(expr, Evaluated::AtStates, find);
        self.repeated(expr)
    }

    /// Finishes a clause that is evaluated once a search, at no state.
    fn outside(&mut self, expr: Expr, role: &str, help: &str, find: &Span) -> Expr {
        let expr = self.stateless(expr, role, help);
        let expr = self.fixed(expr, Evaluated::Once, find);
        self.once(expr)
    }

    /// A clause, which may depend on nothing around the search that differs from state to state.
    fn fixed(&mut self, mut expr: Expr, evaluated: Evaluated, find: &Span) -> Expr {
        let mut reads = expr.reads.clone();
        if evaluated == Evaluated::AtStates {
            reads.variables.clear();
        }
        self.keep_reads_from_search(&mut expr, &reads, find);
        expr
    }

    /// Checks the statements that a search uses, and only those: any other may read its result.
    fn statements_of(&mut self, find: &Find, clauses: &Clauses) {
        self.rules_of_searches(&find.span);
        if clauses.from.is_none() && find.objective != Regions {
            self.start(&find.span);
        }
        if clauses.to.is_none() && find.uses_goal {
            self.goal(&find.span);
        }
        if find.uses_estimate {
            self.estimate(&find.span);
        }
        if find.uses_pruning {
            self.pruning(&find.span);
        }
    }
}

/// Drops the findings that no clause reads.
fn keep_read(findings: &mut Findings, reads: &Reads) {
    let Findings { distance, on_shortest, remaining, answer, path, trail, routes, groups, sizes, region } = findings;
    for finding in [distance, on_shortest, remaining, answer, path, trail, routes, groups, sizes, region] {
        finding.take_if(|local: &mut LocalId| !reads.locals.contains(local));
    }
}
