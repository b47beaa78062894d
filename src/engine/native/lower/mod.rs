//! Lowers the rules of one search to the IR, by running them on a state that is not known yet.
//!
//! Whatever reads no state is left to the reference evaluator. There are no branches: both sides of a condition are
//! lowered, each under a guard, and an error becomes a fault that counts only where its guard holds. So lowering may
//! raise a fault too many, which costs only speed, but never one too few. What cannot be lowered is
//! delegated: the code calls back to the evaluator for the smallest expression around it.

mod arithmetic;
mod assign;
mod block;
mod builtins;
mod case_reads;
mod codes;
mod column;
mod column_cache;
mod compare;
mod delegate;
mod distinct;
mod effort;
mod expr;
mod fold;
mod grids;
mod guard;
mod inline;
mod lists;
mod lookup;
mod loops;
mod moves;
mod ordered;
mod reals;
mod repeat;
mod reshape;
mod sets;
mod splice;
mod spread;
mod state;
mod sym;
mod text;

use std::cell::RefCell;

use super::callbacks::CallSites;
use super::error::{Lowered, LoweringError, unsupported};
use super::form::size_class;
use super::ir::{Effect, Graph, Interval, Node, real};
use super::layout::Layout;
use super::reuse::{ARGUMENTS, SEARCH_ARGUMENTS, Surroundings};
use super::routine::{EntryPoint, Routine};
use crate::eval::Rules;
use crate::program::{Expr, LocalId};
use crate::value::{Dims, Type, Value};
pub use case_reads::CaseReads;
use column::LoweringMemo;
pub use column_cache::ColumnCache;
use effort::Effort;
pub use effort::LoweringSettings;
use inline::InlinedCall;
use state::Store;
use sym::Sym;

pub struct Lowering<'a> {
    rules: &'a Rules<'a>,
    layout: &'a Layout,
    graph: Graph,
    settings: LoweringSettings,
    effort: Effort,
    /// The effects so far of the innermost loop or branch.
    effects: Vec<Effect>,
    /// Holds where the code being lowered is reached.
    guard: Node,
    /// Flags that hold wherever the guard does.
    facts: Vec<Node>,
    inlined_calls: Vec<InlinedCall>,
    store: Store,
    locals: Vec<Option<Sym>>,
    /// How many more copies unrolling may make of the code being lowered.
    copies: usize,
    work: usize,
    /// What has been rolled back, and no longer counts.
    dropped_nodes: usize,
    dropped_work: usize,
    /// In a function with steps, what it has returned so far.
    returned: Option<Sym>,
    /// Whether what cannot be lowered is delegated.
    delegates: bool,
    has_speculated: bool,
    calls: CallSites,
    surroundings: Surroundings,
    memo: LoweringMemo,
    /// What the last lowering of this search left, and what this one will.
    earlier: &'a RefCell<ColumnCache>,
    column_cache: ColumnCache,
    reach: Vec<Option<Interval>>,
    /// The places of the single bits that moves add to sets which lack them.
    added_bits: Vec<Node>,
    /// `None` once the routine depends on the case through anything but these params.
    param_sources: Option<ParamSources>,
    /// `None` unless they are wanted, and few.
    case_reads: Option<CaseReads>,
}

/// The int expression behind each param, and the interval that its value must lie in.
pub type ParamSources = Vec<(Expr, Interval)>;

pub struct LoweredRules {
    pub routine: Routine,
    /// For each `int` variable, the values that moves may give it, if any changes it.
    pub reach: Vec<Option<Interval>>,
    /// Present if the routine is the same for any case with the same domains whose params fit it.
    pub param_sources: Option<ParamSources>,
    pub case_reads: Option<CaseReads>,
    pub column_cache: ColumnCache,
    pub calls: CallSites,
    pub surroundings: Surroundings,
    /// Whether the code is meant only for short searches.
    pub is_quick: bool,
    /// Whether it has faults that are no errors of the puzzle.
    pub is_speculative: bool,
}

