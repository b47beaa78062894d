//! Hoists constants, as the last step for a whole expression. Parts that would be evaluated many times to the same value
//! become constants, and what is left is measured, so that no later stage meets an expression too large or too deep.

use std::mem;

use super::advice::first_line;
use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Constant, ConstantId, Expr, ExprKind, Reads};
use crate::value::Type;

/// The operations of one expression, with each function that it calls written out.
const MAX_SIZE: usize = 4_000_000;
/// How deep evaluating an expression may go, through all that it depends on.
const MAX_HEIGHT: usize = 12_000;
/// The levels that a search counts for, since it takes far more of the stack than an operator.
pub const SEARCH_HEIGHT: usize = 50;
/// The expressions that one pass may check, with a function counted once for each list of types.
const MAX_CHECKED: usize = 1_500_000;
/// The words of one type.
const MAX_TYPE_SIZE: usize = 250;
const POLL_INTERVAL: usize = 1 << 10;

#[derive(Clone, Copy, Default)]
pub struct Extent {
    size: usize,
    pub height: usize,
}

impl Extent {
    fn add(&mut self, other: Self) {
        self.size = self.size.saturating_add(other.size);
        self.height = self.height.max(other.height);
    }

    pub fn deeper(self, levels: usize) -> Self {
        Self { size: self.size.saturating_add(1), height: self.height + levels }
    }

    /// As it counts where it is named: a value that is evaluated only once adds nothing to the size.
    fn shared(self) -> Self {
        Self { size: 0, ..self }
    }
}

/// What several expressions read, and their extent between them.
#[derive(Clone, Default)]
pub struct Uses {
    pub reads: Reads,
    pub extent: Extent,
}

impl Uses {
    /// Adds those of another frame, whose state and locals are its own affair.
    pub fn add(&mut self, other: &Self) {
        self.reads.add(&Reads { variables: Vec::new(), locals: Vec::new(), ..other.reads.clone() });
        self.extent.add(other.extent.shared());
    }
}

/// The extent of each of the program's definitions, and how far the checker itself has gone.
#[derive(Default)]
pub struct Extents {
    constants: Vec<Extent>,
    pub functions: Vec<Extent>,
    pub finds: Vec<Extent>,
    pub board: Extent,
    /// How many levels the checker is inside.
    pub depth: usize,
    checked: usize,
}

impl Checker<'_> {
    /// Finishes an expression that is evaluated once a case.
    pub fn once(&mut self, mut expr: Expr) -> Expr {
        self.finish(&mut expr, false);
        expr
    }

    /// Finishes an expression that may be evaluated many times.
    pub fn repeated(&mut self, mut expr: Expr) -> Expr {
        self.finish(&mut expr, true);
        expr
    }

    fn finish(&mut self, expr: &mut Expr, is_repeated: bool) {
        self.note_named_tiles(expr);
        self.warn_of_arithmetic(expr);
        let extent = self.hoist(expr, is_repeated);
        self.frame.uses.reads.add(&expr.reads);
        self.frame.uses.extent.add(extent);
    }

    pub fn add_constant(&mut self, constant: Constant, extent: Extent) -> ConstantId {
        self.program.constants.push(constant);
        self.extents.constants.push(extent);
        ConstantId(self.program.constants.len() - 1)
    }

    /// Hoists what it can of an expression, and measures the rest.
    fn hoist(&mut self, expr: &mut Expr, is_repeated: bool) -> Extent {
        let is_closed = !expr.reads.state() && expr.reads.locals.is_empty();
        if is_repeated && is_closed && !is_trivial(&expr.kind) {
            let extent = self.hoist(expr, false);
            let id = ConstantId(self.program.constants.len());
            let name = Expr {
                kind: ExprKind::Constant(id),
                ty: expr.ty.clone(),
                span: expr.span.clone(),
                reads: expr.reads.clone(),
            };
            self.add_constant(Constant { is_param: false, value: mem::replace(expr, name) }, extent);
        }
        let mut extent = match &expr.kind {
            ExprKind::Constant(id) => self.extents.constants[id.0].shared(),
            ExprKind::Board => self.extents.board.shared(),
            ExprKind::Call(id, _) => self.extents.functions[id.0],
            ExprKind::Find(id) => self.extents.finds[id.0],
            _ => Extent::default(),
        };
        let loops = expr.kind.loops().len();
        let is_trail = matches!(expr.kind, ExprKind::Trail { .. });
        for (place, part) in expr.kind.parts_mut().into_iter().enumerate() {
            // Of a comprehension, only the first list is evaluated just once.
            extent.add(self.hoist(part, is_repeated || is_trail || loops > 0 && place > 0));
        }
        let extent = extent.deeper(1 + loops);
        if extent.height > MAX_HEIGHT {
            self.stop(too_deep(&expr.span));
        } else if extent.size > MAX_SIZE {
            self.stop(too_large(&expr.span));
        }
        extent
    }

    /// Counts one more expression checked. It fails once the checker should go no further.
    pub fn may_check(&mut self, span: &Span) -> bool {
        self.extents.checked += 1;
        if self.extents.depth > MAX_HEIGHT {
            self.stop(too_deep(span));
        } else if self.extents.checked > MAX_CHECKED {
            self.stop(too_large(span));
        } else if self.extents.checked.is_multiple_of(POLL_INTERVAL)
            && let Err(limit) = self.job.budget.poll()
        {
            self.stop(limit);
        }
        !self.is_stopped
    }

    /// The type, unless it has grown past all use.
    pub fn bounded(&mut self, ty: Type, span: &Span) -> Type {
        if type_size(&ty) <= MAX_TYPE_SIZE {
            return ty;
        }
        let message = format!("this value has more than {MAX_TYPE_SIZE} lists and tables inside one another");
        let help = "use a flat list, and work out each index from its parts";
        self.stop(
            Diagnostic::new(Code::TooDeep, message).at(&first_line(span), "the limit is passed here").with_help(help),
        );
        Type::Unknown
    }
}

fn is_trivial(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Board | ExprKind::Case)
}

fn type_size(ty: &Type) -> usize {
    match ty {
        Type::List(item) | Type::Set(item) | Type::Grid(_, item) => 1 + type_size(item),
        Type::Table(key, value) => 1 + type_size(key) + type_size(value),
        Type::Record(fields) => 1 + fields.iter().map(|(_, field)| type_size(field)).sum::<usize>(),
        _ => 0,
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::new(
        Code::TooDeep,
        format!("this goes more than {MAX_HEIGHT} levels deep, through the definitions it uses"),
    )
    .at(&first_line(span), "the limit is passed here")
    .with_help("replace the long chain of definitions by a list, or by `moves` and a search")
}

fn too_large(span: &Span) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "this is too large once the definitions that it uses are written out")
        .at(&first_line(span), "the limit is passed here")
        .with_note("a function, or a `let` that reads the state, is worked out afresh at each use")
        .with_help("use each such definition once, as in `2 * f(x)` for `f(x) + f(x)`")
}
