//! Slips in the statements that introduce names: `let`, `param`, `state` and `input`.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::diagnostic::{Code, nearest};
use crate::syntax::grammar::Rule;
use crate::syntax::token::Kind;

const INPUT_TYPES: &str = "`int`, a range, `cell`, `char`, `word`, `line`, `grid(rows, cols)` or `[TYPE; N]`";

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [name, definition, container, state, list_type, input, grid_type].iter().filter_map(|case| case(site)).collect()
}

/// `let my-name`, `let my name` and `let 2nd`.
fn name(site: &Site) -> Option<Slip> {
    let first = [site.index.checked_sub(1)?, site.index]
        .into_iter()
        .find(|&at| site.get(at.wrapping_sub(1)).is_any(&["let", "param", "state", "move"]))?;
    let end = site.seek(first, |token| !token.is_name() && !token.is_any(&["-", "."]))?;
    let follows: &[&str] = match site.get(first - 1).text {
        "move" => &["{", "for", "if", "cost", "label"],
        "state" => &[":"],
        _ => &["=", ":"],
    };
    let is_typed = site.get(first).is_any(&["mut", "int", "bool"]);
    let is_split = site.get(first).is_name() && end > first + 1 && site.get(end - 1).is_name() && !is_typed;
    let is_numbered = site.get(first).kind == Kind::Number;
    ((is_split || is_numbered) && site.get(end).is_any(follows) && site.line(first).contains(&end)).then(|| {
        let words: Vec<_> =
            site.tokens[first..end].iter().filter(|token| token.kind != Kind::Sign).map(|token| token.text).collect();
        let meant = format!("{}{}", if is_numbered { "n" } else { "" }, words.join("_"));
        Slip::syntax(format!("{} is not a name", quoted(site.source(first..end))))
            .at(site.extent(first..end), "not a name")
            .help(format!("a name is letters, digits and `_`, and starts with no digit: write {}", quoted(&meant)))
            .write(meant)
    })
}

/// `list of int` and `set<int>`.
fn container(site: &Site) -> Option<Slip> {
    let is_generic = site.get(4).is("<")
        && site.get(3).is_name()
        && site.seek(4, |token| token.is_any(&[">", ">=", ">>"])).is_some();
    let word = if site.token.is("of") && site.previous.is_name() { site.previous } else { site.get(3) };
    let help = match site.keyword() {
        "state" => "a domain of several values is `[DOMAIN; N]` for a list, `set of DOMAIN` or `grid of DOMAIN`",
        "input" => "a list is `[TYPE; N]`, or `[TYPE]` to read to the end of the file",
        _ => return None,
    };
    (site.token.is("of") && site.previous.is_name() || is_generic).then(|| {
        Slip::foreign(format!("a {} is not declared like this", quoted(word.text))).at(word.range(), "here").help(help)
    })
}

fn definition(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let is_keyword = |offset| site.near(offset).is_any(&["let", "param"]);
    let in_parameters = site.keyword() == "let" && site.open == [2] && site.inside("(");
    let after_head = is_keyword(-2) || site.keyword() == "let" && previous.is(")") && site.wants(Rule::equals);
    if is_keyword(-2) && previous.is_any(&["mut", "int", "bool"]) && token.is_name() {
        let slip =
            Slip::foreign(format!("a definition takes no `{}`", previous.text)).at(previous.range(), "not needed");
        let help = "remove it: types are inferred, and only a `state` variable can change";
        Some(slip.help(help).fix(previous.start..token.start, ""))
    } else if (after_head || in_parameters) && token.is_any(&[":", "->"]) {
        let end = site.seek(site.index, |token| token.is_any(&["=", ",", ")"]))?;
        let annotation = site.extent(site.index..end);
        let slip = Slip::foreign("a definition takes no types").at(annotation.clone(), "not needed");
        let help =
            "remove this: types are inferred. A variable that moves change is a `state`, as in `state x: int = 0`";
        Some(slip.help(help).fix(previous.end()..annotation.end, ""))
    } else if is_keyword(-1) && token.is_any(&["(", "["]) || is_keyword(-2) && token.is(",") {
        let slip = Slip::foreign("a definition gives one name its value").at(token.range(), "more than one name");
        Some(slip.help("define each by itself, as in `let r = here.row` and `let c = here.col`"))
    } else if after_head && token.is_any(&["{", ":"]) && previous.is(")") {
        let slip = Slip::foreign("the body of a function is one value, after `=`").at(token.range(), "write `=`");
        Some(slip.help("write it like `let double(x) = 2 * x`, with no braces and no `return`"))
    } else if is_keyword(-2) && token.is("(") {
        let slip = Slip::syntax("only a `let` outside any block can be a function").at(token.range(), "parameters");
        Some(slip.help("define it as a statement of its own, like `let double(x) = 2 * x`"))
    } else if site.may_end() && token.is(",") && site.near(2).is("=") && matches!(site.keyword(), "let" | "param") {
        let keyword = site.keyword();
        let slip = Slip::syntax(format!("each name needs a `{keyword}` of its own")).at(token.range(), "a second name");
        Some(
            slip.help(format!("write `{keyword} {} = ...` on a new line", site.next.text))
                .write(format!("\n{keyword}")),
        )
    } else {
        None
    }
}

