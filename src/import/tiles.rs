//! Tile layers, whichever editor made them: where cells lie, and how a layer's tiles become zones.

mod area;
mod grid;
mod layer;

pub use self::area::TileUnion;
pub use self::grid::{Footprint, Grid, Stagger};
pub use self::layer::{CELLS, LayerBuilder, LayerDetails, Share};
