//! Which of the less common forms of the language a puzzle uses. Most are read from its parse tree, and those that
//! depend on types from the checked program.

use std::collections::BTreeSet;

use super::generate::{NEXT_FILE, Trial};
use super::tally::{Feature, Group};
use crate::builtins::Builtin;
use crate::format::Format;
use crate::program::{Domain, Expr, ExprKind, Find, Head, Output, Program, Step, StepKind};
use crate::syntax::grammar::{self, Pair, Rule};
use crate::syntax::standard;
use crate::value::Type;
use crate::vocabulary::{Objective, Operator, Strategy};

/// A form that shows in the parse tree: its name, a chain of rules of which each is a part of the one before, and what
/// the text of the last must contain.
type Written = (&'static str, &'static [Rule], &'static str);

#[rustfmt::skip]
const WRITTEN: &[(Group, &[Written])] = { use Rule::*; &[
    (Group::Hooks, &[
        ("`on step`",                   &[hook, kw_on], ""),
        ("`after move`",                &[hook, kw_after], ""),
        ("`settle`",                    &[hook, kw_settle], ""),
        ("a hook's `for`",              &[hook, move_clause, loops], ""),
        ("a hook's `if`",               &[hook, move_clause, kw_if], ""),
        ("a hook's `cost`",             &[hook, move_clause, kw_cost], ""),
        ("`step`",                      &[one_step], ""),
        ("`step to`",                   &[one_step, kw_to], ""),
        ("`slide`",                     &[slide], ""),
        ("`slide ... while`",           &[slide, kw_while], ""),
        ("`var`",                       &[variable], ""),
        ("`while`",                     &[while_loop], ""),
        ("`*=`",                        &[update], "*"),
        ("`/=`",                        &[update], "/"),
        ("`%=`",                        &[update], "%"),
        ("a call of an action",         &[call], ""),
    ]),
    (Group::Rules, &[
        ("`rule`",                      &[named_rule], ""),
        ("a parameter's default",       &[rule_parameter, equals], ""),
        ("a named argument",            &[rule_argument, equals], ""),
        ("`allows` as an argument",     &[rule_argument], ".allows"),
        ("`use ... as`",                &[use_rule, kw_as], ""),
        ("`state` in a rule",           &[named_rule, body, statement, state], ""),
        ("`blocked` in a rule",         &[named_rule, body, statement, blocked], ""),
        ("`moves` in a rule",           &[named_rule, body, statement, moves], ""),
        ("`move` in a rule",            &[named_rule, body, statement, named_move], ""),
        ("`action` in a rule",          &[named_rule, body, statement, action], ""),
        ("`use` in a rule",             &[named_rule, body, statement, use_rule], ""),
        ("a rule from a used file",     &[use_file], "rule "),
        ("a rule's action from outside", &[call, qualified, dot], ""),
        ("a rule's variable in `with`", &[binding, dot], ""),
    ]),
    (Group::InnerPuzzles, &[
        ("`puzzle NAME`",               &[inner_puzzle], ""),
        ("its own `grid`",              &[inner_puzzle, body, statement, board], ""),
        ("its own `state`",             &[inner_puzzle, body, statement, state], ""),
        ("its own hook",                &[inner_puzzle, body, statement, hook], ""),
        ("its own `find`",              &[inner_puzzle, body, statement, find], ""),
        ("its own `print`",             &[inner_puzzle, body, statement, print], ""),
    ]),
    (Group::Values, &[
        ("a record",                    &[table, more_field], ""),
        ("a record as a domain",        &[record_domain], ""),
        ("an assignment to a field",    &[target, member], ""),
        ("an open slice",               &[index, range], ""),
        ("a real literal",              &[number], "."),
        ("decimals in a string",        &[padding], "."),
        ("a function with steps",       &[definition, block], ""),
        ("`return` in a branch",        &[arm, block, step, result], ""),
        ("`by`",                        &[generator, kw_by], ""),
    ]),
    (Group::Searches, &[
        ("`ways`",                      &[kw_ways], ""),
        ("`same by`",                   &[same_by], ""),
        ("`prefer more`",               &[kw_more], ""),
        ("`prefer less`",               &[kw_less], ""),
    ]),
    (Group::Input, &[
        ("`skip`",                      &[skip], ""),
        ("a header",                    &[header], ""),
        ("a record",                    &[record], ""),
        ("a list in a list",            &[list_format, format, list_format], ""),
        ("`until blank`",               &[kw_blank], ""),
        ("`real`",                      &[format, expression], "real"),
        ("`of \"TILES\"`",              &[grid_format, string], ""),
        ("a grid's `else`",             &[grid_format, kw_else], ""),
    ]),
    (Group::Pictures, &[
        ("`draw`",                      &[draw], ""),
        ("`draw ... at`",               &[draw, kw_at], ""),
        ("`draw ... for`",              &[draw, loops], ""),
        ("`draw ... if`",               &[draw, kw_if], ""),
    ]),
] };

/// A form that shows in the checked program or in the input: its name, and the test for it.
type Checked = (&'static str, fn(&mut Specimen) -> bool);

#[rustfmt::skip]
const CHECKED: &[(Group, &[Checked])] = { use Objective::*; &[
    (Group::Hooks, &[
        ("a hook without a walker",     |it| !it.program.has_walker && !it.program.hooks.is_empty()),
        ("`on step` in a ride",         |it| it.program.rules.iter().any(|rule| enters_cells(&rule.head))),
    ]),
    (Group::InnerPuzzles, &[
        ("a search as a move's cost",   |it| !it.program.inner.is_empty() && it.program.rules.iter().any(|rule| is_remembered(&rule.cost))),
    ]),
    (Group::Values, &[
        ("a list of varying length",    |it| it.has_domain(|domain| matches!(domain, Domain::Varying(..)))),
        ("`char` as a domain",          |it| it.has_domain(|domain| matches!(domain, Domain::Char))),
        ("`+=` on a list",              |it| it.steps.iter().any(|step| appends(step))),
        ("`|` on sets",                 |it| it.has(|kind| matches!(kind, ExprKind::SetAlgebra(Operator::BitOr, ..)))),
        ("`&` on sets",                 |it| it.has(|kind| matches!(kind, ExprKind::SetAlgebra(Operator::BitAnd, ..)))),
        ("`-` on sets",                 |it| it.has(|kind| matches!(kind, ExprKind::SetAlgebra(Operator::Subtract, ..)))),
        ("recursion",                   |it| it.program.functions.iter().enumerate().any(|(id, its)| calls(&its.body, id))),
        ("an `if` between two lists",   |it| it.has(|kind| kind.loops().iter().any(|each| is_guard(&each.list)))),
        ("a sum of reals",              |it| it.has(|kind| matches!(kind, ExprKind::Builtin(Builtin::RealSum, _)))),
        ("a product of reals",          |it| it.has(|kind| matches!(kind, ExprKind::Builtin(Builtin::RealProduct, _)))),
    ]),
    (Group::Searches, &[
        ("`remaining`",                 |it| it.finds(|find| find.findings.remaining.is_some())),
        ("`using bellman`",             |it| it.finds(|find| find.using == Some(Strategy::Bellman))),
        ("`regions` with no board",     |it| it.program.board.is_none() && it.finds(|find| find.objective == Regions)),
        ("`bound` on `shortest`",       |it| it.finds(|find| find.objective == Shortest && find.bound.is_some())),
        ("`bound` on `longest`",        |it| it.finds(|find| find.objective == Longest && find.bound.is_some())),
        ("`bound` on `max`",            |it| it.finds(|find| find.objective == Max && find.bound.is_some())),
        ("`bound` on `min`",            |it| it.finds(|find| find.objective == Min && find.bound.is_some())),
        ("a real `cost`",               |it| it.program.rules.iter().any(|rule| is_real(&rule.cost))),
        ("a real `within`",             |it| it.finds(|find| is_real(&find.within))),
        ("a real `estimate`",           |it| is_real(&it.program.estimate)),
    ]),
    (Group::Input, &[
        ("several files",               |it| it.input.contains(NEXT_FILE)),
        ("quoted items",                |it| it.input.contains('"')),
        ("a grid as JSON",              |it| it.reads_grid() && it.input.contains('[')),
        ("a grid as CSV",               |it| it.reads_grid() && it.input.contains(',') && !it.input.contains('[')),
        ("a grid with semicolons",      |it| it.reads_grid() && it.input.contains(';')),
    ]),
] };

/// The built-ins of the prelude that take arguments.
const PRELUDE_FUNCTIONS: [&str; 5] = ["leaper", "turn_left", "turn_right", "is_open", "lcm"];

/// All the forms that are looked for.
pub fn all() -> BTreeSet<Feature> {
    let written = WRITTEN.iter().flat_map(|(group, forms)| forms.iter().map(|form| group.feature(form.0)));
    let checked = CHECKED.iter().flat_map(|(group, forms)| forms.iter().map(|form| group.feature(form.0)));
    let builtins = builtin_names().map(|name| Group::Builtins.feature(name));
    let rules = standard::rules().iter().map(|rule| Group::StandardRules.feature(rule.name));
    written.chain(checked).chain(builtins).chain(rules).collect()
}

pub fn of(trial: &Trial, program: &Program) -> BTreeSet<Feature> {
    let (mut found, text) = (BTreeSet::new(), format!("{{{}}}", trial.puzzle));
    let Ok(pairs) = grammar::parse(Rule::body, &text) else { unreachable!("the puzzle has been loaded") };
    for pair in pairs.flatten() {
        for (group, forms) in WRITTEN {
            let forms = forms.iter().filter(|(_, chain, text)| begins_chain(&pair, chain, text));
            found.extend(forms.map(|form| group.feature(form.0)));
        }
        let name = || grammar::part(&pair, Rule::name).as_str();
        match pair.as_rule() {
            Rule::reference if grammar::has(&pair, Rule::arguments) && builtin_names().any(|its| its == name()) => {
                found.insert(Group::Builtins.feature(name()));
            }
            Rule::use_rule if standard::rules().iter().any(|rule| rule.name == name()) => {
                found.insert(Group::StandardRules.feature(name()));
            }
            _ => {}
        }
    }
    let mut specimen = Specimen::new(program, &trial.input);
    for (group, forms) in CHECKED {
        found.extend(forms.iter().filter(|(_, test)| test(&mut specimen)).map(|form| group.feature(form.0)));
    }
    found
}

fn builtin_names() -> impl Iterator<Item = &'static str> {
    Builtin::ALL.iter().map(|builtin| builtin.name()).chain(PRELUDE_FUNCTIONS)
}

fn begins_chain(pair: &Pair, chain: &[Rule], text: &str) -> bool {
    pair.as_rule() == chain[0]
        && match &chain[1..] {
            [] => pair.as_str().contains(text),
            rest => pair.clone().into_inner().any(|part| begins_chain(&part, rest, text)),
        }
}

/// A puzzle and its input, as the tests of `CHECKED` see them.
struct Specimen<'a> {
    program: &'a Program,
    input: &'a str,
    /// Those of the moves, at any depth.
    steps: Vec<&'a Step>,
    /// The values of definitions, outputs, objectives and assignments.
    values: Vec<Expr>,
}

