//! Errors that change how a text splits into tokens, so that no pattern can see them: quotes that are missing, left
//! open or of the wrong kind, braces in strings, and block comments.

use super::characters::curly_quotes;
use super::error::{SyntaxError, quoted};
use super::site::Site;
use crate::diagnostic::Code;
use crate::syntax::grammar::{Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token, tokens};

const TRIPLE: &str = "\"\"\"";

pub fn diagnose(site: &Site) -> Option<SyntaxError> {
    [open_block, single_quotes, string_brace, open_string].iter().find_map(|case| case(site))
}

/// Tiles and rows of tiles that are written with no quotes at all.
pub fn bare_tiles(site: &Site) -> Option<SyntaxError> {
    bare_rows(site).or_else(|| bare_hash(site))
}

pub fn block_comment(site: &Site) -> Option<SyntaxError> {
    let opener = [site.token, site.previous].into_iter().find(|token| token.is("/*"))?;
    let error =
        SyntaxError::new(Code::ForeignSyntax, "`/*` does not start a comment").at(opener.range(), "not a comment here");
    let (error, rest) = (error.help("start each line of the comment with `#`"), &site.text[opener.end()..]);
    let Some(len) = rest.find("*/") else { return Some(error.write("#")) };
    let whole = opener.start..opener.end() + len + 2;
    if !site.text[whole.end..site.line_end(whole.end)].trim().is_empty() {
        return Some(error.read_as(whole, " "));
    }
    let lines = rest[..len].trim().lines().map(|line| format!("# {}", line.trim_start_matches([' ', '*'])));
    Some(error.write_at(whole, lines.collect::<Vec<_>>().join("\n")))
}

fn bare_rows(site: &Site) -> Option<SyntaxError> {
    let (keyword, first) = (site.get(0), site.get(1));
    let rest = &site.text[site.line_end(keyword.start)..];
    let row = rest.trim_start().lines().next()?.trim_end();
    let alone = first.first_on_line || first.is_any(&["{", ":", "="]) && site.get(2).first_on_line;
    let is_spaced = row.split(' ').all(|tile| tile.chars().count() == 1 || tile.parse::<u64>().is_ok());
    let is_row =
        !row.contains(['"', '\'', '(', '[', '“']) && (is_spaced || !row.contains(' ')) && !STATEMENTS.contains(&row);
    let alone = alone || site.source(1..site.line(0).end.max(1)) == "\"\"";
    (keyword.is("grid") && alone && is_row && !(site.starts_statement() && site.token.is_name() && site.index > 3))
        .then(|| {
            let start = site.text.len() - rest.trim_start().len();
            SyntaxError::new(Code::Syntax, "the rows of a board need quotes around them")
                .at(start..start + row.len(), "read as code, not as tiles")
                .help("write `grid \"\"\"`, then the rows, then `\"\"\"` on a line of its own")
        })
}

fn bare_hash(site: &Site) -> Option<SyntaxError> {
    let after = &site.text[site.gap().start..site.line_end(site.gap().start)];
    let wants_tile =
        site.previous.is_any(&["start", "goal", "blocked", "from", "to", "draw", "==", "!=", "=", "(", ","]);
    let comment =
        Some(after.trim_start()).filter(|comment| comment.starts_with('#') && wants_tile && site.wants_value())?;
    let tiles = comment.split(|c: char| c.is_whitespace() || matches!(c, ')' | ']' | ',' | ';')).next()?;
    let is_prose = comment[tiles.len()..].starts_with(' ') && !comment[tiles.len()..].trim().is_empty();
    if is_prose && site.previous.is_any(&["=", "(", ","]) {
        return None;
    }
    let start = site.gap().start + after.len() - comment.len();
    let literal = if tiles == "#" { "'#'".to_owned() } else { format!("\"{tiles}\"") };
    Some(
        SyntaxError::new(
            Code::Syntax,
            format!("{} has no value after it, since `#` starts a comment", quoted(site.previous.text)),
        )
        .at(start..start + tiles.len(), "the rest of the line is a comment")
        .help(format!("a tile goes in quotes: write {}", quoted(&literal)))
        .write(literal),
    )
}

/// A block that is left open runs to the end of the file, or to the quotes that were meant to open the next one.
fn open_block(site: &Site) -> Option<SyntaxError> {
    let is_open = |block: &Token| block.kind == Kind::Block && (block.text.len() < 6 || !block.text.ends_with(TRIPLE));
    let blocks = || site.tokens.iter().take(site.index + 1).filter(|token| token.kind == Kind::Block);
    blocks().next()?;
    tokens(site.text).last().filter(is_open)?;
    let swallowed = |block: &Token| {
        let starts = block.text.match_indices('\n').map(|(at, _)| at + 1);
        let mut lines = starts.filter(|&at| block.text[at..].starts_with(|c: char| c.is_ascii_lowercase()));
        let line = lines.find(|&at| tokens(&block.text[at..]).next().is_some_and(|first| first.is_any(STATEMENTS)));
        line.or_else(|| block.text.find("=>").filter(|_| site.keyword() == "example")).map(|at| block.start + at)
    };
    let block = blocks().find(|block| is_open(block) || swallowed(block).is_some())?;
    let error = SyntaxError::new(Code::Unclosed, "this `\"\"\"` is never closed")
        .at(block.start..block.start + TRIPLE.len(), "the text starts here")
        .help("end the text with `\"\"\"`, on a line of its own after the last row");
    let Some(at) = swallowed(block) else { return Some(error) };
    let error = error.at(at..site.line_end(at), "this is still inside it");
    Some(error.read_as(block.start..at, "\"\"\n"))
}

