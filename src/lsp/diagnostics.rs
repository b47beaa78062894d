//! Diagnostics and their fixes as the editor shows them. One that lies in a used file is shown at the `use`.

use std::collections::HashMap;

use gen_lsp_types as lsp;

use super::analysis::Analysis;
use super::place;
use crate::diagnostic::{Code, Diagnostic, Fix, Label, Span};

/// The most characters of a fix that its title shows.
const MAX_TITLE: usize = 40;

pub fn all(analysis: &Analysis, uri: &lsp::Uri) -> Vec<lsp::Diagnostic> {
    let mut all: Vec<_> = analysis.diagnostics.iter().map(|diagnostic| convert(diagnostic, analysis, uri)).collect();
    all.sort_by_key(|diagnostic| diagnostic.range.start);
    all
}

/// The fixes of the diagnostics that have a place on these lines.
pub fn quick_fixes(analysis: &Analysis, uri: &lsp::Uri, asked: lsp::Range) -> Vec<lsp::CodeAction> {
    let is_asked = |span: &Span| {
        let range = place::range(span);
        analysis.holds(span) && range.start.line <= asked.end.line && asked.start.line <= range.end.line
    };
    let near = analysis.diagnostics.iter().filter(|found| found.places().iter().any(|label| is_asked(&label.span)));
    let actions = near.filter_map(|diagnostic| {
        let fix = diagnostic.fix().filter(|fix| analysis.holds(&fix.span))?;
        let edit = lsp::TextEdit::new(place::range(&fix.span), fix.replacement.clone());
        let changes = Some(HashMap::from([(uri.clone(), vec![edit])]));
        Some(lsp::CodeAction {
            title: title(fix),
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(diagnostic, analysis, uri)]),
            is_preferred: Some(true),
            edit: Some(lsp::WorkspaceEdit { changes, ..Default::default() }),
            ..Default::default()
        })
    });
    actions.collect()
}

fn title(fix: &Fix) -> String {
    let brief = |text: &str| {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        words.char_indices().nth(MAX_TITLE).map_or_else(|| words.clone(), |(at, _)| format!("{}…", &words[..at]))
    };
    match (brief(fix.span.text()), brief(&fix.replacement)) {
        (old, new) if old.is_empty() => format!("Insert `{new}`"),
        (old, new) if new.is_empty() => format!("Remove `{old}`"),
        (old, new) => format!("Change `{old}` to `{new}`"),
    }
}

fn convert(diagnostic: &Diagnostic, analysis: &Analysis, uri: &lsp::Uri) -> lsp::Diagnostic {
    let labels = diagnostic.places();
    let mut leading_here =
        labels.iter().flat_map(|label| std::iter::successors(Some(&label.span), |span| span.source.used_at.as_ref()));
    let range = leading_here.find(|span| analysis.holds(span)).map(place::range).unwrap_or_default();

    let elsewhere = labels.first().map(|label| &label.span).filter(|span| !analysis.holds(span));
    let origin = elsewhere.filter(|span| span.source.used_at.is_some()).map(|span| {
        let file = span.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("in `{file}`, line {}: ", span.line())
    });
    let mut lines = vec![origin.unwrap_or_default() + diagnostic.message()];
    lines.extend(diagnostic.notes().iter().cloned());
    // The help for a limit names flags, which an editor does not have.
    lines.extend(diagnostic.advice().filter(|_| !diagnostic.is_limit()).map(|help| format!("help: {help}")));

    let related = |label: &Label| {
        let location = analysis.location(&label.span, uri)?;
        Some(lsp::DiagnosticRelatedInformation::new(location, label.text.clone()))
    };
    let others = labels.iter().skip(usize::from(elsewhere.is_none()));
    lsp::Diagnostic {
        range,
        severity: Some(match (diagnostic.is_limit(), diagnostic.is_error()) {
            (true, _) => lsp::DiagnosticSeverity::Information,
            (_, true) => lsp::DiagnosticSeverity::Error,
            _ => lsp::DiagnosticSeverity::Warning,
        }),
        code: Some(diagnostic.kind().name().to_owned().into()),
        code_description: None,
        source: Some("puzzle".into()),
        message: lines.join("\n").into(),
        tags: (diagnostic.kind() == Code::Unused).then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: Some(others.filter_map(related).collect()),
        data: None,
    }
}
