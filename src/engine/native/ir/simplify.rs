//! Builds operations in their simplest form. Each rule holds for all values in the operands' intervals.
//!
//! A constant term stands outermost in a sum, so that the neighbours of a cell share all but their last addition.

use super::{BitField, Graph, Interval, Node, Op, Opcode, low_bits};

macro_rules! shorthands {
    ($($name:ident $kind:ident,)*) => {$(
        pub fn $name(&mut self, a: Node, b: Node) -> Node {
            self.binary(Opcode::$kind, a, b)
        }
    )*};
}

impl Graph {
    shorthands! { add Add, sub Sub, mul Mul, and And, without AndNot, or Or, xor Xor, shl Shl, same Eq, less Less, }

    /// An operation whose second operand is a number.
    pub fn with(&mut self, kind: Opcode, a: Node, b: i64) -> Node {
        let b = self.constant(b);
        self.binary(kind, a, b)
    }

    pub fn unary(&mut self, kind: Opcode, a: Node) -> Node {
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

    /// The flag that one holds and the other does not.
    pub fn unless(&mut self, flag: Node, exception: Node) -> Node {
        let denied = self.not(exception);
        self.and(flag, denied)
    }

    pub fn implies(&mut self, premise: Node, consequence: Node) -> Node {
        let denied = self.not(premise);
        self.or(denied, consequence)
    }

    /// Joins nodes by an operation of which `none` is the neutral element.
    pub fn join(&mut self, kind: Opcode, none: Node, nodes: impl IntoIterator<Item = Node>) -> Node {
        nodes.into_iter().reduce(|a, b| self.binary(kind, a, b)).unwrap_or(none)
    }

    /// A node as something plus a constant.
    pub fn split(&self, node: Node) -> (Node, i64) {
        match self.op(node) {
            Op::Const(value) => (Node::ZERO, value),
            Op::Binary(Opcode::Add, a, b) => self.as_constant(b).map_or((node, 0), |offset| (a, offset)),
            _ => (node, 0),
        }
    }

    pub fn binary(&mut self, kind: Opcode, a: Node, b: Node) -> Node {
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

    fn with_constant(&mut self, kind: Opcode, a: Node, number: i64, result: Interval) -> Option<Node> {
        let (range, (base, offset)) = (self.interval(a), self.split(a));
        let power = (number > 0 && number.count_ones() == 1).then(|| i64::from(number.ilog2()));
        let is_mask = number & number.wrapping_add(1) == 0;
        let field = if let Op::Field(field) = self.op(a) { Some(field) } else { None };
        Some(match (kind, number) {
            (
                Opcode::Add | Opcode::Or | Opcode::Xor | Opcode::Shl | Opcode::Shr | Opcode::Sar | Opcode::RotateRight,
                0,
            ) => a,
            (Opcode::And, -1) => a,
            (Opcode::AndNot, _) => self.with(Opcode::And, a, !number),
            (Opcode::Sub, _) => self.with(Opcode::Add, a, number.wrapping_neg()),
            (Opcode::Add, _) if offset != 0 => self.with(Opcode::Add, base, offset.wrapping_add(number)),
            (Opcode::Mul | Opcode::Shl, _) if offset != 0 => {
                let scaled = self.with(kind, base, number);
                self.with(Opcode::Add, scaled, kind.apply(offset, number))
            }
            (Opcode::Shl, _) => {
                let (bits, by) = self.operands_of(Opcode::Shl, a)?;
                let bits = self.constant(kind.apply(self.as_constant(bits)?, number));
                self.shl(bits, by)
            }
            (Opcode::Mul, _) => self.with(Opcode::Shl, a, power?),
            (Opcode::Div, _) => self.with(Opcode::Sar, a, power?),
            (Opcode::Rem, 1..) if range.is_within(Interval::new(0, number - 1)) => a,
            (Opcode::Rem, _) => self.with(Opcode::And, a, low_bits(power? as u32)),
            (Opcode::Sar, _) if range.low >= 0 => self.with(Opcode::Shr, a, number),
            (Opcode::Shr, 1..64) => {
                let (BitField { word, shift, bits }, by) = (field?, number as u32);
                self.field(BitField { word, shift: shift + by, bits: bits.checked_sub(by)? }, result.high)
            }
            (Opcode::Bit, _) => {
                let shifted = self.with(Opcode::Shr, a, number & 63);
                self.with(Opcode::And, shifted, 1)
            }
            (Opcode::And, _) if is_mask && range.is_within(Interval::new(0, number)) => a,
            (Opcode::And, _) if is_mask && field.is_some() => {
                self.field(BitField { bits: number.count_ones().min(field?.bits), ..field? }, result.high)
            }
            (Opcode::And, 1) => {
                let (word, place) = self.operands_of(Opcode::Shr, a).or(self.operands_of(Opcode::Sar, a))?;
                self.as_constant(place).is_none().then(|| self.binary(Opcode::Bit, word, place))?
            }
            (Opcode::Xor, _) => {
                let (inner, other) = self.operands_of(Opcode::Xor, a)?;
                self.with(Opcode::Xor, inner, self.as_constant(other)? ^ number)
            }
            (Opcode::Eq, 1) if self.is_flag(a) => a,
            (Opcode::Eq, 0) if self.is_flag(a) => self.not(a),
            (Opcode::Eq, _) if offset != 0 => self.with(Opcode::Eq, base, number.wrapping_sub(offset)),
            (Opcode::Eq, 0) => {
                let (x, y) = self.operands_of(Opcode::And, a)?;
                let (word, place) = [(x, y), (y, x)].into_iter().find_map(|(x, y)| Some((x, self.single_bit(y)?)))?;
                let bit = self.binary(Opcode::Bit, word, place);
                self.not(bit)
            }
            (Opcode::Less, _) if offset != 0 => {
                Interval::exact(Opcode::Add, self.interval(base), Interval::new(offset, offset))?;
                self.with(Opcode::Less, base, number.checked_sub(offset)?)
            }
            (Opcode::Min, _) if range.high <= number => a,
            (Opcode::Max, _) if range.low >= number => a,
            _ => return None,
        })
    }

    fn with_unknown(&mut self, kind: Opcode, a: Node, b: Node, result: Interval) -> Option<Node> {
        let ((base_a, offset_a), (base_b, offset_b)) = (self.split(a), self.split(b));
        if kind == Opcode::Or
            && let Some(flipped) = self.as_toggle(a, b).or_else(|| self.as_toggle(b, a))
        {
            return Some(flipped);
        }
        let has_offset = offset_a != 0 && base_a != Node::ZERO || offset_b != 0;
        Some(match kind {
            Opcode::Sub | Opcode::Xor | Opcode::Less if a == b => Node::ZERO,
            Opcode::And | Opcode::Or | Opcode::Min | Opcode::Max if a == b => a,
            Opcode::Eq if base_a == base_b => self.constant((offset_a == offset_b).into()),
            Opcode::Add | Opcode::Sub if has_offset => {
                let bases = self.binary(kind, base_a, base_b);
                self.with(Opcode::Add, bases, kind.apply(offset_a, offset_b))
            }
            Opcode::Add => {
                let field = self.adjoined(a, b).or(self.adjoined(b, a))?;
                self.field(field, if result.low >= 0 { result.high } else { -1 })
            }
            Opcode::Sub => self.add(a, self.operands_of(Opcode::Sub, b).filter(|&(zero, _)| zero == Node::ZERO)?.1),
            Opcode::And | Opcode::Or if result == Interval::ANY => self.with_complements(kind, a, b)?,
            Opcode::And if self.negated(a) == Some(b) || self.negated(b) == Some(a) => Node::FALSE,
            Opcode::Less if a == Node::ZERO && self.interval(b).low >= 0 => self.differs(b, a),
            Opcode::Div if self.interval(b).low > 0 => self.binary(Opcode::Sar, a, self.single_bit(b)?),
            _ => return None,
        })
    }

    /// Moves the complements among two operands outwards, where they are likely to cancel.
    fn with_complements(&mut self, kind: Opcode, a: Node, b: Node) -> Option<Node> {
        let inside = |node| self.operands_of(Opcode::Xor, node).filter(|&(_, all)| self.as_constant(all) == Some(-1));
        let opposite = match (kind, inside(a), inside(b)) {
            (_, None, None) => return None,
            (Opcode::And, Some((a, _)), Some((b, _))) => self.or(a, b),
            (Opcode::And, ..) => return None,
            (_, Some((a, _)), Some((b, _))) => self.and(a, b),
            (_, Some((a, _)), None) => self.without(a, b),
            (_, None, Some((b, _))) => self.without(b, a),
        };
        Some(self.with(Opcode::Xor, opposite, -1))
    }

    /// A node as a word less one constant bit: that word, the bit, and the flag that the word has it.
    fn as_cleared(&mut self, node: Node) -> Option<(Node, i64, Node)> {
        let (word, kept) = self.operands_of(Opcode::And, node)?;
        let bit = self.as_constant(kept).map(|kept| !kept).filter(|bit| bit.count_ones() == 1)?;
        Some((word, bit, self.with(Opcode::Bit, word, bit.trailing_zeros().into())))
    }

    /// To clear a bit, and then set it if it was clear before, is to flip it.
    fn as_toggle(&mut self, cleared: Node, added: Node) -> Option<Node> {
        let (word, bit, was_set) = self.as_cleared(cleared)?;
        let mask = self.constant(bit);
        (added == self.select(was_set, Node::ZERO, mask)).then(|| self.xor(word, mask))
    }

    /// The `n` of a node that is `1 << n`.
    pub fn single_bit(&self, node: Node) -> Option<Node> {
        self.operands_of(Opcode::Shl, node).filter(|&(one, _)| one == Node::ONE).map(|(_, place)| place)
    }

    /// The field that two neighbouring ones make, if `high` is the upper one shifted past the lower.
    fn adjoined(&self, high: Node, low: Node) -> Option<BitField> {
        let (high, by) = self.operands_of(Opcode::Shl, high)?;
        let (Op::Field(high), Op::Field(low)) = (self.op(high), self.op(low)) else { return None };
        let touch = high.word == low.word && high.shift == low.shift + low.bits;
        (touch && self.as_constant(by) == Some(low.bits.into()))
            .then_some(BitField { bits: low.bits + high.bits, ..low })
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
        if self.as_cleared(a).is_some_and(|(word, _, was_set)| word == b && was_set == condition) {
            return a;
        }
        // A change that may or may not be made is a change by something or by nothing.
        for kind in [Opcode::Or, Opcode::Add] {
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
    pub fn change(&self, kind: Opcode, new: Node, old: Node) -> Option<Node> {
        let (a, b) = self.operands_of(kind, new)?;
        if a == old { Some(b) } else { (b == old).then_some(a) }
    }

    /// The node at an index, or any of them for an index that is out of range.
    pub fn pick(&mut self, nodes: &[Node], index: Node) -> Node {
        let range = self.interval(index);
        let mut possible = (0..).zip(nodes).filter(|&(place, _)| range.holds(place));
        let first = possible.next().map_or(Node::ZERO, |(_, &node)| node);
        possible.fold(first, |other, (place, &node)| {
            let is_here = self.with(Opcode::Eq, index, place);
            self.select(is_here, node, other)
        })
    }
}
