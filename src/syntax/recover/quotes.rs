//! Quotes that are missing, left open or of the wrong kind, and the braces in strings.

use super::characters::curly_quotes;
use super::site::Site;
use super::slip::{Slip, quoted};
use crate::diagnostic::Code;
use crate::syntax::grammar::{Rule, STATEMENTS};
use crate::syntax::token::{Kind, Token, tokens};

const TRIPLE: &str = "\"\"\"";

pub fn diagnose(site: &Site) -> Vec<Slip> {
    let cases = [open_block, single_quotes, string_brace, open_string, prefixed, bare_text];
    cases.iter().filter_map(|case| case(site)).collect()
}

/// Tiles and rows of tiles that are written with no quotes at all.
pub fn bare_tiles(site: &Site) -> Vec<Slip> {
    [bare_rows, bare_hash, bare_sign].iter().filter_map(|case| case(site)).collect()
}

fn bare_rows(site: &Site) -> Option<Slip> {
    let (keyword, first) = (site.get(0), site.get(1));
    let rest = &site.text[site.line_end(keyword.start)..];
    let row = rest.trim_start().lines().next()?.trim_end();
    let alone = first.first_on_line || first.is_any(&["{", ":", "="]) && site.get(2).first_on_line;
    let is_spaced = row.split(' ').all(|tile| tile.chars().count() == 1 || tile.parse::<u64>().is_ok());
    let is_row =
        !row.contains(['"', '\'', '(', '[', '“']) && (is_spaced || !row.contains(' ')) && !STATEMENTS.contains(&row);
    let alone = alone || site.source(1..site.line(0).end) == "\"\"";
    (keyword.is("grid") && alone && is_row && !(site.starts_statement() && site.token.is_name() && site.index > 3))
        .then(|| {
            let start = site.text.len() - rest.trim_start().len();
            Slip::syntax("the rows of a board need quotes around them")
                .at(start..start + row.len(), "read as code, not as tiles")
                .help("write `grid \"\"\"`, then the rows, then `\"\"\"` on a line of its own")
        })
}

/// Whether a tile would make sense as the value that is missing.
fn wants_tile(site: &Site) -> bool {
    site.wants_value() && site.previous.is_any(&["start", "goal", "blocked", "from", "to", "==", "!=", "=", "(", ","])
}

fn bare_hash(site: &Site) -> Option<Slip> {
    let after = &site.text[site.gap().start..site.line_end(site.gap().start)];
    let comment = Some(after.trim_start()).filter(|comment| comment.starts_with('#') && wants_tile(site))?;
    let tiles = comment.split(|c: char| c.is_whitespace() || matches!(c, ')' | ']' | ',' | ';')).next()?;
    let is_prose = comment[tiles.len()..].starts_with(' ') && !comment[tiles.len()..].trim().is_empty();
    if is_prose && site.previous.is_any(&["=", "(", ","]) {
        return None;
    }
    let start = site.gap().start + after.len() - comment.len();
    let literal = if tiles == "#" { "'#'".to_owned() } else { format!("\"{tiles}\"") };
    Some(
        Slip::syntax(format!("{} has no value after it, since `#` starts a comment", quoted(site.previous.text)))
            .at(start..start + tiles.len(), "the rest of the line is a comment")
            .help(format!("a tile goes in quotes: write {}", quoted(&literal)))
            .write(literal),
    )
}

fn bare_sign(site: &Site) -> Option<Slip> {
    let (token, next) = (site.token, site.next);
    let is_tile = token.kind == Kind::Sign && token.text.chars().count() == 1 && !token.is_any(&["'", ",", ";", "\\"]);
    let is_tile = is_tile && curly_quotes(site, token).is_none();
    let alone = next.first_on_line || next.is_any(&[")", ",", ";", "{"]) || next.is_reserved() && !next.is("not");
    (is_tile && alone && wants_tile(site) && !token.first_on_line && !token.is_any(&["=", ":", "\u{fffd}"])).then(
        || {
            Slip::syntax(format!("the tile {} needs quotes", quoted(token.text)))
                .at(token.range(), "read as a sign, not as a tile")
                .help(format!("write `'{}'`", token.text))
                .write(format!("'{}'", token.text))
                .guess()
        },
    )
}

