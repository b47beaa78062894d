//! Compiles one `find` as often as it is run, doing as little of the work again as it can.
//!
//! From the second search on, what varies between cases is lowered to params and tables, so that the routine comes out
//! equal to an earlier one and its code is used again. If only a few numbers vary, it is not even lowered again.

use std::sync::Arc;

use super::Compiled;
use super::code::{Code, Machine};
use super::ir::{CaseData, Interval};
use super::layout::Layout;
use super::lower::{Lowering, Product, Recipe, Stock};
use super::refusal::{Lowered, Refusal};
use super::routine::{Entry, Routine};
use crate::eval::{Domain, Frame, Rules, Starts};

/// How many routines keep their code.
const REMEMBERED: usize = 128;

#[derive(Default)]
pub struct Compiler {
    /// The latest first.
    known: Vec<(Routine, Arc<Code>)>,
    /// For each `int` variable, a range that moves were last proved not to leave.
    ranges: Vec<Interval>,
    /// All that the latest routine needs of a case, if that is only some numbers.
    recipe: Option<(Recipe, Arc<Layout>)>,
    stock: Stock,
}

impl Compiler {
    pub fn compile(&mut self, rules: &Rules, starts: &Starts) -> Lowered<Compiled> {
        let (data, layout) = match self.by_recipe(rules, starts) {
            Some(ready) => ready,
            None => self.afresh(rules, starts)?,
        };
        let machine = Machine::new(&self.known[0].1, &data, rules.scope.budget)?;
        Ok(Compiled { layout, machine, has_costs: rules.scope.program.has_costs() })
    }

    fn by_recipe(&self, rules: &Rules, starts: &Starts) -> Option<(CaseData, Arc<Layout>)> {
        let (recipe, layout) = self.recipe.as_ref().filter(|(_, layout)| layout.suits(starts))?;
        // Under another search's `with`, there is no estimate.
        if self.known[0].0.steps(Entry::Estimate).is_some() != rules.estimate().is_some() {
            return None;
        }
        let params = recipe.iter().map(|(expr, interval)| {
            Some(rules.scope.eval(expr, &mut Frame::default()).ok()?.int()).filter(|&value| interval.holds(value))
        });
        Some((CaseData::of_params(params.collect::<Option<_>>()?), Arc::clone(layout)))
    }

    fn afresh(&mut self, rules: &Rules, starts: &Starts) -> Lowered<(CaseData, Arc<Layout>)> {
        let is_general = !self.known.is_empty();
        let (Product { mut routine, recipe, stock, .. }, layout) =
            self.lower(rules, starts, is_general).or_else(|refusal| match refusal {
                Refusal::Unsupported { .. } if is_general => self.lower(rules, starts, false),
                refusal => Err(refusal),
            })?;
        let (data, layout) = (routine.graph.take_case_data(), Arc::new(layout));
        match self.known.iter().position(|(known, _)| *known == routine) {
            Some(place) => self.known[..=place].rotate_right(1),
            None => {
                self.known.truncate(REMEMBERED - 1);
                self.known.insert(0, (routine.clone(), Arc::new(Code::new(routine))));
            }
        }
        self.recipe = recipe.map(|recipe| (recipe, Arc::clone(&layout)));
        self.stock = stock;
        Ok((data, layout))
    }

    /// Lowers the rules with each `int` variable packed into the range that the conditions on its moves keep it in.
    fn lower(&mut self, rules: &Rules, starts: &Starts, is_general: bool) -> Lowered<(Product, Layout)> {
        let within = |ranges: &[Interval]| -> Lowered<_> {
            let layout = Layout::new(rules.scope.program, &starts.domains, ranges, is_general)?;
            Ok((Lowering::lower(rules, &layout, is_general, &self.stock)?, layout))
        };
        let if_kept_to = |ranges: &[Interval]| -> Lowered<_> {
            let is_inside = |(held, &range): (Option<Interval>, _)| held.is_none_or(|held| held.is_within(range));
            Ok(Some(within(ranges)?).filter(|(product, _)| held(product, starts).zip(ranges).all(is_inside)))
        };
        if !self.ranges.is_empty()
            && let Some(lowered) = if_kept_to(&self.ranges)?
        {
            return Ok(lowered);
        }
        self.ranges = vec![Interval::ANY; starts.domains.len()];
        let wide = within(&self.ranges)?;
        let ranges: Vec<_> = held(&wide.0, starts).map(|held| held.map_or(Interval::ANY, Interval::rounded)).collect();
        if ranges != self.ranges
            && let Some(narrow) = if_kept_to(&ranges)?
        {
            self.ranges = ranges;
            return Ok(narrow);
        }
        Ok(wide)
    }
}

/// For each `int` variable, the values that it starts from or that a move may give it.
fn held(product: &Product, starts: &Starts) -> impl Iterator<Item = Option<Interval>> {
    product.reach.iter().zip(&starts.domains).enumerate().map(|(index, (&reach, domain))| {
        let firsts = starts.states.iter().map(|state| state[index].int()).map(|first| Interval::new(first, first));
        (*domain == Domain::Int).then(|| firsts.chain(reach).reduce(Interval::hull))?
    })
}
