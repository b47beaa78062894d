//! Slips in `moves` and `move`, and in the steps of their blocks.

use super::site::Site;
use super::slip::{Slip, quoted};
use crate::syntax::grammar::{Rule, STATEMENTS};
use crate::syntax::token::Kind;

const STEPS: &str = "a step is an assignment such as `x += 1`, or starts with `let`, `require`, `swap`, `if` or `for`";

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [head, no_for, block_as_value, stray_clause, step, braces].iter().filter_map(|case| case(site)).collect()
}

fn head(site: &Site) -> Option<Slip> {
    let (keyword, token) = (site.get(0), site.token);
    if keyword.is("moves") && token.is_any(&["ride", "slide"]) && site.open.is_empty() && site.previous.ends_value() {
        let slip = Slip::syntax(format!("`{}` comes straight after `moves`", token.text)).at(token.range(), "too late");
        let meant = format!("{} {}", token.text, site.source(1..site.index));
        let slip = slip.help(format!("write {}", quoted(&format!("moves {meant}"))));
        return Some(slip.fix(site.extent(1..site.index + 1), meant));
    }
    if !keyword.is("move") || !site.open.is_empty() || site.index == 0 {
        return None;
    }
    let has_block = site.seek(0, |token| token.is_any(&["{", "}", ":", "=", "+=", "-="])).is_some();
    if !has_block && !site.get(1).first_on_line {
        let slip =
            Slip::syntax("a `move` needs a block; a list of steps is `moves`").at(keyword.range(), "write `moves`");
        let help = "write `moves`, as in `moves up, right`, or add a block, as in `move inc { x += 1 }`";
        Some(slip.help(help).write("moves").guess())
    } else if site.index == 1 {
        let slip = Slip::syntax("this `move` has no name").at(site.place(), "a name comes first");
        let help = "name it with one word, as in `move jump { ... }`; `label \"text\"` changes how a path shows it";
        Some(slip.help(help))
    } else if site.index == 2 && token.is("(") {
        let name = site.previous.text;
        let slip = Slip::foreign("a move has no parameters").at(token.range(), "not here");
        Some(slip.help(format!("`for` makes one move for each value: `move {name} for i in 0..2 {{ ... }}`")))
    } else {
        None
    }
}

fn no_for(site: &Site) -> Option<Slip> {
    let token = site.token;
    let has_for = || site.before().iter().any(|token| token.is("for"));
    (site.wants(Rule::move_clause) && !has_for() && token.is_name() && site.next.is("in") && !site.starts_statement())
        .then(|| {
            Slip::syntax(format!("`for` is missing before {}", quoted(token.text)))
                .at(token.range(), "needs `for` before it")
                .help(format!("write `for {} in ...`", token.text))
                .write(format!("for {}", token.text))
                .guess()
        })
}

/// Where a value is missing before a block, the parser takes the block for a table.
fn block_as_value(site: &Site) -> Option<Slip> {
    let &open = site.open.last().filter(|_| site.inside("{") && matches!(site.keyword(), "move" | "moves"))?;
    let (before, brace) = (site.get(open - 1), site.get(open));
    let is_step = site.token.is_any(&["=", "+=", "-=", "let", "require", "swap", "for"]);
    (is_step && !before.ends_value() && !before.is("else") && open > 2).then(|| {
        Slip::syntax(format!("a value is missing after {}", quoted(before.text)))
            .at(before.range(), "needs a value after it")
            .at(brace.range(), "the block starts here")
            .help("write the value before the `{`")
            .bridge(brace.start..site.token.end(), format!("0 {}", &site.text[brace.start..site.token.end()]))
            .guess()
    })
}

/// A clause of a move that stands where none can.
fn stray_clause(site: &Site) -> Option<Slip> {
    let token = site.token;
    let is_move = matches!(site.keyword(), "move" | "moves");
    let after_block = is_move && site.previous.is("}") && site.open.is_empty();
    let slip = |message: String| Slip::syntax(message).at(token.range(), "out of place");
    if token.is("wrap") && !site.wants_value() {
        let help =
            "put it after the board, as in `grid blank(8, 8) wrap`; for a board from the input, `grid maze wrap`";
        Some(slip("`wrap` belongs at the end of the `grid` statement".into()).help(help))
    } else if token.is_any(&["cost", "label"]) && site.wants(Rule::step)
        || after_block && token.is_any(&["cost", "label", "if", "for"])
    {
        let help = format!("move it before the `{{`, as in `move name {} ... {{ ... }}`", token.text);
        Some(slip(format!("`{}` comes before the block of its move", token.text)).help(help))
    } else if token.is_any(&["cost", "label"]) && site.may_end() {
        let help = format!("put it at the end of the `moves` line, as in `moves orthogonal {} ...`", token.text);
        Some(slip(format!("`{}` is a part of a move, and no statement", token.text)).help(help))
    } else if token.is_any(&["require", "swap"]) && (site.may_end() || site.wants(Rule::move_clause)) {
        let help = match token.text {
            "require" => "put it between the braces, or write `if` before them; `blocked` rules out whole states",
            _ => "put it between braces, as in `move flip { swap a, b }`",
        };
        Some(slip(format!("`{}` is a step, and belongs in the block of a move", token.text)).help(help))
    } else {
        None
    }
}

