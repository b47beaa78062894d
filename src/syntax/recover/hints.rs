//! The table of hints, `hints.txt`: how it is read, and how a row that matches becomes an error.

use std::ops::Range;
use std::sync::LazyLock;

use super::error::{SyntaxError, one_of, quoted};
use super::pattern::{self, Captures};
use super::site::Site;
use super::{brackets, characters, fallback, quotes, words};
use crate::diagnostic::Code;
use crate::syntax::token::{Kind, is_name_part};
use crate::text::embedded;
use crate::vocabulary::{Objective, Strategy};

static TABLE: LazyLock<Vec<HintRow>> = LazyLock::new(read);

const FORMATS: &str = "`int`, a range, `real`, `cell`, `char`, `word`, `line`, `grid(rows, cols)` or `[TYPE; N]`";
const STEPS: &str = "a step is an assignment such as `x += 1`, or starts with `let`, `var`, `require`, `swap`, `if`, \
                     `for`, `while`, `step` or `slide`";

enum HintRow {
    Pattern(PatternHint),
    Code(fn(&Site) -> Vec<SyntaxError>),
}

struct PatternHint {
    code: Code,
    is_guess: bool,
    pattern: Vec<&'static str>,
    conditions: Vec<&'static str>,
    /// The template, and whether the user is offered the result.
    repair: Option<(&'static str, bool)>,
    message: &'static str,
    label: Option<&'static str>,
    help: &'static str,
}

/// The errors that could explain a failure, the likeliest first.
pub fn explain<'a>(site: &'a Site) -> impl Iterator<Item = SyntaxError> + 'a {
    TABLE.iter().flat_map(move |row| match row {
        HintRow::Pattern(hint) => Vec::from_iter(hint.apply(site)),
        HintRow::Code(diagnose) => diagnose(site),
    })
}

/// Each row of the table: its first line, and those that are indented below it.
fn rows() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    let mut lines = embedded!("hints.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    std::iter::from_fn(move || {
        let head = lines.next()?;
        Some((head, std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' '))).map(str::trim).collect()))
    })
}

fn read() -> Vec<HintRow> {
    let mut wording = [""; 2];
    let hints = rows().map(|(head, lines)| match lines.split_last() {
        Some((_example, own)) => {
            wording[2 - own.len()..].copy_from_slice(own);
            HintRow::Pattern(PatternHint::new(head, wording))
        }
        None => HintRow::Code(diagnosis(head.trim_start_matches("RUN "))),
    });
    hints.collect()
}

fn diagnosis(name: &str) -> fn(&Site) -> Vec<SyntaxError> {
    match name {
        "block_comment" => |site| Vec::from_iter(quotes::block_comment(site)),
        "bare_tiles" => |site| Vec::from_iter(quotes::bare_tiles(site)),
        "characters" => |site| Vec::from_iter(characters::diagnose(site)),
        "quotes" => |site| Vec::from_iter(quotes::diagnose(site)),
        "spelling" => words::misspelt,
        "objective" => |site| Vec::from_iter(words::objective(site)),
        "strategy" => |site| Vec::from_iter(words::strategy(site)),
        "brackets" => brackets::diagnose,
        "missing_joiner" => fallback::missing_joiner,
        _ => unreachable!("there is no diagnosis `{name}`"),
    }
}

impl PatternHint {
    fn new(head: &'static str, [message, help]: [&'static str; 2]) -> Self {
        let split =
            |word, is_offered| head.split_once(word).map(|(head, text)| (head, Some((text.trim(), is_offered))));
        let (head, repair) = split(" WRITE", true).or(split(" READ", false)).unwrap_or((head, None));
        let (head, conditions) = head.split_once(" IF ").unwrap_or((head, ""));
        let mut words = head.split(' ').peekable();
        let (is_guess, name) = (words.next_if_eq(&"MAYBE").is_some(), words.next());
        let code = *Code::ALL.iter().find(|code| Some(code.name()) == name).expect("a row starts with a code");
        let (message, label) = message.split_once(" | ").map_or((message, None), |(text, label)| (text, Some(label)));
        let conditions = conditions.split_whitespace().collect();
        Self { code, is_guess, pattern: words.collect(), conditions, repair, message, label, help }
    }

    fn apply(&self, site: &Site) -> Option<SyntaxError> {
        self.conditions.iter().all(|condition| pattern::holds(condition, site)).then_some(())?;
        let captures = pattern::find(&self.pattern, site)?;
        let place = captures.between("[[", "]]").unwrap_or(site.index..site.index + 1);
        let replaced = site.extent(captures.between("{{", "}}").unwrap_or(place.clone()));
        let mut template = Template { site, captures, place: place.clone(), fix: String::new() };
        template.fix = self.repair.map_or(String::new(), |(text, _)| template.code(&text.replace("\\n", "\n")));

        let label = match (self.label, self.repair) {
            (Some(label), _) => label,
            (_, Some(("", true))) => "not needed",
            (_, Some((_, true))) => "write `$fix`",
            _ => "not expected here",
        };
        let error =
            SyntaxError::new(self.code, template.prose(self.message)).at(site.extent(place), template.prose(label));
        let mut error = error.help(template.prose(self.help));
        error.is_guess = self.is_guess;
        let Some((_, is_offered)) = self.repair else { return Some(error) };
        let (range, text) = tidy(site.text, replaced, &template.fix);
        Some(if is_offered { error.write_at(range, text) } else { error.read_as(range, text) })
    }
}

