//! The four queries of a mover on a flat zone, from a caller's points to the geometry and back.

use super::setting::{FlatMover, length_of};
use super::{Nearest, Path, Raycast, refusal};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{self, MeshPoint, Point, Rng, Search};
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

    pub fn path(
        &self,
        [from, to]: [Position; 2],
        partial: bool,
        search: &mut Search,
        budget: &mut Budget,
    ) -> Result<Path> {
        let from = self.admit("from", from, budget)?;
        let mut on_mesh = self.on_mesh(budget)?;
        let goal = match self.admit("to", to, budget).and_then(|to| enter(&on_mesh, "to", to, budget)) {
            Err(Error { code: Code::OutsideZone | Code::NoRoom, .. }) if partial => None,
            goal => Some(goal?),
        };
        let (start, to) = (enter(&on_mesh, "from", from, budget)?, self.place("to", to)?);
        let (found, bends) = on_mesh.with_search(search, |on_mesh| -> Result<_> {
            Ok(match goal.map_or(Ok(None), |goal| on_mesh.path_between(start, goal, budget))? {
                Some(bends) => (true, bends),
                None if partial => (false, on_mesh.path_toward(start, to.point, budget)?),
                None => (false, Vec::new()),
            })
        })?;
        let to_height = to.height.map(|height| self.heights().clamp(height));
        let climb = self.climb(from, start.point, to_height, budget)?;
        Ok(Path {
            found,
            points: self.points_along(&bends, climb, budget)?,
            length: length_of(&bends),
            start_moved: self.moved(from.point, start.point),
            goal_moved: goal.and_then(|goal| self.moved(to.point, goal.point)),
        })
    }

    pub fn wander(
        &self,
        from: Position,
        radius: f64,
        rng: &mut Rng,
        search: &mut Search,
        budget: &mut Budget,
    ) -> Result<Path> {
        let from = self.admit("point", from, budget)?;
        let mut on_mesh = self.on_mesh(budget)?;
        let start = enter(&on_mesh, "point", from, budget)?;
        let bends = on_mesh.with_search(search, |on_mesh| on_mesh.wander_from(start, radius, rng, budget))?;
        // The height is drawn last, so that it changes nothing else about a seed's walk.
        let climb = self.climb(from, start.point, self.random_height(rng), budget)?;
        Ok(Path {
            found: true,
            points: self.points_along(&bends, climb, budget)?,
            length: length_of(&bends),
            start_moved: self.moved(from.point, start.point),
            goal_moved: None,
        })
    }
}

/// Moves the point that the caller calls `name` into the allowed area.
fn enter(on_mesh: &geometry::Navigator, name: &str, place: Place, budget: &mut Budget) -> Result<MeshPoint> {
    on_mesh.enter(place.point, budget).map_err(|cause| refusal(cause, name))
}
