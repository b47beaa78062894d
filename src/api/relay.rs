//! Runs a puzzle on the large stack, while the caller's reader and callback stay on the caller's thread.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::ControlFlow;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::stack::with_stack_and_caller;
use crate::service::{self, Event, Feed, Options, Program};

enum RelayRequest {
    /// Up to this many bytes of input.
    Read(usize),
    Emit(Box<Event>),
}

/// The bytes that were read; or none, and whether the run is to go on.
type Reply = ControlFlow<(), io::Result<Vec<u8>>>;

struct RelayedInput<'a>(&'a dyn Fn(RelayRequest) -> Reply);

impl Read for RelayedInput<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes =
            (self.0)(RelayRequest::Read(buffer.len())).continue_value().expect("a read does not end the run")?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

pub fn run_for_caller(
    program: &Program,
    input: impl Read,
    options: &Options,
    budget: &Budget,
    emit: impl FnMut(Event) -> ControlFlow<()>,
) -> Result<()> {
    let (input, emit) = (RefCell::new(input), RefCell::new(emit));
    let answer = |request| match request {
        RelayRequest::Read(len) => {
            let mut bytes = vec![0; len];
            let read = input.borrow_mut().read(&mut bytes);
            bytes.truncate(*read.as_ref().unwrap_or(&0));
            Reply::Continue(read.map(|_| bytes))
        }
        RelayRequest::Emit(event) => emit.borrow_mut()(*event).map_continue(|()| Ok(Vec::new())),
    };
    with_stack_and_caller(answer, |call| {
        let feed = Feed { name: "the input", stream: Box::new(RelayedInput(call)) };
        service::run(program, Some(feed), options, budget, &mut |event| {
            call(RelayRequest::Emit(event.into())).map_continue(drop)
        })
    })
}
