//! Calls: of `trail`, of the file's functions, of the prelude's, and of the table of built-ins, in that order.

use super::advice::{Advice, a, source};
use super::checker::Checker;
use super::convert::is_open;
use super::index::Meaning;
use super::namespace::Callee;
use super::outline::{Definition, DefinitionId};
use super::prelude;
use super::terrain::IS_OPEN;
use crate::builtins::{Builtin, Misfit};
use crate::diagnostic::{Code, Diagnostic, Span, counted, listed};
use crate::program::{Expr, ExprKind, LocalId, PuzzleId, Reads};
use crate::syntax::tree;
use crate::value::{Dims, Type};

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: &'a Span, written: &'a [tree::Expr], span: &Span) -> Expr {
        let text = name.text();
        let arguments: Vec<_> = written.iter().map(|argument| self.expr(argument)).collect();
        if let Some(states) = self.frame.trail.filter(|_| text == "trail") {
            return self.trail(states, arguments, span);
        }
        if self.frame.is_prelude && text == "is_terrain" {
            return self.is_terrain(arguments, span);
        }
        self.apply(self.callee(std::slice::from_ref(name)), name, arguments, span)
    }

    /// A call whose arguments have been checked.
    pub fn apply(&mut self, callee: Callee<'a>, written: &'a Span, arguments: Vec<Expr>, span: &Span) -> Expr {
        let (puzzle, own, name) = match callee {
            Callee::Function(puzzle, definition) => (puzzle, Some(definition), written),
            Callee::Action(..) if !self.is_built_in_function(written.text()) => {
                return self.refuse(not_a_function(written), span);
            }
            Callee::Action(..) => (self.program.id, None, written),
            Callee::Other(name) => (self.program.id, None, name),
            Callee::Ambiguous => return Self::stub(span),
        };
        let text = name.text();
        if own.is_none() && (self.is_doubtful(text) || text == IS_OPEN && !self.knows_terrain(span)) {
            return Self::stub(span);
        }
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let entry = || prelude::named(text).filter(|entry| entry.is_function());
        let expr = if let Some(definition) = own.or_else(|| entry().map(prelude::PreludeEntry::definition)) {
            self.call_function(puzzle, definition, arguments, &types, span)
        } else if let Some(builtin) = Builtin::named(text) {
            self.call_builtin(builtin.overload(&types), arguments, &types, span)
        } else {
            self.unknown_function(name);
            return Self::stub(span);
        };
        self.mention(written, |_| Meaning::call(text, own, &types, &expr.ty));
        expr
    }

    pub fn trail(&mut self, states: LocalId, arguments: Vec<Expr>, span: &Span) -> Expr {
        let given = arguments.len();
        let Ok([item]) = <[Expr; 1]>::try_from(arguments) else {
            let help = "write `trail(E)` for the list of E at each state on the way, as in `trail(here)`";
            return self.refuse(miscounted("trail", &[1], given, span).with_help(help), span);
        };
        let ty = Type::list(item.ty.clone());
        let mut trail = self.node(ExprKind::Trail { states, item: Box::new(item) }, ty, span);
        trail.reads.variables.clear();
        trail.reads.add(&Reads { locals: vec![states], ..Reads::default() });
        trail
    }

    fn call_function(
        &mut self,
        puzzle: PuzzleId,
        definition: Definition<'a>,
        mut arguments: Vec<Expr>,
        types: &[Type],
        span: &Span,
    ) -> Expr {
        self.used.insert(definition.id);
        let (name, wanted) = (definition.name.text(), definition.parameters.unwrap_or_default().len());
        let entry = prelude::named(name).filter(|_| matches!(definition.id, DefinitionId::Prelude(_)));
        let how = || {
            entry.map_or_else(|| format!("call it as `{}`", definition.usage()), |entry| usage(entry.usage, entry.doc))
        };
        if wanted != arguments.len() {
            let mistake = miscounted(name, &[wanted], arguments.len(), span).with_help(how());
            let mistake = if entry.is_some() { mistake } else { mistake.at(definition.name, "it is defined here") };
            return self.refuse(mistake, span);
        }
        let earlier = self.diagnostics.len();
        let known = self.in_puzzle(puzzle, |checker| checker.specialise(definition, types.to_vec(), span));
        let given = || listed(&types.iter().map(a).collect::<Vec<_>>(), "and");
        if entry.is_some() && known.as_ref().is_some_and(|known| known.is_faulty) && !self.is_stopped {
            // The user has never seen the prelude, so the mistake is theirs at the call.
            self.diagnostics.truncate(earlier);
            let mistake = Diagnostic::new(Code::WrongArguments, format!("`{name}` cannot take {}", given()));
            return self.refuse(arguments.iter().fold(mistake, Diagnostic::at_typed).with_help(how()), span);
        }
        for mistake in &mut self.diagnostics[earlier..] {
            if wanted > 0 && depends_on_types(mistake, definition) {
                *mistake = mistake.clone().at(span, format!("this call gives `{name}` {}", given()));
            }
        }
        let Some(known) = known else { return Self::stub(span) };
        let is_foreign = puzzle != self.program.id;
        if is_foreign && known.uses.reads.state() {
            return self.refuse(self.foreign_state(definition.name, puzzle, span), span);
        }
        // A search of another puzzle may depend on this one's state, and is made once for each different call.
        let is_searched = is_foreign && !known.searched.is_empty();
        for searched in known.searched.iter().filter(|_| !is_foreign) {
            self.keep_from_search(&mut arguments[searched.parameter.0], &searched.find);
        }
        let call = match known.kind {
            Some(ExprKind::Call(function, _)) if !is_searched => ExprKind::Call(function, arguments),
            Some(ExprKind::Call(function, _) | ExprKind::RememberedCall(function, _)) => {
                ExprKind::RememberedCall(function, arguments)
            }
            _ => unreachable!("a specialisation is a function"),
        };
        let mut call = self.node(call, known.ty.clone(), span);
        call.reads.add(&known.uses.reads);
        call
    }

    fn call_builtin(&mut self, builtin: Builtin, mut arguments: Vec<Expr>, types: &[Type], span: &Span) -> Expr {
        let mut signature = builtin.signature(types, None);
        let mut board = None;
        if signature == Err(Misfit::NoBoard) && self.has_board() {
            signature = builtin.signature(types, Some(&board.insert(self.board(span)).ty));
        }
        let mistake = match signature {
            Ok(_) if builtin == Builtin::Bisect => return self.bisect(arguments.swap_remove(0), span),
            Ok(signature) => {
                let converted =
                    arguments.into_iter().zip(&signature.parameters).map(|(given, ty)| self.convert(given, ty));
                let arguments = board.into_iter().chain(converted).collect();
                return self.node(ExprKind::Builtin(builtin, arguments), signature.result, span);
            }
            // The argument may be unfit only because of an earlier mistake.
            Err(Misfit::Type { index, .. }) if self.errors > 0 && is_open(&types[index]) => return Self::stub(span),
            Err(Misfit::Type { index, wanted }) => {
                let given = a(&types[index]);
                let which =
                    if types.len() > 1 { format!(" as its {} argument", ORDINALS[index]) } else { String::new() };
                let message = format!("`{}` takes {wanted}{which}, not {given}", builtin.name());
                let mistake = Diagnostic::new(Code::WrongArguments, message).at_typed(&arguments[index]);
                self.argument_advice(builtin, &arguments, index).onto(mistake)
            }
            Err(Misfit::Count(counts)) => {
                let help = match (builtin, &arguments[..]) {
                    (Builtin::Count, [list, item]) => {
                        format!("write `count(x == {} for x in {})`", source(&item.span), source(&list.span))
                    }
                    (Builtin::Round, [number, _]) => {
                        format!("to print it with two decimals, write `\"{{{}:.2}}\"`", source(&number.span))
                    }
                    (_, [_, _, ..]) if builtin.fold().is_some() => {
                        format!("put them in a list: `{}([a, b, c])`", builtin.name())
                    }
                    _ => usage(builtin.usage(), builtin.doc()),
                };
                miscounted(builtin.name(), &counts, arguments.len(), span).with_help(help)
            }
            Err(Misfit::NoBoard) => self.no_board(&format!("`{}` reads the board", builtin.name()), span),
        };
        self.refuse(mistake, span)
    }

    fn argument_advice(&self, builtin: Builtin, arguments: &[Expr], index: usize) -> Advice {
        let (given, text) = (&arguments[index], source(&arguments[index].span));
        let board = self.program.board.as_ref().map(|board| &board.value.ty);
        let fits = |ty: &&Type| {
            let types = arguments.iter().enumerate().map(|(place, other)| if place == index { ty } else { &other.ty });
            builtin.signature(&types.cloned().collect::<Vec<_>>(), board).is_ok()
        };
        match (builtin, &given.ty) {
            (Builtin::Len, Type::Grid(..)) => format!("the size of a grid is `{text}.rows` by `{text}.cols`").into(),
            (Builtin::Len, Type::Table(..)) => "a table has no length; count its keys with `len(distinct(...))`".into(),
            (Builtin::Len, Type::Int) => format!("`len(digits({text}))` is how many digits it has").into(),
            (Builtin::Int, Type::Char | Type::Real) => self.advice(given, &Type::Int),
            (Builtin::Int | Builtin::Digit, Type::Int) => format!("it is an int already: write just `{text}`").into(),
            (Builtin::Sum, Type::List(item)) if **item == Type::Bool => "`count` gives how many conditions hold".into(),
            (Builtin::Sum, Type::List(item)) if **item == Type::Char => {
                "make each char a number with `digit(c)`".into()
            }
            (Builtin::Count, Type::List(_) | Type::Set(_)) => {
                "`len(xs)` is the number of items, and `count(x > 0 for x in xs)` of those that pass a test".into()
            }
            (Builtin::Cells, Type::Grid(..)) if arguments.len() == 1 => {
                format!("write `cells()` for all the board's cells, or `cells({text}, TILES)` for some of a grid's")
                    .into()
            }
            (_, Type::Grid(..)) if builtin.fold().is_some() => {
                format!("`tiles({text})` is the list of its items: write `{}(tiles({text}))`", builtin.name()).into()
            }
            (Builtin::Join, _) => usage(builtin.usage(), builtin.doc()).into(),
            (Builtin::Abs, Type::Cell(_)) => "`manhattan(a, b)` is the distance between two cells".into(),
            _ => match [Type::Int, Type::Char, Type::Cell(Dims::Two), Type::Cell(Dims::Three)].iter().find(fits) {
                Some(wanted) => self.advice(given, wanted),
                None => usage(builtin.usage(), builtin.doc()).into(),
            },
        }
    }
}

