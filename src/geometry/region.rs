//! An outline with everything precomputed that queries need.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, OnceLock};

use super::exact::orient::{doubled_area, triangle_holds};
use super::grid::Grid;
use super::index::edge_index::STEPS_PER_DESCENT;
use super::sample::sampling_table::SamplingTable;
use super::triangulate::{Earlier, NO_NEIGHBOUR, has_unique_triangles, triangulate, triangulate_uniquely, twins};
use super::{Bounds, BoxTree, EdgeIndex, Location, Outline, OutlineError, Point, Precision, prefetch};
use crate::budget::{Budget, Exhausted};

/// No budget pays for deferred triangles, so they must take no longer than a query that is answered inline.
const MAX_DEFERRED_VERTICES: usize = 128;

/// An inset with fewer vertices is quick to build from nothing.
const LARGE_INSET: usize = 2048;

/// An area of the plane, ready for exact point tests and uniform sampling.
///
/// ```
/// use zonekeeper::geometry::{Budget, Fill, Location, Outline, Point, Region, Shape};
///
/// let ring = vec![Point::new(0.0, 0.0), Point::new(10.0, 0.0), Point::new(0.0, 10.0)];
/// let mut budget = Budget::unlimited();
/// let (outline, _repairs) = Outline::repair(&Shape::Paths(vec![ring], Fill::NonZero), 0, &mut budget)?;
/// let region = Region::new(outline, &mut budget)?;
///
/// assert_eq!(region.area(), 50.0);
/// assert_eq!(region.locate(Point::new(5.0, 5.0)), Location::Boundary);
/// assert_eq!(region.locate(Point::new(5.0, 5f64.next_up())), Location::Exterior);
///
/// let mut inside = [false; 2];
/// region.contains_all(&[Point::new(1.0, 1.0), Point::new(9.0, 9.0)], &mut inside);
/// assert_eq!(inside, [true, false]);
/// # Ok::<(), zonekeeper::geometry::OutlineError>(())
/// ```
#[derive(Debug)]
pub struct Region {
    grid: Grid,
    outline: Outline,
    bounds: Bounds,
    /// The sum of the triangles' areas. It is kept apart from them, since ranking zones reads it and nothing else.
    area: OnceLock<f64>,
    triangles: OnceLock<Vec<[u32; 3]>>,
    sampling_table: OnceLock<SamplingTable>,
    edges: OnceLock<Box<EdgeIndex>>,
    triangle_tree: OnceLock<Box<BoxTree>>,
    /// Whether it is a large inset, which is made to be quick to make again: its triangles are the unique ones, and its
    /// trees are coarse. No seeded sample depends on one.
    is_large_inset: bool,
}

impl Region {
    /// Builds the grid and the triangles of `outline`.
    pub fn new(outline: Outline, budget: &mut Budget) -> Result<Self, OutlineError> {
        let triangles = triangulate(&outline, budget)?;
        let areas = Vec::from_iter(corners_of(&triangles, &outline).map(area_of));
        let area = compensated_sum(&areas);
        if area <= 0.0 {
            return Err(OutlineError::NoArea);
        }
        let sampling_table = SamplingTable::new(corners_of(&triangles, &outline), areas).into();
        let bounds = Bounds::around(outline.vertices().iter().copied());
        let region = Self::without_triangles(Grid::new(&outline, bounds, budget)?, outline, bounds);
        Ok(Self { area: area.into(), triangles: triangles.into(), sampling_table, ..region })
    }

    /// As [`Self::new`], but a small outline's triangles and area wait until they are asked for. Every answer is the same.
    ///
    /// It suits a zone that moves every tick, and is seldom sampled before it moves again.
    pub(crate) fn deferring_triangles(outline: Outline, budget: &mut Budget) -> Result<Self, OutlineError> {
        if outline.vertices().len() > MAX_DEFERRED_VERTICES {
            return Self::new(outline, budget);
        }
        Self::with_grid_alone(outline, budget)
    }

