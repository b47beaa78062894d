//! What the value of an expression depends on, through every constant, function and search that it uses.

use super::{ConstantId, HERE, LocalId, VariableId};

/// Each list is in rising order, without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Of the current state. The states that a `find` or a `trail` visits by itself do not count.
    pub variables: Vec<VariableId>,
    /// Those bound outside the expression.
    pub locals: Vec<LocalId>,
    pub params: Vec<ConstantId>,
    /// Whether it reads an input field or `case`.
    pub input: bool,
    /// Whether it reads `case`.
    pub case: bool,
    /// How many of the input's fields must have been read: all up to the last that it reads.
    pub fields: usize,
}

impl Reads {
    pub fn of_case() -> Self {
        Self { input: true, case: true, ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        merge(&mut self.variables, &other.variables);
        merge(&mut self.locals, &other.locals);
        merge(&mut self.params, &other.params);
        self.input |= other.input;
        self.case |= other.case;
        self.fields = self.fields.max(other.fields);
    }

    pub fn state(&self) -> bool {
        !self.variables.is_empty()
    }

    /// Whether its value may differ between two searches of one run, locals apart.
    pub fn varies(&self) -> bool {
        self.input || !self.params.is_empty()
    }

    /// Whether it reads nothing of the input but a header of this many fields.
    pub fn is_same_in_all_cases(&self, header: usize) -> bool {
        !self.case && self.fields <= header
    }

    /// Whether it reads no state but `here`, in a puzzle with a walker.
    pub fn only_here(&self) -> bool {
        self.variables.iter().all(|&variable| variable == HERE)
    }
}

fn merge<T: Ord + Copy>(into: &mut Vec<T>, more: &[T]) {
    for id in more {
        if let Err(index) = into.binary_search(id) {
            into.insert(index, *id);
        }
    }
}
