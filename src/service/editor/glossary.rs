//! A line on each word that the language itself gives a meaning.

/// A word, how it is written in use, and what it means.
pub type Word = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
pub const KEYWORDS: &[Word] = &[
    ("puzzle", "puzzle \"Title\"\npuzzle name { ... }", "Gives the puzzle a title, or defines an inner puzzle with its own state and moves."),
    ("use", "use rule(ARGS) [as name]\nuse \"file.puzzle\"", "Applies a rule, or takes in the statements of another file, but for its title, output and examples."),
    ("param", "param name = VALUE", "A constant that `--set` and `with` can change."),
    ("input", "input [skip \"TEXT\"] [{ ... } then] [repeat [until E] | counted] { name: TYPE, ... }", "Says how the input is read."),
    ("let", "let name = E\nlet name(a, b) = E\nlet name(a, b) { ... return E }", "Names a value or a function."),
    ("grid", "grid E [wrap]", "Sets the board. In `input` and `state` it is a type."),
    ("state", "state name: DOMAIN = E", "A variable that moves can change, with its first value."),
    ("start", "start PLACE", "Where the walker starts: a tile, a cell, a list of cells or a condition."),
    ("goal", "goal PLACE", "The states at which a path ends."),
    ("blocked", "blocked PLACE", "The states that are never entered."),
    ("moves", "moves [ride | slide | to] E, ... [for ...] [if E] [cost E] [ways E] [label E] [{ ... }]", "The walker's steps, or the next values of the only variable."),
    ("move", "move name [for ...] [if E] [cost E] [ways E] [label E] { ... }", "A move whose block changes the state."),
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
    ("cost", "cost E", "What the move costs, evaluated before it is made. Without it, 1."),
    ("label", "label E", "How a path shows the move."),
    ("each", "state name: DOMAIN = each LIST", "Starts from every value of the list."),
    ("from", "from PLACE", "The start of this search alone."),
    ("to", "to PLACE", "The goal of this search alone. After `moves`, the cells on which the walker lands."),
    ("with", "with name = E, ...", "Changes a param or a first value, for this search or example alone."),
    ("where", "where E", "Keeps only the reached states at which the condition holds."),
    ("within", "within E", "Enters no state at a greater total cost than this."),
    ("modulo", "modulo E", "Counts paths modulo a number."),
    ("using", "using STRATEGY", "Picks the strategy of the search."),
    ("as", "as E", "The result, in place of `answer`. After `use`, the name that the rule goes by."),
    ("ride", "moves ride STEPS", "Repeats a step and may stop anywhere, like a rook."),
    ("slide", "moves slide STEPS\nslide OFFSET [while E]", "Repeats a step until something is in the way, as on ice."),
    ("wrap", "grid E wrap", "Steps that leave by one edge come in by the other."),
];

/// The words that are special only in their place, and are names anywhere else.
#[rustfmt::skip]
pub const CONTEXTUAL_WORDS: &[Word] = &[
    ("rule", "rule name(a, b = DEFAULT) { STATEMENTS }", "Statements that do nothing until a `use` applies them."),
    ("action", "action name(a, b) { ... }", "Steps that any block can run by name."),
    ("on", "on step [for ...] [if E] [cost E] { ... }", "Runs when the walker is about to enter `next`. A failed `require` refuses the step."),
    ("after", "after move [for ...] [if E] { ... }", "Runs once for each move, when it has landed and settled."),
    ("settle", "settle [for ...] [if E] { ... }", "Runs after each move and on each start, until it changes nothing."),
    ("step", "step OFFSET\nstep to CELL", "Moves the walker through terrain and `on step`. If that is refused, the move is cancelled."),
    ("var", "var name = E", "A local that can be assigned."),
    ("while", "while E { ... }", "Repeats the block for as long as the condition holds."),
    ("return", "return E", "Gives the value of a function that has steps."),
    ("ways", "ways E", "How many times the move counts in `paths` and `shortest paths`."),
    ("bound", "find OBJECTIVE bound E", "The best that can still be reached from a state, so that the search may leave states out."),
    ("same", "same by E", "States with one value of E count as one."),
    ("by", "[E for x in LIST by KEY]", "Orders the items by a key. After `same`, what makes two states one."),
    ("prefer", "prefer more a, b less c", "Drops a state if one met at no greater cost is at least as good in these variables."),
    ("more", "prefer more a, b", "The variables of which more is never worse."),
    ("less", "prefer less a, b", "The variables of which less is never worse."),
    ("draw", "draw TILE at PLACE [for ...] [if E]\ndraw E", "Adds a tile to the picture of each state, or gives the whole picture."),
    ("at", "draw TILE at PLACE", "Where the tile is drawn."),
];

