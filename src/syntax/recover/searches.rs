//! Slips in a `find`: its objective, its strategy and its clauses.

use super::site::Site;
use super::slip::{Slip, one_of, quoted};
use crate::diagnostic::{Code, nearest};
use crate::syntax::grammar::Rule;
use crate::syntax::token::Kind;
use crate::vocabulary::{Objective, Strategy};

const CLAUSES: &[&str] = &["from", "to", "with", "within", "where", "modulo", "using", "as", "else"];

pub fn diagnose(site: &Site) -> Vec<Slip> {
    [objective, after_objective, strategy, clause].iter().filter_map(|case| case(site)).collect()
}

fn objectives() -> impl Iterator<Item = &'static str> {
    Objective::ALL.iter().map(|objective| objective.word())
}

fn strategies() -> impl Iterator<Item = &'static str> {
    Strategy::ALL.iter().map(|strategy| strategy.word())
}

fn objective(site: &Site) -> Option<Slip> {
    let token = site.token;
    if !site.previous.is("find") || token.is("find") && !token.first_on_line || !site.wants(Rule::measured_objective) {
        return None;
    }
    let all = format!("`find` is followed by {}", one_of(objectives()));
    if !token.is_name() || site.at_boundary() {
        let slip =
            Slip::syntax("this `find` does not say what to find").at(site.previous.range(), "needs an objective");
        return Some(slip.help(all).bridge(site.gap(), " shortest"));
    }
    if Strategy::from_word(token.text).is_some() {
        let slip = Slip::syntax(format!("`{}` is a strategy, not an objective", token.text));
        let meant = format!("shortest using {}", token.text);
        return Some(slip.at(token.range(), "how to search").help(format!("say what to find first: `find {meant}`")));
    }
    let meant = match token.text {
        "path" | "route" | "solution" | "fewest" | "cheapest" | "fastest" | "best" | "optimal" | "steps" => {
            Some("shortest")
        }
        "shortest_path" => Some("shortest"),
        "minimum" | "minimize" | "minimise" | "least" => Some("min"),
        "maximum" | "maximize" | "maximise" | "most" => Some("max"),
        "components" | "islands" | "areas" | "groups" => Some("regions"),
        "reachable" | "states" | "number" => Some("count"),
        "all" | "ways" | "routes" | "solutions" => Some("paths"),
        "first" | "one" => Some("any"),
        "total" => Some("sum"),
        word => nearest(word, objectives()),
    };
    let slip = Slip::new(Code::UnknownWord, format!("there is no objective called {}", quoted(token.text)));
    let slip = slip.at(token.range(), "not something that `find` can find");
    Some(match meant {
        Some(meant) => slip.help(format!("did you mean `{meant}`? {all}")).write(meant),
        None => slip.help(all),
    })
}

fn after_objective(site: &Site) -> Option<Slip> {
    let (token, objective) = (site.token, site.previous);
    Objective::from_word(objective.text).filter(|_| site.near(-2).is("find"))?;
    if site.wants_value() {
        let word = objective.text;
        let slip = Slip::syntax(format!("`find {word}` needs a value to work out at each state"));
        let help = match word {
            "min" => "write it next, as in `find min here.row`; the least cost to a goal is `find shortest`".to_owned(),
            _ => format!("write it next, as in `find {word} distance`"),
        };
        return Some(slip.at(objective.range(), "of what?").help(help).bridge(site.gap(), " 0"));
    }
    if token.first_on_line || !token.starts_value() || Strategy::from_word(token.text).is_some() {
        return None;
    }
    let written = quoted(&format!("{} {}", objective.text, token.text));
    let slip = Slip::new(Code::UnknownWord, format!("there is no objective called {written}"));
    let slip = slip.at(token.range(), format!("`{}` takes nothing but clauses", objective.text));
    Some(match objective.text {
        "shortest" | "longest" | "any" if token.is_any(&["path", "route"]) => {
            let word = objective.text;
            let counting = if word == "shortest" { "; `find shortest paths` counts them" } else { "" };
            let help = format!("write `find {word}` for the cost, or `find {word} as path` for the moves{counting}");
            slip.help(help).fix(objective.end()..token.end(), "")
        }
        "shortest" if nearest(token.text, ["paths"]).is_some() => slip.help("did you mean `paths`?").write("paths"),
        "count" if token.is("paths") => slip.help("write `find paths`").fix(objective.start..token.start, ""),
        "count" if nearest(token.text, CLAUSES.iter().copied()).is_none() => {
            Slip::syntax("`find count` takes no value")
                .at(token.range(), "not a clause")
                .help("to count only some states, write `find count where CONDITION`")
        }
        _ => return None,
    })
}

