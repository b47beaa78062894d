//! The terrain and the moves of a puzzle, as the steps that the walker takes and the tiles that it may land on.

use std::sync::OnceLock;

use super::Verdict;
use super::prover::Prover;
use super::symbol::{Offset, START, SymbolicCell, SymbolicValue, TileTable};
use super::tables::lookup;
use crate::engine::walk::kernel::{Lookup, StepTable};
use crate::program::{Expr, HERE, Head, Motion, Root, Rule, Step, StepKind, Targets};
use crate::value::{Cell, List, Type};
use crate::vocabulary::Operator;

const VARIES: &str = "a move is not a constant step";

pub struct MoveModel {
    /// In the order of the moves. They are distinct, and none stands still.
    pub offsets: Vec<Cell>,
    /// Whether the rules have one of them more than once.
    pub has_repeats: bool,
    /// The tiles that are not terrain.
    pub open: Lookup<bool>,
    /// Those of them that a step may enter, unless that is all of them. A start need not be one.
    entered: Option<Lookup<bool>>,
    /// Lists of cells that are terrain whatever their tiles.
    pub closed: Vec<List>,
    pub(super) open_table: Vec<bool>,
    steps: OnceLock<Option<StepTable>>,
}

impl MoveModel {
    pub fn enterable(&self) -> &Lookup<bool> {
        self.entered.as_ref().unwrap_or(&self.open)
    }

    pub fn enters_all_open(&self) -> bool {
        self.entered.is_none()
    }

    /// The steps for the bit kernels, if they take them.
    pub fn steps(&self) -> Option<&StepTable> {
        self.steps.get_or_init(|| StepTable::new(&self.offsets)).as_ref()
    }
}

/// The moves that have been listed so far.
struct MoveList {
    open: TileTable<bool>,
    offsets: Vec<Offset>,
    has_repeats: bool,
    entered: Option<TileTable<bool>>,
}

