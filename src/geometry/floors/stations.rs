//! The faces that a straight walk crosses, and how high the ground is where it enters and leaves each.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::relief::Relief;
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::{next, previous, sides_of};
use crate::geometry::query::triangles_along::span_in;
use crate::geometry::{Bounds, Point, orient};

const STEPS_PER_FACE: usize = 8;

/// A point of a straight walk, on one face of the relief.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    /// How far along the walk it is, from 0 to 1.
    pub fraction: f64,
    pub height: f64,
    pub face: u32,
}

impl Relief {
    /// Appends the stations of `segment`, going from `face`, which holds its start, to each neighbour in turn. Says whether
    /// that led to its end: it does not where rounding has put the segment a little beyond a wall.
    pub fn follow(
        &self,
        segment @ [from, to]: [Point; 2],
        mut face: u32,
        stations: &mut Vec<Station>,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let (layered, mut reached) = (&self.layered, 0.0);
        let blur = self.tolerances.rounding / from.distance(to);
        for _ in 0..=2 * layered.len() {
            budget.spend(STEPS_PER_FACE)?;
            let sides = sides_of(face);
            let [a, b, c] = layered.corners(face);
            let signs = [orient(from, to, a), orient(from, to, b), orient(from, to, c)];
            let is_crossed = |&corner: &usize| signs[corner] == Less && signs[(corner + 1) % 3] == Greater;
            let (leaves, following) = if let Some(corner) = (0..3).find(is_crossed) {
                let [right, left] = layered.ends(sides[corner]);
                let fraction = (right - from).cross(left - right) / (to - from).cross(left - right);
                let has_arrived = orient(right, left, to).is_ge();
                (if has_arrived { 1.0 } else { fraction }, layered.twin(sides[corner]).map(|twin| twin / 3))
            } else {
                // The line leaves by the furthest of the corners that it passes through.
                let along = |side| (layered.point(side) - from).dot(to - from) / (to - from).dot(to - from);
                let on_line = (0..3).filter(|&corner| signs[corner] == Equal).map(|corner| sides[corner]);
                let Some(side) = on_line.max_by(|&one, &other| along(one).total_cmp(&along(other))) else { break };
                (along(side), if along(side) < 1.0 { self.face_toward(side, to, budget)? } else { None })
            };
            let leaves = if leaves >= 1.0 - blur { 1.0 } else { leaves };
            if leaves > reached + blur {
                let [entry, exit] = self.stations_on(face, segment, [reached, leaves]);
                match &mut stations[..] {
                    // Level ground needs stations only at its ends.
                    [.., before, last] if [before.height, last.height, entry.height] == [exit.height; 3] => {
                        *last = exit
                    }
                    _ => stations.extend([entry, exit]),
                }
                reached = leaves;
            }
            match following {
                Some(following) if reached < 1.0 => face = following,
                _ => break,
            }
        }
        Ok(reached == 1.0)
    }

    /// The face around the start of `side` in which a walk from there to `goal` sets out.
    fn face_toward(&self, side: u32, goal: Point, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        let (layered, corner) = (&self.layered, self.layered.point(side));
        let turn_back = |&last: &u32| layered.twin(last).map(next).filter(|&earlier| earlier != side);
        for side in layered.fan_from(side).chain(std::iter::successors(turn_back(&side), turn_back)) {
            budget.spend(2)?;
            let [right, left] = [next(side), previous(side)].map(|other| layered.point(other));
            if orient(corner, right, goal).is_ge() && orient(corner, left, goal).is_le() {
                return Ok(Some(side / 3));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn stations_on(&self, face: u32, [from, to]: [Point; 2], [enters, leaves]: [f64; 2]) -> [Station; 2] {
        let station =
            |fraction| Station { fraction, height: self.face(face).height_at(from.toward(to, fraction)), face };
        [station(enters), station(leaves)]
    }

    /// Appends where a walk along `segment` enters and leaves each face of `sheet`, from one fraction of it to another.
    /// It searches the tree, so it is slower than `follow`, but cannot lose its way.
    pub(in crate::geometry) fn add_stations(
        &self,
        segment: [Point; 2],
        sheet: u32,
        [start, end]: [f64; 2],
        stations: &mut Vec<Station>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let [from, to] = segment;
        let around = Bounds::around([from.toward(to, start), from.toward(to, end)]).grown(self.tolerances.rounding);
        let mut spans = Vec::new();
        let visit = |face: u32| {
            if self.layered.sheet(face) == sheet {
                spans.extend(span_in(self.layered.corners(face), segment).map(|span| (span, face)));
            }
            std::ops::ControlFlow::<()>::Continue(())
        };
        self.layered.search(|bounds| bounds.intersects(around) && bounds.meets_line(from, to), budget, visit)?;
        spans.sort_unstable_by(|one, other| one.0[0].total_cmp(&other.0[0]).then(one.1.cmp(&other.1)));
        let (mut reached, blur) = (start, self.tolerances.rounding / from.distance(to));
        for ([enters, leaves], face) in spans {
            let (enters, leaves) = (enters.max(reached), leaves.min(end));
            if leaves > enters + blur {
                let enters = if enters <= reached + blur { reached } else { enters };
                let leaves = if leaves >= end - blur { end } else { leaves };
                stations.extend(self.stations_on(face, segment, [enters, leaves]));
                reached = leaves;
            }
        }
        Ok(())
    }
}
