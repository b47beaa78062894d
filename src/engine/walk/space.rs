//! A walk as a space for the general searches. A state is a site of the lattice.

use super::board::{StartCells, sorted_places};
use super::kernel::{Lattice, Lookup, Measure};
use super::proof::Area;
use super::{Walk, fewest};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::State;
use crate::job::aggregate::{AggregateClause, Standing};
use crate::job::failure;
use crate::job::{Finding, Packing};
use crate::search::{Found, Moves, Numbering, Seen, Shortcuts, Space, StateQuery, Trace, seen_words};
use crate::value::{Shape, Value};

/// About how far rays may be walked between two polls of the budget.
const RAY_CELLS_A_POLL: usize = 1 << 20;

type SiteState = [u64; 1];

struct Sites<'a> {
    lattice: &'a Lattice,
    shape: Shape,
    budget: &'a Budget,
    goal: Option<SiteTest<'a>>,
    keep: Option<SiteTest<'a>>,
    measure: Option<&'a Measure<'a>>,
}

/// An area, as a test of a site.
enum SiteTest<'a> {
    Tiles(&'a Lookup<bool>),
    /// In rising order.
    Sites(Vec<usize>),
}

impl SiteTest<'_> {
    #[inline]
    fn holds(&self, site: usize, tile: u8) -> bool {
        match self {
            Self::Tiles(tiles) => tiles.get(tile),
            Self::Sites(sites) => sites.binary_search(&site).is_ok(),
        }
    }
}

impl<'a> Walk<'a> {
    /// The finding or, given a best cell that is already known, the path to that.
    pub(super) fn by_lattice(&mut self, starts: StartCells, best: Option<(Value, usize)>) -> Result<Finding> {
        let mut lattice = self.prepared.lattice.take().map_or_else(|| self.lattice(), Ok)?;
        let finding = self.search(&mut lattice, starts, best);
        self.prepared.lattice = Some(lattice);
        finding
    }

    fn lattice(&self) -> Result<Lattice> {
        let (prepared, budget) = (&*self.prepared, self.job.meter.budget);
        let mut lattice = Lattice::new(self.shape, self.tiles, prepared.model.enterable(), &prepared.offsets, budget)?;
        prepared.closed.iter().for_each(|&place| lattice.close(lattice.site(place)));
        Ok(lattice)
    }

    fn search(&self, lattice: &mut Lattice, starts: StartCells, best: Option<(Value, usize)>) -> Result<Finding> {
        let (job, clauses) = (self.job, self.clauses);
        let mut starts = match starts {
            StartCells::Few(places) => places,
            StartCells::Many(tiles) => {
                job.meter.budget.reserve(self.open_places(tiles).count() * size_of::<usize>())?;
                self.open_places(tiles).collect()
            }
        };
        starts.iter_mut().for_each(|start| *start = lattice.site(*start));
        let test = |area: &'a Option<Area>| area.as_ref().map(|area| self.test(area, lattice)).transpose();
        let (goal, keep) = (test(&clauses.goal)?, test(&clauses.keep)?);
        if let Some(goal) = goal.as_ref().filter(|_| self.asks_fewest_steps()) {
            let is_goal = |site, tile| goal.holds(site, tile);
            return lattice.fewest_steps(&starts, is_goal, self.bound(), job.meter).map(fewest);
        }
        // The reference evaluator takes the moves of a path again, to label them.
        job.rules.settle_domains(&[])?;
        let starts: Vec<_> = starts.into_iter().map(|site| [site as u64]).collect();
        let goal = best.as_ref().map(|&(_, place)| SiteTest::Sites(vec![lattice.site(place)])).or(goal);
        let space =
            Sites { lattice, shape: self.shape, budget: job.meter.budget, goal, keep, measure: self.measure.as_ref() };
        let Some((answer, _)) = best else { return job.solve(&space, &starts) };
        let way = job.on(&space, &starts).reach_goal(job.strategy, Trace::Path);
        let way = way.map_err(|error| failure::worded(error.map(|site| space.unpack(&site)), job.rules))?;
        let (_, sites) = way.expect("the best cell has been reached before");
        Ok(Finding::Answer(answer, sites.iter().map(|site| space.unpack(site)).collect()))
    }

    fn test(&self, area: &'a Area, lattice: &Lattice) -> Result<SiteTest<'a>> {
        Ok(match area {
            Area::Tiles(tiles) => SiteTest::Tiles(tiles),
            Area::Cells(cells) => {
                let places = sorted_places(std::slice::from_ref(cells), self.shape, self.job.meter.budget)?;
                SiteTest::Sites(places.into_iter().map(|place| lattice.site(place)).collect())
            }
        })
    }
}

impl Sites<'_> {
    fn tested(&self, test: &SiteTest, sites: &[SiteState], values: &mut Vec<i64>) {
        let sites = sites.iter().map(|&[site]| site as usize);
        values.extend(sites.map(|site| i64::from(test.holds(site, self.lattice.tile(site)))));
    }
}

impl Space for Sites<'_> {
    type State = SiteState;

    fn has_costs(&self) -> bool {
        false
    }

    fn expand(&self, sites: &[SiteState], moves: &mut Moves<SiteState>) -> Found<(), SiteState> {
        self.lattice.expand(sites, moves);
        Ok(())
    }

    fn read(&self, query: StateQuery, sites: &[SiteState], values: &mut Vec<i64>) -> Found<(), SiteState> {
        values.clear();
        match (query, &self.goal) {
            (StateQuery::Goal, Some(goal)) => self.tested(goal, sites, values),
            _ => values.resize(sites.len(), 0),
        }
        Ok(())
    }

    fn shortcuts(&self) -> &dyn Shortcuts<SiteState> {
        self
    }

    fn seen(&self) -> Box<dyn Seen<SiteState> + '_> {
        seen_words(Numbering::new(self.lattice.size() as u128, None))
    }

    fn shared(&self) -> Option<&(dyn Space<State = SiteState> + Sync)> {
        Some(self)
    }
}

impl Shortcuts<SiteState> for Sites<'_> {
    fn has_distinct_moves(&self) -> bool {
        true
    }
}

impl Packing for Sites<'_> {
    fn unpack(&self, site: &SiteState) -> State {
        [Value::Cell(self.shape.cell(self.place(site)))].into()
    }

    fn place(&self, &[site]: &SiteState) -> usize {
        self.lattice.place(site as usize)
    }

    fn evaluate(&self, clause: AggregateClause, sites: &[SiteState], _: Standing, values: &mut Vec<i64>) -> bool {
        values.clear();
        match (clause, &self.keep, self.measure) {
            (AggregateClause::Keep, Some(keep), _) => self.tested(keep, sites, values),
            (AggregateClause::Measure, _, Some(measure)) => {
                let longest = self.shape.extents().into_iter().fold(1, i64::max) as usize;
                for sites in sites.chunks(RAY_CELLS_A_POLL.div_ceil(longest)) {
                    if self.budget.poll().is_err() {
                        return false;
                    }
                    values.extend(sites.iter().map(|site| measure.at(self.place(site))));
                }
            }
            _ => return false,
        }
        true
    }
}
