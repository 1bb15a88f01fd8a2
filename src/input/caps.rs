//! The limits on texts and numbers, and on all of a body once it is read.
//!
//! A name means one thing on every route, so the name alone decides.

use super::number;
use super::read_error::ReadResult;
use crate::error::{Code, Error};
use crate::limits::{Limits, TEXT};

/// What is read from a body may take this many times the limit on its bytes: `[0,0],` grows from 6 bytes to 24.
const GROWTH: usize = 4;

/// Keeps a small `--max-body` from refusing ordinary requests.
const LEAST_ALLOWANCE: usize = 1 << 20;

#[inline]
pub(super) fn check_text(field: &str, text: &str) -> ReadResult<()> {
    if text.len() > TEXT.max && matches!(field, "name" | "source" | "seed" | "tag" | "tags" | "exclude_tag") {
        TEXT.check(text.len())?;
    }
    Ok(())
}

/// Holds `x`, `near_x` and their like to the size of a coordinate.
#[inline]
pub(super) fn check_number(field: &str, value: f64) -> ReadResult<f64> {
    let is_axis = matches!(field.as_bytes(), [b'x'..=b'z'] | [.., b'_', b'x'..=b'z']);
    Ok(if is_axis { number::coordinate(value)? } else { value })
}

/// The bytes of memory that one body's values may still take, whatever their fields are called.
pub(super) struct Allowance(usize);

impl Allowance {
    pub(super) fn new(limits: Option<&Limits>) -> Self {
        Self(limits.map_or(usize::MAX, |limits| limits.body.max.saturating_mul(GROWTH).max(LEAST_ALLOWANCE)))
    }

    #[inline]
    pub(super) fn spend(&mut self, bytes: usize) -> ReadResult<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            let detail =
                format!("too many items; send less at a time. Once read, a body may take {GROWTH} times its limit");
            Error::new(Code::TooLarge, detail).advising(", set by --max-body")
        })?;
        Ok(())
    }
}
