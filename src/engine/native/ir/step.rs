//! What compiled code does for each state, in order.

use super::Node;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// If this holds the state has failed, and the reference evaluator will tell how.
    Fault(Node),
    /// Puts out a move, or the value of a reading as its one word.
    Emit {
        condition: Node,
        words: Vec<Node>,
        cost: Option<Node>,
    },
    /// These steps do nothing unless the condition holds, so a branch may skip them.
    When(Node, Vec<Step>),
    Loop(Loop),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// The first of the loop's variables.
    pub item: Node,
    pub over: Over,
    /// Ends the loop early. It is tested before each round, and does not read the item.
    pub until: Node,
    pub carried: Vec<Carried>,
    pub body: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Over {
    /// From 0 up to but without this.
    Count(Node),
    /// The places of the ones in this, from the lowest.
    Bits(Node),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    pub variable: Node,
    pub first: Node,
    pub next: Node,
}

impl Step {
    /// The steps that this one holds.
    pub fn inner(&self) -> &[Self] {
        match self {
            Self::When(_, steps) | Self::Loop(Loop { body: steps, .. }) => steps,
            _ => &[],
        }
    }

    /// These steps and all within them, in order.
    pub fn all(steps: &[Self]) -> Vec<&Self> {
        steps.iter().flat_map(|step| std::iter::once(step).chain(Self::all(step.inner()))).collect()
    }

    /// The nodes that these steps and all within them read.
    pub fn reads(steps: &[Self]) -> Vec<Node> {
        let mut nodes = Vec::new();
        steps.to_vec().iter_mut().for_each(|step| step.rewrite(&mut |node| nodes.push(*node)));
        nodes
    }

    /// Hands over each node that this step reads, to be changed.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Node)) {
        match self {
            Self::Fault(condition) => change(condition),
            Self::Emit { condition, words, cost } => {
                std::iter::once(condition).chain(words).chain(cost).for_each(change)
            }
            Self::When(condition, steps) => {
                change(condition);
                steps.iter_mut().for_each(|step| step.rewrite(change));
            }
            Self::Loop(Loop { over: Over::Count(source) | Over::Bits(source), until, carried, body, .. }) => {
                let values = carried.iter_mut().flat_map(|carried| [&mut carried.first, &mut carried.next]);
                values.chain([source, until]).for_each(&mut *change);
                body.iter_mut().for_each(|step| step.rewrite(change));
            }
        }
    }
}
