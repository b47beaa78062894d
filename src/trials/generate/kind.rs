//! What the generator knows of a name: its type, and enough of its domain to aim at the edges.

#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// With its usual least and greatest values. They are a guide, and no promise.
    Int(Option<[i64; 2]>),
    Bool,
    Char,
    Cell,
    /// With its length, if that is the same in every case. Without one it may be empty.
    List(Box<Kind>, Option<usize>),
    Set(Box<Kind>),
    Grid(Box<Kind>),
    /// From ints.
    Table(Box<Kind>),
}

/// How much of the state something reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    Constants,
    Here,
    State,
}

#[derive(Clone)]
pub(super) struct Name {
    pub text: String,
    pub kind: Kind,
    pub needs: Sight,
    pub is_assignable: bool,
}

pub(super) const INT: Kind = Kind::Int(None);

impl Kind {
    pub fn range(least: i64, greatest: i64) -> Self {
        Self::Int(Some([least, greatest]))
    }

    pub fn list(&self) -> Self {
        Self::List(Box::new(self.clone()), None)
    }

    /// The kind that indexing gives.
    pub fn part(&self) -> Option<Self> {
        match self {
            Self::List(item, _) | Self::Set(item) | Self::Grid(item) => Some((**item).clone()),
            Self::Table(value) => Some(value.list()),
            _ => None,
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.part().zip(other.part()).is_none_or(|(ours, theirs)| ours.has_type_of(&theirs))
    }

    /// Whether it has that type, or a part at some depth does.
    pub fn leads_to(&self, other: &Self) -> bool {
        self.has_type_of(other) || self.part().is_some_and(|part| part.leads_to(other))
    }
}
