//! Sizes the grid, lists each cell's edges, and splits the crowded cells.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::raster::{Level, LevelCells};
use super::window::{ListedEdge, Vertices, Window};
use super::{CELLS_PER_WORD, Contents, FRACTION_BITS, Frame, Grid, Link, SPLIT_BITS};
use crate::budget::{Budget, Exhausted};
use crate::geometry::vectors::with_avx2;
use crate::geometry::{Bounds, Outline, Point};

/// A cell costs three bits, so there can be many.
const CELLS_PER_EDGE: f64 = 128.0;

/// Past this many cells, the bits leave the CPU's cache, which costs more than the extra cells save.
const CACHED_CELLS: f64 = (1 << 20) as f64;

/// A huge outline gets this many cells even so, up to `MAX_CELLS`, since most would otherwise be split.
const MIN_CELLS_PER_EDGE: f64 = 16.0;
const MAX_CELLS: f64 = (1 << 24) as f64;

/// Keeps fixed-point positions under 2^46, where doubles err by far less than edges are widened.
const MAX_SIDE: f64 = 65_000.0;

/// Long edges would make the lists quadratic, so the top cells are made large enough that an edge has about this many
/// entries: cells that list it.
const ENTRIES_PER_EDGE: f64 = 6.0;
const MIN_ENTRIES: f64 = 144.0;

/// A cell with more windows than this is split, while the limit on entries allows.
const MAX_WINDOWS_PER_CELL: usize = 3;

/// Cells stay much wider than edges are widened.
const MIN_SHIFT: u32 = 6;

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
        let cells = CACHED_CELLS.clamp(MIN_CELLS_PER_EDGE * edges, CELLS_PER_EDGE * edges).min(MAX_CELLS);
        let cuts = (cells * spans.x * spans.y).sqrt().min((ENTRIES_PER_EDGE * edges).max(MIN_ENTRIES) / 2.0);
        let [across, up] = [spans.x, spans.y].map(|spans| (cuts / spans).clamp(1.0, MAX_SIDE).floor());
        // A smaller scale only leaves cells unused, so it may be held back from overflowing.
        let scale = Point::new((across / size.x).min(1e290), (up / size.y).min(1e290));
        let (columns, rows) = (across as u32 + 3, up as u32 + 3);
        let last = [columns, rows].map(|count| u64::from(count - 1) << FRACTION_BITS);
        Self { origin: bounds.min, scale, last, columns, rows }
    }
}

impl Grid {
    /// `outline` must not be empty.
    pub fn new(outline: &Outline, bounds: Bounds, budget: &mut Budget) -> Result<Self, Exhausted> {
        // It counts bits for every entry, which takes one instruction only there.
        with_avx2(
            #[inline(always)]
            || Self::build(outline, bounds, budget),
        )
    }

    #[inline(always)]
    fn build(outline: &Outline, bounds: Bounds, budget: &mut Budget) -> Result<Self, Exhausted> {
        let frame = Frame::fitting(outline, bounds);
        let edge_count = outline.vertices().len();
        let mut points = Vec::with_capacity(edge_count + outline.rings().count());
        let mut edges = Vec::with_capacity(edge_count);
        for ring in outline.rings() {
            let indices = (points.len() as u32..).take(ring.points.len());
            edges.extend(indices.map(|index| ListedEdge { index, flags: [false; 2] }));
            points.extend(ring.points.iter().chain(ring.points.first()));
        }
        let (words, ranks, contents, lists) = Default::default();
        let vertices = Vertices::new(points, &frame);
        let mut grid = Self { frame, words, ranks, contents, vertices, lists, longest_list: 0 };

        let top = Level { first: [0, 0], columns: frame.columns.into(), rows: frame.rows.into(), shift: FRACTION_BITS };
        let mut crowded = VecDeque::new();
        let mut entries = grid.add_level(top, &edges, false, &mut crowded, budget)?;
        let max_entries = (64 * edge_count).min(16 * edge_count + (1 << 22));
        while let Some(PendingSplit { cell, parts }) = crowded.pop_front() {
            let rank = grid.rank(cell);
            edges.clear();
            edges.extend(grid.windows(&grid.contents[rank]).iter().flat_map(|window| window.listed_edges()));
            if entries + (edges.len() << (SPLIT_BITS + 1)) > max_entries {
                grid.longest_list = grid.longest_list.max(edges.len());
                continue;
            }
            grid.contents[rank] = Contents::Crowded(Link { is_split: true, index: grid.words.len() as u32 });
            entries += grid.add_level(parts, &edges, grid.bits(cell).odd, &mut crowded, budget)?;
        }

        grid.words.shrink_to_fit();
        grid.ranks.shrink_to_fit();
        grid.contents.shrink_to_fit();
        grid.lists.shrink_to_fit();
        Ok(grid)
    }

