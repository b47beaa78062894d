//! Checks each part of a puzzle once, when it is first needed, and catches a part that needs itself.

use std::mem;
use std::rc::Rc;

use foldhash::HashMap;

use super::checker::Checker;
use super::frame::{ItemFrame, Searched};
use super::hoist::Uses;
use super::outline::DefinitionId;
use crate::diagnostic::{Code, Diagnostic, Span, listed};
use crate::program::ExprKind;
use crate::value::Type;

/// The most links of a cycle that its message shows.
const SHOWN_LINKS: usize = 6;
const MOVES: &str = "the moves";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Definition(DefinitionId),
    Board,
    /// An index into the outline's `states`.
    State(usize),
    Start,
    Goal,
    Blocked,
    /// The function behind `is_open`.
    Terrain,
    Moves,
    Estimate,
    /// `same by` and `prefer`.
    Pruning,
}

/// What the users of an item need to know of it.
pub struct Known {
    /// The expression that stands for it, if it has a value.
    pub kind: Option<ExprKind>,
    pub ty: Type,
    pub uses: Uses,
    pub searched: Vec<Searched>,
    /// Whether an error was met while it was checked.
    pub is_faulty: bool,
}

#[derive(Default)]
pub struct Demands {
    /// A function is known at each list of argument types.
    known: HashMap<(Item, Vec<Type>), Rc<Known>>,
    /// The items being checked, outermost first, each with the place that needed it.
    open: Vec<(Item, Span)>,
    /// The first place of each item among those.
    first_places: HashMap<Item, usize>,
}

impl Demands {
    pub fn is_open(&self, item: Item) -> bool {
        self.first_places.contains_key(&item)
    }

    /// How many items are being checked.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// What is known of an item that is no function, if it has been checked.
    pub fn known(&self, item: Item) -> Option<&Known> {
        self.known.get(&(item, Vec::new())).map(Rc::as_ref)
    }
}

impl<'a> Checker<'a> {
    /// What is known of an item that is needed `at` some place; `None` if that closes a cycle. The first time, `check`
    /// runs in a frame of its own, and gives the item's expression and type.
    pub fn demand(
        &mut self,
        key: (Item, Vec<Type>),
        at: &Span,
        check: impl FnOnce(&mut Self) -> (Option<ExprKind>, Type),
    ) -> Option<Rc<Known>> {
        if let Some(known) = self.demands.known.get(&key) {
            return Some(Rc::clone(known));
        }
        let (outer, errors) = (self.open_item(key.0, at)?, self.errors);
        let value = check(self);
        Some(self.close_item(key, outer, value, errors))
    }

