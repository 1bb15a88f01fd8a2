//! The any-angle search: A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, "Compromise-free
//! Pathfinding on a Navigation Mesh", 2017). A cone is what the paper calls a root and an interval. A path is taut if
//! it wraps round every corner that it bends at, as a shortest path must.
//!
//! The `polyanya` crate works in single precision with tolerances, so it can cut a corner or miss a narrow gap. Here a
//! cone is bounded by lines through vertices, not by computed points, which makes every question of what can be seen
//! an exact predicate on the region's own coordinates. Only lengths are rounded.
//!
//! A corner is a node of its own, expanded once, and a cone only moves away from its root, so the search ends on any
//! mesh. It never enters a dead end that does not hold the goal.
//!
//! Unlike Polyanya, it also drops a cone if a way through one end of its side is shorter to all of it. That is the
//! filter of Xin and Wang, "Improving Chen and Han's algorithm on the discrete geodesic problem" (2009).

mod run;

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use self::run::Run;
use super::cone::Cone;
use crate::geometry::movement::mesh::{Mesh, MeshPoint};
use crate::geometry::{Budget, Exhausted, Point, orient};

/// The start, or a corner that the search has seen.
#[derive(Clone, Copy)]
struct Waypoint {
    point: Point,
    corner: u32,
    /// The waypoint before it on the best path so far, and that path's length.
    parent: u32,
    walked: f64,
    /// The length of the shortest way to it so far, whether or not a path could bend here after that.
    least_walked: f64,
    /// The way that a taut path turns here: `Greater` is left, and `Equal` is any way.
    turn: Ordering,
    expanded: bool,
}

/// The search's working memory. Nothing in it outlives a query but its capacity.
#[derive(Default)]
pub(crate) struct Search {
    /// The start comes first.
    waypoints: Vec<Waypoint>,
    /// By corner, its place in `waypoints`. An entry is stale unless that waypoint names the corner, so none is ever
    /// cleared.
    waypoint_of: Vec<u32>,
    cones: Vec<Cone>,
    /// The places in `cones` that are free again.
    vacant: Vec<u32>,
    /// The bits of a lower bound on the whole path, which order as the number does, and a waypoint or a cone.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    path: Vec<MeshPoint>,
}

impl Search {
    /// The shortest path, with no needless point between its ends, or `None` between islands.
    pub(in crate::geometry::movement) fn shortest(
        &mut self,
        mesh: &Mesh,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<&[MeshPoint]>, Exhausted> {
        // Among holes smaller than the rounding of a length, each corner could keep the wrong one of two paths that
        // seem equally long, until no taut path is left. The second run takes any path, and so cannot miss the goal.
        self.first_found(&[true, false], mesh, start, goal, budget)
    }

    /// Runs the search with each setting of `taut` in turn, until one reaches the goal.
    pub(in crate::geometry::movement) fn first_found(
        &mut self,
        tautness: &[bool],
        mesh: &Mesh,
        start: MeshPoint,
        goal: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<&[MeshPoint]>, Exhausted> {
        if self.waypoint_of.len() < mesh.corner_count() {
            budget.spend(mesh.corner_count() / 16)?;
            self.waypoint_of = vec![0; mesh.corner_count()];
        }
        self.path.clear();
        let mut shortest = f64::INFINITY;
        // A goal at a pinch can be reached from each side of it.
        let mut fans = mesh.corners_at(goal).map(|corner| mesh.corner(corner).first / 3).peekable();
        let off_vertex = fans.peek().is_none().then(|| [goal.triangle, mesh.across(goal).unwrap_or(goal.triangle)]);
        for goal_triangles in fans.map(|triangle| [triangle; 2]).chain(off_vertex) {
            for &taut in tautness {
                let mut run = Run {
                    memory: self,
                    mesh,
                    goal: goal.point,
                    goal_triangles,
                    goal_rank: mesh.rank(goal_triangles[0]),
                    taut,
                    shortest,
                    last_waypoint: None,
                };
                if !run.search(start, budget)? {
                    break;
                }
                if let Some(last_waypoint) = run.last_waypoint {
                    shortest = run.shortest;
                    self.trace(mesh, start, last_waypoint, goal);
                }
                if !self.path.is_empty() {
                    break;
                }
            }
        }
        Ok(Some(&*self.path).filter(|path| !path.is_empty()))
    }

    /// Follows the parents back from waypoint `index`, and stores that path.
    fn trace(&mut self, mesh: &Mesh, start: MeshPoint, mut index: u32, goal: MeshPoint) {
        self.path.clear();
        self.path.push(goal);
        let mut after = goal.point;
        while index != 0 {
            let Waypoint { point, corner, parent, .. } = self.waypoints[index as usize];
            let before = self.waypoints[parent as usize].point;
            let bends = orient(before, point, after).is_ne();
            let turns_back = (point - before).dot(after - point) < 0.0;
            if bends || turns_back {
                self.path.push(MeshPoint { point, triangle: mesh.corner(corner).first / 3 });
                after = point;
            }
            index = parent;
        }
        self.path.push(start);
        self.path.reverse();
    }
}
