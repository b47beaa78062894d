//! The slips that can happen anywhere: a token too many or too few. When nothing else fits, it says what was expected.

use super::site::Site;
use super::slip::{Slip, describe, quoted};
use super::statements;
use crate::diagnostic::listed;
use crate::syntax::grammar::Rule;
use crate::syntax::token::Kind;

/// The words and signs that are worth trying to insert, or to put in place of another sign.
const JOINERS: &[(Rule, &str)] =
    &[(Rule::equals, "="), (Rule::colon, ":"), (Rule::arrow, "=>"), (Rule::kw_in, "in"), (Rule::kw_of, "of")];

/// What the user calls each thing that the grammar may want.
const WANTS: &[(Rule, &str)] = &[
    (Rule::field, "a field"),
    (Rule::step, "a step"),
    (Rule::name, "a name"),
    (Rule::move_name, "a name"),
    (Rule::field_name, "a name"),
    (Rule::raw_block, "a string"),
    (Rule::equals, "`=`"),
    (Rule::colon, "`:`"),
    (Rule::arrow, "`=>`"),
    (Rule::kw_in, "`in`"),
    (Rule::kw_then, "`then`"),
    (Rule::kw_else, "`else`"),
    (Rule::kw_int, "`int`"),
    (Rule::comma, "`,`"),
    (Rule::open_brace, "`{`"),
    (Rule::close_paren, "`)`"),
    (Rule::close_bracket, "`]`"),
    (Rule::close_brace, "`}`"),
    (Rule::statement_start, "the end of the statement"),
];

pub fn diagnose(site: &Site) -> Vec<Slip> {
    let mut slips: Vec<_> = doubled(site).into_iter().chain(joiners(site)).collect();
    slips.extend([missing_comma, surplus_sign, missing_value, side_by_side].iter().filter_map(|case| case(site)));
    slips
}

pub fn last_resort(site: &Site) -> Slip {
    if site.starts_statement() { statements::unknown(site) } else { unexpected(site) }
}

fn doubled(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let is_plain = matches!(token.kind, Kind::Word | Kind::Sign) && !(token.is_name() && site.wants(Rule::comma));
    (is_plain && token.text == previous.text && !token.first_on_line).then(|| {
        Slip::syntax(format!("{} is written twice", quoted(token.text)))
            .at(token.range(), "the second")
            .help("remove one of them")
            .fix(previous.end()..token.end(), "")
            .guess()
    })
}

fn joiners(site: &Site) -> Vec<Slip> {
    let (token, previous) = (site.token, site.previous);
    let wanted = JOINERS.iter().filter(|&&(rule, _)| site.wants(rule) && !site.at_boundary());
    let slips = wanted.map(|&(_, joiner)| {
        let spaced = if joiner == ":" { joiner.to_owned() } else { format!(" {joiner}") };
        if token.is_any(&["=", ":", ",", ";"]) {
            Slip::syntax(format!("`{joiner}` is needed here, not `{}`", token.text))
                .at(token.range(), format!("write `{joiner}`"))
                .help(format!("write `{joiner}` after {}", describe(previous)))
                .fix(previous.end()..token.end(), spaced)
        } else {
            Slip::syntax(format!("`{joiner}` is missing before {}", describe(token)))
                .at(token.range(), format!("needs `{joiner}` before it"))
                .help(format!("write `{joiner}` after {}", describe(previous)))
                .fix(site.gap(), spaced)
        }
    });
    slips.map(Slip::guess).collect()
}

fn missing_comma(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let is_indented = || site.indentation(&token) > site.indentation(&site.get(0));
    let is_new_statement = site.starts_statement() && token.is_name() && !is_indented();
    let follows_item = previous.ends_value() || previous.is("grid");
    (site.wants(Rule::comma) && token.starts_value() && follows_item && !is_new_statement).then(|| {
        let item = site.value_start(site.index, |_| false).min(site.index - 1)..site.index;
        let or_operator = site.wants_operator() && site.inside("(") && token.kind != Kind::Open;
        let besides = if or_operator { ", or an operator if the two are one value" } else { "" };
        let slip = Slip::syntax("a comma is missing")
            .at(site.extent(item.clone()), "needs `,` after it")
            .help(format!("write `,` after {}{besides}", quoted(site.source(item))))
            .fix(site.gap(), ",");
        if token.first_on_line && site.keyword() != "input" && !site.next.first_on_line { slip.guess() } else { slip }
    })
}

