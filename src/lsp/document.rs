//! The answers about one open file, in the protocol's types and within what the client can take.

use std::collections::HashMap;
use std::ops::Range;

use gen_lsp_types as lsp;

use super::client::Client;
use super::place;
use crate::diagnostic::{Code, Label, Severity, Span};
use crate::service::editor::{Analysis, Problem, Symbol, SymbolKind};

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub analysis: &'a Analysis,
    pub uri: &'a lsp::Uri,
    pub client: &'a Client,
}

impl Document<'_> {
    pub fn offset(self, position: lsp::Position) -> usize {
        place::offset(&self.analysis.source.text, position)
    }

    pub fn diagnostics(self) -> Vec<lsp::Diagnostic> {
        self.analysis.problems().iter().map(|problem| self.diagnostic(problem)).collect()
    }

    /// The fixes of the problems that have a place on these lines.
    pub fn quick_fixes(self, asked: &lsp::CodeActionParams) -> Vec<lsp::CodeAction> {
        let includes_fixes = |kind: &lsp::CodeActionKind| matches!(kind.as_str(), "" | "quickfix");
        if !self.client.code_actions || !asked.context.only.as_ref().is_none_or(|only| only.iter().any(includes_fixes))
        {
            return Vec::new();
        }
        let is_asked = |bytes: &Range<usize>| {
            let range = self.range(bytes);
            range.start.line <= asked.range.end.line && asked.range.start.line <= range.end.line
        };
        let is_near = |label: &Label| self.analysis.holds(&label.span) && is_asked(&label.span.range);
        let action = |problem: &Problem| {
            let fix =
                problem.fix.as_ref().filter(|_| is_asked(&problem.range) || problem.related.iter().any(is_near))?;
            Some(lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.diagnostic(problem)]),
                is_preferred: self.client.preferred_actions.then_some(true),
                edit: Some(self.edit(&[&Span::new(&self.analysis.source, fix.range.clone())], &fix.replacement)),
                ..Default::default()
            })
        };
        self.analysis.problems().iter().filter_map(action).collect()
    }

    pub fn hover(self, offset: usize) -> Option<lsp::Hover> {
        let (word, Symbol { signature, doc, .. }) = self.analysis.hover(offset)?;
        let kind = self.client.hover_format.clone();
        let value = match kind {
            lsp::MarkupKind::Markdown => format!("```puzzle\n{signature}\n```\n{doc}"),
            _ => format!("{signature}\n{doc}"),
        };
        Some(lsp::Hover { contents: lsp::MarkupContent { kind, value }.into(), range: Some(self.range(&word)) })
    }

    pub fn definition(self, offset: usize) -> Option<lsp::Location> {
        self.location(self.analysis.definition(offset)?)
    }

    pub fn references(self, offset: usize, with_definition: bool) -> Vec<lsp::Location> {
        let spans = self.analysis.references(offset).into_iter().skip(usize::from(!with_definition));
        spans.filter_map(|span| self.location(span)).collect()
    }

    pub fn completions(self, offset: usize) -> Vec<lsp::CompletionItem> {
        use lsp::CompletionItemKind as Kind;
        let markup = |value| lsp::MarkupContent { kind: self.client.completion_format.clone(), value };
        let item = |symbol: Symbol| lsp::CompletionItem {
            label: symbol.name,
            kind: Some(match symbol.kind {
                SymbolKind::Choice | SymbolKind::Constant if !self.client.later_completion_kinds => Kind::Value,
                SymbolKind::Choice => Kind::EnumMember,
                SymbolKind::Constant => Kind::Constant,
                SymbolKind::Keyword => Kind::Keyword,
                SymbolKind::Field => Kind::Field,
                SymbolKind::Variable => Kind::Variable,
                SymbolKind::Function => Kind::Function,
                SymbolKind::Unknown => Kind::Text,
            }),
            detail: symbol.signature.lines().next().map(Into::into),
            documentation: (!symbol.doc.is_empty()).then(|| markup(symbol.doc).into()),
            ..Default::default()
        };
        self.analysis.completions(offset).into_iter().map(item).collect()
    }

    /// Writes one text at each of several places.
    pub fn edit(self, spans: &[&Span], text: &str) -> lsp::WorkspaceEdit {
        let mut changes: HashMap<_, Vec<_>> = HashMap::new();
        for location in spans.iter().filter_map(|span| self.location(span)) {
            changes.entry(location.uri).or_default().push(lsp::TextEdit::new(location.range, text.into()));
        }
        lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }

    fn diagnostic(self, problem: &Problem) -> lsp::Diagnostic {
        let related = problem.related.iter().filter_map(|label| {
            Some(lsp::DiagnosticRelatedInformation::new(self.location(&label.span)?, label.text.clone()))
        });
        let is_faded = problem.code == Code::Unused && self.client.diagnostic_tags;
        lsp::Diagnostic {
            range: self.range(&problem.range),
            severity: Some(match problem.code.severity() {
                Severity::Limit => lsp::DiagnosticSeverity::Information,
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
            }),
            code: Some(problem.code.name().to_owned().into()),
            code_description: None,
            source: Some("puzzle".into()),
            message: problem.message.clone().into(),
            tags: is_faded.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: self.client.related_information.then(|| related.collect()),
            data: None,
        }
    }

    fn range(self, bytes: &Range<usize>) -> lsp::Range {
        place::range(&self.analysis.source.text, bytes)
    }

    fn location(self, span: &Span) -> Option<lsp::Location> {
        let uri = if self.analysis.holds(span) { self.uri.clone() } else { place::uri(&span.source.name)? };
        Some(lsp::Location::new(uri, place::range(&span.source.text, &span.range)))
    }
}
