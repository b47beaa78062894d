//! A Boolean circuit with structural hashing, and a SAT solver over the part of it that a question reads.

use std::cell::Cell;
use std::ops::Not;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use hashbrown::HashMap;

use crate::budget::Budget;
use crate::search::improve::{Allowance, Proved, Unproved, Work};

/// The work of making a gate, of handing it to the solver, and of one of the solver's decisions.
const GATE_WORK: Work = 40;
const ENCODING_WORK: Work = 300;
const DECISION_WORK: Work = 300;
/// That of a conflict, and what each variable of the solver adds to it.
const CONFLICT_WORK: [Work; 2] = [2000, 2];
/// How much work is done between two polls of the budget.
const POLL_INTERVAL: Work = 1 << 18;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    pub fn constant(self) -> Option<bool> {
        (self.gate() == 0).then_some(self.is_negated())
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u32::from(is_negated))
    }

    /// The output itself.
    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    fn gate(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And(Bit, Bit),
    Xor(Bit, Bit),
    /// The second if the first holds, and otherwise the third.
    Mux(Bit, Bit, Bit),
}

/// What a proof has spent of its allowance. The solver adds to it, and stops when it is gone.
struct Spending<'a> {
    allowed: Work,
    spent: Cell<Work>,
    next_poll: Cell<Work>,
    conflict_work: Work,
    budget: &'a Budget,
}

impl Spending<'_> {
    fn add(&self, work: Work) {
        self.spent.set(self.spent.get().saturating_add(work));
    }

    /// A limit that has been reached ends the proof too, and the search then meets it.
    fn is_over(&self) -> bool {
        if self.spent.get() >= self.next_poll.get() {
            self.next_poll.set(self.spent.get().saturating_add(POLL_INTERVAL));
            self.add(if self.budget.poll().is_ok() { 0 } else { Work::MAX });
        }
        self.spent.get() > self.allowed
    }
}

impl Callbacks for Spending<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.add(if matches!(kind, ClauseKind::Learnt) { self.conflict_work } else { 0 });
    }

    fn stop(&self) -> bool {
        self.add(DECISION_WORK);
        self.is_over()
    }
}

pub struct Circuit<'a> {
    /// The first is the constant.
    gates: Vec<Gate>,
    known: HashMap<Gate, Bit>,
    solver: Solver<Spending<'a>>,
    /// The solver's literal for each gate that it has been given.
    literals: HashMap<usize, Lit>,
}

impl<'a> Circuit<'a> {
    pub fn new(Allowance { work, budget }: Allowance<'a>) -> Self {
        let spending = Spending { allowed: work, spent: 0.into(), next_poll: 0.into(), conflict_work: 0, budget };
        let solver = Solver::new(SolverOpts::default(), spending);
        Self { gates: vec![Gate::Input], known: HashMap::new(), solver, literals: HashMap::new() }
    }

