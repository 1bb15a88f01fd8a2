//! Locates points exactly, most of them with one load from memory.
//!
//! It is the crossing-number test, sped up by a uniform grid (compare the grid method in Haines, "Point in Polygon
//! Strategies", 1994). A point is inside if a ray from it to the right crosses the boundary an odd number of times.
//! Each cell lists the few edges that touch it, and stores the parity of the edges that pass wholly to its right.
//!
//! That parity is not constant over the cell where a chain of those far edges ends within the cell's row. Such a chain
//! always ends at a vertex of a listed edge, so the edge's entry flags the vertex, and the query corrects the parity
//! by whether the point is below it. No reference point is used, so none can lie on an edge.

mod batch;
mod build;
mod pairs;

pub(crate) use self::pairs::PairTester;
use super::orient::approximate_orient;
use super::{Bounds, Location, Point, orient, prefetch};

/// Positions on the grid are fixed-point numbers, with this many bits for the place within a cell.
const FRACTION_BITS: u32 = 30;

/// Adding this leaves that fixed-point number in the low bits of a double.
const FIXED_POINT_BIAS: f64 = (1u64 << (52 - FRACTION_BITS)) as f64;

/// A crowded cell is split into 8 by 8.
const SPLIT_BITS: u32 = 3;

/// A box this many cells across is not worth checking cell by cell.
const MAX_CELLS_ACROSS: u32 = 6;

/// An entry is the index of an edge, and these flags.
const STARTS_TO_THE_RIGHT: u32 = 1 << 31;
const ENDS_TO_THE_RIGHT: u32 = 1 << 30;
/// On a cell's first entry: the cell is split, and the index is that of the first word of its parts.
const SPLIT: u32 = 1 << 29;
const INDEX: u32 = SPLIT - 1;

/// One bit each for 32 cells.
#[derive(Clone, Copy, Debug, Default)]
struct CellWord {
    touched: u32,
    odd: u32,
}

/// One cell's share of a word.
struct CellBits {
    /// Whether any edge touches the cell, so that it has a list of entries.
    touched: bool,
    /// The parity of the edges to its right. For an untouched cell, whether it is inside.
    odd: bool,
}

/// Maps the plane to the grid. The map never decreases along an axis, which is all that exactness needs.
#[derive(Clone, Copy, Debug)]
struct Frame {
    origin: Point,
    scale: Point,
    /// Points far away are clamped into the outermost cells, which no edge touches.
    last: Point,
    columns: u32,
    rows: u32,
}

impl Frame {
    /// How far the bounds lie inside the grid, in cells.
    const BORDER: f64 = 1.5;

    #[inline(always)]
    fn fixed_point(&self, point: Point) -> [u64; 2] {
        let fixed_point = |value: f64, origin: f64, scale: f64, last: f64| {
            let cells = (value - origin) * scale + Self::BORDER;
            // Unlike `clamp`, these compile to one instruction each, and send NaN to the border.
            let cells = if cells > 0.0 { cells } else { 0.0 };
            let cells = if cells < last { cells } else { last };
            (cells + FIXED_POINT_BIAS).to_bits() - FIXED_POINT_BIAS.to_bits()
        };
        [
            fixed_point(point.x, self.origin.x, self.scale.x, self.last.x),
            fixed_point(point.y, self.origin.y, self.scale.y, self.last.y),
        ]
    }

    #[inline(always)]
    fn cell(&self, [x, y]: [u64; 2]) -> u32 {
        (y >> FRACTION_BITS) as u32 * self.columns + (x >> FRACTION_BITS) as u32
    }
}

/// The fields are in this order so that what most tests read is in two cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Grid {
    frame: Frame,
    /// The top cells row by row, then the parts of each split cell.
    words: Vec<CellWord>,
    /// For each word, how many touched cells come before it.
    ranks: Vec<u32>,
    /// For each touched cell, where its entries start; then the end of the last.
    starts: Vec<u32>,
    entries: Vec<u32>,
    /// The rings, each closed, so that edge `i` runs from point `i` to the next.
    points: Vec<Point>,
    longest_list: usize,
}

impl Grid {
    /// One cell, which is outside.
    pub fn empty() -> Self {
        let nowhere = Point::default();
        Self {
            frame: Frame { origin: nowhere, scale: nowhere, last: nowhere, columns: 1, rows: 1 },
            words: vec![CellWord::default()],
            ranks: vec![0],
            starts: vec![0],
            entries: Vec::new(),
            points: Vec::new(),
            longest_list: 0,
        }
    }

    #[inline]
    pub fn locate(&self, point: Point) -> Location {
        match self.bits(self.frame.cell(self.frame.fixed_point(point))) {
            CellBits { touched: false, odd } => Location::of_parity(odd),
            _ => self.locate_near_edges(point),
        }
    }