fn surplus_sign(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    let is_over = site.at_boundary() || token.is_reserved() || token.is("{");
    let sign = match () {
        () if previous.is_any(&[",", "."]) && is_over => previous,
        () if token.is(":") && site.wants(Rule::field) || token.is(",") && site.next.starts_value() => return None,
        () if token.is_any(&[";", ":", ".", "!", "?"]) || token.is(",") && !site.wants_value() => token,
        () => return None,
    };
    let slip = Slip::syntax(format!("this `{}` has no place here", sign.text)).at(sign.range(), "not needed");
    Some(slip.help(format!("remove the `{}`", sign.text)).write("").guess())
}

fn missing_value(site: &Site) -> Option<Slip> {
    let (token, previous) = (site.token, site.previous);
    if (site.wants(Rule::name) || site.wants(Rule::field))
        && !site.wants_value()
        && (site.at_boundary() && site.open.is_empty() || token.is_any(&["in", "=", ":"]))
    {
        let slip = Slip::syntax(format!("a name is missing after {}", quoted(previous.text)));
        let help = match statements::form(previous.text) {
            Some(form) => format!("write it like `{form}`"),
            None if token.is("in") => "name each item, as in `for i in 0..n`".to_owned(),
            None => format!("write a name after {}", quoted(previous.text)),
        };
        return Some(slip.at(previous.range(), "needs a name after it").help(help));
    }
    if !site.wants_value() || site.index == 0 || previous.ends_value() {
        return None;
    }
    let what = if site.wants(Rule::domain) { "a domain" } else { "a value" };
    let help = match statements::form(previous.text) {
        Some(form) if site.index == 1 => format!("write it like `{form}`"),
        _ if site.wants(Rule::domain) => {
            "a domain is a range, a list, `int`, `bool`, `cell` or `set of ...`".to_owned()
        }
        _ if previous.is_any(&["=", "+=", "-=", "(", "[", "then", "else"]) => {
            "write the value that belongs here".to_owned()
        }
        _ => format!("write a value after {}, or remove it", quoted(previous.text)),
    };
    let slip = Slip::syntax(format!("{what} is missing after {}", quoted(previous.text)));
    let slip = slip.at(previous.range(), format!("needs {what} after it")).help(help);
    Some(match site.at_boundary() {
        true => slip,
        false => slip.at(token.range(), "no value starts with this"),
    })
}

fn side_by_side(site: &Site) -> Option<Slip> {
    let token = site.token;
    (site.wants_operator() && token.starts_value() && !token.first_on_line && !site.wants(Rule::equals)).then(|| {
        let before = site.extent(site.value_start(site.index, |_| false).min(site.index - 1)..site.index);
        let call = if site.previous.is_name() { "; a function's arguments go in parentheses" } else { "" };
        Slip::syntax(format!("nothing joins {} to the value before it", describe(site.token)))
            .at(token.range(), "a second value")
            .at(before, "the first")
            .help(format!("put an operator between them, such as `+`, `==` or `and`{call}"))
    })
}

fn unexpected(site: &Site) -> Slip {
    let mut wanted: Vec<_> =
        WANTS.iter().filter(|&&(rule, _)| site.wants(rule)).map(|&(_, name)| name.into()).collect();
    if site.wants_operator() {
        wanted.insert(0, "an operator".to_owned());
    }
    let wanted = if wanted.is_empty() { "more".to_owned() } else { listed(&wanted, "or") };
    let slip = match site.at_boundary() {
        true => Slip::syntax(format!("this statement ends where {wanted} should follow")).at(site.place(), "ends here"),
        false => Slip::syntax(format!("expected {wanted}, but found {}", describe(site.token)))
            .at(site.place(), "not expected"),
    };
    let slip = match site.bracket() {
        Some(open) => slip.at(open.range(), "inside this"),
        None => slip,
    };
    slip.help(match statements::form(site.keyword()) {
        _ if site.in_block() => {
            "a step is written like `x = x + 1`, `require x > 0` or `if x > 0 { x -= 1 }`".to_owned()
        }
        _ if site.inside("(") || site.inside("[") => {
            "separate the items in brackets with commas, and close each bracket".to_owned()
        }
        _ if site.keyword() == "find" => {
            "`find` takes an objective and then clauses, as in `find shortest from (0, 0) as answer + 1`".to_owned()
        }
        Some(form) => format!("`{}` is written like `{form}`", site.keyword()),
        None => "start each statement with its keyword".to_owned(),
    })
}
