//! The any-angle search: A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! The `polyanya` crate works in single precision with tolerances, so it can cut a corner or miss a narrow gap. Here a
//! cone is bounded by lines through vertices, not by computed points, which makes every question of what can be seen
//! an exact predicate on the region's own coordinates. Only lengths are rounded.
//!
//! A corner is a node of its own, expanded once, and a cone only moves away from its root, so the search ends on any
//! mesh. It never enters a dead end that does not hold the goal.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::cone::{Cone, Ray};
use crate::geometry::movement::mesh::{NavMesh, Spot, next, previous};
use crate::geometry::{Budget, Exhausted, Point, orient};

/// Steps of budget for one triangle, with its share of the queue.
const TRIANGLE_COST: usize = 8;
/// Steps of budget for room for one more waiting cone. The price is what bounds the search's memory.
const CONE_ROOM_COST: usize = 500;
/// Marks a queue entry as a stop, where the others are cones.
const STOP: u32 = 1 << 31;

/// A point that a path can start or bend at.
#[derive(Clone, Copy)]
struct Stop {
    point: Point,
    corner: u32,
    /// The stop before it on the best path so far, and that path's length.
    parent: u32,
    walked: f64,
    /// The way that a taut path turns here: `Greater` is left, and `Equal` is any way.
    turn: Ordering,
    expanded: bool,
}

/// The search's working memory. Nothing in it outlives a query but its capacity.
#[derive(Default)]
pub(in crate::geometry::movement) struct Search {
    /// The start comes first.
    stops: Vec<Stop>,
    /// By corner, its place in `stops`. An entry is stale unless that stop names the corner, so none is ever cleared.
    stop_of: Vec<u32>,
    cones: Vec<Cone>,
    /// The places in `cones` that are free again.
    vacant: Vec<u32>,
    /// The bits of a lower bound on the whole path, which order as the number does, and a stop or a cone.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    path: Vec<Spot>,
}

/// One run of the search, toward one goal.
struct Run<'a> {
    memory: &'a mut Search,
    mesh: &'a NavMesh,
    goal: Point,
    /// The triangles that hold the goal: the same one twice, unless it is on an edge.
    goal_triangles: [u32; 2],
    goal_rank: u32,
    /// Whether to follow only paths that wrap round the corners that they bend at.
    taut: bool,
    /// The shortest whole path so far, and its last stop before the goal.
    shortest: f64,
    last_stop: Option<u32>,
}

impl Search {
    /// The shortest path, with no needless point between its ends, or `None` between islands.
    pub fn shortest(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        goal: Spot,
        budget: &mut Budget,
    ) -> Result<Option<&[Spot]>, Exhausted> {
        if self.stop_of.len() < mesh.corner_count() {
            budget.spend(mesh.corner_count() / 16)?;
            self.stop_of = vec![0; mesh.corner_count()];
        }
        self.path.clear();
        let mut shortest = f64::INFINITY;
        // A goal at a pinch can be reached from each side of it.
        let mut fans = mesh.corners_at(goal).map(|corner| mesh.corner(corner).first / 3).peekable();
        let off_vertex = fans.peek().is_none().then(|| [goal.triangle, mesh.across(goal).unwrap_or(goal.triangle)]);
        for goal_triangles in fans.map(|triangle| [triangle; 2]).chain(off_vertex) {
            // Round a hole smaller than the rounding of a length, each corner can keep the wrong one of two paths
            // that seem equally long, until no taut path is left. Any path to a corner will do for the second run.
            for taut in [true, false] {
                let mut run = Run {
                    memory: self,
                    mesh,
                    goal: goal.point,
                    goal_triangles,
                    goal_rank: mesh.islands.rank(goal_triangles[0]),
                    taut,
                    shortest,
                    last_stop: None,
                };
                if !run.search(start, budget)? {
                    break;
                }
                if let Some(last_stop) = run.last_stop {
                    shortest = run.shortest;
                    self.trace(mesh, start, last_stop, goal);
                }
                if !self.path.is_empty() {
                    break;
                }
            }
        }
        Ok(Some(&*self.path).filter(|path| !path.is_empty()))
    }

    fn trace(&mut self, mesh: &NavMesh, start: Spot, mut index: u32, goal: Spot) {
        self.path.clear();
        self.path.push(goal);
        let mut after = goal.point;
        while index != 0 {
            let Stop { point, corner, parent, .. } = self.stops[index as usize];
            let before = self.stops[parent as usize].point;
            if orient(before, point, after).is_ne() || (point - before).dot(after - point) < 0.0 {
                self.path.push(Spot { point, triangle: mesh.corner(corner).first / 3 });
                after = point;
            }
            index = parent;
        }
        self.path.push(start);
        self.path.reverse();
    }
}

