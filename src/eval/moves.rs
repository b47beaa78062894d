//! The moves from a state, each taken through the manual's steps.

use super::observer::{Attempt, Cancellation, Cause, Observer};
use super::{Domain, Frame, Rules, State, standard};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::program::{Expr, HERE, Head, Motion, Rule, Targets};
use crate::value::{Cell, List, Value, quoted};

#[derive(Clone, Debug)]
pub struct Move {
    pub to: State,
    pub cost: i64,
    /// How many times it counts, or 0 if its rule does not say.
    pub ways: i64,
    /// An index into `Program::rules`.
    pub rule: usize,
}

/// What a move has got to so far, or what cancelled it.
type Fate<'a, T> = std::result::Result<T, Cancellation<'a>>;

impl<'a> Rules<'a> {
    /// Appends the moves from a state, in order, those to one state included. `within` is not tested.
    pub fn moves(&self, from: &State, moves: &mut Vec<Move>, observer: &mut dyn Observer) -> Result<()> {
        let mut frame = Frame::new(from.to_vec(), Vec::new());
        (0..self.scope.program.rules.len()).try_for_each(|rule| self.try_rule(rule, from, &mut frame, moves, observer))
    }

    /// The label of the first of the cheapest moves between two states of a path.
    pub fn label(&self, from: &State, to: &State) -> Result<String> {
        let mut labeller = Labeller { to, has_costs: self.scope.program.has_costs(), cheapest: None };
        self.moves(from, &mut Vec::new(), &mut labeller)?;
        let (_, label) = labeller.cheapest.expect("every space takes only the moves that the reference evaluator does");
        label.map_err(|error| self.in_state(error, from))
    }

    pub fn domains(&self) -> &[Domain] {
        self.domains.get().expect("`starts` is called before `moves`")
    }

    fn try_rule(
        &self,
        index: usize,
        from: &State,
        frame: &mut Frame,
        moves: &mut Vec<Move>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let rule = &self.scope.program.rules[index];
        let mut mover = Mover { rules: self, rule, index, from, moves, observer, target: None, travelled: None };
        let tried = self.scope.for_all(&rule.loops, None, frame, &mut |frame| match &rule.head {
            Head::Named(_) => mover.attempt(frame, Ok(())),
            Head::Targets(targets) => targets.values.iter().try_for_each(|target| mover.each(targets, target, frame)),
        });
        tried.map_err(|error| self.in_state(error, from))
    }
}

struct Labeller<'s> {
    to: &'s State,
    has_costs: bool,
    /// A label that fails is an error only if its move stays the cheapest.
    cheapest: Option<(i64, Result<String>)>,
}

impl Observer for Labeller<'_> {
    fn taken(&mut self, attempt: &Attempt, taken: &Move) {
        if taken.to == *self.to && self.cheapest.as_ref().is_none_or(|&(cost, _)| taken.cost < cost) {
            self.cheapest = Some((taken.cost, attempt.label()));
        }
    }

    fn is_satisfied(&self) -> bool {
        !self.has_costs && self.cheapest.is_some()
    }
}

/// Tries one rule from one state. Between attempts, the frame holds that state.
struct Mover<'a, 'm> {
    rules: &'m Rules<'a>,
    rule: &'a Rule,
    index: usize,
    from: &'m State,
    moves: &'m mut Vec<Move>,
    observer: &'m mut dyn Observer,
    /// The `E` whose values are being tried.
    target: Option<&'a Expr>,
    /// During a ride or a slide with hooks: the state and the locals that they have left so far.
    travelled: Option<Frame>,
}

