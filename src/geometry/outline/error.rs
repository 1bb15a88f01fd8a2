//! Why an outline or a region could not be made.

use crate::budget::Exhausted;

/// Why a shape cannot become a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// It encloses nothing.
    #[error("the shape has no area")]
    NoArea,
    /// A coordinate is not a number, or is larger than [`MAX_COORDINATE`](crate::geometry::Point::MAX_COORDINATE).
    #[error("a coordinate is not a number between -1e15 and 1e15")]
    OutOfRange,
    /// Its rings cross at more points than were allowed.
    #[error("the rings cross at too many points")]
    TooManyCrossings,
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
}
