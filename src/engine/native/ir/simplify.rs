//! Builds operations in their simplest form. Each rule holds for all values in the operands' intervals.
//!
//! A constant term stands outermost in a sum, so that the neighbours of a cell share all but their last addition.

use super::{Field, Graph, Interval, Kind, Node, Op, low_bits};

macro_rules! shorthands {
    ($($name:ident $kind:ident,)*) => {$(
        pub fn $name(&mut self, a: Node, b: Node) -> Node {
            self.binary(Kind::$kind, a, b)
        }
    )*};
}

impl Graph {
    shorthands! { add Add, sub Sub, mul Mul, and And, without AndNot, or Or, xor Xor, shl Shl, same Eq, less Less, }

    /// An operation whose second operand is a number.
    pub fn with(&mut self, kind: Kind, a: Node, b: i64) -> Node {
        let b = self.constant(b);
        self.binary(kind, a, b)
    }

    pub fn unary(&mut self, kind: Kind, a: Node) -> Node {
        self.binary(kind, a, Node::ZERO)
    }

    pub fn not(&mut self, flag: Node) -> Node {
        self.xor(flag, Node::ONE)
    }

    pub fn differs(&mut self, a: Node, b: Node) -> Node {
        let same = self.same(a, b);
        self.not(same)
    }

    pub fn at_most(&mut self, a: Node, b: Node) -> Node {
        let more = self.less(b, a);
        self.not(more)
    }

    pub fn implies(&mut self, premise: Node, consequence: Node) -> Node {
        let denied = self.not(premise);
        self.or(denied, consequence)
    }

    /// Joins nodes by an operation of which `none` is the neutral element.
    pub fn join(&mut self, kind: Kind, none: Node, nodes: impl IntoIterator<Item = Node>) -> Node {
        nodes.into_iter().reduce(|a, b| self.binary(kind, a, b)).unwrap_or(none)
    }

    /// A node as something plus a constant.
    pub fn split(&self, node: Node) -> (Node, i64) {
        match self.op(node) {
            Op::Const(value) => (Node::ZERO, value),
            Op::Binary(Kind::Add, a, b) => self.as_constant(b).map_or((node, 0), |offset| (a, offset)),
            _ => (node, 0),
        }
    }

    pub fn binary(&mut self, kind: Kind, a: Node, b: Node) -> Node {
        let (known_a, known_b) = (self.as_constant(a), self.as_constant(b));
        if let (Some(a), Some(b)) = (known_a, known_b) {
            return self.constant(kind.apply(a, b));
        }
        if kind.is_commutative() && known_b.is_none() && (known_a.is_some() || b < a) {
            return self.binary(kind, b, a);
        }
        let interval = Interval::of(kind, self.interval(a), self.interval(b));
        if let Some(value) = interval.point() {
            return self.constant(value);
        }
        let simpler = match known_b {
            Some(number) => self.with_constant(kind, a, number, interval),
            None => self.with_unknown(kind, a, b, interval),
        };
        simpler.unwrap_or_else(|| self.node(Op::Binary(kind, a, b), interval))
    }