struct Template<'a> {
    site: &'a Site<'a>,
    captures: Captures,
    place: Range<usize>,
    fix: String,
}

impl Template<'_> {
    /// Fills in a sentence. What stands between backticks is cropped to suit a message.
    fn prose(&self, template: &str) -> String {
        let parts = template.split('`').enumerate();
        parts.map(|(at, part)| if at % 2 == 1 { quoted(&self.code(part)) } else { self.code(part) }).collect()
    }

    fn code(&self, template: &str) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
            text.extend([&self.value(name), rest]);
        }
        text
    }

    fn value(&self, name: &str) -> String {
        let site = self.site;
        match name {
            "it" => site.source(self.place.clone()).into(),
            "fix" => self.fix.clone(),
            "ours" => words::ours(site.source(self.place.clone())),
            "keyword" => site.keyword().into(),
            "form" => fallback::form(site),
            "formats" => FORMATS.into(),
            "steps" => STEPS.into(),
            "objectives" => one_of(Objective::ALL.iter().map(|objective| objective.word())),
            "strategies" => one_of(Strategy::ALL.iter().map(|strategy| strategy.word())),
            "tiles" => {
                let chars = site.tokens[self.place.clone()].iter().filter(|token| token.kind == Kind::Character);
                chars.map(|token| &token.text[1..token.text.len() - 1]).collect()
            }
            "domain" => domain_of(self.value("x").as_str()).into(),
            capture => site.source(self.captures.get(capture).expect("the pattern captures this")).into(),
        }
    }
}

/// A domain that may suit a first value, going by how that is written.
fn domain_of(first: &str) -> &'static str {
    match first {
        "true" | "false" => "bool",
        "[]" | "{}" | "set()" => "set of 0..=9",
        "here" => "cell",
        _ if first.starts_with('(') || first.starts_with("first(cells") => "cell",
        _ if first.starts_with("cells(") => "set of cell",
        _ if first.starts_with('[') => "[0..=9; N]",
        _ if first.starts_with('\'') => "char",
        _ if first.starts_with('"') => "[char; ..=9]",
        _ if ["board", "grid", "maze", "blank"].iter().any(|word| first.starts_with(word)) => "grid of char",
        _ => "int",
    }
}

/// The edit that puts a text in place of a range as a person would: with no blank left over, and no two words joined.
fn tidy(text: &str, mut range: Range<usize>, replacement: &str) -> (Range<usize>, String) {
    let (old, after) = (&text[range.clone()], &text[range.end..]);
    let mut new = replacement;
    if let Some(added) = new.strip_prefix(old).filter(|added| !added.starts_with(is_name_part)) {
        (range.start, new) = (range.end, added);
    } else if let Some(added) = new.strip_suffix(old).filter(|added| added.ends_with(' ')) {
        (range.end, new) = (range.start, added);
    } else if new.starts_with([',', ':', ';', '\n']) || new.is_empty() && after.starts_with([' ', '\n']) {
        range.start = text[..range.start].trim_end_matches(' ').len();
    }
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_word = |word: &str| matches!(word, "and" | "or" | "then" | "else" | "in");
    let pad = |joins: bool| if joins { " " } else { "" };
    let joins_before = before.ends_with(is_name_part)
        && new.chars().chain(after.chars()).next().is_some_and(is_name_part)
        && new != "_"
        || is_word(new) && !before.ends_with(char::is_whitespace);
    let joins_after = new.ends_with(is_name_part) && after.starts_with(is_name_part) && new != "_"
        || is_word(new) && !after.starts_with(char::is_whitespace);
    (range, format!("{}{new}{}", pad(joins_before), pad(joins_after)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::tests::read as parse;

    #[test]
    fn each_example_gets_its_own_hint_and_each_offered_repair_parses() {
        for (hint, (_, lines)) in TABLE.iter().zip(rows()) {
            let HintRow::Pattern(hint) = hint else { continue };
            let mut example = lines[lines.len() - 1].replace("\\n", "\n") + "\n";
            let [found] = &parse(&example).1[..] else { panic!("{example} is not one mistake") };
            let is_from = |text: &str, template: &str| {
                let fixed = template.split('`').step_by(2).filter(|part| !part.contains('$'));
                fixed.into_iter().all(|part| text.contains(part))
            };
            let is_told = is_from(found.message(), hint.message) && is_from(found.advice().unwrap(), hint.help);
            assert!(found.kind() == hint.code && is_told, "{example} gets: {}", found.message());
            if let Some(fix) = found.fix() {
                example.replace_range(fix.span.range.clone(), &fix.replacement);
                assert_eq!(parse(&example).1, [], "{example}");
            }
        }
    }
}
