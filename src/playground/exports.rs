//! The one function that the WebAssembly module exports.
#![expect(unsafe_code, reason = "an export needs a fixed name")]

use crate::host::browser;

/// Answers the request that the worker holds, which is `length` bytes of JSON.
// SAFETY: no other symbol of the module has this name.
#[unsafe(no_mangle)]
extern "C" fn serve_request(length: usize) {
    std::panic::set_hook(Box::new(|panic| super::send(browser::send, "failure", &panic.to_string())));
    super::serve(&browser::receive(length), browser::send);
}
