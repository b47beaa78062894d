//! The order of `prefer` on packed states. It is the order of their codes, wherever codes rise as values do.

use super::form::{Codec, Form};
use super::layout::Layout;
use crate::program::Preference;
use crate::search::FieldOrder;
use crate::value::{List, Value};

/// The fields of the preferred variables, if their codes are all in order.
pub fn ordered_fields(layout: &Layout, preference: &Preference) -> Option<Vec<FieldOrder>> {
    let mut fields = Vec::new();
    for &(id, wants_more) in &preference.variables {
        let placement = &layout.variables[id.0];
        let ([strand], is_set) = (&placement.strands[..], holds_sets(&placement.form)?) else { return None };
        for atom in (0..strand.atoms).map(|index| layout.atom(strand, index)) {
            let field = |shift, bits| FieldOrder { word: atom.word as usize, shift, bits, wants_more };
            if is_set {
                fields.extend((atom.shift..atom.shift + atom.bits).map(|shift| field(shift, 1)));
            } else {
                fields.push(field(atom.shift, atom.bits));
            }
        }
    }
    Some(fields)
}

/// Whether the atoms of a form are the bits of sets, or else codes in order. `None` if they are neither.
fn holds_sets(form: &Form) -> Option<bool> {
    match form {
        Form::List(item, _) | Form::Grid(item, _) => holds_sets(item),
        Form::Set(_) => Some(true),
        // The code of an int of the full width is the int itself, sign and all.
        Form::Atom(Codec::Int(range)) => (range.base() == range.low).then_some(false),
        Form::Atom(Codec::Char) => Some(false),
        Form::Atom(Codec::Listed(values, ..)) => is_rising(values).then_some(false),
        _ => None,
    }
}

fn is_rising(values: &List) -> bool {
    let is_scalar = |value: Value| value.ordinal().is_some();
    matches!(values, List::Range { .. }) || values.iter().all(is_scalar) && values.iter().is_sorted()
}
