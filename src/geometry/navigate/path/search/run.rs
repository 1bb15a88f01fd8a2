//! One run of the search: its loop, and how the start and a cone are expanded.

use std::cmp::Ordering;

use super::goal::Goal;
use super::queue::Node;
use super::terrain::{Outlook, Terrain};
use super::{NO_CORNER, Search, Waypoint};
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::mesh::{Mesh, next, previous};
use crate::geometry::navigate::path::cone::{Cone, Ray};
use crate::geometry::{Point, orient};

/// Steps of budget for one triangle, with its share of the queue.
const TRIANGLE_COST: usize = 8;
/// A cone that does not split is tested against other ways once in this many triangles.
const TRIANGLES_PER_FILTER: usize = 4;

/// One run of the search. A `PLAIN` one has no terrain, and is compiled without a trace of it.
pub(super) struct Run<'a, const PLAIN: bool> {
    pub memory: &'a mut Search,
    pub mesh: &'a Mesh<'a>,
    /// With none, it finds the way to every corner.
    pub goal: Option<Goal<'a>>,
    /// Whether to follow only paths that wrap round the corners that they bend at.
    pub taut: bool,
    /// How many triangles it has crossed. Unlike the steps spent, this does not depend on earlier queries.
    crossings: usize,
    /// The shortest whole path so far, and its last waypoint before the goal.
    pub shortest: f64,
    pub last_waypoint: Option<u32>,
    pub terrain: Terrain<'a>,
    pub outlook: Outlook,
}

impl<'a, const PLAIN: bool> Run<'a, PLAIN> {
    /// A run that looks only for paths under the length `shortest`.
    pub fn new(memory: &'a mut Search, mesh: &'a Mesh<'a>, goal: Option<Goal<'a>>, taut: bool, shortest: f64) -> Self {
        let (terrain, outlook) = (Terrain::plain(), Outlook::default());
        Self { memory, mesh, goal, taut, crossings: 0, shortest, last_waypoint: None, terrain, outlook }
    }

    /// Sets out from `start` into `triangles`, which hold it. Says whether it finished within `max_crossings`.
    pub fn search(
        &mut self,
        start: Point,
        triangles: impl Iterator<Item = u32>,
        max_crossings: usize,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        self.memory.make_room(self.mesh, budget)?;
        let Search { waypoints, queue, passages, .. } = &mut *self.memory;
        waypoints.clear();
        queue.clear();
        passages.clear();
        waypoints.push(Waypoint { walked: 0.0, least_walked: 0.0, expanded: true, ..Waypoint::new(NO_CORNER, start) });
        for triangle in triangles {
            self.cross_triangle(budget)?;
            let island = self.mesh.island(triangle);
            if !PLAIN || self.goal.as_ref().is_none_or(|goal| self.mesh.island(goal.triangles[0]) == island) {
                self.memory.waypoints[0].rate = self.terrain.rate(triangle);
                self.expand_start(0, triangle, budget)?;
            }
        }
        self.empty_queue(max_crossings, budget)
    }

