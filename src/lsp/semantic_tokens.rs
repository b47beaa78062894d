//! Highlighting in the protocol's encoding: each token lies on one line, and is placed relative to the one before.

use gen_lsp_types as lsp;

use super::place;
use crate::service::editor::{Analysis, Class};

const TYPES: [&str; 10] =
    ["comment", "keyword", "type", "enumMember", "string", "number", "operator", "function", "variable", "property"];

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend { token_types: TYPES.map(String::from).into(), token_modifiers: vec!["readonly".into()] }
}

/// An index into `TYPES`.
fn token_type(class: Class) -> u32 {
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

pub fn all(analysis: &Analysis) -> lsp::SemanticTokens {
    let (text, mut last_start, mut data) = (&analysis.source.text, 0, Vec::new());
    for (range, class) in analysis.highlights() {
        let mut start = range.start;
        for line in text[range].split('\n') {
            if !line.is_empty() {
                let delta = place::advance(lsp::Position::new(0, 0), &text[last_start..start]);
                data.push(lsp::SemanticToken {
                    delta_line: delta.line,
                    delta_start: delta.character,
                    length: line.encode_utf16().count() as u32,
                    token_type: token_type(class),
                    token_modifiers_bitset: u32::from(class == Class::Constant),
                });
                last_start = start;
            }
            start += line.len() + 1;
        }
    }
    lsp::SemanticTokens { result_id: None, data }
}
