//! Libraries that are compared with in process, each used as an expert would use it.

mod earcut_sampler;
mod geo_index;
mod tg;

pub use earcut_sampler::EarcutSampler;
pub use geo_index::{GeoWorld, geo_interval_tree, geo_polygon};
pub use tg::Tg;
