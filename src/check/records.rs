//! Records: their literals, and their fields.

use super::checker::Checker;
use super::duplicate::twice;
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind};
use crate::syntax::tree;
use crate::value::{Type, Value};

impl<'a> Checker<'a> {
    pub fn record(&mut self, written: &'a [tree::Binding], span: &Span) -> Expr {
        let values: Vec<_> = written.iter().map(|field| self.expr(&field.value)).collect();
        let fields = written.iter().zip(&values).map(|(field, value)| (&field.name, value.ty.clone()));
        let ty = self.record_type(fields.collect(), span);
        self.node(ExprKind::List(values), ty, span)
    }

    /// The type of a record with these fields. It is unknown if two have one name, which is reported.
    pub fn record_type(&mut self, fields: Vec<(&Span, Type)>, span: &Span) -> Type {
        let (mut firsts, mut typed) = (foldhash::HashMap::default(), Vec::new());
        for (name, ty) in fields {
            if let Some(first) = firsts.insert(name.text(), name) {
                let what = format!("the field `{}`", name.text());
                self.report(twice(&what, name, first).with_help("give each field a name of its own"));
                return Type::Unknown;
            }
            typed.push((name.text(), ty));
        }
        let ty = Type::record(typed);
        self.bounded(ty, span)
    }

    /// The field of a record at a place.
    pub fn field_at(&mut self, record: Expr, place: usize, ty: Type, name: &Span, span: &Span) -> Expr {
        let place = Self::literal(Value::Int(place as i64), Type::Int, name);
        self.node(ExprKind::Index(Box::new(record), Box::new(place)), ty, span)
    }
}