    /// Gives an item a frame of its own and returns the one that was in hand, unless the item closes a cycle.
    #[inline(never)]
    fn open_item(&mut self, item: Item, at: &Span) -> Option<Box<ItemFrame<'a>>> {
        let depth = self.demands.depth();
        let first = *self.demands.first_places.entry(item).or_insert(depth);
        if first < depth && !self.is_recursion(first) {
            return self.reject(self.cycle(first, at));
        }
        self.demands.open.push((item, at.clone()));
        Some(Box::new(mem::replace(&mut self.frame, ItemFrame::of(item, self.outline))))
    }

    /// `errors` is how many there were when the item was opened.
    #[inline(never)]
    fn close_item(
        &mut self,
        key: (Item, Vec<Type>),
        mut frame: Box<ItemFrame<'a>>,
        (kind, ty): (Option<ExprKind>, Type),
        errors: usize,
    ) -> Rc<Known> {
        mem::swap(&mut self.frame, &mut frame);
        self.demands.open.pop();
        if self.demands.first_places[&key.0] == self.demands.depth() {
            self.demands.first_places.remove(&key.0);
        }
        let ItemFrame { uses, searched, .. } = *frame;
        let known = Rc::new(Known { kind, ty, uses, searched, is_faulty: self.errors > errors });
        self.demands.known.insert(key, Rc::clone(&known));
        known
    }

    /// Checks a statement that has no value, if it has not been, and notes that the frame in hand depends on it.
    pub fn depend_on(&mut self, item: Item, at: &Span, check: impl FnOnce(&mut Self)) {
        let checked = |checker: &mut Self| {
            check(checker);
            (None, Type::Unknown)
        };
        if let Some(known) = self.demand((item, Vec::new()), at, checked) {
            self.frame.uses.add(&known.uses);
        }
    }

    /// The cycle from the open item at `first` to the innermost, which needs that one `at` some place.
    pub fn cycle(&self, first: usize, at: &Span) -> Diagnostic {
        let open = &self.demands.open[first..];
        let items: Vec<_> = open.iter().map(|(item, _)| *item).collect();
        let names: Vec<_> = items.iter().map(|&item| self.item_name(item)).collect();
        let through = match &names[1..] {
            [] => String::new(),
            others if others.len() > SHOWN_LINKS => format!(", through {} and {} more", others[0], others.len() - 1),
            others => format!(", through {}", listed(others, "and")),
        };
        let cycle = Diagnostic::new(Code::Cycle, format!("{} depends on itself{through}", names[0]));
        let places = open[1..].iter().map(|(_, place)| place).chain([at]);
        let needed = items.iter().zip(&names).cycle().skip(1);
        let links = places.zip(&names).zip(needed).take(SHOWN_LINKS);
        links
            .fold(cycle, |cycle, ((place, user), (item, needed))| {
                let is_search = place.text().starts_with("find") && !matches!(item, Item::Definition(_));
                let reads = if user == MOVES { "read" } else { "reads" };
                let label =
                    if is_search { format!("this search uses {needed}") } else { format!("{user} {reads} {needed}") };
                cycle.at(&place.first_line(), label)
            })
            .with_help(self.way_out(&items))
    }

    fn way_out(&self, cycle: &[Item]) -> &'static str {
        let is_function = |item: &Item| matches!(item, Item::Definition(DefinitionId::File(_, i)) if self.outline.definitions[*i].parameters.is_some());
        let remedy = |item: &Item| match item {
            Item::Start => Some("give that search a start of its own, with `from`"),
            Item::Goal | Item::Estimate => {
                Some("give that search a goal of its own, with `to`; it then uses neither `goal` nor `estimate`")
            }
            Item::Pruning => {
                Some("`same by` cannot read a search that obeys it; `find distances` and `find regions` do not")
            }
            Item::Terrain => Some("terrain cannot depend on `is_open`: test the tiles themselves"),
            Item::Blocked | Item::Moves => Some(
                "every search uses all `moves` and `blocked` lines, so they cannot read its result; \
                 give that search rules of its own in `puzzle NAME { ... }`, or read it in a clause of a later search, \
                 such as `within`, `where` or `to`",
            ),
            Item::State(_) => Some("a domain or a first value can read neither the state nor a search over it"),
            Item::Board => Some("the board cannot be made from `board`, `here`, `tile` or a search on it"),
            Item::Definition(_) => None,
        };
        cycle.iter().find_map(remedy).unwrap_or(if cycle.iter().any(is_function) {
            "only functions may depend on themselves: give the value an empty list of parameters, as in `let best() = ...`, and call it"
        } else if cycle.len() == 1 {
            "a `let` is fixed, and cannot be updated: give the new value another name"
        } else {
            "break the cycle: give one of them a value that does not come from the others"
        })
    }

    fn item_name(&self, item: Item) -> String {
        let name = match item {
            Item::Definition(DefinitionId::File(_, index)) => self.outline.definitions[index].name.text(),
            Item::Definition(DefinitionId::Prelude(name)) => name,
            Item::State(index) => self.outline.states[index].name.text(),
            Item::Board => return "the board".into(),
            Item::Moves => return MOVES.into(),
            Item::Terrain => return "the terrain".into(),
            Item::Start => "start",
            Item::Goal => "goal",
            Item::Blocked => "blocked",
            Item::Estimate => "estimate",
            Item::Pruning => "same by",
        };
        format!("`{name}`")
    }
}
