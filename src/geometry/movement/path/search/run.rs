//! One run of the search: how the start, a corner and a cone are each expanded.

use std::cmp::{Ordering, Reverse};

use super::{Search, Waypoint};
use crate::geometry::movement::mesh::{Corner, Mesh, MeshPoint, next, previous};
use crate::geometry::movement::path::cone::{Cone, Ray};
use crate::geometry::{Budget, Exhausted, Point, orient};

/// Steps of budget for one triangle, with its share of the queue.
const TRIANGLE_COST: usize = 8;
/// Steps of budget for room for one more waiting cone. The price is what bounds the search's memory.
const CONE_ROOM_COST: usize = 500;
/// A way counts as shorter than another only if it is under this share of it, which no rounding can bring about.
const SURELY_SHORTER: f64 = 1.0 - 1e-9;
/// A cone that does not split is tested against other ways once in this many triangles.
const TRIANGLES_PER_FILTER: usize = 4;
/// Marks a queue entry as a waypoint, where the others are cones.
const WAYPOINT: u32 = 1 << 31;

/// One run of the search, toward one goal.
pub(super) struct Run<'a> {
    pub memory: &'a mut Search,
    pub mesh: &'a Mesh<'a>,
    pub goal: Point,
    /// The triangles that hold the goal: the same one twice, unless it is on an edge.
    pub goal_triangles: [u32; 2],
    pub goal_rank: u32,
    /// Whether to follow only paths that wrap round the corners that they bend at.
    pub taut: bool,
    /// The shortest whole path so far, and its last waypoint before the goal.
    pub shortest: f64,
    pub last_waypoint: Option<u32>,
}

