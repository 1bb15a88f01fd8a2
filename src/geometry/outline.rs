//! Valid rings, and the ways to make them: repairing a drawn shape, or combining other outlines.

mod boolean;
mod cells;
mod cracks;
mod crossings;
mod error;
mod gaps;
mod inset;
mod isolated;
mod layers;
mod nesting;
mod offset;
mod overlay;
mod pairs;
mod repair;
mod rings;
mod simple;
mod tally;
mod tight_gaps;
mod trace;
mod untangle;
mod window;

pub(crate) use boolean::Magnitude;
pub(crate) use cells::Cells;
pub(crate) use cracks::{Flaws, crack_tolerance};
pub use error::OutlineError;
pub(crate) use inset::Berth;
pub(super) use offset::{arc, left_normal};
pub use repair::{Fill, Polygon, Repair, RepairKind, Shape};
pub(super) use rings::sides;
pub use rings::{Outline, Ring};
pub(crate) use window::Window;
