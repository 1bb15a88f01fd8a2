//! Finding boxes and edges by where they are.

pub(super) mod box_tree;
pub(super) mod edge_index;
