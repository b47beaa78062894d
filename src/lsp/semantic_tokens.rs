//! Highlighting in the protocol's encoding: each token lies on one line, and is placed relative to the one before.

use serde_json::{Value, json};

use super::place::{self, Position};
use crate::service::editor::{Analysis, Class};

const TYPES: [&str; 10] =
    ["comment", "keyword", "type", "enumMember", "string", "number", "operator", "function", "variable", "property"];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES[..], "tokenModifiers": ["readonly"] })
}

/// An index into `TYPES`.
fn token_type(class: Class) -> usize {
    match class {
        Class::Comment => 0,
        Class::Keyword => 1,
        Class::Type => 2,
        Class::Choice => 3,
        Class::Text => 4,
        Class::Number => 5,
        Class::Operator => 6,
        Class::Function => 7,
        Class::Variable | Class::Constant => 8,
        Class::Field => 9,
    }
}

/// Five numbers for each token: its line, its column, its length, its type and its modifiers.
pub fn all(analysis: &Analysis) -> Vec<usize> {
    let (text, mut last_start, mut data) = (&analysis.source.text, 0, Vec::new());
    for (range, class) in analysis.highlights() {
        let mut start = range.start;
        for line in text[range].split('\n') {
            if !line.is_empty() {
                let delta = place::advance(Position::default(), &text[last_start..start]);
                let (length, modifiers) = (line.encode_utf16().count(), usize::from(class == Class::Constant));
                data.extend([delta.line, delta.character, length, token_type(class), modifiers]);
                last_start = start;
            }
            start += line.len() + 1;
        }
    }
    data
}
