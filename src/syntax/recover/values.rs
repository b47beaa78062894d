//! The forms that values have in other languages: conditionals, decimals, slices, methods, sets and loops.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Kind, Token};

pub fn diagnose(site: &Site) -> Vec<Slip> {
    let cases = [ternary, trailing_if, choice, decimal, index, open_range, method, braces, loops, lambda, misplaced];
    cases.iter().filter_map(|case| case(site)).collect()
}

/// Whether a token binds more tightly than `if`.
fn is_operator(token: &Token) -> bool {
    token.kind == Kind::Sign && !token.is_any(&["=", "+=", "-=", ",", ";", ":", "=>", "?"])
        || token.is_any(&["and", "or", "not", "in"])
}

fn rewritten_choice(message: &str, site: &Site, sign: Token, whole: std::ops::Range<usize>, parts: [&str; 2]) -> Slip {
    let [condition, then] = parts;
    let meant = format!("if {condition} then {then} else");
    let after = site.get(whole.end + 1);
    let single = after.first_on_line || after.kind == Kind::Close || after.is_reserved() && !is_operator(&after);
    let otherwise = if single { site.get(whole.end).text } else { "..." };
    let help = format!("write {}", quoted(&format!("{meant} {otherwise}")));
    Slip::foreign(message).at(sign.range(), "not here").help(help).fix(site.extent(whole), meant)
}

/// `c ? a : b`.
fn ternary(site: &Site) -> Option<Slip> {
    if !site.token.is("?") || !site.previous.ends_value() {
        return None;
    }
    let colon = site.seek(site.index, |token| token.is(":"))?;
    let start = site.value_start(site.index, is_operator);
    let parts = [site.source(start..site.index), site.source(site.index + 1..colon)];
    let message = "a choice is written with `if`, not with `?` and `:`";
    Some(rewritten_choice(message, site, site.token, start..colon + 1, parts))
}

/// `a if c else b`. Where an `if` may follow a value, the parser gets as far as the `else`.
fn trailing_if(site: &Site) -> Option<Slip> {
    let at = match site.token.text {
        "if" => site.index,
        "else" => site.value_start(site.index, is_operator).checked_sub(1)?,
        _ => return None,
    };
    let otherwise = site.seek(at, |token| token.is_any(&["else", "then", "{"]))?;
    let start = site.value_start(at, is_operator);
    (site.get(at).is("if") && site.get(otherwise).is("else") && start < at).then(|| {
        let parts = [site.source(at + 1..otherwise), site.source(start..at)];
        rewritten_choice(
            "in a choice, `if` and the condition come first",
            site,
            site.get(at),
            start..otherwise + 1,
            parts,
        )
    })
}

/// An `if` in a value that lacks its `then` or its `else`.
fn choice(site: &Site) -> Option<Slip> {
    let token = site.token;
    let form = "a value is chosen with `if CONDITION then A else B`";
    let keyword = site.before().iter().rfind(|token| token.is("if"))?;
    if site.wants(Rule::kw_then) {
        let slip = Slip::syntax("this `if` has no `then`")
            .at(site.place(), "needs `then` here")
            .at(keyword.range(), "the `if`");
        let slip = slip.help(format!("write `then` after the condition: {form}"));
        return match token.text {
            ":" | "," | "?" | "do" => Some(slip.fix(site.gap().start..token.end(), " then")),
            "{" => Some(slip.help(format!("{form}, with no braces"))),
            _ if token.starts_value() && !site.at_boundary() => Some(slip.fix(site.gap(), " then")),
            _ if token.is("else") || site.at_boundary() => Some(slip),
            _ => None,
        };
    }
    let is_over =
        token.first_on_line || token.kind == Kind::Close || token.is_reserved() || token.is_any(&[",", ";", "{"]);
    (site.wants(Rule::kw_else) && site.wants_operator() && is_over).then(|| {
        let slip = Slip::syntax("this `if` has no `else`").at(keyword.range(), "what if the condition is false?");
        let slip = slip.at(site.previous.range(), "needs `else` and a value after this");
        slip.help(format!("add `else` and the other value: {form}")).bridge(site.gap(), " else 0")
    })
}

