//! The nodes of one puzzle's rules. An operation that is asked for twice is one node.

use hashbrown::{HashMap, HashSet};

use super::table::LookupTable;
use super::{BitField, Interval, Op, Opcode, low_bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;

    /// Operands come before their users.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The earliest point at which a node can be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BindingTime {
    Batch,
    State,
    /// Once this variable has a value. Variables are numbered as their loops begin.
    Variable(u32),
}

#[derive(Clone, Copy, PartialEq)]
struct NodeEntry {
    op: Op,
    interval: Interval,
    binding_time: BindingTime,
}

#[derive(Clone)]
pub struct Graph {
    entries: Vec<NodeEntry>,
    known: HashMap<Op, Node>,
    variables: u32,
    pub(super) params: Vec<i64>,
    pub(super) tables: Vec<LookupTable>,
    /// The nodes at which anything is loaded.
    pub(super) indexes: HashSet<Node>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries && self.tables == other.tables
    }
}

impl Graph {
    pub fn new() -> Self {
        const USUAL_SIZE: usize = 56;
        let (entries, known) = (Vec::with_capacity(USUAL_SIZE), HashMap::with_capacity(USUAL_SIZE));
        let mut graph =
            Self { entries, known, variables: 0, params: Vec::new(), tables: Vec::new(), indexes: HashSet::new() };
        for value in [0, 1] {
            graph.insert(Op::Const(value), Interval::new(value, value));
        }
        graph
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// In the order in which they were made.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.size() as u32).map(Node)
    }

    /// The node of an operation, if it has been asked for.
    pub fn find(&self, op: Op) -> Option<Node> {
        self.known.get(&op).copied()
    }

    pub fn op(&self, node: Node) -> Op {
        self.entries[node.index()].op
    }

    pub fn interval(&self, node: Node) -> Interval {
        self.entries[node.index()].interval
    }

    pub fn binding_time(&self, node: Node) -> BindingTime {
        self.entries[node.index()].binding_time
    }

    pub fn as_constant(&self, node: Node) -> Option<i64> {
        if let Op::Const(value) = self.op(node) { Some(value) } else { None }
    }

    /// The value that a constant or a param has in this case. What is built on it serves no case with another.
    pub fn pinned(&self, node: Node) -> Option<i64> {
        if let Op::Param(index) = self.op(node) { Some(self.params[index as usize]) } else { self.as_constant(node) }
    }

    pub fn is_flag(&self, node: Node) -> bool {
        self.interval(node).is_within(Interval::FLAG)
    }

    /// The operands of a node, if it is an operation of this kind.
    pub fn operands_of(&self, kind: Opcode, node: Node) -> Option<(Node, Node)> {
        match self.op(node) {
            Op::Binary(own, a, b) if own == kind => Some((a, b)),
            _ => None,
        }
    }

    /// The flag of which this one is the opposite.
    pub fn negated(&self, node: Node) -> Option<Node> {
        self.operands_of(Opcode::Xor, node).filter(|&(a, b)| b == Node::ONE && self.is_flag(a)).map(|(a, _)| a)
    }

    /// Appends flags that all hold just when this one does. A very long conjunction is not taken apart to its end.
    pub fn conjuncts(&self, flag: Node, into: &mut Vec<Node>) {
        const MAX_CONJUNCTS: usize = 32;
        let end = into.len() + MAX_CONJUNCTS;
        let mut waiting = vec![flag];
        for step in 0.. {
            let Some(node) = waiting.pop() else { break };
            match self.operands_of(Opcode::And, node) {
                Some((a, b)) if step < MAX_CONJUNCTS && into.len() < end && self.is_flag(a) && self.is_flag(b) => {
                    waiting.extend([b, a]);
                }
                _ => into.extend((node != Node::TRUE).then_some(node)),
            }
        }
    }

    pub fn constant(&mut self, value: i64) -> Node {
        match value {
            0 | 1 => Node(value as u32),
            _ => self.insert(Op::Const(value), Interval::new(value, value)),
        }
    }

    /// A number that is `value` in this case, and lies in `interval` in any case that shares the code.
    pub fn param(&mut self, value: i64, interval: Interval) -> Node {
        assert!(interval.holds(value), "a param lies in its interval");
        self.params.push(value);
        self.insert(Op::Param(self.params.len() as u32 - 1), interval)
    }

    /// The caller guarantees that these bits, as an unsigned number, exceed `most` in no state.
    pub fn field(&mut self, field: BitField, most: i64) -> Node {
        self.node(Op::Field(field), Interval::up_to(Opcode::MinUnsigned.apply(most, low_bits(field.bits))))
    }

    pub fn argument(&mut self, index: u32, interval: Interval) -> Node {
        self.insert(Op::Argument(index), interval)
    }

    /// The caller guarantees that its loop keeps it in `interval`.
    pub fn variable(&mut self, interval: Interval) -> Node {
        self.variables += 1;
        self.insert(Op::Variable(self.variables), interval)
    }

    pub fn fetch(&mut self, address: Node) -> Node {
        self.insert(Op::Fetch(address), Interval::ANY)
    }

    /// The node of an operation as it stands, unless its interval shows it to be a constant.
    pub(super) fn node(&mut self, op: Op, interval: Interval) -> Node {
        match interval.point() {
            Some(value) => self.constant(value),
            None => self.insert(op, interval),
        }
    }

    fn insert(&mut self, op: Op, interval: Interval) -> Node {
        let entries = &mut self.entries;
        *self.known.entry(op).or_insert_with(|| {
            let binding_time = match op {
                Op::Field(_) => BindingTime::State,
                Op::Variable(number) => BindingTime::Variable(number),
                _ => op.operands().map(|node| entries[node.index()].binding_time).fold(BindingTime::Batch, Ord::max),
            };
            entries.push(NodeEntry { op, interval, binding_time });
            Node(entries.len() as u32 - 1)
        })
    }
}
