//! Ints and reals. Quotes around a number are no part of it.

use super::errors;
use super::scanner::{Scanner, is_separator};
use crate::diagnostic::Result;
use crate::text::first_char;
use crate::value::Real;

/// The most digits that a spreadsheet writes after a decimal comma, and some.
const MAX_DECIMALS: usize = 20;

impl Scanner<'_> {
    #[inline]
    pub fn number(&mut self) -> Result<i64> {
        if self.skip_separators()? { self.number_here() } else { Err(errors::ended(self, "a number")) }
    }

    /// Reads the int that starts at this very position.
    #[inline]
    pub fn number_here(&mut self) -> Result<i64> {
        self.numeral(int_prefix)
    }

    pub fn real(&mut self) -> Result<Real> {
        if !self.skip_separators()? {
            return Err(errors::ended(self, "a number"));
        }
        let number = self.numeral(real_prefix)?;
        if self.is_at_decimal_comma() { Err(errors::decimal_comma(self)) } else { Ok(number) }
    }

    /// Whether the number just read goes on as `,5`, in a line whose cells are separated by semicolons or tabs.
    fn is_at_decimal_comma(&self) -> bool {
        let line = self.lines.line();
        // A long line of CSV is not searched again for each of its numbers.
        let near = &line[self.last_number.start.saturating_sub(1)..line.len().min(self.column + MAX_DECIMALS)];
        matches!(self.rest(), [b',', b'0'..=b'9', ..])
            && !line[self.last_number.clone()].contains(&b'.')
            && near.iter().any(|byte| matches!(byte, b';' | b'\t'))
            && !near.iter().any(|byte| b"()[].".contains(byte))
    }

    /// Whether a comma or a semicolon stands right before the number just read, outside any list's own brackets.
    #[inline]
    pub fn is_in_later_cell(&self) -> bool {
        matches!(self.lines.line()[..self.last_number.start].trim_ascii_end(), [.., b',' | b';'])
            && !self.brackets.is_inside()
    }

    #[inline]
    fn numeral<T>(&mut self, prefix: impl Fn(&[u8]) -> (usize, Option<T>)) -> Result<T> {
        let (length, number) = match prefix(self.rest()) {
            (0, _) => in_quotes(self.rest(), &prefix).ok_or_else(|| errors::not_a_number(self))?,
            bare => bare,
        };
        self.consume_number(length)?;
        number.ok_or_else(|| errors::overflow(self))
    }

    /// Moves past a number of this many bytes, which must not touch another number, nor other text unless it may.
    #[inline]
    fn consume_number(&mut self, length: usize) -> Result<()> {
        let is_delimited = self.may_touch || first_char(&self.rest()[length..]).is_none_or(|(c, _)| is_separator(c));
        if !is_delimited || self.follows_number() {
            return Err(errors::not_a_number(self));
        }
        self.last_number = self.column..self.column + length;
        self.column += length;
        self.number_end = Some(self.position());
        Ok(())
    }
}

/// What `prefix` makes of a number between quotes, which count towards its length.
#[cold]
fn in_quotes<T>(bytes: &[u8], prefix: impl Fn(&[u8]) -> (usize, Option<T>)) -> Option<(usize, Option<T>)> {
    let [quote @ (b'"' | b'\''), inside @ ..] = bytes else { return None };
    let (length, number) = prefix(inside);
    (length > 0 && inside.get(length) == Some(quote)).then_some((length + 2, number))
}

/// The length of the int that the bytes start with, or 0; and its value, unless it overflows.
#[inline]
fn int_prefix(bytes: &[u8]) -> (usize, Option<i64>) {
    let sign = sign_length(bytes);
    let (mut length, mut magnitude) = (sign, 0_u64);
    while let Some(digit @ b'0'..=b'9') = bytes.get(length) {
        magnitude = magnitude.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        length += 1;
    }
    match bytes {
        _ if length == sign => (0, None),
        [b'-', ..] => (length, 0_i64.checked_sub_unsigned(magnitude)),
        _ => (length, i64::try_from(magnitude).ok()),
    }
}

/// Likewise for a real.
fn real_prefix(bytes: &[u8]) -> (usize, Option<Real>) {
    let digits = |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = sign_length(bytes);
    let mut length = sign + digits(sign);
    // Two points, as in `1..5`, are no part of a number.
    if bytes.get(length) == Some(&b'.') && bytes.get(length + 1) != Some(&b'.') {
        length += 1 + digits(length + 1);
    }
    if let Some(b'e' | b'E') = bytes.get(length) {
        let exponent = length + 1 + sign_length(&bytes[length + 1..]);
        if digits(exponent) > 0 {
            length = exponent + digits(exponent);
        }
    }
    let number = str::from_utf8(&bytes[..length]).ok().and_then(|text| text.parse().ok());
    number.map_or((0, None), |number| (length, Real::new(number)))
}

#[inline]
fn sign_length(bytes: &[u8]) -> usize {
    usize::from(matches!(bytes.first(), Some(b'+' | b'-')))
}