    fn empty_queue(&mut self, max_crossings: usize, budget: &mut Budget) -> Result<bool, Exhausted> {
        while self.crossings <= max_crossings {
            match self.memory.queue.pop_under(self.shortest) {
                Some(Node::Cone(cone)) => self.expand_cone(cone, budget)?,
                Some(Node::Waypoint(place)) if !PLAIN && self.memory.waypoints[place as usize].corner == NO_CORNER => {
                    self.pass_through(place, budget)?;
                }
                Some(Node::Waypoint(place)) => self.expand_waypoint(place, budget)?,
                None => return Ok(true),
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn cross_triangle(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        self.crossings += 1;
        budget.spend(TRIANGLE_COST)
    }

    /// What a unit of length costs on the island of `root`.
    #[inline]
    pub fn rate(&self, root: u32) -> f64 {
        if PLAIN { 1.0 } else { self.memory.waypoints[root as usize].rate }
    }

    /// The length of the way through `root`, and straight on to `point`.
    #[inline]
    pub fn walked_to(&self, root: u32, point: Point) -> f64 {
        let waypoint = &self.memory.waypoints[root as usize];
        waypoint.walked + self.rate(root) * waypoint.point.distance(point)
    }

    /// A lower bound on a way to the goal from `distance` away.
    #[inline]
    pub fn at_least(&self, distance: f64) -> f64 {
        if PLAIN { distance } else { self.outlook.from(distance) }
    }

    /// Goes to the goal and the links in `triangle` that `root` sees. Says whether there is no use in looking further.
    #[inline]
    pub fn look_around(
        &mut self,
        root: u32,
        triangle: u32,
        sees: impl Fn(Point) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let goal = self.goal.as_ref().filter(|goal| goal.triangles.contains(&triangle)).map(|goal| goal.point);
        if goal.is_some_and(&sees) {
            self.reach_goal(root);
        }
        self.take_hops(root, triangle, sees, budget)?;
        Ok(PLAIN && goal.is_some())
    }

    /// Whether a shortest path could cross `side`.
    #[inline]
    pub fn is_open(&self, side: u32) -> bool {
        let leads_to_goal = match &self.goal {
            Some(goal) => self.mesh.leads_to(side, goal.rank),
            None => self.mesh.twin(side).is_some(),
        };
        leads_to_goal || (!PLAIN && self.leads_to_passage(side))
    }

    /// Sets out from the start, or from the far side of a passage, into a triangle that holds it.
    pub fn expand_start(&mut self, root: u32, triangle: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        if self.look_around(root, triangle, |_| true, budget)? {
            return Ok(());
        }
        let start = self.memory.waypoints[root as usize].point;
        for side in 3 * triangle..3 * triangle + 3 {
            let [right, left] = self.mesh.ends(side);
            if right != start {
                self.visit_corner(root, self.mesh.start(side), [true; 2]);
            }
            if orient(right, left, start).is_gt() {
                self.queue_cone(Cone { root, side, right: Ray::toward(right), left: Ray::toward(left) }, budget)?;
            } else if !PLAIN {
                self.reach_border(root, side, None, budget)?;
            }
        }
        Ok(())
    }

    /// Carries the cone from triangle to triangle until it splits or ends.
    fn expand_cone(&mut self, mut cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, root) = (self.mesh, self.memory.waypoints[cone.root as usize].point);
        let mut crossed = 0;
        loop {
            let Some(entry) = mesh.twin(cone.side) else {
                if !PLAIN && !self.is_dominated(&cone) {
                    self.reach_border(cone.root, cone.side, Some(cone), budget)?;
                }
                break;
            };
            self.cross_triangle(budget)?;
            if crossed % TRIANGLES_PER_FILTER == 0 && self.is_dominated(&cone) {
                break;
            }
            crossed += 1;
            if self.look_around(cone.root, entry / 3, |point| cone.holds(root, point), budget)? {
                break;
            }
            let (right_side, left_side) = (next(entry), previous(entry));
            let apex = mesh.point(left_side);
            let (from_right, from_left) = (cone.right.side_of(root, apex), cone.left.side_of(root, apex));
            let open = [self.is_open(right_side), self.is_open(left_side)];
            let sees_apex = from_right.is_ge() && from_left.is_le();
            let rival = if sees_apex { self.visit_corner(cone.root, mesh.start(left_side), open) } else { None };
            let (mut goes_right, mut goes_left) = (open[0] && from_right.is_gt(), open[1] && from_left.is_lt());
            let (mut right_part, mut left_part) = (Cone { side: right_side, ..cone }, Cone { side: left_side, ..cone });
            if from_right.is_gt() && from_left.is_lt() {
                (right_part.left, left_part.right) = (Ray::toward(apex), Ray::toward(apex));
            }
            if let Some(rival) = rival {
                match orient(root, apex, rival) {
                    Ordering::Less => goes_right = goes_right && self.trim_left(&mut right_part, rival),
                    Ordering::Greater => goes_left = goes_left && self.trim_right(&mut left_part, rival),
                    Ordering::Equal => {}
                }
            }
            cone = match (goes_right, goes_left) {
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

    #[inline]
    pub fn queue_cone(&mut self, cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        if !self.is_open(cone.side) {
            return Ok(());
        }
        let bound = self.bound_through(&cone);
        self.memory.queue.push_cone(bound, cone, budget)
    }

    /// A lower bound on a whole path that goes through the cone.
    #[inline]
    fn bound_through(&self, cone: &Cone) -> f64 {
        let root = &self.memory.waypoints[cone.root as usize];
        let interval = cone.interval(root.point, self.mesh.ends(cone.side));
        let rate = self.rate(cone.root);
        let Some(goal) = &self.goal else { return root.walked + rate * interval.distance() };
        let mut remaining = interval.distance_to(goal.point);
        if !PLAIN {
            let to_side = interval.distance();
            remaining = rate * to_side + self.outlook.from((remaining - to_side).max(0.0));
        }
        if let Some(heuristic) = &goal.heuristic {
            let [right, left] = interval.excess_over_ends();
            remaining = remaining
                .max(rate * right + heuristic.estimate(self.mesh.start(cone.side)))
                .max(rate * left + heuristic.estimate(self.mesh.start(next(cone.side))));
        }
        root.walked + remaining
    }

    pub fn reach_goal(&mut self, root: u32) {
        let Some(goal) = &self.goal else { return };
        let length = self.walked_to(root, goal.point);
        if length < self.shortest {
            (self.shortest, self.last_waypoint) = (length, Some(root));
        }
    }
}