/// A block that is left open runs to the end of the file, or to the quotes that were meant to open the next one.
fn open_block(site: &Site) -> Option<Slip> {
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
    let slip = Slip::new(Code::Unclosed, "this `\"\"\"` is never closed")
        .at(block.start..block.start + TRIPLE.len(), "the text starts here")
        .help("end the text with `\"\"\"`, on a line of its own after the last row");
    let Some(at) = swallowed(block) else { return Some(slip) };
    let slip = slip.at(at..site.line_end(at), "this is still inside it");
    Some(slip.bridge(block.start..at, "\"\"\n"))
}

fn single_quotes(site: &Site) -> Option<Slip> {
    let token = site.token;
    let rest = &site.text[token.start..];
    if token.kind != Kind::Character && !token.is("'") {
        return None;
    }
    let literal = |message: &str, range, label| Slip::new(Code::BadLiteral, message).at(range, label);
    if let Some(after) = rest.strip_prefix("'''") {
        let opening = token.start..token.start + 3;
        return Some(
            match after.find("'''").filter(|_| after.starts_with(|c: char| c.is_alphanumeric() || c == '\n')) {
                Some(len) => literal("a block of text goes between double quotes", opening, "single quotes")
                    .help("write `\"\"\"` before and after it")
                    .fix(token.start..token.start + len + 6, format!("{TRIPLE}{}{TRIPLE}", &after[..len])),
                None => literal("a quote between quotes needs a backslash", opening, "ends too early")
                    .help("write `'\\''`")
                    .write("'\\''"),
            },
        );
    }
    if rest.starts_with("'\\'") && !rest.starts_with("'\\''") {
        let slip = literal("a backslash is written twice", token.start..token.start + 3, "this escapes the quote");
        return Some(slip.help("write `'\\\\'`").write("'\\\\'"));
    }
    let inside = token.text.get(1..token.text.len() - 1).unwrap_or_default();
    let runs_on = token.is("'") || site.text[token.end()..site.line_end(token.end())].matches('\'').count() % 2 == 1;
    if runs_on && (token.is("'") || inside.chars().count() > 1) {
        return curly_quotes(site, token).or_else(|| Some(open_character(site)));
    }
    let string = format!("\"{}\"", inside.replace("\\'", "'").replace('"', "\\\""));
    if inside.is_empty() {
        let slip = literal("there is no character between these quotes", token.range(), "empty");
        return Some(slip.help("write `' '` for a blank, or `\"\"` for an empty string").bridge(token.range(), string));
    }
    let is_one = inside.strip_prefix('\\').unwrap_or(inside).chars().count() == 1;
    (!is_one || site.wants(Rule::raw_block)).then(|| {
        literal("a string goes in double quotes", token.range(), "single quotes make one character")
            .help(format!("write {}", quoted(&string)))
            .write(string)
    })
}

fn open_character(site: &Site) -> Slip {
    let (token, previous) = (site.token, site.previous);
    let quote = token.start..token.start + 1;
    if previous.end() == token.start && previous.text.chars().count() == 1 && previous.ends_value() {
        return Slip::new(Code::Unclosed, "this `'` closes a character that no quote opened")
            .at(quote, "has no partner")
            .help(format!("write `'{}'`", previous.text))
            .fix(previous.start..token.start + 1, format!("'{}'", previous.text));
    }
    let slip = Slip::new(Code::Unclosed, "this `'` is never closed").at(quote.clone(), "opened here");
    let mut after = site.text[quote.end..site.line_end(token.start)].chars();
    match (after.next(), after.next()) {
        (Some(c), second) if !second.is_some_and(char::is_alphanumeric) => {
            let end = quote.end + c.len_utf8() + usize::from(second == Some('"'));
            slip.help(format!("close it after the character: `'{c}'`")).fix(token.start..end, format!("'{c}'"))
        }
        _ => slip.help("one character goes between single quotes, as in `'K'`, and a string between double ones"),
    }
}

