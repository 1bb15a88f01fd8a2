//! Following a straight line through the mesh.
//!
//! It is the straight walk of Devillers, Pion and Teillaud, "Walking in a triangulation" (2002): from triangle to
//! triangle along the line, steered by exact predicates alone.

use std::hint::select_unpredictable;

use super::mesh::{Mesh, MeshPoint, next, previous, sides_of};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Point, orient};

/// Where a walk is, or where it ended.
#[derive(Clone, Copy)]
pub(super) enum WalkState {
    /// Passing through this triangle, or along a side of it.
    Triangle(u32),
    Corner(u32),
    Wall(u32),
}

/// Where a line leaves a triangle.
enum Exit {
    Corner(u32),
    Side(u32),
}

/// What a walk comes by.
pub(super) enum Passed {
    /// One that it goes through.
    Triangle(u32),
    /// One that it meets, or an end of a side that it crosses.
    Vertex(Point),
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

    pub(super) fn start_walk(&self, start: MeshPoint, to: Point) -> WalkState {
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
        mut visit: impl FnMut(u32),
    ) -> Result<(), Exhausted> {
        let visit = |passed| {
            if let Passed::Triangle(triangle) = passed {
                visit(triangle);
            }
        };
        self.walk_visiting(self.start_walk(from, to), [from.point, to], budget, visit).map(drop)
    }

    /// Follows the line from `origin` to `to`. Ends in the triangle that holds `to`, or at what is in the way.
    pub(super) fn walk(
        &self,
        at: WalkState,
        origin: Point,
        to: Point,
        budget: &mut Budget,
    ) -> Result<WalkState, Exhausted> {
        self.walk_visiting(at, [origin, to], budget, drop)
    }

    pub(super) fn walk_visiting(
        &self,
        mut at: WalkState,
        [origin, to]: [Point; 2],
        budget: &mut Budget,
        mut visit: impl FnMut(Passed),
    ) -> Result<WalkState, Exhausted> {
        loop {
            budget.spend(4)?;
            match at {
                WalkState::Triangle(triangle) => visit(Passed::Triangle(triangle)),
                WalkState::Corner(corner) => visit(Passed::Vertex(self.corner(corner).point)),
                WalkState::Wall(_) => {}
            }
            at = match at {
                WalkState::Wall(_) => return Ok(at),
                WalkState::Triangle(triangle) if self.holds(triangle, to) => return Ok(at),
                WalkState::Triangle(triangle) => match self.exit_of(triangle, origin, to) {
                    Exit::Corner(corner) => WalkState::Corner(corner),
                    Exit::Side(side) => self.cross_sides(side, [origin, to], budget, &mut visit)?,
                },
                WalkState::Corner(corner) => match self.leave_corner(corner, to, budget)? {
                    Some(triangle) => WalkState::Triangle(triangle),
                    None => return Ok(at),
                },
            };
        }
    }

    /// Crosses `side`, which has its ends strictly to the right and left of the line, and those after it. That takes two
    /// tests for each triangle. It stops at a wall, or in a triangle that holds `to` or has a vertex on the line.
    #[inline]
    fn cross_sides(
        &self,
        mut side: u32,
        [origin, to]: [Point; 2],
        budget: &mut Budget,
        mut visit: impl FnMut(Passed),
    ) -> Result<WalkState, Exhausted> {
        let [mut right, mut left] = self.ends(side);
        visit(Passed::Vertex(right));
        visit(Passed::Vertex(left));
        while let Some(entry) = self.twin(side) {
            budget.spend(4)?;
            let apex = self.point(previous(entry));
            let turn = orient(origin, to, apex);
            (side, right, left) =
                select_unpredictable(turn.is_gt(), (next(entry), right, apex), (previous(entry), apex, left));
            if turn.is_eq() || orient(right, left, to).is_ge() {
                return Ok(WalkState::Triangle(entry / 3));
            }
            visit(Passed::Triangle(entry / 3));
            visit(Passed::Vertex(apex));
        }
        Ok(WalkState::Wall(side))
    }

    fn exit_of(&self, triangle: u32, origin: Point, to: Point) -> Exit {
        let turns = self.vertices(triangle).map(|vertex| orient(origin, to, vertex));
        // Going round a triangle, the line is left where the vertices pass from its right to its left.
        let exit = (0..3).find(|&k| turns[k] < turns[(k + 1) % 3]).unwrap_or(0);
        let side = 3 * triangle + exit as u32;
        if turns[exit].is_eq() {
            Exit::Corner(self.start(side))
        } else if turns[(exit + 1) % 3].is_eq() {
            Exit::Corner(self.start(next(side)))
        } else {
            Exit::Side(side)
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
}
