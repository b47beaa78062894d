//! The types of the language. Domains and lengths are not part of them.

use std::fmt;
use std::sync::Arc;

use super::Dims;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Real,
    Bool,
    Char,
    Cell(Dims),
    List(Arc<Type>),
    Set(Arc<Type>),
    Grid(Dims, Arc<Type>),
    /// The type of a key, and of one of the values in its list.
    Table(Arc<Type>, Arc<Type>),
    /// The name and type of each field, in order. There is at least one.
    Record(Arc<[(Arc<str>, Type)]>),
    /// The items of `[]` where no context settles them, or the type of a mistake. No value has it, so it fits anywhere.
    Unknown,
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn string() -> Self {
        Self::list(Self::Char)
    }

    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, ty)| (name.into(), ty)).collect())
    }

    /// The type of the items of a list or a set.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::List(item) | Self::Set(item) => Some(item),
            _ => None,
        }
    }

    /// Whether its values are ints, bools or chars.
    pub fn has_ordinals(&self) -> bool {
        matches!(self, Self::Int | Self::Bool | Self::Char)
    }

    /// The most exact type that both fit, if they differ only where one is unknown.
    pub fn unify(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Table(j, a), Self::Table(k, b)) => Some(Self::Table(j.unify(k)?.into(), a.unify(b)?.into())),
            _ => self.merged(other, &Self::unify),
        }
    }

    /// Likewise, but where one has an int the other may have a real, which the result then has.
    pub fn widened(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Int, Self::Real) | (Self::Real, Self::Int) => Some(Self::Real),
            (Self::Table(..), _) => self.unify(other),
            _ => self.merged(other, &Self::widened),
        }
    }

    /// The type that has the form of both, and what `parts` makes of their items, tiles or fields.
    pub fn merged(&self, other: &Self, parts: &dyn Fn(&Self, &Self) -> Option<Self>) -> Option<Self> {
        Some(match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known.clone(),
            (Self::List(a), Self::List(b)) => Self::List(parts(a, b)?.into()),
            (Self::Set(a), Self::Set(b)) => Self::Set(parts(a, b)?.into()),
            (Self::Grid(dims, a), Self::Grid(same, b)) if dims == same => Self::Grid(*dims, parts(a, b)?.into()),
            (Self::Record(ours), Self::Record(theirs)) if ours.len() == theirs.len() => {
                let fields = ours.iter().zip(theirs.iter());
                let fields =
                    fields.map(|((name, a), (same, b))| Some((name.clone(), parts(a, b).filter(|_| name == same)?)));
                Self::Record(fields.collect::<Option<_>>()?)
            }
            _ if self == other => self.clone(),
            _ => return None,
        })
    }

    /// Whether it is a type, or has one inside it, that passes a test.
    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(item) | Self::Set(item) | Self::Grid(_, item) => item.has(test),
                Self::Table(key, value) => key.has(test) || value.has(test),
                Self::Record(fields) => fields.iter().any(|(_, field)| field.has(test)),
                _ => false,
            }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Real => f.write_str("real"),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Cell(Dims::Two) => f.write_str("cell"),
            Self::Cell(Dims::Three) => f.write_str("3-D cell"),
            Self::List(item) if **item == Self::Char => f.write_str("string"),
            Self::List(item) => write!(f, "list of {item}"),
            Self::Set(item) => write!(f, "set of {item}"),
            Self::Grid(Dims::Two, tile) => write!(f, "grid of {tile}"),
            Self::Grid(Dims::Three, tile) => write!(f, "3-D grid of {tile}"),
            Self::Table(key, value) => write!(f, "table from {key} to {value}"),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
                write!(f, "{{ {} }}", fields.join(", "))
            }
            Self::Unknown => f.write_str("anything"),
        }
    }
}
