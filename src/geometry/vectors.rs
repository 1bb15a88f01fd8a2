//! What batches ask of the CPU: its widest vectors, and loads ahead of time. The engine's only `unsafe`.
//!
//! It is the same source on every path, so the same operations in the same order, and the same bits. ARM needs
//! nothing here, since every 64-bit ARM has its vectors.

#[cfg(test)]
thread_local! {
    /// Lets a test take the path of a CPU with no wide vectors.
    pub(crate) static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Calls `work`, which must be marked `#[inline(always)]` along with its loops, or it is compiled only once.
#[inline]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "code for more CPU features can be called no other way")
)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(test)]
    if PORTABLE.get() {
        return work();
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        let has_avx512 = is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl");
        // SAFETY: the features that each is compiled for have just been detected.
        return unsafe { if has_avx512 { avx512(work) } else { avx2(work) } };
    }
    work()
}

/// Starts to bring the first bytes of `value` into the cache, without waiting for them.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "the instruction can be reached no other way"))]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let _address: *const i8 = std::ptr::from_ref(value).cast();
    // SAFETY: every x86-64 has the instruction, which changes no memory and cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
