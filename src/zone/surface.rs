//! The height of each point of a zone, from the heights of the vertices that it was drawn with.

use std::sync::Arc;

use super::{HeightRange, Place};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, BoxTree, Face, Ground, Point, Region, Spot};

#[derive(Clone)]
pub(super) enum Surface {
    Unknown,
    /// The vertices have no heights, so points lie at an end of the range of heights.
    Floor(f64),
    /// The vertices all have this height.
    Level(f64),
    /// The height of each of the outline's vertices.
    Sloped(Arc<[f64]>),
    /// A mesh, or sloping ground whose range of heights is measured from it.
    Floors(Arc<Ground>),
    /// A composed zone, whose range is measured from the ground that its parts make.
    OverParts(Arc<HeightRange>),
}

impl Surface {
    /// Carries the heights of the `rings` as drawn over to their repaired `region`. `None` if they have none.
    pub(super) fn drape(rings: &[&[Place]], region: &Region, budget: &mut Budget) -> Result<Option<Self>> {
        let given = || rings.iter().copied().flatten().filter_map(|place| Some((place.point, place.height?)));
        let Some((_, first)) = given().next() else { return Ok(None) };
        if given().all(|(_, height)| height == first) {
            return Ok(Some(Self::Level(first)));
        }
        let ramp = Ramp::through(given);
        let lifted = |place: &Place| (place.point, place.height.unwrap_or_else(|| ramp.height_at(place.point)));

        let mut drawn: Vec<_> = rings.iter().copied().flatten().map(lifted).collect();
        budget.spend(drawn.len() * 20)?;
        drawn.sort_by(|a, b| a.0.sweep_order(b.0));
        let mut edges = None;
        let mut heights = Vec::with_capacity(region.outline().vertices().len());
        for &vertex in region.outline().vertices() {
            let same = drawn.get(drawn.partition_point(|(point, _)| point.sweep_order(vertex).is_lt()));
            heights.push(match same {
                Some(&(point, height)) if point == vertex => height,
                _ => edges.get_or_insert_with(|| Edges::new(rings, lifted)).height_near(vertex, budget)?,
            });
        }
        Ok(Some(Self::Sloped(heights.into())))
    }

    pub(super) fn height_of_vertex(&self, index: usize) -> Option<f64> {
        match self {
            Self::Unknown | Self::Floors(_) | Self::OverParts(_) => None,
            Self::Floor(height) | Self::Level(height) => Some(*height),
            Self::Sloped(heights) => heights.get(index).copied(),
        }
    }

    #[inline]
    pub(super) fn height_at(&self, point: Point, region: &Region, budget: &mut Budget) -> Result<Option<f64>> {
        match self {
            Self::Sloped(_) => Ok(self.height_in(region.triangle_near(point, budget)?, point, region)),
            Self::Floors(ground) => Ok(ground.height_over(point, None, budget)?),
            _ => Ok(self.height_of_vertex(0)),
        }
    }

    /// The height at a point of one of the region's triangles.
    pub(super) fn height_in(&self, triangle: usize, point: Point, region: &Region) -> Option<f64> {
        self.face(triangle, region).map(|face| face.height_at(point))
    }

    /// One of the region's triangles, if its corners have heights.
    pub(super) fn face(&self, triangle: usize, region: &Region) -> Option<Face> {
        let spot = |index: u32| {
            Some(Spot {
                point: *region.outline().vertices().get(index as usize)?,
                height: self.height_of_vertex(index as usize)?,
            })
        };
        let &[a, b, c] = region.triangles().get(triangle)?;
        Some(Face([spot(a)?, spot(b)?, spot(c)?]))
    }
}

/// The edges as drawn, for the vertices that a repair made where they cross.
struct Edges {
    ends: Vec<[(Point, f64); 2]>,
    tree: BoxTree,
}

impl Edges {
    fn new(rings: &[&[Place]], lifted: impl Fn(&Place) -> (Point, f64)) -> Self {
        let pairs = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let ends: Vec<_> = pairs.map(|(from, to)| [lifted(from), lifted(to)]).collect();
        let boxes: Vec<_> = ends.iter().map(|[from, to]| Bounds::around([from.0, to.0])).collect();
        Self { tree: BoxTree::new(&boxes), ends }
    }

    fn height_near(&self, point: Point, budget: &mut Budget) -> Result<f64> {
        let mut steps = 0;
        let nearest = self.tree.nearest(point, f64::INFINITY, |index| {
            steps += 2;
            let edge = self.ends.get(index as usize);
            edge.map_or(f64::INFINITY, |[from, to]| point.distance_squared(point.closest_on_segment(from.0, to.0)))
        });
        budget.spend(steps)?;
        let edge = nearest.and_then(|(index, _)| self.ends.get(index as usize));
        Ok(edge.map_or(0.0, |[from, to]| from.1 + (to.1 - from.1) * point.fraction_along(from.0, to.0)))
    }
}

/// The flat slope that best fits the heights that were given, for the vertices that have none.
struct Ramp {
    center: Point,
    height: f64,
    gradient: Point,
}

impl Ramp {
    fn through<I: Iterator<Item = (Point, f64)>>(given: impl Fn() -> I) -> Self {
        let share = 1.0 / given().count() as f64;
        let center = given().fold(Point::default(), |sum, (point, _)| sum + point * share);
        let height = given().map(|(_, height)| height * share).sum();
        let (mut xx, mut xy, mut yy, mut rise) = (0.0, 0.0, 0.0, Point::default());
        for (offset, above) in given().map(|(point, own)| (point - center, own - height)) {
            (xx, xy, yy) = (xx + offset.x * offset.x, xy + offset.x * offset.y, yy + offset.y * offset.y);
            rise = rise + offset * above;
        }
        let (determinant, spread) = (xx * yy - xy * xy, xx + yy);
        let gradient = if determinant > 1e-12 * spread * spread {
            Point::new(rise.x * yy - rise.y * xy, rise.y * xx - rise.x * xy) * (1.0 / determinant)
        } else {
            // The points are on one line, so the ramp is level across it.
            rise * (1.0 / spread)
        };
        let is_usable = gradient.x.is_finite() && gradient.y.is_finite();
        Self { center, height, gradient: if is_usable { gradient } else { Point::default() } }
    }

    fn height_at(&self, point: Point) -> f64 {
        let height = self.height + self.gradient.dot(point - self.center);
        height.clamp(-Point::MAX_COORDINATE, Point::MAX_COORDINATE)
    }
}
