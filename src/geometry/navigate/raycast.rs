//! How far a straight step gets, and how it slides along a wall.

use super::hints::Hints;
use super::mesh::{Mesh, MeshPoint, next, previous};
use super::walk::{Passed, WalkState};
use super::{Footing, MoveError, Navigator};
use crate::budget::Budget;
use crate::geometry::query::round_inward::Rounder;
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
        if let Some(hints) = self.hints {
            Hints::build(hints, &self.mesh, self.region.bounds(), budget)?;
        }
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
        let (mut origin, mut has_slid) = (start.point, false);
        // The least distance from the line of any vertex on the way, times the step's length.
        let mut leeway = f64::INFINITY;
        let narrow = |passed| {
            if let Passed::Vertex(vertex) = passed {
                leeway = leeway.min(step.cross(vertex - origin).abs());
            }
        };
        let mut at = mesh.walk_visiting(mesh.start_walk(start, to), [origin, to], budget, narrow)?;
        while let Some((wall, ahead)) = self.grazed_wall(at, origin, to) {
            let end = mesh.corner(ahead).point;
            has_slid = true;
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
        let fraction = if hit { end.fraction_along(start.point, to) } else { 1.0 };
        let leeway = if has_slid { 0.0 } else { leeway * fraction };
        Ok(Cast {
            start: start.point,
            point: self.stop_at(MeshPoint { point: end, triangle }, (start, leeway), at, budget)?,
            triangle,
            fraction,
            normal: hit.then(|| mesh.normal(at, to).or(unit(step * -1.0)).unwrap_or(Point::new(1.0, 0.0))),
        })
    }

    /// The wall that stopped the walk by no more than rounding, and its corner ahead.
    fn grazed_wall(&self, at: WalkState, origin: Point, to: Point) -> Option<(u32, u32)> {
        self.mesh.walls(at).find_map(|wall| {
            let [a, b] = self.mesh.ends(wall);
            let (direction, along) = (unit(to - origin)?, unit(b - a)?);
            if along.cross(direction).abs() > SLIDE_SINE {
                return None;
            }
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
            let grazes = stray.abs() <= SLIDE_STEPS * rounding;
            (advances && grazes).then_some((wall, ahead))
        })
    }

    /// Rounds the end of a step, if it can to a point in plain sight of the start. A mover that a pinch stops is left
    /// just short of it, or its next step could go through.
    ///
    /// No vertex on the way is nearer to the line than `leeway`, divided by the distance from the start to the end.
    fn stop_at(
        &self,
        end: MeshPoint,
        (start, leeway): (MeshPoint, f64),
        at: WalkState,
        budget: &mut Budget,
    ) -> Result<Point, MoveError> {
        let hit = !matches!(at, WalkState::Triangle(_));
        let is_at_pinch = || self.mesh.corners_at(end).nth(1).is_some();
        if hit && end.point != start.point && is_at_pinch() {
            return Ok(self.round_in_sight(end, true, budget)?.point);
        }
        // A line to a point so near the end passes each vertex on the same side, and so needs no second walk.
        let (bounds, size) = (self.region.bounds(), self.region.bounds().size());
        let is_on_same_way = |point: Point| {
            let aside = (point.x - end.point.x).abs() + (point.y - end.point.y).abs() + bounds.rounding();
            2.0 * aside * (size.x + size.y) < leeway
        };
        let is_reached = |point| is_on_same_way(point) && self.mesh.holds(end.triangle, point);
        let is_past_wall = |point| {
            let WalkState::Wall(wall) = at else { return false };
            let [a, b] = self.mesh.ends(wall);
            is_on_same_way(point) && orient(a, b, point).is_lt()
        };
        let in_sight = |point, budget: &mut Budget| {
            let [float, decimal] = self.precision.readings(point);
            if is_past_wall(float) {
                return Ok(false);
            }
            let is_sure = is_reached(float) && (decimal == float || is_reached(decimal));
            // A patch's triangles may stray from the region by rounding.
            let is_inside =
                (is_sure && !self.mesh.is_patched()) || self.region.admits(end, point, self.precision, budget)?;
            Ok(is_inside && (is_sure || self.sees_rounded(start, point, budget)?))
        };
        match Rounder::new(bounds, self.precision).nudge(end.point, budget, in_sight)? {
            Some(point) => Ok(point),
            None if self.mesh.holds(end.triangle, end.point) => Ok(self.round_in_sight(end, false, budget)?.point),
            None => Ok(self.round_on_island(end, budget)?.point),
        }
    }
}

impl Mesh<'_> {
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
    Bounds::around([a, b]).closest_to(point)
}
