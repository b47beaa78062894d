//! A diagnostic for people: a title, the quoted lines as miette draws them, notes and a help.

use std::fmt::{self, Display, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::style::{BAD, DOUBTFUL, REMARK, STRONG};
use crate::diagnostic::Diagnostic;

pub fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

/// Each line ends in a line break.
pub fn render(diagnostic: &Diagnostic) -> String {
    let (severity, code) = (severity(diagnostic), diagnostic.code());
    let colour = if diagnostic.is_error() { BAD } else { DOUBTFUL };
    let mut text = format!("{colour}{severity}[{code}]{colour:#}{STRONG}: {diagnostic}{STRONG:#}\n");
    text += &frames(diagnostic);
    for (word, remark) in diagnostic.remarks() {
        let remark = remark.replace('\n', "\n        ");
        writeln!(text, "  {REMARK}{word}:{REMARK:#} {remark}").expect("a string takes any text");
    }
    text
}

fn frames(diagnostic: &Diagnostic) -> String {
    let mut text = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
        .with_wrap_lines(false)
        .render_report(&mut text, &Frames(diagnostic))
        .expect("each label lies in its excerpt");
    // The first line is where miette would put the message.
    text.split_once('\n').map_or("", |(_, frames)| frames).to_owned()
}

/// A diagnostic with nothing to it but its labels.
#[derive(Debug)]
struct Frames<'a>(&'a Diagnostic);

impl Display for Frames<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Frames<'_> {}

impl miette::Diagnostic for Frames<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0.labels()
    }
}
