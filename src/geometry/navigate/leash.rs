//! Random targets on any mesh, by links too. With a bounded length, the cost follows the ground within that length.

use foldhash::HashSet;

use super::hops::Hops;
use super::mesh::{MeshPoint, sides_of};
use super::way::Way;
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::floors::{Face, Spot, clip, fan_of, left_of};
use crate::geometry::outline::sides;
use crate::geometry::{AliasTable, Bounds, Point, Rng};

/// After this many draws, the mover stays where it is. Only ground that holds no point of its precision needs them all.
const MOST_DRAWS: usize = 4096;
const STEPS_PER_TRIANGLE: usize = 32;

/// Draws from whole islands, before closing in on the square round the disc.
const SIMPLE_DRAWS: usize = 8;

/// Draws from that square, before the mover stays where it is.
const CLOSE_DRAWS: usize = 256;

impl<F: Footing> Navigator<'_, F> {
    /// The cheapest way to a target that is uniform over all within a way of `max_length`, and `radius` in a straight line.
    ///
    /// Rejection sampling: a draw is uniform over ground that holds all such targets, and a search then tests it.
    pub(crate) fn wander_on_leash(
        &mut self,
        start: MeshPoint,
        [radius, max_length]: [f64; 2],
        hops: &Hops,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Way, MoveError> {
        let reach = radius.min(max_length);
        let pieces = self.pieces_around(start, self.flooded(start, max_length, hops, budget)?, reach);
        if let Some(target) = TargetTable::new(pieces) {
            for _ in 0..MOST_DRAWS {
                budget.spend(STEPS_PER_TRIANGLE)?;
                let Some(target) = target.draw(self, start.point, reach, rng) else { continue };
                if let Some(way) = self.way([start, target], hops, max_length, budget)? {
                    return Ok(way);
                }
            }
        }
        self.way([start, start], hops, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// The cheapest way to a target that is uniform over all that can be reached, no farther than `radius` in the plane.
    pub(crate) fn wander_freely(
        &mut self,
        start: MeshPoint,
        radius: f64,
        hops: &Hops,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Way, MoveError> {
        let target = self.random_target(start, radius, &self.islands_from(start, hops, budget)?, rng, budget)?;
        self.way([start, target], hops, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)
    }

    fn random_target(
        &self,
        start: MeshPoint,
        radius: f64,
        islands: &[u32],
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<MeshPoint, Exhausted> {
        let mesh = self.mesh;
        budget.spend(4 * islands.len())?;
        let by_area =
            (islands.len() > 1).then(|| AliasTable::new(islands.iter().map(|&it| mesh.cover_of(it).area()).collect()));
        for _ in 0..SIMPLE_DRAWS {
            let island = islands[by_area.as_ref().map_or(0, |table| table.pick(rng))];
            let triangle = mesh.cover_of(island).at(rng.unit());
            let point = rng.point_in(mesh.vertices(triangle));
            // A patch may have removed that triangle, or cut it off.
            let holder = if mesh.is_patched() { self.region.find(point, 0, budget)? } else { Some(triangle) };
            let holder = holder.filter(|&holder| mesh.island(holder) == island);
            if let Some(target) = holder.and_then(|holder| self.as_target(point, holder, start.point, radius)) {
                return Ok(target);
            }
        }
        let mut near = self.region.triangles_near(start.point, radius, budget)?;
        near.retain(|&triangle| islands.binary_search(&mesh.island(triangle)).is_ok());
        budget.spend(STEPS_PER_TRIANGLE * near.len())?;
        let Some(table) = TargetTable::new(self.pieces_around(start, near, radius)) else { return Ok(start) };
        Ok((0..CLOSE_DRAWS).find_map(|_| table.draw(self, start.point, radius, rng)).unwrap_or(start))
    }

    /// The triangles that a way from `start` can reach without going further than `reach` from it.
    fn flooded(&self, start: MeshPoint, reach: f64, hops: &Hops, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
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
            for (_, hop) in hops.entered_in(triangle).filter(|(_, hop)| hop.exit.point.distance(start.point) <= reach) {
                budget.spend(STEPS_PER_TRIANGLE)?;
                found.extend(self.mesh.triangles_at(hop.exit).filter(|&other| seen.insert(other)));
            }
            next += 1;
        }
        Ok(found)
    }

    /// What `triangles` have of the square that reaches `reach` from `start`, each piece with its triangle.
    fn pieces_around(&self, start: MeshPoint, triangles: Vec<u32>, reach: f64) -> Vec<(Face, u32)> {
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
    fn as_target(&self, point: Point, triangle: u32, center: Point, reach: f64) -> Option<MeshPoint> {
        let point = self.precision.round(point);
        let fits = |reading: &Point| reading.distance(center) <= reach && self.mesh.holds(triangle, *reading);
        self.precision.readings(point).iter().all(fits).then_some(MeshPoint { point, triangle })
    }
}

/// Pieces of triangles to draw a target from, by area.
struct TargetTable {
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
