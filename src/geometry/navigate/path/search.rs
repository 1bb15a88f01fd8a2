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
//! Unlike Polyanya, it drops the cones that another way beats (`dominance`), and on a winding mesh it is guided by
//! landmarks.

mod corners;
mod dominance;
mod goal;
mod queue;
mod run;
mod terrain;

use std::cell::Cell;
use std::cmp::Ordering;

use self::goal::Goal;
use self::queue::Queue;
use self::run::Run;
use self::terrain::Passages;
pub(in crate::geometry::navigate) use self::terrain::{Borders, Step, Terrain};
use super::landmarks::Landmarks;
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::mesh::{Mesh, MeshPoint};
use crate::geometry::{Point, orient};

/// In place of the corner of the start, or of a passage.
const NO_CORNER: u32 = u32::MAX;

/// A way counts as shorter than another only if it is under this share of it, which no rounding can bring about.
const SURELY_SHORTER: f64 = 1.0 - 1e-9;

/// The start, a corner that the search has seen, or the far side of a passage.
#[derive(Clone, Copy)]
struct Waypoint {
    point: Point,
    corner: u32,
    /// The waypoint before it on the best path so far, and that path's length.
    parent: u32,
    walked: f64,
    /// The length of the shortest way to it so far, whether or not a path could bend here after that.
    least_walked: f64,
    /// The waypoint before it on that way.
    least_parent: u32,
    /// The way that a taut path turns here: `Greater` is left, and `Equal` is any way.
    turn: Ordering,
    expanded: bool,
    /// What a unit of length costs on its island. Where that is not 1, the lengths here are costs.
    rate: f64,
}

impl Waypoint {
    /// One that no way has reached yet.
    fn new(corner: u32, point: Point) -> Self {
        let (walked, turn) = (f64::INFINITY, Ordering::Equal);
        Self {
            point,
            corner,
            parent: 0,
            walked,
            least_walked: walked,
            least_parent: 0,
            turn,
            expanded: false,
            rate: 1.0,
        }
    }

    /// Landmarks over costs are a little inconsistent, so a better way may turn up after it has been expanded.
    fn is_improved_by(&self, walked: f64) -> bool {
        walked < if self.expanded { SURELY_SHORTER * self.walked } else { self.walked }
    }
}

/// The search's working memory. Nothing in it outlives a query but its capacity.
#[derive(Default)]
pub(crate) struct Search {
    /// The start comes first.
    waypoints: Vec<Waypoint>,
    /// By corner, its place in `waypoints`. An entry is stale unless that waypoint names the corner, so none is ever
    /// cleared.
    waypoint_of: Vec<u32>,
    queue: Queue,
    /// The corners that the path bends at.
    bends: Vec<u32>,
    passages: Passages,
}

thread_local! {
    /// The largest `waypoint_of` that a search on this thread has finished with. To make one for each request would take
    /// longer, on a large mesh, than a short search does.
    static SPARE_TABLE: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

impl Drop for Search {
    fn drop(&mut self) {
        if !self.waypoint_of.is_empty() {
            let own = std::mem::take(&mut self.waypoint_of);
            let _ = SPARE_TABLE.try_with(|spare| spare.set(std::cmp::max_by_key(spare.take(), own, Vec::len)));
        }
    }
}

impl Search {
    /// Makes `waypoint_of` long enough for `mesh`.
    fn make_room(&mut self, mesh: &Mesh, budget: &mut Budget) -> Result<(), Exhausted> {
        if self.waypoint_of.len() < mesh.corner_count() {
            self.waypoint_of = SPARE_TABLE.try_with(Cell::take).unwrap_or_default();
        }
        if self.waypoint_of.len() < mesh.corner_count() {
            budget.spend(mesh.corner_count() / 16)?;
            self.waypoint_of = vec![0; mesh.corner_count()];
        }
        Ok(())
    }

    /// The corners that the shortest path bends at, or `None` between islands. It gives up beyond about `max_length`.
    pub(super) fn shortest(
        &mut self,
        mesh: &Mesh,
        landmarks: Option<&Landmarks>,
        ends: [MeshPoint; 2],
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Option<&[u32]>, Exhausted> {
        // Among holes smaller than the rounding of a length, each corner could keep the wrong one of two paths that
        // seem equally long, until no taut path is left. The second run takes any path, and so cannot miss the goal.
        // With a limit, a miss is far likelier to mean that the way is too long.
        let tautness: &[bool] = if max_length.is_finite() { &[true] } else { &[true, false] };
        self.first_found(tautness, mesh, landmarks, ends, max_length, budget)
    }

    /// Runs the search with each setting of `taut` in turn, until one reaches the goal.
    pub(in crate::geometry::navigate) fn first_found(
        &mut self,
        tautness: &[bool],
        mesh: &Mesh,
        landmarks: Option<&Landmarks>,
        ends: [MeshPoint; 2],
        max_length: f64,
        budget: &mut Budget,
    ) -> Result<Option<&[u32]>, Exhausted> {
        // The bounds in the queue are rounded, so the limit is a little loose.
        let ([start, goal], limit) = (ends, (max_length * (1.0 + 1e-9)).next_up());
        let mut shortest = limit;
        for goal in Goal::all_at(mesh, goal) {
            let island = mesh.island(goal.triangles[0]);
            let landmarks = landmarks.filter(|landmarks| landmarks.can_guide(island, start.point.distance(goal.point)));
            let goal = landmarks.map_or(goal, |landmarks| goal.guided_by(landmarks, mesh, 1.0));
            for &taut in tautness {
                let mut run = Run::<true>::new(self, mesh, Some(goal), taut, shortest);
                run.search(start.point, mesh.triangles_at(start), usize::MAX, budget)?;
                if let Some(last_waypoint) = run.last_waypoint {
                    shortest = run.shortest;
                    self.trace(last_waypoint, goal.point);
                }
                if shortest < limit {
                    break;
                }
            }
        }
        Ok((shortest < limit).then_some(&self.bends))
    }

    /// Searches outward from a corner with no goal, as Dijkstra's algorithm does. Says whether it got everywhere before
    /// it had crossed `max_crossings` triangles.
    pub(super) fn spread(
        &mut self,
        mesh: &Mesh,
        corner: u32,
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let (start, fan) = (mesh.corner(corner).point, mesh.fan(corner).map(|side| side / 3));
        Run::<true>::new(self, mesh, None, true, f64::INFINITY).search(start, fan, max_crossings, budget)
    }

    /// The corners that the last search saw, each with the length of the shortest way that it found there.
    pub(super) fn reached(&self) -> impl Iterator<Item = (u32, f64)> {
        self.waypoints
            .iter()
            .filter(|waypoint| waypoint.corner != NO_CORNER)
            .map(|waypoint| (waypoint.corner, waypoint.least_walked))
    }

    /// Follows the parents back from waypoint `index`, and stores the bends of that path.
    fn trace(&mut self, mut index: u32, goal: Point) {
        self.bends.clear();
        let mut after = goal;
        while index != 0 {
            let Waypoint { point, corner, parent, .. } = self.waypoints[index as usize];
            let before = self.waypoints[parent as usize].point;
            let bends = orient(before, point, after).is_ne();
            let turns_back = (point - before).dot(after - point) < 0.0;
            if bends || turns_back {
                self.bends.push(corner);
                after = point;
            }
            index = parent;
        }
        self.bends.reverse();
    }
}
