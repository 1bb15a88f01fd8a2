//! Plane geometry alone: no I/O, and exact wherever an answer is a yes or a no.

mod bounds;
mod budget;
mod point;

pub use bounds::Bounds;
pub use budget::{Budget, Exhausted};
pub use point::Point;
