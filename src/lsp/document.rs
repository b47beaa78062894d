//! The answers about one open file, in the protocol's JSON and within what the client can take.

use std::ops::Range;

use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};

use super::client::Client;
use super::params::{Handled, Params, refusal};
use super::workspace::Workspace;
use super::{place, semantic_tokens};
use crate::diagnostic::{Code, Label, Severity, Span};
use crate::service::editor::{Analysis, Problem, Symbol, SymbolKind};

/// The protocol's numbers for the severities of a diagnostic, and for its tag.
const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;
const UNNECESSARY: u8 = 1;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub analysis: &'a Analysis,
    pub uri: &'a str,
    pub client: &'a Client,
    pub workspace: &'a Workspace,
}

impl Document<'_> {
    pub fn diagnostics(self) -> Vec<Value> {
        self.analysis.problems().iter().map(|problem| self.diagnostic(problem)).collect()
    }

    /// The fixes of the problems that have a place on the lines that are asked about.
    pub fn quick_fixes(self, params: Params) -> Handled {
        let (first, last) = (params.position("/range/start")?.line, params.position("/range/end")?.line);
        let includes_fixes = |only: &Vec<Value>| only.iter().any(|kind| kind == "" || kind == "quickfix");
        if !self.client.code_actions || !params.optional("/context/only").as_array().is_none_or(includes_fixes) {
            return Ok(json!([]));
        }
        let line = |offset: usize| self.analysis.source.text[..offset].matches('\n').count();
        let is_asked = |bytes: &Range<usize>| line(bytes.start) <= last && first <= line(bytes.end);
        let is_near = |label: &Label| self.analysis.holds(&label.span) && is_asked(&label.span.range);
        let action = |problem: &Problem| {
            let fix =
                problem.fix.as_ref().filter(|_| is_asked(&problem.range) || problem.related.iter().any(is_near))?;
            Some(without_nulls(json!({
                "title": fix.title,
                "kind": "quickfix",
                "diagnostics": [self.diagnostic(problem)],
                "isPreferred": self.client.preferred_actions.then_some(true),
                "edit": self.edit(&[&Span::new(&self.analysis.source, fix.range.clone())], &fix.replacement),
            })))
        };
        Ok(self.analysis.problems().iter().filter_map(action).collect())
    }

    pub fn hover(self, params: Params) -> Handled {
        let Some((word, Symbol { signature, doc, .. })) = self.analysis.hover(self.offset(params)?) else {
            return Ok(Value::Null);
        };
        let value = match self.client.hover_format {
            "markdown" => format!("```puzzle\n{signature}\n```\n{doc}"),
            _ => format!("{signature}\n{doc}"),
        };
        Ok(json!({ "contents": { "kind": self.client.hover_format, "value": value }, "range": self.range(&word) }))
    }

    pub fn definition(self, params: Params) -> Handled {
        Ok(self.analysis.definition(self.offset(params)?).and_then(|span| self.location(span)).unwrap_or_default())
    }

    pub fn references(self, params: Params) -> Handled {
        let skipped = usize::from(*params.optional("/context/includeDeclaration") != true);
        let spans = self.analysis.references(self.offset(params)?);
        Ok(spans.iter().skip(skipped).filter_map(|span| self.location(span)).collect())
    }

    pub fn rename(self, params: Params) -> Handled {
        let (offset, name) = (self.offset(params)?, params.text("/newName")?);
        let spans = self.workspace.with_loader(|loader, budget| self.analysis.rename(offset, name, loader, budget));
        Ok(self.edit(&spans.map_err(|reason| refusal(ErrorCode::RequestFailed, &reason))?, name))
    }

    pub fn completions(self, params: Params) -> Handled {
        let item = |symbol: &Symbol| {
            let markup = || json!({ "kind": self.client.completion_format, "value": symbol.doc });
            without_nulls(json!({
                "label": symbol.name,
                "kind": self.completion_kind(symbol.kind),
                "detail": symbol.signature.lines().next(),
                "documentation": (!symbol.doc.is_empty()).then(markup),
            }))
        };
        Ok(self.analysis.completions(self.offset(params)?).iter().map(item).collect())
    }

    pub fn formatting(self, _: Params) -> Handled {
        Ok(self.workspace.format(self.uri).unwrap_or_default())
    }

    pub fn highlights(self, _: Params) -> Handled {
        Ok(json!({ "data": semantic_tokens::all(self.analysis) }))
    }

    /// The protocol's `CompletionItemKind`.
    fn completion_kind(self, kind: SymbolKind) -> u8 {
        match kind {
            SymbolKind::Unknown => 1,
            SymbolKind::Function => 3,
            SymbolKind::Field => 5,
            SymbolKind::Variable => 6,
            SymbolKind::Choice | SymbolKind::Constant if !self.client.later_completion_kinds => 12,
            SymbolKind::Keyword => 14,
            SymbolKind::Choice => 20,
            SymbolKind::Constant => 21,
        }
    }

    /// Writes one text at each of several places.
    fn edit(self, spans: &[&Span], text: &str) -> Value {
        let mut changes = Map::new();
        for (span, uri) in spans.iter().filter_map(|span| Some((span, self.uri_of(span)?))) {
            if let Value::Array(edits) = changes.entry(uri).or_insert(json!([])) {
                edits.push(place::edit(&span.source.text, &span.range, text));
            }
        }
        json!({ "changes": Value::Object(changes) })
    }

    fn diagnostic(self, problem: &Problem) -> Value {
        let related = |label: &Label| Some(json!({ "location": self.location(&label.span)?, "message": label.text }));
        let related = || problem.related.iter().filter_map(related).collect::<Value>();
        let severity = match problem.code.severity() {
            Severity::Error => ERROR,
            Severity::Warning => WARNING,
            Severity::Limit => INFORMATION,
        };
        without_nulls(json!({
            "range": self.range(&problem.range),
            "severity": severity,
            "code": problem.code.name(),
            "source": "puzzle",
            "message": problem.message,
            "tags": (problem.code == Code::Unused && self.client.diagnostic_tags).then(|| json!([UNNECESSARY])),
            "relatedInformation": self.client.related_information.then(related),
        }))
    }

    fn offset(self, params: Params) -> Handled<usize> {
        Ok(place::offset(&self.analysis.source.text, params.position("/position")?))
    }

    fn range(self, bytes: &Range<usize>) -> Value {
        place::range(&self.analysis.source.text, bytes)
    }

    fn location(self, span: &Span) -> Option<Value> {
        Some(json!({ "uri": self.uri_of(span)?, "range": place::range(&span.source.text, &span.range) }))
    }

    fn uri_of(self, span: &Span) -> Option<String> {
        if self.analysis.holds(span) { Some(self.uri.to_owned()) } else { place::uri(&span.source.name) }
    }
}

/// The protocol leaves out a member that has no value.
fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, member| !member.is_null());
    }
    object
}
