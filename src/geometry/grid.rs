//! Locates points exactly, most of them with one load from memory.
//!
//! It is the crossing-number test, sped up by a uniform grid (compare the grid method in Haines, "Point in Polygon
//! Strategies", 1994). A point is inside if a ray from it to the right crosses the boundary an odd number of times.
//! Each cell lists the few edges that touch it, and stores the parity of the edges that pass wholly to its right.
//!
//! That parity is not constant over the cell where a chain of those far edges ends within the cell's row. Such a chain
//! always ends at a vertex of a listed edge, so the list flags the vertex, and the query corrects the parity
//! by whether the point is below it. No reference point is used, so none can lie on an edge.
//!
//! The edges in a cell are mostly neighbours on one ring, so a list is kept as [`Window`]s, and is usually just one.

mod batch;
mod build;
mod pairs;
mod raster;
mod window;

pub(crate) use self::pairs::PairTester;
use self::window::{Vertices, Window};
use super::vectors::with_avx2;
use super::{Bounds, Location, Point, prefetch};

/// Positions on the grid are fixed-point numbers, with this many bits for the place within a cell.
const FRACTION_BITS: u32 = 30;

/// Adding this leaves that fixed-point number in the low bits of a double.
const FIXED_POINT_BIAS: f64 = (1u64 << (52 - FRACTION_BITS)) as f64;

/// A crowded cell is split into 8 by 8.
const SPLIT_BITS: u32 = 3;

/// A box this many cells across is not worth checking cell by cell.
const MAX_CELLS_ACROSS: u32 = 6;

/// The parts of a split cell fill one word.
const CELLS_PER_WORD: u32 = u64::BITS;
const LAST_BIT: u64 = 1 << (CELLS_PER_WORD - 1);

/// One bit for each of [`CELLS_PER_WORD`] cells.
#[derive(Clone, Copy, Debug, Default)]
struct CellWord {
    touched: u64,
    odd: u64,
}

impl CellWord {
    /// Drops the bits of the cells after `cell`, which leaves its own at [`LAST_BIT`].
    #[inline(always)]
    fn ending_with(self, cell: u32) -> Self {
        let later_cells = CELLS_PER_WORD - 1 - cell % CELLS_PER_WORD;
        Self { touched: self.touched << later_cells, odd: self.odd << later_cells }
    }
}

/// One cell's share of a word.
struct CellBits {
    /// Whether any edge touches the cell, so that it has [`Contents`].
    touched: bool,
    /// The parity of the edges to its right. For an untouched cell, whether it is inside.
    odd: bool,
}

/// What a touched cell holds.
#[derive(Clone, Copy, Debug)]
enum Contents {
    /// All its edges, which is the usual case.
    Window(Window),
    /// Its edges take more than one window.
    Crowded(Link),
}

/// Where a crowded cell's edges are. It is packed so that [`Contents`] is no larger than a window.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(2))]
struct Link {
    /// Of its first window in [`Grid::lists`], or, if the cell is split, of the word that holds its parts.
    index: u32,
    is_split: bool,
}

const _: () = assert!(size_of::<Contents>() == size_of::<Window>());

/// Maps the plane to the grid. The map never decreases along an axis, which is all that exactness needs.
#[derive(Clone, Copy, Debug)]
struct Frame {
    origin: Point,
    scale: Point,
    /// The greatest position. Points far away are clamped into the outermost cells, which no edge touches.
    last: [u64; 2],
    columns: u32,
    rows: u32,
}

impl Frame {
    /// How far the bounds lie inside the grid, in cells.
    const BORDER: f64 = 1.5;

    #[inline(always)]
    fn fixed_point(&self, point: Point) -> [u64; 2] {
        let fixed_point = |value: f64, origin: f64, scale: f64, last: u64| {
            let biased = (value - origin) * scale + (Self::BORDER + FIXED_POINT_BIAS);
            // Unlike `max`, this compiles to one instruction. It sends NaN to the border.
            let biased = if biased > FIXED_POINT_BIAS { biased } else { FIXED_POINT_BIAS };
            (biased.to_bits() - FIXED_POINT_BIAS.to_bits()).min(last)
        };
        [
            fixed_point(point.x, self.origin.x, self.scale.x, self.last[0]),
            fixed_point(point.y, self.origin.y, self.scale.y, self.last[1]),
        ]
    }

    #[inline(always)]
    fn cell(&self, [x, y]: [u64; 2]) -> u32 {
        (y >> FRACTION_BITS) as u32 * self.columns + (x >> FRACTION_BITS) as u32
    }

    /// The top 31 of the 46 bits of a position's `y`. Two that differ are in the order of the true coordinates.
    #[inline(always)]
    fn coarse_y([_, y]: [u64; 2]) -> i32 {
        (y >> 15) as i32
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
    /// For each touched cell.
    contents: Vec<Contents>,
    vertices: Vertices,
    /// The windows of each crowded cell.
    lists: Vec<Window>,
    /// The most edges that a cell lists.
    longest_list: usize,
}

impl Grid {
    /// One cell, which is outside.
    pub fn empty() -> Self {
        let nowhere = Point::default();
        Self {
            frame: Frame { origin: nowhere, scale: nowhere, last: [0; 2], columns: 1, rows: 1 },
            words: vec![CellWord::default()],
            ranks: vec![0],
            contents: Vec::new(),
            vertices: Vertices::default(),
            lists: Vec::new(),
            longest_list: 0,
        }
    }

