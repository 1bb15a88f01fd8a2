//! The four queries of a mover on a flat zone, from a caller's points to the geometry and back.

use super::routes::Trail;
use super::setting::FlatMover;
use super::{Nearest, Path, Raycast, Router, refusal};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{self, Hops, MeshPoint, PatchedRegion, Point, Rng};
use crate::position::Position;
use crate::zone::Place;

impl FlatMover<'_> {
    pub fn nearest(&self, point: Position, budget: &mut Budget) -> Result<Nearest> {
        let place = self.place("point", point)?;
        let found = self.nearest_in_plane(place.point, budget)?;
        let (across, up) = (if found.inside { 0.0 } else { found.boundary_distance }, self.heights().gap(place.height));
        // Where the vertices give no ground to stand on, the nearest height is the point's own.
        let own_height = place.height.filter(|_| self.keeps_height() || !self.has_ground());
        Ok(Nearest {
            point: self.position(found.point, own_height, budget)?,
            distance: if up > 0.0 { libm::hypot(across, up) } else { across },
            inside: found.inside && up == 0.0,
            boundary_distance: found.boundary_distance,
        })
    }

    pub fn raycast(&self, from: Position, to: Position, budget: &mut Budget) -> Result<Raycast> {
        let (from, to) = (self.admit("from", from, budget)?, self.place("to", to)?);
        let (on_mesh, slack) = (self.on_mesh(budget)?, self.slack(budget)?);
        let entry = |point, budget: &mut Budget| on_mesh.enter(point, budget);
        let cast =
            on_mesh.raycast_in_inset([from.point, to.point], entry, slack, budget).map_err(|it| refusal(it, "from"))?;
        let (mut end, mut fraction) = (cast.point, cast.fraction);
        let mut normal = cast.normal.map(|point| Place { point, height: None });

        let climb = self.climb(from, cast.start, to.height, budget)?;
        if let Some((reached, up)) = climb.and_then(|climb| climb.leaves(self.heights()))
            && (normal.is_none() || reached < fraction)
        {
            let stop = cast.start + (to.point - cast.start) * reached;
            end = on_mesh.raycast_in_inset([cast.start, stop], entry, slack, budget)?.point;
            (fraction, normal) = (reached, Some(Place { point: Point::default(), height: Some(up) }));
        }
        Ok(Raycast {
            hit: normal.is_some(),
            point: self.position(end, climb.map(|climb| climb.at(fraction)), budget)?,
            normal: normal.map(|normal| self.vector(normal)),
            fraction,
            start_moved: self.moved(from.point, cast.start),
        })
    }

    pub fn path(&self, [from, to]: [Position; 2], router: &mut Router, budget: &mut Budget) -> Result<Path> {
        let from = self.admit("from", from, budget)?;
        let mut on_mesh = self.on_mesh(budget)?;
        let goal = match self.admit("to", to, budget).and_then(|to| enter(&on_mesh, "to", to, budget)) {
            Err(Error { code: Code::OutsideZone | Code::NoRoom, .. }) if router.partial => None,
            goal => Some(goal?),
        };
        let (start, to) = (enter(&on_mesh, "from", from, budget)?, self.place("to", to)?);
        let nearest = |on_mesh: &geometry::Navigator, islands: &[u32], budget: &mut Budget| {
            on_mesh.nearest_on_islands(islands, to.point, budget)
        };
        let (found, way) = router.path(&mut on_mesh, start, goal, nearest, budget)?;
        let to_height = to.height.map(|height| self.heights().clamp(height));
        let heights = (self.climb(from, start.point, to_height, budget)?, self.trail());
        let path = match self.priced(budget)? {
            Some(priced) => router.cheapest_answer(&mut on_mesh, &way, priced, &heights, budget)?,
            None => router.answer(&on_mesh, &way, &heights, budget)?,
        };
        let goal_moved = goal.and_then(|goal| self.moved(to.point, goal.point));
        Ok(Path { found, start_moved: self.moved(from.point, start.point), goal_moved, ..path })
    }

    pub fn wander(
        &self,
        from: Position,
        radius: f64,
        rng: &mut Rng,
        router: &mut Router,
        budget: &mut Budget,
    ) -> Result<Path> {
        let from = self.admit("point", from, budget)?;
        let mut on_mesh = self.on_mesh(budget)?;
        let start = enter(&on_mesh, "point", from, budget)?;
        let way = router.wander(&mut on_mesh, (start, radius), rng, Some(geometry::Navigator::wander_from), budget)?;
        // The height is drawn last, so that it changes nothing else about a seed's walk.
        let heights = (self.climb(from, start.point, self.random_height(rng), budget)?, self.trail());
        Ok(Path {
            start_moved: self.moved(from.point, start.point),
            ..router.answer(&on_mesh, &way, &heights, budget)?
        })
    }

    fn trail<'b>(&self) -> impl Trail<'b, PatchedRegion<'b>> {
        |_: &geometry::Navigator, bends: &[MeshPoint], climb, budget: &mut Budget| {
            self.points_along(bends, climb, budget)
        }
    }

    pub fn islands_from(&self, name: &str, point: Position, hops: &Hops, budget: &mut Budget) -> Result<Vec<u32>> {
        let (place, on_mesh) = (self.admit(name, point, budget)?, self.on_mesh(budget)?);
        Ok(on_mesh.islands_from(enter(&on_mesh, name, place, budget)?, hops, budget)?)
    }

    pub fn island_middles(&self, budget: &mut Budget) -> Result<Vec<Position>> {
        Ok(self.mesh(budget)?.island_middles().map(|it| self.vector(Place { point: it.point, height: None })).collect())
    }
}

/// Moves the point that the caller calls `name` into the allowed area.
fn enter(on_mesh: &geometry::Navigator, name: &str, place: Place, budget: &mut Budget) -> Result<MeshPoint> {
    on_mesh.enter(place.point, budget).map_err(|cause| refusal(cause, name))
}