fn single_quotes(site: &Site) -> Option<SyntaxError> {
    let token = site.token;
    let rest = &site.text[token.start..];
    if token.kind != Kind::Character && !token.is("'") {
        return None;
    }
    let literal = |message: &str, range, label| SyntaxError::new(Code::BadLiteral, message).at(range, label);
    if let Some(after) = rest.strip_prefix("'''") {
        let opening = token.start..token.start + 3;
        return Some(
            match after.find("'''").filter(|_| after.starts_with(|c: char| c.is_alphanumeric() || c == '\n')) {
                Some(len) => literal("a block of text goes between double quotes", opening, "single quotes")
                    .help("write `\"\"\"` before and after it")
                    .write_at(token.start..token.start + len + 6, format!("{TRIPLE}{}{TRIPLE}", &after[..len])),
                None => literal("a quote between quotes needs a backslash", opening, "ends too early")
                    .help("write `'\\''`")
                    .write("'\\''"),
            },
        );
    }
    if rest.starts_with("'\\'") && !rest.starts_with("'\\''") {
        let error = literal("a backslash is written twice", token.start..token.start + 3, "this escapes the quote");
        return Some(error.help("write `'\\\\'`").write("'\\\\'"));
    }
    let inside = token.text.get(1..token.text.len() - 1).unwrap_or_default();
    let runs_on = token.is("'") || site.text[token.end()..site.line_end(token.end())].matches('\'').count() % 2 == 1;
    if runs_on && (token.is("'") || inside.chars().count() > 1) {
        return curly_quotes(site, token).or_else(|| Some(open_character(site)));
    }
    let string = format!("\"{}\"", inside.replace("\\'", "'").replace('"', "\\\""));
    let is_one = inside.strip_prefix('\\').unwrap_or(inside).chars().count() == 1;
    (!is_one || site.wants(Rule::raw_block)).then(|| {
        literal("a string goes in double quotes", token.range(), "single quotes make one character")
            .help(format!("write {}", quoted(&string)))
            .write(string)
    })
}

fn open_character(site: &Site) -> SyntaxError {
    let (token, previous) = (site.token, site.previous);
    let quote = token.start..token.start + 1;
    if previous.end() == token.start && previous.text.chars().count() == 1 && previous.ends_value() {
        return SyntaxError::new(Code::Unclosed, "this `'` closes a character that no quote opened")
            .at(quote, "has no partner")
            .help(format!("write `'{}'`", previous.text))
            .write_at(previous.start..token.start + 1, format!("'{}'", previous.text));
    }
    let error = SyntaxError::new(Code::Unclosed, "this `'` is never closed").at(quote.clone(), "opened here");
    let mut after = site.text[quote.end..site.line_end(token.start)].chars();
    match (after.next(), after.next()) {
        (Some(c), second) if !second.is_some_and(char::is_alphanumeric) => {
            let end = quote.end + c.len_utf8() + usize::from(second == Some('"'));
            error.help(format!("close it after the character: `'{c}'`")).write_at(token.start..end, format!("'{c}'"))
        }
        _ => error.help("one character goes between single quotes, as in `'K'`, and a string between double ones"),
    }
}

fn string_brace(site: &Site) -> Option<SyntaxError> {
    let position = site.open.windows(2).position(|pair| site.get(pair[0]).kind == Kind::OpenQuote)?;
    let index = site.open[position + 1];
    let brace = site.get(index);
    let mut rest = site.tokens[index + 1..site.line(index).end].iter();
    let is_closed = rest.find(|token| token.is_any(&["{", "}"])).is_some_and(|brace| brace.is("}"));
    let is_innermost = site.open.len() == position + 2 || site.bracket()?.is("\"");
    (!is_closed && is_innermost).then(|| {
        SyntaxError::new(Code::Unclosed, "this `{` in a string is never closed")
            .at(brace.range(), "opened here")
            .help("close the value with `}`, as in `\"{answer}\"`, or write `{{` for the brace itself")
            .read_as(brace.range(), "{{")
    })
}

fn open_string(site: &Site) -> Option<SyntaxError> {
    // A string of the next statement is no reason for this one to be cut short.
    let line = Some(site.line(site.index)).filter(|_| !site.at_boundary() || site.token.kind != Kind::Word)?;
    let end = line.clone().find(|&index| site.get(index).kind == Kind::MissingQuote)?;
    let opener = site.tokens[line.start..end].iter().rfind(|token| token.kind == Kind::OpenQuote)?;
    if let Some(error) = curly_quotes(site, *opener) {
        return Some(error);
    }
    if site.token.start < opener.start {
        let error = SyntaxError::new(Code::Unclosed, "a `\"` on this line has no partner")
            .at(opener.range(), "this opens a string that is never closed");
        return Some(error.help("give each string a `\"` at both ends; a quote inside a string is written `\\\"`"));
    }
    let error = SyntaxError::new(Code::Unclosed, "this string is never closed")
        .at(opener.start..site.get(end).start, "the line ends before its closing `\"`");
    let later = &site.text[site.get(end).start..site.rest_of_statement().end.max(site.get(end).start)];
    if later.lines().any(|line| line.matches('"').count() % 2 == 1) {
        return Some(error.help("a text of several lines goes between `\"\"\"`; in a string, a line break is `\\n`"));
    }
    let text = site.text[opener.start..site.get(end).start].trim_end();
    let error = match text.ends_with("\\\"") {
        true => error.help("`\\\"` is a quote inside the string: write `\\\\` for a backslash, or end it with `\"`"),
        false => error.help("end it with `\"`"),
    };
    Some(error.write_at(opener.start..site.get(end).start, format!("{text}\"")))
}
