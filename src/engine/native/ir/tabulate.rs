//! Replaces work by look-ups. Whatever depends only on a few neighbouring bits of the state, or on one small number
//! such as a tile, becomes a table; the terms of a sum or a conjunction are first grouped so that more of them do.

use hashbrown::HashMap;

use super::{BindingTime, BitField, Effect, Graph, Interval, Node, Op, Opcode, TableId, low_bits};

/// A table's index has at most this many bits.
const INDEX_BITS: u32 = 8;
/// Within a loop, it may also be a row of the tables that the loop goes through, if those have up to this many.
const MAX_ROWS: u64 = 1 << 13;
/// Fewer operations than these are as quick as a load from a small table, and from a larger one.
const WORTH_A_TABLE: [usize; 2] = [3, 8];
/// Fewer tests of bits than this are as quick one by one.
const WORTH_A_MASK: usize = 3;
/// The most terms that are grouped at once.
const MAX_TERMS: usize = 256;
/// A shorter sum does not repay the filling of large tables, and those of a longer would not stay in the cache.
const PAIRED_TERMS: std::ops::RangeInclusive<usize> = 6..=9;

pub fn tabulate<'a>(graph: &mut Graph, effects: impl Iterator<Item = &'a mut Effect>) {
    let mut pass = Tabulator { graph, supports: HashMap::new(), rewritten: HashMap::new(), tables: HashMap::new() };
    effects.for_each(|effect| effect.rewrite(&mut |node| *node = pass.rewrite(*node)));
}

/// All that the value of a node depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Nothing,
    Bits(BitField),
    /// A node with few values.
    Small(Node),
    Much,
}

impl Support {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, both) | (both, Self::Nothing) => both,
            (Self::Bits(a), Self::Bits(b)) if a.word == b.word => {
                let shift = a.shift.min(b.shift);
                let bits = (a.shift + a.bits).max(b.shift + b.bits) - shift;
                if bits <= INDEX_BITS { Self::Bits(BitField { shift, bits, ..a }) } else { Self::Much }
            }
            _ if self == other => self,
            _ => Self::Much,
        }
    }
}

struct Tabulator<'g> {
    graph: &'g mut Graph,
    supports: HashMap<Node, Support>,
    rewritten: HashMap<Node, Node>,
    /// The tables that it has made, by their entries.
    tables: HashMap<Vec<i64>, TableId>,
}

