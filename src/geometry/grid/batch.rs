//! Tests many points at once, with the widest vectors that the CPU has.

use super::{CellBits, Frame, Grid};
use crate::geometry::Point;
use crate::geometry::vectors::with_widest_vectors;

/// A batch is taken in chunks that keep the scratch lists in the fastest cache.
const CHUNK: usize = 256;

impl Grid {
    pub fn contains_all(&self, points: &[Point], inside: &mut [bool]) {
        with_widest_vectors(
            #[inline(always)]
            || self.contains_all_portably(points, inside),
        );
    }

    /// Finds the cells in a loop that vectorises, answers for the clear ones without a branch, then
    /// goes back for the points near an edge.
    #[inline(always)]
    fn contains_all_portably(&self, points: &[Point], inside: &mut [bool]) {
        let (mut cells, mut near) = ([0u32; CHUNK], [0u8; CHUNK]);
        let frame = self.frame;
        for (points, inside) in points.chunks(CHUNK).zip(inside.chunks_mut(CHUNK)) {
            for (cell, &point) in cells.iter_mut().zip(points) {
                *cell = frame.cell(frame.fixed_point(point));
            }
            let mut count = 0;
            for (index, (&cell, inside)) in cells.iter().zip(&mut *inside).enumerate() {
                let CellBits { touched, odd } = self.bits(cell);
                *inside = odd;
                near[count % CHUNK] = index as u8;
                count += usize::from(touched);
            }
            for &index in &near[..count] {
                let index = usize::from(index);
                let (contents, point) = (self.contents[self.rank(cells[index])], points[index]);
                let coarse_y = Frame::coarse_y(frame.fixed_point(point));
                inside[index] = self.locate_in(contents, inside[index], point, coarse_y).is_inside();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::geometry::tests::shapes;
    use crate::geometry::{Bounds, Seed};

    #[test]
    fn every_path_gives_the_same_answers() {
        let rng = &mut Seed::from_text("paths").stream(0);
        let outline = shapes::outline(&shapes::polygon(shapes::star(rng, Point::default(), 1.0, 500), Vec::new()));
        let bounds = Bounds::around(outline.vertices().iter().copied());
        let grid = Grid::new(&outline, bounds, &mut Budget::unlimited()).unwrap();
        let mut points = shapes::ring(&[(f64::NAN, 0.0), (0.0, f64::INFINITY), (-1e300, 0.0)]);
        points.extend(outline.edges().flat_map(|[a, b]| [a, (a + b) * 0.5, Point::new(a.x.next_up(), a.y)]));
        points.extend((0..50_000).map(|_| Point::new(3.0 * rng.unit() - 1.5, 3.0 * rng.unit() - 1.5)));

        let singly: Vec<bool> = points.iter().map(|&point| grid.locate(point).is_inside()).collect();
        for contains_all in [Grid::contains_all, Grid::contains_all_portably] {
            let mut inside = vec![true; points.len()];
            contains_all(&grid, &points, &mut inside);
            assert!(inside == singly);
        }
        assert_eq!(singly[..3], [false; 3]);
    }
}
