//! What lowering knows of a value.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::column::Column;
use super::state::View;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::form::Form;
use crate::engine::native::ir::Node;
use crate::engine::native::universe::Universe;
use crate::value::{Dims, List, Shape, Value};

pub const OUTSIDE_UNIVERSE: &str = "a set that gains members from outside the domain of the variable that it came from";

/// Layer, row and column.
pub type CellParts = [Node; 3];

#[derive(Clone)]
pub enum Sym {
    /// The value of code that is never reached, or that has failed. It passes for any type.
    Void,
    /// A value that does not depend on the state, and whether it varies between cases.
    Known(Value, bool),
    /// The ordinal of an int, a real, a bool or a char.
    Scalar(Node),
    Cell(CellParts),
    /// A list, written out, or a record.
    Items(Rc<[Element]>),
    /// The set of the items of some lists, which are in any order and may repeat. None is a `Union` itself.
    Union(Rc<[Sym]>),
    /// One list after another. None is a `Concatenation` itself.
    Concatenation(Rc<[Sym]>),
    /// A set, as a mask for each 64 members of its universe.
    Set(Universe, Rc<[Node]>),
    Packed(Rc<Packed>),
    Progression(Rc<Progression>),
    /// A run of the rows of a table.
    Stored {
        column: Arc<Column>,
        start: Node,
        len: Node,
    },
    /// A grid, with the list of its tiles.
    Grid(Shape, Rc<Sym>),
}

/// A place in a list that is there only if `present` holds.
#[derive(Clone)]
pub struct Element {
    pub present: Node,
    pub value: Sym,
}

impl Element {
    pub fn with_presence(&self, present: Node) -> Self {
        Self { present, value: self.value.clone() }
    }
}

/// So many items of one form, as they lie in the state.
pub struct Packed {
    pub view: View,
    pub item: Arc<Form>,
    pub len: Node,
}

/// An arithmetic progression: a range, a ray, or the cells of a ride.
pub struct Progression {
    pub first: Sym,
    /// For cells; scalars go up by one.
    pub step: CellParts,
    pub len: Node,
    /// Whether the cells leave the board by one edge and come in by the other.
    pub wraps: bool,
}

impl Sym {
    pub fn list(values: impl IntoIterator<Item = Sym>) -> Self {
        Self::Items(values.into_iter().map(|value| Element { present: Node::TRUE, value }).collect())
    }

    /// So many ints or chars, from the first up.
    pub fn range(first: Sym, len: Node) -> Self {
        Self::Progression(Rc::new(Progression { first, step: [Node::ZERO; 3], len, wraps: false }))
    }

    pub fn known_list(list: &List, varies: bool) -> Self {
        Self::Known(Value::List(list.clone()), varies)
    }

    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Self::Scalar(_) | Self::Known(Value::Int(_) | Value::Real(_) | Value::Bool(_) | Value::Char(_), _)
        )
    }

    pub fn is_cell(&self) -> bool {
        matches!(self, Self::Cell(_) | Self::Known(Value::Cell(_), _))
    }

    fn is_masks_of(&self, universe: &Universe) -> bool {
        matches!(self, Self::Set(own, _) if own == universe)
    }

    /// That of a set which is masks, or has a part that is.
    pub fn universe(&self) -> Option<&Universe> {
        match self {
            Self::Set(universe, _) => Some(universe),
            Self::Union(parts) => parts.iter().find_map(Self::universe),
            _ => None,
        }
    }

    /// The shape of a grid.
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Self::Grid(shape, _) => Some(*shape),
            Self::Known(Value::Grid(grid), _) => Some(grid.shape()),
            _ => None,
        }
    }
}

