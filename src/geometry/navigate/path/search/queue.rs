//! The open list of A*: the waypoints and cones that wait to be expanded, lowest bound first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::path::cone::Cone;

/// Steps of budget for room for one more waiting cone. The price is what bounds the search's memory.
const CONE_ROOM_COST: usize = 500;
/// Marks a place as that of a waypoint, where the others are of cones.
const WAYPOINT: u32 = 1 << 31;

pub(super) enum Node {
    Waypoint(u32),
    Cone(Cone),
}

#[derive(Default)]
pub(super) struct Queue {
    /// The bits of a lower bound on the whole path, which order as the number does, above a place. As one integer,
    /// they compare without a branch.
    heap: BinaryHeap<Reverse<u128>>,
    cones: Vec<Cone>,
    /// The places in `cones` that are free again.
    vacant: Vec<u32>,
}

impl Queue {
    pub fn clear(&mut self) {
        self.heap.clear();
        self.cones.clear();
        self.vacant.clear();
    }

    #[inline]
    pub fn push_waypoint(&mut self, bound: f64, place: u32) {
        self.push(bound, place | WAYPOINT);
    }

    #[inline]
    pub fn push_cone(&mut self, bound: f64, cone: Cone, budget: &mut Budget) -> Result<(), Exhausted> {
        let place = if let Some(place) = self.vacant.pop() {
            self.cones[place as usize] = cone;
            place
        } else {
            if self.cones.len() == self.cones.capacity() {
                budget.spend(CONE_ROOM_COST * self.cones.len())?;
            }
            self.cones.push(cone);
            self.cones.len() as u32 - 1
        };
        self.push(bound, place);
        Ok(())
    }

    #[inline]
    fn push(&mut self, bound: f64, place: u32) {
        self.heap.push(Reverse(u128::from(bound.to_bits()) << 64 | u128::from(place)));
    }

    /// The node with the lowest bound, if that is under `limit`.
    #[inline]
    pub fn pop_under(&mut self, limit: f64) -> Option<Node> {
        let Reverse(key) = self.heap.pop()?;
        let (bound, place) = (f64::from_bits((key >> 64) as u64), key as u32);
        if bound >= limit {
            None
        } else if place & WAYPOINT == 0 {
            self.vacant.push(place);
            Some(Node::Cone(self.cones[place as usize]))
        } else {
            Some(Node::Waypoint(place & !WAYPOINT))
        }
    }
}