impl<'a> Specimen<'a> {
    fn new(program: &'a Program, input: &'a str) -> Self {
        let mut steps: Vec<_> = program.rules.iter().flat_map(|rule| rule.block.iter().chain(&rule.after)).collect();
        let mut visited = 0;
        while let Some(&step) = steps.get(visited) {
            steps.extend(step.blocks().flatten());
            visited += 1;
        }
        let assigned = steps.iter().filter_map(|step| match &step.kind {
            StepKind::Assign { value, .. } => Some(value),
            _ => None,
        });
        let printed = program.outputs.iter().filter_map(|output| match output {
            Output::Print(value) => Some(value),
            Output::Find(_) => None,
        });
        let values = (program.constants.iter().map(|constant| &constant.value))
            .chain(program.functions.iter().map(|function| &function.body))
            .chain(program.finds.iter().filter_map(|find| find.measure.as_ref()))
            .chain(printed)
            .chain(assigned);
        Self { program, input, values: values.cloned().collect(), steps }
    }

    /// Whether any part of any of the values passes a test.
    fn has(&mut self, test: fn(&ExprKind) -> bool) -> bool {
        self.values.iter_mut().any(|value| has_part(value, &test))
    }

    fn has_domain(&self, test: fn(&Domain) -> bool) -> bool {
        self.program.variables.iter().any(|variable| has_domain(&variable.domain, test))
    }

