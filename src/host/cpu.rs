//! What this processor and this system offer beyond the portable minimum. All of it changes only the speed.

/// Calls `kernel`, compiled a second time for the widest instructions that this processor has. Only code that is
/// inlined into it gains, so the kernel and its inner loops are `#[inline(always)]`.
#[inline(always)]
pub fn widest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }

        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            #[expect(unsafe_code)]
            // SAFETY: the processor has each feature that `with_avx2` enables.
            return unsafe { with_avx2(kernel) };
        }
    }
    kernel()
}

/// Starts to bring an item into the cache.
#[inline(always)]
pub fn prefetch<T: Copy>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every processor of this kind has the instruction, which has no effect but on the cache.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*item);
}

/// Asks for untouched memory to be mapped in huge pages, which spares most of the time that filling it takes. Call it
/// only if all of the memory will be used, since a huge page is real as soon as any of it is.
pub fn prefer_huge_pages<T>(room: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skip = room.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(room).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: the range is within the slice, and this advice changes neither contents nor access.
        unsafe {
            libc::madvise(room.as_mut_ptr().byte_add(skip).cast(), len, libc::MADV_HUGEPAGE);
        }
    }
}
