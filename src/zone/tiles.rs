//! A shape that is drawn as rows of text, a character for each tile.

use super::{Place, Plane, Scale};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Cells, Point};
use crate::input::length;
use crate::limits::{Limit, Limits};

/// 4,096 by 4,096. Merging them may take 12 bytes for each.
const TILES: Limit = Limit::fixed(1 << 24, "tiles, filled or empty");
const BYTES_PER_RUN: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    /// Absent means 1.
    pub size: Option<Scale>,
    pub rows: Vec<String>,
}

fn is_filled(tile: char) -> bool {
    !matches!(tile, '.' | ' ' | '0')
}

impl Tiles {
    /// The boundary of the filled tiles. The tile in column 0 of row 0 runs from the origin to `size`.
    pub(super) fn rings(&self, plane: Plane, limits: &Limits, budget: &mut Budget) -> Result<Vec<Vec<Place>>> {
        let size = self.size_in(plane)?;
        let columns = self.columns(budget)?;
        let (mut cells, mut runs) = (Cells::default(), 0);
        for (row, text) in (0..).zip(&self.rows) {
            budget.spend(columns)?;
            let (mut was_filled, runs_before) = (false, runs);
            for (column, filled) in (0..).zip(text.chars().map(is_filled)) {
                if filled {
                    cells.add(column, row);
                }
                runs += usize::from(filled && !was_filled);
                was_filled = filled;
            }
            budget.allocate((runs - runs_before) * BYTES_PER_RUN)?;
        }
        if runs == 0 {
            let detail = "tiles has no area, since every tile is empty; mark those of the zone with #";
            return Err(Error::new(Code::InvalidGeometry, detail).at("tiles.rows"));
        }
        let rings = cells.into_rings(limits.vertices.max, budget)?;
        budget.release(runs * BYTES_PER_RUN);
        let place = |corner: Point| Place { point: Point::new(corner.x * size.x, corner.y * size.y), height: None };
        let rings = rings.ok_or_else(|| limits.vertices.exceeded().at("tiles.rows"))?;
        Ok(rings.into_iter().map(|ring| ring.into_iter().map(place).collect()).collect())
    }

    fn size_in(&self, plane: Plane) -> Result<Point> {
        let size = match self.size.unwrap_or(Scale::Uniform(1.0)) {
            Scale::Uniform(side) => Point::new(side, side),
            Scale::Axes(sides) => plane.resolve(&sides).map_err(|error| error.within("tiles.size"))?.point,
        };
        for side in [size.x, size.y] {
            if side <= 0.0 {
                let detail = format!("tiles.size is {side}; it must be above 0. To flip the rows, use transform.scale");
                return Err(Error::invalid("tiles.size", detail));
            }
            length("tiles.size", side)?;
        }
        Ok(size)
    }

    /// The length that every row has.
    fn columns(&self, budget: &mut Budget) -> Result<usize> {
        let columns = self.rows.first().map_or(0, |row| row.chars().count());
        if columns.saturating_mul(self.rows.len()) > TILES.max {
            let (field, rows) = (format!("tiles.rows[{}]", TILES.max / columns), self.rows.len());
            let detail =
                format!("{field}: {rows} rows of {columns} are {}; split the map into several zones", TILES.exceeded());
            return Err(Error::new(Code::TooLarge, detail).at(field));
        }
        for (index, row) in self.rows.iter().enumerate() {
            budget.spend(1 + row.len() / 64)?;
            let found = row.chars().count();
            if found != columns {
                let field = format!("tiles.rows[{index}]");
                let detail = format!("{field} has {found} tiles, but the first row has {columns}; pad rows with dots");
                return Err(Error::invalid(field, detail));
            }
        }
        Ok(columns)
    }
}
