//! Formatting of a text as it was saved.

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Source};
use crate::{syntax, text};

/// The formatted text, with the byte order mark and the line ends that `saved` has; or else its syntax errors. It must
/// run on the large stack of `host::stack`.
pub fn format(name: &str, saved: &str, budget: &Budget) -> Result<String, Vec<Diagnostic>> {
    let decoded = text::decode(name, saved.as_bytes(), budget).map_err(|refusal| vec![refusal])?;
    let formatted = syntax::format(&Source::new(name, decoded), budget)?;
    let mark = if saved.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let is_crlf = saved.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(mark.to_owned() + &if is_crlf { formatted.replace('\n', "\r\n") } else { formatted })
}