impl Lowering<'_> {
    /// 0 for what is no scalar. A `Void` has no type, so an operand beside one may be taken for a scalar wrongly.
    pub(super) fn scalar(&mut self, sym: &Sym) -> Node {
        match sym {
            Sym::Scalar(node) => *node,
            Sym::Known(value, varies) if sym.is_scalar() => self.ordinal(value, *varies),
            _ => Node::ZERO,
        }
    }

    /// A bool as a node whose interval shows it to be 0 or 1.
    pub(super) fn flag(&mut self, sym: &Sym) -> Node {
        let node = self.scalar(sym);
        self.graph.differs(node, Node::ZERO)
    }

    pub(super) fn parts(&mut self, sym: &Sym) -> CellParts {
        match sym {
            Sym::Cell(parts) => *parts,
            Sym::Known(Value::Cell(cell), varies) => {
                let has_layer = cell.dims == Dims::Three;
                [0, 1, 2].map(|axis| self.number(cell.parts()[axis], *varies && (axis > 0 || has_layer)))
            }
            _ => [Node::ZERO; 3],
        }
    }

    /// The value in this case of an int that must not depend on the state.
    pub(super) fn pinned(&mut self, sym: &Sym) -> Option<i64> {
        match sym {
            Sym::Known(value, _) => value.ordinal(),
            Sym::Scalar(node) => {
                self.param_sources = None;
                self.graph.pinned(*node)
            }
            _ => Some(0),
        }
    }

    /// `a` where the condition holds, else `b`.
    pub(super) fn either(&mut self, condition: Node, a: &Sym, b: &Sym) -> Lowered<Sym> {
        Ok(match (a, b) {
            (Sym::Void, only) | (only, Sym::Void) => only.clone(),
            _ if condition == Node::TRUE => a.clone(),
            _ if condition == Node::FALSE => b.clone(),
            _ if a.is_scalar() => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                Sym::Scalar(self.graph.select(condition, a, b))
            }
            _ if a.is_cell() => {
                let (a, b) = (self.parts(a), self.parts(b));
                Sym::Cell([0, 1, 2].map(|axis| self.graph.select(condition, a[axis], b[axis])))
            }
            (Sym::Set(universe, _), other) | (other, Sym::Set(universe, _))
                if self.settings.speculates && may_lie_in(universe, other)
                    || a.is_masks_of(universe) && b.is_masks_of(universe) =>
            {
                let opposite = self.graph.not(condition);
                let mut masks = |flag, set| {
                    self.under(flag, |this| {
                        let (masks, is_inside) = this.masks(universe, set)?;
                        this.assume(is_inside, OUTSIDE_UNIVERSE).map(|()| masks)
                    })
                };
                let pairs = masks(condition, a)?.into_iter().zip(masks(opposite, b)?);
                Sym::Set(universe.clone(), pairs.map(|(a, b)| self.graph.select(condition, a, b)).collect())
            }
            (Sym::Known(Value::Table(_), _), _) => return unsupported("a choice between tables"),
            _ => match (a.shape(), b.shape()) {
                (Some(shape), Some(same)) if shape == same => {
                    let (a, b) = (self.tiles(a)?, self.tiles(b)?);
                    Sym::Grid(shape, Rc::new(self.either_list(condition, &a, &b)?))
                }
                (None, None) => self.either_list(condition, a, b)?,
                _ => return unsupported("a choice between grids of different sizes"),
            },
        })
    }

    pub(super) fn either_of_each(&mut self, condition: Node, ours: &[Sym], theirs: &[Sym]) -> Lowered<Vec<Sym>> {
        ours.iter().zip(theirs).map(|(a, b)| self.either(condition, a, b)).collect()
    }

    fn either_list(&mut self, condition: Node, a: &Sym, b: &Sym) -> Lowered<Sym> {
        let (a, b) = (self.items(a)?, self.items(b)?);
        let absent = Element { present: Node::FALSE, value: Sym::Void };
        let pairs = (0..a.len().max(b.len())).map(|place| {
            let [a, b] = [&a, &b].map(|items| items.get(place).unwrap_or(&absent));
            let present = self.graph.select(condition, a.present, b.present);
            Ok(Element { present, value: self.either(condition, &a.value, &b.value)? })
        });
        pairs.collect::<Lowered<_>>().map(Sym::Items)
    }
}

/// Whether a set is worth taking as masks of a universe, on the assumption that no member lies outside it.
fn may_lie_in(universe: &Universe, set: &Sym) -> bool {
    match set {
        Sym::Known(Value::List(items), _) => items.len() <= universe.room && universe.encode(items).1,
        _ => set.universe().is_none_or(|own| own == universe),
    }
}
