//! The functions that compiled code calls.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Stop;
use super::function::CallContext;
use crate::engine::native::bailout::Bailout;
use crate::engine::native::callbacks::Callbacks;
use crate::search::{ListKey, ScannedLists};

/// What they need, and why a callback gave no answer.
pub struct Host<'a> {
    pub scanned: Option<ScannedLists>,
    pub callbacks: Option<&'a Callbacks<'a>>,
    /// An error of the puzzle leaves this empty, and is a fault. A panic must not unwind through compiled code.
    pub failure: Option<std::thread::Result<Stop>>,
}

/// # Safety
/// `call` must be that of the running function, with a `Host`, and `inputs` must point at `count` numbers.
pub unsafe extern "C" fn call_back(
    call: *mut CallContext,
    site: usize,
    inputs: *const i64,
    count: usize,
    slot: usize,
) -> usize {
    // SAFETY: the caller guarantees it, and uses none of the three until this returns.
    let (call, host, inputs) =
        unsafe { (&mut *call, &mut *(*call).host.cast::<Host>(), std::slice::from_raw_parts(inputs, count)) };
    let Some(callbacks) = host.callbacks else { return 0 };
    if callbacks.has_outgrown() {
        host.failure = Some(Ok(Stop::Bailout(Bailout::Outgrown)));
        return 0;
    }
    let answer = catch_unwind(AssertUnwindSafe(|| callbacks.answer(site, inputs, slot)));
    (call.heap, call.heap_last) = callbacks.heap();
    match answer {
        Ok(Ok(address)) => return address,
        Ok(Err(error)) => host.failure = error.is_limit().then_some(Ok(Stop::Limit(error))),
        Err(panic) => host.failure = Some(Err(panic)),
    }
    0
}

/// # Safety
/// `call` must be that of the running function, with a `Host`, and `list` must point at a key.
pub unsafe extern "C" fn must_scan(call: *mut CallContext, list: *const ListKey, state: usize) -> i64 {
    // SAFETY: the caller guarantees it, and uses neither until this returns.
    let (host, list) = unsafe { (&mut *(*call).host.cast::<Host>(), *list) };
    -i64::from(host.scanned.as_mut().is_none_or(|scanned| scanned.must_scan(list, state)))
}
