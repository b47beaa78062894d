//! A line on each word that the language itself gives a meaning.

/// A word, how it is written in use, and what it means.
pub type Entry = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
pub const KEYWORDS: &[Entry] = &[
    ("puzzle", "puzzle \"Title\"", "Gives the puzzle a title."),
    ("use", "use \"file.puzzle\"", "Takes in the statements of another file, but for its title, output and examples."),
    ("param", "param name = VALUE", "A constant that `--set` and `with` can change."),
    ("input", "input [repeat [until E] | counted] { name: TYPE, ... }", "Says how the input is read."),
    ("let", "let name = E\nlet name(a, b) = E", "Names a value or a function."),
    ("grid", "grid E [wrap]", "Sets the board. In `input` and `state` it is a type."),
    ("state", "state name: DOMAIN = E", "A variable that moves can change, with its first value."),
    ("start", "start PLACE", "Where the walker starts: a tile, a cell, a list of cells or a condition."),
    ("goal", "goal PLACE", "The states at which a path ends."),
    ("blocked", "blocked PLACE", "The states that are never entered."),
    ("moves", "moves [ride | slide | to] E, ... [for ...] [if E] [cost E] [label E] [{ ... }]", "The walker's steps, or the next values of the only variable."),
    ("move", "move name [for ...] [if E] [cost E] [label E] { ... }", "A move whose block changes the state."),
    ("estimate", "estimate E", "A cost that no path from this state to the goal goes below."),
    ("find", "find OBJECTIVE [CLAUSES]", "Searches, and prints the result. In parentheses it is a value."),
    ("print", "print E", "Prints a value on a line."),
    ("example", "example [with name = E] [\"input\"] => \"output\"", "A case for `puzzle test`."),
    ("if", "if C then A else B", "Chooses between two values. It also guards a move, a step or the items of a `for`."),
    ("then", "if C then A else B", "The value when the condition holds."),
    ("else", "else E", "The value when the condition fails or, in a `find`, when nothing is found."),
    ("for", "for a in LIST, b in LIST", "Goes through lists; the last name changes fastest."),
    ("in", "x in xs", "Whether a list, set or table holds a value, or a grid a cell."),
    ("and", "a and b", "Whether both hold."),
    ("or", "a or b", "Whether either holds."),
    ("not", "not a", "Whether a condition fails."),
    ("true", "true", "The condition that always holds."),
    ("false", "false", "The condition that never holds."),
    ("require", "require E", "Cancels the move unless the condition holds."),
    ("swap", "swap a, b", "Exchanges two variables, or parts of them."),
    ("cost", "cost E", "What the move costs, worked out before it is made. Without it, 1."),
    ("label", "label E", "How a path shows the move."),
    ("each", "state name: DOMAIN = each LIST", "Starts from every value of the list."),
    ("from", "from PLACE", "The start of this search alone."),
    ("to", "to PLACE", "The goal of this search alone. After `moves`, the cells on which the walker lands."),
    ("with", "with name = E, ...", "Changes a param or a first value, for this search or example alone."),
    ("where", "where E", "Keeps only the reached states at which the condition holds."),
    ("within", "within E", "Enters no state at a greater total cost than this."),
    ("modulo", "modulo E", "Counts paths modulo a number."),
    ("using", "using STRATEGY", "Picks the strategy of the search."),
    ("as", "as E", "The result, in place of `answer`."),
    ("ride", "moves ride STEPS", "Repeats a step and may stop anywhere, like a rook."),
    ("slide", "moves slide STEPS", "Repeats a step until something is in the way, as on ice."),
    ("wrap", "grid E wrap", "Steps that leave by one edge come in by the other."),
];

/// The names that the language defines only in some places.
#[rustfmt::skip]
pub const INNER_NAMES: &[Entry] = &[
    ("next", "next", "In `moves`: the cell or value that the move leads to."),
    ("dir", "dir", "In `moves`: the offset of one step."),
    ("passed", "passed", "In `ride` and `slide`: the cells that the move enters, in order."),
    ("answer", "answer", "In `as`: what the search found."),
    ("path", "path", "In `as`: the labels of the moves that were made."),
    ("trail", "trail(E)", "In `as`: a value at each state of the path, from the start."),
    ("routes", "routes", "In `as`: each of the paths that were counted."),
    ("distance", "distance", "In an objective or `where`: the least cost of reaching the state."),
    ("on_shortest", "on_shortest", "In an objective or `where`: whether a shortest path to a goal passes the state."),
    ("groups", "groups", "After `regions`: the cells of each region."),
    ("sizes", "sizes", "After `regions`: how many cells each region has."),
    ("region", "region", "After `regions`: a grid of the number of each cell's region, or -1."),
];

#[rustfmt::skip]
pub const MEMBERS: &[Entry] = &[
    ("row", "c.row", "The row of a cell, from 0 at the top."),
    ("col", "c.col", "The column of a cell, from 0 at the left."),
    ("layer", "c.layer", "The layer of a 3-D cell, from 0."),
    ("rows", "g.rows", "How many rows a grid has."),
    ("cols", "g.cols", "How many columns a grid has."),
    ("layers", "g.layers", "How many layers a 3-D grid has."),
];

#[rustfmt::skip]
pub const INPUT_WORDS: &[Entry] = &[
    ("repeat", "input repeat { ... }", "Reads cases until the input ends."),
    ("until", "input repeat until E { ... }", "Stops at the first case for which the condition holds."),
    ("counted", "input counted { ... }", "Reads how many cases there are, and then the cases."),
    ("int", "n: int", "Reads a whole number."),
    ("cell", "c: cell [xy] [from 1]", "Reads a row and a column."),
    ("xy", "c: cell xy", "The column comes before the row."),
    ("char", "c: char", "Reads one character that is not blank."),
    ("word", "w: word", "Reads up to the next blank."),
    ("line", "text: line", "Reads the rest of the line or, if that is blank, the next line."),
    ("of", "g: grid of int", "The grid holds numbers, not tiles."),
    ("ragged", "g: grid ragged", "Blanks are tiles, and short rows are filled with them."),
];

#[rustfmt::skip]
pub const DOMAIN_WORDS: &[Entry] = &[
    ("int", "state n: int", "Any whole number."),
    ("bool", "state b: bool", "`true` or `false`."),
    ("cell", "state c: cell", "A cell of the board or, with no board, any cell."),
    ("set", "set of DOMAIN", "Any set of those values; `+=` and `-=` change it."),
    ("of", "set of DOMAIN\ngrid of DOMAIN", "What the set or grid holds."),
];

#[cfg(test)]
mod tests {
    #[test]
    fn each_reserved_word_has_an_entry() {
        assert_eq!(super::KEYWORDS.iter().map(|entry| entry.0).collect::<Vec<_>>(), crate::syntax::RESERVED);
    }
}
