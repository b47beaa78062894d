//! The comments and operators of other languages.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token, tokens};

/// What is written between two values elsewhere, and what is written here.
#[rustfmt::skip]
const INFIXES: &[(&str, &str)] = &[
    ("&&", "and"), ("||", "or"), ("===", "=="), ("!==", "!="), ("<>", "!="), ("~=", "!="), ("/=", "!="), ("=<", "<="),
    ("=>", ">="), ("..<", ".."), ("...", "..="), ("mod", "%"), ("div", "/"), ("xor", "^"), ("is", "=="),
    ("equals", "=="), ("AND", "and"), ("OR", "or"), ("And", "and"), ("Or", "or"),
];

const TWO_SIGNS: &[&str] = &["==", "!=", "<=", ">=", "=>", "+=", "-=", "..", "..=", "**", "<<", ">>"];

pub fn comments(site: &Site) -> Vec<Slip> {
    // `-- a note` is arithmetic as far as its second word.
    let line = site.line(site.index);
    let dashes = site.tokens[line.start..site.index.max(line.start)].iter().find(|token| {
        token.is("--") && site.text[token.end()..].starts_with(' ') && site.text[..token.start].ends_with([' ', '\n'])
    });
    let token = dashes.copied().unwrap_or(site.token);
    let comment = |range| {
        Slip::foreign(format!("`{}` does not start a comment", token.text))
            .at(range, "not a comment here")
            .help("a comment starts with `#`, and runs to the end of the line")
    };
    let rest = &site.text[token.start..];
    if token.is("//") && is_division(site) {
        let slip = Slip::foreign("`//` is not an operator").at(token.range(), "write `/`");
        vec![slip.help("write `/`, which rounds down already; a comment starts with `#`").write("/")]
    } else if token.is("//") || token.is("--") && (token.first_on_line || dashes.is_some()) {
        vec![comment(token.range()).write("#")]
    } else if token.is("/*") {
        let Some(len) = rest[2..].find("*/").map(|len| len + 4) else { return vec![comment(token.range()).write("#")] };
        let whole = token.start..token.start + len;
        let slip = comment(token.range()).help("start each line of the comment with `#`");
        if !site.text[whole.end..site.line_end(whole.end)].trim().is_empty() {
            return vec![slip.bridge(whole, " ")];
        }
        let lines = rest[2..len - 2].trim().lines().map(|line| format!("# {}", line.trim_start_matches([' ', '*'])));
        vec![slip.fix(whole, lines.collect::<Vec<_>>().join("\n"))]
    } else {
        Vec::new()
    }
}

/// Whether what follows a `//` reads as a divisor rather than as prose.
fn is_division(site: &Site) -> bool {
    let (next, after) = (site.next, site.near(2));
    let is_known = || {
        next.text.len() == 1 || tokens(site.text).filter(|token| token.is(next.text)).nth(1).is_some() || {
            let line = &site.tokens[site.index..site.line(site.index).end];
            line.iter().any(|token| token.kind == Kind::Close || token.is("==")) && !site.open.is_empty()
        }
    };
    let is_divisor = next.kind == Kind::Number || next.is("(") || next.is_name() && is_known();
    let is_prose = !next.is("(") && !after.first_on_line && (after.is_name() && !site.in_block() || after.is(":"));
    site.previous.ends_value() && !site.token.first_on_line && !next.first_on_line && is_divisor && !is_prose
}

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [split, update, negation, equality, arrow, infix, prefix].iter().filter_map(|case| case(site)).collect()
}

fn instead(site: &Site, range: std::ops::Range<usize>, meant: &str) -> Slip {
    let written = quoted(&site.text[range.clone()]);
    let is_word = meant.starts_with(char::is_alphabetic);
    let pad = |touches: bool| if is_word && touches { " " } else { "" };
    let before = pad(site.text[..range.start].ends_with(|c: char| !c.is_whitespace() && c != '(' && c != '['));
    let after = pad(!site.text[range.end..].starts_with(char::is_whitespace));
    Slip::foreign(format!("{written} is not an operator of this language"))
        .at(range, format!("write `{meant}`"))
        .help(format!("write `{meant}` in place of {written}"))
        .write(format!("{before}{meant}{after}"))
}

fn split(site: &Site) -> Option<Slip> {
    if site.token.is_any(&["&", "|"]) && site.previous.is(site.token.text) {
        return Some(instead(
            site,
            site.previous.start..site.token.end(),
            if site.token.is("&") { "and" } else { "or" },
        ));
    }
    [(site.previous, site.token), (site.token, site.next)].into_iter().find_map(|(first, second)| {
        let joined = [first.text, second.text].concat();
        let parted = first.end() < second.start
            && first.kind == Kind::Sign
            && second.kind == Kind::Sign
            && !first.text.is_empty();
        (parted && !second.first_on_line && TWO_SIGNS.contains(&&*joined) && !site.wants(Rule::kw_each)).then(|| {
            Slip::syntax(format!("`{joined}` is one sign, with no blank inside it"))
                .at(first.start..second.end(), "split in two")
                .help(format!("write `{joined}`"))
                .write(joined)
                .guess()
        })
    })
}