    fn finds(&self, test: fn(&Find) -> bool) -> bool {
        self.program.finds.iter().any(test)
    }

    fn reads_grid(&self) -> bool {
        let mut fields = self.program.input.iter().flat_map(|input| &input.fields);
        fields.any(|field| matches!(field.format(), Some(Format::Grid(_))))
    }
}

fn enters_cells(head: &Head) -> bool {
    matches!(head, Head::Targets(targets) if !targets.entering.is_empty())
}

fn has_part(expr: &mut Expr, test: &dyn Fn(&ExprKind) -> bool) -> bool {
    test(&expr.kind) || expr.kind.parts_mut().into_iter().any(|part| has_part(part, test))
}

fn has_domain(domain: &Domain, test: fn(&Domain) -> bool) -> bool {
    test(domain)
        || match domain {
            Domain::Varying(item, _) => has_domain(item, test),
            Domain::Record(fields) => fields.iter().any(|(_, field)| has_domain(field, test)),
            _ => false,
        }
}

fn calls(body: &Expr, function: usize) -> bool {
    has_part(&mut body.clone(), &|kind| matches!(kind, ExprKind::RememberedCall(id, _) if id.0 == function))
}

fn is_remembered(expr: &Option<Expr>) -> bool {
    expr.as_ref().is_some_and(|expr| matches!(expr.kind, ExprKind::RememberedCall(..)))
}

fn appends(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Assign { target, operator: Some(_), .. } if matches!(target.ty, Type::List(_)))
}

/// The checker writes an `if` that other lists follow as a loop over `0..int(CONDITION)`.
fn is_guard(list: &Expr) -> bool {
    matches!(&list.kind, ExprKind::Range { to, .. } if matches!(to.kind, ExprKind::Builtin(Builtin::Int, _)))
}

fn is_real(expr: &Option<Expr>) -> bool {
    expr.as_ref().is_some_and(|expr| expr.ty == Type::Real)
}