    fn with_constant(&mut self, kind: Kind, a: Node, number: i64, result: Interval) -> Option<Node> {
        let (range, (base, offset)) = (self.interval(a), self.split(a));
        let power = (number > 0 && number.count_ones() == 1).then(|| i64::from(number.ilog2()));
        let is_mask = number & number.wrapping_add(1) == 0;
        let field = if let Op::Field(field) = self.op(a) { Some(field) } else { None };
        Some(match (kind, number) {
            (Kind::Add | Kind::Or | Kind::Xor | Kind::Shl | Kind::Shr | Kind::Sar | Kind::RotateRight, 0) => a,
            (Kind::And, -1) => a,
            (Kind::AndNot, _) => self.with(Kind::And, a, !number),
            (Kind::Sub, _) => self.with(Kind::Add, a, number.wrapping_neg()),
            (Kind::Add, _) if offset != 0 => self.with(Kind::Add, base, offset.wrapping_add(number)),
            (Kind::Mul | Kind::Shl, _) if offset != 0 => {
                let scaled = self.with(kind, base, number);
                self.with(Kind::Add, scaled, kind.apply(offset, number))
            }
            (Kind::Shl, _) => {
                let (bits, by) = self.operands_of(Kind::Shl, a)?;
                let bits = self.constant(kind.apply(self.as_constant(bits)?, number));
                self.shl(bits, by)
            }
            (Kind::Mul, _) => self.with(Kind::Shl, a, power?),
            (Kind::Div, _) => self.with(Kind::Sar, a, power?),
            (Kind::Rem, 1..) if range.is_within(Interval::new(0, number - 1)) => a,
            (Kind::Rem, _) => self.with(Kind::And, a, low_bits(power? as u32)),
            (Kind::Sar, _) if range.low >= 0 => self.with(Kind::Shr, a, number),
            (Kind::Shr, 1..64) => {
                let (Field { word, shift, bits }, by) = (field?, number as u32);
                self.field(Field { word, shift: shift + by, bits: bits.checked_sub(by)? }, result.high)
            }
            (Kind::Bit, _) => {
                let shifted = self.with(Kind::Shr, a, number & 63);
                self.with(Kind::And, shifted, 1)
            }
            (Kind::And, _) if is_mask && range.is_within(Interval::new(0, number)) => a,
            (Kind::And, _) if is_mask && field.is_some() => {
                self.field(Field { bits: number.count_ones().min(field?.bits), ..field? }, result.high)
            }
            (Kind::And, 1) => {
                let (word, place) = self.operands_of(Kind::Shr, a).or(self.operands_of(Kind::Sar, a))?;
                self.as_constant(place).is_none().then(|| self.binary(Kind::Bit, word, place))?
            }
            (Kind::Xor, _) => {
                let (inner, other) = self.operands_of(Kind::Xor, a)?;
                self.with(Kind::Xor, inner, self.as_constant(other)? ^ number)
            }
            (Kind::Eq, 1) if self.is_flag(a) => a,
            (Kind::Eq, 0) if self.is_flag(a) => self.not(a),
            (Kind::Eq, _) if offset != 0 => self.with(Kind::Eq, base, number.wrapping_sub(offset)),
            (Kind::Eq, 0) => {
                let (x, y) = self.operands_of(Kind::And, a)?;
                let (word, place) = [(x, y), (y, x)].into_iter().find_map(|(x, y)| Some((x, self.single_bit(y)?)))?;
                let bit = self.binary(Kind::Bit, word, place);
                self.not(bit)
            }
            (Kind::Less, _) if offset != 0 => {
                Interval::exact(Kind::Add, self.interval(base), Interval::new(offset, offset))?;
                self.with(Kind::Less, base, number.checked_sub(offset)?)
            }
            (Kind::Min, _) if range.high <= number => a,
            (Kind::Max, _) if range.low >= number => a,
            _ => return None,
        })
    }

    fn with_unknown(&mut self, kind: Kind, a: Node, b: Node, result: Interval) -> Option<Node> {
        let ((base_a, offset_a), (base_b, offset_b)) = (self.split(a), self.split(b));
        let has_offset = offset_a != 0 && base_a != Node::ZERO || offset_b != 0;
        Some(match kind {
            Kind::Sub | Kind::Xor | Kind::Less if a == b => Node::ZERO,
            Kind::And | Kind::Or | Kind::Min | Kind::Max if a == b => a,
            Kind::Eq if base_a == base_b => self.constant((offset_a == offset_b).into()),
            Kind::Add | Kind::Sub if has_offset => {
                let bases = self.binary(kind, base_a, base_b);
                self.with(Kind::Add, bases, kind.apply(offset_a, offset_b))
            }
            Kind::Add => {
                let field = self.adjoined(a, b).or(self.adjoined(b, a))?;
                self.field(field, if result.low >= 0 { result.high } else { -1 })
            }
            Kind::Sub => self.add(a, self.operands_of(Kind::Sub, b).filter(|&(zero, _)| zero == Node::ZERO)?.1),
            Kind::And | Kind::Or if result == Interval::ANY => self.with_complements(kind, a, b)?,
            Kind::And if self.negated(a) == Some(b) || self.negated(b) == Some(a) => Node::FALSE,
            Kind::Less if a == Node::ZERO && self.interval(b).low >= 0 => self.differs(b, a),
            Kind::Div if self.interval(b).low > 0 => self.binary(Kind::Sar, a, self.single_bit(b)?),
            _ => return None,
        })
    }