/// The names that the language defines only in some places.
#[rustfmt::skip]
pub const INNER_NAMES: &[Word] = &[
    ("next", "next", "In `moves` and `on step`: the cell or value that the move leads to."),
    ("dir", "dir", "In `moves` and hooks: the offset of one step."),
    ("passed", "passed", "In `ride` and `slide`: the cells that the move enters, in order."),
    ("answer", "answer", "In `as`: what the search found."),
    ("path", "path", "In `as`: the labels of the moves that were made."),
    ("trail", "trail(E)", "In `as`: a value at each state of the path, from the start."),
    ("routes", "routes", "In `as`: each of the paths that were counted."),
    ("distance", "distance", "In an objective or `where`: the least cost of reaching the state."),
    ("remaining", "remaining", "In an objective or `where`: the least cost from the state to a goal, or `inf`."),
    ("on_shortest", "on_shortest", "In an objective or `where`: whether a shortest path to a goal passes the state."),
    ("groups", "groups", "After `regions`: the cells of each region."),
    ("sizes", "sizes", "After `regions`: how many cells each region has."),
    ("region", "region", "After `regions`: a grid of the number of each cell's region, or -1."),
];

#[rustfmt::skip]
pub const MEMBERS: &[Word] = &[
    ("row", "c.row", "The row of a cell, from 0 at the top."),
    ("col", "c.col", "The column of a cell, from 0 at the left."),
    ("layer", "c.layer", "The layer of a 3-D cell, from 0."),
    ("rows", "g.rows", "How many rows a grid has."),
    ("cols", "g.cols", "How many columns a grid has."),
    ("layers", "g.layers", "How many layers a 3-D grid has."),
];

#[rustfmt::skip]
pub const INPUT_WORDS: &[Word] = &[
    ("repeat", "input repeat { ... }", "Reads cases until the input ends."),
    ("until", "input repeat until E { ... }", "Stops at the first case for which the condition holds."),
    ("counted", "input counted { ... }", "Reads how many cases there are, and then the cases."),
    ("skip", "input skip \"c\" { ... }", "Passes over the lines that begin with one of these texts."),
    ("blank", "xs: [TYPE until blank]", "Reads items up to the next empty line."),
    ("real", "x: real", "Reads a number that may have a fraction and an exponent."),
    ("int", "n: int", "Reads a whole number."),
    ("cell", "c: cell [xy] [from 1]", "Reads a row and a column."),
    ("xy", "c: cell xy", "The column comes before the row."),
    ("char", "c: char", "Reads one character that is not blank."),
    ("word", "w: word", "Reads up to the next blank."),
    ("line", "text: line", "Reads the rest of the line or, if that is blank, the next line."),
    ("of", "g: grid of int\ng: grid of \"TILES\"", "The grid holds numbers, or only these tiles."),
    ("ragged", "g: grid ragged", "Blanks are tiles, and short rows are filled with them."),
];

#[rustfmt::skip]
pub const DOMAIN_WORDS: &[Word] = &[
    ("int", "state n: int", "Any whole number."),
    ("bool", "state b: bool", "`true` or `false`."),
    ("cell", "state c: cell", "A cell of the board or, with no board, any cell."),
    ("char", "state c: char", "Any character."),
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
