//! A density over a region that is piecewise constant, for weighted sampling.
//!
//! The region is cut into pieces of one weight each, and the pieces into triangles. One alias table then picks a triangle
//! by its area times its weight, so a point takes constant time however uneven the weights are.

use super::sampling_table::{SamplingTable, thinness};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::doubled_area;
use crate::geometry::triangulate::triangulate;
use crate::geometry::{AliasTable, Bounds, Outline, OutlineError, Point, Precision, Region};

/// A smaller weight, other than zero, counts as this one, so that its product with an area is not zero.
const SMALLEST_WEIGHT: f64 = 1e-100;

/// A triangle this thin is a sliver that rounding left where two boundaries were meant to coincide.
const SLIVER_THINNESS: f32 = 0.5 / f64::EPSILON as f32;

/// Some outlines, each with its box, and the weight that they give to the points in them.
pub(crate) struct WeightedOutlines<'a> {
    pub outlines: Vec<(&'a Outline, Bounds)>,
    pub weight: f64,
}

/// The triangles of a region that have a weight above zero.
#[derive(Debug)]
pub(crate) struct Density {
    pub(crate) vertices: Vec<Point>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// For each triangle.
    pub(crate) weights: Vec<f64>,
    pub(crate) table: SamplingTable,
    /// Present if any entry has a weight of zero.
    support: Option<Support>,
}

/// Where the density is above zero.
#[derive(Debug)]
struct Support {
    region: Region,
    /// An outline owns its boundary, and cutting rounds the corners that it makes. So a point keeps this far inside.
    clearance: f64,
}

impl Density {
    /// Gives each point of `region` the weight of the first entry that holds it, or else 1. `None` if all get zero.
    pub fn new(
        region: &Region,
        entries: &[WeightedOutlines],
        budget: &mut Budget,
    ) -> Result<Option<Self>, OutlineError> {
        let mut pieces = Vec::new();
        partition(region.outline().clone(), entries, 1.0, &mut pieces, budget)?;

        let mut support = None;
        let mut magnitude = region.bounds().magnitude();
        if entries.iter().any(|entry| entry.weight == 0.0) {
            let all = entries.iter().flat_map(|entry| &entry.outlines).map(|&(_, bounds)| bounds);
            let bounds = all.fold(region.bounds(), Bounds::union);
            let Some(region) = without_zeros(region, &pieces, budget)? else { return Ok(None) };
            (support, magnitude) = (Some(Support { region, clearance: bounds.rounding() }), bounds.magnitude());
        }

        let (mut vertices, mut triangles, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        let (mut masses, mut all_thinness) = (Vec::new(), Vec::new());
        for Piece { outline, weight } in pieces.iter().filter(|piece| piece.weight > 0.0) {
            let (first, weight) = (vertices.len() as u32, weight.max(SMALLEST_WEIGHT));
            vertices.extend_from_slice(outline.vertices());
            for triangle in triangulate(outline, budget)? {
                let corners @ [a, b, c] = triangle.map(|vertex| outline.vertices()[vertex as usize]);
                let area = doubled_area(a, b, c) / 2.0;
                if area * weight > 0.0 && thinness(corners, area, Bounds::around(corners).magnitude()) < SLIVER_THINNESS
                {
                    triangles.push(triangle.map(|vertex| first + vertex));
                    weights.push(weight);
                    masses.push(area * weight);
                    all_thinness.push(thinness(corners, area, magnitude));
                }
            }
        }
        if triangles.is_empty() {
            return Ok(None);
        }
        let table = SamplingTable { triangles: AliasTable::new(masses), thinness: all_thinness };
        Ok(Some(Self { vertices, triangles, weights, table, support }))
    }

    /// Whether a point of `precision`, however a client reads it, is clear of all that has a weight of zero.
    pub(crate) fn admits(&self, point: Point, precision: Precision, budget: &mut Budget) -> Result<bool, Exhausted> {
        let Some(Support { region, clearance }) = &self.support else { return Ok(true) };
        let [rounded, reread] = precision.readings(point);
        let mut is_clear = |point: Point| -> Result<bool, Exhausted> {
            Ok(region.contains(point) && region.edges().nearest(point, *clearance, budget)?.is_none())
        };
        Ok(is_clear(rounded)? && (reread == rounded || is_clear(reread)?))
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize])
    }

    pub fn heap_bytes(&self) -> usize {
        self.vertices.capacity() * size_of::<Point>()
            + self.triangles.capacity() * size_of::<[u32; 3]>()
            + self.weights.capacity() * size_of::<f64>()
            + self.table.heap_bytes()
            + self.support.as_ref().map_or(0, |support| support.region.heap_bytes())
    }
}

