//! The forms of expression, by type. `Writer::hole` says what each `$word` stands for.

/// For any type `$T`.
pub(super) const ANY: &[&str] = &[
    "(if $bool then $T else $T)",
    "(if $bool then $T else if $bool then $T else $T)",
    "min($T, $T)",
    "max($T, $T)",
    "[$T, $T, $T][$index3]",
    "[[$T, $T], [$T, $T]][$index2][$index2]",
    "min($full)",
    "max($full)",
    "first($full)",
    "first($Ts + [$T])",
    "last($full)",
    "max($T for $sure_loops)",
    "min($T for $sure_loops)",
    "first($T for $sure_loops)",
    "(if len($Ts) > 1 then $same[1] else $T)",
];

pub(super) const INT: &[&str] = &[
    "($int + $int)",
    "($int + $number)",
    "($int - $int)",
    "($number - $int)",
    "($int * $int)",
    "($int * $number)",
    "($int / $nonzero)",
    "($int % $nonzero)",
    "($int / $divisor)",
    "($int % $divisor)",
    "(if $int == 0 then 0 else $number / $same)",
    "($int ** $index3)",
    "($divisor ** $small)",
    "(2 ** $shift)",
    "int([($digit), '7'])",
    "len(first(chunks([$int, 1, 2], 2)))",
    "($int & $int)",
    "($int | $int)",
    "($int ^ $int)",
    "($int << $small)",
    "(1 << $shift)",
    "($int >> $shift)",
    "($int >> $small & 1)",
    "(-$int)",
    "abs($int)",
    "sign($int)",
    "gcd($int, $int)",
    "popcount($int)",
    "int($bool)",
    "digit($digit)",
    "($char - $char)",
    "$cell.row",
    "$cell.col",
    "$cell.layer",
    "manhattan($cell, $cell)",
    "len($Us)",
    "position($Us, $U)",
    "sum($ints)",
    "count($bools)",
    "len(cells($grid, $small))",
    "get($grid, $cell, $int)",
    "sum(last(rows($grid)))",
    "get(if $bool then $grid else $grid, $cell, 0)",
    "get([$still_grid, $same][$variable % 2], $cell, 0)",
    "(len($int_set) + sum(if $bool then $same else $same))",
    "max((i % 7, $small - i) for i in 0..300).col",
    "len({(i, i % 2): i for i in 0..wide}[($small, $index2)])",
    "position([[i, 1 - i] for i in 0..n], [$small, $int])",
    "position([i * i * 99 for i in 0..wide], $small * 99)",
    "product($index3 for $loops)",
    "sum($int for $loops)",
    "count($bool for $loops)",
    "(wide - $small)",
    "count((i + $int) % 7 == $small for i in 0..wide)",
    "sum(i * $small % 3 for i in 0..400 if i % 97 == 1)",
    "count(i - $int in $int_set and i not in $int_set for i in -1..wide)",
    "board.rows",
    "board.cols",
    "len(ray($spot, $dir, $tiles))",
    "count(board[c] == $tile for d in $dirs, c in ray($spot, d, $tiles))",
    "count(get(board, $cell + d, $tile) == $tile for d in $dirs)",
];

/// Ints that fail at the very end of a range, and only there.
pub(super) const TRAPS: &[&str] = &[
    "(6 / $small)",
    "(7 % ($small - 3))",
    "(if $variable $compare 2 then [4, 1][$same] else [5, 2][$same - 2])",
    "[4, 1, 2][$small]",
    "[4, 1, 2, 0][$small - 1]",
    "(9223372036854775805 + $small & 3)",
    "(-9223372036854775806 - $small & 3)",
    "(3074457345618258603 * $small % 5)",
    "((-9223372036854775807 - $index2) / -1 % 5)",
    "(abs(-9223372036854775807 - $index2) % 5)",
    "(1 << 60 + $small >> 60)",
    "(2 ** ($small - 1))",
    "(8 >> $small - 1)",
    "digit('7' + $small)",
    "min(i for i in 0..$small)",
];

