//! What compiled code does for each state, in order.

use super::Node;

#[derive(Clone, PartialEq)]
pub enum Effect {
    /// If this holds the state has failed, and the reference evaluator will tell how.
    Fault(Node),
    /// Puts out a move, or the value of a query as its one word.
    Emit {
        condition: Node,
        words: Vec<Node>,
        cost: Option<Node>,
        /// How many times the move counts, or 0 if its rule does not say.
        ways: Option<Node>,
    },
    /// These effects do nothing unless the condition holds, so a branch may skip them.
    When(Node, Vec<Effect>),
    Loop(Loop),
    Call(Callback),
}

/// Where the condition holds, asks the reference evaluator for a value. If that fails, so does the state.
#[derive(Clone, PartialEq)]
pub struct Callback {
    pub site: u32,
    pub condition: Node,
    pub inputs: Vec<Node>,
    /// The address in the heap at which the result for these inputs is kept once it is known, if there is one.
    pub slot: Option<Node>,
    /// A variable that becomes the address of the answer in the heap.
    pub result: Node,
}

#[derive(Clone, PartialEq)]
pub struct Loop {
    /// The first of the loop's variables.
    pub item: Node,
    pub over: Over,
    /// Ends the loop early. It is tested before each round, and does not read the item.
    pub until: Node,
    pub carried: Vec<Carried>,
    pub body: Vec<Effect>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Over {
    /// From 0 up to but without this.
    Count(Node),
    /// The places of the ones in this, from the lowest.
    Bits(Node),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Carried {
    pub variable: Node,
    pub first: Node,
    pub next: Node,
}

impl Effect {
    /// The effects that this one holds.
    pub fn inner(&self) -> &[Self] {
        match self {
            Self::When(_, effects) | Self::Loop(Loop { body: effects, .. }) => effects,
            _ => &[],
        }
    }

    /// Whether any of these effects, or any within them, is a loop or a callback, and so gives variables their values.
    pub fn define_variables(effects: &[Self]) -> bool {
        Self::all(effects).iter().any(|effect| matches!(effect, Self::Loop(_) | Self::Call(_)))
    }

    /// These effects and all within them, in order.
    pub fn all(effects: &[Self]) -> Vec<&Self> {
        effects.iter().flat_map(|effect| std::iter::once(effect).chain(Self::all(effect.inner()))).collect()
    }

    /// The nodes that these effects and all within them read.
    pub fn reads(effects: &[Self]) -> Vec<Node> {
        let mut nodes = Vec::new();
        effects.to_vec().iter_mut().for_each(|effect| effect.rewrite(&mut |node| nodes.push(*node)));
        nodes
    }

    /// Hands over each node that this effect reads, to be changed.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Node)) {
        match self {
            Self::Fault(condition) => change(condition),
            Self::Emit { condition, words, cost, ways } => {
                std::iter::once(condition).chain(words).chain(cost).chain(ways).for_each(change)
            }
            Self::Call(Callback { condition, inputs, slot, .. }) => {
                std::iter::once(condition).chain(inputs).chain(slot).for_each(change);
            }
            Self::When(condition, effects) => {
                change(condition);
                effects.iter_mut().for_each(|effect| effect.rewrite(change));
            }
            Self::Loop(Loop { over: Over::Count(source) | Over::Bits(source), until, carried, body, .. }) => {
                let values = carried.iter_mut().flat_map(|carried| [&mut carried.first, &mut carried.next]);
                values.chain([source, until]).for_each(&mut *change);
                body.iter_mut().for_each(|effect| effect.rewrite(change));
            }
        }
    }
}