    /// Moves the complements among two operands outwards, where they are likely to cancel.
    fn with_complements(&mut self, kind: Kind, a: Node, b: Node) -> Option<Node> {
        let inside = |node| self.operands_of(Kind::Xor, node).filter(|&(_, all)| self.as_constant(all) == Some(-1));
        let opposite = match (kind, inside(a), inside(b)) {
            (_, None, None) => return None,
            (Kind::And, Some((a, _)), Some((b, _))) => self.or(a, b),
            (Kind::And, ..) => return None,
            (_, Some((a, _)), Some((b, _))) => self.and(a, b),
            (_, Some((a, _)), None) => self.without(a, b),
            (_, None, Some((b, _))) => self.without(b, a),
        };
        Some(self.with(Kind::Xor, opposite, -1))
    }

    /// The `n` of a node that is `1 << n`.
    pub fn single_bit(&self, node: Node) -> Option<Node> {
        self.operands_of(Kind::Shl, node).filter(|&(one, _)| one == Node::ONE).map(|(_, place)| place)
    }

    /// The field that two neighbouring ones make, if `high` is the upper one shifted past the lower.
    fn adjoined(&self, high: Node, low: Node) -> Option<Field> {
        let (high, by) = self.operands_of(Kind::Shl, high)?;
        let (Op::Field(high), Op::Field(low)) = (self.op(high), self.op(low)) else { return None };
        let touch = high.word == low.word && high.shift == low.shift + low.bits;
        (touch && self.as_constant(by) == Some(low.bits.into())).then_some(Field { bits: low.bits + high.bits, ..low })
    }

    pub fn select(&mut self, condition: Node, a: Node, b: Node) -> Node {
        debug_assert!(self.is_flag(condition));
        if condition == Node::TRUE || a == b {
            return a;
        }
        if condition == Node::FALSE {
            return b;
        }
        if let Some(opposite) = self.negated(condition) {
            return self.select(opposite, b, a);
        }
        if self.is_flag(a) && self.is_flag(b) && (a <= Node::ONE || b <= Node::ONE) {
            let (condition, fixed, other) =
                if b <= Node::ONE { (condition, b, a) } else { (self.not(condition), a, b) };
            return if fixed == Node::FALSE { self.and(condition, other) } else { self.implies(condition, other) };
        }
        // A change that may or may not be made is a change by something or by nothing.
        for kind in [Kind::Or, Kind::Add] {
            let changes = (self.change(kind, a, b), self.change(kind, b, a));
            let (kept, ours, theirs) = match changes {
                (Some(change), _) => (b, change, Node::ZERO),
                (_, Some(change)) => (a, Node::ZERO, change),
                _ => continue,
            };
            let change = self.select(condition, ours, theirs);
            return self.binary(kind, kept, change);
        }
        self.node(Op::Select(condition, a, b), self.interval(a).hull(self.interval(b)))
    }

    /// The `x` for which `new` is `old` combined with `x`.
    pub fn change(&self, kind: Kind, new: Node, old: Node) -> Option<Node> {
        let (a, b) = self.operands_of(kind, new)?;
        if a == old { Some(b) } else { (b == old).then_some(a) }
    }

    /// The node at an index, or any of them for an index that is out of range.
    pub fn pick(&mut self, nodes: &[Node], index: Node) -> Node {
        let range = self.interval(index);
        let mut possible = (0..).zip(nodes).filter(|&(place, _)| range.holds(place));
        let first = possible.next().map_or(Node::ZERO, |(_, &node)| node);
        possible.fold(first, |other, (place, &node)| {
            let is_here = self.with(Kind::Eq, index, place);
            self.select(is_here, node, other)
        })
    }
}