fn decimal(site: &Site) -> Option<Slip> {
    let dot = [site.index - usize::from(site.index > 0), site.index].into_iter().find(|&at| site.get(at).is("."))?;
    let (whole, point, fraction) = (site.get(dot.wrapping_sub(1)), site.get(dot), site.get(dot + 1));
    let has_whole = whole.kind == Kind::Number && whole.end() == point.start;
    if fraction.kind != Kind::Number || fraction.start != point.end() {
        return None;
    }
    if !has_whole && whole.ends_value() {
        let slip = Slip::foreign("the parts of a value are not numbered after a `.`");
        let slip = slip.at(point.start..fraction.end(), "not a name");
        return Some(
            slip.help("a cell has `.row` and `.col`; an item of a list is `xs[0]`").bridge(fraction.range(), "row"),
        );
    }
    let range = if has_whole { whole.start } else { point.start }..fraction.end();
    let slip = Slip::foreign(format!("{} is not a whole number", quoted(&site.text[range.clone()])));
    let help =
        "every number is an integer: scale the values up, as with 15 for 1.5; a range has two dots, as in `1..5`";
    Some(slip.at(range.clone(), "there are no decimal fractions").help(help).bridge(range, "1"))
}

fn index(site: &Site) -> Option<Slip> {
    let token = site.token;
    let &open = site.open.last().filter(|&&open| site.inside("[") && site.get(open.wrapping_sub(1)).ends_value())?;
    let close = site.seek(open, |token| token.is("]"))?;
    let before = site.get(open - 1);
    // With a blank before it, the bracket opens the next item of a list rather than an index.
    if site.previous.is(",") && before.kind == Kind::Close && before.end() < site.get(open).start {
        let slip = Slip::syntax("a comma is missing").at(before.range(), "needs `,` after it");
        return Some(slip.help(format!("write `,` after the `{}`", before.text)).fix(before.end()..before.end(), ","));
    }
    if token.is_any(&[":", "::"]) {
        let slip = Slip::foreign("a slice is written with `..`, not with `:`").at(token.range(), "write `..`");
        let slip = slip.help("write both ends, as in `xs[1..len(xs)]`; `reverse(xs)` turns a list round");
        let plain = token.is(":") && site.previous.ends_value() && !site.next.is("]");
        return Some(if plain { slip.write("..") } else { slip.bridge(site.extent(open + 1..close), "0") });
    }
    (site.previous.is(",") && token.kind != Kind::Close).then(|| {
        let cell = format!("({})", site.source(open + 1..close));
        Slip::foreign("an index is one value")
            .at(site.extent(open + 1..close), "more than one")
            .help(format!("a grid is indexed by a cell: write {}", quoted(&format!("[{cell}]"))))
            .write(cell)
    })
}

fn open_range(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let is_range = |token: Token| token.is_any(&["..", "..="]) && site.wants_value();
    let (dots, end) = match () {
        () if is_range(token) && !previous.ends_value() && previous.kind != Kind::Sign => (token, "start"),
        () if is_range(previous) && (token.kind == Kind::Close || token.is("=") || site.at_boundary()) => {
            (previous, "end")
        }
        () => return None,
    };
    let slip = Slip::foreign(format!("this range has no {end}")).at(dots.range(), "needs a value on each side");
    let slip = slip.help("write both ends, as in `0..n` or `xs[1..len(xs)]`; a state with no bounds is `int`");
    Some(slip.bridge(token.start..token.start, " 0 "))
}

fn method(site: &Site) -> Option<Slip> {
    let name = site.previous;
    if !site.token.is("(") || !site.near(-2).is(".") {
        return None;
    }
    let receiver = site.source(site.value_start(site.index - 2, |_| false)..site.index - 2);
    let more = if site.next.is(")") { "" } else { ", ..." };
    let help = match name.text {
        "contains" | "includes" | "has" => format!("write {}", quoted(&format!("x in {receiver}"))),
        "add" | "insert" => format!("a set grows by {}", quoted(&format!("{receiver} += x"))),
        "push" | "append" => format!("lists join with `+`, as in {}", quoted(&format!("{receiver} + [x]"))),
        "remove" | "discard" => format!("a set shrinks by {}", quoted(&format!("{receiver} -= x"))),
        "size" | "length" => format!("write {}", quoted(&format!("len({receiver})"))),
        "row" | "col" | "layer" | "rows" | "cols" | "layers" => format!("write `.{}`, with no parentheses", name.text),
        word => format!("a function comes before its arguments: {}", quoted(&format!("{word}({receiver}{more})"))),
    };
    Some(Slip::foreign("values have no methods").at(site.near(-2).start..name.end(), "called as a method").help(help))
}