    /// Appends the cells of `level`, given the edges and the parity of the cell that it replaces. Counts their entries.
    #[inline(always)]
    fn add_level(
        &mut self,
        level: Level,
        edges: &[ListedEdge],
        odd: bool,
        crowded: &mut VecDeque<PendingSplit>,
        budget: &mut Budget,
    ) -> Result<usize, Exhausted> {
        let mut cells = LevelCells::new(level, odd, (ENTRIES_PER_EDGE as usize + 2) * edges.len());
        for &edge in edges {
            let before = cells.touches.len();
            cells.add_edge(edge, self.vertices.edge(edge.index).map(|end| self.frame.fixed_point(end)));
            budget.spend(2 * (1 + cells.touches.len() - before))?;
        }
        let first_cell = self.words.len() as u32 * CELLS_PER_WORD;
        let (words, touches) = cells.finish();
        let first_rank = self.contents.len();
        let mut next_rank = first_rank as u32;
        self.ranks.extend(words.iter().map(|word| {
            let rank = next_rank;
            next_rank += word.touched.count_ones();
            rank
        }));
        self.words.extend(words);
        // Any contents that are not a window stand for none yet.
        self.contents.resize(next_rank as usize, Contents::Crowded(Link { is_split: false, index: 0 }));

        let mut full_windows = FullWindows::default();
        for &(cell, edge) in &touches {
            let rank = self.rank(first_cell + cell);
            let contents = &mut self.contents[rank];
            // Whether this is the cell's first edge cannot be predicted.
            let has_window = matches!(contents, Contents::Window(_));
            *contents = select_unpredictable(has_window, *contents, Contents::Window(Window::starting_at(edge)));
            if let Contents::Window(window) = contents
                && !window.try_add(edge)
            {
                full_windows.push(cell, rank - first_rank, std::mem::replace(window, Window::of(edge)));
            }
        }
        for &(cell, slot) in &full_windows.cells {
            let windows = self.make_list(first_rank + slot, full_windows.newest_first(slot));
            if windows.len() > MAX_WINDOWS_PER_CELL && level.shift >= MIN_SHIFT + SPLIT_BITS {
                crowded.push_back(PendingSplit { cell: first_cell + cell, parts: level.parts_of(cell) });
            } else {
                let edges = windows.iter().map(|window| window.edge_count()).sum();
                self.longest_list = self.longest_list.max(edges);
            }
        }
        for contents in &self.contents[first_rank..] {
            if let Contents::Window(window) = contents {
                self.longest_list = self.longest_list.max(window.edge_count());
            }
        }
        Ok(touches.len())
    }

    /// Replaces the last window of a cell with a list of all its windows, which it returns.
    fn make_list(&mut self, rank: usize, earlier_newest_first: impl Iterator<Item = Window>) -> &[Window] {
        let start = self.lists.len();
        let link = Contents::Crowded(Link { is_split: false, index: start as u32 });
        if let Contents::Window(last) = std::mem::replace(&mut self.contents[rank], link) {
            self.lists.push(last);
        }
        self.lists.extend(earlier_newest_first.map(Window::with_next));
        self.lists[start..].reverse();
        &self.lists[start..]
    }
}

/// The windows of a level that could take no more edges, as a linked list for each cell.
///
/// A cell's slot is its rank among the touched cells of the level.
#[derive(Default)]
struct FullWindows {
    /// Each cell that has any, and its slot.
    cells: Vec<(u32, usize)>,
    /// For each slot, the index of its newest window.
    newest: Vec<Option<u32>>,
    /// Each with the index of the one before it in its cell.
    windows: Vec<(Window, Option<u32>)>,
}

impl FullWindows {
    fn push(&mut self, cell: u32, slot: usize, window: Window) {
        if self.newest.len() <= slot {
            self.newest.resize(slot + 1, None);
        }
        let previous = self.newest[slot].replace(self.windows.len() as u32);
        if previous.is_none() {
            self.cells.push((cell, slot));
        }
        self.windows.push((window, previous));
    }

    fn newest_first(&self, slot: usize) -> impl Iterator<Item = Window> {
        let indices = std::iter::successors(self.newest[slot], |&index| self.windows[index as usize].1);
        indices.map(|index| self.windows[index as usize].0)
    }
}
