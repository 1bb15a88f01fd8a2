//! How far a straight step gets.
//!
//! It is the straight walk of Devillers, Pion and Teillaud, "Walking in a triangulation" (2002): from triangle to
//! triangle along the line, steered by exact predicates alone.

use super::mesh::{Mesh, MeshPoint, next, previous, sides_of};
use super::{Footing, MoveError, Navigator};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point, orient};

/// Few points of a slanted wall can be written down exactly, so a step along one strays by rounding. It still slides
/// if it strays by no more than this many rounding steps, at an angle whose sine is at most `SLIDE_SINE`.
const SLIDE_STEPS: f64 = 4.0;
const SLIDE_SINE: f64 = 1.0 / 64.0;

/// A step along the straight part of an inset meets the first side of an arc at 15° at most, whose sine is under this.
const GLANCING_SINE: f64 = 0.27;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cast {
    /// Where the step starts, once it has been moved into the region.
    pub start: Point,
    /// Where the step ends, rounded inward.
    pub point: Point,
    /// The triangle that it ends in, or next to.
    pub triangle: u32,
    /// How much of the step that is, from 0 to 1.
    pub fraction: f64,
    /// The inward unit normal of what stopped it, if anything did.
    pub normal: Option<Point>,
}

/// Where a walk is, or where it ended.
#[derive(Clone, Copy)]
enum WalkState {
    /// Passing through this triangle, or along a side of it.
    Triangle(u32),
    Corner(u32),
    Wall(u32),
}

impl<F: Footing> Navigator<'_, F> {
    /// A step in an inset that rounding has widened by less than `slack`. One at exactly the margin from a wall would
    /// catch on that, so a step that is stopped at a shallow angle is tried again, moved aside by `slack`.
    ///
    /// `enter` moves a start into the allowed area.
    pub(crate) fn raycast_in_inset(
        &self,
        [from, to]: [Point; 2],
        enter: impl Fn(Point, &mut Budget) -> Result<MeshPoint, MoveError>,
        slack: f64,
        budget: &mut Budget,
    ) -> Result<Cast, MoveError> {
        let cast = self.raycast(enter(from, budget)?, to, budget)?;
        let (Some(normal), Some(along)) = (cast.normal, unit(to - from)) else { return Ok(cast) };
        if slack == 0.0 || normal.dot(along).abs() > GLANCING_SINE {
            return Ok(cast);
        }
        let aside = Point::new(-along.y, along.x) * slack.copysign(along.cross(normal));
        let retried = self.raycast(enter(from + aside, budget)?, to + aside, budget)?;
        let gets_clear = retried.normal != cast.normal && retried.fraction > cast.fraction;
        Ok(if gets_clear { Cast { start: cast.start, ..retried } } else { cast })
    }

    pub(crate) fn raycast(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<Cast, MoveError> {
        let mesh = self.mesh;
        let start = mesh.facing(from, to, budget)?;
        let step = to - start.point;
        let mut origin = start.point;
        let mut at = mesh.walk(mesh.start_walk(start, to), origin, to, budget)?;
        while let Some((wall, ahead)) = self.grazed_wall(at, origin, to) {
            let end = mesh.corner(ahead).point;
            if (to - end).dot(to - origin) <= 0.0 {
                at = WalkState::Triangle(wall / 3);
            } else {
                origin = end;
                at = mesh.walk(WalkState::Corner(ahead), origin, to, budget)?;
            }
        }
        let (end, triangle) = match at {
            WalkState::Triangle(triangle) => (to, triangle),
            WalkState::Corner(corner) => (mesh.corner(corner).point, mesh.corner(corner).first / 3),
            WalkState::Wall(wall) => (crossing(origin, to, mesh.ends(wall)), wall / 3),
        };
        let hit = !matches!(at, WalkState::Triangle(_));
        Ok(Cast {
            start: start.point,
            point: self.stop_at(MeshPoint { point: end, triangle }, start, hit, budget)?,
            triangle,
            fraction: if hit { end.fraction_along(start.point, to) } else { 1.0 },
            normal: hit.then(|| mesh.normal(at, to).or(unit(step * -1.0)).unwrap_or(Point::new(1.0, 0.0))),
        })
    }

    /// The wall that stopped the walk by no more than rounding, and its corner ahead.
    fn grazed_wall(&self, at: WalkState, origin: Point, to: Point) -> Option<(u32, u32)> {
        let direction = unit(to - origin)?;
        self.mesh.walls(at).find_map(|wall| {
            let [a, b] = self.mesh.ends(wall);
            let along = unit(b - a)?;
            let ahead = self.mesh.start(if along.dot(direction) > 0.0 { next(wall) } else { wall });
            let end = self.mesh.corner(ahead).point;
            let (last, stray) = if (to - end).dot(direction) <= 0.0 {
                (to, along.cross(to - a))
            } else {
                (end, direction.cross(end - origin))
            };
            let size = Bounds::around([origin, last]).magnitude();
            let rounding = self.rounding_step(Point::new(size, size)).x;
            let is_at_end = matches!(at, WalkState::Corner(here) if here == ahead);
            let advances = (end - origin).dot(direction) > 0.0 && !is_at_end;
            let grazes = along.cross(direction).abs() <= SLIDE_SINE && stray.abs() <= SLIDE_STEPS * rounding;
            (advances && grazes).then_some((wall, ahead))
        })
    }

    /// Rounds the end of a step, if it can to a point in plain sight of the start. A mover that a pinch stops is left
    /// just short of it, or its next step could go through.
    fn stop_at(&self, end: MeshPoint, start: MeshPoint, hit: bool, budget: &mut Budget) -> Result<Point, MoveError> {
        let is_at_pinch = || self.mesh.corners_at(end).nth(1).is_some();
        if hit && end.point != start.point && is_at_pinch() {
            return Ok(self.round_in_sight(end, true, budget)?.point);
        }
        let in_sight = |point, budget: &mut Budget| self.sees_rounded(start, point, budget);
        match self.region.nudge(end, self.precision, budget, in_sight)? {
            Some(point) => Ok(point),
            None if self.mesh.holds(end.triangle, end.point) => Ok(self.round_in_sight(end, false, budget)?.point),
            None => Ok(self.round_on_island(end, budget)?.point),
        }
    }
}

