//! Why a search leaves the code that it is running on. It then starts over, on new code or on the reference evaluator.

use crate::engine::reference::Obstacle;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bailout {
    /// The search has grown long on code that was made to be cheap rather than fast. It is recompiled.
    Outgrown,
    /// A move has taken an `int` variable out of its guessed range. It is recompiled with a wider one.
    RangeExceeded,
    /// The code assumed something likely, such as that a list stays short. It is recompiled without assumptions.
    Misspeculated,
    /// The loops of one state need more fuel than a call may use without polling the budget.
    OutOfFuel,
    /// The code reported a fault at a state where the reference evaluator meets no error.
    UnconfirmedFault,
    NoExecutableMemory,
    /// Cranelift's own message.
    Cranelift(String),
}

impl Bailout {
    /// What sends the search to the reference evaluator, unless recompiling will do.
    pub fn obstacle(self) -> Option<Obstacle> {
        Some(match self {
            Self::Outgrown | Self::RangeExceeded | Self::Misspeculated => return None,
            Self::OutOfFuel => Obstacle::LongLoop,
            Self::UnconfirmedFault => Obstacle::Uncompiled("a value that this search met", None),
            Self::NoExecutableMemory => Obstacle::NoExecutableMemory,
            Self::Cranelift(message) => Obstacle::CodeGenerator(message),
        })
    }
}
