//! The command's allocator: the system's, but a refusal ends the process with the memory report instead of an abort.
//!
//! The budget stops nearly every run before that. This catches the small allocations between two polls, and a system
//! that refuses for reasons of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::console::{Console, Status};
use crate::budget::refused_memory;

/// Enough to word and write the report. It is never touched, so it takes only address space.
const RESERVE_SIZE: usize = 4 << 20;
/// How long a thread that is refused while the report is being written waits for the process to end.
const REPORT_TIME: Duration = Duration::from_millis(500);

static CONSOLE: OnceLock<Arc<Console>> = OnceLock::new();
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static IS_REPORTING: AtomicBool = AtomicBool::new(false);

/// The allocator of the `puzzle` binary, and no part of the library's API.
#[doc(hidden)]
pub struct Allocator;

/// From now on, a refusal is reported on this console.
pub fn report_to(console: &Arc<Console>) {
    if let Ok(mut reserve) = RESERVE.lock() {
        reserve.reserve_exact(RESERVE_SIZE);
    }
    CONSOLE.get_or_init(|| Arc::clone(console));
}

#[inline]
fn granted(memory: *mut u8, size: usize) -> *mut u8 {
    if memory.is_null() {
        refuse(size);
    }
    memory
}

#[cold]
fn refuse(size: usize) -> ! {
    if IS_REPORTING.swap(true, SeqCst) {
        std::thread::sleep(REPORT_TIME);
    } else if let Some(console) = CONSOLE.get() {
        drop(RESERVE.try_lock().map(|mut reserve| std::mem::take(&mut *reserve)));
        console.abandon(&refused_memory(size));
    }
    std::process::exit(Status::Limit as i32)
}

#[expect(unsafe_code)]
// SAFETY: each method passes its arguments to the system's allocator and returns its answer, or does not return.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has made the same promises.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has made the same promises.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller has made the same promises.
        granted(unsafe { System.realloc(memory, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller has made the same promises.
        unsafe { System.dealloc(memory, layout) }
    }
}