impl Tabulator<'_> {
    /// The support of a node in terms of others, or `Much`.
    fn own_support(&mut self, node: Node) -> Support {
        if let Some(&known) = self.supports.get(&node) {
            return known;
        }
        let support = match self.graph.op(node) {
            Op::Const(_) => Support::Nothing,
            Op::Field(field) if field.bits <= INDEX_BITS => Support::Bits(field),
            Op::Field(_) | Op::Param(_) | Op::Argument(_) | Op::Variable(_) | Op::Fetch(_) => Support::Much,
            Op::Load(table, _) if self.graph.table_of(table).varies() => Support::Much,
            op => op.operands().fold(Support::Nothing, |all, operand| all.and(self.support(operand))),
        };
        self.supports.insert(node, support);
        support
    }

    /// The support that a node contributes to its users.
    fn support(&mut self, node: Node) -> Support {
        let max_values = match self.graph.binding_time(node) {
            BindingTime::Batch => 0,
            BindingTime::Variable(_) if self.graph.indexes.contains(&node) => MAX_ROWS,
            BindingTime::State | BindingTime::Variable(_) => 1 << INDEX_BITS,
        };
        match self.own_support(node) {
            Support::Much if self.graph.interval(node).count() <= max_values => Support::Small(node),
            support => support,
        }
    }

    fn rewrite(&mut self, node: Node) -> Node {
        if let Some(&known) = self.rewritten.get(&node) {
            return known;
        }
        let new = self.as_table(node).or_else(|| self.regrouped(node)).unwrap_or_else(|| self.rebuilt(node));
        self.rewritten.insert(node, new);
        new
    }

    fn rebuilt(&mut self, node: Node) -> Node {
        let op = self.graph.op(node);
        let mut operands = [Node::ZERO; 3];
        op.operands().zip(&mut operands).for_each(|(old, new)| *new = self.rewrite(old));
        let new = match (op, operands) {
            (Op::Binary(kind, ..), [a, b, _]) => self.graph.binary(kind, a, b),
            (Op::Select(..), [condition, a, b]) => self.graph.select(condition, a, b),
            (Op::Load(table, _), [index, ..]) => self.graph.load(table, index),
            (Op::Fetch(_), [address, ..]) => self.graph.fetch(address),
            _ => node,
        };
        self.unless_looser(node, new)
    }

    /// What is built on a node may rely on its interval, as a `Select` does on that of its condition.
    fn unless_looser(&self, old: Node, new: Node) -> Node {
        if self.graph.is_flag(old) && !self.graph.is_flag(new) { old } else { new }
    }

    fn as_table(&mut self, node: Node) -> Option<Node> {
        let support = self.own_support(node);
        let is_worth_it =
            |(values, work): &(Vec<_>, _)| *work >= WORTH_A_TABLE[usize::from(values.len() > 1 << INDEX_BITS)];
        let (values, _) = self.profile(node, support).filter(is_worth_it)?;
        let (index, first) = match support {
            Support::Bits(field) => (self.graph.field(field, -1), 0),
            Support::Small(source) => (self.rewrite(source), self.graph.interval(source).low),
            _ => return None,
        };
        let index = self.graph.with(Opcode::Sub, index, first);
        // No state has an index at which the node would leave its interval.
        let Interval { low, high } = self.graph.interval(node);
        let entries = self.tables.entry(values.into_iter().map(|value| value.clamp(low, high)).collect());
        let table = *entries.or_insert_with_key(|entries| self.graph.table(entries.iter().copied(), false));
        Some(self.graph.load(table, index))
    }

    /// The value of a node at each value of its support, and how much work one of them takes.
    fn profile(&self, node: Node, support: Support) -> Option<(Vec<i64>, usize)> {
        let indexes = match support {
            Support::Bits(field) => Interval::new(0, low_bits(field.bits)),
            Support::Small(source) => self.graph.interval(source),
            _ => return None,
        };
        let mut profiler = Profiler { graph: self.graph, support, indexes, columns: HashMap::new(), work: 0 };
        profiler.fill(node);
        Some((profiler.columns.remove(&node)?, profiler.work))
    }

    /// A long sum, conjunction, disjunction, least or greatest, with the terms that have a support in common put
    /// together.
    fn regrouped(&mut self, node: Node) -> Option<Node> {
        let Op::Binary(kind @ (Opcode::Add | Opcode::And | Opcode::Or | Opcode::Min | Opcode::Max), ..) =
            self.graph.op(node)
        else {
            return None;
        };
        let (mut terms, mut waiting) = (Vec::new(), vec![node]);
        while let Some(term) = waiting.pop() {
            let is_mixed = term == node || self.own_support(term) == Support::Much;
            match self.graph.operands_of(kind, term) {
                Some((a, b)) if is_mixed && terms.len() + waiting.len() < MAX_TERMS => waiting.extend([a, b]),
                _ => terms.push((self.support(term), term)),
            }
        }
        terms.sort_unstable();
        let count = terms.len();
        let mut groups = Vec::new();
        if kind == Opcode::And {
            groups = self.take_equalities(&mut terms);
            groups.extend(self.take_clear_bits(&mut terms));
        }
        if self.own_support(node) != Support::Much && terms.len() == count {
            return None;
        }
        let mut gathered: Vec<(Support, Node)> = Vec::new();
        for (support, term) in terms {
            let joins =
                |(known, _): &mut (Support, Node)| *known != Support::Nothing && known.and(support) != Support::Much;
            let group = match gathered.pop_if(joins) {
                Some((known, group)) => (known.and(support), self.graph.binary(kind, group, term)),
                None => (support, term),
            };
            gathered.push(group);
        }
        if groups.len() + gathered.len() == count || gathered.iter().any(|&(_, group)| group == node) {
            return None;
        }
        // The other terms stay together, since they may be those of another chain too.
        let others = gathered.extract_if(.., |(support, _)| matches!(support, Support::Small(_) | Support::Much));
        let others: Vec<_> = others.map(|(_, term)| self.rewrite(term)).collect();
        groups.extend(others.into_iter().reduce(|a, b| self.graph.binary(kind, a, b)));
        let looked_up: Vec<_> = gathered.into_iter().map(|(_, group)| self.rewrite(group)).collect();
        groups.extend(if kind == Opcode::Add { self.paired(&looked_up) } else { looked_up });
        let new = self.graph.join(kind, node, groups);
        Some(self.unless_looser(node, new))
    }

    /// The terms of a long sum, with the look-ups of two neighbouring bytes of the state made one. Few of the entries
    /// of such a table are in use at a time, so its size costs little.
    fn paired(&mut self, terms: &[Node]) -> Vec<Node> {
        if !PAIRED_TERMS.contains(&terms.len()) {
            return terms.to_vec();
        }
        let pairs = terms.chunks(2).map(|pair| self.as_one_look_up(pair).map_or(pair.to_vec(), |both| vec![both]));
        pairs.flatten().collect()
    }

    fn as_one_look_up(&mut self, pair: &[Node]) -> Option<Node> {
        let by_byte = |term: &Node| {
            let Op::Load(table, index) = self.graph.op(*term) else { return None };
            let Op::Field(field @ BitField { bits: 8, .. }) = self.graph.op(index) else { return None };
            let entries =
                (0..256).map(|byte| i8::try_from(self.graph.table_of(table).get(byte)).ok().filter(|&n| n >= 0));
            Some((field, entries.collect::<Option<Vec<_>>>()?))
        };
        let ((low, low_entries), (high, high_entries)) = (by_byte(pair.first()?)?, by_byte(pair.get(1)?)?);
        if high != (BitField { shift: low.shift + 8, ..low }) {
            return None;
        }
        let mut sums = Vec::with_capacity(1 << 16);
        high_entries.iter().for_each(|&high| sums.extend(low_entries.iter().map(|&low| high as u8 + low as u8)));
        let (table, index) = (self.graph.table_of_bytes(&sums), self.graph.field(BitField { bits: 16, ..low }, -1));
        Some(self.graph.load(table, index))
    }

    /// Takes out the conjuncts that each fix some bits of one word, and gives one test for each such word. The terms
    /// must be sorted.
    fn take_equalities(&mut self, terms: &mut Vec<(Support, Node)>) -> Vec<Node> {
        let fixing: Vec<_> = terms.iter().filter_map(|&(_, term)| Some((self.as_equality(term)?, term))).collect();
        let mut tests = Vec::new();
        for same_word in fixing.chunk_by(|a, b| a.0.0.word == b.0.0.word).filter(|same_word| same_word.len() > 1) {
            let (mut mask, mut wanted) = (0, 0);
            for &((field, value), term) in same_word {
                if mask & low_bits(field.bits) << field.shift == 0 {
                    mask |= low_bits(field.bits) << field.shift;
                    wanted |= value << field.shift;
                    terms.retain(|&(_, other)| other != term);
                }
            }
            let word = self.graph.field(BitField { word: same_word[0].0.0.word, shift: 0, bits: 64 }, -1);
            let masked = self.graph.with(Opcode::And, word, mask);
            tests.push(self.graph.with(Opcode::Eq, masked, wanted));
        }
        tests
    }

    /// Takes out the conjuncts that test bits whose places have one support, and gives tests against masks, which are
    /// tables.
    fn take_clear_bits(&mut self, terms: &mut Vec<(Support, Node)>) -> Vec<Node> {
        let as_test = |&(_, term): &(Support, Node)| {
            let test = self.graph.as_clear_bit(term).filter(|_| self.own_support(term) == Support::Much)?;
            let support = self.support(test.place).and(self.support(test.condition));
            (support != Support::Much).then_some((support, term))
        };
        let mut tests: Vec<_> = terms.iter().filter_map(as_test).collect();
        tests.sort_unstable();
        let mut joined = Vec::new();
        for alike in tests.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() >= WORTH_A_MASK) {
            terms.retain(|&(_, term)| alike.iter().all(|&(_, taken)| taken != term));
            let bits: Vec<_> = alike.iter().filter_map(|&(_, term)| self.graph.as_clear_bit(term)).collect();
            joined.extend(self.graph.join_clear_bits(&bits));
        }
        joined.into_iter().map(|test| self.rewrite(test)).collect()
    }

    /// The field and its value, if the flag holds for just one value of one field.
    fn as_equality(&mut self, flag: Node) -> Option<(BitField, i64)> {
        let Support::Bits(field) = self.own_support(flag) else { return None };
        let (values, _) = self.profile(flag, Support::Bits(field)).filter(|_| self.graph.is_flag(flag))?;
        let mut holding = (0..).zip(values).filter(|&(_, value)| value != 0);
        let (only, _) = holding.next()?;
        holding.next().is_none().then_some((field, only))
    }
}