fn state(site: &Site) -> Option<Slip> {
    let (token, name) = (site.token, site.get(1));
    if site.keyword() != "state" || !name.is_name() || !site.open.is_empty() {
        return None;
    }
    let equals = site.before().iter().find(|token| token.is("=="));
    if let Some(equals) = equals.filter(|_| site.wants(Rule::equals) && token.first_on_line) {
        let slip = Slip::foreign("a first value is given with `=`, not with `==`").at(equals.range(), "write `=`");
        Some(slip.help("write `=`").write("="))
    } else if site.index == 2 && name.is_any(&["int", "bool", "cell"]) && token.is_name() {
        let meant = format!("{}: {}", token.text, name.text);
        let slip = Slip::foreign("a state variable has its name first, then its domain")
            .at(name.start..token.end(), "swapped");
        Some(slip.help(format!("write {}", quoted(&meant))).write(meant))
    } else if token.is(",") && site.next.is_name() {
        let slip = Slip::syntax("`state` declares one variable").at(token.range(), "a second name");
        Some(slip.help(format!("give each its own line, as in `state {}: 0..=9 = 0`", name.text)))
    } else if site.index == 2 && token.is("in") {
        let slip = Slip::syntax("a state variable has `:` before its domain").at(token.range(), "write `:`");
        Some(slip.help(format!("write `state {}: 0..=9 = 0`", name.text)).fix(name.end()..token.end(), ":"))
    } else if site.index == 2 && (token.is("=") || token.first_on_line) {
        let (domain, first) = match site.next {
            next if next.is_any(&["true", "false"]) => ("bool", next.text),
            next if next.is("(") => ("cell", "(0, 0)"),
            next if next.is("[") => ("[0..=9; 2]", "[0, 0]"),
            next if next.kind == Kind::Number => ("0..=100", next.text),
            _ => ("0..=100", "0"),
        };
        let slip = Slip::syntax(format!("the state variable {} has no domain", quoted(name.text)));
        let example = quoted(&format!("state {}: {domain} = {first}", name.text));
        let slip = slip.at(name.range(), "which values can it take?");
        Some(
            slip.help(format!("say which values it can take, after a `:`, as in {example}"))
                .bridge(site.gap(), ": int"),
        )
    } else if site.wants(Rule::equals) && token.first_on_line {
        let slip = Slip::syntax(format!("the state variable {} has no first value", quoted(name.text)));
        let slip = slip.at(site.extent(1..site.index), "needs `=` and a value after this");
        let help =
            format!("add the value that it starts with: {}", quoted(&format!("{} = ...", site.source(0..site.index))));
        Some(slip.help(help).bridge(site.gap(), " = 0"))
    } else if token.is("to") && site.wants(Rule::equals) {
        let slip = Slip::foreign("a range is not written with `to`").at(token.range(), "write `..=`");
        Some(slip.help("write `a..=b`, or `a..b` to leave `b` out").fix(site.gap().start..site.next.start, "..="))
    } else {
        None
    }
}

/// `[int, n]` for `[int; n]`.
fn list_type(site: &Site) -> Option<Slip> {
    let is_type = site.keyword() == "input" && site.inside("[") && site.previous.is(",");
    is_type.then(|| {
        Slip::syntax("the length of a list comes after `;`")
            .at(site.previous.range(), "write `;`")
            .help("write it like `[int; n]`")
            .write(";")
            .guess()
    })
}

