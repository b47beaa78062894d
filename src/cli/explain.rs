//! `puzzle explain`: what the code of a diagnostic means.

use clap::Args;

use super::console::Console;
use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::service::explain::section;

/// Explain the code of an error or a warning, with a wrong example and its repair
#[derive(Args)]
#[command(after_help = "Example:\n  puzzle explain unknown-name")]
pub struct Explain {
    /// The code, as in `error[unknown-name]` [default: list them all]
    code: Option<String>,
}

impl Explain {
    pub fn execute(self, console: &Console) -> Result<()> {
        let Some(given) = self.code else {
            let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or_default();
            for &code in Code::ALL {
                console.result(&format!(
                    "{:width$}  {}",
                    code.name(),
                    section(code).lines().next().unwrap_or_default()
                ));
            }
            return Ok(());
        };
        // The whole of `error[unknown-name]:` is as easily copied as the code.
        let name = given.split(['[', ']']).nth(1).unwrap_or(&given);
        let code = Code::ALL.iter().find(|code| code.name() == name).ok_or_else(|| no_such_code(name))?;
        console.result(&format!("{name}: {}", plain(section(*code))));
        Ok(())
    }
}

/// Markdown for a terminal: a block of code is indented in place of being fenced.
fn plain(markdown: &str) -> String {
    let mut is_code = false;
    let lines = markdown.lines().filter_map(|line| {
        if line.starts_with("```") {
            is_code = !is_code;
            return None;
        }
        Some(if is_code { format!("    {line}") } else { line.to_owned() })
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn no_such_code(name: &str) -> Diagnostic {
    let names = || Code::ALL.iter().map(|code| code.name());
    let meant = nearest(name, names()).or_else(|| names().find(|known| known.split('-').any(|word| word == name)));
    Diagnostic::new(Code::BadCall, format!("there is no code `{name}`")).with_help(match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`puzzle explain` by itself lists the codes".into(),
    })
}