fn strategy(site: &Site) -> Option<Slip> {
    let token = site.token;
    if site.wants(Rule::find_clause) && Strategy::from_word(token.text).is_some() {
        let slip = Slip::syntax("a strategy needs `using` before it").at(token.range(), "a strategy");
        return Some(slip.help(format!("write `using {}`", token.text)).write(format!("using {}", token.text)));
    }
    if site.near(-2).is("with") && Strategy::from_word(site.previous.text).is_some() {
        let slip =
            Slip::syntax("a strategy comes after `using`, not `with`").at(site.near(-2).range(), "write `using`");
        return Some(slip.help(format!("write `using {}`", site.previous.text)).write("using"));
    }
    if !site.wants(Rule::strategy) {
        return None;
    }
    let all = format!("`using` is followed by {}", one_of(strategies()));
    if site.at_boundary() || token.is_reserved() {
        let slip = Slip::syntax("a strategy is missing after `using`").at(site.previous.range(), "using what?");
        return Some(slip.help(all).bridge(site.gap(), " bfs"));
    }
    // `a*` and `breadth-first` are several tokens.
    let touches = |&at: &usize| site.get(at).start == site.get(at - 1).end() && !site.get(at).is_any(&[")", ";"]);
    let last = (site.index + 1..site.tokens.len()).take_while(touches).last().unwrap_or(site.index);
    let range = site.extent(site.index..last + 1);
    let written = &site.text[range.clone()];
    let letters = written.to_lowercase().replace('*', "star").replace(['-', '_', '"', '\''], "");
    let meant = match letters.as_str() {
        word if word.starts_with("breadth") => Some("bfs"),
        word if word.starts_with("depth") || word.starts_with("backtrack") => Some("dfs"),
        "ucs" | "uniformcost" => Some("dijkstra"),
        "ida" | "iddfs" => Some("idastar"),
        word => Strategy::from_word(word).map(Strategy::word).or_else(|| nearest(word, strategies())),
    };
    let slip = Slip::new(Code::UnknownWord, format!("there is no strategy called {}", quoted(written)));
    let slip = slip.at(range, "not a strategy");
    Some(match meant {
        Some(meant) => slip.help(format!("did you mean `{meant}`?")).write(meant),
        None => slip.help(all),
    })
}

fn clause(site: &Site) -> Option<Slip> {
    let token = site.token;
    if site.wants(Rule::find_clause)
        && site.may_end()
        && token.ends_value()
        && token.kind != Kind::Close
        && !token.first_on_line
        && !site.wants_operator()
    {
        let slip = Slip::new(Code::UnknownWord, format!("`find` has no clause called {}", quoted(token.text)));
        let help = if site.near(-1).is("count") && token.is("here") {
            "`find count` counts states; to count their different cells, write `find each here as len(answer)`".into()
        } else {
            format!("a clause starts with {}", one_of(CLAUSES.iter().copied()))
        };
        return Some(slip.at(token.range(), "not a clause").help(help));
    }
    if site.wants(Rule::find_clause) && token.kind == Kind::OpenQuote && !token.first_on_line && !site.wants_operator()
    {
        let slip =
            Slip::syntax("a text after `find` needs a clause").at(token.range(), "needs `as` or `else` before it");
        return Some(
            slip.help("write `as` before the form of the result, or `else` before what is printed without one"),
        );
    }
    let is_stray = site.may_end() && token.is_any(CLAUSES) && site.keyword() != "find" && !token.is("else");
    is_stray.then(|| {
        let help = match token.text {
            "to" if site.previous.kind == Kind::Number => "a range is `a..=b`, or `a..b` to leave `b` out".to_owned(),
            "with" if site.next.is_any(&["cost", "label"]) => {
                format!("remove it: `{}` needs no `with`", site.next.text)
            }
            word => format!("put it after the objective, as in `find shortest {word} ...`"),
        };
        Slip::syntax(format!("`{}` is a clause of `find`", token.text)).at(token.range(), "not in a `find`").help(help)
    })
}
