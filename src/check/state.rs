//! State variables with their domains and first values.

use std::sync::Arc;

use super::advice::source;
use super::checker::Checker;
use super::convert::converted;
use super::demand::Item;
use super::habits::{OTHER_DOMAINS, look_up};
use super::input::list_as_in_c;
use super::outline::StateLine;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Domain, Expr, ExprKind, First, Reads, Variable, VariableId};
use crate::syntax::tree::{self, DomainKind};
use crate::value::{Dims, Type};
use crate::vocabulary::Operator;

impl<'a> Checker<'a> {
    /// The variable of a `state` line, where it is named.
    pub fn variable(&mut self, index: usize, at: &Span) -> Expr {
        let id = self.variable_id(index);
        // Within its own line it has no type yet, and the read is refused there as one of the state.
        let is_own = self.demands.is_open(Item::State(index)) && self.variables[index].is_none();
        let ty = if is_own { Type::Unknown } else { self.state(index, at) };
        Self::leaf(ExprKind::Variable(id), ty, at, Reads { variables: vec![id], ..Reads::default() })
    }

    pub fn variable_id(&self, index: usize) -> VariableId {
        VariableId(index + usize::from(self.program.has_walker))
    }

    /// Checks a `state` line if it has not been, and gives the type of its variable.
    pub fn state(&mut self, index: usize, at: &Span) -> Type {
        let known = self.demand((Item::State(index), Vec::new()), at, |checker| (None, checker.check_state(index)));
        known.map_or(Type::Unknown, |known| known.ty.clone())
    }

    fn check_state(&mut self, index: usize) -> Type {
        let StateLine { name, domain: written, each, first, instance } = self.outline.states[index];
        let first = if each { self.items(first, "what follows `each`") } else { self.expr(first) };
        let help = "a first value may read the start's `here`, but no variable: name what they share with `let`";
        let first = self.only_here(first, "a first value", help);
        let model = if each { first.ty.item().unwrap_or(&Type::Unknown) } else { &first.ty };
        let (domain, ty) = self.domain(written, model);
        if ty.has(&|part| *part == Type::Real) {
            self.report(real_in_state(&written.span));
            return Type::Unknown;
        }
        let ty = self.bounded(ty, &written.span);
        let wanted = if each { Type::list(ty.clone()) } else { ty.clone() };
        let first = if converted(&first.ty, &wanted).is_some() {
            self.convert(first, &wanted)
        } else {
            let role = format!("the first value{} of `{}`", if each { "s" } else { "" }, name.text());
            let mut mistake = self.mismatch(&first, &wanted, &role).at(&written.span, "this domain gives the type");
            if !each && first.ty.item() == Some(&ty) {
                let help = "to start from every one of them, write `= each ...`; \
                            for a variable that is a list, write its domain as `[DOMAIN; N]`";
                mistake = mistake.with_help(help);
            }
            if let (DomainKind::List(_, length), false, true) = (&written.kind, each, ty.item() == Some(&first.ty)) {
                let copies = format!("[{}; {}]", source(&first.span), source(&length.span));
                mistake = mistake.with_help(format!("to give every item that value, write `{copies}`"));
            }
            // Either the domain or the value may be the wrong one.
            self.report(mistake);
            return Type::Unknown;
        };
        let first = self.repeated(first);
        let first = Some(if each { First::Each(first) } else { First::One(first) });
        let (span, name) = (name.clone(), self.outline.qualified(instance, name));
        self.variables[index] = Some(Variable { name, ty: ty.clone(), domain, first, span });
        ty
    }