fn string_brace(site: &Site) -> Option<Slip> {
    let token = site.token;
    if token.is("}") && token.kind == Kind::Sign {
        let slip = Slip::new(Code::BadLiteral, "this `}` in a string closes nothing").at(token.range(), "alone");
        return Some(slip.help("write `}}` for the brace itself").write("}}"));
    }
    let position = site.open.windows(2).position(|pair| site.get(pair[0]).kind == Kind::OpenQuote)?;
    let index = site.open[position + 1];
    let brace = site.get(index);
    let mut rest = site.tokens[index + 1..site.line(index).end].iter();
    if !rest.find(|token| token.is_any(&["{", "}"])).is_some_and(|brace| brace.is("}")) {
        let slip = Slip::new(Code::Unclosed, "this `{` in a string is never closed").at(brace.range(), "opened here");
        let slip = slip.help("close the value with `}`, as in `\"{answer}\"`, or write `{{` for the brace itself");
        return (site.open.len() == position + 2 || site.inside("\"")).then(|| slip.bridge(brace.range(), "{{"));
    }
    if site.open.last() != Some(&index) {
        return None;
    }
    if token.is("}") && site.index == index + 1 {
        let slip = Slip::new(Code::BadLiteral, "there is no value between these braces");
        let slip = slip.at(brace.start..token.end(), "empty");
        return Some(
            slip.help("put the value inside, as in `\"{answer}\"`, or write `{{}}` for the braces themselves"),
        );
    }
    let close = site.seek(index, |token| token.is("}"))?;
    token.is(":").then(|| {
        let format = site.extent(site.index..close);
        Slip::new(Code::BadLiteral, format!("{} is not a way to lay out a value", quoted(&site.text[format.clone()])))
            .at(format.clone(), "unknown layout")
            .help("a value is padded to a fixed width with `{x:>5}` or `{x:<5}`; there are no other formats")
            .bridge(format, "")
    })
}

fn open_string(site: &Site) -> Option<Slip> {
    // A string of the next statement is no reason for this one to be cut short.
    let line = Some(site.line(site.index)).filter(|_| !site.at_boundary() || site.token.kind != Kind::Word)?;
    let end = line.clone().find(|&index| site.get(index).kind == Kind::MissingQuote)?;
    let opener = site.tokens[line.start..end].iter().rfind(|token| token.kind == Kind::OpenQuote)?;
    if let Some(slip) = curly_quotes(site, *opener) {
        return Some(slip);
    }
    if site.token.start < opener.start {
        let slip = Slip::new(Code::Unclosed, "a `\"` on this line has no partner");
        let slip = slip.at(opener.range(), "this opens a string that is never closed");
        return Some(slip.help("give each string a `\"` at both ends; a quote inside a string is written `\\\"`"));
    }
    let slip = Slip::new(Code::Unclosed, "this string is never closed");
    let slip = slip.at(opener.start..site.get(end).start, "the line ends before its closing `\"`");
    let later = &site.text[site.get(end).start..site.spoilt().end.max(site.get(end).start)];
    if later.lines().any(|line| line.matches('"').count() % 2 == 1) {
        return Some(slip.help("a text of several lines goes between `\"\"\"`; in a string, a line break is `\\n`"));
    }
    let text = site.text[opener.start..site.get(end).start].trim_end();
    let slip = match text.ends_with("\\\"") {
        true => slip.help("`\\\"` is a quote inside the string: write `\\\\` for a backslash, or end it with `\"`"),
        false => slip.help("end it with `\"`"),
    };
    Some(slip.fix(opener.start..site.get(end).start, format!("{text}\"")))
}

fn prefixed(site: &Site) -> Option<Slip> {
    let is_text = |token: Token| matches!(token.kind, Kind::OpenQuote | Kind::Block);
    let (prefix, text) = if is_text(site.token) { (site.previous, site.token) } else { (site.token, site.next) };
    (is_text(text) && prefix.is_any(&["f", "r", "b", "u"]) && prefix.end() == text.start).then(|| {
        Slip::foreign(format!("a string takes no `{}` before it", prefix.text))
            .at(prefix.range(), "not needed")
            .help("remove it: every string fills in its `{value}`, and a `\"\"\"` block is raw")
            .write("")
    })
}

/// A title, a path or an example's text with no quotes.
fn bare_text(site: &Site) -> Option<Slip> {
    let token = site.token;
    let plain = matches!(token.kind, Kind::Word | Kind::Number) || token.is_any(&["-", ".", "..", "(", "["]);
    let what = match site.keyword() {
        "puzzle" if site.index == 1 => "a title",
        "use" if site.index == 1 => "a path",
        "example" if site.previous.is("=>") => "an example's output",
        "example" if site.index == 1 && !site.next.is("=") && site.near(2).text != "=" => "an example's input",
        _ => return None,
    };
    let line = site.line(site.index);
    let end = (site.index..line.end).find(|&index| site.get(index).is_any(&["=>", ";"])).unwrap_or(line.end);
    let range = site.extent(site.index..end);
    let string = format!("\"{}\"", &site.text[range.clone()]);
    (plain && !site.after_break() && !site.text[range.clone()].contains('"')).then(|| {
        Slip::syntax(format!("{what} goes in double quotes"))
            .at(range, "needs quotes")
            .help(format!("write {}", quoted(&string)))
            .write(string)
            .of_family("bare text")
    })
}