/// Evaluates nodes for every value of their support at once.
struct Profiler<'g> {
    graph: &'g Graph,
    support: Support,
    indexes: Interval,
    columns: HashMap<Node, Vec<i64>>,
    work: usize,
}

impl Profiler<'_> {
    fn fill(&mut self, node: Node) {
        if self.columns.contains_key(&node) {
            return;
        }
        let (op, indexes) = (self.graph.op(node), self.indexes.low..=self.indexes.high);
        let column = match (op, self.support) {
            _ if self.support == Support::Small(node) => indexes.collect(),
            (Op::Const(value), _) => indexes.map(|_| value).collect(),
            (Op::Field(field), Support::Bits(all)) => {
                indexes.map(|index| index >> (field.shift - all.shift) & low_bits(field.bits)).collect()
            }
            _ => {
                op.operands().for_each(|operand| self.fill(operand));
                self.work += op.work();
                let of = |operand| self.columns[&operand].iter().copied();
                match op {
                    Op::Binary(kind, a, b) => of(a).zip(of(b)).map(|(a, b)| kind.apply(a, b)).collect(),
                    Op::Select(holds, a, b) => {
                        of(holds).zip(of(a).zip(of(b))).map(|(holds, (a, b))| if holds != 0 { a } else { b }).collect()
                    }
                    Op::Load(table, index) => of(index).map(|index| self.graph.table_of(table).get(index)).collect(),
                    _ => unreachable!("a node with a small support has no other leaves"),
                }
            }
        };
        self.columns.insert(node, column);
    }
}
