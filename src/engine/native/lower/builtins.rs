//! Lowers the built-in functions. For one that is not listed here, the code calls back to the reference evaluator,
//! so a new one needs no entry.

use super::Lowering;
use super::sym::Sym;
use crate::builtins::Builtin;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode};
use crate::program::Expr;
use crate::value::{Cell, Type, Value};
use crate::vocabulary::Operator;

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], result: &Type) -> Lowered<Sym> {
        if let Some(fold) = builtin.fold() {
            return self.folded(&fold, arguments, result);
        }
        let values = self.all_of(arguments)?;
        let is_one_tile = |tiles: usize| matches!(&arguments[0].ty, Type::Grid(_, tile) if tile.unify(&arguments[tiles].ty).is_some());
        Ok(match (builtin, &values[..]) {
            (Builtin::Cells, [grid, tiles]) => self.cells_holding(grid, (tiles, is_one_tile(1)))?,
            (Builtin::Ray, [grid, origin, step, stops]) => {
                let from_and_step = [self.parts(origin), self.parts(step)];
                self.ray(grid, from_and_step, (stops, is_one_tile(3)))?
            }
            (Builtin::Get, [grid, cell, default]) => {
                let cell = self.parts(cell);
                let (tile, is_inside) = self.tile_at(grid, cell)?;
                self.either(is_inside, &tile, default)?
            }
            (Builtin::Rows, [grid]) => match grid.shape().filter(|shape| shape.cols > 0) {
                Some(shape) => {
                    let tiles = self.tiles(grid)?;
                    self.chunks(&tiles, &Sym::Known(Value::Int(shape.cols.into()), false))?
                }
                None => return unsupported("the rows of an empty grid"),
            },
            (Builtin::Flood, [from, offsets, open]) => self.flood([from, offsets, open], result)?,
            (Builtin::Tiles, [grid]) => self.tiles(grid)?,
            (Builtin::Last, [list]) => {
                let len = self.len(list)?;
                let (is_empty, last) = (self.graph.same(len, Node::ZERO), self.graph.sub(len, Node::ONE));
                self.fault_if(is_empty);
                self.item_at(list, last)?
            }
            (Builtin::Reverse, [list]) => Sym::Items(self.items(list)?.iter().rev().cloned().collect()),
            (Builtin::Sort, [list]) => Sym::Items(self.items(list).and_then(|items| self.sorted(&items))?),
            (Builtin::Distinct, [list]) => Sym::Items(self.items(list).and_then(|items| self.distinct(&items))?),
            (Builtin::Chunks, [list, size]) => self.chunks(list, size)?,
            (Builtin::Join, [list, separator]) => {
                let separator = self.printed(separator, &arguments[1].ty)?;
                self.joined(list, arguments[0].ty.item().unwrap_or(&Type::Unknown), &separator)?
            }
            (Builtin::Digits, [number]) => {
                let number = self.scalar(number);
                let magnitude = self.abs(number);
                self.digits(magnitude)
            }
            _ => Sym::Scalar(self.scalar_builtin(builtin, &values, arguments)?),
        })
    }

    fn scalar_builtin(&mut self, builtin: Builtin, values: &[Sym], arguments: &[Expr]) -> Lowered<Node> {
        Ok(match (builtin, values) {
            (Builtin::Len, [list]) => self.len(list)?,
            (Builtin::Position, [list, sought]) => self.position(list, sought)?.0,
            (Builtin::Letter, [direction]) => self.letter(direction)?,
            (Builtin::OnEdge, [grid, cell]) => {
                let cell = self.parts(cell);
                self.on_edge(grid, cell, &arguments[1].ty)?
            }
            (Builtin::Manhattan, [a, b]) => {
                let (a, b) = (self.parts(a), self.parts(b));
                self.checked_parts(Operator::Subtract, a, b).into_iter().fold(Node::ZERO, |sum, gap| {
                    let steps = self.abs(gap);
                    self.checked(Operator::Add, sum, steps)
                })
            }
            (Builtin::Gcd, [a, b]) => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                let divisor = self.graph.binary(Opcode::Gcd, a, b);
                let overflows = self.graph.less(divisor, Node::ZERO);
                self.fault_if(overflows);
                divisor
            }
            (_, [only]) if arguments[0].ty == Type::Real => {
                let only = self.scalar(only);
                self.of_real(builtin, only)?
            }
            (Builtin::Int, [text]) if arguments[0].ty != Type::Bool => self.parsed_int(text)?,
            (Builtin::Digit, [c]) => self.digit(c),
            (_, [only]) if arguments[0].ty.has_ordinals() => {
                let only = self.scalar(only);
                self.of_ordinal(builtin, only)?
            }
            _ => return unsupported("this function of the state"),
        })
    }

    fn of_ordinal(&mut self, builtin: Builtin, n: Node) -> Lowered<Node> {
        let mut is_in = |first: u8, last: u8| self.is_between(n, first.into(), last.into());
        Ok(match builtin {
            Builtin::Int => n,
            Builtin::IsUpper => is_in(b'A', b'Z'),
            Builtin::IsLower => is_in(b'a', b'z'),
            Builtin::IsDigit => is_in(b'0', b'9'),
            Builtin::Upper | Builtin::Lower => {
                let (is_changed, by) =
                    if builtin == Builtin::Upper { (is_in(b'a', b'z'), -32) } else { (is_in(b'A', b'Z'), 32) };
                let changed = self.graph.with(Opcode::Add, n, by);
                self.graph.select(is_changed, changed, n)
            }
            Builtin::Abs => self.abs(n),
            Builtin::Real => self.graph.unary(Opcode::ToReal, n),
            Builtin::Sign => {
                let capped = self.graph.with(Opcode::Min, n, 1);
                self.graph.with(Opcode::Max, capped, -1)
            }
            Builtin::IsPrime => self.graph.unary(Opcode::IsPrime, n),
            Builtin::Popcount => self.graph.unary(Opcode::Popcount, n),
            _ => return unsupported("this function of the state"),
        })
    }

    pub(super) fn abs(&mut self, n: Node) -> Node {
        if self.graph.interval(n).low >= 0 {
            return n;
        }
        let opposite = self.checked(Operator::Subtract, Node::ZERO, n);
        let larger = self.graph.binary(Opcode::Max, n, opposite);
        // This changes no value, but shows the interval that the result is not negative.
        self.graph.with(Opcode::Max, larger, 0)
    }

    pub(super) fn digit(&mut self, c: &Sym) -> Node {
        let c = self.scalar(c);
        let is_digit = self.is_between(c, b'0'.into(), b'9'.into());
        self.fault_unless(is_digit);
        self.graph.with(Opcode::Sub, c, b'0'.into())
    }

    fn letter(&mut self, direction: &Sym) -> Lowered<Node> {
        let directions = [(-1, 0), (0, 1), (1, 0), (0, -1)].map(|(row, col)| Value::Cell(Cell::flat(row, col)));
        let (place, is_found) = self.place_in(&directions.to_vec().into(), false, direction)?;
        self.fault_unless(is_found);
        let letter = self.item_at(&Sym::Known(Value::string("URDL"), false), place)?;
        Ok(self.scalar(&letter))
    }
}
