//! Sizes the grid, and assigns each edge to every cell that it could touch.

use std::collections::VecDeque;

use super::{CellWord, ENDS_TO_THE_RIGHT, FRACTION_BITS, Frame, Grid, INDEX, SPLIT, SPLIT_BITS, STARTS_TO_THE_RIGHT};
use crate::geometry::{Bounds, Budget, Exhausted, Outline, Point};

/// A cell costs three bits, so there can be many.
const CELLS_PER_EDGE: f64 = 128.0;
const MAX_CELLS: f64 = (1 << 24) as f64;

/// Keeps fixed-point positions under 2^46, where doubles err by far less than `PADDING`.
const MAX_SIDE: f64 = 65_000.0;

/// Long edges would make the lists quadratic, so the top cells are made large enough to hold about this many entries.
const ENTRIES_PER_EDGE: f64 = 6.0;
const MIN_ENTRIES: f64 = 144.0;

/// A cell with more edges than this is split, while the limit on entries allows.
const MAX_EDGES_PER_CELL: usize = 12;

/// Edges are widened by this many fixed-point units, which covers the rounding of both an edge and a point.
const PADDING: f64 = 4.0;

/// Cells stay much wider than the padding.
const MIN_SHIFT: u32 = 6;

/// A rectangle of equal cells: the top of the grid, or the parts of one split cell.
#[derive(Clone, Copy)]
struct Level {
    /// The column and row of its first cell, among all cells of this size.
    first: [i64; 2],
    columns: i64,
    rows: i64,
    /// A cell is `1 << shift` units wide.
    shift: u32,
}

/// A cell that waits to be split, and the level that would replace it.
struct PendingSplit {
    cell: u32,
    parts: Level,
}

impl Frame {
    pub(super) fn fitting(outline: &Outline, bounds: Bounds) -> Self {
        let edges = outline.vertices().len() as f64;
        let size = bounds.size();
        // How many times the boundary spans the width and the height; cells are shaped so that it cuts the fewest.
        let spans = outline.edges().fold(Point::default(), |spans, [a, b]| {
            spans + Point::new((b.x - a.x).abs() / size.x, (b.y - a.y).abs() / size.y)
        });
        let cells = (CELLS_PER_EDGE * edges).min(MAX_CELLS);
        let cuts = (cells * spans.x * spans.y).sqrt().min((ENTRIES_PER_EDGE * edges).max(MIN_ENTRIES) / 2.0);
        let [across, up] = [spans.x, spans.y].map(|spans| (cuts / spans).clamp(1.0, MAX_SIDE).floor());
        // A smaller scale only leaves cells unused, so it may be held back from overflowing.
        let scale = Point::new((across / size.x).min(1e290), (up / size.y).min(1e290));
        let last = Point::new(across + 2.0, up + 2.0);
        Self { origin: bounds.min, scale, last, columns: last.x as u32 + 1, rows: last.y as u32 + 1 }
    }
}

impl Grid {
    /// `outline` must not be empty.
    pub fn new(outline: &Outline, bounds: Bounds, budget: &mut Budget) -> Result<Self, Exhausted> {
        let frame = Frame::fitting(outline, bounds);
        let mut points = Vec::new();
        let mut edges = Vec::new();
        for ring in outline.rings() {
            edges.extend((points.len() as u32..).take(ring.points.len()));
            points.extend(ring.points.iter().chain(ring.points.first()));
        }
        let max_entries = (64 * edges.len()).min(16 * edges.len() + (1 << 22));
        let (words, ranks, entries) = (Vec::new(), Vec::new(), Vec::new());
        let mut grid = Self { frame, words, ranks, starts: vec![0], entries, points, longest_list: 0 };

        let top = Level { first: [0, 0], columns: frame.columns.into(), rows: frame.rows.into(), shift: FRACTION_BITS };
        let mut crowded = VecDeque::new();
        grid.add_level(top, &edges, false, &mut crowded, budget)?;
        while let Some(PendingSplit { cell, parts }) = crowded.pop_front() {
            let list = grid.list_of(cell);
            if grid.entries.len() + (list.len() << (SPLIT_BITS + 1)) > max_entries {
                grid.longest_list = grid.longest_list.max(list.len());
                continue;
            }
            let edges = grid.entries[list.clone()].to_vec();
            grid.entries[list.start] = SPLIT | grid.words.len() as u32;
            grid.add_level(parts, &edges, grid.bits(cell).odd, &mut crowded, budget)?;
        }

        grid.words.shrink_to_fit();
        grid.points.shrink_to_fit();
        [&mut grid.ranks, &mut grid.starts, &mut grid.entries].into_iter().for_each(Vec::shrink_to_fit);
        Ok(grid)
    }

