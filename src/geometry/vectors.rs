//! Runs a loop compiled for the widest vectors that this CPU has. The crate's only `unsafe`.
//!
//! It is the same source on every path, so the same operations in the same order, and the same bits. ARM needs
//! nothing here, since every 64-bit ARM has its vectors.

/// Calls `work`, which must be marked `#[inline(always)]` along with its loops, or it is compiled only once.
#[inline]
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "code for more CPU features can be called no other way")
)]
pub(super) fn with_widest_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn avx2(work: impl FnOnce()) {
            work();
        }

        #[target_feature(enable = "avx2,bmi2,popcnt,avx512dq,avx512vl")]
        fn avx512(work: impl FnOnce()) {
            work();
        }

        let has_avx512 = is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl");
        // SAFETY: the features that each is compiled for have just been detected.
        return unsafe { if has_avx512 { avx512(work) } else { avx2(work) } };
    }
    work();
}
