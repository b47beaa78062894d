//! A stack that the deepest puzzle within the limits cannot overflow. Only the pages that are used take memory.

use std::sync::mpsc;
use std::thread;

use super::memory;

const FULL_SIZE: usize = 256 << 20;
/// What one level of an expression may take, in any stage and any build.
const LEVEL_SIZE: usize = 20 << 10;
/// For all that is not counted in levels.
const MARGIN: usize = 1 << 20;
/// The least that a recursion is given once it has filled a stack.
const SEGMENT_SIZE: usize = 32 << 20;

/// How many recursive calls may be open at once. A browser has a small stack of its own, which cannot be replaced.
pub const MAX_CALL_DEPTH: usize = if cfg!(target_arch = "wasm32") { 1_000 } else { 1_000_000 };

/// The size of a stack for an expression of this height, if the present one may be too full for it.
#[inline]
pub fn shortfall(height: usize) -> Option<usize> {
    let needed = MARGIN + height * LEVEL_SIZE;
    let is_short = !cfg!(target_arch = "wasm32") && stacker::remaining_stack().is_none_or(|left| left < needed);
    is_short.then_some(needed + SEGMENT_SIZE)
}

pub fn with_new_stack<T>(size: usize, work: impl FnOnce() -> T) -> T {
    stacker::grow(size, work)
}

/// Under a tight limit on address space, as some judges set, a smaller stack still holds any ordinary puzzle.
pub fn size() -> usize {
    memory::Ulimits::get().lowest().map_or(FULL_SIZE, |limit| FULL_SIZE.min(limit / 16))
}

/// Does `work` on a large stack.
pub fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    with_stack_and_caller(|()| (), |_| work())
}

/// Likewise, for work that needs something which cannot leave this thread. Its calls are answered here, by `answer`.
pub fn with_stack_and_caller<Q: Send, A: Send, T: Send>(
    answer: impl Fn(Q) -> A,
    work: impl FnOnce(&dyn Fn(Q) -> A) -> T + Send,
) -> T {
    if cfg!(windows) {
        // Windows commits all of a stack that `stacker` makes, but only reserves that of a thread.
        on_another_thread(answer, work)
    } else if cfg!(target_arch = "wasm32") {
        // The size of the only stack is set when the module is linked.
        work(&answer)
    } else {
        stacker::grow(size(), || work(&answer))
    }
}

fn on_another_thread<Q: Send, A: Send, T: Send>(
    answer: impl Fn(Q) -> A,
    work: impl FnOnce(&dyn Fn(Q) -> A) -> T + Send,
) -> T {
    thread::scope(|scope| {
        let ((ask, questions), (reply, answers)) = (mpsc::channel(), mpsc::channel());
        let call = move |question| {
            let _ = ask.send(question);
            answers.recv().expect("the caller answers unless it has panicked")
        };
        let worker = thread::Builder::new().stack_size(size()).spawn_scoped(scope, move || work(&call));
        for question in questions {
            let _ = reply.send(answer(question));
        }
        worker.expect("the system starts one thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn another_thread_has_a_large_stack_and_is_answered_on_this_one() {
        fn descend(depth: usize, call: &dyn Fn(usize) -> usize) -> usize {
            let frame = black_box([1_u8; 1 << 16]);
            if depth == 0 { call(21) } else { descend(depth - 1, call) * usize::from(black_box(&frame)[depth]) }
        }
        let caller = thread::current().id();
        let double = |number| if thread::current().id() == caller { 2 * number } else { 0 };
        assert_eq!(on_another_thread(double, |call| descend(300, call)), 42);
    }
}
