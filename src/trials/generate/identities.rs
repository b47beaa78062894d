//! Puzzles that compute values in two ways. The engines share the evaluator's tables, sets and remembered calls, so
//! comparing engines would show no fault in those.

use super::Writer;

/// A definition, and two expressions that are equal for any lists `xs` and `ys` and any `n` from 1 to 20.
const IDENTITIES: &[[&str; 3]] = &[
    ["", "[x for x in xs | ys]", "sort(distinct(xs + ys))"],
    ["", "[x for x in xs & ys]", "sort(distinct([x for x in xs if x in ys]))"],
    ["", "[x for x in xs - ys]", "sort(distinct([x for x in xs if x not in ys]))"],
    [
        "let by_rest = {x % n - 2: x for x in xs}",
        "[by_rest[r] for r in -3..n]",
        "[[x for x in xs if x % n - 2 == r] for r in -3..n]",
    ],
    [
        "let pairs = {x * 1_000_003: [x, y] for x in xs, y in ys if y > x}",
        "[pair for key in keys(pairs), pair in pairs[key]]",
        "[[x, y] for x in xs, y in ys if y > x by x]",
    ],
    [
        "let records = [{ rest: x % 3, x: x } for x in xs]",
        "[[r.rest, r.x] for r in sort(records)]",
        "sort([[x % 3, x] for x in xs])",
    ],
    ["", "[x for x in xs by x % n]", "[x for r in 0..n, x in xs if x % n == r]"],
    ["", "[x * y for x in xs if x > 0, y in ys]", "[x * y for x in xs, y in ys if x > 0]"],
    ["", "xs[..n % (len(xs) + 1)] + xs[n % (len(xs) + 1)..]", "xs"],
    ["", "bisect(i for i in -9..99 if i * 7 >= xs[0] + n)", "first(i for i in -9..99 if i * 7 >= xs[0] + n)"],
    ["", "ints(join(xs, \", \"))", "[int(word) for word in split(\"{xs}\", ' ')]"],
    ["", "[round(exp(log(i))) for i in 1..=n]", "[floor(sqrt(real(i * i))) for i in 1..=n]"],
    ["", "[round(x / 2.0) for x in xs]", "[sign(x) * ((abs(x) + 1) / 2) for x in xs]"],
    ["", "[\"{x / 4.0:.1}\" for x in xs if x > 0]", "[\"{x / 4}.{[0, 3, 5, 8][x % 4]}\" for x in xs if x > 0]"],
    [
        "let is_even(i) = i == 0 or is_odd(i - 1)\nlet is_odd(i) = i != 0 and is_even(i - 1)",
        "[is_even(abs(x)) for x in xs]",
        "[x % 2 == 0 for x in xs]",
    ],
    [
        "let choose(a, b) = if b == 0 or b == a then 1 else choose(a - 1, b - 1) + choose(a - 1, b)",
        "sum(choose(n, b) for b in 0..=n)",
        "2 ** n",
    ],
    [
        "let power(i) = if i == 0 then 1 else base * power(i - 1)",
        "[(find sum power(at) with base = b) for b in [2, 3, 2]]",
        "[sum(b ** i for i in 0..5) for b in [2, 3, 2]]",
    ],
    ["let climb(i) = if i == 0 then at else 1 + climb(i - 1)", "find sum climb(n)", "10 + 5 * n"],
    [
        "let kept(zs) { var all_of = []  for z in zs { if z == n { return all_of }  all_of += z }  return all_of }",
        "kept(xs)",
        "xs[..position(xs, n)]",
    ],
    ["", "len(flood((0, 0), [right], [(0, x) for x in xs]))", "first(i for i in 1..99 if i not in xs)"],
];

impl Writer {
    pub(super) fn identities(&mut self) {
        self.field("n: int", |writer, _| writer.rng.u32(1..=20).to_string());
        for name in ["xs", "ys"] {
            self.field(&format!("{name}_len: int, {name}: [int; {name}_len]"), |writer, _| {
                let (len, most) = (writer.pick(&[1, 2, 5, 12, 40]), writer.pick(&[3, 9, 60]));
                format!("{len} {}", writer.several([len; 2], " ", |writer| writer.rng.i32(-most..=most).to_string()))
            });
        }
        self.line("param base = 1\nstate at: 0..5 = 0\nmoves at + 1");
        let mut identities = IDENTITIES.to_vec();
        self.rng.shuffle(&mut identities);
        for [definition, one, other] in identities.into_iter().take(6) {
            self.lines.push(definition.into());
            self.demand_equal(one, other);
        }
    }
}