    #[inline(never)]
    fn locate_near_edges(&self, point: Point) -> Location {
        self.descend(point)
    }

    /// Follows split cells down to the one that holds `point`, and tests its edges.
    #[inline(always)]
    fn descend(&self, point: Point) -> Location {
        let position = self.frame.fixed_point(point);
        let mut cell = self.frame.cell(position);
        let mut shift = FRACTION_BITS;
        loop {
            let CellBits { touched, odd } = self.bits(cell);
            if !touched {
                return Location::of_parity(odd);
            }
            let entries = &self.entries[self.list_of(cell)];
            if entries[0] & SPLIT == 0 {
                return self.count_crossings(entries, odd, point);
            }
            shift -= SPLIT_BITS;
            let [column, row] = position.map(|fixed| (fixed >> shift) as u32 % (1 << SPLIT_BITS));
            cell = (entries[0] & INDEX) * 32 + (row << SPLIT_BITS) + column;
        }
    }

    #[inline(always)]
    fn bits(&self, cell: u32) -> CellBits {
        let word = self.words[cell as usize / 32];
        CellBits { touched: word.touched >> (cell % 32) & 1 != 0, odd: word.odd >> (cell % 32) & 1 != 0 }
    }

    /// Whether the cells under a small `bounds` prove that all of it is outside. `false` proves nothing.
    pub fn is_clear_of(&self, bounds: Bounds) -> bool {
        let [[left, bottom], [right, top]] = [bounds.min, bounds.max]
            .map(|corner| self.frame.fixed_point(corner).map(|fixed| (fixed >> FRACTION_BITS) as u32));
        let is_outside = |cell| matches!(self.bits(cell), CellBits { touched: false, odd: false });
        (right - left).max(top - bottom) < MAX_CELLS_ACROSS
            && (bottom..=top).all(|row| (left..=right).all(|column| is_outside(row * self.frame.columns + column)))
    }

    /// Starts to fetch the grid's own fields, which span several cache lines.
    #[inline]
    pub fn prefetch_fields(&self) {
        prefetch(self);
        prefetch(&self.words);
        prefetch(&self.entries);
        prefetch(&self.longest_list);
    }

    /// Starts to fetch the first of the cells.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.words[..]);
    }

    /// The most edges that one point is tested against.
    pub fn longest_list(&self) -> usize {
        self.longest_list
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
            + size_of_val(&*self.points)
            + 4 * (self.ranks.len() + self.starts.len() + self.entries.len())
    }

    /// Which touched cell this is, counting from zero.
    #[inline(always)]
    fn rank(&self, cell: u32) -> usize {
        let word = cell as usize / 32;
        (self.ranks[word] + (self.words[word].touched & ((1 << (cell % 32)) - 1)).count_ones()) as usize
    }

    #[inline(always)]
    fn list_of(&self, cell: u32) -> std::ops::Range<usize> {
        let rank = self.rank(cell);
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    #[inline(always)]
    fn edge(&self, entry: u32) -> [Point; 2] {
        let index = (entry & INDEX) as usize;
        [self.points[index], self.points[index + 1]]
    }

    #[inline(always)]
    fn count_crossings(&self, entries: &[u32], mut odd: bool, point: Point) -> Location {
        for &entry in entries {
            let [a, b] = self.edge(entry);
            let (determinant, certain) = approximate_orient(a, b, point);
            let mut is_left = determinant > 0.0;
            if !certain {
                let side = orient(a, b, point);
                if side.is_eq() && Bounds::around([a, b]).contains(point) {
                    return Location::Boundary;
                }
                is_left = side.is_gt();
            }
            let (a_above, b_above) = (a.y > point.y, b.y > point.y);
            let ray_crosses_edge = (a_above != b_above) & (is_left == b_above);
            let is_below_flagged_start = a_above & (entry & STARTS_TO_THE_RIGHT != 0);
            let is_below_flagged_end = b_above & (entry & ENDS_TO_THE_RIGHT != 0);
            odd ^= ray_crosses_edge ^ is_below_flagged_start ^ is_below_flagged_end;
        }
        Location::of_parity(odd)
    }
}

#[cfg(test)]
impl super::Region {
    /// About where grid lines meet near `point`, among cells that have been split `depth` times.
    pub(super) fn grid_corner_near(&self, point: Point, depth: u32) -> Point {
        let frame = Frame::fitting(self.outline(), self.bounds());
        let shift = FRACTION_BITS - depth * SPLIT_BITS;
        let [x, y] = frame
            .fixed_point(point)
            .map(|fixed| (fixed >> shift << shift) as f64 / f64::from(1 << FRACTION_BITS) - Frame::BORDER);
        frame.origin + Point::new(x / frame.scale.x, y / frame.scale.y)
    }
}
