//! The exact predicates, on which every yes-or-no answer rests, and the plane sweep that is built from them.

mod angle_sum;
pub(super) mod orient;
pub(super) mod segment;
pub(super) mod sweep_line;
