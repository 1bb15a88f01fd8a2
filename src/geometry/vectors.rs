//! What hot loops ask of the CPU: its widest vectors, and loads ahead of time. The engine's only `unsafe`.
//!
//! It is the same source on every path, so the same operations in the same order, and the same bits. ARM needs
//! nothing here, since every 64-bit ARM has its vectors.

/// Calls `work`, which must be marked `#[inline(always)]` along with its loops, or it is compiled only once.
#[cfg_attr(
    target_arch = "x86_64",
    multiversion::multiversion(targets(
        "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt+avx512dq+avx512vl",
        "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
    ))
)]
#[inline(always)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// As [`with_widest_vectors`], for work too brief to gain from AVX-512.
#[cfg_attr(target_arch = "x86_64", multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt")))]
#[inline(always)]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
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
