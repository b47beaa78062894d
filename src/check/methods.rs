//! Functions that are called as other languages call a method.

use super::advice::source;
use super::habits::{Habits, OTHER_IDIOMS, look_up, our_function};
use crate::diagnostic::{Code, Diagnostic, Span};

/// The methods of other languages, and what to write for each. `$` stands for the value before the dot.
const METHODS: Habits = &[
    (&["contains", "includes", "has"], "write `x in $`"),
    (&["add", "insert", "push", "append", "push_back", "extend"], "a list or a set grows by `$ += x`"),
    (&["remove", "discard", "erase"], "a set shrinks by `$ -= x`"),
    (&["pop", "pop_back"], "read the item with `last($)`, and then drop it with `$ = $[..len($) - 1]`"),
    (&["popleft", "pop_front"], "read the item with `first($)`, and then drop it with `$ = $[1..]`"),
    (&["top", "back"], "write `last($)`"),
    (&["front"], "write `first($)`"),
    (&["empty", "is_empty"], "write `len($) == 0`"),
    (&["clear"], "write `$ = []`"),
    (&["copy", "clone"], "write just `$`: changing one variable never changes another"),
    (
        &["find", "index"],
        "`first(cells($, 'S'))` is where a tile is in a grid, and `position($, x)` where an item is in a list",
    ),
    (&["count"], "write `count(x == VALUE for x in $)`"),
    (&["join"], "the list comes first, and then what goes between its items: `join(xs, \", \")`"),
    (&["sort", "reverse"], "a function gives a new list: write `sort($)` or `reverse($)`, and assign that if need be"),
    (&["format"], "put each value in the string itself, as in `\"{a} and {b}\"`"),
    (&["row", "col", "layer", "rows", "cols", "layers"], "leave out the parentheses"),
];

/// The mistake of `receiver.name(...)`, which has one code as a value and another as a step.
pub fn method(code: Code, receiver: &Span, name: &Span, has_arguments: bool) -> Diagnostic {
    let (text, word, more) = (source(receiver), name.text(), if has_arguments { ", ..." } else { "" });
    let help = match (look_up(METHODS, word), look_up(OTHER_IDIOMS, word)) {
        _ if matches!(text, "math" | "Math" | "np" | "std") => format!("a built-in has no prefix: leave out `{text}.`"),
        (Some(help), _) => help.replace('$', text),
        (_, Some(idiom)) => idiom.into(),
        _ => format!("a function comes before its arguments: `{}({text}{more})`", our_function(word).unwrap_or(word)),
    };
    let dotted = Span::new(&name.source, receiver.range.end..name.range.end);
    Diagnostic::new(code, "values have no methods").at(&dotted, "called as a method").with_help(help)
}