    /// Appends the cells of `level`, given the entries and the parity of the cell that it replaces.
    fn add_level(
        &mut self,
        level: Level,
        edges: &[u32],
        odd: bool,
        crowded: &mut VecDeque<PendingSplit>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let mut cells = LevelCells::new(level, odd);
        for &entry in edges {
            let before = cells.touches.len();
            cells.add_edge(entry, self.edge(entry).map(|end| self.frame.fixed_point(end)));
            budget.spend(2 * (1 + cells.touches.len() - before))?;
        }
        let first_cell = self.words.len() as u32 * 32;
        let first_rank = self.starts.len() - 1;
        let (words, touches) = cells.finish();
        let mut rank = first_rank as u32;
        for word in words {
            self.words.push(word);
            self.ranks.push(rank);
            rank += word.touched.count_ones();
        }

        let can_split = level.shift >= MIN_SHIFT + SPLIT_BITS;
        // A counting sort by cell. `starts[rank + 1]` is first the cell's count, then its cursor, and so ends as its end.
        self.starts.resize(rank as usize + 1, 0);
        for &(cell, _) in &touches {
            let rank = self.rank(first_cell + cell);
            self.starts[rank + 1] += 1;
            let just_overflowed = self.starts[rank + 1] as usize == MAX_EDGES_PER_CELL + 1;
            if just_overflowed && can_split {
                crowded.push_back(PendingSplit { cell: first_cell + cell, parts: level.parts_of(cell) });
            }
        }
        let mut total = self.entries.len() as u32;
        for start in &mut self.starts[first_rank + 1..] {
            let count = std::mem::replace(start, total);
            total += count;
            if count as usize <= MAX_EDGES_PER_CELL || !can_split {
                self.longest_list = self.longest_list.max(count as usize);
            }
        }
        self.entries.resize(total as usize, 0);
        for (cell, entry) in touches {
            let rank = self.rank(first_cell + cell);
            self.entries[self.starts[rank + 1] as usize] = entry;
            self.starts[rank + 1] += 1;
        }
        Ok(())
    }
}

impl Level {
    fn parts_of(self, cell: u32) -> Self {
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
struct LevelCells {
    level: Level,
    /// Until `finish`, an `odd` bit says that parity changes from that cell on.
    words: Vec<CellWord>,
    /// Each cell with an entry for it.
    touches: Vec<(u32, u32)>,
}

impl LevelCells {
    fn new(level: Level, odd: bool) -> Self {
        let mut words = vec![CellWord::default(); ((level.columns * level.rows) as usize).div_ceil(32)];
        words[0].odd = odd.into();
        Self { level, words, touches: Vec::new() }
    }

    fn flip_parity(&mut self, from: i64, until: i64) {
        for cell in [from, until] {
            if let Some(word) = self.words.get_mut(cell as usize / 32) {
                word.odd ^= 1 << (cell % 32);
            }
        }
    }

    /// Rasterises the edge conservatively, row by row, and flips the parity of the cells to its left.
    fn add_edge(&mut self, entry: u32, ends: [[u64; 2]; 2]) {
        let level = self.level;
        let flags = [STARTS_TO_THE_RIGHT, ENDS_TO_THE_RIGHT];
        let places = ends.map(|[x, y]| [level.line_of(0, x as i64), level.line_of(1, y as i64)]);
        for (flag, [_, row]) in flags.into_iter().zip(places) {
            // The correction that queries made for this vertex in the larger cell is a constant in the rows under it.
            if entry & flag != 0 {
                self.flip_parity(0, row.clamp(0, level.rows) * level.columns);
            }
        }

        let [a, b] = ends.map(|[x, y]| Point::new(x as f64, y as f64));
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let first_row = level.line_of(1, (low.y - PADDING) as i64).max(0);
        let last_row = level.line_of(1, (high.y + PADDING) as i64).min(level.rows - 1);
        let x_at = |y: f64| low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y));
        for row in first_row..=last_row {
            let bottom = ((level.first[1] + row) << level.shift) as f64 - PADDING;
            let top = ((level.first[1] + row + 1) << level.shift) as f64 + PADDING;
            let enters = if bottom <= low.y { low.x } else { x_at(bottom) };
            let leaves = if top >= high.y { high.x } else { x_at(top) };
            let first = level.line_of(0, (enters.min(leaves) - PADDING) as i64).clamp(0, level.columns);
            let last = level.line_of(0, (enters.max(leaves) + PADDING) as i64).min(level.columns - 1);

            let row_start = row * level.columns;
            if (places[0][1] > row) != (places[1][1] > row) {
                self.flip_parity(row_start, row_start + first);
            }
            for column in first..=last {
                let cell = (row_start + column) as u32;
                let flag = |end: usize| if places[end][1] == row && places[end][0] > column { flags[end] } else { 0 };
                self.words[cell as usize / 32].touched |= 1 << (cell % 32);
                self.touches.push((cell, entry & INDEX | flag(0) | flag(1)));
            }
        }
    }

    /// Turns the changes of parity into parities, by a prefix XOR over all the bits.
    fn finish(mut self) -> (Vec<CellWord>, Vec<(u32, u32)>) {
        let mut carry = 0;
        for word in &mut self.words {
            word.odd = [1, 2, 4, 8, 16].into_iter().fold(word.odd ^ carry, |bits, shift| bits ^ bits << shift);
            carry = word.odd >> 31;
        }
        (self.words, self.touches)
    }
}
