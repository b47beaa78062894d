//! Names that people bring from other languages, and what to write here instead.

use crate::builtins::Builtin;

/// Each entry has some foreign words, and what answers them all.
pub type Habits = &'static [(&'static [&'static str], &'static str)];

pub const OTHER_TRUTHS: Habits = &[(&["True", "TRUE"], "true"), (&["False", "FALSE"], "false")];

/// The values of other languages, or of other people's habits, and what stands for each here.
pub const OTHER_VALUES: Habits = &[
    (&["INF", "infinity", "Infinity", "INT_MAX", "MAX_INT"], "inf"),
    (&["case_number", "case_no", "testcase", "tc"], "case"),
    (&["north"], "up"),
    (&["east"], "right"),
    (&["south"], "down"),
    (&["west"], "left"),
    (&["upleft", "up_left", "northwest"], "up + left"),
    (&["upright", "up_right", "northeast"], "up + right"),
    (&["downleft", "down_left", "southwest"], "down + left"),
    (&["downright", "down_right", "southeast"], "down + right"),
    (&["adjacent", "neighbours", "neighbors", "cardinal", "directions"], "orthogonal"),
    (&["horse"], "knight"),
    (&["rook"], "ride orthogonal"),
    (&["bishop"], "ride diagonal"),
    (&["queen"], "ride king"),
];

/// Likewise, in a puzzle with a board.
pub const BOARD_VALUES: Habits = &[
    (&["rows", "height"], "board.rows"),
    (&["cols", "columns", "width"], "board.cols"),
    (&["row", "y"], "here.row"),
    (&["col", "column", "x"], "here.col"),
    (&["pos", "position", "current", "cell"], "here"),
    (&["top_left"], "(0,0)"),
    (&["bottom_right"], "last(cells())"),
    (&["map", "maze"], "board"),
];

pub const OTHER_FUNCTIONS: Habits = &[
    (&["length", "size"], "len"),
    (&["sorted"], "sort"),
    (&["reversed"], "reverse"),
    (&["unique", "dedup"], "distinct"),
    (&["index", "index_of", "indexOf"], "position"),
    (&["prod"], "product"),
    (&["head"], "first"),
    (&["parse", "atoi", "parseInt"], "int"),
    (&["distance", "dist"], "manhattan"),
    (&["toupper"], "upper"),
    (&["tolower"], "lower"),
    (&["isupper"], "is_upper"),
    (&["islower"], "is_lower"),
    (&["isdigit"], "is_digit"),
    (&["float", "double"], "real"),
    (&["flatten"], "tiles"),
    (&["passable", "walkable", "is_free"], "is_open"),
];

/// Functions of other languages that are no functions here.
pub const OTHER_IDIOMS: Habits = &[
    (&["range"], "write a range as `0..n`, or as `1..=n` to take in its end"),
    (&["str", "string", "to_string", "format"], "put the value in a string, as in `\"{x}\"`"),
    (&["set"], "a list stands for a set, so an empty one is `[]`; `distinct(xs)` drops the repeats from a list"),
    (&["pow"], "write a power as `a ** b`"),
    (&["mod"], "write a remainder as `a % b`"),
    (&["ord"], "subtract chars to get an int, as in `c - 'a'`"),
    (&["chr", "char"], "add an int to a char, as in `'a' + n`"),
    (&["append", "push", "concat"], "join lists with `+`, as in `xs + [x]`; a step may be `xs += x`"),
    (&["contains"], "test with `in`, as in `x in xs`"),
    (&["list", "map", "filter"], "make a list with `[E for x in xs if CONDITION]`"),
    (&["enumerate", "zip"], "loop over the indexes, as in `for i in 0..len(xs)`"),
    (&["numbers", "findall", "sscanf"], "`ints(text)` gives every number in a string"),
    (&["in_bounds", "inbounds", "inside", "valid", "is_valid"], "write `c in board`, or `c in g` for another grid"),
    (&["neighbors", "neighbours", "adjacent"], "write `[c + d for d in orthogonal if is_open(c + d)]`"),
    (&["dict", "defaultdict", "Counter"], "make a table with `{KEY: VALUE for x in xs}`"),
    (&["deque", "queue", "heappush", "bfs", "dfs"], "leave the search to `find`: state only the moves and the goal"),
    (&["at", "on", "is"], "leave the word out: a place follows its keyword at once, as in `start (0, 0)`"),
    (&["isalpha"], "write `is_lower(c) or is_upper(c)`"),
    (&["permutations", "combinations"], "write the choices as a comprehension, or as moves that make one choice each"),
    (&["transpose"], "write `[[g[(r, c)] for r in 0..g.rows] for c in 0..g.cols]`"),
    (&["cell"], "write a cell as `(row, col)`"),
    (&["cols"], "write `g.cols` for the number of a grid's columns"),
];

/// The types of other languages, in lower case, and how each is written as a domain.
pub const OTHER_DOMAINS: Habits = &[
    (&["string", "str", "word"], "give the chars and the length, as in `['a'..='z'; 5]` or `[char; ..=20]`"),
    (&["list", "array", "vec"], "give the items' domain and the length, as in `[0..10; 5]`"),
    (&["set"], "give the items' domain, as in `set of 0..10`"),
    (&["int", "integer", "number", "i32", "i64", "long"], "write `int`, or a range such as `0..=100`"),
    (&["bool", "boolean"], "write `bool`"),
];

/// Values that a search written by hand would have, and why a puzzle needs none.
pub const OTHER_NOTIONS: Habits = &[
    (&["None", "none", "null", "NULL", "nil"], "there is no empty value: use one such as `-1`, `inf` or `[]`"),
    (
        &["found", "solved", "reachable", "exists", "possible", "success"],
        "`as` is read only when something is found, and `else` when nothing is: `find shortest as \"YES\" else \"NO\"`",
    ),
    (&["inside", "in_bounds", "on_board"], "the walker never leaves the board; for another cell, write `c in board`"),
    (&["int", "bool"], "a type stands only in a domain or an input field; a list of them is `[int; 5]`"),
    (&["result", "ans", "res", "shortest"], "a `find` prints its result, which its `as` knows as `answer`"),
    (
        &["visited", "seen"],
        "leave it out, as a search never goes round in circles; for a rule about the cells behind the walker, \
         declare `state visited: set of cell = [here]`",
    ),
    (
        &["steps", "depth", "dist"],
        "`find shortest` gives the fewest steps, `within N` bounds them, and `find max distance` gives the most; \
         for a count of your own, declare a `state`",
    ),
];

pub fn look_up(table: Habits, word: &str) -> Option<&'static str> {
    table.iter().find(|(words, _)| words.contains(&word)).map(|&(_, ours)| ours)
}

/// The built-in that a name from another language stands for.
pub fn our_function(name: &str) -> Option<&str> {
    Builtin::named(name).map(Builtin::name).or_else(|| look_up(OTHER_FUNCTIONS, name))
}