/// `x++`, `++x` and `x *= 2`.
fn update(site: &Site) -> Option<Slip> {
    let token = site.token;
    let start = site.value_start(site.index, |_| false);
    let is_step = site.wants(Rule::update);
    let unknown = |token: Token| {
        Slip::foreign(format!("`{}` is not an operator of this language", token.text)).at(token.range(), "not here")
    };
    // After another step, `--x` and `x--` have been taken for arithmetic.
    let stepper = [token, site.previous].into_iter().find(|token| token.is_any(&["++", "--"]));
    if let Some(stepper) = stepper {
        let sign = &stepper.text[..1];
        let name = if stepper.first_on_line || !site.previous.ends_value() { site.next } else { site.previous };
        return Some(if is_step && stepper.start == token.start {
            let help = format!("write {}", quoted(&format!("{} {sign}= 1", site.source(start..site.index))));
            unknown(token).help(help).fix(site.gap().start..token.end(), format!(" {sign}= 1"))
        } else {
            let name = if name.is_name() { name.text } else { "x" };
            let help = format!("write `{name} {sign} 1` for the value, or `{name} {sign}= 1` as a step of a move");
            unknown(stepper).help(help)
        });
    }
    let operator = token.text.strip_suffix('=').filter(|_| is_step && token.kind == Kind::Sign)?;
    ["*", "/", "%", "|", "&", "^", "**", "//", "<<", ">>"].contains(&operator).then(|| {
        let target = site.source(start..site.index);
        let written = format!("= {target} {}", operator.replace("//", "/"));
        let single = site.near(2).first_on_line || site.near(2).is_any(&["}", ";"]);
        let value = if single { site.next.text } else { "(...)" };
        let help = format!("only `+=` and `-=` update: write {}", quoted(&format!("{target} {written} {value}")));
        let slip = unknown(token).help(help);
        if single { slip.write(written) } else { slip.bridge(token.range(), "=") }
    })
}

fn negation(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if token.is("!") && site.next.is("in") || token.is("!") && site.wants_value() {
        Some(instead(site, token.range(), "not"))
    } else if previous.is_any(&["NOT", "Not"]) {
        Some(instead(site, previous.range(), "not").guess())
    } else if site.wants_operator() && matches!((token.text, site.next.text), ("is", "not") | ("not", "=" | "==")) {
        Some(instead(site, token.start..site.next.end(), "!="))
    } else {
        None
    }
}

fn equality(site: &Site) -> Option<Slip> {
    let token = site.token;
    if site.wants(Rule::equals) && token.is_any(&["==", ":=", "=>", "->"]) && site.keyword() != "example" {
        let slip = Slip::foreign(format!("a value is given with `=`, not with `{}`", token.text));
        let help = match site.wants(Rule::update) && token.is("==") {
            true => "write `=` to assign, or put `require` before a condition that must hold",
            false => "write `=`",
        };
        let slip = slip.at(token.range(), "write `=`").help(help).write("=");
        return Some(if token.is(":=") { slip } else { slip.guess() });
    }
    if site.keyword() == "grid" && site.index == 2 && token.is("=") && site.previous.is_name() {
        let name = site.previous.start..site.next.start;
        let slip = Slip::syntax("`grid` takes no name").at(site.previous.start..token.end(), "not needed");
        return Some(slip.help("remove this: the puzzle's grid is always called `board`").fix(name, ""));
    }
    if site.keyword() == "start" && site.index == 2 && token.is("=") && !site.previous.is_any(&["here", "tile"]) {
        let slip = Slip::syntax("`start` places the walker, and gives no variable its first value");
        let help = format!(
            "remove this line, and write the value where it is declared: `state {}: 0..=9 = 0`",
            site.previous.text
        );
        return site.previous.is_name().then(|| slip.at(token.range(), "not here").help(help));
    }
    let is_comparison = token.is("=") && site.wants_operator() && site.keyword() != "example";
    (is_comparison && !site.wants(Rule::equals) && !(site.keyword() == "input" && site.inside("{"))).then(|| {
        Slip::foreign("`=` gives a name its value, and cannot compare")
            .at(token.range(), "write `==`")
            .help("write `==` to test whether two values are equal")
            .write("==")
            .guess()
    })
}

fn arrow(site: &Site) -> Option<Slip> {
    let token = site.token;
    (site.wants(Rule::arrow)
        && token.is_any(&["->", "=", "==", ":", ",", ">=", ">", "gives"])
        && site.index > 1
        && !site.next.is(">"))
    .then(|| {
        Slip::foreign(format!("an example has `=>` before its output, not `{}`", token.text))
            .at(token.range(), "write `=>`")
            .help("write `example \"input\" => \"output\"`")
            .write("=>")
    })
}

fn infix(site: &Site) -> Option<Slip> {
    let token = site.token;
    let &(_, meant) = INFIXES.iter().find(|(written, _)| token.is(written)).filter(|_| site.previous.ends_value())?;
    let slip = instead(site, token.range(), meant);
    Some(match token.text {
        "&&" | "||" | "===" | "!==" | "AND" | "OR" => slip,
        "..." => slip.help("write `a..=b` for a range with its end, or `a..b` for one without").guess(),
        _ => slip.guess(),
    })
}

fn prefix(site: &Site) -> Option<Slip> {
    let token = site.token;
    let starts = site.wants_value() && site.next.starts_value() && !site.previous.ends_value();
    if starts && token.is("+") && site.next.start == token.end() && !site.previous.is("+") {
        let slip = Slip::foreign("a value takes no `+` before it").at(token.range(), "not needed");
        Some(slip.help("remove the `+`").write(""))
    } else if starts && token.is("~") {
        let slip = Slip::foreign("`~` is not an operator of this language").at(token.range(), "not here");
        Some(slip.help("write `not x` for a condition, or `-1 - x` to flip every bit").bridge(token.range(), "-"))
    } else {
        None
    }
}