impl Mesh<'_> {
    /// Whether a mover can go straight from `from` to `to`. Exact. At a pinch, it is on the side of its triangle.
    pub(super) fn sees(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        Ok(matches!(self.walk(self.start_walk(from, to), from.point, to, budget)?, WalkState::Triangle(_)))
    }

    /// `to`, with a triangle that holds it, if a mover can go straight there.
    pub(super) fn walk_to(
        &self,
        from: MeshPoint,
        to: Point,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let end = self.walk(self.start_walk(from, to), from.point, to, budget)?;
        Ok(if let WalkState::Triangle(triangle) = end { Some(MeshPoint { point: to, triangle }) } else { None })
    }

    /// The wall that stops a straight walk to `to`, unless that is stopped at a corner or not at all.
    pub(super) fn wall_toward(
        &self,
        from: MeshPoint,
        to: Point,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Exhausted> {
        let end = self.walk(self.start_walk(from, to), from.point, to, budget)?;
        Ok(if let WalkState::Wall(wall) = end { Some(wall) } else { None })
    }

    /// `point`, which `corner` must be able to see, with a triangle that holds it.
    pub(super) fn locate_from(&self, corner: u32, point: Point, budget: &mut Budget) -> Result<MeshPoint, Exhausted> {
        let origin = self.at_corner(corner);
        Ok(match self.walk(WalkState::Corner(corner), origin.point, point, budget)? {
            WalkState::Triangle(triangle) => MeshPoint { point, triangle },
            // Nothing is in the way, so no walk ends here.
            WalkState::Corner(_) | WalkState::Wall(_) => origin,
        })
    }

    /// `located` on the side that faces `to`, if it is at a pinch.
    pub(super) fn facing(&self, located: MeshPoint, to: Point, budget: &mut Budget) -> Result<MeshPoint, Exhausted> {
        for corner in self.corners_at(located) {
            if let Some(triangle) = self.leave_corner(corner, to, budget)? {
                return Ok(MeshPoint { triangle, ..located });
            }
        }
        Ok(located)
    }

    fn start_walk(&self, start: MeshPoint, to: Point) -> WalkState {
        let crossed = sides_of(start.triangle).into_iter().find(|&side| {
            let [a, b] = self.ends(side);
            orient(a, b, start.point).is_eq() && orient(a, b, to).is_lt()
        });
        let off_vertex = crossed.map_or(WalkState::Triangle(start.triangle), |side| self.cross(side));
        self.corners_at(start).next().map_or(off_vertex, WalkState::Corner)
    }

    /// Calls `visit` with each triangle that a straight walk passes through, in order.
    pub(super) fn visit_along(
        &self,
        from: MeshPoint,
        to: Point,
        budget: &mut Budget,
        visit: impl FnMut(u32),
    ) -> Result<(), Exhausted> {
        self.walk_visiting(self.start_walk(from, to), [from.point, to], budget, visit).map(drop)
    }

    /// Follows the line from `origin` to `to`. Ends in the triangle that holds `to`, or at what is in the way.
    fn walk(&self, at: WalkState, origin: Point, to: Point, budget: &mut Budget) -> Result<WalkState, Exhausted> {
        self.walk_visiting(at, [origin, to], budget, drop)
    }

    fn walk_visiting(
        &self,
        mut at: WalkState,
        [origin, to]: [Point; 2],
        budget: &mut Budget,
        mut visit: impl FnMut(u32),
    ) -> Result<WalkState, Exhausted> {
        loop {
            budget.spend(4)?;
            if let WalkState::Triangle(triangle) = at {
                visit(triangle);
            }
            at = match at {
                WalkState::Wall(_) => return Ok(at),
                WalkState::Triangle(triangle) if self.holds(triangle, to) => return Ok(at),
                WalkState::Triangle(triangle) => self.leave_triangle(triangle, origin, to),
                WalkState::Corner(corner) => match self.leave_corner(corner, to, budget)? {
                    Some(triangle) => WalkState::Triangle(triangle),
                    None => return Ok(at),
                },
            };
        }
    }

    fn leave_triangle(&self, triangle: u32, origin: Point, to: Point) -> WalkState {
        let turns = self.vertices(triangle).map(|vertex| orient(origin, to, vertex));
        // Going round a triangle, the line is left where the vertices pass from its right to its left.
        let exit = (0..3).find(|&k| turns[k] < turns[(k + 1) % 3]).unwrap_or(0);
        let side = 3 * triangle + exit as u32;
        if turns[exit].is_eq() {
            WalkState::Corner(self.start(side))
        } else if turns[(exit + 1) % 3].is_eq() {
            WalkState::Corner(self.start(next(side)))
        } else {
            self.cross(side)
        }
    }

    /// The triangle of the corner's fan that faces `to`.
    fn leave_corner(&self, corner: u32, to: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        let point = self.corner(corner).point;
        for side in self.fan(corner) {
            budget.spend(2)?;
            if orient(point, self.point(next(side)), to).is_ge()
                && orient(point, self.point(previous(side)), to).is_le()
            {
                return Ok(Some(side / 3));
            }
        }
        Ok(None)
    }

    fn cross(&self, side: u32) -> WalkState {
        self.twin(side).map_or(WalkState::Wall(side), |twin| WalkState::Triangle(twin / 3))
    }

    /// The walls where a walk ended.
    fn walls(&self, at: WalkState) -> impl Iterator<Item = u32> {
        let walls = match at {
            WalkState::Triangle(_) => [None, None],
            WalkState::Wall(wall) => [Some(wall), None],
            WalkState::Corner(corner) => [Some(self.corner(corner).first), Some(previous(self.corner(corner).last))],
        };
        walls.into_iter().flatten()
    }

    /// The mean inward normal of the walls that `to` is behind. The two at the tip of a needle may cancel out.
    fn normal(&self, at: WalkState, to: Point) -> Option<Point> {
        let blocking = self.walls(at).map(|wall| self.ends(wall)).filter(|&[a, b]| orient(a, b, to).is_lt());
        let along = blocking.filter_map(|[a, b]| unit(b - a)).fold(Point::default(), |sum, along| sum + along);
        unit(Point::new(0.0 - along.y, along.x))
    }
}

/// `vector` scaled to length 1, unless it has none.
pub(super) fn unit(vector: Point) -> Option<Point> {
    let length = vector.dot(vector).sqrt();
    (length > 0.0).then(|| Point::new(vector.x / length + 0.0, vector.y / length + 0.0))
}

/// Where a step meets a wall that it is known to cross. Exact on each axis that either of them is square to.
fn crossing(origin: Point, to: Point, [a, b]: [Point; 2]) -> Point {
    let fraction = (a - origin).cross(b - a) / (to - origin).cross(b - a);
    let point = origin + (to - origin) * if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
    let wall = Bounds::around([a, b]);
    Point::new(point.x.clamp(wall.min.x, wall.max.x), point.y.clamp(wall.min.y, wall.max.y))
}
