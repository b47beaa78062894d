//! Runs a kernel with the widest instructions that this processor has. The kernels are plain Rust, compiled twice.

/// Calls `kernel`. Only code that is inlined into it gains, so the kernel and its inner loops are `#[inline(always)]`.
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