impl<'a> Mover<'a, '_> {
    /// Step 1: each value of one `E`.
    fn each(&mut self, targets: &'a Targets, target: &'a Expr, frame: &mut Frame) -> Result<()> {
        self.target = Some(target);
        let scope = self.rules.scope;
        let value = scope.eval(target, frame)?;
        if target.ty.unify(&scope.program.variables[0].ty).is_some() {
            return self.towards(targets, value, frame);
        }
        value.list().iter().try_for_each(|value| self.towards(targets, value, frame))
    }

    /// Step 2: finds `next`.
    fn towards(&mut self, targets: &'a Targets, value: Value, frame: &mut Frame) -> Result<()> {
        if self.observer.is_satisfied() {
            return Ok(());
        }
        let next = match (targets.motion, targets.dir) {
            (Motion::To | Motion::Value, _) | (_, None) => value,
            (motion, Some(dir)) => {
                let step = value.cell();
                frame.set(dir, value);
                if motion != Motion::Step {
                    return self.travel(targets, step, frame);
                }
                Value::Cell(self.rules.stepped(self.from[HERE.0].cell(), step))
            }
        };
        let landing = self.landing(&next)?;
        frame.set(targets.next, next);
        self.attempt(frame, landing)
    }

    /// Step 2 of a ride, which tries each cell as it gets there, or of a slide, which tries the last.
    fn travel(&mut self, targets: &'a Targets, step: Cell, frame: &mut Frame) -> Result<()> {
        let origin = self.from[HERE.0].cell();
        let (mut reached, mut passed) = (origin, Vec::new());
        let budget = self.rules.scope.budget;
        if !targets.entering.is_empty() {
            self.set_up(frame)?;
            self.travelled = Some(frame.clone());
        }
        let arrive = |this: &Self, frame: &mut Frame, next: Cell, passed: &[Value]| {
            if let Some(travelled) = &this.travelled {
                *frame = travelled.at(this.from);
            }
            frame.set(targets.next, Value::Cell(next));
            targets.passed.map_or(Ok(()), |local| {
                List::bounded(passed.iter().cloned(), budget).map(|cells| frame.set(local, Value::List(cells)))
            })
        };
        let (beyond, obstacle) = loop {
            self.rules.scope.pace.charge(1)?;
            let cell = self.rules.stepped(reached, step);
            if cell == origin {
                break (cell, Cancellation { cause: Cause::Origin, span: self.span() });
            }
            if let Err(obstacle) = self.landing(&Value::Cell(cell))? {
                break (cell, obstacle);
            }
            if let Err(refusal) = self.enter(targets, [reached, cell])? {
                break (cell, refusal);
            }
            reached = cell;
            passed.extend(targets.passed.map(|_| Value::Cell(cell)));
            if targets.motion == Motion::Ride {
                self.rules.scope.pace.charge(passed.len())?;
                arrive(self, frame, cell, &passed)?;
                self.attempt(frame, Ok(()))?;
            }
        };
        let has_slid = targets.motion == Motion::Slide && reached != origin;
        arrive(self, frame, if has_slid { reached } else { beyond }, &passed)?;
        self.attempt(frame, if has_slid { Ok(()) } else { Err(obstacle) })
    }

    /// Runs the hooks of a ride or a slide for the step from one cell into the next. Those of a refused step leave no
    /// trace.
    fn enter(&mut self, targets: &'a Targets, [left, entered]: [Cell; 2]) -> Result<Fate<'a, ()>> {
        let Some(mut frame) = self.travelled.clone() else { return Ok(Ok(())) };
        frame.state[HERE.0] = Value::Cell(left);
        frame.set(targets.next, Value::Cell(entered));
        let flow = self.rules.run(&targets.entering, &mut frame);
        if let Some(refusal) = flow.map_err(|error| in_move(error, self.rule, &frame))?.break_value() {
            return Ok(Err(refusal));
        }
        frame.state[HERE.0] = self.from[HERE.0].clone();
        self.travelled = Some(frame);
        Ok(Ok(()))
    }

    fn set_up(&self, frame: &mut Frame) -> Result<()> {
        self.rule
            .setup
            .iter()
            .try_for_each(|(local, value)| self.rules.scope.eval(value, frame).map(|value| frame.set(*local, value)))
    }

    /// Tests a value of the first variable against the edge or its domain, and against terrain.
    fn landing(&self, next: &Value) -> Result<Fate<'a, ()>> {
        Ok(self.rules.obstacle(next, self.span())?.map_or(Ok(()), Err))
    }

    /// Sees through a move whose `next`, if it has one, is in the frame and has had that fate.
    fn attempt(&mut self, frame: &mut Frame, landing: Fate<'a, ()>) -> Result<()> {
        if self.observer.is_satisfied() {
            return Ok(());
        }
        let (rules, rule) = (self.rules, self.index);
        rules.scope.pace.charge(1)?;
        if self.travelled.is_none() {
            self.set_up(frame)?;
        }
        let fate = match landing {
            Ok(()) => self.complete(frame),
            Err(cancellation) => Ok(Err(cancellation)),
        };
        let attempt = Attempt { rule, rules, target: self.target, frame };
        match fate.map_err(|error| in_move(error, self.rule, attempt.frame))? {
            Ok(taken) => {
                self.observer.taken(&attempt, &taken);
                rules.scope.budget.grow(self.moves, 1)?;
                self.moves.push(taken);
            }
            Err(cancellation) => self.observer.cancelled(&attempt, cancellation),
        }
        Ok(())
    }

    /// From `if` to `cost`.
    fn complete(&self, frame: &mut Frame) -> Result<Fate<'a, Move>> {
        let scope = self.rules.scope;
        if let Some(condition) = &self.rule.condition
            && !scope.holds(condition, frame)?
        {
            return Ok(Err(Cancellation { cause: Cause::If, span: &condition.span }));
        }
        let after = self.state_after(frame);
        frame.state.clone_from_slice(self.from);
        let to = match after? {
            Ok(to) => to,
            Err(cancellation) => return Ok(Err(cancellation)),
        };
        scope.pace.charge(to.iter().map(Value::weight).sum())?;
        if let Some(line) = self.rules.filter_at(&to)? {
            return Ok(Err(Cancellation { cause: Cause::Filter, span: &line.span }));
        }
        let ways = self.rule.ways.as_ref().map_or(Ok(0), |ways| self.rules.ways(ways, frame))?;
        if let Some(written) = self.rule.ways.as_ref().filter(|_| ways == 0) {
            return Ok(Err(Cancellation { cause: Cause::If, span: &written.span }));
        }
        let cost = self.rule.cost.as_ref().map_or(Ok(1), |cost| self.rules.cost(cost, frame))?;
        Ok(Ok(Move { to, cost, ways, rule: self.index }))
    }

    /// The block, the landing and the hooks after it, which leave the frame's state changed. Where the block has moved
    /// the landing, that is tested again.
    fn state_after(&self, frame: &mut Frame) -> Result<Fate<'a, State>> {
        let first = |frame: &Frame| match &self.rule.head {
            Head::Targets(targets) => Some(frame.get(targets.next).clone()),
            Head::Named(_) => frame.state.first().filter(|_| self.rules.scope.program.has_walker).cloned(),
        };
        if let Some(travelled) = &self.travelled {
            frame.state.clone_from(&travelled.state);
        }
        let tested = first(frame);
        if let Some(cancellation) = self.rules.run(&self.rule.block, frame)?.break_value() {
            return Ok(Err(cancellation));
        }
        if let Some(next) = first(frame) {
            if Some(&next) != tested.as_ref()
                && let Err(cancellation) = self.landing(&next)?
            {
                return Ok(Err(cancellation));
            }
            frame.state[0] = next;
        }
        Ok(self.rules.run(&self.rule.after, frame)?.break_value().map_or_else(|| Ok(frame.state[..].into()), Err))
    }

    fn span(&self) -> &'a Span {
        self.target.map_or(&self.rule.span, |target| &target.span)
    }
}

#[cold]
fn in_move(error: Diagnostic, rule: &Rule, frame: &Frame) -> Diagnostic {
    if error.is_limit() {
        return error;
    }
    let mut names: Vec<_> = rule.loops.iter().map(|bound| (bound.name.text(), bound.local)).collect();
    let mut note = match &rule.head {
        Head::Named(name) => format!("in the move `{name}`"),
        Head::Targets(targets) => {
            names.extend(targets.dir.map(|dir| ("dir", dir)).into_iter().chain([("next", targets.next)]));
            format!("in a move of line {}", rule.span.line())
        }
    };
    for (place, (name, local)) in names.into_iter().enumerate() {
        note += &format!(", {}{name} = {}", if place == 0 { "with " } else { "" }, quoted(frame.get(local)));
    }
    standard::reworded(error).with_note(note)
}
