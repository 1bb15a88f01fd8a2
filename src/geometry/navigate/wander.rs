//! A walk to a uniform random point of the mover's own island.

use super::mesh::MeshPoint;
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Constraints, Disc, Point, Rng};

/// Draws from the whole island, or from the square round the disc, before closing in on the overlap of the two.
const SIMPLE_DRAWS: usize = 16;

impl Navigator<'_> {
    /// The shortest path to a random target no farther than `radius`, which may be infinite, in a straight line.
    pub(crate) fn wander_from(
        &mut self,
        mut start: MeshPoint,
        radius: f64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, MoveError> {
        // A start at a pinch is on several islands, and takes the largest.
        let area = |triangle| self.mesh.cover_of(self.mesh.island(triangle)).area();
        for corner in self.mesh.corners_at(start) {
            budget.spend(1)?;
            let triangle = self.mesh.corner(corner).first / 3;
            if area(triangle) > area(start.triangle) {
                start.triangle = triangle;
            }
        }
        let target = self.target(start, radius, rng, budget)?.unwrap_or(start);
        self.route(start, target, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// Rejection sampling. Each draw is uniform over a shape that holds all the targets, so the accepted one is too.
    fn target(
        &self,
        start: MeshPoint,
        radius: f64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let (mesh, island) = (self.mesh, self.mesh.island(start.triangle));
        let keep = |point: Point, nearby: u32, budget: &mut Budget| {
            budget.spend(self.region.base.locate_cost())?;
            let point = self.precision.round(point);
            let in_reach = |reading: &Point| reading.distance(start.point) <= radius;
            if in_reach(&point)
                && let Some(located) = self.locate_near(point, nearby, budget)?
                && let [_, decimal] = self.precision.readings(point)
                && (decimal == point
                    || (in_reach(&decimal) && self.locate_near(decimal, located.triangle, budget)?.is_some()))
            {
                return Ok(Some(located));
            }
            Ok(None)
        };

        let cover = mesh.cover_of(island);
        let square_is_smaller = 4.0 * radius * radius < cover.area();
        for _ in 0..SIMPLE_DRAWS {
            let (point, nearby) = if square_is_smaller {
                (start.point + Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * (2.0 * radius), start.triangle)
            } else {
                let triangle = cover.at(rng.unit());
                // A patch may have removed that triangle, or cut it off.
                (rng.point_in(mesh.vertices(triangle)), if mesh.is_patched() { start.triangle } else { triangle })
            };
            if let Some(located) = keep(point, nearby, budget)? {
                return Ok(Some(located));
            }
        }
        let rounding = self.region.base.rounding_step(start.point, self.precision);
        if radius <= rounding.x.min(rounding.y) {
            return Ok(None);
        }
        let size = self.region.base.bounds().size();
        let disc = Disc { center: start.point, radius: radius.min(size.x + size.y) };
        let constraints = Constraints { near: Some(disc), ..Constraints::none(self.region.base, self.precision) };
        let mut near = self.region.triangles_near(disc.center, disc.radius, budget)?;
        near.retain(|&triangle| mesh.island(triangle) == island);
        let target = constraints.draw_among(near.into_iter().map(|it| mesh.vertices(it)).collect(), rng, budget)?;
        target.map_or(Ok(None), |point| keep(point, start.triangle, budget))
    }
}
