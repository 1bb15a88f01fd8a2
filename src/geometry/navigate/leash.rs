//! Moves of a bounded length. Their cost follows the ground within that length, and not the size of the mesh.

use foldhash::HashSet;

use super::mesh::{MeshPoint, sides_of};
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::floors::{Face, Spot, clip, fan_of, left_of};
use crate::geometry::outline::sides;
use crate::geometry::{AliasTable, Bounds, Point, Rng};

/// After this many draws, the mover stays where it is. Only ground that holds no point of its precision needs them all.
const MOST_DRAWS: usize = 4096;
const STEPS_PER_TRIANGLE: usize = 32;

impl<F: Footing> Navigator<'_, F> {
    /// The shortest way to a target that is uniform over all within `max_length` on foot, and `radius` in a straight line.
    ///
    /// Rejection sampling: a draw is uniform over ground that holds all such targets, and a search then tests it.
    pub(crate) fn wander_on_leash(
        &mut self,
        start: MeshPoint,
        [radius, max_length]: [f64; 2],
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, MoveError> {
        let reach = radius.min(max_length);
        let pieces = self.pieces_around(start, self.flooded(start, max_length, budget)?, reach);
        if let Some(target) = TargetTable::new(pieces) {
            for _ in 0..MOST_DRAWS {
                budget.spend(STEPS_PER_TRIANGLE)?;
                let Some(target) = target.draw(self, start.point, reach, rng) else { continue };
                if let Some(route) = self.route(start, target, max_length, budget)? {
                    return Ok(route);
                }
            }
        }
        self.route(start, start, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// The triangles that a way from `start` can reach without going further than `reach` from it.
    fn flooded(&self, start: MeshPoint, reach: f64, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        let mut found = Vec::from_iter(self.mesh.triangles_at(start));
        let (mut seen, mut next) = (HashSet::from_iter(found.iter().copied()), 0);
        while let Some(&triangle) = found.get(next) {
            budget.spend(STEPS_PER_TRIANGLE)?;
            let is_near = |&side: &u32| {
                let [a, b] = self.mesh.ends(side);
                start.point.closest_on_segment(a, b).distance(start.point) <= reach
            };
            let across = sides_of(triangle).into_iter().filter(is_near).filter_map(|side| self.mesh.twin(side));
            found.extend(across.map(|twin| twin / 3).filter(|&other| seen.insert(other)));
            next += 1;
        }
        Ok(found)
    }

    /// What `triangles` have of the square that reaches `reach` from `start`, each piece with its triangle.
    pub(super) fn pieces_around(&self, start: MeshPoint, triangles: Vec<u32>, reach: f64) -> Vec<(Face, u32)> {
        let size = self.region.bounds().size();
        let (square, mut pieces) = (Bounds::around([start.point]).grown(reach.min(size.x + size.y)), Vec::new());
        for triangle in triangles {
            let whole = self.mesh.vertices(triangle).map(|point| Spot { point, height: 0.0 });
            let mut add =
                |part: &[Spot]| pieces.extend(fan_of(part).filter(|it| it.area() > 0.0).map(|it| (it, triangle)));
            if whole.iter().all(|spot| square.contains(spot.point)) {
                add(&whole);
            } else {
                add(&sides(&square.corners()).fold(whole.to_vec(), |rest, side| clip(&rest, left_of(side))));
            }
        }
        pieces
    }

    /// `point` in the mover's precision, if it is in `triangle` and within `reach` of `center` however a client reads it.
    pub(super) fn as_target(&self, point: Point, triangle: u32, center: Point, reach: f64) -> Option<MeshPoint> {
        let point = self.precision.round(point);
        let fits = |reading: &Point| reading.distance(center) <= reach && self.mesh.holds(triangle, *reading);
        self.precision.readings(point).iter().all(fits).then_some(MeshPoint { point, triangle })
    }

    /// The first `max_length` of a route.
    pub(crate) fn cut_short(
        &self,
        mut route: Vec<MeshPoint>,
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, MoveError> {
        let mut left = max_length;
        for index in 1..route.len() {
            let (from, to) = (route[index - 1], route[index].point);
            let length = from.point.distance(to);
            if length > left {
                // Rounding the end must not make the way too long.
                let step = self.rounding_step(Point::new(1.0, 1.0) * Bounds::around([from.point, to]).magnitude()).x;
                let end = self.raycast(from, from.point.toward(to, (left - 8.0 * step).max(0.0) / length), budget)?;
                route.truncate(index);
                route.push(self.locate_near(end.point, end.triangle, budget)?.unwrap_or(from));
                break;
            }
            left -= length;
        }
        Ok(route)
    }
}

/// Pieces of triangles to draw a target from, by area.
pub(super) struct TargetTable {
    pieces: Vec<(Face, u32)>,
    table: AliasTable,
}

impl TargetTable {
    pub fn new(pieces: Vec<(Face, u32)>) -> Option<Self> {
        let table = (!pieces.is_empty()).then(|| AliasTable::new(pieces.iter().map(|(face, _)| face.area()).collect()));
        Some(Self { table: table?, pieces })
    }

    /// `None` if the point is further than `reach` from `center`, or is lost to rounding.
    pub fn draw<F: Footing>(
        &self,
        mover: &Navigator<F>,
        center: Point,
        reach: f64,
        rng: &mut Rng,
    ) -> Option<MeshPoint> {
        let (face, triangle) = self.pieces[self.table.pick(rng)];
        mover.as_target(rng.point_in(face.corners()), triangle, center, reach)
    }
}