    pub fn charge(&self, work: Work) -> Proved<()> {
        self.solver.cb().add(work);
        if self.solver.cb().is_over() { Err(Unproved::OutOfWork) } else { Ok(()) }
    }

    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Bit {
        self.solver.cb().add(GATE_WORK);
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Bit(2 * (self.gates.len() as u32 - 1))
        })
    }

    #[inline]
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            _ if a == Bit::FALSE || a == !b => Bit::FALSE,
            _ if a == Bit::TRUE || a == b => b,
            _ => self.gate(Gate::And(a, b)),
        }
    }

    #[inline]
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    #[inline]
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let is_negated = a.is_negated() != b.is_negated();
        let (a, b) = (a.min(b).positive(), a.max(b).positive());
        let positive = match self.gates[b.gate()] {
            _ if a == Bit::FALSE => b,
            _ if a == b => Bit::FALSE,
            Gate::Xor(same, other) | Gate::Xor(other, same) if same == a => other,
            _ => self.gate(Gate::Xor(a, b)),
        };
        positive.negated_if(is_negated)
    }

    #[inline]
    pub fn mux(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (condition.constant(), then.constant(), otherwise.constant()) {
            _ if then == otherwise => then,
            (Some(holds), ..) => [otherwise, then][usize::from(holds)],
            (_, Some(then), _) => self.and(!condition, otherwise.negated_if(then)).negated_if(then),
            (.., Some(otherwise)) => self.and(condition, then.negated_if(otherwise)).negated_if(otherwise),
            _ => self.gate(Gate::Mux(condition, then, otherwise)),
        }
    }

    pub fn all(&mut self, bits: &[Bit]) -> Bit {
        bits.iter().fold(Bit::TRUE, |all, &bit| self.and(all, bit))
    }

    pub fn any(&mut self, bits: &[Bit]) -> Bit {
        bits.iter().fold(Bit::FALSE, |any, &bit| self.or(any, bit))
    }

    /// Whether some inputs make all of these hold.
    pub fn is_satisfiable(&mut self, bits: &[Bit]) -> Proved<bool> {
        if bits.contains(&Bit::FALSE) {
            return Ok(false);
        }
        let assumed: Vec<_> = bits.iter().map(|&bit| self.literal(bit)).collect();
        let variables = Work::from(self.solver.num_vars());
        self.charge(variables * GATE_WORK)?;
        self.solver.cb_mut().conflict_work = CONFLICT_WORK[0] + CONFLICT_WORK[1] * variables;
        match self.solver.solve_limited(&assumed) {
            answer if answer == lbool::UNDEF => Err(Unproved::OutOfWork),
            answer => Ok(answer == lbool::TRUE),
        }
    }

    /// The value of an input in the last solution.
    pub fn input_value(&self, input: Bit) -> bool {
        let value = self.literals.get(&input.gate()).is_some_and(|&it| self.solver.value_lit(it) == lbool::TRUE);
        value != input.is_negated()
    }

    /// The values of some words in the last solution, whether or not the solver has been given their gates.
    pub fn solution(&self, words: &[[Bit; 64]]) -> Proved<Vec<[Bit; 64]>> {
        self.charge(self.gates.len() as Work * 4)?;
        let mut values = Vec::with_capacity(self.gates.len());
        let value = |values: &[bool], bit: Bit| values[bit.gate()] != bit.is_negated();
        for (gate, index) in self.gates.iter().zip(0..) {
            values.push(match *gate {
                Gate::Input => self.input_value(Bit(2 * index)),
                Gate::And(a, b) => value(&values, a) & value(&values, b),
                Gate::Xor(a, b) => value(&values, a) ^ value(&values, b),
                Gate::Mux(condition, a, b) => value(&values, if value(&values, condition) { a } else { b }),
            });
        }
        Ok(words.iter().map(|word| word.map(|bit| Bit::of(value(&values, bit)))).collect())
    }

    /// Rules out all later solutions in which none of these holds.
    pub fn require_any(&mut self, bits: &[Bit]) {
        let mut clause = bits.iter().map(|&bit| self.literal(bit)).collect();
        self.solver.add_clause_reuse(&mut clause);
    }

    /// Empties the solver, so that the gates of earlier questions do not slow it.
    pub fn reset_solver(&mut self) {
        let Spending { allowed, ref spent, budget, .. } = *self.solver.cb();
        let spending = Spending { allowed, spent: spent.clone(), next_poll: spent.clone(), conflict_work: 0, budget };
        self.solver = Solver::new(SolverOpts::default(), spending);
        self.literals.clear();
    }

    /// The solver's literal for a bit. The gates below it are added as clauses, by Tseitin's encoding.
    fn literal(&mut self, bit: Bit) -> Lit {
        let mut waiting = Vec::new();
        let literal = self.declare(bit, &mut waiting);
        while let Some((index, out)) = waiting.pop() {
            let gate = self.gates[index];
            let mut declare = |bit| self.declare(bit, &mut waiting);
            let clauses = match gate {
                Gate::Input if index == 0 => vec![vec![!out]],
                Gate::Input => Vec::new(),
                Gate::And(a, b) => {
                    let [a, b] = [a, b].map(&mut declare);
                    vec![vec![!out, a], vec![!out, b], vec![out, !a, !b]]
                }
                Gate::Xor(a, b) => {
                    let [a, b] = [a, b].map(&mut declare);
                    vec![vec![!out, a, b], vec![!out, !a, !b], vec![out, !a, b], vec![out, a, !b]]
                }
                Gate::Mux(condition, a, b) => {
                    let [c, a, b] = [condition, a, b].map(&mut declare);
                    [[!out, !c, a], [!out, c, b], [out, !c, !a], [out, c, !b], [!out, a, b], [out, !a, !b]]
                        .map(Vec::from)
                        .into()
                }
            };
            clauses.into_iter().for_each(|mut clause| _ = self.solver.add_clause_reuse(&mut clause));
            self.solver.cb().add(ENCODING_WORK);
        }
        literal
    }

    /// Gives a bit's gate a variable if it has none, and then lists it as waiting for its clauses.
    fn declare(&mut self, bit: Bit, waiting: &mut Vec<(usize, Lit)>) -> Lit {
        let literal = *self.literals.entry(bit.gate()).or_insert_with(|| {
            let literal = Lit::new(self.solver.new_var_default(), true);
            waiting.push((bit.gate(), literal));
            literal
        });
        literal.apply_sign(!bit.is_negated())
    }
}
