//! Names with a dot in them.

use super::advice::source;
use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::Expr;
use crate::syntax::tree;

impl<'a> Checker<'a> {
    pub fn member_call(
        &mut self,
        whole: &'a tree::Expr,
        name: &Span,
        arguments: &'a [tree::Expr],
        span: &Span,
    ) -> Expr {
        self.refuse(method(&whole.span, name, !arguments.is_empty()), span)
    }
}

/// The mistake of calling a function as other languages call a method.
fn method(receiver: &Span, name: &Span, has_arguments: bool) -> Diagnostic {
    let (text, more) = (source(receiver), if has_arguments { ", ..." } else { "" });
    let help = match name.text() {
        "contains" | "includes" | "has" => format!("write `x in {text}`"),
        "add" | "insert" => format!("a set grows by `{text} += x`"),
        "push" | "append" => format!("lists join with `+`, as in `{text} + [x]`"),
        "remove" | "discard" => format!("a set shrinks by `{text} -= x`"),
        "size" | "length" => format!("write `len({text})`"),
        word @ ("row" | "col" | "layer" | "rows" | "cols" | "layers") => {
            format!("write `.{word}`, with no parentheses")
        }
        word => format!("a function comes before its arguments: `{word}({text}{more})`"),
    };
    let dotted = Span::new(&name.source, receiver.range.end..name.range.end);
    Diagnostic::new(Code::ForeignSyntax, "values have no methods").at(&dotted, "called as a method").with_help(help)
}
