//! Random points in a region: `sampler` draws them freely, and `scatter` under constraints.

pub(super) mod alias;
pub(super) mod density;
pub(super) mod random;
pub(super) mod sampler;
pub(super) mod sampling_table;
pub(super) mod scatter;
