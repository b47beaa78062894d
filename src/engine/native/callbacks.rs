//! Lets compiled code ask the reference evaluator for the value of an expression: a call of a recursive function, a
//! search in an inner puzzle, or anything that has no native code. Each answer is remembered by its inputs.
//!
//! Answers lie in one array of numbers, the heap, which compiled code reads. A scalar is its ordinal, a cell three
//! parts, a record its fields, and a list the row of its first item and its length. The items of a list lie at
//! multiples of their width. Word 0 is no answer, and the words after it are the slots of the sites that have few
//! inputs.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;

use super::ir::real;
use super::schema::Schema;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::eval::{Frame, Scope};
use crate::program::{Expr, Root};
use crate::value::{Type, Value};

/// Between batches, all is forgotten once the answers and their inputs take this many words.
const MAX_WORDS: usize = 1 << 21;

/// One place in the code that calls back.
#[derive(Clone)]
pub struct CallSite {
    pub expr: Expr,
    /// The inputs that are the same at each call.
    pub fixed: Vec<(Root, Value)>,
    /// The others, in the order of their numbers.
    pub passed: Vec<(Root, Schema, Type)>,
    /// What has no native code, as a noun phrase. `None` for a call whose results the language remembers.
    pub obstacle: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct CallSites {
    pub sites: Vec<CallSite>,
    /// How many slots they have in all.
    pub slots: usize,
}

/// The answers of one search.
pub struct Callbacks<'a> {
    sites: &'a CallSites,
    scope: &'a Scope<'a>,
    memo: RefCell<Answers>,
    /// How often the evaluator has run for want of native code.
    evaluations: Cell<u64>,
    /// After so many, the search has outgrown its code.
    max_evaluations: u64,
}

struct Answers {
    heap: Vec<i64>,
    /// For each site without slots, the address of the answer for each row of inputs.
    addresses: Vec<HashMap<Box<[i64]>, usize>>,
    input_words: usize,
}

impl Answers {
    fn new(sites: &CallSites) -> Self {
        Self { heap: vec![0; 1 + sites.slots], addresses: vec![HashMap::default(); sites.sites.len()], input_words: 0 }
    }
}

/// How many words a value takes in the heap, if it can lie there.
pub fn heap_width(ty: &Type) -> Option<usize> {
    match ty {
        Type::Cell(_) => Some(3),
        Type::List(item) | Type::Set(item) => heap_width(item).map(|_| 2),
        Type::Record(fields) => fields.iter().map(|(_, ty)| heap_width(ty)).sum(),
        Type::Grid(..) | Type::Table(..) => None,
        _ => Some(1),
    }
}

impl<'a> Callbacks<'a> {
    pub fn new(sites: &'a CallSites, scope: &'a Scope<'a>, max_evaluations: u64) -> Self {
        Self { sites, scope, memo: Answers::new(sites).into(), evaluations: 0.into(), max_evaluations }
    }

    pub fn evaluations(&self) -> u64 {
        self.evaluations.get()
    }

    pub fn has_outgrown(&self) -> bool {
        self.evaluations() > self.max_evaluations
    }

    /// The address of the heap and the index of its last word. They hold until the next `answer` or `trim`.
    pub fn heap(&self) -> (*const i64, usize) {
        let heap = &self.memo.borrow().heap;
        (heap.as_ptr(), heap.len() - 1)
    }

    pub fn trim(&self) {
        let mut memo = self.memo.borrow_mut();
        if memo.heap.len() + memo.input_words > MAX_WORDS + self.sites.slots {
            *memo = Answers::new(self.sites);
        }
    }

    /// The address of a site's answer for these inputs. It is kept in `slot`, unless that is 0.
    pub fn answer(&self, site: usize, inputs: &[i64], slot: usize) -> Result<usize> {
        if let Some(&address) = self.memo.borrow().addresses[site].get(inputs) {
            return Ok(address);
        }
        let (value, ty) = (self.evaluate(&self.sites.sites[site], inputs)?, &self.sites.sites[site].expr.ty);
        let memo = &mut *self.memo.borrow_mut();
        let address = allocate(&mut memo.heap, 1, ty, self.scope.budget)?;
        write(&mut memo.heap, address, &value, ty, self.scope.budget)?;
        if slot == 0 {
            const WORDS_AN_ENTRY: usize = 6;
            memo.addresses[site].insert(inputs.into(), address);
            memo.input_words += inputs.len() + WORDS_AN_ENTRY;
        } else {
            memo.heap[slot] = address as i64;
        }
        Ok(address)
    }

    fn evaluate(&self, site: &CallSite, mut inputs: &[i64]) -> Result<Value> {
        self.evaluations.set(self.evaluations.get() + u64::from(site.obstacle.is_some()));
        let variables = site.expr.reads.variables.last().map_or(0, |last| last.0 + 1);
        let mut frame = Frame::new(vec![Value::Bool(false); variables], Vec::new());
        let passed = site.passed.iter().map(|(root, schema, ty)| {
            (*root, schema.decode(inputs.split_off(..schema.width()).expect("the widths add up"), ty))
        });
        for (root, value) in site.fixed.iter().cloned().chain(passed) {
            match root {
                Root::Variable(variable) => frame.state[variable.0] = value,
                Root::Local(local) => frame.set(local, value),
            }
        }
        self.scope.eval(&site.expr, &mut frame)
    }
}

fn width_of(ty: &Type) -> usize {
    heap_width(ty).expect("only a type that can lie in the heap is asked for")
}

/// The address of room for so many values.
fn allocate(heap: &mut Vec<i64>, count: usize, ty: &Type, budget: &Budget) -> Result<usize> {
    let (address, words) = (heap.len().next_multiple_of(width_of(ty)), count.saturating_mul(width_of(ty)));
    budget.grow(heap, words.saturating_add(address - heap.len()))?;
    heap.resize(address + words, 0);
    Ok(address)
}

fn write(heap: &mut Vec<i64>, mut address: usize, value: &Value, ty: &Type, budget: &Budget) -> Result<()> {
    match (value, ty) {
        (Value::Cell(cell), _) => heap[address..][..3].copy_from_slice(&cell.parts()),
        (Value::List(values), Type::Record(fields)) => {
            for (value, (_, ty)) in values.iter().zip(fields.iter()) {
                write(heap, address, &value, ty, budget)?;
                address += width_of(ty);
            }
        }
        (Value::List(items), Type::List(item) | Type::Set(item)) => {
            let (first, width) = (allocate(heap, items.len(), item, budget)?, width_of(item));
            heap[address..][..2].copy_from_slice(&[(first / width) as i64, items.len() as i64]);
            for (place, value) in items.iter().enumerate() {
                write(heap, first + place * width, &value, item, budget)?;
            }
        }
        _ => heap[address] = real::ordinal_of(value).unwrap_or(0),
    }
    Ok(())
}
