//! Files that are built into the program. Git for Windows checks them out with CRLF, and `include_str!` keeps that.

use std::borrow::Cow;

/// The text of a file beside this source file, as a `&'static str` whose lines end in `\n`.
macro_rules! embedded {
    ($path:expr) => {{
        static TEXT: std::sync::LazyLock<std::borrow::Cow<str>> =
            std::sync::LazyLock::new(|| $crate::text::with_plain_line_ends(include_str!($path)));
        &**TEXT
    }};
}
pub(crate) use embedded;

pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_that_was_checked_out_with_crlf_has_plain_line_ends() {
        assert_eq!(include_str!("../../tests/crlf.txt"), "one\r\n\r\ntwo\r\n");
        assert_eq!(embedded!("../../tests/crlf.txt"), "one\n\ntwo\n");
    }
}