fn step(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if !site.in_block() || !site.inside("{") {
        return None;
    }
    if previous.is("swap") && token.is("(") || site.wants(Rule::comma) && token.is_any(&["and", "with"]) {
        let slip = Slip::syntax("`swap` takes two places with only a comma between them").at(token.range(), "not here");
        return Some(slip.help("write it like `swap xs[i], xs[j]`"));
    }
    if site.wants(Rule::update) {
        let target = site.value_start(site.index, |_| false)..site.index;
        let help = match previous.text {
            "while" | "loop" => "a block repeats only over a list: `for i in 0..n { ... }`",
            "return" | "break" | "continue" | "pass" => "`require CONDITION` cancels the move; `if` skips some steps",
            "end" | "endif" | "fi" | "done" => "a block ends with `}`",
            _ if token.is(",") => "assign one at a time, or exchange two with `swap a, b`",
            _ if token.is("(") => "a function only gives a value: assign it, as in `x = f(x)`; a set grows by `s += v`",
            _ if token.first_on_line || token.is_any(&["}", ";"]) => STEPS,
            _ if token.kind == Kind::Sign && !token.is(":") => "assign with `=`, `+=` or `-=`, or test with `require`",
            _ => return None,
        };
        let line = site.line(target.start.min(site.index - 1));
        let end = (site.index..line.end).find(|&at| site.get(at).is_any(&["{", "}", ";"])).unwrap_or(line.end);
        let whole = target.start..end.max(site.index);
        let slip = Slip::syntax(format!("{} is not a step", quoted(site.source(whole.clone()))));
        return Some(slip.at(site.extent(whole), "assigns nothing").help(help));
    }
    if !site.wants(Rule::step) || site.at_boundary() {
        return None;
    }
    if token.is(",") {
        let slip = Slip::syntax("steps are not separated by commas").at(token.range(), "write `;`");
        Some(slip.help("write `;`, or start a new line").write(";").guess())
    } else if token.is_any(STATEMENTS) && site.seek(site.index, |token| token.is("}")).is_some() {
        let slip =
            Slip::syntax(format!("`{}` cannot stand inside a block", token.text)).at(token.range(), "a statement");
        Some(slip.help(format!("move it after the `}}`; {STEPS}")))
    } else if token.is("else") && previous.kind == Kind::Close {
        let slip = Slip::syntax("this `else` follows no `if`").at(token.range(), "has no `if`");
        Some(slip.help("put it straight after the `}` of an `if`: `if c { ... } else { ... }`"))
    } else {
        None
    }
}

/// Steps with no braces around them.
fn braces(site: &Site) -> Option<Slip> {
    let token = site.token;
    if !site.wants(Rule::open_brace) || site.wants_value() || !matches!(site.keyword(), "move" | "moves") {
        return None;
    }
    let opens = token.is_any(&[":", "then", "do", "=", "=>", "->"]);
    let is_step =
        site.next.is_any(&["=", "+=", "-=", "["]) && token.is_name() || token.is_any(&["require", "swap", "let"]);
    if is_step && site.open.is_empty() && site.seek(site.index, |token| token.is("}")).is_some() {
        let slip = Slip::syntax("the block of this move has no `{`").at(site.previous.range(), "needs `{` after it");
        return Some(slip.help("write `{` before the first step").fix(site.gap(), " {"));
    }
    if !opens && (!is_step || site.starts_statement() || site.at_boundary()) {
        return None;
    }
    let owner = site.before().iter().rfind(|token| token.is_any(&["if", "else", "for"]) && site.in_block());
    let example = match owner.map(|owner| owner.text) {
        Some("if") => "if x > 0 { x -= 1 }",
        Some("else") => "else { x -= 1 }",
        Some(_) => "for i in 0..n { xs[i] = 0 }",
        None => "move inc { x += 1 }",
    };
    let message = match opens {
        true => format!("steps go in braces, and not after `{}`", token.text),
        false => "steps go in braces".to_owned(),
    };
    let slip = Slip::foreign(message).at(token.range(), "needs `{` here");
    let slip = slip.help(format!("put `{{` and `}}` around the steps, as in `{example}`"));
    Some(if site.next.is("{") { slip.help(format!("remove the `{}`", token.text)).write("") } else { slip })
}
