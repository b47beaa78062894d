//! Ints that aim at edges: those of a machine word, of a packed field, and of the range that an index must keep to.

use super::Writer;
use super::kind::{INT, Kind};

pub(super) fn written(number: i64) -> String {
    match number {
        i64::MIN => format!("({} - 1)", i64::MIN + 1),
        _ if number < 0 => format!("({number})"),
        _ => number.to_string(),
    }
}

impl Writer {
    pub(super) fn number(&mut self) -> String {
        written(if self.chance(self.extremes) { self.extreme() } else { self.rng.i64(-2..=7) })
    }

    /// A number at or beside a power of two, or the square root of the greatest int.
    pub(super) fn extreme(&mut self) -> i64 {
        let size = match self.pick(&[0, 1, 3, 6, 7, 8, 15, 16, 31, 31, 32, 32, 53, 62, 63, 63, 64]) {
            64 => i128::from(i64::MAX.isqrt()),
            bits => 1i128 << bits,
        };
        let number = self.pick(&[1, 1, -1]) * size + self.rng.i128(-1..=1);
        number.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    pub(super) fn divisor(&mut self) -> String {
        let divisor =
            if self.chance(self.extremes) { self.extreme() } else { self.pick(&[1, 2, 2, 3, 4, 5, 8, 10, -1, -2, -3]) };
        written(if self.makes_mistake() { 0 } else { divisor })
    }

    pub(super) fn shift(&mut self) -> String {
        let range =
            if self.chance(10 * self.extremes) { self.pick(&[[60, 62], [0, 62], [62, 65], [30, 33]]) } else { [0, 5] };
        self.between(range)
    }

    /// An int that reaches both ends of a range and keeps inside it, but for a deliberate mistake, for a reason that
    /// takes some reasoning about intervals to see.
    pub(super) fn between(&mut self, [mut least, mut greatest]: [i64; 2]) -> String {
        match (self.makes_mistake(), self.rng.bool()) {
            (true, true) => least = least.saturating_sub(1),
            (true, false) => greatest = greatest.saturating_add(1),
            (false, _) => {}
        }
        let (low, high) = (written(least), written(greatest));
        let Some(count) = greatest.checked_sub(least).and_then(|span| span.checked_add(1)) else {
            return format!("min(max({}, {low}), {high})", self.deeper(|writer| writer.expr(&INT)));
        };
        if self.chance(35)
            && let Some(name) = self.name_where(|name| matches!(name.kind, Kind::Int(Some([-99..99, -99..99]))))
            && let (Kind::Int(Some([from, to])), text) = (name.kind, name.text)
        {
            let (scale, from, to) = ((to - from) / count + 1, written(from), written(to));
            return match self.roll(3) {
                0 if scale == 1 && from == low => text,
                0 | 1 if scale == 1 => format!("({high} - ({to} - {text}))"),
                _ => format!("({low} + ({text} - {from}) / {scale})"),
            };
        }
        if self.chance(if self.depth == 0 { 60 } else { 15 }) {
            return written(self.rng.i64(least..=greatest));
        }
        let e = self.deeper(|writer| writer.expr(&INT));
        match self.roll(9) {
            0 | 1 if least == 0 => format!("({e} % {count})"),
            0 | 1 => format!("({low} + {e} % {count})"),
            2 => format!("({high} + {e} % -{count})"),
            3 => format!("min(max({e}, {low}), {high})"),
            4 => format!("({low} + ({e} & {}))", count - 1),
            5 => format!("(if {low} <= {e} <= {high} then {e} else {low})"),
            6 => format!("(if {e} < {low} or {e} > {high} then {high} else {e})"),
            7 => format!("(if {e} in {low}..={high} then {e} else {high})"),
            _ => format!("({high} - min(abs({e}), {}))", count - 1),
        }
    }
}