impl Run<'_> {
    /// Says whether `start` is on the goal's island.
    fn search(&mut self, start: Spot, budget: &mut Budget) -> Result<bool, Exhausted> {
        let mesh = self.mesh;
        let Search { stops, cones, vacant, queue, .. } = &mut *self.memory;
        stops.clear();
        vacant.clear();
        cones.clear();
        queue.clear();
        let point = start.point;
        stops.push(Stop { point, corner: u32::MAX, parent: 0, walked: 0.0, turn: Ordering::Equal, expanded: true });

        let mut on_island = false;
        for triangle in mesh.holders(start) {
            budget.spend(TRIANGLE_COST)?;
            if mesh.island(triangle) == mesh.island(self.goal_triangles[0]) {
                on_island = true;
                self.expand_start(point, triangle, budget)?;
            }
        }
        while let Some(Reverse((bound, entry))) = self.memory.queue.pop()
            && f64::from_bits(bound) < self.shortest
        {
            if entry & STOP == 0 {
                self.memory.vacant.push(entry);
                self.expand_cone(self.memory.cones[entry as usize], budget)?;
            } else {
                self.expand_stop(entry & !STOP, budget)?;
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
                self.see(0, self.mesh.start(side), [true; 2]);
            }
            if orient(right, left, start).is_gt() {
                self.queue_cone(Cone { root: 0, side, right: Ray::toward(right), left: Ray::toward(left) }, budget)?;
            }
        }
        Ok(())
    }

    /// Looks round the corner: from its far wall back to the line that the path arrived on.
    fn expand_stop(&mut self, root: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, stop) = (self.mesh, self.memory.stops[root as usize]);
        if stop.expanded {
            return Ok(());
        }
        self.memory.stops[root as usize].expanded = true;
        let onward = Ray::away_from(self.memory.stops[stop.parent as usize].point);
        let (corner, leftward) = (mesh.corner(stop.corner), stop.turn.is_gt());
        let (mut side, wall_end) =
            if leftward { (corner.last, previous(corner.last)) } else { (corner.first, next(corner.first)) };

        self.see(root, mesh.start(wall_end), [true; 2]);
        if self.taut && onward.side_of(stop.point, mesh.point(wall_end)).is_eq() {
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
            let turn = if self.taut { onward.side_of(stop.point, mesh.point(inner)) } else { stop.turn };
            if turn == stop.turn || turn.is_eq() {
                self.see(root, mesh.start(inner), [true; 2]);
            } else {
                *limit = onward;
            }
            self.queue_cone(cone, budget)?;
            match if leftward { mesh.clockwise(side) } else { mesh.counter_clockwise(side) } {
                Some(following) if turn == stop.turn => side = following,
                _ => return Ok(()),
            }
        }
    }

    /// Carries the cone from triangle to triangle until it splits or ends.
    fn expand_cone(&mut self, mut cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, root) = (self.mesh, self.memory.stops[cone.root as usize].point);
        while let Some(entry) = mesh.twin(cone.side) {
            budget.spend(TRIANGLE_COST)?;
            if self.goal_triangles.contains(&(entry / 3)) {
                if cone.right.side_of(root, self.goal).is_ge() && cone.left.side_of(root, self.goal).is_le() {
                    self.reach_goal(cone.root);
                }
                break;
            }
            let (right_side, left_side) = (next(entry), previous(entry));
            let apex = mesh.point(left_side);
            let (from_right, from_left) = (cone.right.side_of(root, apex), cone.left.side_of(root, apex));
            let open = [right_side, left_side].map(|side| mesh.leads_to(side, self.goal_rank));
            if from_right.is_ge() && from_left.is_le() {
                self.see(cone.root, mesh.start(left_side), open);
            }
            let split = Some(Ray::toward(apex)).filter(|_| from_right.is_gt() && from_left.is_lt());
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
    fn see(&mut self, root: u32, index: u32, open: [bool; 2]) {
        let corner = self.mesh.corner(index);
        if corner.point == self.goal {
            return self.reach_goal(root);
        }
        if !corner.juts {
            return;
        }
        let Search { stops, stop_of, queue, .. } = &mut *self.memory;
        let (point, from) = (corner.point, stops[root as usize]);
        let mut turn = Ordering::Greater;
        if self.taut {
            // The path can wrap round the corner only if both walls are on one side of it.
            let (before, after) = (orient(from.point, point, corner.before), orient(from.point, point, corner.after));
            let along_wall =
                || if (corner.after - point).dot(point - from.point) > 0.0 { Ordering::Less } else { turn };
            turn = before.then(after).then_with(along_wall);
            if after == turn.reverse() || !open[usize::from(turn.is_lt())] {
                return;
            }
        }
        let walked = from.walked + from.point.distance(point);
        let bound = walked + point.distance(self.goal);
        let stop = Stop { point, corner: index, parent: root, walked, turn, expanded: false };
        let place = &mut stop_of[index as usize];
        match stops.get_mut(*place as usize).filter(|known| known.corner == index) {
            Some(known) if known.expanded || known.walked <= walked => return,
            Some(known) => *known = stop,
            None => {
                *place = stops.len() as u32;
                stops.push(stop);
            }
        }
        queue.push(Reverse((bound.to_bits(), *place | STOP)));
    }

    #[inline]
    fn queue_cone(&mut self, cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        if !self.mesh.leads_to(cone.side, self.goal_rank) {
            return Ok(());
        }
        let Search { stops, cones, vacant, queue, .. } = &mut *self.memory;
        let root = &stops[cone.root as usize];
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
        let stop = &self.memory.stops[root as usize];
        let length = stop.walked + stop.point.distance(self.goal);
        if length < self.shortest {
            (self.shortest, self.last_stop) = (length, Some(root));
        }
    }
}
