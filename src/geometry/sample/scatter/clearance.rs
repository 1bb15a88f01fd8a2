//! Tells in constant time, for most points, whether they are further than a margin from every edge.

use std::ops::{ControlFlow, Range};

use super::obstacle::{Disc, Obstacle};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, EdgeIndex, Point, Precision};

const CELLS_PER_EDGE: usize = 8;
const MIN_CELLS: usize = 1 << 12;
const MAX_CELLS: usize = 1 << 18;

/// Past this many edges, a list is slower than the tree.
const MAX_LIST_LENGTH: usize = 24;

/// The list that cells far from every edge share.
const NO_EDGES: u32 = 0;
/// In place of a list that would be too long.
const TOO_MANY_EDGES: u32 = u32::MAX;

/// A grid, in which a cell lists the edges that decide whether a point in it is clear.
pub(super) struct Clearance {
    margin: f64,
    bounds: Bounds,
    /// Cells are filled as if they were larger by this much.
    padding: f64,
    /// Whether that is more than rounding to floats moves a point.
    pads_floats: bool,
    columns: usize,
    rows: usize,
    cells_per_unit: Point,
    /// Row after row, where each cell's list starts.
    cells: Vec<u32>,
    /// Lists, each a length and then that many edges.
    lists: Vec<u32>,
}

impl Clearance {
    /// `bounds` holds all clear points, and has an area.
    pub fn new(
        edges: &EdgeIndex,
        edge_count: usize,
        margin: f64,
        bounds: Bounds,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let (size, cells) = (bounds.size(), (CELLS_PER_EDGE * edge_count).clamp(MIN_CELLS, MAX_CELLS));
        let columns = ((cells as f64 * size.x / size.y).sqrt() as usize).clamp(1, cells);
        let rows = cells / columns;
        let cells_per_unit = Point::new(columns as f64 / size.x, rows as f64 / size.y);
        let cells = vec![NO_EDGES; columns * rows];
        let float_rounding = 2.0 * f64::from(f32::EPSILON) * bounds.magnitude() + f64::from(f32::MIN_POSITIVE);
        let pads_floats = float_rounding * cells_per_unit.x.max(cells_per_unit.y) < 1.0;
        let padding = bounds.grown(margin).rounding() + if pads_floats { float_rounding } else { 0.0 };
        let mut grid =
            Self { margin, bounds, padding, pads_floats, columns, rows, cells_per_unit, cells, lists: vec![0] };
        grid.fill(edges, 0..columns, 0..rows, budget)?;
        grid.lists.shrink_to_fit();
        Ok(grid)
    }

