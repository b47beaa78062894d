//! Turns nodes into instructions, each where it is first needed.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, TrapCode, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::function::{CallContext, CallStatus};
use crate::engine::native::ir::{BindingTime, BitField, Effect, Graph, Interval, Node, Op, Opcode, TableId, low_bits};
use crate::engine::native::reuse::ARGUMENTS;
use crate::engine::native::routine::Routine;

/// No access can fault, since every index is masked, and those to the arena may be unaligned.
pub const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

/// How many of the latest masked indexes are looked through for one that can be used again.
const RECENT_INDEXES: usize = 32;

/// Where the words of the current state are.
#[derive(Clone, Copy)]
pub enum Words {
    At(Value),
    One(Value),
}

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub routine: &'a Routine,
    pub graph: &'a Graph,
    pub words: Words,
    pub call: Value,
    arena: Value,
    arena_size: i64,
    table_offsets: Vec<i64>,
    /// By node. A comparison is a byte, and anything else a word.
    known: Vec<Option<Value>>,
    /// The nodes that are known, in the order in which they came to be.
    log: Vec<Node>,
    /// The masked indexes that are at hand, each with the length that the log had when it was made.
    indexes: Vec<(usize, (Value, i64, i64), Value)>,
    /// A flag that is known not to hold here.
    refuted: Option<Node>,
    traps: bool,
}