    #[inline]
    pub fn locate(&self, point: Point) -> Location {
        let position = self.frame.fixed_point(point);
        let cell = self.frame.cell(position);
        let CellWord { touched, odd } = self.words[word_of(cell)].ending_with(cell);
        let odd = odd & LAST_BIT != 0;
        if touched & LAST_BIT == 0 {
            return Location::of_parity(odd);
        }
        let (words_rank, coarse_y) = (self.ranks[word_of(cell)], Frame::coarse_y(position));
        with_avx2(
            #[inline(always)]
            move || {
                let rank = words_rank + touched.count_ones() - 1;
                self.locate_in(self.contents[rank as usize], odd, point, coarse_y)
            },
        )
    }

    /// Locates a point, given the contents and the parity of the cell that holds it.
    #[inline(always)]
    fn locate_in(&self, contents: Contents, odd: bool, point: Point, coarse_y: i32) -> Location {
        match contents {
            Contents::Window(window) => match window.flips_parity(&self.vertices, point, coarse_y) {
                Some(flips) => Location::of_parity(odd ^ flips),
                None => self.locate_exactly(contents, odd, point),
            },
            Contents::Crowded(Link { is_split: false, index }) => self.locate_by_list(index, odd, point, coarse_y),
            Contents::Crowded(Link { is_split: true, .. }) => self.locate_in_parts(point),
        }
    }

    /// Tests the windows from `index` on. It is kept out of line, so that the usual case has few registers to save.
    #[inline(never)]
    fn locate_by_list(&self, index: u32, odd: bool, point: Point, coarse_y: i32) -> Location {
        let mut is_inside = odd;
        for window in &self.lists[index as usize..] {
            match window.flips_parity(&self.vertices, point, coarse_y) {
                Some(flips) => is_inside ^= flips,
                None => return self.locate_exactly(Contents::Crowded(Link { index, is_split: false }), odd, point),
            }
            if !window.has_next() {
                break;
            }
        }
        Location::of_parity(is_inside)
    }

    /// Follows split cells down to the one that holds `point`.
    #[inline(never)]
    fn locate_in_parts(&self, point: Point) -> Location {
        let position = self.frame.fixed_point(point);
        let (mut cell, mut shift) = (self.frame.cell(position), FRACTION_BITS);
        loop {
            let CellBits { touched, odd } = self.bits(cell);
            if !touched {
                return Location::of_parity(odd);
            }
            let contents = self.contents[self.rank(cell)];
            let Contents::Crowded(Link { is_split: true, index }) = contents else {
                return self.locate_in(contents, odd, point, Frame::coarse_y(position));
            };
            shift -= SPLIT_BITS;
            let [column, row] = position.map(|fixed| (fixed >> shift) as u32 % (1 << SPLIT_BITS));
            cell = index * CELLS_PER_WORD + (row << SPLIT_BITS) + column;
        }
    }

    #[cold]
    fn locate_exactly(&self, contents: Contents, odd: bool, point: Point) -> Location {
        window::locate_exactly(self.windows(&contents), &self.vertices, odd, point)
    }

    /// A split cell has none.
    fn windows<'a>(&'a self, contents: &'a Contents) -> &'a [Window] {
        match *contents {
            Contents::Window(ref window) => std::slice::from_ref(window),
            Contents::Crowded(Link { is_split: false, index }) => {
                self.lists[index as usize..].split_inclusive(|window| !window.has_next()).next().unwrap_or_default()
            }
            Contents::Crowded(Link { is_split: true, .. }) => &[],
        }
    }

    #[inline(always)]
    fn bits(&self, cell: u32) -> CellBits {
        let (word, bit) = (self.words[word_of(cell)], cell % CELLS_PER_WORD);
        CellBits { touched: word.touched >> bit & 1 != 0, odd: word.odd >> bit & 1 != 0 }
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
        prefetch(&self.vertices);
        prefetch(&self.longest_list);
    }

    /// Starts to fetch the first of the cells.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.words[..]);
    }

    /// The most steps that locating one point takes. A window rules out most of its edges at once.
    pub fn locate_cost(&self) -> usize {
        1 + self.longest_list / 4
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
            + size_of_val(&*self.ranks)
            + size_of_val(&*self.contents)
            + size_of_val(&*self.lists)
            + self.vertices.heap_bytes()
    }

    /// Which touched cell this is, counting from zero.
    #[inline(always)]
    fn rank(&self, cell: u32) -> usize {
        let touched_before = self.words[word_of(cell)].touched & ((1 << (cell % CELLS_PER_WORD)) - 1);
        (self.ranks[word_of(cell)] + touched_before.count_ones()) as usize
    }
}

#[inline(always)]
fn word_of(cell: u32) -> usize {
    (cell / CELLS_PER_WORD) as usize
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