impl Prover<'_> {
    pub fn move_model(&mut self) -> Verdict<MoveModel> {
        let program = self.rules.scope.program;
        let (open, closed) = self.terrain()?;
        let mut listed = MoveList { open, offsets: Vec::new(), has_repeats: false, entered: None };
        for rule in &program.rules {
            if rule.cost.is_some() {
                return Err("a move has a `cost`");
            }
            if !rule.after.is_empty() || !rule.setup.is_empty() {
                return Err("a move has hooks");
            }
            self.unroll(&rule.loops, None, &mut |this, ray| match &rule.head {
                _ if ray.is_some() => Err(VARIES),
                Head::Named(_) => this.list_move(rule, None, &mut listed),
                Head::Targets(targets) => {
                    targets.values.iter().try_for_each(|target| this.list_targets(rule, targets, target, &mut listed))
                }
            })?;
        }
        let MoveList { open, offsets, has_repeats, entered } = listed;
        let Type::Cell(dims) = &program.variables[HERE.0].ty else { unreachable!("a walker is a cell") };
        Ok(MoveModel {
            offsets: offsets.into_iter().map(|offset| Cell::new(*dims, offset)).collect(),
            has_repeats,
            entered: entered.filter(|entered| *entered != open).map(|entered| lookup(&entered)),
            open: lookup(&open),
            closed,
            open_table: open.to_vec(),
            steps: OnceLock::new(),
        })
    }

    /// The open tiles and the closed cells. A line is tested only where those before it do not hold.
    fn terrain(&mut self) -> Verdict<(TileTable<bool>, Vec<List>)> {
        self.guarded(START, self.on_board(), |this| {
            let mut closed = Vec::new();
            for line in &this.rules.scope.program.terrain {
                match this.value(&line.test)? {
                    SymbolicValue::Among(cells) => closed.push(cells),
                    test => {
                        _ = this.assume(SymbolicValue::Tiled(START, test.table(START, this.table_len())?), false)?
                    }
                }
            }
            Ok((this.reached(START), closed))
        })
    }

    /// The moves of one `E` of a `moves` line.
    fn list_targets(&mut self, rule: &Rule, targets: &Targets, target: &Expr, listed: &mut MoveList) -> Verdict<()> {
        let wraps = self.rules.scope.program.board.as_ref().is_some_and(|board| board.wrap);
        match targets.motion {
            Motion::Step if wraps => return Err("the board wraps"),
            Motion::Step | Motion::To => {}
            _ => return Err("a move rides or slides"),
        }
        let value = self.value(target).map_err(|_| VARIES)?;
        for value in if let Type::Cell(_) = target.ty { vec![value] } else { self.items(&value)? } {
            let next = match (targets.dir, &value) {
                (Some(dir), SymbolicValue::Known(step)) => {
                    self.bind(dir, value.clone());
                    SymbolicValue::Cell(START).moved(Operator::Add, step)?
                }
                (Some(_), _) => return Err(VARIES),
                (None, _) => value,
            };
            let SymbolicValue::Cell(SymbolicCell::Near(offset)) = next else { return Err(VARIES) };
            self.bind(targets.next, next);
            self.list_move(rule, Some(offset), listed)?;
        }
        Ok(())
    }

    /// One move, which lands at `next` or, without that, wherever its block leaves `here`.
    fn list_move(&mut self, rule: &Rule, next: Option<Offset>, listed: &mut MoveList) -> Verdict<()> {
        let outer = self.guards.len();
        self.guards.extend(next.map(|next| (SymbolicCell::Near(next), listed.open.clone())));
        let is_possible =
            rule.condition.as_ref().map_or(Ok(true), |test| self.require(test))? && self.run(&rule.block)?;
        let offset = next.unwrap_or(std::mem::take(&mut self.here));
        self.guards.push((SymbolicCell::Near(offset), listed.open.clone()));
        let entered = self.reached(SymbolicCell::Near(offset));
        let guards = self.guards.split_off(outer);
        if !is_possible || offset == [0; 3] || !entered.contains(&true) {
            return Ok(());
        }
        if !guards.iter().all(|(at, passes)| *at == SymbolicCell::Near(offset) || is_implied(*at, passes, offset)) {
            return Err("a move depends on another tile than the one that it lands on");
        }
        if *listed.entered.get_or_insert_with(|| entered.clone()) != entered {
            return Err("the moves differ in the tiles that they may land on");
        }
        if listed.offsets.contains(&offset) {
            listed.has_repeats = true;
        } else {
            listed.offsets.push(offset);
        }
        Ok(())
    }

    fn require(&mut self, condition: &Expr) -> Verdict<bool> {
        self.value(condition).and_then(|condition| self.assume(condition, true))
    }

    /// Runs a block, and tells whether it may get to its end.
    fn run(&mut self, block: &[Step]) -> Verdict<bool> {
        for step in block {
            let goes_on = match &step.kind {
                StepKind::Require(condition) => self.require(condition)?,
                StepKind::Let(local, value) => {
                    self.value(value).map(|value| self.bind(*local, value)).map(|()| true)?
                }
                StepKind::If { condition, then, otherwise } => {
                    let holds = self.value(condition)?.known().map_err(|_| VARIES)?.bool();
                    self.run(if holds { then } else { otherwise })?
                }
                StepKind::Assign { target, operator, value } if target.root == Root::Variable(HERE) => {
                    let (here, value) = (SymbolicValue::Cell(SymbolicCell::Near(self.here)), self.value(value)?);
                    let moved = match operator {
                        Some(operator) => value.known().and_then(|by| here.moved(*operator, &by)),
                        None => Ok(value),
                    };
                    let Ok(SymbolicValue::Cell(SymbolicCell::Near(offset))) = moved else { return Err(VARIES) };
                    self.here = offset;
                    self.guards.push((SymbolicCell::Near(offset), self.on_board()));
                    true
                }
                _ => return Err(VARIES),
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether a guard passes whenever a step of this offset lands on the board, as any cell on the way then does.
fn is_implied(at: SymbolicCell, passes: &[bool], offset: Offset) -> bool {
    let is_between = |(part, end): (i64, i64)| (end.min(0)..=end.max(0)).contains(&part);
    let is_on_the_way = matches!(at, SymbolicCell::Near(parts) if parts.into_iter().zip(offset).all(is_between));
    !passes[..passes.len() - usize::from(is_on_the_way)].contains(&false)
}
