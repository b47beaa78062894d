//! The states that a search starts from, in the order that breaks ties.

use super::lints::tiles_note;
use super::{Domain, Frame, Rules, Scope, State, placed};
use crate::diagnostic::{Code, Diagnostic, Result, Span, counted};
use crate::program::{Expr, First, Place, PlaceList, Variable, VariableId};
use crate::value::{Cell, Grid, List, ListBuilder, MAX_ITEMS, Type, Value, quoted, quoted_as};
use crate::vocabulary::Objective;

pub struct Starts {
    /// In order, distinct and not blocked. `within` has not been tested. `regions` has none.
    pub states: Vec<State>,
    /// One for each variable.
    pub domains: Vec<Domain>,
    /// The warning, if there are starts and every one is blocked.
    pub all_blocked: Option<Diagnostic>,
}

/// The starts so far.
#[derive(Default)]
struct Gathered<'a> {
    states: Vec<State>,
    /// All of `states` but the first, which spares the usual search, with its one start, a table.
    later: foldhash::HashSet<State>,
    /// The line that blocked the first start to be blocked, or the step at which it failed to settle.
    blocker: Option<&'a Span>,
}

impl<'a> Rules<'a> {
    /// The cells of `from` or `start`, in order. They may repeat, and `blocked` has not been tested.
    pub fn start_cells(&self) -> Result<List> {
        let place = self.start().expect("the checker demands a start for the walker");
        let board = self.scope.borrow_board()?;
        let mut frame = self.frame.clone();
        match &place.list {
            Some(PlaceList::Tiles(tiles)) => self.cells_of_tiles(board, tiles, &mut frame),
            Some(PlaceList::Cells(cells)) => self.listed_cells(board, cells, &mut frame),
            None => self.cells_where(board, &place.test, &mut frame),
        }
        .map_err(|error| placed(error, &place.span))
    }

    /// Call this before `moves`. A start on terrain is dropped before its first values are evaluated.
    pub fn starts(&self) -> Result<Starts> {
        let mut gathered = Gathered::default();
        if !self.scope.program.has_walker {
            self.gather(None, &mut gathered)?;
        } else if self.find.objective != Objective::Regions {
            for cell in self.start_cells()?.iter() {
                self.scope.pace.charge(1)?;
                // A start that settles may leave the terrain that it is on.
                let terrain = if self.scope.program.settling.is_empty() { self.terrain_at(cell.cell())? } else { None };
                match terrain {
                    Some(line) => gathered.blocker = gathered.blocker.or(Some(&line.span)),
                    None => self.gather(Some(cell), &mut gathered)?,
                }
            }
        }
        let all_blocked = gathered.blocker.filter(|_| gathered.states.is_empty()).map(|span| self.all_blocked(span));
        Ok(Starts { states: gathered.states, domains: self.settle_domains(&[])?.to_vec(), all_blocked })
    }

    /// The warning for a search whose starts are all blocked, the first by this line or step.
    fn all_blocked(&self, blocker: &Span) -> Diagnostic {
        let start = self.start().map_or(&self.find.span, |start| &start.span);
        let program = self.scope.program;
        let mut lines = program.terrain.iter().map(|line| &line.span).chain(program.filters.iter().map(|it| &it.span));
        let help = if lines.any(|line| line == blocker) {
            "a blocked state is never entered, nor started from: move the start, or narrow `blocked`"
        } else {
            "`settle` runs at the start and repeats until nothing changes, and a step of it that fails cancels it all: \
             write `slide` to fall as far as possible, or `after move` for what happens once a move"
        };
        Diagnostic::new(Code::BlockedStart, "every start is blocked, so the search finds nothing")
            .at(start, "the search starts here")
            .at(blocker, "this blocks it")
            .with_help(help)
    }

