//! Characters that have no place outside a string: what word processors, web pages and input methods put in place of
//! the plain ones.

use super::error::{SyntaxError, quoted};
use super::site::Site;
use crate::diagnostic::Code;
use crate::syntax::token::{Kind, Token};
use crate::text::UNDECODED;

const SINGLE_QUOTES: &[char] = &['\'', '‘', '’', '‚', '‛', '′', '´', '`', '＇'];
const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„', '‟', '″', '«', '»', '＂', '「', '」'];
const FENCE: &str = "```";

pub fn diagnose(site: &Site) -> Option<SyntaxError> {
    let token = site.token;
    let c = token.text.chars().next().filter(|_| token.kind == Kind::Sign)?;
    let stray = |message: String, label: &str| SyntaxError::new(Code::StrayCharacter, message).at(token.range(), label);
    let named = format!("`{c}` (U+{:04X})", u32::from(c));
    Some(if site.text[token.start..].starts_with(FENCE) {
        let line = token.start..site.line_end(token.start);
        SyntaxError::new(Code::StrayCharacter, "this line is Markdown, and no part of the puzzle")
            .at(line, "a code fence")
            .help("remove it; a text of several lines goes between `\"\"\"`")
            .write("")
    } else if let Some(error) = curly_quotes(site, token) {
        error
    } else if c == UNDECODED {
        SyntaxError::undecoded(token.range())
    } else if ('０'..='９').contains(&c) {
        let digits: String = site.text[token.start..].chars().take_while(|c| ('０'..='９').contains(c)).collect();
        let plain: String = digits.chars().filter_map(plain_form).collect();
        SyntaxError::new(Code::StrayCharacter, format!("{} is written in full-width digits", quoted(&digits)))
            .at(token.start..token.start + digits.len(), "not ASCII")
            .help(format!("write {}", quoted(&plain)))
            .write(plain)
    } else if let Some(plain) = plain_form(c) {
        stray(format!("{named} stands where the plain `{}` is needed", plain.trim()), "not ASCII")
            .help(format!("write `{}`: outside strings and comments, every sign is ASCII", plain.trim()))
            .write(plain)
    } else if is_invisible(c) {
        stray(format!("there is an invisible character here, U+{:04X}", u32::from(c)), "here")
            .help("delete it, or type the line again")
            .write("")
    } else if !c.is_ascii() || matches!(c, '$' | '@' | '\\') {
        let name = if c.is_ascii() { quoted(token.text) } else { named };
        stray(format!("{name} means nothing outside quotes"), "not part of the language")
            .help(format!("remove it, or write `'{}'` for the character itself", c.to_string().replace('\\', "\\\\")))
    } else {
        return None;
    })
}

/// A text that `opener` starts, if either of its quotes is not a straight one.
pub fn curly_quotes(site: &Site, opener: Token) -> Option<SyntaxError> {
    let rest = &site.text[opener.start..];
    let first = rest.chars().next()?;
    let kind = [SINGLE_QUOTES, DOUBLE_QUOTES].into_iter().find(|kind| kind.contains(&first))?;
    let triple = |text: &str| -> Option<usize> {
        let three: Vec<_> = text.chars().take(3).filter(|c| DOUBLE_QUOTES.contains(c)).collect();
        (three.len() == 3).then(|| three.iter().map(|c| c.len_utf8()).sum())
    };
    let error = |found: char, range, plain: &str| {
        let message = match found {
            '`' => "a text does not go in backticks".to_owned(),
            _ => format!("`{found}` is a curly quote, where a straight one is needed"),
        };
        let help = match plain.lines().count() {
            1 => format!("write {}: `'` goes around one character, and `\"` around a string", quoted(plain)),
            _ => "write `\"\"\"`, with straight quotes, before and after the text".to_owned(),
        };
        SyntaxError::new(Code::StrayCharacter, message).at(range, "not straight quotes").help(help)
    };
    if let Some(len) = triple(rest).filter(|_| first != '"') {
        let opening = opener.start..opener.start + len;
        let closing = rest[len..].char_indices().find_map(|(at, _)| Some((len + at, triple(&rest[len + at..])?)));
        let Some((at, closing_len)) = closing else { return Some(error(first, opening, "\n\n")) };
        let plain = format!("\"\"\"{}\"\"\"", &rest[len..at]);
        return Some(error(first, opening, &plain).write_at(opener.start..opener.start + at + closing_len, plain));
    }
    let line = &site.text[opener.start + first.len_utf8()..site.line_end(opener.start)];
    let straight = |c: char| c == '\'' || c == '"';
    let Some((len, last)) = line.char_indices().find(|(_, c)| kind.contains(c)) else {
        return (!straight(first)).then(|| error(first, opener.range(), &kind[0].to_string()));
    };
    let found = [first, last].into_iter().find(|&c| !straight(c))?;
    let quote = if kind == SINGLE_QUOTES && line[..len].chars().count() == 1 { '\'' } else { '"' };
    let plain = format!("{quote}{}{quote}", &line[..len]);
    let whole = opener.start..opener.start + first.len_utf8() + len + last.len_utf8();
    Some(error(found, whole, &plain).write(plain))
}

fn plain_form(c: char) -> Option<String> {
    /// From a full-width form down to its ASCII.
    const FULL_WIDTH: u32 = 0xFEE0;
    let plain = match c {
        '！'..='～' => return char::from_u32(u32::from(c) - FULL_WIDTH).map(String::from),
        '、' | '،' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '《' => "<",
        '》' => ">",
        '‐'..='―' | '−' => "-",
        '×' | '⋅' | '∗' => "*",
        '÷' | '∕' => "/",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '…' | '‥' => "..",
        '→' | '⇒' => "=>",
        '²' => " ** 2",
        '³' => " ** 3",
        '∈' => "in",
        '∉' => "not in",
        '∧' => "and",
        '∨' => "or",
        '¬' => "not ",
        '∞' => "inf",
        '\u{37e}' => ";",
        _ => return None,
    };
    Some(plain.to_owned())
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}