/// Ints with a part that would fail, but is never reached.
pub(super) const UNREACHED: &[&str] = &[
    "(if $small > 3 then 1 / 0 else $int)",
    "(if n <= 5 then $int else [1][n])",
    "(if $int != $same then 2 ** 64 else $int)",
    "sum(inf * inf for i in 5..n)",
    "int(any(6 / (2 - i) > $small for i in 0..3 if k < 9 or i / 0 == 0) or min(0..0) == 0)",
    "first(6 / (1 - i) for i in 0..2)",
];

pub(super) const BOOL: &[&str] = &[
    "($int $compare $int)",
    "($int $compare $number)",
    "($int % 3 $compare 1)",
    "($U $compare $U)",
    "($int $compare $int $compare $int)",
    "($Us $compare $Us)",
    "($U in $Us)",
    "($U not in $Us)",
    "($U in $set)",
    "($int_set $compare $int_set)",
    "($bool and $bool)",
    "($variable == $index2 and $variable == $small or $bool)",
    "($variable == 0 and $same == 1 or $bool)",
    "($bool or $bool)",
    "(not $bool)",
    "($int != 0 and $number % $same == 0)",
    "any($bool for $loops)",
    "all($bool for $loops)",
    "any($bools)",
    "($cell in [$far, $dir, $far, $dir, $dir])",
    "all($bools)",
    "($grid $compare $grid)",
    "(($int >> $shift) & 1 == 1)",
    "($int & 1 << $shift != 0)",
    "is_prime($int)",
    "is_upper($char)",
    "is_lower($char)",
    "is_digit($char)",
    "($int in $table)",
    "($cell in board)",
    "($cell in board and board[$same] != $tile)",
    "(board[$spot] in $tile_list)",
    "on_edge($cell)",
];

pub(super) const CHAR: &[&str] =
    &["($char + $small)", "($char - $index2)", "('a' + $index3)", "upper($char)", "lower($char)", "letter($unit)"];

pub(super) const CELL: &[&str] = &[
    "$parts",
    "($cell + $dir)",
    "($cell + $cell)",
    "($cell - $cell)",
    "(-$cell)",
    "($cell * $int)",
    "($small * $dir)",
    "max(c for c in cells() if c <= $spot or c.col == 0)",
    "cells()[$int % (board.rows * board.cols)]",
    "turn_left($cell)",
    "turn_right($cell)",
    "$spot",
];

/// For a list of any type `$T`, with a length that the text settles.
pub(super) const LIST: &[&str] = &[
    "[$T, $T]",
    "[$T, $T, $T]",
    "[$T; 2]",
    "[$T for $sure_loops]",
    "reverse($Ts)",
    "($Ts + $Ts)",
    "[$T, $T, $T, $T][1..3]",
    "(if $bool then [$T, $T] else [$T, $T])",
];

/// Lists whose length is known only as they run.
pub(super) const BUILT_LIST: &[&str] = &[
    "[$T for $loops]",
    "[$T; $small]",
    "sort($Ts)",
    "$Ts[0..min(len($same), $small)]",
    "$Ts[min(len($same), $small)..len($same)]",
    "distinct($Ts)",
    "[$T, $T, $T][$index2..=$index3]",
    "first(chunks($full, 1 + $small))",
    "(if $bool then $Ts else [])",
    "{$int: $T for $loops}[k]",
];

pub(super) const INTS: &[&str] = &["(0..$small)", "($index2..=$small)", "(1..=3)", "($small..wide)", "($small..n)"];
pub(super) const BUILT_INTS: &[&str] = &["digits($int)", "[int(\"{$small}{$small}\")]"];
pub(super) const CHARS: &[&str] = &["\"ab\"", "\"cab\"", "\"A1.\"", "('a'..='c')"];
pub(super) const BUILT_CHARS: &[&str] = &["\"{$small:>2}{$bool:<1}\"", "join($Us, \"\")", "lines($ints)"];
pub(super) const CELLS: &[&str] = &["$dirs", "ray($spot, $dir, $tiles)", "cells($tiles)", "[$cell + d for d in $dirs]"];
