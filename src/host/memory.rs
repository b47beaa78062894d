//! How much memory this process holds, and how much more the system would give it. All sizes are in bytes.

use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub struct Usage {
    pub resident: usize,
    /// What is mapped, touched or not. It is what `ulimit -v` bounds.
    pub mapped: usize,
}

#[cfg(not(target_arch = "wasm32"))]
pub fn usage() -> Usage {
    let stats = memory_stats::memory_stats();
    Usage { resident: stats.map_or(0, |stats| stats.physical_mem), mapped: stats.map_or(0, |stats| stats.virtual_mem) }
}

/// WebAssembly memory never shrinks, so this is the most that the instance has held.
#[cfg(target_arch = "wasm32")]
pub fn usage() -> Usage {
    const PAGE: usize = 64 << 10;
    let size = core::arch::wasm32::memory_size(0).saturating_mul(PAGE);
    Usage { resident: size, mapped: size }
}

/// What is free on the machine or, if that is less, in this process's cgroup and those around it.
#[cfg(not(target_arch = "wasm32"))]
pub fn available() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    usize::try_from(system.available_memory().min(super::cgroup::available().unwrap_or(u64::MAX))).ok()
}

/// What browsers reliably give one instance, of the 4 GB that it can address.
#[cfg(target_arch = "wasm32")]
pub fn available() -> Option<usize> {
    Some((2_usize << 30).saturating_sub(usage().resident))
}

/// The limits that `ulimit` has set.
#[derive(Clone, Copy, Default)]
pub struct Ulimits {
    /// `ulimit -v`, on all that is mapped.
    address_space: Option<usize>,
    /// `ulimit -d`, on what is mapped for writing. That is at least what is resident.
    data: Option<usize>,
}

impl Ulimits {
    pub fn get() -> Self {
        static LIMITS: OnceLock<Ulimits> = OnceLock::new();
        *LIMITS.get_or_init(Self::read)
    }

    #[cfg(target_os = "linux")]
    fn read() -> Self {
        use rustix::process::{Resource, getrlimit};

        let limit = |resource| usize::try_from(getrlimit(resource).current?).ok();
        Self { address_space: limit(Resource::As), data: limit(Resource::Data) }
    }

    /// macOS accepts these limits but does not hold `mmap` to them, and other systems have none.
    #[cfg(not(target_os = "linux"))]
    fn read() -> Self {
        Self::default()
    }

    pub fn lowest(self) -> Option<usize> {
        self.address_space.into_iter().chain(self.data).min()
    }

    /// The limit that `more` bytes would bring too near. The margins leave room for what is allocated before the next
    /// call and, under `ulimit -d`, for stacks and other memory that is not yet touched.
    pub fn passed_by(self, usage: Usage, more: usize) -> Option<usize> {
        let address_space = self.address_space.filter(|limit| usage.mapped.saturating_add(more) > limit - limit / 16);
        address_space.or(self.data.filter(|limit| usage.resident.saturating_add(more) > limit - limit / 4))
    }
}