    /// The region of an inset. Whoever needs its triangles pays for them, with [`Self::triangulate`].
    pub(crate) fn for_movers(inset: Outline, budget: &mut Budget) -> Result<Self, OutlineError> {
        let region = Self::with_grid_alone(inset, budget)?;
        let is_large = region.triangles.get().is_none() && region.outline.vertices().len() >= LARGE_INSET;
        Ok(Self { is_large_inset: is_large && has_unique_triangles(&region.outline), ..region })
    }

    /// An outline that may have no area is triangulated even so, to find that out.
    fn with_grid_alone(outline: Outline, budget: &mut Budget) -> Result<Self, OutlineError> {
        let bounds = Bounds::around(outline.vertices().iter().copied());
        if !surely_has_area(&outline, bounds) {
            return Self::new(outline, budget);
        }
        Ok(Self::without_triangles(Grid::new(&outline, bounds, budget)?, outline, bounds))
    }

    /// The region that holds nothing. [`Self::new`] never gives it, and it has no sampler.
    pub(crate) fn empty() -> &'static Arc<Self> {
        static EMPTY: LazyLock<Arc<Region>> = LazyLock::new(|| {
            let region = Region::without_triangles(Grid::empty(), Outline::default(), Bounds::EMPTY);
            Arc::new(Region { triangles: Vec::new().into(), ..region })
        });
        &EMPTY
    }

    fn without_triangles(grid: Grid, outline: Outline, bounds: Bounds) -> Self {
        let (area, triangles, sampling_table, edges, triangle_tree) = Default::default();
        Self { grid, outline, bounds, area, triangles, sampling_table, edges, triangle_tree, is_large_inset: false }
    }

    /// Makes the triangles, if they are not there yet. An `earlier` region that is much like it may save work, and changes
    /// nothing about them.
    pub(crate) fn triangulate(&self, earlier: Option<&Self>, budget: &mut Budget) -> Result<(), Exhausted> {
        if self.triangles.get().is_some() {
            return Ok(());
        }
        let mut reused = None;
        if let Some(earlier) = earlier.filter(|earlier| self.is_large_inset && earlier.is_large_inset)
            && let Some(triangles) = earlier.triangles.get()
        {
            let earlier = Earlier { outline: &earlier.outline, triangles, tree: earlier.triangle_tree(budget)? };
            reused = earlier.triangles_for(&self.outline, budget)?;
        }
        let triangles = reused.map_or_else(|| self.new_triangles(budget), Ok)?;
        self.triangles.get_or_init(|| triangles);
        Ok(())
    }

    fn new_triangles(&self, budget: &mut Budget) -> Result<Vec<[u32; 3]>, Exhausted> {
        if self.is_large_inset {
            triangulate_uniquely(&self.outline, budget)
        } else {
            triangulate(&self.outline, budget)
        }
    }

    /// Whether its triangles are exactly Delaunay, and can be reused.
    pub(crate) fn has_unique_triangles(&self) -> bool {
        self.is_large_inset
    }

    /// The rings that every answer is exact for.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The smallest box around the region.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The area, which is never zero for a region that [`Self::new`] made.
    #[inline]
    pub fn area(&self) -> f64 {
        *self.area.get_or_init(|| compensated_sum(&self.areas()))
    }

    /// Counter-clockwise triangles that tile the region, as indices into [`Outline::vertices`].
    ///
    /// Where rings touch, all triangles use the first of the vertices at that place.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.triangles.get_or_init(|| self.new_triangles(&mut Budget::unlimited()).unwrap_or_default())
    }

    fn areas(&self) -> Vec<f64> {
        corners_of(self.triangles(), &self.outline).map(area_of).collect()
    }

    /// Where `point` lies, exactly.
    #[inline]
    pub fn locate(&self, point: Point) -> Location {
        self.grid.locate(point)
    }

    /// Whether `point` is inside or on the boundary.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.locate(point).is_inside()
    }

    /// Sets each of `inside` to whether the point at the same index is contained. Faster than a loop.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn contains_all(&self, points: &[Point], inside: &mut [bool]) {
        assert_eq!(points.len(), inside.len(), "there must be one answer for each point");
        self.grid.contains_all(points, inside);
    }

    #[inline]
    pub(super) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Starts to fetch what [`Self::area`] reads.
    #[inline]
    pub(crate) fn prefetch_area(&self) {
        prefetch(&self.area);
    }

    /// Starts to fetch the fields that [`Self::prefetch_outline`] reads.
    #[inline]
    pub(crate) fn prefetch_fields(&self) {
        self.grid.prefetch_fields();
        prefetch(&self.outline);
        prefetch(&self.area);
    }

    /// Starts to fetch what a test of the region's edges reads first.
    #[inline]
    pub(crate) fn prefetch_outline(&self) {
        self.grid.prefetch();
        self.outline.prefetch();
    }

    /// Whether `point`, returned in `precision`, is inside however a client reads it.
    pub(crate) fn contains_as(&self, point: Point, precision: Precision) -> bool {
        let [rounded, reread] = precision.readings(point);
        self.contains(rounded) && (reread == rounded || self.contains(reread))
    }

    /// The most steps that locating one point takes.
    pub(crate) fn locate_cost(&self) -> usize {
        self.grid.locate_cost()
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        self.outline.at(self.triangles()[triangle])
    }

    /// For each triangle, the one across its side from corner `k` to the next, or `u32::MAX` at the boundary.
    pub(crate) fn neighbours(&self) -> Vec<[u32; 3]> {
        let across = |twin: u32| if twin == NO_NEIGHBOUR { twin } else { twin / 3 };
        twins(self.triangles()).as_chunks().0.iter().map(|sides| sides.map(across)).collect()
    }

    /// The index of the edges, built on first use.
    pub(crate) fn edges(&self) -> &EdgeIndex {
        let index = if self.is_large_inset { EdgeIndex::coarse } else { EdgeIndex::new };
        self.edges.get_or_init(|| Box::new(index(&self.outline)))
    }

    /// As [`Self::edges`], but the job that has to build them pays for it.
    pub(crate) fn edges_within(&self, budget: &mut Budget) -> Result<&EdgeIndex, Exhausted> {
        if self.edges.get().is_none() {
            budget.spend(self.outline.vertices().len() * STEPS_PER_DESCENT)?;
        }
        Ok(self.edges())
    }

    /// The boxes of the triangles. Built on first use, at the budget's cost.
    pub(crate) fn triangle_tree(&self, budget: &mut Budget) -> Result<&BoxTree, Exhausted> {
        if self.triangle_tree.get().is_none() {
            self.triangulate(None, budget)?;
            budget.spend(STEPS_PER_DESCENT * self.triangles().len())?;
        }
        Ok(self.triangle_tree.get_or_init(|| {
            let boxes = corners_of(self.triangles(), &self.outline).map(Bounds::around);
            Box::new(if self.is_large_inset { BoxTree::coarse(boxes) } else { BoxTree::new(&Vec::from_iter(boxes)) })
        }))
    }

    /// A triangle that holds `point`, exactly, or else the nearest.
    pub(crate) fn triangle_near(&self, point: Point, budget: &mut Budget) -> Result<usize, Exhausted> {
        let tree = self.triangle_tree(budget)?;
        let mut steps = STEPS_PER_DESCENT;
        let holder = tree.search(
            |bounds| bounds.contains(point),
            |triangle| {
                steps += 4;
                let holds = triangle_holds(self.corners(triangle as usize), point);
                if holds { ControlFlow::Break(triangle) } else { ControlFlow::Continue(()) }
            },
        );
        let found = holder.break_value().or_else(|| {
            let nearest = tree.nearest(point, f64::INFINITY, |triangle| {
                steps += 4;
                point.closest_on_sides(self.corners(triangle as usize)).distance_squared(point)
            });
            nearest.map(|(triangle, _)| triangle)
        });
        budget.spend(steps)?;
        Ok(found.unwrap_or(0) as usize)
    }

    pub(super) fn sampling_table(&self) -> &SamplingTable {
        self.sampling_table
            .get_or_init(|| SamplingTable::new(corners_of(self.triangles(), &self.outline), self.areas()))
    }

    /// As [`Self::heap_bytes`], once queries have built every index.
    pub(crate) fn heap_bytes_when_indexed(&self) -> usize {
        let vertices = self.outline.vertices().len();
        let triangles = self.triangles.get().map_or_else(|| vertices + 2 * self.outline.paths().count(), Vec::len);
        let in_tree = if self.is_large_inset { BoxTree::COARSE_BYTES_PER_ITEM } else { BoxTree::BYTES_PER_ITEM };
        let unless = |is_built: bool, bytes: usize| if is_built { 0 } else { bytes };
        self.heap_bytes()
            + unless(self.triangles.get().is_some(), triangles * size_of::<[u32; 3]>())
            + unless(self.edges.get().is_some(), vertices * (size_of::<[Point; 2]>() + in_tree))
            + unless(self.triangle_tree.get().is_some(), triangles * in_tree)
    }

    /// Counts what is built on first use once it has been.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.grid.heap_bytes()
            + self.outline.heap_bytes()
            + self.triangles.get().map_or(0, |triangles| size_of_val(&**triangles))
            + self.sampling_table.get().map_or(0, SamplingTable::heap_bytes)
            + self.edges.get().map_or(0, |edges| edges.heap_bytes())
            + self.triangle_tree.get().map_or(0, |tree| tree.heap_bytes())
    }
}

