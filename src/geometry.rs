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

mod alias;
mod along;
mod angle_sum;
mod bounds;
mod box_tree;
mod cells;
mod closest;
mod density;
mod edge_index;
mod grid;
mod inset;
mod inward;
mod location;
mod movement;
mod nearest;
mod nesting;
mod orient;
mod outline;
mod overlap;
mod passage;
mod patch;
mod point;
mod precision;
mod random;
mod region;
mod sampler;
mod sampling_table;
mod scatter;
mod segment;
mod sweep_line;
#[cfg(test)]
pub(crate) mod tests;
mod triangulate;
mod union_find;
mod vectors;

pub(crate) use alias::AliasTable;
pub use bounds::Bounds;
pub(crate) use box_tree::BoxTree;
pub(crate) use cells::Cells;
pub(crate) use closest::Closest;
pub(crate) use density::{Density, WeightedOutlines};
pub(crate) use edge_index::EdgeIndex;
pub(crate) use grid::PairTester;
pub use location::Location;
pub(crate) use movement::{Avoidance, MeshPoint, MoveError, Mover, NavMesh, Search};
pub(crate) use nearest::Nearest;
pub(crate) use orient::orient;
pub use outline::{Fill, Outline, OutlineError, Polygon, Repair, RepairKind, Ring, Shape};
pub(crate) use outline::{Flaws, crack_tolerance};
pub(crate) use overlap::QueryShape;
pub(crate) use passage::Span;
pub use point::Point;
pub use precision::Precision;
pub(crate) use random::Rng;
pub use random::Seed;
pub use region::Region;
pub use sampler::Sampler;
pub(crate) use scatter::{Constraints, Disc, Margin};
pub(crate) use vectors::{prefetch, with_widest_vectors};

pub use crate::budget::{Budget, Exhausted};
