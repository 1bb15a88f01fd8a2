//! The union of some tiles of one grid.

use super::grid::{Footprint, Grid};
use crate::error::Result;
use crate::geometry::{Cells, Point};
use crate::import::collector::Collector;
use crate::import::figure::Figure;
use crate::import::merge::{Rings, Union, corners_of};
use crate::zone::FillRule;

/// A run of cells, in a list that may have just doubled.
const BYTES_PER_RUN: usize = 48;

#[derive(Default)]
pub struct TileUnion {
    /// Whole cells of a plain grid, which merge fastest.
    cells: Cells,
    last_cell: Option<(i32, i32)>,
    runs: usize,
    /// Everything else.
    shapes: Union,
}

impl TileUnion {
    #[inline]
    pub fn add(&mut self, grid: &Grid, column: i32, row: i32, tile: &Footprint, out: &mut Collector) -> Result<()> {
        match tile {
            Footprint::Nothing => {}
            Footprint::Cell if grid.plain_lattice().is_some() => {
                if self.last_cell.replace((column, row)) != Some((column.wrapping_sub(1), row)) {
                    self.runs += 1;
                    out.budget.allocate(BYTES_PER_RUN)?;
                }
                self.cells.add(column, row);
            }
            Footprint::Cell => self.shapes.add(grid.cell(), grid.origin(column, row), out)?,
            Footprint::Shapes(rings) => {
                for ring in rings {
                    self.shapes.add(ring, grid.origin(column, row), out)?;
                }
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.runs == 0 && self.shapes.is_empty()
    }

    /// The outline, in the layer's coordinates. `None` if there is nothing in it.
    pub fn into_figure(mut self, grid: &Grid, out: &mut Collector) -> Result<Option<Figure>> {
        let limit = out.limits.vertices;
        let mut rings: Rings = self.cells.into_rings(limit.max, out.budget)?.ok_or_else(|| limit.exceeded())?;
        out.budget.release(self.runs * BYTES_PER_RUN);
        if let Some(lattice) = grid.plain_lattice() {
            for ring in &mut rings {
                ring.iter_mut().for_each(|point| *point = lattice.apply(*point));
                if lattice.mirrors() {
                    ring.reverse();
                }
            }
        }
        if !self.shapes.is_empty() {
            for ring in &rings {
                self.shapes.add(ring, Point::default(), out)?;
            }
            rings = corners_of(&self.shapes.into_outline(out)?);
        }
        Ok((!rings.is_empty()).then_some(Figure::Paths(rings, FillRule::NonZero)))
    }
}
