//! What a region is asked, apart from holding a point: how far away it is, what touches it, and what passes through it.

pub(super) mod distance;
pub(super) mod nearest;
pub(super) mod overlap;
pub(super) mod passage;
pub(super) mod round_inward;
pub(super) mod triangles_along;
