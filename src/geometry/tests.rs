//! Seeded property tests of the core, and the shapes and oracle that other geometry tests share.

mod exactness;
pub(crate) mod oracle;
mod repairs;
pub(crate) mod shapes;
mod uniformity;
