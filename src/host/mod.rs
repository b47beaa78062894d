//! All that the library takes from the machine: the clock, the memory probe, threads, a large stack, files and special
//! instructions. No other part of it asks the system, so this is the one place that differs between platforms.

#[cfg(all(target_arch = "wasm32", feature = "playground"))]
pub mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod cgroup;
pub mod clock;
pub mod cpu;
pub mod files;
pub mod memory;
pub mod stack;
pub mod threads;
