//! Checks a distance that a caller gives.

use crate::error::{Error, Result};
use crate::geometry::Point;

/// Checks a margin, a radius or a spacing.
pub fn length(field: &str, value: f64) -> Result<f64> {
    if value.is_nan() {
        Err(Error::invalid(field, format!("{field} is not a number")))
    } else if value < 0.0 {
        Err(Error::invalid(field, format!("{field} is {value:?}; a distance cannot be negative")))
    } else if value > Point::MAX_COORDINATE {
        Err(Error::invalid(field, format!("{field} is {value:?}; a distance can be at most 1e15")))
    } else {
        Ok(value.abs())
    }
}
