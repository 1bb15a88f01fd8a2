//! Points at which two cheap pieces meet between dearer ones, as the squares of a chessboard do.
//!
//! A way through such a point pays nothing for the dear ground, and no crossing of a slit can match that. So each is a hop on
//! the pieces, which on the whole mesh is a bend.

use super::Slits;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::Footing;
use crate::geometry::navigate::hops::Hop;
use crate::geometry::navigate::mesh::MeshPoint;
use crate::geometry::navigate::path::Borders;

/// A hop's `link` is this, plus the number of its junction.
pub(super) const FIRST_JUNCTION: u32 = 1 << 31;

/// A point where several borders meet, and its sheet.
pub(crate) type Junction = (Point, u32);

/// A quarter of the directions in which the ground around one is tried, in order.
const DIRECTIONS: [(f64, f64); 4] = [(0.98, 0.2), (0.83, 0.56), (0.56, 0.83), (0.2, 0.98)];

impl<F: Footing> Slits<'_, '_, F> {
    /// Junction `number` on the whole mesh, unless it is avoided.
    pub(super) fn junction(&self, number: u32, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        let (point, sheet) = self.pieces.rates.junctions[number as usize];
        Ok(self.whole.region.find(point, sheet, budget)?.map(|triangle| MeshPoint { point, triangle }))
    }

    pub(super) fn hops_at_junctions(&self, budget: &mut Budget) -> Result<Vec<Hop>, Exhausted> {
        let mut hops = Vec::new();
        for number in 0..self.pieces.rates.junctions.len() as u32 {
            let Some(middle) = self.junction(number, budget)? else { continue };
            let mut around = Vec::new();
            for (quarter, (x, y)) in (0..4).flat_map(|quarter| DIRECTIONS.map(|direction| (quarter, direction))) {
                let (x, y) = [(x, y), (-y, x), (-x, -y), (y, -x)][quarter];
                let beside = self.step(middle, middle.point + Point::new(x, y) * self.clearance(), budget)?;
                around.extend(beside.map(|beside| (beside, self.rate(beside.triangle))));
            }
            around.dedup_by_key(|&mut (_, rate)| rate);
            if around.len() > 1 && around[0].1 == around[around.len() - 1].1 {
                around.pop();
            }
            let rate = |index: usize| around[index % around.len()].1;
            let is_valley = |&it: &usize| rate(it) < rate(it + 1) && rate(it) < rate(it + around.len() - 1);
            let valleys = Vec::from_iter((0..around.len()).filter(is_valley));
            for (&from, &to) in valleys.iter().flat_map(|from| valleys.iter().map(move |to| (from, to))) {
                let (cost, link) = ((rate(from) + rate(to)) * self.clearance(), FIRST_JUNCTION + number);
                budget.reserve(&mut hops, 1)?;
                hops.extend((from != to).then_some(Hop { entry: around[from].0, exit: around[to].0, cost, link }));
            }
        }
        Ok(hops)
    }
}
