//! The objectives that the bit kernels answer: those that ask which cells are reached and when, but for no path.

use super::board::{FEW, StartCells, sorted_places};
use super::kernel::{
    BitFrontier, BlockLayout, Lookup, Mask, Patch, Reduced, Reduction, Regions, StepTable, by_distance, flood,
};
use super::proof::Area;
use super::{Walk, fewest};
use crate::diagnostic::Result;
use crate::job::Finding;
use crate::job::aggregate::DepthHistogram;
use crate::search::Cost;
use crate::value::Value;
use crate::vocabulary::{Objective, Strategy};

type Visitor<'v> = dyn FnMut(BitFrontier) + 'v;

impl Walk<'_> {
    pub(super) fn regions(&self) -> Result<Finding> {
        let (model, budget) = (&self.prepared.model, self.job.meter.budget);
        let open = self.open_mask(&model.open)?;
        let enterable = (!model.enters_all_open()).then(|| self.open_mask(model.enterable())).transpose()?;
        let regions = Regions::new(&open, enterable.as_ref(), &self.prepared.offsets, budget);
        let cells = open.count();
        self.job.meter.tick(cells, cells * model.offsets.len(), 0)?;
        if !self.job.wants_groups() {
            return Ok(Finding::Regions(regions.count()?, Vec::new()));
        }
        let (mut count, mut region) = (0, self.unreached()?);
        regions.label(|place, group| (count, region[place]) = (count.max(group + 1), group as i64))?;
        Ok(Finding::Regions(count, region))
    }

    /// `None` if the kernels cannot answer, or would not pay. A best cell comes without its path.
    pub(super) fn by_bits(&self, starts: &StartCells) -> Result<Option<Finding>> {
        let (job, find) = (self.job, self.job.rules.find);
        let is_large = self.shape.area() >= job.tuning.kernel_area;
        let is_proved = find.keep.is_some() == self.clauses.keep.is_some();
        let scans = self.measure.as_ref().is_some_and(|measure| measure.can_scan());
        // The kernels stand in for another strategy only where it would walk every ray from every cell.
        let scans_rays = is_proved && scans && self.measure.as_ref().is_some_and(|measure| measure.has_rays());
        let pays = is_large && !self.prepared.is_narrow && (job.strategy == Strategy::Bfs || scans_rays);
        let Some(steps) = pays.then(|| self.prepared.model.steps()).flatten() else { return Ok(None) };
        let finding = match find.objective {
            _ if self.asks_fewest_steps() => self.nearest_goal(steps, starts),
            Objective::Distances => self.distances(steps, starts),
            Objective::Count if is_proved => self.aggregate(steps, starts),
            Objective::Sum | Objective::Max | Objective::Min if is_proved && scans => self.aggregate(steps, starts),
            _ if job.needs_only_histogram() => self.histogram(steps, starts),
            _ => return Ok(None),
        };
        if job.strategy != Strategy::Bfs {
            job.meter.note_method("a flood fill ran in its place, so that the rays are scanned for all cells at once");
        }
        finding.map(Some)
    }

    fn nearest_goal(&self, steps: &StepTable, starts: &StartCells) -> Result<Finding> {
        let mut unseen = self.open_mask(self.prepared.model.enterable())?;
        let (goal, mut nearest) = (self.mask(self.clauses.goal.as_ref().expect("the checker demands a goal"))?, None);
        let bound = self.bound();
        by_distance(
            steps,
            &mut unseen,
            self.start_patches(starts)?,
            self.job.meter,
            #[inline(always)]
            |frontier| {
                nearest = goal.meets(frontier.patches).then_some(frontier.distance);
                nearest.is_none() && frontier.distance < bound
            },
        )?;
        Ok(fewest(nearest))
    }

    fn distances(&self, steps: &StepTable, starts: &StartCells) -> Result<Finding> {
        let (mut unseen, mut costs) = (self.open_mask(self.prepared.model.enterable())?, self.unreached()?);
        let layout = unseen.layout();
        self.spread(
            steps,
            &mut unseen,
            self.start_patches(starts)?,
            &mut |BitFrontier { distance, patches, .. }| {
                patches.iter().flat_map(|&patch| layout.places(patch)).for_each(|place| costs[place] = distance);
            },
        )?;
        Ok(Finding::Distances(costs))
    }

    fn histogram(&self, steps: &StepTable, starts: &StartCells) -> Result<Finding> {
        let (mut unseen, mut histogram) =
            (self.open_mask(self.prepared.model.enterable())?, DepthHistogram::new(self.job));
        self.spread(steps, &mut unseen, self.start_patches(starts)?, &mut |frontier| {
            histogram.add(frontier.distance, frontier.count as u64);
        })?;
        Ok(Finding::DepthHistogram(histogram))
    }

    fn aggregate(&self, steps: &StepTable, starts: &StartCells) -> Result<Finding> {
        let (find, mut kept) = (self.job.rules.find, self.reach(steps, starts)?);
        if let Some(keep) = &self.clauses.keep {
            kept.combine(&self.mask(keep)?, |reached, kept| reached & kept);
        }
        let count = kept.count();
        let Reduced { value, place } = match (&self.measure, find.objective) {
            _ if count == 0 => return Ok(Finding::Nothing),
            (None, _) => Reduced { value: count as i64, place: None },
            (Some(measure), Objective::Max) => measure.reduce(Reduction::Max, &kept)?,
            (Some(measure), Objective::Min) => measure.reduce(Reduction::Min, &kept)?,
            (Some(measure), _) => measure.reduce(Reduction::Total, &kept)?,
        };
        let Some(place) = place else { return Ok(Finding::Answer(Value::Int(value), Vec::new())) };
        let best = [Value::Cell(self.shape.cell(place))].into();
        Ok(Finding::Answer(Value::from_ordinal(value, &find.answer_type), vec![best]))
    }

    /// The cells that can be reached.
    fn reach(&self, steps: &StepTable, starts: &StartCells) -> Result<Mask> {
        let (meter, starts) = (self.job.meter, self.start_patches(starts)?);
        let mut reached = self.open_mask(self.prepared.model.enterable())?;
        starts.iter().for_each(|&start| reached.insert(start));
        let (mut unseen, is_bounded) = (reached.try_clone(meter.budget)?, self.bound() < Cost::MAX);
        if is_bounded {
            self.spread(steps, &mut unseen, starts, &mut |_| {})?;
        } else {
            flood(steps, &mut unseen, starts, meter.budget)?;
        }
        reached.combine(&unseen, |all, unseen| all & !unseen);
        if !is_bounded {
            steps.tick(meter, reached.count(), 0)?;
        }
        Ok(reached)
    }

    /// Searches breadth first as far as `within` allows.
    fn spread(&self, steps: &StepTable, unseen: &mut Mask, starts: Vec<Patch>, visit: &mut Visitor) -> Result<()> {
        let bound = self.bound();
        by_distance(steps, unseen, starts, self.job.meter, |frontier| {
            let goes_on = frontier.distance < bound;
            visit(frontier);
            goes_on
        })
    }

    fn start_patches(&self, starts: &StartCells) -> Result<Vec<Patch>> {
        let budget = self.job.meter.budget;
        match starts {
            StartCells::Few(places) => BlockLayout::new(self.shape).patches(places, budget),
            StartCells::Many(tiles) => self.open_mask(&tiles.and(&self.prepared.model.open))?.patches(budget),
        }
    }

    fn mask(&self, area: &Area) -> Result<Mask> {
        let (layout, budget) = (BlockLayout::new(self.shape), self.job.meter.budget);
        let places: Vec<_> = match area {
            Area::Tiles(tiles) => tiles.places(self.tiles).take(FEW + 1).collect(),
            Area::Cells(cells) => sorted_places(std::slice::from_ref(cells), self.shape, budget)?,
        };
        if let (Area::Tiles(tiles), true) = (area, places.len() > FEW) {
            return Mask::of_tiles(layout, self.tiles, tiles, budget);
        }
        let mut mask = Mask::empty(layout, budget)?;
        places.into_iter().for_each(|place| mask.insert(layout.patch(self.shape.cell(place))));
        Ok(mask)
    }

    /// The cells of these tiles, but for the closed ones.
    fn open_mask(&self, tiles: &Lookup<bool>) -> Result<Mask> {
        let layout = BlockLayout::new(self.shape);
        let mut mask = Mask::of_tiles(layout, self.tiles, tiles, self.job.meter.budget)?;
        self.prepared.closed.iter().for_each(|&place| mask.remove(layout.patch(self.shape.cell(place))));
        Ok(mask)
    }

    /// -1 for each cell.
    fn unreached(&self) -> Result<Vec<i64>> {
        self.job.meter.budget.reserve(self.tiles.len() * size_of::<i64>())?;
        Ok(vec![-1; self.tiles.len()])
    }
}