impl Outline {
    /// What is left of it once a slit, which reaches `hair` to each side, is cut wherever the weight of `entries` changes.
    /// Also gives the points at which more than three borders meet.
    pub(crate) fn slit_between(
        &self,
        entries: &[WeightedOutlines],
        hair: f64,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<Point>), OutlineError> {
        let around = Bounds::around(self.vertices().iter().copied()).grown(8.0 * hair).corners().to_vec();
        let (mut pieces, mut slits, mut spokes) = (Vec::new(), Vec::new(), Vec::new());
        partition(Self::wound_positively(&[around], usize::MAX, budget)?, entries, 1.0, &mut pieces, budget)?;
        // Each border has some other weight than 1 on one of its sides.
        pieces.retain(|piece| piece.weight != 1.0);
        pieces.sort_by(|one, other| one.weight.total_cmp(&other.weight));
        for alike in pieces.chunk_by(|one, other| one.weight == other.weight) {
            let ground = Self::union(&Vec::from_iter(alike.iter().map(|it| &it.outline)), budget)?;
            slits.push(ground.boundary_band(hair, budget)?);
            spokes.extend(ground.edges().flat_map(|[from, to]| [[from, to], [to, from]]));
        }
        spokes.sort_by(|one, other| one[0].sweep_order(other[0]).then(one[1].sweep_order(other[1])));
        spokes.dedup();
        let junctions = spokes.chunk_by(|one, other| one[0] == other[0]).filter(|it| it.len() > 3).map(|it| it[0][0]);
        Ok((self.difference(&Self::union(&Vec::from_iter(&slits), budget)?, budget)?, junctions.collect()))
    }
}

/// Some of the region, all of one weight.
struct Piece {
    outline: Outline,
    weight: f64,
}

/// Cuts `outline` into `pieces`. What no entry holds gets the weight `otherwise`.
///
/// It halves the entries each time, so that a vertex is handled once for each halving and not once for each entry.
fn partition(
    outline: Outline,
    entries: &[WeightedOutlines],
    otherwise: f64,
    pieces: &mut Vec<Piece>,
    budget: &mut Budget,
) -> Result<(), OutlineError> {
    if outline.is_empty() {
        return Ok(());
    }
    let (earlier, later) = entries.split_at(entries.len().div_ceil(2));
    let Some((last, before_last)) = earlier.split_last() else {
        budget.allocate(outline.heap_bytes())?;
        pieces.push(Piece { outline, weight: otherwise });
        return Ok(());
    };
    let bounds = Bounds::around(outline.vertices().iter().copied());
    let all = earlier.iter().flat_map(|entry| &entry.outlines);
    budget.spend(outline.vertices().len() + all.clone().count())?;
    let near: Vec<&Outline> =
        all.filter(|(_, around)| around.intersects(bounds)).map(|&(outline, _)| outline).collect();
    if near.is_empty() {
        return partition(outline, later, otherwise, pieces, budget);
    }
    let covered = Outline::union(&near, budget)?;
    let (inside, outside) = (outline.intersection(&covered, budget)?, outline.difference(&covered, budget)?);
    drop((outline, covered));
    partition(inside, before_last, last.weight, pieces, budget)?;
    partition(outside, later, otherwise, pieces, budget)
}

/// `region` less its pieces of no weight, with its edges indexed. `None` if nothing is left.
fn without_zeros(region: &Region, pieces: &[Piece], budget: &mut Budget) -> Result<Option<Region>, OutlineError> {
    let zeros: Vec<&Outline> = pieces.iter().filter(|piece| piece.weight == 0.0).map(|piece| &piece.outline).collect();
    let rest = region.outline().difference(&Outline::union(&zeros, budget)?, budget)?;
    match Region::new(rest, budget) {
        Ok(rest) => {
            rest.edges_within(budget)?;
            Ok(Some(rest))
        }
        Err(OutlineError::NoArea) => Ok(None),
        Err(cause) => Err(cause),
    }
}
