//! Lowers the rules of one search to the IR, by running them on a state that is not known yet.
//!
//! Whatever reads no state is left to the reference evaluator. There are no branches: both sides of a condition are
//! lowered, each under a guard, and an error becomes a fault that counts only where its guard holds. So lowering may
//! raise a fault too many, which costs only speed, but never one too few.

mod arithmetic;
mod block;
mod builtins;
mod codes;
mod column;
mod compare;
mod distinct;
mod expr;
mod fold;
mod grids;
mod guard;
mod lists;
mod lookup;
mod loops;
mod moves;
mod reshape;
mod state;
mod stock;
mod sym;
mod text;

use super::form::size_class;
use super::ir::{Graph, Interval, Node, Step};
use super::layout::Layout;
use super::refusal::{Lowered, Refusal, unsupported};
use super::routine::{Entry, Routine};
use crate::eval::Rules;
use crate::program::Expr;
use crate::value::Value;
use column::Memo;
use state::Store;
pub use stock::Stock;
use sym::Sym;

/// Beyond this many nodes, compiling would take longer than most searches.
const MAX_NODES: usize = 30_000;
/// The most expressions and items that one attempt goes through.
const MAX_WORK: usize = 300_000;
/// How many copies of a loop's body unrolling may make, nested loops multiplied; and how many on a second attempt.
const COPIES: [usize; 2] = [256, 4];

pub struct Lowering<'a> {
    rules: &'a Rules<'a>,
    layout: &'a Layout,
    graph: Graph,
    /// Whether what varies between cases becomes params.
    is_general: bool,
    /// The steps so far of the innermost loop or branch.
    steps: Vec<Step>,
    /// Holds where the code being lowered is reached.
    guard: Node,
    /// Flags that hold wherever the guard does.
    facts: Vec<Node>,
    store: Store,
    locals: Vec<Option<Sym>>,
    /// How many more copies unrolling may make of the code being lowered.
    copies: usize,
    work: usize,
    memo: Memo,
    /// What the last lowering of this search left, and what this one will.
    earlier: &'a Stock,
    stock: Stock,
    reach: Vec<Option<Interval>>,
    /// The nodes whose value can be told from the new state of a move.
    told: Vec<Node>,
    /// `None` once anything else of the case has shaped the routine.
    recipe: Option<Recipe>,
}

/// The int expression behind each param, and the interval that its value must lie in.
pub type Recipe = Vec<(Expr, Interval)>;

pub struct Product {
    pub routine: Routine,
    /// For each `int` variable, the values that moves may give it, if any changes it.
    pub reach: Vec<Option<Interval>>,
    /// Present if the routine is the same for any case with the same domains whose params fit it.
    pub recipe: Option<Recipe>,
    pub stock: Stock,
}

const TOO_LARGE: &str = "rules this large";

impl<'a> Lowering<'a> {
    pub fn lower(rules: &'a Rules<'a>, layout: &'a Layout, is_general: bool, earlier: &'a Stock) -> Lowered<Product> {
        let attempt = |copies| {
            let lowering = Self {
                rules,
                layout,
                graph: Graph::new(),
                is_general,
                steps: Vec::new(),
                guard: Node::TRUE,
                facts: Vec::new(),
                store: Store::default(),
                locals: Vec::new(),
                copies,
                work: 0,
                memo: Memo::default(),
                earlier,
                stock: Stock::default(),
                reach: vec![None; layout.variables.len()],
                told: Vec::new(),
                recipe: is_general.then(Vec::new),
            };
            lowering.routine()
        };
        attempt(COPIES[0]).or_else(|refusal| match refusal {
            Refusal::Unsupported { what: TOO_LARGE, .. } => attempt(COPIES[1]),
            refusal => Err(refusal),
        })
    }

    fn has_room_to_spare(&self) -> bool {
        self.graph.size() < MAX_NODES / 4 && self.work < MAX_WORK / 4
    }

    fn routine(mut self) -> Lowered<Product> {
        let (rules, find) = (self.rules, self.rules.find);
        self.store = self.first_store()?;
        self.moves()?;
        let has_distinct_moves = self.has_distinct_moves();
        let mut entries = vec![(Entry::Moves, std::mem::take(&mut self.steps))];
        let readings = [
            (Entry::Goal, rules.goal().map(|goal| &goal.test)),
            (Entry::Estimate, rules.estimate()),
            (Entry::Deadline, find.within.as_ref().filter(|within| within.reads.state())),
        ];
        for (entry, expr) in readings {
            entries.extend(expr.map(|expr| self.reading(expr)).transpose()?.map(|steps| (entry, steps)));
        }
        for (entry, expr) in [(Entry::Keep, &find.keep), (Entry::Measure, &find.measure)] {
            // The reference evaluator can stand in for one of these without running the whole search.
            match expr.as_ref().filter(|expr| expr.ty.has_ordinals()).map(|expr| self.reading(expr)) {
                Some(Ok(steps)) => entries.push((entry, steps)),
                Some(Err(Refusal::Limit(limit))) => return Err(Refusal::Limit(limit)),
                _ => {}
            }
        }
        let recipe = self.recipe.filter(|recipe| self.graph.only_params() == Some(recipe.len()));
        let routine = Routine { graph: self.graph, entries, used: self.layout.used.clone(), has_distinct_moves };
        Ok(Product { routine, reach: self.reach, recipe, stock: self.stock })
    }

    /// The steps that put out the value of an expression at a state.
    fn reading(&mut self, expr: &Expr) -> Lowered<Vec<Step>> {
        let findings = &self.rules.find.findings;
        (self.steps, self.guard, self.facts, self.locals) = (Vec::new(), Node::TRUE, Vec::new(), Vec::new());
        for &local in &expr.reads.locals {
            let value = match Some(local) {
                local if local == findings.distance => Sym::Scalar(self.graph.argument(0, Interval::new(0, i64::MAX))),
                local if local == findings.on_shortest => Sym::Scalar(self.graph.argument(1, Interval::FLAG)),
                _ => self.known(self.rules.frame.get(local).clone(), self.is_general),
            };
            self.bind(local, value);
        }
        let words = vec![self.scalar_of(expr)?];
        self.steps.push(Step::Emit { condition: Node::TRUE, words, cost: None });
        Ok(std::mem::take(&mut self.steps))
    }

    /// Counts work, and gives up on rules that grow too large.
    fn charge(&mut self, work: usize) -> Lowered<()> {
        const POLL_INTERVAL: usize = 1024;
        let before = self.work;
        self.work = before.saturating_add(work);
        if self.work > MAX_WORK || self.graph.size() > MAX_NODES {
            return unsupported(TOO_LARGE);
        }
        if before / POLL_INTERVAL != self.work / POLL_INTERVAL {
            self.rules.scope.budget.poll()?;
        }
        Ok(())
    }

    /// A value that comes from outside the rules.
    fn known(&mut self, value: Value, varies: bool) -> Sym {
        self.recipe.take_if(|_| varies);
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
        let ordinal = value.ordinal().expect("the checker promised a scalar");
        match value {
            Value::Bool(_) if varies => self.graph.param(ordinal, Interval::FLAG),
            _ => self.number(ordinal, varies),
        }
    }
}
