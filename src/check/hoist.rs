//! Hoists constants, as the last step for a whole expression. Parts that would be evaluated many times to the same
//! value become constants, and what is left is measured, so that no later stage meets an expression too large or too
//! deep.

use std::mem;

use super::checker::Checker;
use crate::program::{Constant, ConstantId, Expr, ExprKind, Reads};

#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub size: usize,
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
    pub checked: usize,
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
        let mut extent = self.hoist(expr, is_repeated);
        extent.height += self.frame.nesting;
        self.limit(extent, &expr.span);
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
            let name = Self::leaf(ExprKind::Constant(id), expr.ty.clone(), &expr.span, expr.reads.clone());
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
        self.limit(extent, &expr.span);
        extent
    }
}

fn is_trivial(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Board | ExprKind::Case)
}