    /// A domain and its type. `model` is the type of a value of it, which tells whether a grid has layers.
    fn domain(&mut self, written: &'a tree::Domain, model: &Type) -> (Domain, Type) {
        if !self.may_check(&written.span) {
            return (Domain::Int, Type::Unknown);
        }
        let item_model = model.item().unwrap_or(&Type::Unknown);
        match &written.kind {
            DomainKind::Int => (Domain::Int, Type::Int),
            DomainKind::Bool => (Domain::Bool, Type::Bool),
            DomainKind::Cell if self.has_board() => (Domain::Cell, self.board_types(&written.span).0),
            DomainKind::Cell => (Domain::Cell, Type::Cell(Dims::Two)),
            DomainKind::OneOf(word) if self.is_word(word, "char") => (Domain::Char, Type::Char),
            DomainKind::OneOf(word) if self.is_word(word, "real") => (Domain::Int, Type::Real),
            DomainKind::OneOf(list) => {
                let list = match self.foreign_domain(list, model) {
                    Some(mistake) => self.refuse(mistake, &list.span),
                    None => self.items(list, "a domain"),
                };
                let ty = list.ty.item().cloned().unwrap_or(Type::Unknown);
                (Domain::OneOf(self.in_domain(list)), ty)
            }
            DomainKind::List(item, lengths @ tree::Expr { kind: tree::ExprKind::Range { .. }, .. }) => {
                let (item, ty) = self.domain(item, item_model);
                let lengths = self.typed(lengths, &Type::list(Type::Int), "the range of a list's lengths");
                (Domain::Varying(Box::new(item), self.in_domain(lengths)), Type::list(ty))
            }
            DomainKind::Record(declared) => {
                let (mut domains, mut types) = (Vec::new(), Vec::new());
                for (names, field) in declared {
                    for name in names {
                        let model = if let Type::Record(fields) = model { fields.get(types.len()) } else { None };
                        let (domain, ty) = self.domain(field, model.map_or(&Type::Unknown, |(_, ty)| ty));
                        domains.push((name.text().into(), domain));
                        types.push((name, ty));
                    }
                }
                (Domain::Record(domains), self.record_type(types, &written.span))
            }
            DomainKind::List(item, length) => {
                let (item, ty) = self.domain(item, item_model);
                let length = self.typed(length, &Type::Int, "the length of a list");
                (Domain::List(Box::new(item), self.in_domain(length)), Type::list(ty))
            }
            DomainKind::Set(item) => {
                let (item, ty) = self.domain(item, item_model);
                (Domain::Set(Box::new(item)), Type::Set(Arc::new(ty)))
            }
            DomainKind::Grid(tile) => {
                let (tile, ty) = self.domain(tile, if let Type::Grid(_, tile) = model { tile } else { &Type::Unknown });
                let dims = match model {
                    Type::Grid(dims, _) => *dims,
                    Type::Unknown => return (Domain::Grid(Box::new(tile)), Type::Unknown),
                    _ if nesting(model) == nesting(&ty) + 3 => Dims::Three,
                    _ => Dims::Two,
                };
                (Domain::Grid(Box::new(tile)), Type::Grid(dims, Arc::new(ty)))
            }
        }
    }

    /// Whether a domain is just this word, which the file does not define.
    fn is_word(&self, written: &tree::Expr, word: &str) -> bool {
        written.span.text() == word && !self.value_names().contains(&word) && !self.is_doubtful(word)
    }

    /// The mistake of a domain that is written as a type or an interval is elsewhere.
    fn foreign_domain(&self, written: &tree::Expr, model: &Type) -> Option<Diagnostic> {
        use tree::ExprKind::{Arithmetic, Cell, Index, List, Name, Range};
        let (span, text) = (&written.span, written.span.text());
        let is_undefined = |word: &str| !self.value_names().contains(&word) && !self.is_doubtful(word);
        let is_domain_word = |word: &str| matches!(word, "int" | "bool" | "char" | "cell") && is_undefined(word);
        let range = |meant: String| {
            let mistake = Diagnostic::new(Code::ForeignSyntax, "a range is not written like this");
            let help = format!("write `{meant}`: `a..=b` takes in both ends, and `a..b` stops before `b`");
            Some(mistake.at(span, "not a range").with_help(help).with_fix(span, meant))
        };
        let between =
            |low: &tree::Expr, high: &tree::Expr| range(format!("{}..={}", low.span.text(), high.span.text()));
        match &written.kind {
            Index(item, length) if is_domain_word(item.span.text()) => Some(list_as_in_c(item, length, span)),
            List(items) if matches!(&items[..], [item] if is_domain_word(item.span.text())) => {
                let item = items[0].span.text();
                let mistake =
                    Diagnostic::new(Code::ForeignSyntax, "a list in the state needs a length, or a greatest one");
                let help = format!(
                    "write `[{item}; N]`, `[{item}; ..=N]` or, if order and repeats do not matter, `set of {item}`"
                );
                Some(mistake.at(span, "has no length").with_help(help))
            }
            Name(_) if is_undefined(text) => look_up(OTHER_DOMAINS, &text.to_lowercase()).map(|help| {
                Diagnostic::new(Code::UnknownName, format!("`{text}` is not a domain"))
                    .at(span, "not defined")
                    .with_help(help)
            }),
            _ if *model != Type::Int || source(span) != text => None,
            Arithmetic(Operator::Subtract, low, high) if matches!(low.kind, tree::ExprKind::Int(_)) => {
                between(low, high)
            }
            Cell(ends) if ends.len() == 2 => between(&ends[0], &ends[1]),
            List(items) if matches!(items[..], [tree::Expr { kind: Range { .. }, .. }]) => {
                range(items[0].span.text().into())
            }
            _ => None,
        }
    }

    fn in_domain(&mut self, expr: Expr) -> Expr {
        let help = "give the widest domain that it can need, and rule out the rest with `blocked`";
        let expr = self.stateless(expr, "a domain", help);
        self.repeated(expr)
    }
}

fn real_in_state(domain: &Span) -> Diagnostic {
    Diagnostic::new(Code::TypeMismatch, "a state cannot hold a real")
        .at(domain, "this domain has reals")
        .with_help("keep a whole number of small units, such as cents, or an index into a list of reals")
}

/// How many lists or sets lie inside one another.
fn nesting(ty: &Type) -> usize {
    std::iter::successors(ty.item(), |item| item.item()).count()
}