fn corners_of(triangles: &[[u32; 3]], outline: &Outline) -> impl ExactSizeIterator<Item = [Point; 3]> + Clone {
    triangles.iter().map(|&triangle| outline.at(triangle))
}

fn area_of([a, b, c]: [Point; 3]) -> f64 {
    doubled_area(a, b, c).max(0.0) / 2.0
}

/// Whether the outline's area, by the shoelace formula, is so far above rounding and underflow that its triangles cannot
/// add up to nothing.
fn surely_has_area(outline: &Outline, bounds: Bounds) -> bool {
    let doubled: f64 = outline.edges().map(|[a, b]| (a - bounds.min).cross(b - bounds.min)).sum();
    let size = bounds.size();
    size.x > 1e-50 && size.y > 1e-50 && doubled > 1e-6 * size.x * size.y
}

/// Compensated summation (Kahan, "Further remarks on reducing truncation errors", 1965), which keeps the sum of a
/// million areas right to the last digit or two.
pub(super) fn compensated_sum(values: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for value in values {
        let next = sum + (value - lost);
        lost = (next - sum) - (value - lost);
        sum = next;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Seed;
    use crate::geometry::tests::shapes::{polygon, region, star};

    /// Whoever starts on an index waits for any other thread that is building it. A request thread has a small budget,
    /// so it must be turned away first, or every request behind it would wait too.
    #[test]
    fn a_query_that_cannot_pay_for_an_index_does_not_start_on_it() {
        type Query = fn(&Region, Point, &mut Budget) -> Result<(), Exhausted>;
        let queries: [Query; 3] = [
            |region, point, budget| region.nearest(point, Precision::F64, budget).map(drop),
            |region, point, budget| region.is_within(point, 1.0, budget).map(drop),
            |region, point, budget| region.triangle_near(point, budget).map(drop),
        ];
        let ring = star(&mut Seed::from_text("index").stream(0), Point::default(), 10.0, 2000);
        let (outside, small) = (Point::new(11.0, 0.0), || Budget::new(16_000));
        for query in queries {
            let region = region(&polygon(ring.clone(), Vec::new()));
            assert_eq!(query(&region, outside, &mut small()), Err(Exhausted::Work));
            assert!(region.edges.get().is_none() && region.triangle_tree.get().is_none());
            assert_eq!(query(&region, outside, &mut Budget::unlimited()), Ok(()));
            assert_eq!(query(&region, outside, &mut small()), Ok(()));
        }
    }
}
