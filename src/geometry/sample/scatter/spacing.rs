//! The points placed so far, each keeping later ones at a distance.

use foldhash::HashMap;

use super::obstacle::Disc;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point};

/// A spatial hash. A cell lists every point whose disc may reach into it, so a query reads one cell.
pub(super) struct Spacing {
    distance: f64,
    /// `distance`, and enough more to make up for rounding.
    reach: f64,
    cells_per_unit: f64,
    cells: HashMap<(i64, i64), Vec<Point>>,
}

impl Spacing {
    /// For points in `bounds` that will have about `area_per_point` each. That sets the speed, never an answer.
    pub fn new(distance: f64, bounds: Bounds, area_per_point: f64) -> Self {
        let reach = distance + bounds.grown(distance).rounding();
        let cell = area_per_point.sqrt().max(2.0 * reach).min(16.0 * reach);
        Self { distance, reach, cells_per_unit: 1.0 / cell, cells: HashMap::default() }
    }

    pub fn insert(&mut self, point: Point, budget: &mut Budget) -> Result<(), Exhausted> {
        let Bounds { min, max } = Disc { center: point, radius: self.reach }.bounds();
        let (first, last) = (self.cell(min), self.cell(max));
        for column in first.0..=last.0 {
            for row in first.1..=last.1 {
                budget.spend(4)?;
                self.cells.entry((column, row)).or_insert_with(|| Vec::with_capacity(12)).push(point);
            }
        }
        Ok(())
    }

    /// The disc around the nearest point, if that is too near to `point`.
    #[inline]
    pub fn too_near(&self, point: Point, budget: &mut Budget) -> Result<Option<Disc>, Exhausted> {
        let Some(placed) = self.cells.get(&self.cell(point)) else { return Ok(None) };
        budget.spend(2 + placed.len() / 4)?;
        let (mut least, mut nearest) = (f64::INFINITY, 0);
        for (index, other) in placed.iter().enumerate() {
            let here = other.distance_squared(point);
            nearest = std::hint::select_unpredictable(here < least, index, nearest);
            least = if here < least { here } else { least };
        }
        Ok((least <= self.distance * self.distance).then(|| Disc { center: placed[nearest], radius: self.distance }))
    }

    /// Rounding toward zero is quicker than rounding down, and only makes the cells along the axes twice as wide.
    fn cell(&self, point: Point) -> (i64, i64) {
        ((point.x * self.cells_per_unit) as i64, (point.y * self.cells_per_unit) as i64)
    }
}