    pub fn start(&self) -> Option<&'a Place> {
        self.find.from.as_ref().or(self.scope.program.start.as_ref())
    }

    fn cells_of_tiles(&self, board: &Grid, tiles: &Expr, frame: &mut Frame) -> Result<List> {
        let value = self.scope.eval(tiles, frame)?;
        let cells = board.cells_holding(&self.scope.tile_list(tiles, &value), self.scope.budget)?;
        if cells.is_empty() {
            return Err(Diagnostic::new(
                Code::BadStart,
                format!("the start {} is nowhere on the board", quoted(&value)),
            )
            .at(&tiles.span, "no cell holds this")
            .with_note(tiles_note(board))
            .with_help(match board.shape().area() {
                0 => "if a size of 0 marks the end of the input, say so: `input repeat until rows == 0 { ... }`",
                _ => "start from a tile that the board has, in the same letter case, or from a cell, as in `(0, 0)`",
            }));
        }
        Ok(cells)
    }

    fn listed_cells(&self, board: &Grid, cells: &Expr, frame: &mut Frame) -> Result<List> {
        let list = self.scope.eval(cells, frame)?.into_list();
        let is_outside = |cell: &Cell| board.shape().index(*cell).is_none();
        let outside = match list {
            List::Cells(shape) if shape == board.shape() => None,
            _ => list.iter().map(|cell| cell.cell()).find(is_outside),
        };
        let Some(cell) = outside else { return Ok(list) };
        Err(Diagnostic::new(Code::BadStart, format!("the start {cell} is outside the board of {}", board.shape()))
            .at(&cells.span, format!("this gives {cell}"))
            .with_help("a cell is `(row, col)`, each counted from 0; `cell xy` and `cell from 1` read other input"))
    }

    fn cells_where(&self, board: &Grid, condition: &Expr, frame: &mut Frame) -> Result<List> {
        let mut cells = ListBuilder::new(self.scope.budget);
        for cell in board.shape().cells().map(Value::Cell) {
            frame.state.clear();
            frame.state.push(cell.clone());
            if self.scope.holds(condition, frame).map_err(|error| self.in_state(error, &frame.state))? {
                cells.push(cell)?;
            }
        }
        Ok(cells.finish())
    }

    /// Adds the starts at one cell, or all of them if there is no walker.
    fn gather(&self, here: Option<Value>, gathered: &mut Gathered<'a>) -> Result<()> {
        let variables = &self.scope.program.variables;
        let mut frame = Frame::new(here.into_iter().collect(), Vec::new());
        let choices = (0..variables.len()).map(|index| self.first_values(VariableId(index), &mut frame));
        let choices = choices.collect::<Result<Vec<_>>>().map_err(|error| self.in_state(error, &frame.state))?;
        if let Some(index) = choices.iter().position(|values| values.len() > MAX_ITEMS) {
            return Err(too_many(choices[index].len(), self.first_span(VariableId(index))));
        }
        let domains = self.settle_domains(&choices)?;
        for (index, (values, domain)) in choices.iter().zip(domains).enumerate() {
            for value in values.iter() {
                self.scope.pace.charge(value.weight())?;
                if !domain.contains(&value) {
                    let error = outside_domain(&variables[index], &value, domain, self.first_span(VariableId(index)));
                    return Err(self.in_state(error, &frame.state));
                }
            }
        }
        if choices.iter().any(List::is_empty) {
            return Ok(());
        }
        let mut indexes = vec![0; choices.len()];
        loop {
            self.admit(
                choices.iter().zip(&indexes).flat_map(|(values, &index)| values.get(index)).collect(),
                gathered,
            )?;
            let Some(turning) = (0..indexes.len()).rfind(|&index| indexes[index] + 1 < choices[index].len()) else {
                return Ok(());
            };
            indexes[turning] += 1;
            indexes[turning + 1..].fill(0);
        }
    }

    fn admit(&self, state: State, gathered: &mut Gathered<'a>) -> Result<()> {
        self.scope.pace.charge(state.iter().map(Value::weight).sum())?;
        let mut frame = Frame::new(state.to_vec(), Vec::new());
        let settled =
            self.run(&self.scope.program.settling, &mut frame).map_err(|error| self.in_state(error, &state))?;
        if let Some(cancellation) = settled.break_value() {
            gathered.blocker.get_or_insert(cancellation.span);
            return Ok(());
        }
        let state: State = if self.scope.program.settling.is_empty() { state } else { frame.state.into() };
        if let Some(line) = self.filter_at(&state)? {
            gathered.blocker.get_or_insert(&line.span);
        } else if gathered.states.first().is_none_or(|first| *first != state && gathered.later.insert(state.clone())) {
            self.scope.budget.grow_table::<State>(gathered.later.len(), gathered.later.capacity())?;
            self.scope.budget.grow(&mut gathered.states, 1)?;
            gathered.states.push(state);
        }
        Ok(())
    }

    /// The values that a variable starts from, in a frame that holds the start's `here`.
    fn first_values(&self, id: VariableId, frame: &mut Frame) -> Result<List> {
        let given = self.firsts.iter().find(|(variable, _)| *variable == id);
        let only = match (given, &self.scope.program.variables[id.0].first) {
            (Some((_, value)), _) => value.clone(),
            (None, None) => frame.state[id.0].clone(),
            (None, Some(First::One(value))) => self.scope.eval(value, frame)?,
            (None, Some(First::Each(values))) => return Ok(self.scope.eval(values, frame)?.list().clone()),
        };
        Ok(vec![only].into())
    }

    fn first_span(&self, id: VariableId) -> &'a Span {
        let variable = &self.scope.program.variables[id.0];
        let given = self.find.with_firsts.iter().find(|(variable, _)| *variable == id);
        match (given, &variable.first) {
            (Some((_, value)), _) | (None, Some(First::One(value) | First::Each(value))) => &value.span,
            (None, None) => &variable.span,
        }
    }

    /// The domains, which the first call computes from each variable's first values.
    pub fn settle_domains(&self, choices: &[List]) -> Result<&[Domain]> {
        if let Some(domains) = self.domains.get() {
            return Ok(domains);
        }
        let domains = self.scope.program.variables.iter().enumerate().map(|(index, variable)| {
            self.scope.domain(&variable.domain, choices.get(index).and_then(|values| values.get(0)))
        });
        let domains = domains.collect::<Result<_>>()?;
        Ok(self.domains.get_or_init(|| domains))
    }
}

