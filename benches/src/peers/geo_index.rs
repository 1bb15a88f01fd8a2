//! The crate `geo`: alone for one zone, and under an R-tree from `rstar` for many.

use std::ops::ControlFlow;

use geo::algorithm::indexed::IntervalTreeMultiPolygon;
use geo::{Contains, Coord};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};
use zonekeeper::geometry::Point;

/// A polygon with no index, whose test visits every edge.
pub fn geo_polygon(ring: &[Point]) -> geo::Polygon {
    geo::Polygon::new(ring.iter().map(|point| (point.x, point.y)).collect(), Vec::new())
}

/// A polygon with `geo`'s index for point tests.
pub fn geo_interval_tree(ring: &[Point]) -> IntervalTreeMultiPolygon<f64> {
    IntervalTreeMultiPolygon::new(&geo_polygon(ring).into())
}

/// Numbered zones, with a bulk-loaded R-tree of their boxes.
pub struct GeoWorld<Zone> {
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    zones: Vec<Zone>,
}

impl<Zone: Contains<Coord>> GeoWorld<Zone> {
    pub fn new(rings: &[Vec<Point>], zone_of: fn(&[Point]) -> Zone) -> Self {
        let numbered_box = |(number, ring): (usize, &Vec<Point>)| {
            let corners = ring.iter().map(|point| AABB::from_point([point.x, point.y]));
            let bounds = corners.fold(AABB::new_empty(), |bounds, corner| bounds.merged(&corner));
            GeomWithData::new(Rectangle::from_aabb(bounds), number)
        };
        Self {
            boxes: RTree::bulk_load(rings.iter().enumerate().map(numbered_box).collect()),
            zones: rings.iter().map(|ring| zone_of(ring)).collect(),
        }
    }

    /// Calls `found` with the number of each zone that holds the point, in no order.
    pub fn locate(&self, Point { x, y }: Point, mut found: impl FnMut(usize)) {
        // A visitor is faster than `rstar`'s iterators, which keep a stack of their own.
        let _ = self.boxes.locate_all_at_point_int([x, y], |candidate| {
            if self.zones[candidate.data].contains(&Coord { x, y }) {
                found(candidate.data);
            }
            ControlFlow::<()>::Continue(())
        });
    }
}
