//! Records, lists of varying length, set algebra, reals, recursion, functions with steps and long comprehensions.

use super::Writer;
use super::kind::{INT, Kind, Name, Sight};

/// Ints that are made by way of those values. Any puzzle may have them.
pub(super) const INT_PATTERNS: &[&str] = &[
    "{ a: $int, b: $U }.a",
    "[{ to: $int, w: 1 }, { to: $small, w: $int }][$index2].to",
    "max({ key: $small, n: $int }, { key: $small, n: $int }).n",
    "sum(e.n for e in {i % 3: { n: i, at: (i, 0) } for i in 0..7}[$small])",
    "int({ a: $small, b: $U } $compare { a: $small, b: $U })",
    "len($Us | $Us)",
    "sum($int_set & $ints)",
    "sum($ints - $int_set)",
    "len($int_set | [$small])",
    "int($int_set - [$small] $compare $int_set & (0..3))",
    "sum([$int, 2, $small][$index3..])",
    "sum([$int, 2, $small][..$index3])",
    "sum(i * j for i in 0..3 if i != $small, j in 0..=i if $bool)",
    "first(i for i in 0..4 by ($small + i) % 3)",
    "first($int for $sure_loops by $int)",
    "[i for i in 0..3 by [i == $small, $bool]][$index3]",
    "bisect(i for i in 0..100 if i * i >= $small * 30)",
    "floor($small / 2.0 - 0.75)",
    "ceil(sqrt($small) * 3)",
    "round($small * 0.5 - $small)",
    "int(0.5 * $small $compare $index2)",
    "sign(max(-0.5, $small - 2) + sum(0.25 * i for i in 0..$small))",
    "floor(abs([0.5, -2.5, 7.25][$index3]))",
    "len(\"{$small / 8.0:.2}\")",
    "sum(ints(\"{$small}-{$small} -{$small}\"))",
    "round(10 * log(1 + $small) + exp(real($index2)))",
    "floor(product(0.5 + i for i in 0..=$small))",
    "lcm($small, $int % 7)",
    "sum(keys({i % (1 + $small): i for i in 0..5}))",
    "len(split(\"{$small} {$small}\", '1'))",
    "sum(tiles($grid))",
    "len(flood($cell, [$dir, $dir], [$cell, $cell, $cell]))",
];

/// Functions of one int, with `@` for the name.
const FUNCTIONS: &[&str] = &[
    "let @(a) = if a <= 0 then $int else @(a - 1) + $small",
    "let @(a) = if a < 2 then a + k else @(a - 1) + @(a - 2) % 5",
    "let @(a) = sum(1 + @(i) for i in 0..a if $bool)",
    "let @(a) { var t = $small  for i in 0..a { t += i * $small }  return t }",
    "let @(a) { var t = a  var c = 0  while t > 0 { t /= 2  c += $small }  return c }",
    "let @(a) { for i in 0..4 { if i * $small > a { return i } }  return -1 }",
    "let @(a) { if $bool { return a } else if $bool { return $int }  var r = [1, a, 3]  r[$index3] *= 2  return sum(r) }",
    "let @(a) { var r = []  for i in 0..a { if $bool { r += i } }  return len(r) }",
];

impl Writer {
    /// A puzzle whose state is a record, a list of varying length, or both.
    pub(super) fn structured_state(&mut self) {
        self.depth = self.depth.min(2);
        self.sizes();
        let (has_record, has_list) = self.pick(&[(true, false), (false, true), (true, true)]);
        if has_record {
            self.record_variable();
        }
        if has_list {
            self.varying_variable();
        }
        for _ in 0..self.roll(3) {
            self.function_of_an_int();
        }
        for _ in 0..if has_record { 2 } else { 0 } {
            self.move_from(&[
                "{ hero.n = $small }",
                "for i in 1..3 { hero.n += i  hero.pair[$index2] = $bool }",
                "{ hero = { n: $small, pair: reverse(hero.pair) } }",
                "if $bool { swap hero.pair[0], hero.pair[1] }",
            ]);
        }
        for _ in 0..if has_list { 3 } else { 0 } {
            self.move_from(&[
                "for i in 0..2 { stack += i }",
                "{ stack += $index3 }",
                "{ stack += [$index2, 1] }",
                "if len(stack) > 0 { stack = stack[..len(stack) - 1] }",
                "if len(stack) > 0 { stack = stack[1..] + [$index2] }",
                "for i in 0..len(stack) { stack[i] = $index3 }",
                "{ stack = [i for i in reverse(stack) if i != $index2] }",
            ]);
        }
        self.list_states();
        self.searches();
    }

    /// No search, but comprehensions that fill several batches.
    pub(super) fn long_comprehensions(&mut self) {
        self.sizes();
        self.constants();
        self.seeing(Sight::Constants, |writer| {
            writer.declare("item", Kind::range(0, 3), Sight::Constants);
            for _ in 0..3 {
                let outer = writer.pick(&[
                    "item in 0..4",
                    "turn in 0..70, item in [turn % 4]",
                    "turn in 0..3, item in [0, 3, 1, 2] + [2; 150]",
                ]);
                let line = writer.one_of(&[
                    "print [$U for @, $loops]",
                    "print [[$int, $int] for @ if $bool]",
                    "print {$U: { a: $int, b: $U } for @}",
                    "print {$int: $int for @, $loops}",
                    "print sum($int for @, $loops)",
                    "print count($bool for @)",
                    "print max($U for @)",
                    "print [any($bool for @), all($bool for @)]",
                    "print first($U for @ if item == 2 or $bool)",
                ]);
                writer.lines.push(line.replace('@', outer));
            }
        });
    }

    /// Adds a named move whose clauses and block are one of these patterns.
    fn move_from(&mut self, patterns: &[&str]) {
        let (name, rest) = (self.fresh("m"), self.pick(patterns));
        self.line(&format!("move {name} {rest}"));
    }

    fn record_variable(&mut self) {
        self.line("state hero: { n: 0..=n, pair: [bool; 2] } = { n: 0, pair: [false, true] }");
        self.space.firsts.push(("hero".into(), "{ n: 1, pair: [true, true] }".into()));
        self.declare("hero.n", Kind::range(0, 3), Sight::State);
        self.declare("hero.pair", Kind::List(Box::new(Kind::Bool), Some(2)), Sight::State);
    }

    fn varying_variable(&mut self) {
        self.one_line(&[
            "state stack: [0..2; ..=3] = []",
            "state stack: [0..2; 1..=min(n, 3)] = [1]",
            "state stack: [[2, 0, 1]; ..3] = [2]",
        ]);
        self.space.firsts.push(("stack".into(), "[0]".into()));
        self.declare("stack", Kind::List(Box::new(Kind::range(0, 2)), None), Sight::State);
    }

    fn function_of_an_int(&mut self) {
        let (name, sight) = (self.fresh("f"), self.pick(&[Sight::Constants, Sight::State]));
        let definition = self.seeing(sight, |writer| writer.one_of(FUNCTIONS));
        self.lines.push(definition.replace('@', &name));
        self.calls.push(Name { text: format!("{name}($int % 5)"), kind: INT, needs: sight, is_assignable: false });
    }
}