impl Scope<'_> {
    /// The tiles that a place names, given the value of its one tile or its string.
    pub(super) fn tile_list(&self, tiles: &Expr, value: &Value) -> List {
        let board = self.program.board.as_ref().map(|board| &board.value.ty);
        match (value, board) {
            (Value::List(list), Some(Type::Grid(_, tile))) if **tile != tiles.ty => list.clone(),
            _ => vec![value.clone()].into(),
        }
    }
}

fn too_many(count: usize, span: &Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, format!("`each` gives at most {MAX_ITEMS} first values"))
        .at(span, format!("this has {count}"))
        .with_help("every start is kept in memory, so begin with fewer, and let a move reach the others")
}

fn outside_domain(variable: &Variable, value: &Value, domain: &Domain, span: &Span) -> Diagnostic {
    let help = match (domain, value) {
        (Domain::List(_, len), Value::List(list)) if list.len() != *len => {
            format!("the domain asks for {}, and this has {}", counted(*len, "item"), list.len())
        }
        (Domain::Varying(_, lengths), Value::List(list)) if !lengths.contains(&list.len()) => {
            format!("this has {}, which is not a length that the domain allows", counted(list.len(), "item"))
        }
        (Domain::OneOf(list), _) if list.is_empty() => {
            "the domain is empty: a range runs upwards, as in `0..=10`".into()
        }
        (Domain::OneOf(List::Range { .. }), _) => {
            "widen the domain; `a..b` stops before `b`, and `a..=b` takes it in".into()
        }
        _ => "start from a value in the domain, or widen the domain".into(),
    };
    let (name, value) = (&variable.name, quoted_as(value, &variable.ty));
    Diagnostic::new(
        Code::OutsideDomain,
        format!("the first value of `{name}`, {value}, is outside its domain, {domain}"),
    )
    .at(span, format!("this gives {value}"))
    .at(&variable.span, format!("`{name}` is declared here"))
    .with_help(help)
}
