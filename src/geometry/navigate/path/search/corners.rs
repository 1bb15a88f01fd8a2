//! The corners that a search sees: which of them a path could bend at, and what lies round each.

use std::cmp::Ordering;

use super::Waypoint;
use super::goal::Goal;
use super::run::Run;
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::mesh::{next, previous};
use crate::geometry::navigate::path::cone::{Cone, Ray};
use crate::geometry::{Point, orient};

impl<const PLAIN: bool> Run<'_, PLAIN> {
    /// Takes note of a corner that `root` can see. `open` says whether there is a way on past its right, and its left.
    ///
    /// If a shorter way to the corner is known, returns the point that it comes from.
    #[inline]
    pub fn visit_corner(&mut self, root: u32, index: u32, open: [bool; 2]) -> Option<Point> {
        let corner = self.mesh.corner(index);
        if self.goal.as_ref().is_some_and(|goal| goal.point == corner.point && goal.is_at(index, self.mesh)) {
            self.reach_goal(root);
            return None;
        }
        let (point, from) = (corner.point, self.memory.waypoints[root as usize].point);
        let (walked, rate) = (self.walked_to(root, point), self.rate(root));
        let place = self.waypoint_at(index, point);
        let known = self.memory.waypoints[place as usize];
        if self.is_beaten(walked, known.least_walked) {
            return Some(self.memory.waypoints[known.least_parent as usize].point);
        }
        let known = &mut self.memory.waypoints[place as usize];
        if walked < known.least_walked {
            (known.least_walked, known.least_parent) = (walked, root);
        }
        if !corner.is_reflex || (PLAIN && known.expanded) || !known.is_improved_by(walked) {
            return None;
        }
        let turn = if self.taut {
            taut_turn(from, point, self.mesh.before_and_after(corner), open)?
        } else {
            Ordering::Greater
        };
        *known = Waypoint { parent: root, walked, turn, rate, expanded: false, ..*known };
        let remaining = |goal: &Goal| goal.estimate(index, self.at_least(point.distance(goal.point)));
        let bound = walked + self.goal.as_ref().map_or(0.0, remaining);
        self.memory.queue.push_waypoint(bound, place);
        None
    }

    /// The place of a corner's waypoint, which is made if the corner has none.
    #[inline]
    fn waypoint_at(&mut self, corner: u32, point: Point) -> u32 {
        if self.known(corner).is_none() {
            self.memory.waypoint_of[corner as usize] = self.memory.waypoints.len() as u32;
            self.memory.waypoints.push(Waypoint::new(corner, point));
        }
        self.memory.waypoint_of[corner as usize]
    }

    #[inline]
    pub fn known(&self, corner: u32) -> Option<&Waypoint> {
        let place = self.memory.waypoint_of[corner as usize];
        self.memory.waypoints.get(place as usize).filter(|known| known.corner == corner)
    }

    /// Looks round the corner: from its far wall back to the line that the path arrived on.
    pub fn expand_waypoint(&mut self, root: u32, budget: &mut Budget) -> Result<(), Exhausted> {
        let (mesh, waypoint) = (self.mesh, self.memory.waypoints[root as usize]);
        if waypoint.expanded || self.is_beaten(waypoint.walked, waypoint.least_walked) {
            return Ok(());
        }
        self.memory.waypoints[root as usize].expanded = true;
        let onward = Ray::away_from(self.memory.waypoints[waypoint.parent as usize].point);
        let (corner, leftward) = (mesh.corner(waypoint.corner), waypoint.turn.is_gt());
        if !PLAIN {
            self.reach_border(root, if leftward { previous(corner.last) } else { corner.first }, None, budget)?;
        }
        // For a side out of the corner: its triangle's other vertices, the one nearer the far wall first.
        let outer_and_inner = |side| if leftward { (previous(side), next(side)) } else { (next(side), previous(side)) };
        let following = |side| if leftward { mesh.clockwise(side) } else { mesh.counter_clockwise(side) };
        let turn_to = |vertex: u32| onward.side_of(waypoint.point, mesh.point(vertex));

        // The triangles of a dead end by the far wall are left out, and its mouth stands for that wall.
        let mut side = if leftward { corner.last } else { corner.first };
        while self.taut
            && turn_to(outer_and_inner(side).0) == waypoint.turn
            && let Some(following) = following(side)
            && !self.is_open(if leftward { previous(following) } else { following })
        {
            self.cross_triangle(budget)?;
            side = following;
            if turn_to(outer_and_inner(side).0) == waypoint.turn.reverse() {
                return Ok(());
            }
        }

        let (wall_end, _) = outer_and_inner(side);
        self.visit_corner(root, mesh.start(wall_end), [true; 2]);
        if self.taut && turn_to(wall_end).is_eq() {
            return self.look_around(root, side / 3, |_| true, budget).map(drop);
        }
        loop {
            self.cross_triangle(budget)?;
            if self.look_around(root, side / 3, |_| true, budget)? {
                return Ok(());
            }
            let [right, left] = mesh.ends(next(side));
            let mut cone = Cone { root, side: next(side), right: Ray::toward(right), left: Ray::toward(left) };
            let (_, inner) = outer_and_inner(side);
            let limit = if leftward { &mut cone.right } else { &mut cone.left };
            let turn = if self.taut { turn_to(inner) } else { waypoint.turn };
            if turn == waypoint.turn || turn.is_eq() {
                self.visit_corner(root, mesh.start(inner), [true; 2]);
            } else {
                *limit = onward;
            }
            self.queue_cone(cone, budget)?;
            match following(side) {
                Some(following) if turn == waypoint.turn => side = following,
                _ => return Ok(()),
            }
        }
    }
}

/// The way that a taut path from `from` turns at `corner`, if one can go on from there.
#[inline]
fn taut_turn(
    from: Point,
    corner: Point,
    [behind, ahead]: [Point; 2],
    [open_on_right, open_on_left]: [bool; 2],
) -> Option<Ordering> {
    let (before, after) = (orient(from, corner, behind), orient(from, corner, ahead));
    let along_wall = || {
        let first_wall_is_ahead = (ahead - corner).dot(corner - from) > 0.0;
        if first_wall_is_ahead { Ordering::Less } else { Ordering::Greater }
    };
    let turn = before.then(after).then_with(along_wall);
    // The path can wrap round the corner only if both walls are on one side of it.
    let walls_on_both_sides = after == turn.reverse();
    // A path that turns left passes the corner on its right.
    let can_pass = if turn.is_lt() { open_on_left } else { open_on_right };
    (can_pass && !walls_on_both_sides).then_some(turn)
}
