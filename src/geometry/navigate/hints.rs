//! Finds the triangle under a point by a short walk, from one that a coarse grid names.
//!
//! It is the jump-and-walk of Mücke, Saias and Zhu, "Fast randomized point location without preprocessing" (1996), with a
//! grid for the jump. A walk that meets a wall gives up, and the caller asks the tree of triangles.

use std::sync::OnceLock;

use super::mesh::{Mesh, sides_of};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Point, orient};

const TRIANGLES_PER_CELL: usize = 2;
const STEPS_PER_TRIANGLE: usize = 8;
const MAX_STEPS: usize = 32;

/// A sliver that spans more rows than this is not worth marking in each.
const MAX_ROWS_PER_CELL_COVERED: f64 = 8.0;

pub(super) struct Hints {
    origin: Point,
    /// Cells to a unit of length.
    scale: f64,
    columns: usize,
    /// For each cell, row by row: the triangle under its centre, or else one near it.
    triangles: Vec<u32>,
}

impl Hints {
    /// Fills `hints`, if nobody has yet. Only a raycast is so quick that finding its start matters.
    #[inline]
    pub fn build(hints: &OnceLock<Self>, mesh: &Mesh, bounds: Bounds, budget: &mut Budget) -> Result<(), Exhausted> {
        if hints.get().is_none() {
            budget.spend(STEPS_PER_TRIANGLE * mesh.triangle_count() as usize)?;
            hints.get_or_init(|| Self::new(mesh, bounds));
        }
        Ok(())
    }

    /// About what they take for `mesh`.
    pub fn heap_bytes(mesh: &Mesh) -> usize {
        size_of::<u32>() * mesh.triangle_count() as usize / TRIANGLES_PER_CELL
    }

    fn new(mesh: &Mesh, bounds: Bounds) -> Self {
        let (size, cells) = (bounds.size(), (mesh.triangle_count() as usize).div_ceil(TRIANGLES_PER_CELL) as f64);
        let scale = (cells / size.x / size.y).sqrt().min(cells / size.x.max(size.y)).min(f64::MAX);
        let [columns, rows] = [size.x, size.y].map(|length| (length * scale) as usize + 1);
        let mut hints = Self { origin: bounds.min, scale, columns, triangles: vec![u32::MAX; columns * rows] };
        for triangle in 0..mesh.triangle_count() {
            hints.mark(triangle, mesh.vertices(triangle).map(|vertex| (vertex - bounds.min) * scale));
        }
        hints
    }

    /// `corners` are in cells.
    fn mark(&mut self, triangle: u32, mut corners @ [a, b, c]: [Point; 3]) {
        let middle = self.cell((a + b + c) * (1.0 / 3.0));
        if let Some(hint @ &mut u32::MAX) = self.triangles.get_mut(middle) {
            *hint = triangle;
        }
        let (area, height) = (0.5 * (b - a).cross(c - a), (a.y - b.y).abs() + (b.y - c.y).abs() + (c.y - a.y).abs());
        if area * MAX_ROWS_PER_CELL_COVERED < 1.0 + 0.5 * height {
            return;
        }
        corners.sort_by(|one, other| one.y.total_cmp(&other.y));
        let [low, between, high] = corners;
        let centres = |from: f64, to: f64| (from + 0.5) as usize..(to + 0.5) as usize;
        for row in centres(low.y, high.y) {
            let y = row as f64 + 0.5;
            let x_on = |from: Point, to: Point| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            let (one, other) = (x_on(low, high), if y < between.y { x_on(low, between) } else { x_on(between, high) });
            let row = self.triangles.get_mut(row * self.columns..(row + 1) * self.columns);
            row.and_then(|row| row.get_mut(centres(one.min(other), one.max(other)))).unwrap_or_default().fill(triangle);
        }
    }

    /// A point out of bounds may get any cell, or none.
    fn cell(&self, in_cells: Point) -> usize {
        (in_cells.y as u32 as usize).wrapping_mul(self.columns).wrapping_add(in_cells.x as u32 as usize)
    }

    /// The triangle that has `point` strictly inside, so that no other holds it. `None` says nothing.
    #[inline]
    pub fn find(&self, mesh: &Mesh, point: Point) -> Option<u32> {
        let mut triangle =
            *self.triangles.get(self.cell((point - self.origin) * self.scale)).filter(|&&it| it != u32::MAX)?;
        for _ in 0..MAX_STEPS {
            let [a, b, c] = mesh.vertices(triangle);
            let turns = [orient(a, b, point), orient(b, c, point), orient(c, a, point)];
            if turns.iter().all(|turn| turn.is_gt()) {
                return Some(triangle);
            }
            let mut toward = sides_of(triangle).into_iter().zip(turns).filter(|(_, turn)| turn.is_lt());
            triangle = toward.find_map(|(side, _)| mesh.twin(side))? / 3;
        }
        None
    }
}
