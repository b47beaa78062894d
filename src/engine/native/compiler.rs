//! Compiles one `find` as often as it is run, doing as little of the work again as it can.
//!
//! From the second search on, what varies between cases is lowered to params and tables, so that the routine comes out
//! equal to an earlier one and its code is used again. If only a few numbers vary, it is not even lowered again.
//! Such general code can be several times slower, so a search that grows long on it starts over on code of its own.

use std::sync::Arc;

use super::Compiled;
use super::code::{Code, Machine};
use super::ir::CaseData;
use super::layout::Layout;
use super::lower::{Lowering, Product, Recipe, Stock};
use super::ranges::Ranges;
use super::refusal::{Lowered, Refusal};
use super::routine::{Entry, Routine};
use crate::eval::{Frame, Rules, Starts};

/// How many routines keep their code.
const REMEMBERED: usize = 128;
/// After a long search, this many more are specialised in case they are long too.
const SPECIALISED: usize = 16;

#[derive(Default)]
pub struct Compiler {
    /// The latest first.
    known: Vec<(Routine, Arc<Code>)>,
    ranges: Ranges,
    /// How many more searches get code of their own. `None` until the first has ended, which does too.
    to_specialise: Option<usize>,
    /// All that the latest routine needs of a case, if that is only some numbers.
    recipe: Option<(Recipe, Arc<Layout>)>,
    stock: Stock,
}

impl Compiler {
    /// Only a search that stores its states gains from narrow ones, and so `may_guess` the ranges of `int` variables.
    pub fn compile(&mut self, rules: &Rules, starts: &Starts, may_guess: bool) -> Lowered<Compiled> {
        let (data, layout, is_general) = match self.by_recipe(rules, starts) {
            Some((data, layout)) => (data, layout, true),
            None => self.afresh(rules, starts, may_guess)?,
        };
        let machine = Machine::new(&self.known[0].1, &data, rules.scope.budget)?;
        Ok(Compiled {
            layout,
            machine,
            has_costs: rules.scope.program.has_costs(),
            is_guessed: self.ranges.are_guessed,
            is_general,
        })
    }

    /// Takes note of a search that has ended, or has outgrown general code.
    pub fn note_search(&mut self, is_long: bool) {
        self.to_specialise =
            Some(if is_long { SPECIALISED } else { self.to_specialise.unwrap_or(0).saturating_sub(1) });
        self.recipe.take_if(|_| is_long);
    }

    /// Gives up the guessed ranges, since a search has left one.
    pub fn widen(&mut self) {
        self.ranges.widen();
        self.recipe = None;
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

    fn afresh(&mut self, rules: &Rules, starts: &Starts, may_guess: bool) -> Lowered<(CaseData, Arc<Layout>, bool)> {
        let mut is_general = self.to_specialise == Some(0);
        let mut lower = |is_general| {
            self.ranges.narrowest(starts, may_guess, |ranges| {
                let layout = Layout::new(rules.scope.program, &starts.domains, ranges, is_general)?;
                Ok((Lowering::lower(rules, &layout, is_general, &self.stock)?, layout))
            })
        };
        let (Product { mut routine, recipe, stock, .. }, layout) =
            lower(is_general).or_else(|refusal| match refusal {
                Refusal::Unsupported { .. } if is_general => {
                    is_general = false;
                    lower(false)
                }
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
        Ok((data, layout, is_general))
    }
}
