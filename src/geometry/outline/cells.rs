//! Merges the cells of a square grid into rings, in time and memory linear in the cells.
//!
//! The rings have whole numbers for coordinates, so no rounding can leave a crack between two cells. Whoever scales or
//! turns them afterwards moves a shared corner the same way in every ring.

use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;

/// The price of making a corner, linking it and copying it into its ring.
const STEPS_PER_CORNER: usize = 16;

/// A set of cells, held as horizontal runs, so that empty space costs nothing however wide it is.
///
/// The cell at `column`, `row` is the unit square from that point to `column + 1`, `row + 1`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    runs: Vec<Run>,
}

/// The cells of one row from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug)]
struct Run {
    row: i64,
    start: i64,
    end: i64,
}

impl Cells {
    /// Adds a cell. Any order will do, and so will repeats; row by row, from the least column, needs no sorting.
    pub(crate) fn add(&mut self, column: i32, row: i32) {
        let (column, row) = (i64::from(column), i64::from(row));
        match self.runs.last_mut() {
            Some(run) if run.row == row && run.end == column => run.end += 1,
            _ => self.runs.push(Run { row, start: column, end: column + 1 }),
        }
    }

    /// The boundary of the cells, with a vertex only where it turns.
    ///
    /// Each ring is simple and has the cells on its left, so either fill rule gives the same area. Rings meet only at
    /// vertices that both have. Returns `None`, and stops early, if they have more than `max_vertices` in all.
    pub(crate) fn into_rings(
        mut self,
        max_vertices: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<Point>>>, Exhausted> {
        budget.spend(self.runs.len())?;
        self.normalize();
        let mut boundary = Boundary::default();
        let mut rows = self.runs.chunk_by(|a, b| a.row == b.row).peekable();
        while let Some(runs) = rows.next() {
            let (row, corners_before) = (runs[0].row, boundary.corners.len());
            boundary.cross_line(row, runs);
            let next_row_is_empty = rows.peek().is_none_or(|next| next[0].row > row + 1);
            if next_row_is_empty {
                boundary.cross_line(row + 1, &[]);
            }
            if boundary.corners.len() > max_vertices {
                return Ok(None);
            }
            budget.spend((boundary.corners.len() - corners_before) * STEPS_PER_CORNER)?;
        }
        Ok(Some(boundary.into_rings()))
    }

    /// Sorts the runs, and joins those that touch or overlap.
    fn normalize(&mut self) {
        self.runs.sort_unstable_by_key(|run| (run.row, run.start));
        self.runs.dedup_by(|next, kept| {
            let touches = next.row == kept.row && next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
    }
}

/// A place where the boundary turns.
struct Corner {
    point: Point,
    /// The corner that follows, going round with the cells on the left.
    next: usize,
}

/// A vertical edge that has begun and not yet ended: one end of a run in the latest row.
#[derive(Clone, Copy)]
struct OpenEdge {
    column: i64,
    /// Whether the run starts here, in which case the edge points toward lesser rows.
    is_start: bool,
    first_corner: usize,
}

/// The boundary so far, built by sweeping the lines between rows.
#[derive(Default)]
struct Boundary {
    /// By line, then by column. Where two cells touch diagonally, each has its own corner, and the two are adjacent.
    corners: Vec<Corner>,
    open_edges: Vec<OpenEdge>,
}

impl Boundary {
    /// Adds the corners on the line between the latest row and `row`, whose cells are `runs`.
    fn cross_line(&mut self, row: i64, runs: &[Run]) {
        let mut old_edges = std::mem::take(&mut self.open_edges).into_iter().peekable();
        let mut new_edges = runs.iter().flat_map(|run| [(run.start, true), (run.end, false)]).peekable();
        let mut left_corner = None;
        loop {
            // In one column an end sorts before a start, which keeps cells that touch diagonally apart.
            let old = old_edges.peek().map(|edge| (edge.column, edge.is_start));
            let new = new_edges.peek().copied();
            let Some((column, is_start)) = old.into_iter().chain(new).min() else { return };
            let ending = old_edges.next_if(|_| old == Some((column, is_start)));
            let begins = new_edges.next_if_eq(&(column, is_start)).is_some();
            if let (Some(edge), true) = (ending, begins) {
                self.open_edges.push(edge);
                continue;
            }

            let corner = self.corners.len();
            self.corners.push(Corner { point: Point::new(column as f64, row as f64), next: corner });
            match ending {
                Some(edge) if is_start => self.corners[corner].next = edge.first_corner,
                Some(edge) => self.corners[edge.first_corner].next = corner,
                None => self.open_edges.push(OpenEdge { column, is_start, first_corner: corner }),
            }
            // Along a line, the corners pair up into horizontal edges. One edge enters a corner and one leaves it.
            let leaves_vertically = begins != is_start;
            match left_corner.take() {
                None => left_corner = Some(corner),
                Some(left) if leaves_vertically => self.corners[left].next = corner,
                Some(left) => self.corners[corner].next = left,
            }
        }
    }

    /// Follows the links. A path that comes back to a point that it has passed is cut there into two rings.
    fn into_rings(self) -> Vec<Vec<Point>> {
        let corners = self.corners;
        let mut rings = Vec::new();
        let mut visited = vec![false; corners.len()];
        let mut on_path = vec![false; corners.len()];
        let mut path: Vec<usize> = Vec::new();
        for first in 0..corners.len() {
            let mut current = first;
            while !std::mem::replace(&mut visited[current], true) {
                let point = corners[current].point;
                let is_twin = |&other: &usize| corners.get(other).is_some_and(|it| it.point == point) && on_path[other];
                if let Some(twin) = [current.wrapping_sub(1), current + 1].into_iter().find(is_twin) {
                    let start = path.iter().rposition(|&corner| corner == twin).unwrap_or_default();
                    rings.push(close_ring(&corners, path.drain(start..), &mut on_path));
                }
                on_path[current] = true;
                path.push(current);
                current = corners[current].next;
            }
            if !path.is_empty() {
                rings.push(close_ring(&corners, path.drain(..), &mut on_path));
            }
        }
        rings
    }
}

fn close_ring(corners: &[Corner], path: impl Iterator<Item = usize>, on_path: &mut [bool]) -> Vec<Point> {
    path.inspect(|&corner| on_path[corner] = false).map(|corner| corners[corner].point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::outline::sides;

    fn rings_of(cells: impl IntoIterator<Item = (i32, i32)>, max_vertices: usize) -> Option<Vec<Vec<Point>>> {
        let mut set = Cells::default();
        cells.into_iter().for_each(|(column, row)| set.add(column, row));
        set.into_rings(max_vertices, &mut Budget::unlimited()).unwrap()
    }

    fn winding(rings: &[Vec<Point>], point: Point) -> i32 {
        let edges = rings.iter().flat_map(|ring| sides(ring));
        let crossed = edges.filter(|[a, b]| a.x > point.x && (a.y < point.y) != (b.y < point.y));
        crossed.map(|[a, b]| if a.y < b.y { 1 } else { -1 }).sum()
    }

    #[test]
    fn every_grid_of_four_by_four_gives_simple_rings_that_wind_once_round_its_cells() {
        for bits in 0..=u16::MAX {
            let all = (0..16).map(|index| (index % 4, index / 4));
            let is_set = |&(column, row): &(i32, i32)| bits >> (row * 4 + column) & 1 == 1;
            let rings = rings_of(all.clone().filter(is_set), usize::MAX).unwrap();
            for cell in all {
                let center = Point::new(f64::from(cell.0) + 0.5, f64::from(cell.1) + 0.5);
                assert_eq!(winding(&rings, center), i32::from(is_set(&cell)), "{bits:016b}");
            }
            for ring in &rings {
                for (index, &point) in ring.iter().enumerate() {
                    assert!(!ring[..index].contains(&point), "{bits:016b} repeats a vertex");
                    let [next, after] = [1, 2].map(|step| ring[(index + step) % ring.len()]);
                    assert_eq!((next - point).dot(after - next), 0.0, "{bits:016b} does not turn");
                }
            }
        }
    }

    #[test]
    fn cells_may_come_in_any_order_twice_and_far_apart() {
        let rings = rings_of([(i32::MAX, i32::MAX), (1, 0), (0, 0), (1, 0), (i32::MIN, i32::MIN)], 12).unwrap();
        assert_eq!(rings.iter().map(Vec::len).collect::<Vec<_>>(), [4, 4, 4]);
        assert_eq!(rings[1], [(0.0, 0.0), (2.0, 0.0), (2.0, 1.0), (0.0, 1.0)].map(|(x, y)| Point::new(x, y)));
    }

    #[test]
    fn too_many_vertices_give_nothing() {
        assert_eq!(rings_of([(0, 0), (1, 1)], 7), None);
    }
}
