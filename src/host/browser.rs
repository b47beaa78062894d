//! What the playground's worker gives the WebAssembly module: a clock, and a way to pass messages.
#![expect(unsafe_code, reason = "imported functions are declared by hand")]

use std::time::Duration;

// SAFETY: `playground/src/worker.ts` defines each with this signature.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    fn copy_request(start: *mut u8, length: usize);
    fn post_message(start: *const u8, length: usize);
}

/// The time since the worker began.
pub fn now() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1e3)
}

/// The first `length` bytes of the request that is being served.
pub fn receive(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the worker writes only within the range that it is given, and keeps no view of it.
    unsafe { copy_request(bytes.as_mut_ptr(), length) };
    bytes
}

pub fn send(message: &str) {
    // SAFETY: the worker only reads the range, and only during the call.
    unsafe { post_message(message.as_ptr(), message.len()) };
}
