//! A grid that lists the triangles near each point, which is quicker to look in than a tree.

use std::ops::RangeInclusive;

use super::face::are_apart;
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point};

const CELLS_PER_TRIANGLE: usize = 8;
/// The grid is made coarser until the box of the mean triangle meets no more cells than this.
const MAX_MEETINGS_PER_TRIANGLE: usize = 128;
/// A longer list is slower than the tree.
const LONGEST_USEFUL_LIST: usize = 64;

pub(super) struct Cells {
    origin: Point,
    /// One over the width of a cell.
    scale: f64,
    columns: usize,
    rows: usize,
    /// The triangles of cell `i` are from `starts[i]` up to `starts[i + 1]`.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Cells {
    /// `bounds` are around all of `triangles`.
    pub fn new(triangles: &[[Point; 3]], bounds: Bounds, budget: &mut Budget) -> Result<Self, Exhausted> {
        let mut cells = Self::about(CELLS_PER_TRIANGLE * triangles.len(), bounds);
        loop {
            let count = |triangle| cells.ranges(triangle).map(Iterator::count).iter().product::<usize>();
            let meetings = triangles.iter().map(count).fold(0, usize::saturating_add);
            if meetings <= MAX_MEETINGS_PER_TRIANGLE * triangles.len() {
                budget.spend(meetings)?;
                return budget.releasing(|budget| cells.listing(triangles, bounds.rounding(), budget));
            }
            cells = Self::about(cells.columns * cells.rows / 4, bounds);
        }
    }

    /// About `count` square cells, with no lists yet.
    fn about(count: usize, bounds: Bounds) -> Self {
        let size = bounds.size();
        let scale = (count as f64 / size.x / size.y).sqrt();
        let scale = if scale.is_finite() { scale.min(count as f64 / size.x.max(size.y)).max(0.0) } else { 0.0 };
        let [columns, rows] = [size.x, size.y].map(|length| ((length * scale).ceil() as usize).max(1));
        Self { origin: bounds.min, scale, columns, rows, starts: Vec::new(), triangles: Vec::new() }
    }

    fn listing(mut self, triangles: &[[Point; 3]], rounding: f64, budget: &mut Budget) -> Result<Self, Exhausted> {
        let mut entries = Vec::new();
        for (triangle, index) in triangles.iter().zip(0_u32..) {
            let [columns, rows] = self.ranges(triangle);
            for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
                let corner = |beyond| Point::new((column + beyond) as f64, (row + beyond) as f64) * (1.0 / self.scale);
                let cell = Bounds { min: self.origin + corner(0), max: self.origin + corner(1) };
                let slack = 16.0 * rounding + 1e-6 / self.scale;
                if self.scale == 0.0 || !are_apart(triangle, &cell.grown(slack).corners(), 0.0) {
                    budget.reserve(&mut entries, 1)?;
                    entries.push(((row * self.columns + column) as u32, index));
                }
            }
        }
        // A counting sort, which fills each list from its end.
        self.starts = vec![0; self.columns * self.rows + 1];
        entries.iter().for_each(|&(cell, _)| self.starts[cell as usize] += 1);
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        self.triangles = vec![0; entries.len()];
        for (cell, triangle) in entries.into_iter().rev() {
            self.starts[cell as usize] -= 1;
            self.triangles[self.starts[cell as usize] as usize] = triangle;
        }
        Ok(self)
    }

    /// A point's column and row. Neither falls as a coordinate rises, so a box has the cells between its corners'.
    #[inline]
    fn place(&self, point: Point) -> [usize; 2] {
        let Point { x, y } = (point - self.origin) * self.scale;
        [(x as u32 as usize).min(self.columns - 1), (y as u32 as usize).min(self.rows - 1)]
    }

    /// The columns and the rows that the box of a triangle meets.
    fn ranges(&self, triangle: &[Point; 3]) -> [RangeInclusive<usize>; 2] {
        let Bounds { min, max } = Bounds::around(*triangle);
        let (first, last) = (self.place(min), self.place(max));
        [first[0]..=last[0], first[1]..=last[1]]
    }

    /// A short list with all the triangles that hold `point`. `None` where they crowd.
    #[inline]
    pub fn near(&self, point: Point) -> Option<&[u32]> {
        let [column, row] = self.place(point);
        let cell = row * self.columns + column;
        let list = &self.triangles[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        (list.len() <= LONGEST_USEFUL_LIST).then_some(list)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.triangles)
    }
}