impl<'a> Emitter<'a> {
    pub fn new(mut builder: FunctionBuilder<'a>, routine: &'a Routine, traps: bool) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let (call, graph) = (builder.block_params(entry)[0], &routine.graph);
        let arena = builder.ins().load(I64, MEMORY, call, offset_of!(CallContext, arena) as i32);
        Self {
            builder,
            routine,
            graph,
            words: Words::One(call),
            call,
            arena,
            arena_size: graph.arena_size() as i64,
            table_offsets: graph.offsets(),
            known: vec![None; graph.size()],
            log: Vec::new(),
            indexes: Vec::new(),
            refuted: None,
            traps,
        }
    }

    /// A field of the `Call`.
    pub fn given(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, MEMORY, self.call, offset as i32)
    }

    pub fn variable(&mut self, first: Value) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.builder.def_var(variable, first);
        variable
    }

    /// A variable that starts as a field of the `Call`.
    pub fn variable_from(&mut self, offset: usize) -> Variable {
        let first = self.given(offset);
        self.variable(first)
    }

    pub fn step_up(&mut self, variable: Variable, by: usize) {
        let before = self.builder.use_var(variable);
        let after = self.builder.ins().iadd_imm_s(before, by as i64);
        self.builder.def_var(variable, after);
    }

    pub fn report(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(MEMORY, value, self.call, offset as i32);
    }

    pub fn report_variable(&mut self, offset: usize, variable: Variable) {
        let value = self.builder.use_var(variable);
        self.report(offset, value);
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.builder.ins().iconst(I64, number)
    }

    /// The address of a copy of these words on the stack.
    pub fn on_stack(&mut self, words: &[Value]) -> Value {
        let size = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words.len().max(1) as u32, 3);
        let slot = self.builder.create_sized_stack_slot(size);
        let address = self.builder.ins().stack_addr(I64, slot, 0);
        for (&word, offset) in words.iter().zip((0..).step_by(8)) {
            self.builder.ins().store(MEMORY, word, address, offset);
        }
        address
    }

    /// Calls a function of the host that takes words and gives one.
    pub fn call_host(&mut self, function: Value, arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params.extend(arguments.iter().map(|_| AbiParam::new(I64)));
        signature.returns.push(AbiParam::new(I64));
        let signature = self.builder.import_signature(signature);
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }

    /// In bytes.
    pub fn state_size(&self) -> usize {
        8 * self.routine.used.len()
    }

    /// The address of an item of an array.
    pub fn address(&mut self, array: Value, index: Value, size: usize) -> Value {
        let offset = if size == 1 { index } else { self.builder.ins().ishl_imm_u(index, i64::from(size.ilog2())) };
        self.builder.ins().iadd(array, offset)
    }

    /// Goes on in a new block if the condition is as wanted, and else to `otherwise`.
    pub fn go_on_if(&mut self, condition: Value, wanted: bool, otherwise: Block) {
        let next = self.builder.create_block();
        let [then, or_else] = if wanted { [next, otherwise] } else { [otherwise, next] };
        self.builder.ins().brif(condition, then, [], or_else, []);
        self.builder.switch_to_block(next);
    }

    /// Tests every fault of some effects that hold no loop.
    pub fn go_on_unless_faulty(&mut self, effects: &[Effect], otherwise: Block) {
        for effect in Effect::all(effects) {
            if let Effect::Fault(condition) = effect {
                let fails = self.value(*condition);
                self.go_on_if(fails, false, otherwise);
            }
        }
    }

    /// Fills a block that reports how far the function got, and returns.
    pub fn exit(&mut self, block: Block, status: CallStatus, report: impl Fn(&mut Self)) {
        self.builder.switch_to_block(block);
        self.builder.set_cold_block(block);
        report(self);
        let status = self.number(status as i64);
        self.builder.ins().return_(&[status]);
    }

    /// What is computed within is forgotten afterwards, as it must be if control may pass it by.
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = body(self);
        self.forget(mark);
        result
    }

    /// Builds code that is reached only where a flag does not hold.
    pub fn where_false(&mut self, flag: Node, body: impl FnOnce(&mut Self)) {
        self.refuted = Some(flag);
        self.scoped(body);
        self.refuted = None;
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn forget(&mut self, mark: usize) {
        self.log.drain(mark..).for_each(|node| self.known[node.index()] = None);
        self.indexes.retain(|&(made_at, ..)| made_at < mark);
    }

    /// Computes something for another state, given as its one word.
    pub fn at_state<T>(&mut self, word: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let of_state = self.log.iter().filter(|&&node| self.graph.binding_time(node) > BindingTime::Batch);
        let hidden: Vec<_> = of_state.map(|node| (node.index(), self.known[node.index()])).collect();
        hidden.iter().for_each(|&(index, _)| self.known[index] = None);
        let words = std::mem::replace(&mut self.words, Words::One(word));
        let result = self.scoped(body);
        self.words = words;
        hidden.into_iter().for_each(|(index, value)| self.known[index] = value);
        result
    }

    pub fn define(&mut self, node: Node, value: Value) {
        self.known[node.index()] = Some(value);
        self.log.push(node);
    }

    /// The nodes that these need, themselves included, and that are not computed yet.
    pub fn missing(&self, mut roots: Vec<Node>) -> Vec<Node> {
        let (mut met, mut missing) = (foldhash::HashSet::default(), Vec::new());
        while let Some(node) = roots.pop() {
            if self.known[node.index()].is_none() && self.graph.as_constant(node).is_none() && met.insert(node) {
                missing.push(node);
                roots.extend(self.graph.op(node).operands());
            }
        }
        missing
    }

    /// Computes now all that these nodes need from before a binding time.
    pub fn hoist(&mut self, roots: Vec<Node>, stage: BindingTime) {
        let mut early = self.missing(roots);
        early.retain(|&node| self.graph.binding_time(node) < stage);
        early.sort_unstable();
        for node in early {
            self.value(node);
        }
    }

    pub fn int(&mut self, node: Node) -> Value {
        let value = self.value(node);
        if self.is_byte(value) { self.builder.ins().uextend(I64, value) } else { value }
    }

    pub fn is_byte(&self, value: Value) -> bool {
        self.builder.func.dfg.value_type(value) == I8
    }

    /// A byte or a word. Constants are made afresh, so that they can be part of the instruction that uses them.
    pub fn value(&mut self, node: Node) -> Value {
        if let Some(known) = self.known[node.index()] {
            return known;
        }
        let value = match self.graph.op(node) {
            Op::Const(number) => return self.number(number),
            Op::Param(index) => {
                let params = self.given(offset_of!(CallContext, params));
                self.builder.ins().load(I64, MEMORY, params, 8 * index as i32)
            }
            Op::Fetch(address) => {
                let address = self.int(address);
                self.fetch(address)
            }
            Op::Argument(index) => self.given(offset_of!(CallContext, arguments) + 8 * (index as usize % ARGUMENTS)),
            Op::Variable(_) => unreachable!("a loop or a callback defines its variables"),
            Op::Field(field) => self.field(field),
            Op::Load(table, index) => self.load(table, index),
            Op::Select(condition, _, b) if self.refuted == Some(condition) => self.int(b),
            Op::Select(condition, a, _)
                if self.refuted.and_then(|flag| self.graph.negated(flag)) == Some(condition) =>
            {
                self.int(a)
            }
            Op::Select(condition, a, b) => {
                let (a, b, condition) = (self.int(a), self.int(b), self.value(condition));
                self.builder.ins().select(condition, a, b)
            }
            Op::Binary(kind, a, b) => match self.graph.negated(node) {
                Some(flag) => self.opposite(flag),
                None => self.binary(kind, a, b),
            },
        };
        if !self.is_byte(value) {
            self.check(value, self.graph.interval(node));
        }
        self.define(node, value);
        value
    }

    /// With traps, stops the process if a value is outside its interval, so that tests show a wrong one at once.
    pub fn check(&mut self, value: Value, interval: Interval) {
        if self.traps && interval != Interval::ANY {
            let is_inside = self.is_within(value, interval);
            self.builder.ins().trapz(is_inside, TrapCode::HEAP_OUT_OF_BOUNDS);
        }
    }

    pub fn is_within(&mut self, value: Value, Interval { low, high }: Interval) -> Value {
        let above = self.builder.ins().iadd_imm_s(value, low.wrapping_neg());
        self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, above, high.wrapping_sub(low))
    }

    fn field(&mut self, field @ BitField { word, shift, bits }: BitField) -> Value {
        let whole = match self.words {
            Words::At(address) if matches!(bits, 8 | 16) && shift % 8 == 0 && cfg!(target_endian = "little") => {
                let (ins, offset) = (self.builder.ins(), (8 * word + shift / 8) as i32);
                return if bits == 8 {
                    ins.uload8(I64, MEMORY, address, offset)
                } else {
                    ins.uload16(I64, MEMORY, address, offset)
                };
            }
            Words::At(address) => self.builder.ins().load(I64, MEMORY, address, 8 * word as i32),
            Words::One(whole) => whole,
        };
        let shifted = if shift == 0 { whole } else { self.builder.ins().ushr_imm_u(whole, i64::from(shift)) };
        if self.is_topmost(field) { shifted } else { self.builder.ins().band_imm_s(shifted, low_bits(bits)) }
    }

    /// `(node - low) & mask`. The mask is left out only where the node's own instructions already bound it.
    pub fn masked(&mut self, node: Node, low: i64, mask: i64) -> Value {
        let value = self.int(node);
        if low == 0 && self.possible_bits(node, 0) & !mask == 0 {
            return value;
        }
        let above = if low == 0 { value } else { self.builder.ins().iadd_imm_s(value, low.wrapping_neg()) };
        self.builder.ins().band_imm_s(above, mask)
    }

    /// The bits that the instructions of a node can set. It consults no interval.
    fn possible_bits(&self, node: Node, depth: usize) -> i64 {
        const MAX_DEPTH: usize = 4;
        let of = |operand| if depth < MAX_DEPTH { self.possible_bits(operand, depth + 1) } else { -1 };
        match self.graph.op(node) {
            Op::Const(number) => number,
            Op::Field(field) if !self.is_topmost(field) => low_bits(field.bits),
            Op::Binary(Opcode::Eq | Opcode::Less | Opcode::LessUnsigned | Opcode::Bit, ..) => 1,
            Op::Binary(Opcode::Popcount | Opcode::TrailingZeros, ..) => 127,
            Op::Binary(Opcode::Shr, a, by) => self.graph.as_constant(by).map_or(-1, |by| Opcode::Shr.apply(of(a), by)),
            Op::Load(table, _) if self.graph.width_of(table) == 1 => 255,
            Op::Binary(Opcode::And, a, b) => of(a) & of(b),
            Op::Binary(Opcode::Or | Opcode::Xor, a, b) => of(a) | of(b),
            _ => -1,
        }
    }

    /// Whether no bit of a state lies above the field, so that reading it takes no mask.
    fn is_topmost(&self, field: BitField) -> bool {
        field.shift + field.bits >= self.routine.used[field.word as usize]
    }

    /// What must be scaled by the width of a table's entries, and the offset in the arena to add. The constant term of
    /// the index becomes part of the offset, so that neighbouring loads share the masked rest.
    fn place_in_arena(&mut self, table: TableId, index: Node) -> (Value, i32) {
        let (width, indexes) = (self.graph.width_of(table) as i64, self.graph.interval(index));
        let ((base, skipped), origin) = (self.graph.split(index), self.table_offsets[table.index()]);
        let (start, most) = (origin.saturating_add(skipped.saturating_mul(width)), self.possible_bits(base, 0));
        let end = start.saturating_add(most.saturating_add(1).saturating_mul(width));
        // Whatever its instructions can give lies in the arena.
        if start >= 0 && most >= 0 && end <= self.arena_size {
            return (self.int(base), start as i32);
        }
        let (low, reach) = (indexes.low.wrapping_sub(skipped), indexes.count().next_power_of_two() as i64);
        let offset = origin + indexes.low * width;
        assert!(offset >= 0 && offset + reach * width <= self.arena_size, "the arena holds every masked index");
        let key = (self.int(base), low, reach - 1);
        let known = self.indexes.iter().rev().take(RECENT_INDEXES).find(|(_, known, _)| *known == key);
        let index = known.map(|&(.., index)| index).unwrap_or_else(|| self.masked(base, low, reach - 1));
        self.indexes.push((self.log.len(), key, index));
        (index, offset as i32)
    }

    fn load(&mut self, table: TableId, index: Node) -> Value {
        let (width, (index, offset)) = (self.graph.width_of(table), self.place_in_arena(table, index));
        let address = self.address(self.arena, index, width);
        match width {
            1 => self.builder.ins().uload8(I64, MEMORY, address, offset),
            2 => self.builder.ins().uload16(I64, MEMORY, address, offset),
            4 => self.builder.ins().sload32(MEMORY, address, offset),
            _ => self.builder.ins().load(I64, MEMORY, address, offset),
        }
    }

    /// A word of the heap, at an index that is clamped to it.
    pub fn fetch(&mut self, index: Value) -> Value {
        let (heap, last) = (self.given(offset_of!(CallContext, heap)), self.given(offset_of!(CallContext, heap_last)));
        let index = self.builder.ins().umin(index, last);
        let address = self.address(heap, index, 8);
        self.builder.ins().load(I64, MEMORY, address, 0)
    }
}
