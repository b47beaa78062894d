//! Warnings about a program that runs, but surely does not say what was meant. They need no values;
//! `eval::lints` has those that do.

mod arithmetic;
mod moves;
mod searches;
mod statements;

use crate::diagnostic::Diagnostic;
use crate::program::{Expr, ExprKind, Program};

/// Those about the searches of a file, and about the statements that they use.
pub fn of_program(file: &Program) -> Vec<Diagnostic> {
    let statements = std::iter::once(file).chain(&file.inner).flat_map(statements::warnings);
    statements.chain(file.finds.iter().flat_map(|find| searches::warnings(file, find))).collect()
}

/// The first part of an expression that passes a test, looking through the constants that it names.
fn find_part(program: &Program, expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
    fn search(expr: &mut Expr, constants: &mut Vec<usize>, test: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
        match expr.kind {
            _ if test(expr) => return Some(expr.clone()),
            ExprKind::Constant(id) => constants.push(id.0),
            _ => {}
        }
        expr.kind.parts_mut().into_iter().find_map(|part| search(part, constants, test))
    }
    let (mut pending, mut seen) = (Vec::new(), foldhash::HashSet::default());
    let mut found = search(&mut expr.clone(), &mut pending, test);
    while let (None, Some(constant)) = (&found, pending.pop()) {
        if seen.insert(constant) {
            found = search(&mut program.constants[constant].value.clone(), &mut pending, test);
        }
    }
    found
}