impl<'a> Lowering<'a> {
    pub fn lower(
        rules: &'a Rules<'a>,
        layout: &'a Layout,
        settings: LoweringSettings,
        earlier: &'a RefCell<ColumnCache>,
    ) -> Lowered<LoweredRules> {
        let attempt = |effort: Effort| {
            let lowering = Self {
                rules,
                layout,
                graph: Graph::new(),
                settings,
                effort,
                effects: Vec::new(),
                guard: Node::TRUE,
                facts: Vec::new(),
                inlined_calls: Vec::new(),
                store: Store::default(),
                locals: Vec::new(),
                copies: effort.copies,
                work: 0,
                dropped_nodes: 0,
                dropped_work: 0,
                returned: None,
                delegates: true,
                has_speculated: false,
                calls: CallSites::default(),
                surroundings: Surroundings::default(),
                memo: LoweringMemo::default(),
                earlier,
                column_cache: ColumnCache::default(),
                reach: vec![None; layout.variables.len()],
                added_bits: Vec::new(),
                param_sources: settings.is_general.then(Vec::new),
                case_reads: settings.notes_reads.then(CaseReads::default),
            };
            lowering.routine()
        };
        for effort in Effort::all(settings) {
            match attempt(effort) {
                Err(LoweringError::TooLarge) => {}
                Err(LoweringError::Unsupported { .. }) if effort.is_quick => {}
                ended => return ended,
            }
        }
        Err(LoweringError::TooLarge)
    }

    /// How many nodes count towards the limit.
    fn nodes(&self) -> usize {
        self.graph.size() - self.dropped_nodes
    }

    fn has_room_to_spare(&self) -> bool {
        let full = Effort::UNROLLED;
        !self.effort.is_quick && self.nodes() < full.max_nodes / 4 && self.work < full.max_work / 4
    }

    fn routine(mut self) -> Lowered<LoweredRules> {
        let (rules, find) = (self.rules, self.rules.find);
        self.store = self.first_store()?;
        self.moves()?;
        let has_distinct_moves = self.has_distinct_moves();
        let mut entries = vec![(EntryPoint::Moves, std::mem::take(&mut self.effects))];
        let queries = [
            (EntryPoint::Goal, rules.goal().map(|goal| &goal.test)),
            (EntryPoint::Estimate, rules.estimate()),
            (EntryPoint::Deadline, find.within.as_ref().filter(|within| within.reads.state())),
        ];
        for (entry, expr) in queries {
            entries.extend(expr.map(|expr| self.query(expr)).transpose()?.map(|steps| (entry, steps)));
        }
        self.delegates = false;
        for (entry, expr) in [(EntryPoint::Keep, &find.keep), (EntryPoint::Measure, &find.measure)] {
            // The reference evaluator can evaluate either of these while the search stays compiled.
            let before = self.checkpoint();
            match expr.as_ref().filter(|expr| expr.ty.has_ordinals()).map(|expr| self.query(expr)) {
                Some(Ok(steps)) => entries.push((entry, steps)),
                Some(Err(LoweringError::Limit(limit))) => return Err(LoweringError::Limit(limit)),
                // Larger limits may be worth trying once the search is known to be long.
                Some(Err(LoweringError::TooLarge)) if self.effort.max_nodes < Effort::UNROLLED.max_nodes => {
                    self.effort.is_quick = true;
                    self.roll_back(before);
                }
                _ => self.roll_back(before),
            }
        }
        let param_sources =
            self.param_sources.filter(|param_sources| self.graph.only_params() == Some(param_sources.len()));
        let routine = Routine { graph: self.graph, entries, used: self.layout.used.clone(), has_distinct_moves };
        Ok(LoweredRules {
            routine,
            reach: self.reach,
            param_sources,
            case_reads: self.case_reads.filter(|_| self.surroundings.fixed.is_empty() && self.calls.sites.is_empty()),
            column_cache: self.column_cache,
            calls: self.calls,
            surroundings: self.surroundings,
            is_quick: self.effort.is_quick,
            is_speculative: self.has_speculated,
        })
    }

