//! The types that built-ins take and give: patterns over one item type and one number of dimensions a call.

use std::sync::Arc;

use crate::value::{Dims, Type};

/// One call of a built-in, at the types of its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// Whether the board is passed before the arguments that are written.
    pub takes_board: bool,
    /// One for each argument that is written, which is converted to it.
    pub parameters: Vec<Type>,
    pub result: Type,
}

/// Why a call fits no form of a built-in.
#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    /// The numbers of arguments that it takes, in rising order.
    Count(Vec<usize>),
    /// `wanted` is a phrase such as "a list of ints".
    Type {
        index: usize,
        wanted: String,
    },
    NoBoard,
}

pub(super) struct Overload {
    pub parameters: &'static [Pattern],
    pub result: Pattern,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pattern {
    Int,
    /// As a parameter, an int too.
    Real,
    Bool,
    Char,
    Text,
    TextOrChar,
    /// Any type, but the same throughout the call.
    Item,
    ItemOrItems,
    /// A cell of either kind, but the same throughout the call.
    Cell,
    CellIn(Dims),
    CellOrCells,
    /// As a parameter, a set too.
    List(&'static Pattern),
    /// Only as a result.
    Set(&'static Pattern),
    /// A table whose keys are `Item`.
    Table,
    /// A grid of `Item`, indexed by `Cell`.
    Grid,
    /// A grid of chars.
    GridIn(Dims),
    /// A `Grid` that is not written, since it is the board. It comes first.
    Board,
}

/// The first form that fits.
pub(super) fn choose(forms: &[Overload], arguments: &[Type], board: Option<&Type>) -> Result<Signature, Misfit> {
    let mut misfit = None;
    for form in forms.iter().filter(|form| form.written().len() == arguments.len()) {
        // Lists nested three deep are a 3-D grid, unless the other arguments make them a flat grid of lists.
        match form
            .fit(arguments, board, Dims::Three)
            .or_else(|first| form.fit(arguments, board, Dims::Two).or(Err(first)))
        {
            Ok(signature) => return Ok(signature),
            Err(later) => misfit = Some(either(misfit, later)),
        }
    }
    Err(misfit.unwrap_or_else(|| {
        let mut counts: Vec<_> = forms.iter().map(|form| form.written().len()).collect();
        counts.dedup();
        Misfit::Count(counts)
    }))
}

fn either(earlier: Option<Misfit>, later: Misfit) -> Misfit {
    match (earlier, later) {
        (Some(Misfit::Type { index, wanted }), Misfit::Type { index: same, wanted: other }) if index == same => {
            Misfit::Type { index, wanted: format!("{wanted} or {other}") }
        }
        (earlier, later) => earlier.unwrap_or(later),
    }
}

impl Overload {
    fn written(&self) -> &[Pattern] {
        self.parameters.strip_prefix(&[Pattern::Board]).unwrap_or(self.parameters)
    }

    fn fit(&self, arguments: &[Type], board: Option<&Type>, deepest: Dims) -> Result<Signature, Misfit> {
        let mut bound = Bindings { item: Type::Unknown, dims: None, deepest };
        let takes_board = self.written().len() < self.parameters.len();
        if takes_board {
            bound.bind(Pattern::Board, board.ok_or(Misfit::NoBoard)?);
        }
        let pairs = || self.written().iter().zip(arguments);
        for (index, (&pattern, argument)) in pairs().enumerate() {
            if !bound.bind(pattern, argument) {
                return Err(Misfit::Type { index, wanted: bound.wanted(pattern) });
            }
        }
        let parameters = pairs().map(|(&pattern, argument)| bound.ty(pattern, argument)).collect();
        Ok(Signature { takes_board, parameters, result: bound.ty(self.result, &Type::Unknown) })
    }
}

/// What the arguments so far have settled.
struct Bindings {
    item: Type,
    dims: Option<Dims>,
    /// The most dimensions that nested lists are taken to have.
    deepest: Dims,
}

impl Bindings {
    /// Whether the argument fits the pattern, settling what it can.
    fn bind(&mut self, pattern: Pattern, argument: &Type) -> bool {
        match (pattern, argument) {
            (_, Type::Unknown) | (Pattern::Real, Type::Int) => true,
            (Pattern::Item, _) => match self.item.widened(argument) {
                Some(item) => {
                    self.item = item;
                    true
                }
                None => matches!((&self.item, argument), (Type::Set(a), Type::List(b)) if a.unify(b).is_some()),
            },
            (Pattern::ItemOrItems, _) => {
                self.bind(Pattern::Item, argument) || self.bind(Pattern::List(&Pattern::Item), argument)
            }
            (Pattern::CellOrCells, _) => self.bind(Pattern::Cell, argument.item().unwrap_or(argument)),
            (Pattern::TextOrChar, _) => self.bind(Pattern::Char, argument) || self.bind(Pattern::Text, argument),
            (Pattern::Text, _) => self.bind(Pattern::List(&Pattern::Char), argument),
            (Pattern::List(item), _) => argument.item().is_some_and(|argument| self.bind(*item, argument)),
            (Pattern::Table, _) => matches!(argument, Type::Table(key, _) if self.bind(Pattern::Item, key)),
            (Pattern::Cell, Type::Cell(dims)) => self.dims.get_or_insert(*dims) == dims,
            (Pattern::Grid | Pattern::Board, _) => self.as_grid(argument).is_some_and(|(dims, tile)| {
                self.bind(Pattern::Cell, &Type::Cell(dims)) && self.bind(Pattern::Item, tile)
            }),
            _ => self.ty(pattern, argument) == *argument,
        }
    }

    fn as_grid<'a>(&self, argument: &'a Type) -> Option<(Dims, &'a Type)> {
        if let Type::Grid(dims, tile) = argument {
            return Some((*dims, tile));
        }
        let tile = argument.item()?.item()?;
        Some(match tile.item() {
            Some(tile) if self.deepest == Dims::Three => (Dims::Three, tile),
            _ => (Dims::Two, tile),
        })
    }

    /// The type that a pattern stands for. Where it leaves a choice, the argument makes it.
    fn ty(&self, pattern: Pattern, argument: &Type) -> Type {
        match pattern {
            Pattern::Int => Type::Int,
            Pattern::Real => Type::Real,
            Pattern::Bool => Type::Bool,
            Pattern::Char => Type::Char,
            Pattern::TextOrChar if *argument == Type::Char => Type::Char,
            Pattern::Text | Pattern::TextOrChar => self.ty(Pattern::List(&Pattern::Char), argument),
            Pattern::ItemOrItems if self.item.widened(argument).is_none() => {
                self.ty(Pattern::List(&Pattern::Item), argument)
            }
            Pattern::Item | Pattern::ItemOrItems => self.item.clone(),
            Pattern::CellOrCells if argument.item().is_some() => self.ty(Pattern::List(&Pattern::Cell), argument),
            Pattern::Cell | Pattern::CellOrCells => self.dims.map_or(Type::Unknown, Type::Cell),
            Pattern::CellIn(dims) => Type::Cell(dims),
            Pattern::List(item) => {
                let item = Arc::new(self.ty(*item, &Type::Unknown));
                if let Type::Set(_) = argument { Type::Set(item) } else { Type::List(item) }
            }
            Pattern::Set(item) => Type::Set(Arc::new(self.ty(*item, &Type::Unknown))),
            Pattern::Grid | Pattern::Board => {
                self.dims.map_or(Type::Unknown, |dims| Type::Grid(dims, Arc::new(self.item.clone())))
            }
            Pattern::Table => argument.clone(),
            Pattern::GridIn(dims) => Type::Grid(dims, Arc::new(Type::Char)),
        }
    }

    fn wanted(&self, pattern: Pattern) -> String {
        let one = |ty: &Type| format!("{} {ty}", if *ty == Type::Int { "an" } else { "a" });
        match pattern {
            Pattern::ItemOrItems if self.item != Type::Char => format!("{} or a list of them", one(&self.item)),
            Pattern::ItemOrItems | Pattern::TextOrChar => "a char or a string".into(),
            Pattern::Cell if self.dims.is_none() => "a cell".into(),
            Pattern::CellOrCells => "a cell or a list of cells".into(),
            Pattern::List(Pattern::Cell) if self.dims.is_none() => "a list of cells".into(),
            Pattern::List(Pattern::Item) => "a list".into(),
            Pattern::List(item) => format!("a list of {}s", self.ty(*item, &Type::Unknown)),
            Pattern::Grid => "a grid".into(),
            Pattern::Table => "a table".into(),
            _ => one(&self.ty(pattern, &Type::Unknown)),
        }
    }
}
