//! Conservative rasterisation: finds every cell that an edge could touch, and the parity of each cell.

use std::hint::select_unpredictable;

use super::window::ListedEdge;
use super::{CELLS_PER_WORD, CellWord, SPLIT_BITS, word_of};
use crate::geometry::Point;

/// Edges are widened by this many fixed-point units, which covers the rounding of both an edge and a point.
const PADDING: f64 = 4.0;

/// A rectangle of equal cells: the top of the grid, or the parts of one split cell.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The column and row of its first cell, among all cells of this size.
    pub first: [i64; 2],
    pub columns: i64,
    pub rows: i64,
    /// A cell is `1 << shift` units wide.
    pub shift: u32,
}

impl Level {
    pub fn parts_of(self, cell: u32) -> Self {
        let [column, row] = [i64::from(cell) % self.columns, i64::from(cell) / self.columns];
        let first = [(self.first[0] + column) << SPLIT_BITS, (self.first[1] + row) << SPLIT_BITS];
        Self { first, columns: 1 << SPLIT_BITS, rows: 1 << SPLIT_BITS, shift: self.shift - SPLIT_BITS }
    }

    /// The column (axis 0) or row (axis 1) of a fixed-point coordinate, which may lie outside the level.
    fn line_of(self, axis: usize, fixed: i64) -> i64 {
        (fixed >> self.shift) - self.first[axis]
    }
}

/// The cells of one level, while edges are added.
pub(super) struct LevelCells {
    level: Level,
    /// Until `finish`, an `odd` bit says that parity changes from that cell on.
    words: Vec<CellWord>,
    /// Each cell with an edge that touches it.
    pub touches: Vec<(u32, ListedEdge)>,
}

impl LevelCells {
    pub fn new(level: Level, odd: bool, expected_touches: usize) -> Self {
        let mut words =
            vec![CellWord::default(); ((level.columns * level.rows) as usize).div_ceil(CELLS_PER_WORD as usize)];
        words[0].odd = odd.into();
        Self { level, words, touches: Vec::with_capacity(expected_touches) }
    }

    #[inline]
    fn flip_parity(&mut self, from: i64, until: i64) {
        for cell in [from as u32, until as u32] {
            if let Some(word) = self.words.get_mut(word_of(cell)) {
                word.odd ^= 1 << (cell % CELLS_PER_WORD);
            }
        }
    }

    /// Rasterises the edge conservatively, row by row, and flips the parity of the cells to its left.
    #[inline(always)]
    pub fn add_edge(&mut self, edge: ListedEdge, ends: [[u64; 2]; 2]) {
        let level = self.level;
        let places = ends.map(|[x, y]| [level.line_of(0, x as i64), level.line_of(1, y as i64)]);
        for (was_to_the_right, [_, row]) in edge.flags.into_iter().zip(places) {
            // The correction that queries made for this vertex in the larger cell is a constant in the rows under it.
            if was_to_the_right {
                self.flip_parity(0, row.clamp(0, level.rows) * level.columns);
            }
        }

        let [a, b] = ends.map(|[x, y]| Point::new(x as i64 as f64, y as i64 as f64));
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let first_row = level.line_of(1, (low.y - PADDING) as i64).max(0);
        let last_row = level.line_of(1, (high.y + PADDING) as i64).min(level.rows - 1);
        // A level edge has no slope, but it starts and ends in any row that it is in.
        let slope = (high.x - low.x) / (high.y - low.y);
        let x_at = |y: f64| low.x + slope * (y - low.y);
        for row in first_row..last_row + 1 {
            let bottom = ((level.first[1] + row) << level.shift) as f64 - PADDING;
            let top = ((level.first[1] + row + 1) << level.shift) as f64 + PADDING;
            let enters = select_unpredictable(bottom <= low.y, low.x, x_at(bottom));
            let leaves = select_unpredictable(top >= high.y, high.x, x_at(top));
            let (left, right) = select_unpredictable(low.x < high.x, (enters, leaves), (leaves, enters));
            let first = level.line_of(0, (left - PADDING) as i64).clamp(0, level.columns);
            let last = level.line_of(0, (right + PADDING) as i64).min(level.columns - 1);

            let row_start = row * level.columns;
            let crosses_row = (places[0][1] > row) != (places[1][1] > row);
            self.flip_parity(row_start, row_start + first * i64::from(crosses_row));
            for column in first..last + 1 {
                let cell = (row_start + column) as u32;
                let flags = places.map(|[end_column, end_row]| (end_row == row) & (end_column > column));
                self.words[word_of(cell)].touched |= 1 << (cell % CELLS_PER_WORD);
                self.touches.push((cell, ListedEdge { flags, ..edge }));
            }
        }
    }

    /// Turns the changes of parity into parities, by a prefix XOR over all the bits.
    pub fn finish(mut self) -> (Vec<CellWord>, Vec<(u32, ListedEdge)>) {
        let mut carry = 0;
        for word in &mut self.words {
            word.odd = [1, 2, 4, 8, 16, 32].into_iter().fold(word.odd ^ carry, |bits, shift| bits ^ bits << shift);
            carry = word.odd >> 63;
        }
        (self.words, self.touches)
    }
}