    /// The effects that put out the value of an expression at a state.
    fn query(&mut self, expr: &Expr) -> Lowered<Vec<Effect>> {
        let findings = &self.rules.find.findings;
        let costs = if self.rules.takes_negative_costs() { Interval::ANY } else { Interval::new(0, i64::MAX) };
        (self.effects, self.guard, self.facts, self.locals) = (Vec::new(), Node::TRUE, Vec::new(), Vec::new());
        self.inlined_calls.clear();
        for &local in &expr.reads.locals {
            let value = match Some(local) {
                local if local == findings.distance => Sym::Scalar(self.graph.argument(0, costs)),
                local if local == findings.remaining => Sym::Scalar(self.graph.argument(2, costs)),
                local if local == findings.on_shortest => Sym::Scalar(self.graph.argument(1, Interval::FLAG)),
                _ => self.outer_local(local),
            };
            self.bind(local, value);
        }
        let words = vec![self.word_of(expr)?];
        self.effects.push(Effect::Emit { condition: Node::TRUE, words, cost: None, ways: None });
        Ok(std::mem::take(&mut self.effects))
    }

    /// A scalar as a search takes it.
    fn word_of(&mut self, expr: &Expr) -> Lowered<Node> {
        self.scalar_of(expr).map(|scalar| if expr.ty == Type::Real { self.float_bits(scalar) } else { scalar })
    }

    /// A local around the search.
    fn outer_local(&mut self, local: LocalId) -> Sym {
        let (value, passed) = (self.rules.frame.get(local), &mut self.surroundings.passed);
        let has_room = SEARCH_ARGUMENTS + passed.len() + 3 <= ARGUMENTS;
        let mut argument = |axis, interval| {
            let place = passed.iter().position(|&known| known == (local, axis)).unwrap_or(passed.len());
            passed.extend((place == passed.len()).then_some((local, axis)));
            self.graph.argument((SEARCH_ARGUMENTS + place) as u32, interval)
        };
        match value {
            Value::Cell(cell) if self.settings.passes_locals && has_room => {
                let layer = if cell.dims == Dims::Three { argument(0, Interval::ANY) } else { Node::ZERO };
                Sym::Cell([layer, argument(1, Interval::ANY), argument(2, Interval::ANY)])
            }
            _ if self.settings.passes_locals && has_room && real::ordinal_of(value).is_some() => {
                Sym::Scalar(argument(0, if let Value::Bool(_) = value { Interval::FLAG } else { Interval::ANY }))
            }
            _ => {
                self.surroundings.fixed.push(local);
                self.known(value.clone(), self.settings.is_general)
            }
        }
    }

    /// Counts work, and gives up on rules that grow too large.
    fn charge(&mut self, work: usize) -> Lowered<()> {
        const POLL_INTERVAL: usize = 1024;
        /// How many times the limit on work may be spent on what is rolled back.
        const MAX_WASTE: usize = 16;
        let (before, Effort { max_nodes, max_work, .. }) = (self.work, self.effort);
        self.work = before.saturating_add(work);
        if self.work > max_work || self.nodes() > max_nodes || self.dropped_work > MAX_WASTE * max_work {
            return Err(LoweringError::TooLarge);
        }
        if before / POLL_INTERVAL != self.work / POLL_INTERVAL {
            self.rules.scope.budget.poll()?;
        }
        Ok(())
    }

    /// A value that comes from outside the rules.
    fn known(&mut self, value: Value, varies: bool) -> Sym {
        self.param_sources.take_if(|_| varies);
        Sym::Known(value, varies)
    }

    /// A number of the case: a param if it varies.
    fn number(&mut self, value: i64, varies: bool) -> Node {
        const MODEST: Interval = Interval::new(-1 << 30, 1 << 30);
        match varies {
            true => self.graph.param(value, if MODEST.holds(value) { MODEST } else { Interval::ANY }),
            false => self.graph.constant(value),
        }
    }

    /// A length or an extent.
    fn size(&mut self, size: usize, varies: bool) -> Lowered<Node> {
        let Ok(value) = i64::try_from(size) else { return unsupported("a range this long") };
        let class = Interval::new(0, i64::try_from(size_class(size)).unwrap_or(i64::MAX));
        Ok(if varies { self.graph.param(value, class) } else { self.graph.constant(value) })
    }

    fn ordinal(&mut self, value: &Value, varies: bool) -> Node {
        let ordinal = real::ordinal_of(value).expect("the checker promised a scalar");
        match value {
            Value::Bool(_) if varies => self.graph.param(ordinal, Interval::FLAG),
            _ => self.number(ordinal, varies),
        }
    }
}