/// `{1, 2}` and `{a: 1, b: 2}`.
fn braces(site: &Site) -> Option<Slip> {
    let &open = site.open.last().filter(|_| site.inside("{"))?;
    let before = site.get(open.wrapping_sub(1));
    let is_value = !before.ends_value() && !before.is_any(&["else", "input"]) && before.kind != Kind::Characters;
    let is_value = is_value && before.kind != Kind::OpenQuote && !(site.keyword() == "move" && open <= 2);
    let close = site.seek(open, |token| token.is("}")).filter(|_| is_value)?;
    let whole = site.extent(open..close + 1);
    if site.keyword() == "input" && before.is_any(&["[", ":"]) {
        let slip = Slip::foreign("a field has no fields of its own").at(whole.clone(), "not a type");
        let help = "read each item as `[int; N]` or `[word; N]`, or as a `line` to cut with `split`; \
                    `int(text)` then gives the number in a word";
        return Some(slip.help(help).bridge(whole, "line"));
    }
    if site.wants(Rule::kw_for) {
        let slip =
            Slip::foreign("a table is made by a `for`, and cannot be written out").at(whole.clone(), "has no `for`");
        let help = "write `{KEY: VALUE for x in xs}`; for a few fixed pairs, `values[position(keys, k)]` does the job";
        return Some(slip.help(help).bridge(whole, "[]"));
    }
    let list = format!("[{}]", &site.text[whole.start + 1..whole.end - 1]);
    (site.wants(Rule::colon) || close == open + 1).then(|| {
        Slip::foreign("a list or a set goes in square brackets")
            .at(whole, "in braces")
            .help(format!("write {}", quoted(&list)))
            .write(list)
            .guess()
    })
}

fn loops(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let has_for =
        site.open.last().is_some_and(|&open| site.tokens[open..site.index].iter().any(|token| token.is("for")));
    let is_comprehension = has_for && !site.inside("{") && site.wants_operator();
    if previous.is("for") && token.is_any(&["(", "["]) || site.near(-2).is("for") && token.is_any(&[",", "="]) {
        let slip = Slip::foreign("`for` takes one name, `in` and a list").at(token.range(), "not here");
        Some(slip.help("write it like `for i in 0..n`, or `for c in cells()` and then `c.row` and `c.col`"))
    } else if site.wants(Rule::kw_in) && token.is_any(&[":", "of", "from"]) {
        let slip = Slip::foreign("`for` has `in` before its list").at(token.range(), "write `in`");
        Some(slip.help("write it like `for x in xs`").fix(previous.end()..token.end(), " in"))
    } else if is_comprehension && token.is("for") {
        let slip = Slip::foreign("one `for` takes all the names").at(token.range(), "a second `for`");
        Some(slip.help("join them with a comma: `for a in xs, b in ys`").fix(previous.end()..token.end(), ","))
    } else if is_comprehension && token.is("if") {
        let slip = Slip::foreign("a `for` takes one `if`").at(token.range(), "a second `if`");
        Some(slip.help("join the conditions with `and`").write("and").guess())
    } else if token.is("for") && site.may_end() && site.wants_operator() && !token.first_on_line {
        let slip = Slip::syntax("a `for` in a value needs brackets around it").at(token.range(), "outside brackets");
        Some(slip.help("write `[E for x in xs]`, or pass it to a function, as in `any(E for x in xs)`"))
    } else {
        None
    }
}

fn lambda(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let sign = match () {
        () if previous.is("lambda") => previous,
        () if token.is("|") && site.wants_value() && site.near(2).is_any(&["|", ","]) => token,
        () if token.is("->") && site.inside("(") => token,
        () => return None,
    };
    let slip = Slip::foreign("a function cannot be written as a value").at(sign.range(), "not here");
    Some(
        slip.help(
            "name it, as in `let f(x) = x + 1`, or go through a list with `[x + 1 for x in xs]`; `abs(x)` is |x|",
        ),
    )
}

fn misplaced(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if token.is("find")
        && site.wants_value()
        && !site.at_boundary()
        && site.index > 1 - usize::from(previous.is("print"))
    {
        let slip = Slip::syntax("a `find` inside a value needs parentheses").at(token.range(), "needs `(` before it");
        Some(slip.help("write it like `(find shortest)`; as a statement of its own, `find` prints its result"))
    } else if token.is("(") && previous.kind == Kind::Number && previous.end() == token.start {
        let slip = Slip::syntax("a product needs its sign").at(previous.start..token.end(), "needs `*` between these");
        Some(slip.help(format!("write {}", quoted(&format!("{} * (...)", previous.text)))).fix(site.gap(), " * "))
    } else if token.is("each") && site.wants_value() {
        let slip =
            Slip::syntax("`each` gives several first values to a state variable only").at(token.range(), "not here");
        Some(slip.help("remove it: `start` and `moves` take a list as it is").bridge(token.range(), ""))
    } else {
        None
    }
}