    pub fn margin(&self) -> f64 {
        self.margin
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.lists[..])
    }

    /// `edges` are those that the grid was made from.
    #[inline]
    pub fn is_clear(&self, point: Point, edges: &EdgeIndex, budget: &mut Budget) -> Result<bool, Exhausted> {
        if !self.bounds.contains(point) {
            return Ok(false);
        }
        match self.cell(point) {
            NO_EDGES => Ok(true),
            TOO_MANY_EDGES => Ok(edges.nearest(point, self.margin, budget)?.is_none()),
            start => {
                let list = &self.lists[start as usize + 1..][..self.lists[start as usize] as usize];
                budget.spend(list.len())?;
                let capsule = |&edge: &u32| Obstacle::Capsule { edge: edges.edge(edge), radius: self.margin };
                Ok(!list.iter().map(capsule).any(|capsule| capsule.holds(point)))
            }
        }
    }

    /// Whether no edge is within the margin of `point`, which is in the bounds, or of anything that it may be read as.
    #[inline]
    pub fn is_well_clear(&self, point: Point, precision: Precision) -> bool {
        (self.pads_floats || precision == Precision::F64) && self.cell(point) == NO_EDGES
    }

    #[inline]
    fn cell(&self, point: Point) -> u32 {
        let offset = point - self.bounds.min;
        let column = ((offset.x * self.cells_per_unit.x) as u32 as usize).min(self.columns - 1);
        let row = ((offset.y * self.cells_per_unit.y) as u32 as usize).min(self.rows - 1);
        self.cells[row * self.columns + column]
    }

    /// Fills a block of cells, all at once if one list serves for the whole of it.
    fn fill(
        &mut self,
        edges: &EdgeIndex,
        columns: Range<usize>,
        rows: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let corner = |column: usize, row: usize| {
            self.bounds.min + Point::new(column as f64 / self.cells_per_unit.x, row as f64 / self.cells_per_unit.y)
        };
        let block = Bounds { min: corner(columns.start, rows.start), max: corner(columns.end, rows.end) };
        let radius = block.center().distance(block.max) + self.padding;
        let list = match edges.nearest(block.center(), self.margin + radius, budget)? {
            None => return Ok(()),
            Some((edge, _, distance)) if distance + radius < self.margin => self.add_list(&[edge]),
            Some(_) if columns.len() > rows.len() => {
                let middle = columns.start.midpoint(columns.end);
                self.fill(edges, columns.start..middle, rows.clone(), budget)?;
                return self.fill(edges, middle..columns.end, rows, budget);
            }
            Some(_) if rows.len() > 1 => {
                let middle = rows.start.midpoint(rows.end);
                self.fill(edges, columns.clone(), rows.start..middle, budget)?;
                return self.fill(edges, columns, middle..rows.end, budget);
            }
            Some((edge, closest, _)) => match self.competing_edges(edges, block, edge, closest, budget)? {
                list if list.len() > MAX_LIST_LENGTH => TOO_MANY_EDGES,
                list => self.add_list(&list),
            },
        };
        for row in rows {
            self.cells[row * self.columns..][columns.clone()].fill(list);
        }
        Ok(())
    }

    /// The edge `nearest`, whose point `closest` is nearest the cell's centre, then the edges within the margin of the
    /// cell that are nearer than that point to some of it. It stops at one more than a list may hold.
    ///
    /// The places that are nearer to a point than to an edge, or a box, form a convex set. So it is enough to
    /// test the cell's corners.
    fn competing_edges(
        &self,
        edges: &EdgeIndex,
        cell: Bounds,
        nearest: u32,
        closest: Point,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Exhausted> {
        let (center, padded) = (cell.center(), cell.grown(self.padding));
        let reach = Disc { center, radius: self.margin + center.distance(padded.max) };
        let discs = padded.corners().map(|center| Disc { center, radius: center.distance(closest) + self.padding });
        let competes = |meets: &dyn Fn(Disc) -> bool| meets(reach) && discs.into_iter().any(meets);
        let (mut steps, mut list) = (0, vec![nearest]);
        let _ = edges.tree().search(
            |bounds| {
                steps += 2;
                competes(&|disc| bounds.distance_squared(disc.center) <= disc.radius * disc.radius)
            },
            |edge| {
                let [a, b] = edges.edge(edge);
                if edge != nearest && competes(&|disc| disc.holds(disc.center.closest_on_segment(a, b))) {
                    list.push(edge);
                }
                if list.len() > MAX_LIST_LENGTH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        budget.spend(steps)?;
        Ok(list)
    }

    fn add_list(&mut self, edges: &[u32]) -> u32 {
        let start = self.lists.len() as u32;
        self.lists.push(edges.len() as u32);
        self.lists.extend(edges);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Seed;
    use crate::geometry::tests::shapes;

    #[test]
    fn the_grid_agrees_with_a_loop_over_the_edges_of_a_ragged_outline() {
        let (rng, budget) = (&mut Seed::from_text("clearance").stream(0), &mut Budget::unlimited());
        let outline = shapes::outline(&shapes::polygon(shapes::star(rng, Point::default(), 1.0, 300), Vec::new()));
        let (edges, bounds) = (EdgeIndex::new(&outline), Bounds::around(outline.vertices().iter().copied()));
        for radius in [0.002, 0.02, 0.1] {
            let (grid, mut clear) = (Clearance::new(&edges, 300, radius, bounds, budget).unwrap(), 0);
            for _ in 0..20_000 {
                let point = bounds.min + Point::new(bounds.size().x * rng.unit(), bounds.size().y * rng.unit());
                let expected = !outline.edges().any(|edge| Obstacle::Capsule { edge, radius }.holds(point));
                assert_eq!(grid.is_clear(point, &edges, budget), Ok(expected), "{point:?} {radius}");
                clear += usize::from(expected);
            }
            assert!((1000..19_000).contains(&clear), "{clear}");
        }
    }
}
