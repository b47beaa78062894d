//! Chars, words, lines, and the strings that must stand in the input.

use super::errors;
use super::scanner::{Scanner, is_separator};
use crate::diagnostic::Result;
use crate::text::{first_char, is_all_blank, is_blank, run_length};
use crate::value::{MAX_ITEMS, Value};

impl Scanner<'_> {
    pub fn char(&mut self) -> Result<Value> {
        if self.brackets.is_inside() {
            let (start, text) = self.bracketed_text()?;
            let mut chars = text.chars();
            return match (chars.next(), chars.next()) {
                (Some(c), None) => Ok(Value::Char(c)),
                _ => Err(errors::not_a_char(self, start)),
            };
        }
        self.skip(is_blank)?;
        let Some((c, width)) = first_char(self.rest()) else { return Err(errors::ended(self, "a character")) };
        self.take(width)?;
        Ok(Value::Char(c))
    }

    pub fn word(&mut self) -> Result<Value> {
        if self.brackets.is_inside() {
            let (_, text) = self.bracketed_text()?;
            return self.string(&text);
        }
        if !self.skip(is_blank)? {
            return Err(errors::ended(self, "a word"));
        }
        let word = self.take(run_length(self.rest(), |c| !is_blank(c)))?;
        self.string(&String::from_utf8_lossy(&self.lines.line()[word]))
    }

    /// An item of a bracketed list, and the column at which it starts: a JSON string, a string in single quotes, or
    /// else a run of characters up to a separator.
    fn bracketed_text(&mut self) -> Result<(usize, String)> {
        if !self.skip_separators()? {
            return Err(errors::ended(self, "a word"));
        }
        let (start, rest) = (self.column, self.rest());
        let lossy = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let found = match rest[0] {
            b'"' => {
                let mut strings = serde_json::Deserializer::from_slice(rest).into_iter::<String>();
                strings.next().and_then(|text| text.ok()).map(|text| (strings.byte_offset(), text))
            }
            b'\'' => memchr::memchr(b'\'', &rest[1..]).map(|length| (length + 2, lossy(&rest[1..=length]))),
            _ => Some(run_length(rest, |c| !is_separator(c))).map(|length| (length, lossy(&rest[..length]))),
        };
        let (length, text) = found.ok_or_else(|| errors::bad_string(self))?;
        self.take(length)?;
        Ok((start, text))
    }

    /// Blanks at the end of the line are no part of it, and empty lines at the top of the file are skipped.
    pub fn line(&mut self) -> Result<Value> {
        let is_first = self.lines.number() == 0;
        while is_all_blank(self.rest()) {
            if !self.next_line()? {
                return Err(errors::ended(self, "a line"));
            }
            if !is_first {
                break;
            }
        }
        let line = self.take(self.rest().len())?;
        let text = String::from_utf8_lossy(&self.lines.line()[line]);
        self.string(&text.trim_end_matches(is_blank).replace(['\u{a0}', '\u{3000}'], " "))
    }

    /// Reads a string that must stand here. A blank in it stands for any white space.
    pub fn literal(&mut self, text: &str) -> Result<()> {
        for (index, word) in text.split(is_blank).filter(|word| !word.is_empty()).enumerate() {
            loop {
                if !self.skip(is_blank)? {
                    return Err(errors::ended(self, &format!("`{word}`")));
                }
                if self.rest().starts_with(word.as_bytes()) {
                    break;
                }
                if index > 0 || !self.pass_separator()? {
                    return Err(errors::not_the_string(self, word));
                }
            }
            self.column += word.len();
        }
        Ok(())
    }

    fn string(&self, text: &str) -> Result<Value> {
        if text.len() > MAX_ITEMS && text.chars().count() > MAX_ITEMS {
            return Err(errors::too_many_items(self));
        }
        self.budget.reserve(text.len() * size_of::<Value>())?;
        Ok(Value::string(text))
    }
}