fn not_a_function(action: &Span) -> Diagnostic {
    Diagnostic::new(Code::BadStep, format!("`{}` is an action, which gives no value", action.text()))
        .at(action, "this stands where a value should")
        .with_help("call it as a step of its own in a block; a function, defined with `let`, gives a value")
}

const ORDINALS: [&str; 3] = ["first", "second", "third"];

/// Whether a mistake is one of types in the body of a function, which another call might not have made.
fn depends_on_types(mistake: &Diagnostic, function: Definition) -> bool {
    let is_of_types = matches!(mistake.kind(), Code::TypeMismatch | Code::WrongArguments) || mistake.places().len() > 1;
    is_of_types
        && mistake.kind() != Code::Cycle
        && mistake.places().first().is_some_and(|place| function.value.span.holds(&place.span))
}

fn usage(usage: &str, doc: &str) -> String {
    let mut letters = doc.trim_end_matches('.').chars();
    let doc: String = letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect();
    format!("write `{}`: {doc}", usage.replace("), ", ")` or `"))
}

/// The mistake of a call with too many arguments or too few. It lacks its help.
pub fn miscounted(name: &str, wanted: &[usize], given: usize, span: &Span) -> Diagnostic {
    let mut counts: Vec<_> = wanted.iter().map(usize::to_string).collect();
    counts.pop();
    counts.extend(wanted.last().map(|&most| counted(most, "argument")));
    Diagnostic::new(Code::WrongArguments, format!("`{name}` takes {}, but is given {given}", listed(&counts, "or")))
        .at(span, format!("this call has {}", counted(given, "argument")))
}