fn input(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if site.keyword() != "input" {
        return None;
    }
    if site.open.is_empty()
        && site.wants(Rule::open_brace)
        && site.seek(site.index - 1, |token| token.is("{")).is_none()
    {
        let slip = Slip::syntax("the fields of `input` go in braces").at(site.place(), "needs `{` here");
        return Some(slip.help("write it like `input { rows, cols: int, maze: grid(rows, cols) }`"));
    }
    if previous.is("}") && token.is("until") {
        let slip = Slip::syntax("`until` comes before the fields").at(token.range(), "too late");
        return Some(slip.help("write it like `input repeat until n == 0 { n: int }`"));
    }
    let is_late = previous.is("}") && token.is_any(&["repeat", "counted"]);
    if is_late || site.wants(Rule::kw_repeat) && token.is_name() && site.next.is_any(&["{", "until"]) {
        let forms = "several cases are read by `input repeat { ... }` or, after their number, `input counted { ... }`";
        let slip = Slip::new(Code::UnknownWord, format!("{} cannot stand here", quoted(token.text)));
        let slip = slip.at(token.range(), "not here");
        return Some(match nearest(token.text, ["repeat", "counted"]) {
            Some(meant) => slip.help(format!("did you mean `{meant}`?")).write(meant),
            None => slip.help(forms).bridge(token.range(), if is_late { "" } else { "repeat" }),
        });
    }
    if site.open.len() != 1 || !site.inside("{") || site.at_boundary() && !site.wants(Rule::colon) {
        return None;
    }
    if site.wants(Rule::colon) && previous.is_any(&["int", "char", "cell", "word", "line", "string"]) && token.is_name()
    {
        let field = format!("{}: {}", token.text, previous.text.replace("string", "word"));
        let slip =
            Slip::foreign("a field has its name first, then its type").at(previous.start..token.end(), "swapped");
        Some(slip.help(format!("write {}", quoted(&field))).write(field))
    } else if site.wants(Rule::colon) && (token.is("}") || token.first_on_line)
        || site.wants(Rule::name) && token.is("}")
    {
        let name = if previous.is(",") { site.near(-2) } else { previous };
        let slip =
            Slip::syntax(format!("the field {} has no type", quoted(name.text))).at(name.range(), "needs a type");
        let help = format!("say what to read, as in `{}: int`. A type is {INPUT_TYPES}", name.text);
        Some(slip.help(help).bridge(name.end()..previous.end(), ": int"))
    } else if token.is("grid") && (site.wants(Rule::name) || site.wants(Rule::field)) && !site.next.is(":") {
        let slip = Slip::syntax("this field has no name").at(token.range(), "a type");
        Some(
            slip.help(
                "each field is a name, `:` and a type, as in `input { rows, cols: int, maze: grid(rows, cols) }`",
            ),
        )
    } else if token.is("=") && site.wants(Rule::colon) {
        let slip = Slip::foreign("a field has `:` before its type, not `=`").at(token.range(), "write `:`");
        Some(slip.help(format!("write it like `{}: int`", previous.text)).fix(previous.end()..token.end(), ":"))
    } else if token.is(";") && site.wants(Rule::comma) {
        let slip = Slip::foreign("fields are separated by commas").at(token.range(), "write `,`");
        Some(slip.help("write `,` in place of `;`").write(","))
    } else if previous.is("from") && site.wants(Rule::one) {
        let slip = Slip::syntax("a cell can only be read `from 1`").at(previous.start..token.end(), "not 1");
        Some(slip.help("write `cell from 1` if the input counts from 1, and plain `cell` if it counts from 0"))
    } else if site.wants(Rule::format) && token.is_any(&[",", "}"]) {
        let slip = Slip::syntax("a type is missing after `:`").at(previous.range(), "needs a type after it");
        Some(slip.help(format!("a type is {INPUT_TYPES}")).bridge(site.gap(), " int"))
    } else {
        None
    }
}

fn grid_type(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if site.keyword() != "input" {
        return None;
    }
    let in_size = site.open.last().is_some_and(|&open| site.inside("(") && site.get(open - 1).is("grid"));
    let too_many = previous.is(",") && !site.wants_value();
    if previous.is("grid") && token.is_any(&["[", "<"])
        || in_size && (token.is(")") && !site.wants(Rule::close_paren) || too_many)
    {
        let slip = Slip::syntax("the size of a grid is two or three numbers in parentheses").at(token.range(), "here");
        Some(
            slip.help("write `grid(rows, cols)` or `grid(layers, rows, cols)`; plain `grid` reads up to an empty line"),
        )
    } else if in_size && token.is_any(&["x", "by"]) {
        let slip = Slip::syntax("a comma parts the rows from the columns").at(token.range(), "write `,`");
        Some(slip.help("write it like `grid(rows, cols)`").fix(previous.end()..token.end(), ","))
    } else if previous.is("of") && site.wants(Rule::kw_int) && token.is_name() {
        let slip =
            Slip::syntax(format!("an input has no grid of {}", quoted(token.text))).at(token.range(), "not `int`");
        let help = "write `of int` for a grid of numbers; a grid of characters needs no `of`";
        Some(slip.help(help).bridge(token.range(), "int"))
    } else {
        None
    }
}