impl Run<'_> {
    /// Says whether `start` is on the goal's island.
    pub fn search(&mut self, start: MeshPoint, budget: &mut Budget) -> Result<bool, Exhausted> {
        let mesh = self.mesh;
        let Search { waypoints, cones, vacant, queue, .. } = &mut *self.memory;
        waypoints.clear();
        vacant.clear();
        cones.clear();
        queue.clear();
        let point = start.point;
        waypoints.push(Waypoint {
            point,
            corner: u32::MAX,
            parent: 0,
            walked: 0.0,
            least_walked: 0.0,
            turn: Ordering::Equal,
            expanded: true,
        });

        let mut on_island = false;
        for triangle in mesh.triangles_at(start) {
            budget.spend(TRIANGLE_COST)?;
            if mesh.island(triangle) == mesh.island(self.goal_triangles[0]) {
                on_island = true;
                self.expand_start(point, triangle, budget)?;
            }
        }
        while let Some(Reverse((bound, entry))) = self.memory.queue.pop()
            && f64::from_bits(bound) < self.shortest
        {
            if entry & WAYPOINT == 0 {
                self.memory.vacant.push(entry);
                self.expand_cone(self.memory.cones[entry as usize], budget)?;
            } else {
                self.expand_waypoint(entry & !WAYPOINT, budget)?;
            }
        }
        Ok(on_island)
    }

    fn expand_start(&mut self, start: Point, triangle: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        if self.goal_triangles.contains(&triangle) {
            self.reach_goal(0);
            return Ok(());
        }
        for side in 3 * triangle..3 * triangle + 3 {
            let [right, left] = self.mesh.ends(side);
            if right != start {
                self.visit_corner(0, self.mesh.start(side), [true; 2]);
            }
            if orient(right, left, start).is_gt() {
                self.queue_cone(Cone { root: 0, side, right: Ray::toward(right), left: Ray::toward(left) }, budget)?;
            }
        }
        Ok(())
    }

    /// Looks round the corner: from its far wall back to the line that the path arrived on.
    fn expand_waypoint(&mut self, root: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, waypoint) = (self.mesh, self.memory.waypoints[root as usize]);
        if waypoint.expanded || self.is_beaten(waypoint.walked, waypoint.least_walked) {
            return Ok(());
        }
        self.memory.waypoints[root as usize].expanded = true;
        let onward = Ray::away_from(self.memory.waypoints[waypoint.parent as usize].point);
        let (corner, leftward) = (mesh.corner(waypoint.corner), waypoint.turn.is_gt());
        let (mut side, wall_end) =
            if leftward { (corner.last, previous(corner.last)) } else { (corner.first, next(corner.first)) };

        self.visit_corner(root, mesh.start(wall_end), [true; 2]);
        if self.taut && onward.side_of(waypoint.point, mesh.point(wall_end)).is_eq() {
            if self.goal_triangles.contains(&(side / 3)) {
                self.reach_goal(root);
            }
            return Ok(());
        }
        loop {
            budget.spend(TRIANGLE_COST)?;
            if self.goal_triangles.contains(&(side / 3)) {
                self.reach_goal(root);
                return Ok(());
            }
            let [right, left] = mesh.ends(next(side));
            let mut cone = Cone { root, side: next(side), right: Ray::toward(right), left: Ray::toward(left) };
            let (inner, limit) =
                if leftward { (next(side), &mut cone.right) } else { (previous(side), &mut cone.left) };
            let turn = if self.taut { onward.side_of(waypoint.point, mesh.point(inner)) } else { waypoint.turn };
            if turn == waypoint.turn || turn.is_eq() {
                self.visit_corner(root, mesh.start(inner), [true; 2]);
            } else {
                *limit = onward;
            }
            self.queue_cone(cone, budget)?;
            let following = if leftward { mesh.clockwise(side) } else { mesh.counter_clockwise(side) };
            match following {
                Some(following) if turn == waypoint.turn => side = following,
                _ => return Ok(()),
            }
        }
    }

    /// Carries the cone from triangle to triangle until it splits or ends.
    fn expand_cone(&mut self, mut cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, root) = (self.mesh, self.memory.waypoints[cone.root as usize].point);
        let mut crossed = 0;
        while let Some(entry) = mesh.twin(cone.side) {
            budget.spend(TRIANGLE_COST)?;
            if crossed % TRIANGLES_PER_FILTER == 0 && self.is_dominated(&cone) {
                break;
            }
            crossed += 1;
            if self.goal_triangles.contains(&(entry / 3)) {
                let goal_is_in_cone =
                    cone.right.side_of(root, self.goal).is_ge() && cone.left.side_of(root, self.goal).is_le();
                if goal_is_in_cone {
                    self.reach_goal(cone.root);
                }
                break;
            }
            let (right_side, left_side) = (next(entry), previous(entry));
            let apex = mesh.point(left_side);
            let (from_right, from_left) = (cone.right.side_of(root, apex), cone.left.side_of(root, apex));
            let open = [right_side, left_side].map(|side| mesh.leads_to(side, self.goal_rank));
            if from_right.is_ge() && from_left.is_le() {
                self.visit_corner(cone.root, mesh.start(left_side), open);
            }
            let apex_is_in_cone = from_right.is_gt() && from_left.is_lt();
            let split = apex_is_in_cone.then_some(Ray::toward(apex));
            let right_part = Cone { side: right_side, left: split.unwrap_or(cone.left), ..cone };
            let left_part = Cone { side: left_side, right: split.unwrap_or(cone.right), ..cone };
            cone = match (open[0] && from_right.is_gt(), open[1] && from_left.is_lt()) {
                (true, false) => right_part,
                (false, true) => left_part,
                (false, false) => break,
                (true, true) => {
                    self.queue_cone(right_part, budget)?;
                    return self.queue_cone(left_part, budget);
                }
            };
        }
        Ok(())
    }

    /// Takes note of a corner that `root` can see. `open` says whether there is a way on past its right, and its left.
    #[inline]
    fn visit_corner(&mut self, root: u32, index: u32, open: [bool; 2]) {
        let corner = self.mesh.corner(index);
        if corner.point == self.goal {
            return self.reach_goal(root);
        }
        let (point, from) = (corner.point, &self.memory.waypoints[root as usize]);
        let (from, walked) = (from.point, from.walked + from.point.distance(point));
        let place = self.waypoint_at(index, point);
        let known = &mut self.memory.waypoints[place as usize];
        known.least_walked = known.least_walked.min(walked);
        let Waypoint { least_walked, .. } = *known;
        if !corner.is_reflex || known.expanded || known.walked <= walked || self.is_beaten(walked, least_walked) {
            return;
        }
        let Some(turn) = (if self.taut { taut_turn(from, corner, open) } else { Some(Ordering::Greater) }) else {
            return;
        };
        self.memory.waypoints[place as usize] =
            Waypoint { point, corner: index, parent: root, walked, least_walked, turn, expanded: false };
        let bound = walked + point.distance(self.goal);
        self.memory.queue.push(Reverse((bound.to_bits(), place | WAYPOINT)));
    }

    /// The place of a corner's waypoint, which is made if the corner has none.
    #[inline]
    fn waypoint_at(&mut self, corner: u32, point: Point) -> u32 {
        if self.known(corner).is_none() {
            self.memory.waypoint_of[corner as usize] = self.memory.waypoints.len() as u32;
            let (walked, turn) = (f64::INFINITY, Ordering::Equal);
            let unreached = Waypoint { point, corner, parent: 0, walked, least_walked: walked, turn, expanded: false };
            self.memory.waypoints.push(unreached);
        }
        self.memory.waypoint_of[corner as usize]
    }

    #[inline]
    fn known(&self, corner: u32) -> Option<&Waypoint> {
        let place = self.memory.waypoint_of[corner as usize];
        self.memory.waypoints.get(place as usize).filter(|known| known.corner == corner)
    }

    /// Whether a way of length `walked` can be part of no shortest path, since one of length `other` ends where it does.
    #[inline]
    fn is_beaten(&self, walked: f64, other: f64) -> bool {
        self.taut && other < SURELY_SHORTER * walked
    }

    /// Whether a way through one end of the cone's side is shorter to all of the cone's part of it.
    ///
    /// Along the side, that way grows at least as fast as the cone's, so it is enough to compare them at the far limit.
    #[inline]
    fn is_dominated(&self, cone: &Cone) -> bool {
        let (mesh, root) = (self.mesh, &self.memory.waypoints[cone.root as usize]);
        let [right, left] = mesh.ends(cone.side);
        let [least, most] = cone.interval(root.point, [right, left]);
        let (side, from) = (left - right, root.point - right);
        let length = side.dot(side).sqrt();
        let is_beaten_at = |fraction: f64, end: u32, from_end: f64| {
            let Some(end) = self.known(mesh.start(end)) else { return false };
            self.is_beaten(root.walked + from.distance(side * fraction), end.least_walked + from_end.abs() * length)
        };
        is_beaten_at(most, cone.side, most) || is_beaten_at(least, next(cone.side), 1.0 - least)
    }

    #[inline]
    fn queue_cone(&mut self, cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        if !self.mesh.leads_to(cone.side, self.goal_rank) {
            return Ok(());
        }
        let Search { waypoints, cones, vacant, queue, .. } = &mut *self.memory;
        let root = &waypoints[cone.root as usize];
        let bound = root.walked + cone.estimate(root.point, self.mesh.ends(cone.side), self.goal);
        let place = if let Some(place) = vacant.pop() {
            cones[place as usize] = cone;
            place
        } else {
            if cones.len() == cones.capacity() {
                budget.spend(CONE_ROOM_COST * cones.len())?;
            }
            cones.push(cone);
            cones.len() as u32 - 1
        };
        queue.push(Reverse((bound.to_bits(), place)));
        Ok(())
    }

    fn reach_goal(&mut self, root: u32) {
        let waypoint = &self.memory.waypoints[root as usize];
        let length = waypoint.walked + waypoint.point.distance(self.goal);
        if length < self.shortest {
            (self.shortest, self.last_waypoint) = (length, Some(root));
        }
    }
}

/// The way that a taut path from `from` turns at `corner`, if one can go on from there.
#[inline]
fn taut_turn(from: Point, corner: &Corner, [open_on_right, open_on_left]: [bool; 2]) -> Option<Ordering> {
    let (before, after) = (orient(from, corner.point, corner.before), orient(from, corner.point, corner.after));
    let along_wall = || {
        let first_wall_is_ahead = (corner.after - corner.point).dot(corner.point - from) > 0.0;
        if first_wall_is_ahead { Ordering::Less } else { Ordering::Greater }
    };
    let turn = before.then(after).then_with(along_wall);
    // The path can wrap round the corner only if both walls are on one side of it.
    let walls_on_both_sides = after == turn.reverse();
    // A path that turns left passes the corner on its right.
    let can_pass = if turn.is_lt() { open_on_left } else { open_on_right };
    (can_pass && !walls_on_both_sides).then_some(turn)
}
