//! Valid rings, and the ways to make them: repairing a drawn shape, or combining other outlines.

mod boolean;
mod crossings;
mod error;
mod layers;
mod overlay;
mod repair;
mod rings;
mod tally;
mod trace;

pub use error::OutlineError;
pub use repair::{Fill, Polygon, Repair, RepairKind, Shape};
pub(super) use rings::sides;
pub use rings::{Outline, Ring};
