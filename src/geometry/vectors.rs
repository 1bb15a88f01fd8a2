//! What hot loops ask of the CPU: its widest vectors, and loads ahead of time. The engine's only `unsafe`.
//!
//! It is the same source on every path, so the same operations in the same order, and the same bits. ARM needs
//! nothing here, since every 64-bit ARM has its vectors.

#[cfg(test)]
thread_local! {
    /// Lets a test take the path of a CPU with no wide vectors.
    pub(crate) static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// What this CPU has beyond the baseline. Asking once makes the choice cheap enough for a single point test.
#[cfg(target_arch = "x86_64")]
static EXTENSIONS: std::sync::LazyLock<Extensions> = std::sync::LazyLock::new(|| {
    let avx2 = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt");
    Extensions { avx2, avx512: avx2 && is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl") }
});

#[cfg(target_arch = "x86_64")]
struct Extensions {
    /// With the instructions on bits that came with it.
    avx2: bool,
    avx512: bool,
}

/// Calls `work`, which must be marked `#[inline(always)]` along with its loops, or it is compiled only once.
#[inline]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "code for more CPU features can be called no other way")
)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if EXTENSIONS.avx512 && !is_kept_portable() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the features that it is compiled for have been detected.
        return unsafe { avx512(work) };
    }
    with_avx2(work)
}

/// As [`with_widest_vectors`], for work too brief to gain from AVX-512. It stays out of the caller's code.
#[inline(always)]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "code for more CPU features can be called no other way")
)]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    // A generic function that is never inlined is compiled once for all crates, which for WebAssembly is for size.
    #[cfg_attr(target_family = "wasm", inline(always))]
    #[cfg_attr(not(target_family = "wasm"), inline(never))]
    fn portable<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[cfg(target_arch = "x86_64")]
    if EXTENSIONS.avx2 && !is_kept_portable() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the features that it is compiled for have been detected.
        return unsafe { avx2(work) };
    }
    portable(work)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn is_kept_portable() -> bool {
    cfg_select! {
        test => PORTABLE.get(),
        _ => false,
    }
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
