//! Plane geometry alone: no I/O, and exact wherever an answer is a yes or a no.
//!
//! A drawn [`Shape`] is repaired into an [`Outline`], whose rings are valid. A [`Region`] is an outline with the
//! indexes that queries need: a grid for point tests, and a triangulation for sampling and movement.
//!
//! ```
//! use zonekeeper::geometry::{Budget, Outline, Point, Polygon, Precision, Region, Seed, Shape};
//!
//! let outer = [(0.0, 0.0), (10.0, 0.0), (0.0, 10.0)].map(|(x, y)| Point::new(x, y)).to_vec();
//! let shape = Shape::Polygons(vec![Polygon { outer, holes: Vec::new() }]);
//! let mut budget = Budget::unlimited();
//! let (outline, _repairs) = Outline::repair(&shape, 1_000_000, &mut budget)?;
//! let pond = Region::new(outline, &mut budget)?;
//! assert!(pond.contains(Point::new(5.0, 5.0)));
//!
//! let mut ducks = [Point::default(); 6];
//! pond.sampler(Precision::F64).unwrap().fill(Seed::from_text("ducks"), 0, &mut ducks);
//! assert!(ducks.iter().all(|&duck| pond.contains(duck)));
//! # Ok::<(), zonekeeper::geometry::OutlineError>(())
//! ```
#![warn(missing_docs)]

mod boundary;
mod bounds;
mod clumps;
mod exact;
mod floors;
mod grid;
mod index;
mod location;
mod navigate;
mod outline;
mod patched_region;
mod point;
mod precision;
mod query;
mod region;
mod sample;
#[cfg(test)]
pub(crate) mod tests;
mod triangulate;
mod union_find;
mod vectors;

pub(crate) use boundary::Boundary;
pub use bounds::Bounds;
pub(crate) use clumps::{Clumps, Obstacle};
pub(crate) use exact::orient::orient;
pub(crate) use floors::{
    Ball, Build, Cutter, Face, FaceTable, Floors, Ground, Headroom, MAX_FLOORS, Mended, MeshError, Platform, Relief,
    Room, Spot, Stance, Station, Tolerances, indexed, platforms,
};
pub(crate) use grid::PairTester;
pub(crate) use index::box_tree::BoxTree;
pub(crate) use index::edge_index::EdgeIndex;
pub use location::Location;
pub(crate) use navigate::{
    Avoidance, Footing, Hop, Hops, Junction, MeshPoint, MoveError, NO_HOPS, NavMesh, Navigator, Pieces, Rates, Search,
    Way, hair_for, length_of,
};
pub(crate) use outline::{Berth, Cells, Flaws, Magnitude, Window, crack_tolerance};
pub use outline::{Fill, Outline, OutlineError, Polygon, Repair, RepairKind, Ring, Shape};
pub(crate) use patched_region::PatchedRegion;
pub use point::Point;
pub use precision::Precision;
pub(crate) use query::distance::Closest;
pub(crate) use query::nearest::Nearest;
pub(crate) use query::overlap::QueryShape;
pub(crate) use query::passage::Span;
pub use region::Region;
pub(crate) use sample::alias::AliasTable;
pub(crate) use sample::density::{Density, WeightedOutlines};
pub(crate) use sample::random::Rng;
pub use sample::random::Seed;
pub use sample::sampler::Sampler;
pub(crate) use sample::scatter::{Constraints, Disc, Margin};
pub(crate) use vectors::{prefetch, with_widest_vectors};

pub use crate::budget::{Budget, Exhausted};
